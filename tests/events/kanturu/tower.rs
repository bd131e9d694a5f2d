//! The Tower of Refinement, and where Elphis stands.

use devias::world::Chance;

use super::*;

const BESIDE_ELPHIS: Tile = Tile::new(77, 174);
const BERLIN: &str = "Europe/Berlin";

fn win(kit: &mut Kit, name: &str) -> Client {
    let [client] = fighters(kit, [name]);
    beat_maya(kit, client);
    slay_nightmare(kit, client);
    kit.wait_seconds(5);
    client
}

/// Returns whether the way up is open, whether Elphis is outside, and what is added to the chance of her mix.
fn refinery(kit: &Kit) -> (bool, bool, Chance) {
    let world = kit.world();
    let is_open = world.is_walkable(world.standing_instance(TOWER).unwrap(), BESIDE_ELPHIS);
    (is_open, count_on(kit, RELICS, |npc| npc.kind() == ELPHIS) == 1, world.mix_bonus(33))
}

#[test]
fn anyone_reaches_elphis_for_23_hours_across_restarts_and_then_she_comes_out_again() {
    let closed = (false, true, Chance::default());
    let open = (true, false, Chance::new(0.1));
    let mut kit = kit();
    assert_eq!(refinery(&kit), closed);
    // That takes until a few minutes after 20:00.
    win(&mut kit, "Ann");
    assert_eq!(refinery(&kit), open);
    kit.reload(source(&[]).load().unwrap());
    assert_eq!(refinery(&kit), open);

    kit.restart_as_rehearsal("2027-01-05T18:59", BERLIN);
    assert_eq!(refinery(&kit), open);
    let bob = hero(&mut kit, "Bob", 10, GATEWAY);
    assert!(matches!(window(&mut kit, bob), (Stage::TowerOpen, true, left) if left.as_secs() / 60 == 6));
    assert_eq!(stages(&enter(&mut kit, bob)), [Stage::TowerOpen]);
    step_to(&mut kit, bob, BESIDE_ELPHIS);
    give(&mut kit, bob, GEMSTONE, 0);
    kit.talk_to(bob, ELPHIS);
    let from = (Storage::INVENTORY, kit.slots_of(bob, GEMSTONE)[0]);
    kit.send(bob, ClientMessage::MoveItem { from, to: (Storage::REFINERY, Slot(0)) });
    assert_eq!(kit.count(bob, GEMSTONE), 0);

    kit.wait_seconds(7 * 60);
    assert_eq!(stages(&kit.received(bob)), [Stage::TowerClosing, Stage::Closed]);
    assert_eq!((kit.place(bob).0, refinery(&kit)), (RELICS, closed));
    assert_eq!(kit.count(bob, GEMSTONE), 1, "what lay in her machine has come back");
    assert!(events(&mut kit, bob).contains("Kanturu opens in 40 min."));
}

#[test]
fn a_tower_that_closed_while_the_server_was_down_can_be_won_and_paid_again() {
    let mut kit = kit();
    let ann = win(&mut kit, "Ann");
    kit.restart_as_rehearsal("2027-01-06T12:00", BERLIN);
    assert!(refinery(&kit).0, "the saved tower is found, and closes in the first second");
    kit.wait_seconds(3);
    let ann = kit.return_as(ann);
    assert!(matches!(window(&mut kit, ann), (Stage::Entry(0), true, _)));
    enter(&mut kit, ann);
    kit.wait_seconds(120 + 15);
    beat_maya(&mut kit, ann);
    slay_nightmare(&mut kit, ann);
    assert_eq!((zen(&kit, ann), score(&kit, ann, RANKING)), (6_000_000, Some(32)));
}

#[test]
fn an_owner_keeps_elphis_in_the_tower_and_without_the_plugin_she_stands_outside() {
    let strict = source(&[(FILE, "refiner_waits_outside = true", "refiner_waits_outside = false")]);
    let mut kit = Kit::new(strict.clone().load().unwrap());
    assert!(!refinery(&kit).1);
    kit.restart_with(GameSource { switched_off: vec!["kanturu".into()], ..strict }.load().unwrap());
    assert!(refinery(&kit).1);
}

#[test]
fn under_a_timetable_the_tower_closes_with_the_event() {
    let timetable = "kind = \"kanturu\"\nstarts = [\"20:00\"]\nopen_for = \"7m\"";
    let mut kit = kit_with(&[(FILE, "kind = \"kanturu\"", timetable)]);
    let ann = win(&mut kit, "Ann");
    assert_told(&kit.received(ann), "Refinement is open for 110 s");
    kit.wait_seconds(130);
    assert_eq!((kit.place(ann).0, refinery(&kit).0), (RELICS, false));
    assert!(matches!(window(&mut kit, ann), (Stage::Closed, false, left) if left > Duration::from_hours(23)));
}
