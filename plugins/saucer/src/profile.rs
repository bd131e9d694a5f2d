//! A player's statistics, achievements and badges.

use devias_world::panels::{Badge, Bar, Button, Look, Panel, PanelId, Part, Tone};
use devias_world::{Command, PluginError, Text, Thousands, ToText, text};

use crate::achievements::{Achievement, Feat};
use crate::patron::{Game, Tally};
use crate::slots::Face;
use crate::{Desk, View};

pub const PANEL: PanelId = PanelId("profile");

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    desk.panel(PANEL, draw)?;
    desk.command(Command::new("saucer profile", text!("saucer.help_profile")), |patron, visitor, _| {
        patron.world.show_panel(visitor, PANEL);
        Ok(())
    })
}

fn statistics(view: &View) -> Part {
    let row = |game: Game| {
        let Tally { played, won, wagered, returned, best } = view.record.tally(game);
        let net = if returned < wagered {
            Text::join(["-".into(), (wagered - returned).to_text()], "")
        } else {
            Text::join([if returned > wagered { "+" } else { "" }.into(), (returned - wagered).to_text()], "")
        };
        vec![game.title(), Thousands(played).to_text(), Thousands(won).to_text(), net, best.to_text()]
    };
    let head = [
        text!("saucer.game"),
        text!("saucer.played"),
        text!("saucer.wins"),
        text!("saucer.net"),
        text!("saucer.best"),
    ];
    Part::Table { caption: text!("saucer.statistics"), head: head.into(), rows: Game::ALL.map(row).into() }
}

fn achievements(view: &View) -> Part {
    let badge = |achievement: &Achievement| Badge {
        symbol: achievement.symbol.clone(),
        note: Text::phrase(&achievement.description),
        is_earned: view.record.achievements.contains(&achievement.id),
    };
    let badges: Vec<_> = view.settings.achievements.iter().map(badge).collect();
    let earned = badges.iter().filter(|badge| badge.is_earned).count();
    Part::Badges { caption: text!("saucer.achievements", earned = earned, all = badges.len()), badges }
}

fn first_triples(view: &View) -> Part {
    let badge = |face: &Face| {
        let first = view.world.claimant(&face.badge());
        Badge {
            symbol: face.symbol.clone(),
            note: first
                .map_or(text!("saucer.unclaimed"), |first| text!("saucer.claimed_by", name = first.name)),
            is_earned: first.is_some_and(|first| first.account == view.visitor.account),
        }
    };
    let badges: Vec<_> = view.settings.reels.faces.iter().map(badge).collect();
    let earned = badges.iter().filter(|badge| badge.is_earned).count();
    Part::Badges { caption: text!("saucer.first_triples", earned = earned, all = badges.len()), badges }
}

fn draw(view: &View) -> Panel {
    let mut panel = Panel::new(text!("saucer.profile_of", name = view.visitor.name));
    let record = &view.record;
    let of = |part: u64, whole: u64| text!("saucer.part_of", part = part, whole = whole);
    panel.parts.push(Part::Figures(vec![
        (text!("saucer.cookies"), view.balance().to_text()),
        (text!("saucer.chain"), Text::plain(record.chain)),
        (text!("saucer.longest_chain"), Text::plain(record.feat(Feat::Chain))),
        (text!("saucer.all_ins_won"), of(record.feat(Feat::AllInsWon), record.feat(Feat::AllIns))),
        (text!("saucer.jackpots"), Text::plain(record.feat(Feat::Jackpots))),
        (text!("saucer.recoveries"), of(record.feat(Feat::Recoveries), record.feat(Feat::Bankruptcies))),
    ]));
    if record.is_recovering {
        let value = view.balance().0;
        let full = view.settings.bankruptcy.recovered_at.0;
        panel.parts.push(Part::Bars(vec![Bar {
            label: text!("saucer.recovery"),
            value,
            full,
            tone: Tone::Good,
        }]));
    }
    panel.parts.extend([statistics(view), achievements(view), first_triples(view)]);
    if view.visitor.player.is_none() {
        panel.buttons.push(Button::new(text!("saucer.back"), "saucer").looking(Look::Link));
    }
    panel
}
