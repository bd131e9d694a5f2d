//! Calling a plugin, so that a panic names the culprit.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use super::World;
use super::memory::Memories;
use super::registry::{Owned, Registry};
use super::world::{as_world, as_world_mut};
use crate::actors::{Chat, Ctx, Event};
use crate::features::rates::{Earner, RateFactors};
use crate::features::vetoes::Attempt;
use crate::kernel::Moment;
use crate::kernel::texts::Text;
use crate::ledger::FeatureState;

/// What the plugins have registered, and which of them is at work.
pub(crate) struct Plugins {
    registry: Arc<Registry>,
    /// Whose code is running. After a panic it names the culprit.
    running: Cell<Option<&'static str>>,
    /// When the channel started. Chores count their intervals from here.
    began: Moment,
    /// How many registries have replaced the first. The timer of an earlier one's chore does nothing.
    reloads: u64,
    pub memories: Memories,
    /// The work that plugins have [counted](crate::World::count_work).
    pub work: Cell<Duration>,
}

impl Plugins {
    pub fn new(registry: Arc<Registry>, began: Moment) -> Plugins {
        let mut memories = Memories::default();
        memories.add_missing(&registry);
        Plugins { registry, running: Cell::new(None), began, reloads: 0, memories, work: Cell::default() }
    }
}

impl FeatureState for Plugins {}

/// See [`World::plugins`](crate::World::plugins).
pub(crate) fn plugins(cx: &Ctx) -> &[&'static str] {
    &registry(cx).registered
}

pub(crate) fn registry(cx: &Ctx) -> &Arc<Registry> {
    &cx.features.get::<Plugins>().registry
}

/// The plugin whose code is running, or was when it panicked.
pub(crate) fn running_plugin(cx: &Ctx) -> Option<&'static str> {
    cx.features.get::<Plugins>().running.get()
}

/// A hook that causes another notice when it no longer `may_cause_more` is blamed as if it had panicked.
pub(crate) fn tell_plugins(cx: &mut Ctx, event: Event, may_cause_more: bool) {
    for hook in &registry(cx).clone().event_hooks {
        run_plugin(cx, hook, |hook, world| {
            let waiting = world.cx.notices.len();
            hook(world, &event);
            assert!(may_cause_more || world.cx.notices.len() == waiting, "a hook keeps causing events");
        });
    }
}

/// Puts what the plugins have registered for a reload in force. Running games keep the rules that they began with.
pub(crate) fn adopt_registry(cx: &mut Ctx, registry: Arc<Registry>) {
    let plugins = cx.features.get_mut::<Plugins>();
    plugins.memories.add_missing(&registry);
    plugins.registry = registry;
    plugins.reloads += 1;
    start_chores(cx);
}

pub(crate) fn start_chores(cx: &mut Ctx) {
    let Plugins { began, reloads, .. } = *cx.features.get::<Plugins>();
    let age = cx.now - began;
    for (place, (interval, _)) in registry(cx).clone().chores.iter().enumerate() {
        let passed = Duration::from_nanos_u128(age.as_nanos() % interval.as_nanos());
        cx.after(*interval - passed, move |cx| do_chore(cx, reloads, place));
    }
}

fn do_chore(cx: &mut Ctx, reloads: u64, place: usize) {
    if cx.features.get::<Plugins>().reloads != reloads {
        return;
    }
    let (interval, chore) = &registry(cx).clone().chores[place];
    cx.after(*interval, move |cx| do_chore(cx, reloads, place));
    run_plugin(cx, chore, |chore, world| chore(world));
}

pub(crate) fn ask_vetoes(cx: &Ctx, attempt: Attempt) -> Result<(), Text> {
    let mut vetoes = registry(cx).vetoes.iter();
    vetoes.try_for_each(|veto| ask_plugin(cx, veto, |veto, world| veto(world, &attempt)))
}

/// Fails with the words of the first plugin that refuses a line of chat.
pub(crate) fn ask_chat_vetoes(cx: &Ctx, chat: &Chat) -> Result<(), Text> {
    let mut vetoes = registry(cx).chat_vetoes.iter();
    vetoes.try_for_each(|veto| ask_plugin(cx, veto, |veto, world| veto(world, chat)))
}

/// Tells the plugins that listen to chat of a line that has been passed on.
pub(crate) fn tell_of_chat(cx: &mut Ctx, chat: &Chat) {
    for hook in &registry(cx).clone().chat_hooks {
        run_plugin(cx, hook, |hook, world| hook(world, chat));
    }
}

/// Lets each plugin contribute to someone's rates.
pub(crate) fn ask_for_rates(cx: &Ctx, earner: Earner, factors: &mut RateFactors) {
    for hook in &registry(cx).rate_hooks {
        ask_plugin(cx, hook, |hook, world| hook(world, earner, factors));
    }
}

/// Calls a handler that can only look at the world. It may be asked in the middle of anything.
pub(crate) fn ask_plugin<H: ?Sized, T>(
    cx: &Ctx,
    handler: &Owned<H>,
    call: impl FnOnce(&H, &World) -> T,
) -> T {
    ask_as(cx, handler.plugin, |world| call(&handler.inner, world))
}

/// Calls code of this plugin that can only look at the world.
pub(crate) fn ask_as<T>(cx: &Ctx, plugin: &'static str, call: impl FnOnce(&World) -> T) -> T {
    let running = &cx.features.get::<Plugins>().running;
    let outer = running.replace(Some(plugin).filter(|name| *name != Registry::CORE));
    let answer = call(as_world(cx));
    running.set(outer);
    answer
}

/// Calls a handler that can change the world.
pub(crate) fn run_plugin<H: ?Sized, T>(
    cx: &mut Ctx,
    handler: &Owned<H>,
    call: impl FnOnce(&H, &mut World) -> T,
) -> T {
    run_as(cx, handler.plugin, |world| call(&handler.inner, world))
}

/// Only the step loop leads here, and nothing that a plugin can call does. So no hook runs inside another.
pub(crate) fn run_as<T>(cx: &mut Ctx, plugin: &'static str, call: impl FnOnce(&mut World) -> T) -> T {
    let culprit = Some(plugin).filter(|name| *name != Registry::CORE);
    let outer = cx.features.get::<Plugins>().running.replace(culprit);
    assert_eq!(outer, None, "a hook of {plugin} was called inside another hook");
    let result = call(as_world_mut(cx));
    cx.features.get::<Plugins>().running.set(None);
    result
}
