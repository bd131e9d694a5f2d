//! One game, from the first entrant to the last one's leaving.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_world::mini_games::{Leaving, MiniGame, Reward, SessionEvent};
use devias_world::monsters::NewMonster;
use devias_world::protocol::{CastlePhase, CastleState, Countdown, ScoreTable, ServerMessage, TerrainFlags};
use devias_world::rand::RngExt;
use devias_world::watching::{Mark, Scene};
use devias_world::{InstanceId, MonsterId, Npc, PartyId, PlayerId, SessionId, World, text};

use crate::RANKING;
use crate::castle::{Castle, FACING_THE_BRIDGE};
use crate::weapon::{self, Weapon};

/// The kills so far, and the kills that end the phase.
#[derive(Clone, Copy)]
struct Tally {
    kills: u16,
    needed: u16,
}

/// What the members must do next. The phases follow each other in this order.
enum Phase {
    Entry,
    Standby,
    Bridge(Tally),
    Gate,
    Sorcerers(Tally),
    Statue(Option<MonsterId>),
    Weapon(Weapon),
    Over,
}

/// The state of one game.
pub(crate) struct Siege {
    castle: Arc<Castle>,
    session: SessionId,
    instance: InstanceId,
    phase: Phase,
    gate: Option<MonsterId>,
    /// Which of the statues, and so of the weapons, this game has.
    variant: u8,
    /// Each member's party when the fight began, so that a party that breaks up keeps its share.
    parties: BTreeMap<PlayerId, Option<PartyId>>,
    /// What members have earned by breaking the gate and the statue. It is paid at the end.
    earned: BTreeMap<PlayerId, Reward>,
    /// What each member was shown at the end, to be shown again to one who comes back after it.
    scores: BTreeMap<PlayerId, ScoreTable>,
}

impl Siege {
    /// Starts a game: shuts the ways, spawns the Archangel, and counts down to the end of the entry phase.
    pub fn start(castle: Arc<Castle>, world: &mut World, session: SessionId) -> Siege {
        let instance = world.instance_of(session);
        // The terrain has these shut already, but a server may run without it.
        world.change_terrain(instance, castle.gateway, TerrainFlags::WALL, true);
        world.change_terrain(instance, castle.bridge, TerrainFlags::NO_GROUND, true);
        for area in castle.entrances.iter() {
            world.change_terrain(instance, *area, TerrainFlags::WALL, true);
        }
        world.spawn_monster(
            instance,
            NewMonster::new(castle.archangel.0, castle.archangel.1, FACING_THE_BRIDGE),
        );
        world.count_down(session, world.lobby_time(session, castle.standby), Countdown::CastleEntryCloses);
        let variant = world.rng().random_range(0..castle.statue.kinds.len()) as u8;
        Siege {
            castle,
            session,
            instance,
            phase: Phase::Entry,
            gate: None,
            variant,
            parties: BTreeMap::default(),
            earned: BTreeMap::default(),
            scores: BTreeMap::default(),
        }
    }

    fn is_fighting(&self) -> bool {
        !matches!(self.phase, Phase::Entry | Phase::Standby | Phase::Over)
    }

    fn tally(&self, world: &World, per_player: u16) -> Tally {
        Tally { kills: 0, needed: per_player.saturating_mul(world.members(self.session).len() as u16) }
    }

    fn deadline(&mut self, world: &mut World) {
        match self.phase {
            Phase::Entry => {
                self.phase = Phase::Standby;
                world.close_admission(self.session);
                world.count_down(self.session, self.castle.standby, Countdown::CastleBegins);
            }
            Phase::Standby => self.begin(world),
            Phase::Over => world.end_session(self.session),
            _ => self.finish(world, None),
        }
    }

    fn begin(&mut self, world: &mut World) {
        let castle = &self.castle;
        let tally = self.tally(world, self.castle.bridge_kills_per_player);
        self.phase = Phase::Bridge(tally);
        let members = world.members(self.session).into_iter();
        self.parties = members.filter_map(|id| Some((id, world.player(id)?.party()))).collect();
        for area in castle.entrances.iter() {
            world.change_terrain(self.instance, *area, TerrainFlags::WALL, false);
        }
        self.gate = castle.gate.raise(world, self.instance, 0);
        if let Some(gate) = self.gate {
            world.set_immune(gate, true);
        }
        world.count_down(self.session, castle.fight, Countdown::CastleEnds);
        world.start_waves(self.session);
        world.announce_to_members(self.session, text!("blood-castle.begins", kills = tally.needed));
        self.show(world, CastlePhase::Begins);
    }

