//! The raid planner, through the test kit. It is Monday 2027-01-04, 20:00 in Berlin.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_raids::{PANEL, Raids};
use devias_world::host::{PageUpdate, StateRecord};
use devias_world::protocol::ClassId;
use devias_world::saving::Owner;
use devias_world::testkit::{Client, Kit, notices, source_with};
use devias_world::{Game, Role};

fn game() -> Game {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    source_with(root, vec![Arc::new(devias_gaion::Gaion), Arc::new(Raids)], &["gaion.toml"], &[])
        .load()
        .unwrap()
}

fn kit_at(time: &str) -> (Kit, Client, Client) {
    let mut kit = Kit::at(game(), time, "Europe/Berlin", 0);
    let [ann, bob] = ["Ann", "Bob"].map(|name| kit.join_as(name, ClassId(4), Role::Player));
    (kit, ann, bob)
}

fn kit() -> (Kit, Client, Client) {
    kit_at("2027-01-04T20:00")
}

#[test]
fn each_person_counts_once_and_the_list_survives_a_crash() {
    let (mut kit, ann, bob) = kit();
    kit.expect(ann, "/raid post Gaion friday 20:30", "Raid 1, Friday's fortress, is in 4 days 1 h");
    kit.expect(ann, "/raid join 1 tank, DPS", "Signed up: 1");
    let page = kit.browse("Ann", PANEL);
    assert!(kit.press(page, "raid join 1", "healer").contains("Signed up: 1"));
    kit.expect(bob, "/raid join 1 dps", "Signed up: 2");
    kit.expect(ann, "/raid leave 1 tank", ": 2");
    kit.crash();
    let ann = kit.return_as(ann);
    let bob = kit.return_as(bob);
    kit.expect(
        bob,
        "/raid 1",
        "Friday 2027-01-08 20:30, by Ann. Signed up: 2\nDPS (2): Ann, Bob\nTank (0):\nHealer (1): Ann",
    );
    kit.expect(ann, "/raid leave 1", ": 1");
    kit.expect(bob, "/raid cancel 1", "Only its poster");
    kit.say(ann, "/raid cancel 1");
    assert_eq!(notices(&kit.received(bob)), "Raid 1, Friday's fortress, is cancelled.");
    kit.expect(bob, "/raid join 1 dps", "no such raid");
}

#[test]
fn the_reminder_comes_once_and_at_a_late_login() {
    let (mut kit, ann, bob) = kit();
    kit.say(ann, "/raid post gaion 20:20");
    kit.say(bob, "/raid join 1 tank");
    kit.disconnect(bob);
    kit.wait_seconds(290);
    assert_eq!(notices(&kit.received(ann)), "");
    kit.wait_seconds(10);
    assert_eq!(notices(&kit.received(ann)), "Raid 1, Monday's fortress, is in 15 min. Signed up: 1");
    kit.crash();
    let bob = kit.return_as(bob);
    assert!(notices(&kit.received(bob)).contains("is in 15 min"));
    kit.wait_seconds(1000);
    assert_eq!(notices(&kit.received(bob)), "It is time for your raid: Monday's fortress!");
    kit.expect(bob, "/raid", "Nothing is planned");
}

#[test]
fn times_are_the_servers_across_both_clock_changes() {
    let (mut kit, ann, _) = kit_at("2027-03-27T20:00");
    kit.expect(ann, "/raid post gaion 20:00", "is in 23 h 0 min");
    kit.expect(ann, "/raid post gaion 2027-03-28T02:30", "The clocks skip");
    let (mut kit, ann, _) = kit_at("2027-10-30T20:00");
    kit.expect(ann, "/raid post gaion 2027-10-31 20:00", "is in 25 h 0 min");
}

