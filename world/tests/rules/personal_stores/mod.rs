//! Personal stores.

mod buying;
mod keeping;
mod offline;

use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit, notices};

use crate::*;

const FIRST: Slot = Slot(204);
const SECOND: Slot = Slot(205);
const SOUL: ItemKind = ItemKind::new(14, 14);

/// A game master of level 10 with 1,000 Zen, in the safe zone of Lorencia.
fn citizen(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join(name);
    for line in ["/move Lorencia 130 130", "/setlevel 10", "/setmoney 1000"] {
        kit.say(client, line);
    }
    client
}

fn news(messages: &[ServerMessage]) -> Vec<PersonalStore> {
    let of_stores = messages.iter().filter_map(|message| match message {
        ServerMessage::PersonalStore(news) => Some(news.clone()),
        _ => None,
    });
    of_stores.collect()
}

/// Makes an item, and puts it into the store as a client does: the price comes first.
fn stock(kit: &mut Kit, keeper: Client, kind: ItemKind, to: Slot, price: u32) -> Vec<ServerMessage> {
    kit.say(keeper, &format!("/item {} {}", kind.group, kind.number));
    let slot = kit.slots_of(keeper, kind)[0];
    kit.send(keeper, ClientMessage::SetPrice { slot, price: Zen(price) });
    kit.send(
        keeper,
        ClientMessage::MoveItem { from: (Storage::INVENTORY, slot), to: (Storage::PERSONAL_STORE, to) },
    );
    kit.received(keeper)
}

fn open(kit: &mut Kit, keeper: Client) -> Vec<ServerMessage> {
    kit.request(keeper, ClientMessage::OpenStore(StoreTitle::new("Gems").into()))
}

/// A store as its customers know it.
#[derive(Clone, Copy)]
struct Stall {
    keeper: ObjectId,
    name: Name,
}

impl Stall {
    fn of(kit: &Kit, keeper: Client) -> Stall {
        Stall { keeper: kit.player(keeper).object(), name: keeper.name }
    }

    fn browse(self, kit: &mut Kit, buyer: Client) -> Vec<PersonalStore> {
        news(&kit.request(buyer, ClientMessage::BrowseStore { keeper: self.keeper, name: self.name }))
    }

    fn order(self, slot: Slot) -> ClientMessage {
        ClientMessage::BuyFromStore { keeper: self.keeper, name: self.name, slot }
    }

    #[track_caller]
    fn sells(self, kit: &mut Kit, buyer: Client, slot: Slot) {
        let answer = kit.request(buyer, self.order(slot));
        assert!(matches!(news(&answer)[0], PersonalStore::Bought { .. }), "{answer:?}");
    }

    /// Also checks that the buyer is told why, and keeps what it has.
    #[track_caller]
    fn refuses(self, kit: &mut Kit, buyer: Client, slot: Slot, why: PurchaseRefusal, words: &str) {
        let before = (zen(kit, buyer), kit.player(buyer).belongings().clone());
        let answer = kit.request(buyer, self.order(slot));
        assert_eq!(news(&answer), [PersonalStore::NotBought { keeper: self.keeper, why }]);
        assert_told(&answer, words);
        assert_eq!((zen(kit, buyer), kit.player(buyer).belongings().clone()), before);
    }
}

/// Ann offers a Bless for 300 Zen and a Soul for 500. Bob has looked at them.
fn market(kit: &mut Kit) -> (Client, Client, Stall) {
    let ann = citizen(kit, "Ann");
    let bob = citizen(kit, "Bob");
    stock(kit, ann, BLESS, FIRST, 300);
    stock(kit, ann, SOUL, SECOND, 500);
    open(kit, ann);
    let stall = Stall::of(kit, ann);
    stall.browse(kit, bob);
    (ann, bob, stall)
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

fn prices(kit: &Kit, keeper: Client) -> Vec<(Slot, u32)> {
    kit.world().store_stock(kit.id(keeper)).iter().map(|offer| (offer.slot, offer.price.0)).collect()
}

fn open_stores(kit: &Kit) -> usize {
    kit.world().store_keepers().count()
}

fn kit_with_rule(from: &str, to: &str) -> Kit {
    Kit::new(edited(&[("seed-data/rules.toml", from, to)]).load().unwrap())
}