    fn state(&self, world: &World, phase: CastlePhase) -> ServerMessage {
        let (Tally { kills, needed }, bearer) = match &self.phase {
            Phase::Bridge(tally) | Phase::Sorcerers(tally) => (*tally, None),
            Phase::Weapon(weapon) => {
                let bearer = weapon.bearer.and_then(|id| world.player(id));
                (Tally { kills: 0, needed: 0 }, bearer.map(|player| (player.object(), weapon.level())))
            }
            _ => (Tally { kills: 0, needed: 0 }, None),
        };
        let left = world.time_left(self.session);
        ServerMessage::Castle(CastleState { phase, left, kills, kills_needed: needed, bearer })
    }

    fn show(&self, world: &mut World, phase: CastlePhase) {
        world.send_to_members(self.session, self.state(world, phase));
    }

    /// Shows a member who was away what the state of each second does not: the start, the fallen bridge and the end.
    fn welcome_back(&self, world: &mut World, player: PlayerId) {
        if self.is_fighting() {
            world.send(player, self.state(world, CastlePhase::Begins));
            if !matches!(self.phase, Phase::Bridge(_)) {
                world.send(player, self.state(world, CastlePhase::BridgeFalls));
            }
        }
        if let Some(scores) = self.scores.get(&player) {
            world.send(player, ServerMessage::Scores(scores.clone()));
        }
    }

    fn second(&mut self, world: &mut World) {
        if let Phase::Weapon(weapon) = &mut self.phase {
            weapon.follow(world, self.session);
        }
        match self.phase {
            Phase::Entry | Phase::Standby | Phase::Over => {}
            Phase::Bridge(_) | Phase::Gate => self.show(world, CastlePhase::BeforeGate),
            _ => self.show(world, CastlePhase::BeyondGate),
        }
    }

    fn killed(&mut self, world: &mut World, victim: MonsterId, killer: PlayerId) {
        let castle = self.castle.clone();
        let session = self.session;
        let kind = world.monster(victim).map(|monster| monster.kind());
        let name = world.player(killer).map(|player| player.name().to_string()).unwrap_or_default();
        match &mut self.phase {
            Phase::Bridge(tally) if tally.kills + 1 < tally.needed => tally.kills += 1,
            Phase::Bridge(_) => {
                self.phase = Phase::Gate;
                self.show(world, CastlePhase::BridgeFalls);
                world.change_terrain(self.instance, castle.bridge, TerrainFlags::NO_GROUND, false);
                if let Some(gate) = self.gate {
                    world.set_immune(gate, false);
                }
                world.announce_to_members(session, text!("blood-castle.bridge_down"));
            }
            Phase::Gate if self.gate == Some(victim) => {
                let tally = self.tally(world, castle.sorcerers_per_player);
                self.phase = Phase::Sorcerers(tally);
                *self.earned.entry(killer).or_default() += &castle.gate.reward;
                world.change_terrain(self.instance, castle.gateway, TerrainFlags::WALL, false);
                let monster = castle.sorcerer;
                world.announce_to_members(
                    session,
                    text!("blood-castle.gate_down", name = name, kills = tally.needed, monster = monster),
                );
            }
            Phase::Sorcerers(_) if kind != Some(castle.sorcerer) => {}
            Phase::Sorcerers(tally) if tally.kills + 1 < tally.needed => tally.kills += 1,
            Phase::Sorcerers(_) => {
                self.phase = Phase::Statue(castle.statue.raise(world, self.instance, self.variant));
                world.announce_to_members(session, text!("blood-castle.statue_up"));
            }
            Phase::Statue(statue) if *statue == Some(victim) => {
                *self.earned.entry(killer).or_default() += &castle.statue.reward;
                let item = world.data().items.fresh(castle.weapon, self.variant);
                self.phase = Phase::Weapon(Weapon::fall(world, session, item, castle.statue.tile, killer));
                world.announce_to_members(session, text!("blood-castle.statue_down", name = name));
            }
            _ => {}
        }
    }

