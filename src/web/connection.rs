//! One browser's socket, and how long it may take over anything.

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::Extensions;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio_io_timeout::TimeoutStream;

use super::PATIENCE;
use super::layout::Problem;
use crate::server::Admission;

const LARGEST_HEAD: usize = 32 * 1024;
/// Left to itself, the system would hold megabytes for a client that does not read, and no write would have to wait.
const SEND_BUFFER: usize = 64 * 1024;

/// What a request knows of the connection that it came on.
#[derive(Clone)]
pub(super) struct Socket {
    /// Our own address, as the client dialled it.
    pub local: std::net::IpAddr,
    pub peer: std::net::IpAddr,
    pub admission: Admission,
    /// Its place among the connections of an API token, once it has shown one.
    pub token_place: Arc<OnceLock<OwnedSemaphorePermit>>,
}

impl Socket {
    /// Finds it among a request's extensions.
    pub fn of(extensions: &Extensions) -> Result<&Socket, Problem> {
        extensions.get::<ConnectInfo<Socket>>().map(|info| &info.0).ok_or(Problem::Unavailable)
    }
}

/// Answers one connection until it ends. Browsers drop theirs all the time, so that is not worth a log line.
pub async fn serve(socket: TcpStream, admission: Admission, site: Router) {
    _ = try_to_serve(socket, admission, site).await;
}

async fn try_to_serve(socket: TcpStream, admission: Admission, site: Router) -> anyhow::Result<()> {
    let local = socket.local_addr()?.ip().to_canonical();
    let about = Socket { local, peer: socket.peer_addr()?.ip(), admission, token_place: Arc::default() };
    SockRef::from(&socket).set_send_buffer_size(SEND_BUFFER)?;
    // This also notices unread output that is too little to fill the buffer, such as a quiet page's.
    #[cfg(target_os = "linux")]
    SockRef::from(&socket).set_tcp_user_timeout(Some(PATIENCE))?;
    let mut socket = TimeoutStream::new(socket);
    socket.set_write_timeout(Some(PATIENCE));

    let service = tower::Layer::layer(&axum::Extension(ConnectInfo(about)), site);
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(LARGEST_HEAD);
    Ok(http.serve_connection(TokioIo::new(Box::pin(socket)), TowerToHyperService::new(service)).await?)
}
