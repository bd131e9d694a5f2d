//! The command `/gaion`, which shows today's fortress and the player's progress.

use std::time::Duration;

use devias_world::mini_games::MiniGameDefinition;
use devias_world::protocol::ItemKind;
use devias_world::{PlayerId, Text, ToText, World, text};

use crate::entry::{fortresses, open_today, weekday};
use crate::{Day, GaionData};

/// Splits a time into hours and minutes. The minutes are rounded up.
pub(crate) fn hours_and_minutes(time: Duration) -> (u64, u64) {
    let minutes = time.as_secs().div_ceil(60);
    (minutes / 60, minutes % 60)
}

/// Tells a player today's fortress, what it has collected, and how long it is until the next day.
pub(crate) fn show(world: &mut World, player: PlayerId, gaion: &GaionData) {
    let mut lines: Vec<Text> = open_today(world).filter_map(|game| today(world, game)).collect();
    if lines.is_empty() {
        lines.push(text!("gaion.today_closed", day = weekday(world)));
    }
    let scraps = gaion.scraps.pieces;
    let (hours, minutes) = hours_and_minutes(world.calendar().until_tomorrow());
    lines.extend([
        text!(
            "gaion.progress",
            have = world.count_items(player, scraps.item),
            needed = scraps.per_ticket,
            order = scraps.ticket,
            orders = world.count_items(player, scraps.ticket),
            secromicon = gaion.fragments.secromicon,
            secromicons = world.count_items(player, gaion.fragments.secromicon),
        ),
        fragments(world, player, gaion),
        text!("gaion.next_day", hours = hours, minutes = minutes),
    ]);
    for line in lines {
        world.tell(player, line);
    }
}

fn today(world: &World, game: &MiniGameDefinition) -> Option<Text> {
    let rules = game.rules::<Day>()?;
    let day = weekday(world);
    let boss = rules.boss;
    let ticket = game.entry.ticket.map_or(text!("gaion.free"), |ticket| ticket.to_text());
    Some(match rules.fragment {
        Some(fragment) => text!("gaion.today", day = day, boss = boss, fragment = fragment, ticket = ticket),
        None => text!("gaion.today_finale", day = day, boss = boss, ticket = ticket),
    })
}

/// Returns a text that lists the fragments which the player lacks, each with its weekday, or says that it has all.
pub(crate) fn fragments(world: &World, player: PlayerId, gaion: &GaionData) -> Text {
    let describe = |(number, fragment): (u32, &ItemKind)| {
        let source = fortresses(world)
            .find(|game| game.rules::<Day>().is_some_and(|day| day.fragment == Some(*fragment)));
        match source.and_then(|game| game.schedule.weekdays.first()) {
            Some(day) => text!("gaion.fragment", number = number, day = day),
            None => number.to_text(),
        }
    };
    let numbered = (1..).zip(&gaion.fragments.items);
    let missing: Vec<_> =
        numbered.filter(|(_, fragment)| world.count_items(player, **fragment) == 0).map(describe).collect();
    if missing.is_empty() {
        text!("gaion.fragments_complete")
    } else {
        text!("gaion.fragments_missing", fragments = Text::join(missing, ", "))
    }
}
