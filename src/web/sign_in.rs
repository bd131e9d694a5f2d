//! Signing in, up and out.

use std::time::{Duration, Instant};

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use devias_protocol::{LoginResult, Name, Password};
use devias_world::Role;
use devias_world::host::Credentials;

use tokio::time::timeout;

use super::layout::{Layout, Problem};
use super::session::{Browser, Posted};
use super::{Face, Shared, Site};
use crate::passwords;
use crate::store::{NewAccount, parse_account_name};

const SHORTEST_PASSWORD: usize = 6;
/// In a queue. It leaves time to say why before the request runs out.
const LONGEST_WAIT: Duration = Duration::from_secs(15);

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignInPage<'a> {
    layout: Layout,
    name: &'a str,
    refusal: &'a str,
    allows_sign_up: bool,
}

#[derive(Template)]
#[template(path = "sign-up.html")]
struct SignUpPage<'a> {
    layout: Layout,
    name: &'a str,
    refusal: &'a str,
}

struct Refusal(StatusCode, String);

fn busy() -> Refusal {
    Refusal(StatusCode::SERVICE_UNAVAILABLE, "The server is busy. Try again soon.".into())
}

fn crowded_out() -> Refusal {
    Refusal(StatusCode::TOO_MANY_REQUESTS, "Too many others are trying to sign in. Try again.".into())
}

fn wrong(words: &str) -> Refusal {
    Refusal(StatusCode::UNPROCESSABLE_ENTITY, words.into())
}

impl From<Duration> for Refusal {
    fn from(wait: Duration) -> Refusal {
        let minutes = wait.as_secs().div_ceil(60).max(1);
        Refusal(StatusCode::TOO_MANY_REQUESTS, format!("Too many attempts. Try again in {minutes} min."))
    }
}

impl Site {
    fn landing(&self) -> Redirect {
        if self.face == Face::Admins {
            return Redirect::to("/");
        }
        Redirect::to(
            &self.game().site_menu().first().map_or("/rankings".into(), |(id, _)| format!("/play/{}", id.0)),
        )
    }

    fn sign_in_page(
        &self,
        browser: &Browser,
        name: &str,
        Refusal(status, refusal): Refusal,
    ) -> Result<Response, Problem> {
        let layout = self.layout(browser, "/");
        let allows_sign_up = self.allows_sign_up;
        self.respond(browser, status, SignInPage { layout, name, refusal: &refusal, allows_sign_up })
    }

    fn sign_up_page(
        &self,
        browser: &Browser,
        name: &str,
        Refusal(status, refusal): Refusal,
    ) -> Result<Response, Problem> {
        self.respond(
            browser,
            status,
            SignUpPage { layout: self.layout(browser, ""), name, refusal: &refusal },
        )
    }

    async fn admit(&self, browser: &Browser, credentials: Credentials) -> Result<Response, Problem> {
        let token = self.begin_session(&browser.token, credentials).await?;
        Ok((self.set_cookie(&token), self.landing()).into_response())
    }

    async fn check_password(&self, form: &Posted) -> Result<Credentials, Refusal> {
        let unknown = || wrong("That account and password do not match.");
        let name = parse_account_name(form.field("account").trim()).map_err(|_| unknown())?;
        let password = Password::new(form.field("password")).ok_or_else(unknown)?;
        let checked = self.gateway.check_password(&self.guesses, form.browser.network, name, password);
        let outcome = timeout(LONGEST_WAIT, checked).await.map_err(|_| crowded_out())?;
        if matches!(outcome, Err(LoginResult::WrongPassword | LoginResult::UnknownAccount)) {
            return Err(unknown());
        }

        if self.face == Face::Admins && outcome.is_ok_and(|credentials| credentials.role != Role::Admin) {
            return Err(Refusal(StatusCode::FORBIDDEN, "The console is for admin accounts only.".into()));
        }
        outcome.map_err(|refusal| match refusal {
            LoginResult::Banned => Refusal(StatusCode::FORBIDDEN, "This account is banned.".into()),
            _ => busy(),
        })
    }

