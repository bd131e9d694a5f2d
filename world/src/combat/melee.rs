//! A player's ordinary blow, and what it can reach.

use crate::MonsterId;
use crate::characters::Action;
use crate::feature_state::SideTable;
use crate::time::Pace;
use std::time::Duration;

use devias_protocol::{Direction, ObjectId, ServerMessage};

use super::{Attack, Combatant};
use crate::maps::Entity;
use crate::monsters::Behaviour;
use crate::stats::Stat;
use crate::{Player, PlayerId, World};

/// These allow for long weapons, and for a target that is a step further on the server than on the screen.
const MELEE_REACH: u8 = 3;
const BOW_REACH: u8 = 8;
/// The least time between blows without any attack speed; 100 speed halves it. No real client is faster.
const SLOWEST_SWING: Duration = Duration::from_millis(350);

impl Player {
    pub(crate) fn has_bow(&self) -> bool {
        self.sheet.get(Stat::BOW) + self.sheet.get(Stat::CROSSBOW) > 0.0
    }
}

/// What is known of a player's attacks.
#[derive(Default)]
pub(crate) struct Attacker {
    pace: Pace,
    /// The monster that it last struck, which its summon or raven joins in on.
    foe: Option<MonsterId>,
}

pub(crate) type Attackers = SideTable<PlayerId, Attacker>;

impl World {
    /// Whether the player may strike again by now. Blows and skills share one pace.
    pub(crate) fn keeps_attack_pace(&mut self, id: PlayerId, speed: u16) -> bool {
        let swing = SLOWEST_SWING.div_f64(1.0 + f64::from(speed) / 100.0);
        self.players[id].allows(Action::Act)
            && self.features.get_mut::<Attackers>().entry(id).pace.allows(self.now, swing)
    }

    /// The monster that the player last struck.
    pub(crate) fn foe_of(&self, id: PlayerId) -> Option<MonsterId> {
        self.features.get::<Attackers>().get(id)?.foe
    }

    pub(crate) fn set_foe(&mut self, id: PlayerId, foe: Option<MonsterId>) {
        self.features.get_mut::<Attackers>().entry(id).foe = foe;
    }

    pub(crate) fn hit(&mut self, id: PlayerId, target: ObjectId, animation: u8, facing: Direction) {
        let player = &self.players[id];
        let (reach, speed) = (if player.has_bow() { BOW_REACH } else { MELEE_REACH }, player.speeds().attack);
        let Some(victim) = self.choose_victim(id, target, reach) else { return };
        if !self.keeps_attack_pace(id, speed) || !self.spend_ammunition(id) {
            return;
        }
        self.players[id].body.facing = facing;
        let shown = ServerMessage::Animated { id: self.players[id].object(), facing, animation, target };
        self.show_others(Entity::Player(id), shown);
        self.strike(Combatant::Player(id), Attack::PLAIN, victim);
    }

    /// What the player picked, if it can attack that. A rule that protects another player is said aloud.
    pub(crate) fn choose_victim(&mut self, id: PlayerId, target: ObjectId, reach: u8) -> Option<Combatant> {
        let victim = self.seen_by(id, target).filter(|victim| self.is_in_reach(id, *victim, reach))?;
        match victim.player().map(|victim| self.check_pvp(id, victim)) {
            Some(Err(reason)) => self.tell(id, reason),
            _ => return Some(victim),
        }
        None
    }

    /// Whether it can be attacked, is near enough and, beyond arm's length, not behind a wall.
    pub(crate) fn is_in_reach(&self, id: PlayerId, victim: Combatant, reach: u8) -> bool {
        let (body, other) = (&self.players[id].body, self.body_of(victim));
        let distance = body.reach_to(other.tile).min(body.reach_to(other.heading()));
        let (is_fair_game, is_structure) = match victim {
            Combatant::Player(victim) => (victim != id && self.is_exposed(victim), false),
            Combatant::Monster(victim) => {
                let monster = &self.monsters[victim];
                (monster.is_fair_game(), monster.definition.behaviour == Behaviour::Structure)
            }
        };
        let has_line =
            || body.likely_tiles().any(|tile| self.instances[body.instance].is_clear_line(tile, other.tile));
        // Clients let players shoot at a gate through its own barrier.
        is_fair_game
            && distance <= reach
            && self.is_exposed(id)
            && (distance <= MELEE_REACH || is_structure || has_line())
    }
}
