//! Scripts' handlers for items that are used or thrown.

use devias_world::protocol::ItemKind;
use devias_world::{PlayerId, Registry, Text, World};

use super::hooks::Fact;
use super::tasks::Task;
use super::{Data, Scripts};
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
            Some(run(world, handler, throw.player, item.kind, &facts))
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
