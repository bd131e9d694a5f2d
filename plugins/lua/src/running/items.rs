//! Scripts' handlers for items that are used or thrown.

use devias_world::items::Throw;
use devias_world::protocol::ItemKind;
use devias_world::{PlayerId, Registry, Text, World};

use super::hooks::Fact;
use super::tasks::Task;
use super::traces::{self, Trace};
use super::{Data, Scripts};
use crate::api::{HeldRef, new_object};
use crate::script::Script;
use crate::script::declarations::Handler;

pub(super) fn register(scripts: &Scripts, data: Data, registry: &mut Registry) {
    if scripts.iter().any(|script| !script.declared.uses.is_empty()) {
        let scripts = scripts.clone();
        registry.on_use(move |world, player, used| {
            let data = world.data().plugin(data);
            let handler = scripts.iter().zip(data.iter()).find_map(|(script, data)| {
                let place = data.uses.iter().position(|kind| *kind == used)?;
                Some((&**script, script.declared.uses[place].1))
            })?;
            Some(run(world, handler, player, used, &[Fact::Player(player)]))
        });
    }
    if scripts.iter().any(|script| !script.declared.throws.is_empty()) {
        let scripts = scripts.clone();
        registry.on_throw(move |world, throw| {
            let item = throw.item.state;
            let data = world.data().plugin(data);
            let handler = scripts.iter().zip(data.iter()).find_map(|(script, data)| {
                let place = data.throws.iter().position(|kind| *kind == item.kind)?;
                Some((&**script, script.declared.throws[place].1))
            })?;
            let facts = [Fact::Player(throw.player), Fact::Item(item), Fact::Words(throw.at.to_string())];
            Some(match handler.0.declared.holds.get(&handler.1) {
                Some(note) => hold_and_run(world, handler, throw, note.clone(), &facts),
                None => run(world, handler, throw.player, item.kind, &facts),
            })
        });
    }
}

/// Runs a handler for an item, of which the core uses up one piece if that works.
fn run(
    world: &mut World,
    (script, handler): (&Script, Handler),
    player: PlayerId,
    item: ItemKind,
    facts: &[Fact],
) -> Result<(), Text> {
    let task = Task::of_script(world, script, handler)?.asked_by(world.visitor(player));
    task.using(item).start(world, |cx| Fact::values(cx, facts))
}

/// Holds a thrown item, and runs its handler. The item is given back if that fails.
fn hold_and_run(
    world: &mut World,
    (script, handler): (&Script, Handler),
    throw: Throw,
    note: Text,
    facts: &[Fact],
) -> Result<(), Text> {
    let task = Task::of_script(world, script, handler)?.asked_by(world.visitor(throw.player));
    let running = task.running.clone();
    let held = world.hold_thrown_item(throw, note)?;
    traces::note(world, running.clone(), None, Trace::Held(held));
    let outcome = task.start(world, |cx| {
        let mut values = Fact::values(cx, facts)?;
        values.push(new_object(cx.lua, HeldRef(held))?);
        Ok(values)
    });
    if outcome.is_err() {
        traces::forget(world, &running, Trace::Held(held));
        world.return_held_item(held);
    }
    outcome
}
