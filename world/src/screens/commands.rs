//! Running a chat command, and listing the commands.

use super::showing;
use crate::actors::Ctx;
use crate::features::admin_log;
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, Role, Tone, Unworded, UnwordedBox, UnwordedEntry, pack_lines};
use crate::ledger::AdminAction;
use crate::plugins::{Argument, Command, CommandError, Visitor};
use crate::{plugins, text};

/// Runs a command line for a visitor, and tells the visitor if it fails. A word such as `#1234` makes the line the
/// press of a button, which is all that a browser may send.
pub(crate) fn run_command(cx: &mut Ctx, visitor: Visitor, line: &str) {
    let mut words: Vec<_> = line.split_whitespace().collect();
    let is_ticket = |word: &&str| word.strip_prefix('#').is_some_and(|number| number.parse::<u16>().is_ok());
    let Some((command, _)) = plugins::registry(cx).find_command(visitor.role, &words) else {
        return showing::reply(cx, visitor, text!("core.unknown_command"), Tone::Bad);
    };
    let ticket = words.iter().position(is_ticket).filter(|_| command.works_anywhere);
    let pressed = match ticket {
        Some(at) => {
            let ticket = words.remove(at);
            showing::accept_press(cx, visitor, &words[..at].join(" "), &ticket[1..])
        }
        None if visitor.player.is_none() => Err(text!("core.stale_button")),
        None => Ok(()),
    };
    match pressed.and_then(|()| dispatch_command(cx, visitor, &words)) {
        Ok(()) => showing::redraw_after_command(cx, visitor, ticket.is_some()),
        Err(reason) => showing::reply(cx, visitor, reason, Tone::Bad),
    }
}

fn dispatch_command(cx: &mut Ctx, visitor: Visitor, words: &[&str]) -> Result<(), Text> {
    let registry = plugins::registry(cx).clone();
    let (command, handler) =
        registry.find_command(visitor.role, words).ok_or(text!("core.unknown_command"))?;
    if command.role > Role::Player {
        admin_log::log_with_next_checkpoint(
            cx,
            AdminAction::new(visitor.name, format!("/{}", words.join(" "))),
        );
    }
    let arguments = command.rest_of(words).and_then(|rest| command.split(rest)).ok_or(CommandError::Usage);
    let outcome = arguments.and_then(|mut arguments| {
        plugins::run_plugin(cx, handler, |run, world| run(world, visitor, &mut arguments))
    });
    outcome.map_err(|error| match error {
        CommandError::Usage => text!("core.usage", usage = command.usage()),
        CommandError::Argument(name, complaint) => {
            let problem = Text::join([complaint.problem, complaint.suggestion].map(Text::phrase), "; ");
            text!("core.bad_argument", name = Text::phrase(name), problem = problem)
        }
        CommandError::Refused(reason) => reason,
    })
}

fn commands_for(cx: &Ctx, role: Role) -> impl Iterator<Item = &Command> {
    plugins::registry(cx)
        .commands
        .iter()
        .map(|(command, _)| command)
        .filter(move |command| command.role <= role)
}

/// Returns one page of the packed names, which fills the six lines of the log. A number past the end gives the last.
fn page_of_help(lines: &[String], page: usize) -> Vec<Text> {
    const LINES: usize = 5;
    let pages = lines.len().div_ceil(LINES).max(1);
    let page = page.clamp(1, pages);
    let mut hints = vec![text!("core.help_more")];
    if page < pages {
        hints.push(text!("core.help_next", page = page + 1));
    }
    let names = lines.iter().skip((page - 1) * LINES).take(LINES).cloned().map(Text::plain);
    names.chain([Text::join(hints, " ")]).collect()
}

/// Returns the lines of `/help`. Without a name, or with a page's number, it lists the names of all commands. With a
/// name, it says what the commands of that name do.
pub(crate) fn help(cx: &Ctx, id: PlayerId, name: Option<&str>) -> Vec<Text> {
    let role = cx.players[id].role;
    // Lines can only be packed once their words are known.
    let texts = cx.data.texts.in_language(cx.accounts.language_of(cx.players[id].character().account));
    let first_word = |command: &Command| command.name.split(' ').next().unwrap_or_default();
    let packed =
        |pieces| pack_lines(pieces).into_iter().map(Text::plain).chain([text!("core.help_more")]).collect();
    let page = name.map_or(Ok(1), str::parse::<usize>);
    let Some(name) = name.filter(|_| page.is_err()).map(|name| name.trim_start_matches('/')) else {
        let mut names: Vec<_> =
            commands_for(cx, role).map(|command| format!("/{}", first_word(command))).collect();
        let mut seen = std::collections::BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        return page_of_help(&pack_lines(names), page.unwrap_or(1));
    };
    let name = name.to_ascii_lowercase();
    let is_named = |command: &&Command| command.name == name || command.name.starts_with(&format!("{name} "));
    let named: Vec<_> = commands_for(cx, role).filter(is_named).collect();
    let line = |command: &&Command| text!("core.help_line", usage = command.usage(), help = command.help);
    match named.len() {
        0 => vec![text!("core.unknown_command")],
        1..=6 => named.iter().map(line).collect(),
        _ => packed(named.iter().map(|command| texts.render(&command.usage())).collect()),
    }
}

/// Returns MuMain's command window with all commands that this role has.
pub(super) fn command_menu(cx: &Ctx, role: Role) -> Unworded {
    Unworded::Menu(commands_for(cx, role).map(menu_entry).collect())
}

/// Returns the command window's entry for a command that every player has, or `None` if there is no such command.
pub(super) fn menu_entry_of(cx: &Ctx, name: &str) -> Option<UnwordedEntry> {
    commands_for(cx, Role::Player).find(|command| command.name == name).map(menu_entry)
}

fn menu_entry(command: &Command) -> UnwordedEntry {
    let input = |argument: &Argument| {
        let name = argument.name();
        let choices = name.split('|').filter(|_| name.contains('|')).map(String::from).collect();
        UnwordedBox { name: Text::phrase(name), required: argument.is_required(), is_number: false, choices }
    };
    UnwordedEntry {
        command: format!("/{}", command.name),
        name: command.name.into(),
        description: command.help.clone(),
        boxes: command.arguments.iter().map(input).collect(),
    }
}
