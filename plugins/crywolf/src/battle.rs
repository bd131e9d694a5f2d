//! One run of the event, from the first notice to the clean-up.

use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{MiniGame, SessionEvent};
use devias_world::protocol::{Crywolf, CrywolfPhase as Phase, ObjectId, Rect, ServerMessage};
use devias_world::watching::{Mark, Scene};
use devias_world::{MonsterId, PlayerId, SessionId, Text, Thousands, Topic, World, text};

use crate::aftermath::{self, Outcome};
use crate::altars::Altars;
use crate::army::{Army, Role};
use crate::fortress::Fortress;
use crate::front::{self, Running};
use crate::progress::Progress;

/// The seconds from one update of the gauges to the next.
const GAUGE_INTERVAL: u64 = 2;
/// The seconds from one save of the progress to the next, if no kill or contract has caused one.
const SAVE_INTERVAL: u64 = 10;
/// Monsters do not wait, so the battle is no longer fair when an elf has been blind for this many seconds.
const INTOLERABLE: u64 = 10;

pub(crate) struct Battle {
    fortress: Arc<Fortress>,
    session: SessionId,
    /// The seconds until the end of the clean-up. They decide the phase.
    left: u64,
    phase: Phase,
    outcome: Option<Outcome>,
    progress: Progress,
    altars: Altars,
    army: Army,
    /// The seconds for which the army still waits, so that the defenders can come back after a restart.
    truce: u64,
    /// The seconds for which a slow database has kept an elf at an altar waiting.
    stalled: u64,
}

impl Battle {
    pub fn start(fortress: Arc<Fortress>, world: &mut World, session: SessionId) -> Battle {
        let saved = world.shared_state::<Progress>().ok().filter(|_| world.has_resumed(session));
        let fresh = Progress { began: world.calendar().instant(), ..Progress::default() };
        let mut battle = Battle {
            fortress,
            session,
            left: world.time_left(session).as_secs_f64().round() as u64,
            phase: Phase::Idle,
            outcome: None,
            progress: saved.map_or(fresh, |saved| Progress::clone(&saved)),
            altars: Altars::default(),
            army: Army::default(),
            truce: 0,
            stalled: 0,
        };
        let times = &battle.fortress.times;
        // Whoever comes back must have the time to make a contract, and then some time to fight.
        let is_too_late = battle.left <= times.result_begins() + times.regroup.min(times.battle);
        let was_down = world.has_resumed(session) || times.phase_at(battle.left) >= Phase::Ready;
        if was_down && battle.left < times.battle_begins() + times.regroup {
            battle.truce = times.regroup;
        }
        let is_second = front::session(world).is_some_and(|other| other != session);
        if is_second || battle.progress.is_decided || world.venue_of(session).is_none() {
            world.end_session(session);
        } else if is_too_late {
            battle.call_off(world);
        } else {
            battle.follow_clock(world);
            battle.save(world);
        }
        battle
    }

    fn pass_second(&mut self, world: &mut World) {
        self.left = self.left.saturating_sub(1);
        self.truce = self.truce.saturating_sub(1);
        self.watch_altars(world);
        let is_blind = self.altars.elves().into_iter().any(|elf| world.is_waiting_for_store(elf));
        self.stalled = if is_blind && self.phase == Phase::Battle { self.stalled + 1 } else { 0 };
        if self.stalled >= INTOLERABLE {
            return self.call_off(world);
        }
        self.follow_clock(world);
    }

    /// Enters the phase that is due, and plays one second of it.
    fn follow_clock(&mut self, world: &mut World) {
        let fortress = self.fortress.clone();
        let due = fortress.times.phase_at(self.left);
        if self.left == 0 {
            return self.end(world);
        }
        if due >= Phase::Result && self.outcome.is_none() {
            return self.decide(world, Outcome::Defeat, text!("crywolf.lost_to_time"));
        }
        let is_new = due != self.phase;
        if is_new {
            self.enter(world, due);
        }
        match due {
            Phase::Notice => {
                let until_approach = self.left - fortress.times.approach_begins();
                let is_due = until_approach.is_multiple_of(fortress.times.notice_every);
                if is_new || is_due {
                    world.announce_to_all(text!("crywolf.notice", time = self.until_battle()));
                }
            }
            Phase::Ready => self.show_gauges(world),
            Phase::Battle => self.fight(world),
            _ => {}
        }
    }

    fn enter(&mut self, world: &mut World, phase: Phase) {
        let fortress = self.fortress.clone();
        let before = std::mem::replace(&mut self.phase, phase);
        // The clients must know the phase before the army appears, and the safe zone must be gone.
        front::set_running(world, Some(Running { session: self.session, phase, outcome: self.outcome }));
        if before < Phase::Ready && phase >= Phase::Ready {
            self.altars = Altars::raise(world, &fortress.altars, self.session, self.progress.attempts_used);
            self.army = Army::muster(world, &fortress.army, self.session, &self.progress.fallen);
        }
        match phase {
            Phase::Approach => world.announce_to_all(text!("crywolf.approach", time = self.until_battle())),
            Phase::Ready => world.announce_to_all(text!("crywolf.ready", time = self.until_battle())),
            Phase::Battle if !self.altars.are_deserted() => {
                world.announce_to_members(self.session, text!("crywolf.battle"))
            }
            Phase::CleanUp => self.army.withdraw(world),
            _ => {}
        }
    }

