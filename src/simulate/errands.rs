//! What bots do with items and Zen in town.

use devias_protocol::ClientMessage::{self, *};
use devias_protocol::{ItemKind, Loot, MapId, ServerMessage, Slot, Storage, Tile, Trade, TradeResult, Zen};

use super::Count;
use super::assets::Asset;
use super::census::VAULT_KEEPER;
use super::model::{Change, Question, Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};

pub const RENA: ItemKind = ItemKind::new(14, 21);
pub const SILENT_MAP: MapId = MapId(40);
/// More of one asset than this would fill the bag in time.
const MOST_KEPT: usize = 2;
const HIGHEST_FEE: i64 = 1_000_000;

impl Pair {
    /// Returns where the bag has such an item, after making one if it has none.
    pub async fn provide(&self, side: Side, kind: ItemKind, level: u8) -> Errand<Slot> {
        let find = async || {
            let bag = self.bag(side).await?;
            Ok(bag.iter().find(|(_, item)| (item.kind, item.level) == (kind, level)).map(|(slot, _)| *slot))
        };
        if let Some(slot) = find().await? {
            return Ok(slot);
        }
        let gain = [(side, Asset::of(kind).ok_or(Stop::GaveUp)?, 1)];
        let question = self.may_come_to(vec![exactly(&gain)]);
        self.send(side, [chat(format!("/item {} {} {level}", kind.group, kind.number))]);
        let slot = find().await?.ok_or(Stop::GaveUp)?;
        self.confirm(question, &gain).map(|()| slot)
    }

    /// Returns what the bot can trade or throw.
    async fn goods(&self, side: Side) -> Errand<Vec<(Slot, Asset)>> {
        let bag = self.bag(side).await?;
        let assets = bag.into_iter().filter_map(|(slot, item)| Some((slot, Asset::of_item(&item)?)));
        Ok(assets.filter(|(_, asset)| asset.changes_hands()).collect())
    }

    pub async fn make_room(&self, side: Side) -> Errand {
        let goods = self.goods(side).await?;
        for (place, (slot, asset)) in goods.iter().enumerate() {
            if goods[..place].iter().filter(|(_, other)| other == asset).count() >= MOST_KEPT {
                // In a full bag, a waiting delivery takes the slot at once, and a second request would throw that too.
                self.throw(side, *asset, vec![self.request_to_drop(side, *slot)]).await?;
            }
        }
        Ok(())
    }

    fn request_to_drop(&self, side: Side, slot: Slot) -> ClientMessage {
        Drop { slot, at: self.look(side, |sight| sight.tile) }
    }

    pub async fn throw(
        &self,
        side: Side,
        asset: Asset,
        requests: Vec<ClientMessage>,
    ) -> Errand<(Question, Vec<ServerMessage>)> {
        let fades = self.state().now + self.data.rules.drop_lifetime;
        let channel = self.state().channel;
        let question = self.state().model.throw(side, asset, channel);
        let heard = self.ask(side, requests).await?;
        let times =
            heard.iter().filter(|it| matches!(it, ServerMessage::Dropped { accepted: true, .. })).count();
        self.confirm(question, &[(side, asset, -1)].repeat(times))?;
        match times {
            0 => self.state().model.note_not_lying(question),
            _ => self.state().model.note_lying(question, fades),
        }
        self.count(Count::Drops);
        Ok((question, heard))
    }

    /// Out of other pairs' sight.
    pub async fn meet(&self) -> Errand {
        for side in BOTH {
            self.go_to(side, SILENT_MAP, Tile::new(50 * self.number, 100)).await?;
        }
        Ok(())
    }

    /// The second of the pair sends `before_joining` just before it accepts.
    pub async fn form_party(&self, before_joining: Option<ClientMessage>) -> Errand {
        let [inviter, guest] = BOTH.map(|side| self.look(side, |sight| sight.me));
        self.ask(0, [InviteToParty(guest)]).await?;
        self.ask(1, before_joining.into_iter().chain([AnswerInvitation { inviter, accepted: true }])).await?;
        Ok(())
    }

    /// One drops an item, and both snatch at it.
    pub async fn hand_over(&self, side: Side) -> Errand {
        self.provide(side, RENA, 0).await?;
        self.meet().await?;
        let (slot, asset) = self.pick(&self.goods(side).await?).ok_or(Stop::GaveUp)?;
        let (throw, heard) = self.throw(side, asset, self.insist(self.request_to_drop(side, slot))).await?;
        let lying = heard.iter().find_map(|message| match message {
            ServerMessage::DropsAppear(drops) => drops
                .iter()
                .find(|it| matches!(it.loot, Loot::Item(item) if Asset::of_item(&item) == Some(asset))),
            _ => None,
        });
        let snatch = PickUp(lying.ok_or(Stop::GaveUp)?.id);
        let question = self.may_come_to(BOTH.map(|side| exactly(&[(side, asset, 1)])).into());
        self.state().model.note_snatching(throw, question);
        for side in BOTH {
            self.send(side, self.insist(snatch.clone()));
        }
        for side in BOTH {
            for _ in
                self.ask(side, []).await?.iter().filter(|it| matches!(it, ServerMessage::PickedUp { .. }))
            {
                self.confirm(question, &[(side, asset, 1)])?;
                self.state().model.note_not_lying(question);
                self.count(Count::PickUps);
            }
        }
        Ok(())
    }

