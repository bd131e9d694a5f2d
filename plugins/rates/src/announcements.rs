//! Telling players that a scheduled bonus has begun or ended.

use std::collections::BTreeSet;

use devias_world::saving::SavedState;
use devias_world::{PlayerId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::Settings;
use crate::bonus::Bonus;
use crate::words::changed_rates;

/// The names of the bonuses whose beginning this channel has announced, and whose end it has not.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Running(BTreeSet<String>);

impl SavedState for Running {
    const KEY: &str = "rates.running";
    const IS_DATED: bool = true;
}

fn running_now<'s>(world: &World, settings: &'s Settings) -> Vec<&'s Bonus> {
    let now = world.calendar().local_time();
    settings.bonuses.iter().filter(|bonus| bonus.is_announced && bonus.timing.includes(now)).collect()
}

/// Returns whether a player could have the bonus. Its map does not count, since the player can go there.
fn concerns(world: &World, settings: &Settings, bonus: &Bonus, id: PlayerId) -> bool {
    let account = world.player(id).map(|player| player.character().account);
    bonus.is_for(settings.situation(world, account, Some(id)))
}

/// Returns the players who could have the bonus. For one that a reload has removed, that is everyone.
fn audience(world: &World, settings: &Settings, bonus: Option<&Bonus>) -> Vec<PlayerId> {
    let everyone = world.players().map(|(id, _)| id);
    everyone.filter(|id| bonus.is_none_or(|bonus| concerns(world, settings, bonus, *id))).collect()
}

/// Says what a bonus gives, and where.
fn terms(bonus: &Bonus) -> Text {
    let rates = changed_rates(bonus.rates);
    if bonus.maps.is_empty() {
        rates
    } else {
        text!("rates.on_maps", rates = rates, maps = Text::join(&bonus.maps, ", "))
    }
}

/// Announces the bonuses that have ended or begun since the last call.
pub(crate) fn announce_changes(world: &mut World, settings: &Settings) {
    // A state that cannot be read costs at most a repeated notice.
    let before = world.shared_state::<Running>().unwrap_or_default();
    let running = running_now(world, settings);
    let names: BTreeSet<String> = running.iter().map(|bonus| bonus.name.clone()).collect();
    if names == before.0 {
        return;
    }
    for name in before.0.difference(&names) {
        let bonus = settings.bonuses.iter().find(|bonus| bonus.name == *name);
        world.announce(audience(world, settings, bonus), text!("rates.ended", name = Text::phrase(name)));
    }
    for bonus in running.into_iter().filter(|bonus| !before.0.contains(&bonus.name)) {
        let news = text!("rates.begun", name = Text::phrase(&bonus.name), terms = terms(bonus));
        world.announce(audience(world, settings, Some(bonus)), news);
    }
    world.save_shared_state(Running(names)).expect("a list of names can be written as JSON");
}

/// Tells a player who has just entered of the scheduled bonuses that are on.
pub(crate) fn tell_newcomer(world: &mut World, settings: &Settings, player: PlayerId) {
    for bonus in running_now(world, settings) {
        if concerns(world, settings, bonus, player) {
            world.tell_at_length(
                player,
                &text!("rates.is_on", name = Text::phrase(&bonus.name), terms = terms(bonus)),
            );
        }
    }
}
