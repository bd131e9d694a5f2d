//! What a kill between rivals gives and takes, and the limits against farming.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::membership;
use crate::actors::Ctx;
use crate::data::gens::MOST_CONTRIBUTION;
use crate::features::known_gens::Membership;
use crate::features::saved_state::SavedState;
use crate::features::{known_gens, known_guilds, saved_state};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Owner;
use crate::text;

/// The kills that have counted for an account on one day. They go by accounts, so that more characters do not help.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct KillsToday {
    day: Date,
    gained: u32,
    /// By the victim's account.
    kills: BTreeMap<i64, u16>,
}

impl SavedState for KillsToday {
    const KEY: &str = "gens.kills";
    const IS_DATED: bool = true;
}

/// Moves contribution if the two are at war. The killer is told if a limit prevents that.
pub(super) fn count_kill(cx: &mut Ctx, killer: PlayerId, victim: PlayerId) {
    let is_free = |id| cx.players.get(id).is_some_and(|player| player.session.is_none());
    if is_free(killer)
        && is_free(victim)
        && known_gens::are_at_war(cx, killer, victim)
        && let Err(reason) = move_contribution(cx, killer, victim)
    {
        cx.tell(killer, reason);
    }
}

fn are_allies(cx: &Ctx, id: PlayerId, other: PlayerId) -> bool {
    let guilds = known_guilds::guild_of(cx, id).zip(known_guilds::guild_of(cx, other));
    guilds.is_some_and(|(own, other)| known_guilds::all(cx).side_of(own).any(|ally| ally.id == other.id))
}

/// A kill that gives nothing also takes nothing, so nobody can be hunted down the ranking by one foe.
fn move_contribution(cx: &mut Ctx, killer: PlayerId, victim: PlayerId) -> Result<(), Text> {
    let data = cx.data.clone();
    let rules = &data.gens.kills;
    let name = cx.players[victim].name();
    if are_allies(cx, killer, victim) {
        return Err(text!("gens.victim_is_ally", name = name));
    }
    let stake = rules.stake(cx.players[killer].level(), cx.players[victim].level());
    let stake = stake.filter(|stake| stake.gain > 0).ok_or(text!("gens.victim_too_weak", name = name))?;

    let account = Owner::Account(cx.players[killer].character().account);
    let day = cx.calendar.today();
    let saved: KillsToday = saved_state::state(cx, account)?;
    let mut today =
        if cx.calendar.is_still(saved.day) { saved } else { KillsToday { day, ..KillsToday::default() } };
    let gain = stake.gain.min(rules.per_day.saturating_sub(today.gained));
    if gain == 0 {
        return Err(text!("gens.day_used_up"));
    }
    let kills = today.kills.entry(cx.players[victim].character().account.0).or_default();
    if *kills >= rules.per_victim {
        return Err(text!("gens.victim_used_up", name = name));
    }
    *kills += 1;
    today.gained += gain;

    let winner = membership::load(cx, killer)?;
    let loser = membership::load(cx, victim)?;
    saved_state::save_state(cx, account, &today)?;
    let contribution = winner.contribution.saturating_add(gain).min(MOST_CONTRIBUTION);
    membership::change(cx, killer, Membership { contribution, ..winner })?;
    cx.tell(killer, text!("gens.gained", points = gain, name = name));
    let loss = stake.loss.min(loser.contribution.saturating_sub(data.gens.least_contribution));
    if loss > 0 {
        membership::change(cx, victim, Membership { contribution: loser.contribution - loss, ..loser })?;
        cx.tell(victim, text!("gens.lost", points = loss));
    }
    Ok(())
}
