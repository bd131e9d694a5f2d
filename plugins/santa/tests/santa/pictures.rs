//! The puzzles' pictures, on the site, in a game client and on paper.

use devias_world::Game;
use devias_world::panels::{Entry, Illustration, Panel, Part, Shape};

use crate::*;

fn sheets(game: &Game, file: &str) -> Vec<Panel> {
    let handouts = game.handouts().into_iter();
    handouts
        .filter(|handout| handout.name == format!("santa-{file}"))
        .flat_map(|handout| handout.sheets)
        .collect()
}

/// Returns a panel's illustrations, without its decorations.
fn illustrations(panel: &Panel) -> Vec<Illustration> {
    let of_part = |part: &Part| match part {
        Part::Illustration(illustration) => vec![illustration.clone()],
        Part::IllustratedNotes(notes) => notes.iter().filter_map(|(_, drawn)| drawn.clone()).collect(),
        _ => Vec::new(),
    };
    let all = panel.parts.iter().chain(&panel.details).flat_map(of_part);
    all.filter(|illustration| illustration.description.is_some()).collect()
}

fn labels(game: &Game, illustration: &Illustration) -> Vec<String> {
    let words = |shape: &Shape| match shape {
        Shape::Label { text, .. } => Some(game.data.texts.render(text)),
        _ => None,
    };
    illustration.shapes.iter().filter_map(words).collect()
}

/// Returns all that can be read on a file's sheets.
fn printed_words(game: &Game, file: &str) -> String {
    let mut words = Vec::new();
    for sheet in sheets(game, file) {
        let mut texts = vec![&sheet.title];
        for part in &sheet.parts {
            match part {
                Part::Line(text) | Part::Headline(text, _) => texts.push(text),
                Part::Table { rows, .. } => texts.extend(rows.iter().flatten()),
                Part::Notes(notes) => texts.extend(notes.iter().flat_map(|note| &note.lines)),
                Part::IllustratedNotes(notes) => texts.extend(notes.iter().flat_map(|(note, _)| &note.lines)),
                _ => {}
            }
        }
        words.extend(texts.into_iter().map(|text| game.data.texts.render(text)));
        words.extend(illustrations(&sheet).iter().flat_map(|illustration| labels(game, illustration)));
    }
    words.join("\n")
}

fn edited(edits: &[(&str, &str)]) -> GameSource {
    source(&edits.iter().map(|(from, to)| (FILE, *from, *to)).collect::<Vec<_>>())
}

#[test]
fn a_game_client_is_told_all_that_each_picture_shows() {
    let (mut kit, ann) = guest();
    solve(&mut kit, ann, 1..=8);
    for (number, words) in (1..).zip([
        "bottles: 4, 2, 3. Each bottle needs 3 gears",
        "tree + tree + tree = 15; tree + bell + bell = 11; bell + star = 5. What is tree + star?",
        "A for Z, B for Y, and so on: XLLPRVH ZIV ORUV",
        "TBOUB",
        "From C2, go 2 north, 4 east, 3 north, 1 west, 1 south. The chart has: A2 Taurus",
        "the first is at 212,8",
        "Red, Gold, Silver, Red, Gold, Silver, Red, Gold.",
        "Count each little Santa, and call the number N. What is (N * 2 + N) / 2?",
    ]) {
        kit.received(ann);
        let told = notices(&kit.say(ann, &format!("/santa clue {number}"))).replace('\n', " ");
        assert!(told.contains(words), "{told}");
    }
}

#[test]
fn the_site_shows_the_open_puzzles_first_and_only_the_snowflakes_that_were_found() {
    let game = source(&[]).load().unwrap();
    let (mut kit, ann) = guest();
    let page = kit.browse("Ann", PANEL);
    assert_eq!(illustrations(&kit.panel(page)), []);
    stand(&mut kit, ann, STATIONS[1].0);
    kit.press(page, "santa answer", "2 7");
    // The last of these is the helper of an earlier puzzle.
    for place in ["216 20", "212 10", "207 10"] {
        stand(&mut kit, ann, place);
    }
    let panel = kit.panel(page);
    let Entry::Choice { options, usual } = &panel.buttons[0].inputs[0].entry else { panic!("{panel:?}") };
    assert_eq!(options[*usual].0, "6");
    let shown = illustrations(&kit.panel(page));
    assert_eq!(labels(&game, &shown[0]), ["No. 1: Blue", "?", "No. 2", "?", "No. 3"]);
    assert_eq!(shown.last(), illustrations(&sheets(&game, "signs")[1]).first());
}

#[test]
fn a_changed_puzzle_gets_a_new_picture_and_the_others_keep_theirs() {
    let signs = |edits: &[(&str, &str)]| {
        let sheets = sheets(&edited(edits).load().unwrap(), "signs");
        sheets.iter().map(|sheet| illustrations(sheet)[0].shapes.clone()).collect::<Vec<_>>()
    };
    let before = signs(&[]);
    let after = signs(&[
        ("tree + star\"", "tree * star - 3\""),
        ("Cookies Are Life", "Let it snow!"),
        ("answer = \"Ursa Minor\"", "answer = \"The Sleigh\""),
        ("name = \"Ursa Minor\"", "name = \"The Sleigh\""),
        (
            "row = [\"red\", \"gold\", \"silver\",",
            "row = [\"green\", \"red\", \"gold\", \"silver\", \"green\",",
        ),
        ("\"silver\", \"red\", \"gold\"] }", "\"silver\", \"green\", \"red\", \"gold\"] }"),
    ]);
    let is_changed: Vec<bool> = before.iter().zip(&after).map(|(before, after)| before != after).collect();
    // The third and the fourth sign are the message and its key.
    assert_eq!(is_changed, [false, true, true, false, false, true, false, true, false]);
}

