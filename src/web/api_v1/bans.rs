//! Banning accounts, and lifting bans.

use axum::extract::State;
use axum::{Extension, Json};
use devias_world::Role;
use devias_world::host::{AdminAction, Sanction, SanctionKind, Term};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::accounts::{AccountSummary, find};
use super::errors::{ApiError, IMPOSSIBLE, STAFF_ACCOUNT};
use super::input::{Checked, Named};
use crate::store::{Account, ApiToken, describe_sanction};
use crate::web::{Shared, Site};

/// A ban or a mute.
#[derive(Serialize, ToSchema)]
pub(super) struct Penalty {
    /// When it ends. It is null if it never does.
    #[schema(format = DateTime)]
    until: Option<String>,
    /// What the player is told. It may be empty.
    reason: String,
}

impl From<&Sanction> for Penalty {
    fn from(sanction: &Sanction) -> Penalty {
        Penalty { until: sanction.until.map(|until| until.to_string()), reason: sanction.reason.clone() }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BanRequest {
    /// How long it lasts from now, up to a year. Without this, it never ends.
    #[schema(max_length = 40, example = "7d")]
    length: Option<String>,
    /// What the player is told.
    #[schema(max_length = 100, example = "Charged back a payment")]
    reason: Option<String>,
}

/// A stolen token must not be able to lock out those who could revoke it, nor to let in an admin whom they have banned.
async fn find_unless_admin(site: &Site, name: &str) -> Result<Account, ApiError> {
    let account = find(site, "", name).await?;
    if account.role == Role::Admin {
        return Err(STAFF_ACCOUNT.because("ban an admin, or lift such a ban, in the console"));
    }
    Ok(account)
}

/// Bans the account for this term, or lifts its ban if there is none.
async fn set(
    site: &Site,
    token: &ApiToken,
    account: &Account,
    term: Option<&Term>,
) -> Result<Json<AccountSummary>, ApiError> {
    let kind = SanctionKind::Ban;
    let line = AdminAction::new(token.actor(), describe_sanction(&account.name, kind, term));
    let ban = term.map(|term| term.starting_at(Timestamp::now()));
    if !site.api.writer.turn().await.store().set_sanction(account.id, kind, ban.as_ref(), &line).await? {
        return Err(STAFF_ACCOUNT.because("that account has just become the only admin"));
    }
    Ok(Json((&find(site, "", &account.name).await?).into()))
}

/// Bans an account, and logs it out everywhere. This replaces any ban that it has.
#[utoipa::path(
    put, path = "/api/v1/accounts/{name}/ban", security(("token" = ["bans"])), request_body = BanRequest,
    params(("name" = String, Path, description = "The login name", example = "ann")),
    responses(
        (status = 200, description = "The account with its ban", body = AccountSummary),
        (status = 403, description = "The token lacks the scope, or the account is an admin's"),
        (status = 404, description = "There is no such account"),
        (status = 422, description = "The length or the reason cannot be used"),
    )
)]
pub(super) async fn ban(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
    Checked(request): Checked<BanRequest>,
) -> Result<Json<AccountSummary>, ApiError> {
    let account = find_unless_admin(&site, &name).await?;
    let length = request.length.as_deref().unwrap_or(Term::FOREVER);
    let term = Term::parse(length, request.reason.as_deref().unwrap_or_default());
    let term = term.map_err(|complaint| IMPOSSIBLE.because(complaint))?;
    set(&site, &token, &account, Some(&term)).await
}

/// Lifts an account's ban, if it has one.
#[utoipa::path(
    delete, path = "/api/v1/accounts/{name}/ban", security(("token" = ["bans"])),
    params(("name" = String, Path, description = "The login name", example = "ann")),
    responses(
        (status = 200, description = "The account without a ban", body = AccountSummary),
        (status = 403, description = "The token lacks the scope, or the account is an admin's"),
        (status = 404, description = "There is no such account"),
    )
)]
pub(super) async fn lift_ban(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<AccountSummary>, ApiError> {
    let account = find_unless_admin(&site, &name).await?;
    if !account.banned {
        return Ok(Json((&account).into()));
    }
    set(&site, &token, &account, None).await
}
