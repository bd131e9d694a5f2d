//! A running game's map as HTML, and the picture of its walls.
//!
//! A drawing holds only what moves. The walls are a picture of their own, which is made once and fetched once.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use bytes::Bytes;
use devias_protocol::{MapId, Rect, Tile};
use devias_world::maps::Terrain;
use devias_world::watching::{LiveMap, Mark, Member, Piece};
use devias_world::{GameData, Text, Texts, Thousands, text};
use tokio::sync::Mutex;

use super::layout::Problem;
use super::session::Browser;
use super::terrain::outline_of_tiles;
use super::{Shared, Site, asset};

/// The size of the picture, in its own units.
const WIDTH: f32 = 1000.0;
const HEIGHT: f32 = 460.0;
/// The most units to a tile, so that a small room is not blown up.
const LARGEST_TILE: f32 = 20.0;
/// The tiles that are shown around the area.
const MARGIN: f32 = 2.5;
/// A picture that uses no more than this width loses its empty sides on a phone.
const NARROW: f32 = 660.0;
/// The colours of the party in `live-map.css`.
const COLOURS: usize = 5;
/// The most bosses and gates that have a bar below the map.
const MOST_TARGETS: usize = 3;

/// The picture of each map's walls, with the terrain that it was made from, since a reload may bring another.
type Pictures = Arc<Mutex<BTreeMap<MapId, (Terrain, Bytes)>>>;

pub(super) fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/walls/{map}", get(walls).layer(Extension(Pictures::default())))
        .route("/live-map.css", asset("text/css", include_str!("assets/live-map.css")))
}

async fn walls(
    State(site): Shared,
    Extension(pictures): Extension<Pictures>,
    Path(map): Path<String>,
    browser: Browser,
) -> Result<Response, Problem> {
    browser.account.ok_or(Problem::SignedOut)?;
    let data = site.game().data;
    let map = map.parse().ok().and_then(|number| data.maps.get(MapId(number))).ok_or(Problem::NotFound)?;
    let mut pictures = pictures.lock().await;
    if pictures.get(&map.id).is_none_or(|(terrain, _)| *terrain != map.terrain) {
        pictures.insert(map.id, (map.terrain.clone(), picture_of(&map.terrain).into()));
    }
    let headers = [(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "private, max-age=600")];
    Ok((headers, pictures[&map.id].1.clone()).into_response())
}

/// Covers all that cannot be walked on, and gives it a lighter edge. The colours are those of `live-map.css`.
fn picture_of(terrain: &Terrain) -> String {
    let whole = Tile::default().around(u8::MAX);
    let is_floor = |tile| terrain.at(tile).is_walkable();
    let rock = outline_of_tiles(whole, |tile| !is_floor(tile));
    let edge = outline_of_tiles(whole, |tile| !is_floor(tile) && tile.around(1).tiles().any(is_floor));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 256 256"><path fill="#090d18" d="{rock}"/><path fill="#5d6a88" d="{edge}"/></svg>"##
    )
}

/// A live map, with the way in which its tiles lie in the picture.
#[derive(Template)]
#[template(path = "live-map.html")]
pub(super) struct MapDrawing<'a> {
    data: &'a GameData,
    texts: &'a Texts,
    map: &'a LiveMap,
    /// Whether the map is given a quarter turn, so that its long side lies across the page.
    is_turned: bool,
    /// The units to a tile.
    scale: f32,
    is_narrow: bool,
}

/// Returns the live map as something that displays as HTML. The template escapes every word.
pub(super) fn draw<'a>(data: &'a GameData, texts: &'a Texts, map: &'a LiveMap) -> MapDrawing<'a> {
    let width = f32::from(width_of(map.area)) + 2.0 * MARGIN;
    let height = f32::from(height_of(map.area)) + 2.0 * MARGIN;
    let long = width.max(height);
    let scale = (WIDTH / long).min(HEIGHT / width.min(height)).min(LARGEST_TILE);
    MapDrawing { data, texts, map, is_turned: height > width, scale, is_narrow: long * scale <= NARROW }
}

fn width_of(area: Rect) -> u16 {
    u16::from(area.max().x - area.min().x) + 1
}

fn height_of(area: Rect) -> u16 {
    u16::from(area.max().y - area.min().y) + 1
}

