//! Taking checkpoints, and hearing the store's answers.

use super::channel::Urgency;
use super::{account_orders, logins, social};
use crate::actors::Ctx;
use crate::features::{claims, deliveries, gens, messenger, publishing, server_state};
use crate::kernel::DeliveryId;
use crate::ledger::{Checkpoint, CheckpointNumber, Claim, News, ServerUpdate, SocialReply, StoreReply};
use crate::screens;

/// Returns how soon the next checkpoint should be taken. Only one checkpoint is written at a time.
pub(super) fn checkpoint_urgency(cx: &Ctx) -> Urgency {
    let changed = || {
        cx.players.have_changed()
            || cx.accounts.have_changed()
            || cx.books.have_changed()
            || cx.features.iter().any(|feature| feature.has_changes())
    };
    match (cx.saving.is_writing(), cx.saving.urgent) {
        (false, true) => Urgency::Now,
        (false, false) if changed() => Urgency::Soon,
        _ => Urgency::None,
    }
}

/// Collects all changes into a checkpoint. Returns `None` if there is nothing to save, or if the last checkpoint is
/// still being written.
pub(super) fn take_checkpoint(cx: &mut Ctx) -> Option<Checkpoint> {
    if checkpoint_urgency(cx) == Urgency::None {
        return None;
    }
    let now = cx.present();
    let saving = &mut cx.saving;
    let mut checkpoint = Checkpoint { run: saving.run, number: saving.next, ..Checkpoint::default() };
    saving.writing = Some((saving.next, now));
    saving.urgent = false;
    saving.next.0 += 1;
    cx.players.for_each_changed(|player| {
        player.note_position(&cx.instances);
        player.hero.add_changes_to(&mut checkpoint);
        player.vault.add_changes_to(player.hero.character.account, &mut checkpoint);
    });
    cx.accounts.add_changes_to(&mut checkpoint);
    cx.books.add_changes_to(&mut checkpoint);
    for feature in cx.features.iter_mut() {
        feature.add_changes_to(&mut checkpoint);
    }
    checkpoint.at = cx.calendar.instant();
    Some(checkpoint)
}

fn checkpoint_saved(
    cx: &mut Ctx,
    number: CheckpointNumber,
    repeated: &[DeliveryId],
    server_values: Option<ServerUpdate>,
    social: Option<SocialReply>,
) {
    if cx.saving.writing.take_if(|(writing, _)| *writing == number).is_some() {
        cx.outbox.release(number);
        publishing::release_publications(cx, number);
        server_state::changes_saved(cx);
        if let Some(update) = server_values {
            server_state::receive_update(cx, update);
        }
        deliveries::deliveries_saved(cx, repeated);
        if let Some(reply) = social {
            social::receive_reply(cx, reply);
        }
        logins::release_accounts(cx, number);
    }
}

/// Passes an answer or news from the store to the features that it concerns.
pub(super) fn handle_store_reply(cx: &mut Ctx, reply: StoreReply) {
    match reply {
        StoreReply::Authenticated { connection, outcome } => logins::authenticated(cx, connection, outcome),
        StoreReply::VaultPin(asker, outcome) => super::vault::pin_answered(cx, asker, outcome),
        StoreReply::AccountLoaded(account, record) => logins::account_loaded(cx, account, record),
        StoreReply::CharacterCreated { record, stored } => logins::character_created(cx, record, stored),
        StoreReply::Saved { number, repeated, claims, server_values, social } => {
            checkpoint_saved(cx, number, &repeated, server_values, social);
            announce_claims(cx, claims);
        }
        StoreReply::MessengerRead(reading) => messenger::receive_reading(cx, reading),
        StoreReply::AccountsReleased => {}
        StoreReply::Sanctioned(request, outcome) => logins::sanction_answered(cx, request, outcome),
        StoreReply::News(news) => receive_news(cx, *news),
    }
}

/// Applies what has happened elsewhere.
fn receive_news(cx: &mut Ctx, news: News) {
    let News {
        deliveries,
        orders,
        wanted,
        recalled,
        banned,
        statuses,
        generations,
        display_names,
        languages,
        claims,
        server_values,
        social,
        gens: census,
    } = news;
    if let Some(update) = social {
        social::receive_update(cx, update);
    }
    if let Some(update) = server_values {
        server_state::receive_update(cx, update);
    }
    // It comes after the server's state, in which another channel may have closed the month.
    if let Some(census) = census {
        gens::receive_census(cx, census);
    }
    for (account, language) in languages {
        if cx.accounts.language_of(account) != Some(language) {
            cx.accounts.note_language(account, language);
            screens::send_menu_again(cx, account);
        }
    }
    for (account, name) in display_names {
        cx.rename_account(account, name);
    }
    for (account, status) in statuses {
        logins::apply_status(cx, account, &status);
    }
    // A ban also starts a new generation, which would log the client out before it has shown the reason.
    for (account, term) in banned {
        logins::apply_ban(cx, account, term);
    }
    for (account, generation) in generations {
        logins::end_logins_before(cx, account, generation);
    }
    for account in wanted {
        logins::yield_account(cx, account);
    }
    for account in recalled {
        logins::recall_account(cx, account);
    }
    account_orders::carry_out(cx, orders);
    for delivery in deliveries {
        deliveries::receive_delivery(cx, delivery);
    }
    announce_claims(cx, claims);
}

fn announce_claims(cx: &mut Ctx, winners: Vec<Claim>) {
    for announcement in claims::settle_claims(cx, winners) {
        screens::announce_to_all(cx, announcement);
    }
}
