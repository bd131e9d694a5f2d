//! Jewels, durability, ammunition, set bonuses and the town portal.

use std::time::Duration;

use devias_world::protocol::*;
use devias_world::stats::Stat;
use devias_world::testkit::{Client, Kit};

use crate::*;

const SOUL: ItemKind = ItemKind::new(14, 14);
const LIFE: ItemKind = ItemKind::new(14, 16);
const KRIS: ItemKind = ItemKind::new(0, 0);

/// Returns its slot.
fn give(kit: &mut Kit, client: Client, item: ItemView) -> Slot {
    let id = kit.id(client);
    kit.act(|world| world.exchange(id, &[], &[item])).unwrap();
    *kit.slots_of(client, item.kind).last().unwrap()
}

fn fresh(kind: ItemKind, level: u8) -> ItemView {
    game().data.items.fresh(kind, level)
}

fn at(kit: &Kit, client: Client, slot: Slot) -> Option<ItemView> {
    kit.player(client).belongings().get(Storage::INVENTORY, slot).map(|item| item.state.view())
}

fn wear(kit: &mut Kit, client: Client, item: ItemView, slot: Slot) {
    let from = (Storage::INVENTORY, give(kit, client, item));
    kit.send(client, ClientMessage::MoveItem { from, to: (Storage::INVENTORY, slot) });
    assert_eq!(at(kit, client, slot), Some(item));
}

/// What the item becomes, or `None` if the jewel was refused and kept.
fn apply(kit: &mut Kit, client: Client, jewel: ItemKind, item: ItemView) -> Option<ItemView> {
    let target = give(kit, client, item);
    let slot = give(kit, client, fresh(jewel, 0));
    let id = kit.id(client);
    kit.send(client, ClientMessage::UseItem { slot, target, removes: false });
    let result = at(kit, client, target);
    let kept = kit.count(client, jewel);
    kit.act(|world| world.exchange(id, &[(item.kind, 1), (jewel, kept)], &[])).unwrap();
    result.filter(|_| kept == 0)
}

#[test]
fn jewels_have_their_limits_odds_and_failures() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    assert_eq!(apply(&mut kit, ann, BLESS, fresh(KRIS, 5)), Some(fresh(KRIS, 6)));
    let full_option = ItemView { option: 4, ..fresh(KRIS, 0) };
    for (jewel, item) in [
        (BLESS, fresh(KRIS, 6)),
        (SOUL, fresh(KRIS, 9)),
        (LIFE, full_option),
        (BLESS, fresh(POTION, 0)),
        (BLESS, fresh(ItemKind::new(4, 15), 0)),
    ] {
        assert_eq!(apply(&mut kit, ann, jewel, item), None, "{item:?}");
    }
    let lucky = |level| ItemView { luck: true, ..fresh(KRIS, level) };
    for (jewel, item, success, failure, per_400) in [
        (SOUL, fresh(KRIS, 6), fresh(KRIS, 7), fresh(KRIS, 5), 165..=235),
        (SOUL, lucky(7), lucky(8), lucky(0), 270..=330),
        (LIFE, ItemView { option: 3, ..full_option }, full_option, fresh(KRIS, 0), 165..=235),
    ] {
        let results: Vec<_> = (0..400).map(|_| apply(&mut kit, ann, jewel, item).unwrap()).collect();
        assert!(results.iter().all(|result| [success, failure].contains(result)));
        assert!(per_400.contains(&results.iter().filter(|result| **result == success).count()));
    }
}

#[test]
fn a_jewel_is_spent_together_with_its_upgrade() {
    for (saved, expected) in [(false, (0, 1)), (true, (1, 0))] {
        let mut kit = kit();
        let ann = kit.join("Ann");
        let target = give(&mut kit, ann, fresh(KRIS, 0));
        let slot = give(&mut kit, ann, fresh(BLESS, 0));
        kit.pause_store(!saved);
        assert_eq!(
            kit.request(ann, ClientMessage::UseItem { slot, target, removes: false }).is_empty(),
            !saved
        );
        kit.crash();
        let ann = kit.return_as(ann);
        assert_eq!((at(&kit, ann, target).unwrap().level, kit.count(ann, BLESS)), expected);
    }
}

