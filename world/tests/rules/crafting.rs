use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::*;

const MACHINE: Storage = Storage::CHAOS_MACHINE;
const SECROMICON: ItemKind = ItemKind::new(14, 109);
const KRIS: ItemKind = ItemKind::new(0, 0);

fn fragments() -> impl Iterator<Item = ItemKind> {
    (103..=108).map(|number| ItemKind::new(14, number))
}

/// At the open machine, with one of each of these in it.
fn at_goblin(kit: &mut Kit, name: &str, items: impl Iterator<Item = (ItemKind, u8)>) -> Client {
    let client = kit.join(name);
    for command in ["/move Noria 180 105", "/setlevel 10", "/setmoney 2500000"] {
        kit.say(client, command);
    }
    assert_eq!(
        kit.talk_to(client, CHAOS_GOBLIN),
        [ServerMessage::Window { window: NpcWindow::ChaosMachine, parameter: 0 }]
    );
    for ((kind, level), cell) in items.zip(0..) {
        kit.say(client, &format!("/item {} {} {level}", kind.group, kind.number));
        let from = (Storage::INVENTORY, kit.slots_of(client, kind)[0]);
        assert!(matches!(
            kit.request(client, ClientMessage::MoveItem { from, to: (MACHINE, Slot(cell)) })[..],
            [ServerMessage::ItemMoved { .. }]
        ));
    }
    client
}

pub fn with_fragments(kit: &mut Kit) -> Client {
    at_goblin(kit, "Ann", fragments().map(|kind| (kind, 0)))
}

fn mix(kit: &mut Kit, client: Client) -> MixResult {
    let replies = kit.request(client, ClientMessage::Mix { recipe: 0, socket: 0 });
    replies
        .iter()
        .find_map(
            |message| if let ServerMessage::Mixed { result, .. } = message { Some(*result) } else { None },
        )
        .unwrap()
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

#[test]
fn six_fragments_and_a_million_zen_make_a_secromicon_that_survives_a_crash() {
    let mut kit = kit();
    let ann = with_fragments(&mut kit);
    assert_eq!(mix(&mut kit, ann), MixResult::Succeeded);
    assert_eq!(mix(&mut kit, ann), MixResult::WrongItems, "a second click");
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!((kit.count(ann, SECROMICON), zen(&kit, ann)), (1, 1_500_000));
    assert_eq!(fragments().map(|kind| kit.store.count(kind)).sum::<usize>(), 0);
}

#[test]
fn a_refused_mix_costs_nothing() {
    let mut kit = kit();
    let five = at_goblin(&mut kit, "Five", fragments().take(5).map(|kind| (kind, 0)));
    let extra = at_goblin(&mut kit, "Extra", fragments().chain([BLESS]).map(|kind| (kind, 0)));
    let twice = at_goblin(&mut kit, "Twice", fragments().chain(fragments().take(1)).map(|kind| (kind, 0)));
    for client in [five, extra, twice] {
        assert_eq!((mix(&mut kit, client), zen(&kit, client)), (MixResult::WrongItems, 2_500_000));
    }
    let poor = with_fragments(&mut kit);
    kit.say(poor, "/setmoney 999999");
    assert_eq!((mix(&mut kit, poor), zen(&kit, poor)), (MixResult::NotEnoughZen, 999_999));
    assert_eq!(kit.player(poor).belongings().in_storage(MACHINE).count(), 6);
}

#[test]
fn whatever_ends_the_visit_returns_what_is_in_the_machine() {
    let endings: [fn(&mut Kit, Client) -> Client; 5] = [
        |kit, ann| (kit.send(ann, ClientMessage::CloseChaosMachine), ann).1,
        |kit, ann| (kit.say(ann, "/move Lorencia 140 120"), ann).1,
        |kit, ann| {
            let from = kit.player(ann).tile();
            let facing = Direction::new(5);
            (kit.send(ann, ClientMessage::Walk { from, steps: vec![facing], facing }), ann).1
        },
        |kit, ann| kit.return_as(ann),
        |kit, ann| {
            kit.wait_seconds(2);
            kit.crash();
            kit.return_as(ann)
        },
    ];
    for ending in endings {
        let mut kit = kit();
        let ann = with_fragments(&mut kit);
        let ann = ending(&mut kit, ann);
        assert_eq!(fragments().map(|kind| kit.count(ann, kind)).collect::<Vec<_>>(), [1; 6]);
    }
}

#[test]
fn a_late_close_of_another_window_leaves_the_machine_open() {
    let mut kit = kit();
    let ann = with_fragments(&mut kit);
    kit.send(ann, ClientMessage::CloseWindow);
    assert_eq!(mix(&mut kit, ann), MixResult::Succeeded);
}

#[test]
fn what_does_not_fit_back_into_the_bag_is_delivered_later() {
    let mut kit = kit();
    let ann = at_goblin(&mut kit, "Ann", [(SECROMICON, 0)].into_iter());
    kit.fill_bag(ann);
    assert_told(&kit.request(ann, ClientMessage::CloseChaosMachine), "Waiting for room in your bag");
    kit.crash();
    let ann = kit.return_as(ann);
    kit.send(ann, ClientMessage::Drop { slot: kit.slots_of(ann, BLESS)[0], at: Tile::default() });
    assert_eq!((kit.count(ann, SECROMICON), kit.store.count(SECROMICON)), (1, 1));
}

/// The +10 recipe succeeds six times in ten.
#[test]
fn leaving_right_after_a_mix_keeps_its_outcome() {
    let mut kit = kit();
    let mut successes = 0;
    for number in 0..100 {
        let ingredients = [(KRIS, 9), (ItemKind::new(12, 15), 0), (BLESS, 0), (ItemKind::new(14, 14), 0)];
        let client = at_goblin(&mut kit, &format!("Smith{number}"), ingredients.into_iter());
        let succeeded = mix(&mut kit, client) == MixResult::Succeeded;
        let client = kit.return_as(client);
        let bag = kit.player(client).belongings().bag().filter(|placed| placed.item.state.kind == KRIS);
        assert_eq!(
            bag.map(|placed| placed.item.state.level).collect::<Vec<_>>(),
            if succeeded { vec![10] } else { vec![] }
        );
        assert_eq!((zen(&kit, client), kit.count(client, BLESS)), (500_000, 0));
        kit.disconnect(client);
        successes += usize::from(succeeded);
    }
    assert_eq!(kit.store.count(KRIS), successes);
    assert!((45..=75).contains(&successes), "{successes}");
}
