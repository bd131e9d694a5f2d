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

type Outcome = Result<(AccountId, Role), LoginResult>;

#[derive(Clone)]
pub(super) struct Logins(flume::Sender<(Asker, Name, Password)>);

pub(super) enum Asker {
    Client(Inbox, ConnectionId),
    Site(tokio::sync::oneshot::Sender<Outcome>),
}

impl Asker {
    /// Answers the site, or returns the answer for a world.
    fn answer(self, outcome: Outcome) -> Option<(Inbox, Mail)> {
        match self {
            Asker::Client(inbox, connection) => {
                Some((inbox, Mail::Input(Input::Store(StoreReply::Authenticated { connection, outcome }))))
            }
            Asker::Site(reply) => {
                _ = reply.send(outcome);
                None
            }
        }
    }
}

impl Logins {
    pub fn start(mut store: Store) -> Logins {
        let (logins, waiting) = flume::bounded::<(Asker, _, _)>(QUEUE);
        let (to_worker, found) = flume::bounded(16);

        std::thread::spawn(move || check_passwords(&found));
        tokio::spawn(async move {
            while let Ok((asker, name, password)) = waiting.recv_async().await {
                let refusal = match store.account(name).await {
                    Ok(Some(account)) => {
                        _ = to_worker.send_async((asker, account, password)).await;
                        continue;
                    }
                    Ok(None) => LoginResult::UnknownAccount,
                    Err(error) => {
                        tracing::error!("cannot look up the account {name:?}: {error}");
                        LoginResult::ConnectionError
                    }
                };
                if let Some((inbox, mail)) = asker.answer(Err(refusal)) {
                    _ = inbox.send_async(mail).await;
                }
            }
            _ = store.close().await;
        });
        Logins(logins)
    }

    /// False if too many are waiting.
    pub fn request(&self, asker: Asker, account: Name, password: Password) -> bool {
        self.0.try_send((asker, account, password)).is_ok()
    }
}

fn check_passwords(found: &flume::Receiver<(Asker, Account, Password)>) {
    let mut verifier = Verifier::default();
    loop {
        let (asker, account, password) = match found.recv_timeout(IDLE) {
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
        if let Some((inbox, mail)) = asker.answer(outcome) {
            _ = inbox.send(mail);
        }
    }
}
