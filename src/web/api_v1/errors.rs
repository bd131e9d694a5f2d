//! The API's errors. Each has a status, a code for programs and a message for people.

use std::time::Duration;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

/// A kind of error: its status, and its code.
#[derive(Clone, Copy)]
pub(super) struct Kind(StatusCode, &'static str);

pub(super) const MALFORMED: Kind = Kind(StatusCode::BAD_REQUEST, "malformed");
pub(super) const BAD_TOKEN: Kind = Kind(StatusCode::UNAUTHORIZED, "bad_token");
pub(super) const MISSING_SCOPE: Kind = Kind(StatusCode::FORBIDDEN, "missing_scope");
pub(super) const STAFF_ACCOUNT: Kind = Kind(StatusCode::FORBIDDEN, "staff_account");
pub(super) const NOT_FOUND: Kind = Kind(StatusCode::NOT_FOUND, "not_found");
pub(super) const WRONG_METHOD: Kind = Kind(StatusCode::METHOD_NOT_ALLOWED, "wrong_method");
pub(super) const NAME_TAKEN: Kind = Kind(StatusCode::CONFLICT, "name_taken");
pub(super) const TOO_MUCH_WAITS: Kind = Kind(StatusCode::CONFLICT, "too_much_waits");
pub(super) const TOO_LARGE: Kind = Kind(StatusCode::PAYLOAD_TOO_LARGE, "too_large");
pub(super) const NOT_JSON: Kind = Kind(StatusCode::UNSUPPORTED_MEDIA_TYPE, "not_json");
pub(super) const WRONG_HOST: Kind = Kind(StatusCode::MISDIRECTED_REQUEST, "wrong_host");
pub(super) const IMPOSSIBLE: Kind = Kind(StatusCode::UNPROCESSABLE_ENTITY, "impossible");
pub(super) const KEY_REUSED: Kind = Kind(StatusCode::UNPROCESSABLE_ENTITY, "key_reused");
pub(super) const TOO_MANY: Kind = Kind(StatusCode::TOO_MANY_REQUESTS, "too_many");
pub(super) const UNAVAILABLE: Kind = Kind(StatusCode::SERVICE_UNAVAILABLE, "unavailable");

impl Kind {
    pub fn because(self, message: impl ToString) -> ApiError {
        let Kind(status, error) = self;
        ApiError {
            status,
            wait: Duration::ZERO,
            body: Failure { error, message: message.to_string(), field: None },
        }
    }

    /// Makes an error that is about one field of the body.
    pub fn at(self, field: &str, message: impl ToString) -> ApiError {
        let mut error = self.because(message);
        error.body.field = (!field.is_empty()).then(|| field.into());
        error
    }
}

/// Why a request was refused.
#[derive(Serialize, ToSchema)]
pub(super) struct Failure {
    /// A code for programs, such as `key_reused`.
    error: &'static str,
    /// The cause in English, often with a remedy.
    message: String,
    /// The field of the body that is at fault, such as `items[0].count`.
    field: Option<String>,
}

pub(super) struct ApiError {
    status: StatusCode,
    wait: Duration,
    body: Failure,
}

impl ApiError {
    /// Sets how long the client should wait before it tries again.
    pub fn retry_after(self, wait: Duration) -> ApiError {
        ApiError { wait, ..self }
    }

    /// Makes the error for a failure of the server's own. Its cause goes to the log, and not to the client.
    pub fn unavailable() -> ApiError {
        UNAVAILABLE.because("the server cannot answer now; see its log, and send the same request again")
    }
}

impl<E: Into<anyhow::Error>> From<E> for ApiError {
    fn from(error: E) -> ApiError {
        tracing::error!("the API cannot answer: {:#}", error.into());
        ApiError::unavailable()
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(self.body)).into_response();
        let headers = response.headers_mut();
        match self.status {
            StatusCode::UNAUTHORIZED => {
                headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            }
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                headers.insert(header::RETRY_AFTER, (self.wait.as_secs() + 1).into());
            }
            _ => {}
        }
        response
    }
}
