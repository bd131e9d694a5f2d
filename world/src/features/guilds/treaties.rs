//! Alliances and rivalries, which two guild masters agree on.

use devias_protocol::{AlliedGuild, GuildNews, Name, ObjectId, Treaty, TreatyResult};

use super::questions::Topic;
use super::{asking, questions, send};
use crate::actors::Ctx;
use crate::features::vetoes::Attempt;
use crate::features::{gens, known_guilds, vetoes};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Guild, GuildChange, GuildRefusal};
use crate::text;

/// What a client is sent, and the reason if that alone would not explain it.
type Verdict = (TreatyResult, Option<Text>);

fn verdict(outcome: Result<(), GuildRefusal>) -> Verdict {
    let result = match outcome {
        Ok(()) => TreatyResult::Done,
        Err(GuildRefusal::NotAllowed) => TreatyResult::NotAllowed,
        Err(GuildRefusal::AreAllies) => TreatyResult::AreAllies,
        Err(GuildRefusal::AreRivals) => TreatyResult::AreRivals,
        Err(GuildRefusal::HasAlliance) => TreatyResult::HasAlliance,
        Err(GuildRefusal::HasRival) => TreatyResult::HasRival,
        Err(GuildRefusal::NoAlliance) => TreatyResult::NoAlliance,
        Err(GuildRefusal::NoRival) => TreatyResult::NoRival,
        Err(GuildRefusal::NotAllianceLeader) => TreatyResult::NotAllianceLeader,
        // The client's own words for this name a limit that may not be the server's.
        Err(refusal @ GuildRefusal::AllianceFull) => {
            return (TreatyResult::AllianceFull, Some(refusal.text()));
        }
        Err(refusal) => return failure(refusal.text()),
    };
    (result, None)
}

fn failure(reason: Text) -> Verdict {
    (TreatyResult::Failed, Some(reason))
}

fn report(cx: &mut Ctx, id: PlayerId, treaty: Treaty, other: ObjectId, (result, reason): Verdict) {
    send(cx, id, GuildNews::TreatyAnswered { treaty, result, other });
    if let Some(reason) = reason {
        cx.tell(id, reason);
    }
}

/// Returns the change that a treaty between these two masters comes to, if nothing speaks against it. To leave an
/// alliance, `other` is the player itself.
fn check_treaty(cx: &Ctx, id: PlayerId, treaty: Treaty, other: PlayerId) -> Result<GuildChange, Verdict> {
    let own = known_guilds::guild_led_by(cx, id).ok_or((TreatyResult::NotAllowed, None))?;
    let not_a_master = || failure(text!("guilds.not_a_master", name = cx.players[other].name()));
    let other = known_guilds::guild_led_by(cx, other).ok_or_else(not_a_master)?;
    let change = match treaty {
        Treaty::Ally => GuildChange::Ally(own.id, other.id),
        Treaty::LeaveAlliance => GuildChange::LeaveAlliance(own.id),
        Treaty::BeginRivalry => GuildChange::BeginRivalry(own.id, other.id),
        Treaty::EndRivalry if own.rival == Some(other.id) => GuildChange::EndRivalry(own.id),
        Treaty::EndRivalry => return Err((TreatyResult::NoRival, None)),
    };
    asking::check(cx, id, &change).map_err(|refusal| verdict(Err(refusal)))?;
    if treaty == Treaty::Ally {
        gens::check_alliance(cx, own, other).map_err(failure)?;
    }
    vetoes::check_vetoes(cx, Attempt::GuildTreaty { player: id, treaty, other: other.id })
        .map_err(failure)?;
    Ok(change)
}

/// Asks another guild's master to agree to a treaty. Leaving an alliance needs nobody's consent.
pub(super) fn propose(cx: &mut Ctx, id: PlayerId, treaty: Treaty, to: ObjectId) {
    let outcome =
        if treaty == Treaty::LeaveAlliance { leave_alliance(cx, id) } else { ask_master(cx, id, treaty, to) };
    if let Err(verdict) = outcome {
        report(cx, id, treaty, to, verdict);
    }
}

