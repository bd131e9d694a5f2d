//! One version of one script in one channel: its Lua state, its share of the channel's time, and its errors.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use devias_world::{AccountId, Moment, SessionId, Text, Trouble, World};
use mlua::{Error, Function, Lua, Result, Thread, Value};

use super::{MatchState, channel};
use crate::api::{self, Call, Cx, Outcome, STEPS_PER_CALL};
use crate::sandbox::{Fault, Overrun, Sandbox};
use crate::script::Script;
use crate::script::declarations::Handler;

/// What a step takes in a release build, at most.
const TIME_PER_STEP: Duration = Duration::from_nanos(10);
/// A script's steps in a second, on average. That is at most a tenth of its channel's time.
const STEPS_PER_SECOND: u64 = 10_000_000;
/// The steps that a script can save up.
const MOST_SAVED_STEPS: u64 = 4 * STEPS_PER_CALL;
/// A handler that has broken a limit this often is not called again, since each try holds the channel up.
const OVERRUNS_PER_HANDLER: u8 = 3;

pub(crate) struct Running {
    pub script: Arc<Script>,
    sandbox: Sandbox,
    handlers: Vec<Function>,
    /// It is never locked while Lua runs.
    state: Mutex<State>,
}

/// What came of a handler that can only look.
pub(super) enum Sight {
    /// It has worked, and this is its panel if it has drawn one.
    Seen(Option<Box<api::Drawing>>),
    Refused(Text),
    Failed,
}

#[derive(Default)]
struct State {
    /// The steps that it may still take, as of this moment.
    saved_steps: u64,
    saved_at: Moment,
    overruns: BTreeMap<Handler, u8>,
    /// Whether it holds too much memory, and so is not called at all.
    is_stopped: bool,
    /// Whether a reload has replaced or removed it.
    is_retired: bool,
    /// By their lines.
    troubles: BTreeMap<usize, Trouble>,
    matches: BTreeMap<SessionId, MatchState>,
    /// The accounts for which a handler is in a timed wait.
    waiting: BTreeSet<(Handler, AccountId)>,
}

