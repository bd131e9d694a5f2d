//! What a plugin makes a boss, a trap or an engine of war do.

use std::time::Duration;

use devias_protocol::{DamageKind, ServerMessage, Tile};

use crate::actors::{Combatant, Ctx, Source, Temper};
use crate::data::buffs::BuffKind;
use crate::data::monsters::Figures;
use crate::data::stats::Sheet;
use crate::features::combat::Attack;
use crate::features::{buffs, combat, spawning};
use crate::kernel::{InstanceId, MonsterId, PlayerId};
use crate::space::Entity;

/// One blow that a plugin makes a monster deal. The default is the monster's ordinary blow.
#[derive(Debug, Clone, Default)]
pub struct Strike {
    /// Damage that is added to the monster's own, before the victim's defense is taken off.
    pub added_damage: u32,
    /// Multiplies the damage that has passed the defense.
    pub factor: Option<f64>,
    /// Exactly this damage in place of a rolled blow. It never misses, and no defense counts.
    pub exact_damage: Option<u32>,
    /// An ailment of `buffs.csv` for a victim who is hurt. The victim may resist it.
    pub ailment: Option<BuffKind>,
    /// How long a victim who is hurt is stunned.
    pub stun: Duration,
}

/// See [`World::show_skill`](crate::World::show_skill).
pub(crate) fn show_skill(cx: &mut Ctx, id: MonsterId, animation: u16, target: Option<PlayerId>) {
    let Some(monster) = cx.monsters.get(id).filter(|monster| monster.is_alive() && !monster.is_hidden())
    else {
        return;
    };
    let attacker = monster.object();
    let seen = target.filter(|target| monster.body.observers.contains(target));
    let target = seen.map_or(attacker, |target| cx.players[target].object());
    cx.show_others(Entity::Monster(id), ServerMessage::SpecialAttack { animation, attacker, target });
}

/// See [`World::strike_player`](crate::World::strike_player).
pub(crate) fn strike_player(cx: &mut Ctx, id: MonsterId, player: PlayerId, strike: &Strike) -> u32 {
    let attacker = Combatant::Monster(id);
    let victim = Combatant::Player(player);
    if cx.health_of(attacker) == 0
        || !cx.can_be_hurt(victim)
        || cx.players[player].instance() != cx.monsters[id].instance()
    {
        return 0;
    }
    let attack =
        Attack { damage: strike.added_damage, factor: strike.factor.unwrap_or(1.0), ..Attack::PLAIN };
    let hardest_blow = strike.exact_damage.unwrap_or_else(|| combat::hardest_blow(cx, attacker, attack));
    let damage = match strike.exact_damage {
        Some(damage) => {
            combat::hurt(cx, attacker, victim, damage, DamageKind::Normal);
            damage
        }
        None => combat::strike(cx, attacker, attack, victim),
    };
    if damage == 0 {
        return 0;
    }
    let source = Source { attacker, damage, hardest_blow };
    // The kind may have been read before a reload, which can change the buff and renumber its stats.
    if let Some(ailment) = strike.ailment.as_ref().and_then(|kind| cx.data.buffs.called(kind.name())) {
        buffs::afflict(cx, victim, &ailment, &Sheet::default(), source);
    }
    buffs::stun(cx, victim, source, strike.stun);
    damage
}

/// See [`World::players_around`](crate::World::players_around).
pub(crate) fn players_around(cx: &Ctx, instance: InstanceId, centre: Tile, radius: u8) -> Vec<PlayerId> {
    let mut players = cx.players_in(instance);
    players.retain(|player| {
        let tile = cx.players[*player].tile();
        tile.distance(centre) <= radius
            && cx.is_exposed(*player)
            && cx.instances[instance].is_clear_line(centre, tile)
    });
    players
}

/// See [`World::strike_area`](crate::World::strike_area).
pub(crate) fn strike_area(
    cx: &mut Ctx,
    id: MonsterId,
    centre: Tile,
    radius: u8,
    strike: &Strike,
) -> Vec<PlayerId> {
    let Some(monster) = cx.monsters.get(id).filter(|monster| monster.is_alive()) else { return Vec::new() };
    let mut victims = players_around(cx, monster.instance(), centre, radius);
    victims.retain(|victim| monster.is_foe_of(&cx.players[*victim]));
    for victim in &victims {
        strike_player(cx, id, *victim, strike);
    }
    victims
}

/// See [`World::stun_player`](crate::World::stun_player).
pub(crate) fn stun_player(cx: &mut Ctx, by: MonsterId, player: PlayerId, lasts: Duration) {
    let source = Source { attacker: Combatant::Monster(by), damage: 0, hardest_blow: 0 };
    if cx.health_of(source.attacker) > 0 {
        buffs::stun(cx, Combatant::Player(player), source, lasts);
    }
}

/// See [`World::jump_monster`](crate::World::jump_monster).
pub(crate) fn jump_monster(cx: &mut Ctx, id: MonsterId, tile: Tile) {
    if cx.health_of(Combatant::Monster(id)) > 0 {
        spawning::put_monster_near(cx, id, tile);
        let monster = &mut cx.monsters[id];
        monster.home = monster.tile();
        monster.target = None;
    }
}

/// See [`World::set_figures`](crate::World::set_figures).
pub(crate) fn set_figures(cx: &mut Ctx, id: MonsterId, figures: Figures) {
    if let Some(monster) = cx.monsters.get_mut(id) {
        monster.figures = Figures { health: figures.health.max(1), ..figures };
        monster.health = monster.health.min(monster.figures.health);
    }
}

/// See [`World::set_temper`](crate::World::set_temper).
pub(crate) fn set_temper(cx: &mut Ctx, id: MonsterId, temper: Temper) {
    let Some(monster) = cx.monsters.get_mut(id).filter(|monster| monster.is_alive()) else { return };
    monster.temper = temper;
    cx.wake(id);
}

/// See [`World::target_of`](crate::World::target_of).
pub(crate) fn target_of(cx: &Ctx, id: MonsterId) -> Option<PlayerId> {
    let monster = cx.monsters.get(id).filter(|monster| monster.is_alive())?;
    let player = monster.target?.player()?;
    (monster.body.observers.contains(&player) && cx.is_exposed(player)).then_some(player)
}
