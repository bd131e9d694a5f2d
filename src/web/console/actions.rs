//! Carrying out what an admin asks for: to its end, once, and together with its line in the log.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use axum::response::{IntoResponse, Redirect};
use devias_world::host::{AdminAction, ChannelId, Order};
use futures_util::future::join_all;
use sha2::{Digest, Sha256};

use super::{Answer, Outcome};
use crate::server::OwnChannel;
use crate::store::Account;
use crate::web::Site;
use crate::web::layout::{Problem, RefusedForm};
use crate::web::session::Posted;

/// How many forms are remembered, to tell a repeat from a new one.
const REMEMBERED: usize = 256;
/// How long an admin waits to hear that an order is saved.
const LONGEST_SAVE: Duration = Duration::from_secs(5);

/// The latest forms by their digests, each with what came of it. It stays locked while one is carried out.
pub(in crate::web) type Performed = tokio::sync::Mutex<VecDeque<([u8; 32], Outcome)>>;

/// One form that an admin has sent.
pub(super) struct Action {
    pub site: Arc<Site>,
    pub admin: Account,
    pub form: Posted,
}

/// Each drawing of a page gives its forms a new `key`, so only a form that is sent again has the same digest.
fn digest_of(form: &Posted) -> Option<[u8; 32]> {
    let whole = format!("{:?}", (&form.path, &form.fields));
    (!form.field("key").is_empty()).then(|| Sha256::digest(whole).into())
}

/// Returns what the admin has typed and chosen. A password is never sent back.
fn typed_in(form: &Posted) -> RefusedForm {
    let is_typed = |name: &str| !["form", "key"].contains(&name) && !name.contains("password");
    let fields = form.fields.iter().filter(|(name, _)| is_typed(name)).cloned().collect();
    RefusedForm { path: form.path.clone(), fields }
}

/// Does the work, and goes to a page that says what came of it. A form that is sent twice gets the first one's outcome.
pub(super) async fn perform<F>(
    site: Arc<Site>,
    form: Posted,
    page: &str,
    work: impl FnOnce(Action) -> F + Send + 'static,
) -> Answer
where
    F: Future<Output = Result<Outcome, Problem>> + Send,
{
    let admin = form.browser.account.clone().ok_or(Problem::SignedOut)?;
    // In a task of its own, because a request is dropped as soon as its browser leaves the page.
    let task = tokio::spawn(async move {
        let mut performed = site.performed.lock().await;
        let digest = digest_of(&form);
        let typed = typed_in(&form);
        let id = admin.id;
        let outcome = match performed.iter().find(|(earlier, _)| Some(*earlier) == digest) {
            Some((_, outcome)) => outcome.clone(),
            None => work(Action { site: site.clone(), admin, form }).await?,
        };
        if let Some(digest) = digest {
            performed.truncate(REMEMBERED - 1);
            performed.push_front((digest, outcome.clone()));
        }
        let mut outcomes = site.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut refused_forms = site.refused_forms.lock().unwrap_or_else(PoisonError::into_inner);
        match outcome {
            Ok(_) => refused_forms.remove(&id),
            Err(_) => refused_forms.insert(id, typed),
        };
        outcomes.insert(id, outcome);
        Ok::<_, Problem>(())
    });
    task.await??;
    Ok(Redirect::to(page).into_response())
}

impl Action {
    /// Makes the log's line for what this admin has done.
    pub fn line(&self, done: &str) -> AdminAction {
        AdminAction::new(&self.admin.name, done)
    }

    /// Gives the order to every channel of every process. See [`Site::order_as`].
    pub async fn order(&self, done: String, order: Order) -> Result<Ordered, Problem> {
        self.site.order_everywhere(&self.admin.name, done, order).await
    }

    /// Gives the order to some of this process's channels. Returns what to tell the admin if any has acted.
    pub async fn order_on(
        &self,
        channels: &[OwnChannel],
        key: &str,
        done: String,
        order: Order,
    ) -> Result<Option<String>, Problem> {
        let channels: Vec<_> = channels.iter().map(|channel| channel.id).collect();
        Ok(self.site.order_as(&self.admin.name, &channels, key, done, order).await?.done)
    }
}

/// What came of an order to several channels.
pub(in crate::web) struct Ordered {
    /// What to tell the actor, or `None` if no channel did anything.
    pub done: Option<String>,
    /// The channels of other processes that have not answered.
    silent: Vec<ChannelId>,
}

/// Says that a channel of another process has not answered.
pub(super) fn no_answer_from(channel: ChannelId) -> String {
    format!("Channel {} does not answer.", channel.0)
}

impl Ordered {
    /// Returns what was done, or else `refusal`. Either is followed by a sentence for each channel that was silent.
    pub fn outcome(self, refusal: String) -> Outcome {
        let silent = self.silent.iter().map(|channel| format!(" {}", no_answer_from(*channel)));
        let remarks: String = silent.collect();
        self.done.map(|done| done + &remarks).ok_or(refusal + &remarks)
    }
}

impl Site {
    /// Returns the numbers of the channels that any process runs, in order.
    pub(super) async fn all_channels(&self) -> Result<Vec<ChannelId>, Problem> {
        let mut channels =
            BTreeSet::from_iter(self.gateway.control.channels.iter().map(|channel| channel.id));
        let mut store = self.store.lock().await;
        if store.location().is_shared() {
            channels.extend(store.running_channels().await?.iter().map(|listing| listing.channel));
        }
        Ok(Vec::from_iter(channels))
    }

    /// Works like [`order_as`](Self::order_as) for every channel of every process.
    pub(in crate::web) async fn order_everywhere(
        &self,
        actor: &str,
        done: String,
        order: Order,
    ) -> Result<Ordered, Problem> {
        let key = rand::random::<u128>().to_string();
        self.order_as(actor, &self.all_channels().await?, &key, done, order).await
    }

    /// Gives the order to each channel. Where it has an effect, `done` is logged in the same step, and once for each `key`.
    ///
    /// Returns once that is saved. Fails if a channel of this process does not answer.
    pub(super) async fn order_as(
        &self,
        actor: &str,
        channels: &[ChannelId],
        key: &str,
        done: String,
        order: Order,
    ) -> Result<Ordered, Problem> {
        let control = &self.gateway.control;
        let key_at = |place: usize| format!("{key}/{place}");
        let asking = channels.iter().enumerate().map(|(place, channel)| {
            let words =
                if channels.len() > 1 { format!("Channel {}: {done}", channel.0) } else { done.clone() };
            let line = AdminAction { key: Some(key_at(place)), ..AdminAction::new(actor, words) };
            control.order_on(*channel, order.clone(), line)
        });
        let answers = join_all(asking).await;
        let mut keys = Vec::new();
        let mut silent = Vec::new();
        for (place, (channel, answer)) in channels.iter().zip(answers).enumerate() {
            match answer {
                Ok(has_effect) => keys.extend(has_effect.then(|| key_at(place))),
                Err(error) if control.channel(*channel).is_some() => return Err(error.into()),
                Err(_) => silent.push(*channel),
            }
        }
        if keys.is_empty() {
            return Ok(Ordered { done: None, silent });
        }
        let done = match tokio::time::timeout(LONGEST_SAVE, self.wait_until_saved(&keys)).await {
            Ok(Ok(())) => done,
            _ => format!("{done} It is not saved yet; see the server's log."),
        };
        Ok(Ordered { done: Some(done), silent })
    }

    async fn wait_until_saved(&self, keys: &[String]) -> sqlx::Result<()> {
        for key in keys {
            while !self.store.lock().await.has_admin_action(key).await? {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        }
        Ok(())
    }
}
