//! What concerns the running channels: who is online, notices and events.

use std::time::Instant;

use axum::extract::State;
use axum::{Extension, Json};
use devias_world::host::Order;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ORDERS_PER_MINUTE;
use super::errors::{ApiError, IMPOSSIBLE, NOT_FOUND, TOO_MANY};
use super::input::{Checked, Named, one_line};
use crate::store::ApiToken;
use crate::web::census::{Event, Online};
use crate::web::console::{EventOrder, order_event};
use crate::web::{Shared, Site};

#[derive(Serialize, ToSchema)]
pub(super) struct OnlinePlayer {
    /// The character's name.
    name: String,
    class: Option<String>,
    level: u16,
    master_level: u16,
    channel: u8,
}

#[derive(Serialize, ToSchema)]
pub(super) struct OnlineList {
    /// The number of players on the channels of all processes.
    online: usize,
    /// The players on this process's channels, the highest first. Hidden game masters are left out.
    players: Vec<OnlinePlayer>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct ComingEvent {
    name: String,
    open: bool,
    /// It is 0 while the event is open.
    opens_in_seconds: u64,
}

#[derive(Serialize, ToSchema)]
pub(super) struct EventList {
    /// The soonest first.
    events: Vec<ComingEvent>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NoticeRequest {
    /// One line.
    #[schema(min_length = 1, max_length = 200, example = "The server restarts in ten minutes.")]
    text: String,
}

/// What came of an order.
#[derive(Serialize, ToSchema)]
pub(super) struct OrderOutcome {
    /// Whether any channel did something.
    done: bool,
    /// What was done, or why nothing was.
    message: String,
}

fn count_order(site: &Site, token: &ApiToken) -> Result<(), ApiError> {
    site.api.orders.attempt(token.name.clone(), Instant::now()).map_err(|wait| {
        let message =
            format!("a token can send {ORDERS_PER_MINUTE} notices and orders for events in a minute");
        TOO_MANY.because(message).retry_after(wait)
    })
}

async fn change_event(
    site: &Site,
    token: &ApiToken,
    name: String,
    order: EventOrder,
) -> Result<Json<OrderOutcome>, ApiError> {
    site.game().data.games_called(&name).map_err(|complaint| NOT_FOUND.because(complaint))?;
    count_order(site, token)?;
    let outcome =
        order_event(site, &token.actor(), name, order).await.map_err(|_| ApiError::unavailable())?;
    let done = outcome.is_ok();
    let (Ok(message) | Err(message)) = outcome;
    Ok(Json(OrderOutcome { done, message }))
}

/// Lists who is online. The list is up to two seconds old.
#[utoipa::path(
    get, path = "/api/v1/online", security(("token" = ["read"])),
    responses((status = 200, description = "The players", body = OnlineList))
)]
pub(super) async fn list_online(State(site): Shared) -> Result<Json<OnlineList>, ApiError> {
    let census = site.census().await.ok_or_else(ApiError::unavailable)?;
    let player = |Online { name, class, level, master_level, channel }: &Online| OnlinePlayer {
        name: name.clone(),
        class: class.clone(),
        level: *level,
        master_level: *master_level,
        channel: channel.0,
    };
    Ok(Json(OnlineList { online: census.online(), players: census.players.iter().map(player).collect() }))
}

/// Lists the events that are open or will be. The list is up to two seconds old.
#[utoipa::path(
    get, path = "/api/v1/events", security(("token" = ["read"])),
    responses((status = 200, description = "The events", body = EventList))
)]
pub(super) async fn list_events(State(site): Shared) -> Result<Json<EventList>, ApiError> {
    let census = site.census().await.ok_or_else(ApiError::unavailable)?;
    let event = |Event { series, wait, .. }: &Event| ComingEvent {
        name: series.clone(),
        open: wait.is_zero(),
        opens_in_seconds: wait.as_secs(),
    };
    Ok(Json(EventList { events: census.events.iter().map(event).collect() }))
}

