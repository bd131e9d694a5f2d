//! Checking a password for a website's own sign-in.
//!
//! All of a website's visitors reach us from one address. So guesses are counted by the visitor's address, which the
//! website sends, and never by the website's own.

use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use devias_protocol::{LoginResult, Name, Password};
use devias_world::seed::quoted;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::accounts::{AccountSummary, find};
use super::bans::Penalty;
use super::errors::{ApiError, IMPOSSIBLE, TOO_MANY};
use super::input::Checked;
use super::places::Places;
use crate::limit::{Guesses, network_of};
use crate::store::parse_account_name;
use crate::web::Shared;

const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// A game client's login waits for at most this many of the API's checks, however many addresses those come from.
const AT_THE_WORKER: usize = 2;
/// A check that waits holds one of its token's connections. These two keep one guesser from taking them all.
const WAITING_AT_ONE_ACCOUNT: usize = 8;
const WAITING_FROM_ONE_NETWORK: usize = 64;

pub(super) struct Limits {
    guesses: Guesses,
    at_account_from_network: Places<(Name, IpAddr)>,
    from_network: Places<IpAddr>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            guesses: Guesses::checking_at_once(AT_THE_WORKER),
            at_account_from_network: Places::new(WAITING_AT_ONE_ACCOUNT),
            from_network: Places::new(WAITING_FROM_ONE_NETWORK),
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CheckRequest {
    /// The login name, as the visitor typed it.
    #[schema(example = "ann")]
    name: String,
    #[schema(example = "correct-horse")]
    password: String,
    /// The visitor's IP address. Without it, a stranger's guesses at an account also slow down its owner.
    #[schema(example = "203.0.113.5")]
    address: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Verdict {
    /// Whether the visitor may sign in.
    valid: bool,
    /// The account, if the password is right. If that is so and `valid` is false, the account is banned.
    account: Option<AccountSummary>,
    /// The ban of the visitor's address, if it has one. The password has then not been checked.
    address_ban: Option<Penalty>,
}

/// Returns a network that stands for all visitors of one account whose address is not known. It is the name's bytes
/// behind the prefix of multicast addresses, from which no real visitor comes.
fn network_without_address(account: Name) -> IpAddr {
    let mut bytes = [0; 16];
    bytes[0] = 0xFF;
    bytes[1..][..account.as_str().len()].copy_from_slice(account.as_str().as_bytes());
    Ipv6Addr::from(bytes).into()
}

fn parse_address(address: &str) -> Result<IpAddr, ApiError> {
    let wrong = |_| IMPOSSIBLE.at("address", format!("{} is not an IP address", quoted(address)));
    address.trim().parse().map(|address: IpAddr| address.to_canonical()).map_err(wrong)
}

/// Checks an account's password.
///
/// After wrong guesses the answer comes more and more slowly, as it does at a game client's login.
#[utoipa::path(
    post, path = "/api/v1/password-checks", security(("token" = ["logins"])), request_body = CheckRequest,
    responses(
        (status = 200, description = "The verdict, also if the name or the password is wrong", body = Verdict),
        (status = 422, description = "The address is not an IP address"),
    )
)]
pub(super) async fn check_password(
    State(site): Shared,
    Checked(request): Checked<CheckRequest>,
) -> Result<Json<Verdict>, ApiError> {
    let address = request.address.as_deref().map(parse_address).transpose()?;
    if let Some(ban) = address.and_then(|address| site.gateway.control.addresses.ban_of(address)) {
        return Ok(Json(Verdict { valid: false, account: None, address_ban: Some((&ban).into()) }));
    }
    let wrong = Json(Verdict { valid: false, account: None, address_ban: None });
    let name = parse_account_name(request.name.trim()).ok().map(|name| name.lowercase());
    let Some((name, password)) = name.zip(Password::new(&request.password)) else { return Ok(wrong) };
    let network = address.map_or_else(|| network_without_address(name), network_of);

    let limits = &site.api.logins;
    let crowded = || {
        let message = "too many checks for this account or from this address are waiting";
        TOO_MANY.because(message).retry_after(LONGEST_WAIT)
    };
    let _at_account = limits.at_account_from_network.take((name, network)).ok_or_else(crowded)?;
    let _from_network = limits.from_network.take(network).ok_or_else(crowded)?;
    let checked = site.gateway.check_password(&limits.guesses, network, name, password);
    let valid = match tokio::time::timeout(LONGEST_WAIT, checked).await.map_err(|_| crowded())? {
        Ok(_) => true,
        Err(LoginResult::WrongPassword | LoginResult::UnknownAccount) => return Ok(wrong),
        Err(LoginResult::Banned) => false,
        Err(_) => return Err(ApiError::unavailable()),
    };
    let account = find(&site, "name", name.as_str()).await?;
    Ok(Json(Verdict { valid, account: Some((&account).into()), address_ban: None }))
}
