//! Achievements: each is a feat and how much of it is needed.

use devias_world::panels::Symbol;
use devias_world::seed::Seed;
use devias_world::{Text, text};
use serde::{Deserialize, Serialize};

use crate::patron::Patron;

/// A count, or the most that was ever reached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Feat {
    #[default]
    Plays,
    Triples,
    Jackpots,
    AllIns,
    AllInsWon,
    Chain,
    Naturals,
    Zeros,
    Heists,
    Pots,
    Bankruptcies,
    Recoveries,
    BiggestWin,
    Balance,
}

const FEATS: [(Feat, &str); 14] = [
    (Feat::Plays, "plays"),
    (Feat::Triples, "triples"),
    (Feat::Jackpots, "jackpots"),
    (Feat::AllIns, "all_ins"),
    (Feat::AllInsWon, "all_ins_won"),
    (Feat::Chain, "chain"),
    (Feat::Naturals, "naturals"),
    (Feat::Zeros, "zeros"),
    (Feat::Heists, "heists"),
    (Feat::Pots, "pots"),
    (Feat::Bankruptcies, "bankruptcies"),
    (Feat::Recoveries, "recoveries"),
    (Feat::BiggestWin, "biggest_win"),
    (Feat::Balance, "balance"),
];

pub(crate) struct Achievement {
    pub id: String,
    pub symbol: Symbol,
    pub description: String,
    feat: Feat,
    at_least: u64,
}

impl Achievement {
    pub fn load(seed: &Seed) -> Vec<Achievement> {
        let mut all: Vec<Achievement> = Vec::new();
        let mut ids = std::collections::BTreeSet::new();
        for row in seed.table("seed-data/saucer/achievements.csv", "id") {
            let achievement = Achievement {
                id: row.get("id"),
                symbol: Symbol {
                    name: row.get("name"),
                    picture: row.optional("picture").unwrap_or("trophy".into()),
                },
                description: row.get("description"),
                feat: row.get_as("feat", FEATS),
                at_least: row.get_as("at_least", 1..=u64::MAX),
            };
            row.require_new(ids.insert(achievement.id.clone()), "id", &achievement.id);
            all.push(achievement);
        }
        all
    }
}

impl Patron<'_> {
    pub fn award_achievements(&mut self) {
        for Achievement { id, symbol, description, feat, at_least } in &self.settings.achievements {
            if self.record.feat(*feat) >= *at_least && self.record.achievements.insert(id.clone()) {
                let news =
                    text!("saucer.achieved", name = symbol.name, description = Text::phrase(description));
                self.world.congratulate(self.account, news);
            }
        }
    }
}
