//! Turning a text into words.

use std::sync::Arc;
use std::time::Duration;

use jiff::civil::DateTime;

use super::catalogue::{Book, Catalogue, Names};
use super::language::Language;
use super::template::{Piece, Placeholder, fixed_words, pieces};
use super::{Content, Keyed, Text};
use crate::seed::Seed;
use crate::text;

/// The words of all texts in one language, and the way to those of the others. A clone is cheap.
///
/// The one in [`GameData`](crate::GameData) is English. [`in_language`](Self::in_language) gives a reader's.
#[derive(Debug, Clone)]
pub struct Texts {
    catalogue: Arc<Catalogue>,
    language: Language,
}

/// Where words are read.
#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Chat,
    Page,
}

impl Default for Texts {
    /// Returns English without any words.
    fn default() -> Texts {
        Texts { catalogue: Arc::default(), language: Language::ENGLISH }
    }
}

impl Texts {
    /// A key with this ending holds other words for a browser, where nobody can type a chat command.
    pub const ON_PAGE: &str = "_on_page";

    /// Reads all languages, and returns English. Mistakes are reported to `seed`.
    pub(crate) fn load(seed: &Seed, names: Names) -> Texts {
        Texts { catalogue: Arc::new(Catalogue::load(seed, names)), language: Language::ENGLISH }
    }

    /// Returns the texts for a reader. One who has no language, or one that the server lacks, gets the server's default.
    pub fn in_language(&self, wanted: Option<Language>) -> Texts {
        Texts { catalogue: self.catalogue.clone(), language: self.language_for(wanted) }
    }

    /// Returns the language that [`in_language`](Self::in_language) gives.
    pub(crate) fn language_for(&self, wanted: Option<Language>) -> Language {
        wanted.and_then(|wanted| self.catalogue.find(wanted)).unwrap_or(self.catalogue.default)
    }

    /// Returns the server's language for a code, such as `pt` for `pt-BR`, or `None` if it has none.
    pub fn find_language(&self, code: &str) -> Option<Language> {
        self.catalogue.find(Language::new(code)?)
    }

    /// Returns the texts in each language that the server has, in the order of their codes.
    pub fn all_languages(&self) -> impl Iterator<Item = Texts> {
        self.catalogue.books.keys().map(|language| self.in_language(Some(*language)))
    }

    /// Returns the language of these texts.
    pub fn language(&self) -> Language {
        self.language
    }

    /// Returns what the language calls itself, or its code if its files do not say.
    pub fn language_name(&self) -> &str {
        let own = self.catalogue.books[&self.language].templates.get("core.language_name");
        own.map_or(self.language.as_str(), String::as_str)
    }

    /// Returns the keys that fall back to English. A text without any letters needs no translation, and is left out.
    pub fn untranslated(&self) -> Vec<&str> {
        let own = Vec::from_iter(self.language.and_wider().filter_map(|it| self.catalogue.books.get(&it)));
        let has_letters = |template: &str| fixed_words(template).any(|it| it.contains(char::is_alphabetic));
        let mut keys = Vec::new();
        for (key, template) in &self.catalogue.books[&Language::ENGLISH].templates {
            if has_letters(template) && own.iter().all(|book| !book.templates.contains_key(key)) {
                keys.push(key.as_str());
            }
        }
        keys
    }

    /// Returns [`Text::span`]. As an argument of [`text!`](crate::text), the `Duration` itself does the same.
    pub fn span(&self, time: Duration) -> Text {
        Text::span(time)
    }

    /// Whether a key such as `core.too_far` has words.
    pub fn has(&self, key: &str) -> bool {
        self.template(Medium::Chat, key).is_some()
    }

    /// Returns a text's words, on one line. This is for the edge of the server and for tests: rules and plugins pass
    /// the text on instead.
    ///
    /// Values are put in once, so braces in a player's words stay braces. An unknown key shows as itself.
    pub fn render(&self, text: &Text) -> String {
        self.render_for(Medium::Chat, text)
    }

    /// Works like [`render`](Self::render), but prefers the words that are [meant for a browser](Self::ON_PAGE).
    pub fn render_for_page(&self, text: &Text) -> String {
        self.render_for(Medium::Page, text)
    }

    fn render_for(&self, medium: Medium, text: &Text) -> String {
        let mut words = String::new();
        self.write(medium, text, &mut words);
        words.replace(char::is_control, " ")
    }

