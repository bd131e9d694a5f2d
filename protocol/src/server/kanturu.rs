//! Kanturu: the Gateway Machine's window, and the battle against Maya and Nightmare.

use std::time::Duration;

use bytes::BytesMut;

use crate::wire::{C1, Writer};

/// How far Kanturu has got. Maya's rounds are counted from 0 to 2.
///
/// A client cannot move while it plays a film. Each stage that is no film, up to [`Self::NightmareDead`], ends any film.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KanturuStage {
    /// Closed, with no opening in sight.
    Shut,
    /// Closed until the next try.
    Closed,
    /// The Gateway lets players in before a round.
    Entry(u8),
    /// A film that ends by itself.
    MayaRises,
    /// A round's monsters.
    Horde(u8),
    /// Maya's hand or hands, after the monsters.
    Hands(u8),
    RoundWon(u8),
    /// A film after which the player falls until the next stage.
    MayaFalls,
    /// The players land on Nightmare's floor.
    Landing,
    /// A film that ends by itself. It draws a Nightmare of its own.
    NightmareRises,
    Nightmare,
    NightmareDead,
    /// The client loads a terrain with the way to Elphis.
    TowerOpen,
    TowerClosing,
}

impl KanturuStage {
    /// The number of Maya's rounds.
    pub const ROUNDS: u8 = 3;

    /// Returns the client's state and its detail.
    fn numbers(self) -> [u8; 2] {
        let of_round = |details: [u8; 3], round: u8| [2, details[usize::from(round.min(2))]];
        match self {
            Self::Shut => [4, 3],
            Self::Closed => [1, 1],
            Self::Entry(round) => of_round([1, 7, 12], round),
            Self::MayaRises => [2, 2],
            Self::Horde(round) => of_round([3, 8, 13], round),
            Self::Hands(round) => of_round([4, 9, 14], round),
            Self::RoundWon(round) => of_round([5, 10, 15], round),
            Self::MayaFalls => [2, 16],
            Self::Landing => [3, 1],
            Self::NightmareRises => [3, 2],
            Self::Nightmare => [3, 3],
            Self::NightmareDead => [3, 4],
            Self::TowerOpen => [4, 1],
            Self::TowerClosing => [4, 2],
        }
    }
}

/// The box with which the Gateway Machine refuses a player. Success has no answer but the change of the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KanturuRefusal {
    Full = 1,
    NoPendant = 2,
    Failed = 3,
    CannotFly = 7,
}

/// What a client is told of Kanturu.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kanturu {
    /// Opens or refreshes the Gateway Machine's window. `left` is shown while it is closed or the tower is open.
    Gateway { stage: KanturuStage, may_enter: bool, players: u8, left: Duration },
    /// Answers the window's Enter button.
    Refused(KanturuRefusal),
    /// The stage, for a client in the tower. It opens the counter during a fight, and closes it otherwise.
    Stage(KanturuStage),
    /// A banner. That of a win shows only between [`KanturuStage::Landing`] and [`KanturuStage::NightmareDead`].
    Outcome { won: bool },
    /// Sets the counter's clock, which then runs by itself.
    TimeLeft(Duration),
    /// Maya's rain of stones, or else her storm. It is only shown.
    MayaRages { with_stones: bool },
    /// The counter's figures.
    Tally { monsters: u8, players: u8 },
}

impl Kanturu {
    /// The most players of a battle. The client's texts count the free places from this.
    pub const PLACES: u8 = 15;

    pub(super) fn encode(&self, out: &mut BytesMut) {
        let signed = |amount: u128| i32::try_from(amount).unwrap_or(i32::MAX).unsigned_abs();
        match *self {
            Self::Gateway { stage, may_enter, players, left } => {
                let [state, detail] = stage.numbers();
                Writer::new(out, C1, &[0xD1, 0x00, state, detail, may_enter.into(), players])
                    .le32(signed(left.as_secs().into()));
            }
            Self::Refused(why) => _ = Writer::new(out, C1, &[0xD1, 0x01, why as u8]),
            Self::Stage(stage) => _ = Writer::new(out, C1, &[0xD1, 0x03]).push(&stage.numbers()),
            Self::Outcome { won } => _ = Writer::new(out, C1, &[0xD1, 0x04, won.into()]),
            Self::TimeLeft(left) => _ = Writer::new(out, C1, &[0xD1, 0x05]).le32(signed(left.as_millis())),
            Self::MayaRages { with_stones } => {
                _ = Writer::new(out, C1, &[0xD1, 0x06, 0, 0, with_stones.into()])
            }
            Self::Tally { monsters, players } => _ = Writer::new(out, C1, &[0xD1, 0x07, monsters, players]),
        }
    }
}
