//! The typed arguments of a script's command, which it writes like `"amount: 1-100"`.

use std::ops::RangeInclusive;
use std::time::Duration;

use devias_world::protocol::{Name, Zen};
use devias_world::seed::{Complaint, Field, Parser, quoted};
use devias_world::{Argument, PlayerId, World};

use super::lasting;

#[derive(Clone)]
enum Type {
    Word,
    /// The rest of the line.
    Text,
    Number(RangeInclusive<i32>),
    Time,
    Player,
    Item,
    Monster,
    Map,
    Choice(Vec<String>),
}

#[derive(Clone)]
pub(crate) struct Parameter {
    /// As the usage line shows it.
    label: &'static str,
    kind: Type,
    is_optional: bool,
}

/// What a player has typed for a parameter. An item, a monster or a map has the name that the data gives it.
pub(crate) enum Typed {
    Words(String),
    Number(i32),
    Time(Duration),
    Player(PlayerId),
}

impl Type {
    fn read(written: &str) -> Result<Type, Complaint> {
        const NAMES: [&str; 8] = ["word", "text", "number", "time", "player", "item", "monster", "map"];
        Ok(match written {
            "word" => Type::Word,
            "text" => Type::Text,
            // A negative amount would turn a price into a gift, so it must be asked for with a range.
            "number" => Type::Number(0..=Zen::MAX.0.cast_signed()),
            "time" => Type::Time,
            "player" => Type::Player,
            "item" => Type::Item,
            "monster" => Type::Monster,
            "map" => Type::Map,
            _ if written.contains('|') => {
                Type::Choice(written.split('|').map(|it| it.trim().into()).collect())
            }
            _ if let Some(range) = range_of(written) => Type::Number(range),
            _ => {
                let known = format!("use {}, a range like 1-100, or choices like red|blue", NAMES.join(", "));
                return Err(Complaint::unknown("type of argument", written, NAMES.into_iter(), &known));
            }
        })
    }

    fn has_several_words(&self) -> bool {
        matches!(self, Type::Text | Type::Item | Type::Monster | Type::Map)
    }
}

fn range_of(written: &str) -> Option<RangeInclusive<i32>> {
    // The first character may be the sign of a negative number.
    let hyphen = 1 + written.get(1..)?.find('-')?;
    let range = written[..hyphen].trim().parse().ok()?..=written[hyphen + 1..].trim().parse().ok()?;
    (!range.is_empty()).then_some(range)
}

impl Parameter {
    /// Reads `TYPE` or `NAME: TYPE`. A `?` at the end makes it optional.
    pub fn read(written: &str) -> Result<Parameter, Complaint> {
        let required = written.trim().trim_end_matches('?');
        let (name, kind) = required.split_once(':').unwrap_or((required, required));
        let kind = Type::read(kind.trim())?;
        let label = match &kind {
            // The usage line and MuMain's command window list the choices.
            Type::Choice(choices) => choices.join("|"),
            _ => name.trim().to_uppercase(),
        };
        Ok(Parameter { label: lasting(&label), kind, is_optional: written.trim().ends_with('?') })
    }

    /// Returns the arguments of the usage line. Fails if a typed line could not be divided among them.
    pub fn arguments(all: &[Parameter]) -> Result<Vec<Argument>, Complaint> {
        if !all.is_sorted_by_key(|parameter| parameter.is_optional) {
            return Err(Complaint::new("an optional argument comes before a required one", "put it last"));
        }
        if all.iter().any(|parameter| parameter.is_optional && matches!(parameter.kind, Type::Text)) {
            return Err(Complaint::new(
                "a text cannot be optional",
                "use \"word?\", or declare two commands",
            ));
        }
        // One argument takes the spare words. Names are also found without their spaces, so one word does for the others.
        let text = all.iter().rposition(|parameter| matches!(parameter.kind, Type::Text));
        let name = all.iter().position(|parameter| parameter.kind.has_several_words());
        let phrase = text.or(name).filter(|_| all.iter().all(|parameter| !parameter.is_optional));
        let argument = |(place, parameter): (usize, &Parameter)| match parameter.is_optional {
            true => Argument::Optional(parameter.label),
            false if phrase == Some(place) => Argument::Phrase(parameter.label),
            false => Argument::Word(parameter.label),
        };
        Ok(all.iter().enumerate().map(argument).collect())
    }

    /// Returns the parser of what a player types for it.
    pub fn parser<'a>(&'a self, world: &'a World) -> impl Parser<Value = Typed> {
        Typing(self, world)
    }
}

struct Typing<'a>(&'a Parameter, &'a World);

impl Parser for Typing<'_> {
    type Value = Typed;

    fn parse(&self, text: &str) -> Result<Typed, Complaint> {
        let Typing(parameter, world) = *self;
        let data = world.data();
        Ok(match &parameter.kind {
            Type::Word | Type::Text => Typed::Words(text.into()),
            Type::Number(range) => Typed::Number(range.parse(text)?),
            Type::Time => Typed::Time(Duration::parse(text)?),
            Type::Player => {
                let found = Name::new(text).and_then(|name| world.player_called(name));
                let seen = found.filter(|id| world.player(*id).is_some_and(|player| !player.is_hidden()));
                let absent = || Complaint::new(format!("{} is not here", quoted(text)), "check the name");
                Typed::Player(seen.ok_or_else(absent)?)
            }
            Type::Item => Typed::Words(data.items.write_all(&data.items.notation().parse(text)?).concat()),
            Type::Monster => Typed::Words(data.monsters.name(data.monsters.parse(text)?).into()),
            Type::Map => {
                let map = data.maps.get(data.maps.parse(text)?);
                Typed::Words(map.map(|map| map.name.clone()).unwrap_or_default())
            }
            Type::Choice(choices) => {
                let wrong = || {
                    let problem = format!("{} is not one of the choices", quoted(text));
                    Complaint::new(problem, format!("use {}", choices.join(", ")))
                };
                Typed::Words(
                    choices.iter().find(|it| it.eq_ignore_ascii_case(text)).ok_or_else(wrong)?.clone(),
                )
            }
        })
    }
}
