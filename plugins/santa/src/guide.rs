//! The printed guide for a party's host: materials, set-up, answers and prizes.

use devias_world::mini_games::MiniGameDefinition;
use devias_world::panels::{Layout, Note, Panel, Part};
use devias_world::{Text, ToText, text};

use crate::hunt::{Hunt, Puzzle};
use crate::print::{Material, paper_clue, sheet, slips};

fn section(title: Text, lines: impl Into<Vec<Text>>) -> Note {
    Note { title, lines: lines.into(), answer: None }
}

/// Returns the guide. The answers have a sheet of their own, to keep at the Quest Master's table.
pub(crate) fn sheets(game: &MiniGameDefinition, hunt: &Hunt, materials: &[Material]) -> Vec<Panel> {
    vec![overview(game, hunt, materials), set_up(game, hunt), answers(game, hunt)]
}

fn overview(game: &MiniGameDefinition, hunt: &Hunt, materials: &[Material]) -> Panel {
    let mut page = sheet(Layout::Document, text!("santa.guide_overview", game = Text::phrase(&game.name)));
    page.parts.push(Part::Notes(vec![
        section(text!("santa.about"), [text!("santa.about_words", all = hunt.puzzles.len())]),
        section(text!("santa.opening"), [text!("santa.opening_words", story = hunt.story)]),
    ]));
    let printed = |material: &Material| {
        let Material { handout, name, advice } = material;
        vec![name.clone(), handout.sheets.len().to_text(), advice.clone()]
    };
    let bought = [
        vec![text!("santa.supplies"), Text::default(), text!("santa.supplies_advice")],
        vec![text!("santa.prizes"), Text::default(), text!("santa.prizes_advice")],
    ];
    page.parts.push(Part::Table {
        caption: text!("santa.materials"),
        head: vec![text!("santa.material"), text!("santa.sheets"), text!("santa.needed")],
        rows: materials.iter().map(printed).chain(bought).collect(),
    });
    page.parts.push(Part::Notes(vec![section(text!("santa.budget"), [text!("santa.budget_words")])]));
    page
}

fn set_up(game: &MiniGameDefinition, hunt: &Hunt) -> Panel {
    let row = |puzzle: &Puzzle| {
        let mut steps = vec![match puzzle.picture.as_ref().map_or(1, |picture| picture.signs.len()) {
            1 => text!("santa.put_sign_up"),
            count => text!("santa.put_signs_up", count = count),
        }];
        steps.extend(puzzle.picture.as_ref().and_then(|picture| picture.set_up.clone()));
        if !slips(puzzle).is_empty() {
            steps.push(text!("santa.slips_set_up", count = puzzle.marks.len()));
        }
        vec![puzzle.heading(), puzzle.room.clone(), Text::join(steps, " ")]
    };
    let mut by_room: Vec<&Puzzle> = hunt.puzzles.iter().collect();
    by_room.sort_by_key(|puzzle| hunt.puzzles.iter().position(|first| first.room == puzzle.room));
    let mut page = sheet(Layout::Document, text!("santa.guide_set_up", game = Text::phrase(&game.name)));
    page.parts.push(Part::Table {
        caption: text!("santa.room_by_room"),
        head: vec![text!("santa.puzzle"), text!("santa.room"), text!("santa.to_do")],
        rows: by_room.into_iter().map(row).collect(),
    });
    page.parts.push(Part::Notes(vec![
        section(text!("santa.your_table"), [text!("santa.your_table_words")]),
        section(text!("santa.last_look"), [text!("santa.last_look_words")]),
    ]));
    page
}

fn answers(game: &MiniGameDefinition, hunt: &Hunt) -> Panel {
    let row = |puzzle: &Puzzle| {
        let how =
            puzzle.picture.as_ref().map_or_else(|| paper_clue(puzzle), |picture| picture.solution.clone());
        vec![puzzle.heading(), puzzle.shown_answer(), how]
    };
    let all = hunt.puzzles.len();
    let mut page = sheet(Layout::Document, text!("santa.guide", game = Text::phrase(&game.name)));
    page.parts.push(Part::Table {
        caption: text!("santa.keep_secret"),
        head: vec![text!("santa.puzzle"), text!("santa.answer"), text!("santa.solution")],
        rows: hunt.puzzles.iter().map(row).collect(),
    });
    let advice = text!("santa.guide_advice", all = all, partial = hunt.partial_from);
    page.parts.push(Part::Notes(vec![
        section(text!("santa.checking"), [text!("santa.checking_words")]),
        section(text!("santa.prizes"), [advice, text!("santa.prizes_words")]),
    ]));
    page
}
