//! Reading the notation for an item with its options and a count, such as `Dragon Armor +9 luck option 4 x2`.
//!
//! An item is its name or numbers, and then any number of clauses. Each clause begins with a [`Keyword`]. A new sort
//! of option needs a keyword, an arm in [`Reader::read_clause`], and a line in `writing.rs`.

use std::ops::RangeInclusive;

use devias_protocol::ItemView;

use super::definitions::{ItemDefinition, Items};
use super::late_options;
use super::options::OptionKind;
use super::pattern::{ExcellentChoice, ItemPattern};
use crate::data::ranges::Between;
use crate::seed::{Chance, Complaint, Field, Parser, quoted};

/// The highest count.
const MOST_PIECES: u16 = 1000;
/// The most stacks or single items that one drop lays on the ground. That many fit side by side around a tile.
const MOST_DROPPED: u16 = 25;
/// No item with all its options needs more words. The limit keeps a pasted paragraph from being searched for names.
const MOST_WORDS: usize = 48;
/// These part the items of a list in one CSV cell.
pub(super) const SEPARATORS: [char; 2] = [';', '|'];

/// The first word of a clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Level,
    Skill,
    Luck,
    Option,
    Variant,
    Excellent,
    Durability,
    Count,
    Ancient,
    Harmony,
    Guardian,
    Sockets,
    Spheres,
}

impl Keyword {
    /// Returns the keyword that a word is, and the value that is joined to it, as in `+9` and `x10`.
    fn of(word: &str) -> Option<(Keyword, &str)> {
        let is_figure = |rest: &&str| rest.starts_with(|letter: char| letter.is_ascii_digit());
        if let Some(level) = word.strip_prefix('+').filter(is_figure) {
            return Some((Keyword::Level, level));
        }
        if let Some(count) =
            word.strip_prefix(['x', 'X', '×']).filter(|rest| rest.is_empty() || is_figure(rest))
        {
            return Some((Keyword::Count, count));
        }
        let keyword = match word.trim_start_matches('+').to_ascii_lowercase().as_str() {
            "skill" => Keyword::Skill,
            "luck" => Keyword::Luck,
            "option" | "opt" => Keyword::Option,
            "variant" => Keyword::Variant,
            "excellent" | "exc" | "special" => Keyword::Excellent,
            "durability" => Keyword::Durability,
            "ancient" => Keyword::Ancient,
            "harmony" => Keyword::Harmony,
            "guardian" => Keyword::Guardian,
            "socket" | "sockets" => Keyword::Sockets,
            "spheres" => Keyword::Spheres,
            _ => return None,
        };
        Some((keyword, ""))
    }
}

/// Returns whether a name is one word that a clause can hold without taking it for something else.
pub(super) fn is_plain_word(name: &str) -> bool {
    name.chars().all(char::is_alphabetic) && Keyword::of(name).is_none() && !name.eq_ignore_ascii_case("any")
}

/// Splits a text into words. A plus sign begins one, so that `Kris+7+luck` has three.
fn words_of(text: &str) -> Vec<String> {
    let spaced = text.replace('+', " +");
    let words = spaced.split_whitespace().map(|word| word.trim_end_matches(','));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Returns the definition that the first words name, and the words that follow.
fn split_off_name<'i, 'w>(
    items: &'i Items,
    words: &'w [String],
) -> Result<(&'i ItemDefinition, &'w [String]), Complaint> {
    let mut ends: Vec<usize> = (1..words.len()).filter(|at| Keyword::of(&words[*at]).is_some()).collect();
    ends.push(words.len());
    // A name may hold a keyword, as Box of Luck does, so the longest name wins.
    for end in ends.iter().rev() {
        let name = words[..*end].join(" ");
        let definition = items.find(&name).and_then(|kind| items.get(kind));
        // Names are compared without their punctuation, and `Sphere +4` must not find `Sphere (4)`.
        if let Some(definition) = definition.filter(|found| found.name.contains('+') || !name.contains('+')) {
            return Ok((definition, &words[*end..]));
        }
    }
    let follows_of = |end: &usize| words[..*end].last().is_some_and(|word| word.eq_ignore_ascii_case("of"));
    let end = ends.into_iter().find(|end| !follows_of(end)).unwrap_or(words.len());
    Err(items.complain_of_name(&words[..end].join(" ")))
}

/// Reads the clauses of one item into its pattern.
struct Reader<'a> {
    items: &'a Items,
    definition: &'a ItemDefinition,
    pattern: ItemPattern,
}

