//! An owner's own shops, played through the test kit.

use std::sync::Arc;

use devias_merchants::Merchants;
use devias_world::protocol::*;
use devias_world::saving::{Currency, Purse};
use devias_world::testkit::{Client, Kit, notices, source_with};
use devias_world::{Game, GameSource, Plugin, PluginError, Registry};

const MOSS: MonsterKind = MonsterKind(492);
const AMY: MonsterKind = MonsterKind(253);
const BLESS: ItemKind = ItemKind::new(14, 13);
const SOUL: ItemKind = ItemKind::new(14, 14);
const PORTAL: ItemKind = ItemKind::new(14, 10);
const ARMOR: ItemKind = ItemKind::new(8, 1);
const PANDA: ItemKind = ItemKind::new(13, 80);
const COOKIES: Currency = Currency("Cookies");

const SHOPS: &str = r#"
[[merchant]]
npc = "Moss The Merchant"
map = "Lorencia"
at = "130,134"
goods = [
    { item = "Dragon Armor +9 luck option 4 excellent 1,3", price = "20 Jewel of Bless" },
    { item = "Jewel of Soul x5", price = "50000000 Zen" },
    { item = "Pet Panda", price = "5000 Cookies" },
]

[[merchant]]
npc = "Potion Girl Amy"
goods = [{ item = "Town Portal Scroll", price = "5000 Zen" }]
"#;

/// A plugin that has a currency and nothing else.
struct Bakery;

impl Plugin for Bakery {
    fn name(&self) -> &'static str {
        "bakery"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.currency(COOKIES)
    }
}

fn source(shops: &str) -> GameSource {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let mut source = source_with(root, vec![Arc::new(Bakery), Arc::new(Merchants)], &[], &[]);
    source.files.add_patch("seed-data/merchants.toml", shops);
    source
}

fn game(shops: &str) -> Game {
    source(shops).load().unwrap()
}

fn moss_selling(goods: &[(&str, &str)]) -> String {
    let entry = |(item, price): &(&str, &str)| format!("{{ item = '{item}', price = '{price}' }},\n");
    let entries: String = goods.iter().map(entry).collect();
    format!("[[merchant]]\nnpc = 492\nmap = 'Lorencia'\nat = '130,134'\ngoods = [\n{entries}]")
}

fn gaps(shops: &str) -> Vec<String> {
    let all = game(shops).gaps();
    all.iter().filter(|gap| gap.file.contains("merchants")).map(ToString::to_string).collect()
}

/// Opens an NPC's shop, and returns the slot of the first item of this kind.
fn find(kit: &mut Kit, client: Client, npc: MonsterKind, kind: ItemKind) -> Slot {
    kit.go_to_npc(client, npc);
    let goods = kit.talk_to(client, npc).into_iter().find_map(|message| match message {
        ServerMessage::WindowItems(goods) => Some(goods),
        _ => None,
    });
    goods.unwrap().into_iter().find(|(_, item)| item.kind == kind).unwrap().0
}

/// Clicks on a slot, and returns what the player is told. A client waits for exactly one answer to each click.
fn click(kit: &mut Kit, client: Client, slot: Slot) -> String {
    let replies = kit.request(client, ClientMessage::Buy(slot));
    let is_answer =
        |reply: &&ServerMessage| matches!(reply, ServerMessage::Bought { .. } | ServerMessage::BuyRefused);
    assert_eq!(replies.iter().filter(is_answer).count(), 1, "{replies:?}");
    notices(&replies)
}

