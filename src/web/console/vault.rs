//! Setting the extensions of bags and vaults, and clearing a vault's PIN.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::routing::post;
use devias_world::characters::Character;
use devias_world::host::{AccountOrder, ExtensionOrder};
use devias_world::items::MOST_BAG_EXTENSIONS;
use devias_world::seed::Parser;

use super::accounts::perform_on;
use super::actions::Action;
use super::{Answer, Outcome};
use crate::store::Account;
use crate::web::layout::Problem;
use crate::web::session::Posted;
use crate::web::{Shared, Site};

pub(super) fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/accounts/{name}/bag", post(set_bag))
        .route("/accounts/{name}/vault", post(set_pages))
        .route("/accounts/{name}/vault-pin", post(clear_pin))
}

async fn clear_pin(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, async |action, account| {
        let done = format!("Cleared the vault PIN of {}.", account.name);
        let had_pin =
            action.site.store.lock().await.remove_vault_pin(account.id, Some(&action.line(&done))).await?;
        Ok(if had_pin { Ok(done) } else { Err(format!("The vault of {} has no PIN.", account.name)) })
    })
    .await
}

async fn set_pages(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, async |action, account| {
        let pages = match (1..=2u8).parse(action.form.field("pages")) {
            Ok(pages) => pages,
            Err(complaint) => return Ok(Err(format!("Nothing was changed: {complaint}"))),
        };
        let done = format!("Set the vault pages of {} to {pages}.", account.name);
        store_order(&action, |key| ExtensionOrder::Vault { pages }.for_account(account.id, key), done).await
    })
    .await
}

async fn set_bag(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, async |action, account| {
        let count = match (0..=MOST_BAG_EXTENSIONS).parse(action.form.field("extensions")) {
            Ok(count) => count,
            Err(complaint) => return Ok(Err(format!("Nothing was changed: {complaint}"))),
        };
        let Some(character) = action.chosen_character(&account).await? else {
            return Ok(Err(format!("Nothing was changed: {} has no such character.", account.name)));
        };
        let done = format!("Set the bag extensions of {} to {count}.", character.name);
        let order = ExtensionOrder::Bag { character: character.id, count };
        store_order(&action, |key| order.for_account(account.id, key), done).await
    })
    .await
}

impl Action {
    /// Returns the account's character that the form names, if there is one.
    pub(super) async fn chosen_character(&self, account: &Account) -> Result<Option<Character>, Problem> {
        let records = self.site.store.lock().await.peek_at(account.id).await?.characters;
        let mut characters = records.into_iter().map(|record| record.character);
        Ok(characters.find(|it| it.name.as_str() == self.form.field("character")))
    }
}

/// Stores the order that `with_key` makes.
pub(super) async fn store_order(
    action: &Action,
    with_key: impl FnOnce(String) -> AccountOrder,
    done: String,
) -> Result<Outcome, Problem> {
    // The store keeps one order for each key, so a form acts once even across a restart.
    let number: u64 = action.form.field("key").parse().map_err(|_| Problem::UnreadableForm)?;
    let order = with_key(format!("console/{number}/{done}"));
    let is_new = action.site.store.lock().await.add_order(&order, &action.line(&done)).await?;
    Ok(if is_new { Ok(done) } else { Err("That form was sent before, and has had its effect.".into()) })
}
