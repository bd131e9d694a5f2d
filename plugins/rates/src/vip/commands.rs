//! `/vip`, and the game masters' commands that give, take and show an account's time.

use devias_world::Argument::{Phrase, Word};
use devias_world::protocol::Name;
use devias_world::rates::Rates;
use devias_world::{
    AccountId, Arguments, Command, CommandError, PlayerId, PluginData, PluginError, Registry, Role, Text,
    World, text,
};

use super::membership::Membership;
use super::tiers::Tiers;
use crate::Settings;
use crate::words::changed_rates;

type Handler = fn(&mut World, &Tiers, PlayerId, &mut Arguments) -> Result<(), CommandError>;

pub(super) fn register(registry: &mut Registry, settings: PluginData<Settings>) -> Result<(), PluginError> {
    let mut add = |command, run: Handler| {
        registry.command(command, move |world, player, arguments| {
            let settings = world.data().plugin(settings);
            run(world, &settings.tiers, player, arguments)
        })
    };
    let for_staff = |name, help| Command::new(name, help).only_for(Role::GameMaster);
    add(Command::new("vip", text!("rates.help_vip")), show_own)?;
    add(for_staff("vip show", text!("rates.help_show")).takes(&[Word("NAME")]), show)?;
    let terms = [Word("NAME"), Phrase("TIER"), Word("LENGTH")];
    add(for_staff("vip give", text!("rates.help_give")).takes(&terms), give)?;
    add(for_staff("vip take", text!("rates.help_take")).takes(&[Word("NAME")]), take)
}

/// Reads a character's name, and returns its account. Fails if that character is not in the world on this channel.
fn account_named(world: &World, arguments: &mut Arguments) -> Result<AccountId, CommandError> {
    let typed: String = arguments.take()?;
    let found = Name::new(&typed).and_then(|name| world.player(world.player_called(name)?));
    Ok(found.ok_or(text!("rates.not_online", name = typed))?.character().account)
}

/// Tells `reader` how much time an account has left.
fn tell_time_left(world: &mut World, reader: PlayerId, account: AccountId) -> Result<(), Text> {
    for line in Membership::load(world, account)?.lines(world.calendar().instant()) {
        world.tell(reader, line);
    }
    Ok(())
}

fn show_own(world: &mut World, tiers: &Tiers, id: PlayerId, _: &mut Arguments) -> Result<(), CommandError> {
    let Some(account) = world.player(id).map(|player| player.character().account) else { return Ok(()) };
    tell_time_left(world, id, account)?;
    let Some(tier) = tiers.of_account(world, account) else { return Ok(()) };
    let mut benefits = Vec::new();
    if tier.rates != Rates::ONE {
        benefits.push(changed_rates(tier.rates));
    }
    if !tier.stats.is_empty() {
        benefits.push(text!("rates.better_stats"));
    }
    if let Some(buff) = &tier.buff {
        benefits.push(text!("rates.buff", buff = buff.name()));
    }
    if !benefits.is_empty() {
        let line = text!("rates.benefits", tier = tier.name, benefits = Text::join(benefits, ", "));
        world.tell_at_length(id, &line);
    }
    Ok(())
}

fn show(world: &mut World, _: &Tiers, id: PlayerId, arguments: &mut Arguments) -> Result<(), CommandError> {
    let account = account_named(world, arguments)?;
    Ok(tell_time_left(world, id, account)?)
}

fn give(
    world: &mut World,
    tiers: &Tiers,
    id: PlayerId,
    arguments: &mut Arguments,
) -> Result<(), CommandError> {
    let account = account_named(world, arguments)?;
    let tier = arguments.take_as(tiers)?;
    super::add_time(world, tiers, account, &tier, arguments.take()?)?;
    Ok(tell_time_left(world, id, account)?)
}

fn take(
    world: &mut World,
    tiers: &Tiers,
    id: PlayerId,
    arguments: &mut Arguments,
) -> Result<(), CommandError> {
    let account = account_named(world, arguments)?;
    super::take_all(world, tiers, account)?;
    Ok(tell_time_left(world, id, account)?)
}
