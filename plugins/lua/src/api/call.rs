//! One call of a handler, from its start or its last wait to its end or its next wait. It is all or nothing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use devias_world::panels::Visitor;
use devias_world::protocol::ItemKind;
use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::rand::{RngExt, SeedableRng};
use devias_world::{AccountId, SessionId, Text, World};
use mlua::{AnyUserData, Error, Function, IntoLua, Lua, MultiValue, Result, Thread, Value};

use super::arguments::Arguments;
use super::draft::{Counter, Draft, Sort};
use super::panel::Drawing;
use super::saved::OpenValues;
use super::{monster, saved};
use crate::running::Running;
use crate::running::traces::{self, Trace};
use crate::sandbox::charge;

/// The steps for starting or resuming a handler.
const STEPS_TO_START: u64 = 200;
/// The steps for calling any function of the server, apart from that function's own work.
const STEPS_PER_FUNCTION: u64 = 30;

/// A question for a player.
#[derive(Clone)]
pub(crate) struct Question {
    pub text: Text,
    /// The answers to choose from. Without any, the player types an answer.
    pub choices: Vec<Text>,
}

/// What a handler waits for.
pub(crate) enum Wait {
    Time(Duration),
    Answer(Question),
    /// Only a match's own function waits for this. Without a time it waits for as long as the match runs.
    Match {
        time: Option<Duration>,
        wakes_on_events: bool,
    },
}

/// How a call has ended.
pub(crate) enum Outcome {
    Returned,
    /// Without a plan, the handler goes on waiting as it did before.
    Waiting(Option<Wait>),
    /// The game's rules or the script have refused something, for this reason.
    Refused(Text),
    Failed(Error),
}

/// The error by which a refusal ends a handler.
#[derive(Debug)]
struct Refusal {
    reason: Text,
    /// The reason in English, for `pcall` and for logs.
    words: String,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.words)
    }
}

impl std::error::Error for Refusal {}

/// The state of one call.
pub(crate) struct Call {
    pub running: Arc<Running>,
    /// The player or the browser whose command, click or answer has caused the call.
    pub asker: Option<Visitor>,
    /// Whether the asker has acted in this very step, and so can be refused and try again. A wait ends that.
    pub has_just_asked: bool,
    /// The match that the handler belongs to.
    pub session: Option<SessionId>,
    /// The match whose own function this is.
    pub own_match: Option<SessionId>,
    /// The panel that the call draws.
    pub drawing: Option<Drawing>,
    /// `None` in a call that can only look. The generator itself is made when it is first needed.
    seed: Option<u64>,
    rng: Option<Box<ChaCha8Rng>>,
    /// Tells this call from all earlier ones of the script.
    pub(super) number: i64,
    pub(super) draft: Draft,
    /// The item of which the core uses up one piece if the call works.
    pub(super) used_item: Option<(AccountId, ItemKind)>,
    pub(super) open_values: OpenValues,
    pub(super) wait: Option<Wait>,
    /// The monsters that the draft will bring.
    pub(super) new_monsters: Vec<AnyUserData>,
}

/// A call that is in progress, with the world that it is lent.
struct Frame {
    world: AnyUserData,
    call: Mutex<Call>,
}

impl Frame {
    fn call(&self) -> MutexGuard<'_, Call> {
        self.call.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The calls in progress. There is a second one when a handler's action is put to a veto of the same script.
#[derive(Default)]
struct Frames {
    stack: Vec<Arc<Frame>>,
    calls_so_far: i64,
}

pub(super) fn prepare(lua: &Lua) {
    lua.set_app_data(Frames::default());
}

fn frames(lua: &Lua) -> mlua::AppDataRefMut<'_, Frames> {
    lua.app_data_mut().expect("the API is installed")
}

impl Call {
    /// Starts a call that can only look at the world, as a veto or a panel does.
    pub fn looking(running: &Arc<Running>) -> Call {
        Call {
            running: running.clone(),
            asker: None,
            has_just_asked: false,
            session: None,
            own_match: None,
            drawing: None,
            seed: None,
            rng: None,
            number: 0,
            draft: Draft::default(),
            used_item: None,
            open_values: OpenValues::default(),
            wait: None,
            new_monsters: Vec::new(),
        }
    }

    /// Starts a call that can change the world.
    pub fn changing(running: &Arc<Running>, world: &mut World) -> Call {
        Call { seed: Some(world.rng().random()), ..Call::looking(running) }
    }

    /// Notes that the core uses up one piece of an item of the asker's if this call works.
    pub fn use_up(&mut self, account: AccountId, item: ItemKind) {
        self.used_item = Some((account, item));
        self.draft.add_to(Counter::Takings(account), 1);
        self.draft.add(Sort::Taking, |_| {});
    }

