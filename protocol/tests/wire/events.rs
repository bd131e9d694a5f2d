//! The packets of the dungeons and of Kanturu.

use std::time::Duration;

use devias_protocol::Dialect::Extended;
use devias_protocol::ServerMessage as M;
use devias_protocol::*;

use crate::name;
use crate::replies::writes;

/// Laid out by the client's structs; no recording has these.
#[test]
fn the_other_events_packets_have_the_clients_layouts() {
    let left = Duration::from_secs(600);
    let ann = ObjectId(0x0201);
    let row = ScoreRow { name: name("Ann"), points: -300, experience: 0x1234, zen: Zen(10_000) };
    let row_bytes = "41 6E 6E 00 00 00 00 00 00 00 00 00 D4 FE FF FF 34 12 00 00 10 27 00 00";
    let clock = Doppelganger::Clock { left, map: MapId(65), players: vec![(ann, GaugePosition(22))] };
    let state =
        CastleState { phase: CastlePhase::BeyondGate, left, kills: 3, kills_needed: 40, bearer: None };
    for dialect in Dialect::ALL {
        for (message, packet) in [
            (M::Doppelganger(Doppelganger::Entry(DoppelgangerEntry::Outlaw)), "C1 05 BF 0E 03"),
            (M::Doppelganger(Doppelganger::IceWalker(Some(GaugePosition(7)))), "C1 06 BF 11 00 07"),
            (
                M::Kanturu(Kanturu::Gateway {
                    stage: KanturuStage::TowerOpen,
                    may_enter: true,
                    players: 7,
                    left: Duration::from_hours(23),
                }),
                "C1 0C D1 00 04 01 01 07 70 43 01 00",
            ),
            (M::Kanturu(Kanturu::Refused(KanturuRefusal::CannotFly)), "C1 05 D1 01 07"),
            (M::Kanturu(Kanturu::Stage(KanturuStage::Entry(1))), "C1 06 D1 03 02 07"),
            (M::Kanturu(Kanturu::Stage(KanturuStage::Hands(2))), "C1 06 D1 03 02 0E"),
            (M::Kanturu(Kanturu::Outcome { won: true }), "C1 05 D1 04 01"),
            (M::Kanturu(Kanturu::TimeLeft(Duration::from_mins(15))), "C1 08 D1 05 A0 BB 0D 00"),
            (M::Kanturu(Kanturu::MayaRages { with_stones: true }), "C1 07 D1 06 00 00 01"),
            (M::Kanturu(Kanturu::Tally { monsters: 40, players: 15 }), "C1 06 D1 07 28 0F"),
            (M::Doppelganger(Doppelganger::IceWalker(None)), "C1 06 BF 11 01 00"),
            (M::Doppelganger(clock.clone()), "C1 0C BF 12 58 02 01 00 01 02 41 16"),
            (
                M::Doppelganger(Doppelganger::Outcome(DoppelgangerOutcome::Overrun)),
                "C1 0C BF 13 02 00 00 00 00 00 00 00",
            ),
            (M::Doppelganger(Doppelganger::Through { count: 1, limit: 3 }), "C1 06 BF 14 03 01"),
            (M::TournamentEntry(Tournament::DevilSquare, TournamentEntry::Outlaw), "C1 04 90 06"),
            (M::TournamentEntry(Tournament::BloodCastle, TournamentEntry::Outlaw), "C1 04 9A 07"),
            (M::TournamentOpensIn(Tournament::BloodCastle, Duration::from_secs(61)), "C1 07 91 02 02 00 00"),
            (
                M::ChaosCastle(ChaosCastle::Opening { wait: Duration::from_mins(300), entered: 7 }),
                "C1 07 91 04 01 07 2C",
            ),
            (M::ChaosCastle(ChaosCastle::Entry(ChaosCastleEntry::FeeMissing)), "C1 05 AF 01 07"),
            (
                M::ChaosCastle(ChaosCastle::State { left: Duration::from_mins(10), living: 41, of: 100 }),
                "C1 0D 9B 06 58 02 64 00 29 00 00 00 00",
            ),
            (M::ChaosCastle(ChaosCastle::EdgeFalls(2)), "C1 0D 9B 0A 00 00 00 00 00 00 00 00 00"),
            (
                M::ChaosCastle(ChaosCastle::Outcome {
                    won: true,
                    experience: 3,
                    monsters_killed: 2,
                    players_killed: 4,
                }),
                "C1 1D 93 01 FE 00 00 00 00 00 00 00 00 00 00 00 00 02 00 00 00 03 00 00 00 04 00 00 00",
            ),
            (M::Countdown(Countdown::DoppelgangerBegins), "C1 04 92 11"),
            (M::Castle(state), "C1 0D 9B 04 58 02 28 00 03 00 FF FF FF"),
            (
                M::Castle(CastleState { bearer: Some((ann, 0)), ..state }),
                "C1 0D 9B 04 58 02 28 00 03 00 01 02 01",
            ),
            (M::Scores(ScoreTable::Castle { won: false, own: row }), &format!("C1 1D 93 00 FF {row_bytes}")),
            (
                M::Scores(ScoreTable::Square { rank: 2, ranked: vec![row; 2] }),
                &format!("C1 35 93 02 02 {row_bytes} {row_bytes}"),
            ),
        ] {
            writes(dialect, message, packet);
        }
    }
}

/// MuMain shows the first as "Chaos Castle Closing", and the second as "Chaos Castle Penetration".
#[test]
fn chaos_castle_counts_down_to_the_closing_door_and_then_to_the_fight() {
    writes(Extended, M::Countdown(Countdown::ChaosEntryCloses), "C1 04 92 0A");
    writes(Extended, M::Countdown(Countdown::ChaosBegins), "C1 04 92 0B");
}
