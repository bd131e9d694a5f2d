//! Making the world and the clients follow the battle and the last outcome.

use std::cell::Cell;

use devias_world::monsters::Behaviour;
use devias_world::protocol::{Crywolf, CrywolfPhase, Occupation, ServerMessage};
use devias_world::{PlayerId, SessionId, World};

use crate::aftermath::{self, Outcome};
use crate::fortress::Fortress;
use crate::{MAP, NAME};

/// What a channel remembers.
#[derive(Default)]
pub(crate) struct Front {
    running: Cell<Option<Running>>,
    /// The situation that the world was last made to follow.
    applied: Cell<Situation>,
}

/// How far the channel's battle has got.
#[derive(Clone, Copy)]
pub(crate) struct Running {
    pub session: SessionId,
    pub phase: CrywolfPhase,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq, Default)]
struct Situation {
    occupation: Occupation,
    phase: CrywolfPhase,
    has_bonuses: bool,
}

fn front(world: &World) -> &Front {
    world.memory().expect("the plugin has registered its memory")
}

fn running(world: &World) -> Option<Running> {
    front(world).running.get().filter(|running| world.session(running.session).is_some())
}

/// Returns the session of the battle that is under way on this channel.
pub(crate) fn session(world: &World) -> Option<SessionId> {
    running(world).map(|running| running.session)
}

/// Returns whether a player is in Crywolf while the fortress is at war.
pub(crate) fn is_at_war(world: &World, player: PlayerId) -> bool {
    is_in_crywolf(world, player) && front(world).applied.get().occupation == Occupation::War
}

fn is_in_crywolf(world: &World, player: PlayerId) -> bool {
    world.player(player).and_then(|player| world.map_of(player.instance())) == Some(MAP)
}

/// Notes how far the battle has got, or that it is over, and makes the world follow.
pub(crate) fn set_running(world: &mut World, running: Option<Running>) {
    front(world).running.set(running);
    update(world);
}

fn situation(world: &World) -> Situation {
    let running = running(world);
    let phase = running.map_or(CrywolfPhase::Idle, |running| running.phase);
    let lasting = aftermath::in_force(world).map(|(outcome, _)| outcome);
    // Until its battle is over, a channel shows its own outcome, whatever another has achieved.
    let occupation = match running.and_then(|running| running.outcome).or(lasting) {
        _ if (CrywolfPhase::Approach..=CrywolfPhase::Battle).contains(&phase) => Occupation::War,
        Some(Outcome::Defeat) => Occupation::Occupied,
        _ => Occupation::Peace,
    };
    Situation { occupation, phase, has_bonuses: lasting == Some(Outcome::Victory) }
}

/// Applies the situation anew, since its figures may have changed.
pub(crate) fn follow_reload(world: &mut World) {
    let now = situation(world);
    set_conditions(world, now);
    update(world);
}

/// Makes the world and the clients in Crywolf follow the situation, if it has changed.
pub(crate) fn update(world: &mut World) {
    let now = situation(world);
    if front(world).applied.replace(now) != now {
        set_conditions(world, now);
        let players = world.players_in(world.standing_instance(MAP).unwrap_or_default());
        world.send_to_each(players, ServerMessage::Crywolf(Crywolf::State(now.occupation, now.phase)));
    }
}

fn set_conditions(world: &mut World, situation: Situation) {
    let data = world.data().clone();
    let Some(fortress) = data.plugin_of_type::<Fortress>() else { return };
    let mut walls = Vec::new();
    let mut absent = Vec::new();
    if situation.occupation != Occupation::Peace {
        walls.clone_from(&fortress.walls);
        absent.clone_from(&fortress.townsfolk);
    }
    if (CrywolfPhase::Approach..=CrywolfPhase::Result).contains(&situation.phase) {
        let natives = data.maps.get(MAP).into_iter().flat_map(|map| &map.spawns).map(|spawn| spawn.monster);
        absent
            .extend(natives.filter(|kind| {
                data.monsters.get(*kind).is_some_and(|it| it.behaviour == Behaviour::Monster)
            }));
    }
    world.suspend_safe_zones(NAME, MAP, walls);
    world.send_natives_away(NAME, MAP, absent);
    let victory = &fortress.victory;
    let recipes: &[u8] = if situation.has_bonuses { &victory.recipes } else { &[] };
    world.set_mix_bonus(NAME, recipes, victory.mix_bonus);
    world.set_monster_life(NAME, if situation.has_bonuses { victory.monster_life.value() } else { 1.0 });
}

/// Tells the state to a player who is in Crywolf. A client anywhere else would load the wrong terrain.
pub(crate) fn show_to(world: &mut World, player: PlayerId) {
    if is_in_crywolf(world, player) {
        let Situation { occupation, phase, .. } = front(world).applied.get();
        // A latecomer would be shown a result that it was never sent.
        let phase = if phase == CrywolfPhase::Result { CrywolfPhase::CleanUp } else { phase };
        world.send(player, ServerMessage::Crywolf(Crywolf::State(occupation, phase)));
    }
}
