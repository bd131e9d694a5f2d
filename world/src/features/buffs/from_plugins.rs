//! Buffs and boosts to stats that plugins give.

use std::time::Duration;

use super::applying;
use crate::actors::{Combatant, Ctx, Source};
use crate::data::buffs::{BuffKind, LONGEST_BUFF};
use crate::data::stats::StatBoost;
use crate::kernel::PlayerId;

/// See [`World::give_buff`](crate::World::give_buff).
pub(crate) fn give_buff(cx: &mut Ctx, id: PlayerId, kind: &BuffKind, length: Option<Duration>) -> bool {
    let Some(player) = cx.players.get(id).filter(|player| !player.is_dead()) else { return false };
    // The kind may have been read before a reload, which can change the buff and renumber its stats.
    let Some(definition) = cx.data.buffs.called(kind.name()) else { return false };
    let sheet = player.sheet.clone();
    let length = length.unwrap_or_else(|| definition.duration(&sheet, true)).min(LONGEST_BUFF);
    let bearer = Combatant::Player(id);
    let source = Source { attacker: bearer, damage: 0, hardest_blow: 0 };
    applying::add_buff(cx, bearer, &definition, &sheet, source, length);
    cx.players[id].buffs.0.iter().any(|buff| buff.definition.name == definition.name)
}

/// See [`World::buff_time_left`](crate::World::buff_time_left).
pub(crate) fn buff_time_left(cx: &Ctx, id: PlayerId, kind: &BuffKind) -> Option<Duration> {
    let buffs = &cx.players.get(id)?.buffs.0;
    buffs.iter().filter(|buff| buff.is_like(&kind.0)).map(|buff| buff.until - cx.now).max()
}

/// See [`World::end_buff`](crate::World::end_buff).
pub(crate) fn end_buff(cx: &mut Ctx, id: PlayerId, kind: &BuffKind) {
    if cx.players.get(id).is_some() {
        cx.end_buffs(Combatant::Player(id), |buff| buff.definition.name == kind.name());
    }
}

/// See [`World::set_stat_boosts`](crate::World::set_stat_boosts).
pub(crate) fn set_stat_boosts(cx: &mut Ctx, id: PlayerId, source: &'static str, boosts: &[StatBoost]) {
    let Some(player) = cx.players.get(id) else { return };
    if player.boosts.get(source).map_or(&[][..], Vec::as_slice) == boosts {
        return;
    }
    cx.players[id].boosts.insert(source, boosts.to_vec());
    cx.buffs_changed(Combatant::Player(id));
}
