//! News for readers outside the game. It cannot be taken back, so it leaves only after its step is saved.

use std::collections::VecDeque;

use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::ledger::{Checkpoint, CheckpointNumber, FeatureState, Occasion, Output, Publication, Topic};

/// The most news that waits for one checkpoint. Any more is dropped.
const MOST_WAITING: usize = 100;

/// The news that is not saved yet.
#[derive(Default)]
pub(crate) struct Publications {
    /// The news that waits for the next checkpoint to be taken.
    fresh: Vec<Publication>,
    /// The news of the checkpoint that is being written.
    being_saved: VecDeque<(CheckpointNumber, Publication)>,
    /// How much news did not fit into `fresh`.
    dropped: usize,
}

impl FeatureState for Publications {
    /// News needs a checkpoint even if nothing else has changed. That proves that this server still has its channel.
    fn has_changes(&self) -> bool {
        !self.fresh.is_empty()
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        self.being_saved.extend(self.fresh.drain(..).map(|news| (checkpoint.number, news)));
        if self.dropped > 0 {
            tracing::warn!("too much was published at once, and {} texts were dropped", self.dropped);
            self.dropped = 0;
        }
    }
}

fn add(cx: &mut Ctx, publication: Publication) {
    let publications = cx.features.get_mut::<Publications>();
    if publications.fresh.len() < MOST_WAITING {
        publications.fresh.push(publication);
    } else {
        publications.dropped += 1;
    }
}

/// See [`World::publish`](crate::World::publish).
pub(crate) fn publish(cx: &mut Ctx, topic: Topic, text: Text) {
    add(cx, Publication { topic, text, occasion: None, is_for_all_channels: false });
}

/// See [`World::publish_once`](crate::World::publish_once).
pub(crate) fn publish_once(cx: &mut Ctx, topic: Topic, occasion: &str, text: Text) {
    let occasion = Occasion { name: occasion.to_owned(), at: cx.calendar.instant() };
    add(cx, Publication { topic, text, occasion: Some(occasion), is_for_all_channels: false });
}

/// Publishes news of the timetable, which all channels follow alike.
pub(crate) fn publish_from_timetable(cx: &mut Ctx, occasion: Occasion, text: Text) {
    add(cx, Publication { topic: Topic::Events, text, occasion: Some(occasion), is_for_all_channels: true });
}

/// Hands the server the news that has waited for this checkpoint.
pub(crate) fn release_publications(cx: &mut Ctx, saved: CheckpointNumber) {
    let being_saved = &mut cx.features.get_mut::<Publications>().being_saved;
    while let Some((_, publication)) = being_saved.pop_front_if(|(number, _)| *number <= saved) {
        cx.outbox.push(Output::Publish(Box::new(publication)));
    }
}
