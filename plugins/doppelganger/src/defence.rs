//! One party's game, from its first entrant to the last chest.

use std::sync::Arc;

use devias_world::mini_games::{Leaving, MiniGame, SessionEvent};
use devias_world::protocol::{
    Countdown, Doppelganger, DoppelgangerOutcome, DoppelgangerPhase, ServerMessage, TerrainFlags,
};
use devias_world::watching::Scene;
use devias_world::{Npc, PlayerId, SessionId, World, text};

use crate::RANKING;
use crate::chests::{Chest, Standing};
use crate::horde::Horde;
use crate::trial::Trial;

enum Phase {
    Entry,
    Standby,
    Fight(Horde),
    /// The party has won, and the final chest is still shut.
    Won(Horde),
    /// The final chest has been opened. Interim chests may still stand.
    Paid(Horde),
    Lost,
}

/// The state of one party's game.
pub(crate) struct Defence {
    trial: Arc<Trial>,
    session: SessionId,
    phase: Phase,
    chests: Standing,
}

impl Defence {
    /// Starts a game: shuts the barrier, and counts down to the end of the entry phase.
    pub fn start(trial: Arc<Trial>, world: &mut World, session: SessionId) -> Defence {
        world.change_terrain(world.instance_of(session), trial.barrier, TerrainFlags::WALL, true);
        world.fence_off(world.instance_of(session), trial.behind_barrier.clone());
        world.count_down(session, trial.phases.entry, Countdown::DoppelgangerEntryCloses);
        Defence { trial, session, phase: Phase::Entry, chests: Standing::default() }
    }

    fn show(&self, world: &mut World, news: Doppelganger) {
        world.send_to_members(self.session, ServerMessage::Doppelganger(news));
    }

    fn show_through(&self, world: &mut World, count: u8) {
        self.show(
            world,
            Doppelganger::Through { count: count.min(self.trial.limit), limit: self.trial.limit },
        );
    }

    /// Shows a member who was away what is sent only once. Its client opens the gauge when it hears that the fight is on.
    fn welcome_back(&self, world: &mut World, player: PlayerId) {
        let limit = self.trial.limit;
        let missed = match &self.phase {
            Phase::Entry => Vec::new(),
            Phase::Standby => vec![Doppelganger::Phase(DoppelgangerPhase::Preparing)],
            Phase::Fight(horde) => vec![
                Doppelganger::Phase(DoppelgangerPhase::Playing),
                Doppelganger::Through { count: horde.through.min(limit), limit },
                Doppelganger::IceWalker(horde.ice_walkers_at()),
            ],
            Phase::Won(_) | Phase::Paid(_) => vec![Doppelganger::Outcome(DoppelgangerOutcome::Defended)],
            Phase::Lost => vec![Doppelganger::Outcome(DoppelgangerOutcome::Overrun)],
        };
        for news in missed {
            world.send(player, ServerMessage::Doppelganger(news));
        }
    }

    fn deadline(&mut self, world: &mut World) {
        let session = self.session;
        let phases = &self.trial.phases;
        match std::mem::replace(&mut self.phase, Phase::Lost) {
            Phase::Entry => {
                self.phase = Phase::Standby;
                world.close_admission(session);
                world.count_down(session, phases.standby, Countdown::DoppelgangerBegins);
                self.show(world, Doppelganger::Phase(DoppelgangerPhase::Preparing));
            }
            Phase::Standby => {
                self.phase = Phase::Fight(Horde::new(self.trial.clone(), world, session));
                world.count_down(session, phases.fight, Countdown::DoppelgangerEnds);
                world.fence_off(world.instance_of(session), Vec::new());
                world.change_terrain(
                    world.instance_of(session),
                    self.trial.barrier,
                    TerrainFlags::WALL,
                    false,
                );
                self.show(world, Doppelganger::Phase(DoppelgangerPhase::Playing));
                self.show_through(world, 0);
            }
            Phase::Fight(horde) => {
                self.phase = Phase::Won(horde);
                self.finish(world, DoppelgangerOutcome::Defended);
            }
            Phase::Won(horde) => {
                self.pay(world, horde.level, None);
                world.end_session(session);
            }
            Phase::Paid(_) | Phase::Lost => world.end_session(session),
        }
    }

