//! Who is online or hunts offline, kicking, and notices.

use askama::Template;
use axum::extract::State;
use axum::response::{Html, IntoResponse};
use devias_protocol::{MapId, Name, Tile};
use devias_world::host::{ChannelId, Order};
use devias_world::{Player, World};

use super::actions::perform;
use super::{Answer, Frame, Outcome};
use crate::web::hunters::{self, Hunter};
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};
use crate::web::{Shared, Site};

/// A client shows no more characters of a notice.
const LONGEST_NOTICE: usize = 200;

struct Row {
    name: Name,
    class: String,
    level: u16,
    master_level: u16,
    map: MapId,
    /// The number of the session whose own instance of the map the player is in.
    session: Option<u64>,
    place: String,
    tile: Tile,
}

struct Channel {
    id: ChannelId,
    max_players: usize,
    is_saving: bool,
    players: Vec<Row>,
    hunters: Vec<Hunter>,
}

#[derive(Template)]
#[template(path = "console/players.html")]
struct PlayersPage {
    layout: Layout,
    outcome: Option<Outcome>,
    /// The HTML of an [`Online`].
    online: String,
}

/// The part of the page that refreshes itself.
#[derive(Template)]
#[template(path = "console/online.html")]
struct Online<'a> {
    layout: &'a Layout,
    channels: Vec<Channel>,
    uptime: String,
}

fn rows(world: &World) -> Vec<Row> {
    let data = world.data();
    let row = |player: &Player| {
        let map = world.map_of(player.instance()).unwrap_or_default();
        let game = player
            .session()
            .and_then(|session| world.session(session))
            .map(|session| &session.definition().name);
        let place = game.or(data.maps.get(map).map(|map| &map.name)).cloned().unwrap_or_default();
        let class =
            data.classes.get(player.character().class).map(|class| class.name.clone()).unwrap_or_default();
        let mut sessions = world.sessions();
        let session = sessions.find(|(_, session)| session.instance() == Some(player.instance()));
        let session = session.map(|(id, _)| id.number());
        Row {
            name: player.name(),
            class,
            level: player.level(),
            master_level: player.master_level(),
            map,
            session,
            place,
            tile: player.tile(),
        }
    };
    world.players().map(|(_, player)| row(player)).collect()
}

async fn draw_online(site: &Site, layout: &Layout) -> Result<String, Problem> {
    let control = &site.gateway.control;
    let mut channels = Vec::new();
    for own in &control.channels {
        let mut players = own.ask(rows).await?;
        players.sort_by_key(|row| row.name.lowercase());
        channels.push(Channel {
            id: own.id,
            max_players: own.max_players,
            is_saving: own.metrics.database_is_failing.get() == 0,
            players,
            hunters: own.ask(hunters::list).await?,
        });
    }
    let uptime = site.game().data.texts.render(&devias_world::Text::span(control.started.elapsed()));
    Ok(Online { layout, channels, uptime }.render()?)
}

pub(super) async fn page(State(site): Shared, browser: Browser) -> Answer {
    let Frame { layout, outcome } = site.frame(&browser, "/");
    let online = draw_online(&site, &layout).await?;
    site.show(&browser, PlayersPage { layout, outcome, online })
}

/// Answers the page's script. It leaves the outcome of an action for the next whole page.
pub(super) async fn rows_again(State(site): Shared, browser: Browser) -> Answer {
    Ok(Html(draw_online(&site, &site.layout(&browser, "/")).await?).into_response())
}

pub(super) async fn kick(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/", async |action| {
        let typed = action.form.field("name");
        let refusal = format!("{typed} is not online.");
        let Some(name) = Name::new(typed) else { return Ok(Err(refusal)) };
        Ok(action.order(format!("Kicked {typed}."), Order::Kick(name)).await?.outcome(refusal))
    })
    .await
}

pub(super) async fn end_hunt(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/", async |action| {
        hunters::end_hunt(&action.site, &action.admin.name, action.form.field("name")).await
    })
    .await
}

pub(super) async fn notice(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/", async |action| {
        let words = action.form.field("words").trim();
        let length = words.chars().count();
        if !(1..=LONGEST_NOTICE).contains(&length) {
            return Ok(Err(format!(
                "A notice has 1 to {LONGEST_NOTICE} characters, and this one has {length}."
            )));
        }
        let sent = action.order(format!("Sent the notice: {words}"), Order::Notice(words.into())).await?;
        Ok(sent.outcome("The notice was not sent.".into()))
    })
    .await
}
