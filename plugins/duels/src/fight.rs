//! One duel, from the warp into its room until everyone has been sent out.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{Hostility, MiniGame, SessionEvent};
use devias_world::protocol::{Duel, DuelStart, Duellist, ServerMessage};
use devias_world::watching::Scene;
use devias_world::{PlayerId, SessionId, Text, World, text};

use crate::audience::Audience;
use crate::room::Room;
use crate::{as_duellist, rating, send};

/// The duellists are warned when this much of their time is left.
const LAST_WARNING: Duration = Duration::from_mins(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Loading,
    Countdown,
    Round,
    /// The fight pauses until this duellist is back on its feet.
    Pause(PlayerId),
    Over,
}

/// One of the two sides. It is kept after its player has left.
#[derive(Default)]
struct Side {
    player: PlayerId,
    known_as: Duellist,
    has_arrived: bool,
    points: u8,
}

/// The state of one duel.
pub(crate) struct Fight {
    pub room: Arc<Room>,
    pub session: SessionId,
    phase: Phase,
    /// The challenger comes first.
    sides: [Side; 2],
    audience: Audience,
    has_warned: bool,
}

impl Fight {
    /// Takes both duellists to their corners.
    pub fn start(world: &mut World, session: SessionId, room: Arc<Room>) -> Fight {
        let mut sides: [Side; 2] = Default::default();
        for ((side, player), corner) in sides.iter_mut().zip(world.members(session)).zip(room.corners) {
            side.player = player;
            side.known_as = as_duellist(world, player);
            let arrival = world.data().maps.arrival(corner);
            let instance = world.instance_of(session);
            let tile = world.random_walkable(instance, arrival.area).unwrap_or(arrival.area.centre());
            world.teleport(player, instance, tile, arrival.facing);
            world.set_respawn_place(player, tile, arrival.facing);
        }
        world.set_hostility(session, Hostility::Nobody);
        world.set_deadline(session, room.times.loading);
        Fight {
            room,
            session,
            phase: Phase::Loading,
            sides,
            audience: Audience::default(),
            has_warned: false,
        }
    }

    pub fn is_duellist(&self, player: PlayerId) -> bool {
        self.place_of(player).is_some()
    }

    pub fn duellists(&self) -> [Duellist; 2] {
        self.sides.each_ref().map(|side| side.known_as)
    }

    pub fn is_over(&self) -> bool {
        self.phase == Phase::Over
    }

    pub fn has_free_seat(&self) -> bool {
        !self.is_over() && self.audience.len() < self.room.spectators.most.into()
    }

    fn place_of(&self, player: PlayerId) -> Option<usize> {
        self.sides.iter().position(|side| side.player == player)
    }

    fn is_under_way(&self) -> bool {
        matches!(self.phase, Phase::Round | Phase::Pause(_))
    }

    fn entered(&self) -> Duel {
        Duel::Entered { room: self.room.index, duellists: self.duellists() }
    }

    fn score(&self) -> Duel {
        Duel::Score(self.duellists().map(|it| it.id), self.sides.each_ref().map(|side| side.points))
    }

    fn bars(&self, world: &World) -> Duel {
        let percent =
            |part: u32, whole: u32| (u64::from(part) * 100).div_ceil(whole.max(1).into()).min(100) as u8;
        let vitals = self.sides.each_ref().map(|side| {
            world.player(side.player).map(|it| (it.character().vitals, it.maximum())).unwrap_or_default()
        });
        Duel::Bars {
            ids: self.duellists().map(|it| it.id),
            health: vitals.map(|(now, full)| percent(now.health, full.health)),
            shield: vitals.map(|(now, full)| percent(now.shield, full.shield)),
        }
    }

    fn note_arrival(&mut self, world: &mut World, player: PlayerId) {
        let Some(place) = self.place_of(player) else {
            let state = [self.entered(), self.bars(world), self.score()];
            return self.audience.show_duel_to(world, player, state);
        };
        self.sides[place].has_arrived = true;
        if self.phase == Phase::Loading && self.sides.iter().all(|side| side.has_arrived) {
            self.phase = Phase::Countdown;
            world.set_deadline(self.session, self.room.times.countdown);
        } else if self.phase == Phase::Pause(player) {
            // The winner of a round begins the next one as fresh as the loser.
            self.phase = Phase::Round;
            world.respawn(self.sides[1 - place].player);
            world.set_hostility(self.session, Hostility::OtherTeams);
        }
    }

    fn begin(&mut self, world: &mut World) {
        self.phase = Phase::Round;
        self.has_warned = self.room.times.fight <= LAST_WARNING;
        world.set_deadline(self.session, self.room.times.fight);
        world.set_hostility(self.session, Hostility::OtherTeams);
        for (side, opponent) in self.sides.iter().zip(self.duellists().into_iter().rev()) {
            world.heal(side.player);
            for news in [Duel::Start(DuelStart::Begun, opponent), self.score(), self.entered()] {
                send(world, [side.player], news);
            }
        }
        let rules = text!("duels.begins", points = self.room.points_to_win, time = self.room.times.fight);
        world.announce_to_members(self.session, rules);
    }

