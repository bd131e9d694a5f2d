//! Applying to a guild master, and the master's answer.

use devias_protocol::{ApplicationResult, GuildNews, ObjectId};

use super::questions::Topic;
use super::{asking, questions, send};
use crate::actors::Ctx;
use crate::features::vetoes::Attempt;
use crate::features::{gens, known_guilds, vetoes};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{GuildChange, GuildRefusal};
use crate::text;

/// What the applicant's client is sent, and the reason if that alone would not explain it.
type Rejection = (ApplicationResult, Option<Text>);

fn rejection(refusal: GuildRefusal) -> Rejection {
    match refusal {
        GuildRefusal::AlreadyInGuild => (ApplicationResult::AlreadyInGuild, None),
        GuildRefusal::GuildFull => (ApplicationResult::GuildFull, None),
        GuildRefusal::NoSuchGuild | GuildRefusal::NotAllowed => (ApplicationResult::NotAMaster, None),
        GuildRefusal::Busy => (ApplicationResult::Busy, None),
        other => (ApplicationResult::Declined, Some(other.text())),
    }
}

fn reject(cx: &mut Ctx, applicant: PlayerId, (result, reason): Rejection) {
    send(cx, applicant, GuildNews::Applied(result));
    if let Some(reason) = reason {
        cx.tell(applicant, reason);
    }
}

/// Returns the change that would let the applicant into the master's guild, if nothing speaks against it.
fn check_application(cx: &Ctx, applicant: PlayerId, master: PlayerId) -> Result<GuildChange, Rejection> {
    let guild = known_guilds::guild_led_by(cx, master).ok_or((ApplicationResult::NotAMaster, None))?;
    let level = cx.data.guilds.joining_level;
    if cx.players[applicant].level() < level {
        return Err((ApplicationResult::LevelTooLow, Some(text!("core.level_needed", level = level))));
    }
    let change = GuildChange::Admit(guild.id, cx.players[applicant].character().id);
    asking::check(cx, master, &change).map_err(rejection)?;
    gens::check_guild_applicant(cx, applicant, guild)
        .and_then(|()| vetoes::check_vetoes(cx, Attempt::JoinGuild { player: applicant, guild: guild.id }))
        .map_err(|reason| (ApplicationResult::Declined, Some(reason)))?;
    Ok(change)
}

/// Asks a guild master in view whether the player may join.
pub(super) fn apply(cx: &mut Ctx, id: PlayerId, master: ObjectId) {
    let Some(master) = questions::player_in_view(cx, id, master) else {
        return reject(cx, id, (ApplicationResult::PlayerLeft, None));
    };
    if let Err(rejection) = check_application(cx, id, master) {
        return reject(cx, id, rejection);
    }
    let busy = GuildNews::Applied(ApplicationResult::Busy);
    if questions::put(cx, id, master, Topic::Application, busy.clone()).is_err() {
        send(cx, id, busy);
    }
}

/// Takes a master's answer. The store has the last word, since another guild may be accepting the same player.
pub(super) fn answer_applicant(cx: &mut Ctx, id: PlayerId, applicant: ObjectId, accepted: bool) {
    let Some(applicant) = questions::take(cx, id, Topic::Application, applicant, accepted) else { return };
    if !accepted {
        return reject(cx, applicant, (ApplicationResult::Declined, None));
    }
    let name = cx.players[applicant].name();
    let fail = move |cx: &mut Ctx, rejection| {
        reject(cx, applicant, rejection);
        cx.tell(id, text!("guilds.could_not_join", name = name));
    };
    match check_application(cx, applicant, id) {
        Ok(change) => asking::ask(cx, id, change, move |cx, outcome| match outcome {
            Ok(()) => send(cx, applicant, GuildNews::Applied(ApplicationResult::Accepted)),
            Err(refusal) => fail(cx, rejection(refusal)),
        }),
        Err(rejection) => fail(cx, rejection),
    }
}
