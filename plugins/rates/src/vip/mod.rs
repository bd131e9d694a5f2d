//! VIP tiers, which belong to an account for a limited time.
//!
//! Other plugins give time with [`grant`], and check a tier's name in their own data with [`is_tier`]. An admin's tools
//! reach an account that may be offline with a [`Change`].

mod benefits;
mod commands;
mod membership;
mod orders;
mod tiers;

use std::time::Duration;

use devias_world::saving::Owner;
use devias_world::seed::{Complaint, Parser};
use devias_world::{AccountId, GameData, PluginData, PluginError, Registry, Text, World, text};

use crate::Settings;
pub(crate) use benefits::{update_everyone, update_player};
use membership::Membership;
pub use orders::{Change, report, time_left};
pub(crate) use tiers::Tiers;

/// Registers the saved state, the commands and the admins' orders.
pub(crate) fn register(registry: &mut Registry, settings: PluginData<Settings>) -> Result<(), PluginError> {
    registry.saved_state::<Membership>()?;
    registry.account_order(orders::TOPIC, move |world, account, details| {
        let settings = world.data().plugin(settings);
        orders::obey(world, &settings.tiers, account, details)
    })?;
    commands::register(registry, settings)
}

/// Returns whether `rates.toml` has a tier of this name, in any letter case. It is `false` while this plugin is off.
///
/// To call it while your own data is read, list your plugin after this one.
pub fn is_tier(data: &GameData, name: &str) -> bool {
    data.plugin_of_type::<Settings>().is_some_and(|settings| settings.tiers.called(name).is_some())
}

/// Returns a tier's name as `rates.toml` spells it, or says why there is no such tier.
pub fn tier_called(data: &GameData, name: &str) -> Result<String, Complaint> {
    match data.plugin_of_type::<Settings>() {
        Some(settings) => settings.tiers.parse(name),
        None => Err(Complaint::new("VIP tiers need the plugin \"rates\"", "switch it on in devias.toml")),
    }
}

/// Returns the names of all tiers, from the lowest to the highest.
pub fn tier_names(data: &GameData) -> Vec<&str> {
    let tiers = data.plugin_of_type::<Settings>().into_iter().flat_map(|settings| settings.tiers.iter());
    tiers.map(|tier| tier.name.as_str()).collect()
}

/// Returns the name of the tier that an account has now. Returns `None` if it has none, or is not on this channel.
pub fn tier_of(world: &World, account: AccountId) -> Option<&str> {
    let settings = world.data().plugin_of_type::<Settings>()?;
    settings.tiers.of_account(world, account).map(|tier| tier.name.as_str())
}

/// Adds time of a tier to an account, and tells its player once that is saved. No time is ever lost: the highest tier
/// runs first, and the others wait for their turn.
///
/// It is saved in the same checkpoint as whatever else the step changes, so note there that it was given. Fails, and
/// changes nothing, if there is no such tier, if `length` is under a second, or if the account is not on this channel.
pub fn grant(world: &mut World, account: AccountId, tier: &str, length: Duration) -> Result<(), Text> {
    let data = world.data().clone();
    let unknown = || text!("rates.no_such_tier", tier = tier);
    let tiers = &data.plugin_of_type::<Settings>().ok_or_else(unknown)?.tiers;
    let name = &tiers.called(tier).ok_or_else(unknown)?.name;
    add_time(world, tiers, account, name, length)
}

/// Works like [`grant`], but does not check that the tier exists.
fn add_time(
    world: &mut World,
    tiers: &Tiers,
    account: AccountId,
    tier: &str,
    length: Duration,
) -> Result<(), Text> {
    if length < Duration::from_secs(1) {
        return Err(text!("rates.too_short"));
    }
    let mut membership = Membership::load(world, account)?;
    membership.add(world.calendar().instant(), tiers, tier, length).ok_or(text!("rates.too_long"))?;
    save_change(world, account, &membership)?;
    if let Some(player) = world.player_of(account) {
        world.tell(player, text!("rates.received", tier = tier, time = length));
        update_player(world, tiers, player);
    }
    Ok(())
}

/// Takes all of an account's time, of every tier.
fn take_all(world: &mut World, tiers: &Tiers, account: AccountId) -> Result<(), Text> {
    let mut membership = Membership::load(world, account)?;
    membership.clear();
    save_change(world, account, &membership)?;
    if let Some(player) = world.player_of(account) {
        update_player(world, tiers, player);
    }
    Ok(())
}

fn save_change(world: &mut World, account: AccountId, membership: &Membership) -> Result<(), Text> {
    world.save_state(Owner::Account(account), membership)?;
    world.confirm_when_saved();
    Ok(())
}
