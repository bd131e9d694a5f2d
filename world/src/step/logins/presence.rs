//! Entering and leaving the world.

use devias_protocol::ObjectId;

use super::enforcing;
use crate::actors::{Ctx, Event, Hero, Leaving, Player, Vault};
use crate::features::{
    helper, instances, known_gens, personal_stores, presence, presenting, recovery, summons, travel, windows,
};
use crate::kernel::{ConnectionId, PlayerId, Role};
use crate::space::Body;
use crate::{games, step};

/// Puts a character into the world, sends it to its client, and returns the new player's id.
pub(super) fn enter_world(
    cx: &mut Ctx,
    connection: ConnectionId,
    object: ObjectId,
    role: Role,
    hero: Hero,
    vault: Vault,
) -> PlayerId {
    let was_dead = hero.character.vitals.health == 0;
    let (instance, tile) = travel::place_of_return(cx, &hero.character, was_dead);
    let body = Body::new(object, instance, tile, hero.character.facing);
    let id = cx.players.insert(Player::new(connection, role, hero, vault, body));
    // What is saved for the character can be read only from now on, and its client is about to be sent some of that.
    cx.accounts.connections.entry(connection).and_modify(|connection| connection.player = Some(id));
    cx.instances[instance].players.push(id);
    known_gens::read_membership(cx, id);
    windows::rearrange_misplaced_items(cx, id);
    cx.recalculate(id);
    if was_dead {
        cx.refill(id);
    }
    presenting::present_character(cx, id, cx.players[id].character().keys.clone());
    cx.after(cx.data.rules.recovery_interval, move |cx| recovery::recover(cx, id));
    // The server may have stopped during a trade or a mix.
    windows::return_loose_items(cx, id);
    enforcing::tell_of_mute(cx, id);
    presence::come_online(cx, id);
    personal_stores::tell_of_offline_sales(cx, id);
    cx.notify(Event::Entered(id));
    cx.notify(Event::ItemsGained(id));
    id
}

/// Takes a player out of its window, session, party and map. Its character and its vault go back to the account.
pub(super) fn leave_world(cx: &mut Ctx, id: PlayerId) {
    windows::close_window(cx, id);
    games::leave_session_by_disconnecting(cx, id);
    games::leave_party(cx, id, Leaving::Disconnected);
    helper::finish_hunt(cx, id);
    // Plugins have heard of one who is away: just now if it hunted, and otherwise when it lost its connection.
    if !cx.players[id].is_away() {
        cx.notify(Event::Leaving(id));
        presence::go_offline(cx, id);
    }
    // Hooks must hear of this while the player still exists.
    step::handle_notices(cx);
    summons::pack_summon(cx, id);
    cx.leave_view(id);
    let Some(mut player) = cx.players.remove(id) else { return };
    player.note_position(&cx.instances);
    instances::leave_instance(cx, id, player.instance());
    let account = player.character().account;
    if let Some(held) = cx.accounts.held.get_mut(&account) {
        held.resting.push(player.hero);
        held.vault = player.vault;
        cx.accounts.changed.push(account);
    }
}