    async fn check_code(&self, form: &Posted) -> Result<Credentials, Refusal> {
        let turn = self.guesses.turn_for_code(form.browser.network);
        let turn = timeout(LONGEST_WAIT, turn).await.map_err(|_| crowded_out())?;
        let account =
            self.store.lock().await.use_sign_in_code(form.field("code"), jiff::Timestamp::now()).await;
        let account = account
            .inspect_err(|error| tracing::error!("cannot look up a code: {error}"))
            .map_err(|_| busy())?;
        account.ok_or_else(|| {
            turn.was_wrong();
            wrong("That code is wrong, used or too old. Type /web in the game for another.")
        })
    }

    fn check_new_account(&self, form: &Posted) -> Result<(Name, Password), Refusal> {
        let name = parse_account_name(form.field("account").trim());
        let name = name.map_err(|_| wrong("A name is 1 to 10 letters, digits or underscores."))?;
        let password = passwords::parse(form.field("password")).ok();
        let password = password.filter(|password| password.as_bytes().len() >= SHORTEST_PASSWORD).ok_or_else(|| {
            wrong("A password is 6 to 20 characters, without accents, since the game client can send no others.")
        })?;
        if form.field("password") != form.field("again") {
            return Err(wrong("The two passwords differ."));
        }
        self.sign_ups.attempt(form.browser.network, Instant::now())?;
        Ok((name, password))
    }

    async fn create_account(
        &self,
        name: Name,
        password: Password,
    ) -> anyhow::Result<Result<Credentials, Refusal>> {
        let Ok(_turn) = timeout(LONGEST_WAIT, self.hashing.lock()).await else { return Ok(Err(busy())) };
        if self.store.lock().await.account(name).await?.is_some() {
            return Ok(Err(wrong("That name is taken.")));
        }
        let password_hash = tokio::task::spawn_blocking(move || passwords::hash(&password)).await??;
        let mut store = self.store.lock().await;
        store
            .create_accounts(vec![NewAccount { name, password_hash, role: Role::Player, character: None }])
            .await?;
        Ok(store.account(name).await?.map(|account| account.credentials()).ok_or_else(busy))
    }
}

pub(super) async fn front_page(State(site): Shared, browser: Browser) -> Result<Response, Problem> {
    match browser.account {
        Some(_) => Ok(site.landing().into_response()),
        None => site.sign_in_page(&browser, "", Refusal(StatusCode::OK, String::new())),
    }
}

pub(super) async fn with_password(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    match site.check_password(&form).await {
        Ok(account) => site.admit(&form.browser, account).await,
        Err(refusal) => site.sign_in_page(&form.browser, form.field("account"), refusal),
    }
}

pub(super) async fn with_code(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    match site.check_code(&form).await {
        Ok(account) => site.admit(&form.browser, account).await,
        Err(refusal) => site.sign_in_page(&form.browser, "", refusal),
    }
}

pub(super) async fn sign_up_page(State(site): Shared, browser: Browser) -> Result<Response, Problem> {
    if !site.allows_sign_up {
        return Err(Problem::NoSignUp);
    }
    site.sign_up_page(&browser, "", Refusal(StatusCode::OK, String::new()))
}

pub(super) async fn sign_up(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    if !site.allows_sign_up {
        return Err(Problem::NoSignUp);
    }
    let refusal = match site.check_new_account(&form) {
        Ok((name, password)) => match site.create_account(name, password).await? {
            Ok(credentials) => return site.admit(&form.browser, credentials).await,
            Err(refusal) => refusal,
        },
        Err(refusal) => refusal,
    };
    site.sign_up_page(&form.browser, form.field("account"), refusal)
}

pub(super) async fn sign_out(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    let token = site.end_session(&form.browser.token).await?;
    Ok((site.set_cookie(&token), Redirect::to("/")).into_response())
}
