//! The causes that the rules give the ledger.

use devias_world::host::{ItemMove, Place, Reason};
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::*;

fn place(kit: &Kit, client: Client) -> Place {
    Place::Character(kit.player(client).character().id)
}

/// Returns the steps that were saved since the last call.
fn steps(kit: &mut Kit) -> Vec<ItemMove> {
    kit.wait_seconds(6);
    std::mem::take(&mut kit.store.item_moves)
}

fn reasons(steps: &[ItemMove]) -> Vec<Reason> {
    steps.iter().map(|step| step.cause.reason).collect()
}

fn throw(kit: &mut Kit, client: Client, item: ItemView) {
    let slot = give(kit, client, item);
    steps(kit);
    kit.send(client, ClientMessage::Drop { slot, at: kit.place(client).1 });
}

#[test]
fn both_sides_of_a_trade_and_its_zen_are_one_deal() {
    let mut kit = kit();
    let [ann, bob] = trade::traders(&mut kit, 6);
    steps(&mut kit);
    trade::STEPS[6](&mut kit, ann, bob);
    let traded = steps(&mut kit);
    let hers = place(&kit, ann);
    let his = place(&kit, bob);
    assert_eq!(reasons(&traded), [Reason::Trade; 2]);
    assert_eq!(
        traded.iter().map(|step| (step.from, step.to)).collect::<Vec<_>>(),
        [(hers, his), (his, hers)]
    );
    let zen = kit.store.payments.last().unwrap();
    assert_eq!((zen.from, zen.to, zen.amount, zen.reason), (his, hers, 300, "trade"));
    assert!(traded[0].cause.deal.is_some() && traded[0].cause == traded[1].cause);
    assert_eq!(kit.store.payment_causes[&zen.id], traded[0].cause);
}

#[test]
fn a_mix_ties_its_ingredients_to_its_product_and_its_fee() {
    let mut kit = kit();
    let ann = crafting::with_fragments(&mut kit);
    assert_eq!(reasons(&steps(&mut kit)), [Reason::GameMaster; 6]);
    kit.send(ann, ClientMessage::Mix { recipe: 0, socket: 0 });
    let mixed = steps(&mut kit);
    assert_eq!(reasons(&mixed), [Reason::Mix; 7]);
    assert_eq!(mixed.iter().filter(|step| step.to == Place::Mint).count(), 6);
    let fee = kit.store.payments.last().unwrap();
    assert_eq!((fee.amount, fee.reason), (1_000_000, "mix"));
    assert!(
        mixed.iter().all(|step| step.cause.deal.is_some() && step.cause == kit.store.payment_causes[&fee.id])
    );
}

#[test]
fn a_pick_up_names_the_dropper_and_the_stack_that_it_joined() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    let dropper = Some(kit.player(ann).character().id);
    let potion = ItemView { kind: POTION, durability: 1, ..ItemView::default() };
    let slot = give(&mut kit, bob, potion);
    let stack = kit.player(bob).belongings().get(Storage::INVENTORY, slot).unwrap().id;
    throw(&mut kit, ann, potion);
    kit.send(bob, ClientMessage::PickUp(kit.drops(bob)[0].id));
    let passed = steps(&mut kit);
    assert_eq!(reasons(&passed), [Reason::Drop, Reason::PickUp, Reason::Merged]);
    assert_eq!(passed[0].cause.spot, Some(kit.place(ann)));
    assert_eq!((passed[1].to, passed[1].cause.dropped_by), (place(&kit, bob), dropper));
    assert_eq!((passed[2].to, passed[2].cause.merged_into), (Place::Mint, Some(stack)));

    kit.send(bob, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
    assert_eq!((steps(&mut kit), kit.count(bob, POTION)), (Vec::new(), 1), "a drink adds no line");

    throw(&mut kit, ann, potion);
    kit.wait_seconds(70);
    let faded = steps(&mut kit);
    assert_eq!((reasons(&faded), faded[1].cause.dropped_by), (vec![Reason::Drop, Reason::Faded], dropper));
}

#[test]
fn a_sale_has_the_whole_item_and_its_price() {
    let mut kit = kit();
    let ann = shops::shopper(&mut kit, "Ann", 0);
    let kris = ItemView { luck: true, skill: true, option: 2, durability: 7, ..fresh(&kit, "Kris", 4) };
    let slot = give(&mut kit, ann, kris);
    steps(&mut kit);
    kit.send(ann, ClientMessage::Sell(slot));
    let [sale] = &steps(&mut kit)[..] else { panic!("a sale is one step") };
    assert_eq!((sale.cause.reason, sale.item.state.view()), (Reason::Sale, kris));
    assert_eq!(sale.cause.price, Some(kit.player(ann).character().zen));
}

#[test]
fn a_jewel_and_the_item_that_it_raised_are_one_deal() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let [target, slot] =
        [fresh(&kit, "Kris", 0), fresh(&kit, "Jewel of Bless", 0)].map(|it| give(&mut kit, ann, it));
    steps(&mut kit);
    kit.send(ann, ClientMessage::UseItem { slot, target, removes: false });
    let [raised, jewel] = &steps(&mut kit)[..] else { panic!("each of the two takes one step") };
    assert_eq!((raised.item.state.level, raised.from, jewel.to), (1, raised.to, Place::Mint));
    assert!(raised.cause.deal.is_some() && raised.cause == jewel.cause);
}