#[test]
fn a_picture_that_disagrees_with_its_answer_or_has_none_is_named() {
    for (from, to, words) in [
        ("[4, 2, 3]", "[4, 2, 4]", "\"The Inventor's Calculation\" gives 30, and the answer is 27"),
        ("[4, 2, 3]", "[]", "1 to 5 shelves"),
        ("bell + star = 5", "bell + star = 6", "\"The Tracking Code\" gives 8, and the answer is 7"),
        ("tree = 15", "tree = 16", "no whole number from 0 to 100 solves sum 1"),
        ("tree + tree + tree = 15", "tree - tree = 0", "more than one number solves sum 1"),
        ("tree + tree + tree = 15", "tree + gift = 15", "sum 1 has more than one unknown symbol"),
        ("star = 5\"", "star = 5\", \"star = 9\"", "sum 4 contradicts the others"),
        ("star = 5", "star", "does not end in = and a whole number"),
        ("tree + star\"", "tree + gift\"", "nothing tells what one of these symbols stands for"),
        ("tree + star\"", "star - tree\"", "a fraction, or less than zero"),
        ("tree + star\"", "tree / 0\"", "a fraction, or less than zero"),
        ("tree + star\"", "tree + stra\"", "did you mean \"star\""),
        ("tree + star\"", "(tree +\"", "cannot be worked out"),
        ("Cookies Are Life", "Cookies 4 Life", "has no rune"),
        ("kind = \"runes\"", "kind = \"envelope\"", "this puzzle has neither"),
        ("kind = \"chart\"", "kind = \"chrat\"", "did you mean \"chart\""),
        ("\"1 west\"", "\"4 west\"", "\"The Christmas Star\" gives Orion, and the answer is Ursa Minor"),
        ("\"1 west\"", "\"2 west\"", "ends at E6, where there is no constellation"),
        ("\"3 north\"", "\"4 north\"", "leaves the chart"),
        ("\"G1\"", "\"H1\"", "H1 is off the chart"),
        ("\"G1\"", "\"F6\"", "F6 has two constellations"),
        ("\"G7\"", "\"Z7\"", "not a square of a chart"),
        ("colour = \"silver\"", "colour = \"gold\"", "\"The Inspector's Secret\" gives Gold"),
        ("\"red\", \"gold\"] }", "\"red\"] }", "\"The Ornament Pattern\" gives Gold"),
        ("\"red\", \"gold\"] }", "\"red\", \"blue\"] }", "does not repeat"),
        ("npcs = \"Little Santa\"", "npcs = \"Little Santa B\"", "\"The Christmas Calculation\" gives 3"),
        ("npcs = \"Little Santa\"", "npcs = \"Reindeer\"", "has 0 NPCs"),
    ] {
        let error = edited(&[(from, to)]).load().map(drop).expect_err(to).to_string();
        assert!(error.starts_with("1 mistake") && error.contains(words), "{to}: {error}");
    }
}

#[test]
fn no_two_letters_share_a_rune_and_a_long_hunt_gets_more_cards() {
    let head = FIRST_RELEASE.split("[[game.puzzle]]").next().unwrap();
    let puzzle = |letter: char| {
        let keys =
            "room = 'Hall'\nhost = 'Little Santa Red'\nclue = 'Read it.'\npicture = { kind = 'runes' }";
        format!("[[game.puzzle]]\ntitle = '{letter}'\nanswer = '{letter}'\n{keys}\n")
    };
    let game = with_file(&format!("{head}{}", ('A'..='Z').map(puzzle).collect::<String>())).load().unwrap();
    let signs = sheets(&game, "signs");
    let runes: Vec<_> = signs.iter().step_by(2).map(|sign| illustrations(sign)[0].shapes.clone()).collect();
    assert_eq!(runes.len(), 26);
    for (place, rune) in runes.iter().enumerate() {
        assert!(!runes[..place].contains(rune), "letter {place}");
    }
    assert_eq!(sheets(&game, "quest-card").len(), 4);
}

#[test]
fn there_is_a_figure_to_put_up_for_each_that_is_counted() {
    let count = |edits: &[(&str, &str)]| {
        let words = printed_words(&edited(edits).load().unwrap(), "cut-outs");
        words.lines().filter(|line| *line == "The Christmas Calculation").count()
    };
    assert_eq!(count(&[]), 8);
    assert_eq!(
        count(&[("\"Little Santa\"", "\"Little Santa B\""), ("answer = \"12\"", "answer = \"3\"")]),
        2
    );
}

#[test]
fn no_sheet_has_a_tile_or_a_command_also_with_the_first_releases_file() {
    for source in [source(&[]), with_file(FIRST_RELEASE)] {
        let game = source.load().unwrap();
        let files = ["quest-card", "signs", "poster", "cut-outs", "guide"];
        let words = files.map(|file| printed_words(&game, file)).join("\n");
        let is_tile =
            |three: &[u8]| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit();
        assert!(!words.as_bytes().windows(3).any(is_tile) && !words.contains("/santa"), "{words}");
        assert!(!words.contains("santa.") && !words.contains('{'), "a text has no words: {words}");
        assert!(printed_words(&game, "cut-outs").to_lowercase().contains("silver"));
    }
}

#[test]
fn the_first_releases_file_is_played_without_pictures() {
    let mut kit = Kit::new(with_file(FIRST_RELEASE).load().unwrap());
    let ann = kit.join("Ann");
    assert!(stand(&mut kit, ann, "225 12").contains("What is XLLPRVH ZIV ORUV?"));
    solve(&mut kit, ann, 1..=8);
    kit.expect(ann, "/santa check", "All 8");
}
