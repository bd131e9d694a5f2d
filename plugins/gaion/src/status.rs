//! Sentences about today's fortress and a character's progress.

use std::time::Duration;

use devias_world::mini_games::MiniGameDefinition;
use devias_world::protocol::ItemKind;
use devias_world::saving::Owner;
use devias_world::{Text, ToText, World, text};

use crate::entry::{fortresses, open_today, weekday};
use crate::{Day, GaionData};

/// Splits a time into hours and minutes. The minutes are rounded up.
pub(crate) fn hours_and_minutes(time: Duration) -> (u64, u64) {
    let minutes = time.as_secs().div_ceil(60);
    (minutes / 60, minutes % 60)
}

/// Returns a sentence for each fortress that is open now, or one that says that none is.
pub(crate) fn today(world: &World) -> Vec<Text> {
    let mut lines: Vec<Text> = open_today(world).filter_map(|game| describe(world, game)).collect();
    if lines.is_empty() {
        lines.push(text!("gaion.today_closed", day = weekday(world)));
    }
    lines
}

/// Says how long it is until the next day.
pub(crate) fn next_day(world: &World) -> Text {
    let (hours, minutes) = hours_and_minutes(world.calendar().until_tomorrow());
    text!("gaion.next_day", hours = hours, minutes = minutes)
}

/// Says how many scraps and tickets a character has. `count` counts a kind of item in its bag.
pub(crate) fn progress(gaion: &GaionData, count: impl Fn(ItemKind) -> u32) -> Text {
    let scraps = gaion.scraps.pieces;
    text!(
        "gaion.progress",
        have = count(scraps.item),
        needed = scraps.per_ticket,
        order = scraps.ticket,
        orders = count(scraps.ticket),
        secromicon = gaion.fragments.secromicon,
        secromicons = count(gaion.fragments.secromicon),
    )
}

/// Says what a character lacks for today's fortress, or that it is ready.
pub(crate) fn next_step(
    world: &World,
    gaion: &GaionData,
    owner: Owner,
    count: impl Fn(ItemKind) -> u32,
) -> Text {
    let day = weekday(world);
    let scraps = gaion.scraps.pieces;
    let secromicon = gaion.fragments.secromicon;
    let keys = open_today(world).flat_map(|game| [game.entry.ticket, game.entry.pass]);
    let keys: Vec<_> = keys.flatten().collect();
    let have = count(scraps.item);
    if let Some(held) = keys.iter().find(|key| count(**key) > 0) {
        text!("gaion.ready", ticket = *held, day = day)
    } else if keys.contains(&secromicon) && !keys.contains(&scraps.ticket) {
        text!(
            "gaion.finale_needs",
            day = day,
            ticket = secromicon,
            fragments = fragments(world, gaion, count)
        )
    } else if have >= scraps.per_ticket {
        gaion.scraps.how_to_hand_in(world, owner)
    } else {
        let needed = scraps.per_ticket;
        text!(
            "gaion.scraps_missing",
            have = have,
            needed = needed,
            missing = needed - have,
            order = scraps.ticket
        )
    }
}

fn describe(world: &World, game: &MiniGameDefinition) -> Option<Text> {
    let rules = game.rules::<Day>()?;
    let day = weekday(world);
    let boss = rules.boss;
    let ticket = game.entry.ticket.map_or(text!("gaion.free"), |ticket| ticket.to_text());
    Some(match rules.fragment {
        Some(fragment) => text!("gaion.today", day = day, boss = boss, fragment = fragment, ticket = ticket),
        None => text!("gaion.today_finale", day = day, boss = boss, ticket = ticket),
    })
}

/// Returns a text that lists the fragments which a character lacks, each with its weekday, or says that it has all.
pub(crate) fn fragments(world: &World, gaion: &GaionData, count: impl Fn(ItemKind) -> u32) -> Text {
    let describe = |(number, fragment): (u32, &ItemKind)| {
        let source = fortresses(world)
            .find(|game| game.rules::<Day>().is_some_and(|day| day.fragment == Some(*fragment)));
        match source.and_then(|game| game.schedule.weekdays.first()) {
            Some(day) => text!("gaion.fragment", number = number, day = day),
            None => number.to_text(),
        }
    };
    let numbered = (1..).zip(&gaion.fragments.items);
    let missing: Vec<_> = numbered.filter(|(_, fragment)| count(**fragment) == 0).map(describe).collect();
    if missing.is_empty() {
        text!("gaion.fragments_complete")
    } else {
        text!("gaion.fragments_missing", fragments = Text::join(missing, ", "))
    }
}
