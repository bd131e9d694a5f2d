//! Taking a quest, working at it, and handing it in.

use devias_protocol::{
    Loot, MonsterKind, Quest as Message, QuestId, QuestState, QuestStates, ServerMessage, Storage,
};

use super::rewards;
use crate::actors::{Action, Ctx, Npc};
use crate::data::items::{ItemState, PlacedItem};
use crate::data::quests::{Quest, Quests, Sought};
use crate::features::npcs::Talk;
use crate::features::{ground, npcs, party, rates, travel};
use crate::kernel::texts::Text;
use crate::kernel::{MonsterId, PlayerId};
use crate::ledger::Character;
use crate::ledger::Reason;
use crate::seed::Chance;
use crate::text;

impl Quests {
    fn next_for(&self, character: &Character) -> Option<&Quest> {
        self.all.iter().find(|quest| {
            quest.classes.contains(&character.class) && !character.quests.done.contains(&quest.id)
        })
    }

    fn begun_by(&self, character: &Character) -> Option<&Quest> {
        self.next_for(character).filter(|quest| character.quests.begun == Some(quest.id))
    }
}

impl Quest {
    fn sought_by(&self, character: &Character) -> impl Iterator<Item = &Sought> {
        self.items.iter().filter(|item| item.classes.is_empty() || item.classes.contains(&character.class))
    }

    /// Returns each kind of monster that the quest asks for, with how many are killed and how many are wanted.
    fn tally(&self, character: &Character) -> impl Iterator<Item = (MonsterKind, u16, u16)> {
        let killed = character.quests.kills.iter().copied().chain(std::iter::repeat(0));
        self.kills.iter().zip(killed).map(|((monster, wanted), killed)| (*monster, killed, *wanted))
    }
}

impl Sought {
    fn is(&self, item: ItemState) -> bool {
        self.drop.items.contains(&item.kind) && item.level == self.drop.item_level.unwrap_or(0)
    }
}

fn quest_states(cx: &Ctx, id: PlayerId) -> QuestStates {
    let log = &cx.players[id].character().quests;
    std::array::from_fn(|number| match QuestId(number as u8) {
        quest if log.done.contains(&quest) => QuestState::Done,
        quest if log.begun == Some(quest) => QuestState::Begun,
        _ => QuestState::NotBegun,
    })
}

/// Returns the message that tells a client the state of each quest.
pub(crate) fn quest_list(cx: &Ctx, id: PlayerId) -> ServerMessage {
    ServerMessage::Quest(Message::States(quest_states(cx, id)))
}

/// Answers a talk with an NPC who gives quests or keeps a quest's door. Any other NPC is ignored.
pub(crate) fn ask_about_quests(cx: &mut Ctx, id: PlayerId, npc: Npc) -> Talk {
    let data = cx.data.clone();
    let character = cx.players[id].character();
    match data.quests.next_for(character) {
        Some(quest) if quest.npc == npc.kind => {
            let is_begun = character.quests.begun == Some(quest.id);
            let kills = quest
                .tally(character)
                .map(|(monster, killed, _)| (monster, if is_begun { killed } else { 0 }));
            // The dialogue picks its page by the kills, so they go first.
            cx.send(id, ServerMessage::Quest(Message::Kills(quest.id, kills.collect())));
            cx.send(id, ServerMessage::Quest(Message::Offered(quest.id, quest_states(cx, id))));
        }
        Some(quest) if data.quests.all.iter().any(|other| other.npc == npc.kind) => {
            npcs::speak(cx, npc.id, id, text!("core.quest_elsewhere", npc = quest.npc, level = quest.level))
        }
        // Clients open a door's box by themselves.
        _ if data.quests.doors.iter().any(|door| door.npc == npc.kind) => {}
        _ => return Talk::Ignored,
    }
    Talk::Answered
}

/// Begins the player's next quest, or hands it in if it is begun. The player is told why if that is not possible.
pub(crate) fn advance_quest(cx: &mut Ctx, id: PlayerId, number: QuestId) {
    let data = cx.data.clone();
    let player = &cx.players[id];
    // A second click finds the quest done.
    let Some(quest) = data.quests.next_for(player.character()).filter(|quest| quest.id == number) else {
        return;
    };
    let advanced = match player.character().quests.begun {
        _ if !npcs::is_beside_npc(cx, id, &[quest.npc]) || !player.allows(Action::Deal) => {
            Err(text!("core.not_now"))
        }
        Some(begun) if begun == number => hand_in(cx, id, quest),
        _ => begin_quest(cx, id, quest),
    };
    match advanced {
        Ok(()) => {
            cx.send(id, ServerMessage::Quest(Message::Advanced(number, quest_states(cx, id))));
            cx.confirm_when_saved();
        }
        Err(reason) => cx.tell(id, reason),
    }
}