#[test]
fn each_mistake_has_its_answer() {
    let (mut kit, ann, _) = kit();
    for _ in 0..3 {
        _ = kit.expect(ann, "/raid post gaion 21:00", "is in 1 h");
    }
    for (line, words) in [
        ("post gaion 21:00", "3 raids planned"),
        ("post gaon 21:00", "did you mean \"gaion\""),
        ("post gaion-monday friday 21:00", "closed on that day"),
        ("post gaion 25:00", "Write the time like"),
        ("post gaion soon", "Write the time like"),
        ("post gaion 2027-01-04 19:00", "next 30 days"),
        ("post gaion 9999-12-01 19:00", "next 30 days"),
        ("join 1 tank bard", "The roles are DPS, Tank, Healer"),
        ("join 1 ,", "ROLES"),
        ("leave 1", "not signed up"),
    ] {
        kit.expect(ann, &format!("/raid {line}"), words);
    }
}

#[test]
fn whoever_is_away_hears_of_a_cancellation_once_on_returning() {
    let (mut kit, ann, bob) = kit();
    kit.say(ann, "/raid post gaion friday 20:30");
    kit.say(bob, "/raid join 1 dps");
    kit.disconnect(bob);
    kit.say(ann, "/raid cancel 1");
    kit.crash();
    for words in ["Raid 1, Friday's fortress, is cancelled.", ""] {
        let bob = kit.return_as(bob);
        assert_eq!(notices(&kit.received(bob)), words);
        kit.disconnect(bob);
    }
}

#[test]
fn whoever_returns_to_the_site_days_after_the_raids_time_still_hears_of_its_cancellation() {
    let (mut kit, ann, _) = kit();
    kit.say(ann, "/raid post gaion 20:30");
    let page = kit.browse("Cid", PANEL);
    kit.press(page, "raid join 1", "dps");
    kit.close_page(page);
    kit.say(ann, "/raid cancel 1");
    kit.disconnect(ann);
    kit.wait_seconds(2 * 24 * 3600);
    for is_told in [true, false] {
        let page = kit.browse("Cid", PANEL);
        let updates = kit.page_updates(page);
        assert_eq!(updates.iter().any(|update| matches!(update, PageUpdate::News(..))), is_told);
        assert!(kit.page_text(page).contains("Raid 1, Monday's fortress, is cancelled."));
    }
}

#[test]
fn withdrawing_from_one_role_keeps_the_others_and_cancelling_asks_first() {
    let (mut kit, ann, _) = kit();
    kit.say(ann, "/raid post gaion 20:30");
    kit.say(ann, "/raid join 1 tank dps");
    let page = kit.browse("Ann", PANEL);
    kit.press(page, "raid leave 1 tank", "");
    kit.expect(ann, "/raid 1", "DPS (1): Ann\nTank (0):");
    let panel = kit.panel(page);
    let cancel = panel.all_buttons().find(|button| button.command == "raid cancel 1").unwrap();
    let question = kit.world().data().texts.render(&cancel.question().unwrap());
    assert!(question.starts_with("Cancel raid 1, Monday's fortress?"), "{question}");
}

#[test]
fn every_raid_of_a_long_list_can_be_joined_on_a_page_and_in_a_client() {
    let (mut kit, ann, _) = kit();
    for number in 0..21 {
        let poster = kit.browse(&format!("Poster{number}"), PANEL);
        kit.press(poster, "raid post", &format!("gaion 21:{number:02}"));
    }
    let page = kit.browse("Cid", PANEL);
    let hidden = kit.press_line(page, "raid join 21", "dps");
    assert!(kit.send_press(page, hidden).contains("out of date"));
    kit.press(page, "list page 2", "");
    kit.press(page, "list page 3", "");
    assert!(kit.press(page, "raid join 21", "dps").contains("on the list for raid 21"));
    assert!(kit.page_text(page).contains("Page 3 of 3"), "a press stays on its page");

    kit.expect(ann, "/list page 2", "No list is open");
    kit.expect(ann, "/raid", "Page 1 of 7  |  /list page 2");
    let last = notices(&kit.say(ann, "/list page 999"));
    assert!(last.contains("/raid join 21 dps|tank|healer") && last.lines().count() <= 6, "{last}");
}

#[test]
fn a_page_is_never_told_to_type_a_command() {
    let (mut kit, ..) = kit();
    let page = kit.browse("Cid", PANEL);
    assert_eq!(kit.press(page, "raid post", ""), "Fill in every box, and try again.");
    assert_eq!(kit.press(page, "raid post", "gaion 20:30"), "Raid 1, Monday's fortress, is in 30 min.");
}

