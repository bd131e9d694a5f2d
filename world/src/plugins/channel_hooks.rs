//! Hearing the messages that plugins send to every channel.

use super::hooks::{registry, run_plugin};
use super::{Registry, World};
use crate::actors::{ChannelMessage, Ctx};

pub(crate) type ChannelMessageHook = dyn Fn(&mut World, &ChannelMessage) + Send + Sync;

impl Registry {
    /// Hears each message of this topic that any channel [sends](World::send_to_channels), this one included.
    pub fn on_channel_message(
        &mut self,
        topic: &str,
        hook: impl Fn(&mut World, &ChannelMessage) + Send + Sync + 'static,
    ) {
        self.channel_message_hooks.push((topic.to_owned(), self.own(Box::new(hook))));
    }
}

/// Gives a message to the hooks of its topic. If there are none, it is dropped.
pub(crate) fn tell_of_channel_message(cx: &mut Ctx, message: &ChannelMessage) {
    let registry = registry(cx).clone();
    for (_, hook) in registry.channel_message_hooks.iter().filter(|(topic, _)| *topic == message.topic) {
        run_plugin(cx, hook, |hook, world| hook(world, message));
    }
}