    /// Plays one second of the battle.
    fn fight(&mut self, world: &mut World) {
        let fortress = self.fortress.clone();
        let second = fortress.times.battle_begins() - self.left;
        if self.lose_if_deserted(world) {
            return;
        }
        self.army.set_fighting(world, &fortress.army, self.truce == 0);
        if second == fortress.times.assault_after {
            world.announce_to_members(self.session, text!("crywolf.assault"));
        }
        if second >= fortress.times.balgass_after && self.army.boss(&fortress.army).is_none() {
            self.army.bring_boss(world, &fortress.army, self.progress.balgass_life);
            world.announce_to_members(self.session, text!("crywolf.balgass"));
        }
        if self.truce == 0 {
            self.army.fight(world, &fortress.army, second, second >= fortress.times.assault_after);
        }
        let time = self.battle_time_left();
        if time.as_secs().is_multiple_of(Crywolf::CLOCK_INTERVAL.as_secs()) {
            world.send_to_members(self.session, ServerMessage::Crywolf(Crywolf::Clock(time)));
        }
        self.show_gauges(world);
        if second.is_multiple_of(SAVE_INTERVAL) {
            self.save(world);
        }
    }

    fn until_battle(&self) -> Duration {
        let seconds = self.left.saturating_sub(self.fortress.times.battle_begins());
        Duration::from_secs(seconds.max(self.truce))
    }

    fn battle_time_left(&self) -> Duration {
        Duration::from_secs(self.left.saturating_sub(self.fortress.times.result_begins()))
    }

    fn takes_contracts(&self) -> bool {
        matches!(self.phase, Phase::Ready | Phase::Battle)
    }

    fn show_gauges(&self, world: &mut World) {
        if !self.left.is_multiple_of(GAUGE_INTERVAL) {
            return;
        }
        let army = &self.fortress.army;
        let boss = self.army.boss(army).and_then(|id| world.monster(id));
        let balgass =
            boss.map_or(0, |it| (100 * u64::from(it.health())).div_ceil(it.figures().health.into()));
        let dark_elves = u8::try_from(self.army.count(army, Role::Leader)).unwrap_or(u8::MAX);
        let leaders = Crywolf::Leaders { balgass: balgass as u8, dark_elves };
        for gauge in [self.altars.gauge(world, &self.fortress.altars), leaders] {
            world.send_to_members(self.session, ServerMessage::Crywolf(gauge));
        }
    }

    pub fn ask_for_contract(&mut self, world: &mut World, player: PlayerId, altar: ObjectId) {
        if self.takes_contracts() {
            self.altars.ask(world, &self.fortress.altars, player, altar);
        }
    }

    fn watch_altars(&mut self, world: &mut World) {
        if !self.takes_contracts() {
            return;
        }
        for news in self.altars.watch(world, &self.fortress.altars) {
            world.announce_to_members(self.session, news);
            self.save(world);
        }
    }

    /// Ends the battle if no elf shields the statue. Returns whether it has.
    fn lose_if_deserted(&mut self, world: &mut World) -> bool {
        let is_lost = self.phase == Phase::Battle && self.truce == 0 && self.altars.are_deserted();
        if is_lost {
            self.decide(world, Outcome::Defeat, text!("crywolf.lost_the_altars"));
        }
        is_lost
    }

    fn note_kill(&mut self, world: &mut World, monster: MonsterId, killer: PlayerId) {
        let fortress = self.fortress.clone();
        let post = self.army.note_death(&fortress.army, monster);
        let Some(post) = post.filter(|_| self.phase == Phase::Battle) else { return };
        let points = fortress.army.kind_of(post).map_or(0, |kind| kind.points);
        if points > 0 {
            self.progress.scores.add(world, killer, points);
            let score = Thousands(self.progress.scores.of(world, killer).into());
            world.tell(killer, text!("crywolf.score", score = score));
        }
        let name = world.player(killer).map(|player| player.name()).unwrap_or_default();
        match post.role {
            Role::Boss => return self.decide(world, Outcome::Victory, text!("crywolf.won", name = name)),
            Role::Leader => {
                let left = self.army.count(&fortress.army, Role::Leader);
                world.announce_to_members(
                    self.session,
                    text!("crywolf.leader_killed", name = name, count = left),
                );
            }
            Role::Follower | Role::Artillery => {}
        }
        self.save(world);
    }

