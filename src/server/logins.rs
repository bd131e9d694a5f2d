//! Checking passwords, away from the world and from its checkpoints.

use std::time::Duration;

use devias_protocol::{LoginResult, Name, Password};
use devias_world::saving::StoreReply;
use devias_world::{AccountId, ConnectionId, Input, Role};
use flume::RecvTimeoutError;

use super::{Inbox, Mail};
use crate::passwords::Verifier;
use crate::store::{Account, Store};

/// Logins that may wait their turn. More are told that the server is full.
const QUEUE: usize = 8192;
/// The worker gives its memory back after this long without a login.
const IDLE: Duration = Duration::from_secs(5);

pub(super) struct Logins(flume::Sender<(ConnectionId, Name, Password)>);

fn reply(connection: ConnectionId, outcome: Result<(AccountId, Role), LoginResult>) -> Mail {
    Mail::Input(Input::Store(StoreReply::Authenticated { connection, outcome }))
}

impl Logins {
    pub fn start(mut store: Store, inbox: Inbox) -> Logins {
        let (logins, waiting) = flume::bounded(QUEUE);
        let (to_worker, found) = flume::bounded(16);
        let worker_inbox = inbox.clone();
        std::thread::spawn(move || check_passwords(&found, &worker_inbox));
        tokio::spawn(async move {
            while let Ok((connection, name, password)) = waiting.recv_async().await {
                let refusal = match store.account(name).await {
                    Ok(Some(account)) => {
                        _ = to_worker.send_async((connection, account, password)).await;
                        continue;
                    }
                    Ok(None) => LoginResult::UnknownAccount,
                    Err(error) => {
                        tracing::error!("cannot look up the account {name:?}: {error}");
                        LoginResult::ConnectionError
                    }
                };
                _ = inbox.send_async(reply(connection, Err(refusal))).await;
            }
            _ = store.close().await;
        });
        Logins(logins)
    }

    /// False if too many are waiting.
    pub fn request(&self, connection: ConnectionId, account: Name, password: Password) -> bool {
        self.0.try_send((connection, account, password)).is_ok()
    }
}

fn check_passwords(found: &flume::Receiver<(ConnectionId, Account, Password)>, inbox: &Inbox) {
    let mut verifier = Verifier::default();
    loop {
        let (connection, account, password) = match found.recv_timeout(IDLE) {
            Ok(login) => login,
            Err(RecvTimeoutError::Timeout) => {
                verifier = Verifier::default();
                continue;
            }
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let outcome = match verifier.matches(&password, &account.password_hash) {
            Ok(true) if account.banned => Err(LoginResult::Banned),
            Ok(true) => Ok((account.id, account.role)),
            Ok(false) => Err(LoginResult::WrongPassword),
            Err(error) => {
                tracing::error!(
                    "the password hash of {:?} is damaged ({error}); set a new password",
                    account.name
                );
                Err(LoginResult::ConnectionError)
            }
        };
        _ = inbox.send(reply(connection, outcome));
    }
}
