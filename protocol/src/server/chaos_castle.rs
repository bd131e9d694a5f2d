//! Chaos Castle's boxes, its clock and its floor.

use std::time::Duration;

use bytes::BytesMut;

use crate::wire::{C1, Writer};

/// What a client is told of Chaos Castle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChaosCastle {
    /// The box that using the ticket opens. Its OK button asks to enter. `entered` is shown only if there is no wait.
    Opening { wait: Duration, entered: u8 },
    /// The answer to that button.
    Entry(ChaosCastleEntry),
    /// Starts the music.
    Begins,
    /// The clock and the tally. The client does not count down by itself.
    State { left: Duration, living: u16, of: u16 },
    /// Takes the clock away, and stops the music.
    Ends,
    /// An edge falls, counted from 0 for the outermost. The client shows that only if a tally of at most 6 above that
    /// edge's figure in [`Self::EDGES_FALL_AT`] has been on its screen.
    EdgeFalls(u8),
    /// The box at the end.
    Outcome { won: bool, experience: u32, monsters_killed: u16, players_killed: u16 },
}

/// Closes the client's windows, and shows a box for all but the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChaosCastleEntry {
    Entered = 0,
    NotOpen = 2,
    Full = 5,
    FeeMissing = 7,
    Outlaw = 8,
}

impl ChaosCastle {
    /// How many are left when each edge falls. The client has these figures too, and marks an edge shortly before.
    pub const EDGES_FALL_AT: [u16; 3] = [40, 30, 20];

    pub(super) fn encode(&self, out: &mut BytesMut) {
        match *self {
            Self::Opening { wait, entered } => {
                let minutes = u16::try_from(wait.as_millis().div_ceil(60_000)).unwrap_or(u16::MAX);
                let [high, low] = minutes.to_be_bytes();
                Writer::new(out, C1, &[0x91, 4, high, entered, low]);
            }
            Self::Entry(result) => _ = Writer::new(out, C1, &[0xAF, 0x01, result as u8]),
            Self::Begins => _ = Writer::new(out, C1, &[0x9B, 5]).pad(13),
            Self::State { left, living, of } => {
                Writer::new(out, C1, &[0x9B, 6])
                    .le16(super::whole_seconds(left))
                    .le16(of)
                    .le16(living)
                    .pad(13);
            }
            Self::Ends => _ = Writer::new(out, C1, &[0x9B, 7]).pad(13),
            Self::EdgeFalls(edge) => _ = Writer::new(out, C1, &[0x9B, 8 + edge.min(2)]).pad(13),
            // The row is that of the other events, with the kills where those have points and Zen. Its name is not shown.
            Self::Outcome { won, experience, monsters_killed, players_killed } => {
                Writer::new(out, C1, &[0x93, won.into(), 254])
                    .push(&[0; 12])
                    .le32(monsters_killed.into())
                    .le32(experience)
                    .le32(players_killed.into());
            }
        }
    }
}
