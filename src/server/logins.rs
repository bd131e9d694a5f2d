//! Checking passwords, away from the world and from its checkpoints.

use std::net::IpAddr;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use devias_protocol::{LoginResult, Name, Password};
use devias_world::saving::StoreReply;
use devias_world::{AccountId, ConnectionId, Input, Role};
use flume::RecvTimeoutError;

use super::link::Link;
use super::{Inbox, Mail};
use crate::limit::Limit;
use crate::passwords::Verifier;
use crate::store::{Account, Store};

/// Logins that may wait their turn. More are told that the server is full.
const QUEUE: usize = 8192;
/// The worker gives its memory back after this long without a login.
const IDLE: Duration = Duration::from_secs(5);
/// From one address, on all its connections together. The site keeps its own count.
const WRONG_LOGINS: u32 = 20;
const WRONG_LOGINS_COUNT_FOR: Duration = Duration::from_mins(15);

type Outcome = Result<(AccountId, Role), LoginResult>;

#[derive(Clone)]
pub(super) struct Logins(flume::Sender<(Asker, Name, Password)>);

pub(super) enum Asker {
    Client(Inbox, ConnectionId, Weak<Link>),
    Site(tokio::sync::oneshot::Sender<Outcome>),
}

impl Asker {
    /// Refuses without any work those who have guessed too often, or have hung up meanwhile.
    fn screen(&self, guesses: &Limit<IpAddr>) -> Result<(), LoginResult> {
        let Asker::Client(_, _, link) = self else { return Ok(()) };
        let network = link.upgrade().ok_or(LoginResult::ConnectionError)?.network;
        if guesses.is_reached(&network, Instant::now()) { Err(LoginResult::TooManyAttempts) } else { Ok(()) }
    }

    /// Answers the site, or returns the answer for a world.
    fn answer(self, outcome: Outcome, guesses: &Limit<IpAddr>) -> Option<(Inbox, Mail)> {
        match self {
            Asker::Client(inbox, connection, link) => {
                // Counted afterwards, so that a room full of players can log in at once.
                if let Err(LoginResult::WrongPassword | LoginResult::UnknownAccount) = outcome
                    && let Some(link) = link.upgrade()
                    && guesses.attempt(link.network, Instant::now()).is_ok()
                    && guesses.is_reached(&link.network, Instant::now())
                {
                    tracing::warn!(
                        "{} made {WRONG_LOGINS} wrong logins, and is refused for a while",
                        link.network
                    );
                }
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

        let guesses = Arc::new(Limit::new(WRONG_LOGINS, WRONG_LOGINS_COUNT_FOR));
        let workers_guesses = guesses.clone();
        std::thread::spawn(move || check_passwords(&found, &workers_guesses));
        tokio::spawn(async move {
            while let Ok((asker, name, password)) = waiting.recv_async().await {
                let refusal = match look_up(&mut store, &asker, name, &guesses).await {
                    Ok(account) => {
                        _ = to_worker.send_async((asker, account, password)).await;
                        continue;
                    }
                    Err(refusal) => refusal,
                };
                if let Some((inbox, mail)) = asker.answer(Err(refusal), &guesses) {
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

async fn look_up(
    store: &mut Store,
    asker: &Asker,
    name: Name,
    guesses: &Limit<IpAddr>,
) -> Result<Account, LoginResult> {
    asker.screen(guesses)?;
    let found = store.account(name).await;
    let found = found.inspect_err(|error| tracing::error!("cannot look up the account {name:?}: {error}"));
    found.map_err(|_| LoginResult::ConnectionError)?.ok_or(LoginResult::UnknownAccount)
}

fn check_passwords(found: &flume::Receiver<(Asker, Account, Password)>, guesses: &Limit<IpAddr>) {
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
        let outcome =
            asker.screen(guesses).and_then(|()| match verifier.matches(&password, &account.password_hash) {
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
            });
        if let Some((inbox, mail)) = asker.answer(outcome, guesses) {
            _ = inbox.send(mail);
        }
    }
}
