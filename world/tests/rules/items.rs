use devias_world::protocol::*;
use devias_world::stats::Stat;
use devias_world::testkit::{Client, Kit};

use crate::*;

const AXE: ItemKind = ItemKind::new(1, 0);

fn move_item(kit: &mut Kit, client: Client, from: Slot, to: u8) -> Vec<ServerMessage> {
    kit.request(
        client,
        ClientMessage::MoveItem { from: (Storage::INVENTORY, from), to: (Storage::INVENTORY, Slot(to)) },
    )
}

/// Makes an item and tries to put it there.
fn place(kit: &mut Kit, client: Client, kind: ItemKind, to: u8) -> bool {
    kit.say(client, &format!("/item {} {}", kind.group, kind.number));
    let from = *kit.slots_of(client, kind).last().unwrap();
    match move_item(kit, client, from, to)[0] {
        ServerMessage::ItemMoved { .. } => true,
        ServerMessage::MoveRefused(_) => false,
        ref other => panic!("{other:?}"),
    }
}

fn drop_loot(kit: &mut Kit, at: Client, loot: Loot, killer: Option<Client>) -> GroundId {
    let instance = kit.player(at).instance();
    let tile = kit.player(at).tile();
    let killer = killer.map(|killer| kit.id(killer));
    kit.received(at);
    kit.act(|world| world.drop_loot(instance, tile, loot, killer));
    let Some(ServerMessage::DropsAppear(drops)) = kit.received(at).pop() else { panic!("nothing appeared") };
    drops[0].id
}

fn loot(kind: ItemKind, durability: u8) -> Loot {
    Loot::Item(ItemView { kind, durability, ..ItemView::default() })
}

/// `item-samples.csv` holds what OpenMU computes, for the items on which it agrees with the client.
#[test]
fn requirements_and_durability_match_the_samples() {
    let data = game().data;
    for row in include_str!("item-samples.csv").lines().skip(1) {
        let n: Vec<u32> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let kind = ItemKind::new(n[0] as u8, n[1] as u16);
        let item = ItemView {
            kind,
            level: n[2] as u8,
            option: n[3] as u8,
            excellent: n[4] as u8,
            ..ItemView::default()
        };
        let definition = data.items.get(kind).unwrap();
        assert_eq!(definition.requirements(item)[..4], n[6..], "{row}");
        assert!(definition.ammunition || u32::from(definition.maximum_durability(item)) == n[5], "{row}");
    }
}

#[test]
fn an_item_needs_all_its_cells_within_the_grid() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let shield = ItemKind::new(6, 0);
    for (slot, why) in [
        (19, "the right edge"),
        (68, "the bottom edge"),
        (76, "an extension"),
        (12, "a ring is there"),
        (255, "no slot"),
    ] {
        assert!(!place(&mut kit, ann, shield, slot), "{why}");
    }
    assert!(place(&mut kit, ann, shield, 66));
    assert!(!place(&mut kit, ann, BLESS, 75), "the shield covers it");
    assert!(
        matches!(move_item(&mut kit, ann, Slot(66), 65)[0], ServerMessage::ItemMoved { .. }),
        "onto its own cells"
    );
}

#[test]
fn equipment_counts_and_is_seen() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let bob = kit.join("Bob");
    assert_eq!(kit.player(ann).sheet().whole(Stat::MAXIMUM_DAMAGE), 13);
    move_item(&mut kit, ann, Slot::WEAPON, 40);
    assert_eq!(kit.player(ann).sheet().whole(Stat::MAXIMUM_DAMAGE), 7);
    let taken_off = ServerMessage::Equipped {
        id: kit.player(ann).object(),
        slot: Slot::WEAPON,
        item: None,
        full_ancient_set: false,
    };
    assert_eq!(kit.received(bob).last(), Some(&taken_off));
}

#[test]
fn equipment_must_suit_slot_class_and_strength() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let leather = ItemKind::new(8, 5);
    let silk = ItemKind::new(8, 11);
    assert!(!place(&mut kit, ann, leather, 3), "it needs 44 strength");
    for command in ["/set str 44", "/set agi 200"] {
        kit.say(ann, command);
    }
    assert!(!place(&mut kit, ann, leather, 2), "armour is no helm");
    assert!(!place(&mut kit, ann, silk, 3), "silk is for elves");
    assert!(place(&mut kit, ann, leather, 3));
}

#[test]
fn two_hands_hold_one_two_handed_weapon_or_a_bow_and_arrows() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let two_handed = ItemKind::new(0, 9);
    let shield = ItemKind::new(6, 0);
    kit.say(ann, "/set str 500");
    move_item(&mut kit, ann, Slot::WEAPON, 52);
    assert!(place(&mut kit, ann, two_handed, 0) && !place(&mut kit, ann, shield, 1));
    kit.send(ann, ClientMessage::Drop { slot: Slot::WEAPON, at: Tile::default() });
    assert!(place(&mut kit, ann, shield, 1) && !place(&mut kit, ann, two_handed, 0));

    let elf = kit.join_as("Elf", ClassId(8), devias_world::Role::GameMaster);
    move_item(&mut kit, elf, Slot::WEAPON, 40);
    assert!(!place(&mut kit, elf, AXE, 0) && place(&mut kit, elf, ItemKind::new(4, 15), 0));
}

