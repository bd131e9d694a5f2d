//! `/events`, and the game masters' `/event start` and `/event stop`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::MiniGameDefinition;
use crate::Argument::Phrase;
use crate::seed::Complaint;
use crate::{Command, CommandError, GameData, PlayerId, PluginError, Registry, Role, World, text};

/// A client's log holds six lines.
const LISTED: usize = 6;

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.command(Command::new("events", text!("core.help_events")), |world, player, _| {
        list(world, player);
        Ok(())
    })?;
    let order = |name, help| Command::new(name, help).only_for(Role::GameMaster).takes(&[Phrase("GAME")]);
    registry.command(order("event start", text!("core.help_event_start")), |world, _, arguments| {
        let games = world.data.dungeons_called(&arguments.take::<String>()?);
        world.open_doors(&games.map_err(|complaint| CommandError::Argument("GAME", complaint))?);
        Ok(())
    })?;
    registry.command(order("event stop", text!("core.help_event_stop")), |world, player, arguments| {
        let name = arguments.take::<String>()?;
        let games = world
            .data
            .dungeons_called(&name)
            .map_err(|complaint| CommandError::Argument("GAME", complaint))?;
        games.iter().for_each(|game| world.call_off(game));
        world.tell(player, text!("core.event_called_off", game = name));
        Ok(())
    })
}

impl Registry {
    /// Adds a game master's command, such as `/startbc`, that opens all games of a kind.
    pub fn start_command(&mut self, name: &'static str, kind: &'static str) -> Result<(), PluginError> {
        self.command(
            Command::new(name, text!("core.help_event_start")).only_for(Role::GameMaster),
            move |world, _, _| {
                let games: Vec<_> = world.data.dungeons().filter(|game| game.kind == kind).cloned().collect();
                world.open_doors(&games);
                if games.is_empty() { Err(text!("core.not_available").into()) } else { Ok(()) }
            },
        )
    }
}

impl GameData {
    /// The games that are played in sessions, as opposed to tables and puzzles.
    pub fn dungeons(&self) -> impl Iterator<Item = &Arc<MiniGameDefinition>> {
        self.mini_games
            .iter()
            .filter(|game| game.rules.as_ref().is_some_and(|rules| rules.for_sessions.is_some()))
    }

    /// The one with this id or name, or all of this series.
    pub fn dungeons_called(&self, name: &str) -> Result<Vec<Arc<MiniGameDefinition>>, Complaint> {
        fn names(game: &Arc<MiniGameDefinition>) -> [&str; 3] {
            [&game.id, &game.name, &game.series]
        }
        let is_meant = |game: &&Arc<_>| names(game).iter().any(|own| own.eq_ignore_ascii_case(name));
        let games: Vec<_> = self.dungeons().filter(is_meant).cloned().collect();
        if games.is_empty() {
            return Err(Complaint::unknown("event", name, self.dungeons().flat_map(names), "see /events"));
        }
        Ok(games)
    }
}

impl World {
    /// Each series of dungeons with the time until it opens, which is zero while it is open. The soonest comes first.
    pub fn coming_events(&self) -> Vec<(String, std::time::Duration)> {
        let mut soonest = BTreeMap::new();
        for (game, wait) in self.data.dungeons().filter_map(|game| Some((game, self.opens_in(game)?))) {
            soonest.entry(game.series.clone()).and_modify(|least| *least = wait.min(*least)).or_insert(wait);
        }
        let mut soonest: Vec<_> = soonest.into_iter().collect();
        soonest.sort_by_key(|(_, wait)| *wait);
        soonest
    }
}

fn list(world: &mut World, player: PlayerId) {
    let soonest = world.coming_events();
    if soonest.is_empty() {
        world.tell(player, text!("core.no_events"));
    }
    for (name, wait) in soonest.into_iter().take(LISTED) {
        let coming = text!("core.event_coming", game = name, time = wait);
        world.tell(player, if wait.is_zero() { text!("core.event_is_open", game = name) } else { coming });
    }
}
