//! Building the picture of a session that watchers are shown. It has nothing that the game hides from players.

use devias_protocol::{Rect, Tile};

use super::{clock, session, watching};
use crate::actors::{Ctx, Monster, Player};
use crate::data::monsters::Behaviour;
use crate::kernel::texts::{Text, ToText};
use crate::kernel::{InstanceId, Life, LiveMap, Mark, Member, Passage, Piece, SessionId};
use crate::plugins::Scene;
use crate::{plugins, text};

/// The most monsters on one live map. Bosses and gates are the last to be left out.
const MOST_PIECES: usize = 120;
/// The most members on one live map.
const MOST_MEMBERS: usize = 30;
/// How many tiles are shown around the members on a map without bounds.
const SURROUNDINGS: u8 = 16;

/// Asks the session's game for its scene. Returns `None` if the game has none, or is being called just now.
pub(super) fn scene_of(cx: &Ctx, id: SessionId) -> Option<Scene> {
    let session = session::session(cx, id)?;
    let game = session.game.as_ref()?;
    plugins::ask_as(cx, session.definition.plugin, |world| game.scene(world))
}

/// Returns the members that are on the session's venue, without hidden game masters and spectators.
pub(super) fn visible_members(cx: &Ctx, id: SessionId) -> Vec<&Player> {
    let venue = session::venue_of(cx, id);
    let members = session::members(cx, id).into_iter().filter_map(|member| cx.players.get(member));
    let visible = members.filter(|player| !player.is_unseen() && Some(player.instance()) == venue);
    // One passer-by must not hide a world event from everyone, so only that player is left out.
    let is_public = session::session(cx, id).is_some_and(|session| session.definition.is_world_event());
    let objects = |player: &Player| is_public && watching::forbids_watching(cx, player.character().account);
    visible.filter(|player| !objects(player) && !player.is_cloaked()).take(MOST_MEMBERS).collect()
}

/// Builds the live map of a session. Returns `None` if it has no venue, or no member who can be seen there.
pub(super) fn build(cx: &Ctx, id: SessionId) -> Option<LiveMap> {
    let venue = session::venue_of(cx, id)?;
    let instance = cx.instances.get(venue)?;
    let members = visible_members(cx, id);
    let around_members = enclose(members.iter().map(|player| player.tile().around(SURROUNDINGS)))?;
    let scene = scene_of(cx, id).unwrap_or_default();
    let area = scene.area.or(enclose(instance.bounds.iter().copied())).unwrap_or(around_members);
    let within = |areas: &[Rect]| areas.iter().copied().filter(|other| other.overlaps(area)).collect();
    let barriers = instance
        .patches
        .iter()
        .filter(|patch| !patch.flags.is_walkable() && patch.area.overlaps(area))
        .map(|patch| Passage { area: patch.area, is_open: !patch.set });
    let pieces = pieces_in(cx, venue, area, &scene);
    let mut figures = scene.figures;
    if clock::deadline(cx, id).is_some() {
        figures.push((text!("watch.time_left"), Text::stopwatch(clock::time_left(cx, id))));
    }
    Some(LiveMap {
        session: id,
        title: Text::phrase(&session::session(cx, id)?.definition.name),
        status: scene.status,
        figures,
        map: instance.map,
        area,
        grounds: if instance.bounds.is_empty() { vec![area] } else { within(&instance.bounds) },
        fenced: within(&instance.fences),
        barriers: barriers.collect(),
        exits: scene.exits,
        party: members.into_iter().map(|player| member(cx, player, area)).collect(),
        pieces,
    })
}

/// Returns the smallest rectangle around all of these, or `None` if there are none.
fn enclose(areas: impl Iterator<Item = Rect>) -> Option<Rect> {
    areas.reduce(|a, b| {
        let min = Tile::new(a.min().x.min(b.min().x), a.min().y.min(b.min().y));
        let max = Tile::new(a.max().x.max(b.max().x), a.max().y.max(b.max().y));
        Rect::new(min, max)
    })
}

fn member(cx: &Ctx, player: &Player, area: Rect) -> Member {
    let class = cx.data.classes.get(player.character().class).map_or("", |class| &class.name);
    Member {
        name: player.name(),
        note: text!("watch.member", level = player.level(), class = class),
        tile: Some(player.tile()).filter(|tile| area.contains(*tile)),
        life: Life { left: player.character().vitals.health, full: player.maximum().health },
    }
}

fn pieces_in(cx: &Ctx, venue: InstanceId, area: Rect, scene: &Scene) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (id, monster) in cx.monsters_in(venue) {
        if monster.is_hidden() || !monster.is_alive() || !area.contains(monster.tile()) {
            continue;
        }
        let place = scene.marks.iter().position(|(marked, _)| *marked == id);
        if place.is_none() && scene.shows_only_marked {
            continue;
        }
        let counted = scene.lives.iter().find(|(counted, _)| *counted == id).map(|(_, life)| *life);
        let named = scene.names.iter().find(|(named, _)| *named == id);
        let piece = Piece {
            object: monster.object(),
            mark: place.map_or(usual_mark(monster), |place| scene.marks[place].1),
            name: named.map_or(monster.kind().to_text(), |(_, name)| name.clone()),
            tile: monster.tile(),
            life: counted.unwrap_or(Life { left: monster.health(), full: monster.figures().health }),
            is_immune: monster.immune && counted.is_none(),
            is_fighting: monster.target.is_some(),
        };
        pieces.push((place, piece));
    }
    pieces.sort_by_key(|(place, piece)| (piece.mark, *place));
    pieces.into_iter().take(MOST_PIECES).map(|(_, piece)| piece).collect()
}

fn usual_mark(monster: &Monster) -> Mark {
    match monster.definition.behaviour {
        Behaviour::Monster => Mark::Foe,
        Behaviour::Structure => Mark::Structure,
        Behaviour::Trap | Behaviour::HiddenTrap => Mark::Trap,
        Behaviour::Npc | Behaviour::Guard => Mark::Npc,
    }
}
