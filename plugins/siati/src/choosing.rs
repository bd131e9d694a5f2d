//! Which of the running quests a command or a page is about.

use std::sync::Arc;

use devias_world::mini_games::{Match, MiniGameDefinition};
use devias_world::saving::{Owner, SavedState};
use devias_world::{AccountId, GameData, SessionId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::{Quest, Rules};

/// The quest that an account has last looked at or directed.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Watching(Option<SessionId>);

impl SavedState for Watching {
    const KEY: &str = "siati.watching";
}

/// Returns the first definition of a quest that is open now, or else the first of all.
pub(crate) fn first_definition<'d>(
    world: &World,
    data: &'d GameData,
) -> Result<(&'d Arc<MiniGameDefinition>, &'d Rules), Text> {
    let all = data.mini_games.iter().filter_map(|game| Some((game, game.rules::<Rules>()?)));
    all.min_by_key(|(game, _)| !world.is_open(game)).ok_or(text!("core.not_available"))
}

/// Returns the quest that the account watches, if it still runs.
pub(crate) fn watched(world: &World, account: AccountId) -> Option<&Match<Quest>> {
    let Watching(id) = world.state(Owner::Account(account)).ok()?;
    world.matches::<Quest>().find(|quest| Some(quest.id()) == id)
}

/// Makes the account watch this quest, or none.
pub(crate) fn watch(world: &mut World, account: AccountId, id: Option<SessionId>) -> Result<(), Text> {
    if watched(world, account).map(Match::id) != id {
        world.save_state(Owner::Account(account), &Watching(id))?;
    }
    Ok(())
}

/// Returns the quest of this number.
pub(crate) fn numbered(world: &World, number: u16) -> Result<&Match<Quest>, Text> {
    let quest = world.matches::<Quest>().find(|quest| quest.number() == number);
    quest.ok_or(text!("siati.no_such_quest", quest = number))
}

/// Returns the account's own quest. Fails if it has none, or if it named another.
pub(crate) fn own(world: &World, account: AccountId, number: Option<u16>) -> Result<SessionId, Text> {
    let named = number.map(|number| numbered(world, number)).transpose()?;
    match world.match_of::<Quest>(account) {
        Some(own) if named.is_none_or(|named| named.id() == own.id()) => Ok(own.id()),
        Some(own) => Err(text!("siati.on_another", quest = own.number())),
        None if world.matches::<Quest>().next().is_none() => Err(text!("siati.no_quest")),
        None => Err(text!("siati.stranger")),
    }
}

/// Returns the quest to look at: the one that was named, or else the account's own, or else as [`to_direct`].
pub(crate) fn to_look_at(world: &World, account: AccountId, number: Option<u16>) -> Result<SessionId, Text> {
    match world.match_of::<Quest>(account) {
        Some(own) if number.is_none() => Ok(own.id()),
        _ => to_direct(world, account, number),
    }
}

/// Returns the quest that a game master means. Without a number that is their own, the one that they watch, or the only
/// one. Fails if that leaves a doubt.
pub(crate) fn to_direct(world: &World, account: AccountId, number: Option<u16>) -> Result<SessionId, Text> {
    if let Some(number) = number {
        return Ok(numbered(world, number)?.id());
    }
    let own = world.match_of::<Quest>(account);
    let mut candidates: Vec<_> = own.into_iter().chain(watched(world, account)).collect();
    candidates.dedup_by_key(|quest| quest.id());
    if candidates.is_empty() {
        candidates.extend(world.matches::<Quest>());
    }
    match candidates[..] {
        [] => Err(text!("siati.no_quest")),
        [only] => Ok(only.id()),
        _ => {
            let numbers = world.matches::<Quest>().map(Match::number);
            Err(text!("siati.which_quest", quests = Text::join(numbers, ", ")))
        }
    }
}