    /// The seller offers an item and some Zen, and the buyer Zen and perhaps an item.
    pub async fn trade(&self, seller: Side) -> Errand {
        let buyer = 1 - seller;
        self.provide(seller, RENA, 0).await?;
        self.fetch(seller, Asset::Heirloom, 1).await?;
        self.meet().await?;
        let mut offers = Vec::new();
        let mut deal = Change::new();
        for side in [seller, buyer] {
            let zen: u32 = self.roll(1..100_000);
            let mut offer = vec![OfferZen(Zen(zen))];
            deal.extend([(side, Asset::Zen, -i64::from(zen)), (1 - side, Asset::Zen, zen.into())]);
            if let Some((slot, asset)) = self.pick(&self.goods(side).await?) {
                offer.push(MoveItem { from: (Storage::INVENTORY, slot), to: (Storage::TRADE, Slot(0)) });
                deal.extend([(side, asset, -1), (1 - side, asset, 1)]);
            }
            // Agreeing too soon must not count, and cannot end the trade while only one does it.
            offer.extend((side == seller).then_some(AgreeToTrade(true)));
            offers.push((side, self.jumble(side, &offer)));
        }
        self.ask(seller, self.insist(ProposeTrade(self.look(buyer, |sight| sight.me)))).await?;
        let heard = self.ask(buyer, self.insist(AnswerTrade { accepted: true })).await?;
        if !heard.iter().any(|message| matches!(message, ServerMessage::Trade(Trade::Opened { .. }))) {
            return Err(Stop::GaveUp);
        }
        for (side, offer) in offers {
            self.ask(side, offer).await?;
        }
        self.pause(2100).await;
        let question = self.may_come_to(vec![exactly(&deal)]);
        if self.roll(0..5) == 0 {
            self.send(seller, [AgreeToTrade(true), CancelTrade]);
        }
        for side in BOTH {
            self.send(side, self.insist(AgreeToTrade(true)));
        }
        let mut heard = Vec::new();
        for side in [seller, buyer, seller] {
            heard.extend(self.ask(side, []).await?);
            if heard.contains(&ServerMessage::Trade(Trade::Ended(TradeResult::Done))) {
                self.count(Count::Trades);
                return self.confirm(question, &deal);
            }
        }
        self.ask(buyer, [CancelTrade]).await?;
        self.confirm(question, &[])
    }

    /// None of it may change what the account owns, except for the fee of each item that is taken out.
    pub async fn visit_vault(&self, side: Side) -> Errand {
        let item = (Storage::INVENTORY, self.provide(side, RENA, 0).await?);
        let talk = self.go_to_npc(side, VAULT_KEEPER).await?;
        let shelf = || (Storage::VAULT, Slot(self.roll(0..4)));
        let moves: [ClientMessage; 5] = [
            MoveItem { from: item, to: shelf() },
            MoveItem { from: shelf(), to: (Storage::INVENTORY, Slot(self.roll(60..76))) },
            Deposit(Zen(self.roll(1..1_000_000))),
            Withdraw(Zen(self.roll(1..1_000_000))),
            if self.roll(0..4) == 0 { CloseVault } else { Ping },
        ];
        let question = self.may_come_to(vec![vec![(side, Asset::Zen, -HIGHEST_FEE..=-1)]]);
        let heard =
            self.ask(side, [vec![talk], self.jumble(side, &moves), vec![CloseVault]].concat()).await?;
        let moved = heard.iter().filter(|message| matches!(message, ServerMessage::ItemMoved { .. })).count();
        for _ in 0..moved {
            self.count(Count::VaultMoves);
        }
        // A move in the vault does not wait for its checkpoint, so a crash may take it back together with its fee.
        let fees = vault_fees(&heard);
        if fees > 0 {
            self.may_come_to(vec![vec![(side, Asset::Zen, -fees..=-1)]]);
        }
        self.confirm(question, &[])
    }
}

/// Returns the Zen that purse and vault together have lost directly after an item was taken out.
fn vault_fees(heard: &[ServerMessage]) -> i64 {
    let mut fees = 0;
    let mut total = 0;
    let mut is_fee_due = false;
    for message in heard {
        match message {
            ServerMessage::ItemMoved { storage, .. } => is_fee_due = *storage == Storage::INVENTORY,
            ServerMessage::VaultZen { vault, purse } => {
                let before = std::mem::replace(&mut total, i64::from(vault.0) + i64::from(purse.0));
                if std::mem::take(&mut is_fee_due) {
                    fees += before - total;
                }
            }
            _ => {}
        }
    }
    fees
}