fn buy(kit: &mut Kit, client: Client, slot: Slot) -> String {
    click(kit, client, slot);
    kit.wait_seconds(1);
    click(kit, client, slot)
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

#[test]
fn a_price_is_told_before_it_is_charged_and_hasty_clicks_never_buy() {
    let mut kit = Kit::new(game(SHOPS));
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 120000000");
    let souls = find(&mut kit, ann, MOSS, SOUL);
    for _ in 0..10 {
        assert!(click(&mut kit, ann, souls).starts_with("Price: 50,000,000 Zen for Jewel of Soul x5."));
        kit.wait(std::time::Duration::from_millis(300));
    }
    assert_eq!(zen(&kit, ann), 120_000_000);
    kit.wait_seconds(1);
    assert!(click(&mut kit, ann, souls).contains("You paid 50,000,000 Zen"));
    click(&mut kit, ann, souls);
    assert!(click(&mut kit, ann, souls).contains("You need 50,000,000 Zen."));
    assert_eq!([zen(&kit, ann), kit.count(ann, SOUL)], [20_000_000, 10]);

    // Neither another item nor a window that was opened anew is covered by that price.
    assert!(
        click(&mut kit, ann, Slot(0)).starts_with("Price: Jewel of Bless x20 for Excellent Dragon Armor +9")
    );
    kit.wait_seconds(1);
    kit.talk_to(ann, MOSS);
    assert!(click(&mut kit, ann, Slot(0)).starts_with("Price:"));
}

#[test]
fn jewels_pay_whole_or_not_at_all_and_their_cells_make_room() {
    let mut kit = Kit::new(game(SHOPS));
    let ann = kit.join("Ann");
    kit.say(ann, "/item Jewel of Bless x19");
    let armor = find(&mut kit, ann, MOSS, ARMOR);
    assert!(buy(&mut kit, ann, armor).contains("You need Jewel of Bless x20."));
    assert_eq!(kit.count(ann, BLESS), 19);
    kit.fill_bag(ann);
    click(&mut kit, ann, armor);
    assert_eq!(kit.count(ann, BLESS), 42);
    let bought = kit.player(ann).belongings().bag().find(|placed| placed.item.state.kind == ARMOR).unwrap();
    let written = kit.world().data().items.write(&bought.item.state.view());
    assert_eq!(written, "Dragon Armor +9 luck option 4 excellent 1 3");
}

#[test]
fn gear_with_options_is_never_taken_as_money() {
    let mut kit = Kit::new(game(&moss_selling(&[("Jewel of Soul", "Kris +3")])));
    let ann = kit.join("Ann");
    kit.say(ann, "/item Kris +3 luck");
    kit.say(ann, "/item Kris +4");
    let soul = find(&mut kit, ann, MOSS, SOUL);
    assert!(buy(&mut kit, ann, soul).contains("You need Kris +3"));
    kit.say(ann, "/item Kris +3");
    click(&mut kit, ann, soul);
    assert_eq!([kit.count(ann, ItemKind::new(0, 0)), kit.count(ann, SOUL)], [2, 1]);
}

#[test]
fn a_purchase_with_a_currency_is_saved_before_it_is_shown() {
    let game = game(SHOPS);
    for is_saved in [false, true] {
        let mut kit = Kit::new(game.clone());
        let ann = kit.join("Ann");
        let purse = Purse::Account(kit.player(ann).character().account);
        kit.act(|world| world.transfer(COOKIES, (Purse::Mint, purse), 6000, "a test")).unwrap();
        let panda = find(&mut kit, ann, MOSS, PANDA);
        assert!(click(&mut kit, ann, panda).contains("5,000 Cookies"));
        kit.wait_seconds(1);
        kit.pause_store(!is_saved);
        assert_eq!(kit.request(ann, ClientMessage::Buy(panda)).is_empty(), !is_saved);
        kit.crash();
        let ann = kit.return_as(ann);
        let found = (kit.world().balance(COOKIES, purse), kit.count(ann, PANDA));
        assert_eq!(found, if is_saved { (1000, 1) } else { (6000, 0) });
    }
}

#[test]
fn a_full_bag_pays_nothing() {
    let mut kit = Kit::new(game(SHOPS));
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 50000000");
    kit.say(ann, "/item Jewel of Bless x58");
    let souls = find(&mut kit, ann, MOSS, SOUL);
    assert!(buy(&mut kit, ann, souls).contains("no room"));
    assert_eq!([zen(&kit, ann), kit.count(ann, SOUL)], [50_000_000, 0]);
}

#[test]
fn a_usual_merchant_keeps_its_goods_and_only_a_changed_price_is_quoted() {
    let mut kit = Kit::new(game(SHOPS));
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 100000");
    let portal = find(&mut kit, ann, AMY, PORTAL);
    buy(&mut kit, ann, portal);
    assert_eq!([zen(&kit, ann), kit.count(ann, PORTAL)], [95_000, 1]);
    let apple = ItemKind::new(14, 0);
    let slot = find(&mut kit, ann, AMY, apple);
    assert_eq!(click(&mut kit, ann, slot), "");
    assert!(kit.count(ann, apple) > 0);

    // The next merchant sells its own goods again.
    let spear = ItemKind::new(3, 1);
    let slot = find(&mut kit, ann, MonsterKind(230), spear);
    kit.say(ann, "/setmoney 10000000");
    click(&mut kit, ann, slot);
    assert_eq!(kit.count(ann, spear), 1);
}

#[test]
fn a_price_that_a_reload_changes_is_not_charged_unseen() {
    let mut kit = Kit::new(game(SHOPS));
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 100000");
    let portal = find(&mut kit, ann, AMY, PORTAL);
    click(&mut kit, ann, portal);
    kit.wait_seconds(1);
    kit.reload(game(&SHOPS.replace("5000 Zen", "90000 Zen")));
    click(&mut kit, ann, portal);
    assert_eq!([zen(&kit, ann), kit.count(ann, PORTAL)], [100_000, 0]);
    let portal = find(&mut kit, ann, AMY, PORTAL);
    assert!(click(&mut kit, ann, portal).contains("90,000 Zen"));
}

#[test]
fn check_fails_on_a_price_below_what_merchants_pay() {
    assert_eq!(gaps(SHOPS), [""; 0]);
    let items = &game("").data.items;
    let paid = items.selling_price(items.fresh(BLESS, 0)).0;
    assert_eq!(gaps(&moss_selling(&[("Jewel of Bless x2", &format!("{} Zen", 2 * paid))])), [""; 0]);
    let found = gaps(&moss_selling(&[("Jewel of Bless x2", &format!("{} Zen", 2 * paid - 1))]));
    assert_eq!(found.len(), 1);
    assert!(found[0].starts_with("seed-data/merchants.toml:6: Jewel of Bless x2 costs"), "{found:?}");
    assert!(found[0].ends_with(&format!("ask at least {} Zen", 2 * paid)), "{found:?}");
}

#[test]
fn check_follows_a_profit_through_other_shops_bundles_and_boxes() {
    for (goods, count) in [
        // Merchants sell apples.
        (&[("Jewel of Bless", "3 Apple")][..], 1),
        (&[("Jewel of Soul x2", "1 Jewel of Bless"), ("Jewel of Bless", "1 Jewel of Soul")], 2),
        (&[("Jewel of Soul x2", "1 Jewel of Bless"), ("Jewel of Bless", "2 Jewel of Soul")], 0),
        (&[("Bundle of Jewel of Bless", "9 Jewel of Bless")], 1),
        (&[("Box of Luck +8", "30000 Zen")], 1),
        (&[("Jewel of Bless", "0 Cookies")], 1),
    ] {
        let found = gaps(&moss_selling(goods));
        assert_eq!(found.len(), count, "{goods:?}: {found:#?}");
    }
}

#[test]
fn mistakes_are_named() {
    let amy = |goods: &str| format!("[[merchant]]\nnpc = 253\ngoods = [{goods}]\n");
    for (shops, words) in [
        (moss_selling(&[("Kris", "5 Cokies")]), "a price is in Zen, Cookies or an item"),
        (moss_selling(&[("Kris", "65 Jewel of Bless")]), "no bag holds"),
        (moss_selling(&[("Kris", "Rapier luck")]), "a price cannot ask for options"),
        (moss_selling(&[("Kris x40", "5 14/13")]), "no bag holds so many items"),
        (moss_selling(&[("Dragon Armor", "9000000"); 40]), "no room left"),
        (amy("{ item = 'Dragon Armor', slot = 7 }"), "does not fit there"),
        (amy("{ item = 'Kris' }").repeat(2), "defined twice"),
        (amy("{ item = 'Kris' }").replace("253", "240"), "has another job"),
    ] {
        let error = source(&shops).load().expect_err(words).to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(gaps(&amy("{ item = 'Kris' }").replace("253", "378"))[0].contains("stands on no map"));
}
