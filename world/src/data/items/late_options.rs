//! The clauses of the notation for the late game's options: `ancient`, `harmony`, `guardian`, `sockets` and `spheres`.

use std::ops::RangeInclusive;

use devias_protocol::{Ancient, Harmony, ItemView, SeedSphere, Sockets};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::ancient::{AncientPiece, HIGHEST_BONUS, POINTS_PER_BONUS};
use super::definitions::{ItemDefinition, Items};
use super::pattern::draw;
use crate::data::ranges::Between;
use crate::seed::{Complaint, Field, Parser, quoted};

/// What a pattern says of these options.
#[derive(Debug, Clone, Default)]
pub(super) struct LateOptions {
    /// The item is one of these, each as likely as the others. It is not ancient if the list is empty.
    ancients: Vec<Ancient>,
    harmony: Option<Harmony>,
    guardian: bool,
    socket_counts: Option<RangeInclusive<u8>>,
    /// What the first sockets hold.
    spheres: Vec<Option<SeedSphere>>,
    socket_bonus: Option<u8>,
}

pub(super) fn lacks(definition: &ItemDefinition, what: &str) -> Complaint {
    Complaint::new(format!("{} cannot have {what}", definition.name), "leave that out")
}

/// Complains of a value that the item cannot have, and lists those that it can.
fn not_among(
    definition: &ItemDefinition,
    what: String,
    possible: impl Iterator<Item = impl ToString>,
) -> Complaint {
    let possible: Vec<_> = possible.map(|value| value.to_string()).collect();
    match possible.is_empty() {
        true => lacks(definition, &what),
        false => Complaint::new(
            format!("{} cannot have {what}", definition.name),
            format!("use {}", possible.join(", ")),
        ),
    }
}

/// Splits off the last two words if the first of them is `name`, and returns the other words and the last one.
fn split_off_last<'v, 'w>(values: &'v [&'w str], name: &str) -> (&'v [&'w str], Option<&'w str>) {
    match values {
        [rest @ .., word, value] if word.eq_ignore_ascii_case(name) => (rest, Some(*value)),
        _ => (values, None),
    }
}

/// Reads the words that follow `ancient` and name a set.
fn pieces_named<'d>(definition: &'d ItemDefinition, name: &str) -> Result<Vec<&'d AncientPiece>, Complaint> {
    let all = definition.ancient_pieces();
    let is_named = |piece: &&AncientPiece| {
        name.eq_ignore_ascii_case("any")
            || name.eq_ignore_ascii_case(&piece.set_name)
            || name.parse() == Ok(piece.variant)
            || name.is_empty() && all.len() == 1
    };
    let pieces: Vec<_> = all.iter().filter(is_named).collect();
    if !pieces.is_empty() {
        return Ok(pieces);
    }
    let problem = match name {
        _ if all.is_empty() => {
            return Err(Complaint::new(
                format!("{} is in no ancient set", definition.name),
                "leave that out",
            ));
        }
        "" => format!("{} is in two ancient sets", definition.name),
        _ => format!("{} is not in the ancient set {}", definition.name, quoted(name)),
    };
    let ways: Vec<_> = all.iter().map(|piece| format!("ancient {}", piece.set_name)).collect();
    Err(Complaint::new(problem, format!("write {}", ways.join(" or "))))
}

/// Reads the points of an ancient bonus, and returns its levels.
fn bonus_levels(points: &str) -> Result<RangeInclusive<u8>, Complaint> {
    let points = Between(0..=HIGHEST_BONUS * POINTS_PER_BONUS).parse(points)?;
    if points.start() % POINTS_PER_BONUS != 0 || points.end() % POINTS_PER_BONUS != 0 {
        return Err(Complaint::new("an ancient bonus comes in steps of 5", "use bonus 5 or bonus 10"));
    }
    Ok(points.start() / POINTS_PER_BONUS..=points.end() / POINTS_PER_BONUS)
}

