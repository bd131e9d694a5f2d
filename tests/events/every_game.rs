//! The side games in the same timetable, admission and orders as the dungeons.

use devias::world::host::{EventState, StateRecord};
use devias::world::saving::Owner;
use devias_crumble_strike::Raid;

use crate::*;

const SOLO: &str = "seed-data/mini-games/saucer.toml";

fn patrons<const N: usize>(kit: &mut Kit, names: [&str; N]) -> [Client; N] {
    names.map(|name| {
        let client = kit.join(name);
        kit.say(client, "/cookies");
        client
    })
}

#[test]
fn events_and_the_raid_planner_know_every_game() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let list = notices(&kit.say(ann, "/events")).replace('\n', " ");
    for name in ["Blood Castle", "Crumble Strike", "Santa's", "Slots", "Hold'em", "Mysterious", "Vault Heist"]
    {
        assert!(list.contains(name), "no {name} in {list}");
    }
    kit.expect(ann, "/raid post roulette 21:00", "Roulette");
    kit.expect(ann, "/raid post white-wizard 22:00", "White Wizard");
}

#[test]
fn contests_are_no_events_and_no_raids_but_admins_can_close_them() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let list = notices(&kit.say(ann, "/events")).replace('\n', " ");
    for (name, id) in [("Duel", "duel-1"), ("Guild War", "guild-war"), ("Battle Soccer", "battle-soccer")] {
        assert!(!list.contains(name), "{name} in {list}");
        kit.expect(ann, &format!("/raid post {id} 21:00"), "there is no game");
        assert!(EventState::of(kit.world(), name).is_open_all_day);
        kit.say(ann, &format!("/event close {name}"));
        assert!(EventState::of(kit.world(), name).is_closed());
    }
}

#[test]
fn the_list_of_events_fits_the_clients_six_lines() {
    let mut kit = Kit::at(game(), "2027-01-04T20:45", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    let pages = [1, 2, 3].map(|page| notices(&kit.say(ann, &format!("/events {page}"))));
    let list = pages.concat();
    assert!(list.contains("Golden Invasion begins in 3 h 15 min."), "{list}");
    assert!(list.contains("Red Dragon") && list.contains("White Wizard"), "{list}");
    for page in pages {
        assert!(page.lines().count() <= 6 && page.lines().all(|line| line.len() <= 135), "{page}");
    }
}

#[test]
fn stopping_side_games_gives_everything_back() {
    let mut kit = kit();
    let [ann, bob] = patrons(&mut kit, ["Ann", "Bob"]);
    for (client, line) in [
        (ann, "/poker open"),
        (bob, "/poker join 1"),
        (ann, "/poker deal"),
        (ann, "/poker raise 500"),
        (ann, "/crumble spawn dps"),
        (ann, "/siati join"),
        (bob, "/santa go"),
    ] {
        kit.say(client, line);
    }
    kit.expect(ann, "/cookies", "800");
    assert_eq!(games_with_members(&kit), 4);
    for game in ["holdem", "crumble strike", "siati", "santa"] {
        kit.expect(ann, &format!("/event stop {game}"), "called off");
    }
    assert_eq!(games_with_members(&kit), 0);
    assert_eq!(kit.store.balances.values().collect::<Vec<_>>(), [&25_000, &2000, &2000]);
}

#[test]
fn an_admin_schedules_and_restricts_the_games_for_one() {
    let mut kit = kit_with(&[
        (SOLO, "id = \"slots\"", "id = \"slots\"\nstarts = [\"21:00\"]\nopen_for = \"10m\""),
        (
            SOLO,
            "id = \"roulette\"",
            "id = \"roulette\"\nmost_wager = 50\nentry = { fee = 70, cooldown = \"1m\" }",
        ),
        (SOLO, "id = \"blackjack\"", "id = \"blackjack\"\nleast_wager = 100"),
        (SOLO, "id = \"heist\"", "id = \"heist\"\nentry = { min_level = 50 }"),
    ]);
    let [ann] = patrons(&mut kit, ["Ann"]);
    kit.expect(ann, "/slots 10", "It opens in");
    kit.expect(ann, "/events 2", "Slots opens in");
    kit.expect(ann, "/heist sneak", "level 50");
    kit.expect(ann, "/blackjack 50", "at least 100");
    kit.expect(ann, "/roulette red 10", "70 Zen");
    kit.say(ann, "/setmoney 200");
    kit.expect(ann, "/roulette red all", "at most 50");
    kit.expect(ann, "/cookies", "2,000");
    kit.expect(ann, "/roulette red 10", "== ");
    kit.expect(ann, "/again", "again in 60 s");
    assert_eq!(zen(&kit, ann), 130);
    kit.expect(ann, "/event start slots", "Slots is open for 10 min");
    kit.expect(ann, "/slots 10", "== ");
    kit.say(ann, "/event stop slots");
    kit.expect(ann, "/slots 10", "closed");
}

#[test]
fn a_resumed_fight_waits_for_its_members() {
    let mut kit = kit();
    let [ann, bob, cid] = patrons(&mut kit, ["Ann", "Bob", "Cid"]);
    kit.say(ann, "/crumble spawn tank");
    for client in [bob, cid] {
        kit.say(client, "/crumble join 1 dps");
    }
    kit.say(ann, "/crumble start");
    let round = |kit: &Kit| kit.world().matches::<Raid>().next().unwrap().game.fight.as_ref().unwrap().round;
    let first = round(&kit);
    kit.crash();
    kit.wait_seconds(299);
    kit.return_as(bob);
    kit.wait_seconds(59);
    assert_eq!(round(&kit), first);
    kit.wait_seconds(1 + 10);
    assert_eq!(round(&kit), first + 2);

    // It does not wait for ever.
    kit.crash();
    kit.wait_seconds(300);
    assert_eq!(round(&kit), first + 3);
}

#[test]
fn a_raids_cooldown_from_the_first_release_still_holds() {
    let mut kit = kit();
    let [ann] = patrons(&mut kit, ["Ann"]);
    let owner = Owner::Account(kit.player(ann).character().account);
    let key = "crumble-strike.veteran".to_owned();
    let json = r#"{"last_win":"2027-01-04T18:00:00Z","last_result":[true,"You win 300"]}"#.into();
    kit.store.states.insert((owner, key.clone()), StateRecord { owner, key, version: 1, json });
    kit.crash();
    let ann = kit.return_as(ann);
    for _ in 0..2 {
        kit.expect(ann, "/crumble spawn dps", "another in 3 h");
    }
}

#[test]
fn santas_fee_is_paid_by_going_there_and_never_unasked() {
    let mut kit = kit_with(&[("seed-data/mini-games/santa.toml", "outlaws = true", "fee = 70")]);
    let ann = kit.join("Ann");
    for line in ["/setmoney 100", "/move Santa Village 192 25"] {
        kit.say(ann, line);
    }
    kit.wait_seconds(2);
    kit.expect(ann, "/santa answer 1 27", "First hear its clue");
    assert_eq!(zen(&kit, ann), 100);
    for line in ["/santa go", "/santa go", "/move Santa Village 192 25"] {
        kit.say(ann, line);
    }
    kit.wait_seconds(1);
    kit.expect(ann, "/santa answer 1 27", "on the card");
    assert_eq!(zen(&kit, ann), 30);
}
