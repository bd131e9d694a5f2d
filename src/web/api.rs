//! JSON for servers' own websites. Anyone may ask, from any origin.

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::json;

use super::Shared;
use super::census::{Event, Online, Population};
use super::layout::Problem;
use super::records::{List, Place};

fn answer(value: &impl Serialize) -> Result<Response, Problem> {
    let headers = [(header::CONTENT_TYPE, "application/json"), (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")];
    Ok((headers, serde_json::to_string(value)?).into_response())
}

pub(super) async fn status(State(site): Shared) -> Result<Response, Problem> {
    let census = site.census().await.ok_or(Problem::Unavailable)?;
    let channel = |Population { channel, online, max_players }: &Population| json!({ "number": channel.0, "online": online, "max_players": max_players });
    let english = site.game().data.texts.clone();
    let event = |Event { series, wait, highlights, .. }: &Event| {
        let highlights = Vec::from_iter(highlights.iter().map(|highlight| english.render(highlight)));
        json!({ "name": series, "open": wait.is_zero(), "opens_in_seconds": wait.as_secs(), "highlights": highlights })
    };
    answer(&json!({
        "online": census.online(),
        "channels": Vec::from_iter(census.channels.iter().map(channel)),
        "events": Vec::from_iter(census.events.iter().map(event)),
        "uptime_seconds": census.uptime.as_secs(),
        "time_zone": site.zone.iana_name(),
    }))
}

pub(super) async fn online(State(site): Shared) -> Result<Response, Problem> {
    /// There may be thousands of players, so they are written as they are and not by way of `json!`.
    #[derive(Serialize)]
    struct Listed<'c> {
        players: &'c [Online],
    }
    answer(&Listed { players: &site.census().await.ok_or(Problem::Unavailable)?.players })
}

pub(super) async fn rankings(State(site): Shared) -> Result<Response, Problem> {
    let place = |Place { name, class, rank, score }: &Place| json!({ "name": name, "class": class, "rank": rank, "score": score.0 });
    let english = site.game().data.texts.clone();
    let list = |List { id, title, places }: &List| json!({ "id": id, "title": english.render(title), "places": Vec::from_iter(places.iter().map(place)) });
    answer(&json!({ "rankings": Vec::from_iter(site.rankings().await?.iter().map(list)) }))
}
