//! Entry by one of the client's windows that have a button for each level of a ticket.

use devias_protocol::{ServerMessage, Tournament, TournamentEntry};

use crate::games::EntryRefusal;
use crate::kernel::{PlayerId, Role};
use crate::plugins::{Command, PluginError, Registry, World};
use crate::text;

impl Registry {
    /// Makes the window's NPC let players into the games of this kind, each by its `entry.ticket_level`, and makes
    /// using a ticket say when they open.
    pub fn tournament(&mut self, tournament: Tournament, kind: &'static str) -> Result<(), PluginError> {
        let window = tournament.window();
        self.npc_window(window, move |world, player, _| world.open_window(player, window, 0))?;
        self.packet(tournament.entry_code(), move |world, player, packet| {
            enter(world, player, tournament, kind, tournament.level_asked_for(packet))
        })?;
        self.packet(tournament.question_code(), move |world, player, _| {
            let games = world.data().dungeons().filter(|game| game.kind == kind);
            match games.filter_map(|game| world.opens_in(game)).min() {
                Some(wait) => world.send(player, ServerMessage::TournamentOpensIn(tournament, wait)),
                None => world.tell(player, text!("core.not_available")),
            }
        })
    }
}

fn enter(world: &mut World, player: PlayerId, tournament: Tournament, kind: &str, level: Option<u8>) {
    let games = world.data().dungeons().filter(|game| game.kind == kind && game.entry.ticket_level == level);
    let Some(game) =
        games.min_by_key(|game| (world.check_entry(player, game).is_err(), !world.is_open(game))).cloned()
    else {
        world.send(player, ServerMessage::TournamentEntry(tournament, TournamentEntry::NotOpen));
        return world.tell(player, text!("core.not_available"));
    };
    let verdict = world.check_entry(player, &game);
    let answer = match verdict {
        Ok(()) => Some(TournamentEntry::Entered),
        Err(EntryRefusal::TicketMissing(..)) => Some(TournamentEntry::WrongTicket),
        Err(EntryRefusal::Closed(_) | EntryRefusal::PartyHasBegun) => Some(TournamentEntry::NotOpen),
        Err(EntryRefusal::LevelTooHigh(_)) => Some(TournamentEntry::LevelTooHigh),
        Err(EntryRefusal::LevelTooLow(_) | EntryRefusal::MastersOnly) => Some(TournamentEntry::LevelTooLow),
        Err(EntryRefusal::Full) => Some(TournamentEntry::Full),
        Err(EntryRefusal::Outlaw) => Some(TournamentEntry::Outlaw),
        // The client has no true box for the others.
        Err(_) => None,
    };
    if let Some(answer) = answer {
        world.send(player, ServerMessage::TournamentEntry(tournament, answer));
    }
    if let Err(refusal) = verdict.and_then(|()| world.enter_mini_game(player, &game)) {
        world.tell(player, refusal.text(world.data()));
    }
}

impl Registry {
    /// Adds a game master's command, such as `/startbc`, that opens all games of a kind.
    pub fn start_command(&mut self, name: &'static str, kind: &'static str) -> Result<(), PluginError> {
        self.command(
            Command::new(name, text!("core.help_event_start")).only_for(Role::GameMaster),
            move |world, _, _| {
                let games: Vec<_> =
                    world.data().dungeons().filter(|game| game.kind == kind).cloned().collect();
                if let Some(game) = games.first()
                    && games.iter().all(|game| crate::games::is_closed(&world.cx, game))
                {
                    let game = crate::kernel::texts::Text::phrase(&game.series);
                    return Err(text!("moderation.event_closed", game = game).into());
                }
                crate::games::open_doors(&mut world.cx, &games);
                if games.is_empty() { Err(text!("core.not_available").into()) } else { Ok(()) }
            },
        )
    }
}
