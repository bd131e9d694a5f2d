//! One game, from the open door to the prize.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use devias_world::mini_games::{Hostility, Leaving, MiniGame, Reward, SessionEvent};
use devias_world::monsters::NewMonster;
use devias_world::protocol::{
    ChaosCastle, Countdown, Direction, ItemView, Loot, ServerMessage, TerrainFlags, Tile,
};
use devias_world::rand::seq::SliceRandom;
use devias_world::watching::Scene;
use devias_world::{InstanceId, Moment, MonsterId, PlayerId, SessionId, World, text};

use crate::RANKING;
use crate::castle::{Castle, FIGHTERS};
use crate::floor::{floor, nearest_in, sides_of_edge};

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Entry,
    Standby,
    Fight,
    Exit,
}

/// Whom one player has killed.
#[derive(Clone, Copy, Default)]
struct Kills {
    monsters: u16,
    players: u16,
}

impl Kills {
    fn outcome(self, won: bool, experience: u32) -> ServerMessage {
        let Kills { monsters: monsters_killed, players: players_killed } = self;
        ServerMessage::ChaosCastle(ChaosCastle::Outcome { won, experience, monsters_killed, players_killed })
    }
}

/// The state of one game.
pub(crate) struct Battle {
    castle: Arc<Castle>,
    session: SessionId,
    instance: InstanceId,
    phase: Phase,
    kills: BTreeMap<PlayerId, Kills>,
    carried: BTreeMap<MonsterId, ItemView>,
    fallen_edges: u8,
    /// When the next edge falls, once the members have been warned.
    next_fall: Option<Moment>,
}

impl Battle {
    pub fn open(castle: Arc<Castle>, world: &mut World, session: SessionId) -> Battle {
        world.count_down(session, world.lobby_time(session, castle.standby), Countdown::ChaosEntryCloses);
        Battle {
            castle,
            session,
            instance: world.instance_of(session),
            phase: Phase::Entry,
            kills: BTreeMap::new(),
            carried: BTreeMap::new(),
            fallen_edges: 0,
            next_fall: None,
        }
    }

    pub fn count_player_kill(&mut self, killer: PlayerId) {
        self.kills.entry(killer).or_default().players += 1;
    }

    fn kills_of(&self, player: PlayerId) -> Kills {
        self.kills.get(&player).copied().unwrap_or_default()
    }

    fn points_of(&self, player: PlayerId) -> i32 {
        let kills = self.kills_of(player);
        i32::from(kills.monsters) * i32::from(self.castle.points_per_monster)
            + i32::from(kills.players) * i32::from(self.castle.points_per_player)
    }

    fn living_monsters(&self, world: &World) -> Vec<(MonsterId, Tile)> {
        let living = world.monsters_in(self.instance).filter(|(_, monster)| monster.can_be_hurt());
        living.map(|(id, monster)| (id, monster.tile())).collect()
    }

    fn count_living(&self, world: &World) -> u16 {
        let living = world.members(self.session).len() + self.living_monsters(world).len();
        u16::try_from(living).unwrap_or(u16::MAX)
    }

    fn tell_clients(&self, world: &mut World, news: ChaosCastle) {
        world.send_to_members(self.session, ServerMessage::ChaosCastle(news));
    }

    fn next_phase(&mut self, world: &mut World) {
        match self.phase {
            Phase::Entry => {
                self.phase = Phase::Standby;
                world.close_admission(self.session);
                world.count_down(self.session, self.castle.standby, Countdown::ChaosBegins);
            }
            Phase::Standby => self.begin(world),
            Phase::Fight => self.finish(world),
            Phase::Exit => world.end_session(self.session),
        }
    }

    fn begin(&mut self, world: &mut World) {
        self.phase = Phase::Fight;
        world.count_down(self.session, self.castle.fight, Countdown::ChaosEnds);
        world.change_terrain(self.instance, floor(0), TerrainFlags::SAFE, false);
        world.set_hostility(self.session, Hostility::Everyone);
        let free_places = usize::from(FIGHTERS).saturating_sub(world.members(self.session).len());
        let mut monsters = Vec::new();
        for kind in self.castle.monsters.iter().cycle().take(free_places) {
            let Some(tile) = world.random_walkable(self.instance, floor(0)) else { break };
            let mut new = NewMonster::new(*kind, tile, Direction::default());
            new.ordinary_loot = false;
            monsters.extend(world.spawn_monster(self.instance, new));
        }
        monsters.shuffle(world.rng());
        self.carried = monsters.into_iter().zip(self.castle.carried.iter().copied()).collect();
        self.tell_clients(world, ChaosCastle::Begins);
        world.announce_to_members(self.session, text!("chaos-castle.begins"));
    }

    fn pass_second(&mut self, world: &mut World) {
        if self.count_living(world) <= 1 {
            return self.finish(world);
        }
        self.crumble(world);
        // This also catches a player whose walk began before the edge fell.
        for member in world.members(self.session) {
            if world.player(member).is_some_and(|player| !world.is_walkable(self.instance, player.tile())) {
                world.kill_player(member);
            }
        }
        let living = self.count_living(world);
        // The client lets an edge fall only after it has shown a tally just above the edge's figure.
        let living = self.next_edge_falls_at().map_or(living, |figure| living.max(figure + 1));
        self.tell_clients(
            world,
            ChaosCastle::State { left: world.time_left(self.session), living, of: FIGHTERS },
        );
    }

