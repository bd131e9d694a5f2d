//! The kinds of monster and NPC, from `monsters.csv`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{MonsterKind, NpcWindow};

use crate::data::buffs::{BuffDefinition, BuffDefinitions};
use crate::seed::{Complaint, NameIndex, Origin, Parser, Record, Seed};

/// What a kind of monster does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Behaviour {
    /// Roams, chases and strikes.
    #[default]
    Monster,
    /// Stands, and can be talked to.
    Npc,
    /// Stands at its post, goes for outlaws, and cannot be attacked.
    Guard,
    /// Can be broken, and does nothing.
    Structure,
    /// Strikes what comes in range, and cannot be attacked.
    Trap,
    /// A trap that clients are not told of, because they have no model for it.
    HiddenTrap,
}

impl Behaviour {
    const NAMES: [(Behaviour, &str); 6] = [
        (Self::Guard, "guard"),
        (Self::Monster, "monster"),
        (Self::Npc, "npc"),
        (Self::Structure, "structure"),
        (Self::Trap, "trap"),
        (Self::HiddenTrap, "hidden_trap"),
    ];

    /// By players.
    pub fn can_be_attacked(self) -> bool {
        matches!(self, Self::Monster | Self::Structure)
    }

    /// Whether it strolls and gives chase.
    pub fn roams(self) -> bool {
        self == Self::Monster
    }

    /// Whether it ever strikes.
    pub fn attacks(self) -> bool {
        matches!(self, Self::Monster | Self::Guard | Self::Trap | Self::HiddenTrap)
    }
}

/// How strong a monster is. Events scale these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Figures {
    /// It sets the experience and the drops.
    pub level: u16,
    /// When full.
    pub health: u32,
    /// Of a blow, before the victim's defense.
    pub min_damage: u32,
    /// Of a blow, before the victim's defense.
    pub max_damage: u32,
    /// Taken off each blow.
    pub defense: u32,
    /// Against the victim's defense rate, for the chance to hit.
    pub attack_rate: u32,
    /// Against the attacker's attack rate.
    pub defense_rate: u32,
}

impl Figures {
    /// One figure times a factor, rounded down. 500 x 2.3 is 1,150, though the product of the floats is a little less.
    pub fn times(figure: u32, factor: f64) -> u32 {
        (f64::from(figure) * factor + 1e-6) as u32
    }
}

/// A row of `monsters.csv`.
#[derive(Debug)]
#[non_exhaustive]
pub struct MonsterDefinition {
    /// The client's number.
    pub kind: MonsterKind,
    /// As the server says it. Clients have their own names.
    pub name: String,
    /// What it does.
    pub behaviour: Behaviour,
    /// What talking to it opens.
    pub window: Option<NpcWindow>,
    /// Unless an event gives it others.
    pub figures: Figures,
    /// To poison, ice and lightning: an ailment takes hold once in n + 1 times.
    pub(crate) resistances: [u8; 3],
    /// What its blows may leave behind.
    pub(crate) inflicts: Option<Arc<BuffDefinition>>,
    /// How far it strolls from where it appeared, in tiles.
    pub move_range: u8,
    /// In tiles.
    pub attack_range: u8,
    /// How far away it notices players, in tiles.
    pub view_range: u8,
    /// For a straight step.
    pub step_time: Duration,
    /// It also decides what to do this often.
    pub attack_time: Duration,
    /// From its death.
    pub respawn_time: Duration,
    /// Rolls of its drop table.
    pub drops: u8,
    pub(crate) origin: Origin,
}

