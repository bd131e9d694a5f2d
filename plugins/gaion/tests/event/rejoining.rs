//! What the fortress adds to every dungeon's rules on a lost connection.

use crate::*;

/// Ann clears the first zone and opens the second, and Bob stays behind.
fn parted() -> (Kit, [Client; 2]) {
    let mut kit = kit();
    let [ann, bob] = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    kit.wait_seconds(60);
    kill(&mut kit, ann, is_guard);
    take_portal(&mut kit, ann);
    (kit, [ann, bob])
}

#[test]
fn one_who_was_away_when_the_next_zone_began_follows_on_foot() {
    let (mut kit, [_, bob]) = parted();
    let place = kit.place(bob);
    kit.disconnect(bob);
    kit.wait_seconds(100);
    let bob = kit.return_as(bob);
    let told = kit.received(bob);
    assert_told(&told, "Your party has gone on to zone 2.");
    assert!(matches!(entries(&told)[..], [FortressEntry::Entered { day: 1, zone: 1, .. }]));
    assert_eq!(kit.place(bob), place);
    kit.wait_seconds(55);
    assert!(matches!(entries(&take_portal(&mut kit, bob))[..], [FortressEntry::Entered { zone: 2, .. }]));
    kit.wait_seconds(30);
    assert!(kit.player(bob).session().is_some());
}

#[test]
fn being_away_gains_no_time_for_the_portal() {
    let (mut kit, [_, bob]) = parted();
    kit.wait_seconds(50);
    kit.disconnect(bob);
    kit.wait_seconds(40);
    let bob = kit.return_as(bob);
    kit.wait_seconds(8);
    assert!(kit.player(bob).session().is_some());
    kit.wait_seconds(4);
    assert_told(&kit.received(bob), "The next zone began without you.");
    assert_in_town(&kit, bob);
}

#[test]
fn the_highest_member_counts_for_the_next_zone_while_it_is_away() {
    let mut kit = kit();
    let [ann, bob] = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    kit.say(bob, "/setlevel 400");
    kit.wait_seconds(60);
    kill(&mut kit, ann, is_guard);
    kit.disconnect(bob);
    take_portal(&mut kit, ann);
    kit.wait_seconds(60);
    assert_eq!(kit.nearest(ann, MonsterKind(513)).figures().level, 105);
}

#[test]
fn a_lone_player_keeps_the_weeks_secromicon_through_a_lost_connection() {
    let mut kit = kit_at("2027-01-10T20:00");
    let [ann] = run_of(&mut kit, ["Ann"], SECROMICON);
    reach_boss(&mut kit, &[ann]);
    kit.disconnect(ann);
    kit.wait_seconds(119);
    let ann = kit.return_as(ann);
    assert!(matches!(entries(&kit.received(ann))[..], [FortressEntry::Entered { day: 7, zone: 4, .. }]));
    assert_eq!(kit.world().time_left(kit.player(ann).session().unwrap()).as_secs(), 600 - 119);
    kill(&mut kit, ann, is_guard);
    assert!(matches!(outcomes(&kit.received(ann))[..], [FortressOutcome::Won { .. }]));
}

#[test]
fn a_win_while_away_is_shown_on_return_and_paid_once() {
    let mut kit = kit();
    let [ann, bob] = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    reach_boss(&mut kit, &[ann, bob]);
    kit.disconnect(bob);
    kill(&mut kit, ann, is_guard);
    let bob = kit.return_as(bob);
    assert_eq!(outcomes(&kit.received(bob)), [FortressOutcome::Won { experience: 140_000 }]);
    let experience = kit.player(bob).character().experience;
    let bob = kit.return_as(bob);
    kit.wait_seconds(61);
    assert_eq!((kit.count(bob, FIRST_FRAGMENT), kit.player(bob).character().experience), (1, experience));
    assert_eq!(kit.store.count(ORDER), 0);
}
