//! One game, from the open door to the result.

use std::sync::Arc;

use devias_world::mini_games::{Hostility, MiniGame, SessionEvent, Team};
use devias_world::protocol::{
    Countdown, Direction, GateId, ServerMessage, Temple, TemplePhase, TempleRow, TempleSkill, TempleState,
    TempleTeam, TerrainFlags,
};
use devias_world::rand::seq::SliceRandom;
use devias_world::watching::Scene;
use devias_world::{InstanceId, Killer, MonsterId, Player, PlayerId, SessionId, Text, World, monsters, text};

use crate::fighter::{Fighter, team_name};
use crate::relic::Relic;
use crate::rules::Rules;
use crate::skills::Cast;
use crate::{RANKING, mirage};

/// The client cannot draw a higher score.
const MOST_POINTS: u8 = 99;

/// The state of one game.
pub(crate) struct Battle {
    rules: Arc<Rules>,
    session: SessionId,
    instance: InstanceId,
    phase: TemplePhase,
    /// The members, once the teams have been drawn.
    fighters: Vec<Fighter>,
    /// Each team's.
    points: [u8; 2],
    storages: [Option<MonsterId>; 2],
    relic: Relic,
    spirits: Option<monsters::Crew>,
}

impl Battle {
    pub fn open(rules: Arc<Rules>, world: &mut World, session: SessionId) -> Battle {
        let instance = world.instance_of(session);
        world.set_deadline(session, world.lobby_time(session, rules.standby));
        let storages = rules.camps.each_ref().map(|camp| {
            world.change_terrain(instance, camp.barrier, TerrainFlags::BARRIER, true);
            world.spawn_monster(instance, camp.leader.new_monster());
            world.spawn_monster(instance, camp.storage.new_monster())
        });
        Battle {
            rules,
            session,
            instance,
            phase: TemplePhase::Waiting,
            fighters: Vec::new(),
            points: [0; 2],
            storages,
            relic: Relic::new(session),
            spirits: None,
        }
    }

    fn fighter_mut(&mut self, id: PlayerId) -> Option<&mut Fighter> {
        self.fighters.iter_mut().find(|fighter| fighter.id == id)
    }

    fn members_of(&self, team: TempleTeam) -> Vec<PlayerId> {
        self.fighters.iter().filter(|fighter| fighter.team == team).map(|fighter| fighter.id).collect()
    }

    fn call_off(&self, world: &mut World, reason: Text) {
        for member in world.members(self.session) {
            world.tell(member, reason.clone());
        }
        world.cancel_session(self.session);
    }

    /// The client has a countdown for this, but ignores it on the temples' maps.
    fn warn_of_draw(&self, world: &mut World) {
        if world.time_left(self.session).as_secs() == Countdown::LENGTH.as_secs() {
            world.announce_to_members(
                self.session,
                text!("illusion-temple.welcome", time = Countdown::LENGTH),
            );
        }
    }

    fn draw_teams(&mut self, world: &mut World) {
        let mut members = world.members(self.session);
        if members.len() < usize::from(self.rules.min_players) {
            return self.call_off(world, text!("illusion-temple.too_few", count = self.rules.min_players));
        }
        self.phase = TemplePhase::Ready;
        world.close_admission(self.session);
        world.count_down(self.session, self.rules.standby, Countdown::TempleBegins);
        // The teams are shuffled too, so that either may get the odd player.
        let mut teams = TempleTeam::BOTH;
        teams.shuffle(world.rng());
        members.shuffle(world.rng());
        for (id, team) in members.into_iter().zip(teams.into_iter().cycle()) {
            let Some(account) = world.player(id).map(|player| player.character().account) else { continue };
            let camp = &self.rules.camps[team as usize];
            let tile = world.random_walkable(self.instance, camp.area).unwrap_or(camp.area.centre());
            world.set_team(self.session, account, Some(Team(team as u8)));
            world.set_respawn_place(id, tile, Direction::default());
            world.teleport(id, self.instance, tile, Direction::default());
            world.set_disguise(id, Some(camp.shape));
            self.fighters.push(Fighter::new(id, team, self.rules.skills.first_points));
        }
        for team in TempleTeam::BOTH {
            world.form_party(self.session, &self.members_of(team));
        }
    }

