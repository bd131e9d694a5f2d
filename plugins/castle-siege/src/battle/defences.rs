//! What defends the castle in a battle: gates, statues, the tower's door, canon towers and hired guards.

use devias_world::mini_games::Team;
use devias_world::monsters::{Figures, NewMonster, Strike, Temper};
use devias_world::protocol::{Direction, GateId, MonsterKind, ServerMessage};
use devias_world::{MonsterId, PlayerId, SessionId, Text, World, text};

use super::fight::Battle;
use super::progress::Unit;
use super::rules::Rules;
use super::{all_of, gates, ground};
use crate::settings::Settings;
use crate::{Side, Structure, StructureKind, Structures};

/// The client's number for a monster's ordinary attack.
const SHOT: u8 = 120;

impl Unit {
    /// Puts the unit on the map for a side, unless it has fallen. It drops nothing, and never leaves its tile.
    pub fn raise(
        &mut self,
        world: &mut World,
        session: SessionId,
        side: u8,
        amend: impl FnOnce(&mut NewMonster),
    ) {
        if self.life == 0 {
            return;
        }
        let mut new = NewMonster::new(MonsterKind(self.kind), self.at, Direction::new(1));
        new.health = Some(self.life);
        new.ordinary_loot = false;
        new.temper = Temper::Rooted;
        new.team = Some(Team(side));
        new.session = Some(session);
        amend(&mut new);
        let instance = ground(world);
        self.monster = world.spawn_monster(instance, new).unwrap_or_default();
    }
}

/// Returns the name of a gate or a statue.
pub(super) fn label(structure: Structure) -> Text {
    match structure.kind {
        StructureKind::Gate => text!("castle-battle.gate", number = structure.number),
        StructureKind::Statue => text!("castle-battle.statue", number = structure.number),
    }
}

impl Battle {
    /// Notes what stands when the battle begins. Nobody could have repaired a castle without an owner, so that is whole.
    pub fn plan_defences(&mut self, world: &World) {
        let data = world.data();
        let plans = &Settings::of(data).plans;
        let conditions = Structures::of(world);
        let is_whole = self.progress.is_practice || self.progress.side(Side::DEFENDERS).is_none();
        for (structure, at) in plans.all() {
            let mut unit = Unit::new(plans.of(structure.kind).monster, at);
            if !is_whole {
                unit.life = conditions.get(data, structure).life;
            }
            self.progress.structures.push((structure, unit));
        }
        let towers = &Rules::of(data).towers;
        self.progress.towers = towers.places.iter().map(|at| Unit::new(towers.monster, *at)).collect();
    }

    pub fn raise_defences(&mut self, world: &mut World) {
        let data = world.data().clone();
        let rules = Rules::of(&data);
        let plans = &Settings::of(&data).plans;
        for peaceful in all_of(world, plans.of(StructureKind::Gate).monster) {
            world.remove_monster(peaceful);
        }
        let conditions = Structures::of(world);
        for (structure, unit) in &mut self.progress.structures {
            let plan = plans.of(structure.kind);
            let condition = conditions.get(&data, *structure);
            let usual = data.monsters.get(plan.monster).map(|kind| kind.figures).unwrap_or_default();
            unit.raise(world, self.session, Side::DEFENDERS, |new| {
                new.figures = Some(Figures {
                    health: plan.max_life(condition),
                    defense: plan.defense(condition),
                    ..usual
                });
                new.facing = plan.facing;
                new.extra_wear = rules.extra_wear;
            });
        }
        for unit in self.progress.towers.iter_mut().chain(&mut self.progress.guards) {
            unit.raise(world, self.session, Side::DEFENDERS, |_| {});
        }
        if self.standing(world, StructureKind::Statue).next().is_some() {
            let shield = NewMonster::new(rules.door.shield, rules.door.shield_at, Direction::new(1));
            self.door_shield = world.spawn_monster(self.instance, shield);
        }
        gates::update(world);
    }

    /// Returns the gates or the statues that have not fallen.
    pub fn standing(&self, world: &World, kind: StructureKind) -> impl Iterator<Item = &Unit> {
        let of_kind = self.progress.structures.iter().filter(move |(structure, _)| structure.kind == kind);
        of_kind.map(|(_, unit)| unit).filter(move |unit| unit.stands(world))
    }

