//! Guild war and Battle Soccer: two guild masters agree to a match, and fight it with their parties.

mod battle;
mod declaring;
mod guild_score;
mod pitch;
mod rules;
mod soccer;
mod sparing;

use devias_world::guilds::GuildEvent;
use devias_world::protocol::{ServerMessage, War, WarAnswer, WarKind};
use devias_world::{
    Argument, Command, CommandError, Event, PlayerId, Plugin, PluginError, Registry, SessionId, World, text,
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
        registry.memory::<sparing::Truces>();
        registry.veto(sparing::spare);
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

fn surrender(world: &mut World, player: PlayerId) -> Result<(), CommandError> {
    battle_of(world, player).ok_or(text!("guild-wars.not_at_war"))?;
    world.send_out(player);
    Ok(())
}

fn send(world: &mut World, players: impl IntoIterator<Item = PlayerId>, news: War) {
    world.send_to_each(players, ServerMessage::War(news));
}