/// What it costs to mend a broken Small Shield +4 with an option, by the price samples.
const AT_SMITH: u32 = 660;
const ELSEWHERE: u32 = 1600;

fn at_the_smiths(kit: &mut Kit, name: &str, zen: u32) -> Client {
    const HANZO: MonsterKind = MonsterKind(251);
    let client = kit.join(name);
    kit.say(client, &format!("/setmoney {zen}"));
    visit(kit, client, "Lorencia", HANZO);
    client
}

#[test]
fn armour_wears_out_gives_nothing_when_broken_and_is_cheaper_to_mend_at_a_shop() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let shield = ItemView { option: 1, durability: 1, ..fresh(ItemKind::new(6, 0), 4) };
    for command in ["/set str 100", "/set vit 5000", "/setmoney 10000"] {
        kit.say(ann, command);
    }
    let bare = kit.player(ann).sheet().whole(Stat::DEFENSE_RATE);
    wear(&mut kit, ann, shield, Slot::OFF_HAND);
    assert_eq!(kit.player(ann).sheet().whole(Stat::DEFENSE_RATE), bare + 3 + 12 + 5);
    kit.say(ann, "/createmonster Iron Wheel");
    kit.wait_until(|kit| at(kit, ann, Slot::OFF_HAND).unwrap().durability == 0);
    let player = kit.player(ann);
    assert!((2000..2400).contains(&(player.maximum().health - player.character().vitals.health)));
    assert_eq!(player.sheet().whole(Stat::DEFENSE_RATE), bare);

    kit.send(ann, ClientMessage::Repair(None));
    let player = kit.player(ann);
    assert_eq!(
        (player.character().zen.0, player.sheet().whole(Stat::DEFENSE_RATE)),
        (10_000 - ELSEWHERE, bare + 20)
    );
    let bob = at_the_smiths(&mut kit, "Bob", AT_SMITH);
    let slot = give(&mut kit, bob, ItemView { durability: 0, ..shield });
    kit.send(bob, ClientMessage::Repair(Some(slot)));
    assert_eq!((kit.player(bob).character().zen.0, at(&kit, bob, slot).unwrap().durability), (0, 26));
}

#[test]
fn each_shot_takes_an_arrow() {
    let mut kit = kit();
    let elf = kit.join_as("Elf", ClassId(8), devias_world::Role::GameMaster);
    kit.say(elf, "/move Silent Map 100 100");
    kit.say(elf, "/createmonster 131");
    let shot = ClientMessage::Hit {
        target: kit.nearest(elf, MonsterKind(131)).object(),
        animation: 120,
        facing: Direction::default(),
    };
    let shots = (0..260).filter(|_| {
        kit.wait(Duration::from_millis(400));
        kit.request(elf, shot.clone()).iter().any(|message| matches!(message, ServerMessage::Hit(_)))
    });
    assert_eq!((shots.count(), at(&kit, elf, Slot::WEAPON)), (255, None));
    assert_told(&kit.request(elf, shot), "no arrows");
}

/// Leather's five pieces have 5, 10, 7, 2 and 2 defense, and 36 more each at +11; a knight's agility of 300 adds 100.
#[test]
fn a_complete_set_and_excellence_add_to_the_plain_figures() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/set str 1000");
    kit.say(ann, "/set agi 300");
    let figures =
        |kit: &Kit| [Stat::BASE_DEFENSE, Stat::DEFENSE_RATE].map(|stat| kit.player(ann).sheet().whole(stat));
    for (slot, group) in Slot::ARMOR.into_iter().zip(7..).skip(1) {
        wear(&mut kit, ann, fresh(ItemKind::new(group, 5), 11), slot);
    }
    assert_eq!(figures(&kit), [100 + 21 + 4 * 36, 100]);
    wear(&mut kit, ann, fresh(ItemKind::new(7, 5), 11), Slot::ARMOR[0]);
    assert_eq!(figures(&kit), [(100 + 26 + 5 * 36) * 11 / 10, 110]);

    // A Kris has 6 to 11 and drop level 6, so an excellent one gains 25 x 6 / 6 + 5.
    kit.send(ann, ClientMessage::Drop { slot: Slot::WEAPON, at: Tile::default() });
    wear(&mut kit, ann, ItemView { excellent: 1, ..fresh(KRIS, 0) }, Slot::WEAPON);
    assert_eq!(kit.player(ann).sheet().whole(Stat::MAXIMUM_DAMAGE), 250 + 11 + 30);
}

