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
    /// It roams, chases players and strikes them.
    #[default]
    Monster,
    /// It stands still, and players can talk to it.
    Npc,
    /// It stands at its post, attacks outlaws, and cannot be attacked.
    Guard,
    /// It can be destroyed, and does nothing itself.
    Structure,
    /// It strikes whoever comes in range, and cannot be attacked.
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

    /// Returns whether players can attack such a monster.
    pub fn can_be_attacked(self) -> bool {
        matches!(self, Self::Monster | Self::Structure)
    }

    /// Returns whether such a monster wanders about and gives chase.
    pub fn roams(self) -> bool {
        self == Self::Monster
    }

    /// Returns whether such a monster ever strikes.
    pub fn attacks(self) -> bool {
        matches!(self, Self::Monster | Self::Guard | Self::Trap | Self::HiddenTrap)
    }
}

/// How strong a monster is. Events scale these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Figures {
    /// The monster's level, which decides its experience and its drops.
    pub level: u16,
    /// The monster's full life.
    pub health: u32,
    /// The least damage of a blow, before the victim's defense.
    pub min_damage: u32,
    /// The most damage of a blow, before the victim's defense.
    pub max_damage: u32,
    /// The amount that is taken off each blow at the monster.
    pub defense: u32,
    /// The monster's chance to hit depends on this and on the victim's defense rate.
    pub attack_rate: u32,
    /// The chance to hit the monster depends on this and on the attacker's attack rate.
    pub defense_rate: u32,
}

impl Figures {
    /// Multiplies a figure by a factor, and rounds down. 500 x 2.3 gives 1,150, although the floating-point product is
    /// a little less.
    pub fn times(figure: u32, factor: f64) -> u32 {
        (f64::from(figure) * factor + 1e-6) as u32
    }
}

/// A row of `monsters.csv`.
#[derive(Debug)]
#[non_exhaustive]
pub struct MonsterDefinition {
    /// The client's number for this kind.
    pub kind: MonsterKind,
    /// The name that the server uses in its texts. Clients have their own names.
    pub name: String,
    /// What monsters of this kind do.
    pub behaviour: Behaviour,
    /// The window that opens when a player talks to it, if any.
    pub window: Option<NpcWindow>,
    /// Its figures, unless an event gives it others.
    pub figures: Figures,
    /// Its resistances to poison, ice and lightning. With a resistance of n, an ailment takes hold once in n + 1 times.
    pub(crate) resistances: [u8; 3],
    /// The ailment that its blows may inflict.
    pub(crate) inflicts: Option<Arc<BuffDefinition>>,
    /// How far it strolls from where it appeared, in tiles.
    pub move_range: u8,
    /// How far its blows reach, in tiles.
    pub attack_range: u8,
    /// How far away it notices players, in tiles.
    pub view_range: u8,
    /// The time that one straight step takes.
    pub step_time: Duration,
    /// The time between two of its blows. It also decides what to do this often.
    pub attack_time: Duration,
    /// The time from its death until it respawns.
    pub respawn_time: Duration,
    /// How often its drop table is rolled when it dies.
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

/// All kinds of monster and NPC. As a parser, it finds one by its name or number.
#[derive(Debug)]
pub struct Monsters {
    by_kind: BTreeMap<MonsterKind, Arc<MonsterDefinition>>,
    names: NameIndex<MonsterKind>,
}

impl Monsters {
    /// Reads `monsters.csv`. Mistakes are reported to `seed`.
    pub(crate) fn load(seed: &Seed, buffs: &BuffDefinitions) -> Monsters {
        let mut by_kind = BTreeMap::new();
        let mut names = NameIndex::new("monster", "seed-data/monsters.csv");
        for row in seed.table("seed-data/monsters.csv", "monster") {
            let definition = MonsterDefinition::read(&row, buffs);
            let kind = definition.kind;
            names.add(&definition.name, kind);
            names.add_former(row.replaced("name"), kind);
            row.require_new(
                by_kind.insert(kind, Arc::new(definition)).is_none(),
                "monster",
                format!("monster {}", kind.0),
            );
        }
        for (alias, number) in seed.aliases("seed-data/monsters.csv").names {
            if let Some(kind) = number.parse().ok().map(MonsterKind).filter(|kind| by_kind.contains_key(kind))
            {
                names.add_former(Some(&alias), kind);
            }
        }
        Monsters { by_kind, names }
    }

    /// Returns a kind's definition, or `None` if the data has no such monster.
    pub fn get(&self, kind: MonsterKind) -> Option<&Arc<MonsterDefinition>> {
        self.by_kind.get(&kind)
    }

    /// Returns all definitions, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = &MonsterDefinition> {
        self.by_kind.values().map(AsRef::as_ref)
    }

    /// Returns a parser that reads a kind of NPC, and refuses any other monster.
    pub fn npcs(&self) -> impl Parser<Value = MonsterKind> {
        Fitting {
            monsters: self,
            fits: |behaviour| behaviour == Behaviour::Npc,
            what: "an NPC",
            column: "npc",
        }
    }

    /// Returns a parser that reads a kind of monster that walks, fights and can be killed, and refuses any other.
    pub fn fighters(&self) -> impl Parser<Value = MonsterKind> {
        Fitting { monsters: self, fits: Behaviour::roams, what: "a monster that fights", column: "monster" }
    }

    /// Returns a kind's name, or an empty string if the data has no such monster.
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
