//! What the site and `/siege` show of the castle.

use devias_world::guilds::GuildId;
use devias_world::jiff::Timestamp;
use devias_world::panels::{Panel, PanelId, Part, Tone, Visitor};
use devias_world::protocol::Zen;
use devias_world::{Text, World, text};

use crate::reign::Reign;
use crate::round::{self, Round, Side};
use crate::settings::Settings;
use crate::{draw, roll_call, seat, trials};

/// The castle's page on the site.
pub const PANEL: PanelId = PanelId("castle");

/// Returns the names of those of these guilds that still exist.
pub(crate) fn names(world: &World, guilds: impl Iterator<Item = GuildId>) -> Text {
    Text::join(guilds.filter_map(|id| world.guilds().get(id)).map(|guild| Text::plain(guild.name)), ", ")
}

fn time(world: &World, at: Timestamp) -> Text {
    Text::time(world.calendar().zone().to_datetime(at))
}

fn owner_line(world: &World, reign: &Reign) -> Text {
    match reign.guild(world).and_then(|guild| Some((guild.name, guild.master()?.name))) {
        Some((guild, lord)) => text!("castle-siege.owner", guild = guild, lord = lord),
        None => text!("castle-siege.no_owner"),
    }
}

fn phase_line(world: &World, round: &Round) -> Text {
    if roll_call::is_missing(world) {
        return text!("castle-siege.channel_missing", channel = seat::channel(world).0);
    }
    match round::phase_times(world, round).1 {
        Some(end) => text!("castle-siege.phase_until", phase = round.phase.name(), time = time(world, end)),
        None => round.phase.name(),
    }
}

/// Returns the lines that anyone can read beside the time of the next battle.
pub(crate) fn outlook(world: &World) -> Vec<Text> {
    vec![owner_line(world, &Reign::of(world)), phase_line(world, &Round::of(world))]
}

fn terms(world: &World, reign: &Reign) -> Vec<(Text, Text)> {
    let entry = match trials::public_fee(world, reign) {
        None => text!("castle-siege.closed"),
        Some(Zen(0)) => text!("castle-siege.free"),
        Some(fee) => text!("castle-siege.fee", zen = fee),
    };
    let settings = Settings::of(world.data());
    vec![
        (text!("castle-siege.shop_tax"), Text::plain(format!("{}%", reign.shop_tax))),
        (text!("castle-siege.mix_tax"), Text::plain(format!("{}%", reign.mix_tax))),
        (text!("castle-siege.place", map = settings.trials.map(world.data())), entry),
        (text!("castle-siege.channel"), Text::plain(seat::channel(world).0)),
    ]
}

fn sides_table(world: &World, round: &Round) -> Part {
    let row = |side: &Side| {
        let is_defending = side.number == Side::DEFENDERS;
        let role =
            if is_defending { text!("castle-siege.defenders") } else { text!("castle-siege.attackers") };
        vec![role, names(world, side.guilds.iter().copied())]
    };
    Part::Table {
        caption: text!("castle-siege.sides"),
        head: vec![text!("castle-siege.side"), text!("castle-siege.guilds")],
        rows: round.sides.iter().map(row).collect(),
    }
}

fn contenders_table(world: &World, round: &Round) -> Option<Part> {
    let rules = &Settings::of(world.data()).registration;
    let mut rows = Vec::new();
    for contender in round.contenders.iter().filter(|contender| !contender.has_withdrawn) {
        if let Some(guild) = world.guilds().get(contender.guild) {
            let score = draw::score(rules, contender, guild);
            rows.push(vec![Text::plain(guild.name), Text::plain(contender.signs), Text::plain(score)]);
        }
    }
    let head =
        vec![text!("castle-siege.guild"), text!("castle-siege.sign_count"), text!("castle-siege.score")];
    (!rows.is_empty()).then(|| Part::Table { caption: text!("castle-siege.contenders"), head, rows })
}

fn week_table(world: &World, battle: Timestamp) -> Part {
    let starts = Settings::of(world.data()).week.before(world.calendar().zone(), battle);
    Part::Table {
        caption: text!("castle-siege.week"),
        head: vec![text!("castle-siege.phase"), text!("castle-siege.from")],
        rows: starts.into_iter().map(|(phase, at)| vec![phase.name(), time(world, at)]).collect(),
    }
}

pub(crate) fn draw(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let reign = Reign::of(world);
    let round = Round::of(world);
    let mut panel = Panel::new(text!("castle-siege.title"));
    panel.parts.push(Part::Headline(owner_line(world, &reign), Tone::Plain));
    panel.line(phase_line(world, &round));
    panel.parts.push(Part::Figures(terms(world, &reign)));
    // A client's log has six lines, and the Guardsman shows the lists there.
    if visitor.player.is_some() {
        panel.parts.extend(
            round.battle_at.map(|at| Part::Line(text!("castle-siege.next_battle", time = time(world, at)))),
        );
        return Ok(panel);
    }
    if !round.sides.is_empty() {
        panel.parts.push(sides_table(world, &round));
    }
    panel.parts.extend(contenders_table(world, &round));
    panel.parts.extend(round.battle_at.map(|battle| week_table(world, battle)));
    Ok(panel)
}
