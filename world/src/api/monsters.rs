//! Monsters and NPCs. An NPC is a [`Monster`] too, with another [`Behaviour`].
//!
//! Find them with [`monster`](crate::World::monster) and [`monsters_in`](crate::World::monsters_in). Create one with
//! [`spawn_monster`](crate::World::spawn_monster), or a group that respawns with [`man_posts`](crate::World::man_posts)
//! and [`stand_down`](crate::World::stand_down). Take them away with [`remove_monster`](crate::World::remove_monster),
//! [`destroy_monster`](crate::World::destroy_monster), [`kill_monster`](crate::World::kill_monster) and
//! [`drive_off`](crate::World::drive_off).
//!
//! Direct a fight with [`set_immune`](crate::World::set_immune), [`heal_monster`](crate::World::heal_monster),
//! [`provoke`](crate::World::provoke), [`lead_monster`](crate::World::lead_monster), [`wound`](crate::World::wound),
//! [`strike_around`](crate::World::strike_around), [`players_in_reach`](crate::World::players_in_reach) and
//! [`show_at_monster`](crate::World::show_at_monster). For an NPC, use [`speak`](crate::World::speak),
//! [`open_window`](crate::World::open_window) and [`is_beside_npc`](crate::World::is_beside_npc).

use std::time::Duration;

use devias_protocol::{MapId, MonsterKind, NpcWindow, Rect, ServerMessage, Tile};

use crate::data::maps::Spawn;
use crate::features::{absent_npcs, combat, monster_ai, npcs, spawning, windows};
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, PlayerId};
use crate::plugins::World;
use crate::seed::Chance;

pub use crate::actors::{March, Monster, SpecialAttack, Stun, Temper};
pub use crate::data::monsters::{Behaviour, Figures, MonsterDefinition, Monsters};
pub use crate::features::monster_ai::Strike;
pub use crate::features::spawning::NewMonster;
pub use crate::kernel::{Crew, MonsterId};

/// # Monsters and NPCs
impl World {
    /// Returns the monsters and NPCs of an instance. Corpses are included, but monsters that players have summoned are
    /// not.
    pub fn monsters_in(&self, instance: InstanceId) -> impl Iterator<Item = (MonsterId, &Monster)> {
        self.cx.monsters_in(instance)
    }

    /// Sends a message to the players who see the monster. Clients must not hear of one that they do not know.
    pub fn show_at_monster(&mut self, id: MonsterId, message: ServerMessage) {
        self.cx.show_at_monster(id, message);
    }

    /// Makes a monster immune, or ends that. Every blow at an immune monster misses.
    pub fn set_immune(&mut self, id: MonsterId, immune: bool) {
        self.cx.set_immune(id, immune);
    }

    /// Gives a living monster `amount` life, up to its full life.
    pub fn heal_monster(&mut self, id: MonsterId, amount: u32) {
        self.cx.heal_monster(id, amount);
    }

    /// Makes a monster go after this player, as if the player had struck it.
    pub fn provoke(&mut self, id: MonsterId, player: PlayerId) {
        self.cx.provoke(id, player);
    }

    /// Opens one of the client's NPC windows. It replaces any window that the player has open.
    pub fn open_window(&mut self, id: PlayerId, window: NpcWindow, parameter: u8) {
        windows::open_window(&mut self.cx, id, window, parameter);
    }

    /// Shows one player a speech bubble over an NPC. The bubble holds 89 bytes of text.
    pub fn speak(&mut self, npc: MonsterId, to: PlayerId, text: Text) {
        npcs::speak(&mut self.cx, npc, to, text);
    }

    /// Returns whether the player stands close enough to talk to an NPC of one of these kinds. Returns false for a
    /// player who is dead or between maps.
    pub fn is_beside_npc(&self, id: PlayerId, kinds: &[MonsterKind]) -> bool {
        npcs::is_beside_npc(&self.cx, id, kinds)
    }

    /// Creates a monster or an NPC that does not respawn, and returns its id. Returns `None` if there is no such kind
    /// or instance, or if the instance has no id left for another monster.
    pub fn spawn_monster(&mut self, instance: InstanceId, new: NewMonster) -> Option<MonsterId> {
        spawning::spawn_monster(&mut self.cx, instance, new)
    }

    /// Removes a monster at once. No death is shown, it drops nothing, and it does not respawn. If it is an NPC, its
    /// window closes for all who have it open.
    pub fn remove_monster(&mut self, id: MonsterId) {
        absent_npcs::remove_with_windows(&mut self.cx, id);
    }

