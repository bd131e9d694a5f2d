//! What is saved of a character's side quests, and which offers that leaves open.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{MonsterKind, QuestStep};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::actors::Ctx;
use crate::data::side_quests::{SideQuest, SideQuestGroup, SideQuests};
use crate::features::saved_state;
use crate::features::saved_state::{SavedState, StateError};
use crate::kernel::PlayerId;
use crate::ledger::Owner;

/// A quest that has been taken and not yet handed in.
#[derive(Debug, Serialize, Deserialize)]
struct Running {
    number: u16,
    /// Kept by kind, so that they stay right when an admin changes the quest.
    kills: BTreeMap<u16, u16>,
}

/// A character's side quests. A quest that the data no longer has stays in it, and is passed over.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SideQuestLog {
    /// By group.
    running: BTreeMap<u16, Running>,
    /// The numbers of the quests that have ever been handed in, by group.
    finished: BTreeMap<u16, BTreeSet<u16>>,
}

impl SavedState for SideQuestLog {
    const KEY: &str = "side_quests.log";
}

impl SideQuestLog {
    /// Adds what another server knew of one group. A quest that is running here already stays.
    pub fn adopt(
        &mut self,
        group: u16,
        finished: Option<u16>,
        running: Option<u16>,
        kills: BTreeMap<u16, u16>,
    ) {
        if let Some(number) = finished {
            self.finished.entry(group).or_default().insert(number);
        }
        if let Some(number) = running {
            self.running.entry(group).or_insert(Running { number, kills });
        }
    }

    pub(super) fn load(cx: &Ctx, id: PlayerId) -> Result<SideQuestLog, StateError> {
        saved_state::state(cx, Owner::character(&cx.players[id]))
    }

    pub(super) fn save(&self, cx: &mut Ctx, id: PlayerId) -> Result<(), StateError> {
        saved_state::save_state(cx, Owner::character(&cx.players[id]), self)
    }

    pub(super) fn running_in<'q>(&self, quests: &'q SideQuests, group: u16) -> Option<&'q SideQuest> {
        quests.all.get(&QuestStep { group, number: self.running.get(&group)?.number })
    }

    /// Returns the quest of this step if it is running.
    pub(super) fn running_at<'q>(&self, quests: &'q SideQuests, step: QuestStep) -> Option<&'q SideQuest> {
        self.running_in(quests, step.group).filter(|quest| quest.step == step)
    }

    pub(super) fn all_running<'q>(&self, quests: &'q SideQuests) -> Vec<&'q SideQuest> {
        self.running.keys().filter_map(|group| self.running_in(quests, *group)).collect()
    }

    pub(super) fn kills(&self, quest: &SideQuest, monster: MonsterKind) -> u16 {
        let running = self.running.get(&quest.step.group);
        running.and_then(|running| running.kills.get(&monster.0)).copied().unwrap_or(0)
    }

    pub(super) fn set_kills(&mut self, quest: &SideQuest, monster: MonsterKind, count: u16) {
        if let Some(running) = self.running.get_mut(&quest.step.group) {
            running.kills.insert(monster.0, count);
        }
    }

    pub(super) fn begin(&mut self, quest: &SideQuest) {
        self.running.insert(quest.step.group, Running { number: quest.step.number, kills: BTreeMap::new() });
    }

    pub(super) fn give_up(&mut self, quest: &SideQuest) {
        self.running.remove(&quest.step.group);
    }

    pub(super) fn finish(&mut self, quest: &SideQuest) {
        self.running.remove(&quest.step.group);
        self.finished.entry(quest.step.group).or_default().insert(quest.step.number);
    }

    /// Returns whether any quest of this offer has been handed in.
    pub(super) fn has_finished(&self, quests: &SideQuests, offer: QuestStep) -> bool {
        let numbers = self.finished.get(&offer.group).into_iter().flatten();
        let mut finished =
            numbers.filter_map(|number| quests.all.get(&QuestStep { number: *number, ..offer }));
        finished.any(|quest| quest.offer == offer)
    }
}

/// How often a character has taken each offer on one day. It is apart from the log because it holds a date.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TakenToday {
    day: Date,
    counts: Vec<(QuestStep, u16)>,
}

impl SavedState for TakenToday {
    const KEY: &str = "side_quests.today";
    const IS_DATED: bool = true;
}

impl TakenToday {
    pub(super) fn load(cx: &Ctx, id: PlayerId) -> Result<TakenToday, StateError> {
        let saved: TakenToday = saved_state::state(cx, Owner::character(&cx.players[id]))?;
        let day = cx.calendar.today();
        Ok(if cx.calendar.is_still(saved.day) { saved } else { TakenToday { day, counts: Vec::new() } })
    }

    fn count(&self, offer: QuestStep) -> u16 {
        self.counts.iter().find(|(taken, _)| *taken == offer).map_or(0, |(_, count)| *count)
    }

    pub(super) fn allows(&self, group: &SideQuestGroup, offer: QuestStep) -> bool {
        group.per_day.is_none_or(|most| self.count(offer) < most)
    }

    /// Changes an offer's count, and saves it.
    pub(super) fn add(cx: &mut Ctx, id: PlayerId, offer: QuestStep, change: i16) -> Result<(), StateError> {
        let mut today = TakenToday::load(cx, id)?;
        let count = today.count(offer).saturating_add_signed(change);
        today.counts.retain(|(taken, _)| *taken != offer);
        today.counts.push((offer, count));
        saved_state::save_state(cx, Owner::character(&cx.players[id]), &today)
    }
}
