//! Reading the words of all languages from `seed-data/texts/`.

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, MapId, MonsterKind};

use super::checks::{Places, check_braces, check_nothing_is_left_out, check_placeholders};
use super::language::{Language, Plurals};
use super::phrases::Phrases;
use super::template::placeholders;
use super::words::Texts;
use crate::seed::{Complaint, Record, Seed, quoted};

const FOLDER: &str = "seed-data/texts/";
const SETTINGS: &str = "seed-data/languages.toml";
const PHRASES: &str = "phrases.csv";

/// Version 0.1.0's `init` copied these into homes, which must still load. Nothing shows them any more.
const RETIRED: &[&str] = &[
    "core.no_guilds",
    "crumble.for_stake",
    "crumble.for_refund",
    "poker.being_cancelled",
    "raids.raid",
    "saucer.earlier",
];

/// The templates of one file, by their keys in it.
type Templates = BTreeMap<String, String>;

/// All words of one language.
#[derive(Debug)]
pub(super) struct Book {
    pub plurals: Plurals,
    /// The keys are such as `core.too_far`.
    pub templates: BTreeMap<String, String>,
    pub phrases: Phrases,
}

impl Book {
    fn new(language: Language) -> Option<Book> {
        Some(Book {
            plurals: Plurals::of(language)?,
            templates: BTreeMap::new(),
            phrases: Phrases::default(),
        })
    }
}

/// The names by which things are shown. They are the client's own, and so are the same in every language.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub items: BTreeMap<ItemKind, String>,
    pub monsters: BTreeMap<MonsterKind, String>,
    pub maps: BTreeMap<MapId, String>,
}

/// The words of all languages. English is always one of them.
#[derive(Debug)]
pub(super) struct Catalogue {
    pub books: BTreeMap<Language, Book>,
    pub default: Language,
    pub names: Names,
}

impl Default for Catalogue {
    fn default() -> Catalogue {
        let english = Book::new(Language::ENGLISH).expect("CLDR knows English");
        let books = [(Language::ENGLISH, english)].into();
        Catalogue { books, default: Language::ENGLISH, names: Names::default() }
    }
}

impl Catalogue {
    /// Reads the shipped texts and the admin's changes to them. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, names: Names) -> Catalogue {
        let settings = seed.document(SETTINGS);
        let places = Places::read(&settings.section("places"));
        let mut catalogue = Catalogue { names, ..Catalogue::default() };
        let mut paths = seed.documents_in(FOLDER.trim_end_matches('/'));
        paths.extend(seed.paths().into_iter().filter(|path| is_for_phrases(path)).map(String::from));
        // The English files come first, since the others are checked against them.
        paths.sort_by_key(|path| path.matches('/').count());

        let mut originals = BTreeMap::new();
        for path in &paths {
            let inside = &path[FOLDER.len()..];
            let (code, file) = inside.split_once('/').unwrap_or(("en", inside));
            let Some(book) = catalogue.book_for(code) else {
                let problem = format!("the folder {} is not named by a language's code", quoted(code));
                seed.complain(path, 1, Complaint::new(problem, "use a code of ISO 639, such as de or zh-tw"));
                seed.pass_over(path);
                continue;
            };
            if file == PHRASES {
                book.phrases.read(seed, path);
                continue;
            }
            let name = file.trim_end_matches(".toml");
            let shipped = seed.built_in_document(path).map(unchecked);
            if inside == file {
                originals.extend(shipped.clone().map(|shipped| (name, shipped)));
            }
            // The seed reader reports a file that is left unread.
            let Some(original) = originals.get(name) else { continue };
            let file = TextFile { seed, path, name, original, plurals: &book.plurals, places: &places };
            let templates = file.read(shipped.unwrap_or_default());
            book.templates.extend(templates.into_iter().map(|(key, words)| (format!("{name}.{key}"), words)));
        }

        if let Some(default) = settings.optional::<Language>("default") {
            let found = catalogue.find(default);
            let codes: Vec<_> = catalogue.books.keys().map(Language::as_str).collect();
            let suggestion = format!("use {}, or add the folder {FOLDER}{default}", codes.join(", "));
            settings.require(
                found.is_some(),
                "default",
                format!("there are no texts in {default}"),
                &suggestion,
            );
            catalogue.default = found.unwrap_or(Language::ENGLISH);
        }
        catalogue
    }

    /// Returns this language if there are texts in it, or else a wider one that has some.
    pub fn find(&self, language: Language) -> Option<Language> {
        language.and_wider().find(|language| self.books.contains_key(language))
    }

    /// Returns the book of a folder's language, which may be new. Returns `None` if there is no such language.
    fn book_for(&mut self, code: &str) -> Option<&mut Book> {
        use std::collections::btree_map::Entry;
        let language = Language::new(code)?;
        Some(match self.books.entry(language) {
            Entry::Occupied(book) => book.into_mut(),
            Entry::Vacant(place) => place.insert(Book::new(language)?),
        })
    }
}