    fn pass_second(&mut self, world: &mut World) {
        let left = world.time_left(self.session);
        if self.phase == Phase::Countdown && !left.is_zero() {
            world.announce_to_members(self.session, text!("duels.countdown", time = left));
        }
        if self.is_under_way() {
            world.send_to_members(self.session, ServerMessage::Duel(self.score()));
            let bars = self.bars(world);
            send(world, self.audience.players(), bars);
            if left <= LAST_WARNING && !std::mem::replace(&mut self.has_warned, true) {
                world.announce_to_members(self.session, text!("duels.time_left", time = LAST_WARNING));
            }
        }
    }

    /// Any death in a round is a point for the other side, also one by reflected damage or by poison.
    fn note_death(&mut self, world: &mut World, player: PlayerId) {
        let Some(place) = self.place_of(player).filter(|_| self.phase == Phase::Round) else { return };
        let scorer = 1 - place;
        self.sides[scorer].points += 1;
        self.phase = Phase::Pause(player);
        world.set_hostility(self.session, Hostility::Nobody);
        world.send_to_members(self.session, ServerMessage::Duel(self.score()));
        if self.sides[scorer].points >= self.room.points_to_win {
            self.finish(world, Some(scorer));
        }
    }

    fn note_leaving(&mut self, world: &mut World, player: PlayerId) {
        let Some(place) = self.place_of(player) else { return self.audience.remove(world, player) };
        send(world, [player], Duel::Ended(self.sides[1 - place].known_as));
        let name = self.sides[place].known_as.name;
        if self.is_under_way() {
            // Otherwise nobody would ever have to lose.
            world.announce_to_members(self.session, text!("duels.gave_up", name = name));
            self.finish(world, Some(1 - place));
        } else if !self.is_over() {
            self.call_off(world, text!("duels.left_early", name = name));
        }
    }

    fn reach_deadline(&mut self, world: &mut World) {
        match self.phase {
            Phase::Loading => self.call_off(world, text!("duels.did_not_arrive")),
            Phase::Countdown => self.begin(world),
            Phase::Round | Phase::Pause(_) => {
                world.announce_to_members(self.session, text!("duels.time_is_up"));
                let winner = match self.sides[0].points.cmp(&self.sides[1].points) {
                    Ordering::Greater => Some(0),
                    Ordering::Less => Some(1),
                    Ordering::Equal => None,
                };
                self.finish(world, winner);
            }
            Phase::Over => {
                self.release_clients(world);
                world.end_session(self.session);
            }
        }
    }

    /// Spends the fees and changes the ratings, which are saved together.
    fn finish(&mut self, world: &mut World, winner: Option<usize>) {
        self.phase = Phase::Over;
        world.set_hostility(self.session, Hostility::Nobody);
        world.set_deadline(self.session, self.room.times.exit);
        world.decide_session(self.session);
        world.settle_stakes(self.session);
        world.confirm_when_saved();
        let Some(place) = winner else { return world.announce_to_members(self.session, text!("duels.draw")) };
        let winner = &self.sides[place];
        let loser = &self.sides[1 - place];
        let result = Duel::Won { winner: winner.known_as.name, loser: loser.known_as.name };
        world.send_to_members(self.session, ServerMessage::Duel(result));
        rating::rate(world, &self.room.rating, winner.player, loser.player);
    }

    /// Ends a duel that has not begun. Those who are still in it get their fees back.
    fn call_off(&mut self, world: &mut World, reason: Text) {
        world.announce_to_members(self.session, reason);
        self.release_clients(world);
        world.cancel_session(self.session);
    }

    /// Gives all clients their usual controls back. The game hears of nobody who leaves with the session's end.
    fn release_clients(&mut self, world: &mut World) {
        self.audience.send_home(world, self.room.spectators.exit_gate);
        let staying = world.members(self.session);
        for (side, opponent) in self.sides.iter().zip(self.duellists().into_iter().rev()) {
            if staying.contains(&side.player) {
                send(world, [side.player], Duel::Ended(opponent));
            }
        }
    }
}

impl MiniGame for Fight {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            SessionEvent::Joined(player) if !self.is_duellist(player) => self.audience.add(world, player),
            SessionEvent::Arrived(player) => self.note_arrival(world, player),
            SessionEvent::Died(player, _) => self.note_death(world, player),
            SessionEvent::Left(player, _) => self.note_leaving(world, player),
            SessionEvent::Second => self.pass_second(world),
            SessionEvent::Deadline => self.reach_deadline(world),
            SessionEvent::CalledOff => self.release_clients(world),
            _ => {}
        }
    }

    fn scene(&self, _: &World) -> Option<Scene> {
        let mut scene = Scene::default();
        let figure = |side: &Side| (Text::plain(side.known_as.name), Text::plain(side.points));
        scene.figures = self.sides.iter().map(figure).collect();
        Some(scene)
    }
}
