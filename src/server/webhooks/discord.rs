//! One request to a webhook, and what its answer means.
//!
//! The rules are those of <https://docs.discord.com/developers/topics/rate-limits>.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use ureq::http::{HeaderMap, StatusCode};
use ureq::tls::TlsConfig;
use ureq::{Agent, Error, Timeout};

use crate::settings::WebhookUrl;

const LONGEST_CONNECTING: Duration = Duration::from_secs(5);
const LONGEST_REQUEST: Duration = Duration::from_secs(15);
const LARGEST_ANSWER: u64 = 64 * 1024;
/// A wait that is longer than this is taken for a mistake, and is shortened.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);
/// The wait after a limit that does not say how long it lasts.
const USUAL_WAIT: Duration = Duration::from_secs(5);
/// The flag of a message that shows no previews of links.
const SUPPRESS_EMBEDS: u32 = 1 << 2;

/// What became of a message. No cause holds any part of the URL or of the answer's body.
#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Accepted,
    /// There were too many requests. A global limit holds for all webhooks.
    Limited {
        is_global: bool,
    },
    /// The message may be sent again later.
    Unavailable(String),
    /// The message must not be sent again.
    Refused(String),
    /// The webhook must not be used again.
    Gone(String),
}

#[derive(Debug, PartialEq)]
pub(super) struct Answer {
    pub verdict: Verdict,
    /// How long the next request has to wait.
    pub wait: Duration,
}

pub(super) struct Client {
    agent: Agent,
    url: WebhookUrl,
}

impl Client {
    pub fn new(url: &WebhookUrl) -> Client {
        // rustls deprecates ring for its lack of post-quantum algorithms. The database's connections use it too, and
        // the alternative would be a second library of ciphers to build.
        #[allow(deprecated)]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers).build())
            .user_agent(concat!("DiscordBot (Devias, ", env!("CARGO_PKG_VERSION"), ")"))
            .http_status_as_error(false)
            // A redirect could lead the message anywhere.
            .max_redirects(0)
            .timeout_resolve(Some(LONGEST_CONNECTING))
            .timeout_connect(Some(LONGEST_CONNECTING))
            .timeout_global(Some(LONGEST_REQUEST));
        if url.is_local() {
            config = config.proxy(None);
        }
        Client { agent: config.build().new_agent(), url: url.clone() }
    }

    /// Returns a name that tells this webhook from others, and from which its URL cannot be worked out.
    pub fn fingerprint(&self) -> String {
        hex::encode(&Sha256::digest(self.url.expose().to_string().as_bytes())[..8])
    }

    /// Posts a message, and waits for the answer.
    pub fn post(&self, content: &str) -> Answer {
        let message =
            json!({ "content": content, "allowed_mentions": { "parse": [] }, "flags": SUPPRESS_EMBEDS });
        let url = self.url.expose();
        let mut request = self.agent.post(url.clone()).content_type("application/json");
        // Without this, Discord does not say when it has failed to save a message.
        if !url.query().is_some_and(|query| query.split('&').any(|pair| pair.starts_with("wait="))) {
            request = request.query("wait", "true");
        }
        match request.send(message.to_string()) {
            Ok(mut response) => {
                let body = response.body_mut().with_config().limit(LARGEST_ANSWER).read_to_vec();
                judge(response.status(), response.headers(), &body.unwrap_or_default())
            }
            Err(error) => Answer { verdict: judge_failure(&error), wait: Duration::ZERO },
        }
    }
}

/// The library's own words are not passed on, since some of them repeat the URL.
fn judge_failure(error: &Error) -> Verdict {
    match error {
        Error::Timeout(Timeout::Resolve) | Error::HostNotFound => {
            Verdict::Unavailable("its host cannot be found".into())
        }
        Error::Timeout(Timeout::Connect) => Verdict::Unavailable("its host does not answer".into()),
        // The message may have arrived, and a second one could not be taken back.
        Error::Timeout(_) => Verdict::Refused("it did not answer in time".into()),
        Error::Io(error) if error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()) => {
            Verdict::Unavailable("no secure connection can be made".into())
        }
        Error::Io(error) => Verdict::Unavailable(format!("the connection failed ({})", error.kind())),
        Error::Tls(_) | Error::Rustls(_) => Verdict::Unavailable("no secure connection can be made".into()),
        Error::Protocol(_) | Error::LargeResponseHeader(..) => {
            Verdict::Refused("its answer cannot be read".into())
        }
        _ => Verdict::Unavailable("the connection failed".into()),
    }
}

