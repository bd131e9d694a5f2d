//! The kinds of buff and ailment, from `buffs.csv` and `buff-stats.csv`.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use devias_protocol::BuffId;

use crate::data::stats::{Formula, Giver, Mode, Sheet, Stat, Stats, Term};
use crate::seed::{Chance, Complaint, NameIndex, Parser, Record, Seed};

/// No buff lasts longer than this.
pub(crate) const LONGEST_BUFF: Duration = Duration::from_secs(86_400);
/// Clients lock their controls for this picture, so every buff that has it stuns.
const STUNNED: BuffId = BuffId(61);
/// Clients hide the bearer of this picture from its enemies.
const CLOAKED: BuffId = BuffId(18);
const DAY: f64 = LONGEST_BUFF.as_secs_f64();

/// What a victim may have resistance to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Element {
    Poison,
    Ice,
    Lightning,
    Fire,
    Earth,
    Wind,
    Water,
}

impl Element {
    pub(super) const NAMES: [(Element, &str); 7] = [
        (Self::Poison, "poison"),
        (Self::Ice, "ice"),
        (Self::Lightning, "lightning"),
        (Self::Fire, "fire"),
        (Self::Earth, "earth"),
        (Self::Wind, "wind"),
        (Self::Water, "water"),
    ];

    /// Returns the stat that holds a player's resistance to this element.
    pub(crate) fn resistance(self) -> Stat {
        Stat::RESISTANCES[self as usize]
    }

    /// Returns the stat that is added to the damage of this element's skills.
    pub(crate) fn damage(self) -> Stat {
        Stat::ELEMENT_DAMAGES[self as usize]
    }
}

/// Damage that a buff goes on doing. It never kills.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Harm {
    /// Each round takes a share of the life that is left.
    Poison,
    /// Each round takes a share of the damage of the blow that caused it.
    Bleeding,
}

impl Harm {
    /// Returns the time between two rounds of damage.
    pub fn interval(self) -> Duration {
        Duration::from_secs(if self == Harm::Poison { 3 } else { 1 })
    }
}

/// What a buff does to one stat, by the caster's figures.
#[derive(Debug, Clone)]
pub(crate) struct Boost {
    pub stat: Stat,
    pub mode: Mode,
    formula: Formula,
    limits: (f64, f64),
    /// `Some(true)` if the boost is only for players, `Some(false)` if it is only for monsters, and `None` for both.
    pub for_players: Option<bool>,
}

impl Boost {
    /// Returns the boost's value for this caster, within its limits.
    pub fn value(&self, caster: &Sheet) -> f64 {
        self.formula.value(caster).max(self.limits.0).min(self.limits.1)
    }
}

/// A row of `buffs.csv`, with its boosts from `buff-stats.csv`.
#[derive(Debug, Clone, Default)]
pub(crate) struct BuffDefinition {
    /// The buff's name, as `buffs.csv` has it.
    pub(crate) name: String,
    /// The buff's family. Buffs of one family replace each other.
    pub(super) family: String,
    /// The client's number for the buff's picture, or `None` if clients have none.
    pub(crate) shown_as: Option<BuffId>,
    /// The client's number for the drink that it comes from.
    pub(crate) drink: Option<u8>,
    pub(crate) chance: Option<Formula>,
    pub(crate) element: Option<Element>,
    pub(crate) pushes: bool,
    /// Whether it works like sleep, except that a blow does not end it.
    pub(crate) stuns: bool,
    pub(crate) harm: Option<(Harm, Chance)>,
    pub(crate) boosts: Vec<Boost>,
    /// The damage that master skills add to each round of harm.
    pub(crate) extra_harm: u32,
    /// The time that master skills add, also beyond `most_seconds`.
    pub(super) extra_seconds: f64,
    seconds: Formula,
    seconds_on_players: Option<Formula>,
    most_seconds: f64,
}

