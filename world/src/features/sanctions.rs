//! What this channel knows of its accounts' roles, mutes and bans. The store owns all three.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, ConnectionId, PlayerId, Role};
use crate::ledger::{FeatureState, Output, Sanction, SanctionRequest, StoreRequest, Term};
use crate::text;

/// The most requests of game masters that may wait for the store.
const MOST_WAITING: usize = 64;
/// A mute with more than this left is not told in minutes.
const LONGEST_IN_MINUTES: Duration = Duration::from_hours(2);

/// The roles and mutes of the accounts that this channel holds.
#[derive(Default)]
pub(crate) struct Sanctions {
    roles: BTreeMap<AccountId, Role>,
    /// Each ends by this world's own clock.
    mutes: BTreeMap<AccountId, Sanction>,
    /// The clients of banned accounts that stay a moment longer, to show the reason.
    shut_out: BTreeMap<ConnectionId, Term>,
    /// How many requests the store has yet to answer.
    waiting: usize,
}

impl FeatureState for Sanctions {
    fn forget_account(&mut self, account: AccountId) {
        self.roles.remove(&account);
        self.mutes.remove(&account);
    }
}

/// Returns the latest role that the store has reported for a loaded account. It counts for more than the role in a
/// login's credentials, which may have changed while the password was being checked.
pub(crate) fn role_of(cx: &Ctx, account: AccountId) -> Option<Role> {
    cx.features.get::<Sanctions>().roles.get(&account).copied()
}

/// Notes the role of a loaded account.
pub(crate) fn note_role(cx: &mut Ctx, account: AccountId, role: Role) {
    cx.features.get_mut::<Sanctions>().roles.insert(account, role);
}

/// Returns what is left of the account's mute, if it is muted.
pub(crate) fn mute_of(cx: &Ctx, account: AccountId) -> Option<Term> {
    cx.features.get::<Sanctions>().mutes.get(&account)?.left_at(cx.calendar.wall())
}

/// Replaces the mute of a loaded account.
pub(crate) fn note_mute(cx: &mut Ctx, account: AccountId, mute: Option<&Term>) {
    let mute = mute.map(|term| term.starting_at(cx.calendar.wall()));
    let mutes = &mut cx.features.get_mut::<Sanctions>().mutes;
    match mute {
        Some(mute) => mutes.insert(account, mute),
        None => mutes.remove(&account),
    };
}

/// Returns a length in whole minutes, rounded up, if it is short enough to be told so.
pub(crate) fn in_minutes(length: Duration) -> Option<u128> {
    (length <= LONGEST_IN_MINUTES).then(|| length.as_millis().div_ceil(60_000))
}

/// Returns the sentence that gives the reason, if there is one.
pub(crate) fn reason_of(term: &Term) -> Option<Text> {
    (!term.reason.is_empty()).then(|| text!("moderation.reason", reason = term.reason))
}

/// Fails if the player is muted, with a text that says for how long and why.
pub(crate) fn check_not_muted(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let Some(term) = mute_of(cx, cx.players[id].character().account) else { return Ok(()) };
    let how_long = match term.length.map(|length| (length, in_minutes(length))) {
        Some((_, Some(minutes))) => text!("core.you_are_muted", minutes = minutes),
        Some((length, None)) => text!("moderation.you_are_muted_for", time = length),
        None => text!("moderation.you_are_muted"),
    };
    Err(Text::join(std::iter::once(how_long).chain(reason_of(&term)), " "))
}

/// Returns the ban that this client stays only to show, if there is one.
pub(crate) fn ban_shown_to(cx: &Ctx, client: ConnectionId) -> Option<&Term> {
    cx.features.get::<Sanctions>().shut_out.get(&client)
}

/// Notes that this client stays only to show a ban.
pub(crate) fn begin_showing_ban(cx: &mut Ctx, client: ConnectionId, term: Term) {
    cx.features.get_mut::<Sanctions>().shut_out.insert(client, term);
}

/// Forgets the ban that this client was shown.
pub(crate) fn end_showing_ban(cx: &mut Ctx, client: ConnectionId) {
    cx.features.get_mut::<Sanctions>().shut_out.remove(&client);
}

/// Passes a game master's request on to the store. Fails if too many are waiting for it.
pub(crate) fn ask_store(cx: &mut Ctx, request: SanctionRequest) -> Result<(), Text> {
    let waiting = &mut cx.features.get_mut::<Sanctions>().waiting;
    if *waiting >= MOST_WAITING {
        return Err(text!("core.not_now"));
    }
    *waiting += 1;
    cx.outbox.push(Output::Store(StoreRequest::Sanction(request)));
    Ok(())
}

/// Notes that the store has answered one request.
pub(crate) fn note_answer(cx: &mut Ctx) {
    let waiting = &mut cx.features.get_mut::<Sanctions>().waiting;
    *waiting = waiting.saturating_sub(1);
}
