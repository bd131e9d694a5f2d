//! Which players may fight each other, and who began it.

use std::collections::BTreeMap;

use crate::actors::Ctx;
use crate::features::vetoes::Attempt;
use crate::features::{known_gens, known_guilds, vetoes};
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, Moment, PlayerId};
use crate::ledger::{FeatureState, SideTable};
use crate::text;

/// Whom each player may kill in self-defence, and until when.
#[derive(Default)]
pub(crate) struct Assailants(SideTable<PlayerId, BTreeMap<CharacterId, Moment>>);

impl FeatureState for Assailants {}

/// Fails if the player may not attack the victim: because of the server's rules, the map, their levels, a shared party,
/// or a plugin's veto. Between members of a mini-game that has set its hostility, only that and the vetoes count.
pub(crate) fn check_pvp(cx: &Ctx, id: PlayerId, victim: PlayerId) -> Result<(), Text> {
    match super::sides::are_foes(cx, id, victim) {
        Some(true) => return vetoes::check_vetoes(cx, Attempt::Attack { player: id, victim }),
        Some(false) => return Err(text!("core.pvp_not_a_foe")),
        None => {}
    }
    let rules = &cx.data.rules.pvp;
    let player = &cx.players[id];
    let other = &cx.players[victim];
    let instance = &cx.instances[player.instance()];
    if !rules.enabled
        || instance.session.is_some()
        || cx.data.maps.get(instance.map).is_some_and(|map| map.peaceful)
    {
        return Err(text!("core.no_pvp_here"));
    }
    if player.level().min(other.level()) < rules.min_level {
        return Err(text!("core.pvp_level", level = rules.min_level));
    }
    if player.party.is_some() && player.party == other.party {
        return Err(text!("core.pvp_party"));
    }
    vetoes::check_vetoes(cx, Attempt::Attack { player: id, victim })
}

fn are_sworn_enemies(cx: &Ctx, id: PlayerId, other: PlayerId) -> bool {
    known_guilds::relation(cx, id, other).is_hostile() || known_gens::are_at_war(cx, id, other)
}

/// Whether the player may fight the other without blame: it was attacked of late, or a mini-game, their guilds
/// or the Gens make them foes.
pub(super) fn is_defending(cx: &Ctx, id: PlayerId, other: PlayerId) -> bool {
    if super::sides::are_foes(cx, id, other) == Some(true) || are_sworn_enemies(cx, id, other) {
        return true;
    }
    let assailants = cx.features.get::<Assailants>().0.get(id);
    let until = assailants.and_then(|assailants| assailants.get(&cx.players[other].character().id));
    until.is_some_and(|until| cx.now < *until)
}

/// Whether the player's area skills strike the other, who merely stands there. This is asked for everyone in a crowd, so
/// a game's answer comes first.
pub(crate) fn is_caught_by_areas(cx: &Ctx, id: PlayerId, other: PlayerId) -> bool {
    match super::sides::are_foes(cx, id, other) {
        Some(true) => vetoes::check_vetoes(cx, Attempt::Attack { player: id, victim: other }).is_ok(),
        Some(false) => false,
        None => is_defending(cx, id, other) && check_pvp(cx, id, other).is_ok(),
    }
}

/// See [`World::is_in_self_defence`](crate::World::is_in_self_defence).
pub(crate) fn is_in_self_defence(cx: &Ctx, id: PlayerId) -> bool {
    let Some(character) = cx.players.get(id).map(|player| player.character().id) else { return false };
    let Assailants(assailants) = cx.features.get();
    cx.players.iter().any(|(victim, _)| {
        let mut attacks = assailants.get(victim).into_iter().flatten();
        attacks.any(|(attacker, until)| cx.now < *until && (victim == id || *attacker == character))
    })
}

/// Notes an attack on a player. The victim may now fight back without blame, unless it began the fight or is an outlaw.
pub(crate) fn note_assault(cx: &mut Ctx, attacker: PlayerId, victim: PlayerId) {
    // A blow within a game is no assault, even between rivals.
    if super::sides::are_foes(cx, attacker, victim).is_some() {
        return;
    }
    if are_sworn_enemies(cx, attacker, victim) {
        // Otherwise one side could end the rivalry or leave its guild in mid-fight, and so make the other a murderer.
        allow_defence(cx, attacker, victim);
        return allow_defence(cx, victim, attacker);
    }
    if is_defending(cx, attacker, victim) || cx.is_outlaw(victim) {
        return;
    }
    if !is_defending(cx, victim, attacker) {
        let [name, other] = [attacker, victim].map(|id| cx.players[id].name());
        for side in [attacker, victim] {
            cx.tell(side, text!("core.self_defence", attacker = name, victim = other));
        }
    }
    allow_defence(cx, victim, attacker);
}

fn allow_defence(cx: &mut Ctx, victim: PlayerId, attacker: PlayerId) {
    let now = cx.now;
    let character = cx.players[attacker].character().id;
    let assailants = cx.features.get_mut::<Assailants>().0.entry(victim);
    assailants.retain(|_, until| now < *until);
    assailants.insert(character, now + cx.data.rules.pvp.self_defence);
}