impl Reader<'_> {
    fn lacks(&self, what: &str) -> Complaint {
        late_options::lacks(self.definition, what)
    }

    fn numbers(&self, kind: OptionKind) -> Vec<u8> {
        self.items.option_numbers(self.definition, kind)
    }

    /// Fails unless the item has every one of `wanted` among its `possible` values of this clause.
    fn check_among(
        &self,
        what: &str,
        mut wanted: impl Iterator<Item = u8>,
        possible: &[u8],
    ) -> Result<(), Complaint> {
        let Some(wrong) = wanted.find(|value| !possible.contains(value)) else { return Ok(()) };
        let problem = format!("{} cannot have {what} {wrong}", self.definition.name);
        let possible: Vec<_> = possible.iter().map(u8::to_string).collect();
        let suggestion = match possible.is_empty() {
            true => "leave that out".to_owned(),
            false => format!("use {}", possible.join(", ")),
        };
        Err(Complaint::new(problem, suggestion))
    }

    /// Reads one clause. `word` is its keyword as it was written, and `values` is all that follows.
    fn read_clause(&mut self, keyword: Keyword, word: &str, mut values: Vec<&str>) -> Result<(), Complaint> {
        let takes_chance =
            matches!(keyword, Keyword::Skill | Keyword::Luck | Keyword::Option | Keyword::Excellent);
        let chance = match values.pop_if(|last| takes_chance && last.ends_with('%')) {
            Some(chance) => Chance::parse(chance)?,
            None => Chance::CERTAIN,
        };
        let value = |example: &str| match values[..] {
            [value] => Ok(value),
            [] => Err(Complaint::new(
                format!("{} needs a number", quoted(word)),
                format!("write it like {example}"),
            )),
            [_, stray, ..] => Err(unknown_word(stray)),
        };
        match keyword {
            Keyword::Skill | Keyword::Luck | Keyword::Guardian if !values.is_empty() => {
                return Err(unknown_word(values[0]));
            }
            Keyword::Skill if self.definition.skill.is_none() || self.definition.slots.is_empty() => {
                return Err(self.lacks("a skill"));
            }
            Keyword::Skill => self.pattern.skill = chance,
            Keyword::Luck if self.numbers(OptionKind::Luck).is_empty() => return Err(self.lacks("luck")),
            Keyword::Luck => self.pattern.luck = chance,
            Keyword::Level => self.read_level(value("+9")?)?,
            Keyword::Option => self.read_option(value("option 4")?, chance)?,
            Keyword::Variant => {
                self.pattern.variant = u8::parse(value("variant 2")?)?;
                let variants = self.items.option_variants(self.definition);
                self.check_among("variant", [self.pattern.variant].into_iter(), &variants)?;
            }
            Keyword::Excellent => self.read_excellent(&values, chance)?,
            Keyword::Durability if self.definition.stacks() => return Err(self.lacks("a durability")),
            Keyword::Durability => self.pattern.durability = Some(u8::parse(value("durability 20")?)?),
            Keyword::Count => self.pattern.counts = Between(1..=MOST_PIECES).parse(value("x10")?)?,
            Keyword::Ancient => self.pattern.late.read_ancient(self.definition, &values)?,
            Keyword::Harmony => self.pattern.late.read_harmony(self.definition, &values)?,
            Keyword::Guardian => self.pattern.late.read_guardian(self.definition)?,
            Keyword::Sockets => self.pattern.late.read_sockets(self.definition, value("sockets 3")?)?,
            Keyword::Spheres => self.pattern.late.read_spheres(self.items, self.definition, &values)?,
        }
        Ok(())
    }

    fn read_level(&mut self, value: &str) -> Result<(), Complaint> {
        let levels = Between(0..=u8::MAX).parse(value)?;
        let highest = self.definition.max_level;
        if *levels.end() > highest {
            let problem = format!("{} cannot be +{}", self.definition.name, levels.end());
            let suggestion =
                if highest == 0 { "leave the level out".into() } else { format!("use +0 to +{highest}") };
            return Err(Complaint::new(problem, suggestion));
        }
        self.pattern.levels = Some(levels);
        Ok(())
    }

    fn read_option(&mut self, value: &str, chance: Chance) -> Result<(), Complaint> {
        let levels: RangeInclusive<u8> = Between(0..=u8::MAX).parse(value)?;
        let mut possible = self.numbers(OptionKind::Normal);
        // A Dinorant's options are the bits of this level, so any sum of them is possible.
        let combined: u8 = self.numbers(OptionKind::Combined).iter().map(|number| 1u8 << (number - 1)).sum();
        possible.extend((1..=combined).filter(|level| level & !combined == 0));
        self.check_among("option", levels.clone(), &possible)?;
        self.pattern.option = Some((levels, chance));
        Ok(())
    }

    fn read_excellent(&mut self, values: &[&str], chance: Chance) -> Result<(), Complaint> {
        let mut possible = [self.numbers(OptionKind::Excellent), self.numbers(OptionKind::Special)].concat();
        possible.sort_unstable();
        possible.dedup();
        if possible.is_empty() {
            return Err(self.lacks("excellent options"));
        }
        let all = possible.len() as u8;
        let (numbers, counts) = match values {
            [] => (possible, 1..=1),
            [word] if word.eq_ignore_ascii_case("all") => (possible, all..=all),
            [word, counts] if word.eq_ignore_ascii_case("any") => (possible, Between(1..=all).parse(counts)?),
            _ => {
                let listed = values.iter().flat_map(|value| value.split(','));
                let number = |word: &str| word.parse::<u8>().map_err(|_| not_an_excellent_option(word));
                let mut numbers = listed.map(number).collect::<Result<Vec<_>, _>>()?;
                self.check_among("excellent option", numbers.iter().copied(), &possible)?;
                numbers.sort_unstable();
                numbers.dedup();
                let count = numbers.len() as u8;
                (numbers, count..=count)
            }
        };
        let bits = numbers.iter().map(|number| 1u8 << (number - 1)).collect();
        self.pattern.excellent = Some(ExcellentChoice { bits, counts, chance });
        Ok(())
    }

    /// Checks what depends on more than one clause.
    fn finish(self) -> Result<ItemPattern, Complaint> {
        let mut pattern = self.pattern;
        pattern.late.settle_sockets(self.definition)?;
        if pattern.late.is_ancient() && self.definition.skill.is_some() {
            pattern.skill = Chance::CERTAIN;
        }
        if pattern.variant > 0 && pattern.option.is_none() {
            return Err(Complaint::new(
                "a variant says which option wings have",
                "add one, such as option 4",
            ));
        }
        if let Some(durability) = pattern.durability {
            let full = pattern.full_durability_of(pattern.least()[0]);
            if durability > full {
                let problem = format!("{} cannot have durability {durability}", self.definition.name);
                return Err(Complaint::new(problem, format!("use 0 to {full}")));
            }
        }
        Ok(pattern)
    }
}

