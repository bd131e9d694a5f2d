//! Monsters and NPCs.

use devias_protocol::{MonsterKind, NpcWindow, Rect, ServerMessage, Tile};

use crate::data::maps::Spawn;
use crate::features::{combat, monster_ai, npcs, spawning, windows};
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, PlayerId};
use crate::plugins::World;
use crate::seed::Chance;

pub use crate::actors::{March, Monster, SpecialAttack, Temper};
pub use crate::data::monsters::{Behaviour, Figures, MonsterDefinition, Monsters};
pub use crate::features::spawning::NewMonster;
pub use crate::kernel::{Crew, MonsterId};

/// # Monsters and NPCs
impl World {
    /// The monsters and NPCs of an instance, corpses included, but not what players have summoned.
    pub fn monsters_in(&self, instance: InstanceId) -> impl Iterator<Item = (MonsterId, &Monster)> {
        self.cx.monsters_in(instance)
    }

    /// Sends a message to the players who see the monster. Clients must not hear of one that they do not know.
    pub fn show_at_monster(&mut self, id: MonsterId, message: ServerMessage) {
        self.cx.show_at_monster(id, message);
    }

    /// Blows at an immune monster miss.
    pub fn set_immune(&mut self, id: MonsterId, immune: bool) {
        self.cx.set_immune(id, immune);
    }

    /// Up to its full life.
    pub fn heal_monster(&mut self, id: MonsterId, amount: u32) {
        self.cx.heal_monster(id, amount);
    }

    /// Makes it go after this player, as a blow from that player would.
    pub fn provoke(&mut self, id: MonsterId, player: PlayerId) {
        self.cx.provoke(id, player);
    }

    /// Opens one of the client's NPC windows, in place of any other.
    pub fn open_window(&mut self, id: PlayerId, window: NpcWindow, parameter: u8) {
        windows::open_window(&mut self.cx, id, window, parameter);
    }

    /// Shows one player a speech bubble over an NPC. It holds 89 bytes.
    pub fn speak(&mut self, npc: MonsterId, to: PlayerId, text: Text) {
        npcs::speak(&mut self.cx, npc, to, text);
    }

    /// Whether the player stands close enough to talk to an NPC of one of these kinds.
    pub fn is_beside_npc(&self, id: PlayerId, kinds: &[MonsterKind]) -> bool {
        npcs::is_beside_npc(&self.cx, id, kinds)
    }

    /// `None` if there is no such kind or instance, or the instance has no id left.
    pub fn spawn_monster(&mut self, instance: InstanceId, new: NewMonster) -> Option<MonsterId> {
        spawning::spawn_monster(&mut self.cx, instance, new)
    }

    /// Takes it away without a death, a drop or a respawn.
    pub fn remove_monster(&mut self, id: MonsterId) {
        spawning::remove_monster(&mut self.cx, id);
    }

    /// It dies by nobody's hand, and leaves no experience and no drop.
    pub fn destroy_monster(&mut self, id: MonsterId) {
        spawning::destroy_monster(&mut self.cx, id);
    }

    /// Brings in monsters that respawn as a map's own do, until they are [stood down](Self::stand_down).
    pub fn man_posts(&mut self, instance: InstanceId, spawns: &[Spawn]) -> Crew {
        spawning::man_posts(&mut self.cx, instance, spawns)
    }

    /// The living stay, but the dead no longer come back.
    pub fn stand_down(&mut self, crew: Crew) {
        spawning::stand_down(&mut self.cx, crew);
    }

    /// Takes a map's own roaming monsters out of an area, without a death. They respawn as usual.
    pub fn drive_off(&mut self, instance: InstanceId, area: Rect) {
        spawning::drive_off(&mut self.cx, instance, area);
    }

    /// A monster's blow that takes this share of the player's full life, whatever it wears.
    pub fn wound(&mut self, by: MonsterId, id: PlayerId, share: Chance) {
        combat::wound(&mut self.cx, by, id, share);
    }

    /// Kills a monster as if by this player's hand, with experience and loot. False if it cannot be hurt.
    pub fn kill_monster(&mut self, id: MonsterId, killer: PlayerId) -> bool {
        combat::kill_monster(&mut self.cx, id, killer)
    }

    /// Sends a monster or an NPC after a tile, to within `range`. One that is left far behind is put there at once.
    pub fn lead_monster(&mut self, id: MonsterId, goal: Tile, range: u8) {
        monster_ai::lead_monster(&mut self.cx, id, goal, range);
    }

    /// One ordinary blow at each player within so many tiles, without a picture. Returns who was in reach.
    pub fn strike_around(&mut self, id: MonsterId, radius: u8) -> Vec<PlayerId> {
        monster_ai::strike_around(&mut self.cx, id, radius)
    }

    /// The players within so many tiles of a living monster, whom it could strike.
    pub fn players_in_reach(&self, id: MonsterId, radius: u8) -> Vec<PlayerId> {
        monster_ai::players_in_reach(&self.cx, id, radius)
    }
}
