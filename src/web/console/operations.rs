//! What monitoring asks. It needs no sign-in, and names nobody.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::Answer;
use crate::web::Shared;

pub(super) async fn metrics(State(site): Shared) -> Answer {
    let control = &site.gateway.control;
    let mut text = String::new();
    for channel in &control.channels {
        // The other figures matter most when a world is stuck.
        if let Ok(sessions) = channel.ask(|world| world.sessions().count()).await {
            channel.metrics.sessions.set(sessions as i64);
        }
    }
    prometheus_client::encoding::text::encode(&mut text, &control.registry)?;
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
        .into_response())
}

pub(super) async fn health(State(site): Shared) -> (StatusCode, String) {
    for channel in &site.gateway.control.channels {
        if channel.metrics.database_is_failing.get() != 0 {
            return (StatusCode::SERVICE_UNAVAILABLE, format!("channel {} cannot save\n", channel.id.0));
        } else if let Err(error) = channel.ask(|_| ()).await {
            return (StatusCode::SERVICE_UNAVAILABLE, format!("{error}\n"));
        }
    }
    (StatusCode::OK, "ok\n".into())
}
