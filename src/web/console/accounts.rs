//! Accounts and their characters.

use std::time::Duration;

use askama::Template;
use axum::extract::{Path, Query, State};
use devias_protocol::{ItemView, Zen};
use devias_world::items::{Item, PlacedItem};
use devias_world::saving::{AccountRecord, Recipient};
use devias_world::seed::Parser;
use devias_world::{GameData, text};
use serde::Deserialize;
use std::sync::Arc;

use super::{Answer, Frame, Outcome};
use crate::passwords;
use crate::store::{Account, ROLE_NAMES, parse_account_name};
use crate::web::Shared;
use crate::web::Site;
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};

const LISTED: u16 = 100;
/// As many as a bag has cells.
const MOST_PIECES: u8 = 64;
const WORN: [&str; 12] = [
    "weapon", "off hand", "helm", "armor", "pants", "gloves", "boots", "wings", "pet", "pendant", "ring",
    "ring",
];

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Search {
    q: String,
}

#[derive(Template)]
#[template(path = "console/accounts.html")]
struct AccountsPage {
    layout: Layout,
    outcome: Option<Outcome>,
    letters: String,
    found: Vec<(Account, String)>,
    is_cut_short: bool,
}

#[derive(Template)]
#[template(path = "console/account.html")]
struct AccountPage {
    layout: Layout,
    outcome: Option<Outcome>,
    account: Account,
    record: AccountRecord,
    data: Arc<GameData>,
    /// Makes a form that is sent twice give once.
    gift_key: String,
}

fn role(account: &Account) -> &'static str {
    ROLE_NAMES[account.role as usize].1
}

impl AccountPage {
    fn describe(&self, Item { view, .. }: &Item) -> String {
        let ItemView { level, option, .. } = *view;
        let pieces = self.data.items.pieces(*view);
        let extras = [
            (level > 0, format!("+{level}")),
            (pieces > 1, format!("× {pieces}")),
            (view.skill, "skill".into()),
            (view.luck, "luck".into()),
            (option > 0, format!("option {option}")),
            (view.excellent != 0, format!("{} excellent", view.excellent.count_ones())),
        ];
        let extras = extras.into_iter().filter(|(has, _)| *has).map(|(_, words)| words);
        [self.data.items.name(view.kind)].into_iter().chain(extras).collect::<Vec<_>>().join(" · ")
    }

    fn place(&self, placed: &PlacedItem) -> &'static str {
        match placed.storage {
            devias_protocol::Storage::INVENTORY => WORN.get(usize::from(placed.slot.0)).unwrap_or(&"bag"),
            devias_protocol::Storage::VAULT => "vault",
            _ => "in a window",
        }
    }

    fn about(&self, character: &devias_world::characters::Character) -> String {
        let class = self.data.classes.get(character.class).map_or("", |class| &class.name);
        let map = self.data.maps.get(character.map).map_or("", |map| &map.name);
        format!(
            "Level {} {class}, in {map} at {}, with {} Zen",
            character.level, character.tile, character.zen
        )
    }
}

impl Site {
    async fn account_called(&self, name: &str) -> Result<Account, Problem> {
        let name = parse_account_name(name).map_err(|_| Problem::NotFound)?;
        self.store.lock().await.account(name).await?.ok_or(Problem::NotFound)
    }

    async fn conclude_at(&self, form: &Posted, outcome: Outcome, account: &Account) -> Answer {
        self.conclude(&form.browser, outcome, &format!("/accounts/{}", account.name)).await
    }
}

pub(super) async fn search(
    State(site): Shared,
    browser: Browser,
    Query(Search { q: letters }): Query<Search>,
) -> Answer {
    let found = site.store.lock().await.find_accounts(letters.trim(), LISTED).await?;
    let Frame { layout, outcome } = site.frame(&browser, "/accounts");
    site.show(
        &browser,
        AccountsPage { layout, outcome, letters, is_cut_short: found.len() == usize::from(LISTED), found },
    )
}

pub(super) async fn page(State(site): Shared, browser: Browser, Path(name): Path<String>) -> Answer {
    let account = site.account_called(&name).await?;
    let record = site.store.lock().await.peek_at(account.id).await?;
    let (Frame { layout, outcome }, gift_key) =
        (site.frame(&browser, "/accounts"), rand::random::<u64>().to_string());
    site.show(&browser, AccountPage { layout, outcome, account, record, data: site.game().data, gift_key })
}

pub(super) async fn ban(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    let (account, banned) = (site.account_called(&name).await?, form.field("banned") == "yes");
    let outcome = if form.browser.account.as_ref().is_some_and(|admin| admin.id == account.id) {
        Err("You would lock yourself out.".into())
    } else {
        site.store.lock().await.set_banned(account.id, banned).await?;
        Ok(format!("{} {}.", if banned { "Banned" } else { "Unbanned" }, account.name))
    };
    site.conclude_at(&form, outcome, &account).await
}

pub(super) async fn set_password(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    let account = site.account_called(&name).await?;
    let outcome = match passwords::parse(form.field("password")) {
        Ok(password) => {
            let _turn = site.hashing.lock().await;
            let hash = tokio::task::spawn_blocking(move || passwords::hash(&password)).await??;
            site.store.lock().await.set_password(account.id, &hash).await?;
            Ok(format!("Set the password of {}.", account.name))
        }
        Err(error) => Err(format!("Nothing was changed: {error}.")),
    };
    site.conclude_at(&form, outcome, &account).await
}

fn gift(form: &Posted, data: &GameData) -> Result<(ItemView, u8), devias_world::seed::Complaint> {
    let kind = data.items.parse(form.field("item").trim())?;
    let level = (0..=data.items.get(kind).map_or(0, |item| item.max_level)).parse(form.field("level"))?;
    Ok((data.items.fresh(kind, level), (1..=MOST_PIECES).parse(form.field("count"))?))
}

pub(super) async fn give(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    let (account, data) = (site.account_called(&name).await?, site.game().data);
    let (item, count) = match gift(&form, &data) {
        Ok(gift) => gift,
        Err(complaint) => {
            return site.conclude_at(&form, Err(format!("Nothing was given: {complaint}")), &account).await;
        }
    };
    let key = format!("console/{}", form.field("key").parse::<u64>().map_err(|_| Problem::UnreadableForm)?);
    if site.store.lock().await.has_delivery(account.id, &key).await? {
        return site
            .conclude_at(&form, Err("That form was sent before, and has given its items.".into()), &account)
            .await;
    }
    let characters = site.store.lock().await.peek_at(account.id).await?.characters;
    let character = characters
        .iter()
        .map(|record| &record.character)
        .find(|it| it.name.as_str() == form.field("character"));
    let (to, name) =
        (Recipient { account: account.id, character: character.map(|it| it.id) }, data.items.name(item.kind));
    let done = format!(
        "Gave {count} × {name} +{} to {}.",
        item.level,
        character.map_or(account.name.as_str(), |it| it.name.as_str())
    );
    let (pieces, note, sent_key) = (vec![item; count.into()], text!("core.gift", item = name), key.clone());
    site.gateway.control.channels[0]
        .ask(move |world| world.deliver(to, &sent_key, Zen(0), &pieces, note))
        .await?;
    // An admin too is told only what is safe.
    for _ in 0..100 {
        if site.store.lock().await.has_delivery(account.id, &key).await? {
            return site.conclude_at(&form, Ok(done), &account).await;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    site.conclude_at(&form, Ok(format!("{done} It is not saved yet; see the server's log.")), &account).await
}