fn header<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

fn number_in(headers: &HeaderMap, name: &str) -> Option<f64> {
    header(headers, name)?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Returns the seconds that `Retry-After` asks for. It holds either a number or a date.
fn retry_after(headers: &HeaderMap) -> Option<f64> {
    number_in(headers, "retry-after").or_else(|| {
        let date = jiff::fmt::rfc2822::parse(header(headers, "retry-after")?).ok()?;
        Some(date.timestamp().duration_since(Timestamp::now()).as_secs_f64())
    })
}

/// Returns the seconds until the webhook takes requests again, if its last one has just been used up.
fn until_reset(headers: &HeaderMap) -> Option<f64> {
    number_in(headers, "x-ratelimit-remaining").filter(|remaining| *remaining < 1.0)?;
    number_in(headers, "x-ratelimit-reset-after").or_else(|| {
        Some(number_in(headers, "x-ratelimit-reset")? - Timestamp::now().as_duration().as_secs_f64())
    })
}

fn judge(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Answer {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let in_header = retry_after(headers);
    let in_body = body["retry_after"].as_f64().map(|wait| match in_header {
        // A URL without a version has been seen to get milliseconds here, beside seconds in the header.
        Some(seconds) if seconds >= 1.0 && wait >= 100.0 * seconds => wait / 1000.0,
        _ => wait,
    });
    let longest = [in_header, in_body, until_reset(headers)].into_iter().flatten().reduce(f64::max);
    let wait = longest.map(|seconds| Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_WAIT.as_secs_f64())));
    let cause = format!("it answered {status}");
    let verdict = match status.as_u16() {
        200..=299 => Verdict::Accepted,
        429 => {
            let is_global = body["global"] == true
                || header(headers, "x-ratelimit-global") == Some("true")
                || header(headers, "x-ratelimit-scope") == Some("global");
            return Answer { verdict: Verdict::Limited { is_global }, wait: wait.unwrap_or(USUAL_WAIT) };
        }
        401 | 404 | 410 => Verdict::Gone(format!("{cause}, so it was deleted or its url is wrong")),
        408 | 500..=599 => Verdict::Unavailable(cause),
        _ => Verdict::Refused(cause),
    };
    Answer { verdict, wait: wait.unwrap_or_default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(status: u16, headers: &[(&'static str, &str)], body: &str) -> Answer {
        let mut map = HeaderMap::new();
        for (name, value) in headers {
            map.insert(*name, value.parse().unwrap());
        }
        judge(StatusCode::from_u16(status).unwrap(), &map, body.as_bytes())
    }

    #[test]
    fn the_longest_wait_that_an_answer_names_is_kept() {
        let wait = |status, headers: &[_], body| answer(status, headers, body).wait.as_secs_f64();
        assert_eq!(wait(429, &[("retry-after", "65")], r#"{"retry_after": 64.5}"#), 65.0);
        assert_eq!(wait(429, &[("retry-after", "1")], r#"{"retry_after": 2.5}"#), 2.5);
        assert_eq!(wait(429, &[("retry-after", "2")], r#"{"retry_after": 1500}"#), 2.0);
        assert_eq!(wait(429, &[], r#"{"retry_after": 1336.5}"#), 1336.5);
        assert_eq!(wait(429, &[("retry-after", "NaN")], "<html>"), 5.0);
        assert_eq!(wait(429, &[("retry-after", "-3")], "[]"), 0.0);
        assert_eq!(wait(429, &[("retry-after", "1e300")], ""), 86_400.0);
        assert_eq!(wait(503, &[("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")], ""), 86_400.0);
        assert_eq!(wait(204, &[("x-ratelimit-remaining", "1"), ("x-ratelimit-reset-after", "1.5")], ""), 0.0);
        assert_eq!(wait(204, &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset-after", "1.5")], ""), 1.5);
    }

    #[test]
    fn only_a_failure_that_can_pass_is_tried_again() {
        let verdict = |status, body| answer(status, &[], body).verdict;
        assert_eq!(verdict(429, r#"{"global": true}"#), Verdict::Limited { is_global: true });
        assert_eq!(verdict(429, r#"{"global": false}"#), Verdict::Limited { is_global: false });
        assert!(matches!(verdict(502, ""), Verdict::Unavailable(_)));
        assert!([302, 400, 403].into_iter().all(|status| matches!(verdict(status, ""), Verdict::Refused(_))));
        assert!([401, 404].into_iter().all(|status| matches!(verdict(status, ""), Verdict::Gone(_))));
    }
}
