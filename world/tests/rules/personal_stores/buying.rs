//! Sales, their refusals, and crashes in the middle of them.

use std::sync::{Arc, Mutex};

use devias_world::host::Reason;
use devias_world::{Attempt, Audience, Event, Plugin, PluginError, Registry, Text};

use super::*;

#[test]
fn a_sale_is_told_once_it_is_saved_and_is_one_deal_in_the_ledger() {
    let mut kit = kit();
    let (ann, bob, stall) = market(&mut kit);
    let item = kit.world().store_stock(kit.id(ann))[0].item;
    kit.received(ann);
    kit.pause_store(true);
    assert_eq!(kit.request(bob, stall.order(FIRST)), []);
    assert_eq!(kit.received(ann), []);
    kit.pause_store(false);

    let to_ann = kit.received(ann);
    let sold = ServerMessage::PersonalStore(PersonalStore::Sold { slot: FIRST, buyer: bob.name });
    assert_eq!(to_ann[..3], [ServerMessage::ZenTotal(Zen(1300)), sold, ServerMessage::SlotEmptied(FIRST)]);
    assert_told(&to_ann, "Bob bought Jewel of Bless for 300 Zen.");
    let to_bob = kit.received(bob);
    let [PersonalStore::Bought { slot, .. }, PersonalStore::GoodsChanged(left)] = &news(&to_bob)[..] else {
        panic!("{to_bob:?}")
    };
    assert_eq!(to_bob[1], ServerMessage::ZenTotal(Zen(700)));
    assert_eq!(kit.player(bob).belongings().get(Storage::INVENTORY, *slot), Some(item));
    assert_eq!(left.items.iter().map(|(slot, ..)| *slot).collect::<Vec<_>>(), [SECOND]);

    let step = kit.store.item_moves.last().unwrap();
    let payment = kit.store.payments.last().unwrap();
    assert_eq!((step.item, step.cause.reason, step.cause.price), (item, Reason::StoreSale, Some(Zen(300))));
    assert_eq!((payment.from, payment.to, payment.amount), (step.to, step.from, 300));
    assert!(step.cause.deal.is_some() && kit.store.payment_causes[&payment.id].deal == step.cause.deal);

    let last = news(&kit.request(bob, stall.order(SECOND)));
    assert_eq!(last[2..], [PersonalStore::Closed(stall.keeper), PersonalStore::WindowClosed(stall.keeper)]);
    assert!(kit.store.store_listings.is_empty());
}

#[test]
fn each_failed_purchase_has_its_refusal() {
    use PurchaseRefusal::*;
    let mut kit = kit();
    let (ann, bob, stall) = market(&mut kit);
    stall.refuses(&mut kit, bob, Slot(12), NoSuchSlot, "not there");
    stall.refuses(&mut kit, bob, Slot(206), Gone, "has been sold");
    Stall { name: bob.name, ..stall }.refuses(&mut kit, bob, FIRST, Closed, "closed");
    stall.refuses(&mut kit, ann, FIRST, NoKeeper, "too far");
    assert_eq!(
        Stall::of(&kit, bob).browse(&mut kit, ann),
        [PersonalStore::NotOpen(kit.player(bob).object())]
    );

    kit.say(bob, "/setmoney 299");
    stall.refuses(&mut kit, bob, FIRST, TooPoor, "You need 300 Zen");
    kit.say(bob, "/setmoney 300");
    kit.say(ann, &format!("/setmoney {}", Zen::MAX.0 - 299));
    for _ in 0..2 {
        stall.refuses(&mut kit, bob, FIRST, NoRoom, "Ann cannot carry");
    }
    assert_eq!(notices(&kit.received(ann)).matches("you cannot carry").count(), 1);
    kit.say(ann, "/setmoney 0");

    let cid = citizen(&mut kit, "Cid");
    stall.refuses(&mut kit, cid, FIRST, Gone, "Open it again");
    stall.browse(&mut kit, cid);
    kit.fill_bag(cid);
    stall.refuses(&mut kit, cid, FIRST, NoRoom, "no room");
    // Zen that is offered in a trade must not be spent as well.
    kit.send(bob, ClientMessage::ProposeTrade(kit.player(cid).object()));
    kit.send(cid, ClientMessage::AnswerTrade { accepted: true });
    stall.refuses(&mut kit, bob, FIRST, Busy, "right now");
    kit.say(bob, "/move Noria 176 117");
    stall.refuses(&mut kit, bob, FIRST, NoKeeper, "too far");
    assert_eq!(prices(&kit, ann), [(FIRST, 300), (SECOND, 500)]);
}

