//! Who is asking, and whether a form really came from our page.
//!
//! Every browser gets a random token in a cookie, and a new one when it signs in. Forms carry a value derived from
//! it, which no other site can read or work out.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{Extensions, HeaderMap, HeaderName, header};
use cookie::{Cookie, SameSite};
use devias_world::host::Credentials;
use devias_world::{Language, Role, Texts};
use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::connection::Socket;
use super::layout::Problem;
use super::{Face, Site, devices};
use crate::limit::network_of;
use crate::store::{Account, LoginPlace, SessionOrigin};

const PLAIN_COOKIE: &str = "devias";
/// The prefix keeps a neighbouring host from planting one, but needs HTTPS.
const SECURE_COOKIE: &str = "__Host-devias";

#[derive(Clone)]
pub(super) struct Token(String);

impl PartialEq for Token {
    fn eq(&self, other: &Token) -> bool {
        self.0.as_bytes().ct_eq(other.0.as_bytes()).into()
    }
}

impl Token {
    fn new() -> Token {
        Token(hex::encode(rand::random::<[u8; 32]>()))
    }

    fn derive(&self, purpose: &str) -> String {
        hex::encode(Sha256::new().chain_update(purpose).chain_update(&self.0).finalize())
    }

    pub fn for_forms(&self) -> String {
        self.derive("form")
    }

    /// Browsers send a cookie to every port of a host, so one site's session must mean nothing to the other.
    pub fn session(&self, face: Face) -> SessionKey {
        SessionKey(self.derive(if face == Face::Admins { "console" } else { "store" }))
    }
}

/// What the store knows a session by. The cookie cannot be worked out from it.
pub(super) struct SessionKey(pub String);

pub(super) struct Browser {
    pub token: Token,
    pub account: Option<Account>,
    pub address: IpAddr,
    /// What limits count the address as.
    pub network: IpAddr,
    /// Words such as "Firefox on Android".
    pub device: String,
    /// The best of the server's languages for the browser itself, if it asks for any.
    pub asked_language: Option<Language>,
    /// The texts in the language that the visitor reads.
    pub texts: Texts,
}

impl Site {
    fn cookie_name(&self) -> &'static str {
        match self.face {
            Face::Admins => "devias-console",
            Face::Players if self.is_https => SECURE_COOKIE,
            Face::Players => PLAIN_COOKIE,
        }
    }

    fn session_length(&self) -> SignedDuration {
        SignedDuration::from_hours(if self.face == Face::Admins { 12 } else { 14 * 24 })
    }

    pub(super) fn set_cookie(&self, token: &Token) -> [(HeaderName, String); 1] {
        let cookie = Cookie::build((self.cookie_name(), token.0.as_str()))
            .path("/")
            .http_only(true)
            .secure(self.is_https)
            .same_site(SameSite::Lax)
            .max_age(cookie::time::Duration::seconds(self.session_length().as_secs()));
        [(header::SET_COOKIE, cookie.to_string())]
    }

    /// Returns the token that a request comes with.
    pub(super) fn token_in(&self, headers: &HeaderMap) -> Option<Token> {
        self.token_in_header(headers, header::COOKIE)
    }

    /// Returns the token that an answer gives.
    pub(super) fn token_given_by(&self, headers: &HeaderMap) -> Option<Token> {
        self.token_in_header(headers, header::SET_COOKIE)
    }

    fn token_in_header(&self, headers: &HeaderMap, name: HeaderName) -> Option<Token> {
        let lines = headers.get_all(name).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let ours = lines
            .flat_map(Cookie::split_parse)
            .flatten()
            .find(|cookie| cookie.name() == self.cookie_name())?;
        hex::decode(ours.value()).is_ok_and(|bytes| bytes.len() == 32).then(|| Token(ours.value().into()))
    }

    /// Returns the visitor's address, which behind a proxy is not the socket's.
    pub(super) fn address_of(&self, headers: &HeaderMap, extensions: &Extensions) -> Result<IpAddr, Problem> {
        let peer = Socket::of(extensions)?.peer;
        Ok(forwarded_for(headers).filter(|_| self.is_behind_proxy).unwrap_or(peer))
    }

    pub(super) async fn account_of(&self, session: &SessionKey) -> sqlx::Result<Option<Account>> {
        let account = self.store.lock().await.web_session(&session.0, Timestamp::now()).await?;
        Ok(account.filter(|account| self.face == Face::Players || account.role == Role::Admin))
    }

    /// Ends the browser's session, if it has one, and begins another. Returns the token to use from now on.
    pub(super) async fn begin_session(
        &self,
        browser: &Browser,
        credentials: Credentials,
    ) -> sqlx::Result<Token> {
        let token = self.end_session(&browser.token).await?;
        let place = if self.face == Face::Admins { devices::IN_CONSOLE } else { "" };
        let addresses = &self.gateway.control.addresses;
        let origin = SessionOrigin {
            began: Timestamp::now(),
            device: format!("{}{place}", browser.device),
            address: if addresses.days_kept > 0 { browser.network.to_string() } else { String::new() },
        };
        let expires = origin.began + self.session_length();
        let session = token.session(self.face);
        self.store.lock().await.begin_web_session(&session.0, credentials, &origin, expires).await?;
        let place = if self.face == Face::Admins { LoginPlace::Console } else { LoginPlace::Site };
        addresses.record_login(credentials.account, place, browser.address);
        Ok(token)
    }

    /// Returns the token to use from now on.
    pub(super) async fn end_session(&self, old: &Token) -> sqlx::Result<Token> {
        self.store.lock().await.end_web_session(&old.session(self.face).0).await.map(|()| Token::new())
    }
}

