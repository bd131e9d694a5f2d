//! Trade between two players. Until it is done, all that is offered stays its owner's, and is saved as such.

use std::time::Duration;

use devias_protocol::{ObjectId, Storage, Trade, TradeButton, TradeResult, Zen};

use crate::actors::{Action, Ctx, Event, TradeSide, Window};
use crate::data::items::Belongings;
use crate::features::proposals::ProposalKind;
use crate::features::vetoes::Attempt;
use crate::features::{known_guilds, proposals, vetoes, windows};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Cause, Reason};
use crate::space::Entity;
use crate::text;

/// An agreement that arrives this soon after a change may have been for the offer before it.
const SETTLING: Duration = Duration::from_secs(2);

fn can_trade(cx: &Ctx, id: PlayerId, other: PlayerId) -> bool {
    let is_free = |id| cx.players.get(id).is_some_and(|player| player.allows(Action::Trade));
    is_free(id) && is_free(other) && cx.players[id].view.contains(Entity::Player(other))
}

/// Asks another player to trade. Both must be free, and the other must be in sight.
pub(crate) fn propose_trade(cx: &mut Ctx, id: PlayerId, target: ObjectId) {
    let Some(other) = cx.accounts.player_of_object(target).filter(|other| can_trade(cx, id, *other)) else {
        return windows::send_trade(cx, id, Trade::Busy);
    };
    let allowed = vetoes::check_vetoes(cx, Attempt::ProposeTrade { player: id, partner: other });
    if let Err(reason) = allowed.and_then(|()| proposals::propose(cx, ProposalKind::Trade, id, other)) {
        windows::send_trade(cx, id, Trade::Busy);
        return cx.tell(id, reason);
    }
    windows::send_trade(cx, other, Trade::Proposed(cx.players[id].name()));
}

/// Answers a proposal, and opens the trade for both sides if it is accepted.
pub(crate) fn answer_trade(cx: &mut Ctx, id: PlayerId, accepted: bool) {
    let Some(proposer) = proposals::proposer(cx, ProposalKind::Trade, id) else {
        if accepted {
            cx.tell(id, text!("core.proposal_is_over"));
        }
        return;
    };
    proposals::end_proposal(cx, id);
    if !accepted {
        return windows::send_trade(cx, proposer, Trade::Declined);
    }
    if !can_trade(cx, id, proposer) {
        return windows::send_trade(cx, id, Trade::Busy);
    }
    for (side, partner) in [(id, proposer), (proposer, id)] {
        windows::close_window(cx, side);
        let empty = TradeSide { partner, zen: Zen(0), agreed: false, may_agree_from: cx.now };
        cx.players[side].window = Some(Window::Trade(empty));
        let guild = known_guilds::guild_of(cx, partner).map(|guild| guild.id);
        let partner = &cx.players[partner];
        windows::send_trade(
            cx,
            side,
            Trade::Opened { partner: partner.name(), level: partner.level(), guild },
        );
    }
}

/// Sets how much Zen the player offers. It stays in the purse until the trade is done.
pub(crate) fn offer_zen(cx: &mut Ctx, id: PlayerId, zen: Zen) {
    let purse = cx.players[id].character().zen;
    match cx.players[id].trade_mut() {
        Some(side) if zen <= purse => side.zen = zen,
        Some(_) => return cx.tell(id, text!("core.zen_needed", zen = zen)),
        None => return,
    }
    windows::send_trade(cx, id, Trade::OwnZenSet);
    cx.show_zen(id);
    change_offer(cx, id, Trade::PartnersZen(zen));
}

/// Shows the partner a change, after which both must agree again.
pub(crate) fn change_offer(cx: &mut Ctx, id: PlayerId, change: Trade) {
    let Some(TradeSide { partner, .. }) = cx.players[id].trade() else { return };
    windows::send_trade(cx, partner, change);
    for side in [id, partner] {
        if let Some(offer) = cx.players[side].trade_mut() {
            offer.agreed = false;
            offer.may_agree_from = cx.now + SETTLING;
        }
        windows::send_trade(cx, side, Trade::Button(TradeButton::Reset));
    }
}

