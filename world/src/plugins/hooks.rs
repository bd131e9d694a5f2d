//! A veto before, a notice after.

use devias_protocol::{ItemView, Loot, MapId, MonsterKind};

use super::{Owned, Registry};
use crate::mini_games::SessionEvent;
use crate::panels::PanelId;
use crate::time::Timer;
use crate::{AccountId, MonsterId, PlayerId, SessionId, Text, World};

/// Something that has happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The channel has started, with its saved state and its tables, and nobody is in it yet.
    Started,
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

/// Notices wait for the end of the step, so that no plugin is called in the middle of a rule, or of itself.
pub(crate) enum Notice {
    Everyone(Event),
    Session(SessionId, SessionEvent),
}

impl World {
    pub(crate) fn notify(&mut self, event: Event) {
        self.notices.push_back(Notice::Everyone(event));
    }

    pub(crate) fn run_hooks(&mut self) {
        /// Far more than any real step causes.
        const RUNAWAY: usize = 1_000_000;
        let mut heard = 0;
        while let Some(notice) = self.notices.pop_front() {
            heard += 1;
            match notice {
                Notice::Session(session, event) => self.tell_mini_game(session, event),
                Notice::Everyone(event) => {
                    for hook in &self.registry.clone().event_hooks {
                        self.run_plugin(hook, |hook, world| {
                            let waiting = world.notices.len();
                            hook(world, &event);
                            assert!(
                                heard < RUNAWAY || world.notices.len() == waiting,
                                "a hook keeps causing events"
                            );
                        });
                    }
                }
            }
        }
    }

    pub(crate) fn start_plugins(&mut self) {
        self.notify(Event::Started);
        self.glance_at_timetable();
        for (place, (interval, _)) in self.registry.clone().chores.iter().enumerate() {
            self.after(*interval, Timer::Chore(place));
        }
    }

    pub(crate) fn do_chore(&mut self, place: usize) {
        let (interval, chore) = &self.registry.clone().chores[place];
        self.after(*interval, Timer::Chore(place));
        self.run_plugin(chore, |chore, world| chore(world));
    }

    pub(crate) fn check_vetoes(&self, attempt: Attempt) -> Result<(), Text> {
        self.registry.vetoes.iter().try_for_each(|veto| {
            let outer = self.running_plugin.replace(Some(veto.plugin));
            let verdict = (veto.inner)(self, &attempt);
            self.running_plugin.set(outer);
            verdict
        })
    }

    pub(crate) fn run_plugin<H: ?Sized, T>(
        &mut self,
        handler: &Owned<H>,
        call: impl FnOnce(&H, &mut World) -> T,
    ) -> T {
        self.run_as(handler.plugin, |world| call(&handler.inner, world))
    }

    pub(crate) fn run_as<T>(&mut self, plugin: &'static str, call: impl FnOnce(&mut World) -> T) -> T {
        let outer = self.running_plugin.replace(Some(plugin).filter(|name| *name != Registry::CORE));
        let result = call(self);
        self.running_plugin.set(outer);
        result
    }
}