/// Returns the middle of an area. A tile reaches from its coordinates to the next whole numbers.
fn middle_of(area: Rect) -> [f32; 2] {
    [
        f32::from(area.min().x) + f32::from(width_of(area)) / 2.0,
        f32::from(area.min().y) + f32::from(height_of(area)) / 2.0,
    ]
}

impl MapDrawing<'_> {
    fn say(&self, text: &Text) -> String {
        self.texts.render_for_page(text)
    }

    fn description(&self) -> String {
        self.say(&text!("watch.picture", game = self.map.title))
    }

    /// Returns the headings of the party and of the targets, and what stands there when no target is left.
    fn words(&self) -> [String; 3] {
        [text!("watch.party"), text!("watch.targets"), text!("watch.no_targets")].map(|text| self.say(&text))
    }

    fn has_terrain(&self) -> bool {
        self.data.maps.get(self.map.map).is_some_and(|map| map.has_imported_terrain)
    }

    /// Returns where a point of the map lies in the picture.
    fn project(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [middle_x, middle_y] = middle_of(self.map.area);
        let east = (x - middle_x) * self.scale;
        let south = (y - middle_y) * self.scale;
        let [right, down] = if self.is_turned { [south, -east] } else { [east, south] };
        [WIDTH / 2.0 + right, HEIGHT / 2.0 + down]
    }

    /// Returns the transform under which the ground is drawn in tiles.
    fn ground_transform(&self) -> String {
        let [x, y] = self.project([0.0, 0.0]);
        let angle = if self.is_turned { -90 } else { 0 };
        format!("translate({x:.1} {y:.1}) rotate({angle}) scale({:.4})", self.scale)
    }

    /// Returns a path around an area that is grown by this many tiles.
    fn outline(&self, area: &Rect, grown: u8) -> String {
        let area = area.grown(grown);
        let width = width_of(area);
        format!("M{} {}h{width}v{}h-{width}z", area.min().x, area.min().y, height_of(area))
    }

    fn outlines(&self, areas: &[Rect], grown: u8) -> String {
        areas.iter().map(|area| self.outline(area, grown)).collect()
    }

    fn move_to(&self, area: &Rect) -> String {
        let [x, y] = self.project(middle_of(*area));
        format!("translate({x:.0} {y:.0})")
    }

    /// Returns the transform that puts a piece in its place. A gate stands in the middle of the barrier that it holds.
    fn place_of(&self, piece: &Piece) -> String {
        let held = self
            .map
            .barriers
            .iter()
            .find(|barrier| piece.mark == Mark::Gate && barrier.area.contains(piece.tile));
        self.move_to(&held.map_or(piece.tile.around(0), |barrier| barrier.area))
    }

    /// Returns the transform that puts a member in its place. A party often stands on one tile, so each member is
    /// pushed a little in a direction of its own.
    fn place_of_member(&self, place: &usize, tile: &Tile) -> String {
        let [x, y] = self.project(middle_of(tile.around(0)));
        let count = self.map.party.len();
        let push = if count == 1 { 0.0 } else { 12.0 };
        let (sin, cos) = (std::f32::consts::TAU * *place as f32 / count as f32).sin_cos();
        format!("translate({:.0} {:.0})", x + push * sin, y - push * cos)
    }

    fn colour(&self, place: &usize) -> usize {
        place % COLOURS
    }

    fn initial<'m>(&self, member: &'m Member) -> &'m str {
        member.name.as_str().get(..1).unwrap_or_default()
    }

    fn class_of(&self, piece: &Piece) -> String {
        let mark = match piece.mark {
            Mark::Boss => "boss",
            Mark::Gate => "gate",
            Mark::Structure => "structure",
            Mark::Trap => "trap",
            Mark::Npc => "npc",
            _ => "foe",
        };
        let fighting = if piece.is_fighting { " fighting" } else { "" };
        let immune = if piece.is_immune { " immune" } else { "" };
        format!("{mark}{fighting}{immune}")
    }

    fn targets(&self) -> Vec<&Piece> {
        let targets = self.map.pieces.iter().filter(|piece| matches!(piece.mark, Mark::Boss | Mark::Gate));
        targets.take(MOST_TARGETS).collect()
    }

    fn life_in_words(&self, piece: &Piece) -> String {
        if piece.is_immune {
            return self.say(&text!("watch.immune"));
        }
        self.say(&Text::join([Thousands(piece.life.left.into()), Thousands(piece.life.full.into())], " / "))
    }
}