#[test]
fn a_town_portal_leads_to_the_maps_town() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let scroll = ItemKind::new(14, 10);
    kit.say(ann, "/move Devias 20 200");
    let slot = give(&mut kit, ann, fresh(scroll, 0));
    kit.send(ann, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
    assert_eq!(
        (kit.place(ann).0, kit.world().is_in_safe_zone(kit.id(ann)), kit.count(ann, scroll)),
        (MapId(2), true, 0)
    );
}

#[test]
fn a_dark_horse_can_be_mended_but_a_guardian_angel_cannot() {
    let mut kit = kit();
    let bob = crate::shops::shopper(&mut kit, "Bob", 100_000_000);
    let mended = [4, 0].map(|number| {
        let slot = give(&mut kit, bob, ItemView { durability: 1, ..fresh(ItemKind::new(13, number), 0) });
        kit.send(bob, ClientMessage::Repair(Some(slot)));
        at(&kit, bob, slot).unwrap().durability
    });
    assert_eq!(mended, [255, 1]);
}

#[test]
fn a_jewel_of_bless_mends_a_fenrir() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let black = ItemView { excellent: 1, ..fresh(ItemKind::new(13, 37), 0) };
    let hurt = ItemView { durability: 3, ..black };
    assert_eq!(apply(&mut kit, ann, BLESS, hurt), Some(ItemView { durability: 255, ..black }));
    assert_eq!([apply(&mut kit, ann, BLESS, black), apply(&mut kit, ann, SOUL, hurt)], [None, None]);
}

#[test]
fn repair_all_takes_what_the_client_counts_and_the_own_hammer_costs_more_beside_a_smith_too() {
    let mut kit = kit();
    let bob = at_the_smiths(&mut kit, "Bob", 10_000);
    let shield = ItemView { option: 1, durability: 0, ..fresh(ItemKind::new(6, 0), 4) };
    let in_bag = give(&mut kit, bob, shield);
    let left_out = [4, 5, 10, 38]
        .map(|number| give(&mut kit, bob, ItemView { durability: 1, ..fresh(ItemKind::new(13, number), 0) }));
    kit.send(bob, ClientMessage::Repair(None));
    assert_eq!(
        (kit.player(bob).character().zen.0, at(&kit, bob, in_bag).unwrap().durability),
        (10_000 - AT_SMITH, 26)
    );
    assert_eq!(left_out.map(|slot| at(&kit, bob, slot).unwrap().durability), [1; 4]);
    let slot = give(&mut kit, bob, shield);
    kit.send(bob, ClientMessage::RepairWithoutSmith(slot));
    assert_eq!(kit.player(bob).character().zen.0, 10_000 - AT_SMITH - ELSEWHERE);
}

#[test]
fn each_kind_of_potion_has_its_own_pause() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let drinks = |kit: &mut Kit, name| {
        let potion = crate::arena::fresh(kit, name, 0);
        !consume(kit, ann, potion).iter().any(|reply| matches!(reply, ServerMessage::UseRefused(_)))
    };
    let at_once = [
        "Apple",
        "Small Mana Potion",
        "Antidote",
        "Ale",
        "Large Healing Potion",
        "Small Complex Potion",
        "Small SD Potion",
    ];
    assert_eq!(at_once.map(|name| drinks(&mut kit, name)), [true, true, true, true, false, false, true]);
    kit.wait(Duration::from_millis(500));
    assert_eq!(["Small Complex Potion", "Apple"].map(|name| drinks(&mut kit, name)), [true, false]);
}
