//! An account's list of characters.

use devias_protocol::{
    CharacterSummary, ClassId, CreationRefusal, DeletionResult, Logout, Name, Password, ServerMessage,
};

use super::{absence, connections, login, presence};
use crate::actors::{Account, Ctx, Hero};
use crate::data::classes::Class;
use crate::features::saved_state::SavedStates;
use crate::features::vetoes::Attempt;
use crate::features::{deliveries, extensions, known_guilds, travel, vetoes};
use crate::games;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, ConnectionId, PlayerId, Role};
use crate::ledger::{Character, CharacterRecord, Output, Place, StoreRequest, WholeCharacter};

fn may_create(cx: &Ctx, account: AccountId, class: &Class, role: Role) -> bool {
    let levels = cx.unplayed_heroes(account).map(|hero| hero.character.level.max(hero.character.best_level));
    class.creatable && (levels.max().unwrap_or(0) >= class.unlock_level || role >= Role::GameMaster)
}

/// Returns the account's character of this name, if it waits in a dungeon.
fn waiting(cx: &Ctx, account: AccountId, name: Name) -> Option<PlayerId> {
    cx.accounts.away_player(account).filter(|player| cx.players[*player].name() == name)
}

impl Account {
    fn position_of(&self, name: Name) -> Option<usize> {
        self.resting.iter().position(|hero| hero.character.name == name)
    }
}

fn role_of(cx: &Ctx, id: ConnectionId) -> Role {
    cx.accounts.connections.get(&id).map_or(Role::Player, |connection| connection.role)
}

/// Fails if a plugin keeps the connection's account out of the world.
fn check_may_enter(cx: &Ctx, id: ConnectionId) -> Result<(), Text> {
    match cx.accounts.account_of(id).filter(|account| cx.accounts.is_loaded(*account)) {
        Some(account) => vetoes::check_vetoes(cx, Attempt::Enter { account, role: role_of(cx, id) }),
        None => Ok(()),
    }
}

/// Sends a client its account's characters, and which classes it has unlocked. If a plugin keeps the account out, the
/// reason follows, since this is the first screen on which a client can show words from the server.
pub(crate) fn list_characters(cx: &mut Ctx, id: ConnectionId) {
    let role = role_of(cx, id);
    let Some((account, _)) = cx.accounts.of(id) else { return };
    let summary = |hero: &Hero| CharacterSummary {
        slot: hero.character.slot,
        name: hero.character.name,
        level: hero.character.level,
        appearance: hero.appearance(&cx.data.items, role >= Role::GameMaster),
        guild_rank: known_guilds::all(cx)
            .of(hero.character.id)
            .and_then(|guild| guild.rank_of(hero.character.id)),
    };
    let mut characters: Vec<_> = cx.unplayed_heroes(account).map(summary).collect();
    characters.sort_by_key(|character| character.slot);
    let earned = cx.data.classes.iter().filter(|class| may_create(cx, account, class, role));
    let unlocked = earned.fold(0, |flags, class| flags | class.unlock_flag);
    let has_second_vault_page = extensions::open_vault_pages(cx, account) > 1;
    cx.outbox.send(id, ServerMessage::Characters { characters, unlocked, has_second_vault_page });
    if let Err(reason) = check_may_enter(cx, id) {
        cx.tell_connection(id, reason);
    }
}

/// Checks a request for a new character, and asks the store to add it. The client is told at once if it is refused.
pub(crate) fn create_character(cx: &mut Ctx, id: ConnectionId, name: Name, class: ClassId) {
    match new_character(cx, id, name, class) {
        // Names are unique across the server, so the store has the last word.
        Ok(record) => cx.outbox.push(Output::Store(StoreRequest::CreateCharacter(record))),
        Err(refusal) => cx.outbox.send(id, ServerMessage::CharacterNotCreated(refusal)),
    }
}

