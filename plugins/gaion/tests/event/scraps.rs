use devias_world::drops::{DropTable, Prize};
use devias_world::rand::SeedableRng;
use devias_world::rand::rngs::ChaCha8Rng;

use crate::*;

fn holdings(kit: &Kit, client: Client) -> (u32, u32) {
    (kit.count(client, SCRAP), kit.count(client, ORDER))
}

fn pick_up_scraps(kit: &mut Kit, client: Client, count: u8) {
    let instance = kit.player(client).instance();
    let tile = kit.player(client).tile();
    let scraps = Loot::Item(ItemView { kind: SCRAP, durability: count, ..ItemView::default() });
    kit.act(|world| world.drop_loot(instance, tile, scraps, None));
    kit.send(client, ClientMessage::PickUp(lying(kit, client, SCRAP)[0]));
}

#[test]
fn one_kill_in_a_hundred_drops_a_scrap_from_level_32_up() {
    let mut off = source(&[]);
    off.switched_off.push("gaion".into());
    let per_100_000 = |game: &Game, level| {
        let table = DropTable::for_monster(&game.data, DEVIAS, MonsterKind(20), level);
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        (0..100_000)
            .flat_map(|_| table.roll(&mut rng))
            .filter(|prize| matches!(prize, Prize::Item(item) if item.kind == SCRAP))
            .count()
    };
    assert_eq!((per_100_000(&game(), 31), per_100_000(&off.load().unwrap(), 50)), (0, 0));
    for level in [32, 50, 140] {
        assert!((900..=1100).contains(&per_100_000(&game(), level)), "level {level}");
    }
}

#[test]
fn scraps_stack_to_five() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann");
    for _ in 0..7 {
        pick_up_scraps(&mut kit, ann, 1);
    }
    let stacks = kit.player(ann).belongings().bag().filter(|placed| placed.item.state.kind == SCRAP);
    assert_eq!(stacks.map(|placed| placed.item.state.durability).collect::<Vec<_>>(), [5, 2]);
}

#[test]
fn jerint_takes_five_from_any_stacks_and_then_opens_his_window() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann");
    give(&mut kit, ann, SCRAP, 4);
    let window = ServerMessage::Window { window: NpcWindow::JerintGaionEventEntry, parameter: 0 };
    let replies = kit.talk_to(ann, JERINT);
    assert_told(&replies, "You have 4 of the 5 scraps of paper for Gaion's Order. Bring 1 more.");
    assert_eq!((replies.last(), holdings(&kit, ann)), (Some(&window), (4, 0)));

    give(&mut kit, ann, SCRAP, 3);
    let replies = kit.talk_to(ann, JERINT);
    assert_eq!((replies.last(), holdings(&kit, ann)), (Some(&window), (2, 1)));
}

#[test]
fn lugard_exchanges_in_both_towns_and_his_enter_button_is_disabled() {
    let mut kit = kit();
    for (name, place) in [("Ann", "/move Devias 232 66"), ("Bob", "/move Elvenland 49 215")] {
        let client = hero(&mut kit, name);
        give(&mut kit, client, SCRAP, 5);
        kit.say(client, place);
        let last = kit.talk_to(client, LUGARD).pop();
        assert!(matches!(
            last,
            Some(ServerMessage::Window { window: NpcWindow::LugardDoppelgangerEntry, parameter: 1.. })
        ));
        assert_eq!(holdings(&kit, client), (0, 1));
    }
}

#[test]
fn the_exchange_is_once_a_day_at_either_npc_and_across_restarts() {
    let mut kit = kit_at("2027-01-04T23:58");
    let ann = hero(&mut kit, "Ann");
    give(&mut kit, ann, SCRAP, 15);
    kit.talk_to(ann, JERINT);
    kit.crash();
    let ann = kit.return_as(ann);
    kit.say(ann, "/move Devias 232 66");
    assert_told(&kit.talk_to(ann, LUGARD), "Come back in 0 h 2 min.");
    assert_eq!(holdings(&kit, ann), (10, 1));
    kit.wait_seconds(120);
    kit.talk_to(ann, LUGARD);
    assert_eq!(holdings(&kit, ann), (5, 2));
}

#[test]
fn a_limit_of_zero_is_no_limit_and_a_full_bag_is_no_obstacle() {
    let mut kit = kit_with(&[(SETTINGS, "exchanges_per_day = 1", "exchanges_per_day = 0")]);
    let ann = hero(&mut kit, "Ann");
    give(&mut kit, ann, SCRAP, 16);
    kit.fill_bag(ann);
    for _ in 0..4 {
        _ = kit.talk_to(ann, JERINT);
    }
    assert_eq!(holdings(&kit, ann), (1, 3));
}

#[test]
fn an_exchange_without_room_takes_neither_scraps_nor_the_days_turn() {
    let mut kit = kit_with(&[(SETTINGS, "per_ticket = 5", "per_ticket = 3")]);
    let ann = hero(&mut kit, "Ann");
    give(&mut kit, ann, SCRAP, 5);
    kit.fill_bag(ann);
    assert_told(&kit.talk_to(ann, JERINT), "Make room");
    kit.send(ann, ClientMessage::Drop { slot: Slot(75), at: Tile::default() });
    kit.talk_to(ann, JERINT);
    assert_eq!(holdings(&kit, ann), (2, 1));
}

#[test]
fn an_exchange_that_was_not_saved_was_not_told_and_can_be_made_again() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann");
    give(&mut kit, ann, SCRAP, 5);
    kit.pause_store(true);
    assert_eq!(kit.talk_to(ann, JERINT), []);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(holdings(&kit, ann), (5, 0));
    kit.talk_to(ann, JERINT);
    assert_eq!(holdings(&kit, ann), (0, 1));
}

#[test]
fn with_the_originals_conversion_the_fifth_scrap_becomes_an_order() {
    let mut kit = kit_with(&[(SETTINGS, "conversion = \"npc\"", "conversion = \"stack\"")]);
    let ann = hero(&mut kit, "Ann");
    for (picked, expected) in [(4, (4, 0)), (1, (0, 1)), (4, (4, 1)), (3, (2, 2))] {
        pick_up_scraps(&mut kit, ann, picked);
        assert_eq!(holdings(&kit, ann), expected);
    }
    assert_eq!(notices(&kit.talk_to(ann, JERINT)), "");
}

#[test]
fn jerint_says_what_fits_the_day_and_the_bag() {
    for (time, held, words) in [
        ("2027-01-10T12:00", SECROMICON, "opens the fortress on Sunday. You are ready"),
        (
            "2027-01-10T12:00",
            ORDER,
            "On Sunday the fortress takes the Complete Secromicon. Missing fragments: 1",
        ),
        ("2027-01-04T12:00", ORDER, "opens the fortress on Monday. You are ready"),
        ("2027-01-04T12:00", SECROMICON, "Bring 5 more"),
    ] {
        let mut kit = kit_at(time);
        let ann = hero(&mut kit, "Ann");
        give(&mut kit, ann, held, 1);
        assert_told(&kit.talk_to(ann, JERINT), words);
    }
}
