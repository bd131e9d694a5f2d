//! Offering side quests, and answering the client's windows. Each answer, also a refusal, frees the window that asked.

use std::collections::BTreeSet;

use devias_protocol::{MonsterKind, QuestStep, ServerMessage, SideQuestNews, SideQuestRequest};
use rand::seq::IndexedRandom;

use super::log::{SideQuestLog, TakenToday};
use super::tasks;
use crate::actors::{Ctx, Npc};
use crate::data::GameData;
use crate::data::side_quests::SideQuest;
use crate::features::npcs;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Character, SideTable};
use crate::text;

/// The only NPC whose dialogue in the client has a line that asks for a buff.
const ELF_SOLDIER: MonsterKind = MonsterKind(257);

/// The NPC to which a player has last talked.
pub(crate) struct LastTalk(MonsterKind);

/// A client reports its dialogue as closed when the quest's window opens, so the dialogue is no window of the player's.
pub(crate) type Conversations = SideTable<PlayerId, LastTalk>;

fn send(cx: &mut Ctx, id: PlayerId, news: SideQuestNews) {
    cx.send(id, ServerMessage::SideQuest(news));
}

/// Notes whom the player's next requests are for, since they do not name the NPC.
pub(crate) fn note_talk(cx: &mut Ctx, id: PlayerId, npc: Npc) {
    cx.features.get_mut::<Conversations>().insert(id, LastTalk(npc.kind));
}

/// Returns the NPC to which the player has last talked, if it still stands beside one of that kind.
pub(crate) fn npc_in_dialogue(cx: &Ctx, id: PlayerId) -> Option<MonsterKind> {
    let LastTalk(npc) = cx.features.get::<Conversations>().get(id)?;
    npcs::is_beside_npc(cx, id, &[*npc]).then_some(*npc)
}

/// Returns whether players ask for this NPC's buff in its dialogue, rather than get it by talking.
pub(crate) fn has_buff_in_dialogue(data: &GameData, npc: MonsterKind) -> bool {
    npc == ELF_SOLDIER && data.side_quests.are_given_by(npc)
}

/// Opens the NPC's dialogue if it gives quests. Returns whether it does.
pub(crate) fn open_dialogue(cx: &mut Ctx, id: PlayerId, npc: Npc) -> bool {
    let gives_quests = cx.data.side_quests.are_given_by(npc.kind);
    if gives_quests {
        send(cx, id, SideQuestNews::Dialogue { npc: npc.kind, contribution: 0 });
    }
    gives_quests
}

/// Returns the message that fills the T window.
pub(crate) fn running_list(cx: &Ctx, id: PlayerId) -> ServerMessage {
    let running = SideQuestLog::load(cx, id).unwrap_or_default().all_running(&cx.data.side_quests);
    ServerMessage::SideQuest(SideQuestNews::Running(running.iter().map(|quest| quest.step).collect()))
}

/// Answers any request but the one for a buff.
pub(crate) fn handle_request(cx: &mut Ctx, id: PlayerId, request: SideQuestRequest) {
    let outcome = match request {
        SideQuestRequest::ListOffers => list_offers(cx, id),
        SideQuestRequest::Choose(step) => choose(cx, id, step),
        SideQuestRequest::Answer { offer, accepts } => answer(cx, id, offer, accepts),
        SideQuestRequest::HandIn(step) => hand_in(cx, id, step),
        SideQuestRequest::GiveUp(step) => give_up(cx, id, step),
        SideQuestRequest::AskProgress(step) => show_progress(cx, id, step),
        SideQuestRequest::ListRunning => return cx.send(id, running_list(cx, id)),
        SideQuestRequest::AskForBuff => return,
    };
    if let Err(reason) = outcome {
        refuse(cx, id, request);
        cx.tell(id, reason);
    }
}

