//! Daily rewards and gift codes, through the test kit. It is Monday 2027-01-04, 20:00.

use std::sync::Arc;

use devias_rates::BonusRates;
use devias_rewards::Rewards;
use devias_world::protocol::{ItemKind, Name, Zen};
use devias_world::saving::Claim;
use devias_world::testkit::{Client, Kit, notices, source_with};
use devias_world::{AccountId, GameSource};

const BLESS: ItemKind = ItemKind::new(14, 13);
const DAILY: &str = "seed-data/rewards/daily.csv";
const CODES: &str = "seed-data/rewards/codes.csv";
const THREE_DAYS: (&str, &str) = (DAILY, "day,items,zen\n1,,100\n2,,20\n3,Jewel of Bless,3");

fn source(patches: &[(&str, &str)]) -> GameSource {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let mut source = source_with(root, vec![Arc::new(BonusRates), Arc::new(Rewards)], &[], &[]);
    for (path, text) in patches {
        source.files.add_patch(path, *text);
    }
    source
}

fn kit(patches: &[(&str, &str)]) -> Kit {
    // A new kit is a rehearsal, whose days are counted apart from real ones.
    let mut kit = Kit::new(source(patches).load().unwrap());
    kit.restart_at("2027-01-04T20:00", "UTC");
    kit
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

fn log_in_on(kit: &mut Kit, client: Client, day: u8) -> Client {
    kit.wait_seconds(5);
    kit.restart_at(&format!("2027-01-{day:02}T20:00"), "UTC");
    kit.return_as(client)
}

#[test]
fn each_day_pays_once_and_the_calendar_begins_again_after_its_end_or_a_missed_day() {
    let mut kit = kit(&[THREE_DAYS, ("seed-data/rules.toml", "[rates]\nzen = 50")]);
    let mut ann = kit.join("Ann");
    kit.expect(ann, "/daily", "Day 2 of 3 begins in 4 h 0 min, and brings: 20 Zen");
    for (day, total) in [(4, 100), (5, 120), (5, 120), (6, 123), (7, 223), (9, 323)] {
        ann = log_in_on(&mut kit, ann, day);
        assert_eq!(zen(&kit, ann), total, "on day {day}");
    }
    assert_eq!(kit.count(ann, BLESS), 1);
}

#[test]
fn an_owner_can_let_a_missed_day_wait_and_ask_for_a_level() {
    let settings = "[daily]\nneeds_every_day = false\nmin_level = 10";
    let mut kit = kit(&[THREE_DAYS, ("seed-data/rewards/rewards.toml", settings)]);
    let ann = kit.join("Ann");
    kit.expect(ann, "/daily", "begin at level 10");
    kit.say(ann, "/setlevel 10");
    kit.expect(ann, "/daily", "Your reward for day 1 of 3: 100 Zen");
    let ann = log_in_on(&mut kit, ann, 20);
    assert_eq!(zen(&kit, ann), 120);
}

#[test]
fn whoever_plays_past_midnight_is_paid_and_a_crash_neither_loses_nor_repeats_it() {
    let mut kit = kit(&[THREE_DAYS]);
    kit.restart_at("2027-01-04T23:59:50", "UTC");
    let ann = kit.join("Ann");
    kit.wait_seconds(9);
    kit.pause_store(true);
    kit.wait_seconds(2);
    kit.say(ann, "/daily");
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(zen(&kit, ann), 120);

    kit.wait_seconds(5);
    kit.restart_at("2027-01-05T23:59", "UTC");
    let ann = kit.return_as(ann);
    assert_eq!(zen(&kit, ann), 120);
    kit.wait_seconds(60 + 300);
    assert_eq!(zen(&kit, ann), 123);
}

#[test]
fn a_code_is_good_once_for_each_account_within_its_dates() {
    let codes = "code,from,until,min_level,items\nHello-2027,,2027-01-04,,Jewel of Bless x3\n\
        LATER,2027-01-04T21:00,,,Ale\nOLDONE,,2027-01-04T19:00,,Ale\nVETERAN,,,200,Ale";
    let mut kit = kit(&[(CODES, codes)]);
    let ann = kit.join("Ann");
    kit.expect(ann, "/redeem hello 2027", "good for: Jewel of Bless x3");
    kit.crash();
    let ann = kit.return_as(ann);
    for (code, answer) in
        [("HELLO2027", "already used"), ("later", "no such"), ("oldone", "expired"), ("veteran", "level 200")]
    {
        kit.expect(ann, &format!("/redeem {code}"), answer);
    }
    assert_eq!(kit.count(ann, BLESS), 3);

    let bob = kit.join("Bob");
    for guess in 0..10 {
        kit.expect(bob, &format!("/redeem guess{guess}"), "no such");
    }
    kit.expect(bob, "/redeem hello2027", "too many wrong codes");
}

#[test]
fn a_limited_code_is_never_paid_more_often_although_another_channel_races_for_it() {
    let mut kit = kit(&[(CODES, "code,uses,zen\nFIRST3,3,500")]);
    let players = ["Ann", "Bob", "Cid", "Dan"].map(|name| kit.join(name));
    kit.pause_store(true);
    for player in players {
        kit.say(player, "/redeem first3");
        kit.say(player, "/redeem first3");
    }
    // Another channel's checkpoint gets there first.
    let key = "rewards.code.FIRST3/0".to_owned();
    kit.store.claims.insert(key.clone(), Claim { key, account: AccountId(99), name: Name::default() });
    kit.pause_store(false);
    kit.wait_seconds(1);
    assert_eq!(players.map(|player| zen(&kit, player)), [0, 500, 500, 0]);
    assert!(notices(&kit.received(players[0])).contains("used up"));
    assert_eq!(kit.store.claims.len(), 3);
}

#[test]
fn a_place_that_was_won_after_leaving_is_paid_at_the_next_login() {
    let mut kit = kit(&[(CODES, "code,uses,zen\nONLY1,1,500")]);
    let ann = kit.join("Ann");
    kit.pause_store(true);
    kit.say(ann, "/redeem only1");
    kit.disconnect(ann);
    kit.pause_store(false);
    kit.crash();
    let bob = kit.join("Bob");
    kit.expect(bob, "/redeem only1", "used up");
    for _ in 0..2 {
        let ann = kit.return_as(ann);
        assert_eq!(zen(&kit, ann), 500);
        kit.disconnect(ann);
    }
}

#[test]
fn mistakes_in_the_tables_are_named() {
    for (file, text, finding) in [
        (DAILY, "day,zen\n1,5\n3,5", ":3: day 2 is missing"),
        (DAILY, "day,zen\n1,", ":2: this day gives nothing"),
        (DAILY, "day,vip,vip_time\n1,Platin,7d", ":2: there is no VIP tier"),
        (DAILY, "day,items\n1,Kris x129", ":2: the gift has 129 stacks and items"),
        (CODES, "code,zen\nAB-CD,5\nabcd,5", ":3: the code ABCD is defined twice"),
        (CODES, "code,zen\nAÇÃO,5", "cannot be typed as a code"),
        (CODES, "code,zen,from,until\nABCD,5,2027-02-01,2027-01-31", ":2: the code ends before it begins"),
    ] {
        let found = source(&[(file, text)]).load().err().unwrap().to_string();
        assert!(found.contains(finding), "{found}");
    }
}

#[test]
fn a_plugin_charges_all_of_a_price_or_nothing() {
    let mut kit = kit(&[]);
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 100");
    let id = kit.id(ann);
    assert!(kit.act(|world| world.charge_zen(id, Zen(101), "toll")).is_err());
    kit.act(|world| world.charge_zen(id, Zen(60), "toll")).unwrap();
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(zen(&kit, ann), 40);
}
