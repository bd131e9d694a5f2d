//! One session: the tries at Maya and Nightmare until one is won, and then the time of the open tower.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{EntryRefusal, MiniGame, SessionEvent};
use devias_world::protocol::{GateId, Kanturu, KanturuRefusal, KanturuStage as Stage, ServerMessage};
use devias_world::watching::Scene;
use devias_world::{InstanceId, Moment, PlayerId, SessionId, Text, Topic, World, text};

use crate::field::{BLOWS_OF_HANDS, BLOWS_OF_NIGHTMARE, Field};
use crate::rules::Rules;
use crate::tower::{self, Times};
use crate::{NAME, RANKING, gateway, status};

const SECOND: Duration = Duration::from_secs(1);
/// The seconds between two of Maya's storms and rains of stones.
const RAGE_EVERY: u64 = 15;

pub(crate) struct Assault {
    pub rules: Arc<Rules>,
    session: SessionId,
    instance: InstanceId,
    pub stage: Stage,
    /// Whether the try is lost, and the players only see the banner before they are sent out.
    pub is_lost: bool,
    /// The time that is left of the stage. The core's deadline is not used, since a timetable needs it for its end.
    pub left: Duration,
    /// Those who came through the Gateway for this try. A game master who came another way only looks on.
    admitted: BTreeSet<PlayerId>,
    pub field: Field,
    times: Times,
    /// The channel hears of no further first player before this moment, or one who walks in and out could flood it.
    quiet_until: Moment,
}

/// Returns the session that the Gateway leads to.
pub(crate) fn running(world: &World) -> Option<(SessionId, &Assault)> {
    let mut own = world.sessions().filter(|(_, session)| session.definition().kind == NAME);
    own.next().and_then(|(id, _)| Some((id, world.game::<Assault>(id)?)))
}

impl Assault {
    pub fn start(rules: Arc<Rules>, world: &mut World, session: SessionId) -> Assault {
        let instance = world.venue_of(session).unwrap_or_default();
        world.confine(instance, [&rules.floors[..], &rules.tower.way[..]].concat());
        let mut times = Times::load(world);
        // Only the session that has opened the tower keeps it open.
        times.tower_closes = times.tower_closes.filter(|_| world.has_resumed(session));
        let mut assault = Assault {
            rules,
            session,
            instance,
            stage: Stage::Closed,
            is_lost: false,
            left: Duration::ZERO,
            admitted: BTreeSet::new(),
            field: Field::new(session, instance),
            times,
            quiet_until: Moment::default(),
        };
        tower::set_open(world, &assault.rules, instance, times.tower_closes.is_some());
        if times.tower_closes.is_some() {
            assault.enter_stage(world, Stage::TowerOpen, tower::until(world, times.tower_closes));
        } else if tower::until(world, times.gateway_opens).is_zero() {
            assault.open_gateway(world);
        } else {
            assault.keep_closed(world);
        }
        assault
    }

    pub fn is_tower_open(&self) -> bool {
        matches!(self.stage, Stage::TowerOpen | Stage::TowerClosing)
    }

    pub fn is_fighting(&self) -> bool {
        !self.is_lost && matches!(self.stage, Stage::Horde(_) | Stage::Hands(_) | Stage::Nightmare)
    }

    /// Returns the admitted players who are still on the map, dead or alive.
    pub fn fighters(&self, world: &World) -> Vec<PlayerId> {
        let mut members = world.members(self.session);
        members.retain(|member| self.admitted.contains(member));
        members
    }

    pub fn head_count(&self, world: &World) -> u8 {
        u8::try_from(self.fighters(world).len()).unwrap_or(u8::MAX)
    }

    /// Fails if nobody can come in now.
    pub fn check_door(&self, world: &World) -> Result<(), (KanturuRefusal, Text)> {
        if self.is_tower_open() {
            Ok(())
        } else if self.is_lost || !matches!(self.stage, Stage::Entry(_)) {
            Err((KanturuRefusal::Failed, text!("kanturu.under_way")))
        } else if self.head_count(world) >= self.rules.gateway.max_players {
            Err((KanturuRefusal::Full, EntryRefusal::Full.into()))
        } else {
            Ok(())
        }
    }

