//! Passing a page on to the site of the server that holds its account. Sessions are in the database that both share.

use std::net::SocketAddr;
use std::time::Duration;

use axum::body::Body;
use axum::http::{HeaderMap, Request, header, request};
use axum::response::Response;
use devias_world::AccountId;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use super::Site;
use super::session::Token;
use crate::store::Listing;

/// Marks a request that has been passed on, so that a wrong address makes no loop.
const RELAYED: &str = "x-devias-relayed";
const PATIENCE: Duration = Duration::from_secs(2);

impl Site {
    pub(super) async fn holder_of(&self, account: AccountId) -> sqlx::Result<Option<Listing>> {
        self.store.lock().await.holder_of(account).await
    }

    /// The holder's answer. `None` if the request is for this server to answer, also because the other does not.
    pub(super) async fn relay(
        &self,
        holder: Option<Listing>,
        (headers, token): (&HeaderMap, &Token),
        request: request::Builder,
        body: Body,
    ) -> Option<Response> {
        let holder =
            holder.filter(|holder| !self.gateway.runs(holder.channel) && !headers.contains_key(RELAYED))?;
        let site = holder.site?;
        let request = request
            .header(header::HOST, site.to_string())
            .header(header::COOKIE, token.as_cookies())
            .header(RELAYED, "1");
        let answer = tokio::time::timeout(PATIENCE, ask(site, request.body(body).ok()?)).await;
        let failure = |error: &anyhow::Error| {
            tracing::warn!("the site of channel {} at {site} does not answer: {error}", holder.channel.0)
        };
        answer.unwrap_or_else(|late| Err(late.into())).inspect_err(failure).ok()
    }
}

async fn ask(site: SocketAddr, request: Request<Body>) -> anyhow::Result<Response> {
    let socket = TcpStream::connect(site).await?;
    socket.set_nodelay(true)?;
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(socket)).await?;
    tokio::spawn(connection);
    Ok(sender.send_request(request).await?.map(Body::new))
}
