//! Turning one of OpenMU's accounts into ours.

use devias_protocol::{ClassId, Password, Pin, Storage};
use devias_world::characters::Class;
use devias_world::host::{Serials, VaultRecord};
use devias_world::{GameData, Language, Role};
use jiff::Timestamp;

use super::characters::{self, Identity};
use super::plan::Plan;
use super::report::{Fate, Notes};
use super::{guilds, items, rows};
use crate::passwords::{self, Verifier};
use crate::store::{ImportedAccount, ImportedCharacter, OldGuilds};

// The states of an account in OpenMU.
const NORMAL: i64 = 0;
const SPECTATOR: i64 = 1;
const GAME_MASTER: i64 = 2;
const INVISIBLE_GAME_MASTER: i64 = 3;
const BANNED: i64 = 4;
const BANNED_FOR_NOW: i64 = 5;

// The statuses of a character in OpenMU.
const BANNED_CHARACTER: i64 = 1;
const GAME_MASTER_CHARACTER: i64 = 32;

/// The most characters that a client can show.
const SLOTS: u8 = 5;

/// Returns whether the account's password is its login name, as those of OpenMU's test accounts are.
pub fn has_name_as_password(name: &str, hash: &str) -> bool {
    let matches = |password| Verifier::default().matches(&password, hash).unwrap_or(false);
    passwords::check_bcrypt(hash).is_ok() && Password::new(name).is_some_and(matches)
}

fn password_hash_of(old: &rows::Account, notes: &mut Notes) -> String {
    match passwords::check_bcrypt(&old.password_hash) {
        Ok(()) => old.password_hash.clone(),
        Err(problem) => {
            notes.add(
                Fate::LeftOut,
                "password",
                format!("{problem}; set one with `devias account password`"),
            );
            passwords::NO_PASSWORD.into()
        }
    }
}

/// OpenMU gives powers to characters, and we give them to accounts. Nobody becomes an admin by an import.
fn role_of(old: &rows::Account, notes: &mut Notes) -> Role {
    let is_staff = matches!(old.state, GAME_MASTER | INVISIBLE_GAME_MASTER)
        || old.characters.iter().any(|character| character.character_status == GAME_MASTER_CHARACTER);
    if !is_staff {
        Role::Player
    } else if has_name_as_password(&old.login_name, &old.password_hash) {
        notes.add(Fate::LeftOut, "game master", "its password is its name, so it becomes a player");
        Role::Player
    } else {
        notes.add(Fate::Check, "game master", "all its characters have a game master's powers");
        Role::GameMaster
    }
}

fn is_banned(old: &rows::Account, notes: &mut Notes) -> bool {
    match old.state {
        NORMAL | GAME_MASTER | INVISIBLE_GAME_MASTER => false,
        SPECTATOR => {
            notes.add(Fate::Changed, "account state", "a spectator becomes a player");
            false
        }
        BANNED => true,
        BANNED_FOR_NOW => {
            notes.add(
                Fate::Changed,
                "account state",
                "its temporary ban has no end date, and lasts until you lift it",
            );
            true
        }
        other => {
            notes.add(
                Fate::Changed,
                "account state",
                format!("the state {other} is unknown, so it is banned"),
            );
            true
        }
    }
}

/// English is what OpenMU gives an account that has chosen nothing, so such an account gets this server's default.
fn language_of(data: &GameData, old: &rows::Account, notes: &mut Notes) -> Option<Language> {
    let code = old.language_iso_code.as_deref().filter(|code| !matches!(*code, "" | "en"))?;
    let language = data.texts.find_language(code);
    if language.is_none() {
        notes.keep("language", code, &code);
    }
    language
}

/// OpenMU saves the number that the client has sent, but an admin can write anything there.
fn vault_pin_of(old: &rows::Account, notes: &mut Notes) -> Option<Pin> {
    let written = Some(old.vault_password.trim()).filter(|written| !written.is_empty())?;
    let pin = written.parse().ok().map(Pin).filter(|pin| pin.is_valid());
    if pin.is_none() {
        notes.add(Fate::LeftOut, "vault PIN", "no client can type it, so the vault opens without one");
    }
    pin
}

