//! Doing a side quest's tasks, and handing it in.

use devias_protocol::{ItemView, MonsterKind, QuestPrize, QuestSheet, QuestTask, Zen};

use super::log::SideQuestLog;
use crate::actors::{Ctx, Event};
use crate::data::GameData;
use crate::data::items::{Belongings, ItemState};
use crate::data::side_quests::SideQuest;
use crate::features::{deliveries, experience, party, rates};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Reason;
use crate::text;

/// The log tells of the kills in steps of this many, since a quest can ask for a hundred.
const KILLS_PER_LINE: u16 = 10;

/// Counts a kill for the victor's quests, and for those of its party in sight whose groups share kills.
pub(crate) fn count_kill(cx: &mut Ctx, victor: PlayerId, monster: MonsterKind) {
    let quests = &cx.data.side_quests;
    if !quests.quarries.contains(&monster) {
        return;
    }
    let is_shared = quests.groups.values().any(|group| group.shares_kills);
    for member in if is_shared { party::party_in_sight(cx, victor) } else { vec![victor] } {
        // A log that cannot be read is reported when its player next asks for a quest, and not at every kill.
        if let Ok(log) = SideQuestLog::load(cx, member) {
            count_in_log(cx, member, log, monster, member == victor);
        }
    }
}

fn count_in_log(cx: &mut Ctx, id: PlayerId, mut log: SideQuestLog, monster: MonsterKind, is_victor: bool) {
    let data = cx.data.clone();
    for quest in log.all_running(&data.side_quests) {
        let Some(&(_, wanted)) = quest.kills.iter().find(|(quarry, _)| *quarry == monster) else { continue };
        let counts = is_victor || data.side_quests.groups[&quest.step.group].shares_kills;
        let before = log.kills(quest, monster);
        if !counts || before >= wanted {
            continue;
        }
        let killed = before + 1;
        log.set_kills(quest, monster, killed);
        if let Err(error) = log.save(cx, id) {
            return cx.tell(id, error.into());
        }
        if killed == wanted || killed.is_multiple_of(KILLS_PER_LINE) {
            cx.tell(id, text!("core.quest_kills", monster = monster, killed = killed, wanted = wanted));
        }
        if missing_kills(&log, quest).is_none() {
            let npc = data.side_quests.groups[&quest.step.group].npc;
            cx.tell(id, text!("core.side_quest_ready", name = Text::phrase(&quest.name), npc = npc));
        }
    }
}

/// Describes the first kind of monster of which too few are killed.
fn missing_kills(log: &SideQuestLog, quest: &SideQuest) -> Option<Text> {
    quest.kills.iter().find_map(|&(monster, wanted)| {
        let killed = log.kills(quest, monster);
        (killed < wanted)
            .then(|| text!("core.quest_kills", monster = monster, killed = killed, wanted = wanted))
    })
}

/// Returns whether a quest takes this item. It may have a higher level and option than is asked for, and luck or a
/// skill. One with any rarer option, such as an excellent one, is never taken in place of a common one.
fn will_do(data: &GameData, item: ItemState, wanted: ItemView) -> bool {
    let is_gear = data.items.get(wanted.kind).is_some_and(|definition| definition.is_gear());
    let is_enough = (item.level == wanted.level || is_gear && item.level > wanted.level)
        && item.option >= wanted.option
        && (item.luck || !wanted.luck)
        && (item.skill || !wanted.skill);
    let stripped = ItemState {
        level: wanted.level,
        option: wanted.option,
        luck: wanted.luck,
        skill: wanted.skill,
        ..item
    };
    is_enough && stripped.is_like(wanted)
}

fn matching<'b>(
    data: &'b GameData,
    bag: &'b Belongings,
    wanted: ItemView,
) -> impl Iterator<Item = ItemState> {
    bag.bag().map(|placed| placed.item.state).filter(move |item| will_do(data, *item, wanted))
}

/// Returns the quest's tasks as they stand, and its reward at the player's present rates.
pub(super) fn sheet(cx: &Ctx, id: PlayerId, log: &SideQuestLog, quest: &SideQuest) -> QuestSheet {
    let mut tasks = Vec::new();
    for &(monster, wanted) in &quest.kills {
        tasks.push(QuestTask::Kill {
            monster,
            wanted: wanted.into(),
            done: log.kills(quest, monster).into(),
        });
    }
    for pieces in &quest.bring {
        let held = matching(&cx.data, cx.players[id].belongings(), pieces.sample);
        let done = held.map(|item| cx.data.items.pieces(item)).sum();
        tasks.push(QuestTask::Bring { item: pieces.sample, wanted: pieces.count, done });
    }
    let experience = experience::experience_gain(cx, id, quest.experience);
    let zen = zen_reward(cx, id, quest);
    let mut prizes = Vec::new();
    prizes.extend((experience > 0).then_some(QuestPrize::Experience(experience)));
    prizes.extend((zen > Zen(0)).then_some(QuestPrize::Zen(zen)));
    prizes.extend(
        quest.items.iter().map(|pieces| QuestPrize::Item { item: pieces.sample, count: pieces.count }),
    );
    QuestSheet { step: quest.step, tasks, prizes }
}

fn zen_reward(cx: &Ctx, id: PlayerId, quest: &SideQuest) -> Zen {
    rates::rates_of(cx, id).zen_from(quest.zen)
}

/// Returns a copy of the belongings without what the quest asks for. The items of the least worth go first.
fn without_brought_items(cx: &mut Ctx, id: PlayerId, quest: &SideQuest) -> Result<Belongings, Text> {
    let mut bag = cx.players[id].belongings().clone();
    for pieces in &quest.bring {
        let missing = || text!("core.quest_item_missing", item = cx.data.items.describe(&pieces.sample));
        for _ in 0..pieces.count {
            let held = matching(&cx.data, &bag, pieces.sample);
            let least = held.min_by_key(|item| (item.level, item.option, item.luck, item.skill));
            let least = least.ok_or_else(missing)?;
            bag.take_piece_of(|item| item.is_like(least), &cx.data.items, &mut cx.serials);
        }
    }
    Ok(bag)
}

/// Takes the items, ends the quest and gives its reward, all in this step. Fails, and changes nothing, if a task is not
/// done. The goods are a delivery, so they wait if the bag or the purse is full.
pub(super) fn hand_in(
    cx: &mut Ctx,
    id: PlayerId,
    mut log: SideQuestLog,
    quest: &SideQuest,
) -> Result<(), Text> {
    if let Some(missing) = missing_kills(&log, quest) {
        return Err(missing);
    }
    let bag = without_brought_items(cx, id, quest)?;
    let zen = zen_reward(cx, id, quest);
    let items: Vec<ItemView> = quest.items.iter().flat_map(|pieces| pieces.stacks.iter().copied()).collect();
    let has_goods = zen > Zen(0) || !items.is_empty();
    if has_goods {
        deliveries::check_few_deliveries_wait(cx, id)?;
    }
    log.finish(quest);
    log.save(cx, id)?;

    cx.book_bag(id, &bag, &Reason::Quest.into());
    cx.replace_belongings(id, bag);
    let name = Text::phrase(&quest.name);
    if has_goods {
        let note = text!("core.side_quest_reward", name = name.clone());
        deliveries::send_goods(cx, (&cx.players[id]).into(), zen, &items, note);
    }
    experience::give_experience(cx, id, quest.experience);
    cx.tell(id, text!("core.quest_done", name = name));
    cx.notify(Event::QuestFinished { player: id, quest: quest.step });
    cx.confirm_when_saved();
    Ok(())
}