#[test]
fn merging_stacks_is_a_refusal_and_two_corrections() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/item 14 1 0 4");
    let [full, single] = kit.slots_of(ann, POTION)[..] else { panic!("two stacks") };
    let replies = move_item(&mut kit, ann, full, single.0);
    let size = |slot, durability| ServerMessage::Durability { slot, durability, used: false };
    assert!(matches!(replies[0], ServerMessage::MoveRefused(_)));
    assert_eq!(replies[1..], [size(full, 1), size(single, 3)]);
    assert_told(&move_item(&mut kit, ann, full, single.0), "does not fit");
    assert_eq!(kit.count(ann, POTION), 4);
}

#[test]
fn a_pick_up_joins_a_stack_and_the_rest_starts_another() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    kit.say(ann, "/item 14 1");
    let size = |durability| ServerMessage::Durability { slot: Slot(14), durability, used: false };
    let one = drop_loot(&mut kit, ann, loot(POTION, 1), None);
    let gone = |id| ServerMessage::DropsDisappear(vec![id]);
    assert_eq!(
        kit.request(ann, ClientMessage::PickUp(one)),
        [gone(one), ServerMessage::PickedUpOntoStack, size(2)]
    );
    let three = drop_loot(&mut kit, ann, loot(POTION, 3), None);
    let rest = ServerMessage::PickedUp {
        slot: Slot(15),
        item: ItemView { kind: POTION, durability: 2, ..ItemView::default() },
    };
    assert_eq!(kit.request(ann, ClientMessage::PickUp(three)), [gone(three), rest, size(3)]);
}

#[test]
fn one_of_two_gets_the_item_and_a_full_bag_creates_nothing() {
    let mut kit = kit();
    let [ann, bob, cat] = ["Ann", "Bob", "Cat"].map(|name| loner(&mut kit, name));
    kit.fill_bag(ann);
    let axe = ClientMessage::PickUp(drop_loot(&mut kit, ann, loot(AXE, 18), None));
    assert_told(&kit.request(ann, axe.clone()), "no room");
    kit.send(bob, axe.clone());
    assert_eq!(kit.request(cat, axe), [ServerMessage::PickUpRefused]);
    assert_eq!([ann, bob, cat].map(|client| kit.count(client, AXE)), [0, 1, 0]);
}

#[test]
fn a_drop_is_the_killers_for_ten_seconds_and_lies_for_sixty() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    let [first, second] = [(); 2].map(|()| drop_loot(&mut kit, ann, loot(BLESS, 1), Some(ann)));
    kit.wait_seconds(9);
    assert_told(&kit.request(bob, ClientMessage::PickUp(first)), "belongs to someone else");
    kit.wait_seconds(1);
    kit.send(bob, ClientMessage::PickUp(first));
    assert_eq!(kit.count(bob, BLESS), 1);
    kit.say(ann, "/move Silent Map 110 100");
    assert_told(&kit.request(ann, ClientMessage::PickUp(second)), "too far");
    kit.wait_seconds(50);
    assert_eq!(kit.received(ann), [ServerMessage::DropsDisappear(vec![second])]);
}

#[test]
fn zen_past_the_cap_stays_on_the_ground() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    kit.say(ann, "/setmoney 2147483637");
    let [eleven, ten] =
        [11, 10].map(|amount| ClientMessage::PickUp(drop_loot(&mut kit, ann, Loot::Zen(Zen(amount)), None)));
    assert_told(&kit.request(ann, eleven), "cannot carry that much");
    assert_eq!(kit.request(ann, ten).last(), Some(&ServerMessage::ZenTotal(Zen::MAX)));
    assert_eq!(kit.drops(ann).len(), 1);
}

#[test]
fn when_ground_ids_run_out_the_oldest_unreserved_drop_goes() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let id = kit.id(ann);
    let instance = kit.player(ann).instance();
    let tile = kit.player(ann).tile();
    kit.act(|world| world.drop_reserved(id, loot(BLESS, 1), devias_world::text!("core.monday")));
    drop_loot(&mut kit, ann, loot(AXE, 1), None);
    kit.wait_seconds(1);
    kit.act(|world| (0..999).for_each(|_| world.drop_loot(instance, tile, Loot::Zen(Zen(1)), None)));
    let drops = kit.drops(ann);
    assert_eq!((drops.len(), drops.iter().map(|drop| drop.id.0).max()), (1000, Some(999)));
    let items: Vec<_> =
        drops.iter().map(|drop| drop.loot).filter(|loot| matches!(loot, Loot::Item(_))).collect();
    assert_eq!(items, [loot(BLESS, 1)]);
}

#[test]
fn items_of_a_kind_that_the_admin_removed_are_kept() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let gift = ItemKind::new(14, 52);
    kit.say(ann, "/item 14 52");
    kit.restart_with(edited(&[("seed-data/items.csv", "14,52,GM Gift", "#")]).load().unwrap());
    let ann = kit.return_as(ann);
    kit.fill_bag(ann);
    assert_eq!((kit.count(ann, gift), kit.store.count(gift)), (1, 1));
}
