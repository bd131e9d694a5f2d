//! The context that every rule works on.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use devias_protocol::MapId;
use rand::rngs::ChaCha8Rng;
use slotmap::SlotMap;

use super::accounts::Accounts;
use super::drop::GroundDrop;
use super::monster::Monster;
use super::notices::Notice;
use super::player::Players;
use crate::data::GameData;
use crate::data::items::{Item, ItemState};
use crate::kernel::{Calendar, DropId, InstanceId, ItemId, Moment, MonsterId, Now, Serials, Timers};
use crate::ledger::{Books, FeatureStates, NOTICEABLE, Outbox, Saving};
use crate::space::Instances;

/// One channel's whole game. Features and the step loop work on it directly, and plugins see it through `World`.
///
/// The methods that `World` passes on accept the id of a player, monster or session that is gone: a query gives `None`,
/// and an action does nothing. Many of the others panic on such an id.
pub struct Ctx {
    pub(crate) data: Arc<GameData>,
    pub(crate) now: Moment,
    pub(crate) calendar: Calendar,
    pub(crate) rng: ChaCha8Rng,
    pub(crate) timers: Timers<Timer>,
    /// What later layers and plugins have yet to hear of in this step.
    pub(crate) notices: VecDeque<Notice>,

    pub(crate) outbox: Outbox,
    pub(crate) serials: Serials,
    pub(crate) saving: Saving,
    pub(crate) books: Books,

    pub(crate) instances: Instances,
    pub(crate) standing_maps: BTreeMap<MapId, InstanceId>,

    pub(crate) accounts: Accounts,
    pub(crate) players: Players,
    pub(crate) monsters: SlotMap<MonsterId, Monster>,
    pub(crate) ground: SlotMap<DropId, GroundDrop>,

    pub(crate) features: FeatureStates,
}

/// Something to do later, as a step of its own. It is never cancelled, so it must check whether it still applies.
pub(crate) type Timer = Box<dyn FnOnce(&mut Ctx) + Send>;

impl Ctx {
    /// Sets a [`Timer`].
    pub(crate) fn after(
        &mut self,
        wait: std::time::Duration,
        action: impl FnOnce(&mut Ctx) + Send + 'static,
    ) {
        self.timers.set(self.now + wait, Box::new(action));
    }

    /// Returns the present time by both clocks.
    pub(crate) fn present(&self) -> Now {
        Now { moment: self.now, wall: self.calendar.wall() }
    }

    /// Returns the time since `earlier`, as the lesser of game time and wall time. A rehearsal speeds game time up, and
    /// the wall clock can jump.
    pub(crate) fn time_since(&self, earlier: Now) -> std::time::Duration {
        let real = self.calendar.wall().duration_since(earlier.wall).try_into().unwrap_or_default();
        (self.now - earlier.moment).min(real)
    }

    /// See [`World::confirm_when_saved`](crate::World::confirm_when_saved).
    pub(crate) fn confirm_when_saved(&mut self) {
        self.saving.step_must_wait = true;
    }

    /// Returns whether the store has been writing one checkpoint for so long that players notice.
    pub(crate) fn is_store_behind(&self) -> bool {
        self.saving.writing.is_some_and(|(_, since)| self.time_since(since) >= NOTICEABLE)
    }

    /// Returns the data that an instance's monsters are made from. A session's instance keeps the data that it began
    /// with.
    pub(crate) fn data_in(&self, instance: InstanceId) -> &Arc<GameData> {
        self.instances.get(instance).and_then(|instance| instance.data.as_ref()).unwrap_or(&self.data)
    }

    /// Makes a new item, with an id of its own.
    pub(crate) fn create_item(&mut self, new: impl Into<ItemState>) -> Item {
        Item { id: ItemId(self.serials.issue()), state: new.into() }
    }
}
