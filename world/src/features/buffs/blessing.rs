//! The Elf Soldier's buff for beginners.

use devias_protocol::MonsterKind;

use super::applying;
use crate::actors::{Combatant, Ctx, Npc};
use crate::features::npcs::Talk;
use crate::features::{npcs, side_quests};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::text;

/// Gives the buff of an NPC that the player has clicked on, unless that NPC's dialogue offers it.
pub(crate) fn ask_for_blessing(cx: &mut Ctx, id: PlayerId, npc: Npc) -> Talk {
    if side_quests::has_buff_in_dialogue(&cx.data, npc.kind) {
        return Talk::Ignored;
    }
    let Some(answer) = bless(cx, id, npc.kind) else { return Talk::Ignored };
    npcs::speak(cx, npc.id, id, answer);
    Talk::Answered
}

/// Gives the buff that the player has chosen in an NPC's dialogue. The client closes the dialogue by itself.
pub(crate) fn choose_blessing(cx: &mut Ctx, id: PlayerId) {
    let answer = match side_quests::npc_in_dialogue(cx, id) {
        Some(npc) => bless(cx, id, npc).unwrap_or(text!("core.nothing_to_offer")),
        None => text!("core.too_far"),
    };
    cx.tell(id, answer);
}

/// Gives the player this NPC's buff, unless the player's level is too high. Returns what the NPC says, or `None` if it
/// has no buff.
fn bless(cx: &mut Ctx, id: PlayerId, npc: MonsterKind) -> Option<Text> {
    let data = cx.data.clone();
    let blessing = data.rules.blessings.iter().find(|blessing| blessing.npc == npc)?;
    if cx.players[id].level() > blessing.max_level {
        return Some(text!("core.too_strong_for_blessing"));
    }
    applying::bless(cx, Combatant::Player(id), &blessing.buff, &cx.players[id].sheet.clone());
    Some(text!("core.blessed"))
}