    /// Returns the books in which words are looked for, the best first.
    fn books(&self) -> impl Iterator<Item = &Book> {
        let languages = self.language.and_wider().chain([Language::ENGLISH]);
        languages.filter_map(|language| self.catalogue.books.get(&language))
    }

    fn write(&self, medium: Medium, text: &Text, out: &mut String) {
        let names = &self.catalogue.names;
        match &text.0 {
            Content::Keyed(keyed) => self.fill_in(medium, keyed, out),
            Content::Joined(joined) => {
                for (place, part) in joined.parts.iter().enumerate() {
                    if place > 0 {
                        self.write(medium, &joined.separator, out);
                    }
                    self.write(medium, part, out);
                }
            }
            Content::Words(words) => out.push_str(words),
            Content::Phrase(english) => match self.books().find_map(|book| book.phrases.translate(english)) {
                Some(translation) => out.push_str(&translation),
                None => out.push_str(english),
            },
            Content::Number(number) => out.push_str(&number.to_string()),
            Content::Amount(amount) => self.write_amount(*amount, out),
            Content::Zen(zen) => self.write_amount(zen.0.into(), out),
            Content::Seconds(seconds) => self.write(medium, &in_units(*seconds), out),
            Content::Time(time) => self.write(medium, &in_parts(*time), out),
            Content::Item(kind) => match names.items.get(kind) {
                Some(name) => out.push_str(name),
                None => out.push_str(&kind.to_string()),
            },
            Content::Monster(kind) => out.push_str(names.monsters.get(kind).map_or("", String::as_str)),
            Content::Map(map) => out.push_str(names.maps.get(map).map_or("", String::as_str)),
        }
    }

    fn write_amount(&self, amount: u64, out: &mut String) {
        // The language shows its separator by an example, since a text cannot be a single space.
        let example = self.template(Medium::Chat, "core.thousand").map_or("1,000", |(example, _)| example);
        let separator = example.trim_matches(|letter: char| letter.is_ascii_digit());
        let digits = amount.to_string();
        for (place, digit) in digits.char_indices() {
            if place > 0 && (digits.len() - place).is_multiple_of(3) {
                out.push_str(separator);
            }
            out.push(digit);
        }
    }

    /// Returns a key's template, and the book that has it.
    fn template(&self, medium: Medium, key: &str) -> Option<(&str, &Book)> {
        let page_key = (medium == Medium::Page).then(|| format!("{key}{}", Texts::ON_PAGE));
        self.books().find_map(|book| {
            let for_page = page_key.as_ref().and_then(|key| book.templates.get(key));
            Some((for_page.or_else(|| book.templates.get(key))?.as_str(), book))
        })
    }

    fn fill_in(&self, medium: Medium, keyed: &Keyed, out: &mut String) {
        let Some((template, book)) = self.template(medium, &keyed.key) else {
            return match keyed.argument(Text::OTHERWISE) {
                Some(otherwise) => self.write(medium, otherwise, out),
                None => out.push_str(&keyed.key),
            };
        };
        for piece in pieces(template) {
            match piece {
                Piece::Words(words) => out.push_str(words),
                Piece::Placeholder(placeholder) => match keyed.argument(placeholder.name()) {
                    Some(value) if placeholder.is_plural() => {
                        out.push_str(form_for(value, placeholder, book))
                    }
                    Some(value) => self.write(medium, value, out),
                    None => out.extend(["{", placeholder.0, "}"]),
                },
            }
        }
    }
}

/// Chooses by the rules of the template's own language. A value that is not a whole number takes the last form.
fn form_for<'t>(value: &Text, placeholder: Placeholder<'t>, book: &Book) -> &'t str {
    let place = value.whole_number().and_then(|number| book.plurals.place_for(number));
    let form = place.and_then(|place| placeholder.forms().nth(place));
    form.or_else(|| placeholder.forms().last()).unwrap_or_default()
}

fn in_parts(time: DateTime) -> Text {
    text!("core.time", day = time.weekday(), date = time.date(), clock = time.strftime("%H:%M"))
}

fn in_units(seconds: u64) -> Text {
    let minutes = seconds / 60;
    if seconds <= Text::MOST_SECONDS {
        text!("core.seconds", seconds = seconds)
    } else if minutes < 60 {
        text!("core.minutes", minutes = minutes)
    } else if minutes <= Text::MOST_MINUTES {
        text!("core.hours", hours = minutes / 60, minutes = minutes % 60)
    } else {
        let hours = minutes / 60;
        text!("core.days", days = hours / 24, hours = hours % 24)
    }
}
