//! A panel as a game client can show it: lines in the blue log, and entries of MuMain's command window.

use devias_protocol::MenuEntry;

use super::panel_list::{List, Row};
use super::panel_parts::{Card, Hand, Note, Part, Pocket, Suit};
use super::panels::{Button, Entry, Input, Look, Panel};
use super::texts::{Text, Texts};
use super::time::Moment;
use super::wording::{UnwordedBox, UnwordedEntry};
use crate::text;

impl Texts {
    fn card(&self, card: Option<Card>) -> String {
        self.render(&match card.map(|card| (card.index(), card.suit())) {
            None => text!("core.face_down"),
            Some((rank, Suit::Clubs)) => text!("core.clubs", rank = rank),
            Some((rank, Suit::Diamonds)) => text!("core.diamonds", rank = rank),
            Some((rank, Suit::Hearts)) => text!("core.hearts", rank = rank),
            Some((rank, Suit::Spades)) => text!("core.spades", rank = rank),
        })
    }

    fn hand(&self, hand: &Hand) -> String {
        // Several rows of card backs would push everything else out of the log.
        let is_hidden = hand.cards.iter().all(Option::is_none);
        let cards = hand.cards.iter().filter(|_| !is_hidden).map(|card| format!(" {}", self.card(*card)));
        let note = hand.note.iter().map(|note| format!(" ({})", self.render(note)));
        std::iter::once(self.render(&hand.label)).chain(cards).chain(note).collect()
    }

    /// Returns what a player types in place of pressing a button.
    fn usage(&self, button: &Button) -> String {
        let inputs = button.inputs.iter().map(|input| match &input.entry {
            Entry::Choice { options, .. } => format!(" {}", typed(options).join("|")),
            _ => format!(" {}", self.render(&input.label).to_uppercase()),
        });
        let note = match &button.look {
            Look::Tile(_, note) => format!(": {}", self.render(note)),
            _ => String::new(),
        };
        format!("/{}{}{note}", button.command, inputs.collect::<String>())
    }

    fn row(&self, row: &Row) -> String {
        let mut words = self.render(&row.title);
        if let Some(line) = row.lines.first() {
            words += &format!(": {}", self.render(line));
        }
        if let Some(button) = row.buttons.first() {
            words += &format!("  {}", self.usage(button));
        }
        words
    }

    /// Returns the number of a list's page and the commands that turn it, or nothing if it has only one page.
    fn turns(&self, list: &List) -> Vec<String> {
        let place = list.place.iter().map(|place| self.render(place));
        place.chain(list.turns.iter().map(|button| self.usage(button))).collect()
    }

    fn note(&self, note: &Note) -> String {
        match &note.answer {
            Some(answer) => format!("{}: {}", self.render(&note.title), self.render(answer)),
            None => self.render(&note.title),
        }
    }

    /// Turns a part into pieces of text. Several pieces may share a line.
    fn pieces(&self, part: &Part) -> Vec<String> {
        let join =
            |cells: &[Text]| cells.iter().map(|cell| self.render(cell)).collect::<Vec<_>>().join(" / ");
        match part {
            Part::Line(text) | Part::Headline(text, _) => vec![self.render(text)],
            Part::Outcome(outcome) => {
                let time = (!outcome.is_new).then_some(&outcome.local_time);
                time.into_iter().chain(&outcome.lines).map(|line| self.render(line)).collect()
            }
            Part::List(list) => list.rows.iter().map(|row| self.row(row)).collect(),
            Part::Figures(figures) => figures
                .iter()
                .map(|(label, value)| format!("{} {}", self.render(label), self.render(value)))
                .collect(),
            Part::Table { head, rows, .. } => {
                std::iter::once(head).chain(rows).map(|row| join(row)).collect()
            }
            Part::Hands(hands) => hands.iter().map(|hand| self.hand(hand)).collect(),
            Part::Reels { spin: 0, .. } | Part::Wheel { ball: None, .. } => Vec::new(),
            Part::Reels { shown, .. } => {
                vec![shown.iter().map(|symbol| format!("[ {} ]", self.render(&symbol.name))).collect()]
            }
            Part::Wheel { pockets, ball: Some(ball), .. } => {
                let track = pockets.iter().cycle().skip(ball + pockets.len().saturating_sub(3)).take(7);
                let show = |(place, pocket): (usize, &Pocket)| match place {
                    3 => format!("[ {} ]", pocket.number),
                    _ => pocket.number.to_string(),
                };
                vec![track.enumerate().map(show).collect::<Vec<_>>().join("  ")]
            }
            Part::Grid(_) | Part::Print(_) => Vec::new(),
            Part::Notes(notes) => notes.iter().map(|note| self.note(note)).collect(),
            Part::IllustratedNotes(notes) => notes.iter().map(|(note, _)| self.note(note)).collect(),
            Part::Illustration(illustration) => {
                illustration.description.iter().map(|words| self.render(words)).collect()
            }
            Part::LiveMap(map) => {
                let pieces = map.summary().into_iter().map(|piece| self.render(&piece));
                pieces.filter(|piece| !piece.is_empty()).collect()
            }
            Part::Track { stops, .. } => stops
                .iter()
                .map(|stop| join(&[stop.label.clone(), stop.title.clone(), stop.prize.name.clone()]))
                .collect(),
            Part::Bars(bars) => bars
                .iter()
                .map(|bar| format!("{} {}/{}", self.render(&bar.label), bar.value, bar.full))
                .collect(),
            Part::Badges { caption, badges } => {
                let earned = badges
                    .iter()
                    .filter(|badge| badge.is_earned)
                    .map(|badge| self.render(&badge.symbol.name));
                std::iter::once(self.render(caption)).chain(earned).collect()
            }
        }
    }