#[test]
fn a_change_reaches_every_page_in_turn_and_no_client_that_does_not_follow() {
    let (mut kit, ann, bob) = kit();
    kit.say(ann, "/raid post gaion friday 20:30");
    kit.say(bob, "/raid");
    let pages: Vec<_> = (0..200).map(|number| kit.browse(&format!("Page{number}"), PANEL)).collect();

    let drawn = |kit: &mut Kit| pages.iter().map(|page| kit.page_updates(*page).len()).sum::<usize>();
    drawn(&mut kit);
    kit.say(ann, "/raid join 1 dps");
    let at_once = drawn(&mut kit);
    kit.wait_seconds(1);
    assert!((1..50).contains(&at_once), "{at_once}");
    assert_eq!(at_once + drawn(&mut kit), 200);
    assert_eq!(kit.received(bob), []);
}

#[test]
fn a_browsers_box_for_the_time_names_its_zone() {
    let (mut kit, ..) = kit();
    let page = kit.browse("Ann", PANEL);
    let label = kit.world().data().texts.render(&kit.panel(page).buttons[0].inputs[1].label);
    assert_eq!(label, "Time (Europe/Berlin)");
}

#[test]
fn a_weekday_can_be_typed_in_another_language() {
    let (mut kit, ann, _) = kit();
    kit.say(ann, "/language es");
    kit.expect(ann, "/raid post gaion Viernes 20:30", "La raid 1, Fortaleza del viernes, es en 4 días 1 h");
}

/// Plays channel 2, on which Cid is, beside channel 1 with Ann and Bob. Cid's account is a third one on both.
fn two_channels() -> (Kit, Client, Client, Kit, Client) {
    let (one, ann, bob) = kit();
    let mut two = Kit::new(game()).as_channel(2);
    for name in ["Ann", "Bob"] {
        two.add_account(name, Role::Player);
    }
    let cid = two.join_as("Cid", ClassId(4), Role::Player);
    (one, ann, bob, two, cid)
}

type Values = BTreeMap<String, String>;

fn values(kit: &Kit) -> Values {
    kit.world().server_values_under("raids").map(|(key, value)| (key.into(), value.into())).collect()
}

/// Does to a kit's store what another channel has done between `before` and `after`.
fn apply(kit: &mut Kit, before: &Values, after: &Values) {
    let count = |values: &Values, key| values.get(key).map_or(0, |json| json.parse::<i64>().unwrap());
    kit.on_another_channel(|store| {
        for key in before.keys().filter(|key| !after.contains_key(*key)) {
            store.set_server_value(key, None);
        }
        for (key, json) in after.iter().filter(|(key, json)| before.get(*key) != Some(json)) {
            if key.contains("/changes/") || key.ends_with("last_number") {
                store.add_to_server_value(key, count(after, key) - count(before, key));
            } else {
                store.set_server_value(key, Some(json));
            }
        }
    });
}

/// Lets both channels act without hearing of each other, and then gives each the other's changes.
fn at_once(one: &mut Kit, two: &mut Kit, act: impl FnOnce(&mut Kit, &mut Kit)) {
    let before = [values(one), values(two)];
    act(one, two);
    let after = [values(one), values(two)];
    apply(one, &before[1], &after[1]);
    apply(two, &before[0], &after[0]);
}

#[test]
fn a_raid_is_joined_on_two_channels_at_once_and_each_reminds_its_own_players() {
    let (mut one, ann, bob, mut two, cid) = two_channels();
    at_once(&mut one, &mut two, |one, _| _ = one.say(ann, "/raid post gaion 20:20"));
    at_once(&mut one, &mut two, |one, two| {
        one.expect(bob, "/raid join 1 tank", "Signed up: 1");
        two.expect(cid, "/raid join 1 tank", "Signed up: 1");
    });
    one.expect(ann, "/raid 1", "Tank (2): Bob, Cid");
    two.expect(cid, "/raid 1", "Tank (2): Bob, Cid");

    // Channel 1 is first to notice both times.
    at_once(&mut one, &mut two, |one, two| {
        one.wait_seconds(300);
        two.wait_seconds(299);
    });
    assert!(notices(&two.received(cid)).contains("is in 16 min. Signed up: 2"));
    at_once(&mut one, &mut two, |one, two| {
        one.wait_seconds(900);
        two.wait_seconds(900);
    });
    assert_eq!(notices(&two.received(cid)), "It is time for your raid: Monday's fortress!");
    assert_eq!(two.published(), []);
}

