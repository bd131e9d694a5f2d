//! Sending to the other channels, on the path that is not saved. `step/relay.rs` says who handles what arrives.

use crate::actors::Ctx;
use crate::kernel::ChannelId;
use crate::ledger::{FeatureState, Output, RelayMessage};

/// The number of the channel that this world is.
pub(crate) struct OwnChannel(pub ChannelId);

impl FeatureState for OwnChannel {}

/// Returns the number of this channel.
pub(crate) fn own_channel(cx: &Ctx) -> ChannelId {
    cx.features.get::<OwnChannel>().0
}

/// Sends a message to every other channel, but not to this one. It may be lost.
///
/// If this step waits for its checkpoint, the message waits too, and so do the messages that are sent after it.
pub(crate) fn send_to_others(cx: &mut Ctx, message: RelayMessage) {
    cx.outbox.push(Output::Relay(Box::new(message)));
}
