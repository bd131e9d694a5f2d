//! Letters from scripts.

use devias_world::protocol::Name;
use mlua::{Result, Value};

use super::arguments::{Argument, Arguments};
use super::call::Cx;
use super::draft::Sort;

/// A letter is a row in the database, so it costs more than most calls.
const STEPS_TO_SEND: u64 = 25_000;

fn name_in(argument: &Argument) -> Result<Name> {
    Name::new(&argument.string()?).ok_or_else(|| argument.is_not("a name of up to ten ASCII characters"))
}

/// `devias.send_letter`.
pub(super) fn send_letter(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let sender = name_in(&arguments.take())?;
    let to = name_in(&arguments.take())?;
    let title = cx.world.data().texts.render(&arguments.take().text(cx.lua)?);
    let text = cx.world.data().texts.render(&arguments.take().text(cx.lua)?);
    cx.later(Sort::Effect, STEPS_TO_SEND, move |world| _ = world.send_letter(sender, to, &title, &text))
}