    /// Returns whether anyone would hear of a refusal. Where nobody would, it is an error of the script.
    pub fn is_refusal_heard(&self) -> bool {
        self.asker.is_some() || self.seed.is_none()
    }

    /// Runs a handler until it ends or waits. `finish` may read what it has returned.
    pub fn run(
        mut self,
        world: &World,
        thread: &Thread,
        arguments: impl FnOnce(&mut Cx) -> Result<Vec<Value>>,
        finish: impl FnOnce(&mut Cx, &Value) -> Result<()>,
    ) -> (Call, Outcome) {
        let running = self.running.clone();
        let lua = running.lua();
        frames(lua).calls_so_far += 1;
        self.number = frames(lua).calls_so_far;
        let mut call = Some(self);
        let ended = lua.scope(|scope| {
            let lent = scope.create_any_userdata_ref(world)?;
            let frame = Frame { world: lent, call: Mutex::new(call.take().expect("it is taken once")) };
            frames(lua).stack.push(Arc::new(frame));
            charge(lua, STEPS_TO_START)?;
            let arguments = with_call(lua, arguments)?;
            let returned: Value = thread.resume(MultiValue::from(arguments))?;
            with_call(
                lua,
                |cx| if thread.is_resumable() { cx.end_by_waiting() } else { cx.end(returned, finish) },
            )
        });
        let call = call.unwrap_or_else(|| {
            let frame = frames(lua).stack.pop().and_then(Arc::into_inner).expect("the call has its frame");
            frame.call.into_inner().unwrap_or_else(PoisonError::into_inner)
        });
        (call, ended.unwrap_or_else(Outcome::Failed))
    }

    /// Ends the call. Its draft is applied to the world if one is given, and otherwise thrown away.
    pub fn close(mut self, world: Option<&mut World>) {
        let lua = self.running.lua();
        // Only a script that is out of memory can make these fail, and it is then stopped.
        _ = self.open_values.close(lua);
        if let Some(world) = world {
            self.draft.apply(world);
            _ = monster::remember_new(lua, &self.new_monsters);
        }
    }
}

impl Outcome {
    /// Tells a refusal from other errors.
    pub fn with_refusals(self) -> Outcome {
        let Outcome::Failed(error) = &self else { return self };
        let reason = error.downcast_ref::<Refusal>().map(|refusal| refusal.reason.clone());
        reason.map_or(self, Outcome::Refused)
    }
}

/// What a function of the API works with.
pub(crate) struct Cx<'a> {
    pub lua: &'a Lua,
    /// As it was when the call began.
    pub world: &'a World,
    pub call: &'a mut Call,
}

/// Runs a function of the API within the call that is in progress. The function must not run any of the script's code.
pub(super) fn with_call<T>(lua: &Lua, run: impl FnOnce(&mut Cx) -> Result<T>) -> Result<T> {
    charge(lua, STEPS_PER_FUNCTION)?;
    let frame = frames(lua).stack.last().cloned().ok_or_else(|| {
        Error::runtime("the game is not running while a script is loaded; do this in a handler, such as devias.on(\"start\")")
    })?;
    frame.world.borrow_scoped(|world: &World| run(&mut Cx { lua, world, call: &mut frame.call() }))?
}

/// Makes a Lua function of one that needs a call in progress.
pub(super) fn function(
    lua: &Lua,
    name: &'static str,
    run: fn(&mut Cx, &mut Arguments) -> Result<Value>,
) -> Result<Function> {
    lua.create_function(move |lua, values| with_call(lua, |cx| run(cx, &mut Arguments::new(name, values))))
}

/// Begins a `pcall`, and returns where to go back to if that fails.
pub(super) fn begin_attempt(lua: &Lua, (): ()) -> Result<(Option<i64>, Option<usize>)> {
    if frames(lua).stack.is_empty() {
        return Ok((None, None));
    }
    with_call(lua, |cx| {
        saved::write_open_values(cx).map(|()| (Some(cx.call.number), Some(cx.call.draft.mark())))
    })
}

/// Undoes what a failed `pcall` has asked for. If it has waited meanwhile, that is all since the wait.
pub(super) fn undo_attempt(lua: &Lua, (number, mark): (Option<i64>, Option<usize>)) -> Result<()> {
    let Some(mark) = mark else { return Ok(()) };
    with_call(lua, |cx| {
        cx.call.draft.undo_since(if number == Some(cx.call.number) { mark } else { 0 });
        cx.call.open_values.close(lua)
    })
}

