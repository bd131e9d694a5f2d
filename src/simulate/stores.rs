//! Bots who keep personal stores, and buy from them.

use devias_protocol::ClientMessage::*;
use devias_protocol::{
    ItemView, MapId, PersonalStore, ServerMessage, Slot, Storage, StoreGoods, StoreTitle, Tile, Zen,
};

use super::Count;
use super::assets::Asset;
use super::errands::RENA;
use super::model::{Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop};

const LORENCIA: MapId = MapId(0);
/// Any of the bots' goods fits at each of these.
const SHELVES: [Slot; 3] = [Slot(204), Slot(206), Slot(208)];

impl Pair {
    /// Returns what lies in a bot's store. It stays there from one errand to the next, and through crashes.
    pub async fn stock(&self, side: Side) -> Errand<Vec<(Slot, ItemView)>> {
        let inventory = self.inventory(side).await?;
        Ok(inventory.into_iter().filter(|(slot, _)| *slot >= Slot::FIRST_IN_STORE).collect())
    }

    /// Puts one more item into the store if it has room, names new prices for all, and opens it.
    async fn open_store(&self, keeper: Side) -> Errand {
        let from = (Storage::INVENTORY, self.provide(keeper, RENA, 0).await?);
        let stock: Vec<_> = self.stock(keeper).await?.into_iter().map(|(slot, _)| slot).collect();
        let mut requests = vec![CloseStore];
        if let Some(shelf) = SHELVES.into_iter().find(|shelf| !stock.contains(shelf)) {
            requests.push(SetPrice { slot: from.1, price: Zen(self.roll(1..100_000)) });
            requests.extend(self.insist(MoveItem { from, to: (Storage::PERSONAL_STORE, shelf) }));
        }
        requests.extend(stock.into_iter().map(|slot| SetPrice { slot, price: Zen(self.roll(1..100_000)) }));
        requests.extend(self.insist(OpenStore(StoreTitle::new("Rena").into())));
        self.ask(keeper, requests).await.map(drop)
    }

    /// One keeps a store, and the other buys from it. The keeper may go offline, or change its prices under the buyer.
    pub async fn keep_store(&self, keeper: Side) -> Errand {
        for side in BOTH {
            self.go_to(side, LORENCIA, Tile::new(120 + self.number, 140)).await?;
        }
        self.open_store(keeper).await?;
        let buyer = 1 - keeper;
        let browse = BrowseStore { keeper: self.look(keeper, |sight| sight.me), name: self.names()[keeper] };
        let goods = self.ask(buyer, [browse]).await?.into_iter().find_map(|message| match message {
            ServerMessage::PersonalStore(PersonalStore::Goods(goods)) => Some(goods),
            _ => None,
        });
        let goods = goods.ok_or(Stop::GaveUp)?;
        let twist = self.roll(0..5);
        let goes_offline = twist < 2;
        if goes_offline {
            self.send(keeper, [Logout(devias_protocol::Logout::Quit)]);
            // Only the closing of the connection ends this wait.
            match self.read_until(keeper, |_| false).await {
                Err(Stop::Disconnected) => {}
                other => return other.map(drop),
            }
        } else if twist == 2 {
            self.open_store(keeper).await?;
        }
        if self.buy_one(buyer, &goods).await? {
            self.count(if goes_offline { Count::OfflineSales } else { Count::StoreSales });
        }
        if goes_offline { Err(Stop::Disconnected) } else { Ok(()) }
    }

    /// The model expects just the item and the price that the buyer was shown. Returns whether it was told of a sale.
    async fn buy_one(&self, buyer: Side, goods: &StoreGoods) -> Errand<bool> {
        let keeper = 1 - buyer;
        let (slot, item, price) = self.pick(&goods.items).ok_or(Stop::GaveUp)?;
        let asset = Asset::of_item(&item).ok_or(Stop::GaveUp)?;
        let zen = i64::from(price.0);
        let sale =
            [(keeper, asset, -1), (buyer, asset, 1), (keeper, Asset::Zen, zen), (buyer, Asset::Zen, -zen)];
        let question = self.may_come_to(vec![exactly(&sale)]);
        let heard = self
            .ask(buyer, self.insist(BuyFromStore { keeper: goods.keeper, name: goods.name, slot }))
            .await?;
        let is_sale = |message: &&ServerMessage| {
            matches!(message, ServerMessage::PersonalStore(PersonalStore::Bought { .. }))
        };
        let sales = heard.iter().filter(is_sale).count();
        self.confirm(question, &sale.repeat(sales)).map(|()| sales > 0)
    }
}