impl Running {
    /// Runs a script's top level for this channel.
    pub(super) fn start(script: &Arc<Script>, world: &World) -> Option<Arc<Running>> {
        // The same has worked when the data was loaded, and nothing in it can differ.
        let failed = |fault: Fault| tracing::error!("{}:{}: {}", script.path(), fault.line, fault.message);
        let api::Started { sandbox, handlers, .. } =
            api::start(script.name, &script.source).map_err(failed).ok()?;
        let state = State { saved_steps: MOST_SAVED_STEPS, saved_at: world.now(), ..State::default() };
        Some(Arc::new(Running { script: script.clone(), sandbox, handlers, state: Mutex::new(state) }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lua(&self) -> &Lua {
        &self.sandbox.lua
    }

    pub(super) fn function(&self, handler: Handler) -> Function {
        self.handlers[handler.index].clone()
    }

    /// Returns whether all its handlers are still called.
    pub(super) fn is_whole(&self) -> bool {
        let state = self.state();
        !state.is_stopped && state.overruns.values().all(|count| *count < OVERRUNS_PER_HANDLER)
    }

    pub(super) fn retire(&self) {
        self.state().is_retired = true;
    }

    pub(super) fn is_retired(&self) -> bool {
        self.state().is_retired
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.state().is_stopped
    }

    pub(super) fn troubles(&self) -> Vec<Trouble> {
        self.state().troubles.values().cloned().collect()
    }

    /// Looks at or changes one of its matches. Returns `None` if it has no such match.
    pub fn with_match<T>(&self, session: SessionId, action: impl FnOnce(&mut MatchState) -> T) -> Option<T> {
        self.state().matches.get_mut(&session).map(action)
    }

    pub(super) fn set_match(&self, session: SessionId, new: Option<MatchState>) {
        let matches = &mut self.state().matches;
        match new {
            Some(new) => matches.insert(session, new),
            None => matches.remove(&session),
        };
    }

    pub(super) fn is_waiting_for(&self, handler: Handler, account: AccountId) -> bool {
        self.state().waiting.contains(&(handler, account))
    }

    pub(super) fn set_waiting_for(&self, handler: Handler, account: AccountId, is_waiting: bool) {
        let waiting = &mut self.state().waiting;
        _ = if is_waiting { waiting.insert((handler, account)) } else { waiting.remove(&(handler, account)) };
    }

    /// Returns the steps that a call may take now, or `None` if the handler is switched off.
    fn steps_for(&self, handler: Handler, now: Moment) -> Option<u64> {
        let mut state = self.state();
        let earned = ((now - state.saved_at).as_secs_f64() * STEPS_PER_SECOND as f64) as u64;
        state.saved_steps = state.saved_steps.saturating_add(earned).min(MOST_SAVED_STEPS);
        state.saved_at = now;
        let is_off = state.is_stopped || state.overruns.get(&handler) >= Some(&OVERRUNS_PER_HANDLER);
        (!is_off).then_some(state.saved_steps.min(STEPS_PER_CALL))
    }

    /// Runs a handler within the script's limits, and reports it if it fails.
    pub(super) fn run(
        &self,
        world: &World,
        handler: Handler,
        thread: &Result<Thread>,
        call: Call,
        arguments: impl FnOnce(&mut Cx) -> Result<Vec<Value>>,
        finish: impl FnOnce(&mut Cx, &Value) -> Result<()>,
    ) -> (Call, Outcome) {
        let Some(allowed) = self.steps_for(handler, world.now()) else {
            return (call, Outcome::Failed(Error::runtime("this is switched off until the next reload")));
        };
        let metered = self.sandbox.metered(allowed, || match thread {
            Ok(thread) => call.run(world, thread, arguments, finish),
            Err(error) => (call, Outcome::Failed(error.clone())),
        });
        let mut state = self.state();
        state.saved_steps = state.saved_steps.saturating_sub(metered.steps);
        drop(state);
        world.count_work(TIME_PER_STEP * metered.steps as u32);

        let (call, outcome) = metered.result;
        let outcome = if call.is_refusal_heard() { outcome.with_refusals() } else { outcome };
        if let Outcome::Failed(error) = &outcome {
            let mut fault = Fault::of(self.script.path(), error);
            if metered.overrun == Some(Overrun::Steps) && allowed < STEPS_PER_CALL {
                fault.message =
                    "the script has used up its share of the channel's time; let it do less, or less often"
                        .into();
            } else if metered.overrun.is_some() || matches!(error, Error::MemoryError(_)) {
                fault.message += self.note_overrun(handler);
            }
            if fault.line == 0 {
                fault.line = handler.line;
            }
            self.report(world, fault);
        }
        (call, outcome)
    }

    /// Counts a broken limit, and returns what follows from it.
    fn note_overrun(&self, handler: Handler) -> &'static str {
        let mut state = self.state();
        let count = state.overruns.entry(handler).or_default();
        *count += 1;
        if *count < OVERRUNS_PER_HANDLER { "" } else { " (this handler is off until the next reload)" }
    }

    /// Stops the script if it holds too much even without the handler that has just failed. Call it once that is gone.
    pub(super) fn check_memory(&self, world: &World, handler: Handler) {
        let is_stopped = self.state().is_stopped;
        if !is_stopped && self.sandbox.is_over_its_memory() {
            self.state().is_stopped = true;
            let message = format!("{}, and is off until the next reload", Overrun::Memory);
            self.report(world, Fault::at(handler.line, message));
        }
    }

    /// Keeps an error for the console, and logs it the first time, the tenth, the hundredth and so on.
    fn report(&self, world: &World, Fault { line, message, traceback }: Fault) {
        let present = channel::present_version(world, self.script.name);
        let mut state = present.as_deref().unwrap_or(self).state();
        let earlier = state.troubles.get(&line);
        let count = earlier.map_or(0, |trouble| trouble.count) + 1;
        let file = self.script.path();
        let is_switched_off = message.contains("off until the next reload");
        if count == 10_u64.pow(count.ilog10()) || is_switched_off {
            let times = if count > 1 { format!(" ({count} times so far)") } else { String::new() };
            let calls: String = traceback.iter().flat_map(|call| ["\n    ", call]).collect();
            tracing::error!(
                trouble = format!("The script {file} has failed at line {line}."),
                "{file}:{line}: {message}{times}{calls}"
            );
        }
        let last = world.calendar().instant();
        state.troubles.insert(line, Trouble { file: file.into(), line, message, traceback, count, last });
    }

    /// Calls a handler that can only look.
    pub(super) fn look(
        &self,
        world: &World,
        handler: Handler,
        call: Call,
        arguments: impl FnOnce(&mut Cx) -> Result<Vec<Value>>,
        finish: impl FnOnce(&mut Cx, &Value) -> Result<()>,
    ) -> Sight {
        let thread = self.lua().create_thread(self.function(handler));
        let (mut call, outcome) = self.run(world, handler, &thread, call, arguments, finish);
        let drawing = call.drawing.take();
        call.close(None);
        drop(thread);
        match outcome {
            Outcome::Returned => Sight::Seen(drawing.map(Box::new)),
            Outcome::Refused(reason) => Sight::Refused(reason),
            Outcome::Waiting(_) | Outcome::Failed(_) => {
                self.check_memory(world, handler);
                Sight::Failed
            }
        }
    }
}
