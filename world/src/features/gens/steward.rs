//! The stewards' dialogue: joining, leaving, and asking for the reward.

use devias_protocol::{
    Family, GensJoinRefusal, GensLeaveResult, GensNews, GensRequest, GensRewardResult, ServerMessage,
    SideQuestNews, SideQuestRequest,
};

use super::{marks, membership, rewards, send};
use crate::actors::{Ctx, Npc};
use crate::features::known_gens::Membership;
use crate::features::npcs::Talk;
use crate::features::{known_gens, known_guilds, side_quests};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::text;

/// Opens a steward's dialogue. Any other NPC is ignored.
pub(crate) fn open_dialogue(cx: &mut Ctx, id: PlayerId, npc: Npc) -> Talk {
    if cx.data.gens.family_of_steward(npc.kind).is_none() {
        return Talk::Ignored;
    }
    let contribution = known_gens::standing_of(cx, id).map_or(0, |own| own.contribution);
    cx.send(id, ServerMessage::SideQuest(SideQuestNews::Dialogue { npc: npc.kind, contribution }));
    Talk::Answered
}

/// Answers a client's request.
pub(crate) fn handle_request(cx: &mut Ctx, id: PlayerId, request: GensRequest) {
    if request == GensRequest::AskStanding {
        return marks::show_own_standing(cx, id);
    }
    match ask_steward(cx, id, request) {
        Ok(answer) => send(cx, id, answer),
        Err(reason) => {
            // The dialogue has no page for these reasons. A list of quests frees it too.
            side_quests::refuse(cx, id, SideQuestRequest::ListOffers);
            cx.tell(id, reason);
        }
    }
}

fn ask_steward(cx: &mut Ctx, id: PlayerId, request: GensRequest) -> Result<GensNews, Text> {
    let steward = side_quests::npc_in_dialogue(cx, id).and_then(|npc| cx.data.gens.family_of_steward(npc));
    let family = steward.ok_or(text!("core.too_far"))?;
    let own = membership::load(cx, id)?;
    Ok(match (request, own.family) {
        (GensRequest::Leave, None) => GensNews::Left(GensLeaveResult::NotJoined),
        (GensRequest::Leave, Some(joined)) if joined != family => {
            GensNews::Left(GensLeaveResult::OtherFamily)
        }
        (GensRequest::Leave, Some(_)) => leave(cx, id, own)?,
        (GensRequest::Join, Some(_)) => GensNews::Joined(Err(GensJoinRefusal::AlreadyJoined)),
        (GensRequest::Join | GensRequest::JoinOrAskForReward, None) => join(cx, id, own, family)?,
        (_, None) => GensNews::Reward(GensRewardResult::NotJoined),
        (_, Some(joined)) if joined != family => GensNews::Reward(GensRewardResult::OtherFamily),
        (_, Some(_)) => GensNews::Reward(rewards::give_reward(cx, id, family)?),
    })
}

/// Returns the page that refuses the player, with a line for the log if the page does not say all.
fn obstacle(
    cx: &Ctx,
    id: PlayerId,
    own: Membership,
    family: Family,
) -> Option<(GensJoinRefusal, Option<Text>)> {
    let rules = &cx.data.gens;
    let guild = known_guilds::guild_of(cx, id);
    if cx.players[id].level() < rules.joining_level {
        Some((GensJoinRefusal::LevelTooLow, Some(text!("core.level_needed", level = rules.joining_level))))
    } else if let Some(time) = cx.calendar.cooldown_left(own.left, rules.rejoining_wait) {
        Some((GensJoinRefusal::LeftOfLate, Some(text!("gens.join_later", time = time))))
    } else if cx.players[id].party.is_some() {
        Some((GensJoinRefusal::InParty, None))
    } else if guild.is_some_and(|guild| membership::is_on_side_of(cx, guild, family.rival())) {
        Some((GensJoinRefusal::GuildOfOtherFamily, Some(text!("gens.rivals_in_guild"))))
    } else {
        None
    }
}

fn join(cx: &mut Ctx, id: PlayerId, own: Membership, family: Family) -> Result<GensNews, Text> {
    if let Some((refusal, reason)) = obstacle(cx, id, own, family) {
        if let Some(reason) = reason {
            cx.tell(id, reason);
        }
        return Ok(GensNews::Joined(Err(refusal)));
    }
    let contribution = cx.data.gens.least_contribution;
    membership::change(cx, id, Membership { family: Some(family), contribution, left: None })?;
    cx.confirm_when_saved();
    Ok(GensNews::Joined(Ok(family)))
}

fn leave(cx: &mut Ctx, id: PlayerId, own: Membership) -> Result<GensNews, Text> {
    // In MuMain, asking for a reward joins the family. Whoever has gained nothing yet can so take that back at no cost.
    let has_gained = own.contribution > cx.data.gens.least_contribution;
    let left = has_gained.then(|| cx.calendar.instant());
    membership::change(cx, id, Membership { left, ..Membership::default() })?;
    cx.confirm_when_saved();
    Ok(GensNews::Left(GensLeaveResult::Left))
}
