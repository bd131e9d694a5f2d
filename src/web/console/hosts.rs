//! The names that the console answers to.
//!
//! Any site can point a name of its own at 127.0.0.1, and its scripts in an admin's browser could then read the console's
//! answers. Such a request has that name in its `Host` header.

use std::net::IpAddr;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::header;
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::Response;

use crate::web::connection::Socket;
use crate::web::{Shared, api_v1};

const REFUSAL: &str = "The console does not answer to this name. Open it as localhost or by its IP address, or add the \
                       name to admin_hosts in devias.toml (--admin-host).\n";

/// The port does not count, since a tunnel may have any.
fn is_own(host_header: &str, dialled: IpAddr, more: &[String]) -> bool {
    let Ok(authority) = host_header.parse::<Authority>() else { return false };
    let host = authority.host().trim_matches(['[', ']']);
    let is_own_address =
        |address: IpAddr| address.is_loopback() || address.is_unspecified() || address == dialled;
    host.parse().is_ok_and(is_own_address)
        || host.eq_ignore_ascii_case("localhost")
        || more.iter().any(|name| host.eq_ignore_ascii_case(name))
}

pub(in crate::web) async fn own_names_only(
    State(site): Shared,
    ConnectInfo(socket): ConnectInfo<Socket>,
    request: Request,
    next: Next,
) -> Response {
    // Browsers always send the header. Health checks that speak HTTP/1.0 do not.
    let mut hosts = request.headers().get_all(header::HOST).iter();
    if hosts.all(|host| host.to_str().is_ok_and(|host| is_own(host, socket.local, &site.admin_hosts))) {
        next.run(request).await
    } else {
        api_v1::refuse_host(request.uri().path(), REFUSAL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_own_names_are_localhost_the_dialled_address_and_those_of_the_setting() {
        let is_own = |host| is_own(host, [192, 0, 2, 7].into(), &["admin.example".into()]);
        for host in
            ["localhost", "LOCALHOST:9", "127.0.0.1:8081", "[::1]:8081", "192.0.2.7", "Admin.Example:443"]
        {
            assert!(is_own(host), "{host}");
        }
        for host in
            ["", "evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "192.0.2.8", "a b"]
        {
            assert!(!is_own(host), "{host}");
        }
    }
}
