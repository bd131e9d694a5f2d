//! What scripts know of the other channels, and send to them.

use devias_world::ChannelMessage;
use devias_world::protocol::Name;
use mlua::{Error, Result, Value};

use super::arguments::Arguments;
use super::call::Cx;
use super::draft::{Counter, Sort};
use super::json;

/// Every channel runs the handlers of a message, so sending one costs more than most calls.
const STEPS_TO_SEND: u64 = 10_000;

/// Returns the topic of a script's messages. No other script hears them.
pub(crate) fn topic_of(script: &str) -> String {
    format!("lua/{script}")
}

/// `devias.send_to_channels`.
pub(super) fn send(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let body = json::from_lua(cx.lua, &arguments.take().value)?.to_string();
    if body.len() > ChannelMessage::LARGEST_BODY {
        let most = ChannelMessage::LARGEST_BODY;
        return Err(Error::runtime(format!("the message has {} bytes, and can have {most}", body.len())));
    }
    let topic = topic_of(cx.call.running.script.name);
    // Players can make a script send too much, so that is an answer and not an error.
    if cx.call.draft.count(&Counter::ChannelMessages) >= cx.world.channel_messages_left(&topic) as i64 {
        return Ok(Value::Boolean(false));
    }
    cx.later(Sort::Message, STEPS_TO_SEND, move |world| _ = world.send_to_channels(&topic, body))?;
    cx.call.draft.add_to(Counter::ChannelMessages, 1);
    Ok(Value::Boolean(true))
}

/// Makes the value that a message's body stands for. A body that is not JSON is `nil`.
pub(crate) fn message_value(cx: &mut Cx, body: &str) -> Result<Value> {
    json::to_lua(cx.lua, &serde_json::from_str(body).unwrap_or_default())
}

/// `devias.channel_of`.
pub(super) fn channel_of(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let online = Name::new(&arguments.take().string()?).and_then(|name| cx.world.online_called(name));
    cx.value(online.map(|online| online.channel.0))
}