    /// Takes the NPC of one of a map's own `spawns` away, or brings it back. Its window closes for all who have it open.
    /// Nothing happens if it is so already, or if the spawn is not that of an NPC on this map.
    ///
    /// A restart or a reload brings every NPC back, so call this again on [`Event::Started`](crate::Event::Started) and
    /// [`Event::Reloaded`](crate::Event::Reloaded).
    pub fn set_npc_present(&mut self, map: MapId, spawn: Spawn, is_present: bool) {
        absent_npcs::set_npc_present(&mut self.cx, map, spawn, is_present);
    }

    /// Returns how long it is until the next dead monster of this kind among a map's own comes back. Returns `None` if
    /// none is dead, or if its kind stays dead for less than a minute.
    pub fn respawn_wait(&self, map: MapId, kind: MonsterKind) -> Option<Duration> {
        spawning::respawn_wait(&self.cx, map, kind)
    }

    /// Returns the share of all damage to a monster, from 0 to 1, that this player and its party have dealt. Only those
    /// count who are still on its map. It can be asked of a corpse too.
    pub fn damage_share(&self, id: MonsterId, player: PlayerId) -> f64 {
        combat::damage_share(&self.cx, id, player)
    }

    /// Makes a monster die without a killer. It gives no experience and drops nothing. It respawns as after any death.
    pub fn destroy_monster(&mut self, id: MonsterId) {
        spawning::destroy_monster(&mut self.cx, id);
    }

    /// Creates the monsters of these spawns, and returns the id of the group. They respawn as a map's own monsters do,
    /// until they are [stood down](Self::stand_down).
    pub fn man_posts(&mut self, instance: InstanceId, spawns: &[Spawn]) -> Crew {
        spawning::man_posts(&mut self.cx, instance, spawns)
    }

    /// Stops a crew's monsters from respawning. Those that are alive stay where they are.
    pub fn stand_down(&mut self, crew: Crew) {
        spawning::stand_down(&mut self.cx, crew);
    }

    /// Removes the roaming monsters in an area, without a death. Only monsters that respawn are removed, such as a
    /// map's own, and they come back after their usual time.
    pub fn drive_off(&mut self, instance: InstanceId, area: Rect) {
        spawning::drive_off(&mut self.cx, instance, area);
    }

    /// Makes a monster strike a player for this share of the player's full life, whatever the player wears. It does
    /// nothing if the monster is dead, or if the player is dead, between maps or in a safe zone.
    pub fn wound(&mut self, by: MonsterId, id: PlayerId, share: Chance) {
        combat::wound(&mut self.cx, by, id, share);
    }

    /// Kills a monster as if this player had dealt the last blow, with experience and loot. Returns false, and does
    /// nothing, if the monster cannot be hurt or the player has left.
    pub fn kill_monster(&mut self, id: MonsterId, killer: PlayerId) -> bool {
        combat::kill_monster(&mut self.cx, id, killer)
    }

    /// Makes a monster or an NPC walk until it is within `range` tiles of `goal`. One that is 14 or more tiles away is
    /// moved there at once.
    pub fn lead_monster(&mut self, id: MonsterId, goal: Tile, range: u8) {
        monster_ai::lead_monster(&mut self.cx, id, goal, range);
    }

    /// Moves a monster or an NPC to a tile of its map at once. One that roams lands beside it if another is there.
    pub fn place_monster(&mut self, id: MonsterId, tile: Tile) {
        if self.cx.monsters.get(id).is_some_and(Monster::is_alive) {
            spawning::put_monster_near(&mut self.cx, id, tile);
        }
    }

    /// Makes a monster deal one ordinary blow to each player that it can reach within `radius` tiles. No animation is
    /// shown. Returns the players who were in reach.
    pub fn strike_around(&mut self, id: MonsterId, radius: u8) -> Vec<PlayerId> {
        monster_ai::strike_around(&mut self.cx, id, radius)
    }

    /// Returns the players within `radius` tiles of a monster whom it could strike: they are alive, outside safe zones
    /// and not behind a wall. The list is empty if the monster is dead.
    pub fn players_in_reach(&self, id: MonsterId, radius: u8) -> Vec<PlayerId> {
        monster_ai::players_in_reach(&self.cx, id, radius)
    }
}
