//! The pages that are read from the store: rankings, and a player's ledger.

use std::sync::Arc;
use std::time::{Duration, Instant};

use askama::Template;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use devias_world::{Text, Thousands, ToText, text};
use serde::Deserialize;
use tokio::sync::Mutex;

use super::layout::{Layout, Problem};
use super::session::Browser;
use super::wording::{self, Time};
use super::{Shared, Site, gens, guilds, sign_in};
use crate::store::{Statement, StatementLine};

/// The id of the list of guilds, whose names lead to their pages.
const GUILDS: &str = "guilds";
pub(super) const PLACES: u16 = 20;
const LINES_ON_A_PAGE: u16 = 50;
/// A page's balances are worked out from all newer lines, so this bounds what one request can cost the store.
const MOST_PAGES: u32 = 200;
/// Anyone may ask for the rankings, so the store is asked no more often than this.
pub(super) const FRESH_FOR: Duration = Duration::from_secs(10);

pub(super) type RankingsCache = Mutex<Option<(Instant, Arc<[List]>)>>;

pub(super) struct List {
    pub id: &'static str,
    pub title: Text,
    pub places: Vec<Place>,
}

pub(super) struct Place {
    pub name: String,
    pub class: Option<String>,
    /// The rank of a member of the Gens.
    pub rank: Option<String>,
    pub score: Thousands,
}

#[derive(Template)]
#[template(path = "rankings.html")]
struct RankingsPage {
    layout: Layout,
    lists: Arc<[List]>,
}

impl Site {
    async fn read_rankings(&self) -> sqlx::Result<Arc<[List]>> {
        let all_guilds = self.guilds().await?;
        let mut store = self.store.lock().await;
        let game = self.game();
        let data = &game.data;
        let place = |(name, class, level): (String, devias_protocol::ClassId, u16)| Place {
            name,
            class: data.classes.get(class).map(|class| class.name.clone()),
            rank: None,
            score: Thousands(level.into()),
        };
        let places = store.best_characters(PLACES).await?.into_iter().map(place);
        let mut lists =
            vec![List { id: "level", title: text!("site.level_ranking"), places: places.collect() }];
        let places: Vec<_> = store.best_masters(PLACES).await?.into_iter().map(place).collect();
        if !places.is_empty() {
            lists.push(List { id: "master-level", title: text!("site.master_ranking"), places });
        }
        let places = guilds::ranked(&all_guilds).iter().take(PLACES.into()).map(|listed| Place {
            name: listed.guild.name.to_string(),
            class: None,
            rank: None,
            score: Thousands(listed.guild.score.into()),
        });
        lists.push(List { id: GUILDS, title: text!("site.guilds"), places: places.collect() });
        lists.extend(gens::rankings(&mut store, data).await?);
        for (ranking, title) in game.rankings() {
            let scores = store.best_scores(*ranking, PLACES).await?.into_iter();
            let places =
                scores.map(|(name, score)| Place { name, class: None, rank: None, score: Thousands(score) });
            lists.push(List { id: ranking.0, title: title.clone(), places: places.collect() });
        }
        Ok(lists.into())
    }

    pub(super) async fn rankings(&self) -> sqlx::Result<Arc<[List]>> {
        let mut cache = self.rankings.lock().await;
        Ok(match cache.as_ref().filter(|(read, _)| read.elapsed() < FRESH_FOR) {
            Some((_, lists)) => lists.clone(),
            None => cache.insert((Instant::now(), self.read_rankings().await?)).1.clone(),
        })
    }
}

pub(super) async fn rankings(State(site): Shared, browser: Browser) -> Result<Response, Problem> {
    let lists = site.rankings().await?;
    site.respond(&browser, StatusCode::OK, RankingsPage { layout: site.layout(&browser, "/rankings"), lists })
}

struct Line {
    time: Time,
    reason: Text,
    is_income: bool,
    amount: Thousands,
    currency: Text,
    balance: Thousands,
}

#[derive(Template)]
#[template(path = "ledger.html")]
struct LedgerPage<'a> {
    layout: Layout,
    /// Each currency with its amount.
    balances: Vec<Text>,
    lines: Vec<Line>,
    /// The newest page is number 1.
    number: u32,
    has_older: bool,
    zone: &'a str,
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    page: Option<String>,
}

pub(super) async fn ledger(
    State(site): Shared,
    Query(wanted): Query<Wanted>,
    uri: Uri,
    browser: Browser,
) -> Result<Response, Problem> {
    let Some(account) = &browser.account else { return Ok(sign_in::first(&uri)) };
    let number = wanted.page.map_or(Some(1), |number| number.parse().ok());
    let number = number.filter(|number| (1..=MOST_PAGES).contains(number)).ok_or(Problem::NotFound)?;
    let skipped = (number - 1) * u32::from(LINES_ON_A_PAGE);
    let Statement { balances, lines, has_older } =
        site.store.lock().await.statement(account.id, skipped, LINES_ON_A_PAGE).await?;
    let holding = |currency: &str, amount| {
        Text::join([Thousands(amount).to_text(), Text::currency(currency, amount)], " ")
    };
    let line = |StatementLine { movement, is_income, balance }| Line {
        time: Time::new(movement.at, &site.zone),
        reason: movement.reason,
        is_income,
        amount: Thousands(movement.amount),
        currency: Text::currency(&movement.currency, movement.amount),
        balance: Thousands(balance),
    };
    let page = LedgerPage {
        layout: site.layout(&browser, "/ledger"),
        balances: balances.into_iter().map(|balance| holding(&balance.currency, balance.amount)).collect(),
        lines: lines.into_iter().map(line).collect(),
        number,
        has_older,
        zone: wording::zone_name(&site.zone),
    };
    site.respond(&browser, StatusCode::OK, page)
}
