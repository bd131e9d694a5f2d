//! One party's run through the fortress, zone by zone.

mod scene;

use std::sync::Arc;

use devias_world::mini_games::{MiniGame, SessionEvent};
use devias_world::monsters::NewMonster;
use devias_world::protocol::{
    Direction, FortressEntry, FortressOutcome, FortressPhase, GateId, Loot, MonsterKind, ServerMessage,
    TerrainFlags, Tile, Weather,
};
use devias_world::rand::seq::IndexedRandom;
use devias_world::watching::Scene;
use devias_world::{InstanceId, Leaving, Moment, MonsterId, PlayerId, SessionId, Text, World, text};

use super::garrison::Duty;
use super::stragglers::Stragglers;
use super::{Day, GateOpens, ZoneGate, loot};
use crate::times::Stopwatch;

/// The phase of the furthest zone that anyone has reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Gates and statues stand, and the gates are immune.
    Standby,
    Fight,
    /// The guards are dead, but the portal waits for the fight's timer.
    Cleared,
    PortalOpen,
    Won,
}

/// The state of one party's run.
pub(super) struct Run {
    day: Arc<Day>,
    session: SessionId,
    instance: InstanceId,
    stopwatch: Stopwatch,
    /// The weekday on which the run began, from 1 for Monday.
    weekday: u8,
    weather: Weather,
    zone: usize,
    phase: Phase,
    /// The highest level in the party when the zone opened.
    party_level: u16,
    /// The gates that still stand, in any zone.
    gates: Vec<(MonsterId, ZoneGate)>,
    /// The guards of this zone that are alive.
    guards: Vec<MonsterId>,
    boss: Option<MonsterId>,
    next_heal: Moment,
    /// The members whose timer window has named a zone, each with that zone.
    briefed: Vec<(PlayerId, usize)>,
    stragglers: Stragglers,
    /// The experience that each member got for the win, to be shown to one who comes back after it.
    winners: Vec<(PlayerId, u32)>,
}

impl Run {
    /// Starts a run: shuts every gate's barrier, picks the weather, and opens the first zone.
    pub fn start(day: Arc<Day>, world: &mut World, session: SessionId) -> Run {
        let instance = world.instance_of(session);
        world.confine(instance, day.layout.zones.iter().map(|zone| zone.bounds).collect());
        for gate in day.layout.zones.iter().flat_map(|zone| &zone.gates) {
            world.change_terrain(instance, gate.barrier, TerrainFlags::BARRIER, true);
        }
        let mut run = Run {
            day,
            session,
            instance,
            stopwatch: Stopwatch::default(),
            weekday: world.calendar().today().weekday().to_monday_one_offset() as u8,
            weather: Weather::ALL.choose(world.rng()).copied().unwrap_or(Weather::Clear),
            zone: 0,
            phase: Phase::Standby,
            party_level: 1,
            gates: Vec::new(),
            guards: Vec::new(),
            boss: None,
            next_heal: world.now(),
            briefed: Vec::new(),
            stragglers: Stragglers::default(),
            winners: Vec::new(),
        };
        run.open_zone(world, 0);
        run
    }

    fn open_zone(&mut self, world: &mut World, zone: usize) {
        let party = world.members(self.session).into_iter().flat_map(|member| world.party_of(member));
        self.party_level =
            party.filter_map(|id| world.player(id)).map(|player| player.total_level()).max().unwrap_or(1);
        self.zone = zone;
        self.phase = Phase::Standby;
        world.set_deadline(self.session, self.day.standby_time);
        for gate in &self.day.layout.zones[zone].gates {
            if let Some(id) = self.spawn(world, gate.monster, gate.tile, gate.facing) {
                world.set_immune(id, true);
                self.gates.push((id, *gate));
            }
        }
        self.man_stations(world, |duty| duty == Duty::Statue);
        self.close_parts(world);
    }

