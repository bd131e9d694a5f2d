//! Santa's Side Quests, through the test kit. It is 2027-01-04, in the season that began in 2026.

mod pictures;

use std::sync::Arc;

use devias_santa::{PANEL, Santa};
use devias_world::GameSource;
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit, notices, source_with};

const FILE: &str = "seed-data/mini-games/santa.toml";
/// The file as version 0.1.0 shipped it.
const FIRST_RELEASE: &str = include_str!("0.1.0.toml");
const STATIONS: [(&str, &str); 8] = [
    ("192 25", "27"),
    ("202 34", " 7."),
    ("225 12", "cookies, ARE life!"),
    ("193 28", "santa"),
    ("207 10", "UrsaMinor"),
    ("216 20", "Silver"),
    ("232 14", "silver"),
    ("222 25", "12"),
];
const PRIZES: [ItemKind; 3] = [ItemKind::new(14, 13), ItemKind::new(14, 51), ItemKind::new(14, 99)];

fn source(edits: &[(&str, &str, &str)]) -> GameSource {
    source_with(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."), vec![Arc::new(Santa)], &["santa.toml"], edits)
}

fn with_file(hunt: &str) -> GameSource {
    let mut source = source(&[]);
    source.files.add_edited(FILE, hunt.to_owned());
    source
}

fn guest() -> (Kit, Client) {
    let mut kit = Kit::new(source(&[]).load().unwrap());
    let ann = kit.join("Ann");
    (kit, ann)
}

/// Returns what it is told there.
fn stand(kit: &mut Kit, client: Client, place: &str) -> String {
    kit.say(client, &format!("/move Santa Village {place}"));
    kit.wait_seconds(1);
    notices(&kit.received(client))
}

fn solve(kit: &mut Kit, client: Client, numbers: impl Iterator<Item = usize>) {
    for number in numbers {
        stand(kit, client, STATIONS[number - 1].0);
        kit.expect(client, &format!("/santa answer {number} {}", STATIONS[number - 1].1), "on the card");
    }
    stand(kit, client, "220 21");
    kit.wait_seconds(60);
}

fn winnings(kit: &Kit, client: Client) -> ([u32; 3], u64) {
    (PRIZES.map(|kind| kit.count(client, kind)), kit.store.balances.values().sum())
}

#[test]
fn five_win_nothing_six_a_little_and_eight_the_prize_each_once_a_season() {
    let (mut kit, mut ann) = guest();
    for (numbers, verdict, won) in [
        (4..=8, "5 of 8. Keep", ([0, 0, 0], 0)),
        (3..=3, "6 of 8. Here is", ([0, 0, 1], 200)),
        (2..=2, "7 of 8. Keep", ([0, 0, 1], 200)),
        (1..=1, "All 8", ([1, 1, 1], 700)),
    ] {
        solve(&mut kit, ann, numbers.rev());
        kit.pause_store(true);
        kit.say(ann, "/santa check");
        kit.crash();
        ann = kit.return_as(ann);
        assert!(notices(&kit.talk_to(ann, MonsterKind(465))).contains(verdict), "{verdict}");
        kit.expect(ann, "/santa check", if won.1 == 700 { "had your prize" } else { "Come back in 60 s" });
        assert_eq!(winnings(&kit, ann), won);
    }
    kit.say(ann, "/clock 2027-12-31T12:00");
    kit.expect(ann, "/santa answer 1 27", "First hear its clue");
    solve(&mut kit, ann, 1..=8);
    kit.expect(ann, "/santa check", "All 8");
    kit.say(ann, "/clock 2028-01-01T12:00");
    kit.expect(ann, "/santa check", "had your prize");
    assert_eq!(winnings(&kit, ann), ([2, 2, 1], 1200));
}

#[test]
fn the_page_keeps_the_seasons_last_verdict_and_what_was_won() {
    let (mut kit, mut ann) = guest();
    for (numbers, verdict, won) in [
        (1..=2, "Right answers: 2 of 8", None),
        (3..=6, "Right answers: 6 of 8", Some("Christmas Firecracker, 200 Cookies.")),
        (7..=7, "Right answers: 7 of 8", None),
        (8..=8, "All 8 are right", Some("Jewel of Bless, Christmas Star, 500 Cookies.")),
    ] {
        solve(&mut kit, ann, numbers);
        kit.say(ann, "/santa check");
        kit.crash();
        ann = kit.return_as(ann);
        let page = kit.browse("Ann", PANEL);
        let text = kit.page_text(page).replace('\n', " ");
        assert!(text.contains(verdict), "{text}");
        assert!(won.map_or(!text.contains("You won"), |won| text.contains(won)), "{text}");
    }
    kit.say(ann, "/clock 2027-12-31T12:00");
    let page = kit.browse("Ann", PANEL);
    assert!(!kit.page_text(page).contains("All 8"));
}

#[test]
fn clues_are_derived_and_are_learnt_only_on_the_spot() {
    let (mut kit, ann) = guest();
    let page = kit.browse("Ann", PANEL);
    assert!(!format!("{:?}", kit.panel(page)).contains("XLLPRVH"));
    assert!(
        stand(&mut kit, ann, "225 12").contains("XLLPRVH ZIV ORUV")
            && stand(&mut kit, ann, "193 28").contains("TBOUB")
    );
    assert!(format!("{:?}", kit.panel(page)).contains("XLLPRVH"));
    assert!(kit.press(page, "santa answer", "3 <b>guess</b>").contains("on the card"));
    kit.expect(ann, "/santa", "3. The Elvish Script: <b>guess</b>");
    stand(&mut kit, ann, "216 20");
    let found = ["220 47", "212 10", "234 36", "220 47"]
        .map(|place| stand(&mut kit, ann, place).contains("snowflake"));
    assert_eq!(found, [false, true, true, true]);
    kit.expect(ann, "/santa clue 6", "A silver snowflake");
    kit.expect(ann, "/santa check", "at 220,20");
    kit.expect(ann, "/santa answer 9 x", "use 1 to 8");
}

#[test]
fn the_invitation_and_the_command_work_in_season_and_the_snowman_always() {
    let (mut kit, ann) = guest();
    let invitation = ItemKind::new(13, 66);
    kit.say(ann, "/item 13 66 0 2");
    let use_one = |kit: &mut Kit| {
        let slot = kit.slots_of(ann, invitation)[0];
        notices(&kit.request(ann, ClientMessage::UseItem { slot, target: Slot(0), removes: false }))
    };
    use_one(&mut kit);
    assert_eq!((kit.place(ann), kit.count(ann, invitation)), ((MapId(62), Tile::new(220, 30)), 1));
    kit.say(ann, "/clock 2027-01-06T23:59");
    kit.expect(ann, "/santa go", "any order");
    kit.wait_seconds(60);
    kit.expect(ann, "/santa go", "closed");
    assert!(use_one(&mut kit).contains("closed") && kit.count(ann, invitation) == 1);
    kit.expect(ann, "/santa home", "Stand beside");
    stand(&mut kit, ann, "203 41");
    kit.talk_to(ann, MonsterKind(467));
    assert_eq!(kit.place(ann).0, MapId(2));
}

#[test]
fn sums_and_ciphers_are_checked_against_their_answers() {
    for (from, to, words) in [
        ("answer = \"27\"", "answer = \"28\"", "this makes 27, and the answer is 28"),
        ("(8 * 2 + 8) / 2", "(8 * 2 +", "cannot be worked out"),
        ("The Postal Cipher", "The Elvish Script", "defined twice"),
        ("\"Ursa Minor\"", &format!("\"{}\"", "a".repeat(61)), "could not write so much"),
        ("far: {cipher}", "far: TBOUB", "write {cipher}"),
        ("Little Santa Pink", "Elf Lala", "does not stand on the hunt's map"),
        ("\"01-06\"", "\"31-12\"", "not a month and a day"),
    ] {
        let error = with_file(&FIRST_RELEASE.replacen(from, to, 1)).load().err().unwrap().to_string();
        assert!(error.starts_with("1 mistake") && error.contains(words), "{error}");
    }
}

#[test]
fn the_fee_for_a_visit_does_not_come_back_at_a_restart() {
    let mut kit = Kit::new(source(&[(FILE, "outlaws = true", "fee = 100")]).load().unwrap());
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 150");
    kit.say(ann, "/santa go");
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(kit.player(ann).character().zen, Zen(50));
}

#[test]
fn the_village_holds_more_visitors_than_max_players_can_name() {
    let mut kit = Kit::new(source(&[]).load().unwrap());
    for number in 0..257 {
        let visitor = kit.join(&format!("Elf{number}"));
        kit.say(visitor, "/santa go");
        assert!(kit.player(visitor).session().is_some(), "{number}");
    }
}

#[test]
fn the_hunt_is_told_and_can_be_answered_in_portuguese() {
    let (mut kit, ann) = guest();
    kit.say(ann, "/language pt");
    assert!(stand(&mut kit, ann, STATIONS[3].0).contains("avançou uma posição: TBOUB."));
    for (number, answer) in [(5, "ursa menor"), (6, "Prateado"), (7, "prata"), (8, "prata")] {
        stand(&mut kit, ann, STATIONS[number - 1].0);
        kit.expect(ann, &format!("/santa answer {number} {answer}"), "está na cartela");
    }
    stand(&mut kit, ann, "220 21");
    kit.expect(ann, "/santa check", "Respostas certas: 3 de 8.");
}
