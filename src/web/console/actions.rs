//! Carrying out what an admin asks for: to its end, once, and together with its line in the log.

use std::collections::VecDeque;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use axum::response::{IntoResponse, Redirect};
use devias_world::host::{AdminAction, Order};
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

    /// Gives the order to all of this process's channels. See [`order_on`](Self::order_on).
    pub async fn order(&self, done: String, order: Order) -> Result<Option<String>, Problem> {
        let key = rand::random::<u128>().to_string();
        self.order_on(&self.site.gateway.control.channels, &key, done, order).await
    }

    /// As [`Site::order_as`], under this admin's name.
    pub async fn order_on(
        &self,
        channels: &[OwnChannel],
        key: &str,
        done: String,
        order: Order,
    ) -> Result<Option<String>, Problem> {
        self.site.order_as(&self.admin.name, channels, key, done, order).await
    }

    /// As [`order`](Self::order), for what every channel can always do.
    pub async fn order_everywhere(&self, done: String, order: Order) -> Result<Outcome, Problem> {
        Ok(Ok(self.order(done, order).await?.unwrap_or_default()))
    }
}

impl Site {
    /// Gives the order to each channel. Where it has an effect, `done` is logged in the same step, and once for each `key`.
    ///
    /// Returns what to tell the actor once that is saved, or `None` if no channel did anything.
    pub(in crate::web) async fn order_as(
        &self,
        actor: &str,
        channels: &[OwnChannel],
        key: &str,
        done: String,
        order: Order,
    ) -> Result<Option<String>, Problem> {
        let mut keys = Vec::new();
        for (place, channel) in channels.iter().enumerate() {
            let key = format!("{key}/{place}");
            let words =
                if channels.len() > 1 { format!("Channel {}: {done}", channel.id.0) } else { done.clone() };
            let line = AdminAction { key: Some(key.clone()), ..AdminAction::new(actor, words) };
            if channel.order(order.clone(), Some(line)).await? {
                keys.push(key);
            }
        }
        if keys.is_empty() {
            return Ok(None);
        }
        Ok(Some(match tokio::time::timeout(LONGEST_SAVE, self.wait_until_saved(&keys)).await {
            Ok(Ok(())) => done,
            _ => format!("{done} It is not saved yet; see the server's log."),
        }))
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