    /// Closes each zone from its first standing gate on.
    fn close_parts(&self, world: &mut World) {
        let is_down = |gate: &&ZoneGate| self.gates.iter().all(|(_, standing)| standing.tile != gate.tile);
        let opened = &self.day.layout.zones[..=self.zone];
        let shut = opened.iter().flat_map(|zone| zone.gates.iter().skip_while(is_down));
        world.fence_off(self.instance, shut.filter_map(|gate| gate.closes).collect());
    }

    fn man_stations(&mut self, world: &mut World, wanted: fn(Duty) -> bool) {
        for station in
            self.day.stations.iter().filter(|station| station.zone == self.zone && wanted(station.duty))
        {
            let id = self.spawn(world, station.monster, station.tile, station.facing);
            self.guards.extend(id.filter(|_| station.duty.is_guard()));
            if station.duty == Duty::Boss && self.is_last_zone() {
                self.boss = id;
            }
        }
    }

    fn spawn(
        &self,
        world: &mut World,
        kind: MonsterKind,
        tile: Tile,
        facing: Direction,
    ) -> Option<MonsterId> {
        let fortress = &self.day.gaion.fortress;
        let mut monster = NewMonster::new(kind, tile, facing);
        monster.figures = Some(
            fortress
                .scaling
                .band(self.party_level)
                .scale(world.data_of(self.session).monsters.get(kind)?.figures),
        );
        monster.ordinary_loot = !fortress.loot.covers(kind);
        monster.special_attacks = fortress.guards.special_attacks_of(kind);
        monster.stuns = fortress.guards.stuns_of(kind);
        monster.special_chance = fortress.guards.special_attack_chance;
        world.spawn_monster(self.instance, monster)
    }

    fn is_last_zone(&self) -> bool {
        self.zone + 1 == self.day.layout.zones.len()
    }

    fn zone_of(&self, world: &World, player: PlayerId) -> Option<usize> {
        self.day.layout.zone_at(world.player(player)?.tile())
    }

    fn unlock_gates(&self, world: &mut World, which: GateOpens) {
        for (id, _) in self.gates.iter().filter(|(_, gate)| gate.opens == which) {
            world.set_immune(*id, false);
        }
    }

    fn brief(&mut self, world: &mut World, player: PlayerId) {
        let Some(own_zone) = self.zone_of(world, player).filter(|zone| *zone <= self.zone) else { return };
        if self.briefed.contains(&(player, own_zone)) {
            return;
        }
        self.briefed.push((player, own_zone));
        let zone = own_zone as u8 + 1;
        let left = world.time_left(self.session);
        let entered = FortressEntry::Entered { day: self.weekday, zone, weather: self.weather, left };
        world.send(player, ServerMessage::FortressEntry(entered));
        if self.phase == Phase::Standby && own_zone == self.zone {
            world.tell(player, text!("gaion.standby", zone = zone, seconds = left.as_secs_f64().round()));
        }
    }

    /// Shows a member who was away the zone that it is in, and what it has missed.
    fn welcome_back(&mut self, world: &mut World, player: PlayerId) {
        self.briefed.retain(|(member, _)| *member != player);
        self.brief(world, player);
        if let Some(&(_, experience)) = self.winners.iter().find(|(winner, _)| *winner == player) {
            world.send(player, ServerMessage::FortressOutcome(FortressOutcome::Won { experience }));
        } else if let Some(missed) = self.stragglers.seconds_of(player) {
            let standby =
                if self.phase == Phase::Standby { world.time_left(self.session).as_secs() } else { 0 };
            world.tell(
                player,
                text!("gaion.follow", zone = self.zone + 1, seconds = standby + u64::from(missed)),
            );
        }
    }

    fn is_behind(&self, world: &World, member: PlayerId) -> bool {
        self.zone_of(world, member) != Some(self.zone)
    }

