//! The JSON API for owners' websites and scripts, on the console's port.
//!
//! A handler's `#[utoipa::path]` is the one place that says which scope it needs and what its body may hold. The
//! [`gate`] and [`input`] enforce what the resulting [`document`] says.

mod accounts;
mod bans;
mod characters;
mod deliveries;
mod document;
mod errors;
mod gate;
mod gens;
mod guilds;
mod hunters;
mod input;
mod logins;
mod messenger;
mod places;
mod server;
mod stores;
mod vault;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::middleware;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, any, delete, get, post, put};
use axum::{Json, Router};
use errors::{ApiError, NOT_FOUND};
use places::Places;
use tokio::sync::Mutex;

use super::Site;
use crate::limit::Limit;
use crate::store::Store;

/// The connections that one token may have open. Each carries one request at a time.
const CONNECTIONS_PER_TOKEN: usize = 256;
/// The notices and orders for events that one token may send in a minute. Each of them reaches every player.
const ORDERS_PER_MINUTE: u32 = 60;

/// All that the API's requests share. It has its own connections to the database, so the console never waits behind it.
pub(super) struct Api {
    reader: Mutex<Store>,
    writer: writer::Writer,
    connections: Places<String>,
    orders: Limit<String>,
    /// By each token's name and the time of its making.
    noted_uses: Limit<(String, jiff::Timestamp)>,
    logins: logins::Limits,
}

impl Api {
    pub fn new(store: &Store) -> Api {
        Api {
            reader: Mutex::new(store.another()),
            writer: writer::Writer::new(store.another()),
            connections: Places::new(CONNECTIONS_PER_TOKEN),
            orders: Limit::new(ORDERS_PER_MINUTE, Duration::from_mins(1)),
            noted_uses: Limit::new(1, Duration::from_mins(1)),
            logins: logins::Limits::default(),
        }
    }
}

pub(super) fn routes(site: &Arc<Site>) -> Router<Arc<Site>> {
    let guarded: [(&str, MethodRouter<Arc<Site>>); _] = [
        ("/api/v1/accounts", get(accounts::list_accounts).post(accounts::create_account)),
        ("/api/v1/accounts/{name}", get(accounts::show_account)),
        ("/api/v1/accounts/{name}/password", put(accounts::set_password)),
        ("/api/v1/accounts/{name}/ban", put(bans::ban).delete(bans::lift_ban)),
        ("/api/v1/accounts/{name}/vault", put(vault::set_vault)),
        ("/api/v1/accounts/{name}/vault-pin", delete(vault::clear_vault_pin)),
        ("/api/v1/password-checks", post(logins::check_password)),
        ("/api/v1/characters/{name}", get(characters::show_character)),
        ("/api/v1/characters/{name}/bag", put(vault::set_bag)),
        ("/api/v1/characters/{name}/gens", put(gens::set_gens).delete(gens::leave_gens)),
        ("/api/v1/characters/{name}/friends", get(messenger::list_friends)),
        ("/api/v1/accounts/{name}/letters", get(messenger::list_letters)),
        ("/api/v1/letters/{id}", delete(messenger::remove_letter)),
        ("/api/v1/deliveries", post(deliveries::deliver)),
        ("/api/v1/deliveries/{key}", get(deliveries::show_delivery)),
        ("/api/v1/guilds", get(guilds::list_guilds)),
        ("/api/v1/guilds/{name}", get(guilds::show_guild).delete(guilds::disband)),
        ("/api/v1/guilds/{name}/name", put(guilds::rename)),
        ("/api/v1/guilds/{name}/master", put(guilds::set_master)),
        ("/api/v1/guilds/{name}/expulsions", post(guilds::expel)),
        ("/api/v1/guilds/{name}/notice", delete(guilds::clear_notice)),
        ("/api/v1/guilds/{name}/emblem", delete(guilds::clear_emblem)),
        ("/api/v1/online", get(server::list_online)),
        ("/api/v1/hunters", get(hunters::list_hunters)),
        ("/api/v1/hunters/{name}", delete(hunters::end_hunt)),
        ("/api/v1/stores", get(stores::list_stores)),
        ("/api/v1/stores/{name}", get(stores::show_store).delete(stores::close_store)),
        ("/api/v1/offers", get(stores::list_offers)),
        ("/api/v1/sales", get(stores::list_sales)),
        ("/api/v1/notices", post(server::send_notice)),
        ("/api/v1/events", get(server::list_events)),
        ("/api/v1/events/{name}/start", post(server::start_event)),
        ("/api/v1/events/{name}/stop", post(server::stop_event)),
        ("/api/v1/events/{name}/next", post(server::advance_event)),
        ("/api/v1/events/{name}/close", post(server::close_event)),
        ("/api/v1/events/{name}/reopen", post(server::reopen_event)),
    ];
    let mut router = Router::new();
    for (path, methods) in guarded {
        let gate = middleware::from_fn_with_state((site.clone(), path), gate::admit);
        router = router.route(path, methods.route_layer(gate).fallback(async || gate::wrong_method()));
    }
    router
        .route(
            document::PATH,
            get(async || Json(&*document::DOCUMENT)).fallback(async || gate::wrong_method()),
        )
        .route("/api/v1", any(no_such_route))
        .route("/api/v1/", any(no_such_route))
        .route("/api/v1/{*rest}", any(no_such_route))
}

async fn no_such_route() -> ApiError {
    NOT_FOUND.because(format!("there is no such route; {} lists them", document::PATH))
}

/// Refuses a request whose `Host` is not one of the console's names: in JSON if it was for the API.
pub(super) fn refuse_host(path: &str, words: &'static str) -> Response {
    if path.starts_with("/api/v1") {
        errors::WRONG_HOST.because(words.trim_end()).into_response()
    } else {
        (StatusCode::MISDIRECTED_REQUEST, words).into_response()
    }
}
