//! Sending a client its whole character.

use devias_protocol::{CharacterSheet, ServerMessage};

use crate::actors::{Combatant, Ctx, Notice, Presence};
use crate::data::experience::experience_for_level;
use crate::features::{
    extensions, learning, master_tree, quests, resets, side_quests, store_stock, summons, travel, windows,
};
use crate::kernel::{PlayerId, Role};

/// Sends a client its whole character again. The classic dialect has no smaller message that changes attributes or
/// lowers experience.
pub(crate) fn present_character_again(cx: &mut Ctx, id: PlayerId) {
    windows::close_window(cx, id);
    summons::pack_summon(cx, id);
    cx.leave_view(id);
    // MuMain would otherwise keep the old character beside the new one, under the same id.
    cx.send(id, ServerMessage::Disappear(vec![cx.players[id].object()]));
    cx.notices.push_back(Notice::CharacterResent(id));
    // The saved keys are those of the last logout, and would undo what the player has bound since.
    present_character(cx, id, Vec::new());
}

/// Sends the whole character and its surroundings.
pub(crate) fn present_character(cx: &mut Ctx, id: PlayerId, keys: Vec<u8>) {
    master_tree::fit_to_tree(cx, id);
    let skills = learning::new_skill_list(cx, id);
    let bag_extensions = extensions::open_bag_extensions(cx, id);
    let player = &cx.players[id];
    let character = player.character();
    let maximum = player.maximum();
    let mut messages = vec![ServerMessage::EnteredWorld(Box::new(CharacterSheet {
        map: cx.instances[player.instance()].map,
        at: player.tile(),
        facing: player.body.facing,
        experience: character.experience,
        next_level_at: experience_for_level(character.level + 1),
        points: character.shown_points(),
        attributes: character.attributes,
        current: character.vitals,
        maximum,
        speeds: player.speeds(),
        zen: character.zen,
        standing: cx.standing(id),
        fruit: cx.fruit_points(id),
        game_master: player.role >= Role::GameMaster,
        resets: resets::resets(cx, id).unwrap_or(0),
        bag_extensions,
    }))];
    messages.extend(cx.mastery_messages(id));
    messages.extend([player.belongings().inventory_message(), skills]);
    if !keys.is_empty() {
        messages.push(ServerMessage::Keys(keys));
    }
    messages.push(quests::quest_list(cx, id));
    // MuMain never asks for this, and without it can freeze when the journal is opened.
    messages.push(side_quests::running_list(cx, id));
    messages.extend(cx.buffs_on(Combatant::Player(id)));
    for message in messages {
        cx.send(id, message);
    }
    store_stock::show_own_prices(cx, id);
    cx.players[id].presence = Presence::Travelling;
    travel::arrive(cx, id);
}

/// Keeps the client's key bindings with the character. More than 64 bytes are ignored.
pub(crate) fn save_keys(cx: &mut Ctx, id: PlayerId, keys: Vec<u8>) {
    const LONGEST: usize = 64;
    if keys.len() <= LONGEST {
        cx.players[id].hero.character.keys = keys;
    }
}