/// Frees the window that a refused request has locked.
pub(crate) fn refuse(cx: &mut Ctx, id: PlayerId, request: SideQuestRequest) {
    match request {
        SideQuestRequest::ListOffers | SideQuestRequest::Choose(_) => {
            let npc = npc_in_dialogue(cx, id);
            let offers = npc.and_then(|npc| offers_of(cx, id, npc).ok()).unwrap_or_default();
            send(cx, id, SideQuestNews::Offers(npc.unwrap_or_default(), offers.steps));
        }
        SideQuestRequest::Answer { offer: step, .. } | SideQuestRequest::HandIn(step) => {
            let log = SideQuestLog::load(cx, id).unwrap_or_default();
            match log.running_at(&cx.data.clone().side_quests, step) {
                Some(quest) => send(cx, id, SideQuestNews::Quest(tasks::sheet(cx, id, &log, quest))),
                None => send_and_correct_list(cx, id, SideQuestNews::Closed(step)),
            }
        }
        _ => {}
    }
}

/// Sends something for which the client changes its T window by itself, and then what that window should really list.
fn send_and_correct_list(cx: &mut Ctx, id: PlayerId, news: SideQuestNews) {
    send(cx, id, news);
    cx.send(id, running_list(cx, id));
}

fn suits(quest: &SideQuest, character: &Character) -> bool {
    quest.levels.contains(&character.level) && quest.classes.contains(&character.class)
}

/// What an NPC has for one player.
#[derive(Default)]
struct Offers {
    /// The running quests, and then the offers of the other groups.
    steps: Vec<QuestStep>,
    /// Whether an offer is left out only because it was taken often enough today.
    has_more_tomorrow: bool,
}

fn offers_of(cx: &Ctx, id: PlayerId, npc: MonsterKind) -> Result<Offers, Text> {
    let quests = &cx.data.side_quests;
    let log = SideQuestLog::load(cx, id)?;
    let today = TakenToday::load(cx, id)?;
    let mut offers = Offers::default();
    let mut open = Vec::new();
    for (number, group) in quests.groups_in_use().filter(|(_, group)| group.npc == npc) {
        if let Some(running) = log.running_in(quests, number) {
            offers.steps.push(running.step);
            continue;
        }
        let suiting = quests.of_group(number).filter(|quest| suits(quest, cx.players[id].character()));
        for offer in suiting.map(|quest| quest.offer).collect::<BTreeSet<_>>() {
            if group.once && log.has_finished(quests, offer) {
                continue;
            }
            if today.allows(group, offer) {
                open.push(offer);
            } else {
                offers.has_more_tomorrow = true;
            }
        }
    }
    offers.steps.extend(open);
    Ok(offers)
}

fn list_offers(cx: &mut Ctx, id: PlayerId) -> Result<(), Text> {
    let npc = npc_in_dialogue(cx, id).ok_or(text!("core.too_far"))?;
    let offers = offers_of(cx, id, npc)?;
    send(cx, id, SideQuestNews::Offers(npc, offers.steps));
    if offers.has_more_tomorrow {
        cx.tell(id, text!("core.side_quests_tomorrow", time = cx.calendar.until_tomorrow()));
    }
    Ok(())
}

/// Fails unless the player stands beside the NPC of this step's group. Returns that NPC.
fn check_beside_giver(cx: &Ctx, id: PlayerId, step: QuestStep) -> Result<MonsterKind, Text> {
    let group = cx.data.side_quests.groups.get(&step.group).ok_or(text!("core.side_quest_not_offered"))?;
    if npcs::is_beside_npc(cx, id, &[group.npc]) { Ok(group.npc) } else { Err(text!("core.too_far")) }
}

/// Returns the quests of an offer that suit this character.
fn quests_of_offer<'d>(data: &'d GameData, character: &Character, offer: QuestStep) -> Vec<&'d SideQuest> {
    let of_group = data.side_quests.of_group(offer.group);
    of_group.filter(|quest| quest.offer == offer && suits(quest, character)).collect()
}