    /// Lets the statues regain life, and the towers fire.
    pub fn run_defences(&mut self, world: &mut World) {
        let data = world.data().clone();
        let rules = Rules::of(&data);
        if self.is_due(rules.regenerate_every) {
            let conditions = Structures::of(world);
            for (structure, unit) in &self.progress.structures {
                let plan = Settings::of(&data).plans.of(structure.kind);
                let condition = conditions.get(&data, *structure);
                let amount =
                    u64::from(plan.max_life(condition)) * u64::from(plan.regeneration(condition)) / 100;
                world.heal_monster(unit.monster, amount as u32);
            }
        }
        if self.is_due(rules.towers.fires_every) {
            for tower in &self.progress.towers {
                fire_tower(world, tower, rules.towers.range);
            }
        }
        // A game master or a script may have removed the last statue, of which the battle hears nothing.
        self.lower_door_shield(world);
    }

    pub fn note_fall(&mut self, world: &mut World, monster: MonsterId) {
        if let Some((structure, _)) =
            self.progress.structures.iter().find(|(_, unit)| unit.monster == monster)
        {
            world.announce(self.everyone(), text!("castle-battle.fallen", structure = label(*structure)));
            gates::update(world);
            self.lower_door_shield(world);
        } else if let Some(stone) = self.progress.stones.iter().find(|stone| stone.unit.monster == monster) {
            let members = self.soldiers.iter().filter(|(_, soldier)| soldier.guild == stone.guild);
            world.announce(members.map(|(player, _)| *player), text!("castle-battle.stone_fallen"));
        }
        self.save(world);
    }

    fn lower_door_shield(&mut self, world: &mut World) {
        let is_unguarded = self.standing(world, StructureKind::Statue).next().is_none();
        if let Some(shield) = self.door_shield.take_if(|_| is_unguarded) {
            world.remove_monster(shield);
            world.announce(self.everyone(), text!("castle-battle.door_open"));
        }
    }

    /// Fails while a statue stands.
    pub fn check_statues(&self, world: &World) -> Result<(), Text> {
        match self.standing(world, StructureKind::Statue).count() {
            0 => Ok(()),
            count => Err(text!("castle-battle.statues_stand", count = count)),
        }
    }

    pub fn check_door(&self, world: &World, player: PlayerId, gate: GateId) -> Result<(), Text> {
        let is_barred = gate == Rules::of(world.data()).door.gate
            && self.soldiers.get(&player).is_some_and(|soldier| soldier.side != Side::DEFENDERS);
        if is_barred { self.check_statues(world) } else { Ok(()) }
    }

    /// Posts a guard where a defending officer stands, for its price.
    pub fn hire(&mut self, world: &mut World, player: PlayerId, kind: MonsterKind) -> Result<(), Text> {
        let data = world.data().clone();
        let rules = Rules::of(&data);
        let soldier = self.soldiers.get(&player).copied().unwrap_or_default();
        if soldier.side != Side::DEFENDERS || !rules.guards.ranks.contains(&soldier.rank) {
            return Err(text!("castle-battle.cannot_hire"));
        }
        let at = world.player(player).filter(|it| it.can_act()).ok_or(text!("core.not_now"))?.tile();
        if !rules.castle.contains(at) || rules.crown.room.contains(at) {
            return Err(text!("castle-battle.guard_misplaced"));
        }
        let count = self.progress.guards.iter().filter(|guard| guard.stands(world)).count();
        if count >= usize::from(rules.guards.most) {
            return Err(text!("castle-battle.guards_full", most = rules.guards.most));
        }
        let mut guard = Unit::new(kind, at);
        guard.raise(world, self.session, Side::DEFENDERS, |_| {});
        if !guard.stands(world) {
            return Err(text!("core.not_now"));
        }
        if let Err(reason) = world.charge_zen(player, rules.guards.price, "castle guard") {
            world.remove_monster(guard.monster);
            return Err(reason);
        }
        self.progress.guards.push(guard);
        self.save(world);
        world.tell(
            player,
            text!(
                "castle-battle.hired",
                zen = rules.guards.price,
                count = count + 1,
                most = rules.guards.most
            ),
        );
        Ok(())
    }
}

/// Makes a tower shoot at the nearest enemy that it can see.
fn fire_tower(world: &mut World, tower: &Unit, range: u8) {
    let near = world.players_in_reach(tower.monster, range).into_iter();
    let seen =
        near.filter_map(|id| Some((id, world.player(id).filter(|it| !it.is_cloaked() && !it.is_hidden())?)));
    let Some((victim, player)) = seen.min_by_key(|(_, player)| player.tile().distance(tower.at)) else {
        return;
    };
    let Some(id) = world.monster(tower.monster).map(|monster| monster.object()) else { return };
    let facing = tower.at.towards(player.tile()).unwrap_or_default();
    let shot = ServerMessage::Animated { id, facing, animation: SHOT, target: player.object() };
    world.show_at_monster(tower.monster, shot);
    world.strike_player(tower.monster, victim, &Strike::default());
}
