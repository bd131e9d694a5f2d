//! The pages that are read from the store: rankings, and a player's ledger.

use std::sync::Arc;
use std::time::{Duration, Instant};

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use devias_world::Thousands;
use devias_world::host::Movement;
use devias_world::saving::Purse;
use tokio::sync::Mutex;

use super::layout::{Layout, Problem};
use super::session::Browser;
use super::{Shared, Site};

const PLACES: u16 = 20;
const LEDGER_LINES: u16 = 100;
/// Anyone may ask for the rankings, so the store is asked no more often than this.
const FRESH_FOR: Duration = Duration::from_secs(10);

pub(super) type RankingsCache = Mutex<Option<(Instant, Arc<[List]>)>>;

pub(super) struct List {
    pub id: &'static str,
    pub title: String,
    /// Name, a note on it, and score.
    pub places: Vec<(String, String, Thousands)>,
}

#[derive(Template)]
#[template(path = "rankings.html")]
struct RankingsPage {
    layout: Layout,
    lists: Arc<[List]>,
}

impl Site {
    async fn read_rankings(&self) -> sqlx::Result<Arc<[List]>> {
        let mut store = self.store.lock().await;
        let game = self.game();
        let data = &game.data;
        let class = |id| data.classes.get(id).map(|class| class.name.clone()).unwrap_or_default();
        let characters = store.best_characters(PLACES).await?.into_iter();
        let places = characters.map(|(name, id, level)| (name, class(id), Thousands(level.into()))).collect();
        let mut lists = vec![List { id: "level", title: "Level".into(), places }];
        for (ranking, title) in game.rankings() {
            let scores = store.best_scores(*ranking, PLACES).await?.into_iter();
            let places = scores.map(|(name, score)| (name, String::new(), Thousands(score))).collect();
            lists.push(List { id: ranking.0, title: data.texts.render(title), places });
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
    time: String,
    movement: Movement,
    reason: String,
    is_income: bool,
    amount: Thousands,
}

#[derive(Template)]
#[template(path = "ledger.html")]
struct LedgerPage {
    layout: Layout,
    lines: Vec<Line>,
}

pub(super) async fn ledger(State(site): Shared, browser: Browser) -> Result<Response, Problem> {
    let Some(account) = &browser.account else { return Ok(Redirect::to("/").into_response()) };
    let line = |movement: Movement| Line {
        time: site.zone.to_datetime(movement.at).strftime("%Y-%m-%d %H:%M").to_string(),
        reason: site.game().data.texts.render(&movement.reason),
        is_income: movement.to == Purse::Account(account.id),
        amount: Thousands(movement.amount),
        movement,
    };
    let lines = site
        .store
        .lock()
        .await
        .latest_movements(account.id, LEDGER_LINES)
        .await?
        .into_iter()
        .map(line)
        .collect();
    site.respond(&browser, StatusCode::OK, LedgerPage { layout: site.layout(&browser, "/ledger"), lines })
}