impl BuffDefinition {
    /// Returns the ailment of a stun. It is no row of `buffs.csv`, since each attack has its own chance and time, and
    /// clients lock their controls for this very picture.
    pub(crate) fn stun() -> &'static Arc<BuffDefinition> {
        static STUN: LazyLock<Arc<BuffDefinition>> = LazyLock::new(|| {
            Arc::new(BuffDefinition {
                name: "Stun".into(),
                family: "stun".into(),
                shown_as: Some(STUNNED),
                stuns: true,
                ..BuffDefinition::default()
            })
        });
        &STUN
    }

    fn read(row: &Record, stats: &Stats) -> BuffDefinition {
        let element = row.optional_as("element", Element::NAMES);
        if let Some(element) = element {
            stats.note_reader(element.resistance());
        }
        let formula = |key| row.optional_as(key, stats.formulas());
        let harm = row.optional_as("harm", [(Harm::Poison, "poison"), (Harm::Bleeding, "bleeding")]);
        let share = row.optional("harm_share");
        row.require(
            harm.is_some() == share.is_some(),
            "harm",
            "`harm` and `harm_share` go together",
            "give both",
        );
        let shown_as = row.optional("shown_as").map(BuffId);
        BuffDefinition {
            name: row.get("buff"),
            family: row.optional::<String>("family").unwrap_or(row.get("buff")).to_lowercase(),
            shown_as,
            drink: row.optional("drink"),
            chance: formula("chance"),
            element,
            pushes: row.or_default("pushes"),
            stuns: shown_as == Some(STUNNED),
            harm: harm.zip(share),
            boosts: Vec::new(),
            extra_harm: 0,
            extra_seconds: 0.0,
            seconds: formula("seconds").unwrap_or_default(),
            seconds_on_players: formula("seconds_on_players"),
            most_seconds: row.optional_as("most_seconds", 0.0..=DAY).unwrap_or(DAY),
        }
    }

    /// Returns how long the buff lasts when it comes from this caster.
    pub(crate) fn duration(&self, caster: &Sheet, on_player: bool) -> Duration {
        let seconds = self.seconds_on_players.as_ref().filter(|_| on_player).unwrap_or(&self.seconds);
        let seconds = seconds.value(caster).clamp(0.0, self.most_seconds) + self.extra_seconds;
        Duration::from_millis((1000.0 * seconds.min(DAY)) as u64)
    }

    /// Makes the buff change one more stat, by a fixed value.
    pub(super) fn add_boost(&mut self, stat: Stat, mode: Mode, value: f64) {
        let mut formula = Formula::default();
        formula.add(value);
        self.boosts.push(Boost { stat, mode, formula, limits: (f64::MIN, f64::MAX), for_players: None });
    }

    /// Raises the figures of the buff's boosts by a share.
    pub(super) fn add_strength(&mut self, share: f64) {
        for boost in &mut self.boosts {
            boost.formula.add_share(share);
        }
    }

    /// Returns whether the buff hides its bearer from monsters, until the bearer strikes.
    pub(crate) fn cloaks(&self) -> bool {
        self.shown_as == Some(CLOAKED)
    }

    /// Returns whether clients show a picture for the buff.
    pub(crate) fn is_shown(&self) -> bool {
        self.shown_as.is_some()
    }

    /// Returns whether the two buffs replace each other: they have the same family or the same picture. A client could
    /// not show two buffs with one picture that end at different times.
    pub(crate) fn is_like(&self, other: &BuffDefinition) -> bool {
        self.family == other.family || self.shown_as.is_some() && self.shown_as == other.shown_as
    }
}

/// All kinds of buff. As a parser, it finds one by its name.
pub(crate) struct BuffDefinitions {
    all: Vec<Arc<BuffDefinition>>,
    names: NameIndex<usize>,
}

impl BuffDefinitions {
    /// Reads `buffs.csv` and `buff-stats.csv`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, stats: &Stats) -> BuffDefinitions {
        let mut all = Vec::new();
        let mut names = NameIndex::new("buff", "seed-data/buffs.csv");
        for row in seed.table("seed-data/buffs.csv", "buff") {
            let name: String = row.get("buff");
            row.require_new(names.add(&name, all.len()), "buff", &name);
            all.push(BuffDefinition::read(&row, stats));
        }
        for row in seed.table("seed-data/buff-stats.csv", "buff") {
            let boost = Boost {
                stat: stats.read_given(&row),
                mode: row.get_as("mode", Mode::NAMES),
                formula: row.get_as("formula", stats.formulas()),
                limits: (row.optional("min").unwrap_or(f64::MIN), row.optional("max").unwrap_or(f64::MAX)),
                for_players: row.optional_as("only_on", [(true, "players"), (false, "monsters")]),
            };
            let giver = if boost.for_players == Some(false) { Giver::BuffOnMonsters } else { Giver::Buff };
            stats.note_gift(boost.stat, Term::default(), giver, &row);
            if let Some(buff) = all.get_mut(row.get_as("buff", &names)) {
                buff.boosts.push(boost);
            }
        }
        BuffDefinitions { all: all.into_iter().map(Arc::new).collect(), names }
    }

    /// Returns the buff of this name, if there is one.
    pub fn called(&self, name: &str) -> Option<Arc<BuffDefinition>> {
        self.names.find(name).map(|index| self.all[index].clone())
    }

    /// Returns a parser that reads a buff's name for a plugin.
    pub fn kinds(&self) -> impl Parser<Value = BuffKind> {
        BuffKinds(self)
    }
}

/// One of the buffs of `buffs.csv`. Read it with [`GameData::buffs`](crate::GameData::buffs).
#[derive(Debug, Clone, Default)]
pub struct BuffKind(pub(crate) Arc<BuffDefinition>);

impl BuffKind {
    /// Returns the buff's name, as `buffs.csv` has it.
    pub fn name(&self) -> &str {
        &self.0.name
    }
}

struct BuffKinds<'a>(&'a BuffDefinitions);

impl Parser for BuffKinds<'_> {
    type Value = BuffKind;

    fn parse(&self, text: &str) -> Result<BuffKind, Complaint> {
        self.0.parse(text).map(BuffKind)
    }
}

impl Parser for BuffDefinitions {
    type Value = Arc<BuffDefinition>;

    fn parse(&self, text: &str) -> Result<Arc<BuffDefinition>, Complaint> {
        self.names.parse(text).map(|index| self.all[index].clone())
    }
}