    fn second(&mut self, world: &mut World) {
        self.chests.expire(world);
        // When the time is up, the deadline decides the game, and no more monsters set out.
        let (Phase::Fight(horde), false) = (&mut self.phase, world.time_left(self.session).is_zero()) else {
            return;
        };
        let before = horde.through;
        horde.advance(world);
        let through = horde.through;
        let front = horde.front(world);
        let members = world.members(self.session).into_iter().filter_map(|id| world.player(id));
        let present = members.filter(|player| !player.is_away());
        let players =
            present.map(|player| (player.object(), self.trial.corridor.position(player.tile()))).collect();
        let map = world.map_of(world.instance_of(self.session)).unwrap_or_default();
        self.show(world, Doppelganger::Front(front));
        self.show(world, Doppelganger::Clock { left: world.time_left(self.session), map, players });
        if through > before {
            self.show_through(world, through);
        }
        if through >= self.trial.limit {
            self.phase = Phase::Lost;
            self.finish(world, DoppelgangerOutcome::Overrun);
        }
    }

    fn finish(&mut self, world: &mut World, outcome: DoppelgangerOutcome) {
        let session = self.session;
        let phases = &self.trial.phases;
        world.decide_session(session);
        world.clear_field(session);
        self.show(world, Doppelganger::Outcome(outcome));
        self.show(world, Doppelganger::Phase(DoppelgangerPhase::Over));
        if outcome != DoppelgangerOutcome::Defended {
            world.settle_stakes(session);
            return world.set_deadline(session, phases.after_loss);
        }
        // The Mirrors are spent with the opening of the chest, so a crash before that gives them back.
        world.count_down(session, phases.after_win, Countdown::DoppelgangerEnds);
        world.announce_to_members(session, text!("doppelganger.won"));
        let members = world.members(session);
        if let Some(tile) = members.first().and_then(|member| Some(world.player(*member)?.tile())) {
            self.chests.put(world, session, &self.trial.tables.chests, Chest::Final, tile);
        }
    }

    /// Spends the Mirrors, and gives the points and the prizes, all in one step.
    fn pay(&self, world: &mut World, level: u16, opener: Option<PlayerId>) {
        world.settle_stakes(self.session);
        let members = self.members_after(world, opener);
        for member in members.iter() {
            world.add_points(*member, RANKING, 1);
        }
        self.trial.tables.chests.share_out(world, Chest::Final, level, &members);
    }

    fn members_after(&self, world: &World, first: Option<PlayerId>) -> Vec<PlayerId> {
        let mut members = world.members(self.session);
        members.sort_by_key(|member| Some(*member) != first);
        members
    }

    fn open_chest(&mut self, world: &mut World, player: PlayerId, npc: Npc) {
        let (Phase::Fight(horde) | Phase::Won(horde) | Phase::Paid(horde)) = &self.phase else { return };
        let Some((chest, tile)) = self.chests.open(world, player, npc.id) else { return };
        let chests = &self.trial.tables.chests;
        let instance = world.instance_of(self.session);
        if chest == Chest::Final {
            self.pay(world, horde.level, Some(player));
            if let Phase::Won(horde) = std::mem::replace(&mut self.phase, Phase::Lost) {
                self.phase = Phase::Paid(horde);
            }
        } else if chests.larva_chance.happens(world.rng()) {
            for _ in 0..horde.players {
                world.spawn_monster(instance, horde.monster(world, chests.larva, tile));
            }
        } else {
            let members = self.members_after(world, Some(player));
            chests.share_out(world, chest, horde.level, &members);
        }
    }
}

impl MiniGame for Defence {
    fn scene(&self, _: &World) -> Option<Scene> {
        Some(Scene::default())
    }

    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        let news = ServerMessage::Doppelganger;
        match (event, &mut self.phase) {
            (SessionEvent::Deadline, _) => self.deadline(world),
            (SessionEvent::Second, _) => self.second(world),
            (SessionEvent::Talked(player, npc), _) => self.open_chest(world, player, npc),
            (SessionEvent::Returned(player), _) => self.welcome_back(world, player),
            (SessionEvent::Arrived(player), Phase::Entry) => {
                world.send(player, news(Doppelganger::Phase(DoppelgangerPhase::Waiting)))
            }
            (SessionEvent::MonsterKilled(victim, _), Phase::Fight(horde)) => {
                let was_slaughterer = horde.forget(victim);
                if let Some(tile) =
                    world.monster(victim).filter(|_| was_slaughterer).map(|monster| monster.tile())
                {
                    self.chests.put(world, self.session, &self.trial.tables.chests, Chest::Interim, tile);
                }
            }
            // A member who leaves after the win still gets its point, since its Mirror is spent as it leaves. That is
            // not so if the game is called off.
            (SessionEvent::Left(player, why), Phase::Won(_)) if why != Leaving::SentOut => {
                world.add_points(player, RANKING, 1)
            }
            (SessionEvent::Left(player, _), Phase::Entry | Phase::Standby | Phase::Fight(_)) => {
                world.send(player, news(Doppelganger::Outcome(DoppelgangerOutcome::Failed)));
                world.tell(player, text!("doppelganger.out"));
            }
            _ => {}
        }
    }
}
