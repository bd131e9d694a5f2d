//! Stocking, opening and closing.

use super::*;

const WIZARDS_RING: ItemKind = ItemKind::new(13, 20);

#[test]
fn a_price_follows_its_item_into_the_store_and_within_it_but_not_out() {
    let mut kit = kit();
    let ann = citizen(&mut kit, "Ann");
    let answers = stock(&mut kit, ann, BLESS, FIRST, 300);
    assert!(matches!(
        answers[..],
        [
            ServerMessage::PersonalStore(PersonalStore::Priced { result: PriceResult::Set, .. }),
            ServerMessage::ItemMoved { storage: Storage::PERSONAL_STORE, slot: FIRST, .. }
        ]
    ));
    assert_eq!(kit.count(ann, BLESS), 0);
    let in_store = |slot| (Storage::PERSONAL_STORE, slot);
    let in_bag = (Storage::INVENTORY, Slot(70));
    kit.send(ann, ClientMessage::MoveItem { from: in_store(FIRST), to: in_store(Slot(235)) });
    assert_eq!(prices(&kit, ann), [(Slot(235), 300)]);
    kit.send(ann, ClientMessage::SetPrice { slot: Slot(235), price: Zen(400) });
    assert_eq!(prices(&kit, ann), [(Slot(235), 400)]);
    assert_told(
        &kit.request(ann, ClientMessage::MoveItem { from: in_store(Slot(235)), to: in_store(Slot(236)) }),
        "fit",
    );

    kit.send(ann, ClientMessage::MoveItem { from: in_store(Slot(235)), to: in_bag });
    kit.send(ann, ClientMessage::MoveItem { from: in_bag, to: in_store(FIRST) });
    assert_eq!(prices(&kit, ann), [(FIRST, 0)]);
    let refused = open(&mut kit, ann);
    assert_eq!(news(&refused), [PersonalStore::Opened(false)]);
    assert_told(&refused, "Jewel of Bless has no price");
}

#[test]
fn each_bad_price_has_its_refusal() {
    let mut kit = kit();
    let ann = citizen(&mut kit, "Ann");
    kit.say(ann, "/item 14 13");
    kit.say(ann, "/item 13 20");
    let bless = kit.slots_of(ann, BLESS)[0];
    let ring = kit.slots_of(ann, WIZARDS_RING)[0];
    let refuses = |kit: &mut Kit, slot, price, result, words| {
        let answer = kit.request(ann, ClientMessage::SetPrice { slot, price: Zen(price) });
        assert_eq!(news(&answer), [PersonalStore::Priced { slot, result }]);
        assert_told(&answer, words);
    };
    refuses(&mut kit, Slot(236), 1, PriceResult::NoSuchSlot, "not there");
    refuses(&mut kit, FIRST, 1, PriceResult::NoSuchItem, "not there");
    refuses(&mut kit, bless, 0, PriceResult::BadPrice, "between 1 and 2,147,483,647");
    refuses(&mut kit, bless, u32::MAX, PriceResult::BadPrice, "between");
    refuses(&mut kit, ring, 1, PriceResult::Bound, "cannot leave");
    let put = |slot| ClientMessage::MoveItem {
        from: (Storage::INVENTORY, slot),
        to: (Storage::PERSONAL_STORE, FIRST),
    };
    assert_told(&kit.request(ann, put(ring)), "cannot leave");
    assert_told(&open(&mut kit, ann), "Put something");
    kit.say(ann, "/setlevel 5");
    refuses(&mut kit, bless, 1, PriceResult::LevelTooLow, "level 6");
    assert_told(&kit.request(ann, put(bless)), "level 6");
    assert_eq!(prices(&kit, ann), []);
}

#[test]
fn those_in_sight_and_later_arrivals_see_the_title() {
    let mut kit = kit();
    let ann = citizen(&mut kit, "Ann");
    let bob = citizen(&mut kit, "Bob");
    stock(&mut kit, ann, BLESS, FIRST, 300);
    let keeper = kit.player(ann).object();
    let title = PersonalStore::Titles(vec![(keeper, StoreTitle::new("Gems"))]);
    assert_eq!(news(&open(&mut kit, ann)), [title.clone(), PersonalStore::Opened(true)]);
    assert_eq!(news(&kit.received(bob)), std::slice::from_ref(&title));

    kit.say(bob, "/move Noria 176 117");
    let seen = kit.say(bob, "/move Lorencia 131 130");
    let appears = seen.iter().position(|message| matches!(message, ServerMessage::PlayersAppear(_)));
    assert_eq!(news(&seen[appears.unwrap()..]), [title]);
    let closed = [PersonalStore::Closed(keeper), PersonalStore::WindowClosed(keeper)];
    assert_eq!(news(&kit.request(ann, ClientMessage::CloseStore)), closed);
    assert_eq!(news(&kit.received(bob)), closed);
}

