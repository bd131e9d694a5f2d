//! Telling scripts what happens on all channels: their own messages, and who comes and goes.

use devias_world::{Event, Registry};

use super::hooks::Fact;
use super::tasks::Task;
use super::{Handlers, Scripts};
use crate::api::{message_value, topic_of};

pub(super) fn register(scripts: &Scripts, registry: &mut Registry) {
    let handlers = Handlers::collect(scripts, |script| &script.declared.hooks);
    for (script, handler) in handlers.of("message") {
        let script = script.clone();
        registry.on_channel_message(&topic_of(script.name), move |world, message| {
            if let Ok(task) = Task::of_script(world, &script, handler) {
                _ = task.start(world, |cx| {
                    Ok(vec![message_value(cx, &message.body)?, cx.value(message.from.0)?])
                });
            }
        });
    }
    if handlers.has("presence") {
        registry.on_event(move |world, event| {
            let Event::PresenceChanged { name, channel, .. } = *event else { return };
            let facts = [Fact::Words(name.to_string()), channel.map_or(Fact::Nil, |id| Fact::Number(id.0))];
            for (script, handler) in handlers.of("presence") {
                if let Ok(task) = Task::of_script(world, script, handler) {
                    _ = task.start(world, |cx| Fact::values(cx, &facts));
                }
            }
        });
    }
}
