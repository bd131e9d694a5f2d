//! Finding guilds, and changing them.
//!
//! A guild's address has its id. An old page then cannot act on another guild that has since taken the name.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Redirect};
use axum::routing::{get, post};
use devias_protocol::{GuildId, GuildRank};
use devias_world::GameData;
use devias_world::guilds::Guild;
use devias_world::host::GuildRefusal;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::actions::perform;
use super::{Answer, Frame, Outcome};
use crate::store::{ListedGuild, RosterLine};
use crate::web::guild_orders::GuildOrder;
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};
use crate::web::{Shared, Site};

/// How many guilds one page lists.
const LISTED: usize = 50;

pub(super) fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/guilds", get(search))
        .route("/guilds/{id}", get(page))
        .route("/guilds/{id}/{action}", post(change))
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Search {
    q: String,
    /// The last name of the page before.
    after: String,
}

#[derive(Template)]
#[template(path = "console/guilds.html")]
struct GuildsPage {
    layout: Layout,
    outcome: Option<Outcome>,
    letters: String,
    found: Vec<ListedGuild>,
    /// The name after which the next page begins, if there is one.
    next: Option<String>,
}

async fn search(
    State(site): Shared,
    browser: Browser,
    Query(Search { q: letters, after }): Query<Search>,
) -> Answer {
    // One guild more tells whether there is a further page.
    let mut found = site.store.lock().await.find_guilds(letters.trim(), &after, LISTED as u32 + 1).await?;
    let next = (found.len() > LISTED).then(|| found[LISTED - 1].guild.name.to_string());
    found.truncate(LISTED);
    let Frame { layout, outcome } = site.frame(&browser, "/guilds");
    site.show(&browser, GuildsPage { layout, outcome, letters, found, next })
}

#[derive(Template)]
#[template(path = "console/guild.html")]
struct GuildPage<'a> {
    layout: Layout,
    outcome: Option<Outcome>,
    guild: &'a Guild,
    roster: Vec<RosterLine>,
    /// Its allies and its rival, each with the word for what it is.
    related: Vec<(&'static str, &'a Guild)>,
    data: Arc<GameData>,
    zone: &'a TimeZone,
}

impl GuildPage<'_> {
    fn date(&self, instant: &Timestamp) -> Date {
        self.zone.to_datetime(*instant).date()
    }

    fn about(&self, line: &RosterLine) -> String {
        let class = self.data.classes.get(line.class).map_or("", |class| &class.name);
        format!("Level {} {class}", line.level)
    }

    fn rank(&self, line: &RosterLine) -> &'static str {
        match line.member.rank {
            GuildRank::BattleMaster => "battle master",
            other => other.as_str(),
        }
    }
}

async fn page(State(site): Shared, browser: Browser, Path(id): Path<u32>) -> Answer {
    let guilds = site.store.lock().await.guild_numbered(GuildId(id)).await?;
    // The form that has ended a guild leads here too, and the list shows its outcome.
    let Some(guild) = guilds.get(GuildId(id)) else { return Ok(Redirect::to("/guilds").into_response()) };
    let roster = site.store.lock().await.roster(guild.id).await?;
    let allies = guilds.side_of(guild).filter(|ally| ally.id != guild.id);
    let allies = allies
        .map(|ally| (if guild.alliance == Some(ally.id) { "Leader of its alliance" } else { "Ally" }, ally));
    let related =
        allies.chain(guild.rival.and_then(|rival| guilds.get(rival)).map(|rival| ("Rival", rival))).collect();
    let Frame { layout, outcome } = site.frame(&browser, "/guilds");
    site.show(
        &browser,
        GuildPage { layout, outcome, guild, roster, related, data: site.game().data, zone: &site.zone },
    )
}

async fn change(State(site): Shared, Path((id, action)): Path<(u32, String)>, form: Posted) -> Answer {
    let order = match action.as_str() {
        "disband" => GuildOrder::Disband,
        "expel" => GuildOrder::Expel(form.field("member").into()),
        "master" => GuildOrder::MakeMaster(form.field("member").into()),
        "rename" => GuildOrder::Rename(form.field("name").trim().into()),
        "clear-notice" => GuildOrder::ClearNotice,
        "clear-emblem" => GuildOrder::ClearEmblem,
        _ => return Err(Problem::NotFound),
    };
    perform(site, form, &format!("/guilds/{id}"), async move |action| {
        let mut store = action.site.store.lock().await;
        let guilds = store.guild_numbered(GuildId(id)).await?;
        let outcome = match guilds.get(GuildId(id)) {
            Some(guild) => order.carry_out(&mut store, guild, &action.admin.name).await?,
            None => Err(GuildRefusal::NoSuchGuild),
        };
        let texts = &action.site.game().data.texts;
        Ok(outcome.map_err(|refusal| format!("Nothing was changed. {}", texts.render(&refusal.text()))))
    })
    .await
}
