//! The code of a language, and its rule for plurals.

use std::fmt;

use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unic_langid::LanguageIdentifier;

use crate::seed::{Complaint, Field, quoted};

/// The code of a language in lower case, such as `pt` or `zh-tw`. The server need not have texts in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Language([u8; Language::LONGEST]);

impl Language {
    const LONGEST: usize = 12;

    /// The language in which every text exists.
    pub const ENGLISH: Language = Language(*b"en\0\0\0\0\0\0\0\0\0\0");

    /// Reads a code such as `pt-BR` or `pt_br`. Returns `None` if the text does not have the form of one.
    pub fn new(code: &str) -> Option<Language> {
        let code = code.to_ascii_lowercase().replace('_', "-");
        let first = code.split('-').next()?;
        let is_sound = (2..=3).contains(&first.len())
            && first.bytes().all(|byte| byte.is_ascii_lowercase())
            && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let mut bytes = [0; Language::LONGEST];
        bytes.get_mut(..code.len())?.copy_from_slice(code.as_bytes());
        is_sound.then_some(Language(bytes))
    }

    /// Returns the code.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }

    /// Returns this language and then the wider ones that it belongs to, such as `pt-br` and `pt`.
    pub(super) fn and_wider(self) -> impl Iterator<Item = Language> {
        std::iter::successors(Some(self), |language| Language::new(language.as_str().rsplit_once('-')?.0))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Field for Language {
    fn parse(code: &str) -> Result<Language, Complaint> {
        Language::new(code).ok_or_else(|| {
            Complaint::new(format!("{} is not a language's code", quoted(code)), "write it like pt or zh-tw")
        })
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Language, D::Error> {
        Language::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

/// Chooses among the forms of a word by a whole number, with the rules of Unicode's CLDR.
pub(super) struct Plurals {
    rules: PluralRules,
    /// The forms that whole numbers can take, in the order in which texts list them. Each has its least number above 0.
    forms: Vec<(PluralCategory, u64)>,
}

impl Plurals {
    /// Returns `None` if CLDR does not know the language.
    pub fn of(language: Language) -> Option<Plurals> {
        use PluralCategory::{FEW, MANY, ONE, OTHER, TWO, ZERO};
        let rules = language.and_wider().find_map(|language| {
            let id: LanguageIdentifier = language.as_str().parse().ok()?;
            PluralRules::create(id, PluralRuleType::CARDINAL).ok()
        })?;
        let with_example = |form| {
            let mut numbers = (1..=200u64).chain([0, 1_000_000]);
            let example = numbers.find(|number| rules.select(*number).is_ok_and(|its| its == form))?;
            Some((form, example))
        };
        let forms = [ZERO, ONE, TWO, FEW, MANY, OTHER].into_iter().filter_map(with_example).collect();
        Some(Plurals { rules, forms })
    }

    /// Returns the place of the form that this number takes.
    pub fn place_for(&self, number: u64) -> Option<usize> {
        let wanted = self.rules.select(number).ok()?;
        self.forms.iter().position(|(form, _)| *form == wanted)
    }

    /// Returns a number for each form.
    pub fn examples(&self) -> Vec<String> {
        self.forms.iter().map(|(_, number)| number.to_string()).collect()
    }
}

impl fmt::Debug for Plurals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.forms.fmt(f)
    }
}
