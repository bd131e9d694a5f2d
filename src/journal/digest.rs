//! Running digests of what one world has put out. They notice accidents, and are no defence against forgery.

use std::fmt::{self, Write};

use bytes::BytesMut;
use crc32fast::Hasher;
use devias_protocol::{Dialect, ServerMessage};
use devias_world::host::{Checkpoint, Output, StoreRequest};

use super::entry::Outcome;
use super::secrets::blot_relayed;

#[derive(Default)]
pub(super) struct Digests {
    output: Hasher,
    checkpoints: Hasher,
    /// These two keep their room from one use to the next.
    packets: BytesMut,
    text: String,
}

impl Digests {
    /// It leaves out all that the journal [blots out](super::secrets), since a digest would help to guess it.
    pub fn add_output(&mut self, output: &Output) {
        match output {
            Output::Send { to, message } => {
                for connection in to {
                    self.output.update(&connection.0.to_le_bytes());
                }
                self.add_message(message);
            }
            Output::Store(StoreRequest::Authenticate { connection, .. }) => {
                self.add_text(format_args!("authenticate {}", connection.0));
            }
            Output::Relay(message) => self.add_text(format_args!("{:?}", blot_relayed(message, 0))),
            other => self.add_text(format_args!("{other:?}")),
        }
    }

    fn add_message(&mut self, message: &ServerMessage) {
        match message {
            ServerMessage::Chat { sender, line } => {
                self.add_text(format_args!("{sender} says {} bytes", line.as_bytes().len()));
            }
            ServerMessage::Whisper { sender, line } => {
                self.add_text(format_args!("{sender} whispers {} bytes", line.as_bytes().len()));
            }
            // Its texts and tickets print only their size, if anything.
            ServerMessage::Messenger(change) => self.add_text(format_args!("{change:?}")),
            _ => {
                self.packets.clear();
                // MuMain's packets are the wider ones, and their text is UTF-8.
                message.encode(Dialect::Extended, &mut self.packets);
                self.output.update(&self.packets);
            }
        }
    }

    fn add_text(&mut self, words: fmt::Arguments) {
        self.output.update(written(&mut self.text, words));
    }

    /// Ends a step, which may have taken a checkpoint.
    pub fn finish_step(&mut self, checkpoint: Option<&Checkpoint>) -> Outcome {
        let checkpoints = checkpoint.map(|checkpoint| {
            self.checkpoints.update(written(&mut self.text, format_args!("{checkpoint:?}")));
            self.checkpoints.clone().finalize()
        });
        Outcome::Done { output: self.output.clone().finalize(), checkpoints }
    }
}

fn written<'t>(text: &'t mut String, words: fmt::Arguments) -> &'t [u8] {
    text.clear();
    // Writing to a string cannot fail.
    _ = text.write_fmt(words);
    text.as_bytes()
}