    /// Saves the outcome together with what it pays, and shows it.
    fn decide(&mut self, world: &mut World, outcome: Outcome, news: Text) {
        let fortress = self.fortress.clone();
        self.outcome = Some(outcome);
        self.progress.is_decided = true;
        self.left = fortress.times.result_begins();
        world.set_deadline(self.session, Duration::from_secs(self.left));
        aftermath::record(world, outcome, self.progress.began);
        self.enter(world, Phase::Result);
        self.army.set_fighting(world, &fortress.army, false);
        self.progress.scores.pay(world, self.session, &fortress.prizes, outcome, &self.altars.elves());
        std::mem::take(&mut self.altars).remove(world);
        world.announce_to_all(news.clone());
        // Every channel on which nobody has fought loses at the same moment, which is no news.
        if outcome == Outcome::Victory {
            world.publish(Topic::Bosses, news);
        }
        self.save(world);
        world.confirm_when_saved();
    }

    fn save(&mut self, world: &mut World) {
        let army = &self.fortress.army;
        if self.takes_contracts() {
            self.progress.attempts_used = self.altars.attempts_used();
            self.progress.fallen = self.army.fallen(army);
            let boss = self.army.boss(army).and_then(|id| world.monster(id));
            self.progress.balgass_life = boss.map(|boss| boss.health()).or(self.progress.balgass_life);
        }
        let is_saved = world.shared_state::<Progress>().is_ok_and(|saved| *saved == self.progress);
        if !is_saved && let Err(error) = world.save_shared_state(self.progress.clone()) {
            tracing::error!("{error}");
        }
    }

    /// Ends the event. If it is not decided, it counts neither way and pays nothing.
    fn call_off(&mut self, world: &mut World) {
        if self.outcome.is_none() {
            world.announce_to_all(text!("crywolf.called_off"));
        }
        self.end(world);
    }

    fn end(&mut self, world: &mut World) {
        self.phase = Phase::Idle;
        std::mem::take(&mut self.altars).remove(world);
        // The army must be gone before the safe zone is back.
        world.end_session(self.session);
        front::set_running(world, None);
    }

    fn status(&self) -> Text {
        match (self.outcome, self.phase) {
            (Some(Outcome::Victory), _) => text!("crywolf.status_won"),
            (Some(Outcome::Defeat), _) => text!("crywolf.status_lost"),
            (None, Phase::Battle) if self.truce == 0 => {
                text!("crywolf.status_battle", time = self.battle_time_left())
            }
            (None, Phase::Ready | Phase::Battle) => text!("crywolf.status_ready", time = self.until_battle()),
            (None, _) => text!("crywolf.status_coming", time = self.until_battle()),
        }
    }

    /// Returns the lines of `/crywolf` about the battle.
    pub fn report(&self, world: &World, player: PlayerId) -> Vec<Text> {
        let mut lines = vec![text!("crywolf.report", status = self.status())];
        if self.phase >= Phase::Battle {
            let score = Thousands(self.progress.scores.of(world, player).into());
            lines.push(text!("crywolf.score", score = score));
        }
        lines
    }
}

impl MiniGame for Battle {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            _ if self.phase == Phase::Idle => {}
            SessionEvent::Second => self.pass_second(world),
            SessionEvent::MonsterKilled(monster, killer) => self.note_kill(world, monster, killer),
            SessionEvent::Died(..) => {
                self.watch_altars(world);
                self.lose_if_deserted(world);
            }
            SessionEvent::Arrived(player) if self.truce > 0 => {
                world.announce([player], text!("crywolf.truce", time = self.until_battle()));
            }
            // Before the outcome, the deadline comes only if the calendar has jumped.
            SessionEvent::Deadline | SessionEvent::CalledOff => self.call_off(world),
            _ => {}
        }
    }

    fn scene(&self, world: &World) -> Option<Scene> {
        let army = &self.fortress.army;
        let mut scene = Scene::default();
        scene.status = self.status();
        let tiles = army.posts.iter().map(|post| post.at).chain(self.fortress.altars.places.iter().copied());
        scene.area = tiles.map(|tile| tile.around(6)).reduce(enclosing);
        if self.takes_contracts() {
            let shield = text!("crywolf.percent", percent = self.altars.shield(world));
            scene.figures.push((text!("crywolf.shield"), shield));
            scene.figures.push((text!("crywolf.contracts"), Text::plain(self.altars.elves().len())));
            let leaders = self.army.count(army, Role::Leader);
            scene.figures.push((text!("crywolf.dark_elves"), Text::plain(leaders)));
        }
        scene.marks.extend(self.army.boss(army).map(|id| (id, Mark::Boss)));
        scene.marks.extend(self.altars.npcs().map(|id| (id, Mark::Structure)));
        Some(scene)
    }
}

/// Returns the smallest area that holds both.
fn enclosing(a: Rect, b: Rect) -> Rect {
    let mut min = a.min();
    let mut max = a.max();
    min.x = min.x.min(b.min().x);
    min.y = min.y.min(b.min().y);
    max.x = max.x.max(b.max().x);
    max.y = max.y.max(b.max().y);
    Rect::new(min, max)
}
