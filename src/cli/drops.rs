//! `devias drops`.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use devias_protocol::ItemKind;
use devias_world::drops::{Drop, Source};
use devias_world::seed::Parser;
use devias_world::{GameData, Thousands};

use super::{data, say};
use crate::home::Home;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Flags {
    /// A name or a number
    monster: Vec<String>,
    /// Instead, list what drops this item: a name, or numbers such as 14/13
    #[arg(long, num_args = 1..)]
    item: Vec<String>,
}

pub fn run(home: &Home, flags: Flags) -> Result<()> {
    let game = data::load(home, &home.edited_source()?)?;
    let data = &game.data;
    if flags.item.is_empty() {
        of_monster(data, &flags.monster.join(" "))
    } else {
        of_item(data, data.items.parse(&flags.item.join(" ")).map_err(|complaint| anyhow!("{complaint}"))?);
        Ok(())
    }
}

fn line(chance: f64, what: &str) {
    let once_in = if chance < 0.1 {
        format!("1 in {}", Thousands((1.0 / chance).round() as u64))
    } else {
        String::new()
    };
    say!("{:>10.5}%  {once_in:>16}  {what}", chance * 100.0);
}

fn name(data: &GameData, drop: Drop) -> String {
    let (prefix, kind, level) = match drop {
        Drop::Zen => return "Zen".into(),
        Drop::Item(kind, level) => ("", kind, level),
        Drop::Excellent(kind, level) => ("Excellent ", kind, level),
    };
    format!(
        "{prefix}{}{}",
        data.items.name(kind),
        if level > 0 { format!(" +{level}") } else { String::new() }
    )
}

/// Places with the same odds are listed together.
fn grouped<T: PartialEq>(rows: impl Iterator<Item = (T, String)>) -> Vec<(T, String)> {
    let mut groups: Vec<(T, String)> = Vec::new();
    for (odds, place) in rows {
        match groups.iter_mut().find(|(other, _)| *other == odds) {
            Some((_, places)) => *places += &format!("; {place}"),
            None => groups.push((odds, place)),
        }
    }
    groups
}

fn of_monster(data: &GameData, name_or_number: &str) -> Result<()> {
    let kind = data.monsters.parse(name_or_number).map_err(|complaint| anyhow!("{complaint}"))?;
    let mut sources = data.drop_sources();
    let title = format!("{} ({})", data.monsters.name(kind), kind.0);
    sources.retain(|source| source.monster == kind);
    if sources.is_empty() {
        let Some(monster) = data.monsters.get(kind).filter(|monster| monster.behaviour.can_be_attacked())
        else {
            say!("{title} cannot be killed, and so drops nothing.");
            return Ok(());
        };
        let place = "no map has it; as a game master would create it in Lorencia".into();
        sources.push(Source::ordinary(data, place, Default::default(), kind, monster.figures.level));
    }
    sources.extend(data.season_drop_sources().into_iter().filter(|source| source.monster == kind));
    for (odds, places) in grouped(sources.into_iter().map(|source| (source.odds, source.place))) {
        say!("{title}: {places}");
        let mut odds = Vec::from_iter(odds);
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (drop, chance) in odds.iter() {
            line(*chance, &name(data, *drop));
        }
        say!("{}", if odds.is_empty() { "It drops nothing.\n" } else { "" });
    }
    footnote(data);
    Ok(())
}

fn of_item(data: &GameData, kind: ItemKind) {
    let is_it =
        |drop: &Drop| matches!(*drop, Drop::Item(other, _) | Drop::Excellent(other, _) if other == kind);
    let mut by_monster: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for source in data.drop_sources().into_iter().chain(data.season_drop_sources()) {
        for (drop, chance) in source.odds.into_iter().filter(|(drop, _)| is_it(drop)) {
            by_monster.entry((source.monster, drop)).or_default().push((chance, source.place.clone()));
        }
    }
    let mut rows = Vec::new();
    for ((monster, drop), places) in by_monster {
        let what = |places| {
            format!("{} from {} ({}): {places}", name(data, drop), data.monsters.name(monster), monster.0)
        };
        rows.extend(grouped(places.into_iter()).into_iter().map(|(chance, places)| (chance, what(places))));
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (chance, what) in rows.iter() {
        line(*chance, what);
    }
    if rows.is_empty() {
        say!("No monster drops {}.", data.items.name(kind));
    }
    let sellers: Vec<_> = data.sellers_of(kind).into_iter().map(|npc| data.monsters.name(npc)).collect();
    if !sellers.is_empty() {
        say!("Sold by {}.", sellers.join(", "));
    }
    footnote(data);
}

fn footnote(data: &GameData) {
    say!("Each figure is the chance that one kill leaves it, at the drop rate of {}.", data.rules.drop_rate);
    say!("A monster's bags are counted in. The drop rate does not change them.");
    say!(
        "Quest items, which drop only during their quests, and what comes from chests, boxes and recipes are left out."
    );
}
