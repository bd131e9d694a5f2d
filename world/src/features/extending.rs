//! Granting extensions of the bag and the vault, and showing them to the player.

use std::time::Duration;

use devias_protocol::{ItemKind, ServerMessage, Slot, Storage};

use crate::actors::Ctx;
use crate::data::items::{ItemState, MOST_BAG_EXTENSIONS};
use crate::features::extensions::{self, ExtensionOrder, Granted};
use crate::features::saved_state::{self, StateError};
use crate::features::{deliveries, presenting};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, PlayerId};
use crate::ledger::{Owner, Place, Reason, SideTable};
use crate::text;

// The client's own table of items gives these two their meaning.
const MAGIC_BACKPACK: ItemKind = ItemKind::new(14, 162);
const VAULT_CERTIFICATE: ItemKind = ItemKind::new(14, 163);

/// How often a player whose bag has changed is looked at, until it can be shown.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// Marks a player for whom a timer is waiting to show its extensions.
pub(crate) struct UnshownBag;

/// The players whose clients have yet to hear of a change to their extensions.
pub(crate) type UnshownBags = SideTable<PlayerId, UnshownBag>;

/// See [`World::set_bag_extensions`](crate::World::set_bag_extensions).
pub(crate) fn set_bag_extensions(cx: &mut Ctx, id: PlayerId, count: u8) -> Result<(), StateError> {
    let owner = Owner::character(cx.players.get(id).ok_or(StateError::NotHeld)?);
    save_grant(cx, owner, count)?;
    plan_to_show_bag(cx, id);
    Ok(())
}

/// Gives a player the extensions that new seed data has added for everyone.
pub(crate) fn follow_new_data(cx: &mut Ctx, id: PlayerId) {
    let player = &cx.players[id];
    let shown = player.belongings().extensions(Storage::INVENTORY);
    if !player.is_away() && cx.data.vault.extensions_for_all(Storage::INVENTORY) > shown {
        plan_to_show_bag(cx, id);
    }
}

fn plan_to_show_bag(cx: &mut Ctx, id: PlayerId) {
    if cx.features.get::<UnshownBags>().get(id).is_none() {
        cx.features.get_mut::<UnshownBags>().insert(id, UnshownBag);
        cx.after(Duration::ZERO, move |cx| show_bag_when_idle(cx, id));
    }
}

/// See [`World::set_vault_pages`](crate::World::set_vault_pages).
pub(crate) fn set_vault_pages(cx: &mut Ctx, account: AccountId, pages: u8) -> Result<(), StateError> {
    let before = extensions::open_vault_pages(cx, account);
    save_grant(cx, Owner::Account(account), pages.clamp(1, 2) - 1)?;
    if extensions::open_vault_pages(cx, account) > before
        && let Some(player) = cx.player_of(account)
    {
        cx.tell(player, text!("core.vault_extended"));
    }
    Ok(())
}

fn save_grant(cx: &mut Ctx, owner: Owner, count: u8) -> Result<(), StateError> {
    saved_state::save_state(cx, owner, &Granted(count.min(MOST_BAG_EXTENSIONS)))?;
    cx.confirm_when_saved();
    Ok(())
}

/// A client learns of its extensions only with its whole character, which closes its windows and redraws its map. So
/// this waits until the player is alive, has no window open and is in no mini-game.
fn show_bag_when_idle(cx: &mut Ctx, id: PlayerId) {
    let Some(player) = cx.players.get(id) else { return };
    if !player.can_act() || player.window.is_some() || player.session().is_some() {
        return cx.after(LOOK_AGAIN, move |cx| show_bag_when_idle(cx, id));
    }
    let shown = player.belongings().extensions(Storage::INVENTORY);
    let count = extensions::bag_extensions(cx, id);
    cx.features.get_mut::<UnshownBags>().remove(id);
    if count != shown {
        presenting::present_character_again(cx, id);
        cx.tell(id, text!("core.bag_extensions", count = count));
        deliveries::land_deliveries(cx, id);
    }
}

/// Carries out an admin's [`ExtensionOrder`], which `details` holds as JSON.
pub(crate) fn obey_order(cx: &mut Ctx, account: AccountId, details: &str) -> Result<(), Text> {
    let order: ExtensionOrder = serde_json::from_str(details).map_err(Text::plain)?;
    let playing = |character| {
        cx.accounts.player_here_or_away(account).filter(|id| cx.players[*id].character().id == character)
    };
    match order {
        ExtensionOrder::Vault { pages } => set_vault_pages(cx, account, pages)?,
        ExtensionOrder::Bag { character, count } => match playing(character) {
            Some(player) => set_bag_extensions(cx, player, count)?,
            None if cx.accounts.has_resting(account, character) => {
                save_grant(cx, Owner::Character(account, character), count)?
            }
            // The character has been deleted since.
            None => {}
        },
    }
    Ok(())
}

/// Returns whether using an item of this kind adds an extension.
pub(crate) fn is_certificate(kind: ItemKind) -> bool {
    matches!(kind, MAGIC_BACKPACK | VAULT_CERTIFICATE)
}

/// Adds the extension that a certificate stands for, or fails if there can be no more. The caller takes the item away.
pub(crate) fn redeem(cx: &mut Ctx, id: PlayerId, certificate: ItemState) -> Result<(), Text> {
    if certificate.kind == MAGIC_BACKPACK {
        match extensions::bag_extensions(cx, id) {
            MOST_BAG_EXTENSIONS.. => Err(text!("core.bag_fully_extended")),
            count => Ok(set_bag_extensions(cx, id, count + 1)?),
        }
    } else if extensions::vault_pages(cx, id) > 1 {
        Err(text!("core.vault_fully_extended"))
    } else {
        Ok(set_vault_pages(cx, cx.players[id].character().account, 2)?)
    }
}

/// Returns whether this slot of the player's bag holds a certificate.
pub(crate) fn holds_certificate(cx: &Ctx, id: PlayerId, slot: Slot) -> bool {
    cx.players[id]
        .belongings()
        .get(Storage::INVENTORY, slot)
        .is_some_and(|item| is_certificate(item.state.kind) && !item.is_lent())
}

/// Uses the certificate that a player throws, as a box is opened. MuMain sends nothing for a right click on one.
pub(crate) fn throw_certificate(cx: &mut Ctx, id: PlayerId, slot: Slot) {
    let Some(item) = cx.players[id].belongings().get(Storage::INVENTORY, slot) else { return };
    let redeemed = redeem(cx, id, item.state);
    cx.send(id, ServerMessage::Dropped { slot, accepted: redeemed.is_ok() });
    match redeemed {
        Ok(()) => {
            cx.players[id].hero.items.remove(Storage::INVENTORY, slot);
            cx.book_item((cx.place_of(id), Place::Mint), item, Reason::Used.into());
        }
        Err(reason) => cx.tell(id, reason),
    }
}