/// The last entry is our own proxy's; the others are whatever the sender claims.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let line = String::from_utf8_lossy(headers.get_all("x-forwarded-for").iter().next_back()?.as_bytes());
    let entry = line.rsplit(',').next()?.trim();
    // Some proxies add the port, and with or without it some put brackets round IPv6.
    let with_port = entry.parse::<SocketAddr>().map(|address| address.ip());
    with_port.or_else(|_| entry.trim_matches(['[', ']']).parse()).ok()
}

impl FromRequestParts<Arc<Site>> for Browser {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Browser, Problem> {
        let address = site.address_of(&parts.headers, &parts.extensions)?;
        let (account, token) = match site.token_in(&parts.headers) {
            Some(token) => (site.account_of(&token.session(site.face)).await?, token),
            None => (None, Token::new()),
        };
        let user_agent = parts.headers.get(header::USER_AGENT).and_then(|agent| agent.to_str().ok());
        let device = devices::describe(user_agent.unwrap_or_default());
        let asked_language = site.language_asked_in(&parts.headers);
        let texts = site.texts_for(account.as_ref(), asked_language);
        Ok(Browser { token, account, address, network: network_of(address), device, asked_language, texts })
    }
}

/// A form that one of our own pages sent. Every `POST` takes one.
pub(super) struct Posted {
    pub browser: Browser,
    pub path: String,
    pub fields: Vec<(String, String)>,
}

impl Posted {
    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Empty if it is missing.
    pub fn field(&self, name: &'static str) -> &str {
        self.all(name).next().unwrap_or_default()
    }
}

impl FromRequest<Arc<Site>> for Posted {
    type Rejection = Problem;

    async fn from_request(request: Request, site: &Arc<Site>) -> Result<Posted, Problem> {
        let (mut parts, body) = request.into_parts();
        if parts.headers.get("sec-fetch-site").is_some_and(|from| from != "same-origin") {
            return Err(Problem::ForeignForm);
        }
        let browser = Browser::from_request_parts(&mut parts, site).await?;
        let path = parts.uri.path().to_owned();
        let form = axum::Form::from_request(Request::from_parts(parts, body), site).await;
        let posted = Posted { browser, path, fields: form.map_err(|_| Problem::UnreadableForm)?.0 };
        let is_ours = posted.field("form").as_bytes().ct_eq(posted.browser.token.for_forms().as_bytes());
        if is_ours.into() { Ok(posted) } else { Err(Problem::ForeignForm) }
    }
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    #[test]
    fn the_forwarded_address_is_read_with_a_port_and_in_brackets() {
        let read = |lines: &[&str]| {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append("x-forwarded-for", HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            forwarded_for(&headers).map(|address| address.to_string())
        };
        for line in ["203.0.113.5", "203.0.113.5:4711", "192.0.2.1,203.0.113.5:80 ", "ação, 203.0.113.5"] {
            assert_eq!(read(&["192.0.2.9", line]).as_deref(), Some("203.0.113.5"), "{line}");
        }
        for line in ["2001:db8::1", "[2001:db8::1]", "[2001:db8::1]:4711", "192.0.2.1, [2001:DB8:0::1]:1"] {
            assert_eq!(read(&[line]).as_deref(), Some("2001:db8::1"), "{line}");
        }
        assert_eq!([read(&[]), read(&["203.0.113.5, unknown"]), read(&[""])], [None, None, None]);
    }
}
