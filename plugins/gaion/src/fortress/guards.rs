//! What the fortress's monsters do that others do not: raise the alarm, heal, and use special attacks.

use std::time::Duration;

use devias_world::monsters::{Monster, SpecialAttack, Stun};
use devias_world::protocol::MonsterKind;
use devias_world::seed::{Record, Seed};
use devias_world::{Chance, GameData, MonsterId, PlayerId, World};

/// The settings for the guards' alarm, healing and special attacks.
pub(super) struct Guards {
    alarm_chance: Chance,
    pub special_attack_chance: Chance,
    special_attacks: Vec<(MonsterKind, SpecialAttack)>,
    stuns: Vec<(MonsterKind, Stun)>,
    medic: MonsterKind,
    pub heal_interval: Duration,
    heal_range: u8,
    heal_share: Chance,
}

impl Guards {
    /// Reads the guards' settings from `record`, and their special attacks from `special-attacks.csv`.
    pub fn load(seed: &Seed, record: &Record, data: &GameData) -> Guards {
        let mut special_attacks = Vec::new();
        let mut stuns = Vec::new();
        for row in seed.table("seed-data/gaion/special-attacks.csv", "monster") {
            let monster = row.get_as("monster", &data.monsters);
            let animation = row.get("animation");
            let radius = row.or_default("radius");
            let around_self = row.or_default("around_self");
            special_attacks.push((monster, SpecialAttack { animation, radius, around_self }));
            let chance: Option<Chance> = row.optional("stun_chance");
            let lasts: Option<Duration> = row.optional("stun_time");
            let problem = "`stun_chance` and `stun_time` go together";
            row.require(row.has("stun_chance") == row.has("stun_time"), "stun_chance", problem, "give both");
            if let Some((chance, lasts)) = chance.zip(lasts) {
                stuns.push((monster, Stun { animation, chance, lasts }));
            }
        }
        let medic = record.section("medic");
        Guards {
            alarm_chance: record.get("alarm_chance"),
            special_attack_chance: record.get("special_attack_chance"),
            special_attacks,
            stuns,
            medic: medic.get_as("monster", &data.monsters),
            heal_interval: medic.interval("every"),
            heal_range: medic.get("range"),
            heal_share: medic.get("heals"),
        }
    }

    /// Returns the special attacks of this kind of monster.
    pub fn special_attacks_of(&self, kind: MonsterKind) -> Vec<SpecialAttack> {
        self.special_attacks.iter().filter(|(of, _)| *of == kind).map(|(_, attack)| *attack).collect()
    }

    /// Returns the stuns among the special attacks of this kind of monster.
    pub fn stuns_of(&self, kind: MonsterKind) -> Vec<Stun> {
        self.stuns.iter().filter(|(of, _)| *of == kind).map(|(_, stun)| *stun).collect()
    }

    /// Gives each guard a chance to go after the intruder.
    pub fn raise_alarm(&self, world: &mut World, guards: &[MonsterId], intruder: PlayerId) {
        for guard in guards {
            if self.alarm_chance.happens(world.rng()) {
                world.provoke(*guard, intruder);
            }
        }
    }

    /// Makes each medic heal the most wounded of the other guards in its range.
    pub fn heal(&self, world: &mut World, guards: &[MonsterId]) {
        let share_left =
            |monster: &Monster| f64::from(monster.health()) / f64::from(monster.figures().health);
        for id in guards {
            let Some(medic) = world.monster(*id).filter(|monster| monster.kind() == self.medic) else {
                continue;
            };
            let others = guards
                .iter()
                .filter(|other| *other != id)
                .filter_map(|other| Some((*other, world.monster(*other)?)));
            let near = others.filter(|(_, other)| other.tile().distance(medic.tile()) <= self.heal_range);
            if let Some((patient, monster)) = near.min_by(|a, b| share_left(a.1).total_cmp(&share_left(b.1)))
            {
                world.heal_monster(
                    patient,
                    (f64::from(monster.figures().health) * self.heal_share.value()) as u32,
                );
            }
        }
    }
}