    pub fn admit(&mut self, world: &mut World, player: PlayerId) {
        if self.is_tower_open() {
            return world.teleport_to_gate(player, self.rules.tower.arrival_gate);
        }
        if self.stage == Stage::Entry(0) && self.head_count(world) == 0 {
            self.left = self.rules.phases.entry;
            if world.now() >= self.quiet_until {
                self.quiet_until = world.now() + self.left;
                world.announce_to_all(text!("kanturu.first_in", time = self.left));
            }
        }
        self.admitted.insert(player);
        world.teleport_to_gate(player, self.rules.gateway.arrival_gate);
    }

    fn show(&self, world: &mut World, news: Kanturu) {
        world.send_to_members(self.session, ServerMessage::Kanturu(news));
    }

    fn enter_stage(&mut self, world: &mut World, stage: Stage, time: Duration) {
        self.stage = stage;
        self.left = time;
        self.show(world, Kanturu::Stage(stage));
        self.show_counter(world);
    }

    fn show_counter(&self, world: &mut World) {
        if self.is_fighting() {
            let monsters = u8::try_from(self.field.foes.len()).unwrap_or(u8::MAX);
            let players = self.head_count(world);
            self.show(world, Kanturu::Tally { monsters, players });
            self.show(world, Kanturu::TimeLeft(self.left));
        }
    }

    /// Tells a client that has loaded the map what is going on there.
    fn greet(&self, world: &mut World, player: PlayerId) {
        world.send(player, ServerMessage::Kanturu(Kanturu::Stage(self.stage)));
        if matches!(self.stage, Stage::Entry(_)) && self.admitted.contains(&player) {
            world.tell(player, text!("kanturu.begins_in", time = self.left));
        } else if self.is_tower_open() {
            world.tell(player, text!("kanturu.way_up", npc = self.rules.tower.refiner));
        }
    }

    /// Moves all who are on the map, but for the dead, who are about to respawn outside.
    fn move_all(&self, world: &mut World, gate: GateId) {
        for member in world.members(self.session) {
            if world.player(member).is_some_and(|player| !player.is_dead()) {
                world.teleport_to_gate(member, gate);
            }
        }
    }

    /// Sends everyone out, after the stage that ends any film.
    fn empty_tower(&mut self, world: &mut World) {
        self.field.clear(world);
        self.admitted.clear();
        self.is_lost = false;
        self.enter_stage(world, Stage::Closed, Duration::ZERO);
        self.move_all(world, self.rules.gateway.exit_gate);
        tower::set_open(world, &self.rules, self.instance, false);
    }

    fn open_gateway(&mut self, world: &mut World) {
        world.set_opens_in(self.session, Duration::ZERO);
        self.enter_stage(world, Stage::Entry(0), self.rules.phases.entry);
    }

    /// Follows the calendar until the next try.
    fn keep_closed(&mut self, world: &mut World) {
        let phases = &self.rules.phases;
        // The clock may have been set back, or the pause shortened in the data.
        let longest = phases.after_loss.max(phases.after_tower);
        if tower::until(world, self.times.gateway_opens) > longest {
            self.times.gateway_opens = tower::after(world, longest);
        }
        self.left = tower::until(world, self.times.gateway_opens);
        world.set_opens_in(self.session, self.left);
        if self.left.is_zero() {
            self.open_gateway(world);
            world.announce_to_all(text!("kanturu.gateway_open"));
        }
    }

    fn save(&mut self, world: &mut World, times: Times) {
        self.times = times;
        times.save(world);
    }

    fn keep_tower_open(&mut self, world: &mut World) {
        self.left = tower::until(world, self.times.tower_closes);
        if self.left.is_zero() {
            world.announce_to_all(text!("kanturu.tower_closed"));
            self.empty_tower(world);
            self.save(world, Times { tower_closes: None, ..self.times });
            // The next battle has a session of its own, and so can pay the same players again.
            world.end_session(self.session);
        } else if self.stage == Stage::TowerOpen && self.left <= self.rules.tower.warning {
            self.enter_stage(world, Stage::TowerClosing, self.left);
            world.announce_to_all(text!("kanturu.tower_closing", time = self.left));
        }
    }

