//! Handlers that wait for a player's answer. The game client has no window for a server's own dialogue, so a question is
//! a panel: lines of the log, and buttons in MuMain's command window.

use std::sync::Arc;
use std::time::Duration;

use devias_world::panels::{Button, Entry, Look, Panel, PanelId, Visitor};
use devias_world::seed::Parser;
use devias_world::{
    Argument, Arguments, Command, CommandError, Moment, PlayerId, PluginError, Registry, Text, ToText, World,
    text,
};

use super::Running;
use super::channel::channel;
use super::tasks::Task;
use crate::api::Question;

const PANEL: PanelId = PanelId("question");
const COMMAND: &str = "answer";
const TIME_TO_ANSWER: Duration = Duration::from_mins(3);
/// A little further than a player can be to begin talking.
const EARSHOT: u8 = 8;

pub(super) struct Dialogue {
    task: Task,
    question: Question,
    ends: Moment,
}

impl Dialogue {
    pub fn belongs_to(&self, running: &Arc<Running>) -> bool {
        Arc::ptr_eq(&self.task.running, running)
    }

    /// Returns whether the player is still with the NPC that has asked, if one has.
    fn is_in_earshot(&self, world: &World, player: PlayerId) -> bool {
        let is_near = |npc| {
            world.player(player).zip(world.monster(npc)).is_some_and(|(player, npc)| {
                player.instance() == npc.instance() && player.reach_to(npc.tile()) <= EARSHOT
            })
        };
        self.task.npc.is_none_or(is_near)
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.panel(PANEL, draw)?;
    let command = Command::new(COMMAND, text!("lua.help_answer")).takes(&[Argument::Phrase("ANSWER")]);
    registry.panel_command(command, answer)
}

/// Shows a question. It takes the place of any other that the player has not answered, whose handler then ends.
pub(super) fn ask(world: &mut World, task: Task, question: Question) {
    let Some((player, visitor)) =
        task.asker.and_then(|asker| Some((asker.player?, world.visitor(asker.player?)?)))
    else {
        return;
    };
    let dialogue = Dialogue { task, question, ends: world.now() + TIME_TO_ANSWER };
    channel(world).dialogues.borrow_mut().insert(player, dialogue);
    world.show_panel(visitor, PANEL);
}

/// Ends the visitor's dialogue with this script, if it has one.
pub(super) fn end_if_of(world: &World, visitor: Visitor, running: &Arc<Running>) {
    let mut dialogues = channel(world).dialogues.borrow_mut();
    let Some(player) = world.player_of(visitor.account) else { return };
    if dialogues.get(&player).is_some_and(|dialogue| dialogue.belongs_to(running)) {
        dialogues.remove(&player);
    }
}

pub(super) fn end_overdue(world: &World) {
    let lasts = |player: &PlayerId, dialogue: &mut Dialogue| {
        dialogue.ends > world.now() && world.player(*player).is_some()
    };
    channel(world).dialogues.borrow_mut().retain(lasts);
}

fn draw(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let dialogues = channel(world).dialogues.borrow();
    let dialogue =
        visitor.player.and_then(|player| dialogues.get(&player)).ok_or(text!("lua.nobody_asks"))?;
    let npc = dialogue.task.npc.and_then(|npc| world.monster(npc));
    let mut panel = Panel::new(npc.map_or(text!("lua.question"), |npc| npc.kind().to_text()));
    // Each question has its own end, so a late click on the last one's button is stale.
    panel.version = dialogue.ends.0.as_micros() as u64;
    panel.line(dialogue.question.text.clone());
    for (number, choice) in (1..).zip(&dialogue.question.choices) {
        let button = Button::new(choice.clone(), format!("{COMMAND} {number}"));
        panel.buttons.push(button.looking(Look::Tile(String::new(), choice.clone())));
    }
    if panel.buttons.is_empty() {
        panel.buttons.push(Button::new(text!("lua.answer"), COMMAND).with(text!("lua.answer"), Entry::Words));
    }
    Ok(panel)
}

fn answer(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Result<(), CommandError> {
    let typed: String = arguments.take()?;
    let player = visitor.player.ok_or(text!("lua.nobody_asks"))?;
    let mut dialogues = channel(world).dialogues.borrow_mut();
    let dialogue =
        dialogues.get(&player).filter(|it| it.task.may_go_on(world)).ok_or(text!("lua.nobody_asks"))?;
    if !dialogue.is_in_earshot(world, player) {
        return Err(text!("core.too_far").into());
    }
    let choice = match dialogue.question.choices.len() as u32 {
        0 => None,
        most => Some(Parser::find(&(1..=most), &typed).ok_or(text!("lua.not_a_choice", most = most))?),
    };
    let Some(Dialogue { task, .. }) = dialogues.remove(&player) else { return Ok(()) };
    drop(dialogues);
    world.close_panel(player);
    let task = task.asked_by(Some(visitor));
    Ok(task
        .resume(world, |cx| Ok(vec![choice.map_or_else(|| cx.value(typed), |choice| cx.value(choice))?]))?)
}
