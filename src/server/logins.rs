//! Checking passwords, away from the world and from its checkpoints.

use std::net::IpAddr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use devias_protocol::{LoginResult, Name, Password};
use devias_world::host::{ConnectionId, Credentials, Input, StoreReply};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout};

use super::link::Link;
use super::password_workers::PasswordWorkers;
use super::{AddressBook, Inbox, Mail};
use crate::limit::{Guesses, network_of};
use crate::passwords::{self, Verifier};
use crate::store::{Account, LoginPlace, Store};

/// Logins that may wait for a worker. More are told that the server is full.
const QUEUE: usize = 8192;
/// The same for the first logins of imported accounts, each of which takes several times as long.
const IMPORTED_QUEUE: usize = 128;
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
        let mut workers = PasswordWorkers::start();
        let to_imported_workers = start_imported_workers(store.another());
        tokio::spawn(async move {
            let mut next_try = Instant::now();
            while let Ok((name, password, reply)) = waiting.recv_async().await {
                if Instant::now() < next_try {
                    _ = reply.send(Err(LoginResult::ConnectionError));
                    continue;
                }
                match timeout(LONGEST_LOOK_UP, look_up(&mut store, name)).await {
                    Ok(Ok(account)) if passwords::is_bcrypt(&account.password_hash) => {
                        if let Err(full) = to_imported_workers.try_send((account, password, reply)) {
                            let (.., reply) = full.into_inner();
                            _ = reply.send(Err(LoginResult::ServerFull));
                        }
                    }
                    Ok(Ok(account)) => {
                        workers.add(move |verifier| answer(verifier, &account, &password, reply)).await
                    }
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

    /// Checks a password that a game client sends after its login. It shares the logins' limits on guesses.
    pub async fn check_like_a_login(&self, network: IpAddr, account: Name, password: Password) -> Outcome {
        self.check(&self.guesses, network, account, password).await
    }

    /// Sends the outcome to the client's world, unless the client hangs up first.
    pub fn check_for_client(
        &self,
        inbox: Inbox,
        addresses: AddressBook,
        connection: ConnectionId,
        link: Weak<Link>,
        account: Name,
        password: Password,
    ) {
        let Some(address) = link.upgrade().map(|link| link.address) else { return };
        let logins = self.clone();
        self.runtime.spawn(async move {
            tokio::select! {
                outcome = logins.check(&logins.guesses, network_of(address), account, password) => {
                    if let Ok(credentials) = &outcome {
                        addresses.record_login(credentials.account, LoginPlace::Game, address);
                    }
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

fn answer(verifier: &mut Verifier, account: &Account, password: &Password, reply: Reply) {
    if !reply.is_closed() {
        _ = reply.send(judge(verifier, account, password));
    }
}

/// Starts the threads that check imported accounts' bcrypt hashes, so that no other login waits behind that slow work.
/// After a good login they replace the hash by one of ours.
fn start_imported_workers(mut store: Store) -> flume::Sender<(Account, Password, Reply)> {
    let (to_workers, found) = flume::bounded(IMPORTED_QUEUE);
    let (to_store, new_hashes) = flume::bounded::<(Account, String)>(IMPORTED_QUEUE);
    // The other half of the cores stays free for the game.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for _ in 0..cores.div_ceil(2) {
        let found = found.clone();
        let to_store = to_store.clone();
        std::thread::spawn(move || check_imported_passwords(&found, &to_store));
    }
    tokio::spawn(async move {
        while let Ok((account, hash)) = new_hashes.recv_async().await {
            if let Err(error) = store.replace_hash(account.id, &account.password_hash, &hash).await {
                tracing::warn!("{:?} keeps its imported password hash for now: {error}", account.name);
            }
        }
        _ = store.close().await;
    });
    to_workers
}

fn check_imported_passwords(
    found: &flume::Receiver<(Account, Password, Reply)>,
    to_store: &flume::Sender<(Account, String)>,
) {
    for (account, password, reply) in found.iter().filter(|(.., reply)| !reply.is_closed()) {
        let outcome = judge(&mut Verifier::default(), &account, &password);
        let is_accepted = outcome.is_ok();
        _ = reply.send(outcome);
        // If the new hash is not made or not stored, the old one goes on working and the next login tries again.
        if is_accepted && let Ok(hash) = passwords::hash(&password) {
            _ = to_store.try_send((account, hash));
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
