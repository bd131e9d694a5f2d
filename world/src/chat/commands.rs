//! Chat commands: their descriptions, their arguments, and running them.

use crate::panels::{Tone, Visitor};
use crate::plugins::{CommandHandler, Owned};
use crate::saving::AdminAction;
use crate::seed::{Complaint, Field, Parser, Plain};
use crate::wording::{Unworded, UnwordedBox, UnwordedEntry};
use crate::{PlayerId, PluginError, Registry, Role, Text, World, text};

/// One argument in a command's usage line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    /// One word that must be given.
    Word(&'static str),
    /// Must come after all that are required.
    Optional(&'static str),
    /// Takes the words that the others leave over, such as a map's name.
    Phrase(&'static str),
}

/// A command's name, help and arguments, from which its usage line is made.
///
/// ```
/// # use devias_world::Argument::{Optional, Word};
/// # use devias_world::{Command, PluginError, Registry, Role, Text};
/// # fn register(registry: &mut Registry) -> Result<(), PluginError> {
/// let gift = Command::new("gift", Text::plain("gives you an item")).only_for(Role::GameMaster);
/// registry.command(gift.takes(&[Word("ITEM"), Optional("LEVEL")]), |world, player, arguments| {
///     let (kind, level) = (arguments.take_as(&world.data().items)?, arguments.optional_as(0..=15u8)?);
///     let item = world.data().items.fresh(kind, level.unwrap_or(0));
///     world.exchange(player, &[], &[item]).map_err(|error| Text::plain(error).into())
/// })
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Command {
    name: &'static str,
    help: Text,
    role: Role,
    arguments: Vec<Argument>,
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

    fn usage(&self) -> String {
        let words = self.arguments.iter().map(|argument| match argument {
            Argument::Word(name) | Argument::Phrase(name) => format!(" {name}"),
            Argument::Optional(name) => format!(" [{name}]"),
        });
        format!("/{}{}", self.name, words.collect::<String>())
    }

    /// The words after the name, if they start with it.
    fn rest_of<'a>(&self, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
        self.name.split(' ').try_fold(words, |words, part| {
            let (word, rest) = words.split_first()?;
            word.eq_ignore_ascii_case(part).then_some(rest)
        })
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
    /// A word such as `#1234` makes it the press of a button, which is all that a browser may send.
    pub(crate) fn run_command(&mut self, visitor: Visitor, line: &str) {
        let mut words: Vec<_> = line.split_whitespace().collect();
        let is_ticket =
            |word: &&str| word.strip_prefix('#').is_some_and(|number| number.parse::<u16>().is_ok());
        let Some((command, _)) = self.registry().find_command(visitor.role, &words) else {
            return self.reply(visitor, text!("core.unknown_command"), Tone::Bad);
        };
        let ticket = words.iter().position(is_ticket).filter(|_| command.works_anywhere);
        let pressed = match ticket {
            Some(at) => {
                let ticket = words.remove(at);
                self.accept_press(visitor, &words[..at].join(" "), &ticket[1..])
            }
            None if visitor.player.is_none() => Err(text!("core.stale_button")),
            None => Ok(()),
        };
        match pressed.and_then(|()| self.dispatch_command(visitor, &words)) {
            Ok(()) => self.redraw_after_command(visitor, ticket.is_some()),
            Err(reason) => self.reply(visitor, reason, Tone::Bad),
        }
    }

    fn dispatch_command(&mut self, visitor: Visitor, words: &[&str]) -> Result<(), Text> {
        let registry = self.registry().clone();
        let (command, handler) =
            registry.find_command(visitor.role, words).ok_or(text!("core.unknown_command"))?;
        if command.role > Role::Player {
            self.log_with_next_checkpoint(AdminAction::new(visitor.name, format!("/{}", words.join(" "))));
        }
        let arguments =
            command.rest_of(words).and_then(|rest| command.split(rest)).ok_or(CommandError::Usage);
        let outcome = arguments.and_then(|mut arguments| {
            self.run_plugin(handler, |run, world| run(world, visitor, &mut arguments))
        });
        outcome.map_err(|error| match error {
            CommandError::Usage => text!("core.usage", usage = command.usage()),
            CommandError::Argument(name, problem) => {
                text!("core.bad_argument", name = name, problem = problem)
            }
            CommandError::Refused(reason) => reason,
        })
    }

    fn commands_for(&self, role: Role) -> impl Iterator<Item = &Command> {
        self.registry()
            .commands
            .iter()
            .map(|(command, _)| command)
            .filter(move |command| command.role <= role)
    }

    /// All names in a few lines, since the log holds six; or else what the commands of one name do.
    pub(super) fn help(&self, role: Role, name: Option<&str>) -> Vec<Text> {
        let first_word = |command: &Command| command.name.split(' ').next().unwrap_or_default();
        let packed = |pieces| {
            super::pack_lines(pieces).into_iter().map(Text::plain).chain([text!("core.help_more")]).collect()
        };
        let Some(name) = name.map(|name| name.trim_start_matches('/')) else {
            let mut names: Vec<_> =
                self.commands_for(role).map(|command| format!("/{}", first_word(command))).collect();
            let mut seen = std::collections::BTreeSet::new();
            names.retain(|name| seen.insert(name.clone()));
            return packed(names);
        };
        let name = name.to_ascii_lowercase();
        let is_named =
            |command: &&Command| command.name == name || command.name.starts_with(&format!("{name} "));
        let named: Vec<_> = self.commands_for(role).filter(is_named).collect();
        let line = |command: &&Command| text!("core.help_line", usage = command.usage(), help = command.help);
        match named.len() {
            0 => vec![text!("core.unknown_command")],
            1..=6 => named.iter().map(line).collect(),
            _ => packed(named.iter().map(|command| command.usage()).collect()),
        }
    }

    pub(crate) fn command_menu(&self, role: Role) -> Unworded {
        Unworded::Menu(self.commands_for(role).map(|command| self.menu_entry(command)).collect())
    }

    /// The command window's entry for one command that everyone has.
    pub(crate) fn menu_entry_of(&self, name: &str) -> Option<UnwordedEntry> {
        self.commands_for(Role::Player)
            .find(|command| command.name == name)
            .map(|command| self.menu_entry(command))
    }

    fn menu_entry(&self, command: &Command) -> UnwordedEntry {
        let input = |argument: &Argument| {
            let (Argument::Word(name) | Argument::Optional(name) | Argument::Phrase(name)) = *argument;
            let choices = name.split('|').filter(|_| name.contains('|')).map(String::from).collect();
            UnwordedBox {
                name: name.into(),
                required: !matches!(argument, Argument::Optional(_)),
                is_number: false,
                choices,
            }
        };
        UnwordedEntry {
            command: format!("/{}", command.name),
            name: command.name.into(),
            description: command.help.clone(),
            boxes: command.arguments.iter().map(input).collect(),
        }
    }
}

impl Registry {
    /// How many bytes at the start of a command line, without its slash, can make a difference to what it does. Of the rest
    /// it matters only that it is there.
    pub(crate) fn bytes_read_of_command(&self, line: &str) -> usize {
        let words: Vec<_> = line.split_whitespace().collect();
        let mut words_read = 0;
        for (command, _) in &self.commands {
            let Some(rest) = command.rest_of(&words) else { continue };
            // A game master's command is logged as it was typed, and `#` begins a button's ticket.
            if !command.arguments.is_empty() || command.role > Role::Player || line.contains('#') {
                return line.len();
            }
            words_read = words_read.max(words.len() - rest.len());
        }
        let mut unread = line.trim_start();
        for word in &words[..words_read] {
            unread = unread[word.len()..].trim_start();
        }
        line.len() - unread.len()
    }

    /// The one with the longest name that the words start with.
    fn find_command(&self, role: Role, words: &[&str]) -> Option<&(Command, Owned<CommandHandler>)> {
        let fitting = self
            .commands
            .iter()
            .filter(|(command, _)| command.role <= role && command.rest_of(words).is_some());
        fitting.max_by_key(|(command, _)| command.name.len())
    }
}
