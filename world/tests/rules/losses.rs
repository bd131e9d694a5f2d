//! Nothing that a player owns or has earned is lost to a stop, a limit or a change of the data.

use devias_world::protocol::*;
use devias_world::saving::Recipient;
use devias_world::{Text, testkit::notices};

use crate::*;

const ITEMS: &str = "seed-data/items.csv";

fn throw(kit: &mut Kit, client: Client, slot: Slot) -> Vec<ServerMessage> {
    kit.request(client, ClientMessage::Drop { slot, at: HERE })
}

fn deliver(kit: &mut Kit, client: Client, key: &str, zen: Zen, items: &[ItemView]) {
    let to = Recipient::from(kit.player(client));
    kit.act(|world| world.deliver(to, key, zen, items, Text::plain(key)));
}

#[test]
fn a_dropped_item_goes_back_to_who_dropped_it_when_the_server_stops() {
    for stop in [Kit::crash, |kit: &mut Kit| kit.restart_with(game())] {
        let mut kit = kit();
        let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
        let jewel = fresh(&kit, "Jewel of Bless", 0);
        for _ in 0..2 {
            let slot = give(&mut kit, ann, jewel);
            throw(&mut kit, ann, slot);
        }
        kit.send(bob, ClientMessage::PickUp(kit.drops(bob)[0].id));
        stop(&mut kit);
        let [ann, bob] = [ann, bob].map(|client| kit.return_as(client));
        assert_told(&kit.received(ann), "Delivered: Jewel of Bless, which you had dropped.");
        assert_eq!([kit.count(ann, BLESS), kit.count(bob, BLESS)], [1, 1]);
        assert_eq!(kit.store.count(BLESS), 2);
    }
}

#[test]
fn a_dropped_item_that_fades_stays_gone() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let jewel = fresh(&kit, "Jewel of Bless", 0);
    let slot = give(&mut kit, ann, jewel);
    throw(&mut kit, ann, slot);
    kit.wait(kit.world().data().rules.drop_lifetime);
    kit.wait_seconds(2);
    kit.crash();
    assert_eq!((kit.store.count(BLESS), kit.store.deliveries.len()), (0, 0));
}

#[test]
fn loot_never_pushes_a_dropped_item_off_the_ground_and_one_player_cannot_fill_it() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let jewel = fresh(&kit, "Jewel of Bless", 0);
    for _ in 0..80 {
        let slot = give(&mut kit, ann, jewel);
        throw(&mut kit, ann, slot);
    }
    let slot = give(&mut kit, ann, jewel);
    assert_told(&throw(&mut kit, ann, slot), "Too much lies on the ground");
    let instance = kit.player(ann).instance();
    kit.act(|world| {
        (0..1000).for_each(|_| world.drop_loot(instance, Tile::new(20, 20), Loot::Zen(Zen(1)), None))
    });
    assert_eq!((kit.drops(ann).len(), kit.count(ann, BLESS)), (80, 1));
}

#[test]
fn waiting_deliveries_are_no_vault() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.fill_bag(ann);
    let jewel = fresh(&kit, "Jewel of Soul", 0);
    for number in 0..64 {
        deliver(&mut kit, ann, &format!("gift {number}"), Zen(0), &[jewel]);
    }
    let ann = kit.return_as(ann);
    let said = notices(&kit.received(ann));
    assert!(
        said.lines().count() == 4 && said.ends_with("61 more deliveries are waiting for room."),
        "{said}"
    );

    visit(&mut kit, ann, "Noria", CHAOS_GOBLIN);
    let from = (Storage::INVENTORY, Slot::WEAPON);
    let undress = ClientMessage::MoveItem { from, to: (Storage::CHAOS_MACHINE, Slot(0)) };
    assert_told(&kit.request(ann, undress), "Too many deliveries");
    kit.send(ann, ClientMessage::CloseChaosMachine);

    let replies = throw(&mut kit, ann, Slot(75));
    assert_eq!(notices(&replies), "Delivered: gift 0.");
    // The other message that fills a slot would take away what is on the client's cursor.
    assert!(replies.contains(&ServerMessage::PickedUp { slot: Slot(75), item: jewel }), "{replies:?}");
}

