//! Devil Square: waves of monsters in a closed square, and prizes for those who kill the most and survive.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, Reward, SessionEvent};
use devias_world::protocol::{Countdown, ItemKind, ScoreTable, ServerMessage, Tournament};
use devias_world::seed::{Finding, Record};
use devias_world::watching::Scene;
use devias_world::{GameData, PlayerId, Plugin, PluginError, Ranking, Registry, SessionId, World, text};

/// The name of this plugin's kind of mini-game.
pub const KIND: &str = "devil_square";
/// The ranking of characters by their points over all their games.
pub const RANKING: Ranking = Ranking("devil-square");

/// The plugin for Devil Square.
pub struct DevilSquare;

impl Plugin for DevilSquare {
    fn name(&self) -> &'static str {
        "devil-square"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind(KIND, Square::read)?;
        registry.tournament(Tournament::DevilSquare, KIND)?;
        registry.start_command("startds", KIND)?;
        registry.check(late_waves);
        registry.ranking(RANKING, text!("devil-square.ranking"))
    }
}

/// Returns a finding for each game with a wave that is due only after its fight has ended.
fn late_waves(data: &GameData) -> Vec<Finding> {
    let late = data
        .mini_games_of::<Square>()
        .filter(|(game, square)| game.waves.iter().any(|wave| wave.from >= square.fight));
    let problem =
        |game: &MiniGameDefinition| format!("a wave of {} is due after the fight has ended", game.name);
    late.map(|(game, _)| game.origin.finding(problem(game), "lower its `from`, or lengthen `fight`"))
        .collect()
}

/// The rules of one Devil Square.
struct Square {
    standby: Duration,
    fight: Duration,
    exit: Duration,
    points_per_kill: u16,
    /// The reward for each place, from the first down.
    rewards: Vec<Reward>,
}

impl Square {
    fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Square {
        record.require(!game.waves.is_empty(), "waves", "there is nothing to fight", "add a wave");
        let phases = record.section("phases");
        Square {
            standby: phases.time("standby"),
            fight: phases.time("fight"),
            exit: phases.time("exit"),
            points_per_kill: record.get("points_per_kill"),
            rewards: record.sections("rewards").iter().map(|reward| Reward::read(reward, data)).collect(),
        }
    }
}

impl MiniGameRules for Square {
    fn start(self: Arc<Square>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        world.count_down(session, world.lobby_time(session, self.standby), Countdown::SquareEntryCloses);
        Box::new(Game { square: self, session, phase: Phase::Entry, kills: BTreeMap::new() })
    }

    fn prizes(&self) -> Vec<ItemKind> {
        self.rewards.iter().flat_map(Reward::kinds).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Entry,
    Standby,
    Fight,
    Exit,
}

/// The state of one game.
struct Game {
    square: Arc<Square>,
    session: SessionId,
    phase: Phase,
    kills: BTreeMap<PlayerId, u16>,
}

impl Game {
    fn next_phase(&mut self, world: &mut World) {
        let session = self.session;
        match self.phase {
            Phase::Entry => {
                self.phase = Phase::Standby;
                world.close_admission(session);
                world.count_down(session, self.square.standby, Countdown::SquareBegins);
            }
            Phase::Standby => {
                self.phase = Phase::Fight;
                world.count_down(session, self.square.fight, Countdown::SquareEnds);
                world.start_waves(session);
                let time = self.square.fight;
                world.announce_to_members(session, text!("devil-square.begins", time = time));
            }
            Phase::Fight => {
                self.phase = Phase::Exit;
                world.set_deadline(session, self.square.exit);
                world.decide_session(session);
                world.clear_field(session);
                self.pay_survivors(world);
            }
            Phase::Exit => world.end_session(session),
        }
    }

    /// Ranks the surviving members by their kills, and rewards them. Of two with the same score, the one who came in
    /// first is ahead.
    fn pay_survivors(&self, world: &mut World) {
        let kills = |player: &PlayerId| self.kills.get(player).copied().unwrap_or(0);
        let mut survivors = world.members(self.session);
        // The prize is for lasting to the end, so being away then must not be a way to hide from the last wave.
        survivors.retain(|player| world.player(*player).is_some_and(|player| !player.is_away()));
        let mut ranked = Vec::new();
        survivors.sort_by_key(|player| std::cmp::Reverse(kills(player)));
        for (place, player) in survivors.iter().enumerate() {
            let mut reward = self.square.rewards.get(place).cloned().unwrap_or_default();
            reward.points = reward
                .points
                .saturating_add(i32::from(kills(player)).saturating_mul(self.square.points_per_kill.into()));
            ranked.extend(world.reward(self.session, *player, &reward, RANKING));
        }
        for (rank, player) in (1..=u8::MAX).zip(survivors) {
            world.send(player, ServerMessage::Scores(ScoreTable::Square { rank, ranked: ranked.clone() }));
        }
    }
}

impl MiniGame for Game {
    fn scene(&self, _: &World) -> Option<Scene> {
        Some(Scene::default())
    }

    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            SessionEvent::Deadline => self.next_phase(world),
            SessionEvent::MonsterKilled(_, killer) => {
                self.kills.entry(killer).and_modify(|kills| *kills = kills.saturating_add(1)).or_insert(1);
            }
            SessionEvent::Returned(player) if self.phase == Phase::Exit => {
                world.tell(player, text!("devil-square.out"))
            }
            SessionEvent::Left(player, _) if self.phase != Phase::Exit => {
                world.tell(player, text!("devil-square.out"))
            }
            _ => {}
        }
    }
}
