//! Accounts and their characters.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Redirect};
use devias_protocol::{ItemView, Name};
use devias_world::GameData;
use devias_world::host::{AccountRecord, CharacterRecord, Order, saved_bag_extensions, saved_vault_pages};
use devias_world::host::{RunningQuest, saved_gens, saved_side_quests};
use devias_world::items::{Item, PlacedItem};
use devias_world::saving::Recipient;
use devias_world::seed::{Complaint, Parser};
use serde::Deserialize;

use super::actions::{Action, perform};
use super::moderation::{Times, Whereabouts};
use super::{Answer, Frame, Outcome};
use crate::passwords;
use crate::store::history::WaitingPage;
use crate::store::{Account, ROLE_NAMES, parse_account_name};
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};
use crate::web::{Shared, Site};

/// How many accounts one page lists.
const LISTED: u16 = 50;
/// A gift has at most as many items as a bag has cells.
const MOST_PIECES: u8 = 64;
const WORN: [&str; 12] = [
    "weapon", "off hand", "helm", "armor", "pants", "gloves", "boots", "wings", "pet", "pendant", "ring",
    "ring",
];

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Search {
    q: String,
    /// It counts from 1.
    page: u16,
}

#[derive(Template)]
#[template(path = "console/accounts.html")]
struct AccountsPage {
    layout: Layout,
    outcome: Option<Outcome>,
    letters: String,
    found: Vec<(Account, String)>,
    page: u32,
    has_more: bool,
}

#[derive(Template)]
#[template(path = "console/account.html")]
struct AccountPage {
    layout: Layout,
    outcome: Option<Outcome>,
    account: Account,
    record: AccountRecord,
    waiting: WaitingPage,
    data: Arc<GameData>,
    times: Times,
    whereabouts: Whereabouts,
}

fn role(account: &Account) -> &'static str {
    ROLE_NAMES[account.role as usize].1
}

impl AccountPage {
    fn describe(&self, Item { state, .. }: &Item) -> String {
        self.data.items.write(&state.view())
    }

    /// Returns each role's name, and whether the account has that role.
    fn roles(&self) -> [(&'static str, bool); 3] {
        ROLE_NAMES.map(|(role, name)| (name, role == self.account.role))
    }

    fn vip_tiers(&self) -> Vec<&str> {
        devias_rates::vip::tier_names(&self.data)
    }

    fn vip_lines(&self) -> Vec<String> {
        let lines = devias_rates::vip::report(&self.record, jiff::Timestamp::now());
        lines.iter().map(|line| self.data.texts.render(line)).collect()
    }

    fn bag_extensions(&self, own: &CharacterRecord) -> u8 {
        saved_bag_extensions(&self.data, &self.record, own)
    }

    fn gens(&self, own: &CharacterRecord) -> Option<(devias_protocol::Family, u32)> {
        saved_gens(&self.record, &own.character)
    }

    /// Describes each running side quest with its kills.
    fn quests(&self, own: &CharacterRecord) -> Vec<String> {
        let describe = |quest: RunningQuest| {
            let kills = quest.kills.iter().map(|(monster, done, wanted)| {
                format!(" ({} {done} of {wanted})", self.data.monsters.name(*monster))
            });
            quest.name + &kills.collect::<String>()
        };
        saved_side_quests(&self.data, &self.record, &own.character).into_iter().map(describe).collect()
    }

    fn vault_pages(&self) -> u8 {
        saved_vault_pages(&self.data, &self.record, self.account.id)
    }

    fn place(&self, placed: &PlacedItem) -> &'static str {
        match placed.storage {
            devias_protocol::Storage::INVENTORY => WORN.get(usize::from(placed.slot.0)).unwrap_or(&"bag"),
            devias_protocol::Storage::VAULT => "vault",
            devias_protocol::Storage::PERSONAL_STORE => "personal store",
            _ => "in a window",
        }
    }

    fn about(&self, character: &devias_world::characters::Character) -> String {
        let class = self.data.classes.get(character.class).map_or("", |class| &class.name);
        let map = self.data.maps.get(character.map).map_or("", |map| &map.name);
        let master = match character.mastery.level {
            0 => String::new(),
            level => format!(" of master level {level}"),
        };
        format!(
            "Level {} {class}{master}, in {map} at {}, with {} Zen",
            character.level, character.tile, character.zen
        )
    }
}

impl Site {
    pub(super) async fn account_called(&self, name: &str) -> Result<Account, Problem> {
        let name = parse_account_name(name).map_err(|_| Problem::NotFound)?;
        self.store.lock().await.account(name).await?.ok_or(Problem::NotFound)
    }
}

/// Does the work on the account of this name, and returns to its page.
pub(super) async fn perform_on<F>(
    site: Arc<Site>,
    name: &str,
    form: Posted,
    work: impl FnOnce(Action, Account) -> F + Send + 'static,
) -> Answer
where
    F: Future<Output = Result<Outcome, Problem>> + Send,
{
    let account = site.account_called(name).await?;
    let page = format!("/accounts/{}", account.name);
    perform(site, form, &page, |action| work(action, account)).await
}

