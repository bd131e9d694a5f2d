//! Listing, showing and creating accounts, and setting their passwords.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use devias_saucer::cookies;
use devias_world::Role;
use devias_world::host::AdminAction;
use devias_world::host::saved_vault_pages;
use devias_world::seed::quoted;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::bans::Penalty;
use super::characters::{CharacterSummary, HeldItem};
use super::errors::{ApiError, MALFORMED, NAME_TAKEN, NOT_FOUND, STAFF_ACCOUNT};
use super::input::{Checked, Named};
use crate::passwords;
use crate::store::{Account, ApiToken, NewAccount, ROLE_NAMES, parse_account_name};
use crate::web::{Shared, Site};

const LONGEST_PAGE: u16 = 200;

/// An account, without what it owns.
#[derive(Serialize, ToSchema)]
pub(super) struct AccountSummary {
    /// The login name, in lower case. Do not show it to other players.
    name: String,
    /// `player`, `gm` or `admin`.
    role: &'static str,
    /// The ban that is in force, if any.
    ban: Option<Penalty>,
    /// The mute that is in force, if any.
    mute: Option<Penalty>,
}

impl From<&Account> for AccountSummary {
    fn from(account: &Account) -> AccountSummary {
        AccountSummary {
            name: account.name.clone(),
            role: ROLE_NAMES[account.role as usize].1,
            ban: account.ban.as_ref().map(Penalty::from),
            mute: account.mute.as_ref().map(Penalty::from),
        }
    }
}

/// Time in one VIP tier.
#[derive(Serialize, ToSchema)]
pub(super) struct VipTime {
    tier: String,
    seconds_left: u64,
}

/// An account, as it was last saved.
#[derive(Serialize, ToSchema)]
pub(super) struct AccountDetails {
    #[serde(flatten)]
    summary: AccountSummary,
    /// The name that the account has chosen on the players' site.
    display_name: Option<String>,
    /// The channel on which the account is in use, by a game client, a browser or a running game.
    channel: Option<u8>,
    characters: Vec<CharacterSummary>,
    vault_zen: u32,
    /// It is 1 or 2.
    vault_pages: u8,
    vault_has_pin: bool,
    vault: Vec<HeldItem>,
    /// Cookies that were delivered while the account was offline count from its next login.
    cookies: u64,
    /// The running tier comes first. Time that was delivered while the account was offline counts from its next login.
    vip: Vec<VipTime>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    /// The `next` of the page before.
    after: Option<String>,
    /// The most entries on the page.
    #[param(minimum = 1, maximum = 200, default = 200)]
    limit: Option<u16>,
}

impl Paging {
    /// Returns the name in lower case after which the page begins, and the page's length.
    pub fn read(paging: Result<Query<Paging>, QueryRejection>) -> Result<(String, u16), ApiError> {
        let Query(paging) = paging.map_err(|rejection| MALFORMED.because(rejection.body_text()))?;
        let limit = paging.limit.unwrap_or(LONGEST_PAGE);
        if !(1..=LONGEST_PAGE).contains(&limit) {
            return Err(MALFORMED.because(format!("limit must be 1 to {LONGEST_PAGE}")));
        }
        Ok((paging.after.unwrap_or_default().to_ascii_lowercase(), limit))
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct AccountPage {
    accounts: Vec<AccountSummary>,
    /// Send this as `after` to get the next page. It is null on the last page.
    next: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AccountRequest {
    /// The login name. Letter case does not count.
    #[schema(min_length = 1, max_length = 10, pattern = "^[A-Za-z0-9_]+$", example = "ann")]
    name: String,
    /// Game clients can send only ASCII.
    #[schema(min_length = 1, max_length = 20, pattern = "^[ -~]+$", example = "correct-horse")]
    password: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PasswordRequest {
    /// Game clients can send only ASCII.
    #[schema(min_length = 1, max_length = 20, pattern = "^[ -~]+$", example = "correct-horse")]
    password: String,
}

/// Returns the account of this login name. `field` is where the name was written, and is empty for the path.
pub(super) async fn find(site: &Site, field: &str, name: &str) -> Result<Account, ApiError> {
    let missing = || NOT_FOUND.at(field, format!("there is no account called {}", quoted(name)));
    let parsed = parse_account_name(name).map_err(|_| missing())?;
    site.api.reader.lock().await.account(parsed).await?.ok_or_else(missing)
}

async fn hash(site: &Site, password: &str) -> Result<String, ApiError> {
    let password = passwords::parse(password).map_err(|error| MALFORMED.at("password", error))?;
    site.hash(password).await.map_err(|_| ApiError::unavailable())
}

/// Lists the accounts by name.
#[utoipa::path(
    get, path = "/api/v1/accounts", security(("token" = ["read"])), params(Paging),
    responses((status = 200, description = "One page of accounts", body = AccountPage))
)]
pub(super) async fn list_accounts(
    State(site): Shared,
    paging: Result<Query<Paging>, QueryRejection>,
) -> Result<Json<AccountPage>, ApiError> {
    let (after, limit) = Paging::read(paging)?;
    let mut found = site.api.reader.lock().await.accounts_after(&after, limit + 1).await?;
    let has_more = found.len() > usize::from(limit);
    found.truncate(limit.into());
    let next = found.last().filter(|_| has_more).map(|last| last.name.clone());
    Ok(Json(AccountPage { accounts: found.iter().map(AccountSummary::from).collect(), next }))
}

/// Creates a player's account.
#[utoipa::path(
    post, path = "/api/v1/accounts", security(("token" = ["accounts"])), request_body = AccountRequest,
    responses(
        (status = 201, description = "The new account", body = AccountSummary),
        (status = 409, description = "The name is taken"),
    )
)]
pub(super) async fn create_account(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Checked(request): Checked<AccountRequest>,
) -> Result<(StatusCode, Json<AccountSummary>), ApiError> {
    let name = parse_account_name(&request.name).map_err(|error| MALFORMED.at("name", error))?;
    let password_hash = hash(&site, &request.password).await?;
    let new = NewAccount { name, password_hash, role: Role::Player, character: None };
    let line = AdminAction::new(token.actor(), format!("Created the account {}.", name.lowercase()));
    let created = site.api.writer.turn().await.store().create_accounts_as(vec![new], &line).await;
    let stored = site.api.reader.lock().await.account(name).await?;
    match (created, stored) {
        (Ok(()), Some(account)) => Ok((StatusCode::CREATED, Json((&account).into()))),
        // A name that is taken is the one failure that does not come from the database.
        (Err(error), Some(_)) if !error.is::<sqlx::Error>() => Err(NAME_TAKEN.at("name", error)),
        (Err(error), _) => Err(error.into()),
        (Ok(()), None) => Err(ApiError::unavailable()),
    }
}

