//! A character who is in the world.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use devias_protocol::{MonsterKind, Name, ObjectId, Speeds, Tile, Vitals};
use slotmap::SlotMap;

use super::activity::Window;
use super::buffs::Buffs;
use super::context::Ctx;
use super::hero::Hero;
use super::looks::Looks;
use super::team::Team;
use super::vault::Vault;
use crate::data::items::Belongings;
use crate::data::stats::{Contribution, Sheet, Stat, StatBoost, Stats};
use crate::kernel::texts::Text;
use crate::kernel::{ConnectionId, InstanceId, Moment, Pace, PartyId, PlayerId, Role, SessionId};
use crate::ledger::{Character, Owner, Recipient};
use crate::space::{Body, Instances, View};
use crate::text;

/// Whether a player is on its map and alive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// The player's client is loading a map. The player sees nothing, and nothing sees it.
    Travelling,
    Alive,
    Dead {
        revives: Moment,
    },
}

/// A character in the world. This type only holds data: the rules are in the features, such as combat and travel.
#[derive(Debug)]
pub struct Player {
    pub(crate) connection: ConnectionId,
    pub(crate) role: Role,
    pub(crate) hero: Hero,
    /// The account's vault, which the player has for as long as it is in the world.
    pub(crate) vault: Vault,
    pub(crate) sheet: Sheet,
    pub(crate) buffs: Buffs,
    pub(crate) looks: Looks,
    /// What plugins contribute to the player's stats, by source.
    pub(crate) boosts: BTreeMap<&'static str, Vec<StatBoost>>,
    pub(crate) presence: Presence,
    /// Whether the client is loading the map that the player is still on, and must be shown everything again.
    pub(crate) is_redrawing: bool,
    pub(crate) body: Body,
    pub(crate) view: View,
    pub(crate) party: Option<PartyId>,
    /// The team that a plugin has given the player on the map where it is.
    pub(crate) map_team: Option<Team>,

    pub(crate) session: Option<SessionId>,
    /// Where its session is played. Leaving that map, or dying there, ends its part in the session.
    pub(crate) venue: Option<InstanceId>,
    pub(crate) window: Option<Window>,
    pub(crate) walking_pace: Pace,
    /// Whether this is a game master whom neither players nor monsters see.
    pub(crate) hidden: bool,
    /// Whether the player only watches its session.
    pub(crate) is_spectator: bool,
    /// Whether the player is away, and the server plays it by its Helper's settings.
    pub(crate) hunts_offline: bool,
    away: bool,
    changed: bool,
}

impl Player {
    /// Creates a player whose client has yet to load its map. Its sheet is empty until it is calculated.
    pub(crate) fn new(connection: ConnectionId, role: Role, hero: Hero, vault: Vault, body: Body) -> Player {
        Player {
            connection,
            role,
            hero,
            vault,
            body,
            sheet: Sheet::default(),
            buffs: Buffs::default(),
            looks: Looks::default(),
            boosts: BTreeMap::new(),
            presence: Presence::Travelling,
            is_redrawing: false,
            view: View::default(),
            party: None,
            map_team: None,
            session: None,
            venue: None,
            window: None,
            walking_pace: Pace::default(),
            hidden: false,
            is_spectator: false,
            hunts_offline: false,
            away: false,
            changed: false,
        }
    }

    /// Returns the player's character: the data that is saved, apart from its items.
    pub fn character(&self) -> &Character {
        &self.hero.character
    }

    /// Returns the name of the player's character.
    pub fn name(&self) -> Name {
        self.hero.character.name
    }

    /// Returns the level of the player's character.
    pub fn level(&self) -> u16 {
        self.hero.character.level
    }

    /// Returns the master level of the player's character, which is 0 until it has earned one.
    pub fn master_level(&self) -> u16 {
        self.hero.character.mastery.level
    }

    /// Returns the level plus the master level.
    pub fn total_level(&self) -> u16 {
        self.hero.character.total_level()
    }

    /// Returns the player's items. Those in the vault are not included.
    pub fn belongings(&self) -> &Belongings {
        &self.hero.items
    }

    /// Returns the player's stats, with the effects of its gear and buffs.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Returns what buffs and plugins contribute to the player's stats.
    pub(crate) fn effects(&self, stats: &Stats) -> impl Iterator<Item = Contribution> {
        let boosts = self.boosts.values().flatten().filter_map(move |boost| boost.contribution(stats));
        self.buffs.contributions().chain(boosts)
    }