fn leave_alliance(cx: &mut Ctx, id: PlayerId) -> Result<(), Verdict> {
    let treaty = Treaty::LeaveAlliance;
    let change = check_treaty(cx, id, treaty, id)?;
    let own = cx.players[id].object();
    asking::ask(cx, id, change, move |cx, outcome| report(cx, id, treaty, own, verdict(outcome)));
    Ok(())
}

fn ask_master(cx: &mut Ctx, id: PlayerId, treaty: Treaty, to: ObjectId) -> Result<(), Verdict> {
    let other = questions::player_in_view(cx, id, to).ok_or_else(|| failure(text!("core.too_far")))?;
    check_treaty(cx, id, treaty, other)?;
    let declined = GuildNews::TreatyAnswered { treaty, result: TreatyResult::Declined, other: to };
    questions::put(cx, id, other, Topic::Treaty(treaty), declined).map_err(failure)
}

/// Takes a master's answer to a proposal. If it agrees, both masters are told what came of it.
pub(super) fn answer(cx: &mut Ctx, id: PlayerId, treaty: Treaty, proposer: ObjectId, accepted: bool) {
    let Some(asker) = questions::take(cx, id, Topic::Treaty(treaty), proposer, accepted) else { return };
    let own = cx.players[id].object();
    if !accepted {
        return report(cx, asker, treaty, own, (TreatyResult::Declined, None));
    }
    let report_to_both = move |cx: &mut Ctx, verdict: Verdict| {
        report(cx, asker, treaty, own, verdict.clone());
        report(cx, id, treaty, proposer, verdict);
    };
    match check_treaty(cx, asker, treaty, id) {
        Ok(change) => asking::ask(cx, asker, change, move |cx, outcome| report_to_both(cx, verdict(outcome))),
        Err(verdict) => report_to_both(cx, verdict),
    }
}

/// Ends the rivalry of the player's guild without the rival's consent, whose master may never come back.
pub(crate) fn make_peace(cx: &mut Ctx, id: PlayerId) -> Result<(), Text> {
    let guild = known_guilds::guild_of(cx, id).ok_or(text!("guilds.you_have_no_guild"))?;
    let change = GuildChange::EndRivalry(guild.id);
    asking::check(cx, id, &change).map_err(GuildRefusal::text)?;
    if let Some(other) = guild.rival {
        vetoes::check_vetoes(cx, Attempt::GuildTreaty { player: id, treaty: Treaty::EndRivalry, other })?;
    }
    asking::ask(cx, id, change, asking::tell_refusal(id));
    Ok(())
}

/// Sends a player the guilds of its alliance.
pub(super) fn list_alliance(cx: &mut Ctx, id: PlayerId) {
    let listed = |guild: &Guild| AlliedGuild {
        name: guild.name,
        emblem: guild.emblem,
        members: guild.members.len() as u8,
    };
    let own = known_guilds::guild_of(cx, id).filter(|guild| guild.alliance.is_some());
    let allies = own.into_iter().flat_map(|guild| known_guilds::all(cx).side_of(guild));
    let list = allies.map(listed).collect();
    send(cx, id, GuildNews::Alliance(list));
}

fn check_expulsion(cx: &Ctx, id: PlayerId, name: Name) -> Result<GuildChange, Text> {
    let other = known_guilds::all(cx).called(name).ok_or(GuildRefusal::NoSuchGuild.text())?.id;
    let change = GuildChange::LeaveAlliance(other);
    asking::check(cx, id, &change).map_err(GuildRefusal::text)?;
    vetoes::check_vetoes(cx, Attempt::GuildTreaty { player: id, treaty: Treaty::LeaveAlliance, other })?;
    Ok(change)
}

/// Puts a guild out of the alliance that the player's guild leads.
pub(super) fn expel_ally(cx: &mut Ctx, id: PlayerId, name: Name) {
    let answer = move |cx: &mut Ctx, outcome: Result<(), Text>| {
        send(cx, id, GuildNews::AllyExpelled(outcome.is_ok()));
        if let Err(reason) = outcome {
            cx.tell(id, reason);
        }
    };
    match check_expulsion(cx, id, name) {
        Ok(change) => {
            asking::ask(cx, id, change, move |cx, outcome| answer(cx, outcome.map_err(GuildRefusal::text)))
        }
        Err(reason) => answer(cx, Err(reason)),
    }
}
