//! What a player's state allows, windows that the server closes, and requests between players.

use devias_world::protocol::*;

use crate::*;

const SLEEP: u16 = 219;

fn into_machine(kit: &mut Kit, client: Client, slot: Slot) {
    let from = (Storage::INVENTORY, slot);
    let replies =
        kit.request(client, ClientMessage::MoveItem { from, to: (Storage::CHAOS_MACHINE, Slot(0)) });
    assert!(matches!(replies[0], ServerMessage::ItemMoved { .. }), "{replies:?}");
}

#[test]
fn a_sleeper_can_chat_and_drink_and_nothing_else() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SUMMONER, 3000);
    let bob = caster(&mut kit, "Bob", WIZARD, 3000);
    kit.say(bob, "/setmoney 100000");
    let spider = dummy(&mut kit, bob, GATE, (1, 0));
    let instance = kit.player(bob).instance();
    let jewel = Loot::Item(fresh(&kit, "Jewel of Bless", 0));
    kit.act(|world| world.drop_loot(instance, HERE, jewel, None));
    let jewel = kit.drops(bob)[0].id;
    kit.send(ann, at(SLEEP, kit.player(bob).object()));

    let east = Direction::new(3);
    let forbidden = [
        ClientMessage::Walk { from: HERE, steps: vec![east], facing: east },
        ClientMessage::Lunge(Tile::new(101, 101)),
        ClientMessage::Teleport(Tile::new(103, 100)),
        ClientMessage::Warp { index: 2 },
        ClientMessage::PickUp(jewel),
        ClientMessage::ProposeTrade(kit.player(ann).object()),
        ClientMessage::Animate { facing: east, animation: 120 },
        blow_at(spider),
        at(17, spider),
    ];
    kit.received(ann);
    for request in forbidden {
        let replies = kit.request(bob, request.clone());
        kit.wait(std::time::Duration::from_millis(500));
        assert_eq!((kit.player(bob).instance(), kit.place(bob).1), (instance, HERE), "{request:?}");
        assert_eq!((hits(&replies), kit.count(bob, BLESS)), (vec![], 0), "{request:?}");
        let is_noticed =
            |it: &ServerMessage| matches!(it, ServerMessage::Trade(_) | ServerMessage::Animated { .. });
        assert!(!kit.received(ann).iter().any(is_noticed), "{request:?}");
    }
    assert!(kit.request(bob, ClientMessage::PickUp(jewel)).contains(&ServerMessage::PickUpRefused));
    assert!(kit.say(bob, "help").iter().any(|it| matches!(it, ServerMessage::Chat { .. })));
    let potion = fresh(&kit, "Small Healing Potion", 0);
    assert!(!consume(&mut kit, bob, potion).iter().any(|it| matches!(it, ServerMessage::UseRefused(_))));

    kit.wait_seconds(20);
    kit.send(bob, ClientMessage::PickUp(jewel));
    assert_eq!(kit.count(bob, BLESS), 1, "awake again");
}

#[test]
fn a_machine_is_emptied_on_the_screen_before_the_map_changes() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let jewel = fresh(&kit, "Jewel of Bless", 0);
    let slot = give(&mut kit, ann, jewel);
    visit(&mut kit, ann, "Noria", CHAOS_GOBLIN);
    into_machine(&mut kit, ann, slot);
    let replies = kit.say(ann, "/move Lorencia 140 120");
    let emptied = replies.iter().position(|it| *it == ServerMessage::ChaosMachineItems(Vec::new()));
    let moved = replies.iter().position(|it| matches!(it, ServerMessage::MapChanged { .. }));
    assert!(emptied.is_some() && emptied < moved, "{replies:?}");
    assert_eq!(kit.slots_of(ann, BLESS), [slot]);
}

#[test]
fn nothing_is_picked_up_into_the_room_that_an_item_in_the_machine_needs() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.fill_bag(ann);
    visit(&mut kit, ann, "Noria", CHAOS_GOBLIN);
    let instance = kit.player(ann).instance();
    let tile = kit.player(ann).tile();
    let jewel = Loot::Item(fresh(&kit, "Jewel of Soul", 0));
    kit.act(|world| world.drop_loot(instance, tile, jewel, None));
    into_machine(&mut kit, ann, Slot(75));
    assert!(
        kit.request(ann, ClientMessage::PickUp(kit.drops(ann)[0].id)).contains(&ServerMessage::PickUpRefused)
    );
    kit.send(ann, ClientMessage::CloseChaosMachine);
    assert!(kit.store.deliveries.is_empty());
}

#[test]
fn a_second_request_does_not_wipe_out_the_first() {
    let mut kit = kit();
    let [ann, bob, guest] = ["Ann", "Bob", "Guest"].map(|name| loner(&mut kit, name));
    let target = kit.player(guest).object();
    kit.send(ann, ClientMessage::InviteToParty(target));
    kit.received(guest);
    for request in [ClientMessage::InviteToParty(target), ClientMessage::ProposeTrade(target)] {
        assert_told(&kit.request(bob, request), "Guest is busy");
    }
    assert_eq!(kit.received(guest), []);
    kit.send(guest, ClientMessage::AnswerInvitation { inviter: kit.player(ann).object(), accepted: true });
    assert_eq!(kit.world().party_of(kit.id(guest)), [kit.id(ann), kit.id(guest)]);

    kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
    assert_told(&kit.request(guest, ClientMessage::ProposeTrade(kit.player(bob).object())), "Bob is busy");
    kit.wait_seconds(30);
    kit.send(guest, ClientMessage::ProposeTrade(kit.player(bob).object()));
    kit.send(bob, ClientMessage::AnswerTrade { accepted: true });
    assert_eq!([ann, bob, guest].map(|client| kit.player(client).is_busy()), [false, true, true]);
}
