//! What every request passes before its handler: the token, the scope, and the limits. Cookies count for nothing here.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, to_bytes};
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;

use super::errors::{ApiError, BAD_TOKEN, MISSING_SCOPE, TOO_LARGE, TOO_MANY, UNAVAILABLE, WRONG_METHOD};
use super::{CONNECTIONS_PER_TOKEN, document};
use crate::store::ApiToken;
use crate::web::connection::Socket;
use crate::web::{PATIENCE, Site};

const LARGEST_BODY: usize = 64 * 1024;
/// It ends before the port's own limit, which would answer without JSON.
const LONGEST_REQUEST: Duration = PATIENCE.saturating_sub(Duration::from_secs(2));

pub(super) fn wrong_method() -> ApiError {
    WRONG_METHOD.because("this route does not have that method; the Allow header names those that it has")
}

fn secret_in(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(secret.trim())
}

/// Asks the database each time, so that a token which any process has revoked fails at once.
async fn token_of(site: &Site, headers: &HeaderMap) -> Result<ApiToken, ApiError> {
    let Some(secret) = secret_in(headers) else {
        return Err(BAD_TOKEN.because(
            "send the header \"Authorization: Bearer TOKEN\"; `devias token create NAME` makes a token",
        ));
    };
    let found = site.api.reader.lock().await.token_with(secret).await?;
    match found {
        None => Err(BAD_TOKEN.because("this server has no such token")),
        Some(token) if token.revoked.is_some() => Err(BAD_TOKEN.because("this token has been revoked")),
        Some(token) => Ok(token),
    }
}

/// Counts the connection for its token instead of its address, which a busy website often shares with the admin's browser.
fn count_connection(site: &Site, socket: &Socket, token: &ApiToken) -> bool {
    if socket.token_place.get().is_some() {
        return true;
    }
    let Some(place) = site.api.connections.take(token.name.clone()) else { return false };
    socket.token_place.get_or_init(|| place);
    socket.admission.release();
    true
}

/// Writes down a token's use once a minute, in the background, so that a request that only reads never waits for a writer.
fn note_use(site: &Arc<Site>, token: &ApiToken) {
    if site.api.noted_uses.attempt((token.name.clone(), token.created), Instant::now()).is_err() {
        return;
    }
    let site = site.clone();
    let name = token.name.clone();
    tokio::spawn(async move {
        let noted = site.api.writer.turn().await.store().note_token_use(&name, Timestamp::now()).await;
        if let Err(error) = noted {
            tracing::warn!("cannot note the use of the token {name}: {error}");
        }
    });
}

fn close_for_too_many() -> Response {
    let message = format!("this token has {CONNECTIONS_PER_TOKEN} connections open; use fewer at once");
    ([(header::CONNECTION, HeaderValue::from_static("close"))], TOO_MANY.because(message)).into_response()
}

async fn check_and_run(
    site: Arc<Site>,
    socket: Socket,
    scope: &str,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    // The body is read first, because a client may lose a refusal that comes while it is still sending.
    let (mut head, body) = request.into_parts();
    let body = to_bytes(body, LARGEST_BODY).await;
    let token = token_of(&site, &head.headers).await?;
    if !token.has_scope(scope) {
        return Err(MISSING_SCOPE.because(format!("the token {} lacks the scope \"{scope}\"", token.name)));
    }
    if !count_connection(&site, &socket, &token) {
        return Ok(close_for_too_many());
    }
    let too_large =
        |_| TOO_LARGE.because(format!("the body is over {LARGEST_BODY} bytes, or has broken off"));
    let body = body.map_err(too_large)?;
    note_use(&site, &token);
    head.extensions.insert(token);
    Ok(next.run(Request::from_parts(head, Body::from(body))).await)
}

/// Lets a request through to its handler, which finds the [`ApiToken`] among the extensions.
pub(super) async fn admit(
    State((site, route)): State<(Arc<Site>, &'static str)>,
    ConnectInfo(socket): ConnectInfo<Socket>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    // What the document does not have cannot be called, so no route is ever without a scope.
    let scope = document::scope_of(route, request.method()).ok_or_else(wrong_method)?;
    // In a task of its own, so that a client which hangs up cannot stop the work halfway. The task keeps the
    // connection's place, which bounds the number of such tasks.
    let work = check_and_run(site, socket, scope, request, next);
    let answer = tokio::spawn(tokio::time::timeout(LONGEST_REQUEST, work)).await?;
    answer.map_err(|_| {
        UNAVAILABLE
            .because("the request took too long, and may or may not be done; send the same request again")
    })?
}
