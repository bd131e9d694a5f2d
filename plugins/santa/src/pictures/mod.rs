//! The pictures of puzzles. Each kind reads its keys, works the puzzle out, and draws it.

mod canvas;
mod chart;
mod ciphers;
mod colours;
mod constellations;
mod cut_outs;
mod formula;
mod motifs;
mod ornaments;
mod shelves;
mod snowflakes;
mod sums;

pub(crate) use colours::Colour;
pub(crate) use motifs::{Motif, emblem, garland};

use devias_world::panels::Illustration;
use devias_world::protocol::MapId;
use devias_world::seed::Record;
use devias_world::{GameData, Text};

use crate::hunt::{Mark, essence};

/// What a picture knows of its puzzle.
pub(crate) struct Setting<'a> {
    pub data: &'a GameData,
    pub map: MapId,
    pub title: &'a str,
    pub answer: &'a str,
    /// The answer after `shift` or `mirror`, if the puzzle has either.
    pub secret: Option<&'a str>,
    pub marks: &'a [Mark],
}

/// All that is drawn for one puzzle, on the site and on paper.
pub(crate) struct Picture {
    /// What a player sees at first, and then after each mark that changes the picture.
    stages: Vec<Illustration>,
    /// An illustration for each sign.
    pub signs: Vec<Illustration>,
    /// Whether the sign is also printed as a poster.
    pub is_poster: bool,
    /// Whether the puzzle's marks are among the things to cut out.
    pub shows_marks: bool,
    /// An illustration for each sheet of things that the party's host cuts out.
    pub cut_outs: Vec<Illustration>,
    /// Stands for the puzzle on the printed card.
    pub emblem: Motif,
    /// What the party's host does, apart from putting the signs up.
    pub set_up: Option<Text>,
    /// How the answer is found, for the guide.
    pub solution: Text,
    /// The answer that follows from the picture.
    answer: String,
}

/// Reads the keys of one kind of picture. It returns `None` after it has noted a mistake.
type Reader = fn(&Record, &Setting) -> Option<Picture>;

const KINDS: [(Reader, &str); 8] = [
    (shelves::read, "shelves"),
    (sums::read_equations, "equations"),
    (sums::read_count, "count"),
    (ciphers::read_runes, "runes"),
    (ciphers::read_envelope, "envelope"),
    (chart::read, "chart"),
    (snowflakes::read, "snowflakes"),
    (ornaments::read, "ornaments"),
];

impl Picture {
    /// Creates a picture that is the same on the site and on its one sign.
    fn new(illustration: Illustration, emblem: Motif, answer: impl ToString, solution: Text) -> Picture {
        Picture {
            stages: vec![illustration.clone()],
            signs: vec![illustration],
            is_poster: false,
            shows_marks: false,
            cut_outs: Vec::new(),
            emblem,
            set_up: None,
            solution,
            answer: answer.to_string(),
        }
    }

    /// Reads a puzzle's `picture`, and checks it against the puzzle's answer.
    pub fn read(record: Record, setting: &Setting) -> Option<Picture> {
        let Some(read) = record.optional_as("kind", KINDS) else {
            record.require(false, "kind", "the picture has no kind", "give it one, such as kind = \"chart\"");
            record.skip();
            return None;
        };
        let picture = read(&record, setting)?;
        let Setting { title, answer, .. } = setting;
        // An answer without letters or digits has its own finding.
        let agrees = essence(answer).is_empty() || essence(answer) == essence(&picture.answer);
        let problem =
            format!("the picture of \"{title}\" gives {}, and the answer is {answer}", picture.answer);
        record.require(agrees, "kind", problem, "correct one of them");
        Some(picture)
    }

    /// Returns what a player sees who has found so many of the puzzle's marks.
    pub fn after(&self, marks_found: usize) -> &Illustration {
        &self.stages[marks_found.min(self.stages.len() - 1)]
    }
}
