//! Putting bans, mutes and new roles into force for the accounts on this channel.

use std::time::Duration;

use devias_protocol::{ClientMessage, Logout};

use super::{absence, connections, login, roster};
use crate::actors::Ctx;
use crate::features::{personal_stores, presence, sanctions};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, ConnectionId, PlayerId, Role};
use crate::ledger::{AccountStatus, SanctionKind, SanctionOutcome, SanctionRequest, Term};
use crate::{screens, text};

/// How long a banned account's client stays on its list of characters, so that its player can read why.
const TIME_TO_READ: Duration = Duration::from_secs(15);

/// Takes the role and the mute that the store reports. An account that is still loading gets them with its other data.
pub(crate) fn apply_status(cx: &mut Ctx, account: AccountId, status: &AccountStatus) {
    if cx.accounts.is_loaded(account) {
        apply_role(cx, account, status.role);
        apply_mute(cx, account, status.mute.as_ref());
    }
}

fn apply_role(cx: &mut Ctx, account: AccountId, role: Role) {
    sanctions::note_role(cx, account, role);
    let client = cx.accounts.held.get(&account).and_then(|held| held.connection);
    if let Some(connection) = client.and_then(|client| cx.accounts.connections.get_mut(&client)) {
        connection.role = role;
    }
    if let Some(player) = cx.accounts.player_here_or_away(account)
        && cx.players[player].role != role
    {
        cx.players[player].role = role;
        if role == Role::Player && cx.players[player].hidden {
            presence::hide_from_everyone(cx, player, false);
        }
        let news = match role {
            Role::Player => text!("moderation.now_player"),
            Role::GameMaster => text!("moderation.now_game_master"),
            Role::Admin => text!("moderation.now_admin"),
        };
        cx.tell(player, news);
    }
    screens::change_role(cx, account, role);
}

fn apply_mute(cx: &mut Ctx, account: AccountId, mute: Option<&Term>) {
    let was_muted = sanctions::mute_of(cx, account).is_some();
    sanctions::note_mute(cx, account, mute);
    if mute.is_some() {
        personal_stores::hide_title(cx, account);
    }
    let Some(player) = cx.player_of(account) else { return };
    if was_muted && mute.is_none() {
        cx.tell(player, text!("moderation.you_may_speak"));
    }
    tell_of_mute(cx, player);
}

/// Tells the player for how long and why it is muted, if it is.
pub(super) fn tell_of_mute(cx: &mut Ctx, player: PlayerId) {
    if let Err(mute) = sanctions::check_not_muted(cx, player) {
        cx.tell_at_length(player, &mute);
    }
}

/// Takes a banned account out of the world, and closes its pages. The store repeats a ban while the account is held.
///
/// A client shows no words of the server's on its login screen. If the ban has an end or a reason, the client is
/// therefore sent to its list of characters first, which does show them.
pub(crate) fn apply_ban(cx: &mut Ctx, account: AccountId, term: Term) {
    let has_details = term != Term::default();
    let held = cx.accounts.held.get(&account).filter(|held| held.loaded && has_details);
    let Some(client) = held.and_then(|held| held.connection) else {
        return login::log_account_out(cx, account);
    };
    if is_shut_out(cx, client) {
        return;
    }
    sanctions::begin_showing_ban(cx, client, term);
    tell_of_ban(cx, client);
    absence::stop_waiting(cx, account);
    if cx.player_of(account).is_some() {
        login::log_out(cx, client, Logout::ToCharacterList);
    }
    for page in screens::pages(cx, |owner| owner == account) {
        connections::close(cx, page);
    }
    cx.after(TIME_TO_READ, move |cx| {
        sanctions::end_showing_ban(cx, client);
        if cx.accounts.connections.contains_key(&client) {
            login::log_out(cx, client, Logout::ToServerList);
        }
    });
}

fn tell_of_ban(cx: &mut Ctx, client: ConnectionId) {
    let Some(term) = sanctions::ban_shown_to(cx, client) else { return };
    let how_long = match term.length {
        Some(length) => text!("moderation.you_are_banned_for", time = length),
        None => text!("moderation.you_are_banned"),
    };
    for line in std::iter::once(how_long).chain(sanctions::reason_of(term)) {
        cx.tell_connection(client, line);
    }
}

/// Returns whether this client's account is banned, and the client stays only to show why.
pub(crate) fn is_shut_out(cx: &Ctx, client: ConnectionId) -> bool {
    sanctions::ban_shown_to(cx, client).is_some()
}

/// Answers a client that stays only to show its ban. It sees its characters, and can do nothing with them.
pub(crate) fn answer_shut_out(cx: &mut Ctx, client: ConnectionId, request: &ClientMessage) {
    match request {
        ClientMessage::ListCharacters => {
            roster::list_characters(cx, client);
            tell_of_ban(cx, client);
        }
        ClientMessage::CreateCharacter { .. }
        | ClientMessage::DeleteCharacter { .. }
        | ClientMessage::SelectCharacter(_) => login::log_out(cx, client, Logout::ToServerList),
        _ => {}
    }
}

/// Takes the store's answer to a game master's ban or mute. Other channels hear of it with their next news.
pub(crate) fn sanction_answered(cx: &mut Ctx, request: SanctionRequest, outcome: SanctionOutcome) {
    sanctions::note_answer(cx);
    if cx.players.get(request.moderator).is_some() {
        cx.tell(request.moderator, report(&request, outcome));
    }
    let SanctionOutcome::Stored(account) = outcome else { return };
    match (request.kind, request.term) {
        (SanctionKind::Ban, Some(term)) => apply_ban(cx, account, term),
        (SanctionKind::Mute, term) if cx.accounts.is_loaded(account) => {
            apply_mute(cx, account, term.as_ref())
        }
        _ => {}
    }
}

fn report(request: &SanctionRequest, outcome: SanctionOutcome) -> Text {
    use SanctionKind::{Ban, Mute};
    let name = request.name;
    let length = request.term.as_ref().map(|term| term.length);
    match (outcome, request.kind, length) {
        (SanctionOutcome::UnknownName, ..) => text!("moderation.unknown_name", name = name),
        (SanctionOutcome::NotSubordinate, ..) => text!("core.not_below_you", name = name),
        (SanctionOutcome::NotInForce, Ban, _) => text!("moderation.not_banned", name = name),
        (SanctionOutcome::NotInForce, Mute, _) => text!("moderation.not_muted", name = name),
        (_, Ban, None) => text!("moderation.unbanned", name = name),
        (_, Ban, Some(None)) => text!("core.banned", name = name),
        (_, Ban, Some(Some(length))) => text!("moderation.banned_for", name = name, time = length),
        (_, Mute, None) => text!("core.unmuted", name = name),
        (_, Mute, Some(None)) => text!("moderation.muted", name = name),
        (_, Mute, Some(Some(length))) => match sanctions::in_minutes(length) {
            Some(minutes) => text!("core.muted", name = name, minutes = minutes),
            None => text!("moderation.muted_for", name = name, time = length),
        },
    }
}
