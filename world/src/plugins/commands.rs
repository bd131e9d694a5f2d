//! A chat command's description and its arguments.

use devias_protocol::Name;

use crate::features::saved_state::StateError;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, ConnectionId, List, Part, PlayerId, Role, Row};
use crate::seed::{Complaint, Field, Parser, Plain};

/// One argument in a command's usage line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    /// One word that must be given.
    Word(&'static str),
    /// Must come after all that are required.
    Optional(&'static str),
    /// Takes the words that the others leave over, such as a map's name.
    Phrase(&'static str),
    /// Takes all further words, if there are any. It must come last, and not together with a `Phrase`.
    Rest(&'static str),
}

impl Argument {
    pub(crate) fn name(self) -> &'static str {
        let (Argument::Word(name) | Argument::Optional(name) | Argument::Phrase(name) | Argument::Rest(name)) =
            self;
        name
    }

    pub(crate) fn is_required(self) -> bool {
        matches!(self, Argument::Word(_) | Argument::Phrase(_))
    }
}

/// A command's name, help and arguments, from which its usage line is made.
///
/// ```
/// # use devias_world::Argument::{Optional, Word};
/// # use devias_world::{Command, PluginError, Registry, Role, Text};
/// # fn register(registry: &mut Registry) -> Result<(), PluginError> {
/// let gift = Command::new("gift", Text::plain("gives you an item")).only_for(Role::GameMaster);
/// registry.command(gift.takes(&[Word("ITEM"), Optional("LEVEL")]), |world, player, arguments| {
///     let kind = arguments.take_as(&world.data().items)?;
///     let level = arguments.optional_as(0..=15u8)?;
///     let item = world.data().items.fresh(kind, level.unwrap_or(0));
///     world.exchange(player, &[], &[item]).map_err(|error| Text::plain(error).into())
/// })
/// # }
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub(crate) name: &'static str,
    pub(crate) help: Text,
    pub(crate) role: Role,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) works_anywhere: bool,
}

impl Command {
    /// `name` is in lower case and without the slash. It may be several words, as in `gaion enter`.
    pub fn new(name: &'static str, help: Text) -> Command {
        Command { name, help, role: Role::Player, arguments: Vec::new(), works_anywhere: false }
    }

    /// To anyone of a lesser role the command does not exist.
    pub fn only_for(self, role: Role) -> Command {
        Command { role, ..self }
    }

    /// The arguments, in the order in which they are typed.
    pub fn takes(self, arguments: &[Argument]) -> Command {
        Command { arguments: arguments.to_vec(), ..self }
    }

    /// Without the slash.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn usage(&self) -> Text {
        let arguments = self.arguments.iter().map(|argument| match argument {
            Argument::Word(name) | Argument::Phrase(name) => Text::phrase(name),
            Argument::Optional(name) | Argument::Rest(name) => {
                Text::join(["[".into(), Text::phrase(name), "]".into()], "")
            }
        });
        Text::join(std::iter::once(Text::from(format!("/{}", self.name))).chain(arguments), " ")
    }

    /// The words after the name, if they start with it.
    pub(crate) fn rest_of<'a>(&self, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
        self.name.split(' ').try_fold(words, |words, part| {
            let (word, rest) = words.split_first()?;
            word.eq_ignore_ascii_case(part).then_some(rest)
        })
    }

    /// `None` if there are too few or too many words.
    pub(crate) fn split(&self, mut words: &[&str]) -> Option<Arguments> {
        let required = self.arguments.iter().filter(|argument| argument.is_required()).count();
        let spare = words.len().checked_sub(required)?;
        let mut values = Vec::new();
        for argument in &self.arguments {
            let (name, count) = match *argument {
                Argument::Word(name) | Argument::Optional(name) => (name, 1),
                Argument::Phrase(name) => (name, 1 + spare),
                Argument::Rest(name) => (name, words.len().max(1)),
            };
            let Some((taken, rest)) = words.split_at_checked(count) else { break };
            values.push((name, taken.join(" ")));
            words = rest;
        }
        words.is_empty().then(|| Arguments(values.into_iter()))
    }
}

/// What the player typed, to be taken in order. Their number has been checked.
#[derive(Debug)]
pub struct Arguments(std::vec::IntoIter<(&'static str, String)>);

impl Arguments {
    /// The next argument, which must be there.
    pub fn take<T: Field>(&mut self) -> Result<T, CommandError> {
        self.take_as(Plain::new())
    }

    /// With a range of numbers or a catalogue, such as `&world.data().maps`.
    pub fn take_as<P: Parser>(&mut self, parser: P) -> Result<P::Value, CommandError> {
        self.optional_as(parser)?.ok_or(CommandError::Usage)
    }

    /// The next argument, if it was given.
    pub fn optional<T: Field>(&mut self) -> Result<Option<T>, CommandError> {
        self.optional_as(Plain::new())
    }

    /// As [`take_as`](Self::take_as), if it was given.
    pub fn optional_as<P: Parser>(&mut self, parser: P) -> Result<Option<P::Value>, CommandError> {
        let parse = |(name, text): (_, String)| {
            parser.parse(&text).map_err(|complaint| CommandError::Argument(name, complaint))
        };
        self.0.next().map(parse).transpose()
    }
}

/// Why a command did nothing. The player is told.
#[derive(Debug)]
pub enum CommandError {
    /// The usage line is shown.
    Usage,
    /// The argument of this name was wrong.
    Argument(&'static str, Complaint),
    /// For a reason of the game's.
    Refused(Text),
}

impl From<Text> for CommandError {
    fn from(text: Text) -> CommandError {
        CommandError::Refused(text)
    }
}

impl From<StateError> for CommandError {
    fn from(error: StateError) -> CommandError {
        Text::from(error).into()
    }
}

/// Someone at one screen: a game client or a browser's page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Visitor {
    /// Who is signed in.
    pub account: AccountId,
    /// What others know them by; see [`World::name_of`](crate::World::name_of).
    pub name: Name,
    /// The account's.
    pub role: Role,
    /// `None` in a browser, even while the account is in the game too.
    pub player: Option<PlayerId>,
    pub(crate) screen: ConnectionId,
    /// The page of a long list that the screen has turned to, counted from 1.
    pub(crate) list_page: u16,
}

impl Visitor {
    /// Returns the page of a list that this visitor has turned to, with the buttons that turn it. `row` is called only
    /// for the entries on that page: 10 in a browser, and 3 in a game client.
    pub fn list<T>(self, all: impl IntoIterator<Item = T>, row: impl FnMut(T) -> Row) -> Part {
        let per_page = if self.player.is_some() { 3 } else { 10 };
        Part::List(List::page(all.into_iter().collect(), self.list_page.into(), per_page, row))
    }
}