    /// Returns the player's [team on its map](crate::World::set_map_team), if it has one.
    pub fn map_team(&self) -> Option<Team> {
        self.map_team
    }

    /// Returns whether a buff makes the player invisible to its enemies.
    pub fn is_cloaked(&self) -> bool {
        self.buffs.is_cloaked()
    }

    /// Returns the role of the player's account.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Returns the id by which clients know the player.
    pub fn object(&self) -> ObjectId {
        self.body.object
    }

    /// Returns the instance that the player is in, or is on its way to.
    pub fn instance(&self) -> InstanceId {
        self.body.instance
    }

    /// Returns the tile on which the server has the player. Its client may be a few steps ahead.
    pub fn tile(&self) -> Tile {
        self.body.tile
    }

    /// Returns the distance to a tile, allowing for a client that is a little further along the player's walk than the
    /// server is. Use it to check a range.
    pub fn reach_to(&self, tile: Tile) -> u8 {
        self.body.reach_to(tile)
    }

    /// Returns the player's party, or `None` if it has none.
    pub fn party(&self) -> Option<PartyId> {
        self.party
    }

    /// Returns the mini-game session that the player is a member of, if any.
    pub fn session(&self) -> Option<SessionId> {
        self.session
    }

    /// Returns whether the player has lost its connection, and a dungeon keeps its place. It is still a member of its
    /// session and its party, and what it is sent is dropped. The offline keeper of a personal store is away too, and
    /// so is an offline hunter.
    pub fn is_away(&self) -> bool {
        self.away
    }

    /// Returns whether the player has left its character hunting with `/offlevel`. It is then also
    /// [away](Self::is_away).
    pub fn is_hunting_offline(&self) -> bool {
        self.hunts_offline
    }

    /// Returns whether the player is away, and does nothing meanwhile.
    pub(crate) fn is_idle(&self) -> bool {
        self.away && !self.hunts_offline
    }

    /// Returns whether the player is a game master whom nobody sees.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// Returns whether the player only watches its session. Nobody sees a spectator, and nothing can hurt it. It can walk,
    /// chat and travel, but cannot fight, cast, trade or handle items.
    pub fn is_spectator(&self) -> bool {
        self.is_spectator
    }

    /// Returns whether the player is kept out of everyone's view.
    pub(crate) fn is_unseen(&self) -> bool {
        self.hidden || self.is_spectator
    }

    /// Checks that the player has this level and these stats. If a stat is too low, the error is `too_weak`.
    pub(crate) fn check_figures(
        &self,
        level: u16,
        needs: impl IntoIterator<Item = (Stat, u32)>,
        too_weak: Text,
    ) -> Result<(), Text> {
        if self.level() < level {
            Err(text!("core.level_needed", level = level))
        } else if needs.into_iter().any(|(stat, needed)| self.sheet.whole(stat) < needed) {
            Err(too_weak)
        } else {
            Ok(())
        }
    }

    /// Returns the player's life, mana, shield and AG when they are full.
    pub fn maximum(&self) -> Vitals {
        Vitals {
            health: self.sheet.whole(Stat::MAXIMUM_HEALTH).max(1),
            mana: self.sheet.whole(Stat::MAXIMUM_MANA),
            shield: self.sheet.whole(Stat::MAXIMUM_SHIELD),
            ability: self.sheet.whole(Stat::MAXIMUM_ABILITY),
        }
    }

    /// Returns the player's attack and magic speeds, limited to what a packet can hold.
    pub(crate) fn speeds(&self) -> Speeds {
        let speed = |stat| self.sheet.whole(stat).min(u16::MAX.into()) as u16;
        Speeds { attack: speed(Stat::ATTACK_SPEED), magic: speed(Stat::MAGIC_SPEED) }
    }
}

/// All players. Borrowing one mutably marks it for the next checkpoint, so no change can be forgotten.
#[derive(Default)]
pub(crate) struct Players {
    all: SlotMap<PlayerId, Player>,
    changed: Vec<PlayerId>,
    /// Each player's connection. It is kept separately, so that a broadcast need not fetch each player from memory.
    connections: slotmap::SecondaryMap<PlayerId, ConnectionId>,
}

