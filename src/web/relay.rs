//! Passing a page on to the site of the process that holds its account.
//!
//! The two speak plain HTTP, so the session's cookie stays behind. In its place goes a pass, which the first site leaves
//! in the database that both share. It works once, for that request alone, and for a few seconds.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequest, Request};
use axum::http::header;
use axum::response::Response;
use devias_world::AccountId;
use hyper_util::rt::TokioIo;
use sha2::{Digest, Sha256};
use tokio::net::TcpStream;

use super::Site;
use super::connection::Socket;
use super::layout::Problem;
use super::session::SessionKey;
use crate::store::{Account, Listing};

const PASS: &str = "x-devias-pass";
const PATIENCE: Duration = Duration::from_secs(2);

/// What the database knows a pass by. Neither a header nor a path can hold a line break.
fn hash_of(pass: &str, path: &str, body: &str) -> String {
    hex::encode(Sha256::digest([pass, path, body].join("\n")))
}

impl Site {
    pub(super) async fn holder_of(&self, account: AccountId) -> sqlx::Result<Option<Listing>> {
        self.store.lock().await.holder_of(account).await
    }

    /// The holder's answer. `None` if the request is for this server to answer, also because the other does not.
    pub(super) async fn relay(
        &self,
        holder: Option<Listing>,
        session: &SessionKey,
        path: &str,
        body: &str,
    ) -> Option<Response> {
        let holder = holder.filter(|holder| !self.gateway.runs(holder.channel))?;
        let site = holder.site?;
        let answer = self.pass_on(site, session, path, body).await;
        let failure = |error: &anyhow::Error| {
            tracing::warn!("cannot pass a page on to channel {} at {site}: {error}", holder.channel.0)
        };
        answer.inspect_err(failure).ok()
    }

    async fn pass_on(
        &self,
        site: SocketAddr,
        session: &SessionKey,
        path: &str,
        body: &str,
    ) -> anyhow::Result<Response> {
        let pass = hex::encode(rand::random::<[u8; 32]>());
        self.store.lock().await.add_relay_pass(&hash_of(&pass, path, body), &session.0).await?;
        let request = Request::post(path).header(header::HOST, site.to_string()).header(PASS, pass);
        tokio::time::timeout(PATIENCE, ask(site, request.body(Body::from(body.to_owned()))?)).await?
    }
}

async fn ask(site: SocketAddr, request: Request) -> anyhow::Result<Response> {
    let socket = TcpStream::connect(site).await?;
    socket.set_nodelay(true)?;
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(socket)).await?;
    tokio::spawn(connection);
    Ok(sender.send_request(request).await?.map(Body::new))
}

/// A request that another site has passed on, with the session that its pass stood for.
pub(super) struct Relayed {
    pub session: SessionKey,
    pub account: Account,
    pub body: String,
}

impl FromRequest<Arc<Site>> for Relayed {
    type Rejection = Problem;

    async fn from_request(request: Request, site: &Arc<Site>) -> Result<Relayed, Problem> {
        let pass = request.headers().get(PASS).and_then(|pass| pass.to_str().ok());
        let pass = pass.ok_or(Problem::SignedOut)?.to_owned();
        let path = request.uri().path().to_owned();
        let socket = Socket::of(request.extensions())?.clone();
        let body = String::from_request(request, site).await.map_err(|_| Problem::UnreadableForm)?;
        let session = site.store.lock().await.use_relay_pass(&hash_of(&pass, &path, &body)).await?;
        let session = SessionKey(session.ok_or(Problem::SignedOut)?);
        let account = site.account_of(&session).await?.ok_or(Problem::SignedOut)?;
        // All of the other site's visitors come from its address, and it has counted each by their own.
        socket.admission.release();
        Ok(Relayed { session, account, body })
    }
}