    fn talked(&mut self, world: &mut World, player: PlayerId, npc: Npc) {
        let words = match self.phase {
            _ if npc.kind != self.castle.archangel.0 => return,
            Phase::Weapon(_) if weapon::take_from(world, player, self.castle.weapon) => {
                self.finish(world, Some(player));
                text!("blood-castle.archangel_thanks")
            }
            Phase::Over => text!("blood-castle.archangel_over"),
            _ => text!("blood-castle.archangel_asks"),
        };
        world.speak(npc.id, player, words);
    }

    fn finish(&mut self, world: &mut World, winner: Option<PlayerId>) {
        let session = self.session;
        let seconds_left = world.time_left(self.session).as_secs() as u32;
        self.phase = Phase::Over;
        self.show(world, CastlePhase::Over);
        world.decide_session(session);
        world.clear_field(session);
        world.count_down(session, self.castle.exit, Countdown::CastleShuts);
        let news = match winner.and_then(|winner| world.player(winner)) {
            Some(winner) => text!("blood-castle.won", name = winner.name()),
            None => text!("blood-castle.lost"),
        };
        world.announce_to_members(session, news);
        for member in world.members(session) {
            weapon::take_from(world, member, self.castle.weapon);
            let mut reward = self.reward_of(world, member, winner);
            let for_haste = self.castle.rewards.experience_per_second_left.saturating_mul(seconds_left);
            reward.experience = reward.experience.saturating_add(for_haste);
            if let Some(own) = world.reward(session, member, &reward, RANKING) {
                let scores = ScoreTable::Castle { won: winner.is_some(), own };
                world.send(member, ServerMessage::Scores(scores.clone()));
                self.scores.insert(member, scores);
            }
        }
    }

    fn reward_of(&self, world: &World, member: PlayerId, winner: Option<PlayerId>) -> Reward {
        let party = |id| self.parties.get(&id).copied().flatten();
        let is_with = |winner| {
            world.party_of(winner).contains(&member)
                || party(winner).is_some_and(|it| party(member) == Some(it))
        };
        let rewards = &self.castle.rewards;
        let parts: &[&Reward] = match winner {
            Some(winner) if winner == member => {
                &[&rewards.all_on_a_win, &rewards.winning_side, &rewards.winner]
            }
            Some(winner) if is_with(winner) => {
                &[&rewards.all_on_a_win, &rewards.winning_side, &rewards.winners_party]
            }
            Some(_) => &[&rewards.all_on_a_win, &rewards.others],
            None => &[&rewards.all_on_a_loss, &rewards.others],
        };
        let mut total = self.earned.get(&member).cloned().unwrap_or_default();
        for part in parts.iter() {
            total += part;
        }
        total
    }
}

impl MiniGame for Siege {
    fn scene(&self, _: &World) -> Option<Scene> {
        let mut scene = Scene::default();
        scene.marks.extend(self.gate.map(|gate| (gate, Mark::Gate)));
        if let Phase::Statue(Some(statue)) = self.phase {
            scene.marks.push((statue, Mark::Boss));
        }
        Some(scene)
    }

    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            SessionEvent::Deadline => self.deadline(world),
            SessionEvent::Second => self.second(world),
            SessionEvent::MonsterKilled(victim, killer) => self.killed(world, victim, killer),
            SessionEvent::Talked(player, npc) => self.talked(world, player, npc),
            // The weapon drops again, so that the others need not wait for its bearer.
            SessionEvent::Away(player) => _ = weapon::take_from(world, player, self.castle.weapon),
            SessionEvent::Returned(player) => self.welcome_back(world, player),
            SessionEvent::Left(player, why) => {
                weapon::take_from(world, player, self.castle.weapon);
                if self.is_fighting() {
                    world.send(player, self.state(world, CastlePhase::Over));
                    world.tell(player, text!("blood-castle.out"));
                    // A member who leaves gets the penalty for a loss. Otherwise leaving a lost game would be better
                    // than staying.
                    if why != Leaving::SentOut {
                        world.add_points(player, RANKING, self.castle.rewards.all_on_a_loss.points.min(0));
                    }
                }
            }
            _ => {}
        }
    }
}