fn raise_price(kit: &mut Kit, keeper: Client) {
    kit.send(keeper, ClientMessage::CloseStore);
    kit.send(keeper, ClientMessage::SetPrice { slot: FIRST, price: Zen(900) });
    open(kit, keeper);
}

#[test]
fn a_buyer_never_pays_a_price_or_gets_an_item_that_it_was_not_shown() {
    let swap_item: fn(&mut Kit, Client) = |kit, ann| {
        kit.send(ann, ClientMessage::CloseStore);
        kit.send(
            ann,
            ClientMessage::MoveItem {
                from: (Storage::PERSONAL_STORE, FIRST),
                to: (Storage::INVENTORY, Slot(70)),
            },
        );
        stock(kit, ann, POTION, FIRST, 300);
        open(kit, ann);
    };
    for change in [raise_price, swap_item] {
        let mut kit = kit();
        let (ann, bob, stall) = market(&mut kit);
        change(&mut kit, ann);
        stall.refuses(&mut kit, bob, FIRST, PurchaseRefusal::Gone, "has changed");
        // A click that crosses the new list on its way was meant for the old one.
        stall.browse(&mut kit, bob);
        stall.browse(&mut kit, bob);
        stall.refuses(&mut kit, bob, FIRST, PurchaseRefusal::Gone, "has changed");
        kit.wait_seconds(2);
        stall.sells(&mut kit, bob, FIRST);
    }
}

#[test]
fn a_list_that_still_waits_for_the_database_has_not_been_shown() {
    let mut kit = kit();
    let (ann, bob, stall) = market(&mut kit);
    kit.pause_store(true);
    kit.send(bob, stall.order(SECOND));
    raise_price(&mut kit, ann);
    kit.say(bob, "/setmoney 1000");
    assert_eq!(stall.browse(&mut kit, bob), []);
    kit.wait_seconds(5);
    kit.send(bob, stall.order(FIRST));
    kit.pause_store(false);
    assert_eq!((zen(&kit, bob), kit.count(bob, BLESS)), (1000, 0));
    stall.sells(&mut kit, bob, FIRST);
}

