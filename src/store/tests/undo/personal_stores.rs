//! The list of open stores, past prices, and reversing a sale.

use devias_protocol::StoreTitle;

use super::*;

on_both!(
    offers_are_found_by_kind_and_option_and_end_with_their_channels_run,
    the_audit_finds_an_offer_that_is_not_in_its_store,
    a_sale_is_a_past_price_until_it_is_reversed,
);

const FIRST_PAGE: PageWanted = PageWanted { number: 1, length: 2 };
const ANYTHING: WantedOptions = WantedOptions {
    level: 0,
    option: 0,
    luck: false,
    skill: false,
    excellent: false,
    ancient: false,
    guardian: false,
    sockets: 0,
};

/// Ann offers potions 1 for 30 Zen, armor 2 for 20, and armor 3, whose third excellent option reflects damage, for 40.
async fn open_anns_store(f: &mut Fixture) {
    let excellent = Item { state: ItemState { excellent: 0b100, ..armor(3).state }, ..armor(3) };
    let offers = vec![(potions(1), Zen(30)), (armor(2), Zen(20)), (excellent, Zen(40))];
    let ann = f.ann.character.id;
    let placed = offers.iter().zip([204, 205, 207]).map(|((item, _), slot)| {
        (
            Holder::Character(ann),
            PlacedItem { storage: Storage::PERSONAL_STORE, slot: Slot(slot), item: *item },
        )
    });
    let items_placed = placed.collect();
    let title = StoreTitle::new("'); DROP TABLE items;--");
    let listing = StoreListing { title, offline_until: Some(day(3)), offers };
    let checkpoint =
        Checkpoint { items_placed, store_listings: [(ann, Some(listing))].into(), ..f.checkpoint(1) };
    for _ in 0..2 {
        f.channel.save(&checkpoint).await;
    }
}

async fn found(
    f: &mut Fixture,
    kinds: Option<&[WantedKind]>,
    options: WantedOptions,
    page: u16,
) -> (Vec<i64>, bool) {
    let page = f.store.find_offers(kinds, options, PageWanted { number: page, ..FIRST_PAGE }).await.unwrap();
    (page.rows.iter().map(|(offer, _)| offer.item.id.0).collect(), page.has_more)
}

async fn offers_are_found_by_kind_and_option_and_end_with_their_channels_run(mut f: Fixture) {
    open_anns_store(&mut f).await;
    assert_eq!(f.store.faults().await, "");
    assert_eq!(found(&mut f, None, ANYTHING, 1).await, (vec![2, 1], true));
    assert_eq!(found(&mut f, None, ANYTHING, 2).await, (vec![3], false));
    assert_eq!(found(&mut f, Some(&[(POTION, 0), (ARMOR, 0b100)]), ANYTHING, 1).await.0, [1, 3]);
    assert!(found(&mut f, Some(&[(ARMOR, 0b1)]), ANYTHING, 1).await.0.is_empty());
    assert!(found(&mut f, Some(&[]), ANYTHING, 1).await.0.is_empty());
    assert_eq!(found(&mut f, None, WantedOptions { level: 9, luck: true, ..ANYTHING }, 1).await.0, [2, 3]);
    assert_eq!(found(&mut f, None, WantedOptions { excellent: true, ..ANYTHING }, 1).await.0, [3]);
    assert!(found(&mut f, None, WantedOptions { level: 10, ..ANYTHING }, 1).await.0.is_empty());
    let (store, offers) = f.store.open_store_of(Name::new("aNN").unwrap()).await.unwrap().unwrap();
    assert_eq!(
        (&*store.title, store.offline_until, offers.len()),
        ("'); DROP TABLE items;--", Some(day(3)), 3)
    );

    f.channel.begin_next_run().await.unwrap();
    assert_eq!((f.store.count("open_stores").await, f.store.count("store_offers").await), (0, 0));
    assert_eq!(f.store.count("items WHERE storage = 4").await, 3);
}

async fn the_audit_finds_an_offer_that_is_not_in_its_store(mut f: Fixture) {
    open_anns_store(&mut f).await;
    f.store.edit("UPDATE items SET storage = 0, slot = 60 WHERE id = 2; DELETE FROM holds").await;
    let faults = f.store.faults().await;
    assert!(faults.contains("item 2 is offered by character"), "{faults}");
    assert!(faults.contains("has a store on channel 1, which does not hold its account"), "{faults}");
}

async fn a_sale_is_a_past_price_until_it_is_reversed(mut f: Fixture) {
    let [ann, bob] = f.places();
    f.move_items(&[armor(1), armor(2), armor(3)], (Place::Mint, ann), Reason::Loot).await;
    f.pay(1000, (Place::Mint, bob), Reason::Loot).await;
    f.move_items(&[armor(3)], (ann, bob), trade(49)).await;
    for (item, price) in [(1, 300), (2, 400)] {
        let sale = Cause { deal: Some(50 + item), price: Some(Zen(price)), ..Reason::StoreSale.into() };
        f.move_items(&[armor(item)], (ann, bob), sale.clone()).await;
        f.pay(price, (bob, ann), sale).await;
    }
    let prices = async |f: &mut Fixture, options| {
        let sales = f.store.past_sales((ARMOR, 0), options, FIRST_PAGE).await.unwrap().rows;
        sales.iter().map(|sale| sale.price.0).collect::<Vec<_>>()
    };
    assert_eq!(prices(&mut f, ANYTHING).await, [400, 300]);
    assert!(prices(&mut f, WantedOptions { skill: true, ..ANYTHING }).await.is_empty());

    f.undo(Request::ReverseTrade(52)).await;
    assert_eq!((f.delivered(ANN).await, f.delivered(BOB).await), ((0, vec![2]), (400, vec![])));
    assert_eq!(prices(&mut f, ANYTHING).await, [300]);
}
