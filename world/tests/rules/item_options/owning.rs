//! Trading, selling, saving and showing such items.

use super::*;

const HANZO: MonsterKind = MonsterKind(251);
const RARITIES: [&str; 3] = [
    "Leather Helm +9 luck ancient Anonymous bonus 10",
    "Dragon Knight Gloves excellent 2 guardian",
    "Titan Gloves sockets 3 spheres 11.2 empty 36.5 bonus 4",
];

fn has(kit: &Kit, client: Client, item: ItemView) -> bool {
    kit.player(client).belongings().bag().any(|placed| placed.item.state.view() == item)
}

fn open_trade(kit: &mut Kit, ann: Client, bob: Client) {
    kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
    kit.send(bob, ClientMessage::AnswerTrade { accepted: true });
}

#[test]
fn options_survive_a_trade_the_ground_and_a_crash() {
    for rarity in RARITIES.map(item) {
        let mut kit = kit();
        let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
        let from = (Storage::INVENTORY, give(&mut kit, ann, rarity));
        open_trade(&mut kit, ann, bob);
        kit.send(ann, ClientMessage::MoveItem { from, to: (Storage::TRADE, Slot(0)) });
        kit.wait_seconds(2);
        kit.send(ann, ClientMessage::AgreeToTrade(true));
        kit.send(bob, ClientMessage::AgreeToTrade(true));
        kit.send(bob, ClientMessage::Drop { slot: kit.slots_of(bob, rarity.kind)[0], at: HERE });
        let lying = kit.drops(ann)[0];
        assert_eq!(lying.loot, Loot::Item(rarity));
        kit.wait_seconds(15);
        kit.send(ann, ClientMessage::PickUp(lying.id));
        kit.crash();
        let [ann, bob] = [ann, bob].map(|client| kit.return_as(client));
        assert_eq!([ann, bob].map(|client| has(&kit, client, rarity)), [true, false]);
    }
}

#[test]
fn an_item_with_harmony_stays_with_its_owner() {
    const REFUSAL: &str = "harmony option cannot";
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    kit.say(ann, "/setlevel 10");
    let kris = item("Kris harmony 1");
    let slot = give(&mut kit, ann, kris);
    let from = (Storage::INVENTORY, slot);
    assert_told(&kit.request(ann, ClientMessage::Drop { slot, at: HERE }), REFUSAL);
    kit.send(ann, ClientMessage::SetPrice { slot, price: Zen(1) });
    let to = (Storage::PERSONAL_STORE, Slot::FIRST_IN_STORE);
    assert_told(&kit.request(ann, ClientMessage::MoveItem { from, to }), REFUSAL);
    open_trade(&mut kit, ann, bob);
    assert_told(&kit.request(ann, ClientMessage::MoveItem { from, to: (Storage::TRADE, Slot(0)) }), REFUSAL);
    kit.send(ann, ClientMessage::CancelTrade);
    visit(&mut kit, ann, "Lorencia", HANZO);
    assert_told(&kit.request(ann, ClientMessage::Sell(slot)), REFUSAL);
    assert!(has(&kit, ann, kris));
}

#[test]
fn others_see_the_aura_of_a_full_set_come_and_go() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", BLADE_KNIGHT);
    let bob = loner(&mut kit, "Bob");
    let looks_shown = |kit: &mut Kit| -> Vec<Appearance> {
        let shown = kit.received(bob).into_iter().filter_map(|message| match message {
            ServerMessage::PlayersAppear(views) => views.iter().find(|it| it.name == ann.name).cloned(),
            _ => None,
        });
        shown.map(|view| view.appearance).collect()
    };
    kit.received(bob);
    put_on(&mut kit, ann, item("Brass Helm ancient"));
    assert_eq!(looks_shown(&mut kit), []);
    put_on(&mut kit, ann, item("Brass Pants ancient Cloud"));
    let looks = looks_shown(&mut kit)[0];
    assert!(looks.full_ancient_set && looks.worn[2].unwrap().ancient);
    strip(&mut kit, ann);
    assert!(!looks_shown(&mut kit)[0].full_ancient_set);
}

