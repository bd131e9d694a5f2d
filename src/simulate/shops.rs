//! Buying from merchants, at their usual prices and at an owner's.

use devias_protocol::ClientMessage::{Buy, Sell, Talk};
use devias_protocol::{ItemKind, MonsterKind, ServerMessage, Slot, Tile};

use super::Count;
use super::assets::Asset::{Cookies, Gemstone, Rena, Sphere, Zen};
use super::deals::going_home;
use super::errands::{RENA, SILENT_MAP};
use super::model::{Side, exactly};
use super::pair::{Errand, Pair, Stop};

pub const AMY: MonsterKind = MonsterKind(253);
const SPHERE: ItemKind = ItemKind::new(12, 70);
const OWN_SHOP: Tile = Tile::new(230, 31);

impl Pair {
    /// Buys and sells. Neither waits for its checkpoint, so a crash may take each back, but only as a whole.
    pub async fn visit_merchant(&self, side: Side) -> Errand {
        let items = &self.data.items;
        let price = i64::from(items.buying_price(items.fresh(SPHERE, 0)).0);
        let proceeds = i64::from(items.selling_price(items.fresh(RENA, 0)).0);
        let slot = self.provide(side, RENA, 0).await?;
        let talk = self.go_to_npc(side, AMY).await?;
        let changes = [[(side, Sphere, 1), (side, Zen, -price)], [(side, Rena, -1), (side, Zen, proceeds)]];
        let questions = changes.map(|change| self.may_come_to(vec![exactly(&change)]));
        let requests = [vec![talk, Buy(Slot(0))], self.insist(Sell(slot)), going_home()].concat();
        let heard = self.ask(side, requests).await?;
        let are_done = [
            heard.iter().any(|it| matches!(it, ServerMessage::Bought { .. })),
            heard.iter().any(|it| matches!(it, ServerMessage::Sold { accepted: true, .. })),
        ];
        // What a later step confirms comes with all that was before it.
        self.wait_for_save(side).await?;
        for ((question, change), is_done) in questions.into_iter().zip(changes).zip(are_done) {
            self.confirm(question, &change.repeat(is_done.into()))?;
        }
        if are_done == [true; 2] {
            self.count(Count::MerchantDeals);
        }
        Ok(())
    }

    /// Pays with Zen, with Cookies or with an item. The first click only asks for the price.
    pub async fn visit_own_shop(&self, side: Side) -> Errand {
        let offers = [
            vec![(side, Rena, 1), (side, Zen, -4_000_000)],
            vec![(side, Rena, 1), (side, Cookies, -30)],
            vec![(side, Gemstone, 1), (side, Rena, -1)],
        ];
        let place = self.roll(0..3_u8);
        self.provide(side, RENA, 0).await?;
        self.go_to(side, SILENT_MAP, OWN_SHOP).await?;
        let merchant = self.look(side, |sight| sight.nearest_monster(|_, _| true)).ok_or(Stop::GaveUp)?;
        self.ask(side, [Talk(merchant), Buy(Slot(place))]).await?;
        self.pause(1100).await;
        let offer = offers[usize::from(place)].clone();
        self.count_deal(Count::OwnShopDeals, side, &[offer], [vec![Buy(Slot(place))], going_home()].concat())
            .await
    }
}
