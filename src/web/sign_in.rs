//! Signing in, up and out.

use std::time::{Duration, Instant};

use askama::Template;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use devias_protocol::{LoginResult, Name, Password};
use devias_world::host::Credentials;
use devias_world::{Role, Text, text};
use serde::Deserialize;
use tokio::time::timeout;

use super::layout::{Layout, Problem};
use super::session::{Browser, Posted};
use super::{Face, Shared, Site};
use crate::passwords;
use crate::store::{NewAccount, parse_account_name};

const SHORTEST_PASSWORD: usize = 6;
/// The longest wait in a queue. It leaves time to say why before the request runs out.
const LONGEST_WAIT: Duration = Duration::from_secs(15);
const LONGEST_NEXT: usize = 200;

/// What the template `sign-in-forms.html` needs.
pub(super) struct SignInForms<'a> {
    pub name: &'a str,
    /// The page to go on to. It is empty for the usual one.
    pub next: &'a str,
    pub allows_sign_up: bool,
}

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignInPage<'a> {
    layout: Layout,
    forms: SignInForms<'a>,
    refusal: Option<Refusal>,
}

#[derive(Template)]
#[template(path = "sign-up.html")]
struct SignUpPage<'a> {
    layout: Layout,
    forms: SignInForms<'a>,
    refusal: Option<Refusal>,
}

/// Why a form did nothing. The form is shown again, with these words.
pub(super) struct Refusal {
    pub status: StatusCode,
    pub words: Text,
}

impl Refusal {
    fn new(status: StatusCode, words: Text) -> Refusal {
        Refusal { status, words }
    }

    pub fn wrong(words: Text) -> Refusal {
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, words)
    }

    fn busy() -> Refusal {
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, text!("site.busy"))
    }

    fn crowded_out() -> Refusal {
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, text!("site.crowded_out"))
    }
}

impl From<Duration> for Refusal {
    fn from(wait: Duration) -> Refusal {
        let minutes = wait.as_secs().div_ceil(60).max(1);
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, text!("site.too_many_attempts", minutes = minutes))
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Refusal {
        tracing::error!("the site cannot carry out a form: {error:#}");
        Refusal::busy()
    }
}

impl From<sqlx::Error> for Refusal {
    fn from(error: sqlx::Error) -> Refusal {
        anyhow::Error::from(error).into()
    }
}

/// Returns `next` if it is a page of this site, and otherwise nothing. Browsers take `//host` for another site, read a
/// backslash as a slash and skip tabs, so only plain characters pass.
fn own_page(next: &str) -> &str {
    let is_plain = next.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.~?=&%+".contains(&byte));
    let is_own = is_plain && next.starts_with('/') && !next.contains("//") && next.len() <= LONGEST_NEXT;
    if is_own { next } else { "" }
}

/// Sends a visitor to sign in first, and from there back to the page that was asked for.
pub(super) fn first(asked: &Uri) -> Response {
    let next = own_page(asked.path_and_query().map_or("", |page| page.as_str()));
    // Of the characters that `own_page` lets through, only these three have a meaning inside a query's value.
    let next = next.replace('%', "%25").replace('&', "%26").replace('+', "%2B");
    Redirect::to(&format!("/sign-in?next={next}")).into_response()
}

/// Reads the fields `password` and `again`.
pub(super) fn new_password(form: &Posted) -> Result<Password, Refusal> {
    let password = passwords::parse(form.field("password")).ok();
    let password = password.filter(|password| password.as_bytes().len() >= SHORTEST_PASSWORD);
    let password = password.ok_or_else(|| Refusal::wrong(text!("site.bad_password")))?;
    if form.field("password") != form.field("again") {
        return Err(Refusal::wrong(text!("site.passwords_differ")));
    }
    Ok(password)
}

fn status_of(refusal: Option<&Refusal>) -> StatusCode {
    refusal.map_or(StatusCode::OK, |refusal| refusal.status)
}