#[test]
fn a_closing_store_leaves_the_window_of_another_store_open() {
    let mut kit = kit();
    let (_, bob, anns) = market(&mut kit);
    let cid = citizen(&mut kit, "Cid");
    stock(&mut kit, cid, BLESS, FIRST, 1);
    open(&mut kit, cid);
    kit.received(bob);
    kit.send(cid, ClientMessage::CloseStore);
    assert_eq!(news(&kit.received(bob)), [PersonalStore::Closed(kit.player(cid).object())]);
    anns.sells(&mut kit, bob, FIRST);
}

#[test]
fn an_open_store_cannot_be_changed_and_its_keeper_may_walk_but_not_trade() {
    let mut kit = kit();
    let (ann, bob, stall) = market(&mut kit);
    let take_out = ClientMessage::MoveItem {
        from: (Storage::PERSONAL_STORE, FIRST),
        to: (Storage::INVENTORY, Slot(70)),
    };
    assert_told(&kit.request(ann, take_out), "Close your store");
    assert_told(&stock(&mut kit, ann, BLESS, Slot(206), 1), "Close your store");
    assert_told(
        &kit.request(ann, ClientMessage::SetPrice { slot: FIRST, price: Zen(999) }),
        "Close your store",
    );
    assert_eq!(prices(&kit, ann), [(FIRST, 300), (SECOND, 500)]);
    for (from, to) in [(ann, bob), (bob, ann)] {
        let answer = kit.request(from, ClientMessage::ProposeTrade(kit.player(to).object()));
        assert!(answer.contains(&ServerMessage::Trade(Trade::Busy)));
    }
    let east = Direction::new(3);
    kit.send(ann, ClientMessage::Walk { from: kit.player(ann).tile(), steps: vec![east; 2], facing: east });
    kit.wait_seconds(2);
    kit.say(ann, "/openstore Cheap gems");
    assert_eq!(kit.player(ann).store_title(), Some("Cheap gems"));
    stall.sells(&mut kit, bob, FIRST);
}

#[test]
fn travel_and_death_close_a_store_and_take_it_off_the_list() {
    let endings: [fn(&mut Kit, Client); 2] = [
        |kit, ann| _ = kit.say(ann, "/move Noria 176 117"),
        |kit, ann| {
            let id = kit.id(ann);
            kit.act(|world| world.kill_player(id));
        },
    ];
    for end in endings {
        let mut kit = kit();
        let (ann, bob, stall) = market(&mut kit);
        kit.wait_seconds(1);
        assert_eq!(kit.store.store_listings.len(), 1);
        end(&mut kit, ann);
        assert!(news(&kit.received(bob)).contains(&PersonalStore::WindowClosed(stall.keeper)));
        stall.refuses(&mut kit, bob, FIRST, PurchaseRefusal::Closed, "closed");
        kit.wait_seconds(1);
        assert!(kit.store.store_listings.is_empty());
        assert_eq!(prices(&kit, ann), [(FIRST, 300), (SECOND, 500)]);
    }
}

#[test]
fn stock_and_prices_survive_a_crash_and_are_sent_at_the_next_login() {
    let mut kit = kit();
    let (ann, bob, _) = market(&mut kit);
    kit.wait_seconds(1);
    kit.crash();
    assert!(kit.store.store_listings.is_empty());
    let ann = kit.return_as(ann);
    let bob = kit.return_as(bob);
    let greeting = kit.received(ann);
    let has_stock = |message: &ServerMessage| matches!(message, ServerMessage::Inventory(items) if items.iter().any(|(slot, _)| *slot == SECOND));
    assert!(greeting.iter().any(has_stock));
    let [PersonalStore::OwnPrices(goods)] = &news(&greeting)[..] else { panic!("{greeting:?}") };
    assert_eq!(goods.items.iter().map(|(_, _, price)| price.0).collect::<Vec<_>>(), [300, 500]);

    kit.say(ann, "/openstore Back again");
    let stall = Stall::of(&kit, ann);
    stall.browse(&mut kit, bob);
    stall.sells(&mut kit, bob, SECOND);
    assert_eq!((zen(&kit, ann), zen(&kit, bob)), (1500, 500));
}

#[test]
fn a_muted_keepers_store_shows_only_its_name() {
    let mut kit = kit();
    let boss = kit.join_as("Boss", KNIGHT, devias_world::Role::Admin);
    let (ann, ..) = market(&mut kit);
    kit.say(boss, "/mute Ann");
    assert_eq!(kit.player(ann).store_title(), Some("Ann"));
    assert_told(&open(&mut kit, ann), "shows only your name");
    assert_eq!(kit.player(ann).store_title(), Some("Ann"));
}

#[test]
fn switching_stores_off_closes_them_and_lets_the_stock_out() {
    let mut kit = kit();
    let (ann, ..) = market(&mut kit);
    let edit =
        ("seed-data/rules.toml", "[personal_stores]\nenabled = true", "[personal_stores]\nenabled = false");
    kit.reload(edited(&[edit]).load().unwrap());
    assert_eq!(open_stores(&kit), 0);
    assert_told(&open(&mut kit, ann), "no personal stores");
    kit.send(
        ann,
        ClientMessage::MoveItem {
            from: (Storage::PERSONAL_STORE, FIRST),
            to: (Storage::INVENTORY, Slot(70)),
        },
    );
    assert_eq!(kit.count(ann, BLESS), 1);
}