#[test]
fn zen_that_overfills_the_purse_waits_and_says_so() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, &format!("/setmoney {}", Zen::MAX.0 - 100));
    deliver(&mut kit, ann, "a prize", Zen(300), &[]);
    assert_told(&kit.received(ann), "Waiting for room in your purse: 200 Zen of a prize.");
    assert_told(&kit.say(ann, "/setmoney 5"), "Delivered: a prize.");
    assert_eq!(kit.player(ann).character().zen, Zen(205));
}

#[test]
fn items_that_have_grown_are_moved_apart_or_delivered() {
    let larger =
        || edited(&[(ITEMS, "14,13,Jewel of Bless,1,1,", "14,13,Jewel of Bless,2,2,")]).load().unwrap();
    for is_reload in [true, false] {
        let mut kit = kit();
        let mut ann = kit.join("Ann");
        kit.say(ann, "/item 14 13 0 20");
        if is_reload {
            kit.reload(larger());
        } else {
            kit.restart_with(larger());
            ann = kit.return_as(ann);
        }
        let mut cells = std::collections::BTreeSet::new();
        for placed in kit.player(ann).belongings().bag() {
            let covered = if placed.item.state.kind == BLESS { &[0, 1, 8, 9][..] } else { &[0] };
            let index = placed.slot.0 - Slot::FIRST_IN_BAG.0;
            assert!(covered.iter().all(|cell| cells.insert(index + cell) && index + cell < 64), "{placed:?}");
        }
        assert!((9..16).contains(&kit.count(ann, BLESS)));
        assert_eq!(kit.store.count(BLESS), 20);
        assert_told(&kit.received(ann), "Waiting for room in your bag: items that have become too large");
    }
}

#[test]
fn points_beyond_what_a_packet_holds_are_kept() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.send(
        ann,
        ClientMessage::MoveItem {
            from: (Storage::INVENTORY, Slot::WEAPON),
            to: (Storage::INVENTORY, Slot(39)),
        },
    );
    let id = kit.id(ann);
    kit.act(|world| world.start_over(id, 65_000, Zen(0))).unwrap();
    kit.say(ann, "/setlevel 400");
    let ann = kit.return_as(ann);
    assert_eq!(kit.player(ann).character().points, 66_995);
    let shown = |replies: Vec<ServerMessage>| {
        replies
            .into_iter()
            .find_map(|it| if let ServerMessage::LevelUp { points, .. } = it { Some(points) } else { None })
    };
    assert_eq!(shown(kit.say(ann, "/addstr 1000")), Some(65_535));
    assert_eq!(shown(kit.say(ann, "/addstr 1000")), Some(64_995));
}

#[test]
fn every_way_to_give_zen_or_experience_applies_the_rate() {
    let rates = [("seed-data/rules.toml", "experience = 1\nzen = 1", "experience = 3\nzen = 7")];
    let mut kit = Kit::new(edited(&rates).load().unwrap());
    let ann = loner(&mut kit, "Ann");
    let id = kit.id(ann);
    let instance = kit.player(ann).instance();
    deliver(&mut kit, ann, "prize", Zen(1), &[]);
    kit.act(|world| {
        world.give_experience(id, 10);
        world.drop_loot(instance, HERE, Loot::Zen(Zen(10)), None);
        world.drop_reserved(id, Loot::Zen(Zen(100)), Text::plain("prize"));
    });
    for drop in kit.drops(ann) {
        kit.send(ann, ClientMessage::PickUp(drop.id));
    }
    let character = kit.player(ann).character();
    assert_eq!((character.experience, character.zen), (30, Zen(777)));
}
