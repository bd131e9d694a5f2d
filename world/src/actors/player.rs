//! A character who is in the world.

use std::ops::{Index, IndexMut};

use devias_protocol::{MonsterKind, Name, ObjectId, Speeds, Tile, Vitals};
use slotmap::SlotMap;

use super::activity::Window;
use super::buffs::Buffs;
use super::context::Ctx;
use super::hero::Hero;
use super::vault::Vault;
use crate::data::items::Belongings;
use crate::data::stats::{Sheet, Stat};
use crate::kernel::texts::Text;
use crate::kernel::{ConnectionId, InstanceId, Moment, Pace, PartyId, PlayerId, Role, SessionId};
use crate::ledger::{Character, Owner, Recipient};
use crate::space::{Body, Instances, View};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// Its client is loading a map. It sees nothing, and nothing sees it.
    Travelling,
    Alive,
    Dead {
        revives: Moment,
    },
}

/// A character in the world. It is data: what it does lives with combat, items, maps and so on.
#[derive(Debug)]
pub struct Player {
    pub(crate) connection: ConnectionId,
    pub(crate) role: Role,
    pub(crate) hero: Hero,
    /// Its account's, lent for the stay.
    pub(crate) vault: Vault,
    pub(crate) sheet: Sheet,
    pub(crate) buffs: Buffs,
    pub(crate) presence: Presence,
    /// Its client is loading the map that it is still on, and must be shown everything again.
    pub(crate) is_redrawing: bool,
    pub(crate) body: Body,
    pub(crate) view: View,
    pub(crate) party: Option<PartyId>,

    pub(crate) session: Option<SessionId>,
    pub(crate) window: Option<Window>,
    pub(crate) walking_pace: Pace,
    /// A game master whom neither players nor monsters see.
    pub(crate) hidden: bool,
    changed: bool,
}

impl Player {
    pub(crate) fn new(connection: ConnectionId, role: Role, hero: Hero, vault: Vault, body: Body) -> Player {
        Player {
            connection,
            role,
            hero,
            vault,
            body,
            sheet: Sheet::default(),
            buffs: Buffs::default(),
            presence: Presence::Travelling,
            is_redrawing: false,
            view: View::default(),
            party: None,
            session: None,
            window: None,
            walking_pace: Pace::default(),
            hidden: false,
            changed: false,
        }
    }

    /// What is saved of it.
    pub fn character(&self) -> &Character {
        &self.hero.character
    }

    /// The name of its character.
    pub fn name(&self) -> Name {
        self.hero.character.name
    }

    /// The level of its character.
    pub fn level(&self) -> u16 {
        self.hero.character.level
    }

    /// Its items, apart from the vault.
    pub fn belongings(&self) -> &Belongings {
        &self.hero.items
    }

    /// Its stats, with gear and buffs.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// The role of its account.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The id by which clients know it.
    pub fn object(&self) -> ObjectId {
        self.body.object
    }

    /// The map that it is on, or on its way to.
    pub fn instance(&self) -> InstanceId {
        self.body.instance
    }

    /// Where the server has it.
    pub fn tile(&self) -> Tile {
        self.body.tile
    }

    /// The tiles to another, from as far along its walk as its client may have it.
    pub fn reach_to(&self, tile: Tile) -> u8 {
        self.body.reach_to(tile)
    }

    /// `None` if it is alone.
    pub fn party(&self) -> Option<PartyId> {
        self.party
    }

    /// The mini-game that it is a member of.
    pub fn session(&self) -> Option<SessionId> {
        self.session
    }

    /// Whether it is a game master whom nobody sees.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// `too_weak` is the refusal for anything but the level.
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

    /// Its life, mana, shield and AG when full.
    pub fn maximum(&self) -> Vitals {
        Vitals {
            health: self.sheet.whole(Stat::MAXIMUM_HEALTH).max(1),
            mana: self.sheet.whole(Stat::MAXIMUM_MANA),
            shield: self.sheet.whole(Stat::MAXIMUM_SHIELD),
            ability: self.sheet.whole(Stat::MAXIMUM_ABILITY),
        }
    }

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
    /// Kept apart, so that a broadcast need not fetch each player from memory.
    connections: slotmap::SecondaryMap<PlayerId, ConnectionId>,
}

impl Players {
    pub fn insert(&mut self, player: Player) -> PlayerId {
        let connection = player.connection;
        let id = self.all.insert(player);
        self.connections.insert(id, connection);
        id
    }

    pub fn connection_of(&self, id: PlayerId) -> Option<ConnectionId> {
        self.connections.get(id).copied()
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Player> {
        self.connections.remove(id);
        self.all.remove(id)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        self.all.get(id)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        let player = self.all.get_mut(id)?;
        if !std::mem::replace(&mut player.changed, true) {
            self.changed.push(id);
        }
        Some(player)
    }

    /// What a player sees is not saved, so changing it marks nothing.
    pub fn view_mut(&mut self, id: PlayerId) -> &mut View {
        &mut self.all[id].view
    }

    pub fn observers_mut(&mut self, id: PlayerId) -> Option<&mut Vec<PlayerId>> {
        self.all.get_mut(id).map(|player| &mut player.body.observers)
    }

    pub fn iter(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.all.iter()
    }

    pub fn have_changed(&self) -> bool {
        !self.changed.is_empty()
    }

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
    /// Copies where the body is into what gets saved.
    pub(crate) fn note_position(&mut self, instances: &Instances) {
        let character = &mut self.hero.character;
        character.map = instances[self.body.instance].map;
        character.tile = self.body.tile;
        character.facing = self.body.facing;
    }

    /// The monster that a transformation ring makes it look like.
    pub(crate) fn shape(&self) -> Option<MonsterKind> {
        u16::try_from(self.sheet.whole(Stat::SKIN)).ok().filter(|kind| *kind > 0).map(MonsterKind)
    }

    pub(crate) fn has_bow(&self) -> bool {
        self.sheet.get(Stat::BOW) + self.sheet.get(Stat::CROSSBOW) > 0.0
    }
}

impl Owner {
    /// The character that this player is playing.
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
            .find(|(_, player)| player.name().lowercase() == name.lowercase())
            .map(|(id, _)| id)
    }
}