impl Players {
    /// Adds a player, and returns its new id.
    pub fn insert(&mut self, player: Player) -> PlayerId {
        let connection = player.connection;
        let id = self.all.insert(player);
        self.connections.insert(id, connection);
        id
    }

    /// Gives a player another connection. With `None` the player is away.
    pub fn set_connection(&mut self, id: PlayerId, connection: Option<ConnectionId>) {
        self[id].away = connection.is_none();
        self.connections.remove(id);
        if let Some(connection) = connection {
            self[id].connection = connection;
            self.connections.insert(id, connection);
        }
    }

    /// Returns the player's connection, or `None` if the player has left or is away.
    pub fn connection_of(&self, id: PlayerId) -> Option<ConnectionId> {
        self.connections.get(id).copied()
    }

    /// Removes and returns a player. Its changes that are not saved yet are the caller's to save.
    pub fn remove(&mut self, id: PlayerId) -> Option<Player> {
        self.connections.remove(id);
        self.all.remove(id)
    }

    /// Returns a player, or `None` if it has left.
    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        self.all.get(id)
    }

    /// Returns a player for changing and marks it for the next checkpoint, or returns `None` if it has left.
    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        let player = self.all.get_mut(id)?;
        if !std::mem::replace(&mut player.changed, true) {
            self.changed.push(id);
        }
        Some(player)
    }

    /// Returns a player's view for changing. A view is not saved, so this does not mark the player.
    pub fn view_mut(&mut self, id: PlayerId) -> &mut View {
        &mut self.all[id].view
    }

    /// Returns the list of those who see a player, for changing. It is not saved, so this does not mark the player.
    pub fn observers_mut(&mut self, id: PlayerId) -> Option<&mut Vec<PlayerId>> {
        self.all.get_mut(id).map(|player| &mut player.body.observers)
    }

    /// Returns all players.
    pub fn iter(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.all.iter()
    }

    /// Returns whether any player is marked for the next checkpoint.
    pub fn have_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Calls `action` for each player that is marked for the next checkpoint, and clears the marks.
    pub fn for_each_changed(&mut self, mut action: impl FnMut(&mut Player)) {
        for id in self.changed.drain(..) {
            if let Some(player) = self.all.get_mut(id) {
                player.changed = false;
                action(player);
            }
        }
    }
}

impl Index<PlayerId> for Players {
    type Output = Player;

    fn index(&self, id: PlayerId) -> &Player {
        &self.all[id]
    }
}

impl IndexMut<PlayerId> for Players {
    fn index_mut(&mut self, id: PlayerId) -> &mut Player {
        self.get_mut(id).expect("the rules index only players who are in the world")
    }
}

impl Player {
    /// Copies the player's map, tile and direction into its character, so that they are saved.
    pub(crate) fn note_position(&mut self, instances: &Instances) {
        let character = &mut self.hero.character;
        character.map = instances[self.body.instance].map;
        character.tile = self.body.tile;
        character.facing = self.body.facing;
    }

    /// Returns the monster that a disguise or a transformation ring makes the player look like, if any.
    pub(crate) fn shape(&self) -> Option<MonsterKind> {
        let by_ring = u16::try_from(self.sheet.whole(Stat::SKIN)).ok().filter(|kind| *kind > 0);
        self.looks.disguise.or(by_ring.map(MonsterKind))
    }

    /// Returns whether the player holds a bow or a crossbow.
    pub(crate) fn has_bow(&self) -> bool {
        self.sheet.get(Stat::BOW) + self.sheet.get(Stat::CROSSBOW) > 0.0
    }
}

impl Owner {
    /// Returns the owner that stands for this player's character.
    pub fn character(player: &Player) -> Owner {
        Owner::Character(player.character().account, player.character().id)
    }
}

impl From<&Player> for Recipient {
    fn from(player: &Player) -> Recipient {
        Recipient { account: player.character().account, character: Some(player.character().id) }
    }
}

impl Ctx {
    /// See [`World::player_called`](crate::World::player_called).
    pub(crate) fn player_called(&self, name: Name) -> Option<PlayerId> {
        self.players
            .iter()
            .find(|(_, player)| !player.away && player.name().lowercase() == name.lowercase())
            .map(|(id, _)| id)
    }
}
