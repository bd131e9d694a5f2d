//! Asking a player something, and waiting for the answer.

use devias_world::Text;
use mlua::{Error, Result, Value};

use super::PlayerRef;
use super::arguments::Arguments;
use super::call::{Cx, Question, Wait};

/// A game client's log has room for about this many.
const MOST_CHOICES: usize = 20;

pub(super) fn choose(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let text = arguments.take().text(cx.lua)?;
    let list = arguments.take();
    let choices =
        list.list(cx.lua)?.iter().map(|choice| choice.text(cx.lua)).collect::<Result<Vec<Text>>>()?;
    if !(1..=MOST_CHOICES).contains(&choices.len()) {
        return Err(list.is_not(&format!("a list of 1 to {MOST_CHOICES} texts")));
    }
    put(cx, this, Question { text, choices })
}

pub(super) fn ask(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let text = arguments.take().text(cx.lua)?;
    put(cx, this, Question { text, choices: Vec::new() })
}

/// A handler ends if no answer comes, which must not happen to a match or to a loop over all players.
fn put(cx: &mut Cx, this: &PlayerRef, question: Question) -> Result<Value> {
    if !cx.call.asker.is_some_and(|asker| asker.account == this.account && asker.player.is_some()) {
        return Err(Error::runtime(
            "only the player who has typed the command or talked to the NPC can be asked",
        ));
    }
    cx.plan(Wait::Answer(question))
}
