//! What bosses and statues drop, by the party's level.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::drops::{Drop, DropGroup, DropTable, Prize};
use devias_world::protocol::{Loot, MonsterKind, Zen};
use devias_world::seed::Record;
use devias_world::{Chance, GameData, MonsterId, PlayerId, Text, ToText, World, text};

/// One `[[loot.source]]`: what some kinds of monster drop.
struct Source {
    monsters: Vec<MonsterKind>,
    rolls: u8,
    /// The Zen that drops, for each band of party levels.
    zen: Vec<Zen>,
    reserved: bool,
    chances_grow: bool,
    groups: Vec<DropGroup>,
    /// What a roll gives when none of the other groups' chances comes up.
    otherwise: DropGroup,
}

/// The fortress's own loot, which replaces the ordinary drop of some monsters.
pub(super) struct LootRules {
    /// The highest party level of each band except the last.
    bands: Vec<u16>,
    sources: Vec<Source>,
}

/// Returns the note that a player gets if a boss's drop arrives as a delivery.
pub(super) fn note(world: &World, player: PlayerId, loot: Loot, boss: MonsterKind) -> Text {
    let item = match loot {
        Loot::Item(item) => item.kind.to_text(),
        Loot::Zen(zen) => text!("gaion.zen", zen = world.rates_of(player).zen_from(zen)),
    };
    text!("gaion.spoils", item = item, boss = boss)
}

fn read_otherwise(source: &Record, data: &GameData) -> DropGroup {
    let is_given = source.require(
        source.has("otherwise"),
        "otherwise",
        "this [[loot.source]] has no `otherwise`",
        "add what a roll gives when none of the chances comes up, such as otherwise = { items = [\"Imp\"] }",
    );
    if is_given {
        DropGroup::read_outcome(&source.section("otherwise"), data)
    } else {
        DropGroup::of_item(Default::default(), Chance::default())
    }
}

impl LootRules {
    /// Reads `[loot]`, and checks that each source has Zen for every band and chances of at most 100% in all.
    pub fn read(record: &Record, data: &GameData) -> LootRules {
        let bands: Vec<u16> = record.list("bands");
        record.require(bands.is_sorted(), "bands", "the levels do not rise", "sort them");
        let mut covered = BTreeSet::new();
        let mut source = |record: &Record| {
            let source = Source {
                monsters: record.list_as("monsters", &data.monsters),
                rolls: record.get("rolls"),
                zen: record.list("zen"),
                reserved: record.or_default("reserved"),
                chances_grow: record.or_default("chances_grow"),
                groups: record.sections("drop").iter().map(|group| DropGroup::read(group, data)).collect(),
                otherwise: read_otherwise(record, data),
            };
            for kind in BTreeSet::from_iter(&source.monsters) {
                let problem = format!(
                    "{} has a [[loot.source]] above, and only the first counts",
                    data.monsters.name(*kind)
                );
                record.flag_unless(covered.insert(*kind), "monsters", problem, "put all its drops into one");
            }
            let problem = format!("there are {} bands but {} amounts", bands.len() + 1, source.zen.len());
            record.require(source.zen.len() == bands.len() + 1, "zen", problem, "give one for each band");
            let growth = if source.chances_grow { bands.len() as f64 + 1.0 } else { 1.0 };
            let total = growth * source.groups.iter().map(|group| group.chance.value()).sum::<f64>();
            let owner = source.monsters.first().map_or("this source", |kind| data.monsters.name(*kind));
            let mut problem = format!("the chances of {owner}'s drops add up to {:.1}%", total * 100.0);
            if source.chances_grow {
                problem += &format!(" in the last band, where `chances_grow` multiplies them by {growth}");
            }
            record.require(total < 1.0 + 1e-9, "drop", problem, "lower them to 100% at most");
            source
        };
        LootRules { sources: record.sections("source").iter().map(&mut source).collect(), bands }
    }

    fn source(&self, kind: MonsterKind) -> Option<&Source> {
        self.sources.iter().find(|source| source.monsters.contains(&kind))
    }

    /// Returns whether this loot replaces the monster's ordinary drop.
    pub fn covers(&self, kind: MonsterKind) -> bool {
        self.source(kind).is_some()
    }

    /// Returns the odds of each drop for a party of this level, or `None` for a monster with the ordinary drop.
    pub fn odds(
        &self,
        data: &GameData,
        kind: MonsterKind,
        party_level: u16,
        level: u16,
    ) -> Option<BTreeMap<Drop, f64>> {
        let source = self.source(kind)?;
        let band = self.band(party_level);
        let mut odds = source.table(data, band, level).odds();
        odds.extend((source.zen[band] > Zen(0)).then_some((Drop::Zen, 1.0)));
        Some(odds)
    }

    fn band(&self, party_level: u16) -> usize {
        self.bands.partition_point(|highest| *highest < party_level)
    }

    /// Drops a dead monster's loot, if it has a source here. `members` has the killer first. Reserved loot is shared
    /// among the members, and any other falls where the monster died.
    pub fn drop_for(&self, world: &mut World, victim: MonsterId, party_level: u16, members: &[PlayerId]) {
        let Some(monster) = world.monster(victim) else { return };
        let kind = monster.kind();
        let instance = monster.instance();
        let tile = monster.tile();
        let level = monster.figures().level;
        let Some(source) = self.source(kind) else { return };
        let band = self.band(party_level);
        let zen = source.zen[band];
        let rate =
            members.first().map_or(world.data().rules.drop_rate, |killer| world.rates_of(*killer).drops);
        let prizes = source.table(world.data(), band, level).roll_at(rate, world.rng());
        let rolled = prizes.into_iter().map(|prize| match prize {
            Prize::Item(item) => Loot::Item(item),
            Prize::Zen => Loot::Zen(zen),
        });
        let has_value = |loot: &Loot| *loot != Loot::Zen(Zen(0));
        if source.reserved && !members.is_empty() {
            let count = members.len() as u32;
            let shares =
                (0..count).map(|place| Loot::Zen(Zen(zen.0 / count + u32::from(place < zen.0 % count))));
            for (member, loot) in
                members.iter().cycle().zip(shares.chain(rolled)).filter(|(_, loot)| has_value(loot))
            {
                world.drop_reserved(*member, loot, note(world, *member, loot, kind));
            }
        } else {
            for loot in rolled.chain([Loot::Zen(zen)]).filter(has_value) {
                world.drop_loot(instance, tile, loot, members.first().copied());
            }
        }
    }
}

impl Source {
    fn table(&self, data: &GameData, band: usize, monster_level: u16) -> DropTable {
        let factor = if self.chances_grow { band as f64 + 1.0 } else { 1.0 };
        let with_chance = |group: &DropGroup, chance| {
            let mut group = group.clone();
            group.chance = Chance::new(chance);
            group
        };
        let mut groups: Vec<_> =
            self.groups.iter().map(|group| with_chance(group, group.chance.value() * factor)).collect();
        let rest = 1.0 - groups.iter().map(|group| group.chance.value()).sum::<f64>();
        // The rest is split in two halves, because a group with a chance of 100% would be used for one roll only.
        groups.extend([with_chance(&self.otherwise, rest / 2.0), with_chance(&self.otherwise, rest / 2.0)]);
        DropTable::new(data, groups.iter(), monster_level, self.rolls)
    }
}