/// Shows an account with its characters, vault, Cookies and VIP time.
#[utoipa::path(
    get, path = "/api/v1/accounts/{name}", security(("token" = ["read"])),
    params(("name" = String, Path, description = "The login name", example = "ann")),
    responses(
        (status = 200, description = "The account", body = AccountDetails),
        (status = 404, description = "There is no such account"),
    )
)]
pub(super) async fn show_account(
    State(site): Shared,
    Named(name): Named,
) -> Result<Json<AccountDetails>, ApiError> {
    let account = find(&site, "", &name).await?;
    let record = site.api.reader.lock().await.peek_at(account.id).await?;
    let holder = site.api.reader.lock().await.holder_of(account.id).await?;
    let data = site.game().data;
    let purse = record.balances.iter().find(|balance| balance.currency == cookies::CURRENCY.0);
    let vip = devias_rates::vip::time_left(&record, Timestamp::now());
    Ok(Json(AccountDetails {
        summary: (&account).into(),
        display_name: record.display_name.map(|name| name.to_string()),
        channel: holder.map(|listing| listing.channel.0),
        characters: record
            .characters
            .iter()
            .map(|own| CharacterSummary::of(&data, &record, &own.character))
            .collect(),
        vault_zen: record.vault.zen.0,
        vault_pages: saved_vault_pages(&data, &record, account.id),
        vault_has_pin: record.vault.has_pin,
        vault: HeldItem::list(&data, &record.vault.items),
        cookies: purse.map_or(0, |balance| balance.amount),
        vip: vip.into_iter().map(|(tier, time)| VipTime { tier, seconds_left: time.as_secs() }).collect(),
    }))
}

/// Sets a player's password, and logs the account out everywhere.
#[utoipa::path(
    put, path = "/api/v1/accounts/{name}/password", security(("token" = ["accounts"])), request_body = PasswordRequest,
    params(("name" = String, Path, description = "The login name", example = "ann")),
    responses(
        (status = 204, description = "The password is set"),
        (status = 403, description = "The token lacks the scope, or the account is a game master's or an admin's"),
        (status = 404, description = "There is no such account"),
    )
)]
pub(super) async fn set_password(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
    Checked(request): Checked<PasswordRequest>,
) -> Result<StatusCode, ApiError> {
    let account = find(&site, "", &name).await?;
    // Otherwise whoever stole this token could sign in to the console, or make items in the game.
    if account.role != Role::Player {
        return Err(STAFF_ACCOUNT.because("set a game master's or an admin's password in the console"));
    }
    let hash = hash(&site, &request.password).await?;
    let line = AdminAction::new(token.actor(), format!("Set the password of {}.", account.name));
    site.api.writer.turn().await.store().set_password(account.id, &hash, &line).await?;
    Ok(StatusCode::NO_CONTENT)
}
