//! The quest card, in a game client and on the site.

use devias_world::panels::{Button, Entry, Illustration, Look, Note, Panel, Part, Visitor};
use devias_world::{Text, World, text};

use crate::PANEL;
use crate::card::{Credit, Guest};
use crate::hunt::Puzzle;

/// How far a player is with one puzzle. The site shows the puzzles in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Heard,
    Answered,
    NotVisited,
}

fn progress(guest: &Guest, puzzle: &Puzzle) -> Progress {
    match guest.card.stations.get(&puzzle.title) {
        None => Progress::NotVisited,
        Some(station) if station.answer.is_empty() => Progress::Heard,
        Some(_) => Progress::Answered,
    }
}

/// Returns the puzzles with the open ones first, in the order in which they were heard. A new clue so never pushes
/// aside the one that the player is working on.
fn in_order<'d>(guest: &Guest<'d>) -> Vec<&'d Puzzle> {
    let mut puzzles: Vec<&Puzzle> = guest.hunt.puzzles.iter().collect();
    puzzles.sort_by_key(|puzzle| {
        let open = guest.card.stations.get(&puzzle.title).filter(|station| station.answer.is_empty());
        (progress(guest, puzzle), open.map(|station| station.heard_after))
    });
    puzzles
}

pub(crate) fn card(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let guest = Guest::load(world, world.data(), visitor.account)?;
    let mut panel = Panel::new(Text::phrase(&guest.definition.name));
    if guest.card.credit == Credit::Full {
        panel.line(text!("santa.done_already"));
    } else {
        panel.buttons.extend(answer_button(&guest));
    }
    if visitor.player.is_some() {
        fill_for_client(&mut panel, &guest);
    } else {
        // The verdict on an earlier season's card says nothing about this one.
        if guest.card.last_check.is_some() {
            panel.parts.extend(world.outcome(visitor.account, PANEL));
        }
        fill_for_site(&mut panel, &guest);
    }
    Ok(panel)
}

/// Returns the button that writes an answer, if the player has heard a clue. It offers the puzzle that stands first.
fn answer_button(guest: &Guest) -> Option<Button> {
    let puzzles = guest.hunt.puzzles.iter();
    let visited: Vec<_> = puzzles.filter(|puzzle| progress(guest, puzzle) != Progress::NotVisited).collect();
    let first = *in_order(guest).first()?;
    let usual = visited.iter().position(|puzzle| puzzle.number == first.number)?;
    let options = visited.iter().map(|puzzle| (puzzle.number.to_string(), puzzle.heading())).collect();
    let button = Button::new(text!("santa.write"), "santa answer")
        .with(text!("santa.puzzle"), Entry::Choice { options, usual })
        .with(text!("santa.answer"), Entry::Words);
    // If the puzzle stayed chosen, the next answer would replace this one.
    Some(button.forgetting_choices().looking(Look::Main))
}

fn fill_for_client(panel: &mut Panel, guest: &Guest) {
    let note = |puzzle: &Puzzle| {
        let answer = match guest.card.stations.get(&puzzle.title) {
            Some(station) => Text::plain(&station.answer),
            None => text!("santa.at", tile = puzzle.tile),
        };
        Note { title: puzzle.heading(), lines: Vec::new(), answer: Some(answer) }
    };
    panel.parts.push(Part::Notes(guest.hunt.puzzles.iter().map(note).collect()));
    panel.buttons.push(Button::new(text!("santa.help_go"), "santa go"));
    panel.buttons.push(Button::new(text!("santa.help_check"), "santa check"));
}

/// The puzzles go below the button, with the open ones first, so that a phone shows the next one beside its box.
fn fill_for_site(panel: &mut Panel, guest: &Guest) {
    let puzzles = in_order(guest);
    if guest.card.credit != Credit::Full {
        panel.parts.extend(next_step(guest, &puzzles).into_iter().map(Part::Line));
    }
    panel.details.push(Part::IllustratedNotes(puzzles.iter().map(|puzzle| note(guest, puzzle)).collect()));
}

fn next_step(guest: &Guest, puzzles: &[&Puzzle]) -> Vec<Text> {
    let at = |stage| puzzles.iter().filter(move |puzzle| progress(guest, puzzle) == stage);
    let master = guest.hunt.master.tile;
    if at(Progress::NotVisited).count() == puzzles.len() {
        return vec![guest.hunt.story.clone(), text!("santa.how", tile = master)];
    }
    let written = text!("santa.progress", written = at(Progress::Answered).count(), all = puzzles.len());
    let step = match at(Progress::NotVisited).next() {
        _ if at(Progress::Heard).next().is_some() => return vec![written],
        Some(puzzle) => text!("santa.next_helper", room = puzzle.room, tile = puzzle.tile),
        None => text!("santa.find_master", tile = master),
    };
    vec![Text::join([written, step], " ")]
}

fn note(guest: &Guest, puzzle: &Puzzle) -> (Note, Option<Illustration>) {
    let place = text!("santa.place", room = puzzle.room, tile = puzzle.tile);
    let Some(station) = guest.card.stations.get(&puzzle.title) else {
        return (
            Note { title: puzzle.heading(), lines: vec![place, text!("santa.not_visited")], answer: None },
            None,
        );
    };
    let lines = std::iter::once(place).chain(puzzle.known_after(station.marks_found)).collect();
    let note = Note { title: puzzle.heading(), lines, answer: Some(Text::plain(&station.answer)) };
    (note, puzzle.picture.as_ref().map(|picture| picture.after(station.marks_found).clone()))
}
