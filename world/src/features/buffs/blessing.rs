//! The Elf Soldier's buff for beginners.

use super::applying;
use crate::actors::{Combatant, Ctx, Npc};
use crate::features::npcs;
use crate::features::npcs::Talk;
use crate::kernel::PlayerId;
use crate::text;

/// Gives the player this NPC's buff, unless the player's level is too high. An NPC without a buff is ignored.
pub(crate) fn ask_for_blessing(cx: &mut Ctx, id: PlayerId, npc: Npc) -> Talk {
    let data = cx.data.clone();
    let Some(blessing) = data.rules.blessings.iter().find(|blessing| blessing.npc == npc.kind) else {
        return Talk::Ignored;
    };
    if cx.players[id].level() > blessing.max_level {
        npcs::speak(cx, npc.id, id, text!("core.too_strong_for_blessing"));
    } else {
        applying::bless(cx, Combatant::Player(id), &blessing.buff, &cx.players[id].sheet.clone());
        npcs::speak(cx, npc.id, id, text!("core.blessed"));
    }
    Talk::Answered
}