    /// Tells a client of the phases that it has missed, in their order. It must have loaded the map.
    fn brief(&mut self, world: &mut World, id: PlayerId) {
        let temple = self.rules.number;
        let now = self.phase;
        let Some(fighter) = self.fighter_mut(id) else { return };
        let known = std::mem::replace(&mut fighter.known_phase, now);
        for phase in [TemplePhase::Ready, TemplePhase::Fight, TemplePhase::Over] {
            if known < phase && phase <= now {
                world.send(id, ServerMessage::Temple(Temple::Phase { temple, phase }));
            }
        }
        if known == TemplePhase::Waiting {
            fighter.set_skill_points(world, fighter.skill_points);
            world.announce([id], text!("illusion-temple.your_team", team = team_name(fighter.team)));
            self.show_state(world);
        }
    }

    /// Those who are loading the map are briefed when they arrive.
    fn enter_phase(&mut self, world: &mut World, phase: TemplePhase) {
        self.phase = phase;
        for id in world.members(self.session) {
            if world.player(id).is_some_and(|player| player.can_act() || player.is_dead()) {
                self.brief(world, id);
            }
        }
    }

    fn show_state(&self, world: &mut World) {
        let spot = |player: &Player| (player.object(), player.tile());
        let carrier = self.relic.carrier(world).map(|(_, player)| spot(player));
        let left =
            if self.phase == TemplePhase::Ready { self.rules.fight } else { world.time_left(self.session) };
        for own_team in TempleTeam::BOTH {
            let members = self.members_of(own_team);
            let present = members.iter().filter_map(|id| world.player(*id)).filter(|it| !it.is_away());
            let mates = present.map(spot).collect();
            let state =
                TempleState { left, carrier, points: self.points, own_team, map: self.rules.map, mates };
            world.send_to_each(members, ServerMessage::Temple(Temple::State(state)));
        }
    }

    fn begin(&mut self, world: &mut World) {
        world.set_deadline(self.session, self.rules.fight);
        world.set_hostility(self.session, Hostility::OtherTeams);
        for camp in &self.rules.camps {
            world.change_terrain(self.instance, camp.barrier, TerrainFlags::BARRIER, false);
        }
        self.spirits = Some(world.man_posts(self.instance, &self.rules.spirits));
        self.enter_phase(world, TemplePhase::Fight);
        self.pass_second(world);
    }

    fn pass_second(&mut self, world: &mut World) {
        self.relic.follow(world, &self.rules.relic);
        let carrier = self.relic.carrier(world).map(|(id, _)| id);
        for fighter in &mut self.fighters {
            let storage = self.storages[fighter.team as usize].filter(|_| carrier == Some(fighter.id));
            fighter.watch(world, storage.or(self.relic.statue()));
        }
        self.show_state(world);
    }

    /// Handles the end of the client's bar at the statue or at a storage.
    fn talk(&mut self, world: &mut World, id: PlayerId, npc: MonsterId) -> Result<(), Text> {
        let Some(fighter) = self.fighters.iter_mut().find(|fighter| fighter.id == id) else { return Ok(()) };
        let team = fighter.team;
        let is_statue = self.relic.statue() == Some(npc);
        if self.storages[team.other() as usize] == Some(npc) {
            return Err(text!("illusion-temple.other_storage"));
        } else if !is_statue && self.storages[team as usize] != Some(npc) {
            return Ok(());
        } else if !is_statue && self.relic.carrier(world).is_none_or(|(carrier, _)| carrier != id) {
            return Err(text!("illusion-temple.no_relic"));
        }
        let since = fighter.beside_since(npc).unwrap_or(world.now());
        if world.now() - since < self.rules.relic.wait || !world.player(id).is_some_and(Player::can_move) {
            return Err(text!("illusion-temple.keep_still"));
        }
        if is_statue {
            self.relic.take(world, &self.rules.relic, id)?;
        } else {
            fighter.relics += 1;
            self.score(world, id, team);
        }
        if self.phase == TemplePhase::Fight {
            self.show_state(world);
        }
        Ok(())
    }

