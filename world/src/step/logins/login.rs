//! Logging in and out.

use devias_protocol::{Dialect, Login, LoginResult, Logout, ServerMessage};
use jiff::SignedDuration;

use super::{absence, connections, offline_stores};
use crate::actors::{Ctx, DeletionCode, Event, HuntEnding, Stage};
use crate::features::{relay, sanctions};
use crate::kernel::{AccountId, ConnectionId, PlayerId, Role};
use crate::ledger::{Credentials, Generation, Output, RelayMessage, StoreRequest};
use crate::screens::Screens;
use crate::{games, screens, text};

/// A connection is closed after this many logins with a wrong password or an unknown account.
const ATTEMPTS: u8 = 5;
/// Clients ping every 20 seconds, so one that has been silent for this long is gone.
const SILENCE: SignedDuration = SignedDuration::from_secs(30);
/// In a dungeon, a new login takes over after this much silence. The character stands defenceless until then.
const SILENCE_IN_DUNGEON: SignedDuration = SignedDuration::from_secs(5);
/// How long a kicked account is refused. MuMain logs in again by itself, so a kick alone would keep nobody out.
const BARRED_FOR: SignedDuration = SignedDuration::from_secs(60);

/// Starts a login by asking the store to check the password. A client of an unknown version is refused and closed.
pub(crate) fn log_in(cx: &mut Ctx, id: ConnectionId, login: Login) {
    let Some(connection) = cx.accounts.connections.get_mut(&id).filter(|c| c.stage == Stage::Greeted) else {
        return;
    };
    let Some(dialect) = Dialect::of_version(login.version) else {
        cx.outbox.send(id, ServerMessage::Login(LoginResult::WrongVersion));
        return connections::close(cx, id);
    };
    connection.dialect = dialect;
    connection.stage = Stage::Authenticating;
    connection.code = DeletionCode::new(&login.password);
    let request =
        StoreRequest::Authenticate { connection: id, account: login.account, password: login.password };
    cx.outbox.push(Output::Store(request));
}

/// Takes the store's verdict on a password, and goes on with the login or refuses it.
pub(crate) fn authenticated(cx: &mut Ctx, id: ConnectionId, outcome: Result<Credentials, LoginResult>) {
    if cx.accounts.connections.get(&id).is_some_and(|connection| connection.stage == Stage::Authenticating)
        && let Err(refusal) = outcome.and_then(|credentials| take_account(cx, id, credentials))
    {
        refuse_login(cx, id, refusal);
    }
}

fn take_account(cx: &mut Ctx, id: ConnectionId, credentials: Credentials) -> Result<(), LoginResult> {
    let Credentials { account, role, generation } = credentials;
    let role = sanctions::role_of(cx, account).unwrap_or(role);
    if cx.is_barred(account) {
        return Err(LoginResult::Banned);
    }
    if cx.accounts.is_recalled(account) {
        return Err(LoginResult::AlreadyConnected);
    }
    // The password may have been changed while it was being checked.
    if cx.accounts.held.get(&account).is_some_and(|held| generation < held.generation) {
        return Err(LoginResult::WrongPassword);
    }
    end_logins_before(cx, account, generation);
    if let Some(holder) = cx.accounts.held.get(&account).and_then(|account| account.connection) {
        if !has_fallen_silent(cx, holder) && !has_left_a_fight(cx, holder) {
            // Writing to the other socket also shows up a peer that is no longer there.
            if let Some(player) = cx.accounts.connections[&holder].player {
                cx.tell(player, text!("core.second_login"));
            }
            return Err(LoginResult::AlreadyConnected);
        }
        connections::close(cx, holder);
    }
    let has_place = absence::has_place_kept(cx, account);
    if cx.accounts.logged_in >= cx.accounts.max_players && role == Role::Player && !has_place {
        return Err(LoginResult::ServerFull);
    }
    absence::fetch_left_behind(cx, account, HuntEnding::LoggedIn);
    cx.accounts.logged_in += 1;
    cx.hold_account(account);
    if let Some(connection) = cx.accounts.connections.get_mut(&id) {
        connection.stage = Stage::LoggedIn(account);
        connection.role = role;
        connection.generation = generation;
        connection.failed_logins = 0;
    }
    let held = cx.accounts.held.entry(account).or_default();
    held.connection = Some(id);
    if held.loaded {
        accept_login(cx, id, account);
    }
    Ok(())
}

/// Completes a login, once the account is loaded.
pub(super) fn accept_login(cx: &mut Ctx, id: ConnectionId, account: AccountId) {
    if let Some(vault) = cx.vault_of(account) {
        vault.lock_again();
    }
    cx.outbox.send(id, ServerMessage::Login(LoginResult::Accepted));
    cx.notify(Event::LoggedIn(account));
}

