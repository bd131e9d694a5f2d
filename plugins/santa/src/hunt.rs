//! What a `[[game]]` of this kind says, and the checks on its puzzles.

use std::time::Duration;

use devias_saucer::Prize;
use devias_world::protocol::{ItemKind, MapId, MonsterKind, Tile};
use devias_world::seed::Record;
use devias_world::{GameData, StandIn, Text, Texts, text};

use crate::pictures::{Colour, Picture, Setting};

/// What a card has room for, and a chat line.
pub(crate) const LONGEST_ANSWER: usize = 60;
const CIPHER: &str = "{cipher}";
const COLOUR: &str = "{colour}";

/// Answers are compared by their letters and digits alone.
pub(crate) fn essence(answer: &str) -> String {
    answer.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Something to find by standing near it, after the ones before.
pub(crate) struct Mark {
    pub tile: Tile,
    pub words: String,
    pub colour: Option<Colour>,
}

impl Mark {
    fn read(record: &Record, data: &GameData) -> Mark {
        let colour = record.optional_as("colour", Colour::CHOICES);
        let words: String = record.get("says");
        let problem = "this has {colour}, and the mark has no `colour`";
        record.require(colour.is_some() || !words.contains(COLOUR), "says", problem, "give it one");
        let name = colour.map(|colour| data.texts.render(&colour.name()).to_lowercase());
        Mark { tile: record.get("at"), words: words.replace(COLOUR, &name.unwrap_or_default()), colour }
    }
}

pub(crate) struct Puzzle {
    /// The puzzle's place in the hunt, counted from 1.
    pub number: usize,
    pub title: String,
    pub room: Text,
    pub host: MonsterKind,
    pub tile: Tile,
    pub clue: String,
    /// What a printed sign says, if that is not the clue.
    pub paper_clue: Option<String>,
    pub answer: String,
    pub marks: Vec<Mark>,
    pub picture: Option<Picture>,
}

/// The answer in capitals, with each letter's place in the alphabet changed.
pub(crate) fn encipher(answer: &str, change: impl Fn(u8) -> u8) -> String {
    let letter = |letter: char| {
        if letter.is_ascii_uppercase() { char::from(b'A' + change(letter as u8 - b'A') % 26) } else { letter }
    };
    answer.to_uppercase().chars().map(letter).collect()
}

/// Checks that a puzzle's `sum`, if it has one, makes its answer.
fn check_sum(record: &Record, answer: &str) {
    let Some(sum) = record.optional::<String>("sum") else { return };
    let is_sum = sum.len() <= 200 && sum.chars().all(|sign| "0123456789+-*/(). ".contains(sign));
    let Some(value) = is_sum.then(|| exmex::eval_str::<f64>(&sum).ok()).flatten() else {
        record.require(false, "sum", "this cannot be worked out", "use numbers, + - * / and brackets");
        return;
    };
    let agrees = answer.parse().is_ok_and(|answer: f64| (answer - value).abs() < 1e-9);
    let problem = format!("this makes {value}, and the answer is {answer}");
    record.require(agrees, "sum", problem, "correct one of them");
}

impl Puzzle {
    /// Returns the title after the puzzle's number.
    pub fn heading(&self) -> Text {
        text!("santa.numbered", number = self.number, title = Text::phrase(&self.title))
    }

    /// Returns the clue, and the words of so many marks.
    pub fn known_after(&self, marks_found: usize) -> impl Iterator<Item = Text> {
        let marks = self.marks.iter().take(marks_found).map(|mark| &mark.words);
        std::iter::once(&self.clue).chain(marks).map(Text::phrase)
    }

    /// Returns the answer for the Quest Master's guide. A colour has the name that the pictures give it.
    pub fn shown_answer(&self) -> Text {
        let colour = Colour::CHOICES.iter().find(|(_, name)| essence(name) == essence(&self.answer));
        colour.map_or_else(|| Text::phrase(&self.answer), |(colour, _)| colour.name())
    }

    /// Returns whether this is the answer, in any of the server's languages.
    pub fn is_solved_by(&self, written: &str, texts: &Texts) -> bool {
        let written = essence(written);
        let answers = [self.answer.as_str().into(), Text::phrase(&self.answer), self.shown_answer()];
        texts
            .all_languages()
            .any(|texts| answers.iter().any(|answer| essence(&texts.render(answer)) == written))
    }

    fn read(record: &Record, number: usize, map: MapId, data: &GameData) -> Puzzle {
        let title: String = record.get("title");
        let clue: String = record.get("clue");
        let answer: String = record.get("answer");
        record.require(
            !essence(&answer).is_empty(),
            "answer",
            "this has no letters or digits",
            "give it some",
        );
        record.require(
            answer.chars().count() <= LONGEST_ANSWER,
            "answer",
            "players could not write so much",
            "keep it to 60 characters",
        );
        let secret = match (record.optional_as("shift", 1..=25u8), record.or_default("mirror")) {
            (None, false) => None,
            (shift, is_mirrored) => Some(encipher(
                &answer,
                |place| if is_mirrored { 25 - place } else { place } + shift.unwrap_or(0),
            )),
        };
        let problem = "a clue has {cipher} if, and only if, its puzzle has `shift` or `mirror`";
        record.require(
            secret.is_some() == clue.contains(CIPHER),
            "clue",
            problem,
            "write {cipher} where the secret text goes",
        );
        check_sum(record, &answer);
        let host = record.get_as("host", data.monsters.npcs());
        let spawn = data.maps.get(map).and_then(|map| map.spawns.iter().find(|spawn| spawn.monster == host));
        record.require(
            spawn.is_some(),
            "host",
            "this NPC does not stand on the hunt's map",
            "add it to the map's `spawns`",
        );
        let marks: Vec<Mark> = record.sections("marks").iter().map(|mark| Mark::read(mark, data)).collect();
        let setting =
            Setting { data, map, title: &title, answer: &answer, secret: secret.as_deref(), marks: &marks };
        let picture =
            record.has("picture").then(|| Picture::read(record.section("picture"), &setting)).flatten();
        let with_secret = |clue: String| clue.replace(CIPHER, secret.as_deref().unwrap_or_default());
        Puzzle {
            number,
            title,
            room: record.get("room"),
            host,
            tile: spawn.map(|spawn| spawn.area.centre()).unwrap_or_default(),
            clue: with_secret(clue),
            paper_clue: record.optional("paper_clue").map(with_secret),
            answer,
            marks,
            picture,
        }
    }
}

pub(crate) struct Hunt {
    pub story: Text,
    pub master: StandIn,
    pub arrival: Tile,
    pub invitation: Option<ItemKind>,
    /// The NPC who takes players home, and where that is.
    pub coachman: MonsterKind,
    pub home: (MapId, Tile),
    pub check_interval: Duration,
    pub prize: Prize,
    pub partial_prize: Prize,
    pub partial_from: usize,
    pub puzzles: Vec<Puzzle>,
}

impl Hunt {
    pub fn read(record: &Record, data: &GameData) -> Hunt {
        let master = StandIn::read(&record.section("quest_master"), data);
        let home = record.section("way_home");
        let mut puzzles: Vec<Puzzle> = Vec::new();
        for section in record.sections("puzzle") {
            let puzzle = Puzzle::read(&section, puzzles.len() + 1, master.map, data);
            section.require_new(
                puzzles.iter().all(|other| other.title != puzzle.title),
                "title",
                &puzzle.title,
            );
            puzzles.push(puzzle);
        }
        record.require(
            (1..=30).contains(&puzzles.len()),
            "puzzle",
            "a hunt has 1 to 30 puzzles",
            "add or remove a [[game.puzzle]]",
        );
        Hunt {
            story: record.get("story"),
            master,
            arrival: record.get("arrival"),
            invitation: record.optional_as("invitation", &data.items),
            coachman: home.get_as("npc", data.monsters.npcs()),
            home: (home.get_as("map", &data.maps), home.get("at")),
            check_interval: record.interval("check_interval"),
            prize: Prize::read(&record.section("prize"), data),
            partial_prize: Prize::read(&record.section("partial_prize"), data),
            partial_from: record.get_as("partial_from", 1..=30u8).into(),
            puzzles,
        }
    }
}
