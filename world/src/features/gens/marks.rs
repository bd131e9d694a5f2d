//! Showing clients their own standing, and the marks of the members around them.

use devias_protocol::{GensNews, GensStanding, ObjectId, ServerMessage};

use super::send;
use crate::actors::Ctx;
use crate::features::known_gens;
use crate::kernel::PlayerId;
use crate::space::Entity;

type Mark = (ObjectId, Option<GensStanding>);

/// Fills the player's B window.
pub(super) fn show_own_standing(cx: &mut Ctx, id: PlayerId) {
    let standing = known_gens::standing_of(cx, id);
    let lacking = standing.map_or(0, |own| cx.data.gens.lacking(own.contribution));
    send(cx, id, GensNews::Own { standing, lacking });
}

/// A client looks an id up without a check, so it must never get one that is out of its view.
fn sees(cx: &Ctx, viewer: PlayerId, id: PlayerId) -> bool {
    cx.players.get(viewer).is_some_and(|player| viewer == id || player.view.contains(Entity::Player(id)))
}

fn show_one(cx: &mut Ctx, viewers: &[PlayerId], id: PlayerId) {
    let mark = (cx.players[id].object(), known_gens::standing_of(cx, id));
    let viewers: Vec<_> = viewers.iter().copied().filter(|viewer| sees(cx, *viewer, id)).collect();
    cx.send_to_each(viewers, ServerMessage::Gens(GensNews::Marks(vec![mark])));
}

/// Tells these viewers which families the players are in who have just appeared on their clients.
pub(crate) fn show_marks(cx: &mut Ctx, viewers: &[PlayerId], seen: &[PlayerId]) {
    let members: Vec<_> =
        seen.iter().filter_map(|id| Some((*id, known_gens::standing_of(cx, *id)?))).collect();
    match members[..] {
        [] => {}
        [(id, _)] => show_one(cx, viewers, id),
        _ => {
            for viewer in viewers {
                let visible = members.iter().filter(|(id, _)| sees(cx, *viewer, *id));
                let marks: Vec<Mark> =
                    visible.map(|(id, own)| (cx.players[*id].object(), Some(*own))).collect();
                if !marks.is_empty() {
                    send(cx, *viewer, GensNews::Marks(marks));
                }
            }
        }
    }
}

fn show_to_observers(cx: &mut Ctx, id: PlayerId) {
    let observers = cx.players[id].body.observers.to_vec();
    show_one(cx, &observers, id);
}

/// Shows what has changed since the player's standing was `before`. Others see only its family and its rank.
pub(super) fn show_change(cx: &mut Ctx, id: PlayerId, before: Option<GensStanding>) {
    let now = known_gens::standing_of(cx, id);
    if now != before {
        show_own_standing(cx, id);
    }
    let [old, new] = [before, now].map(|standing| standing.map(|own| (own.family, own.rank)));
    if old != new {
        show_to_observers(cx, id);
    }
}

/// Shows what new seed data has made of these standings.
pub(crate) fn show_everyone_again(cx: &mut Ctx, before: Vec<(PlayerId, Option<GensStanding>)>) {
    for (id, standing) in before {
        if cx.players.get(id).is_some() {
            show_change(cx, id, standing);
        }
    }
}
