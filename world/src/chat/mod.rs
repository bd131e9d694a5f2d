//! Chat, notices and commands.

mod commands;
mod everyone;
mod game_master;
mod moderation;
mod moving;

use devias_protocol::{ChatLine, Name, NoticeStyle, ServerMessage};

pub use commands::{Argument, Arguments, Command, CommandError};

use crate::maps::Entity;
use crate::wording::Unworded;
use crate::{PlayerId, PluginError, Registry, Text, World, text};

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    everyone::register(registry)?;
    moving::register(registry)?;
    moderation::register(registry)?;
    game_master::register(registry)
}

/// Fills as few lines of the blue log as it can. A longer line would run off the screen.
pub(crate) fn pack_lines(pieces: Vec<String>) -> Vec<String> {
    const WIDTH: usize = 120;
    const BETWEEN: &str = "  |  ";
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.len() + BETWEEN.len() + piece.len() <= WIDTH => line.extend([BETWEEN, &piece]),
            _ => lines.extend(textwrap::wrap(&piece, WIDTH).into_iter().map(String::from)),
        }
    }
    lines
}

impl World {
    /// A line in the player's blue log.
    pub fn tell(&mut self, id: PlayerId, text: Text) {
        self.send_unworded([id], Unworded::Notice(NoticeStyle::Blue, text));
    }

    /// As many lines as a story or a clue needs, since the log does not wrap.
    pub fn tell_at_length(&mut self, id: PlayerId, text: &Text) {
        self.send_unworded([id], Unworded::LongNotice(text.clone()));
    }

    /// A golden notice in the middle of these players' screens.
    pub fn announce(&mut self, players: impl IntoIterator<Item = PlayerId>, text: Text) {
        self.send_unworded(players, Unworded::Notice(NoticeStyle::Golden, text));
    }

    pub(crate) fn chat(&mut self, id: PlayerId, line: ChatLine) {
        let prefix = line.as_bytes().first().copied();
        let said = ServerMessage::Chat { sender: self.players[id].name(), line: line.clone() };
        match prefix {
            None => {}
            Some(b'/') => self.visitor(id).into_iter().for_each(|at| self.run_command(at, &line.text()[1..])),
            Some(_) if let Err(reason) = self.check_not_muted(id) => self.tell(id, reason),
            Some(b'~') => self.send_to_each(self.party_of(id), said),
            // Guild, alliance and gens chat would look like the real thing to everyone in view.
            Some(b'@' | b'$') => self.tell(id, text!("core.no_guilds")),
            Some(_) => self.show_all(Entity::Player(id), said),
        }
    }

    /// Without regard to letter case.
    pub fn player_called(&self, name: Name) -> Option<PlayerId> {
        self.players
            .iter()
            .find(|(_, player)| player.name().lowercase() == name.lowercase())
            .map(|(id, _)| id)
    }

    pub(crate) fn whisper(&mut self, id: PlayerId, to: Name, line: ChatLine) {
        if let Err(reason) = self.check_not_muted(id) {
            return self.tell(id, reason);
        }
        match self.player_called(to) {
            Some(receiver) => {
                self.send(receiver, ServerMessage::Whisper { sender: self.players[id].name(), line })
            }
            None => self.send(id, ServerMessage::NobodyToWhisperTo),
        }
    }
}
pub(crate) use everyone::{Posters, Site};
