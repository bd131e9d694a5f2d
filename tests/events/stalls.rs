//! Games while the database does not answer.

use devias_saucer::poker::Poker;

use crate::*;

fn at_lugard(kit: &mut Kit) -> Client {
    let ann = hero(kit, "Ann", 100, LUGARD);
    give(kit, ann, MIRROR, 0);
    ann
}

/// Something that the player may not hear of until it is saved.
fn blind(kit: &mut Kit, client: Client) {
    kit.pause_store(true);
    give(kit, client, ItemKind::new(14, 13), 0);
}

#[test]
fn a_game_that_its_player_cannot_see_is_called_off_and_the_ticket_comes_back() {
    for is_blind_from_the_start in [true, false] {
        let mut kit = kit();
        let ann = at_lugard(&mut kit);
        kit.pause_store(is_blind_from_the_start);
        kit.send(ann, ClientMessage::enter_doppelganger());
        if !is_blind_from_the_start {
            kit.wait_seconds(95);
            blind(&mut kit, ann);
        }
        kit.wait_seconds(150);
        kit.pause_store(false);
        assert_told(&kit.received(ann), "called off, because the server could not save");
        assert!(!is_playing(&kit, ann));
        assert_eq!((kit.count(ann, MIRROR), kit.store.count(MIRROR)), (1, 1));
    }
}

#[test]
fn a_short_stall_stops_the_clock_and_a_blind_death_costs_no_ticket() {
    let mut kit = kit();
    let ann = at_lugard(&mut kit);
    kit.send(ann, ClientMessage::enter_doppelganger());
    let session = kit.player(ann).session().unwrap();
    let left = kit.world().time_left(session);
    blind(&mut kit, ann);
    kit.wait_seconds(8);
    assert_eq!(kit.world().time_left(session), left);
    die(&mut kit, ann);
    kit.pause_store(false);
    assert_eq!(kit.count(ann, MIRROR), 1);
}

#[test]
fn nobody_is_folded_while_the_table_cannot_be_shown() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| kit.join(name));
    kit.say(ann, "/poker open");
    kit.say(bob, "/poker join 1");
    kit.pause_store(true);
    kit.say(ann, "/poker deal");
    let turn = |kit: &Kit| {
        let table = kit.world().matches::<Poker>().next().unwrap();
        table.game.to_act().and(kit.world().deadline(table.id())).map(|deadline| deadline - kit.world().now())
    };
    let allowed = turn(&kit).unwrap();
    kit.wait_seconds(300);
    kit.pause_store(false);
    assert_eq!(turn(&kit), Some(allowed));
    kit.wait(allowed);
    assert_eq!(turn(&kit), None);
}
