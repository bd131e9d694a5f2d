//! One member of a team.

use devias_world::protocol::{ServerMessage, Temple, TemplePhase, TempleTeam};
use devias_world::{Moment, MonsterId, PlayerId, Text, World, text};

/// A player must stay this near to a statue or a storage. It is as far as one can talk.
const BESIDE: u8 = 6;

pub(crate) fn team_name(team: TempleTeam) -> Text {
    match team {
        TempleTeam::Allies => text!("illusion-temple.allies"),
        TempleTeam::Illusion => text!("illusion-temple.illusion"),
    }
}

pub(crate) struct Fighter {
    pub id: PlayerId,
    pub team: TempleTeam,
    pub skill_points: u8,
    /// When it may use a skill of the temple again.
    pub next_skill: Moment,
    /// How often it has brought the relic home.
    pub relics: u8,
    /// The last phase that its client has been told of.
    pub known_phase: TemplePhase,
    /// The statue or the storage that it stands beside, and since when.
    waiting: Option<(MonsterId, Moment)>,
}

impl Fighter {
    pub fn new(id: PlayerId, team: TempleTeam, skill_points: u8) -> Fighter {
        Fighter {
            id,
            team,
            skill_points,
            next_skill: Moment::default(),
            relics: 0,
            known_phase: TemplePhase::Waiting,
            waiting: None,
        }
    }

    pub fn set_skill_points(&mut self, world: &mut World, points: u8) {
        self.skill_points = points;
        world.send(self.id, ServerMessage::Temple(Temple::SkillPoints(points)));
    }

    /// Notes whether the player stands beside the NPC that it must talk to next.
    pub fn watch(&mut self, world: &World, goal: Option<MonsterId>) {
        let player = world.player(self.id).filter(|player| player.can_act());
        let is_beside = |npc: &MonsterId| {
            player.zip(world.monster(*npc)).is_some_and(|(player, npc)| player.reach_to(npc.tile()) <= BESIDE)
        };
        let goal = goal.filter(is_beside);
        if self.waiting.map(|(npc, _)| npc) != goal {
            self.waiting = goal.map(|npc| (npc, world.now()));
        }
    }

    /// Returns since when the player has stood beside this NPC.
    pub fn beside_since(&self, npc: MonsterId) -> Option<Moment> {
        self.waiting.filter(|(beside, _)| *beside == npc).map(|(_, since)| since)
    }
}
