//! The `[[game]]` definitions of slots, blackjack, roulette and the heist: their hours, entry rules and limits.

use std::ops::RangeInclusive;
use std::sync::Arc;

use devias_world::mini_games::{EntryRefusal, MiniGameDefinition};
use devias_world::seed::Record;
use devias_world::{AccountId, PluginError, Text, World, text};

use crate::Desk;
use crate::cookies::Cookies;

pub(crate) const SLOTS: &str = "slots";
pub(crate) const BLACKJACK: &str = "blackjack";
pub(crate) const ROULETTE: &str = "roulette";
pub(crate) const HEIST: &str = "heist";

/// One game's own limits on a wager, within those of the whole Saucer. They hold for All-In too.
struct Limits {
    least: Option<Cookies>,
    most: Option<Cookies>,
}

impl Limits {
    fn read(record: &Record) -> Limits {
        let least = record.optional("least_wager");
        let most = record.optional("most_wager");
        let is_sound = most.is_none_or(|most| least.unwrap_or(Cookies(1)) <= most);
        record.require(
            is_sound,
            "most_wager",
            "no wager would be allowed",
            "raise it, or lower `least_wager`",
        );
        Limits { least, most }
    }
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    for kind in [SLOTS, BLACKJACK, ROULETTE] {
        desk.registry.plain_kind(kind, |record, _, _| Limits::read(record))?;
    }
    desk.registry.plain_kind(HEIST, |_, _, _| ())
}

/// The first definition of this kind that would let the account play now. Nothing is taken yet.
pub(crate) fn admitting(
    world: &World,
    account: AccountId,
    kind: &str,
) -> Result<Arc<MiniGameDefinition>, EntryRefusal> {
    let mut refusal = EntryRefusal::Closed(None);
    for game in world.data().mini_games.iter().filter(|game| game.kind == kind) {
        match world.check_admission(account, game) {
            Ok(()) => return Ok(game.clone()),
            // The refusal of a definition that is open says more than that another is closed.
            Err(reason) if matches!(refusal, EntryRefusal::Closed(_)) => refusal = reason,
            Err(_) => {}
        }
    }
    Err(refusal)
}

/// Returns the wagers that a game takes by its own limits.
pub(crate) fn limits(definition: &MiniGameDefinition) -> RangeInclusive<Cookies> {
    let limits = definition.rules::<Limits>();
    let least = limits.and_then(|limits| limits.least).unwrap_or(Cookies(0));
    least..=limits.and_then(|limits| limits.most).unwrap_or(Cookies(u64::MAX))
}

pub(crate) fn check_limits(definition: &MiniGameDefinition, wager: Cookies) -> Result<(), Text> {
    match definition.rules() {
        Some(Limits { least: Some(least), .. }) if wager < *least => {
            Err(text!("saucer.least_wager", least = least))
        }
        Some(Limits { most: Some(most), .. }) if wager > *most => {
            Err(text!("saucer.most_wager", most = most))
        }
        _ => Ok(()),
    }
}
