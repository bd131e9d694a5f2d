//! Taking an account from the store, and giving it back.

use std::time::Duration;

use devias_protocol::LoginResult;

use super::{absence, connections, enforcing, login};
use crate::actors::{Ctx, Hero, HuntEnding, Keeper, Vault};
use crate::features::account_orders::take_loaded_orders;
use crate::kernel::{AccountId, PageUpdate, Tone};
use crate::ledger::{AccountRecord, CheckpointNumber, NotLoaded, Output, StoreRequest};
use crate::screens::Screens;
use crate::step::account_orders;
use crate::{screens, text};

/// The wait before the store is asked again for an account that could not be loaded and is still needed.
const LOAD_AGAIN: Duration = Duration::from_secs(10);

/// Takes the store's answer to a request for an account. It completes the login and draws the waiting pages, or refuses
/// them.
pub(crate) fn account_loaded(cx: &mut Ctx, id: AccountId, record: Result<AccountRecord, NotLoaded>) {
    let Some(account) = cx.accounts.held.get_mut(&id).filter(|account| !account.loaded) else { return };
    let connection = account.connection;
    let mut record = match record {
        Ok(record) => record,
        Err(why) => return refuse_unloaded_account(cx, id, why),
    };
    account.loaded = true;
    account.generation = record.generation;
    account.display_name = record.display_name;
    account.language = record.language;
    for feature in cx.features.iter_mut() {
        feature.adopt_account(&mut record);
    }
    account.resting = record.characters.into_iter().map(Hero::new).collect();
    account.vault = Vault::new(record.vault);
    enforcing::apply_status(cx, id, &record.status);
    let orders = take_loaded_orders(cx);
    account_orders::carry_out(cx, orders);
    match connection {
        // The password was changed while it was being checked.
        Some(client) if cx.accounts.connections[&client].generation < record.generation => {
            connections::close(cx, client)
        }
        Some(client) => login::accept_login(cx, client, id),
        None => {}
    }
    for page in cx.features.get::<Screens>().of(id) {
        screens::draw_new_page(cx, page);
    }
    cx.release_if_unwanted(id);
}

fn refuse_unloaded_account(cx: &mut Ctx, id: AccountId, why: NotLoaded) {
    let is_elsewhere = why == NotLoaded::Elsewhere;
    if let Some(connection) = cx.accounts.held.remove(&id).and_then(|account| account.connection) {
        cx.accounts.logged_in -= 1;
        let refusal = if is_elsewhere { LoginResult::AlreadyConnected } else { LoginResult::ConnectionError };
        login::refuse_login(cx, connection, refusal);
    }
    for page in cx.features.get::<Screens>().of(id) {
        if is_elsewhere {
            cx.outbox.update_page(page, PageUpdate::News(text!("core.on_another_channel"), Tone::Bad));
        }
        connections::close(cx, page);
    }
    cx.after(LOAD_AGAIN, move |cx| cx.hold_account_if_wanted(id));
}

/// Gives up an account that another channel has asked for, by closing its connections. Open pages do not prevent that,
/// since they follow the account there, and an offline store or hunt ends. A seat at a table,
/// a place in a dungeon or a live client does.
pub(crate) fn yield_account(cx: &mut Ctx, id: AccountId) {
    let Some(account) = cx.accounts.held.get(&id).filter(|account| account.loaded) else { return };
    let client = account.connection;
    let has_seat = absence::has_place_kept(cx, id)
        || cx.accounts.keepers_of(id).any(|keeper| matches!(keeper, Keeper::Session(_)));
    if !has_seat && client.is_none_or(|client| login::has_fallen_silent(cx, client)) {
        absence::fetch_left_behind(cx, id, HuntEnding::LoggedIn);
        if let Some(client) = client {
            connections::close(cx, client);
        }
        for page in cx.features.get::<Screens>().of(id) {
            connections::close(cx, page);
        }
    }
}

/// Gives back to the store the accounts that were waiting for this checkpoint.
pub(crate) fn release_accounts(cx: &mut Ctx, saved: CheckpointNumber) {
    let done: Vec<_> = cx.accounts.leaving.extract_if(.., |_, awaited| *awaited <= saved).collect();
    let mut released = Vec::new();
    // An account that is still loading stays. Otherwise the store's answer could be mistaken for the answer to a later
    // request.
    for (id, _) in done.into_iter().filter(|(id, _)| cx.accounts.is_loaded(*id)).collect::<Vec<_>>() {
        // Something may have been saved for the account since it left.
        if cx.features.iter().any(|feature| feature.has_changes_of(id)) {
            cx.accounts.leaving.insert(id, cx.saving.hurry());
            continue;
        }
        cx.accounts.held.remove(&id);
        for feature in cx.features.iter_mut() {
            feature.forget_account(id);
        }
        released.push(id);
    }
    if !released.is_empty() {
        cx.outbox.push(Output::Store(StoreRequest::ReleaseAccounts(released.clone())));
    }
    // A recalled account may have a seat here. The store loads it again when the admin is done.
    for id in released {
        cx.hold_account_if_wanted(id);
    }
}
