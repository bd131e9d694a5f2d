//! Chat commands: their descriptions, their arguments, and running them.

use crate::seed::{Complaint, Field, Parser, Plain};
use crate::{PlayerId, PluginError, Registry, Role, Text, World, text};

/// One argument in a command's usage line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    Word(&'static str),
    /// Must come after all that are required.
    Optional(&'static str),
    /// Takes the words that the others leave over, such as a map's name.
    Phrase(&'static str),
}

/// A command's name, help and arguments, from which its usage line is made.
#[derive(Debug, Clone)]
pub struct Command {
    name: &'static str,
    help: Text,
    role: Role,
    arguments: Vec<Argument>,
}

impl Command {
    /// `name` is in lower case and without the slash. It may be several words, as in `gaion enter`.
    pub fn new(name: &'static str, help: Text) -> Command {
        Command { name, help, role: Role::Player, arguments: Vec::new() }
    }

    /// To anyone of a lesser role the command does not exist.
    pub fn only_for(self, role: Role) -> Command {
        Command { role, ..self }
    }

    pub fn takes(self, arguments: &[Argument]) -> Command {
        Command { arguments: arguments.to_vec(), ..self }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    fn usage(&self) -> String {
        let words = self.arguments.iter().map(|argument| match argument {
            Argument::Word(name) | Argument::Phrase(name) => format!(" {name}"),
            Argument::Optional(name) => format!(" [{name}]"),
        });
        format!("/{}{}", self.name, words.collect::<String>())
    }

    /// The words after the name, if they start with it.
    fn rest_of<'a>(&self, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
        let (name, rest) = words.split_at_checked(self.name.split(' ').count())?;
        name.join(" ").eq_ignore_ascii_case(self.name).then_some(rest)
    }

    /// `None` if there are too few or too many words.
    fn split(&self, mut words: &[&str]) -> Option<Arguments> {
        let required =
            self.arguments.iter().filter(|argument| !matches!(argument, Argument::Optional(_))).count();
        let spare = words.len().checked_sub(required)?;
        let mut values = Vec::new();
        for argument in &self.arguments {
            let (name, count) = match *argument {
                Argument::Word(name) | Argument::Optional(name) => (name, 1),
                Argument::Phrase(name) => (name, 1 + spare),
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
    pub fn take<T: Field>(&mut self) -> Result<T, CommandError> {
        self.take_as(Plain::new())
    }

    /// With a range of numbers or a catalogue, such as `&world.data().maps`.
    pub fn take_as<P: Parser>(&mut self, parser: P) -> Result<P::Value, CommandError> {
        self.optional_as(parser)?.ok_or(CommandError::Usage)
    }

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
    Usage,
    Argument(&'static str, Complaint),
    Refused(Text),
}

impl From<Text> for CommandError {
    fn from(text: Text) -> CommandError {
        CommandError::Refused(text)
    }
}

pub(super) type Outcome = Result<(), CommandError>;
type Handler = fn(&mut World, PlayerId, &mut Arguments) -> Outcome;

/// Registers commands that only game masters and admins have.
pub(super) fn for_game_masters(
    registry: &mut Registry,
) -> impl FnMut(&'static str, Text, &[Argument], Handler) -> Result<(), PluginError> {
    |name, help, arguments, run| {
        registry.command(Command::new(name, help).only_for(Role::GameMaster).takes(arguments), run)
    }
}

impl World {
    pub(super) fn run_command(&mut self, id: PlayerId, line: &str) {
        let (registry, words) = (self.registry.clone(), line.split_whitespace().collect::<Vec<_>>());
        let (name, role) = (self.players[id].name(), self.players[id].role);
        let allowed = registry.commands.iter().filter(|(command, _)| command.role <= role);
        let matching =
            allowed.filter_map(|(command, handler)| Some((command, handler, command.rest_of(&words)?)));
        let Some((command, handler, rest)) = matching.min_by_key(|(.., rest)| rest.len()) else {
            return self.tell(id, text!("core.unknown_command"));
        };
        if command.role > Role::Player {
            tracing::info!("{name} used the command {line:?}");
        }
        let outcome = match command.split(rest) {
            Some(mut arguments) => self.run_plugin(handler, |run, world| run(world, id, &mut arguments)),
            None => Err(CommandError::Usage),
        };
        match outcome {
            Ok(()) => {}
            Err(CommandError::Usage) => self.tell(id, text!("core.usage", usage = command.usage())),
            Err(CommandError::Argument(name, problem)) => {
                self.tell(id, text!("core.bad_argument", name = name, problem = problem))
            }
            Err(CommandError::Refused(reason)) => self.tell(id, reason),
        }
    }

    pub(super) fn list_commands(&mut self, id: PlayerId) {
        let role = self.players[id].role;
        for (command, _) in self.registry.clone().commands.iter().filter(|(command, _)| command.role <= role)
        {
            let help = self.data.texts.render(&command.help);
            self.tell(id, text!("core.help_line", usage = command.usage(), help = help));
        }
    }
}