/// Lists what an account has in OpenMU and not here. Secrets are neither kept nor written into the report.
fn note_the_rest(old: &rows::Account, notes: &mut Notes) {
    if !old.e_mail.is_empty() {
        notes.keep("e-mail address", "accounts have none here", &old.e_mail);
    }
    if !old.security_code.is_empty() {
        notes.add(Fate::LeftOut, "security code", "the password confirms the deletion of a character");
    }
    characters::keep_attributes(old.attributes.iter(), notes);
}

fn class_of(data: &GameData, number: i64) -> Option<&Class> {
    data.classes.get(ClassId(number.try_into().ok()?))
}

/// Returns the character's class and slot, or why it cannot be played here. `free` holds the slots that are left.
fn admit<'d>(
    data: &'d GameData,
    old: &rows::Character,
    free: &mut Vec<u8>,
) -> Result<(&'d Class, u8), &'static str> {
    if old.character_status == BANNED_CHARACTER {
        return Err("it is banned, and only accounts can be banned here");
    }
    let class = old.class.and_then(|number| class_of(data, number)).ok_or("its class is unknown here")?;
    if free.is_empty() {
        return Err("the account has five characters already");
    }
    let own = free.iter().position(|slot| i64::from(*slot) == old.character_slot);
    Ok((class, free.remove(own.unwrap_or(0))))
}

/// OpenMU saves which classes an account has unlocked. We save the highest level that a character has ever had.
fn unlock_classes(data: &GameData, numbers: &[i64], characters: &mut [ImportedCharacter], notes: &mut Notes) {
    for number in numbers {
        match (class_of(data, *number), characters.is_empty()) {
            (Some(class), false) => {
                for imported in characters.iter_mut() {
                    let best_level = &mut imported.record.character.best_level;
                    *best_level = class.unlock_level.max(*best_level);
                }
            }
            (Some(class), true) => notes.keep("unlocked class", class.name.as_str(), number),
            (None, _) => notes.keep("unlocked class", format!("class {number}"), number),
        }
    }
}

/// Converts an account with all that it has, and returns the notes on it too. Its memberships are added to `guilds`.
pub fn convert(
    data: &GameData,
    plan: &Plan,
    old: rows::Account,
    serials: &mut Serials,
    guilds: &mut OldGuilds,
) -> (ImportedAccount, Notes) {
    let mut notes = Notes::default();
    let name = plan.login_name(&old.id);
    if name.as_str() != old.login_name {
        notes.add(Fate::Changed, "login name", name.as_str());
    }
    let password_hash = password_hash_of(&old, &mut notes);
    let role = role_of(&old, &mut notes);
    let is_banned = is_banned(&old, &mut notes);
    let language = language_of(data, &old, &mut notes);
    note_the_rest(&old, &mut notes);
    let vault_pin = vault_pin_of(&old, &mut notes);
    let vault_extensions = old.is_vault_extended.into();
    let vault =
        items::convert(data, old.vault.as_ref(), Storage::VAULT, vault_extensions, serials, &mut notes);

    let mut characters = Vec::new();
    let mut free_slots = Vec::from_iter(0..SLOTS);
    for character in &old.characters {
        match admit(data, character, &mut free_slots) {
            Ok((class, slot)) => {
                let name = plan.character_name(&character.id);
                let identity = Identity { name, slot, class };
                let imported = characters::convert(data, character, identity, serials, &mut notes);
                if let Some(membership) = &character.guild {
                    guilds::gather(guilds, &imported, membership, is_banned, &mut notes);
                }
                characters.push(imported);
                if role == Role::Player && data.is_reserved_name(name) {
                    notes.add(Fate::Check, "reserved name", "only staff could choose this name here");
                }
            }
            Err(reason) => {
                notes.turn_to(&character.name, None);
                notes.keep("whole character", reason, character);
            }
        }
    }
    notes.turn_to("", None);
    unlock_classes(data, &old.unlocked_classes, &mut characters, &mut notes);

    let account = ImportedAccount {
        muted_until: old.muted_until(Timestamp::now()),
        source_id: old.id,
        name,
        password_hash,
        role,
        is_banned,
        language,
        characters,
        vault: VaultRecord { zen: vault.zen, items: vault.placed, has_pin: vault_pin.is_some() },
        vault_pin,
        vault_extensions,
        without_room: vault.without_room,
        leftovers: notes.take_leftovers(),
    };
    (account, notes)
}
