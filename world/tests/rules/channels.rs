//! A world as one channel among several.

use devias_world::host::{DeliveryId, *};
use devias_world::items::Item;
use devias_world::protocol::{ItemView, LoginResult, Zen};
use devias_world::saving::*;
use devias_world::testkit::notices;
use devias_world::{AccountId, ItemId, Text};

use crate::*;

const ANN: AccountId = AccountId(1);

#[test]
fn an_account_is_released_only_after_its_last_checkpoint_and_refused_while_elsewhere() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.hear(News { wanted: vec![ANN], ..News::default() });
    assert!(!kit.is_closed(ann), "a live client keeps it");
    kit.pause_store(true);
    kit.disconnect(ann);
    assert!(kit.store.held.contains(&ANN));
    kit.pause_store(false);
    assert!(kit.store.held.is_empty());

    kit.store.elsewhere.insert(ANN);
    let ann = kit.connect("Ann");
    assert_eq!((kit.log_in(ann), kit.channel().population()), (Some(LoginResult::AlreadyConnected), 0));
    kit.store.elsewhere.clear();
    assert_eq!(kit.log_in(ann), Some(LoginResult::Accepted));
    kit.wait_seconds(31);
    kit.hear(News { wanted: vec![ANN], ..News::default() });
    assert!(kit.is_closed(ann) && kit.store.held.is_empty(), "a silent one does not");
}

#[test]
fn a_delivery_from_another_channel_lands_once_however_often_it_is_heard_of() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let jewel =
        Item { id: ItemId(1), state: ItemView { kind: BLESS, durability: 1, ..ItemView::default() }.into() };
    let gift = Delivery {
        id: DeliveryId(2),
        to: Recipient { account: ANN, character: None },
        key: Some("gift".into()),
        note: "A gift".into(),
        goods: Goods { zen: Zen(40), items: vec![jewel] },
        state: DeliveryState::Due,
    };
    let before = kit.player(ann).character().zen;
    kit.store.deliveries.insert(gift.id, gift.clone());
    kit.pause_store(true);
    for _ in 0..2 {
        kit.hear(News { deliveries: vec![gift.clone()], ..News::default() });
    }
    kit.pause_store(false);
    assert_eq!(notices(&kit.received(ann)).matches("A gift").count(), 1);
    assert_eq!((kit.store.count(BLESS), kit.player(ann).character().zen.0), (1, before.0 + 40));
}

#[test]
fn a_claim_is_announced_only_if_no_other_channel_was_first() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let rival = Claim { key: "taken".into(), account: AccountId(9), name: ann.name };
    kit.store.claims.insert(rival.key.clone(), rival);
    kit.received(ann);
    for key in ["taken", "free", "free"] {
        kit.act(|world| world.claim(key, ANN, Text::plain(key)));
    }
    assert_eq!(notices(&kit.received(ann)), "free");
    kit.crash();
    assert_eq!(["taken", "free"].map(|key| kit.world().claimant(key).unwrap().account), [AccountId(9), ANN]);
}