/// Counts a wrong password that a client has typed after its login, and logs it out after too many.
pub(crate) fn count_wrong_password(cx: &mut Ctx, id: ConnectionId) {
    let Some(connection) = cx.accounts.connections.get_mut(&id) else { return };
    connection.failed_logins += 1;
    if connection.failed_logins >= ATTEMPTS {
        log_out(cx, id, Logout::ToServerList);
    }
}

/// Returns whether a client counts as gone: it has sent nothing for long, or stays only to show a ban.
pub(super) fn has_fallen_silent(cx: &Ctx, id: ConnectionId) -> bool {
    cx.calendar.wall().duration_since(cx.accounts.connections[&id].last_heard) >= SILENCE
        || sanctions::ban_shown_to(cx, id).is_some()
}

/// Returns whether a client has a character whose place a dungeon would keep, and has stopped playing it.
fn has_left_a_fight(cx: &Ctx, id: ConnectionId) -> bool {
    let connection = &cx.accounts.connections[&id];
    connection.player.is_some_and(|player| games::grace_of(cx, player).is_some())
        && cx.calendar.wall().duration_since(connection.last_heard) >= SILENCE_IN_DUNGEON
}

/// Tells a client why its login failed. The connection is closed after too many wrong guesses.
pub(super) fn refuse_login(cx: &mut Ctx, id: ConnectionId, refusal: LoginResult) {
    let Some(connection) = cx.accounts.connections.get_mut(&id) else { return };
    connection.stage = Stage::Greeted;
    let guessed = matches!(refusal, LoginResult::WrongPassword | LoginResult::UnknownAccount);
    connection.failed_logins += u8::from(guessed);
    if connection.failed_logins < ATTEMPTS {
        cx.outbox.send(id, ServerMessage::Login(refusal));
    } else {
        cx.outbox.send(id, ServerMessage::Login(LoginResult::TooManyAttempts));
        connections::close(cx, id);
    }
}

/// Logs a player out, and refuses its account's logins on every channel for a minute, since clients reconnect
/// by themselves.
pub(crate) fn kick(cx: &mut Ctx, id: PlayerId) {
    let Some(account) = cx.players.get(id).map(|player| player.character().account) else { return };
    relay::send_to_others(cx, RelayMessage::Barred(account));
    bar(cx, account);
}

/// Carries out a kick on this channel, whichever channel it happened on. The account may have come here meanwhile.
pub(crate) fn bar(cx: &mut Ctx, account: AccountId) {
    cx.accounts.barred.insert(account, cx.calendar.wall() + BARRED_FOR);
    log_account_out(cx, account);
}

/// Logs the account's client out, gives up any place that a dungeon keeps for it, and closes its pages.
pub(crate) fn log_account_out(cx: &mut Ctx, account: AccountId) {
    absence::stop_waiting(cx, account);
    if let Some(connection) = cx.accounts.held.get(&account).and_then(|account| account.connection) {
        log_out(cx, connection, Logout::ToServerList);
    }
    for page in cx.features.get::<Screens>().of(account) {
        connections::close(cx, page);
    }
}

/// Answers a player's own request to log out. An open store may stay open, unless the player only goes to the list of
/// characters.
pub(crate) fn answer_logout(cx: &mut Ctx, id: ConnectionId, logout: Logout) {
    if logout != Logout::ToCharacterList {
        offline_stores::leave_store_open(cx, id);
    }
    log_out(cx, id, logout);
}

/// Takes a client's character out of the world, and sends the client to the screen that `logout` names. The client
/// hears of it only when the character is saved.
pub(crate) fn log_out(cx: &mut Ctx, id: ConnectionId, logout: Logout) {
    connections::take_character_out_of_world(cx, id);
    cx.outbox.send(id, ServerMessage::LoggedOut(logout));
    if cx.accounts.of(id).is_some() {
        cx.confirm_when_saved();
    }
    match logout {
        Logout::ToCharacterList => {}
        // The client closes the socket itself, and takes it for a lost link if the server is quicker.
        Logout::ToServerList => connections::disconnect(cx, id),
        Logout::Quit => connections::close(cx, id),
    }
}

/// Logs out the account's client if its login is of an earlier generation. If this generation is new to the channel,
/// the account's pages are closed too.
pub(crate) fn end_logins_before(cx: &mut Ctx, id: AccountId, generation: Generation) {
    let Some(account) = cx.accounts.held.get_mut(&id).filter(|account| account.loaded) else { return };
    let is_new = account.generation < generation;
    account.generation = account.generation.max(generation);
    if let Some(client) = account.connection
        && cx.accounts.connections[&client].generation < generation
        && sanctions::ban_shown_to(cx, client).is_none()
    {
        log_out(cx, client, Logout::ToServerList);
    }
    if is_new {
        // Whoever knew the old password may have left it there.
        absence::fetch_left_behind(cx, id, HuntEnding::Removed);
        // A page whose session still holds connects again by itself.
        for page in screens::pages(cx, |account| account == id) {
            connections::close(cx, page);
        }
    }
}
