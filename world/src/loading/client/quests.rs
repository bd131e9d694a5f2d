//! Compares `side-quests.csv` with the client's pages of quests. A page that the client lacks has no words.

use std::collections::BTreeSet;

use devias_protocol::QuestStep;

use super::report::Comparison;
use crate::data::GameData;

/// Notes each page that a quest names and the client does not have.
pub(super) fn compare(comparison: &mut Comparison, data: &GameData, pages: &BTreeSet<QuestStep>) {
    for quest in data.side_quests.all.values() {
        let thing = format!("quest {} of group {}", quest.step.number, quest.step.group);
        let mut subject = comparison.of(thing, &quest.name, &quest.kills_origin);
        for (column, step) in [("number", quest.step), ("offer", quest.offer), ("refusal", quest.refusal)] {
            let page = format!("page {}", step.number);
            subject.compare(column, &page, if pages.contains(&step) { &page } else { "none" });
        }
    }
}
