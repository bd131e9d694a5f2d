//! Life Stones: an attacking guild's outpost, which heals its side and where its dead return.

use devias_world::protocol::{ItemKind, Rect, SiegeBattle};
use devias_world::{PlayerId, Text, World, text};

use super::fight::Battle;
use super::progress::{Stone, Unit};
use super::rules::{Rules, StoneRules};
use super::{change, news};

/// The dead return this near to a stone.
const RETURN_RADIUS: u8 = 1;

impl Stone {
    /// Returns how far it is built, in the client's steps.
    fn step(&self, rules: &StoneRules) -> u8 {
        let steps = u64::from(SiegeBattle::BUILDING_STEPS);
        (u64::from(self.age) * steps / rules.build_time.as_secs().max(1)).min(steps) as u8
    }

    fn works(&self, world: &World, rules: &StoneRules) -> bool {
        self.unit.stands(world) && self.step(rules) == SiegeBattle::BUILDING_STEPS
    }
}

pub(super) fn use_item(world: &mut World, player: PlayerId, item: ItemKind) -> Option<Result<(), Text>> {
    if item != Rules::of(world.data()).stones.item {
        return None;
    }
    let placed = change(world, |battle, world| battle.place_stone(world, player));
    Some(placed.unwrap_or(Err(text!("castle-battle.only_in_battle"))))
}

impl Battle {
    fn place_stone(&mut self, world: &mut World, player: PlayerId) -> Result<(), Text> {
        let data = world.data().clone();
        let rules = Rules::of(&data);
        let soldier = self.soldiers.get(&player).copied().unwrap_or_default();
        let guild = soldier.guild;
        if !soldier.attacks() || !rules.stones.ranks.contains(&soldier.rank) {
            return Err(text!("castle-battle.cannot_place_stone"));
        }
        let at = world.player(player).filter(|it| it.can_act()).ok_or(text!("core.not_now"))?.tile();
        if rules.crown.room.contains(at) {
            return Err(text!("castle-battle.stone_misplaced"));
        }
        if self.progress.stones.iter().any(|stone| stone.guild == guild && stone.unit.stands(world)) {
            return Err(text!("castle-battle.stone_stands"));
        }
        let placed = self.progress.stones_placed.iter().filter(|placer| **placer == guild).count();
        if placed >= usize::from(rules.stones.per_guild) {
            return Err(text!("castle-battle.stones_spent", count = rules.stones.per_guild));
        }
        let mut unit = Unit::new(rules.stones.monster, at);
        unit.raise(world, self.session, soldier.side, |_| {});
        if !unit.stands(world) {
            return Err(text!("core.not_now"));
        }
        self.progress.stones.push(Stone { guild, unit, age: 0 });
        self.progress.stones_placed.push(guild);
        self.save(world);
        world.tell(player, text!("castle-battle.stone_placed", time = rules.stones.build_time));
        Ok(())
    }

    fn side_of_stone(&self, stone: &Stone) -> Option<u8> {
        self.progress.side_of(stone.guild).map(|side| side.number)
    }

    pub fn raise_stones(&mut self, world: &mut World) {
        for mut stone in std::mem::take(&mut self.progress.stones) {
            if let Some(side) = self.side_of_stone(&stone) {
                stone.unit.raise(world, self.session, side, |_| {});
                self.progress.stones.push(stone);
            }
        }
    }

    pub fn run_stones(&mut self, world: &mut World) {
        let data = world.data().clone();
        let rules = &Rules::of(&data).stones;
        for stone in &mut self.progress.stones {
            stone.age += 1;
        }
        let mut healed = Vec::new();
        for stone in &self.progress.stones {
            let Some(object) = world.monster(stone.unit.monster).map(|it| it.object()) else { continue };
            // A client that has just come into view takes any stone for new, so even a finished one is repeated.
            let building = SiegeBattle::Building { stone: object, step: stone.step(rules) };
            world.show_at_monster(stone.unit.monster, news(building));
            if stone.works(world, rules) {
                let side = self.side_of_stone(stone);
                let near = self.players_near(world, stone.unit.at, rules.radius);
                healed.extend(near.into_iter().filter(|player| self.side_of(*player) == side));
            }
        }
        // Stones that stand together do not add up.
        healed.sort_unstable();
        healed.dedup();
        for player in healed {
            world.restore_vitals(player, rules.restores);
        }
    }

    /// Returns where a dead attacker returns: at the stone of its own guild, or else at another of its side.
    pub fn stone_for(&self, world: &World, player: PlayerId) -> Option<Rect> {
        let soldier = self.soldiers.get(&player)?;
        let rules = &Rules::of(world.data()).stones;
        let working = self.progress.stones.iter().filter(|stone| stone.works(world, rules));
        let of_side = working.filter(|stone| self.side_of_stone(stone) == Some(soldier.side));
        of_side
            .min_by_key(|stone| stone.guild != soldier.guild)
            .map(|stone| stone.unit.at.around(RETURN_RADIUS))
    }
}