    /// Counts a second for those who are or were away in an earlier zone, and sends out whoever has had its time.
    fn time_stragglers(&mut self, world: &mut World) {
        if self.phase == Phase::Standby {
            for member in world.members(self.session) {
                if is_away(world, member) && self.is_behind(world, member) {
                    self.stragglers.miss_second(member);
                }
            }
        }
        for member in self.stragglers.members() {
            let is_running = !matches!(self.phase, Phase::Standby | Phase::Won) && !is_away(world, member);
            if !self.is_behind(world, member) {
                self.stragglers.forget(member);
            } else if is_running && !self.stragglers.use_second(member) {
                world.send_out(member);
            }
        }
    }

    fn show_timer(&self, world: &mut World) {
        let phase = match self.phase {
            Phase::Standby => FortressPhase::Standby,
            Phase::Fight | Phase::Cleared => FortressPhase::Fight,
            Phase::PortalOpen | Phase::Won => FortressPhase::Loot,
        };
        let left = world.time_left(self.session);
        let monsters = self.guards.len().min(255) as u8;
        world.send_to_members(self.session, ServerMessage::FortressTimer { phase, left, monsters });
    }

    fn deadline(&mut self, world: &mut World) {
        match self.phase {
            Phase::Standby => self.begin_fight(world),
            Phase::Cleared => {
                self.phase = Phase::PortalOpen;
                world.set_deadline(self.session, self.day.loot_time);
                world.announce_to_members(self.session, text!("gaion.portal_open"));
            }
            Phase::Fight | Phase::PortalOpen => {
                world.announce_to_members(self.session, text!("gaion.out_of_time"));
                world.send_to_members(self.session, ServerMessage::FortressOutcome(FortressOutcome::Failed));
                world.end_session(self.session);
            }
            Phase::Won => world.end_session(self.session),
        }
    }

    fn begin_fight(&mut self, world: &mut World) {
        world.close_admission(self.session);
        for member in world.members(self.session) {
            if self.is_behind(world, member) && self.stragglers.seconds_of(member).is_none() {
                world.send_out(member);
            }
        }
        self.phase = Phase::Fight;
        self.stopwatch.start(world, self.session);
        world.set_deadline(self.session, self.day.fight_time);
        self.man_stations(world, |duty| duty != Duty::Statue);
        self.unlock_gates(world, GateOpens::InFight);
        world.announce_to_members(
            self.session,
            text!("gaion.fight", zone = self.zone + 1, monsters = self.guards.len()),
        );
        self.show_timer(world);
    }

    fn monster_killed(&mut self, world: &mut World, victim: MonsterId, killer: PlayerId) {
        if let Some(place) = self.gates.iter().position(|(id, _)| *id == victim) {
            let (_, gate) = self.gates.remove(place);
            world.change_terrain(self.instance, gate.barrier, TerrainFlags::BARRIER, false);
            self.close_parts(world);
        }
        let mut members = world.members(self.session);
        members.sort_by_key(|member| *member != killer);
        if self.boss == Some(victim) {
            self.boss_falls(world, &members);
        }
        self.day.gaion.fortress.loot.drop_for(world, victim, self.party_level, &members);
        let was_guard = self.guards.extract_if(.., |id| *id == victim).count() > 0;
        match (was_guard && self.guards.is_empty(), self.is_last_zone()) {
            (false, _) => {}
            (true, false) => self.zone_cleared(world),
            (true, true) => self.win(world),
        }
    }

    /// Spends the tickets and drops the fragments. Both happen in one step, and so are saved in one checkpoint.
    fn boss_falls(&self, world: &mut World, members: &[PlayerId]) {
        world.settle_stakes(self.session);
        let Some(fragment) = self.day.fragment else { return };
        let fragment = Loot::Item(world.data().items.fresh(fragment, 0));
        for member in self.day.gaion.fragments.recipients(world, members) {
            world.drop_reserved(member, fragment, loot::note(world, member, fragment, self.day.boss));
        }
    }

    fn zone_cleared(&mut self, world: &mut World) {
        self.unlock_gates(world, GateOpens::WhenCleared);
        world.send_to_members(self.session, ServerMessage::FortressOutcome(FortressOutcome::ZoneCleared));
        if self.day.portal_waits_for_timer {
            self.phase = Phase::Cleared;
            world.announce_to_members(self.session, text!("gaion.cleared_wait", zone = self.zone + 1));
        } else {
            self.phase = Phase::PortalOpen;
            world.set_deadline(self.session, world.time_left(self.session) + self.day.loot_time);
            world.announce_to_members(self.session, text!("gaion.cleared", zone = self.zone + 1));
        }
    }

