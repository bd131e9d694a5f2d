//! The page from which corrections start: one account's characters, or all that have been deleted lately.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use devias_world::characters::Character;
use devias_world::host::AccountRecord;
use devias_world::{AccountId, GameData};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::store::undo::Person;
use crate::store::{DeletedCharacter, parse_account_name};
use crate::web::console::{Answer, Frame, Outcome};
use crate::web::layout::{Layout, Problem};
use crate::web::session::Browser;
use crate::web::{Shared, Site};

const LISTED: u16 = 100;

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Wanted {
    account: Option<i64>,
    /// The name of a character, or else of an account.
    name: String,
}

struct Shown {
    id: AccountId,
    name: String,
    record: AccountRecord,
}

#[derive(Template)]
#[template(path = "console/undo-overview.html")]
struct OverviewPage {
    layout: Layout,
    outcome: Option<Outcome>,
    name: String,
    account: Option<Shown>,
    deleted: Vec<DeletedCharacter>,
    /// The character that was asked for, if only a backup can bring it back.
    removed: Option<Person>,
    data: Arc<GameData>,
    zone: TimeZone,
}

impl OverviewPage {
    fn about(&self, character: &Character) -> String {
        let class = self.data.classes.get(character.class).map_or("", |class| &class.name);
        format!("Level {} {class}, {} Zen", character.level, character.zen)
    }

    fn time(&self, at: &Timestamp) -> String {
        self.zone.to_datetime(*at).strftime("%Y-%m-%d %H:%M").to_string()
    }
}

async fn account_called(site: &Site, name: &str) -> Result<Option<AccountId>, Problem> {
    let Ok(name) = parse_account_name(name) else { return Ok(None) };
    Ok(site.store.lock().await.account(name).await?.map(|account| account.id))
}

pub(super) async fn page(State(site): Shared, browser: Browser, Query(wanted): Query<Wanted>) -> Answer {
    let name = wanted.name.trim().to_owned();
    let person = site.store.lock().await.person_called(&name).await?;
    let id = match wanted.account.map(AccountId).or(person.map(|person| person.account)) {
        None => account_called(&site, &name).await?,
        id => id,
    };
    let mut store = site.store.lock().await;
    let mut account = None;
    if let Some(id) = id {
        let name = store.account_name(id).await?.ok_or(Problem::NotFound)?;
        account = Some(Shown { id, name, record: store.peek_at(id).await? });
    }
    let deleted = store.deleted_characters(id, LISTED).await?;
    drop(store);
    let is_kept =
        |person: &Person| deleted.iter().any(|kept| kept.copy.whole.record.character.id == person.id);
    let removed = person.filter(|person| person.is_deleted && !is_kept(person));
    let Frame { layout, outcome } = site.frame(&browser, "/undo");
    let data = site.game().data;
    site.show(
        &browser,
        OverviewPage { layout, outcome, name, account, deleted, removed, data, zone: site.zone.clone() },
    )
}
