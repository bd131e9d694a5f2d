//! Guild war and Battle Soccer: two guild masters agree to a match, and fight it with their parties.

mod battle;
mod declaring;
mod guild_score;
mod pitch;
mod rules;
mod soccer;

use devias_world::guilds::GuildEvent;
use devias_world::protocol::{ServerMessage, War, WarAnswer, WarKind};
use devias_world::{
    Argument, Attempt, Command, CommandError, Event, PlayerId, Plugin, PluginError, Registry, SessionId,
    Text, World, text,
};

use crate::battle::Battle;
use crate::rules::Rules;

/// The name of the kind of mini-game that `/war` begins.
pub const WAR: &str = "guild_war";
/// The name of the kind of mini-game that `/battlesoccer` begins.
pub const SOCCER: &str = "battle_soccer";

/// The plugin for guild war and Battle Soccer.
pub struct GuildWars;

impl Plugin for GuildWars {
    fn name(&self) -> &'static str {
        "guild-wars"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        for (kind, command, help) in [
            (WarKind::War, "war", text!("guild-wars.help_war")),
            (WarKind::Soccer, "battlesoccer", text!("guild-wars.help_soccer")),
        ] {
            registry.mini_game_kind(name_of(kind), move |record, game, data| {
                Rules::read(kind, record, game, data)
            })?;
            let command = Command::new(command, help).takes(&[Argument::Word("GUILD")]);
            registry.command(command, move |world, player, arguments| {
                declaring::declare(world, player, kind, &arguments.take::<String>()?);
                Ok(())
            })?;
        }
        registry.packet(WarAnswer::CODE, |world, player, packet| {
            if let Some(answer) = WarAnswer::read(packet) {
                declaring::answer(world, player, answer.accepted);
            }
        })?;
        registry.on_event(hear);
        registry.veto(spare_bystanders);
        registry.command(Command::new("surrender", text!("guild-wars.help_surrender")), |world, player, _| {
            surrender(world, player)
        })
    }
}

/// Returns the name of a kind of mini-game.
fn name_of(kind: WarKind) -> &'static str {
    match kind {
        WarKind::War => WAR,
        WarKind::Soccer => SOCCER,
    }
}

/// Returns the session of the war or the soccer match that the player is in.
fn battle_of(world: &World, player: PlayerId) -> Option<SessionId> {
    let session = world.player(player)?.session()?;
    world.session(session)?.definition().rules::<Rules>().map(|_| session)
}

fn hear(world: &mut World, event: &Event) {
    match *event {
        Event::Arrived(player) => pitch::keep_off_pitches(world, player),
        Event::Guild(GuildEvent::Left { guild, player: Some(player), .. }) => {
            if let Some(session) = battle_of(world, player) {
                world.change_game(session, |battle: &mut Battle, world| {
                    battle.lose_member(world, guild, player)
                });
            }
        }
        _ => {}
    }
}

/// Refuses a fighter's blow at a member of either guild who is not in the match.
///
/// Clients mark the whole other guild as enemies, and strike it without the key that guards against murder. Such a member could
/// otherwise make an outlaw of a fighter by standing in the way, or by leaving the match just before it dies.
fn spare_bystanders(world: &World, attempt: &Attempt) -> Result<(), Text> {
    let Attempt::Attack { player, victim } = *attempt else { return Ok(()) };
    let Some(battle) = battle_of(world, player).and_then(|session| world.game::<Battle>(session)) else {
        return Ok(());
    };
    let is_bystander = world.guild_of(victim).is_some_and(|guild| battle.has_guild(guild.id))
        && battle_of(world, victim) != battle_of(world, player);
    let is_blameless = || {
        !world.is_outlaw(victim)
            && !world.is_in_self_defence(victim)
            && !world.guild_relation(player, victim).is_hostile()
    };
    if is_bystander && is_blameless() { Err(text!("guild-wars.bystander")) } else { Ok(()) }
}

fn surrender(world: &mut World, player: PlayerId) -> Result<(), CommandError> {
    battle_of(world, player).ok_or(text!("guild-wars.not_at_war"))?;
    world.send_out(player);
    Ok(())
}

fn send(world: &mut World, players: impl IntoIterator<Item = PlayerId>, news: War) {
    world.send_to_each(players, ServerMessage::War(news));
}
