//! The site's way to the world and to the password checker.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use devias_protocol::{LoginResult, Name, Password};
use devias_world::panels::{PageRequest, PageUpdate, PanelId};
use devias_world::{AccountId, ConnectionId, Input, Role};

use super::logins::{Asker, Logins};
use super::{Inbox, Mail};

/// A page that leaves more than this unread is dropped, and connects again.
const UNREAD_UPDATES: usize = 64;
const CODE_LASTS: Duration = Duration::from_secs(5 * 60);

/// The latest code that `/web` gave each account.
#[derive(Clone, Default)]
pub(super) struct SignInCodes(Arc<Mutex<HashMap<AccountId, (String, Instant)>>>);

impl SignInCodes {
    fn with_current<T>(&self, action: impl FnOnce(&mut HashMap<AccountId, (String, Instant)>) -> T) -> T {
        let mut codes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        codes.retain(|_, (_, given)| given.elapsed() < CODE_LASTS);
        action(&mut codes)
    }

    pub fn add(&self, account: AccountId, code: String) {
        self.with_current(|codes| codes.insert(account, (code, Instant::now())));
    }
}

#[derive(Clone)]
pub struct Gateway {
    pub(super) inbox: Inbox,
    pub(super) logins: Logins,
    pub(super) codes: SignInCodes,
}

/// What the world sends one page. Dropping it closes the page.
pub struct Feed {
    pub id: ConnectionId,
    pub updates: flume::Receiver<PageUpdate>,
    inbox: Inbox,
}

impl Drop for Feed {
    fn drop(&mut self) {
        let (inbox, mail) = (self.inbox.clone(), Mail::Input(Input::Disconnected(self.id)));
        tokio::spawn(async move { _ = inbox.send_async(mail).await });
    }
}

impl Gateway {
    pub async fn check_password(&self, account: Name, password: Password) -> Result<AccountId, LoginResult> {
        let (reply, answer) = tokio::sync::oneshot::channel();
        self.logins.request(Asker::Site(reply), account, password);
        answer.await.unwrap_or(Err(LoginResult::ServerFull)).map(|(account, _)| account)
    }

    /// Uses the code up. Letter case, spaces and hyphens do not count.
    pub fn redeem_code(&self, typed: &str) -> Option<AccountId> {
        let typed: String = typed.to_ascii_uppercase().chars().filter(char::is_ascii_alphanumeric).collect();
        self.codes.with_current(|codes| {
            codes.extract_if(|_, (code, _)| *code == typed).next().map(|(account, _)| account)
        })
    }

    pub async fn open_page(&self, account: AccountId, role: Role, panel: PanelId) -> Feed {
        // Sockets count up from 1, and a press that was meant for a page before a restart must find none.
        let id = ConnectionId(rand::random::<u64>() | 1 << 63);
        let (to_page, updates) = flume::bounded(UNREAD_UPDATES);
        let feed = Feed { id, updates, inbox: self.inbox.clone() };
        _ = self
            .inbox
            .send_async(Mail::PageOpened(id, to_page, PageRequest::Open { account, role, panel }))
            .await;
        feed
    }

    /// The world ignores it unless the page is that account's.
    pub async fn press(&self, page: ConnectionId, account: AccountId, line: String) {
        _ = self.inbox.send_async(Mail::Input(Input::Page(page, PageRequest::Press { account, line }))).await;
    }
}
