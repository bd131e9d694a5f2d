//! Passing on what the store says of guilds, friends and letters.

use crate::actors::Ctx;
use crate::features::{guilds, messenger};
use crate::ledger::{ChangeNumber, Checkpoint, FeatureState, Run, SocialReply, SocialUpdate};

/// The last change in the social stream that this channel has heard of.
#[derive(Default)]
pub(super) struct SocialSeen(ChangeNumber);

impl FeatureState for SocialSeen {
    fn adopt_run(&mut self, run: &mut Run) {
        self.0 = run.social.up_to;
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.social_seen = self.0;
    }
}

/// Brings each feature's copy up to date.
pub(super) fn receive_update(cx: &mut Ctx, update: SocialUpdate) {
    cx.features.get_mut::<SocialSeen>().0 = update.up_to;
    guilds::follow_update(cx, update.guilds, update.is_complete);
    messenger::read_again(cx, (!update.is_complete).then_some(update.messengers));
}

/// Handles the reply to the checkpoint that was being written. The update comes first, so that each answer finds the
/// copies as its request has left them, or newer.
pub(super) fn receive_reply(cx: &mut Ctx, reply: SocialReply) {
    if let Some(update) = reply.update {
        receive_update(cx, update);
    }
    guilds::receive_answers(cx, reply.answers.guilds);
    messenger::receive_answers(cx, reply.answers.messenger);
}
