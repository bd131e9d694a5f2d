//! A plugin's own memory, timers and work.

use std::time::Duration;

use crate::plugins::{self, Plugins, Registry, Trouble, World};

/// # Memory, timers and work
impl World {
    /// Returns this channel's value of a type, or `None` if no plugin has [registered](Registry::memory) it. Put what
    /// changes into a `RefCell`.
    pub fn memory<T: 'static>(&self) -> Option<&T> {
        self.cx.features.get::<Plugins>().memories.get()
    }

    /// Runs an action once, after this much game time, as a step of its own. It cannot be cancelled, so it must check
    /// whether it still applies. A restart forgets it.
    pub fn after(&mut self, wait: Duration, action: impl FnOnce(&mut World) + Send + 'static) {
        let plugin = plugins::running_plugin(&self.cx).unwrap_or(Registry::CORE);
        self.cx.after(wait, move |cx| plugins::run_as(cx, plugin, action));
    }

    /// Charges the budget of the player whose request this is for work that the core cannot see, such as a long
    /// calculation. Give an estimate that is the same in every run, and never a measured time.
    pub fn count_work(&self, estimate: Duration) {
        let work = &self.cx.features.get::<Plugins>().work;
        work.set(work.get() + estimate);
    }

    /// Returns what has gone wrong in admins' files while this channel ran, as the plugins [list](Registry::troubles) it.
    pub fn troubles(&self) -> Vec<Trouble> {
        let listers = plugins::registry(&self.cx).trouble_listers.iter();
        listers.flat_map(|lister| plugins::ask_plugin(&self.cx, lister, |list, world| list(world))).collect()
    }
}
