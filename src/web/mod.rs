//! The players' site and the admins' console.

mod account;
mod api;
mod api_v1;
mod attempts;
mod banned;
mod census;
mod connecting;
mod connection;
mod console;
mod devices;
mod drawing;
mod emblems;
mod events;
mod front;
mod gens;
mod guild_orders;
mod guilds;
mod handouts;
mod hunters;
mod illustrations;
mod languages;
mod layout;
mod live;
mod live_map;
mod pictures;
mod records;
mod relay;
mod repeats;
mod sentences;
mod session;
mod showcase;
mod sign_in;
mod stores;
mod terrain;
mod week;
mod wording;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};

use devias_world::{AccountId, Game};
pub use handouts::{Papers, printable};
use jiff::tz::TimeZone;
pub use showcase::start_showcase;
use tokio::sync::Mutex;

use crate::limit::{Guesses, Limit};
use crate::server::{Gateway, Server};
use crate::settings::ServeSettings;
use crate::store::Store;

/// A request's head has this long to arrive. So have its body and its answer, and so has the client to read any of that.
const PATIENCE: Duration = Duration::from_secs(20);
const LARGEST_FORM: usize = 4096;

/// Serves the site and the console on the ports that the server has bound for them, until it stops.
pub fn start(server: &mut Server, settings: &ServeSettings, store: &Store) {
    // Behind a proxy everyone comes from its address.
    let least_per_address = if settings.web_proxy { u16::MAX.into() } else { 0 };
    let most_per_address = settings.max_per_address.max(least_per_address);
    for (port, face) in [(server.site_port.take(), Face::Players), (server.console_port.take(), Face::Admins)]
    {
        let Some(port) = port else { continue };
        let router = Site::new(face, settings, store.another(), server).router();
        server.accept_on(port, most_per_address, move |socket, admission| {
            connection::serve(socket, admission, router.clone())
        });
    }
}

/// Whom a site is for. Each has its own port, cookie and sessions.
#[derive(Clone, Copy, PartialEq)]
enum Face {
    Players,
    Admins,
}

/// All that the requests to one port share.
struct Site {
    face: Face,
    zone: TimeZone,
    store: Mutex<Store>,
    /// Ledgers, stores and guilds are read here, one page at a time, so that no search holds a sign-in or an action up.
    history: Mutex<Store>,
    gateway: Gateway,
    game_address: connecting::GameAddress,
    allows_sign_up: bool,
    is_behind_proxy: bool,
    is_https: bool,
    /// Further names that the console answers to.
    admin_hosts: Vec<String>,
    guesses: Guesses,
    sign_ups: attempts::SignUps,
    renamings: Limit<AccountId>,
    repeats: repeats::Repeats,
    rankings: records::RankingsCache,
    guilds: guilds::GuildsCache,
    census: Arc<census::CensusCache>,
    plan: events::PlanCache,
    outcomes: console::Outcomes,
    refused_forms: console::RefusedForms,
    performed: console::Performed,
    /// Hashing takes 19 MiB, so new passwords wait their turn.
    hashing: Mutex<()>,
    api: api_v1::Api,
}

type Shared = axum::extract::State<Arc<Site>>;

impl Site {
    fn new(face: Face, settings: &ServeSettings, store: Store, server: &Server) -> Site {
        let is_public = face == Face::Players;
        Site {
            face,
            zone: settings.timezone.clone(),
            history: Mutex::new(store.another()),
            api: api_v1::Api::new(&store),
            store: Mutex::new(store),
            gateway: server.gateway(),
            game_address: connecting::GameAddress::new(server, settings),
            allows_sign_up: is_public && settings.sign_up,
            is_behind_proxy: is_public && settings.web_proxy,
            is_https: is_public && settings.web_url.as_ref().is_some_and(|url| url.starts_with("https:")),
            admin_hosts: settings.admin_hosts.clone(),
            guesses: Guesses::default(),
            sign_ups: attempts::SignUps::default(),
            renamings: attempts::renamings(),
            repeats: repeats::Repeats::default(),
            rankings: Mutex::default(),
            guilds: Mutex::default(),
            census: Arc::default(),
            plan: Mutex::default(),
            outcomes: Default::default(),
            refused_forms: Default::default(),
            performed: Mutex::default(),
            hashing: Mutex::default(),
        }
    }