    fn pass_second(&mut self, world: &mut World) {
        match self.stage {
            Stage::Shut | Stage::Closed => self.keep_closed(world),
            Stage::TowerOpen | Stage::TowerClosing => self.keep_tower_open(world),
            // The Gateway waits for its first player.
            Stage::Entry(0) if self.head_count(world) == 0 => {}
            _ => self.pass_second_of_battle(world),
        }
    }

    fn pass_second_of_battle(&mut self, world: &mut World) {
        // Players see nothing while the database is slow, so their time stands still.
        if self.fighters(world).into_iter().any(|fighter| world.is_waiting_for_store(fighter)) {
            return;
        }
        self.left = self.left.saturating_sub(SECOND);
        self.follow_fight(world);
        if !self.is_lost && self.stage != Stage::NightmareDead {
            self.check_pendants(world);
            let is_deserted = self.head_count(world) == 0;
            if is_deserted && self.stage == Stage::Entry(0) {
                return;
            } else if is_deserted || self.is_fighting() && self.left.is_zero() {
                return self.lose(world);
            }
        }
        if self.left.is_zero() {
            return self.next_stage(world);
        }
        self.show_counter(world);
        let seconds = self.left.as_secs();
        if self.is_fighting() && self.stage == Stage::Nightmare {
            self.field.let_nightmare_flee(world, &self.rules.nightmare);
        } else if self.is_fighting() && seconds.is_multiple_of(RAGE_EVERY) {
            self.show(world, Kanturu::MayaRages { with_stones: seconds.is_multiple_of(2 * RAGE_EVERY) });
        }
    }

    fn check_pendants(&self, world: &mut World) {
        for fighter in self.fighters(world) {
            if world.player(fighter).is_some_and(|player| !player.is_dead() && !gateway::has_pendant(player))
            {
                world.teleport_to_gate(fighter, self.rules.gateway.exit_gate);
                world.tell(fighter, text!("kanturu.no_pendant", item = gateway::PENDANT));
            }
        }
    }

    /// Goes on from a stage that is no fight, when its time is up.
    fn next_stage(&mut self, world: &mut World) {
        let rules = self.rules.clone();
        let phases = &rules.phases;
        match self.stage {
            _ if self.is_lost => {
                self.empty_tower(world);
                self.keep_closed(world);
            }
            Stage::Entry(0) => self.enter_stage(world, Stage::MayaRises, phases.maya_rises),
            Stage::MayaRises => self.begin_round(world, 0),
            Stage::Entry(round) => self.begin_round(world, round),
            Stage::RoundWon(round) if round + 1 < Stage::ROUNDS => {
                self.enter_stage(world, Stage::Entry(round + 1), phases.refill);
                world.announce_to_members(self.session, text!("kanturu.begins_in", time = self.left));
                if self.check_door(world).is_ok() {
                    world.announce_to_all(text!("kanturu.refill", time = self.left));
                }
            }
            Stage::RoundWon(_) => self.enter_stage(world, Stage::MayaFalls, phases.maya_falls),
            Stage::MayaFalls => {
                // A client goes on falling until it has this stage.
                self.enter_stage(world, Stage::Landing, phases.pause);
                self.move_all(world, rules.nightmare.arrival_gate);
            }
            Stage::Landing => self.enter_stage(world, Stage::NightmareRises, phases.nightmare_rises),
            Stage::NightmareRises => {
                self.field.bring_in(world, &[rules.nightmare.spawn], BLOWS_OF_NIGHTMARE);
                self.field.bring_in(world, &rules.nightmare.guards, &[]);
                self.enter_stage(world, Stage::Nightmare, rules.nightmare.time);
                let news = text!("kanturu.boss", monster = rules.nightmare.spawn.monster);
                world.announce_to_members(self.session, news);
            }
            Stage::NightmareDead => {
                self.admitted.clear();
                // The stage comes second, since it makes clients load their exact terrain over this rough change.
                tower::set_open(world, &rules, self.instance, true);
                self.enter_stage(world, Stage::TowerOpen, tower::until(world, self.times.tower_closes));
                world.announce_to_members(self.session, text!("kanturu.way_up", npc = rules.tower.refiner));
            }
            _ => {}
        }
    }

