//! The site's way to the world and to the password checker.

use std::net::IpAddr;
use std::sync::Arc;

use devias_protocol::{LoginResult, Name, Password};
use devias_world::host::{ChannelId, ConnectionId, Credentials, Input, PageRequest, PageUpdate};
use devias_world::panels::PanelId;
use devias_world::{AccountId, Role};

use super::logins::Logins;
use super::{Control, Inbox, Mail};
use crate::limit::Guesses;

/// A page that leaves more than this unread is dropped, and connects again.
const UNREAD_UPDATES: usize = 64;

#[derive(Clone)]
pub struct Gateway {
    pub control: Arc<Control>,
    pub(super) logins: Logins,
}

/// What the world sends one page. Dropping it closes the page.
pub struct Feed {
    pub id: ConnectionId,
    pub updates: flume::Receiver<PageUpdate>,
    inbox: Inbox,
}

impl Drop for Feed {
    fn drop(&mut self) {
        let inbox = self.inbox.clone();
        let mail = Mail::Input(Input::Disconnected(self.id));
        tokio::spawn(async move { _ = inbox.send_async(mail).await });
    }
}

impl Gateway {
    /// Waits for its turn among `guesses` first.
    pub async fn check_password(
        &self,
        guesses: &Guesses,
        network: IpAddr,
        account: Name,
        password: Password,
    ) -> Result<Credentials, LoginResult> {
        self.logins.check(guesses, network, account, password).await
    }

    pub fn runs(&self, channel: ChannelId) -> bool {
        self.control.channel(channel).is_some()
    }

    /// On the channel that holds the account if that is one of ours, or else on our first.
    pub async fn open_page(
        &self,
        holder: Option<ChannelId>,
        account: AccountId,
        role: Role,
        panel: PanelId,
    ) -> Feed {
        let inbox = &holder
            .and_then(|holder| self.control.channel(holder))
            .unwrap_or(&self.control.channels[0])
            .inbox;
        // Sockets count up from 1, and a press that was meant for a page before a restart must find none.
        let id = ConnectionId(rand::random::<u64>() | 1 << 63);
        let (to_page, updates) = flume::bounded(UNREAD_UPDATES);
        let feed = Feed { id, updates, inbox: inbox.clone() };
        _ = inbox.send_async(Mail::PageOpened(id, to_page, PageRequest::Open { account, role, panel })).await;
        feed
    }

    /// A world ignores it unless it has the page, and the page is that account's.
    pub async fn press(&self, page: ConnectionId, account: AccountId, line: String) {
        for channel in &self.control.channels {
            _ = channel
                .inbox
                .send_async(Mail::Input(Input::Page(
                    page,
                    PageRequest::Press { account, line: line.clone() },
                )))
                .await;
        }
    }
}
