//! Drops that cannot happen as often as they say.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{MapId, MonsterKind};

use crate::data::GameData;
use crate::data::drops::DropGroup;
use crate::data::monsters::MonsterDefinition;
use crate::seed::{Chance, Finding, Origin};

/// A kind of monster that can be killed on one map, with a summary of the groups that apply to it.
pub(super) struct Victim<'d> {
    map: MapId,
    pub monster: &'d MonsterDefinition,
    /// Whether a map or a world event has it. Otherwise only dungeons and game masters bring it.
    pub is_spawned: bool,
    /// The groups of 100%, up to the first for which it has no turn.
    certain: Vec<&'d DropGroup>,
    /// The other groups: those for everyone, those that name its map, and those that name it.
    tiers: [Tier<'d>; 3],
}

#[derive(Default)]
struct Tier<'d> {
    total: f64,
    largest: Option<&'d DropGroup>,
}

impl<'d> Victim<'d> {
    /// Those on the maps and those that a group names, the strongest first.
    pub fn all(data: &'d GameData) -> Vec<Victim<'d>> {
        let places = data.population_with_visitors().into_iter().map(|(map, kind, _)| (map, kind)).collect();
        let mut victims = Victim::in_places(data, places, true);
        victims.extend(Victim::off_the_maps(data));
        victims.sort_by_key(|victim| Reverse(victim.level()));
        victims
    }

    /// Those that a group names and no map has.
    fn off_the_maps(data: &'d GameData) -> Vec<Victim<'d>> {
        let spawned: BTreeSet<_> =
            data.population_with_visitors().into_iter().map(|(_, kind, _)| kind).collect();
        let mut places = BTreeSet::new();
        for group in &data.drops {
            let map = group.maps.first().copied().unwrap_or_default();
            let absent = group.monsters.iter().filter(|kind| !spawned.contains(kind));
            places.extend(absent.map(|kind| (map, *kind)));
        }
        Victim::in_places(data, places, false)
    }

    fn in_places(
        data: &'d GameData,
        places: BTreeSet<(MapId, MonsterKind)>,
        is_spawned: bool,
    ) -> Vec<Victim<'d>> {
        places
            .into_iter()
            .filter(|(map, kind)| !data.bags.replace_drops_of(*map, *kind))
            .filter_map(|(map, kind)| Some((map, data.monsters.get(kind)?)))
            .filter(|(_, monster)| monster.behaviour.can_be_attacked() && monster.drops > 0)
            .map(|(map, monster)| Victim::new(data, map, monster, is_spawned))
            .collect()
    }

    fn new(data: &'d GameData, map: MapId, monster: &'d MonsterDefinition, is_spawned: bool) -> Victim<'d> {
        let mut victim = Victim { map, monster, is_spawned, certain: Vec::new(), tiers: Default::default() };
        for group in &data.drops {
            if !victim.is_in(group) {
                continue;
            }
            if group.chance != Chance::CERTAIN {
                let place = if group.monsters.is_empty() { usize::from(!group.maps.is_empty()) } else { 2 };
                let tier = &mut victim.tiers[place];
                tier.total += group.chance.value();
                if tier.largest.is_none_or(|largest| group.chance >= largest.chance) {
                    tier.largest = Some(group);
                }
            } else if victim.certain.len() <= monster.drops.into() {
                victim.certain.push(group);
            }
        }
        victim
    }

    pub fn level(&self) -> u16 {
        self.monster.figures.level
    }

    /// Whether the group applies to it.
    pub fn is_in(&self, group: &DropGroup) -> bool {
        group.applies_to(self.map, self.monster.kind, self.level())
    }

    /// The groups that it drops at each kill.
    pub fn sure_drops(&self) -> impl Iterator<Item = &'d DropGroup> {
        self.certain.iter().copied().take(self.monster.drops.into())
    }

    /// Whether the groups of 100% leave a turn for the others.
    pub fn rolls(&self) -> bool {
        self.certain.len() < self.monster.drops.into()
    }

    /// Blames the most general kind of group that is too much: what all monsters share is not at fault for one boss.
    fn overfull(&self) -> Option<Finding> {
        let total: f64 = self.tiers.iter().map(|tier| tier.total).sum();
        let problem = format!("the chances of {}'s drops add up to {:.1}%", self.monster.name, total * 100.0);
        let mut shared = 0.0;
        for tier in &self.tiers {
            if shared + tier.total > 1.0 + 1e-9 {
                let origin = origin_of(tier.largest?);
                return Some(if shared == 0.0 {
                    origin.finding(
                        format!("{problem}, so each is scaled down"),
                        "lower this one, which is the largest",
                    )
                } else {
                    origin.finding(
                        format!(
                            "{problem}, of which {:.1}% are of groups that it shares with other monsters",
                            shared * 100.0
                        ),
                        "lower this one, or make it 100% and raise the monster's `drops` in monsters.csv",
                    )
                });
            }
            shared += tier.total;
        }
        None
    }
}

