//! Checking passwords, away from the world and from its checkpoints.

use std::net::IpAddr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use devias_protocol::{LoginResult, Name, Password};
use devias_world::host::{ConnectionId, Credentials, Input, StoreReply};
use flume::RecvTimeoutError;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout};

use super::link::Link;
use super::{Inbox, Mail};
use crate::limit::Guesses;
use crate::passwords::Verifier;
use crate::store::{Account, Store};

/// Logins that may wait for the worker. More are told that the server is full.
const QUEUE: usize = 8192;
/// The worker gives its memory back after this long without a login.
const IDLE: Duration = Duration::from_secs(5);
/// A database that takes longer than this to find an account is out of reach.
const LONGEST_LOOK_UP: Duration = Duration::from_secs(5);
/// How soon the login of a client that has hung up leaves its queue.
const HANG_UP_NOTICED: Duration = Duration::from_millis(250);

type Outcome = Result<Credentials, LoginResult>;
type Reply = oneshot::Sender<Outcome>;

#[derive(Clone)]
pub(super) struct Logins {
    requests: flume::Sender<(Name, Password, Reply)>,
    /// Of game clients. The site and the console count their own, so that a flood at one leaves the others open.
    guesses: Arc<Guesses>,
    /// The server's own, so that waiting logins cost no world any time.
    runtime: Handle,
}

impl Logins {
    pub fn start(mut store: Store) -> Logins {
        let (requests, waiting) = flume::bounded::<(Name, Password, Reply)>(QUEUE);
        let (to_worker, found) = flume::bounded(16);
        std::thread::spawn(move || check_passwords(&found));
        tokio::spawn(async move {
            let mut next_try = Instant::now();
            while let Ok((name, password, reply)) = waiting.recv_async().await {
                if Instant::now() < next_try {
                    _ = reply.send(Err(LoginResult::ConnectionError));
                    continue;
                }
                match timeout(LONGEST_LOOK_UP, look_up(&mut store, name)).await {
                    Ok(Ok(account)) => _ = to_worker.send_async((account, password, reply)).await,
                    Ok(Err(refusal)) => _ = reply.send(Err(refusal)),
                    Err(_) => {
                        tracing::error!("logins are refused, because the database does not answer");
                        _ = reply.send(Err(LoginResult::ConnectionError));
                        // Otherwise each login in the queue would wait as long again.
                        next_try = Instant::now() + LONGEST_LOOK_UP;
                    }
                }
            }
            _ = store.close().await;
        });
        Logins { requests, guesses: Arc::default(), runtime: Handle::current() }
    }

    /// Waits for its turn among `guesses`, and then checks the password.
    pub async fn check(
        &self,
        guesses: &Guesses,
        network: IpAddr,
        account: Name,
        password: Password,
    ) -> Outcome {
        let turn = guesses.turn_for_password(account, network).await;
        let (reply, answer) = oneshot::channel();
        self.requests.try_send((account, password, reply)).map_err(|_| LoginResult::ServerFull)?;
        let outcome = answer.await.unwrap_or(Err(LoginResult::ConnectionError));
        match outcome {
            Ok(_) => turn.was_right(),
            Err(LoginResult::WrongPassword | LoginResult::UnknownAccount) => turn.was_wrong(),
            Err(_) => {}
        }
        outcome
    }

    /// Sends the outcome to the client's world, unless the client hangs up first.
    pub fn check_for_client(
        &self,
        inbox: Inbox,
        connection: ConnectionId,
        link: Weak<Link>,
        account: Name,
        password: Password,
    ) {
        let Some(network) = link.upgrade().map(|link| link.network) else { return };
        let logins = self.clone();
        self.runtime.spawn(async move {
            tokio::select! {
                outcome = logins.check(&logins.guesses, network, account, password) => {
                    let reply = StoreReply::Authenticated { connection, outcome };
                    _ = inbox.send_async(Mail::Input(Input::Store(reply))).await;
                }
                () = hang_up_of(link) => {}
            }
        });
    }
}

async fn hang_up_of(link: Weak<Link>) {
    while link.strong_count() > 0 {
        tokio::time::sleep(HANG_UP_NOTICED).await;
    }
}

async fn look_up(store: &mut Store, name: Name) -> Result<Account, LoginResult> {
    let found = store.account(name).await;
    let found = found.inspect_err(|error| tracing::error!("cannot look up the account {name:?}: {error}"));
    found.map_err(|_| LoginResult::ConnectionError)?.ok_or(LoginResult::UnknownAccount)
}

fn check_passwords(found: &flume::Receiver<(Account, Password, Reply)>) {
    let mut verifier = Verifier::default();
    loop {
        match found.recv_timeout(IDLE) {
            Ok((.., reply)) if reply.is_closed() => {}
            Ok((account, password, reply)) => _ = reply.send(judge(&mut verifier, &account, &password)),
            Err(RecvTimeoutError::Timeout) => verifier = Verifier::default(),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn judge(verifier: &mut Verifier, account: &Account, password: &Password) -> Outcome {
    match verifier.matches(password, &account.password_hash) {
        Ok(true) if account.banned => Err(LoginResult::Banned),
        Ok(true) => Ok(account.credentials()),
        Ok(false) => Err(LoginResult::WrongPassword),
        Err(error) => {
            tracing::error!(
                "the password hash of {:?} is damaged ({error}); set a new password",
                account.name
            );
            Err(LoginResult::ConnectionError)
        }
    }
}
