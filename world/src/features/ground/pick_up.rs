//! Taking something from the ground.

use devias_protocol::{GroundId, ItemView, Loot, ServerMessage, Zen};

use super::dropping;
use super::dropping::Origin;
use crate::actors::Ctx;
use crate::data::items::ItemState;
use crate::features::vetoes::Attempt;
use crate::features::{deliveries, party, vetoes};
use crate::kernel::texts::Text;
use crate::kernel::{DropId, PlayerId, SessionId};
use crate::ledger::{Cause, Place, Reason};
use crate::text;

/// A player reaches a drop from this many tiles away.
const REACH: u8 = 3;

/// Answers a player's request to pick something up.
pub(crate) fn pick_up(cx: &mut Ctx, id: PlayerId, ground: GroundId) {
    let drop = cx.instances[cx.players[id].instance()].drops.get(ground.0);
    let outcome = drop.map(|drop| try_pick_up(cx, id, drop));
    if !matches!(outcome, Some(Ok(()))) {
        cx.send(id, ServerMessage::PickUpRefused);
    }
    // If the drop is gone, someone else was quicker, and the player needs no reason.
    if let Some(Err(reason)) = outcome {
        cx.tell(id, reason);
    }
}

/// Returns whether a drop is the player's, or nobody's by now.
pub(crate) fn is_free_for(cx: &Ctx, id: PlayerId, drop: DropId) -> bool {
    let ownership = dropping::ownership(cx, drop);
    cx.now >= ownership.claimed_until || ownership.owners.contains(&cx.players[id].character().id)
}

fn try_pick_up(cx: &mut Ctx, id: PlayerId, drop_id: DropId) -> Result<(), Text> {
    let player = &cx.players[id];
    let drop = &cx.ground[drop_id];
    if player.body.reach_to(drop.body.tile) > REACH {
        return Err(text!("core.too_far"));
    }
    if !is_free_for(cx, id, drop_id) {
        return Err(text!("core.not_yours"));
    }
    let loot = drop.loot;
    let origin = dropping::ownership(cx, drop_id).origin;
    vetoes::check_vetoes(cx, Attempt::PickUp { player: id, loot })?;
    match loot {
        Loot::Zen(zen) => pick_up_zen(cx, id, drop_id, zen, matches!(origin, Origin::New))?,
        Loot::Item(item) => pick_up_item(cx, id, drop_id, item, origin)?,
    }
    if let Origin::Promised(delivery) | Origin::Dropped(delivery, _) = origin {
        deliveries::close_escrow(cx, delivery);
    }
    Ok(())
}

/// Picks up Zen. If it is shared, party members in sight who have room get equal shares, and the picker gets the
/// rest.
fn pick_up_zen(cx: &mut Ctx, id: PlayerId, drop: DropId, zen: Zen, shared: bool) -> Result<(), Text> {
    let mut others = if shared { party::party_in_sight(cx, id) } else { Vec::new() };
    others.retain(|member| *member != id);
    let share = Zen(zen.0 / (others.len() as u32 + 1));
    let total =
        |member: PlayerId, gain| Some((member, cx.players[member].character().zen.checked_add(gain)?));
    let mut totals: Vec<_> = others.into_iter().filter_map(|member| total(member, share)).collect();
    let rest = Zen(zen.0 - share.0 * totals.len() as u32);
    totals.push(total(id, rest).ok_or(text!("core.too_much_zen"))?);
    dropping::remove_drop(cx, drop);
    for (member, total) in totals {
        cx.set_zen_for(member, total, "loot");
    }
    Ok(())
}

fn pick_up_item(
    cx: &mut Ctx,
    id: PlayerId,
    drop: DropId,
    view: ItemView,
    origin: Origin,
) -> Result<(), Text> {
    let definition = cx.data.items.get(view.kind);
    let precious = definition.is_some_and(|definition| definition.precious)
        || view.excellent != 0
        || ItemState::from(view).has_late_options();
    let mut belongings = cx.players[id].belongings().clone();
    let is_lent = matches!(origin, Origin::Lent(_));
    if let Some(limit) = definition.and_then(|definition| definition.carry_limit) {
        // What a player owns must not keep it from a game's flag, nor a flag from its own loot.
        let own = belongings.all().iter().filter(|placed| placed.item.is_lent() == is_lent);
        let own = own.map(|placed| placed.item.state);
        let alike = own.filter(|own| own.kind == view.kind && own.level == view.level);
        if alike.count() >= limit.into() {
            return Err(text!("core.carry_limit"));
        }
    }
    // The ground holds only a view. An item that already exists comes out of its escrow, with its id and its state.
    let item = match origin {
        Origin::Lent(session) => return borrow(cx, id, drop, view, session),
        Origin::New => cx.create_item(view),
        Origin::Promised(delivery) | Origin::Dropped(delivery, _) => {
            deliveries::item_in_escrow(cx, delivery).ok_or(text!("core.no_such_item"))?
        }
    };
    if !belongings.add(item, &cx.data.items) {
        return Err(text!("core.bag_full"));
    }
    let loot = Cause { spot: cx.spot_of(id), ..Reason::Loot.into() };
    match origin {
        Origin::New | Origin::Lent(_) => cx.book_bag(id, &belongings, &loot),
        Origin::Promised(escrow) => {
            cx.book_arrivals(id, &belongings, Place::Delivery(escrow), &[item], &loot)
        }
        Origin::Dropped(escrow, by) => {
            let cause = Cause { reason: Reason::PickUp, dropped_by: Some(by), ..loot };
            cx.book_arrivals(id, &belongings, Place::Delivery(escrow), &[item], &cause);
        }
    }
    dropping::remove_drop(cx, drop);
    cx.answer_with_item(
        id,
        belongings,
        |slot, item| ServerMessage::PickedUp { slot, item },
        ServerMessage::PickedUpOntoStack,
    );
    if precious || !matches!(origin, Origin::New) {
        cx.confirm_when_saved();
    }
    Ok(())
}

/// Picks up an item that a session lends to its members.
fn borrow(cx: &mut Ctx, id: PlayerId, drop: DropId, view: ItemView, session: SessionId) -> Result<(), Text> {
    if cx.players[id].session != Some(session) {
        return Err(text!("core.not_yours"));
    }
    let belongings = cx.with_lent_item(id, view).ok_or(text!("core.bag_full"))?;
    dropping::remove_drop(cx, drop);
    let placed = |slot, item| ServerMessage::PickedUp { slot, item };
    cx.answer_with_item(id, belongings, placed, ServerMessage::PickedUpOntoStack);
    Ok(())
}
