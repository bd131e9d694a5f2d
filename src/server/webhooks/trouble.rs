//! Telling webhooks of the errors in the log.
//!
//! An error's own words may hold a login name, an address or a secret, so they are never sent. A fixed sentence says
//! what kind of error it is. An event that has a field called `trouble` gives its own sentence there.

use std::fmt::Debug;
use std::sync::{Arc, LazyLock, PoisonError, RwLock, Weak};
use std::time::{Duration, Instant};

use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer};

use super::Webhooks;
use crate::limit::Limit;

/// Within this time a sentence is sent once, and all sentences together [`MOST_SENTENCES`] times.
const QUIET_TIME: Duration = Duration::from_secs(10 * 60);
const MOST_SENTENCES: u32 = 30;
/// A broken script can name many lines, and must leave room for worse news.
const MOST_OF_SCRIPTS: u32 = 10;
const SCRIPTS: &str = "devias_lua";

/// The sentence for the errors of each module.
const SENTENCES: [(&str, &str); 4] = [
    ("devias::server::storing", "The database is failing. Progress may not be saved until it works again."),
    ("devias::server::logins", "A login could not be checked."),
    ("devias::server::control", "A reload has failed, and the old data stays in force."),
    ("devias::web", "The site or the console could not answer a request."),
];

/// The log belongs to the whole process, and is set up before there is a server.
static WEBHOOKS: RwLock<Weak<Webhooks>> = RwLock::new(Weak::new());
static RATIONS: LazyLock<Rations> = LazyLock::new(Rations::new);

pub(super) fn report_to(webhooks: &Arc<Webhooks>) {
    *WEBHOOKS.write().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(webhooks);
}

struct Rations {
    of_each: Limit<String>,
    of_scripts: Limit<()>,
    of_all: Limit<()>,
}

impl Rations {
    fn new() -> Rations {
        Rations {
            of_each: Limit::new(1, QUIET_TIME),
            of_scripts: Limit::new(MOST_OF_SCRIPTS, QUIET_TIME),
            of_all: Limit::new(MOST_SENTENCES, QUIET_TIME),
        }
    }

    fn allow(&self, target: &str, sentence: &str, now: Instant) -> bool {
        self.of_each.attempt(sentence.to_owned(), now).is_ok()
            && (!target.starts_with(SCRIPTS) || self.of_scripts.attempt((), now).is_ok())
            && self.of_all.attempt((), now).is_ok()
    }
}

#[derive(Default)]
struct Fields {
    message: String,
    trouble: Option<String>,
}

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.record_debug(field, &format_args!("{value}"));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        match field.name() {
            "message" => self.message = format!("{value:?}"),
            "trouble" => self.trouble = Some(format!("{value:?}")),
            _ => {}
        }
    }
}

/// Returns the first script that an error names, such as `scripts/hello.lua:3`.
fn script_in(message: &str) -> Option<&str> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "/._-:".contains(letter);
    let words = message.split(|letter| !is_in_path(letter)).map(|word| word.trim_end_matches([':', '.']));
    words.filter(|word| word.len() <= 100).find(|word| {
        let (file, line) = word.split_once(':').unwrap_or((word, ""));
        file.ends_with(".lua") && line.bytes().all(|digit| digit.is_ascii_digit())
    })
}

fn sentence_for(target: &str, fields: Fields) -> String {
    if let Some(sentence) = fields.trouble {
        return sentence;
    }
    if target.starts_with(SCRIPTS) {
        return match script_in(&fields.message) {
            Some(script) => format!("A script has failed: {script}."),
            None => "A script has failed.".into(),
        };
    }
    match SENTENCES.iter().find(|(module, _)| target.starts_with(module)) {
        Some((_, sentence)) => (*sentence).into(),
        None => format!("There was an error in {}.", target.replace("::", "/")),
    }
}

/// A layer of the log that passes errors on to the running server's webhooks.
pub struct TroubleLayer;

impl<S: Subscriber> Layer<S> for TroubleLayer {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let webhooks = WEBHOOKS.read().unwrap_or_else(PoisonError::into_inner).upgrade();
        let Some(webhooks) = webhooks.filter(|_| *event.metadata().level() == Level::ERROR) else { return };
        let target = event.metadata().target();
        let mut fields = Fields::default();
        event.record(&mut fields);
        let sentence = sentence_for(target, fields);
        if RATIONS.allow(target, &sentence, Instant::now()) {
            webhooks.report_trouble(&format!("{sentence} The server's log says more."));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentence(target: &str, message: &str) -> String {
        sentence_for(target, Fields { message: message.into(), trouble: None })
    }

    #[test]
    fn of_an_errors_words_only_a_scripts_place_is_passed_on() {
        let secrets = "the account \"ann77\" at 203.0.113.5 has the password hunter2";
        assert_eq!(sentence("devias::server::logins", secrets), "A login could not be checked.");
        assert_eq!(sentence("my_plugin::shop", secrets), "There was an error in my_plugin/shop.");
        assert_eq!(sentence("devias_lua::calls", secrets), "A script has failed.");
        assert_eq!(
            sentence("devias_lua", &format!("in /hello: scripts/hello.lua:3: {secrets}")),
            "A script has failed: scripts/hello.lua:3."
        );
    }

    #[test]
    fn a_flood_of_errors_is_rationed_and_leaves_room_for_others() {
        let rations = Rations::new();
        let start = Instant::now();
        for now in [start, start + QUIET_TIME] {
            let of_scripts = (0..100).filter(|line| rations.allow(SCRIPTS, &format!("line {line}"), now));
            assert_eq!(of_scripts.count(), 10);
            assert_eq!((0..100).filter(|_| rations.allow("devias", "an outage", now)).count(), 1);
        }
    }
}
