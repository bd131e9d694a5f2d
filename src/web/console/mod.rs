//! The admins' console.

mod accounts;
mod actions;
mod backups;
mod data;
mod economy;
mod events;
mod gens;
mod guilds;
mod hosts;
mod log;
mod map;
mod messenger;
mod moderation;
mod operations;
mod players;
mod stores;
mod timeline;
mod tokens;
mod undo;
mod vault;
mod vip;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

pub(super) use actions::Performed;
use askama::Template;
use axum::Router;
use axum::extract::Request;
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use devias_world::AccountId;
pub(super) use events::{EventOrder, order_event};
pub(super) use hosts::own_names_only;

use super::layout::{Layout, Problem, RefusedForm};
use super::session::Browser;
use super::{Site, asset, sign_in};

pub(super) const MENU: &[(&str, &str)] = &[
    ("/", "Online"),
    ("/map", "Map"),
    ("/accounts", "Accounts"),
    ("/guilds", "Guilds"),
    ("/timeline", "Find"),
    ("/undo", "Undo"),
    ("/economy", "Economy"),
    ("/stores", "Stores"),
    ("/addresses", "Bans"),
    ("/events", "Events"),
    ("/data", "Data"),
    ("/backups", "Backups"),
    ("/tokens", "API"),
    ("/log", "Log"),
];

/// What came of an action, or why nothing did.
type Outcome = Result<String, String>;
/// Each admin's last, until the next page shows it.
pub(super) type Outcomes = Mutex<BTreeMap<AccountId, Outcome>>;
/// Each admin's last form if it was refused, until the next page shows it.
pub(super) type RefusedForms = Mutex<BTreeMap<AccountId, RefusedForm>>;
type Answer = Result<Response, Problem>;

pub(super) fn routes(site: &Arc<Site>) -> Router<Arc<Site>> {
    Router::new()
        .route("/", get(players::page))
        .route("/online", get(players::rows_again))
        .route("/kick", post(players::kick))
        .route("/end-hunt", post(players::end_hunt))
        .route("/notice", post(players::notice))
        .route("/map", get(map::page))
        .route("/map/dots", get(map::dots))
        .route("/accounts", get(accounts::search))
        .route("/accounts/{name}", get(accounts::page))
        .route("/characters/{name}", get(accounts::of_character))
        .route("/addresses", get(moderation::page))
        .route("/addresses/ban", post(moderation::ban_addresses))
        .route("/addresses/unban", post(moderation::unban_addresses))
        .route("/accounts/{name}/ban", post(moderation::ban))
        .route("/accounts/{name}/mute", post(moderation::mute))
        .route("/accounts/{name}/role", post(moderation::set_role))
        .route("/accounts/{name}/password", post(accounts::set_password))
        .route("/accounts/{name}/give", post(accounts::give))
        .route("/accounts/{name}/messenger", get(messenger::page))
        .route("/accounts/{name}/messenger/remove", post(messenger::remove_letter))
        .route("/accounts/{name}/gens", post(gens::set))
        .route("/accounts/{name}/vip", post(vip::change))
        .route("/timeline", get(timeline::page))
        .route("/items/{id}", get(timeline::item))
        .route("/holdings/{name}", get(timeline::holdings))
        .route("/economy", get(economy::page))
        .route("/events", get(events::page))
        .route("/events/start", post(events::start))
        .route("/events/stop", post(events::stop))
        .route("/events/next", post(events::next))
        .route("/events/close", post(events::close))
        .route("/events/reopen", post(events::reopen))
        .route("/data", get(data::page))
        .route("/data/reload", post(data::reload))
        .route("/backups", get(backups::page))
        .route("/tokens", get(tokens::page))
        .route("/tokens/create", post(tokens::create))
        .route("/tokens/revoke", post(tokens::revoke))
        .route("/log", get(log::page))
        .merge(stores::routes())
        .merge(undo::routes())
        .merge(guilds::routes())
        .merge(vault::routes())
        // It guards all routes above, and none below.
        .route_layer(middleware::from_fn_with_state(site.clone(), admins_only))
        .route("/metrics", get(operations::metrics))
        .route("/healthz", get(operations::health))
        .route(
            "/console.css",
            asset(
                "text/css",
                concat!(include_str!("../assets/console.css"), include_str!("../assets/history.css")),
            ),
        )
        .route("/console.js", asset("text/javascript", include_str!("../assets/console.js")))
}

/// On the console, nobody but an admin counts as signed in.
async fn admins_only(browser: Browser, request: Request, next: Next) -> Response {
    match browser.account {
        Some(_) => next.run(request).await,
        None if request.method() == Method::GET => sign_in::first(request.uri()),
        None => Problem::SignedOut.into_response(),
    }
}

/// What all of the console's pages have round them.
struct Frame {
    layout: Layout,
    outcome: Option<Outcome>,
}

impl Site {
    fn frame(&self, browser: &Browser, here: &str) -> Frame {
        let mut outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut refused_forms = self.refused_forms.lock().unwrap_or_else(PoisonError::into_inner);
        let refused = browser.account.as_ref().and_then(|admin| refused_forms.remove(&admin.id));
        Frame {
            layout: Layout { refused, ..self.layout(browser, here) },
            outcome: browser.account.as_ref().and_then(|admin| outcomes.remove(&admin.id)),
        }
    }

    fn show(&self, browser: &Browser, page: impl Template) -> Answer {
        self.respond(browser, StatusCode::OK, page)
    }
}
