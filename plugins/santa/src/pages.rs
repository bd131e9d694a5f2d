//! The quest card on screen, and the pieces to print.

use devias_world::panels::{Button, Entry, Handout, Look, Note, Panel, Part, Tone, Visitor};
use devias_world::{GameData, Text, World, text};

use crate::card::{Credit, Guest};
use crate::hunt::{Hunt, Puzzle};

fn note(place: usize, puzzle: &Puzzle, lines: impl IntoIterator<Item = Text>, answer: Text) -> Note {
    Note {
        title: text!("santa.numbered", number = place + 1, title = puzzle.title),
        lines: std::iter::once(text!("santa.place", room = puzzle.room, tile = puzzle.tile))
            .chain(lines)
            .collect(),
        answer: Some(answer),
    }
}

pub(crate) fn card(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let guest = Guest::load(world, world.data(), visitor.account)?;
    let mut panel = Panel::new(Text::plain(&guest.definition.name));
    let puzzles = &guest.hunt.puzzles;
    let is_in_client = visitor.player.is_some();
    match guest.card.credit {
        Credit::Full => panel.parts.push(Part::Headline(text!("santa.done_already"), Tone::Good)),
        _ if is_in_client => {}
        _ => panel.parts.extend(
            [Text::plain(&guest.hunt.story), text!("santa.how", tile = guest.hunt.master.tile)]
                .map(Part::Line),
        ),
    }
    let station = |(place, puzzle): (usize, &Puzzle)| {
        let answer = match guest.card.stations.get(&puzzle.title) {
            Some(station) => Text::plain(&station.answer),
            None if is_in_client => text!("santa.at", tile = puzzle.tile),
            None => Text::default(),
        };
        note(place, puzzle, guest.known_of(place).unwrap_or(vec![text!("santa.not_visited")]), answer)
    };
    panel.parts.push(Part::Notes(puzzles.iter().enumerate().map(station).collect()));
    let visited =
        puzzles.iter().zip(1..).filter(|(puzzle, _)| guest.card.stations.contains_key(&puzzle.title));
    let options: Vec<_> = visited
        .map(|(puzzle, number): (_, u8)| {
            (number.to_string(), text!("santa.numbered", number = number, title = puzzle.title))
        })
        .collect();
    if !options.is_empty() && guest.card.credit != Credit::Full {
        let button = Button::new(text!("santa.write"), "santa answer")
            .with(text!("santa.puzzle"), Entry::Choice { options, usual: 0 });
        panel.buttons.push(button.with(text!("santa.answer"), Entry::Words).looking(Look::Main));
    }
    if is_in_client {
        panel.buttons.extend([
            Button::new(text!("santa.help_go"), "santa go"),
            Button::new(text!("santa.help_check"), "santa check"),
        ]);
    }
    Ok(panel)
}

fn sheet(title: Text, parts: impl IntoIterator<Item = Part>) -> Panel {
    let mut panel = Panel::new(title);
    panel.parts.extend(parts);
    panel
}

fn signs(hunt: &Hunt) -> Vec<Panel> {
    let mut signs = Vec::new();
    for (puzzle, number) in hunt.puzzles.iter().zip(1..) {
        for words in std::iter::once(&puzzle.clue).chain(puzzle.marks.iter().map(|mark| &mark.words)) {
            let title = text!("santa.numbered", number = number, title = puzzle.title);
            signs.push(sheet(
                title,
                [Part::Line(Text::plain(&puzzle.room)), Part::Headline(Text::plain(words), Tone::Plain)],
            ));
        }
    }
    signs
}

pub(crate) fn handouts(data: &GameData) -> Vec<Handout> {
    let mut handouts = Vec::new();
    for (game, hunt) in data.mini_games_of::<Hunt>() {
        let puzzles = || hunt.puzzles.iter().enumerate();
        let blank = puzzles().map(|(place, puzzle)| note(place, puzzle, [], Text::default())).collect();
        let solved = puzzles().map(|(place, puzzle)| {
            let marks =
                puzzle.marks.iter().map(|mark| text!("santa.place", room = mark.words, tile = mark.tile));
            note(
                place,
                puzzle,
                std::iter::once(Text::plain(&puzzle.clue)).chain(marks),
                Text::plain(&puzzle.answer),
            )
        });
        let card = sheet(
            Text::plain(&game.name),
            [Part::Line(Text::plain(&hunt.story)), Part::Notes(blank), Part::Line(text!("santa.hand_in"))],
        );
        let advice = text!("santa.guide_advice", all = hunt.puzzles.len(), partial = hunt.partial_from);
        let guide = sheet(
            text!("santa.guide", game = game.name),
            [Part::Line(advice), Part::Notes(solved.collect())],
        );
        let files = [("quest-card", vec![card]), ("guide", vec![guide]), ("signs", signs(hunt))];
        handouts.extend(files.map(|(name, sheets)| Handout { name: format!("{}-{name}", game.id), sheets }));
    }
    handouts
}