/// MuMain adds four fifths for each socket, and each sphere's own price. It adds nothing for the other options.
#[test]
fn only_sockets_change_a_price() {
    let data = game().data;
    let price = |written: &str| data.items.buying_price(item(written)).0;
    // At drop level 100: 140 x 100 x 100 / 8 + 100.
    assert_eq!(price("Titan Gloves"), 175_100);
    assert_eq!(price("Titan Gloves sockets 1"), 315_100);
    assert_eq!(price("Titan Gloves sockets 3"), 595_300);
    assert!(price("Titan Gloves sockets 3 spheres 11.1").abs_diff(595_340 + price("12/101")) < 100);
    assert_eq!(price("Bone Blade +9 harmony 5 guardian"), price("Bone Blade +9"));
    assert_eq!(price("Leather Armor ancient"), price("Leather Armor"));
}

#[test]
fn a_jewel_keeps_the_options() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    for written in ["Leather Helm ancient Warrior", "Bone Blade harmony 1 guardian", RARITIES[2]] {
        let target = give(&mut kit, ann, item(written));
        let slot = give(&mut kit, ann, item("Jewel of Bless"));
        kit.send(ann, ClientMessage::UseItem { slot, target, removes: false });
        assert!(has(&kit, ann, item(&format!("{written} +1"))), "{written}");
    }
}

#[test]
fn each_option_is_written_so_that_it_reads_back() {
    let data = game().data;
    let items = &data.items;
    for written in
        RARITIES.into_iter().chain(["Kris +9 harmony 5 level 8", "Pendant of Ability ancient Gywen"])
    {
        assert_eq!(items.write(&item(written)), written);
    }
    for (definition, piece) in items.ancient_pieces() {
        let ancient = definition.fresh_ancient(piece, 0);
        assert_eq!(item(&items.write(&ancient)), ancient);
    }
    let told = RARITIES.map(|written| data.texts.render(&items.describe(&item(written))));
    let expected =
        ["Anonymous Leather Helm +9 +luck", "Excellent Dragon Knight Gloves +380", "Titan Gloves +sockets 3"];
    assert_eq!(told, expected);
}

#[test]
fn an_option_that_an_item_cannot_have_is_named() {
    for (written, expected) in [
        ("Kris ancient", "Kris is in no ancient set"),
        ("Leather Helm ancient", "write ancient Warrior or ancient Anonymous"),
        ("Leather Helm ancient any", "leaves something to chance"),
        ("Leather Armor ancient bonus 7", "use bonus 5 or bonus 10"),
        ("Pendant of Ability ancient bonus 5", "cannot have an ancient bonus"),
        ("Kris harmony", "needs one number"),
        ("Kris harmony 11", "cannot have harmony option 11"),
        ("Kris harmony 5 level 2", "use 6, 7,"),
        ("Flameberge harmony 1", "cannot have a harmony option"),
        ("Kris guardian", "cannot have the level-380 option"),
        ("Kris sockets 1", "cannot have 1 sockets"),
        ("Flameberge sockets 4", "use 1, 2, 3"),
        ("Flameberge spheres 11", "cannot have socket option 11"),
        ("Flameberge spheres 1.6", "is not a sphere"),
        ("Flameberge sockets 1 spheres 1 2", "more spheres than sockets"),
        ("Flameberge spheres 1 bonus 4", "cannot have socket bonus 4"),
    ] {
        let complaint = game().data.items.notation().parse(written).expect_err(written).to_string();
        assert!(complaint.contains(expected), "{written}: {complaint}");
    }
}

proptest::proptest! {
    #[test]
    fn no_words_make_the_reader_panic(
        text in "(Flameberge|Leather Helm|Kris)( (ancient|harmony|sockets|spheres|guardian|bonus|level|any|empty|[0-9]{1,3}([.-][0-9]{0,3})?)){0,9}"
    ) {
        let data = game().data;
        if let Ok(items) = data.items.notation().parse(&text) {
            proptest::prop_assert_eq!(item(&data.items.write(&items[0])), items[0]);
        }
    }
}