    /// Turns a panel into lines of the blue log: the title first, then the parts, and then the buttons' commands.
    pub(crate) fn lines_of(&self, panel: &Panel, now: Moment) -> Vec<String> {
        let mut head = vec![format!("== {} ==", self.render(&panel.title))];
        head.extend(
            panel.countdown.iter().map(|(label, end)| {
                format!("{} {}", self.render(label), self.render(&Text::span(*end - now)))
            }),
        );
        let mut parts = panel.parts.iter().peekable();
        while let Some(figures) = parts.next_if(|part| matches!(part, Part::Figures(_))) {
            head.extend(self.pieces(figures));
        }
        // The title's line has room to spare, and the rows need all the others.
        head.extend(panel.lists().flat_map(|list| self.turns(list)));
        let commands = panel
            .buttons
            .iter()
            .filter(|button| !matches!(button.look, Look::Chip | Look::Cell))
            .map(|button| self.usage(button))
            .collect();
        let groups = std::iter::once(head).chain(parts.map(|part| self.pieces(part))).chain([commands]);
        groups.flat_map(pack_lines).collect()
    }
}

impl Panel {
    /// Returns the entries of the command window that stand for the buttons. A button is left out if it is a cell of a
    /// grid, or if its command is too long for the window.
    pub(crate) fn menu(&self, ticket: u16) -> Vec<UnwordedEntry> {
        let input = |input: &Input| UnwordedBox {
            name: input.label.clone(),
            required: true,
            is_number: matches!(input.entry, Entry::Number { .. }),
            choices: match &input.entry {
                Entry::Choice { options, .. } => typed(options),
                _ => Vec::new(),
            },
        };
        let entry = |button: &Button| UnwordedEntry {
            command: format!("/{} #{ticket}", button.command),
            name: button.label.clone(),
            description: match &button.look {
                Look::Tile(_, note) => note.clone(),
                _ => button.label.clone(),
            },
            boxes: button.inputs.iter().map(input).collect(),
        };
        let mut entries: Vec<_> =
            self.buttons.iter().filter(|button| button.look != Look::Cell).map(entry).collect();
        for list in self.lists() {
            for row in &list.rows {
                entries.extend(row.buttons.iter().map(|button| UnwordedEntry {
                    name: Text::join([&button.label, &row.title], ": "),
                    description: row.lines.first().unwrap_or(&row.title).clone(),
                    ..entry(button)
                }));
            }
            entries.extend(list.turns.iter().map(entry));
        }
        entries.retain(|entry| entry.command.len() <= MenuEntry::LONGEST_COMMAND);
        entries
    }
}

fn typed(options: &[(String, Text)]) -> Vec<String> {
    options.iter().map(|(typed, _)| typed.clone()).collect()
}

/// Packs pieces of text into as few lines of the blue log as possible. A piece that would run off the screen is
/// wrapped.
pub(crate) fn pack_lines(pieces: Vec<String>) -> Vec<String> {
    const WIDTH: usize = 120;
    const BETWEEN: &str = "  |  ";
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.len() + BETWEEN.len() + piece.len() <= WIDTH => line.extend([BETWEEN, &piece]),
            _ => lines.extend(textwrap::wrap(&piece, WIDTH).into_iter().map(String::from)),
        }
    }
    lines
}