pub(super) async fn search(
    State(site): Shared,
    browser: Browser,
    Query(Search { q: letters, page }): Query<Search>,
) -> Answer {
    let page = u32::from(page.max(1));
    let skipped = (page - 1) * u32::from(LISTED);
    // One account more tells whether there is a further page.
    let mut found = site.store.lock().await.find_accounts(letters.trim(), skipped, LISTED + 1).await?;
    let has_more = found.len() > LISTED.into();
    found.truncate(LISTED.into());
    let Frame { layout, outcome } = site.frame(&browser, "/accounts");
    site.show(&browser, AccountsPage { layout, outcome, letters, found, page, has_more })
}

/// Leads to the page of the account that has this character.
pub(super) async fn of_character(State(site): Shared, Path(name): Path<String>) -> Answer {
    let name = Name::new(&name).ok_or(Problem::NotFound)?;
    let account = site.store.lock().await.account_known_as(name).await?.ok_or(Problem::NotFound)?;
    Ok(Redirect::to(&format!("/accounts/{}", account.name)).into_response())
}

pub(super) async fn page(State(site): Shared, browser: Browser, Path(name): Path<String>) -> Answer {
    let account = site.account_called(&name).await?;
    let record = site.store.lock().await.peek_at(account.id).await?;
    let waiting = site.store.lock().await.waiting_for(account.id, 0).await?;
    let Frame { layout, outcome } = site.frame(&browser, "/accounts");
    let whereabouts = Whereabouts::of(&site, &account).await?;
    let times = Times::of(&site);
    let data = site.game().data;
    site.show(&browser, AccountPage { layout, outcome, account, record, waiting, data, times, whereabouts })
}

pub(super) async fn set_password(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, async |action, account| {
        let password = match passwords::parse(action.form.field("password")) {
            Ok(password) => password,
            Err(error) => return Ok(Err(format!("Nothing was changed: {error}."))),
        };
        let hash = tokio::task::spawn_blocking(move || passwords::hash(&password)).await??;
        let done = format!("Set the password of {}.", account.name);
        action.site.store.lock().await.set_password(account.id, &hash, &action.line(&done)).await?;
        Ok(Ok(done))
    })
    .await
}

/// Reads one piece of the gift and the number of pieces. The level and the count may also be written after the name.
fn gift(form: &Posted, data: &GameData) -> Result<(ItemView, u8), Complaint> {
    let mut written = form.field("item").trim().to_owned();
    for (field, usual, sign) in [("level", "0", '+'), ("count", "1", 'x')] {
        let value = form.field(field).trim();
        if !value.is_empty() && value != usual {
            written += &format!(" {sign}{}", (0..=u16::MAX).parse(value)?);
        }
    }
    let stacks = data.items.notation().parse(&written)?;
    if devias_blood_castle::is_castle_weapon(data, stacks[0].kind) {
        let problem = format!("{} exists only inside Blood Castle", data.items.name(stacks[0].kind));
        return Err(Complaint::new(problem, "it would be taken away as it arrives"));
    }
    let count: u32 = stacks.iter().map(|stack| data.items.pieces(*stack)).sum();
    Ok((data.items.piece_of(&stacks[0]), (1..=MOST_PIECES).parse(&count.to_string())?))
}

pub(super) async fn give(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, deliver_gift).await
}

async fn deliver_gift(action: Action, account: Account) -> Result<Outcome, Problem> {
    let Action { site, form, .. } = &action;
    let data = site.game().data;
    let (item, count) = match gift(form, &data) {
        Ok(gift) => gift,
        Err(complaint) => return Ok(Err(format!("Nothing was given: {complaint}"))),
    };
    // The store keeps one delivery and one line for each key, so a form gives once even across a restart.
    let key = format!("console/{}", form.field("key").parse::<u64>().map_err(|_| Problem::UnreadableForm)?);
    let line_key = format!("{key}/{}", account.id.0);
    if site.store.lock().await.has_delivery(account.id, &key).await? {
        return Ok(Err("That form was sent before, and has given its items.".into()));
    }
    let records = site.store.lock().await.peek_at(account.id).await?.characters;
    let mut characters = records.iter().map(|record| &record.character);
    let character = characters.find(|it| it.name.as_str() == form.field("character"));
    let to = Recipient { account: account.id, character: character.map(|it| it.id) };
    let receiver = character.map_or(account.name.as_str(), |it| it.name.as_str());
    let done = format!("Gave {count} × {} to {receiver}.", data.items.write(&item));
    let order = Order::Give { to, key, item, count };
    let done = action.order_on(&site.gateway.control.channels[..1], &line_key, done, order).await?;
    Ok(Ok(done.unwrap_or_default()))
}
