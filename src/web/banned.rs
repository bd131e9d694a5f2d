//! Telling visitors of bans and mutes, and keeping banned addresses off the players' site.

use askama::Template;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use devias_world::host::Sanction;
use devias_world::{Text, text};
use futures_util::StreamExt;

use super::layout::{Layout, Problem, ProblemPage};
use super::wording::{Time, zone_name};
use super::{Shared, Site};

/// What the page that tells of a ban needs.
const OPEN_TO_ALL: [&str; 2] = ["/site.css", "/icon.svg"];

impl Site {
    /// Adds a ban's or a mute's end and reason to the sentence that announces it.
    pub(super) fn explain(&self, announcement: Text, sanction: &Sanction) -> Text {
        let mut sentences = vec![announcement];
        if let Some(until) = sanction.until {
            let time = Time::new(until, &self.zone).at_server;
            sentences.push(text!("moderation.ends", time = time, zone = zone_name(&self.zone)));
        }
        if !sanction.reason.is_empty() {
            sentences.push(text!("moderation.reason", reason = sanction.reason));
        }
        Text::join(sentences, " ")
    }
}

/// Refuses requests from banned addresses, and ends a page's stream when its address is banned. The console does not
/// have this layer, so no ban can lock an admin out.
pub(super) async fn keep_out(State(site): Shared, request: Request, next: Next) -> Result<Response, Problem> {
    let path = request.uri().path();
    // A relayed request comes from another of our processes, which has checked the visitor's own address.
    if OPEN_TO_ALL.contains(&path) || path.starts_with("/relayed/") {
        return Ok(next.run(request).await);
    }
    let address = site.address_of(request.headers(), request.extensions())?;
    let addresses = site.gateway.control.addresses.clone();
    if let Some(ban) = addresses.ban_of(address) {
        let texts = site.texts_for(None, site.language_asked_in(request.headers()));
        let words = site.explain(text!("moderation.address_is_banned"), &ban);
        let page = ProblemPage { layout: Layout { texts, ..Layout::default() }, words };
        return Ok((StatusCode::FORBIDDEN, Html(page.render()?)).into_response());
    }
    let response = next.run(request).await;
    if response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != "text/event-stream") {
        return Ok(response);
    }
    Ok(response
        .map(|body| Body::from_stream(body.into_data_stream().take_until(addresses.until_banned(address)))))
}