fn begin_quest(cx: &mut Ctx, id: PlayerId, quest: &Quest) -> Result<(), Text> {
    if cx.players[id].level() < quest.level {
        return Err(text!("core.level_needed", level = quest.level));
    }
    cx.charge_zen(id, quest.fee)?;
    let log = &mut cx.players[id].hero.character.quests;
    log.begun = Some(quest.id);
    log.kills = Vec::new();
    Ok(())
}

fn hand_in(cx: &mut Ctx, id: PlayerId, quest: &Quest) -> Result<(), Text> {
    let player = &cx.players[id];
    if let Some((monster, killed, wanted)) =
        quest.tally(player.character()).find(|(_, killed, wanted)| killed < wanted)
    {
        return Err(text!("core.quest_kills", monster = monster, killed = killed, wanted = wanted));
    }
    let mut bag = player.belongings().clone();
    for sought in quest.sought_by(player.character()) {
        let held: Option<PlacedItem> = bag.bag().copied().find(|placed| sought.is(placed.item.state));
        let missing = || text!("core.quest_item_missing", item = sought.drop.items[0]);
        bag.remove(Storage::INVENTORY, held.ok_or_else(missing)?.slot);
    }
    cx.book_bag(id, &bag, &Reason::Quest.into());
    cx.replace_belongings(id, bag);
    let log = &mut cx.players[id].hero.character.quests;
    log.begun = None;
    log.kills = Vec::new();
    log.done.push(quest.id);
    rewards::reward_quest(cx, id, quest);
    Ok(())
}

/// Counts a kill for the player's quest, and may drop a quest item for it. It is called for each member of the killer's
/// party in sight. Quest items are rolled separately from the monster's own drops.
pub(crate) fn note_quest_kill(cx: &mut Ctx, id: PlayerId, victim: MonsterId) {
    if cx.players[id].character().quests.begun.is_none() {
        return;
    }
    let data = cx.data.clone();
    let character = cx.players[id].character().clone();
    let monster = &cx.monsters[victim];
    let Some(quest) = data.quests.begun_by(&character) else { return };
    let map = cx.instances[monster.instance()].map;
    let kind = monster.kind();
    let level = monster.figures.level;
    let tile = monster.tile();
    let mut kills = Vec::new();
    for (monster, killed, wanted) in quest.tally(&character) {
        let counts = monster == kind && killed < wanted;
        kills.push(killed + u16::from(counts));
        if counts {
            cx.tell(id, text!("core.quest_kills", monster = kind, killed = killed + 1, wanted = wanted));
        }
    }
    cx.players[id].hero.character.quests.kills = kills;
    for sought in quest.sought_by(&character).filter(|sought| sought.drop.applies_to(map, kind, level)) {
        let is_held = cx.players[id].belongings().all().iter().any(|placed| sought.is(placed.item.state));
        let chance = Chance::new(sought.drop.chance.value() * rates::rates_of(cx, id).drops);
        if !is_held && chance.happens(&mut cx.rng) {
            let item = data.items.fresh(sought.drop.items[0], sought.drop.item_level.unwrap_or(0));
            ground::drop_for(cx, id, tile, Loot::Item(item));
        }
    }
}

/// Takes the player through the quest door beside it, for the fee, or tells it why not.
pub(crate) fn pass_quest_door(cx: &mut Ctx, id: PlayerId) {
    if let Err(reason) = try_quest_door(cx, id) {
        cx.tell(id, reason);
    }
}

/// The party of someone with the quest may come along to help, each for its own fee.
fn try_quest_door(cx: &mut Ctx, id: PlayerId) -> Result<(), Text> {
    let data = cx.data.clone();
    let door = data
        .quests
        .doors
        .iter()
        .find(|door| npcs::is_beside_npc(cx, id, &[door.npc]))
        .ok_or(text!("core.too_far"))?;
    let has_quest = |member: &PlayerId| {
        cx.players[*member].character().quests.begun.is_some_and(|quest| door.quests.contains(&quest))
    };
    if !party::party_of(cx, id).iter().any(has_quest) {
        return Err(text!("core.quest_door_shut"));
    }
    travel::check_travel(cx, id, door.to, 0)?;
    cx.charge_zen(id, door.fee)?;
    travel::teleport_to_standing_map(cx, id, door.to);
    Ok(())
}