impl Site {
    /// Returns where a visitor goes after signing in.
    pub(super) fn landing(&self, next: &str) -> String {
        match (own_page(next), self.face) {
            ("", Face::Admins) => "/".into(),
            ("", Face::Players) => {
                self.game().site_menu().first().map_or("/account".into(), |(id, _)| format!("/play/{}", id.0))
            }
            (next, _) => next.into(),
        }
    }

    pub(super) fn sign_in_forms<'a>(&self, name: &'a str, next: &'a str) -> SignInForms<'a> {
        SignInForms { name, next: own_page(next), allows_sign_up: self.allows_sign_up }
    }

    fn sign_in_page(
        &self,
        browser: &Browser,
        forms: SignInForms,
        refusal: Option<Refusal>,
    ) -> Result<Response, Problem> {
        let layout = self.layout(browser, "/sign-in");
        self.respond(browser, status_of(refusal.as_ref()), SignInPage { layout, forms, refusal })
    }

    fn sign_up_page(
        &self,
        browser: &Browser,
        forms: SignInForms,
        refusal: Option<Refusal>,
    ) -> Result<Response, Problem> {
        let layout = self.layout(browser, "");
        self.respond(browser, status_of(refusal.as_ref()), SignUpPage { layout, forms, refusal })
    }

    /// Returns the forms as they were filled in, without their secrets.
    fn as_sent<'a>(&self, form: &'a Posted) -> SignInForms<'a> {
        self.sign_in_forms(form.field("account"), form.field("next"))
    }

    async fn admit(&self, form: &Posted, credentials: Credentials) -> Result<Response, Problem> {
        let token = self.begin_session(&form.browser, credentials).await?;
        Ok((self.set_cookie(&token), Redirect::to(&self.landing(form.field("next")))).into_response())
    }

    /// Waits for its turn among the guesses. Returns `None` if the account and the password do not match.
    pub(super) async fn try_password(
        &self,
        browser: &Browser,
        name: &str,
        password: &str,
    ) -> Result<Option<Credentials>, Refusal> {
        let Some((name, password)) = parse_account_name(name).ok().zip(Password::new(password)) else {
            return Ok(None);
        };
        let checked = self.gateway.check_password(&self.guesses, browser.network, name, password);
        match timeout(LONGEST_WAIT, checked).await.map_err(|_| Refusal::crowded_out())? {
            Ok(credentials) => Ok(Some(credentials)),
            Err(LoginResult::WrongPassword | LoginResult::UnknownAccount) => Ok(None),
            Err(LoginResult::Banned) => {
                // Only the right password gets this answer, so nobody else reads the reason.
                let ban = self.store.lock().await.account(name).await?.and_then(|account| account.ban);
                let words = ban.map_or(text!("site.banned"), |ban| self.explain(text!("site.banned"), &ban));
                Err(Refusal::new(StatusCode::FORBIDDEN, words))
            }
            Err(_) => Err(Refusal::busy()),
        }
    }

    async fn check_password(&self, form: &Posted) -> Result<Credentials, Refusal> {
        let credentials =
            self.try_password(&form.browser, form.field("account").trim(), form.field("password")).await?;
        let credentials = credentials.ok_or_else(|| Refusal::wrong(text!("site.wrong_login")))?;
        if self.face == Face::Admins && credentials.role != Role::Admin {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "The console is for admin accounts only.".into(),
            ));
        }
        Ok(credentials)
    }

    async fn check_code(&self, form: &Posted) -> Result<Credentials, Refusal> {
        let turn = self.guesses.turn_for_code(form.browser.network);
        let turn = timeout(LONGEST_WAIT, turn).await.map_err(|_| Refusal::crowded_out())?;
        let account =
            self.store.lock().await.use_sign_in_code(form.field("code"), jiff::Timestamp::now()).await?;
        account.ok_or_else(|| {
            turn.was_wrong();
            Refusal::wrong(text!("site.wrong_code"))
        })
    }

    pub(super) async fn hash(&self, password: Password) -> Result<String, Refusal> {
        let _turn = timeout(LONGEST_WAIT, self.hashing.lock()).await.map_err(|_| Refusal::busy())?;
        let hashing = tokio::task::spawn_blocking(move || passwords::hash(&password));
        Ok(hashing.await.map_err(anyhow::Error::from)??)
    }

    /// Takes one of the address's sign-ups if the name is free.
    ///
    /// The answer tells whether a login name exists, so it always has a price. A free name costs a sign-up, and a taken one
    /// counts as a wrong guess. An address that has no sign-ups left gets the same refusal for both.
    async fn claim_sign_up(&self, browser: &Browser, name: Name) -> Result<(), Refusal> {
        let turn = self.guesses.turn_for_code(browser.network);
        let turn = timeout(LONGEST_WAIT, turn).await.map_err(|_| Refusal::crowded_out())?;
        if self.store.lock().await.account(name).await?.is_none() {
            return Ok(self.sign_ups.attempt(browser.network, Instant::now())?);
        }
        self.sign_ups.check(browser.network, Instant::now())?;
        turn.was_wrong();
        Err(name_taken())
    }

    async fn create_account(&self, form: &Posted) -> Result<Credentials, Refusal> {
        let name = parse_account_name(form.field("account").trim());
        let name = name.map_err(|_| Refusal::wrong(text!("site.bad_name")))?;
        let password = new_password(form)?;
        self.claim_sign_up(&form.browser, name).await?;
        let password_hash = self.hash(password).await?;
        let mut store = self.store.lock().await;
        // Someone else may have been quicker while the password was being hashed.
        if store.account(name).await?.is_some() {
            return Err(name_taken());
        }
        store
            .create_accounts(vec![NewAccount { name, password_hash, role: Role::Player, character: None }])
            .await?;
        let account = store.account(name).await?.ok_or_else(Refusal::busy)?;
        // A game client does not say which language its player reads, so the browser's becomes the account's.
        if let Some(language) = form.browser.asked_language {
            store.set_language(account.id, language).await?;
        }
        Ok(account.credentials())
    }
}

