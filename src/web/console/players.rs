//! Who is online, kicking, and notices.

use askama::Template;
use axum::extract::State;
use devias_protocol::{MapId, Name, Tile};
use devias_world::host::{ChannelId, Order};
use devias_world::{Player, World};

use super::actions::perform;
use super::{Answer, Frame, Outcome};
use crate::web::Shared;
use crate::web::layout::Layout;
use crate::web::session::{Browser, Posted};

/// A client shows no more of a notice.
const LONGEST_NOTICE: usize = 200;

struct Row {
    name: Name,
    class: String,
    level: u16,
    map: MapId,
    place: String,
    tile: Tile,
}

struct Channel {
    id: ChannelId,
    max_players: usize,
    is_saving: bool,
    players: Vec<Row>,
}

#[derive(Template)]
#[template(path = "console/players.html")]
struct PlayersPage {
    layout: Layout,
    outcome: Option<Outcome>,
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
        Row { name: player.name(), class, level: player.level(), map, place, tile: player.tile() }
    };
    world.players().map(|(_, player)| row(player)).collect()
}

pub(super) async fn page(State(site): Shared, browser: Browser) -> Answer {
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
        });
    }
    let Frame { layout, outcome } = site.frame(&browser, "/");
    let uptime = site.game().data.texts.render(&devias_world::Text::span(control.started.elapsed()));
    site.show(&browser, PlayersPage { layout, outcome, channels, uptime })
}

pub(super) async fn kick(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/", async |action| {
        let typed = action.form.field("name");
        let done = match Name::new(typed) {
            Some(name) => action.order(format!("Kicked {typed}."), Order::Kick(name)).await?,
            None => None,
        };
        Ok(done.ok_or(format!("{typed} is not online.")))
    })
    .await
}

pub(super) async fn notice(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/", async |action| {
        let words = action.form.field("words").trim();
        if !(1..=LONGEST_NOTICE).contains(&words.len()) {
            return Ok(Err(format!("A notice has 1 to {LONGEST_NOTICE} bytes.")));
        }
        action.order_everywhere(format!("Sent the notice: {words}"), Order::Notice(words.into())).await
    })
    .await
}
