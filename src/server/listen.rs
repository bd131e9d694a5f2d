//! Accepting connections, within the limit for each address.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use devias_protocol::{Malformed, WireError};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::complaints::Complaints;
use crate::limit::network_of;

/// Why the server ended a connection.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Wire(#[from] WireError),
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error("wrong encryption keys: its login does not decrypt with Season 6's Xor32 key")]
    WrongXorKey,
    #[error("wrong client version {0:?}; this server takes 1.04d (10404) and MuMain (20404)")]
    WrongVersion(String),
    #[error("it did not log in within {} minutes", .0.as_secs() / 60)]
    NoLogin(Duration),
    #[error("it was silent for {} seconds", .0.as_secs())]
    Silent(Duration),
    #[error("it has no valid ticket for a chat room")]
    NoTicket,
    #[error("its address is banned")]
    BannedAddress,
    #[error("it does not read what it is sent")]
    NotReading,
    #[error("it distrusted one of our packets (report {0})")]
    Distrusted(u8),
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Fault {
        Fault::Wire(error.into())
    }
}

pub(super) fn bind(host: IpAddr, port: u16, flag: &str) -> Result<TcpListener> {
    const BACKLOG: u32 = 4096;
    let listen = || {
        let socket = if host.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
        // On Windows this option would let two servers share the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(SocketAddr::new(host, port))?;
        socket.listen(BACKLOG)
    };
    listen().with_context(|| format!("cannot listen on {host}:{port}; choose another port with {flag}"))
}

/// Counts open connections by address, over all ports.
#[derive(Clone)]
pub(super) struct AddressLimit {
    most: u32,
    open: Arc<Mutex<HashMap<IpAddr, u32>>>,
    complaints: Arc<Complaints>,
}

/// One place among the open connections of an address, until it is dropped.
struct Place(AddressLimit, IpAddr);

/// A connection's place in the count of its address.
#[derive(Clone)]
pub struct Admission(Arc<Mutex<Option<Place>>>);

impl Admission {
    /// Takes the connection out of the count.
    pub fn release(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

impl AddressLimit {
    pub fn new(most: u32) -> AddressLimit {
        AddressLimit { most, open: Arc::default(), complaints: Complaints::new().into() }
    }

    fn admit(&self, address: IpAddr) -> Option<Admission> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let count = open.entry(address).or_default();
        if *count >= self.most {
            return None;
        }
        *count += 1;
        Some(Admission(Arc::new(Mutex::new(Some(Place(self.clone(), address))))))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut open = self.0.open.lock().unwrap_or_else(PoisonError::into_inner);
        if *open.entry(self.1).and_modify(|count| *count -= 1).or_default() == 0 {
            open.remove(&self.1);
        }
    }
}

/// Serves each connection in a task of its own. One that ends in a fault gets one line in the log.
pub(super) async fn accept<F>(
    listener: TcpListener,
    limit: AddressLimit,
    mut serve: impl FnMut(TcpStream) -> F,
) where
    F: Future<Output = Result<(), Fault>> + Send + 'static,
{
    accept_with_admission(listener, limit, move |socket, _| serve(socket)).await
}

/// As [`accept`], for connections that may turn out not to count against their address.
pub(super) async fn accept_with_admission<F>(
    listener: TcpListener,
    limit: AddressLimit,
    mut serve: impl FnMut(TcpStream, Admission) -> F,
) where
    F: Future<Output = Result<(), Fault>> + Send + 'static,
{
    loop {
        let (socket, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                // Most likely the process is out of file descriptors, which trying again at once will not mend.
                tracing::error!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            }
        };
        let network = network_of(peer.ip());
        let most = limit.most;
        let complaints = limit.complaints.clone();
        let Some(admission) = limit.admit(network) else {
            let why = format_args!("its address has {most} connections open (see --max-per-address)");
            complaints.log(network, format_args!("refused {peer}: {why}"));
            continue;
        };
        _ = socket.set_nodelay(true);
        let served = serve(socket, admission.clone());
        tokio::spawn(async move {
            match served.await {
                // Clients quit by dropping the link all the time.
                Ok(()) | Err(Fault::Wire(WireError::Io(_))) => {}
                Err(fault) => complaints.log(network, format_args!("closed {peer}: {fault}")),
            }
            admission.release();
        });
    }
}
