//! A veto before, a notice after.

use crate::feature_state::FeatureState;
use devias_protocol::{ItemView, Loot, MapId, MonsterKind};
use std::cell::Cell;
use std::sync::Arc;

use super::{Owned, Registry};
use crate::mini_games::SessionEvent;
use crate::panels::PanelId;
use crate::{AccountId, MonsterId, PlayerId, SessionId, Text, World};

/// Something that has happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The channel has started, with its saved state and its tables, and nobody is in it yet.
    Started,
    /// New seed data is in force.
    Reloaded,
    /// On one of the account's screens. It is drawn after the hooks have run.
    PanelOpened(AccountId, PanelId),
    /// A character has come into the world.
    Entered(PlayerId),
    /// The player is still there while the hooks run.
    Leaving(PlayerId),
    /// Something came into the bag, or the player entered the world with it.
    ItemsGained(PlayerId),
    /// Once for each level.
    LevelGained(PlayerId),
    /// It is still where it fell.
    PlayerDied(PlayerId),
    /// A blow at a monster that is [immune](World::set_immune).
    BlowWarded {
        /// Who was struck at.
        monster: MonsterId,
        /// Who struck.
        attacker: PlayerId,
    },
    /// On any map.
    MonsterKilled {
        /// Its corpse can still be looked at.
        monster: MonsterId,
        /// What it was.
        kind: MonsterKind,
        /// Who dealt the last blow, or owns what did.
        killer: PlayerId,
    },
}

/// Something that a player is about to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attempt {
    /// On another player, where the rules would allow it.
    Attack {
        /// Who would strike.
        player: PlayerId,
        /// Who would be struck.
        victim: PlayerId,
    },
    /// By a gate, the warp list, a scroll or a summons.
    Travel {
        /// Who would go.
        player: PlayerId,
        /// Where to.
        to: MapId,
    },
    /// From the ground.
    PickUp {
        /// Who would take it.
        player: PlayerId,
        /// What lies there.
        loot: Loot,
    },
    /// Onto the ground.
    Drop {
        /// Who would drop it.
        player: PlayerId,
        /// What would be dropped.
        item: ItemView,
    },
}

/// Something that a later layer must hear of. Notices wait for the end of the step, so that a rule never calls upwards,
/// and no plugin is called in the middle of a rule or of itself.
pub(crate) enum Notice {
    /// For all plugins.
    Everyone(Event),
    /// For the game of one session.
    Session(SessionId, SessionEvent),
    /// The session has its first member, and its game is to begin.
    SessionOpened(SessionId),
    /// The channel is at its first step.
    Starting,
    /// The monster is to begin thinking.
    MonsterWoke(MonsterId),
    /// A marching monster has taken a step.
    MonsterMarched(MonsterId),
    /// What the player has begun is over without its effect. Sleep, death and travel do this.
    Interrupted(PlayerId),
    /// The player may no longer have what its map needs.
    GearChanged(PlayerId),
    /// What the account's screens show may be out of date.
    AccountChanged(AccountId),
    /// The player's client has been sent its character again.
    CharacterResent(PlayerId),
}

/// The way to the plugins' vetoes. They only answer a question, so a rule may ask them at any time.
pub(crate) struct Vetoes(fn(&World, Attempt) -> Result<(), Text>);

impl Vetoes {
    pub fn new(ask: fn(&World, Attempt) -> Result<(), Text>) -> Vetoes {
        Vetoes(ask)
    }
}

impl FeatureState for Vetoes {}

/// What the plugins have registered, and which of them is at work.
pub(crate) struct Plugins {
    registry: Arc<Registry>,
    /// Whose code is running. After a panic it names the culprit.
    running: Cell<Option<&'static str>>,
}

impl Plugins {
    pub fn new(registry: Arc<Registry>) -> Plugins {
        Plugins { registry, running: Cell::new(None) }
    }
}

impl FeatureState for Plugins {}

impl World {
    /// The names of the plugins that are switched on.
    pub fn plugins(&self) -> &[&'static str] {
        &self.registry().registered
    }

    pub(crate) fn registry(&self) -> &Arc<Registry> {
        &self.features.get::<Plugins>().registry
    }