    fn next_edge_falls_at(&self) -> Option<u16> {
        ChaosCastle::EDGES_FALL_AT.get(usize::from(self.fallen_edges)).copied()
    }

    /// Warns of the next edge when few enough are left, and lets it fall after the warning.
    fn crumble(&mut self, world: &mut World) {
        let now = world.session_time(self.session);
        match self.next_fall {
            Some(due) if due <= now => self.drop_edge(world),
            None if self.next_edge_falls_at().is_some_and(|figure| self.count_living(world) <= figure) => {
                self.next_fall = Some(now + self.castle.warning);
                world.announce_to_members(self.session, text!("chaos-castle.edge"));
            }
            _ => {}
        }
    }

    fn drop_edge(&mut self, world: &mut World) {
        for side in sides_of_edge(self.fallen_edges) {
            world.change_terrain(self.instance, side, TerrainFlags::NO_GROUND, true);
        }
        self.tell_clients(world, ChaosCastle::EdgeFalls(self.fallen_edges));
        self.fallen_edges += 1;
        self.next_fall = None;
        let rest = floor(self.fallen_edges);
        for (monster, tile) in self.living_monsters(world) {
            if !rest.contains(tile) {
                world.place_monster(monster, nearest_in(rest, tile));
            }
        }
    }

    fn monster_killed(&mut self, world: &mut World, monster: MonsterId, killer: PlayerId) {
        let kills = self.kills.entry(killer).or_default();
        kills.monsters = kills.monsters.saturating_add(1);
        let Some(place) = world.monster(monster).map(|monster| monster.tile()) else { return };
        if let Some(item) = self.carried.remove(&monster) {
            world.drop_loot(self.instance, place, Loot::Item(item), Some(killer));
        }
        // The last blow of a game must not cost its winner the prize.
        if self.count_living(world) <= 1 || !self.castle.blast.chance.happens(world.rng()) {
            return;
        }
        for member in world.members(self.session) {
            let Some(tile) = world.player(member).map(|player| player.tile()) else { continue };
            if let Some(landing) = self.castle.blast.landing(place, tile, world.rng()) {
                world.throw_player(member, landing);
            }
        }
    }

    /// Pays the survivors. The one with the most points wins, and of two with as many, the one who came in first.
    fn finish(&mut self, world: &mut World) {
        let session = self.session;
        self.phase = Phase::Exit;
        world.count_down(session, self.castle.exit, Countdown::ChaosShuts);
        world.decide_session(session);
        world.set_hostility(session, Hostility::Nobody);
        world.clear_field(session);
        self.tell_clients(world, ChaosCastle::Ends);

        let survivors = world.members(session);
        // Being away must not be a way to outlast the others.
        let present =
            survivors.iter().copied().filter(|id| world.player(*id).is_some_and(|it| !it.is_away()));
        let winner = present.min_by_key(|player| Reverse(self.points_of(*player)));
        for player in survivors {
            let won = winner == Some(player);
            let mut reward = Reward::default();
            reward.points = self.points_of(player);
            if won {
                reward += &self.castle.reward;
                let data = world.data_of(session).clone();
                reward.special_items.extend(self.castle.draw_prizes(&data, world.rng()));
            }
            if let Some(paid) = world.reward(session, player, &reward, RANKING) {
                world.send(player, self.kills_of(player).outcome(won, paid.experience));
            }
        }
    }

    /// A member who leaves the fight keeps its points. A dead one is still on the map, and sees what it has done.
    fn member_left(&self, world: &mut World, player: PlayerId, why: Leaving) {
        world.add_points(player, RANKING, self.points_of(player));
        if why == Leaving::Died {
            world.send(player, ServerMessage::ChaosCastle(ChaosCastle::Ends));
            world.send(player, self.kills_of(player).outcome(false, 0));
        }
        world.tell(player, text!("chaos-castle.out"));
    }
}

impl MiniGame for Battle {
    fn scene(&self, world: &World) -> Option<Scene> {
        let mut scene = Scene::default();
        if self.phase == Phase::Fight {
            scene.status = text!("chaos-castle.living", count = self.count_living(world));
        }
        Some(scene)
    }

    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            SessionEvent::Deadline => self.next_phase(world),
            // The client shows no clock before the last 30 seconds, and has no chat here to ask in.
            SessionEvent::Joined(player) => {
                let wait = world.time_left(self.session) + self.castle.standby;
                world.tell(player, text!("chaos-castle.waiting", time = wait));
            }
            _ if self.phase != Phase::Fight => {}
            SessionEvent::Second => self.pass_second(world),
            SessionEvent::MonsterKilled(monster, killer) => self.monster_killed(world, monster, killer),
            SessionEvent::Left(player, why) => self.member_left(world, player, why),
            _ => {}
        }
    }
}
