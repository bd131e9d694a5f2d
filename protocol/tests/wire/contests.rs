//! Duels and guild wars, against bytes that were written from the documented layouts and from MuMain's structs.

use devias_protocol::*;

use crate::replies::writes;
use crate::{hex, name};

const ANN: &str = "41 6E 6E 00 00 00 00 00 00 00";
const BOB: &str = "42 6F 62 00 00 00 00 00 00 00";

fn zeros(count: usize) -> String {
    "00".repeat(count)
}

#[test]
fn duel_requests_are_read_in_both_dialects() {
    for (packet, request) in [
        (format!("C3 10 AA 01 02 05 {BOB}"), DuelRequest::Challenge(ObjectId(0x205))),
        (
            format!("C3 11 AA 02 01 04 02 {ANN}"),
            DuelRequest::Answer { accepted: true, challenger: name("Ann") },
        ),
        (
            format!("C3 11 AA 02 00 04 02 {ANN}"),
            DuelRequest::Answer { accepted: false, challenger: name("Ann") },
        ),
        ("C3 04 AA 03".into(), DuelRequest::Stop),
        ("C3 05 AA 07 03".into(), DuelRequest::Watch { room: 3 }),
        ("C3 04 AA 09".into(), DuelRequest::StopWatching),
    ] {
        for dialect in Dialect::ALL {
            let Ok(ClientMessage::Other { code, packet }) = ClientMessage::decode(dialect, &hex(&packet))
            else {
                panic!("{packet} is not passed on to plugins")
            };
            assert!(DuelRequest::CODE.covers(code));
            assert_eq!(DuelRequest::read(&packet), Some(request));
        }
    }
    for packet in ["C3 03 AA", "C3 05 AA 01 02", "C3 04 AA 02", "C3 04 AA 07", "C3 04 AA 04", "C3 04 AB 03"] {
        assert_eq!(DuelRequest::read(&hex(packet)), None, "{packet}");
    }
}

#[test]
fn duel_news_has_the_documented_layouts() {
    let ann = Duellist { id: ObjectId(0x204), name: name("Ann") };
    let bob = Duellist { id: ObjectId(0x205), name: name("Bob") };
    let ids = [ann.id, bob.id];
    let room = DuelRoom { names: [ann.name, bob.name], admits_spectators: false };
    for (news, packet) in [
        (Duel::Start(DuelStart::Begun, bob), format!("C1 11 AA 01 00 02 05 {BOB}")),
        (Duel::Start(DuelStart::Declined, bob), format!("C1 11 AA 01 0F 02 05 {BOB}")),
        (Duel::Start(DuelStart::NoRoom, bob), format!("C1 11 AA 01 10 02 05 {BOB}")),
        (Duel::Start(DuelStart::BelowLevel30, bob), format!("C1 11 AA 01 1C 02 05 {BOB}")),
        (Duel::Start(DuelStart::TooLittleZen, bob), format!("C1 11 AA 01 1E 02 05 {BOB}")),
        (Duel::Challenged(ann), format!("C1 10 AA 02 02 04 {ANN}")),
        (Duel::Ended(bob), format!("C1 11 AA 03 00 02 05 {BOB}")),
        (Duel::Score(ids, [3, 9]), "C1 0A AA 04 02 04 02 05 03 09".into()),
        (Duel::Bars { ids, health: [100, 50], shield: [2, 1] }, "C1 0C AA 05 02 04 02 05 64 32 02 01".into()),
        (
            Duel::Rooms([None, Some(room), None, None]),
            format!("C1 5C AA 06 {} {ANN} {BOB} 01 00 {}", zeros(22), zeros(44)),
        ),
        (
            Duel::Entered { room: 2, duellists: [ann, bob] },
            format!("C1 1E AA 07 00 02 {ANN} {BOB} 02 04 02 05"),
        ),
        (Duel::WatchRefused(WatchRefusal::Full), format!("C1 1E AA 07 1B {}", zeros(25))),
        (Duel::SpectatorCame(ann.name), format!("C1 0E AA 08 {ANN}")),
        (Duel::SpectatorLeft(ann.name), format!("C1 0E AA 0A {ANN}")),
        (Duel::Spectators(vec![ann.name, bob.name]), format!("C1 69 AA 0B 02 {ANN} {BOB} {}", zeros(80))),
        (Duel::Spectators(vec![ann.name; 11]), format!("C1 69 AA 0B 0A {}", ANN.repeat(10))),
        (Duel::Won { winner: bob.name, loser: ann.name }, format!("C1 18 AA 0C {BOB} {ANN}")),
    ] {
        for dialect in Dialect::ALL {
            writes(dialect, ServerMessage::Duel(news.clone()), &packet);
        }
    }
}

#[test]
fn the_answer_to_a_war_is_read_in_both_dialects() {
    for dialect in Dialect::ALL {
        for (packet, accepted) in [("C1 04 61 01", true), ("C1 04 61 00", false)] {
            assert_eq!(ClientMessage::decode(dialect, &hex(packet)), Ok(WarAnswer { accepted }.into()));
            assert_eq!(WarAnswer::read(&hex(packet)), Some(WarAnswer { accepted }));
        }
    }
    assert_eq!(WarAnswer::read(&hex("C1 03 61")), None);
}

#[test]
fn war_news_has_the_documented_layouts() {
    const REDS: &str = "52 65 64 73 00 00 00 00";
    const BLUEJAYS: &str = "42 6C 75 65 6A 61 79 73";
    let reds = name("Reds");
    let bluejays = name("Bluejays");
    for (news, packet) in [
        (War::Declared(Declaration::NotMaster), "C1 04 60 05".into()),
        (War::Challenged { by: bluejays, kind: WarKind::Soccer }, format!("C1 0C 61 {BLUEJAYS} 01")),
        (War::Begun { enemy: reds, kind: WarKind::War, team: 1 }, format!("C1 0D 62 {REDS} 00 01")),
        (War::Ended { enemy: reds, result: WarResult::Tie }, format!("C1 0C 63 06 {REDS}")),
        (War::Score { own: 20, enemy: 3 }, "C1 06 64 14 03 00".into()),
        (War::Scoreboard(Some([(reds, 20), (bluejays, 41)])), format!("C1 16 F3 23 {REDS} 14 {BLUEJAYS} 29")),
        (War::Scoreboard(None), format!("C1 16 F3 23 {0} FF {0} FF", zeros(8))),
    ] {
        for dialect in Dialect::ALL {
            writes(dialect, ServerMessage::War(news), &packet);
        }
    }
    let clock = ServerMessage::War(War::Clock(std::time::Duration::from_secs(600)));
    writes(Dialect::Classic, clock.clone(), "C1 06 F3 22 58 02");
    writes(Dialect::Extended, clock, "C1 08 F3 22 01 00 58 02");
}