/// Presses or releases the player's button. Once both sides agree, the trade happens whole or is cancelled.
pub(crate) fn agree_to_trade(cx: &mut Ctx, id: PlayerId, agreed: bool) {
    let Some(side) = cx.players[id].trade_mut() else { return };
    if agreed && cx.now < side.may_agree_from {
        return windows::send_trade(cx, id, Trade::Button(TradeButton::Reset));
    }
    side.agreed = agreed;
    let partner = side.partner;
    let button = if agreed { TradeButton::Pressed } else { TradeButton::Released };
    windows::send_trade(cx, partner, Trade::Button(button));
    if agreed && cx.players[partner].trade().is_some_and(|side| side.agreed) {
        complete_trade(cx, id, partner);
    }
}

/// Exchanges the offers. Both outcomes are worked out first, so that neither side changes unless both can.
fn complete_trade(cx: &mut Ctx, id: PlayerId, partner: PlayerId) {
    match outcomes_of_trade(cx, id, partner) {
        Ok(outcomes) => {
            report_trade(cx, id, partner);
            let cause = Cause { spot: cx.spot_of(id), ..cx.new_deal(Reason::Trade) };
            book_offer(cx, (partner, id), &outcomes[0].0, &cause);
            book_offer(cx, (id, partner), &outcomes[1].0, &cause);
            for (side, (belongings, zen)) in [id, partner].into_iter().zip(outcomes) {
                let hero = &mut cx.players[side].hero;
                hero.items = belongings;
                hero.character.zen = zen;
                cx.notify(Event::ItemsGained(side));
            }
            cx.confirm_when_saved();
            windows::end_trade(cx, id, TradeResult::Done);
        }
        Err((result, reason)) => {
            windows::end_trade(cx, id, result);
            cx.tell(id, reason.clone());
            cx.tell(partner, reason);
        }
    }
}

/// Books what one side gives, while it still lies in the window. `outcome` is what the taker will own.
fn book_offer(cx: &mut Ctx, (giver, taker): (PlayerId, PlayerId), outcome: &Belongings, cause: &Cause) {
    let from = cx.place_of(giver);
    let offered = cx.players[giver].belongings().in_storage(Storage::TRADE);
    let items: Vec<_> = offered.map(|placed| placed.item).collect();
    cx.book_arrivals(taker, outcome, from, &items, cause);
    cx.book_payment_for((from, cx.place_of(taker)), cx.players[giver].offered_zen(), cause.clone());
}

/// Queues the events of a trade. It must be called while the offers still lie in the trade's windows.
fn report_trade(cx: &mut Ctx, id: PlayerId, partner: PlayerId) {
    for (from, to) in [(id, partner), (partner, id)] {
        let offered = cx.players[from].belongings().in_storage(Storage::TRADE);
        for item in offered.map(|placed| placed.item).collect::<Vec<_>>() {
            cx.notify(Event::ItemTraded { from, to, item });
        }
    }
    let paid = cx.players[id].offered_zen();
    let received = cx.players[partner].offered_zen();
    cx.notify(Event::Traded { player: id, partner, paid, received });
}

/// Why a trade cannot go through: the code for the clients, and the words for the players.
type Failure = (TradeResult, Text);

/// Returns what each side would own if the trade went through, or why it cannot.
fn outcomes_of_trade(cx: &Ctx, id: PlayerId, partner: PlayerId) -> Result<[(Belongings, Zen); 2], Failure> {
    vetoes::check_vetoes(cx, Attempt::CompleteTrade { player: id, partner })
        .map_err(|reason| (TradeResult::Cancelled, reason))?;
    Ok([after_trade(cx, id, partner)?, after_trade(cx, partner, id)?])
}

/// Returns what one side would own if the trade went through, or why it cannot.
fn after_trade(cx: &Ctx, id: PlayerId, partner: PlayerId) -> Result<(Belongings, Zen), Failure> {
    let player = &cx.players[id];
    let partner = &cx.players[partner];
    let given = player.offered_zen();
    let received = partner.offered_zen();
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
    if belongings.add_all(offered, &cx.data.items).is_empty() {
        Ok((belongings, zen))
    } else {
        Err((TradeResult::NoRoom, text!("core.trade_no_room", name = player.name())))
    }
}
