//! The `[[vip]]` entries of `rates.toml`.

use devias_world::buffs::{BuffKind, StatBoost};
use devias_world::rates::Rates;
use devias_world::saving::Owner;
use devias_world::seed::{Complaint, NameIndex, Parser, Record, quoted};
use devias_world::{AccountId, GameData, World};

use super::membership::Membership;

/// What the accounts of one tier get.
pub(crate) struct Tier {
    pub name: String,
    pub rates: Rates,
    pub stats: Vec<StatBoost>,
    pub buff: Option<BuffKind>,
}

/// All tiers, from the lowest to the highest. As a parser, it returns a tier's name as the file spells it.
pub(crate) struct Tiers {
    all: Vec<Tier>,
    names: NameIndex<usize>,
}

impl Tiers {
    /// Reads the tiers, whose names must differ.
    pub fn read(records: &[Record], data: &GameData) -> Tiers {
        let mut tiers = Tiers { all: Vec::new(), names: NameIndex::new("VIP tier", crate::FILE) };
        for record in records {
            let tier = Tier {
                name: record.get("name"),
                rates: Rates::read(record),
                stats: record.sections("stats").iter().map(|row| StatBoost::read(row, &data.stats)).collect(),
                buff: record.optional_as("buff", data.buffs()),
            };
            let problem = format!("there are two tiers called {}", tier.name);
            record.require(
                tiers.names.add(&tier.name, tiers.all.len()),
                "name",
                problem,
                "rename one of them",
            );
            tiers.all.push(tier);
        }
        tiers
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tier> {
        self.all.iter()
    }

    /// Returns a tier's place in the file, which is higher for a better tier. Returns `None` if there is no such tier.
    pub fn rank_of(&self, name: &str) -> Option<usize> {
        self.names.find(name)
    }

    /// Finds a tier by its name, in any letter case.
    pub fn called(&self, name: &str) -> Option<&Tier> {
        self.all.get(self.rank_of(name)?)
    }

    /// Returns the tier that an account has now, if this channel holds the account.
    pub fn of_account(&self, world: &World, account: AccountId) -> Option<&Tier> {
        if self.is_empty() {
            return None;
        }
        let membership: Membership = world.state(Owner::Account(account)).ok()?;
        self.called(&membership.current(world.calendar().instant())?.tier)
    }
}

impl Parser for Tiers {
    type Value = String;

    fn parse(&self, text: &str) -> Result<String, Complaint> {
        if self.is_empty() {
            let problem = format!("there is no VIP tier called {}, nor any other", quoted(text));
            return Err(Complaint::new(problem, "add a [[vip]] to seed-data/rates.toml"));
        }
        self.names.parse(text).map(|rank| self.all[rank].name.clone())
    }
}
