//! Keeping what players type in confidence out of a journal. Each secret gets a stand-in that a world treats alike.

use devias_protocol::{
    ChatLine, ClientMessage, Draft, GuildAction, Login, MessengerRequest, Name, Password, Pin,
};
use devias_world::host::{Channel, ConnectionId, Input, RelayMessage, StoreReply};
use sha2::{Digest, Sha256};

/// MuMain sends no more than this of a password that confirms deleting a character, and a world accepts that.
const SHORT_CODE: usize = 10;

pub(super) struct Secrets {
    /// It is never written anywhere, so a stand-in cannot be used to test guesses of a password.
    key: [u8; 32],
}

impl Secrets {
    pub fn new() -> Secrets {
        Secrets { key: rand::random() }
    }

    /// Returns what to record in the input's place, or `None` if it holds no secret.
    pub fn blot_out(&self, input: &Input, channel: &Channel) -> Option<Input> {
        if let Input::Relay(from, message) = input {
            let mut message = blot_relayed(message, "@@".len());
            if let RelayMessage::Messenger(news) = &mut message {
                news.blot(channel.reads_chat());
            }
            return Some(Input::Relay(*from, message));
        }
        if let Input::Store(StoreReply::MessengerRead(reading)) = input {
            return Some(Input::Store(StoreReply::MessengerRead(reading.blotted())));
        }
        let Input::Request(connection, request) = input else { return None };
        let request = match request {
            // The store checks the name and the password, and its verdict is an input of its own. The name is left
            // out because people type their passwords there by mistake.
            ClientMessage::Login(login) => ClientMessage::Login(Login {
                account: Name::default(),
                password: self.stand_in(*connection, &login.password, true),
                version: login.version,
            }),
            ClientMessage::DeleteCharacter { name, code } => {
                let is_long = code.as_bytes().len() > SHORT_CODE;
                ClientMessage::DeleteCharacter {
                    name: *name,
                    code: self.stand_in(*connection, code, is_long),
                }
            }
            // The store judges these too. A world only looks at whether a new PIN has four digits.
            ClientMessage::UnlockVault(_) => ClientMessage::UnlockVault(Pin(0)),
            ClientMessage::SetVaultPin { pin, password } => ClientMessage::SetVaultPin {
                pin: Pin(if pin.is_valid() { 0 } else { u16::MAX }),
                password: self.stand_in(*connection, password, true),
            },
            ClientMessage::RemoveVaultPin(password) => {
                ClientMessage::RemoveVaultPin(self.stand_in(*connection, password, true))
            }
            ClientMessage::Guild(GuildAction::Remove { name, code }) => {
                let code = self.stand_in(*connection, code, code.as_bytes().len() > SHORT_CODE);
                ClientMessage::Guild(GuildAction::Remove { name: *name, code })
            }
            ClientMessage::Chat(line) => ClientMessage::Chat(blot(line, channel.bytes_read_of_chat(line))),
            ClientMessage::Whisper { to, line } if !channel.reads_chat() => {
                ClientMessage::Whisper { to: *to, line: blot(line, 0) }
            }
            ClientMessage::Messenger(MessengerRequest::SendLetter(draft)) if !channel.reads_chat() => {
                let blotted = Draft { title: draft.title.blotted(), text: draft.text.blotted(), ..**draft };
                ClientMessage::Messenger(MessengerRequest::SendLetter(Box::new(blotted)))
            }
            // A packet that the protocol does not know may carry a password.
            ClientMessage::Other { code, .. } if !channel.reads_packet(*code) => {
                ClientMessage::Other { code: *code, packet: Vec::new() }
            }
            _ => return None,
        };
        Some(Input::Request(*connection, request))
    }

    /// A world compares a deletion code with the connection's password, and with that password's first ten bytes. So the
    /// first half of a stand-in depends on those bytes alone, and the second half on all of them.
    fn stand_in(&self, connection: ConnectionId, password: &Password, has_second_half: bool) -> Password {
        let half = |bytes: &[u8]| {
            let keyed = Sha256::new_with_prefix(self.key).chain_update(connection.0.to_le_bytes());
            hex::encode(&keyed.chain_update(bytes).finalize()[..SHORT_CODE / 2])
        };
        let bytes = password.as_bytes();
        let mut stand_in = half(&bytes[..bytes.len().min(SHORT_CODE)]);
        if has_second_half {
            stand_in += &half(bytes);
        }
        Password::new(&stand_in).expect("twenty hexadecimal digits are a password")
    }
}

/// Returns the message without the words that a player has typed. Up to `most_marks` of the marks that choose who
/// hears a line stay.
pub(super) fn blot_relayed(message: &RelayMessage, most_marks: usize) -> RelayMessage {
    let mut message = message.clone();
    if let Some(line) = message.typed_line() {
        let marks = line.as_bytes().iter().take(most_marks).take_while(|mark| b"~@$".contains(mark)).count();
        *line = blot(line, marks);
    }
    message
}

/// Keeps the first `kept` bytes, and replaces each other character by a mark of as many bytes.
fn blot(line: &ChatLine, kept: usize) -> ChatLine {
    const MARKS: [char; 4] = ['*', '·', '•', '🞄'];
    let (start, rest) = line.text().split_at(kept);
    let marks = rest.chars().map(|character| MARKS[character.len_utf8() - 1]);
    ChatLine::new(start.chars().chain(marks).collect::<String>())
}

#[cfg(test)]
mod tests {
    use devias_world::GameSource;
    use devias_world::seed::SeedFiles;
    use devias_world::testkit::Kit;

    use super::*;

    #[test]
    fn what_is_recorded_of_a_pin_does_not_depend_on_its_digits() {
        let mut files = SeedFiles::built_in_from(env!("CARGO_MANIFEST_DIR").as_ref()).unwrap();
        files.keep_mini_games(&[]);
        let kit = Kit::new(GameSource { files, ..GameSource::default() }.load().unwrap());
        let secrets = Secrets::new();
        let recorded = |pin| {
            let set = ClientMessage::SetVaultPin { pin, password: Password::new("secret").unwrap() };
            [set, ClientMessage::UnlockVault(pin)].map(|request| {
                let blotted = secrets.blot_out(&Input::Request(ConnectionId(1), request), kit.channel());
                serde_json::to_string(&blotted.unwrap()).unwrap()
            })
        };
        assert_eq!(recorded(Pin(4821)), recorded(Pin(77)));
    }
}