fn new_character(
    cx: &mut Ctx,
    id: ConnectionId,
    name: Name,
    class: ClassId,
) -> Result<CharacterRecord, CreationRefusal> {
    let role = role_of(cx, id);
    let data = cx.data.clone();
    let (owner, _) =
        cx.accounts.of(id).filter(|(_, account)| !account.creating).ok_or(CreationRefusal::NoRoom)?;
    let is_free = |slot: &u8| cx.unplayed_heroes(owner).all(|hero| hero.character.slot != *slot);
    let slot = (0..Character::SLOTS).find(is_free).ok_or(CreationRefusal::NoRoom)?;
    let may_have_name =
        Character::is_valid_name(name) && (role >= Role::GameMaster || !data.reserved_names.contains(name));
    let class = data.classes.get(class).filter(|class| may_create(cx, owner, class, role) && may_have_name);
    let class = class.ok_or(CreationRefusal::BadOrTakenName)?;
    cx.accounts.held.entry(owner).or_default().creating = true;
    let mut record = CharacterRecord::new(&data, &mut cx.serials, owner, slot, name, class);
    record.character.tile = travel::arrival_place(cx, class.home_gate, None).1;
    Ok(record)
}

/// Takes the store's answer about a new character, and tells the client.
pub(crate) fn character_created(cx: &mut Ctx, record: CharacterRecord, stored: bool) {
    let Character { account, name, slot, class, .. } = record.character;
    let Some(account) = cx.accounts.held.get_mut(&account).filter(|account| account.creating) else {
        return;
    };
    account.creating = false;
    let reply = if stored {
        account.resting.push(Hero::new(record));
        ServerMessage::CharacterCreated { name, slot, class }
    } else {
        ServerMessage::CharacterNotCreated(CreationRefusal::BadOrTakenName)
    };
    if let Some(connection) = account.connection {
        cx.outbox.send(connection, reply);
    }
}

/// Deletes a character if `code` is the account's password. The client hears of it only when that is saved.
pub(crate) fn delete_character(cx: &mut Ctx, id: ConnectionId, name: Name, code: &Password) {
    let confirmed = cx.accounts.connections.get(&id).is_some_and(|connection| connection.code.matches(code));
    if let Some(owner) = cx.accounts.account_of(id)
        && confirmed
        && waiting(cx, owner, name).is_some()
    {
        absence::stop_waiting(cx, owner);
    }
    let account = cx.accounts.of(id).filter(|_| confirmed);
    let Some(hero) =
        account.and_then(|(_, account)| Some(account.resting.remove(account.position_of(name)?)))
    else {
        return cx.outbox.send(id, ServerMessage::CharacterDeleted(DeletionResult::WrongCode));
    };
    cx.book_payment((Place::Character(hero.character.id), Place::Mint), hero.character.zen, "deleted");
    let states =
        cx.features.get_mut::<SavedStates>().take_of_character(hero.character.account, hero.character.id);
    let record = CharacterRecord { items: hero.items.all().to_vec(), character: hero.character };
    cx.accounts.deleted.push(WholeCharacter { record, states });
    cx.outbox.send(id, ServerMessage::CharacterDeleted(DeletionResult::Deleted));
    cx.confirm_when_saved();
}

/// Enters the world with one of the account's characters. The connection is closed if there is no such character, or if
/// its class is not in the data.
///
/// A character that waits in a dungeon goes on there. Choosing another one gives up that place, since an account has
/// one character in the world at a time.
pub(crate) fn select_character(cx: &mut Ctx, id: ConnectionId, name: Name) {
    if let Err(reason) = check_may_enter(cx, id) {
        // After a closed socket MuMain would log in again by itself, but not after a logout.
        cx.tell_connection(id, reason);
        return login::log_out(cx, id, Logout::ToServerList);
    }
    if let Some((owner, account)) = cx.accounts.of(id) {
        if account.position_of(name).is_some() {
            absence::stop_waiting(cx, owner);
        } else if let Some(player) = waiting(cx, owner, name) {
            absence::take_up_character(cx, id, player);
            return deliveries::land_deliveries(cx, player);
        }
    }
    let playable = |account: &Account| {
        account
            .position_of(name)
            .filter(|at| cx.data.classes.get(account.resting[*at].character.class).is_some())
    };
    let chosen = cx.accounts.of(id).and_then(|(_, account)| {
        Some((account.resting.remove(playable(account)?), std::mem::take(&mut account.vault)))
    });
    let Some((hero, vault)) = chosen else {
        // The protocol has no refusal for this, and the client would wait for ever.
        if cx.accounts.of(id).is_some_and(|(_, account)| account.position_of(name).is_some()) {
            tracing::warn!("{name} cannot be played: its class is not in the data");
        }
        return connections::close(cx, id);
    };
    let connection = &cx.accounts.connections[&id];
    let player = presence::enter_world(cx, id, connection.object, connection.role, hero, vault);
    games::tell_of_missed_game(cx, player);
    deliveries::land_deliveries(cx, player);
}