    /// The plugin whose code is running, or was when it panicked.
    pub(crate) fn running_plugin(&self) -> Option<&'static str> {
        self.features.get::<Plugins>().running.get()
    }

    pub(crate) fn notify(&mut self, event: Event) {
        self.notices.push_back(Notice::Everyone(event));
    }

    /// Works through the step's notices, and those that they cause in turn.
    pub(crate) fn handle_notices(&mut self) {
        /// Far more than any real step causes.
        const RUNAWAY: usize = 1_000_000;
        let mut handled = 0;
        while let Some(notice) = self.notices.pop_front() {
            handled += 1;
            match notice {
                Notice::Everyone(event) => self.tell_plugins(event, handled < RUNAWAY),
                Notice::Session(session, event) => self.tell_mini_game(session, event),
                Notice::SessionOpened(session) => self.start_game(session),
                Notice::Starting => self.restore_tables(),
                Notice::MonsterWoke(monster) => self.plan_first_thought(monster),
                Notice::MonsterMarched(monster) => self.march_on(monster),
                Notice::Interrupted(player) => self.end_casting(player),
                Notice::GearChanged(player) => self.remove_if_ill_equipped(player),
                Notice::AccountChanged(account) => self.redraw_for(account),
                Notice::CharacterResent(player) => self.forget_menu(player),
            }
        }
    }

    /// A hook that causes another notice when it no longer `may_cause_more` is blamed as if it had panicked.
    pub(crate) fn tell_plugins(&mut self, event: Event, may_cause_more: bool) {
        for hook in &self.registry().clone().event_hooks {
            self.run_plugin(hook, |hook, world| {
                let waiting = world.notices.len();
                hook(world, &event);
                assert!(may_cause_more || world.notices.len() == waiting, "a hook keeps causing events");
            });
        }
    }

    pub(crate) fn start_chores(&mut self) {
        for (place, (interval, _)) in self.registry().clone().chores.iter().enumerate() {
            self.after(*interval, move |cx| cx.do_chore(place));
        }
    }

    pub(crate) fn do_chore(&mut self, place: usize) {
        let (interval, chore) = &self.registry().clone().chores[place];
        self.after(*interval, move |cx| cx.do_chore(place));
        self.run_plugin(chore, |chore, world| chore(world));
    }

    /// Fails with the words of the first plugin that refuses.
    pub(crate) fn check_vetoes(&self, attempt: Attempt) -> Result<(), Text> {
        (self.features.get::<Vetoes>().0)(self, attempt)
    }

    pub(crate) fn ask_vetoes(&self, attempt: Attempt) -> Result<(), Text> {
        let mut vetoes = self.registry().vetoes.iter();
        vetoes.try_for_each(|veto| self.ask_plugin(veto, |veto, world| veto(world, &attempt)))
    }

    /// Calls a handler that can only look at the world. It may be asked in the middle of anything.
    pub(crate) fn ask_plugin<H: ?Sized, T>(
        &self,
        handler: &Owned<H>,
        call: impl FnOnce(&H, &World) -> T,
    ) -> T {
        let running = &self.features.get::<Plugins>().running;
        let outer = running.replace(Some(handler.plugin));
        let answer = call(&handler.inner, self);
        running.set(outer);
        answer
    }

    /// Calls a handler that can change the world.
    pub(crate) fn run_plugin<H: ?Sized, T>(
        &mut self,
        handler: &Owned<H>,
        call: impl FnOnce(&H, &mut World) -> T,
    ) -> T {
        self.run_as(handler.plugin, |world| call(&handler.inner, world))
    }

    /// Only the step loop leads here, and nothing that a plugin can call does. So no hook runs inside another.
    pub(crate) fn run_as<T>(&mut self, plugin: &'static str, call: impl FnOnce(&mut World) -> T) -> T {
        let culprit = Some(plugin).filter(|name| *name != Registry::CORE);
        let outer = self.features.get::<Plugins>().running.replace(culprit);
        assert_eq!(outer, None, "a hook of {plugin} was called inside another hook");
        let result = call(self);
        self.features.get::<Plugins>().running.set(None);
        result
    }
}
