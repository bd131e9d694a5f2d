//! What a plugin sends to its own copies on every channel.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::actors::{ChannelMessage, Ctx, Notice};
use crate::features::relay::{own_channel, send_to_others};
use crate::kernel::Moment;
use crate::ledger::{FeatureState, RelayMessage};

/// Why a message to every channel was not sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotSent {
    /// The topic or the body has more bytes than a [`ChannelMessage`] can.
    #[error(
        "a message's topic can have {} bytes, and its body {}",
        ChannelMessage::LONGEST_TOPIC,
        ChannelMessage::LARGEST_BODY
    )]
    TooLarge,
    /// The topic or the channel has had its share of this second.
    #[error("too many messages were sent in this second")]
    TooMany,
}

/// The messages that this channel has sent in the present second.
#[derive(Default)]
pub(crate) struct SentMessages {
    second_ends: Moment,
    total: usize,
    by_topic: BTreeMap<String, usize>,
}

impl FeatureState for SentMessages {}

/// See [`World::channel_messages_left`](crate::World::channel_messages_left).
pub(crate) fn messages_left(cx: &Ctx, topic: &str) -> usize {
    let sent = cx.features.get::<SentMessages>();
    if cx.now >= sent.second_ends {
        return ChannelMessage::MOST_OF_A_TOPIC;
    }
    let of_topic = sent.by_topic.get(topic).copied().unwrap_or(0);
    (ChannelMessage::MOST_OF_A_TOPIC - of_topic).min(ChannelMessage::MOST_OF_A_CHANNEL - sent.total)
}

/// See [`World::send_to_channels`](crate::World::send_to_channels).
pub(crate) fn send(cx: &mut Ctx, topic: &str, body: String) -> Result<(), NotSent> {
    if topic.len() > ChannelMessage::LONGEST_TOPIC || body.len() > ChannelMessage::LARGEST_BODY {
        return Err(NotSent::TooLarge);
    }
    if messages_left(cx, topic) == 0 {
        return Err(NotSent::TooMany);
    }
    let sent = cx.features.get_mut::<SentMessages>();
    if cx.now >= sent.second_ends {
        *sent = SentMessages { second_ends: cx.now + Duration::from_secs(1), ..SentMessages::default() };
    }
    sent.total += 1;
    *sent.by_topic.entry(topic.to_owned()).or_default() += 1;

    send_to_others(cx, RelayMessage::FromPlugin { topic: topic.to_owned(), body: body.clone() });
    let message = ChannelMessage { from: own_channel(cx), topic: topic.to_owned(), body };
    cx.notices.push_back(Notice::ChannelMessage(message));
    Ok(())
}
