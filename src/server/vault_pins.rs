//! Checking and changing vaults' PINs, away from the world and from its checkpoints.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use devias_protocol::{LoginResult, Password};
use devias_world::AccountId;
use devias_world::host::{Input, PinAction, PinAsker, PinOutcome, StoreReply};
use tokio::runtime::Handle;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::logins::Logins;
use super::{Inbox, Mail};
use crate::limit::network_of;
use crate::store::Store;

/// A request that has no outcome after this long is refused. A password may wait that long for its turn.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Serves the worlds' requests about PINs. A world has at most one open for each client.
#[derive(Clone)]
pub(super) struct VaultPins {
    store: Arc<Mutex<Store>>,
    logins: Logins,
    /// The server's own, so that waiting requests cost no world any time.
    runtime: Handle,
}

impl VaultPins {
    pub fn new(store: Store, logins: Logins) -> VaultPins {
        VaultPins { store: Arc::new(Mutex::new(store)), logins, runtime: Handle::current() }
    }

    /// Carries the action out for a client at this address, and sends the outcome to its world.
    pub fn serve(&self, inbox: Inbox, address: IpAddr, asker: PinAsker, action: PinAction) {
        let pins = self.clone();
        self.runtime.spawn(async move {
            let work = timeout(LONGEST_WAIT, pins.carry_out(address, asker.account, action));
            let outcome = work.await.context("it took too long").flatten().unwrap_or_else(|error| {
                tracing::warn!(
                    "a request about the vault PIN of account {} failed: {error}",
                    asker.account.0
                );
                PinOutcome::Failed
            });
            _ = inbox.send_async(Mail::Input(Input::Store(StoreReply::VaultPin(asker, outcome)))).await;
        });
    }

    async fn carry_out(&self, address: IpAddr, account: AccountId, action: PinAction) -> Result<PinOutcome> {
        if let PinAction::Set(_, password) | PinAction::Remove(password) = &action
            && !self.is_password(address, account, password.clone()).await?
        {
            return Ok(PinOutcome::WrongPassword);
        }
        let mut store = self.store.lock().await;
        Ok(match action {
            PinAction::Check { pin, at, limit } => store.check_vault_pin(account, pin, at, limit).await?,
            PinAction::Set(pin, _) => store.set_vault_pin(account, pin).await?,
            PinAction::Remove(_) => {
                store.remove_vault_pin(account, None).await.map(|_| PinOutcome::Removed)?
            }
        })
    }

    async fn is_password(&self, address: IpAddr, account: AccountId, password: Password) -> Result<bool> {
        let name = self.store.lock().await.login_name(account).await?;
        match self.logins.check_like_a_login(network_of(address), name, password).await {
            Ok(_) => Ok(true),
            Err(LoginResult::WrongPassword) => Ok(false),
            Err(other) => bail!("the password was answered with {other:?}"),
        }
    }
}