/// The store stops writing before one step, and the server is killed after a later one.
#[test]
fn two_buyers_race_for_one_item_and_a_crash_at_any_step_leaves_one_item_paid_once() {
    const STEPS: usize = 8;
    let mut outcomes = std::collections::BTreeSet::new();
    for is_offline in [false, true] {
        for (stalled, killed) in
            (0..=STEPS).flat_map(|killed| (0..=killed).map(move |stalled| (stalled, killed)))
        {
            let mut kit = kit();
            let clients = ["Ann", "Bob", "Cid"].map(|name| citizen(&mut kit, name));
            let [ann, bob, cid] = clients;
            kit.say(ann, "/item 14 13");
            let slot = kit.slots_of(ann, BLESS)[0];
            let stall = Stall::of(&kit, ann);
            let browse = ClientMessage::BrowseStore { keeper: stall.keeper, name: stall.name };
            let steps: [_; STEPS] = [
                (ann, ClientMessage::SetPrice { slot, price: Zen(300) }),
                (
                    ann,
                    ClientMessage::MoveItem {
                        from: (Storage::INVENTORY, slot),
                        to: (Storage::PERSONAL_STORE, FIRST),
                    },
                ),
                (ann, ClientMessage::OpenStore(StoreTitle::new("Gems").into())),
                (ann, if is_offline { ClientMessage::Logout(Logout::Quit) } else { ClientMessage::Ping }),
                (bob, browse.clone()),
                (cid, browse),
                (bob, stall.order(FIRST)),
                (cid, stall.order(FIRST)),
            ];
            kit.wait_seconds(1);
            for (number, (client, request)) in steps.into_iter().enumerate().take(killed) {
                kit.pause_store(number >= stalled);
                kit.send(client, request);
                kit.wait_seconds(1);
            }
            let was_told = |kit: &mut Kit, buyer| {
                news(&kit.received(buyer)).iter().any(|news| matches!(news, PersonalStore::Bought { .. }))
            };
            let is_bobs = was_told(&mut kit, bob);
            assert!(!was_told(&mut kit, cid));
            kit.crash();

            let [ann, bob, cid] = clients.map(|client| kit.return_as(client));
            assert_eq!(kit.store.count(BLESS), 1);
            let anns = kit.count(ann, BLESS) + prices(&kit, ann).len() as u32;
            let owned = [anns, kit.count(bob, BLESS), kit.count(cid, BLESS)];
            let purses = [ann, bob, cid].map(|client| zen(&kit, client));
            let expected = if is_bobs { ([0, 1, 0], [1300, 700, 1000]) } else { ([1, 0, 0], [1000; 3]) };
            assert_eq!((owned, purses), expected, "stalled at {stalled}, killed at {killed}");
            assert!(prices(&kit, ann).iter().all(|(_, price)| *price == 300));
            assert_eq!(notices(&kit.received(ann)).contains("Bob bought"), is_bobs && is_offline);
            outcomes.insert((is_offline, is_bobs));
        }
    }
    assert_eq!(outcomes.len(), 4);
}

/// Refuses prices above 400 Zen and rude titles, and notes the sales.
#[derive(Clone, Default)]
struct Inspector(Arc<Mutex<Vec<(ItemKind, Zen)>>>);

impl Plugin for Inspector {
    fn name(&self) -> &'static str {
        "inspector"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.veto(|world, attempt| match *attempt {
            Attempt::StoreSale { price, .. } if price > Zen(400) => Err(Text::plain("Too dear.")),
            Attempt::OpenStore { player } if world.store_stock(player).len() < 2 => {
                Err(Text::plain("Too few."))
            }
            _ => Ok(()),
        });
        registry.veto_chat(|_, chat| match (chat.audience, chat.words()) {
            (Audience::StoreTitle, "darn") => Err(Text::plain("Too rude.")),
            _ => Ok(()),
        });
        let sales = self.0.clone();
        registry.on_event(move |_, event| {
            if let Event::StoreSale { item, price, .. } = *event {
                sales.lock().unwrap().push((item.state.kind, price));
            }
        });
        Ok(())
    }
}

#[test]
fn a_plugin_refuses_openings_titles_and_sales_and_hears_of_sales() {
    let inspector = Inspector::default();
    let mut kit =
        Kit::new(GameSource { plugins: vec![Arc::new(inspector.clone())], ..source() }.load().unwrap());
    let (ann, bob, stall) = market(&mut kit);
    kit.expect(ann, "/openstore darn", "Too rude.");
    assert_eq!(kit.player(ann).store_title(), Some("Gems"));
    stall.refuses(&mut kit, bob, SECOND, PurchaseRefusal::Forbidden, "Too dear.");
    stall.sells(&mut kit, bob, FIRST);
    assert_eq!(*inspector.0.lock().unwrap(), [(BLESS, Zen(300))]);
    kit.send(ann, ClientMessage::CloseStore);
    assert_told(&open(&mut kit, ann), "Too few.");
}