impl Cx<'_> {
    fn end(
        &mut self,
        returned: Value,
        finish: impl FnOnce(&mut Cx, &Value) -> Result<()>,
    ) -> Result<Outcome> {
        finish(self, &returned)?;
        saved::add_to_draft(self)?;
        Ok(Outcome::Returned)
    }

    fn end_by_waiting(&mut self) -> Result<Outcome> {
        saved::add_to_draft(self)?;
        Ok(Outcome::Waiting(self.call.wait.take()))
    }

    pub fn value(&self, value: impl IntoLua) -> Result<Value> {
        value.into_lua(self.lua)
    }

    /// Returns a length of time as seconds.
    pub fn seconds(&self, time: Duration) -> Value {
        match i64::try_from(time.as_secs()) {
            Ok(whole) if time.subsec_nanos() == 0 => Value::Integer(whole),
            _ => Value::Number(time.as_secs_f64()),
        }
    }

    /// Makes a list of the values that `make` gives.
    pub fn list<T>(
        &mut self,
        members: impl IntoIterator<Item = T>,
        mut make: impl FnMut(&mut Self, T) -> Result<Value>,
    ) -> Result<Value> {
        let list = self.lua.create_table()?;
        for member in members {
            let value = make(self, member)?;
            if !value.is_nil() {
                list.raw_push(value)?;
            }
        }
        Ok(Value::Table(list))
    }

    /// Fails in a call that can only look.
    pub(super) fn check_may_change(&self) -> Result<()> {
        let only_looks = || {
            Error::runtime(
                "a veto, a panel or a rate can only look; it cannot change, tell, draw lots or wait",
            )
        };
        self.call.seed.map(drop).ok_or_else(only_looks)
    }

    pub(super) fn rng(&mut self) -> Result<&mut ChaCha8Rng> {
        self.check_may_change()?;
        let seed = self.call.seed.unwrap_or_default();
        Ok(self.call.rng.get_or_insert_with(|| Box::new(ChaCha8Rng::seed_from_u64(seed))))
    }

    /// Adds a change to the draft. `steps` is the work that it will be.
    pub(super) fn later(
        &mut self,
        sort: Sort,
        steps: u64,
        action: impl FnOnce(&mut World) + Send + 'static,
    ) -> Result<Value> {
        self.check_may_change()?;
        charge(self.lua, steps)?;
        self.call.draft.add(sort, action);
        Ok(Value::Nil)
    }

    /// Adds a change to the draft that must not outlive the match or the script. `action` gets the script's source.
    pub(super) fn for_a_while(
        &mut self,
        trace: Trace,
        steps: u64,
        action: impl FnOnce(&mut World, &'static str) + Send + 'static,
    ) -> Result<Value> {
        let running = self.call.running.clone();
        let session = self.call.session;
        self.later(Sort::Effect, steps, move |world| {
            action(world, running.script.ledger_reason);
            traces::note(world, running, session, trace);
        })
    }

    /// Returns the error that ends the handler, undoes it, and tells the asker why.
    pub fn refuse(&self, reason: Text) -> Error {
        Error::external(Refusal { words: self.world.data().texts.render(&reason), reason })
    }

    pub(super) fn is_asker(&self, account: AccountId) -> bool {
        self.call.has_just_asked && self.call.asker.is_some_and(|asker| asker.account == account)
    }

    /// Answers for something that cannot be done for an account. One who has asked or paid for it is refused. For
    /// anyone else the function returns false, so that one absent player does not spoil a loop over many.
    pub(super) fn cannot(&mut self, account: AccountId, reason: Text) -> Result<Value> {
        self.check_may_change()?;
        if self.is_asker(account) || self.call.draft.count(&Counter::Takings(account)) > 0 {
            return Err(self.refuse(reason));
        }
        self.call.draft.add_to(Counter::Failures(account), 1);
        Ok(Value::Boolean(false))
    }

    /// Makes the handler wait. It fails if a crash meanwhile would leave a player who has paid with nothing.
    pub(super) fn plan(&mut self, wait: Wait) -> Result<Value> {
        self.check_may_change()?;
        saved::write_open_values(self)?;
        let draft = &self.call.draft;
        let has_given = [Sort::Giving, Sort::Reward, Sort::Effect].into_iter().any(|sort| draft.has(sort))
            || !draft.saved().is_empty();
        if draft.has(Sort::Taking) && !has_given {
            return Err(Error::runtime(
                "something is taken from a player, and nothing is given before this wait; take and give after the last wait",
            ));
        }
        self.call.wait = Some(wait);
        Ok(Value::Nil)
    }
}