fn unknown_word(word: &str) -> Complaint {
    Complaint::new(
        format!("{} is not an option of an item", quoted(word)),
        "write it like Dragon Armor +9 luck option 4 excellent 1 3 x2",
    )
}

fn not_an_excellent_option(word: &str) -> Complaint {
    Complaint::new(
        format!("{} is not the number of an excellent option", quoted(word)),
        "write it like excellent 1 3, or excellent all",
    )
}

fn read(items: &Items, text: &str) -> Result<ItemPattern, Complaint> {
    let words = words_of(text);
    if words.len() > MOST_WORDS {
        return Err(Complaint::new(
            format!("{} is too long for one item", quoted(text)),
            "name one item here",
        ));
    }
    let (definition, mut rest) = split_off_name(items, &words)?;
    let mut reader = Reader { items, definition, pattern: ItemPattern::bare(definition, text) };
    reader.pattern.is_bare = rest.is_empty();
    let mut seen = Vec::new();
    while let Some((word, later)) = rest.split_first() {
        let (keyword, joined) = Keyword::of(word).ok_or_else(|| unknown_word(word))?;
        if seen.contains(&keyword) {
            return Err(Complaint::new(
                format!("{} repeats what is said before it", quoted(word)),
                "remove one",
            ));
        }
        seen.push(keyword);
        let end = later.iter().position(|word| Keyword::of(word).is_some()).unwrap_or(later.len());
        let values = std::iter::once(joined).chain(later[..end].iter().map(String::as_str));
        reader.read_clause(keyword, word, values.filter(|value| !value.is_empty()).collect())?;
        rest = &later[end..];
    }
    reader.finish()
}