/// Returns the quests of which the player would get one. Fails if the offer is not open to the player here and now.
fn check_offer<'d>(
    cx: &Ctx,
    data: &'d GameData,
    id: PlayerId,
    offer: QuestStep,
) -> Result<Vec<&'d SideQuest>, Text> {
    let npc = check_beside_giver(cx, id, offer)?;
    let quests = quests_of_offer(data, cx.players[id].character(), offer);
    let is_listed = offers_of(cx, id, npc)?.steps.contains(&offer);
    let is_busy = SideQuestLog::load(cx, id)?.running_in(&data.side_quests, offer.group).is_some();
    if quests.is_empty() || !is_listed || is_busy {
        Err(text!("core.side_quest_not_offered"))
    } else {
        Ok(quests)
    }
}

fn choose(cx: &mut Ctx, id: PlayerId, step: QuestStep) -> Result<(), Text> {
    let data = cx.data.clone();
    let log = SideQuestLog::load(cx, id)?;
    if let Some(quest) = log.running_at(&data.side_quests, step) {
        send(cx, id, SideQuestNews::Quest(tasks::sheet(cx, id, &log, quest)));
    } else {
        check_offer(cx, &data, id, step)?;
        send_and_correct_list(cx, id, SideQuestNews::Step(step));
    }
    Ok(())
}

fn answer(cx: &mut Ctx, id: PlayerId, offer: QuestStep, accepts: bool) -> Result<(), Text> {
    let data = cx.data.clone();
    let quests = check_offer(cx, &data, id, offer)?;
    let quest = *quests.choose(&mut cx.rng).ok_or(text!("core.side_quest_not_offered"))?;
    if !accepts {
        send_and_correct_list(cx, id, SideQuestNews::Step(quest.refusal));
        return Ok(());
    }
    let mut log = SideQuestLog::load(cx, id)?;
    log.begin(quest);
    TakenToday::add(cx, id, offer, 1)?;
    log.save(cx, id)?;
    // Otherwise a crash could take back a quest that the player has seen, and draw another.
    cx.confirm_when_saved();
    send(cx, id, SideQuestNews::Step(quest.step));
    send(cx, id, SideQuestNews::Quest(tasks::sheet(cx, id, &log, quest)));
    Ok(())
}

fn hand_in(cx: &mut Ctx, id: PlayerId, step: QuestStep) -> Result<(), Text> {
    let data = cx.data.clone();
    let log = SideQuestLog::load(cx, id)?;
    let quest = log.running_at(&data.side_quests, step).ok_or(text!("core.side_quest_not_running"))?;
    check_beside_giver(cx, id, step)?;
    tasks::hand_in(cx, id, log, quest)?;
    send(cx, id, SideQuestNews::Closed(step));
    Ok(())
}

fn give_up(cx: &mut Ctx, id: PlayerId, step: QuestStep) -> Result<(), Text> {
    let data = cx.data.clone();
    let mut log = SideQuestLog::load(cx, id)?;
    if let Some(quest) = log.running_at(&data.side_quests, step) {
        // A drawn quest stays counted, or a player could draw until the best reward comes up.
        let class = cx.players[id].character().class;
        let mut others = data.side_quests.of_group(step.group).filter(|other| other.step != step);
        if !others.any(|other| other.offer == quest.offer && other.classes.contains(&class)) {
            TakenToday::add(cx, id, quest.offer, -1)?;
        }
        log.give_up(quest);
        log.save(cx, id)?;
    }
    send_and_correct_list(cx, id, SideQuestNews::GivenUp(step));
    Ok(())
}

fn show_progress(cx: &mut Ctx, id: PlayerId, step: QuestStep) -> Result<(), Text> {
    let log = SideQuestLog::load(cx, id)?;
    match log.running_at(&cx.data.clone().side_quests, step) {
        Some(quest) => send(cx, id, SideQuestNews::Progress(tasks::sheet(cx, id, &log, quest))),
        None => cx.send(id, running_list(cx, id)),
    }
    Ok(())
}
