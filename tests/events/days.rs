//! Daily limits, and what rehearsals, time zones and older saved states do to them.

use devias::world::host::StateRecord;
use devias::world::saving::Owner;

use crate::*;

const BERLIN: &str = "Europe/Berlin";
const HEIST: &str = "sneak";
const SAUCER: &str = "seed-data/saucer/saucer.toml";
const ORDER: ItemKind = ItemKind::new(14, 102);

/// A player beside Jerint with 30 scraps, on a server whose clock is real.
fn really_at(local_time: &str) -> (Kit, Client) {
    let mut kit = kit();
    kit.restart_at(local_time, BERLIN);
    let ann = hero(&mut kit, "Ann", 100, JERINT);
    kit.say(ann, "/item 14 101 0 30");
    (kit, ann)
}

#[test]
fn two_time_zones_do_not_make_two_days() {
    let (mut kit, mut ann) = really_at("2027-01-04T20:00");
    for _ in 0..3 {
        for (time, zone) in [("2027-01-04T20:00", BERLIN), ("2027-01-05T08:00", "Pacific/Auckland")] {
            kit.restart_at(time, zone);
            ann = kit.return_as(ann);
            kit.talk_to(ann, JERINT);
        }
    }
    assert_eq!(kit.count(ann, ORDER), 1);
}

#[test]
fn a_clock_that_is_set_back_brings_no_new_day_unless_it_was_far_ahead() {
    let (mut kit, mut ann) = really_at("2027-03-20T20:00");
    for (time, orders) in
        [("2027-03-20T20:00", 1), ("2027-03-15T20:00", 1), ("2027-03-20T21:00", 1), ("2027-01-04T20:00", 2)]
    {
        kit.restart_at(time, BERLIN);
        ann = kit.return_as(ann);
        kit.talk_to(ann, JERINT);
        assert_eq!(kit.count(ann, ORDER), orders, "{time}");
    }
}

#[test]
fn a_rehearsal_a_year_ahead_spoils_no_real_limit_and_no_plan() {
    let (mut kit, ann) = really_at("2027-01-04T20:00");
    kit.expect(ann, "/raid post gaion friday 20:30", "Raid 1");
    kit.talk_to(ann, JERINT);

    kit.restart_as_rehearsal("2028-01-04T20:00", BERLIN);
    let ann = kit.return_as(ann);
    kit.wait_seconds(10);
    kit.expect(ann, "/raid", "Nothing is planned");
    kit.expect(ann, "/cookies daily", "200 Cookies");
    kit.say(ann, &format!("/heist {HEIST}"));
    kit.expect(ann, &format!("/heist {HEIST}"), "4 h 0 min");
    kit.talk_to(ann, JERINT);

    kit.restart_at("2027-01-04T21:00", BERLIN);
    let ann = kit.return_as(ann);
    kit.expect(ann, "/raid", "Friday's fortress");
    kit.expect(ann, "/cookies daily", "200 Cookies");
    kit.expect(ann, &format!("/heist {HEIST}"), "== ");
    assert_told(&kit.talk_to(ann, JERINT), "Come back in 3 h 0 min");
    assert_eq!(kit.count(ann, ORDER), 2);
}

/// Every player counts as bankrupt here, so that only the cooldown can refuse it.
fn with_easy_bankruptcy(local_time: &str) -> (Kit, Client) {
    let mut kit = kit_with(&[
        (SAUCER, "below = 10", "below = 900_000"),
        (SAUCER, "restores_to = 500", "restores_to = 900_000"),
        (SAUCER, "recovered_at = 2000", "recovered_at = 990_000"),
        // Each heist then fails, and its fine takes a fresh start's balance below the line again.
        (SAUCER, "\"60%\"", "\"0%\""),
    ]);
    kit.restart_at(local_time, BERLIN);
    let ann = kit.join("Ann");
    (kit, ann)
}

#[test]
fn a_rehearsal_some_hours_ahead_neither_starts_nor_ends_a_real_cooldown() {
    let (mut kit, ann) = with_easy_bankruptcy("2027-01-04T10:00");
    let heist = format!("/heist {HEIST}");
    kit.say(ann, &heist);

    kit.restart_as_rehearsal("2027-01-04T15:00", BERLIN);
    let ann = kit.return_as(ann);
    kit.expect(ann, &heist, "4 h 0 min");
    kit.expect(ann, "/bankrupt", "you have 900,000");

    kit.restart_at("2027-01-04T11:00", BERLIN);
    let ann = kit.return_as(ann);
    kit.expect(ann, &heist, "3 h 0 min");

    kit.restart_at("2027-01-04T16:00", BERLIN);
    let ann = kit.return_as(ann);
    kit.expect(ann, &heist, "4 h 0 min");

    kit.expect(ann, "/bankrupt", "you have 900,000");
}

#[test]
fn cooldowns_that_version_0_1_0_saved_still_run() {
    let (mut kit, ann) = with_easy_bankruptcy("2027-01-04T10:00");
    let owner = Owner::Account(kit.player(ann).character().account);
    kit.disconnect(ann);
    let json = r#"{"last_bankruptcy":"2027-01-04T07:00:00Z",
        "heist":{"at":"2027-01-04T08:00:00Z","has_worked":true,"amount":5}}"#;
    let key = "saucer.patron".to_owned();
    kit.store.states.insert((owner, key.clone()), StateRecord { owner, key, version: 1, json: json.into() });
    let ann = kit.return_as(ann);
    kit.expect(ann, &format!("/heist {HEIST}"), "3 h 0 min");
    kit.expect(ann, "/bankrupt", "22 h 0 min");
}

#[test]
fn counts_that_version_0_1_0_saved_hold_for_their_day_only() {
    for (day, answer) in
        [("2027-01-04", "Come back in 4 h"), ("2027-01-03", "You hand over"), ("2028-01-04", "You hand over")]
    {
        let (mut kit, ann) = really_at("2027-01-04T20:00");
        let character = Owner::character(kit.player(ann));
        let account = Owner::Account(kit.player(ann).character().account);
        kit.disconnect(ann);
        for (owner, key, json) in [
            (character, "gaion.exchanges", format!(r#"{{"day":"{day}","count":1}}"#)),
            (account, "saucer.patron", format!(r#"{{"is_welcomed":true,"last_gift":"{day}"}}"#)),
        ] {
            kit.store
                .states
                .insert((owner, key.into()), StateRecord { owner, key: key.into(), version: 1, json });
        }
        let ann = kit.return_as(ann);
        assert_told(&kit.talk_to(ann, JERINT), answer);
        kit.expect(ann, "/cookies daily", if day == "2027-01-04" { "4 h 0 min" } else { "200 Cookies" });
    }
}