fn origin_of(group: &DropGroup) -> Origin {
    group.origin.clone().unwrap_or_else(|| Origin::of_file("seed-data/drops.toml"))
}

/// Keeps one finding for each line, however many monsters it concerns.
fn one_for_each_line(findings: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let mut by_line = BTreeMap::new();
    for finding in findings {
        by_line.entry((finding.file.clone(), finding.line)).or_insert(finding);
    }
    by_line.into_values().collect()
}

pub(super) fn impossible(victims: &[Victim]) -> Vec<Finding> {
    one_for_each_line(victims.iter().filter_map(|victim| {
        match victim.certain.get(usize::from(victim.monster.drops)) {
            Some(group) => Some(origin_of(group).finding(
                format!("{} has no turn left for this drop", victim.monster.name),
                "raise its `drops` in monsters.csv",
            )),
            None if victim.is_spawned && victim.rolls() => victim.overfull(),
            None => None,
        }
    }))
}

/// Chances of over 100% for monsters that no map has. These are only warnings, since the total depends on the map and
/// the level that an event or a game master gives the monster.
pub(crate) fn overfull_off_the_maps(data: &GameData) -> Vec<Finding> {
    let victims = Victim::off_the_maps(data);
    one_for_each_line(victims.iter().filter(|victim| victim.rolls()).filter_map(Victim::overfull))
}

/// Groups of 100% for all monsters, which leave some of them no turn for anything else.
pub(super) fn crowding_out(victims: &[Victim]) -> Vec<Finding> {
    let sure = victims.iter().filter(|victim| !victim.rolls()).flat_map(Victim::sure_drops);
    one_for_each_line(sure.filter(|group| group.monsters.is_empty() && group.maps.is_empty()).map(|group| {
        origin_of(group).finding(
            "this chance is 100%, so the group takes monsters' only turn and nothing else drops".into(),
            "lower it (1% is written \"1%\"), or raise the monsters' `drops` in monsters.csv",
        )
    }))
}

/// Groups that name monsters which can never drop them.
pub(super) fn never_rolled(data: &GameData, victims: &[Victim]) -> Vec<Finding> {
    let spawned: BTreeSet<MonsterKind> =
        victims.iter().filter(|victim| victim.is_spawned).map(|victim| victim.monster.kind).collect();
    let mut found = Vec::new();
    for group in data.drops.iter().filter(|group| !group.monsters.is_empty() && group.chance.value() > 0.0) {
        let origin = origin_of(group);
        for monster in group.monsters.iter().filter_map(|kind| data.monsters.get(*kind)) {
            if !monster.behaviour.can_be_attacked() {
                let problem = format!("{} ({}) cannot be killed", monster.name, monster.kind.0);
                found.push(origin.finding(problem, "name another monster"));
            } else if monster.drops == 0 {
                let problem = format!(
                    "{}'s `drops` is empty or 0, so it never drops the group at {origin}",
                    monster.name
                );
                found.push(monster.origin.finding(problem, "give it 1 or more"));
            }
        }
        // An event may bring a monster to its own map, at any level.
        let is_for_events =
            group.maps.iter().any(|map| data.maps.get(*map).is_some_and(|map| map.event_only));
        let all_stand_on_maps = group.monsters.iter().all(|kind| spawned.contains(kind));
        if all_stand_on_maps && !is_for_events && !victims.iter().any(|victim| victim.is_in(group)) {
            found.push(origin.finding(
                "none of this group's `monsters` is on its `maps` and within its levels".into(),
                "a monster must fit all three, so remove the maps or the levels",
            ));
        }
    }
    one_for_each_line(found.into_iter())
}

/// Of a list, a monster drops only what its level has reached.
pub(super) fn out_of_reach(data: &GameData, victims: &[Victim]) -> Vec<Finding> {
    let population = data.population();
    let mut found = Vec::new();
    for group in data.drops.iter().filter(|group| group.items.len() > 1 && group.monsters.is_empty()) {
        // A list for a map is meant for its own monsters, and not for a strong invader who comes now and then.
        let mut members = victims.iter().filter(|victim| victim.is_spawned && victim.is_in(group));
        let is_native =
            |victim: &&Victim| population.contains(&(victim.map, victim.monster.kind, victim.level()));
        let strongest = members.clone().find(is_native).or_else(|| members.next());
        let Some((highest, origin)) = strongest.map(Victim::level).zip(group.origin.as_ref()) else {
            continue;
        };
        let listed = group.items.iter().filter_map(|kind| data.items.get(*kind));
        for item in listed.filter(|item| item.drop_level > highest) {
            let problem = format!(
                "{} drops from level {}, and this group's monsters reach only {highest}",
                item.name, item.drop_level
            );
            found.push(origin.finding(problem, "give it a [[drop]] of its own"));
        }
    }
    found
}
