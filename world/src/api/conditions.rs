//! Changing the ordinary world for a while.

use devias_protocol::{BuffId, MapId, MonsterKind, Rect};

use crate::data::GameData;
use crate::features::conditions;
use crate::kernel::MonsterId;
use crate::plugins::World;
use crate::seed::Chance;

/// # Conditions of the ordinary world
///
/// `source` is a name of yours, such as your plugin's. A call replaces what the same source has set before, and adds to
/// what other sources have set. Conditions outlast a reload, but not a restart.
impl World {
    /// Makes these areas of a map's standing instance no safe zone. An empty list ends that. Clients are told nothing,
    /// so use it where they change their terrain by themselves; otherwise see [`change_terrain`](Self::change_terrain).
    pub fn suspend_safe_zones(&mut self, source: &'static str, map: MapId, areas: Vec<Rect>) {
        conditions::suspend_safe_zones(&mut self.cx, source, map, areas);
    }

    /// Lets everyone walk in these areas of a map's standing instance, whatever walls its terrain has there. An empty
    /// list ends that. Clients are told nothing, so use it where they change their terrain by themselves.
    pub fn suspend_walls(&mut self, source: &'static str, map: MapId, areas: Vec<Rect>) {
        conditions::suspend_walls(&mut self.cx, source, map, areas);
    }

    /// Takes a map's own monsters and NPCs of these kinds away, and brings back those of the kinds that are no longer
    /// named. Windows at the NPCs close. A monster that was dead does not return before its time.
    pub fn send_natives_away(&mut self, source: &'static str, map: MapId, kinds: Vec<MonsterKind>) {
        conditions::send_natives_away(&mut self.cx, source, map, kinds);
    }

    /// Multiplies the full life of all ordinary maps' own monsters. The living keep their share of it. A factor of 1
    /// ends that, and so does one that is not above 0.
    pub fn set_monster_life(&mut self, source: &'static str, factor: f64) {
        conditions::set_monster_life(&mut self.cx, source, factor);
    }

    /// Adds to the chance of the recipes with these numbers, even beyond their `max_chance`. Their fees stay the same.
    pub fn set_mix_bonus(&mut self, source: &'static str, recipes: &[u8], bonus: Chance) {
        conditions::set_mix_bonus(&mut self.cx, source, recipes, bonus);
    }

    /// Returns what all sources together add to a recipe's chance.
    pub fn mix_bonus(&self, recipe: u8) -> Chance {
        conditions::mix_bonus(&self.cx, recipe)
    }

    /// Ends all conditions that a source has set.
    pub fn end_conditions(&mut self, source: &'static str) {
        conditions::end_conditions(&mut self.cx, source);
    }

    /// Shows one of the client's effects on a monster or an NPC, or takes it off. It changes no figure. Players who
    /// come into view later see it too. A monster shows at most 16 at once, and further ones are ignored.
    pub fn set_monster_effect(&mut self, id: MonsterId, effect: BuffId, on: bool) {
        self.cx.set_monster_effect(id, effect, on);
    }
}

impl GameData {
    /// Returns whether `recipes.toml` has a recipe with this number.
    pub fn has_recipe(&self, number: u8) -> bool {
        self.recipes.iter().any(|recipe| recipe.number == number)
    }
}
