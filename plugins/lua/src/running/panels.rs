//! Scripts' panels. `/NAME` shows one, and `/NAME BUTTON` presses one of its buttons.

use std::sync::Arc;

use devias_world::panels::Visitor;
use devias_world::{Argument, Arguments, Command, CommandError, PluginError, Registry, Text, World, text};

use super::instance::Sight;
use super::tasks::Task;
use super::{Running, channel};
use crate::api::{self, AccountRef, Call, Drawing, Page};
use crate::script::Script;
use crate::script::declarations::PanelDeclaration;

/// One panel of one script.
struct ScriptPanel {
    script: Arc<Script>,
    declared: PanelDeclaration,
}

pub(super) fn register(
    script: &Arc<Script>,
    declared: &PanelDeclaration,
    registry: &mut Registry,
) -> Result<(), PluginError> {
    let panel = Arc::new(ScriptPanel { script: script.clone(), declared: declared.clone() });
    let drawn = panel.clone();
    registry.panel(declared.id, move |world, visitor| Ok(drawn.draw(world, visitor)?.1.into_panel()))?;
    if declared.is_in_menu {
        registry.list_on_site(declared.id, declared.title.clone());
    }
    let command = Command::new(declared.id.0, declared.help.clone());
    let command = command.takes(&[Argument::Optional("BUTTON"), Argument::Optional("VALUE")]);
    registry.panel_command(command, move |world, visitor, arguments| panel.obey(world, visitor, arguments))
}

impl ScriptPanel {
    fn draw(&self, world: &World, visitor: Visitor) -> Result<(Arc<Running>, Drawing), Text> {
        let PanelDeclaration { id, title, is_live, handler, .. } = &self.declared;
        let running = channel::running(world, &self.script).ok_or(text!("core.not_now"))?;
        let mut call = Call::looking(&running);
        call.drawing = Some(Drawing::new(*id, title.clone(), *is_live));
        let arguments = |cx: &mut api::Cx| {
            Ok(vec![api::new_object(cx.lua, Page)?, AccountRef::of(world, visitor.account).into_value(cx)?])
        };
        match running.look(world, *handler, call, arguments, |_, _| Ok(())) {
            Sight::Seen(Some(drawing)) => Ok((running, *drawing)),
            Sight::Refused(reason) => Err(reason),
            Sight::Seen(None) | Sight::Failed => Err(text!("lua.failed")),
        }
    }

    /// The panel is drawn anew for a press, so only a button that it offers at this moment can be pressed or typed.
    fn obey(
        &self,
        world: &mut World,
        visitor: Visitor,
        arguments: &mut Arguments,
    ) -> Result<(), CommandError> {
        if let Some(name) = arguments.optional::<String>()? {
            let (running, drawing) = self.draw(world, visitor)?;
            let action = drawing.into_action(&name).ok_or(text!("core.not_now"))?;
            let typed = arguments.optional::<String>()?;
            let input = action
                .read_input(typed.as_deref())
                .map_err(|wrong| CommandError::Argument("VALUE", wrong))?;
            let task = Task::of_function(&running, self.declared.handler, action.function);
            // The handler may show another panel, which must then come last.
            world.show_panel(visitor, self.declared.id);
            return Ok(task.asked_by(Some(visitor)).start(world, |cx| {
                Ok(vec![AccountRef::of(cx.world, visitor.account).into_value(cx)?, cx.value(input)?])
            })?);
        }
        world.show_panel(visitor, self.declared.id);
        Ok(())
    }
}
