//! Scripts' chat commands.

use std::sync::Arc;

use devias_world::{Command, PluginError, Registry};
use mlua::{Result, Value};

use super::tasks::Task;
use crate::api::{Cx, PlayerRef};
use crate::script::Script;
use crate::script::declarations::CommandDeclaration;
use crate::script::parameters::Typed;

pub(super) fn register(
    script: &Arc<Script>,
    declared: &CommandDeclaration,
    registry: &mut Registry,
) -> std::result::Result<(), PluginError> {
    let command = Command::new(declared.name, declared.help.clone()).only_for(declared.role);
    let script = script.clone();
    let CommandDeclaration { parameters, handler, .. } = declared.clone();
    registry.command(command.takes(&declared.arguments), move |world, player, arguments| {
        let mut all = vec![Typed::Player(player)];
        for parameter in &parameters {
            all.extend(arguments.optional_as(parameter.parser(world))?);
        }
        let task = Task::of_script(world, &script, handler)?.asked_by(world.visitor(player));
        Ok(task.start(world, |cx| all.into_iter().map(|typed| value_of(cx, typed)).collect())?)
    })
}

fn value_of(cx: &mut Cx, typed: Typed) -> Result<Value> {
    match typed {
        Typed::Words(words) => cx.value(words),
        Typed::Number(number) => cx.value(number),
        Typed::Time(time) => Ok(cx.seconds(time)),
        Typed::Player(id) => PlayerRef::value_of(cx, id),
    }
}