    fn win(&mut self, world: &mut World) {
        self.phase = Phase::Won;
        world.decide_session(self.session);
        world.set_deadline(self.session, self.day.loot_time);
        world.announce_to_members(self.session, text!("gaion.won", boss = self.day.boss));
        for member in world.members(self.session) {
            let band = self
                .day
                .gaion
                .fortress
                .scaling
                .band(world.player(member).map_or(1, |player| player.total_level()));
            let earned = (f64::from(band.experience) * self.day.experience_factor) as u32;
            let experience = world.experience_gain(member, earned);
            world.send(member, ServerMessage::FortressOutcome(FortressOutcome::Won { experience }));
            world.give_experience(member, earned);
            self.winners.push((member, experience));
        }
        self.stopwatch.finish(world, self.session);
        world.confirm_when_saved();
    }

    fn member_left(&mut self, world: &mut World, player: PlayerId, why: Leaving) {
        self.stragglers.forget(player);
        let reason = match why {
            _ if self.phase == Phase::Won => return,
            Leaving::Died => text!("gaion.out_died"),
            Leaving::LeftTheParty => text!("gaion.out_left_party"),
            Leaving::Expelled => text!("gaion.out_expelled"),
            Leaving::LeftTheMap => text!("gaion.out_left_map"),
            Leaving::SentOut => text!("gaion.out_left_behind"),
            _ => return,
        };
        world.send(player, ServerMessage::FortressOutcome(FortressOutcome::Failed));
        world.tell(player, reason);
    }
}

fn is_away(world: &World, member: PlayerId) -> bool {
    world.player(member).is_some_and(|player| player.is_away())
}

impl MiniGame for Run {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        let gaion = self.day.gaion.clone();
        let guards = &gaion.fortress.guards;
        match event {
            SessionEvent::Arrived(player) => self.brief(world, player),
            SessionEvent::Returned(player) => self.welcome_back(world, player),
            SessionEvent::Left(player, why) => self.member_left(world, player, why),
            SessionEvent::PassedGate(_, gate)
                if self.day.layout.zones[self.zone].portal == Some(gate) && !self.is_last_zone() =>
            {
                self.open_zone(world, self.zone + 1);
            }
            SessionEvent::Deadline => self.deadline(world),
            SessionEvent::Second => {
                self.time_stragglers(world);
                self.show_timer(world);
                if world.now() >= self.next_heal {
                    self.next_heal = world.now() + guards.heal_interval;
                    guards.heal(world, &self.guards);
                }
            }
            SessionEvent::MonsterKilled(victim, killer) => self.monster_killed(world, victim, killer),
            SessionEvent::MonsterNoticed(_, player) => guards.raise_alarm(world, &self.guards, player),
            _ => {}
        }
    }

    fn scene(&self, world: &World) -> Option<Scene> {
        Some(self.describe(world))
    }

    /// Refuses a portal that is shut. The first member through an open portal starts the next zone, and the others may
    /// follow during its standby, or later if they were away for some of it.
    fn may_pass(&self, world: &mut World, player: PlayerId, gate: GateId) -> Result<(), Text> {
        let open = match self.day.layout.zones.iter().position(|zone| zone.portal == Some(gate)) {
            Some(zone) if zone == self.zone => self.phase == Phase::PortalOpen,
            Some(zone) if self.stragglers.seconds_of(player).is_some() => zone < self.zone,
            Some(zone) => zone + 1 == self.zone && self.phase == Phase::Standby,
            None => true,
        };
        if open {
            return Ok(());
        }
        world.send(player, ServerMessage::FortressEntry(FortressEntry::ZoneInProgress));
        Err(text!("gaion.portal_shut"))
    }
}