    fn score(&mut self, world: &mut World, id: PlayerId, team: TempleTeam) {
        self.relic.put_away(world, &self.rules.relic);
        self.points[team as usize] += 1;
        if let Some(name) = world.player(id).map(Player::name) {
            let news = text!("illusion-temple.scored", name = name, team = team_name(team));
            world.announce_to_members(self.session, news);
        }
        if self.points[team as usize] == MOST_POINTS {
            self.finish(world);
        }
    }

    fn earn(&mut self, world: &mut World, id: PlayerId, points: u8) {
        let most = self.rules.skills.most_points;
        if let Some(fighter) = self.fighter_mut(id) {
            fighter.set_skill_points(world, fighter.skill_points.saturating_add(points).min(most));
        }
    }

    /// Uses one of the temple's skills, and takes its cost unless it is refused. A repeated click is refused without words.
    pub fn cast(
        &mut self,
        world: &mut World,
        id: PlayerId,
        skill: TempleSkill,
        target: u8,
    ) -> Result<(), Option<Text>> {
        let place = self.fighters.iter().position(|fighter| fighter.id == id);
        let place = place.filter(|_| self.phase == TemplePhase::Fight).ok_or(text!("core.not_now"))?;
        if world.now() < self.fighters[place].next_skill {
            return Err(None);
        }
        let cost = self.rules.skills.cost(skill);
        let left = self.fighters[place].skill_points.checked_sub(cost);
        let left = left.ok_or(text!("illusion-temple.points_needed", count = cost))?;
        let enemies = self.members_of(self.fighters[place].team.other());
        let carrier = self.relic.carrier(world).map(|(carrier, _)| carrier);
        self.rules.skills.cast(world, skill, &Cast { caster: id, enemies, target, carrier })?;
        self.fighters[place].set_skill_points(world, left);
        self.fighters[place].next_skill = world.now() + self.rules.skills.pause;
        Ok(())
    }

    /// A team without opponents wins if it has won by the points, and otherwise gets its tickets back.
    fn member_left(&mut self, world: &mut World, id: PlayerId) {
        self.fighters.retain(|fighter| fighter.id != id);
        let is_alone = |team: &TempleTeam| self.members_of(team.other()).is_empty();
        match TempleTeam::BOTH.into_iter().find(is_alone) {
            Some(team) if team.wins(self.points) => self.finish(world),
            Some(_) => self.call_off(world, text!("illusion-temple.deserted")),
            None if self.phase == TemplePhase::Fight => self.relic.follow(world, &self.rules.relic),
            None => {}
        }
    }

    /// Pays everyone, and shows the result. Closing its box is not needed, so no crash or lost connection costs a prize.
    fn finish(&mut self, world: &mut World) {
        let session = self.session;
        self.relic.put_away(world, &self.rules.relic);
        self.show_state(world);
        self.enter_phase(world, TemplePhase::Over);
        world.set_deadline(session, self.rules.exit);
        world.decide_session(session);
        world.set_hostility(session, Hostility::Nobody);
        if let Some(spirits) = self.spirits.take() {
            world.stand_down(spirits);
        }
        world.clear_field(session);

        let mut rows = Vec::new();
        for fighter in &self.fighters {
            let team = fighter.team;
            let earned = if team.wins(self.points) { &self.rules.winner } else { &self.rules.loser };
            let mut reward = earned.clone();
            reward.points += i32::from(fighter.relics) * i32::from(self.rules.points_per_relic);
            let paid = world.reward(session, fighter.id, &reward, RANKING);
            if let Some((paid, player)) = paid.zip(world.player(fighter.id)) {
                let class = player.character().class;
                rows.push(TempleRow { name: paid.name, team, class, experience: paid.experience });
            }
        }
        let outcome = Temple::Outcome { points: self.points, map: self.rules.map, rows };
        world.send_to_members(session, ServerMessage::Temple(outcome));
        world.announce_to_members(session, self.status());
        for member in world.members(session) {
            world.tell(member, text!("illusion-temple.shuts", time = self.rules.exit));
        }
    }