    fn game(&self) -> Game {
        self.gateway.control.game()
    }

    fn router(self) -> Router {
        let site = Arc::new(self);
        let own = match site.face {
            Face::Players => players_routes(&site),
            Face::Admins => console::routes(&site).merge(api_v1::routes(&site)),
        };
        let mut all = own
            .route("/sign-in", once(&site, post(sign_in::with_password)).get(sign_in::page))
            .route("/sign-out", once(&site, post(sign_in::sign_out)))
            .route("/site.css", asset("text/css", include_str!("assets/site.css")))
            .route("/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
            .fallback(async || layout::Problem::NotFound)
            .layer(DefaultBodyLimit::max(LARGEST_FORM));
        if site.face == Face::Admins {
            all = all.layer(middleware::from_fn_with_state(site.clone(), console::own_names_only));
        } else {
            all = all.layer(middleware::from_fn_with_state(site.clone(), banned::keep_out));
        }
        all = all.layer(middleware::from_fn_with_state(site.clone(), layout::explain_problems));
        all.layer(middleware::from_fn(guard)).with_state(site)
    }
}

fn asset(kind: &'static str, text: &'static str) -> MethodRouter<Arc<Site>> {
    get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
}

/// Makes a form that replaces the cookie safe to send twice.
fn once(site: &Arc<Site>, form: MethodRouter<Arc<Site>>) -> MethodRouter<Arc<Site>> {
    form.route_layer(middleware::from_fn_with_state(site.clone(), repeats::answer_once))
}

fn players_routes(site: &Arc<Site>) -> Router<Arc<Site>> {
    Router::new()
        .route("/", get(front::page))
        .route("/events", get(events::page))
        // A refused form is shown at its own address, so each of these can also be opened.
        .route("/code", once(site, post(sign_in::with_code)).get(sign_in::page))
        .route("/sign-up", once(site, post(sign_in::sign_up)).get(sign_in::sign_up_page))
        .route("/account", get(account::page))
        .route("/account/name", post(account::set_name).get(account::page))
        .route("/account/password", once(site, post(account::set_password)).get(account::page))
        .route("/account/language", post(account::set_language).get(account::page))
        .route("/account/sessions", post(account::end_sessions))
        .route("/pages.css", asset("text/css", include_str!("assets/pages.css")))
        .route("/pages.js", asset("text/javascript", include_str!("assets/pages.js")))
        .route("/rankings", get(records::rankings))
        .route("/stores", get(stores::offers))
        .route("/stores/prices", get(stores::prices))
        .route("/guilds", get(guilds::ranking))
        .route("/guilds/{name}", get(guilds::page))
        .route("/ledger", get(records::ledger))
        .route("/play/{panel}", get(live::page))
        .route("/live/{panel}", get(live::feed))
        .route("/pictures/{name}", get(pictures::picture))
        .merge(live_map::routes())
        .route("/track.css", asset("text/css", include_str!("assets/track.css")))
        .route("/press", post(live::press))
        .route("/relayed/live/{panel}", post(live::relayed_feed))
        .route("/relayed/press/{page}", post(live::relayed_press))
        .route("/api/status", get(api::status))
        .route("/api/online", get(api::online))
        .route("/api/rankings", get(api::rankings))
        .route("/print.css", asset("text/css", include_str!("assets/print.css")))
        .route("/print.js", asset("text/javascript", include_str!("assets/print.js")))
        .route(
            "/panel.css",
            asset(
                "text/css",
                concat!(include_str!("assets/panel.css"), include_str!("assets/illustration.css")),
            ),
        )
        .route("/panel.js", asset("text/javascript", include_str!("assets/panel.js")))
        .route("/panel/notices.js", asset("text/javascript", include_str!("assets/panel/notices.js")))
        .route("/panel/patch.js", asset("text/javascript", include_str!("assets/panel/patch.js")))
        .route("/panel/presses.js", asset("text/javascript", include_str!("assets/panel/presses.js")))
}

async fn guard(request: Request, next: Next) -> Response {
    let answer = tokio::time::timeout(PATIENCE, next.run(request)).await;
    let mut response = answer.unwrap_or_else(|_| StatusCode::REQUEST_TIMEOUT.into_response());
    for (name, value) in [
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
        ),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
