//! A player's own page: display name, password, language, sessions, characters and waiting deliveries.

use std::time::Instant;

use askama::Template;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use devias_protocol::{Name, Zen};
use devias_world::characters::Character;
use devias_world::host::{AccountRecord, Delivery};
use devias_world::{GameData, Role, Text, text};
use jiff::Timestamp;
use serde::Deserialize;

use super::layout::{Layout, Problem};
use super::session::{Browser, Posted};
use super::sign_in::{self, Refusal};
use super::wording::{self, Time};
use super::{Shared, Site, devices};
use crate::store::{Account, WebSession};

const MOST_DELIVERIES_LISTED: usize = 50;

/// The parts of the page that have forms. Each is also its `id` there.
const NAME: &str = "name";
const PASSWORD: &str = "password";
const LANGUAGE: &str = "language";
const SESSIONS: &str = "sessions";

struct Session {
    id: String,
    is_this_one: bool,
    device: Text,
    address: String,
    began: Option<Time>,
}

struct Hero {
    name: Name,
    class: String,
    level: u16,
    master_level: u16,
    map: String,
    zen: Zen,
}

struct Parcel {
    note: Text,
    /// It is `None` if any of the account's characters can take it.
    receiver: Option<Name>,
    contents: Vec<Text>,
}

/// What came of a form, and the part of the page that says so.
#[derive(Default)]
struct Outcome<'a> {
    part: &'a str,
    /// It is `None` if the form did its work.
    refusal: Option<Refusal>,
    /// A display name that was refused, to show in its box again.
    typed_name: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage<'a> {
    layout: Layout,
    login: &'a str,
    /// What the account is told of its mute, if it has one.
    mute: Option<Text>,
    known_as: Name,
    display_name: &'a str,
    outcome: Outcome<'a>,
    sessions: Vec<Session>,
    heroes: Vec<Hero>,
    vault_zen: Zen,
    vault_items: usize,
    parcels: Vec<Parcel>,
    parcels_left_out: usize,
    zone: &'a str,
}

fn characters(record: &AccountRecord) -> impl Iterator<Item = &Character> {
    record.characters.iter().map(|own| &own.character)
}

fn hero(character: &Character, data: &GameData) -> Hero {
    Hero {
        name: character.name,
        class: data.classes.get(character.class).map(|class| class.name.clone()).unwrap_or_default(),
        level: character.level,
        master_level: character.mastery.level,
        map: data.maps.get(character.map).map(|map| map.name.clone()).unwrap_or_default(),
        zen: character.zen,
    }
}

fn parcel(delivery: &Delivery, record: &AccountRecord, data: &GameData) -> Parcel {
    let goods = &delivery.goods;
    let mut contents: Vec<_> = goods.items.iter().map(|item| wording::item(data, item.state)).collect();
    contents = contents
        .chunk_by(|one, next| one == next)
        .map(|alike| match alike.len() {
            1 => alike[0].clone(),
            count => Text::join([count.to_string().into(), alike[0].clone()], " × "),
        })
        .collect();
    contents.extend((goods.zen.0 > 0).then(|| text!("site.zen", zen = goods.zen)));
    let receiver = characters(record).find(|character| Some(character.id) == delivery.to.character);
    Parcel { note: delivery.note.clone(), receiver: receiver.map(|it| it.name), contents }
}

impl Site {
    async fn sessions_of(&self, browser: &Browser, account: &Account) -> sqlx::Result<Vec<Session>> {
        let own = browser.token.session(self.face).0;
        let describe = |WebSession { token_hash, origin }| Session {
            is_this_one: token_hash == own,
            id: token_hash,
            device: origin
                .as_ref()
                .map_or(text!("site.some_browser"), |origin| devices::as_text(&origin.device)),
            began: origin.as_ref().map(|origin| Time::new(origin.began, &self.zone)),
            address: origin.map(|origin| origin.address).unwrap_or_default(),
        };
        let sessions = self.store.lock().await.web_sessions_of(account, Timestamp::now()).await?;
        Ok(sessions.into_iter().map(describe).collect())
    }

    async fn account_page(
        &self,
        browser: &Browser,
        account: &Account,
        outcome: Outcome<'_>,
    ) -> Result<Response, Problem> {
        let record = self.store.lock().await.peek_at(account.id).await?;
        let data = self.game().data;
        let highest = characters(&record).min_by_key(|it| (std::cmp::Reverse(it.level), it.slot));
        let listed = record.deliveries.iter().take(MOST_DELIVERIES_LISTED);
        let status = outcome.refusal.as_ref().map_or(StatusCode::OK, |refusal| refusal.status);
        let page = AccountPage {
            layout: self.layout(browser, "/account"),
            login: &account.name,
            mute: account.mute.as_ref().map(|mute| self.explain(text!("moderation.you_are_muted"), mute)),
            known_as: record.display_name.or(highest.map(|it| it.name)).unwrap_or(account.id.guest_name()),
            display_name: outcome
                .typed_name
                .or(record.display_name.as_ref().map(Name::as_str))
                .unwrap_or_default(),
            outcome,
            sessions: self.sessions_of(browser, account).await?,
            heroes: characters(&record).map(|character| hero(character, &data)).collect(),
            vault_zen: record.vault.zen,
            vault_items: record.vault.items.len(),
            parcels: listed.map(|delivery| parcel(delivery, &record, &data)).collect(),
            parcels_left_out: record.deliveries.len().saturating_sub(MOST_DELIVERIES_LISTED),
            zone: wording::zone_name(&self.zone),
        };
        self.respond(browser, status, page)
    }

