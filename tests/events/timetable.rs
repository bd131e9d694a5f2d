use devias::world::jiff::Timestamp;
use devias::world::jiff::tz::TimeZone;

use crate::*;

const CASTLES: &str = "seed-data/mini-games/blood-castle.toml";
const SHIPPED: &str = "starts = [\"00:00\"]\nevery = \"2h\"";

/// The instants in UTC at which the castle opens in so many hours, each as previewed and announced.
fn openings(starts: &str, from: &str, hours: u32) -> Vec<String> {
    let mut source = source(&[(CASTLES, SHIPPED, starts)]);
    // Events that run all day would be played for each second of these days.
    source.switched_off = ["kalima", "kanturu", "lua"].map(Into::into).into();
    let game = source.load().unwrap();
    let castle = game.data.games_called("blood-castle-1").unwrap().remove(0);
    let mut kit = Kit::at(game, from, "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    let began = kit.world().calendar().instant();
    let mut seen = Vec::new();
    for _ in 0..hours * 60 {
        kit.wait_seconds(60);
        if kit.world().is_open(&castle) {
            seen.push(kit.world().calendar().instant());
        }
    }
    assert_eq!(notices(&kit.received(ann)).matches("Blood Castle is open").count(), seen.len());
    let zone = TimeZone::get("Europe/Berlin").unwrap();
    let end = kit.world().calendar().instant();
    assert_eq!(
        castle.schedule.starts_from(&zone, began).take_while(|start| *start <= end).collect::<Vec<_>>(),
        seen
    );
    seen.iter().map(|start: &Timestamp| start.strftime("%d %H:%M").to_string()).collect()
}

#[test]
fn half_past_two_comes_once_a_day_across_both_clock_changes() {
    // On 28 March 2027 there is no 02:30 in Berlin, and on 31 October there are two.
    assert_eq!(
        openings("starts = [\"02:30\"]", "2027-03-27T02:00", 49),
        ["27 01:30", "28 01:30", "29 00:30"]
    );
    assert_eq!(
        openings("starts = [\"02:30\"]", "2027-10-30T02:00", 50),
        ["30 00:30", "31 00:30", "01 01:30"]
    );
}

#[test]
fn hourly_starts_are_neither_doubled_nor_repeated_by_a_clock_change() {
    let hourly = "starts = [\"00:00\"]\nevery = \"1h\"";
    assert_eq!(openings(hourly, "2027-03-28T00:30", 3), ["28 00:00", "28 01:00", "28 02:00"]);
    assert_eq!(openings(hourly, "2027-10-31T00:30", 4), ["30 23:00", "31 00:00", "31 02:00"]);
}

#[test]
fn everyone_is_reminded_once_for_all_eight_castles_and_a_ticket_tells_the_wait() {
    let mut kit = Kit::at(game(), "2027-01-04T21:45", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    let question = ClientMessage::Other {
        code: Tournament::BloodCastle.question_code(),
        packet: vec![0xC1, 5, 0x91, 2, 1],
    };
    let opens_in = |minutes: u64| {
        [ServerMessage::TournamentOpensIn(
            Tournament::BloodCastle,
            std::time::Duration::from_secs(minutes * 60),
        )]
    };
    assert_eq!(kit.request(ann, question.clone()), opens_in(15));
    let list =
        kit.expect(ann, "/events", "Blood Castle opens in 15 min") + &notices(&kit.say(ann, "/events 2"));
    assert!(list.starts_with("Doppelganger is open now"), "{list}");
    kit.expect(ann, "/events 2", "Devil Square opens in 2 h 15 min");
    kit.wait_seconds(15 * 60);
    let times = [
        "Blood Castle opens in 10 min",
        "Blood Castle opens in 5 min",
        "Blood Castle opens in 60 s",
        "Chaos Castle opens in 60 s",
        "Blood Castle is open for 60 s",
        "Chaos Castle is open for 5 min",
    ];
    let heard = notices(&kit.received(ann));
    assert!(
        heard.lines().count() == 7 && heard.lines().zip(times).all(|(line, time)| line.contains(time)),
        "{heard}"
    );
    assert!(heard.lines().last().unwrap().starts_with("White Wizard Invasion has begun in "), "{heard}");
    assert_eq!(kit.request(ann, question), opens_in(0));
}

#[test]
fn a_restart_a_moved_clock_and_a_game_master_each_open_the_doors() {
    let mut kit = Kit::at(game(), "2027-01-04T22:00:40", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    let castle = game().data.games_called("Blood Castle 3").unwrap().remove(0);
    assert_eq!(kit.world().entry_time_left(&castle).as_secs(), 20);
    kit.wait_seconds(20);
    assert!(!kit.world().is_open(&castle));
    kit.expect(ann, "/clock 2027-01-09T13:00", "Saturday");
    assert!(!kit.world().is_open(&castle), "starts that were jumped over do not come late");
    kit.expect(ann, "/clock 2027-01-09T14:00", "Blood Castle is open");
    kit.wait_seconds(60);
    kit.expect(ann, "/startbc", "Blood Castle is open for 60 s");
    kit.expect(ann, "/event start devil sqare", "did you mean \"Devil Square\"?");
}

#[test]
fn a_schedule_that_makes_no_sense_is_named() {
    for (to, problem) in [
        ("starts = []", "with no `starts` this never opens"),
        ("starts = [\"24:30\"]", "this is not a time of day"),
        ("every = \"2h\"", "`every` repeats `starts`"),
        ("starts = [\"20:00\"]\nweekdays = []", "with no `weekdays` this never opens"),
    ] {
        let error = source(&[(CASTLES, SHIPPED, to)]).load().err().unwrap().to_string();
        assert!(error.contains(problem) && error.contains("blood-castle.toml:"), "{error}");
    }
}

#[test]
fn a_start_that_finds_the_doors_open_keeps_them_open_for_its_whole_time() {
    let mut kit = Kit::at(game(), "2027-01-04T21:59:05", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    let castle = game().data.games_called("Blood Castle 1").unwrap().remove(0);
    kit.say(ann, "/startbc");
    kit.wait_seconds(55 + 50);
    assert_eq!(kit.world().entry_time_left(&castle).as_secs(), 10);
}
