//! What scripts have changed for a while, and undoing it once nobody is left who would.
//!
//! A match can fail or be stopped at any line, and a script can be removed. A town must not stay unsafe for that.

use std::sync::Arc;

use devias_world::items::HeldItem;
use devias_world::protocol::{BuffId, MapId, Tax};
use devias_world::{Chance, InstanceId, PlayerId, SessionId, World};

use super::Running;
use super::channel::channel;

/// One thing that a script has set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trace {
    Condition(Condition),
    Skills(PlayerId),
    /// The core keeps these by player and not by source, and ends them itself when the player leaves its map.
    OnMap(PlayerId, Role),
    Held(HeldItem),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Condition {
    SafeZones(MapId),
    Walls(MapId),
    Natives(MapId),
    MonsterLife,
    MixBonus,
    Tax(Tax),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Team,
    Disguise,
    Effect(u8),
}

/// Who has set something last.
pub(super) struct Author {
    running: Arc<Running>,
    /// The match that it ends with. Without one, it ends with this version of the script.
    session: Option<SessionId>,
    /// Where the player was who has been given a role.
    instance: Option<InstanceId>,
}

impl Trace {
    /// Returns the key under which a later call replaces this one.
    fn key(self, running: &Running) -> (Trace, &'static str) {
        (self, if matches!(self, Trace::OnMap(..)) { "" } else { running.script.ledger_reason })
    }

    fn instance(self, world: &World) -> Option<InstanceId> {
        let Trace::OnMap(id, _) = self else { return None };
        world.player(id).map(|player| player.instance())
    }

    fn undo(self, world: &mut World, source: &'static str) {
        match self {
            Trace::Condition(Condition::SafeZones(map)) => world.suspend_safe_zones(source, map, Vec::new()),
            Trace::Condition(Condition::Walls(map)) => world.suspend_walls(source, map, Vec::new()),
            Trace::Condition(Condition::Natives(map)) => world.send_natives_away(source, map, Vec::new()),
            Trace::Condition(Condition::MonsterLife) => world.set_monster_life(source, 1.0),
            Trace::Condition(Condition::MixBonus) => world.set_mix_bonus(source, &[], Chance::default()),
            Trace::Condition(Condition::Tax(tax)) => world.set_tax(source, tax, 0, Vec::new()),
            Trace::Skills(id) => world.lend_skills(id, source, &[]),
            Trace::OnMap(id, Role::Team) => world.set_map_team(id, None),
            Trace::OnMap(id, Role::Disguise) => world.set_disguise(id, None),
            Trace::OnMap(id, Role::Effect(effect)) => world.set_player_effect(id, BuffId(effect), false),
            Trace::Held(item) => world.return_held_item(item),
        }
    }
}

/// Notes that a handler has just set something. `session` is the match that the handler belongs to.
pub(crate) fn note(world: &World, running: Arc<Running>, session: Option<SessionId>, trace: Trace) {
    // A handler may finish its match first, and then set what the victory brings.
    let is_afterwards = |id: &SessionId| matches!(trace, Trace::Condition(_)) && world.session(*id).is_none();
    let session = session.filter(|id| !is_afterwards(id));
    let key = trace.key(&running);
    channel(world)
        .traces
        .borrow_mut()
        .insert(key, Author { running, session, instance: trace.instance(world) });
}

/// Returns whether something is noted and has not been undone.
pub(crate) fn is_noted(world: &World, running: &Running, trace: Trace) -> bool {
    channel(world).traces.borrow().contains_key(&trace.key(running))
}

/// Forgets something that the script has settled by itself.
pub(crate) fn forget(world: &World, running: &Running, trace: Trace) {
    channel(world).traces.borrow_mut().remove(&trace.key(running));
}

/// Undoes what has been set by a match that is over, or by a script that no longer runs.
pub(super) fn undo_orphans(world: &mut World) {
    let mut orphans = Vec::new();
    channel(world).traces.borrow_mut().retain(|&(trace, source), author| {
        let has_lapsed = match trace {
            Trace::Skills(id) => world.player(id).is_none(),
            Trace::OnMap(..) => author.instance.is_none() || trace.instance(world) != author.instance,
            Trace::Condition(_) | Trace::Held(_) => false,
        };
        let is_orphan = match author.session {
            Some(session) => world.session(session).is_none(),
            None => author.running.is_retired() || author.running.is_stopped(),
        };
        if is_orphan && !has_lapsed {
            orphans.push((trace, source));
        }
        !is_orphan && !has_lapsed
    });
    for (trace, source) in orphans {
        trace.undo(world, source);
    }
}