    fn status(&self) -> Text {
        let winner = TempleTeam::BOTH.into_iter().find(|team| team.wins(self.points));
        let [allies, illusion] = self.points;
        match (self.phase, winner) {
            (TemplePhase::Waiting, _) => text!("illusion-temple.waiting"),
            (TemplePhase::Ready, _) => text!("illusion-temple.ready"),
            (TemplePhase::Fight, _) => text!("illusion-temple.score", allies = allies, illusion = illusion),
            (TemplePhase::Over, Some(team)) => text!("illusion-temple.won", team = team_name(team)),
            (TemplePhase::Over, None) => text!("illusion-temple.no_winner"),
        }
    }
}

impl MiniGame for Battle {
    fn scene(&self, world: &World) -> Option<Scene> {
        let mut scene = Scene::default();
        scene.status = self.status();
        if self.phase != TemplePhase::Waiting {
            for team in TempleTeam::BOTH {
                let members = self.members_of(team).into_iter().filter_map(|id| world.player(id));
                let names = members.map(|player| Text::plain(player.name()));
                scene.figures.push((team_name(team), Text::join(names, ", ")));
            }
        }
        if let Some((_, carrier)) = self.relic.carrier(world) {
            scene.figures.push((text!("illusion-temple.carrier"), Text::plain(carrier.name())));
        }
        Some(scene)
    }

    /// The client asks for no short cut while it has the relic.
    fn may_pass(&self, world: &mut World, player: PlayerId, _: GateId) -> Result<(), Text> {
        match self.relic.carrier(world) {
            Some((carrier, _)) if carrier == player => Err(text!("illusion-temple.no_short_cut")),
            _ => Ok(()),
        }
    }

    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        use TemplePhase::{Fight, Over, Ready, Waiting};
        match (self.phase, event) {
            (Waiting, SessionEvent::Deadline) => self.draw_teams(world),
            (Ready, SessionEvent::Deadline) => self.begin(world),
            (Fight, SessionEvent::Deadline) => self.finish(world),
            (Over, SessionEvent::Deadline) => world.end_session(self.session),

            (Waiting, SessionEvent::Joined(_) | SessionEvent::Left(..)) => mirage::update_windows(world),
            (Waiting, SessionEvent::Arrived(id)) => {
                world.send(
                    id,
                    ServerMessage::Temple(Temple::Phase { temple: self.rules.number, phase: Waiting }),
                );
                world.tell(id, text!("illusion-temple.welcome", time = world.time_left(self.session)));
            }
            (Ready | Fight, SessionEvent::Arrived(id)) => self.brief(world, id),
            (_, SessionEvent::Returned(id)) => {
                if let Some(fighter) = self.fighter_mut(id) {
                    fighter.known_phase = Waiting;
                }
            }
            (Ready | Fight, SessionEvent::Left(id, _)) => self.member_left(world, id),

            (Waiting, SessionEvent::Second) => self.warn_of_draw(world),
            (Ready, SessionEvent::Second) => self.show_state(world),
            (Fight, SessionEvent::Second) => self.pass_second(world),
            (Fight, SessionEvent::Talked(id, npc)) => {
                if let Err(reason) = self.talk(world, id, npc.id) {
                    world.tell(id, reason);
                }
            }
            (Fight, SessionEvent::Away(id)) => self.relic.let_fall(world, &self.rules.relic, id),
            (Fight, SessionEvent::Died(id, killer)) => {
                self.relic.let_fall(world, &self.rules.relic, id);
                if let Some(Killer::Player(killer)) = killer {
                    self.earn(world, killer, self.rules.skills.points_per_player);
                }
            }
            (Fight, SessionEvent::MonsterKilled(_, killer)) => {
                self.earn(world, killer, self.rules.skills.points_per_spirit)
            }
            _ => {}
        }
    }
}
