//! What a game pays at its end.

use crate::mini_games::Sessions;
use std::collections::BTreeMap;

use devias_protocol::{ItemKind, Loot, ScoreRow, Zen};
use serde::{Deserialize, Serialize};

use super::SessionId;
use crate::saving::{Goods, Owner, SavedState};
use crate::seed::Record;
use crate::{GameData, PlayerId, Ranking, World, text};

/// Before the server's rates. Rewards can be added up.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reward {
    /// Given at once.
    pub experience: u32,
    /// Into the purse.
    pub zen: Zen,
    /// One piece of each, at +0.
    pub items: Vec<ItemKind>,
    /// For the game's ranking. A total never falls below zero.
    pub points: i32,
}

impl Reward {
    /// Reads the keys `experience`, `zen`, `items` and `points`, each of which may be left out.
    pub fn read(record: &Record, data: &GameData) -> Reward {
        Reward {
            experience: record.or_default("experience"),
            zen: record.or_default("zen"),
            items: record.list_as("items", &data.items),
            points: record.optional_as("points", -1_000_000..=1_000_000i32).unwrap_or(0),
        }
    }
}

impl std::ops::AddAssign<&Reward> for Reward {
    fn add_assign(&mut self, other: &Reward) {
        self.experience = self.experience.saturating_add(other.experience);
        self.zen = self.zen.checked_add(other.zen).unwrap_or(Zen::MAX);
        self.items.extend(&other.items);
        self.points = self.points.saturating_add(other.points);
    }
}

/// A character's points, by ranking.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Points(BTreeMap<String, u64>);

impl SavedState for Points {
    const KEY: &str = "core.points";
}

impl World {
    /// Pays a member, once in a session however often this is called, and spends its ticket in the same checkpoint.
    ///
    /// Zen that does not fit, and items that are not picked up, come as deliveries. Returns what was paid at the
    /// server's rates, or `None` for someone who is no member or has been paid.
    pub fn reward(
        &mut self,
        id: SessionId,
        player: PlayerId,
        reward: &Reward,
        ranking: Ranking,
    ) -> Option<ScoreRow> {
        self.remove_leavers(id);
        let session = self.features.get_mut::<Sessions>().get_mut(id)?;
        let note = text!("core.reward", game = session.definition().name);
        let member = session.members.iter_mut().find(|member| member.player == player && !member.is_paid)?;
        member.is_paid = true;
        if let Some(stake) = member.stake.take() {
            self.close_escrow(stake);
        }
        let experience = self.experience_gain(player, reward.experience);
        self.give_experience(player, reward.experience);
        let zen = self.data.rules.zen_at_rate(reward.zen.0.into());
        if zen > Zen(0) {
            let delivery = self.hold_in_escrow(player, Goods { zen, items: Vec::new() }, note.clone());
            self.release_escrow(delivery);
        }
        for kind in &reward.items {
            self.drop_reserved(player, Loot::Item(self.data.items.fresh(*kind, 0)), note.clone());
        }
        self.add_points(player, ranking, reward.points);
        self.confirm_when_saved();
        Some(ScoreRow { name: self.players[player].name(), points: reward.points, experience, zen })
    }

    /// A character's total in a ranking that [`reward`](Self::reward) or [`add_points`](Self::add_points) fills.
    pub fn points(&self, player: PlayerId, ranking: Ranking) -> u64 {
        let points =
            self.players.get(player).and_then(|player| self.state::<Points>(Owner::character(player)).ok());
        points.and_then(|points| points.0.get(ranking.0).copied()).unwrap_or(0)
    }

    /// Adds to a character's saved total, which is its score in that ranking.
    pub fn add_points(&mut self, player: PlayerId, ranking: Ranking, points: i32) {
        let Some(player) = self.players.get(player).filter(|_| points != 0) else { return };
        let (owner, name) = (Owner::character(player), player.name());
        let saved = self.state(owner).and_then(|Points(mut totals)| {
            let total = totals.get(ranking.0).unwrap_or(&0).saturating_add_signed(points.into());
            totals.insert(ranking.0.into(), total);
            self.save_state(owner, &Points(totals)).map(|()| total)
        });
        match saved {
            Ok(total) => self.set_score(ranking, owner, name, total),
            Err(error) => tracing::error!("{name} got no points: {error}"),
        }
    }
}
