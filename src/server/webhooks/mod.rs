//! Webhooks in Discord's format. Each has a queue and a thread of its own, so that nothing ever waits for one.

mod discord;
mod plain_text;
mod sender;
mod trouble;

use std::sync::Arc;
use std::time::{Duration, Instant};

use devias_world::host::{ChannelId, Occasion, Publication};
use devias_world::{Texts, text};
use discord::{Client, Verdict};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;
use sender::{Note, Pause, Progress, Sender};
pub use trouble::TroubleLayer;

use crate::settings::{ServeSettings, Subject, Webhook};
use crate::store::Store;

/// The most lines that wait in one webhook's queue. Any more are dropped.
const QUEUE_SIZE: usize = 500;
/// How long a server that is stopping waits for its last lines to be sent.
const PARTING: Duration = Duration::from_secs(3);

type ByWebhook = Family<[(&'static str, usize); 1], Counter>;

struct Hook {
    settings: Webhook,
    queue: flume::Sender<Note>,
    progress: Arc<Progress>,
}

impl Hook {
    fn add(&self, words: &str, occasion: Option<Occasion>) {
        self.progress.note_added();
        let note = Note { line: plain_text::escape(words), occasion, since: Instant::now() };
        if self.queue.try_send(note).is_err() {
            self.progress.note_dropped(1);
        }
    }
}

/// How one webhook is doing. It holds nothing secret.
pub struct WebhookReport {
    pub number: usize,
    pub topics: String,
    pub sent: u64,
    pub dropped: u64,
    /// Why the last attempt failed, if it did.
    pub problem: Option<String>,
}

/// All webhooks of one server.
pub struct Webhooks {
    hooks: Vec<Hook>,
    /// Whether there may be several channels, so that news has to say where it comes from.
    names_channels: bool,
    is_rehearsal: bool,
}

impl Webhooks {
    /// Starts a thread for each webhook of the settings. From now on they hear of this process's trouble.
    pub(super) fn start(settings: &ServeSettings, store: &Store, registry: &mut Registry) -> Arc<Webhooks> {
        let sent = ByWebhook::default();
        let dropped = ByWebhook::default();
        registry.register("webhook_sent", "Lines that a webhook has accepted", sent.clone());
        registry.register("webhook_dropped", "Lines that were given up", dropped.clone());
        let is_rehearsal = settings.clock.is_some();
        let common_pause = Arc::new(Pause::new());
        let mut hooks = Vec::new();
        for webhook in &settings.webhooks {
            let label = [("webhook", webhook.number)];
            let progress =
                Progress::new(sent.get_or_create_owned(&label), dropped.get_or_create_owned(&label));
            let progress = Arc::new(progress);
            let (queue, notes) = flume::bounded(QUEUE_SIZE);
            let sender = Sender {
                number: webhook.number,
                client: Client::new(&webhook.url),
                notes,
                progress: progress.clone(),
                common_pause: common_pause.clone(),
                store: store.another(),
                is_rehearsal,
            };
            std::thread::spawn(move || sender.run());
            hooks.push(Hook { settings: webhook.clone(), queue, progress });
        }
        let names_channels = store.location().is_shared() || !settings.further_channels.is_empty();
        let webhooks = Arc::new(Webhooks { hooks, names_channels, is_rehearsal });
        trouble::report_to(&webhooks);
        webhooks
    }

    fn wanting(&self, subject: Subject) -> impl Iterator<Item = &Hook> {
        self.hooks.iter().filter(move |hook| hook.settings.subjects.contains(&subject))
    }

    /// Warns of each webhook whose language the server does not have.
    pub(super) fn check_languages(&self, texts: &Texts) {
        for Webhook { number, language, .. } in self.hooks.iter().map(|hook| &hook.settings) {
            if let Some(language) = language
                && texts.find_language(language.as_str()).is_none()
            {
                tracing::warn!("there is no language {language}, so webhook {number} gets the default one");
            }
        }
    }

    /// Queues a world's news for each webhook that wants its topic.
    pub(super) fn publish(&self, channel: ChannelId, publication: Publication, texts: &Texts) {
        let Publication { topic, mut text, occasion, is_for_all_channels } = publication;
        if self.names_channels && !is_for_all_channels {
            text = text!("core.on_channel", channel = channel.0, words = text);
        }
        if self.is_rehearsal {
            text = text!("core.in_rehearsal", words = text);
        }
        for hook in self.wanting(Subject::News(topic)) {
            hook.add(&texts.in_language(hook.settings.language).render(&text), occasion.clone());
        }
    }

    /// Queues a sentence for each webhook that wants trouble. It must hold no secret, address or login name.
    pub(super) fn report_trouble(&self, sentence: &str) {
        for hook in self.wanting(Subject::Trouble) {
            hook.add(sentence, None);
        }
    }

    /// Waits a little for the lines that are not sent yet.
    pub(super) async fn finish(&self) {
        let deadline = Instant::now() + PARTING;
        while Instant::now() < deadline && self.hooks.iter().any(|hook| hook.progress.has_lines_waiting()) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// Returns how each webhook is doing, in the order of the settings.
    pub fn reports(&self) -> Vec<WebhookReport> {
        let report = |hook: &Hook| WebhookReport {
            number: hook.settings.number,
            topics: hook.settings.topics(),
            sent: hook.progress.sent.get(),
            dropped: hook.progress.dropped.get(),
            problem: hook.progress.problem(),
        };
        self.hooks.iter().map(report).collect()
    }
}

/// Posts one line that says what the webhook is for, and waits for the answer. The error says why it was not accepted.
pub fn try_webhook(webhook: &Webhook) -> Result<(), String> {
    let line = format!("This is a test of Devias. This webhook will announce: {}.", webhook.topics());
    match Client::new(&webhook.url).post(&line).verdict {
        Verdict::Accepted => Ok(()),
        Verdict::Limited { .. } => Err("it has had too many requests; try again later".into()),
        Verdict::Unavailable(cause) | Verdict::Refused(cause) | Verdict::Gone(cause) => Err(cause),
    }
}
