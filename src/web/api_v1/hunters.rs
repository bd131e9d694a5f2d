//! The characters that hunt offline, and ending a hunt.

use axum::extract::State;
use axum::{Extension, Json};
use serde::Serialize;
use utoipa::ToSchema;

use super::errors::{ApiError, NOT_FOUND};
use super::input::Named;
use crate::store::ApiToken;
use crate::web::{Shared, hunters};

/// A character that hunts after `/offlevel`.
#[derive(Serialize, ToSchema)]
pub(super) struct OfflineHunter {
    name: String,
    level: u16,
    channel: u8,
    map: String,
    x: u8,
    y: u8,
    /// The time since the hunt began.
    seconds: u64,
    kills: u32,
    /// The Zen that the hunt has cost.
    charges: u64,
}

#[derive(Serialize, ToSchema)]
pub(super) struct HunterList {
    hunters: Vec<OfflineHunter>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct EndedHunt {
    /// What was done.
    message: String,
}

/// Lists the offline hunters on this process's channels, by channel and name.
#[utoipa::path(
    get, path = "/api/v1/hunters", security(("token" = ["read"])),
    responses((status = 200, description = "The hunters", body = HunterList))
)]
pub(super) async fn list_hunters(State(site): Shared) -> Result<Json<HunterList>, ApiError> {
    let channels = site.gateway.control.ask_all(hunters::list).await.map_err(|_| ApiError::unavailable())?;
    let all = channels.into_iter().flat_map(|(channel, hunters)| {
        hunters.into_iter().map(move |hunter| OfflineHunter {
            name: hunter.name.to_string(),
            level: hunter.level,
            channel: channel.0,
            map: hunter.map,
            x: hunter.tile.x,
            y: hunter.tile.y,
            seconds: hunter.hunt.time.as_secs(),
            kills: hunter.hunt.kills,
            charges: hunter.hunt.charges,
        })
    });
    Ok(Json(HunterList { hunters: all.collect() }))
}

/// Ends a character's offline hunt, on whichever channel it is. It keeps what it has gained.
#[utoipa::path(
    delete, path = "/api/v1/hunters/{name}", security(("token" = ["hunters"])),
    params(("name" = String, Path, description = "The character's name, in any letter case", example = "Ann")),
    responses(
        (status = 200, description = "The hunt is over", body = EndedHunt),
        (status = 404, description = "That character is not hunting offline"),
    )
)]
pub(super) async fn end_hunt(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<EndedHunt>, ApiError> {
    let outcome =
        hunters::end_hunt(&site, &token.actor(), &name).await.map_err(|_| ApiError::unavailable())?;
    outcome.map(|message| Json(EndedHunt { message })).map_err(|refusal| NOT_FOUND.because(refusal))
}