fn name_taken() -> Refusal {
    Refusal::wrong(text!("site.name_taken"))
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Onward {
    next: String,
}

pub(super) async fn page(
    State(site): Shared,
    Query(Onward { next }): Query<Onward>,
    browser: Browser,
) -> Result<Response, Problem> {
    match browser.account {
        Some(_) => Ok(Redirect::to(&site.landing(&next)).into_response()),
        None => site.sign_in_page(&browser, site.sign_in_forms("", &next), None),
    }
}

pub(super) async fn with_password(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    match site.check_password(&form).await {
        Ok(credentials) => site.admit(&form, credentials).await,
        Err(refusal) => site.sign_in_page(&form.browser, site.as_sent(&form), Some(refusal)),
    }
}

pub(super) async fn with_code(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    match site.check_code(&form).await {
        Ok(credentials) => site.admit(&form, credentials).await,
        Err(refusal) => site.sign_in_page(&form.browser, site.as_sent(&form), Some(refusal)),
    }
}

pub(super) async fn sign_up_page(
    State(site): Shared,
    Query(Onward { next }): Query<Onward>,
    browser: Browser,
) -> Result<Response, Problem> {
    if !site.allows_sign_up {
        return Err(Problem::NoSignUp);
    }
    site.sign_up_page(&browser, site.sign_in_forms("", &next), None)
}

pub(super) async fn sign_up(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    if !site.allows_sign_up {
        return Err(Problem::NoSignUp);
    }
    match site.create_account(&form).await {
        Ok(credentials) => site.admit(&form, credentials).await,
        Err(refusal) => site.sign_up_page(&form.browser, site.as_sent(&form), Some(refusal)),
    }
}

pub(super) async fn sign_out(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    let token = site.end_session(&form.browser.token).await?;
    Ok((site.set_cookie(&token), Redirect::to("/")).into_response())
}
