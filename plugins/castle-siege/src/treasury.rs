//! The castle's Zen, and the rates that fill it.
//!
//! Every channel adds to one number, in the checkpoint in which a player pays. Only the siege's channel takes from it. Its
//! copy can lack the others' latest additions and nothing else, so it never pays out more than there is.

use devias_world::guilds::GuildRank;
use devias_world::protocol::{CastleRefusal, Finances, Levy, Zen};
use devias_world::saving::Recipient;
use devias_world::{PlayerId, World, text};

use crate::reign::Reign;
use crate::requests::Refusal;
use crate::settings::Settings;
use crate::{saved, seat, watch};

const NAME: &str = "treasury";
/// A delivery waits until the purse has room for all of it, so a treasury is sent in parts.
const LARGEST_PART: u64 = 500_000_000;
const MOST_PARTS: u64 = 40;

/// Returns the Zen in the treasury, as this channel knows it.
pub fn treasury(world: &World) -> u64 {
    saved::load(world, NAME)
}

fn add(world: &mut World, zen: i64) -> bool {
    let key = saved::key(world, NAME);
    let result = world.add_to_server_value(&key, zen);
    result.inspect_err(|error| tracing::error!("the castle's treasury cannot be saved: {error}")).is_ok()
}

/// Adds what a player has paid in this step.
pub(crate) fn deposit(world: &mut World, zen: Zen) {
    if zen > Zen(0) {
        add(world, zen.0.into());
    }
}

/// Sends the lord of a reign that has just ended what it has left, if the settings say so.
pub(crate) fn hand_over(world: &mut World, ended: &Reign) {
    let lord = ended.guild(world).and_then(|guild| guild.master()).copied();
    let Some(lord) = lord.filter(|_| Settings::of(world.data()).treasury.goes_to_loser) else { return };
    let to = Recipient { account: lord.account, character: Some(lord.character) };
    for _ in 0..MOST_PARTS {
        let part = treasury(world).min(LARGEST_PART) as u32;
        if part == 0 || !add(world, -i64::from(part)) {
            break;
        }
        world.send_goods(to, Zen(part), &[], text!("castle-siege.treasury_sent"));
    }
}

/// Returns the reign if this player is its lord and may change it here.
pub(crate) fn check_lord(world: &World, player: PlayerId) -> Result<Reign, Refusal<CastleRefusal>> {
    let reign = Reign::of(world);
    if !reign.is_lord(world, player) {
        return Err(Refusal::with(CastleRefusal::NotAllowed, text!("castle-siege.only_lord")));
    }
    seat::check_siege_channel(world)?;
    Ok(reign)
}

pub(crate) fn finances(world: &World, player: PlayerId) -> Result<Finances, Refusal<CastleRefusal>> {
    let reign = Reign::of(world);
    if reign.rank_of(world, player) < Some(GuildRank::Assistant) {
        return Err(CastleRefusal::NotAllowed.into());
    }
    Ok(Finances { mix_tax: reign.mix_tax, shop_tax: reign.shop_tax, treasury: treasury(world) })
}

pub(crate) fn set_levy(
    world: &mut World,
    player: PlayerId,
    levy: Levy,
    value: u32,
) -> Result<(Levy, u32), Refusal<CastleRefusal>> {
    let mut reign = check_lord(world, player)?;
    let settings = Settings::of(world.data());
    let most = match levy {
        Levy::MixTax => u32::from(settings.treasury.max_mix_tax),
        Levy::ShopTax => u32::from(settings.treasury.max_shop_tax),
        Levy::TrialsFee => settings.trials.max_fee.0,
    };
    if value > most {
        return Err(text!("castle-siege.at_most", most = most).into());
    }
    match levy {
        Levy::MixTax => reign.mix_tax = value as u8,
        Levy::ShopTax => reign.shop_tax = value as u8,
        Levy::TrialsFee => reign.trials_fee = value,
    }
    if !reign.save(world) {
        return Err(CastleRefusal::Failed.into());
    }
    watch::levy_taxes(world, &reign);
    world.confirm_when_saved();
    Ok((levy, value))
}

/// Moves Zen into the lord's purse, and returns what is left.
pub(crate) fn withdraw(world: &mut World, player: PlayerId, zen: Zen) -> Result<u64, Refusal<CastleRefusal>> {
    check_lord(world, player)?;
    let held = treasury(world);
    if u64::from(zen.0) > held {
        return Err(text!("castle-siege.treasury_holds", zen = Zen(held as u32)).into());
    }
    if !add(world, -i64::from(zen.0)) {
        return Err(CastleRefusal::Failed.into());
    }
    if world.give_zen(player, zen, "castle treasury").is_err() {
        deposit(world, zen);
        return Err(text!("castle-siege.purse_full").into());
    }
    Ok(treasury(world))
}
