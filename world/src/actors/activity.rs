//! What a player is doing, and what that allows.

use devias_protocol::{MonsterKind, NpcWindow, Storage, StoreTitle, Zen};
use jiff::Timestamp;

use super::player::{Player, Presence};
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId};
use crate::text;

/// The one window that a player has open.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Window {
    /// An NPC's window that has no state of its own.
    Npc(NpcWindow),
    /// The shop of this merchant.
    Shop(MonsterKind),
    Trade(TradeSide),
    /// The player's own personal store, while others can buy from it.
    Store(OpenStore),
}

/// The kinds of thing that a player may try. Every request is one of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    /// Chat, lists, the party, and closing a window. Nothing forbids these.
    Speak,
    /// Moving, using, dropping, buying and selling. Clients let a sleeper open the bag and drink.
    HandleItems,
    /// Blows, skills, gestures, and talking to an NPC.
    Act,
    /// Changing tiles on the same map.
    Walk,
    /// Going to another map.
    Travel,
    /// Whatever puts something into the bag or takes it out, apart from the open window.
    Deal,
    /// Beginning a trade.
    Trade,
    /// Changing the stock or the prices of one's personal store.
    Restock,
}

impl Player {
    /// Returns whether the player may do this now. This is the only place that decides what death, loading, a lost
    /// connection, sleep, a stun, ice and an open window forbid.
    pub(crate) fn allows(&self, action: Action) -> bool {
        let is_present = self.presence == Presence::Alive && !self.is_idle();
        let is_awake = || is_present && !self.buffs.is_helpless();
        match action {
            Action::Speak => true,
            // A spectator may only move, so that any new kind of action is closed to it too.
            _ if self.is_spectator && !matches!(action, Action::Walk | Action::Travel) => false,
            // These need a client to answer.
            Action::Travel | Action::Trade | Action::Restock if self.hunts_offline => false,
            Action::HandleItems => is_present,
            Action::Act => is_awake(),
            Action::Walk => is_awake() && self.buffs.can_walk(),
            Action::Travel => is_awake() && self.trade().is_none(),
            Action::Deal => is_awake() && !self.is_busy(),
            Action::Trade => is_awake() && !self.is_busy() && self.store().is_none(),
            Action::Restock => is_present && !self.is_busy() && self.store().is_none(),
        }
    }

    /// Works like [`allows`](Self::allows), but fails with the text of a refusal.
    pub(crate) fn check(&self, action: Action) -> Result<(), Text> {
        if self.allows(action) { Ok(()) } else { Err(text!("core.not_now")) }
    }

    /// Returns whether the player is alive and not between maps.
    pub fn can_act(&self) -> bool {
        self.presence == Presence::Alive
    }

    /// Returns whether the player may strike or cast now: it is alive, on its map, and neither asleep nor stunned.
    pub fn can_fight(&self) -> bool {
        self.allows(Action::Act)
    }

    /// Returns whether the player may walk now: it is alive, on its map, and neither asleep, stunned nor held in place.
    pub fn can_move(&self) -> bool {
        self.allows(Action::Walk)
    }

    /// Returns true from the player's death until it respawns.
    pub fn is_dead(&self) -> bool {
        matches!(self.presence, Presence::Dead { .. })
    }

    /// Returns whether the player is trading or at the chaos machine. Items that it has put there will need their room
    /// in the bag again.
    pub fn is_busy(&self) -> bool {
        self.trade().is_some() || self.machine().is_some()
    }

    /// Returns the NPC window that the player's client shows, if any.
    pub fn npc_window(&self) -> Option<NpcWindow> {
        match *self.window.as_ref()? {
            Window::Npc(window) => Some(window),
            Window::Shop(_) => Some(NpcWindow::Merchant),
            Window::Trade(_) | Window::Store(_) => None,
        }
    }

    /// Returns the item grid of the NPC at which the player is mixing, if it is. Of an NPC's two, that is the one in use.
    pub(crate) fn machine(&self) -> Option<Storage> {
        self.machine_in_use().or(self.npc_window()?.machine())
    }

    /// Returns whether items may move into and out of this grid of an NPC. Only one grid is in use at a time.
    pub(crate) fn is_at_machine(&self, storage: Storage) -> bool {
        self.npc_window().is_some_and(|window| window.machines().contains(&storage))
            && self.machine_in_use().is_none_or(|in_use| in_use == storage)
    }

    /// Returns the grid of the open window in which an item lies.
    pub(crate) fn machine_in_use(&self) -> Option<Storage> {
        let mut machines = self.npc_window()?.machines().iter().copied();
        machines.find(|machine| self.belongings().in_storage(*machine).next().is_some())
    }

    /// Returns the merchant whose shop the player has open, if any.
    pub(crate) fn merchant(&self) -> Option<MonsterKind> {
        if let Some(Window::Shop(merchant)) = self.window { Some(merchant) } else { None }
    }

    /// Returns the player's side of its trade, or `None` if it is not trading.
    pub(crate) fn trade(&self) -> Option<TradeSide> {
        if let Some(Window::Trade(side)) = self.window { Some(side) } else { None }
    }

    /// Returns the Zen that the player is offering in a trade. It stays in the purse until the trade is done.
    pub fn offered_zen(&self) -> Zen {
        self.trade().map_or(Zen(0), |side| side.zen)
    }

    /// Returns the player's side of its trade for changing, or `None` if it is not trading.
    pub(crate) fn trade_mut(&mut self) -> Option<&mut TradeSide> {
        if let Some(Window::Trade(side)) = &mut self.window { Some(side) } else { None }
    }

    /// Returns the title of the player's personal store, or `None` if that is not open.
    pub fn store_title(&self) -> Option<&str> {
        self.store().map(|store| store.title.text())
    }

    /// Returns the player's personal store, or `None` if that is not open.
    pub(crate) fn store(&self) -> Option<&OpenStore> {
        if let Some(Window::Store(store)) = &self.window { Some(store) } else { None }
    }

    /// Returns the player's personal store for changing, or `None` if that is not open.
    pub(crate) fn store_mut(&mut self) -> Option<&mut OpenStore> {
        if let Some(Window::Store(store)) = &mut self.window { Some(store) } else { None }
    }
}

/// An open personal store. Its items are in the player's own [`Storage::PERSONAL_STORE`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct OpenStore {
    pub(crate) title: StoreTitle,
    /// A number that no other opening of a store in this run has. Within one opening, offers can only be sold.
    pub(crate) opening: u64,
    /// When the store closes by itself, if its keeper is offline.
    pub(crate) offline_until: Option<Timestamp>,
    /// Whether the keeper has been told that a sale failed because of its full purse.
    pub(crate) knows_of_full_purse: bool,
}

/// One player's side of an open trade. Its items are in the player's own [`Storage::TRADE`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct TradeSide {
    pub(crate) partner: PlayerId,
    pub zen: Zen,
    pub(crate) agreed: bool,
    pub(crate) may_agree_from: Moment,
}
