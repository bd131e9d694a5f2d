//! The players' site: signing in, rankings, and plugins' panels.

mod attempts;
mod drawing;
mod handouts;
mod layout;
mod live;
mod pictures;
mod records;
mod relay;
mod session;
mod sign_in;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, DefaultBodyLimit, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use devias_world::Game;
pub use handouts::printable;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use jiff::tz::TimeZone;
use tokio::net::TcpStream;
use tokio::sync::Mutex;

use crate::home::Home;
use crate::server::Gateway;
use crate::settings::ServeSettings;
use crate::store::Store;

/// For a request's head to arrive, and again for its body and its answer.
const PATIENCE: Duration = Duration::from_secs(20);
const LARGEST_FORM: usize = 4096;
const LARGEST_HEAD: usize = 32 * 1024;

pub struct Site {
    game: Game,
    zone: TimeZone,
    pictures: PathBuf,
    store: Mutex<Store>,
    gateway: Gateway,
    allows_sign_up: bool,
    is_behind_proxy: bool,
    is_https: bool,
    limits: attempts::Limits,
    rankings: records::RankingsCache,
    /// Hashing takes 19 MiB, so new passwords wait their turn.
    hashing: Mutex<()>,
}

type Shared = axum::extract::State<Arc<Site>>;

impl Site {
    pub fn new(
        home: &Home,
        settings: &ServeSettings,
        game: Game,
        zone: TimeZone,
        store: Store,
        gateway: Gateway,
    ) -> Site {
        Site {
            game,
            zone,
            pictures: home.root.join("pictures"),
            store: Mutex::new(store),
            gateway,
            allows_sign_up: settings.sign_up.unwrap_or(true),
            is_behind_proxy: settings.web_proxy.unwrap_or(false),
            is_https: settings.web_url.as_ref().is_some_and(|url| url.starts_with("https:")),
            limits: attempts::Limits::default(),
            rankings: Mutex::default(),
            hashing: Mutex::default(),
        }
    }

    pub fn router(self) -> Router {
        let asset = |kind: &'static str, text: &'static str| {
            get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
        };
        Router::new()
            .route("/", get(sign_in::front_page))
            .route("/sign-in", post(sign_in::with_password).get(sign_in::front_page))
            .route("/code", post(sign_in::with_code).get(sign_in::front_page))
            .route("/sign-up", get(sign_in::sign_up_page).post(sign_in::sign_up))
            .route("/sign-out", post(sign_in::sign_out))
            .route("/rankings", get(records::rankings))
            .route("/ledger", get(records::ledger))
            .route("/play/{panel}", get(live::page))
            .route("/live/{panel}", get(live::feed))
            .route("/pictures/{name}", get(pictures::picture))
            .route("/press", post(live::press))
            .route("/site.css", asset("text/css", include_str!("assets/site.css")))
            .route("/panel.css", asset("text/css", include_str!("assets/panel.css")))
            .route("/panel.js", asset("text/javascript", include_str!("assets/panel.js")))
            .route("/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
            .fallback(async || layout::Problem::NotFound)
            .layer(DefaultBodyLimit::max(LARGEST_FORM))
            .layer(middleware::from_fn(guard))
            .with_state(Arc::new(self))
    }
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

/// Answers one connection until it ends. Browsers drop theirs all the time, so that is not worth a log line.
pub async fn serve(socket: TcpStream, site: Router) {
    let Ok(peer) = socket.peer_addr() else { return };
    let service = TowerToHyperService::new(tower::Layer::layer(&axum::Extension(ConnectInfo(peer)), site));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(LARGEST_HEAD);
    _ = http.serve_connection(TokioIo::new(socket), service).await;
}