impl MonsterDefinition {
    fn read(row: &Record, buffs: &BuffDefinitions) -> MonsterDefinition {
        // Timers of no length would stop the world.
        let time = |key, least: u32| Duration::from_millis(row.or_default::<u32>(key).max(least).into());
        let definition = MonsterDefinition {
            kind: MonsterKind(row.get_as("monster", 0..=1023u16)),
            name: row.get("name"),
            behaviour: row.get_as("behaviour", Behaviour::NAMES),
            window: row.optional("window"),
            figures: Figures {
                level: row.or_default("level"),
                health: row.or_default("health"),
                min_damage: row.or_default("min_damage"),
                max_damage: row.or_default("max_damage"),
                defense: row.or_default("defense"),
                attack_rate: row.or_default("attack_rate"),
                defense_rate: row.or_default("defense_rate"),
            },
            move_range: row.or_default("move_range"),
            resistances: ["resists_poison", "resists_ice", "resists_lightning"]
                .map(|key| row.or_default(key)),
            inflicts: row.optional_as("inflicts", buffs),
            attack_range: row.or_default("attack_range"),
            view_range: row.or_default("view_range"),
            step_time: time("step_ms", 50),
            attack_time: time("attack_ms", 100),
            respawn_time: time("respawn_ms", 100),
            drops: row.or_default("drops"),
            origin: row.origin("monster"),
        };
        let lives = definition.figures.health > 0 || !definition.behaviour.can_be_attacked();
        row.require(lives, "health", "a monster needs health", "give it some");
        let talks = definition.window.is_none() || definition.behaviour == Behaviour::Npc;
        row.require(talks, "window", "only an NPC opens a window", "set its behaviour to npc");
        definition
    }
}

/// Found by name or number.
#[derive(Debug)]
pub struct Monsters {
    by_kind: BTreeMap<MonsterKind, Arc<MonsterDefinition>>,
    names: NameIndex<MonsterKind>,
}

impl Monsters {
    pub(crate) fn load(seed: &Seed, buffs: &BuffDefinitions) -> Monsters {
        let mut by_kind = BTreeMap::new();
        let mut names = NameIndex::new("monster", "seed-data/monsters.csv");
        for row in seed.table("seed-data/monsters.csv", "monster") {
            let definition = MonsterDefinition::read(&row, buffs);
            let kind = definition.kind;
            names.add(&definition.name, kind);
            row.require_new(
                by_kind.insert(kind, Arc::new(definition)).is_none(),
                "monster",
                format!("monster {}", kind.0),
            );
        }
        Monsters { by_kind, names }
    }

    /// `None` if the data has no such monster.
    pub fn get(&self, kind: MonsterKind) -> Option<&Arc<MonsterDefinition>> {
        self.by_kind.get(&kind)
    }

    /// By number.
    pub fn iter(&self) -> impl Iterator<Item = &MonsterDefinition> {
        self.by_kind.values().map(AsRef::as_ref)
    }

    /// Reads a monster that players can talk to.
    pub fn npcs(&self) -> impl Parser<Value = MonsterKind> {
        Fitting {
            monsters: self,
            fits: |behaviour| behaviour == Behaviour::Npc,
            what: "an NPC",
            column: "npc",
        }
    }

    /// Reads a monster that walks, fights and can be killed.
    pub fn fighters(&self) -> impl Parser<Value = MonsterKind> {
        Fitting { monsters: self, fits: Behaviour::roams, what: "a monster that fights", column: "monster" }
    }

    /// Empty if the data has no such monster.
    pub fn name(&self, kind: MonsterKind) -> &str {
        self.get(kind).map_or("", |definition| &definition.name)
    }
}

impl Parser for Monsters {
    type Value = MonsterKind;

    fn parse(&self, text: &str) -> Result<MonsterKind, Complaint> {
        let by_number =
            text.parse().ok().map(|number| self.get(MonsterKind(number)).map(|monster| monster.kind));
        self.names.by_number_or_name(text, by_number)
    }
}

struct Fitting<'a> {
    monsters: &'a Monsters,
    fits: fn(Behaviour) -> bool,
    what: &'static str,
    column: &'static str,
}

impl Parser for Fitting<'_> {
    type Value = MonsterKind;

    fn parse(&self, text: &str) -> Result<MonsterKind, Complaint> {
        let kind = self.monsters.parse(text)?;
        if self.monsters.get(kind).is_some_and(|monster| (self.fits)(monster.behaviour)) {
            return Ok(kind);
        }
        let problem = format!("{} ({}) is not {}", self.monsters.name(kind), kind.0, self.what);
        Err(Complaint::new(problem, format!("name one whose behaviour in monsters.csv is {}", self.column)))
    }
}
