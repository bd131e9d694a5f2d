//! `devias drops`.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use devias_protocol::{ItemKind, MapId};
use devias_world::drops::{Drop, Source};
use devias_world::seed::Parser;
use devias_world::{GameData, Thousands};

use super::rates::RatesInForce;
use super::{data, rates, say};
use crate::home::Home;

#[derive(clap::Args)]
pub struct Flags {
    /// A name or a number; without it, only the rates are printed
    monster: Vec<String>,
    /// Instead, list what drops this item: a name, or numbers such as 14/13
    #[arg(long, num_args = 1.., conflicts_with = "monster")]
    item: Vec<String>,
    #[command(flatten)]
    rates: rates::Flags,
}

pub fn run(home: &Home, flags: Flags) -> Result<()> {
    let game = data::load(home, &home.edited_source()?)?;
    let mut data = Arc::into_inner(game.data).context("the data is in use elsewhere")?;
    let rates = RatesInForce::new(home, &data, flags.rates)?;
    if !flags.item.is_empty() {
        let kind = data.items.parse(&flags.item.join(" ")).map_err(|complaint| anyhow!("{complaint}"))?;
        of_item(&mut data, &rates, kind);
    } else if !flags.monster.is_empty() {
        of_monster(&mut data, &rates, &flags.monster.join(" "))?;
    }
    rates.print(&data);
    Ok(())
}

/// Returns the sources of all year, and those of seasons, each at the drop rate of its map. Games work their own odds
/// out from the data's rate, so that is set to each rate in turn.
fn sources_at(data: &mut GameData, rates: &RatesInForce) -> (Vec<Source>, Vec<Source>) {
    let mut all_year = Vec::new();
    let mut in_seasons = Vec::new();
    for rate in rates.drop_rates() {
        data.rules.drop_rate = rate;
        let has_this_rate = |map: MapId| rates.drop_rate_on(map) == rate;
        all_year.extend(data.drop_sources_on(has_this_rate));
        in_seasons.extend(data.season_drop_sources_on(has_this_rate));
    }
    (all_year, in_seasons)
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
        Drop::Ancient(kind, level) => ("Ancient ", kind, level),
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

fn of_monster(data: &mut GameData, rates: &RatesInForce, name_or_number: &str) -> Result<()> {
    let kind = data.monsters.parse(name_or_number).map_err(|complaint| anyhow!("{complaint}"))?;
    let (mut sources, in_seasons) = sources_at(data, rates);
    data.rules.drop_rate = rates.drop_rate_on(MapId::default());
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
    sources.extend(in_seasons.into_iter().filter(|source| source.monster == kind));
    for (odds, places) in grouped(sources.into_iter().map(|source| (source.odds, source.place))) {
        say!("{title}: {places}");
        let mut odds = Vec::from_iter(odds);
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (drop, chance) in odds.iter() {
            line(*chance, &name(data, *drop));
        }
        say!("{}", if odds.is_empty() { "It drops nothing.\n" } else { "" });
    }
    footnote();
    Ok(())
}

fn of_item(data: &mut GameData, rates: &RatesInForce, kind: ItemKind) {
    let (all_year, in_seasons) = sources_at(data, rates);
    let data = &*data;
    let is_it = |drop: &Drop| matches!(*drop, Drop::Item(other, _) | Drop::Excellent(other, _) | Drop::Ancient(other, _) if other == kind);
    let mut by_monster: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for source in all_year.into_iter().chain(in_seasons) {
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
    footnote();
}

fn footnote() {
    say!("Each figure is the chance that one kill leaves it, at the drop rate below.");
    say!("A monster's bags are counted in. The drop rate does not change them.");
    say!(
        "Quest items, which drop only during their quests, and what comes from chests, boxes and recipes are left out."
    );
}
