//! What can be wrong with a text's words.

use super::language::Plurals;
use super::template::{Piece, fixed_words, pieces, placeholders};
use super::words::Texts;
use crate::seed::{Complaint, Record};

/// Fails if a template cannot be filled in. `known` are the names of the arguments that its key gets.
pub(super) fn check_placeholders(template: &str, known: &[&str], plurals: &Plurals) -> Result<(), Complaint> {
    for placeholder in placeholders(template) {
        let name = placeholder.name();
        if !known.contains(&name) {
            return Err(Complaint::unknown("placeholder", name, known.iter().copied(), "remove it"));
        }
        if !placeholder.is_plural() {
            continue;
        }
        let needed = plurals.examples();
        if placeholder.forms().count() != needed.len() {
            return Err(Complaint::new(
                format!("{{{}}} does not have this language's number of plural forms", placeholder.0),
                format!("give it {}, as they are used for {}", needed.len(), needed.join(", ")),
            ));
        }
    }
    Ok(())
}

/// Complains of a brace without its partner, unless the original has one too.
pub(super) fn check_braces(template: &str, original: &str) -> Result<(), Complaint> {
    let has_lone_brace = |template| fixed_words(template).any(|words| words.contains(['{', '}']));
    if has_lone_brace(template) && !has_lone_brace(original) {
        return Err(Complaint::new("a brace has no partner", "write a placeholder like {name}"));
    }
    Ok(())
}

/// Complains of a value that the original shows and the template does not.
pub(super) fn check_nothing_is_left_out(template: &str, original: &str) -> Result<(), Complaint> {
    let mut shown = placeholders(original).filter(|placeholder| !placeholder.is_plural());
    match shown.find(|shown| placeholders(template).all(|own| own.0 != shown.0)) {
        Some(lost) => Err(Complaint::new(
            format!("the placeholder {{{}}} is left out", lost.0),
            "put it in, unless players need not see it",
        )),
        None => Ok(()),
    }
}

/// How much a game client can show in one place.
#[derive(Clone, Copy)]
struct Room {
    place: &'static str,
    most: usize,
    /// A field of a packet holds bytes, of which MuMain needs two for a letter with an accent.
    is_in_bytes: bool,
}

/// The blue log does not wrap a line, which leaves the screen after about 135 characters.
const LINE: Room = Room { place: "a line of the client's log", most: 130, is_in_bytes: false };
/// The log shows six lines, and a long text is wrapped at 120 characters.
const LOG: Room = Room { place: "the client's log", most: 6 * 120, is_in_bytes: false };
const BUBBLE: Room =
    Room { place: "an NPC's bubble", most: devias_protocol::ChatLine::MAX, is_in_bytes: true };
const BUTTON: Room = Room { place: "a button of MuMain's command window", most: 48, is_in_bytes: true };
const BOX: Room = Room { place: "the name of a box in MuMain's command window", most: 32, is_in_bytes: true };

impl Room {
    /// A placeholder counts as much as the longest name of a character.
    const PLACEHOLDER: usize = devias_protocol::Name::MAX;

    fn length_of(self, template: &str) -> usize {
        let length = |words: &str| if self.is_in_bytes { words.len() } else { words.chars().count() };
        let of_piece = |piece| match piece {
            Piece::Words(words) => length(words),
            Piece::Placeholder(placeholder) => {
                placeholder.forms().map(length).max().unwrap_or(Room::PLACEHOLDER)
            }
        };
        pieces(template).map(of_piece).sum()
    }
}

/// The table `[places]` of `languages.toml`: patterns of keys, and the room that their texts have, if it is limited.
pub(super) struct Places(Vec<(String, Option<Room>)>);

impl Places {
    pub fn read(record: &Record) -> Places {
        let rooms = [("bubble", Some(BUBBLE)), ("button", Some(BUTTON)), ("box", Some(BOX)), ("page", None)];
        let mut places = Vec::new();
        for (key, room) in rooms {
            places.extend(record.list::<String>(key).into_iter().map(|pattern| (pattern, room)));
        }
        Places(places)
    }

    fn room_of(&self, key: &str, original: &str) -> Option<Room> {
        let fits = |pattern: &str| match pattern.split_once('*') {
            Some((start, end)) => key.starts_with(start) && key.ends_with(end),
            None => key == pattern,
        };
        match self.0.iter().find(|(pattern, _)| fits(pattern)) {
            Some((_, room)) => *room,
            None if key.ends_with(Texts::ON_PAGE) => None,
            // A text that was written longer than a line is one of those that are wrapped.
            None if LINE.length_of(original) > LINE.most => Some(LOG),
            None => Some(LINE),
        }
    }

    /// Fails if a game client cannot show all of the template. `key` is such as `core.too_far`.
    pub fn check_length(&self, key: &str, template: &str, original: &str) -> Result<(), Complaint> {
        let Some(room) = self.room_of(key, original) else { return Ok(()) };
        let length = room.length_of(template);
        if length <= room.most {
            return Ok(());
        }
        let unit = if room.is_in_bytes { "bytes" } else { "characters" };
        Err(Complaint::new(
            format!("this text is too long for {}, with {length} {unit}", room.place),
            format!("shorten it to {}, where a placeholder counts as {}", room.most, Room::PLACEHOLDER),
        ))
    }
}
