//! The site's ranking of guilds, and the page of each.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Instant;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use devias_protocol::GuildRank;
use devias_world::guilds::Guild;
use devias_world::{Text, Thousands, ToText, text};
use serde::Deserialize;
use tokio::sync::Mutex;

use super::layout::{Layout, Problem};
use super::records::FRESH_FOR;
use super::session::Browser;
use super::{Shared, Site};
use crate::store::{ListedGuild, RosterLine};

const GUILDS_ON_A_PAGE: usize = 50;

pub(super) type GuildsCache = Mutex<Option<(Instant, Arc<[ListedGuild]>)>>;

impl Site {
    /// Returns all guilds without their members: first the ranking, and then those that are left out of it.
    pub(super) async fn guilds(&self) -> sqlx::Result<Arc<[ListedGuild]>> {
        let mut cache = self.guilds.lock().await;
        if let Some((_, guilds)) = cache.as_ref().filter(|(read, _)| read.elapsed() < FRESH_FOR) {
            return Ok(guilds.clone());
        }
        let mut guilds = self.history.lock().await.find_guilds("", "", u32::MAX).await?;
        guilds.sort_by_key(|it| (Reverse((it.is_ranked, it.guild.score, it.member_count)), it.guild.id));
        Ok(cache.insert((Instant::now(), guilds.into())).1.clone())
    }
}

/// Returns the start of [`Site::guilds`] that is the ranking.
pub(super) fn ranked(guilds: &[ListedGuild]) -> &[ListedGuild] {
    &guilds[..guilds.partition_point(|listed| listed.is_ranked)]
}

fn score(guild: &Guild) -> Thousands {
    Thousands(guild.score.into())
}

fn leads_alliance(guild: &Guild) -> bool {
    guild.alliance == Some(guild.id)
}

#[derive(Template)]
#[template(path = "guilds.html")]
struct RankingPage<'a> {
    layout: Layout,
    guilds: &'a [ListedGuild],
    /// How many guilds the earlier pages have.
    skipped: usize,
    /// The first page is number 1.
    number: usize,
    has_more: bool,
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    page: Option<u16>,
}

pub(super) async fn ranking(
    State(site): Shared,
    Query(wanted): Query<Wanted>,
    browser: Browser,
) -> Result<Response, Problem> {
    let all = site.guilds().await?;
    let number = usize::from(wanted.page.unwrap_or(1).max(1));
    let skipped = (number - 1) * GUILDS_ON_A_PAGE;
    let rest = ranked(&all)
        .get(skipped..)
        .filter(|rest| number == 1 || !rest.is_empty())
        .ok_or(Problem::NotFound)?;
    let (guilds, later) = rest.split_at(rest.len().min(GUILDS_ON_A_PAGE));
    let layout = site.layout(&browser, "/rankings");
    site.respond(
        &browser,
        StatusCode::OK,
        RankingPage { layout, guilds, skipped, number, has_more: !later.is_empty() },
    )
}

struct Member {
    name: String,
    /// An ordinary member has none.
    title: Option<Text>,
    class: String,
    level: u16,
}

#[derive(Template)]
#[template(path = "guild.html")]
struct GuildPage<'a> {
    layout: Layout,
    guild: &'a Guild,
    /// Its place in the ranking, from 1.
    place: Option<usize>,
    founded: Text,
    /// Only the guild's own members are shown this.
    notice: Option<&'a str>,
    members: Vec<Member>,
    /// The other guilds of its alliance.
    allies: Vec<&'a Guild>,
    rival: Option<&'a Guild>,
}

fn title_of(rank: GuildRank) -> Option<Text> {
    match rank {
        GuildRank::Master => Some(text!("site.guild_master")),
        GuildRank::Assistant => Some(text!("site.guild_assistant")),
        GuildRank::BattleMaster => Some(text!("site.guild_battle_master")),
        GuildRank::Member => None,
    }
}

pub(super) async fn page(
    State(site): Shared,
    Path(name): Path<String>,
    browser: Browser,
) -> Result<Response, Problem> {
    let all = site.guilds().await?;
    let is_called = |listed: &ListedGuild| listed.guild.name.as_str().eq_ignore_ascii_case(&name);
    let place = all.iter().position(is_called).ok_or(Problem::NotFound)?;
    let guild = &all[place].guild;
    // The members are read afresh, so that whoever is expelled loses sight of the notice at once.
    let roster = site.history.lock().await.roster(guild.id).await?;
    if roster.is_empty() {
        return Err(Problem::NotFound);
    }
    let visitor = browser.account.as_ref().map(|account| account.id);
    let is_member = roster.iter().any(|line| Some(line.member.account) == visitor);
    let data = site.game().data;
    let member = |RosterLine { member, class, level }| Member {
        name: member.name.to_string(),
        title: title_of(member.rank),
        class: data.classes.get(class).map(|class| class.name.clone()).unwrap_or_default(),
        level,
    };
    let mut others = all.iter().map(|listed| &listed.guild).filter(|other| other.id != guild.id);
    let page = GuildPage {
        layout: site.layout(&browser, "/rankings"),
        guild,
        place: all[place].is_ranked.then_some(place + 1),
        founded: site.zone.to_datetime(guild.founded).date().to_text(),
        notice: Some(guild.notice.as_str()).filter(|notice| is_member && !notice.is_empty()),
        members: roster.into_iter().map(member).collect(),
        allies: others
            .clone()
            .filter(|other| guild.alliance.is_some() && other.alliance == guild.alliance)
            .collect(),
        rival: others.find(|other| Some(other.id) == guild.rival),
    };
    site.respond(&browser, StatusCode::OK, page)
}