/// Divides a CSV cell into its items. Without separators, a new item begins at each pair of numbers such as `0/3`.
fn split_cell(items: &Items, cell: &str) -> Vec<String> {
    if items.find(cell).is_none() && cell.contains(SEPARATORS) {
        return cell
            .split(SEPARATORS)
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .map(String::from)
            .collect();
    }
    let words: Vec<&str> = cell.split_whitespace().collect();
    let is_numbers = |word: &str| word.contains(['/', ':']);
    // In a list without options, names of one word may stand side by side and among numbers.
    let has_options = words.iter().any(|word| word.contains('+') || Keyword::of(word).is_some());
    let is_list_of_words =
        words.iter().any(|word| is_numbers(word)) || words.iter().all(|word| items.find(word).is_some());
    let mut parts: Vec<String> = Vec::new();
    for word in words {
        match parts.last_mut() {
            Some(part) if !is_numbers(word) && (has_options || !is_list_of_words) => {
                part.push(' ');
                part.push_str(word);
            }
            _ => parts.push(word.into()),
        }
    }
    parts
}

/// The [`Parser`] of [`Items::notation`].
#[derive(Debug, Clone, Copy)]
pub struct Notation<'i>(&'i Items);

impl Notation<'_> {
    fn fixed(&self, text: &str) -> Result<ItemPattern, Complaint> {
        let pattern = read(self.0, text)?;
        if !pattern.is_fixed() {
            return Err(Complaint::new(
                format!(
                    "{} leaves something to chance, which only drops, boxes and chests can",
                    quoted(text)
                ),
                "give each level and option exactly, as in +9 option 4 excellent 1 3",
            ));
        }
        Ok(pattern)
    }
}

impl Parser for Notation<'_> {
    type Value = Vec<ItemView>;

    fn parse(&self, text: &str) -> Result<Vec<ItemView>, Complaint> {
        Ok(self.fixed(text)?.least())
    }

    fn split(&self, cell: &str) -> Option<Vec<String>> {
        Some(split_cell(self.0, cell))
    }
}

/// The [`Parser`] of [`Items::patterns`].
#[derive(Debug, Clone, Copy)]
pub struct Patterns<'i> {
    items: &'i Items,
    common: &'i str,
}

impl<'i> Patterns<'i> {
    /// Returns a parser that reads each item as if these clauses followed it.
    pub fn with(self, common: &'i str) -> Patterns<'i> {
        Patterns { common, ..self }
    }
}

impl Parser for Patterns<'_> {
    type Value = ItemPattern;

    fn parse(&self, text: &str) -> Result<ItemPattern, Complaint> {
        let mut pattern = read(self.items, format!("{text} {}", self.common).trim_end())?;
        pattern.late.or_any_sockets(self.items.get(pattern.kind).map_or(0, |definition| definition.sockets));
        if pattern.most_items() > MOST_DROPPED {
            let problem = format!("{} is more than {MOST_DROPPED} things on the ground", quoted(text));
            return Err(Complaint::new(problem, "lower the count"));
        }
        Ok(pattern)
    }

    fn split(&self, cell: &str) -> Option<Vec<String>> {
        Some(split_cell(self.items, cell))
    }
}

/// What fills one slot, in a table that also has columns for an item's level or options.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Single {
    pub item: ItemView,
    /// Whether only the name was written. Otherwise those columns do not count.
    pub is_bare: bool,
}

/// The [`Parser`] of [`Items::single`].
pub(crate) struct Singles<'i> {
    items: &'i Items,
    advice: &'static str,
}

impl Parser for Singles<'_> {
    type Value = Single;

    fn parse(&self, text: &str) -> Result<Single, Complaint> {
        let pattern = self.items.notation().fixed(text)?;
        match pattern.least()[..] {
            [item] => Ok(Single { item, is_bare: pattern.is_bare }),
            _ => Err(Complaint::new(format!("{} is more than one slot holds", quoted(text)), self.advice)),
        }
    }
}

impl Items {
    /// Returns the parser for an item with its options and a count, such as `Kris +7 luck` or `Jewel of Bless x10`.
    /// Its value is the stacks or pieces that make up the count, and is never empty.
    ///
    /// ```
    /// # use devias_world::{GameData, protocol::ItemView, seed::Record};
    /// # fn read(record: &Record, data: &GameData) {
    /// let prize: Vec<ItemView> = record.list_as("items", data.items.notation()).concat();
    /// # }
    /// ```
    pub fn notation(&self) -> Notation<'_> {
        Notation(self)
    }

    /// Returns the parser for the same notation with ranges and chances, such as `Kris +7-9 luck 25%`. It is meant
    /// for drops, and refuses a count that would be more than 25 things on the ground.
    pub fn patterns(&self) -> Patterns<'_> {
        Patterns { items: self, common: "" }
    }

    /// Returns the parser for one item or stack. `advice` is for an admin who has written more.
    pub(crate) fn single(&self, advice: &'static str) -> Singles<'_> {
        Singles { items: self, advice }
    }
}
