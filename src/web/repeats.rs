//! Forms that give the browser a new cookie, and are sent twice by a double tap.
//!
//! The second tap abandons the first request, at any point. The work may be done by then and impossible to repeat, as a
//! code is used up. The browser may also have the new cookie already, which makes the form that it sends out of date. So
//! the work always runs to its end, and the second request gets the first one's answer, with the same cookie.
//!
//! The site's other forms need none of this, because sending one again changes nothing more.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

use super::connection::Socket;
use super::layout::Problem;
use super::session::Token;
use super::{LARGEST_FORM, PATIENCE, Shared};

const REMEMBERED_FOR: Duration = Duration::from_secs(60);
const MOST_REMEMBERED: usize = 4096;

/// The answer to a form that did its work. It is always a redirect.
struct Answer {
    headers: HeaderMap,
    /// The cookie that the form came with, and the one that the answer gave. Only their holder may have the answer again.
    tokens: [Token; 2],
}

/// It is locked while its form is carried out, so that the second request waits for the first.
type Slot = Arc<tokio::sync::Mutex<Option<Answer>>>;

struct Sent {
    digest: [u8; 32],
    at: Instant,
    slot: Slot,
}

/// The latest forms, the oldest first.
#[derive(Default)]
pub(super) struct Repeats(Mutex<VecDeque<Sent>>);

impl Repeats {
    fn slot_of(&self, digest: [u8; 32], now: Instant) -> Slot {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        latest.retain(|sent| now < sent.at + REMEMBERED_FOR);
        if let Some(sent) = latest.iter().find(|sent| sent.digest == digest) {
            return sent.slot.clone();
        }
        if latest.len() == MOST_REMEMBERED {
            latest.pop_front();
        }
        let slot = Slot::default();
        latest.push_back(Sent { digest, at: now, slot: slot.clone() });
        slot
    }
}

/// Passes a form on to its handler, unless the same browser has just sent it with success.
pub(super) async fn answer_once(
    State(site): Shared,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (parts, body) = request.into_parts();
    let token = site.token_in(&parts.headers).ok_or(Problem::ForeignForm)?;
    let body = to_bytes(body, LARGEST_FORM).await.map_err(|_| Problem::UnreadableForm)?;
    // The body has the password or the code, and a `key` that is new in each drawing of a page. Knowing the old cookie is
    // therefore not enough to get the new one.
    let digest =
        Sha256::new().chain_update(parts.uri.path()).chain_update("\n").chain_update(&body).finalize();
    let mut answer = site.repeats.slot_of(digest.into(), Instant::now()).lock_owned().await;
    if let Some(answer) = answer.as_ref().filter(|answer| answer.tokens.contains(&token)) {
        return Ok((StatusCode::SEE_OTHER, answer.headers.clone()).into_response());
    }

    let admission = Socket::of(&parts.extensions)?.admission.clone();
    let work = tokio::spawn(async move {
        // An abandoned request counts as a connection of its address until it ends, which bounds their number.
        let _admission = admission;
        let handled = next.run(Request::from_parts(parts, body.into()));
        let response = tokio::time::timeout(PATIENCE, handled).await.map_err(|_| Problem::Unavailable)?;
        if response.status() == StatusCode::SEE_OTHER
            && let Some(given) = site.token_given_by(response.headers())
        {
            *answer = Some(Answer { headers: response.headers().clone(), tokens: [token, given] });
        }
        Ok(response)
    });
    work.await?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_is_forgotten_after_a_minute_or_after_thousands_of_others() {
        let repeats = Repeats::default();
        let start = Instant::now();
        let slot = |number: usize, second| {
            repeats.slot_of(Sha256::digest(number.to_le_bytes()).into(), start + Duration::from_secs(second))
        };
        let first = slot(0, 0);
        assert!(Arc::ptr_eq(&first, &slot(0, 59)));
        let second = slot(0, 60);
        assert!(!Arc::ptr_eq(&first, &second));
        for number in 1..=MOST_REMEMBERED {
            slot(number, 60);
        }
        assert!(!Arc::ptr_eq(&second, &slot(0, 60)));
    }
}
