//! What killing a player costs: a sentence, served by playing and by hunting monsters.

use std::time::Duration;

use devias_protocol::ServerMessage;

use super::{pvp, sides};
use crate::actors::Ctx;
use crate::kernel::PlayerId;
use crate::space::Entity;

/// Returns whether a kill would be murder. It is not if the victim is an outlaw, if it is in self-defence, or if both are
/// playing a game that decides who may strike whom. A poison can still kill after that game has called a pause.
pub(crate) fn would_be_murder(cx: &Ctx, killer: PlayerId, victim: PlayerId) -> bool {
    let is_in_game = sides::are_foes(cx, killer, victim).is_some();
    !is_in_game && !cx.is_outlaw(victim) && !pvp::is_defending(cx, killer, victim)
}

/// Adds to a killer's sentence if the kill was murder.
pub(crate) fn judge_kill(cx: &mut Ctx, killer: PlayerId, victim: PlayerId) {
    if would_be_murder(cx, killer, victim) {
        let sentence = cx.players[killer].character().sentence;
        set_sentence(cx, killer, sentence.saturating_add(cx.data.rules.pvp.sentence));
    }
}

/// Takes this much time off a player's sentence.
pub(crate) fn serve_sentence(cx: &mut Ctx, id: PlayerId, time: Duration) {
    let sentence = cx.players[id].character().sentence;
    if !sentence.is_zero() {
        set_sentence(cx, id, sentence.saturating_sub(time));
    }
}

fn set_sentence(cx: &mut Ctx, id: PlayerId, sentence: Duration) {
    let before = cx.standing(id);
    cx.players[id].hero.character.sentence = sentence;
    if cx.standing(id) != before {
        let changed = ServerMessage::StandingChanged(cx.players[id].object(), cx.standing(id));
        cx.show_all(Entity::Player(id), changed);
    }
}
