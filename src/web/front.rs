//! The front page, which anyone may see.

use std::sync::Arc;

use askama::Template;
use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;

use super::Shared;
use super::census::{Census, Online};
use super::connecting::Client;
use super::connection::Socket;
use super::events::Agenda;
use super::layout::{Layout, Problem};
use super::session::Browser;
use super::sign_in::SignInForms;
use super::wording;

const MOST_PLAYERS_LISTED: usize = 40;

#[derive(Template)]
#[template(path = "front.html")]
struct FrontPage<'a> {
    layout: Layout,
    /// It is `None` while a world does not answer. Signing in still works then.
    census: Option<Arc<Census>>,
    agenda: Agenda,
    /// The highest of those who are online.
    listed: &'a [Online],
    clients: [Client; 2],
    forms: SignInForms<'a>,
    /// Where a player who is signed in goes to play.
    landing: String,
}

pub(super) async fn page(
    State(site): Shared,
    ConnectInfo(socket): ConnectInfo<Socket>,
    headers: HeaderMap,
    browser: Browser,
) -> Result<Response, Problem> {
    let census = site.census().await;
    let players = census.as_ref().map_or(&[][..], |census| &census.players);
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let page = FrontPage {
        layout: site.layout(&browser, "/"),
        agenda: census.as_deref().map(Agenda::new).unwrap_or_default(),
        listed: &players[..players.len().min(MOST_PLAYERS_LISTED)],
        clients: site.game_address.clients(host, socket.local),
        forms: site.sign_in_forms("", ""),
        landing: site.landing(""),
        census: census.clone(),
    };
    site.respond(&browser, StatusCode::OK, page)
}