fn is_for_phrases(path: &str) -> bool {
    path.strip_prefix(FOLDER)
        .and_then(|inside| inside.split_once('/'))
        .is_some_and(|(_, file)| file == PHRASES)
}

fn unchecked(file: Record) -> Templates {
    file.into_pairs(|_, _: &String| Ok(())).into_iter().collect()
}

/// One file of texts, in any language.
struct TextFile<'a> {
    seed: &'a Seed<'a>,
    path: &'a str,
    /// The first part of its keys, such as `core`.
    name: &'a str,
    /// The English file as it was shipped.
    original: &'a Templates,
    plurals: &'a Plurals,
    places: &'a Places,
}

impl TextFile<'_> {
    /// Returns the templates that are in force. An admin's file replaces single texts, so it keeps working when an
    /// upgrade adds more.
    fn read(&self, shipped: Templates) -> Templates {
        let mut own = Templates::new();
        if self.seed.is_edited(self.path) {
            let is_ignored = |key: &str, template: &String| {
                shipped.get(key) == Some(template)
                    || RETIRED.contains(&format!("{}.{key}", self.name).as_str())
            };
            let pairs = self.seed.document(self.path).into_pairs(|key, template: &String| {
                if is_ignored(key, template) { Ok(()) } else { self.check_usable(key, template) }
            });
            own.extend(pairs.into_iter().filter(|(key, template)| !is_ignored(key, template)));
        }

        let mut templates = shipped;
        let mut warnings = Vec::new();
        let mut flags = Vec::new();
        // A mistake in a plugin's own translation is not the admin's, and must not keep the server from starting.
        templates.retain(|key, template| {
            let Err(complaint) = self.check_usable(key, template) else { return true };
            warnings.push((key.clone(), complaint));
            self.original.get(key) == Some(&*template)
        });
        templates.extend(own.clone());
        for (key, template) in &templates {
            let original = &self.original[key];
            let length = self.places.check_length(&format!("{}.{key}", self.name), template, original);
            let faults = [check_braces(template, original), length].into_iter().filter_map(Result::err);
            let list = if own.contains_key(key) { &mut flags } else { &mut warnings };
            list.extend(faults.map(|fault| (key.clone(), fault)));
            let doubts =
                [check_nothing_is_left_out(template, original), self.check_page_twin(key, &templates)];
            warnings.extend(doubts.into_iter().filter_map(Result::err).map(|doubt| (key.clone(), doubt)));
        }
        self.report(flags, warnings);
        templates
    }

    /// Fails if there is no such key, or if the template cannot be filled in.
    fn check_usable(&self, key: &str, template: &str) -> Result<(), Complaint> {
        if !self.original.contains_key(key) {
            return Err(Complaint::unknown(
                "text",
                key,
                self.original.keys().map(String::as_str),
                "remove it",
            ));
        }
        // A text for pages gets the arguments of the text that it stands in for.
        let originals = [key, key.trim_end_matches(Texts::ON_PAGE)].map(|key| self.original.get(key));
        let known = originals.into_iter().flatten().flat_map(|original| placeholders(original));
        check_placeholders(template, &Vec::from_iter(known.map(|known| known.name())), self.plurals)
    }

    /// Fails if the text has other words for pages in English, and the file does not give those.
    fn check_page_twin(&self, key: &str, templates: &Templates) -> Result<(), Complaint> {
        let twin = format!("{key}{}", Texts::ON_PAGE);
        if self.original.contains_key(&twin) && !templates.contains_key(&twin) {
            let problem = "browsers show this text too, although nobody can type a chat command there";
            return Err(Complaint::new(problem, format!("also translate {twin}")));
        }
        Ok(())
    }

    /// Notes findings at the lines of their keys. A flag fails `devias check`, and neither kind stops the server.
    fn report(&self, flags: Vec<(String, Complaint)>, warnings: Vec<(String, Complaint)>) {
        if flags.is_empty() && warnings.is_empty() {
            return;
        }
        let file = self.seed.document(self.path);
        for (key, Complaint { problem, suggestion, .. }) in flags {
            file.flag_unless(false, &key, format!("{key}: {problem}"), &suggestion);
        }
        for (key, Complaint { problem, suggestion, .. }) in warnings {
            self.seed.warn(file.origin(&key).finding(format!("{key}: {problem}"), &suggestion));
        }
        file.skip();
    }
}
