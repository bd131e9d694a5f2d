//! A handler that can change the world, from its start through its waits to its end.

use std::sync::Arc;
use std::time::Duration;

use devias_world::panels::{Tone, Visitor};
use devias_world::protocol::ItemKind;
use devias_world::{MonsterId, Role, SessionId, Text, World, text};
use mlua::{Function, Result, Thread, Value};

use super::{Running, channel, dialogues, matches};
use crate::api::{Call, Cx, Outcome, Wait};
use crate::sandbox::Fault;
use crate::script::Script;
use crate::script::declarations::Handler;

/// A shorter wait would let a loop keep the channel busy.
pub(super) const SHORTEST_WAIT: Duration = Duration::from_millis(100);

pub(super) struct Task {
    pub running: Arc<Running>,
    handler: Handler,
    thread: Result<Thread>,
    /// Whose command, click or talk has started it.
    pub asker: Option<Visitor>,
    has_just_asked: bool,
    /// The item of the asker's that the core uses up if the first call works.
    used_item: Option<ItemKind>,
    /// The NPC that the asker has talked to.
    pub npc: Option<MonsterId>,
    /// The match that it ends with, and that its error calls off.
    session: Option<SessionId>,
    /// Whether it is that match's own function.
    is_own: bool,
}

impl Task {
    pub fn new(running: &Arc<Running>, handler: Handler) -> Task {
        Task::of_function(running, handler, running.function(handler))
    }

    /// Makes a task of a function that a handler has made, such as a button's. Broken limits count against that handler.
    pub fn of_function(running: &Arc<Running>, handler: Handler, function: Function) -> Task {
        Task {
            running: running.clone(),
            handler,
            thread: running.lua().create_thread(function),
            asker: None,
            has_just_asked: false,
            used_item: None,
            npc: None,
            session: None,
            is_own: false,
        }
    }

    /// Makes a task of this channel's instance of a script. Fails with the text for a player if there is none.
    pub fn of_script(world: &World, script: &Script, handler: Handler) -> std::result::Result<Task, Text> {
        channel::running(world, script)
            .map(|running| Task::new(&running, handler))
            .ok_or(text!("core.not_now"))
    }

    pub fn asked_by(self, asker: Option<Visitor>) -> Task {
        Task { asker, has_just_asked: true, ..self }
    }

    pub fn using(self, item: ItemKind) -> Task {
        Task { used_item: Some(item), ..self }
    }

    pub fn at_npc(self, npc: MonsterId) -> Task {
        Task { npc: Some(npc), ..self }
    }

    pub fn in_match(self, session: SessionId) -> Task {
        Task { session: Some(session), ..self }
    }

    pub fn for_own_function_of(self, session: SessionId) -> Task {
        Task { is_own: true, ..self.in_match(session) }
    }

    /// Runs the handler until it ends or first waits. Fails with what to tell the asker if nothing was changed.
    pub fn start(
        self,
        world: &mut World,
        arguments: impl FnOnce(&mut Cx) -> Result<Vec<Value>>,
    ) -> std::result::Result<(), Text> {
        // A handler checks something, waits, and then pays. Two of them at once would both pass the check.
        if let Some(asker) = self.asker {
            if self.running.is_waiting_for(self.handler, asker.account) {
                return Err(text!("core.not_now"));
            }
            dialogues::end_if_of(world, asker, &self.running);
        }
        self.resume(world, arguments)
    }

    /// Runs the handler on, until it ends or waits again.
    pub fn resume(
        mut self,
        world: &mut World,
        arguments: impl FnOnce(&mut Cx) -> Result<Vec<Value>>,
    ) -> std::result::Result<(), Text> {
        let mut call = Call::changing(&self.running, world);
        call.asker = self.asker;
        call.has_just_asked = std::mem::take(&mut self.has_just_asked);
        call.session = self.session;
        call.own_match = self.session.filter(|_| self.is_own);
        if let Some((asker, item)) = self.asker.zip(self.used_item.take()) {
            call.use_up(asker.account, item);
        }
        let (call, outcome) =
            self.running.run(world, self.handler, &self.thread, call, arguments, |_, _| Ok(()));
        let has_worked = matches!(outcome, Outcome::Returned | Outcome::Waiting(_));
        call.close(has_worked.then_some(world));
        match outcome {
            Outcome::Returned => {
                if let Some(session) = self.session.filter(|_| self.is_own) {
                    matches::finish(world, session);
                }
                Ok(())
            }
            Outcome::Waiting(plan) => {
                self.wait(world, plan);
                Ok(())
            }
            Outcome::Refused(reason) => Err(reason),
            Outcome::Failed(error) => Err(self.fail(world, &error)),
        }
    }

    fn fail(self, world: &mut World, error: &mlua::Error) -> Text {
        let Task { running, handler, thread, asker, session, .. } = self;
        drop(thread);
        running.check_memory(world, handler);
        if let Some(session) = session {
            matches::call_off(world, session);
        }
        if asker.is_none_or(|asker| asker.role == Role::Player) {
            return text!("lua.failed");
        }
        // A game master is probably the author, trying the script out.
        let path = running.script.path();
        let Fault { line, message, .. } = Fault::of(path, error);
        Text::plain(format!("{path}:{}: {message}", if line == 0 { handler.line } else { line }))
    }

    fn wait(self, world: &mut World, plan: Option<Wait>) {
        match (plan, self.session.filter(|_| self.is_own)) {
            (plan, Some(session)) => matches::wait(world, session, self, plan),
            (Some(Wait::Time(time)), None) => self.wait_for(world, time),
            (Some(Wait::Answer(question)), None) => dialogues::ask(world, self, question),
            (Some(Wait::Match { .. }) | None, None) => {}
        }
    }

    fn wait_for(self, world: &mut World, time: Duration) {
        self.note_waiting(true);
        world.after(time.max(SHORTEST_WAIT), move |world| {
            self.note_waiting(false);
            let asker = self.asker;
            if self.may_go_on(world)
                && let Err(reason) = self.resume(world, |_| Ok(Vec::new()))
                && let Some(asker) = asker
            {
                world.reply(asker, reason, Tone::Bad);
            }
        });
    }

    fn note_waiting(&self, is_waiting: bool) {
        if let Some(asker) = self.asker {
            self.running.set_waiting_for(self.handler, asker.account, is_waiting);
        }
    }

    /// A task of a match lasts as long as that, and any other as long as its version of the script.
    pub fn may_go_on(&self, world: &World) -> bool {
        match self.session {
            Some(session) => world.session(session).is_some(),
            None => !self.running.is_retired(),
        }
    }
}
