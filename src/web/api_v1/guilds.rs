//! Looking at guilds, and changing them.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use devias_protocol::Name;
use devias_world::guilds::{Guild, Guilds};
use devias_world::host::GuildRefusal;
use devias_world::seed::quoted;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::accounts::Paging;
use super::errors::{ApiError, IMPOSSIBLE, NAME_TAKEN, NOT_FOUND};
use super::input::{Checked, Named};
use crate::store::{ApiToken, ListedGuild, RosterLine};
use crate::web::guild_orders::GuildOrder;
use crate::web::{Shared, Site};

/// A guild, without its members.
#[derive(Serialize, ToSchema)]
pub(super) struct GuildSummary {
    /// No other guild ever gets this number, and a new name does not change it.
    id: u32,
    name: String,
    /// One hexadecimal digit for each of its 8 by 8 pixels, row by row. Each is a colour of the client's palette.
    emblem: String,
    score: u32,
    #[schema(format = DateTime)]
    founded: String,
    master: String,
    member_count: u16,
}

impl GuildSummary {
    fn of(guild: &Guild, master: Name, member_count: u16) -> GuildSummary {
        GuildSummary {
            id: guild.id.0,
            name: guild.name.to_string(),
            emblem: hex::encode(guild.emblem.0),
            score: guild.score,
            founded: guild.founded.to_string(),
            master: master.to_string(),
            member_count,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct GuildPage {
    guilds: Vec<GuildSummary>,
    /// Send this as `after` to get the next page. It is null on the last page.
    next: Option<String>,
}

/// A character in a guild.
#[derive(Serialize, ToSchema)]
pub(super) struct MemberSummary {
    name: String,
    /// `master`, `assistant`, `battle_master` or `member`.
    rank: &'static str,
    /// It is null if the data no longer has the class.
    class: Option<String>,
    level: u16,
    #[schema(format = DateTime)]
    joined: String,
}

/// A guild with its members.
#[derive(Serialize, ToSchema)]
pub(super) struct GuildDetails {
    #[serde(flatten)]
    summary: GuildSummary,
    /// Players wrote it, for the guild's members. Show it to nobody else.
    notice: String,
    /// The guilds of its alliance with the leader first, itself included. It is empty if the guild has no allies.
    alliance: Vec<String>,
    rival: Option<String>,
    /// The master comes first.
    members: Vec<MemberSummary>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct MemberRequest {
    /// The name of one of the guild's members.
    #[schema(min_length = 1, max_length = 10, example = "Ann")]
    character: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GuildNameRequest {
    #[schema(min_length = 4, max_length = 8, pattern = "^[A-Za-z0-9]+$", example = "Ravens")]
    name: String,
}

/// Returns the guild of this name, and a set that holds its allies and its rival.
async fn find(site: &Site, name: &str) -> Result<(Guild, Guilds), ApiError> {
    let missing = || NOT_FOUND.because(format!("there is no guild called {}", quoted(name)));
    let parsed = Name::new(name).ok_or_else(missing)?;
    let guilds = site.api.reader.lock().await.guild_with_relations(parsed).await?;
    Ok((guilds.called(parsed).ok_or_else(missing)?.clone(), guilds))
}

async fn change(
    site: &Site,
    token: &ApiToken,
    name: &str,
    order: GuildOrder,
) -> Result<StatusCode, ApiError> {
    let (guild, _) = find(site, name).await?;
    let outcome = order.carry_out(site.api.writer.turn().await.store(), &guild, &token.actor()).await?;
    let Err(refusal) = outcome else { return Ok(StatusCode::NO_CONTENT) };
    let kind = match refusal {
        GuildRefusal::NoSuchGuild => NOT_FOUND,
        GuildRefusal::NameTaken => NAME_TAKEN,
        _ => IMPOSSIBLE,
    };
    Err(kind.because(site.game().data.texts.render(&refusal.text())))
}

/// Lists the guilds by name.
#[utoipa::path(
    get, path = "/api/v1/guilds", security(("token" = ["read"])), params(Paging),
    responses((status = 200, description = "One page of guilds", body = GuildPage))
)]
pub(super) async fn list_guilds(
    State(site): Shared,
    paging: Result<Query<Paging>, QueryRejection>,
) -> Result<Json<GuildPage>, ApiError> {
    let (after, limit) = Paging::read(paging)?;
    let mut found = site.api.reader.lock().await.find_guilds("", &after, u32::from(limit) + 1).await?;
    let has_more = found.len() > limit.into();
    found.truncate(limit.into());
    let next = found.last().filter(|_| has_more).map(|last| last.guild.name.to_string());
    let summary = |listed: &ListedGuild| GuildSummary::of(&listed.guild, listed.master, listed.member_count);
    Ok(Json(GuildPage { guilds: found.iter().map(summary).collect(), next }))
}

/// Shows a guild with its members, its notice, its allies and its rival.
#[utoipa::path(
    get, path = "/api/v1/guilds/{name}", security(("token" = ["read"])),
    params(("name" = String, Path, description = "The guild's name, in any letter case", example = "Ravens")),
    responses(
        (status = 200, description = "The guild", body = GuildDetails),
        (status = 404, description = "There is no such guild"),
    )
)]
pub(super) async fn show_guild(
    State(site): Shared,
    Named(name): Named,
) -> Result<Json<GuildDetails>, ApiError> {
    let (guild, guilds) = find(&site, &name).await?;
    let roster = site.api.reader.lock().await.roster(guild.id).await?;
    let master =
        roster.first().ok_or_else(|| NOT_FOUND.because("the guild has just been disbanded"))?.member.name;
    let data = site.game().data;
    let member = |RosterLine { member, class, level }| MemberSummary {
        name: member.name.to_string(),
        rank: member.rank.as_str(),
        class: data.classes.get(class).map(|class| class.name.clone()),
        level,
        joined: member.joined.to_string(),
    };
    let allies = guilds.side_of(&guild).filter(|ally| ally.alliance.is_some());
    Ok(Json(GuildDetails {
        summary: GuildSummary::of(&guild, master, roster.len() as u16),
        notice: guild.notice.clone(),
        alliance: allies.map(|ally| ally.name.to_string()).collect(),
        rival: guild.rival.and_then(|rival| guilds.get(rival)).map(|rival| rival.name.to_string()),
        members: roster.into_iter().map(member).collect(),
    }))
}

/// Disbands a guild.
#[utoipa::path(
    delete, path = "/api/v1/guilds/{name}", security(("token" = ["guilds"])),
    params(("name" = String, Path, description = "The guild's name, in any letter case", example = "Ravens")),
    responses(
        (status = 204, description = "It is done"),
        (status = 404, description = "There is no such guild"),
    )
)]
pub(super) async fn disband(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<StatusCode, ApiError> {
    change(&site, &token, &name, GuildOrder::Disband).await
}

/// Gives a guild another name.
#[utoipa::path(
    put, path = "/api/v1/guilds/{name}/name", security(("token" = ["guilds"])), request_body = GuildNameRequest,
    params(("name" = String, Path, description = "The guild's name, in any letter case", example = "Ravens")),
    responses(
        (status = 204, description = "It is done"),
        (status = 404, description = "There is no such guild"),
        (status = 409, description = "Another guild has the name"),
        (status = 422, description = "The name is not 4 to 8 letters and digits"),
    )
)]
pub(super) async fn rename(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
    Checked(request): Checked<GuildNameRequest>,
) -> Result<StatusCode, ApiError> {
    change(&site, &token, &name, GuildOrder::Rename(request.name)).await
}

