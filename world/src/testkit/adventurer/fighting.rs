//! Choosing a skill and a potion.

use devias_protocol::{Aim, Casting, ClientMessage, MonsterKind, ObjectId, Slot, Tile};

use crate::actors::{Combatant, Monster, Player};
use crate::data::pools::Pool;
use crate::data::skills::{Helped, Kind as SkillKind, Skill};
use crate::features::combat::Attack;
use crate::features::{combat, learning, party};
use crate::kernel::PlayerId;
use crate::plugins::World;
use crate::testkit::Kit;
use crate::testkit::adventurer::Adventurer;

/// Monsters this near are taken as one fight.
const PACK: u8 = 8;

/// How the bot picks its victim.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    /// Of the monsters that are attacking nearby, the one that will die soonest.
    WeakestOfPack,
    Nearest,
    OfKind(MonsterKind),
}

fn affordable<'w>(world: &'w World, player: &Player) -> impl Iterator<Item = &'w Skill> {
    let vitals = player.character().vitals;
    let known =
        learning::skills_of(&world.cx, world.player_called(player.name()).unwrap_or_default(), world.data());
    known.filter(move |skill| {
        skill.mana <= vitals.mana && skill.ability <= vitals.ability && skill.check_castable(player).is_ok()
    })
}

/// Returns the skill that would deal most damage to a victim with this defense, and that damage. The skill is `None` if
/// a plain blow is best.
pub(super) fn best_attack(world: &World, id: PlayerId, defense: u32) -> (Option<&Skill>, f64) {
    let player = &world.cx.players[id];
    let damage = |attack: Attack| {
        (0.8 * f64::from(combat::hardest_blow(&world.cx, Combatant::Player(id), attack)) - f64::from(defense))
            .max(1.0)
            * attack.factor
    };
    let skills =
        affordable(world, player).filter(|skill| matches!(skill.kind, SkillKind::Targeted | SkillKind::Area));
    // The bot attacks from as far away as it can.
    let blows = |skill: &Skill| f64::from(skill.hits) * skill.pattern.mean_hits(skill.range);
    let skills = skills.map(|skill| (Some(skill), damage(skill.attack(&player.sheet)) * blows(skill)));
    // `max_by` takes the last of equals, so a skill wins a tie with the plain blow.
    [(None, damage(Attack::PLAIN))]
        .into_iter()
        .chain(skills)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or_default()
}

impl Adventurer {
    /// Attacks a monster within this many tiles that can be hurt, or walks towards it. Returns false if there is none
    /// that the bot can get to.
    pub fn fight(&mut self, kit: &mut Kit, within: u8) -> bool {
        // A pack may be out of reach behind a gate, which must then be broken first.
        self.attack(kit, within, Choice::WeakestOfPack) || self.attack(kit, within, Choice::Nearest)
    }

    /// Attacks the nearest monster of this kind or walks towards it, whatever else attacks the bot. Returns false if there
    /// is none that the bot can get to.
    pub fn go_for(&mut self, kit: &mut Kit, kind: MonsterKind) -> bool {
        self.attack(kit, u8::MAX, Choice::OfKind(kind))
    }

    fn attack(&mut self, kit: &mut Kit, within: u8, choice: Choice) -> bool {
        let world = kit.world();
        let id = kit.id(self.client);
        let player = kit.player(self.client);
        let monsters = world.monsters_in(player.instance()).map(|(_, monster)| monster);
        let mut prey: Vec<_> =
            monsters.filter(|it| it.can_be_hurt() && it.tile().distance(player.tile()) <= within).collect();
        prey.sort_by_key(|monster| monster.tile().distance(player.tile()));
        if let Choice::OfKind(kind) = choice {
            prey.retain(|monster| monster.kind() == kind);
        }
        if choice == Choice::WeakestOfPack {
            let is_attacking = |monster: &&Monster| {
                monster.target.is_some()
                    && monster.definition.behaviour.roams()
                    && monster.tile().distance(player.tile()) <= PACK
            };
            let weakest = prey.into_iter().filter(is_attacking).min_by_key(|monster| monster.health);
            prey = Vec::from_iter(weakest);
        }
        let Some(nearest) = prey.first() else { return false };
        let (skill, _) = best_attack(world, id, nearest.figures.defense);
        let range = skill.map_or(if player.has_bow() { 6 } else { 1 }, |skill| match skill.cone {
            Some(cone) => skill.range.min(cone.length as u8),
            None => skill.range,
        });
        let map = &world.cx.instances[player.instance()];
        let reaches = |from: Tile, to: Tile| {
            !map.is_safe(from)
                && from.distance(to) <= range.max(1)
                && (from.distance(to) <= 1 || map.is_clear_line(from, to))
        };
        let Some(victim) = prey.iter().find(|monster| reaches(player.tile(), monster.tile())) else {
            let tiles: Vec<Tile> = prey.iter().map(|monster| monster.tile()).collect();
            let way = self.way(kit, tiles[0], |from| tiles.iter().any(|to| reaches(from, *to)));
            return self.follow(kit, way);
        };
        let target = victim.object();
        let facing = player.body.facing;
        let request = match skill {
            Some(skill) if skill.kind == SkillKind::Area => ClientMessage::Cast {
                skill: skill.id,
                target,
                casting: Casting::Area(Aim::from_to(player.tile(), victim.tile())),
            },
            Some(skill) => ClientMessage::Cast { skill: skill.id, target, casting: Casting::Targeted },
            None => ClientMessage::Hit { target, animation: 120, facing },
        };
        self.halt(kit);
        self.send(kit, request);
        true
    }

    /// Returns the bag's slots that hold potions for this pool.
    pub(super) fn potions(&self, kit: &Kit, pool: Pool) -> Vec<Slot> {
        let restores = |kind| kit.world().data().items.get(kind).is_some_and(|item| item.restores(pool));
        let bag = kit.player(self.client).belongings().bag();
        bag.filter(|placed| restores(placed.item.state.kind)).map(|placed| placed.slot).collect()
    }

    /// Drinks a potion if life or mana is low.
    pub(super) fn drink(&mut self, kit: &mut Kit) {
        let player = kit.player(self.client);
        let now = player.character().vitals;
        let full = player.maximum();
        let low = [(Pool::Health, now.health < full.health / 3 * 2), (Pool::Mana, now.mana < full.mana / 5)];
        if let Some(slot) =
            low.into_iter().filter(|(_, is_low)| *is_low).find_map(|(pool, _)| self.potions(kit, pool).pop())
        {
            self.send(kit, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
        }
    }

    /// Casts one lasting buff that the bot or a member of its party lacks.
    pub(super) fn help_friends(&mut self, kit: &mut Kit) {
        let world = kit.world();
        let id = kit.id(self.client);
        let player = kit.player(self.client);
        let in_need = |skill: &Skill| -> Option<ObjectId> {
            let SkillKind::Aid(helped) = skill.kind else { return None };
            let buff = skill.buff.as_ref().filter(|buff| buff.is_shown())?;
            let friends =
                if helped == Helped::Caster { vec![id] } else { party::party_in_sight(&world.cx, id) };
            let mut friends = friends.into_iter().map(|friend| &world.cx.players[friend]);
            friends
                .find(|friend| {
                    !friend.buffs.has(buff) && friend.tile().distance(player.tile()) <= skill.range
                })
                .map(Player::object)
        };
        let cast = affordable(world, player).find_map(|skill| Some((skill.id, in_need(skill)?)));
        if let Some((skill, target)) = cast {
            self.send(kit, ClientMessage::Cast { skill, target, casting: Casting::Targeted });
        }
    }
}
