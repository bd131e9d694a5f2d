//! The `[[webhooks]]` of `devias.toml`. A webhook's URL is its password, so no message repeats any part of it.

use std::fmt;
use std::net::IpAddr;

use axum::http::Uri;
use devias_world::seed::{Complaint, Parser, Record};
use devias_world::{Language, Topic};

/// Each has a thread, and together they stay below Discord's limit of 50 requests a second.
const MOST_WEBHOOKS: usize = 10;

/// What a webhook can ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// What the worlds publish.
    News(Topic),
    /// What goes wrong with the server.
    Trouble,
}

const SUBJECTS: [(Subject, &str); 4] = [
    (Subject::News(Topic::Events), "events"),
    (Subject::News(Topic::Bosses), "bosses"),
    (Subject::News(Topic::Raids), "raids"),
    (Subject::Trouble, "trouble"),
];

/// A webhook's address. It has no `Display`, and its `Debug` shows nothing of it.
#[derive(Clone, Default, PartialEq)]
pub struct WebhookUrl(Uri);

impl fmt::Debug for WebhookUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("(secret)")
    }
}

impl WebhookUrl {
    /// Returns the address itself, for sending to it.
    pub fn expose(&self) -> &Uri {
        &self.0
    }

    /// Returns whether the address is on this machine.
    pub fn is_local(&self) -> bool {
        let host = self.0.host().unwrap_or_default().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

/// One `[[webhooks]]` section.
#[derive(Debug, Clone)]
pub struct Webhook {
    /// Its place in the file, counted from 1. The log and the console call it by this number.
    pub number: usize,
    pub url: WebhookUrl,
    pub subjects: Vec<Subject>,
    /// If it is `None`, the server's default language is used.
    pub language: Option<Language>,
}

impl Webhook {
    /// Returns its topics as the file names them, such as `events, raids`.
    pub fn topics(&self) -> String {
        let own = SUBJECTS.iter().filter(|(subject, _)| self.subjects.contains(subject));
        own.map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
    }
}

struct Urls;

impl Parser for Urls {
    type Value = WebhookUrl;

    fn parse(&self, text: &str) -> Result<WebhookUrl, Complaint> {
        let url =
            text.parse().ok().map(WebhookUrl).filter(|url| url.0.host().is_some_and(|it| !it.is_empty()));
        match url {
            Some(url) if url.0.scheme_str() == Some("https") => Ok(url),
            Some(url) if url.0.scheme_str() == Some("http") && url.is_local() => Ok(url),
            Some(url) if url.0.scheme_str() == Some("http") => Err(Complaint::new(
                "http:// would show this secret address to the network",
                "use https://, or an address on this machine",
            )),
            _ => Err(Complaint::new(
                "this is not a webhook's address",
                "copy it from Discord; it looks like \"https://discord.com/api/webhooks/ID/TOKEN\"",
            )),
        }
    }
}

struct Subjects;

impl Parser for Subjects {
    type Value = Subject;

    fn parse(&self, text: &str) -> Result<Subject, Complaint> {
        // The usual complaint quotes the value, which may be a URL in the wrong place.
        if text.contains('/') {
            return Err(Complaint::new("this is not a topic", "use events, bosses, raids, trouble"));
        }
        SUBJECTS.parse(text)
    }
}

pub(super) fn read_webhooks(file: &Record) -> Vec<Webhook> {
    let mut webhooks: Vec<Webhook> = Vec::new();
    for (number, section) in (1..).zip(file.sections("webhooks")) {
        let url = section.get_as("url", Urls);
        let subjects = section.list_as("topics", Subjects);
        let language = section.optional("language");
        section.require(
            !subjects.is_empty(),
            "topics",
            "this webhook has no topics",
            "write topics = [\"events\", \"bosses\", \"raids\"], or [\"trouble\"]",
        );
        section.require(
            webhooks.iter().all(|other| other.url != url),
            "url",
            "an earlier webhook has the same address",
            "give that one all the topics",
        );
        let too_many = format!("there are more than {MOST_WEBHOOKS} webhooks");
        section.require(number <= MOST_WEBHOOKS, "url", too_many, "remove this one");
        webhooks.push(Webhook { number, url, subjects, language });
    }
    webhooks
}

#[cfg(test)]
mod tests {
    use crate::settings::SettingsFile;

    #[test]
    fn a_mistake_is_named_and_the_address_never_is() {
        let good = "url = 'https://hooks.test/1/hunter2'\ntopics = ['raids']";
        let read = |keys: &str| SettingsFile::read(format!("[[webhooks]]\n{keys}").into(), &[]);
        assert!(!format!("{:?}", read(good).unwrap()).contains("hunter2"));
        for (keys, cause) in [
            (good.replace("https", "http"), "would show this secret"),
            (good.replace("https://", ""), "not a webhook's address"),
            (good.replace("raids", "raid"), "did you mean \"raids\""),
            (good.replace("'raids'", ""), "has no topics"),
            (good.replace("raids", "https://hooks.test/1/hunter2"), "not a topic"),
            (good.replace("url", "ulr"), "\"url\" has no value"),
            (good.replacen('\'', "", 2), "devias.toml:2"),
            (format!("{good}\n[[webhooks]]\n{good}"), "the same address"),
        ] {
            let said = read(&keys).unwrap_err().to_string();
            assert!(said.contains(cause) && !said.contains("hunter2"), "{keys}: {said}");
        }
    }
}
