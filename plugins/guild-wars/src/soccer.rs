//! What Battle Soccer adds to a war: the ball, and the crowd around the pitch.

use std::collections::BTreeSet;

use devias_world::monsters::{NewMonster, Temper};
use devias_world::protocol::{Direction, Name, War};
use devias_world::watching::Scene;
use devias_world::{InstanceId, Moment, MonsterId, PlayerId, SessionId, World};

use crate::pitch::Pitch;
use crate::{battle_of, send};

/// Players within this many tiles of the pitch are shown the score.
const STANDS: u8 = 8;

/// The soccer part of one match.
pub(crate) struct Soccer {
    pub pitch: Pitch,
    session: SessionId,
    instance: InstanceId,
    /// `None` until the countdown is over.
    ball: Option<MonsterId>,
    last_kick: Option<(PlayerId, Moment)>,
    /// The bystanders whose clients show the score.
    crowd: BTreeSet<PlayerId>,
}

impl Soccer {
    pub fn new(world: &World, session: SessionId, pitch: Pitch) -> Soccer {
        let instance = world.venue_of(session).unwrap_or_default();
        Soccer { pitch, session, instance, ball: None, last_kick: None, crowd: BTreeSet::new() }
    }

    /// Takes a team to its start, where its fallen will return too.
    pub fn line_up(&self, world: &mut World, team: usize, players: &[PlayerId]) {
        let start = self.pitch.starts[team];
        let facing = start.towards(self.pitch.kick_off).unwrap_or_default();
        for player in players {
            world.teleport(*player, self.instance, start, facing);
            world.set_respawn_place(*player, start, facing);
        }
    }

    pub fn bring_ball(&mut self, world: &mut World) {
        let mut ball = NewMonster::new(self.pitch.ball, self.pitch.kick_off, Direction::default());
        ball.temper = Temper::Passive;
        ball.session = Some(self.session);
        ball.opponents = world.session(self.session).map(|session| session.accounts().collect());
        self.ball = world.spawn_monster(self.instance, ball);
        if let Some(ball) = self.ball {
            world.set_immune(ball, true);
        }
    }

    /// Moves the ball. If it goes into a goal, it is put back in the middle, and the team that guards that goal is returned.
    pub fn kick(&mut self, world: &mut World, kicker: PlayerId, is_skill: bool) -> Option<usize> {
        // A skill of several blows is one kick.
        let kick = (kicker, world.now());
        if self.last_kick.replace(kick) == Some(kick) {
            return None;
        }
        let ball = self.ball?;
        let is_walkable = |tile| world.is_walkable(self.instance, tile);
        let from = world.monster(ball)?.tile();
        let landing = self.pitch.flight(from, world.player(kicker)?.tile(), is_skill, is_walkable);
        world.place_monster(ball, landing);
        let guards = self.pitch.goal_at(landing)?;
        world.place_monster(ball, self.pitch.kick_off);
        Some(guards)
    }

    /// Keeps bystanders off the pitch, and shows the score to those who have come near it.
    pub fn mind_crowd(&mut self, world: &mut World, standings: [(Name, u8); 2]) {
        let stands = self.pitch.area.grown(STANDS);
        let is_bystander = |id: &PlayerId| {
            world
                .player(*id)
                .is_some_and(|it| it.session() != Some(self.session) && stands.contains(it.tile()))
        };
        let mut crowd: BTreeSet<_> =
            world.players_in(self.instance).into_iter().filter(is_bystander).collect();
        for player in &crowd {
            self.pitch.take_off(world, *player);
        }
        // A client has one scoreboard, which a war of its own needs.
        crowd.retain(|player| battle_of(world, *player).is_none());
        send(world, crowd.difference(&self.crowd).copied(), War::Scoreboard(Some(standings)));
        show_scoreboard(world, self.crowd.difference(&crowd), None);
        self.crowd = crowd;
    }

    pub fn show_to_crowd(&self, world: &mut World, standings: [(Name, u8); 2]) {
        show_scoreboard(world, &self.crowd, Some(standings));
    }

    /// Removes the ball and the crowd's scoreboard.
    pub fn pack_up(&mut self, world: &mut World) {
        if let Some(ball) = self.ball.take() {
            world.remove_monster(ball);
        }
        show_scoreboard(world, &std::mem::take(&mut self.crowd), None);
    }

    pub fn scene(&self) -> Scene {
        let mut scene = Scene::default();
        scene.area = Some(self.pitch.area.grown(2));
        scene
    }
}

/// Leaves out those who have gone to war themselves since they joined the crowd.
fn show_scoreboard<'a>(
    world: &mut World,
    crowd: impl IntoIterator<Item = &'a PlayerId>,
    standings: Option<[(Name, u8); 2]>,
) {
    let at_peace: Vec<_> = crowd.into_iter().copied().filter(|id| battle_of(world, *id).is_none()).collect();
    send(world, at_peace, War::Scoreboard(standings));
}
