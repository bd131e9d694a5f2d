//! Setting the extensions of bags and vaults, and clearing a vault's PIN.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use devias_world::Role;
use devias_world::host::{AccountOrder, AdminAction, ExtensionOrder};
use serde::Deserialize;
use utoipa::ToSchema;

use super::accounts::find;
use super::characters::find_character;
use super::errors::{ApiError, STAFF_ACCOUNT, TOO_MUCH_WAITS};
use super::input::{Checked, Named};
use crate::store::ApiToken;
use crate::web::{Shared, Site};

/// The orders that may wait for an account that is offline. All of them are carried out at its login.
const MOST_ORDERS_WAITING: usize = 100;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BagRequest {
    #[schema(minimum = 0, maximum = 4, example = 2)]
    extensions: u8,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct VaultRequest {
    #[schema(minimum = 1, maximum = 2, example = 2)]
    pages: u8,
}

/// Stores the order that `with_key` makes. It must be one that sets a value, so that a repeat does no harm and the caller
/// needs no key.
pub(super) async fn store_order(
    site: &Site,
    with_key: impl FnOnce(String) -> AccountOrder,
    line: AdminAction,
) -> Result<StatusCode, ApiError> {
    let order = with_key(format!("api/order/{}", rand::random::<u128>()));
    let mut turn = site.api.writer.turn().await;
    if turn.store().peek_at(order.account).await?.orders.len() >= MOST_ORDERS_WAITING {
        return Err(TOO_MUCH_WAITS
            .because(format!("{MOST_ORDERS_WAITING} orders wait for that account's next login")));
    }
    turn.store().add_order(&order, &line).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sets how many extensions a character's bag has. One in which an item lies stays.
#[utoipa::path(
    put, path = "/api/v1/characters/{name}/bag", security(("token" = ["deliveries"])), request_body = BagRequest,
    params(("name" = String, Path, description = "The character's name, in any letter case", example = "Ann")),
    responses(
        (status = 204, description = "The change is stored"),
        (status = 404, description = "There is no such character"),
        (status = 409, description = "Too many orders wait for the account"),
    )
)]
pub(super) async fn set_bag(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
    Checked(BagRequest { extensions }): Checked<BagRequest>,
) -> Result<StatusCode, ApiError> {
    let (character, account) = find_character(&site, &name).await?;
    let line = AdminAction::new(token.actor(), format!("Set the bag extensions of {name} to {extensions}."));
    let order = ExtensionOrder::Bag { character, count: extensions };
    store_order(&site, |key| order.for_account(account.id, key), line).await
}

/// Sets how many pages an account's vault has. A page on which an item lies stays.
#[utoipa::path(
    put, path = "/api/v1/accounts/{name}/vault", security(("token" = ["deliveries"])), request_body = VaultRequest,
    params(("name" = String, Path, description = "The login name", example = "ann")),
    responses(
        (status = 204, description = "The change is stored"),
        (status = 404, description = "There is no such account"),
        (status = 409, description = "Too many orders wait for the account"),
    )
)]
pub(super) async fn set_vault(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
    Checked(VaultRequest { pages }): Checked<VaultRequest>,
) -> Result<StatusCode, ApiError> {
    let account = find(&site, "", &name).await?;
    let line =
        AdminAction::new(token.actor(), format!("Set the vault pages of {} to {pages}.", account.name));
    store_order(&site, |key| ExtensionOrder::Vault { pages }.for_account(account.id, key), line).await
}

/// Clears the PIN of a player's vault, if it has one.
#[utoipa::path(
    delete, path = "/api/v1/accounts/{name}/vault-pin", security(("token" = ["accounts"])),
    params(("name" = String, Path, description = "The login name", example = "ann")),
    responses(
        (status = 204, description = "The vault has no PIN"),
        (status = 403, description = "The token lacks the scope, or the account is a game master's or an admin's"),
        (status = 404, description = "There is no such account"),
    )
)]
pub(super) async fn clear_vault_pin(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<StatusCode, ApiError> {
    let account = find(&site, "", &name).await?;
    if account.role != Role::Player {
        return Err(STAFF_ACCOUNT.because("clear a game master's or an admin's PIN in the console"));
    }
    let line = AdminAction::new(token.actor(), format!("Cleared the vault PIN of {}.", account.name));
    site.api.writer.turn().await.store().remove_vault_pin(account.id, Some(&line)).await?;
    Ok(StatusCode::NO_CONTENT)
}