#[test]
fn a_cancellation_reaches_another_channel_once() {
    let (mut one, ann, _, mut two, cid) = two_channels();
    at_once(&mut one, &mut two, |one, _| _ = one.say(ann, "/raid post gaion 21:00"));
    at_once(&mut one, &mut two, |_, two| _ = two.say(cid, "/raid join 1 dps"));
    at_once(&mut one, &mut two, |one, _| _ = one.say(ann, "/raid cancel 1"));
    assert_eq!(notices(&two.received(cid)), "Raid 1, Monday's fortress, is cancelled.");
    let cid = two.return_as(cid);
    two.wait_seconds(10);
    assert_eq!(notices(&two.received(cid)), "");
    assert_eq!(values(&two).len(), 1, "only the last number is kept");
}

#[test]
fn of_two_raids_that_got_one_number_the_same_is_renumbered_on_both_channels() {
    let (mut one, ann, _, mut two, cid) = two_channels();
    at_once(&mut one, &mut two, |one, two| {
        one.expect(ann, "/raid post gaion 21:00", "Raid 1");
        two.expect(cid, "/raid post gaion 22:00", "Raid 1");
    });
    assert!(notices(&two.received(cid)).starts_with("Your raid 1 is now raid 3"));
    for (kit, client) in [(&mut one, ann), (&mut two, cid)] {
        kit.expect(client, "/raid 1", "21:00, by Ann");
        kit.expect(client, "/raid 3", "22:00, by Cid");
    }
}

#[test]
fn a_sign_up_for_a_raid_that_has_just_ended_elsewhere_leaves_nothing_behind() {
    let (mut one, ann, _, mut two, cid) = two_channels();
    at_once(&mut one, &mut two, |one, _| _ = one.say(ann, "/raid post gaion 20:01"));
    at_once(&mut one, &mut two, |one, two| {
        one.wait_seconds(60);
        two.say(cid, "/raid join 1 dps");
    });
    one.wait_seconds(10);
    assert_eq!(values(&one).len(), 1, "{:?}", values(&one));
}

#[test]
fn what_the_first_release_saved_for_one_channel_joins_the_shared_plans_once() {
    let (mut kit, ann, bob) = kit();
    kit.say(ann, "/raid post gaion 21:00");
    let plans = r#"{"last_number": 2, "all": [{"number": 1, "game": "Friday's fortress", "at": "2027-01-08T19:30:00Z",
        "poster": 9, "poster_name": "Old", "is_reminded": false,
        "people": [{"account": 9, "name": "Old", "roles": ["Tank"]}, {"account": 1, "name": "Ann", "roles": ["Tank"]}]}]}"#;
    let cancellations =
        r#"[{"number": 2, "game": "Heist", "at": "2027-01-08T19:30:00Z", "poster": 9, "untold": [2]}]"#;
    for (key, json) in [("raids.plans", plans), ("raids.cancellations", cancellations)] {
        let record = StateRecord { owner: Owner::Channel, key: key.into(), version: 1, json: json.into() };
        kit.store.states.insert((record.owner, record.key.clone()), record);
    }
    for news in ["Raid 2, Heist, is cancelled.", ""] {
        kit.crash();
        let bob = kit.return_as(bob);
        assert_eq!(notices(&kit.received(bob)), news);
        kit.expect(bob, "/raid 1", "by Ann");
        kit.expect(bob, "/raid 3", "Tank (2): Old, Ann");
        kit.expect(bob, "/raid 4", "no such raid");
        kit.wait_seconds(1);
    }
}
