//! The demo's page: one account's panel, shown to anyone on this machine, with nothing to press.
//!
//! This is a site of its own, which takes the place of the players' site. Only `devias demo --watch` starts it, on its
//! throw-away database. No setting leads here, so a real server cannot serve it.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::{Result, ensure};
use askama::Template;
use axum::extract::{Request, State};
use axum::http::Method;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Router, middleware};
use devias_world::host::PageUpdate;
use devias_world::panels::{PanelId, Part};
use devias_world::{AccountId, Role};
use futures_util::stream;
use tower::Service;

use super::drawing::Drawing;
use super::layout::{Layout, Problem};
use super::{Face, Site, connection, guard};
use crate::server::{Feed, Gateway, Server};
use crate::settings::ServeSettings;
use crate::store::Store;

const INTRODUCTION: &str = "This is a demo. Each day, bots hunt for scraps and then storm the fortress.";

#[derive(Clone)]
struct Showcase {
    gateway: Gateway,
    account: AccountId,
    panel: PanelId,
    /// The players' site, which is asked only for its styles, scripts and icon.
    assets: Router,
}

#[derive(Template)]
#[template(path = "play.html")]
struct ShowcasePage {
    layout: Layout,
}

/// Serves the account's panel on the site's port, and returns its address. Returns `None` if the server has no such
/// port, and fails if other machines could reach it.
pub fn start_showcase(
    server: &mut Server,
    settings: &ServeSettings,
    store: Store,
    account: AccountId,
    panel: PanelId,
) -> Result<Option<String>> {
    let Some(port) = server.site_port.take() else { return Ok(None) };
    let address = port.local_addr()?;
    ensure!(
        address.ip().is_loopback(),
        "a page without signing in is for this machine only, not for {address}"
    );
    let path = format!("/play/{}", panel.0);
    let assets = Site::new(Face::Players, settings, store, server).router();
    let to_page = Redirect::to(&path);
    let router = Router::new()
        .route("/", get(async move || to_page))
        .route(&path, get(page))
        .route(&format!("/live/{}", panel.0), get(feed))
        .fallback(asset)
        .layer(middleware::from_fn(guard))
        .with_state(Showcase { gateway: server.gateway(), account, panel, assets });
    server.accept_on(port, settings.max_per_address, move |socket, admission| {
        connection::serve(socket, admission, router.clone())
    });
    Ok(Some(format!("http://{address}{path}")))
}

async fn page(State(showcase): State<Showcase>) -> Result<Html<String>, Problem> {
    let texts = showcase.gateway.control.game().data.texts.clone();
    Ok(Html(ShowcasePage { layout: Layout { texts, ..Layout::default() } }.render()?))
}

async fn asset(State(mut showcase): State<Showcase>, request: Request) -> Response {
    let path = request.uri().path();
    let is_asset = path == "/icon.svg" || path.ends_with(".css") || path.ends_with(".js");
    if request.method() != Method::GET || !is_asset {
        return Problem::NotFound.into_response();
    }
    showcase.assets.call(request).await.into_response()
}

async fn feed(State(showcase): State<Showcase>) -> Response {
    let feed = showcase.gateway.open_page(None, showcase.account, Role::Player, showcase.panel).await;
    let events = stream::unfold((feed, showcase.gateway), async |(feed, gateway)| {
        let event = next_event(&feed, &gateway).await?;
        Some((Ok::<_, Infallible>(event), (feed, gateway)))
    });
    Sse::new(events).keep_alive(KeepAlive::default()).into_response()
}

/// Waits for the next line of news, or the next drawing without its buttons. Returns `None` when the server stops.
async fn next_event(feed: &Feed, gateway: &Gateway) -> Option<Event> {
    let update = feed.updates.recv_async().await.ok()?;
    let data = gateway.control.game().data;
    Some(match update {
        PageUpdate::Drawn { id, panel, ticket, time_left } => {
            let mut panel = Arc::unwrap_or_clone(panel);
            panel.buttons.clear();
            panel.parts.insert(0, Part::Line(INTRODUCTION.into()));
            let html = Drawing { data: &data, texts: &data.texts, id, panel: &panel, ticket, time_left }
                .render()
                .ok()?;
            Event::default().event("panel").data(html.replace('\r', ""))
        }
        PageUpdate::News(text, _) | PageUpdate::Alert(text, _) => {
            Event::default().event("news").data(format!("plain {}", data.texts.render_for_page(&text)))
        }
    })
}
