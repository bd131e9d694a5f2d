//! Scores, ranks, and what they are paid.

use std::cmp::Reverse;

use devias_world::mini_games::Reward;
use devias_world::protocol::{Crywolf, CrywolfHero, ServerMessage, Zen};
use devias_world::seed::Record;
use devias_world::{Chance, CharacterId, GameData, PlayerId, SessionId, Thousands, World, text};
use serde::{Deserialize, Serialize};

use crate::RANKING;
use crate::aftermath::Outcome;

const RANK_NAMES: [&str; Crywolf::RANKS] = ["D", "C", "B", "A", "S"];

pub(crate) struct Prizes {
    /// One for each of the client's ranks, from the lowest.
    pub ranks: Vec<Rank>,
    /// The share of its rank's experience and Zen that a defeat pays.
    defeat_share: Chance,
    /// The points for holding a contract at the end.
    altar_points: u32,
    /// What a victory adds for each elf who holds a contract.
    pub for_altar: Reward,
    /// What a victory adds for each of the best five.
    pub for_best: Reward,
}

pub(crate) struct Rank {
    from: u32,
    pub reward: Reward,
}

impl Prizes {
    pub fn read(record: &Record, data: &GameData) -> Prizes {
        let read_rank = |rank: &Record| Rank { from: rank.get("from"), reward: Reward::read(rank, data) };
        let ranks: Vec<Rank> = record.sections("ranks").iter().map(read_rank).collect();
        record.require(
            ranks.len() == Crywolf::RANKS && ranks[0].from == 0 && ranks.is_sorted_by(|a, b| a.from < b.from),
            "ranks",
            "clients know five ranks, from D to S",
            "list five, the first with `from = 0` and each other with a higher `from`",
        );
        Prizes {
            ranks,
            defeat_share: record.get("defeat_share"),
            altar_points: record.get_as("altar_points", 0..=1_000_000u32),
            for_altar: Reward::read(&record.section("for_altar"), data),
            for_best: Reward::read(&record.section("for_best"), data),
        }
    }

    fn rank_of(&self, score: u32) -> usize {
        self.ranks.iter().rposition(|rank| rank.from <= score).unwrap_or(0)
    }

    fn of_rank(&self, rank: usize, outcome: Outcome) -> Reward {
        let full = &self.ranks[rank].reward;
        if outcome == Outcome::Victory {
            return full.clone();
        }
        let share = |amount: u32| (f64::from(amount) * self.defeat_share.value()).round() as u32;
        let mut reward = Reward::default();
        reward.experience = share(full.experience);
        reward.zen = Zen(share(full.zen.0));
        reward
    }
}

/// The score of each character that has one, in the order in which they first scored.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scores(Vec<(CharacterId, u32)>);

impl Scores {
    pub fn of(&self, world: &World, player: PlayerId) -> u32 {
        let character = world.player(player).map(|player| player.character().id);
        self.0.iter().find(|(id, _)| Some(*id) == character).map_or(0, |(_, score)| *score)
    }

    pub fn add(&mut self, world: &World, player: PlayerId, points: u32) {
        let Some(character) = world.player(player).map(|player| player.character().id) else { return };
        match self.0.iter_mut().find(|(id, _)| *id == character) {
            Some((_, score)) => *score = score.saturating_add(points),
            None => self.0.push((character, points)),
        }
    }

    /// Returns those who have scored and are playing on this channel, the best first.
    fn standings(&self, world: &World) -> Vec<(PlayerId, CrywolfHero)> {
        let line_of = |(character, score): &(CharacterId, u32)| {
            let id = world.player_of_character(*character)?;
            let player = world.player(id).filter(|player| !player.is_away())?;
            Some((id, CrywolfHero { name: player.name(), class: player.character().class, score: *score }))
        };
        let mut lines: Vec<_> = self.0.iter().filter_map(line_of).collect();
        lines.sort_by_key(|(_, hero)| Reverse(hero.score));
        lines
    }

    /// Pays everyone who has scored or holds a contract, and shows the results to all who are on the map.
    pub fn pay(
        &mut self,
        world: &mut World,
        session: SessionId,
        prizes: &Prizes,
        outcome: Outcome,
        elves: &[PlayerId],
    ) {
        for elf in elves {
            self.add(world, *elf, prizes.altar_points);
        }
        let standings = self.standings(world);
        let mut onlookers = world.members(session);
        for (place, (player, hero)) in standings.iter().enumerate() {
            let rank = prizes.rank_of(hero.score);
            let mut reward = prizes.of_rank(rank, outcome);
            reward.points = reward.points.saturating_add_unsigned(hero.score);
            if outcome == Outcome::Victory && elves.contains(player) {
                reward += &prizes.for_altar;
            }
            if outcome == Outcome::Victory && place < Crywolf::HEROES {
                reward += &prizes.for_best;
            }
            let Some(paid) = world.reward(session, *player, &reward, RANKING) else { continue };
            let score = Thousands(hero.score.into());
            let experience = Thousands(paid.experience.into());
            let letter = RANK_NAMES[rank];
            world.tell(*player, text!("crywolf.paid", score = score, rank = letter, experience = experience));
            if onlookers.contains(player) {
                onlookers.retain(|other| other != player);
                let result = Crywolf::Rank { rank: rank as u8, experience: paid.experience };
                world.send(*player, ServerMessage::Crywolf(result));
            }
        }
        // Their clients would show the result of an earlier battle.
        world.send_to_each(onlookers, ServerMessage::Crywolf(Crywolf::Rank { rank: 0, experience: 0 }));
        let best = standings.iter().take(Crywolf::HEROES).map(|(_, hero)| *hero).collect();
        world.send_to_members(session, ServerMessage::Crywolf(Crywolf::Heroes(best)));
    }
}