/// Shows a notice to all players on every channel.
#[utoipa::path(
    post, path = "/api/v1/notices", security(("token" = ["notices"])), request_body = NoticeRequest,
    responses(
        (status = 200, description = "The notice is sent", body = OrderOutcome),
        (status = 422, description = "The text is blank, or is not one line"),
    )
)]
pub(super) async fn send_notice(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Checked(request): Checked<NoticeRequest>,
) -> Result<Json<OrderOutcome>, ApiError> {
    let words = one_line("text", &request.text)?;
    if words.is_empty() {
        return Err(IMPOSSIBLE.at("text", "the notice has nothing but spaces"));
    }
    count_order(&site, &token)?;
    let done = format!("Sent the notice: {words}");
    let sent = site.order_everywhere(&token.actor(), done, Order::Notice(words.into())).await;
    let message =
        sent.ok().and_then(|sent| sent.outcome(String::new()).ok()).ok_or_else(ApiError::unavailable)?;
    Ok(Json(OrderOutcome { done: true, message }))
}

/// Opens an event's doors now on every channel, whatever its schedule says.
#[utoipa::path(
    post, path = "/api/v1/events/{name}/start", security(("token" = ["events"])),
    params(("name" = String, Path, description = "The event's name or id", example = "Blood Castle")),
    responses(
        (status = 200, description = "What came of it", body = OrderOutcome),
        (status = 404, description = "There is no such event"),
    )
)]
pub(super) async fn start_event(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<OrderOutcome>, ApiError> {
    change_event(&site, &token, name, EventOrder::START).await
}

/// Shuts an event's doors on every channel, ends its running games, and gives the tickets back.
#[utoipa::path(
    post, path = "/api/v1/events/{name}/stop", security(("token" = ["events"])),
    params(("name" = String, Path, description = "The event's name or id", example = "Blood Castle")),
    responses(
        (status = 200, description = "What came of it", body = OrderOutcome),
        (status = 404, description = "There is no such event"),
    )
)]
pub(super) async fn stop_event(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<OrderOutcome>, ApiError> {
    change_event(&site, &token, name, EventOrder::STOP).await
}

/// Moves an event that has stages, such as the week of Castle Siege, on to its next one.
#[utoipa::path(
    post, path = "/api/v1/events/{name}/next", security(("token" = ["events"])),
    params(("name" = String, Path, description = "The event's name or id", example = "Castle Siege")),
    responses(
        (status = 200, description = "What came of it", body = OrderOutcome),
        (status = 404, description = "There is no such event"),
    )
)]
pub(super) async fn advance_event(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<OrderOutcome>, ApiError> {
    change_event(&site, &token, name, EventOrder::NEXT).await
}

/// Stops an event on every channel, and keeps it closed until it is reopened.
#[utoipa::path(
    post, path = "/api/v1/events/{name}/close", security(("token" = ["events"])),
    params(("name" = String, Path, description = "The event's name or id", example = "Blood Castle")),
    responses(
        (status = 200, description = "What came of it", body = OrderOutcome),
        (status = 404, description = "There is no such event"),
    )
)]
pub(super) async fn close_event(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<OrderOutcome>, ApiError> {
    change_event(&site, &token, name, EventOrder::CLOSE).await
}

/// Lets a closed event follow its schedule again on every channel.
#[utoipa::path(
    post, path = "/api/v1/events/{name}/reopen", security(("token" = ["events"])),
    params(("name" = String, Path, description = "The event's name or id", example = "Blood Castle")),
    responses(
        (status = 200, description = "What came of it", body = OrderOutcome),
        (status = 404, description = "There is no such event"),
    )
)]
pub(super) async fn reopen_event(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<OrderOutcome>, ApiError> {
    change_event(&site, &token, name, EventOrder::REOPEN).await
}