/// Reads `empty`, an option's number, or that number and a tier with a dot between them.
fn read_sphere(
    items: &Items,
    definition: &ItemDefinition,
    word: &str,
) -> Result<Option<SeedSphere>, Complaint> {
    if word.eq_ignore_ascii_case("empty") {
        return Ok(None);
    }
    let (option, tier) = word.split_once('.').unwrap_or((word, "1"));
    let (Ok(option), Ok(tier @ 1..=SeedSphere::TIERS)) = (option.parse::<u8>(), tier.parse::<u8>()) else {
        let suggestion = "write an option and a tier from 1 to 5, as in spheres 4.1 empty 16.5";
        return Err(Complaint::new(format!("{} is not a sphere", quoted(word)), suggestion));
    };
    let possible = || items.socket_options_of(definition).map(|option| option.number);
    if !possible().any(|number| number == option) {
        return Err(not_among(definition, format!("socket option {option}"), possible()));
    }
    Ok(Some(SeedSphere { option, tier }))
}

impl LateOptions {
    /// Reads what follows `ancient`, as in `ancient Warrior bonus 10`.
    pub fn read_ancient(&mut self, definition: &ItemDefinition, values: &[&str]) -> Result<(), Complaint> {
        let (name, points) = split_off_last(values, "bonus");
        let pieces = pieces_named(definition, &name.join(" "))?;
        let levels = points.map_or(Ok(1..=1), bonus_levels)?;
        if points.is_some() && *levels.end() > 0 && !pieces.iter().any(|piece| piece.has_bonus()) {
            return Err(lacks(definition, "an ancient bonus"));
        }
        for piece in pieces {
            let bonuses = levels.clone().map(|level| if piece.has_bonus() { level } else { 0 });
            self.ancients.extend(bonuses.map(|bonus| Ancient { variant: piece.variant, bonus }));
        }
        Ok(())
    }

    /// Reads what follows `harmony`, as in `harmony 5 level 9`.
    pub fn read_harmony(&mut self, definition: &ItemDefinition, values: &[&str]) -> Result<(), Complaint> {
        let possible = definition.harmony_options();
        if possible.is_empty() {
            return Err(lacks(definition, "a harmony option"));
        }
        let (&[number], level) = split_off_last(values, "level") else {
            return Err(Complaint::new("\"harmony\" needs one number", "write it like harmony 5 level 9"));
        };
        let number = u8::parse(number)?;
        let Some(option) = possible.iter().find(|option| option.number == number) else {
            let numbers = possible.iter().map(|option| option.number);
            return Err(not_among(definition, format!("harmony option {number}"), numbers));
        };
        let level = level.map_or(Ok(*option.levels.start()), u8::parse)?;
        if !option.levels.contains(&level) {
            return Err(not_among(
                definition,
                format!("harmony {number} at level {level}"),
                option.levels.clone(),
            ));
        }
        self.harmony = Some(Harmony { option: number, level });
        Ok(())
    }

    pub fn read_guardian(&mut self, definition: &ItemDefinition) -> Result<(), Complaint> {
        self.guardian = definition.can_have_guardian_option();
        if self.guardian { Ok(()) } else { Err(lacks(definition, "the level-380 option")) }
    }

    /// Reads the number that follows `sockets`.
    pub fn read_sockets(&mut self, definition: &ItemDefinition, value: &str) -> Result<(), Complaint> {
        let counts = Between(0..=u8::MAX).parse(value)?;
        if *counts.end() > definition.sockets {
            return Err(not_among(definition, format!("{} sockets", counts.end()), 1..=definition.sockets));
        }
        self.socket_counts = Some(counts);
        Ok(())
    }

    /// Reads what follows `spheres`, as in `spheres 4.1 29.1 16.5 bonus 0`.
    pub fn read_spheres(
        &mut self,
        items: &Items,
        definition: &ItemDefinition,
        values: &[&str],
    ) -> Result<(), Complaint> {
        if definition.sockets == 0 {
            return Err(lacks(definition, "sockets"));
        }
        if values.is_empty() {
            return Err(Complaint::new("\"spheres\" needs a list", "write it like spheres 4.1 empty 16.5"));
        }
        let (spheres, bonus) = split_off_last(values, "bonus");
        self.spheres =
            spheres.iter().map(|word| read_sphere(items, definition, word)).collect::<Result<_, _>>()?;
        self.socket_bonus = bonus.map(u8::parse).transpose()?;
        let possible = || items.socket_bonuses_of(definition).map(|bonus| bonus.number);
        match self.socket_bonus {
            Some(wanted) if !possible().any(|number| number == wanted) => {
                Err(not_among(definition, format!("socket bonus {wanted}"), possible()))
            }
            _ => Ok(()),
        }
    }