    fn begin_round(&mut self, world: &mut World, number: u8) {
        let rules = self.rules.clone();
        let round = &rules.rounds[usize::from(number)];
        self.field.bring_in(world, &round.monsters, &[]);
        self.enter_stage(world, Stage::Horde(number), round.time);
        world.announce_to_members(self.session, text!("kanturu.round", round = number + 1));
    }

    /// Goes on from a fight, if its monsters are dead.
    fn follow_fight(&mut self, world: &mut World) {
        let rules = self.rules.clone();
        self.field.forget_dead(world);
        match self.stage {
            _ if self.is_lost => {}
            Stage::Horde(round) if self.field.foes.is_empty() => {
                let hands = &rules.rounds[usize::from(round)].hands;
                self.field.bring_in(world, hands, BLOWS_OF_HANDS);
                self.enter_stage(world, Stage::Hands(round), self.left);
                let names = Text::join(hands.iter().map(|hand| hand.monster), ", ");
                world.announce_to_members(self.session, text!("kanturu.boss", monster = names));
            }
            Stage::Hands(round) if self.field.bosses.is_empty() => {
                for fighter in self.fighters(world) {
                    world.add_points(fighter, RANKING, rules.rounds[usize::from(round)].points);
                }
                if round + 1 < Stage::ROUNDS {
                    self.enter_stage(world, Stage::RoundWon(round), rules.phases.pause);
                } else {
                    self.enter_stage(world, Stage::RoundWon(round), rules.phases.loot);
                    world.announce_to_members(self.session, text!("kanturu.loot", time = self.left));
                }
            }
            Stage::Nightmare if self.field.bosses.is_empty() => self.win(world),
            _ => {}
        }
    }

    /// Pays the fighters and saves the tower's time in one step, so that no crash keeps only one of the two.
    fn win(&mut self, world: &mut World) {
        let rules = self.rules.clone();
        self.field.clear(world);
        self.enter_stage(world, Stage::NightmareDead, rules.phases.pause);
        self.show(world, Kanturu::Outcome { won: true });
        let fighters = self.fighters(world);
        for fighter in &fighters {
            world.reward(self.session, *fighter, &rules.reward, RANKING);
        }
        // Under a timetable, the tower closes with the event.
        let end_of_event = world.deadline(self.session).map(|_| world.time_left(self.session));
        let open_for = end_of_event.map_or(rules.tower.open_for, |end| end.min(rules.tower.open_for));
        let times = Times {
            tower_closes: tower::after(world, open_for),
            gateway_opens: tower::after(world, open_for.saturating_add(rules.phases.after_tower)),
        };
        self.save(world, times);
        world.confirm_when_saved();
        let news = text!("kanturu.won", monster = rules.nightmare.spawn.monster, time = open_for);
        world.announce_to_all(news.clone());
        world.publish(Topic::Bosses, news);
    }

    fn lose(&mut self, world: &mut World) {
        self.field.clear(world);
        self.is_lost = true;
        self.left = self.rules.phases.pause;
        self.show(world, Kanturu::Outcome { won: false });
        let pause = self.rules.phases.after_loss;
        let gateway_opens = tower::after(world, pause);
        self.save(world, Times { tower_closes: None, gateway_opens });
        world.announce_to_all(text!("kanturu.lost", time = pause));
    }
}

impl MiniGame for Assault {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            SessionEvent::Second => self.pass_second(world),
            SessionEvent::MonsterKilled(..) => self.follow_fight(world),
            SessionEvent::Arrived(player) => self.greet(world, player),
            SessionEvent::StartedAgain if self.stage == Stage::Closed => {
                self.save(world, Times::default());
                self.keep_closed(world);
            }
            SessionEvent::Deadline | SessionEvent::CalledOff => {
                self.empty_tower(world);
                self.save(world, Times::default());
            }
            _ => {}
        }
    }

    fn scene(&self, world: &World) -> Option<Scene> {
        Some(status::scene(self, world))
    }
}
