//! What one channel remembers of its scripts. None of it is saved.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use devias_world::jiff::Timestamp;
use devias_world::{MonsterId, PlayerId, SessionId, Trouble, World};

use super::dialogues::Dialogue;
use super::tasks::Task;
use super::traces::{self, Author, Trace};
use super::{Running, Scripts};
use crate::script::Script;

#[derive(Default)]
pub(super) struct Channel {
    /// The present version of each script. An earlier version lives on in its matches alone.
    running: RefCell<BTreeMap<&'static str, Arc<Running>>>,
    pub dialogues: RefCell<BTreeMap<PlayerId, Dialogue>>,
    pub spawned: RefCell<Vec<Spawned>>,
    /// What the scripts have set, each with its source.
    pub traces: RefCell<BTreeMap<(Trace, &'static str), Author>>,
    /// The calendar's time when the schedules were last looked at.
    pub schedules_checked: Cell<Option<Timestamp>>,
}

/// A monster that a script has brought. It leaves with its match or, without one, with that version of the script.
#[derive(Clone, Copy)]
pub(crate) struct Spawned {
    pub id: MonsterId,
    pub script: &'static str,
    pub session: Option<SessionId>,
    pub is_boss: bool,
}

pub(super) fn channel(world: &World) -> &Channel {
    world.memory().expect("the plugin has registered its memory")
}

pub(crate) fn note_spawned(world: &World, monster: Spawned) {
    channel(world).spawned.borrow_mut().push(monster);
}

/// Returns how many monsters the scripts have brought. Those that have died in the last second are among them.
pub(crate) fn spawned_count(world: &World) -> usize {
    channel(world).spawned.borrow().len()
}

/// Takes the scripts' monsters for which `must_go` is true off their maps, and forgets those that are dead.
pub(super) fn remove_spawned(world: &mut World, must_go: impl Fn(&World, &Spawned) -> bool) {
    let mut all = channel(world).spawned.take();
    all.retain(|monster| world.monster(monster.id).is_some_and(|monster| monster.is_alive()));
    let going: Vec<_> = all.extract_if(.., |monster| must_go(world, monster)).collect();
    channel(world).spawned.replace(all);
    for monster in going {
        world.remove_monster(monster.id);
    }
}

/// Returns this channel's instance of a script.
///
/// There is none for a new version until the plugins hear of the start or the reload, at the end of that same step.
pub(super) fn running(world: &World, script: &Script) -> Option<Arc<Running>> {
    let all = channel(world).running.borrow();
    all.get(script.name).filter(|running| running.script.fingerprint == script.fingerprint).cloned()
}

/// Makes the channel run these scripts. One that has not changed goes on as it is, with its variables and its waits.
pub(super) fn adopt(world: &mut World, scripts: &Scripts) {
    let is_kept = |running: &Running| {
        let is_same = |script: &Arc<Script>| {
            script.name == running.script.name && script.fingerprint == running.script.fingerprint
        };
        scripts.iter().any(is_same) && running.is_whole()
    };
    let all = &channel(world).running;
    let replaced: Vec<_> = all.borrow_mut().extract_if(.., |_, running| !is_kept(running)).collect();
    for (_, old) in replaced {
        retire(world, &old);
    }
    let mut started = Vec::new();
    for script in scripts.iter() {
        if running(world, script).is_none()
            && let Some(new) = Running::start(script, world)
        {
            channel(world).running.borrow_mut().insert(script.name, new.clone());
            started.push(new);
        }
    }
    for running in started {
        for (_, handler) in running.script.declared.hooks.iter().filter(|(event, _)| *event == "start") {
            _ = Task::new(&running, *handler).start(world, |_| Ok(Vec::new()));
        }
    }
}

/// Ends what a version of a script has going outside its matches, since the next version starts the same again.
fn retire(world: &mut World, old: &Arc<Running>) {
    old.retire();
    channel(world).dialogues.borrow_mut().retain(|_, dialogue| !dialogue.belongs_to(old));
    remove_spawned(world, |_, monster| monster.script == old.script.name && monster.session.is_none());
    traces::undo_orphans(world);
    for player in world.players().map(|(id, _)| id).collect::<Vec<_>>() {
        world.set_stat_boosts(player, old.script.ledger_reason, &[]);
    }
}

pub(super) fn troubles(world: &World) -> Vec<Trouble> {
    channel(world).running.borrow().values().flat_map(|running| running.troubles()).collect()
}

/// Returns the instance under which the console lists the troubles of a script, whichever version has them.
pub(super) fn present_version(world: &World, name: &str) -> Option<Arc<Running>> {
    channel(world).running.borrow().get(name).cloned()
}
