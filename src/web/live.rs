//! A panel's page, the stream of its drawings, and its buttons.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use askama::Template;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use devias_world::Language;
use devias_world::host::{ConnectionId, PageUpdate};
use devias_world::panels::PanelId;
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout_at};

use super::drawing::{Drawing, tone};
use super::layout::{Layout, Problem};
use super::relay::Relayed;
use super::session::{Browser, Posted, SessionKey};
use super::{Shared, Site};
use crate::server::Feed;
use crate::store::{Account, Listing};

/// How often a stream checks that its session still holds. That also keeps proxies from ending it.
const RECHECK: Duration = Duration::from_secs(15);

#[derive(Template)]
#[template(path = "play.html")]
struct PlayPage {
    layout: Layout,
}

pub(super) async fn page(
    State(site): Shared,
    Path(name): Path<String>,
    browser: Browser,
) -> Result<Response, Problem> {
    let panel = site.game().panel_called(&name).ok_or(Problem::NotFound)?;
    if browser.account.is_none() {
        return Ok(super::sign_in::first(&format!("/play/{}", panel.0).parse()?));
    }
    site.respond(
        &browser,
        StatusCode::OK,
        PlayPage { layout: site.layout(&browser, &format!("/play/{}", panel.0)) },
    )
}

struct Watcher {
    site: Arc<Site>,
    session: SessionKey,
    /// The account as it was at the last check.
    account: Account,
    /// The language that the browser asks for.
    asked: Option<Language>,
    feed: Feed,
    next_check: Instant,
}

impl Watcher {
    /// `None` ends the stream.
    async fn next(&mut self) -> Option<Event> {
        let update = timeout_at(self.next_check, self.feed.updates.recv_async()).await;
        if Instant::now() >= self.next_check {
            self.next_check = Instant::now() + RECHECK;
            self.account = self.site.account_of(&self.session).await.ok()??;
        }
        let Ok(update) = update else { return Some(Event::default().comment("")) };
        let data = self.site.game().data;
        let texts = self.site.texts_for(Some(&self.account), self.asked);
        Some(match update.ok()? {
            PageUpdate::News(text, mood) => {
                let words = texts.render_for_page(&text);
                Event::default().event("news").data(format!("{} {words}", tone(&mood)))
            }
            PageUpdate::Alert(text, panel) => {
                let words = texts.render_for_page(&text);
                Event::default().event("alert").data(format!("{} {words}", panel.0))
            }
            PageUpdate::Drawn { id, panel, ticket, time_left } => {
                let html = Drawing { data: &data, texts: &texts, id, panel: &panel, ticket, time_left }
                    .render()
                    .ok()?;
                Event::default().event("panel").data(html.replace('\r', ""))
            }
        })
    }
}

pub(super) async fn feed(
    State(site): Shared,
    Path(name): Path<String>,
    browser: Browser,
) -> Result<Response, Problem> {
    let panel = site.game().panel_called(&name).ok_or(Problem::NotFound)?;
    let account = browser.account.ok_or(Problem::SignedOut)?;
    let session = browser.token.session(site.face);
    let holder = site.holder_of(account.id).await?;
    let asked = browser.asked_language;
    // The other site does not see the browser's headers, so the body carries its language.
    let body = asked.map(|language| language.to_string()).unwrap_or_default();
    match site.relay(holder, &session, &format!("/relayed/live/{}", panel.0), &body).await {
        Some(answer) => Ok(answer),
        None => Ok(stream_of(site, session, account, asked, holder, panel).await),
    }
}

pub(super) async fn relayed_feed(
    State(site): Shared,
    Path(name): Path<String>,
    request: Relayed,
) -> Result<Response, Problem> {
    let panel = site.game().panel_called(&name).ok_or(Problem::NotFound)?;
    let holder = site.holder_of(request.account.id).await?;
    Ok(stream_of(site, request.session, request.account, Language::new(&request.body), holder, panel).await)
}

async fn stream_of(
    site: Arc<Site>,
    session: SessionKey,
    account: Account,
    asked: Option<Language>,
    holder: Option<Listing>,
    panel: PanelId,
) -> Response {
    let feed =
        site.gateway.open_page(holder.map(|holder| holder.channel), account.id, account.role, panel).await;
    let hello = Event::default().event("page").data(feed.id.0.to_string());
    let watcher = Watcher { site, session, account, asked, feed, next_check: Instant::now() + RECHECK };
    let updates = stream::unfold(watcher, async |mut watcher| Some((watcher.next().await?, watcher)));
    let events = stream::iter([hello]).chain(updates).map(Ok::<_, Infallible>);
    // nginx would otherwise gather the events.
    ([("x-accel-buffering", "no")], Sse::new(events)).into_response()
}

/// The answer comes through the page's stream.
pub(super) async fn press(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    let account = form.browser.account.as_ref().ok_or(Problem::SignedOut)?;
    let page: u64 = form.field("page").parse().map_err(|_| Problem::UnreadableForm)?;
    let ticket: u16 = form.field("ticket").parse().map_err(|_| Problem::UnreadableForm)?;
    let line =
        format!("{} #{ticket} {}", form.field("command"), form.all("value").collect::<Vec<_>>().join(" "));
    let session = form.browser.token.session(site.face);
    let holder = site.holder_of(account.id).await?;
    if let Some(answer) = site.relay(holder, &session, &format!("/relayed/press/{page}"), &line).await {
        return Ok(answer);
    }
    site.gateway.press(ConnectionId(page), account.id, line).await;
    Ok(StatusCode::NO_CONTENT.into_response())
}

pub(super) async fn relayed_press(
    State(site): Shared,
    Path(page): Path<u64>,
    request: Relayed,
) -> StatusCode {
    site.gateway.press(ConnectionId(page), request.account.id, request.body).await;
    StatusCode::NO_CONTENT
}
