//! What a party's host prints, to play a hunt in real rooms. Nothing here speaks of the game's map or its commands.

use devias_world::mini_games::MiniGameDefinition;
use devias_world::panels::{Handout, Illustration, Layout, Note, Panel, Part, Tone};
use devias_world::{GameData, Text, text};

use crate::guide;
use crate::hunt::{Hunt, Puzzle};
use crate::pictures::{emblem, garland};

/// So many puzzles fit on one side of a card.
const ON_A_CARD: usize = 8;
/// So many marks without a picture fit on a sheet.
const MARKS_ON_A_SHEET: usize = 6;

/// One file, and what the guide's list of materials says about it.
pub(crate) struct Material {
    pub handout: Handout,
    pub name: Text,
    pub advice: Text,
}

pub(crate) fn handouts(data: &GameData) -> Vec<Handout> {
    let mut handouts = Vec::new();
    for (game, hunt) in data.mini_games_of::<Hunt>() {
        let material = |file: &str, name, advice, sheets| Material {
            handout: Handout { name: format!("{}-{file}", game.id), sheets },
            name,
            advice,
        };
        let mut materials = vec![
            material("quest-card", text!("santa.cards"), text!("santa.cards_advice"), card(game, hunt)),
            material("signs", text!("santa.signs"), text!("santa.signs_advice"), signs(hunt)),
            material("poster", text!("santa.poster"), text!("santa.poster_advice"), posters(hunt)),
            material("cut-outs", text!("santa.cut_outs"), text!("santa.cut_outs_advice"), cut_outs(hunt)),
        ];
        materials.retain(|material| !material.handout.sheets.is_empty());
        handouts.push(Handout {
            name: format!("{}-guide", game.id),
            sheets: guide::sheets(game, hunt, &materials),
        });
        handouts.extend(materials.into_iter().map(|material| material.handout));
    }
    handouts
}

/// Creates a sheet with a garland below its title.
pub(crate) fn sheet(layout: Layout, title: Text) -> Panel {
    let mut panel = Panel::new(title);
    panel.layout = layout;
    panel.parts.push(Part::Illustration(garland()));
    panel
}

fn field(title: Text, lines: Vec<Text>) -> Note {
    Note { title, lines, answer: Some(Text::default()) }
}

fn card(game: &MiniGameDefinition, hunt: &Hunt) -> Vec<Panel> {
    let box_of = |puzzle: &Puzzle| {
        let motif = puzzle.picture.as_ref().map(|picture| picture.emblem).unwrap_or_default();
        (field(puzzle.heading(), vec![puzzle.room.clone()]), Some(emblem(motif)))
    };
    let side = |puzzles: &[Puzzle]| {
        let mut card = sheet(Layout::Card, Text::phrase(&game.name));
        card.line(hunt.story.clone());
        card.parts.push(Part::Notes(vec![field(text!("santa.name"), Vec::new())]));
        card.parts.push(Part::IllustratedNotes(puzzles.iter().map(box_of).collect()));
        card.line(text!("santa.hand_in"));
        card
    };
    hunt.puzzles.chunks(ON_A_CARD).map(side).collect()
}

/// Returns a clue or a mark's words with "hiding place 2" and the like in place of the tiles of the puzzle's marks.
fn without_tiles(words: &str, puzzle: &Puzzle) -> Text {
    // Only a whole phrase can be translated.
    if puzzle.marks.iter().all(|mark| !words.contains(&mark.tile.to_string())) {
        return Text::phrase(words);
    }
    let word = |word: &str| {
        let core = word.trim_matches(|letter: char| letter.is_ascii_punctuation());
        let place = puzzle.marks.iter().position(|mark| mark.tile.to_string() == core);
        match place.zip(word.split_once(core)) {
            Some((place, (before, after))) => {
                Text::join([before.into(), text!("santa.hiding_place", number = place + 1), after.into()], "")
            }
            None => word.into(),
        }
    };
    Text::join(words.split_whitespace().map(word), " ")
}

pub(crate) fn paper_clue(puzzle: &Puzzle) -> Text {
    without_tiles(puzzle.paper_clue.as_ref().unwrap_or(&puzzle.clue), puzzle)
}

fn sign(layout: Layout, puzzle: &Puzzle, illustration: Option<&Illustration>) -> Panel {
    let mut sign = sheet(layout, puzzle.heading());
    sign.parts.push(Part::Headline(paper_clue(puzzle), Tone::Plain));
    sign.parts.extend(illustration.cloned().map(Part::Illustration));
    sign.line(text!("santa.sign_footer", room = puzzle.room, number = puzzle.number));
    sign
}

fn signs(hunt: &Hunt) -> Vec<Panel> {
    let mut signs = Vec::new();
    for puzzle in &hunt.puzzles {
        match &puzzle.picture {
            Some(picture) => {
                signs.extend(picture.signs.iter().map(|one| sign(Layout::Sign, puzzle, Some(one))))
            }
            None => signs.push(sign(Layout::Sign, puzzle, None)),
        }
    }
    signs
}

fn posters(hunt: &Hunt) -> Vec<Panel> {
    let poster = |puzzle: &Puzzle| {
        let picture = puzzle.picture.as_ref().filter(|picture| picture.is_poster)?;
        Some(sign(Layout::Poster, puzzle, picture.signs.first()))
    };
    hunt.puzzles.iter().filter_map(poster).collect()
}

/// Returns a slip of paper for each mark that the puzzle's picture does not draw.
pub(crate) fn slips(puzzle: &Puzzle) -> Vec<Note> {
    if puzzle.picture.as_ref().is_some_and(|picture| picture.shows_marks) {
        return Vec::new();
    }
    let slip = |(place, words): (usize, &String)| Note {
        title: text!(
            "santa.slip",
            title = Text::phrase(&puzzle.title),
            place = text!("santa.hiding_place", number = place + 1)
        ),
        lines: vec![without_tiles(words, puzzle)],
        answer: None,
    };
    puzzle.marks.iter().map(|mark| &mark.words).enumerate().map(slip).collect()
}

fn cut_outs(hunt: &Hunt) -> Vec<Panel> {
    let mut sheets = Vec::new();
    for puzzle in &hunt.puzzles {
        let drawn =
            puzzle.picture.iter().flat_map(|picture| &picture.cut_outs).cloned().map(Part::Illustration);
        let slips = slips(puzzle);
        for part in drawn.chain(slips.chunks(MARKS_ON_A_SHEET).map(|slips| Part::Notes(slips.to_vec()))) {
            let mut sheet = sheet(Layout::CutOuts, puzzle.heading());
            sheet.line(text!("santa.cut_along", room = puzzle.room));
            sheet.parts.push(part);
            sheets.push(sheet);
        }
    }
    sheets
}