/// Makes a member the master. The old master becomes an ordinary member.
#[utoipa::path(
    put, path = "/api/v1/guilds/{name}/master", security(("token" = ["guilds"])), request_body = MemberRequest,
    params(("name" = String, Path, description = "The guild's name, in any letter case", example = "Ravens")),
    responses(
        (status = 204, description = "It is done"),
        (status = 404, description = "There is no such guild"),
        (status = 422, description = "The character is not a member, or is banned"),
    )
)]
pub(super) async fn set_master(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
    Checked(request): Checked<MemberRequest>,
) -> Result<StatusCode, ApiError> {
    change(&site, &token, &name, GuildOrder::MakeMaster(request.character)).await
}

/// Expels a member. If that is the master, the member of the highest rank takes over.
#[utoipa::path(
    post, path = "/api/v1/guilds/{name}/expulsions", security(("token" = ["guilds"])), request_body = MemberRequest,
    params(("name" = String, Path, description = "The guild's name, in any letter case", example = "Ravens")),
    responses(
        (status = 204, description = "It is done"),
        (status = 404, description = "There is no such guild"),
        (status = 422, description = "The character is not a member"),
    )
)]
pub(super) async fn expel(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
    Checked(request): Checked<MemberRequest>,
) -> Result<StatusCode, ApiError> {
    change(&site, &token, &name, GuildOrder::Expel(request.character)).await
}

/// Removes a guild's notice.
#[utoipa::path(
    delete, path = "/api/v1/guilds/{name}/notice", security(("token" = ["guilds"])),
    params(("name" = String, Path, description = "The guild's name, in any letter case", example = "Ravens")),
    responses(
        (status = 204, description = "It is done"),
        (status = 404, description = "There is no such guild"),
    )
)]
pub(super) async fn clear_notice(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<StatusCode, ApiError> {
    change(&site, &token, &name, GuildOrder::ClearNotice).await
}

/// Makes a guild's emblem blank.
#[utoipa::path(
    delete, path = "/api/v1/guilds/{name}/emblem", security(("token" = ["guilds"])),
    params(("name" = String, Path, description = "The guild's name, in any letter case", example = "Ravens")),
    responses(
        (status = 204, description = "It is done"),
        (status = 404, description = "There is no such guild"),
    )
)]
pub(super) async fn clear_emblem(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<StatusCode, ApiError> {
    change(&site, &token, &name, GuildOrder::ClearEmblem).await
}
