//! Trade between two players. Until it is done, all that is offered stays its owner's, and is saved as such.

use std::time::Duration;

use devias_protocol::{ObjectId, ServerMessage, Storage, Trade, TradeButton, TradeResult, Zen};

use crate::characters::{Action, ProposalKind, Window};
use crate::items::Belongings;
use crate::maps::Entity;
use crate::{Event, Moment, PlayerId, Text, World, text};

/// An agreement that arrives this soon after a change may have been for the offer before it.
const SETTLING: Duration = Duration::from_secs(2);

/// One player's side of an open trade. Its items are in the player's own [`Storage::TRADE`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct TradeSide {
    partner: PlayerId,
    pub zen: Zen,
    agreed: bool,
    may_agree_from: Moment,
}

impl World {
    fn send_trade(&mut self, id: PlayerId, step: Trade) {
        self.send(id, ServerMessage::Trade(step));
    }

    fn can_trade(&self, id: PlayerId, other: PlayerId) -> bool {
        let is_free = |id| self.players.get(id).is_some_and(|player| player.allows(Action::Deal));
        is_free(id) && is_free(other) && self.players[id].view.contains(Entity::Player(other))
    }

    pub(crate) fn propose_trade(&mut self, id: PlayerId, target: ObjectId) {
        let Some(other) = self.accounts.player_of_object(target).filter(|other| self.can_trade(id, *other))
        else {
            return self.send_trade(id, Trade::Busy);
        };
        if let Err(reason) = self.propose(ProposalKind::Trade, id, other) {
            self.send_trade(id, Trade::Busy);
            return self.tell(id, reason);
        }
        self.send_trade(other, Trade::Proposed(self.players[id].name()));
    }

    pub(crate) fn answer_trade(&mut self, id: PlayerId, accepted: bool) {
        let Some(proposer) = self.proposer(ProposalKind::Trade, id) else {
            if accepted {
                self.tell(id, text!("core.proposal_is_over"));
            }
            return;
        };
        self.end_proposal(id);
        if !accepted {
            return self.send_trade(proposer, Trade::Declined);
        }
        if !self.can_trade(id, proposer) {
            return self.send_trade(id, Trade::Busy);
        }
        for (side, partner) in [(id, proposer), (proposer, id)] {
            self.close_window(side);
            let empty = TradeSide { partner, zen: Zen(0), agreed: false, may_agree_from: self.now };
            self.players[side].window = Some(Window::Trade(empty));
            let partner = &self.players[partner];
            self.send_trade(side, Trade::Opened { partner: partner.name(), level: partner.level() });
        }
    }

    pub(crate) fn offer_zen(&mut self, id: PlayerId, zen: Zen) {
        let purse = self.players[id].character().zen;
        match self.players[id].trade_mut() {
            Some(side) if zen <= purse => side.zen = zen,
            Some(_) => return self.tell(id, text!("core.zen_needed", zen = zen)),
            None => return,
        }
        self.send_trade(id, Trade::OwnZenSet);
        self.show_zen(id);
        self.change_offer(id, Trade::PartnersZen(zen));
    }

    /// Shows the partner a change, after which both must agree again.
    pub(crate) fn change_offer(&mut self, id: PlayerId, change: Trade) {
        let Some(TradeSide { partner, .. }) = self.players[id].trade() else { return };
        self.send_trade(partner, change);
        for side in [id, partner] {
            if let Some(offer) = self.players[side].trade_mut() {
                offer.agreed = false;
                offer.may_agree_from = self.now + SETTLING;
            }
            self.send_trade(side, Trade::Button(TradeButton::Reset));
        }
    }

    pub(crate) fn agree_to_trade(&mut self, id: PlayerId, agreed: bool) {
        let Some(side) = self.players[id].trade_mut() else { return };
        if agreed && self.now < side.may_agree_from {
            return self.send_trade(id, Trade::Button(TradeButton::Reset));
        }
        side.agreed = agreed;
        let partner = side.partner;
        self.send_trade(
            partner,
            Trade::Button(if agreed { TradeButton::Pressed } else { TradeButton::Released }),
        );
        if !agreed || !self.players[partner].trade().is_some_and(|side| side.agreed) {
            return;
        }
        match self.after_trade(id, partner).and_then(|own| Ok([own, self.after_trade(partner, id)?])) {
            Ok(outcomes) => {
                for (side, (belongings, zen)) in [id, partner].into_iter().zip(outcomes) {
                    let hero = &mut self.players[side].hero;
                    hero.items = belongings;
                    hero.character.zen = zen;
                    self.notify(Event::ItemsGained(side));
                }
                for (giver, taker) in [(id, partner), (partner, id)] {
                    let zen = self.players[giver].trade().map_or(Zen(0), |side| side.zen);
                    self.book_payment((self.place_of(giver), self.place_of(taker)), zen, "trade");
                }
                self.confirm_when_saved();
                self.end_trade(id, TradeResult::Done);
            }
            Err((result, reason)) => {
                self.end_trade(id, result);
                self.tell(id, reason.clone());
                self.tell(partner, reason);
            }
        }
    }

    /// What one side would own if the trade went through.
    fn after_trade(&self, id: PlayerId, partner: PlayerId) -> Result<(Belongings, Zen), (TradeResult, Text)> {
        let player = &self.players[id];
        let partner = &self.players[partner];
        let [given, received] = [player, partner].map(|side| side.trade().map_or(Zen(0), |side| side.zen));
        let kept = player
            .character()
            .zen
            .checked_sub(given)
            .ok_or((TradeResult::Cancelled, text!("core.zen_needed", zen = given)))?;
        let zen = kept
            .checked_add(received)
            .ok_or((TradeResult::Cancelled, text!("core.trade_too_much_zen", name = player.name())))?;
        let mut belongings = player.belongings().clone();
        belongings.split_off(Storage::TRADE);
        let offered = partner.belongings().in_storage(Storage::TRADE).map(|placed| placed.item).collect();
        if belongings.add_all(offered, &self.data.items).is_empty() {
            Ok((belongings, zen))
        } else {
            Err((TradeResult::NoRoom, text!("core.trade_no_room", name = player.name())))
        }
    }

    /// Does nothing unless the player is trading.
    pub(crate) fn end_trade(&mut self, id: PlayerId, result: TradeResult) {
        let Some(TradeSide { partner, .. }) = self.players[id].trade() else { return };
        for side in [id, partner] {
            self.players[side].window = None;
            self.send_trade(side, Trade::Ended(result));
            if !self.return_loose_items(side) {
                self.send(side, self.players[side].belongings().inventory_message());
            }
            self.show_zen(side);
        }
    }
}