    /// Checks that the spheres have sockets. Without a `sockets` clause, the item has one for each entry of the list.
    pub fn settle_sockets(&mut self, definition: &ItemDefinition) -> Result<(), Complaint> {
        let needed = self.spheres.len().max(self.socket_bonus.is_some().into());
        if needed == 0 {
            return Ok(());
        }
        if self.socket_counts.is_none() {
            self.read_sockets(definition, &needed.to_string())?;
        }
        if usize::from(*self.counts().start()) < needed {
            return Err(Complaint::new("there are more spheres than sockets", "raise the number of sockets"));
        }
        Ok(())
    }

    /// Lets an item that drops have any number of the sockets that its kind allows, unless the pattern names a number.
    pub fn or_any_sockets(&mut self, most: u8) {
        self.socket_counts.get_or_insert(most.min(1)..=most);
    }

    fn counts(&self) -> RangeInclusive<u8> {
        self.socket_counts.clone().unwrap_or(0..=0)
    }

    pub fn is_ancient(&self) -> bool {
        !self.ancients.is_empty()
    }

    /// Returns whether every roll gives the same.
    pub fn is_fixed(&self) -> bool {
        self.ancients.len() <= 1 && self.counts().len() == 1
    }

    /// Gives the item the first of the sets, and the fewest sockets.
    pub fn add_least(&self, item: ItemView) -> ItemView {
        self.add(item, self.ancients.first().copied(), *self.counts().start())
    }

    /// Draws the set and the number of sockets, and gives them to the item.
    pub fn add_rolled(&self, item: ItemView, rng: &mut impl Rng) -> ItemView {
        let ancient = self.ancients.choose(rng).copied();
        self.add(item, ancient, draw(&self.counts(), rng))
    }

    fn add(&self, item: ItemView, ancient: Option<Ancient>, count: u8) -> ItemView {
        let mut sockets = Sockets::empty(count);
        for (socket, sphere) in (0..).zip(&self.spheres) {
            sockets.set(socket, *sphere);
        }
        sockets.bonus = self.socket_bonus;
        ItemView { ancient, harmony: self.harmony, guardian: self.guardian, sockets, ..item }
    }
}

/// Writes the clauses for an item's late options, each with a space before it.
pub(super) fn write_clauses(definition: Option<&ItemDefinition>, item: &ItemView) -> String {
    let mut clauses = String::new();
    if let Some(ancient) = item.ancient {
        let piece = definition.and_then(|definition| definition.ancient_piece(*item));
        let set =
            piece.map(|piece| piece.set_name.clone()).filter(|name| super::notation::is_plain_word(name));
        clauses += &format!(" ancient {}", set.unwrap_or(ancient.variant.to_string()));
        if piece.is_none_or(AncientPiece::has_bonus) {
            clauses += &format!(" bonus {}", ancient.bonus.saturating_mul(POINTS_PER_BONUS));
        }
    }
    if let Some(Harmony { option, level }) = item.harmony {
        clauses += &format!(" harmony {option} level {level}");
    }
    if item.guardian {
        clauses += " guardian";
    }
    if item.sockets.count() > 0 {
        clauses += &format!(" sockets {}", item.sockets.count());
    }
    let mut spheres: Vec<_> = item.sockets.iter().collect();
    while spheres.pop_if(|sphere| sphere.is_none()).is_some() {}
    if !spheres.is_empty() || item.sockets.bonus.is_some() {
        clauses += " spheres";
    }
    for sphere in spheres {
        clauses += &sphere.map_or(" empty".into(), |SeedSphere { option, tier }| format!(" {option}.{tier}"));
    }
    if let Some(bonus) = item.sockets.bonus {
        clauses += &format!(" bonus {bonus}");
    }
    clauses
}
