//! The live map.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::{Html, IntoResponse};
use devias_protocol::{MapId, Name, TerrainFlags, Tile};
use devias_world::host::ChannelId;
use devias_world::{InstanceId, Player, World};
use serde::Deserialize;

use super::{Answer, Frame, Outcome};
use crate::web::Shared;
use crate::web::layout::{Layout, Problem};
use crate::web::session::Browser;
use crate::web::terrain::outline;

#[derive(Deserialize, Default, Clone, Copy)]
#[serde(default)]
pub(super) struct Wanted {
    channel: Option<u8>,
    map: u8,
    /// If it is given, that session's own instance of the map is shown.
    session: Option<u64>,
    /// A character to mark. While it is on the map, the instance that it is in is shown.
    #[serde(deserialize_with = "name_or_none")]
    player: Option<Name>,
}

fn name_or_none<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Name>, D::Error> {
    Ok(Name::new(&String::deserialize(from)?))
}

#[derive(Template, Default)]
#[template(path = "console/dots.html")]
struct Dots {
    players: Vec<(Name, Tile)>,
    marked: Option<(Name, Tile)>,
    /// Each monster and NPC with its name, its tile, and whether it can be attacked.
    others: Vec<(String, Tile, bool)>,
}

#[derive(Template)]
#[template(path = "console/map.html")]
struct MapPage {
    layout: Layout,
    outcome: Option<Outcome>,
    channels: Vec<ChannelId>,
    channel: ChannelId,
    maps: Vec<(MapId, String)>,
    map: MapId,
    title: String,
    /// The character that was asked for.
    player: Option<Name>,
    has_terrain: bool,
    walls: String,
    town: String,
    dots: Dots,
}

impl Wanted {
    /// Returns the character to mark, if it is on the map.
    fn marked(self, world: &World) -> Option<&Player> {
        let name = self.player?.lowercase();
        let (_, player) = world.players().find(|(_, player)| player.name().lowercase() == name)?;
        (world.map_of(player.instance()) == Some(MapId(self.map))).then_some(player)
    }

    fn instance(self, world: &World) -> Option<InstanceId> {
        if let Some(player) = self.marked(world) {
            return Some(player.instance());
        }
        match self.session {
            Some(number) => world.venue_of(world.sessions().find(|(id, _)| id.number() == number)?.0),
            None => world.standing_instance(MapId(self.map)),
        }
    }

    fn look(self, world: &World) -> Dots {
        let instance = self.instance(world).unwrap_or_default();
        let players = world.players_in(instance).into_iter().filter_map(|id| world.player(id));
        let living =
            world.monsters_in(instance).map(|(_, monster)| monster).filter(|monster| monster.is_alive());
        let others = living.filter_map(|monster| {
            let definition = world.data().monsters.get(monster.kind())?;
            Some((definition.name.clone(), monster.tile(), definition.behaviour.can_be_attacked()))
        });
        Dots {
            players: players.map(|player| (player.name(), player.tile())).collect(),
            marked: self.marked(world).map(|player| (player.name(), player.tile())),
            others: others.collect(),
        }
    }

    async fn ask(self, site: &crate::web::Site) -> Result<(ChannelId, Dots), Problem> {
        let control = &site.gateway.control;
        let channel = self
            .channel
            .map_or(control.channels.first(), |id| control.channel(ChannelId(id)))
            .ok_or(Problem::NotFound)?;
        Ok((channel.id, channel.ask(move |world| self.look(world)).await?))
    }
}

pub(super) async fn page(State(site): Shared, browser: Browser, Query(wanted): Query<Wanted>) -> Answer {
    let data = site.game().data;
    let (channel, dots) = wanted.ask(&site).await?;
    let map = data.maps.get(MapId(wanted.map)).ok_or(Problem::NotFound)?;
    let whole = Tile::default().around(u8::MAX);
    let Frame { layout, outcome } = site.frame(&browser, "/map");
    let page = MapPage {
        layout,
        outcome,
        channel,
        dots,
        channels: site.gateway.control.channels.iter().map(|own| own.id).collect(),
        maps: data.maps.iter().map(|map| (map.id, map.name.clone())).collect(),
        map: map.id,
        title: map.name.clone(),
        player: wanted.player,
        has_terrain: map.has_imported_terrain,
        walls: outline(&map.terrain, whole, |flags| !flags.is_walkable()),
        town: outline(&map.terrain, whole, |flags| flags.contains(TerrainFlags::SAFE)),
    };
    site.show(&browser, page)
}

pub(super) async fn dots(State(site): Shared, Query(wanted): Query<Wanted>) -> Answer {
    Ok(Html(wanted.ask(&site).await?.1.render()?).into_response())
}
