//! Stopping and closing events.

use devias::world::host::{EventState, Order};

use crate::*;

const CLOSED: [&str; 4] = ["Gaion's Event", "Blood Castle", "Golden Invasion", "Slots"];

fn is_open(kit: &Kit, series: &str) -> bool {
    kit.world().coming_events().contains(&(series.into(), std::time::Duration::ZERO))
}

#[test]
fn stopping_says_what_it_did() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let said = kit.expect(ann, "/event stop Gaion's Event", "nothing was stopped");
    assert!(said.contains("stays so") && is_open(&kit, "Gaion's Event"), "{said}");
    for series in ["Devil Square", "Golden Invasion"] {
        let order = Order::CallOff(series.into());
        assert!(order.has_effect(kit.world()));
        let said = kit.expect(ann, &format!("/event stop {series}"), "has been stopped");
        assert!(!said.contains("Tickets") && !order.has_effect(kit.world()), "{said}");
        kit.expect(ann, &format!("/event stop {series}"), "nothing was stopped");
    }
}

#[test]
fn a_closed_event_stays_closed_through_a_crash_and_its_next_start() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for series in CLOSED {
        assert!(is_open(&kit, series), "{series}");
        kit.expect(ann, &format!("/event close {series}"), "is closed until");
    }
    kit.crash();
    // A day later, each of them is due again.
    kit.restart_as_rehearsal("2027-01-05T20:00", "Europe/Berlin");
    let ann = kit.return_as(ann);
    kit.expect(ann, "/slots 10", "closed");
    kit.expect(ann, "/startbc", "is closed until");
    for series in CLOSED {
        kit.expect(ann, &format!("/event start {series}"), "is closed until");
        kit.order(Order::OpenDoors(series.into()));
        let state = EventState::of(kit.world(), series);
        assert!(state.is_closed() && !state.can_be_stopped(), "{series}");
        assert!(kit.world().coming_events().iter().all(|(name, _)| name != series), "{series}");
        kit.order(Order::Reopen(series.into()));
    }
    kit.crash();
    kit.wait_seconds(1);
    assert_eq!(CLOSED.map(|series| is_open(&kit, series)), [true; 4]);
}

#[test]
fn tracking_takes_nobody_into_or_out_of_an_event_and_closing_gives_the_ticket_back() {
    const CLOAK: ItemKind = ItemKind::new(13, 18);
    let mut kit = kit();
    let ann = kit.join("Ann");
    let bob = kit.join("Bob");
    for command in ["/setlevel 50", "/item 13 18 1", "/move 2 216 29"] {
        kit.say(ann, command);
    }
    kit.send(ann, Tournament::BloodCastle.entry_request(1, 0xFF));
    kit.expect(bob, "/track Ann", "in an event that you are not in");
    kit.expect(ann, "/track Bob", "in an event that Bob is not in");
    assert!(is_playing(&kit, ann) && kit.count(ann, CLOAK) == 0);
    kit.expect(bob, "/event close Blood Castle", "Tickets are given back");
    assert!(!is_playing(&kit, ann) && kit.count(ann, CLOAK) == 1);
}