    /// Returns `None` for an empty box, which removes the display name.
    fn check_display_name(
        &self,
        typed: &str,
        account: &Account,
        record: &AccountRecord,
    ) -> Result<Option<Name>, Refusal> {
        if typed.is_empty() {
            return Ok(None);
        }
        let name = Name::new(typed).filter(|name| Character::is_valid_name(*name));
        let name = name.ok_or_else(|| Refusal::wrong(text!("site.bad_display_name")))?;
        if account.role == Role::Player && self.game().data.is_reserved_name(name) {
            return Err(Refusal::wrong(text!("site.name_is_reserved")));
        }
        let is_public_anyway = characters(record).any(|own| own.name.lowercase() == name.lowercase());
        if typed.eq_ignore_ascii_case(&account.name) && !is_public_anyway {
            return Err(Refusal::wrong(text!("site.name_is_login")));
        }
        Ok(Some(name))
    }

    async fn rename(&self, typed: &str, account: &Account) -> Result<(), Refusal> {
        let record = self.store.lock().await.peek_at(account.id).await?;
        let name = self.check_display_name(typed, account, &record)?;
        if name == record.display_name {
            return Ok(());
        }
        self.renamings.attempt(account.id, Instant::now())?;
        if !self.store.lock().await.set_display_name(account.id, name).await? {
            return Err(Refusal::wrong(text!("site.name_is_anothers")));
        }
        Ok(())
    }

    /// Returns the answer, which keeps this browser signed in.
    async fn change_password(&self, form: &Posted, account: &Account) -> Result<Response, Refusal> {
        let password = sign_in::new_password(form)?;
        let proved = self.try_password(&form.browser, &account.name, form.field("old")).await?;
        let proved = proved.ok_or_else(|| Refusal::wrong(text!("site.wrong_present_password")))?;
        let hash = self.hash(password).await?;
        let credentials = self.store.lock().await.change_password(proved, &hash).await?;
        let credentials =
            credentials.ok_or_else(|| Refusal::wrong(text!("site.password_changed_elsewhere")))?;
        // The cookie is a new one, in case a thief has copied this very session.
        let token = self.begin_session(&form.browser, credentials).await?;
        Ok((self.set_cookie(&token), done(PASSWORD)).into_response())
    }
}

/// Goes back to a part of the page, which then says that its form did its work.
fn done(part: &str) -> Redirect {
    Redirect::to(&format!("/account?done={part}#{part}"))
}

fn signed_out() -> Response {
    sign_in::first(&Uri::from_static("/account"))
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Done {
    done: String,
}

pub(super) async fn page(
    State(site): Shared,
    Query(query): Query<Done>,
    browser: Browser,
) -> Result<Response, Problem> {
    let Some(account) = &browser.account else { return Ok(signed_out()) };
    site.account_page(&browser, account, Outcome { part: &query.done, ..Outcome::default() }).await
}

pub(super) async fn set_name(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    let Some(account) = &form.browser.account else { return Ok(signed_out()) };
    let typed = form.field("name").trim();
    let Err(refusal) = site.rename(typed, account).await else { return Ok(done(NAME).into_response()) };
    let outcome = Outcome { part: NAME, refusal: Some(refusal), typed_name: Some(typed) };
    site.account_page(&form.browser, account, outcome).await
}

pub(super) async fn set_password(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    let Some(account) = &form.browser.account else { return Ok(signed_out()) };
    match site.change_password(&form, account).await {
        Ok(answer) => Ok(answer),
        Err(refusal) => {
            let outcome = Outcome { part: PASSWORD, refusal: Some(refusal), typed_name: None };
            site.account_page(&form.browser, account, outcome).await
        }
    }
}

pub(super) async fn set_language(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    let Some(account) = &form.browser.account else { return Ok(signed_out()) };
    let Some(language) = form.browser.texts.find_language(form.field("language")) else {
        let refusal = Some(Refusal::wrong(text!("site.no_such_language")));
        let outcome = Outcome { part: LANGUAGE, refusal, typed_name: None };
        return site.account_page(&form.browser, account, outcome).await;
    };
    site.store.lock().await.set_language(account.id, language).await?;
    Ok(done(LANGUAGE).into_response())
}

/// The field `session` is one session's id, or `others`.
pub(super) async fn end_sessions(State(site): Shared, form: Posted) -> Result<Response, Problem> {
    let Some(account) = &form.browser.account else { return Ok(signed_out()) };
    let mut store = site.store.lock().await;
    match form.field("session") {
        "others" => {
            store.end_other_web_sessions(account.id, &form.browser.token.session(site.face).0).await?
        }
        one => store.end_own_web_session(account.id, one).await?,
    }
    Ok(done(SESSIONS).into_response())
}
