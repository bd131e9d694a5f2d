//! Roughly how many bytes an output takes in memory. Held output is limited by this, and work is charged by it.

use devias_protocol::{HelperNews, HelperSettings, MenuEntry, PersonalStore, ServerMessage};

use super::outbox::Output;
use crate::kernel::texts::Text;
use crate::kernel::{Button, Entry, PageUpdate, Panel, Part, Unworded, UnwordedEntry};
use crate::kernel::{Illustration, Note, Shape};

/// About the bytes of one text's own words, without its arguments.
const SENTENCE: usize = 60;

fn sum<T>(all: &[T], heap_of: impl Fn(&T) -> usize) -> usize {
    size_of_val(all) + all.iter().map(heap_of).sum::<usize>()
}

fn of_text(text: &Text) -> usize {
    text.heap_size()
}

fn of_menu_entry(entry: &MenuEntry) -> usize {
    let boxes = sum(&entry.boxes, |input| input.name.len() + sum(&input.choices, String::len));
    entry.command.len() + entry.name.len() + entry.description.len() + boxes
}

/// Estimates the bytes that a message holds on the heap. A message with only a few values counts as zero.
fn of_message(message: &ServerMessage) -> usize {
    match message {
        ServerMessage::Menu(entries) => sum(entries, of_menu_entry),
        ServerMessage::Messenger(change) => change.heap_size(),
        ServerMessage::Notice { text, .. } => text.len(),
        ServerMessage::Inventory(items)
        | ServerMessage::WindowItems(items)
        | ServerMessage::ChaosMachineItems(items) => size_of_val(&items[..]),
        ServerMessage::Characters { characters, .. } => size_of_val(&characters[..]),
        ServerMessage::PlayersAppear(players) => size_of_val(&players[..]),
        ServerMessage::MonstersAppear(monsters) => size_of_val(&monsters[..]),
        ServerMessage::DropsAppear(drops) => size_of_val(&drops[..]),
        ServerMessage::Disappear(ids) => size_of_val(&ids[..]),
        ServerMessage::DropsDisappear(ids) => size_of_val(&ids[..]),
        ServerMessage::PersonalStore(PersonalStore::Titles(titles)) => size_of_val(&titles[..]),
        ServerMessage::PersonalStore(
            PersonalStore::Goods(goods)
            | PersonalStore::GoodsChanged(goods)
            | PersonalStore::OwnPrices(goods),
        ) => size_of_val(&**goods) + size_of_val(&goods.items[..]),
        ServerMessage::Party(members) => size_of_val(&members[..]),
        ServerMessage::Guild(news) => news.heap_size(),
        ServerMessage::Helper(HelperNews::Settings(_)) => HelperSettings::BYTES,
        ServerMessage::Gens(devias_protocol::GensNews::Marks(marks)) => size_of_val(&marks[..]),
        ServerMessage::Other(packet) => packet.len(),
        _ => 0,
    }
}

fn of_note(note: &Note) -> usize {
    of_text(&note.title) + sum(&note.lines, of_text)
}

fn of_illustration(illustration: &Illustration) -> usize {
    let shapes = sum(&illustration.shapes, |shape| match shape {
        Shape::Line { points, .. } | Shape::Polygon { points, .. } => size_of_val(&points[..]),
        Shape::Label { text, .. } => of_text(text),
        Shape::Circle { .. } => 0,
    });
    shapes + illustration.description.as_ref().map_or(0, of_text)
}

fn of_part(part: &Part) -> usize {
    match part {
        Part::Line(text) | Part::Headline(text, _) | Part::Print(text) => of_text(text),
        Part::Outcome(outcome) => sum(&outcome.lines, of_text),
        Part::List(list) => sum(&list.rows, |row| {
            of_text(&row.title) + sum(&row.lines, of_text) + sum(&row.buttons, of_button)
        }),
        Part::Figures(figures) => sum(figures, |(label, value)| of_text(label) + of_text(value)),
        Part::Table { head, rows, .. } => sum(head, of_text) + sum(rows, |row| sum(row, of_text)),
        Part::Hands(hands) => sum(hands, |hand| of_text(&hand.label) + hand.cards.len()),
        Part::Reels { shown, strip, .. } => size_of_val(&shown[..]) + size_of_val(&strip[..]),
        Part::Wheel { pockets, .. } => size_of_val(&pockets[..]),
        Part::LiveMap(map) => size_of_val(&map.pieces[..]) + sum(&map.party, |member| of_text(&member.note)),
        Part::Track { stops, .. } => sum(stops, |stop| of_text(&stop.prize.name)),
        Part::Bars(bars) => sum(bars, |bar| of_text(&bar.label)),
        Part::Notes(notes) => sum(notes, of_note),
        Part::IllustratedNotes(notes) => sum(notes, |(note, illustration)| {
            of_note(note) + illustration.as_ref().map_or(0, of_illustration)
        }),
        Part::Illustration(illustration) => of_illustration(illustration),
        Part::Grid(grid) => sum(&grid.cells, |cell| {
            cell.label.len() + cell.mark.as_ref().map_or(0, |mark| of_text(&mark.name))
        }),
        Part::Badges { badges, .. } => sum(badges, |badge| of_text(&badge.note)),
    }
}

fn of_button(button: &Button) -> usize {
    let inputs = sum(&button.inputs, |input| match &input.entry {
        Entry::Choice { options, .. } => sum(options, |(typed, shown)| typed.len() + of_text(shown)),
        Entry::Number { .. } | Entry::Words | Entry::Time => 0,
    });
    of_text(&button.label) + button.command.len() + inputs
}

/// Estimates the bytes that a panel takes, with its parts and buttons.
pub(crate) fn of_panel(panel: &Panel) -> usize {
    size_of::<Panel>()
        + sum(&panel.parts, of_part)
        + sum(&panel.details, of_part)
        + sum(&panel.buttons, of_button)
}

fn of_unworded_entry(entry: &UnwordedEntry) -> usize {
    let boxes = sum(&entry.boxes, |input| of_text(&input.name) + sum(&input.choices, String::len));
    entry.command.len() + of_text(&entry.name) + of_text(&entry.description) + boxes
}

/// Estimates the bytes that an unworded message holds on the heap.
pub(crate) fn of_unworded(message: &Unworded) -> usize {
    match message {
        Unworded::Notice(_, text)
        | Unworded::LongNotice(text)
        | Unworded::NarrowNotice(text)
        | Unworded::Speech(_, text) => of_text(text),
        Unworded::Panel(panel, _) => of_panel(panel),
        Unworded::Menu(entries) => sum(entries, of_unworded_entry),
    }
}

/// Estimates the message's size once it has its words, without looking them up.
pub(crate) fn once_worded(message: &Unworded) -> usize {
    match message {
        // A client is not sent the details, and gets the title and the buttons as a line each.
        Unworded::Panel(panel, _) => sum(&panel.parts, of_part) + (panel.parts.len() + 2) * SENTENCE,
        Unworded::Menu(entries) => of_unworded(message) + entries.len() * SENTENCE,
        _ => of_unworded(message) + SENTENCE,
    }
}

/// Estimates the bytes that an output holds on the heap.
pub(crate) fn of_output(output: &Output) -> usize {
    match output {
        Output::Send { message, .. } => of_message(message),
        Output::Relay(message) => message.heap_size(),
        Output::Page(_, PageUpdate::Drawn { panel, .. }) => of_panel(panel),
        Output::Page(_, PageUpdate::News(text, _) | PageUpdate::Alert(text, _)) => of_text(text),
        _ => 0,
    }
}
