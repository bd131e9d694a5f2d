//! The monster that an elf summons. It follows her from map to map, and its kills are hers.

use devias_protocol::{MonsterKind, ServerMessage};

use crate::actors::{Combatant, Ctx};
use crate::data::stats::Stat;
use crate::features::spawning;
use crate::features::spawning::{CORPSE_TIME, NewMonster};
use crate::kernel::{MonsterId, PlayerId};
use crate::ledger::SideTable;
use crate::space::Entity;

/// Where a player's summon is.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Summon {
    Present(MonsterId),
    /// The summon is off the map while its owner is between maps.
    Travelling {
        kind: MonsterKind,
        health: u32,
    },
}

/// The summon of each player who has one.
pub(crate) type Summons = SideTable<PlayerId, Summon>;

/// Creates a summon beside its owner, with at most `health` life. It does nothing if the monster cannot be created.
pub(crate) fn summon(cx: &mut Ctx, owner: PlayerId, kind: MonsterKind, health: u32) {
    let body = &cx.players[owner].body;
    let instance = body.instance;
    let new = NewMonster::new(kind, cx.tile_beside(body), body.facing);
    let Some(id) = spawning::create_monster(cx, instance, new) else { return };
    let monster = &mut cx.monsters[id];
    monster.owner = Some(owner);
    let raised = |figure: u32, stat| (f64::from(figure) * (1.0 + cx.players[owner].sheet.get(stat))) as u32;
    monster.figures.health = raised(monster.figures.health, Stat::SUMMON_HEALTH).max(1);
    monster.figures.defense = raised(monster.figures.defense, Stat::SUMMON_DEFENSE);
    monster.health = monster.figures.health.min(health);
    cx.features.get_mut::<Summons>().insert(owner, Summon::Present(id));
    cx.enter_view(Entity::Monster(id));
    show_summon_health(cx, owner);
}

/// Returns the player's summon, or `None` if it has none on the map.
pub(crate) fn summon_of(cx: &Ctx, owner: PlayerId) -> Option<MonsterId> {
    match *cx.features.get::<Summons>().get(owner)? {
        Summon::Present(id) => cx.monsters.contains_key(id).then_some(id),
        Summon::Travelling { .. } => None,
    }
}

/// Removes the player's summon, if it has one.
pub(crate) fn dismiss_summon(cx: &mut Ctx, owner: PlayerId) {
    if let Some(id) = summon_of(cx, owner) {
        spawning::remove_monster(cx, id);
    }
    if cx.features.get_mut::<Summons>().remove(owner).is_some() {
        show_summon_health(cx, owner);
    }
}

/// Takes the summon off the map, and remembers its kind and life for the owner's arrival.
pub(crate) fn pack_summon(cx: &mut Ctx, owner: PlayerId) {
    if let Some(id) = summon_of(cx, owner) {
        let monster = &cx.monsters[id];
        let packed = Summon::Travelling { kind: monster.kind(), health: monster.health };
        cx.features.get_mut::<Summons>().insert(owner, packed);
        spawning::remove_monster(cx, id);
    }
}

/// Puts the summon back beside an owner who has arrived on a map.
pub(crate) fn unpack_summon(cx: &mut Ctx, owner: PlayerId) {
    match cx.features.get::<Summons>().get(owner).copied() {
        Some(Summon::Travelling { kind, health }) => summon(cx, owner, kind, health),
        // A summon that was not packed has gone with an event's map.
        _ => dismiss_summon(cx, owner),
    }
}

/// Sends the owner its summon's life as a percentage, which is 0 without a summon.
pub(crate) fn show_summon_health(cx: &mut Ctx, owner: PlayerId) {
    let percent = summon_of(cx, owner)
        .map(|id| &cx.monsters[id])
        .map_or(0, |monster| (u64::from(monster.health) * 100).div_ceil(monster.figures.health.into()));
    cx.send(owner, ServerMessage::SummonHealth(percent as u8));
}

/// Shows the owner its summon's life after a blow, and handles the summon's death.
pub(crate) fn summon_was_hurt(cx: &mut Ctx, owner: PlayerId, attacker: Combatant) {
    show_summon_health(cx, owner);
    if let Some(id) = summon_of(cx, owner).filter(|id| !cx.monsters[*id].is_alive()) {
        let killed =
            ServerMessage::Killed { victim: cx.monsters[id].object(), killer: cx.body_of(attacker).object };
        cx.show_others(Entity::Monster(id), killed);
        cx.remove_from_grid(Entity::Monster(id));
        cx.after(CORPSE_TIME, move |cx| spawning::remove_monster(cx, id));
        cx.features.get_mut::<Summons>().remove(owner);
    }
}
