//! Setting a character's family and contribution.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use devias_protocol::Family;
use devias_world::host::{AdminAction, GensOrder};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::characters::find_character;
use super::errors::{ApiError, IMPOSSIBLE};
use super::input::{Checked, Named};
use super::vault::store_order;
use crate::store::ApiToken;
use crate::web::gens::describe_order;
use crate::web::{Shared, Site};

/// A character's part in the Gens.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GensMember {
    /// `Duprian` or `Vanert`.
    #[schema(example = "Duprian")]
    pub family: String,
    #[schema(minimum = 1, maximum = 1000000000, example = 500)]
    pub contribution: u32,
}

async fn order(
    site: &Site,
    token: &ApiToken,
    name: &str,
    family: Option<Family>,
    contribution: u32,
) -> Result<StatusCode, ApiError> {
    let (character, account) = find_character(site, name).await?;
    let order = GensOrder { character, family, contribution };
    let line = AdminAction::new(token.actor(), describe_order(name, order));
    store_order(site, |key| order.for_account(account.id, key), line).await
}

/// Puts a character into a family of the Gens, with this contribution.
#[utoipa::path(
    put, path = "/api/v1/characters/{name}/gens", security(("token" = ["deliveries"])), request_body = GensMember,
    params(("name" = String, Path, description = "The character's name, in any letter case", example = "Ann")),
    responses(
        (status = 204, description = "The change is stored"),
        (status = 404, description = "There is no such character"),
        (status = 409, description = "Too many orders wait for the account"),
        (status = 422, description = "There is no such family, or the contribution is out of range"),
    )
)]
pub(super) async fn set_gens(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
    Checked(wanted): Checked<GensMember>,
) -> Result<StatusCode, ApiError> {
    let family = Family::ALL.into_iter().find(|family| family.name().eq_ignore_ascii_case(&wanted.family));
    let family =
        family.ok_or_else(|| IMPOSSIBLE.at("family", "family must be Duprian or Vanert".to_owned()))?;
    order(&site, &token, &name, Some(family), wanted.contribution).await
}

/// Takes a character out of its family. It may join again at once.
#[utoipa::path(
    delete, path = "/api/v1/characters/{name}/gens", security(("token" = ["deliveries"])),
    params(("name" = String, Path, description = "The character's name, in any letter case", example = "Ann")),
    responses(
        (status = 204, description = "The change is stored"),
        (status = 404, description = "There is no such character"),
        (status = 409, description = "Too many orders wait for the account"),
    )
)]
pub(super) async fn leave_gens(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<StatusCode, ApiError> {
    order(&site, &token, &name, None, 0).await
}
