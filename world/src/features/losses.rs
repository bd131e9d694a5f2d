//! Taking experience and Zen from a player as a penalty.

use devias_protocol::Zen;

use crate::actors::{Action, Ctx};
use crate::data::experience::{experience_for_level, experience_for_master_level};
use crate::features::presenting;
use crate::kernel::PlayerId;

/// See [`World::take_experience`](crate::World::take_experience).
pub(crate) fn take_experience(cx: &mut Ctx, id: PlayerId, most: u64) -> u64 {
    let Some(player) = cx.players.get(id) else { return 0 };
    if player.character().earns_master_experience(&cx.data) {
        return take_master_experience(cx, id, most);
    }
    let in_this_level = player.character().experience.saturating_sub(experience_for_level(player.level()));
    let taken = most.min(in_this_level);
    if taken == 0 {
        return 0;
    }
    // Only a respawn and the whole character carry a lower figure, and the latter reloads the client's map.
    let can_be_shown = player.allows(Action::Deal) && player.session.is_none();
    cx.players[id].hero.character.experience -= taken;
    if can_be_shown {
        presenting::present_character_again(cx, id);
    }
    taken
}

fn take_master_experience(cx: &mut Ctx, id: PlayerId, most: u64) -> u64 {
    let mastery = &mut cx.players[id].hero.character.mastery;
    let taken = most.min(mastery.experience.saturating_sub(experience_for_master_level(mastery.level)));
    if taken > 0 {
        mastery.experience -= taken;
        cx.send(id, cx.master_sheet(id));
    }
    taken
}

/// See [`World::forfeit_zen`](crate::World::forfeit_zen).
pub(crate) fn forfeit_zen(cx: &mut Ctx, id: PlayerId, most: Zen, reason: &'static str) -> Zen {
    let Some(player) = cx.players.get(id) else { return Zen(0) };
    let purse = player.character().zen;
    let taken = most.min(purse.checked_sub(player.offered_zen()).unwrap_or_default());
    if taken > Zen(0) {
        cx.set_zen_for(id, Zen(purse.0 - taken.0), reason);
    }
    taken
}
