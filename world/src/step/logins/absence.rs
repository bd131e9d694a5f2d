//! A character that waits in its dungeon for a client that has lost its connection.
//!
//! It stays a player, with its party, its buffs and its pauses, but is off the map and is sent nothing. Plugins hear
//! that it leaves the world and that it enters again, as with any other login.

use std::time::Duration;

use super::presence::leave_world;
use crate::actors::{Ctx, Event, HuntEnding};
use crate::features::{buffs, helper, party, presence, presenting, travel, windows};
use crate::kernel::{AccountId, ConnectionId, PlayerId};
use crate::space::Body;
use crate::{games, step};

/// A character near death stays in reach for this long, which is the longest pause between a guard's blows. Pulling the
/// cable would otherwise dodge the blow that kills.
const STAYS_IN_REACH: Duration = Duration::from_secs(3);

/// Parts a lost connection from its character, if a dungeon keeps that character's place. Otherwise it does nothing.
pub(super) fn leave_character_waiting(cx: &mut Ctx, connection: ConnectionId) {
    let Some(id) = cx.accounts.connections.get(&connection).and_then(|connection| connection.player) else {
        return;
    };
    let Some(grace) = games::grace_of(cx, id) else { return };
    windows::close_window(cx, id);
    cx.notify(Event::Leaving(id));
    presence::go_offline(cx, id);
    step::handle_notices(cx);

    let account = cx.players[id].character().account;
    part_from_connection(cx, id, connection);
    // A hook may have put it out of its game.
    if cx.players[id].session.is_none() {
        return stop_waiting(cx, account);
    }
    games::begin_absence(cx, id, grace);
    let player = &cx.players[id];
    let is_near_death = player.character().vitals.health < player.maximum().health / 3;
    if player.can_act() && is_near_death {
        cx.interrupt(id);
        cx.after(STAYS_IN_REACH, move |cx| {
            if cx.players.get(id).is_some_and(|player| player.is_away() && player.can_act()) {
                take_off_map(cx, id);
            }
        });
    } else {
        take_off_map(cx, id);
    }
}

/// Makes a player the one of its account that is away.
pub(super) fn part_from_connection(cx: &mut Ctx, id: PlayerId, connection: ConnectionId) {
    let account = cx.players[id].character().account;
    cx.players.set_connection(id, None);
    cx.accounts.connections.entry(connection).and_modify(|connection| connection.player = None);
    cx.accounts.held.entry(account).or_default().away = Some(id);
}

/// Nothing can see or hurt the character from now on, so its ailments wait for it too.
fn take_off_map(cx: &mut Ctx, id: PlayerId) {
    let Body { instance, tile, facing, .. } = cx.players[id].body;
    travel::depart(cx, id, instance, tile, facing);
    buffs::pause_ailments(cx, id);
}

/// Gives a waiting character to its account's new connection, where and as it was.
pub(super) fn take_up_character(cx: &mut Ctx, connection: ConnectionId, id: PlayerId) {
    // Those who still see it know it by the old connection's id.
    take_off_map(cx, id);
    let account = cx.players[id].character().account;
    cx.accounts.held.entry(account).or_default().away = None;
    let Some(client) = cx.accounts.connections.get_mut(&connection) else { return };
    client.player = Some(id);
    cx.players.set_connection(id, Some(connection));
    let player = &mut cx.players[id];
    player.body.object = client.object;
    player.role = client.role;
    player.hidden = false;

    buffs::resume_ailments(cx, id);
    games::finish_absence(cx, id);
    presenting::present_character(cx, id, cx.players[id].character().keys.clone());
    if let Some(party) = cx.players[id].party {
        party::show_party(cx, party);
    }
    windows::return_loose_items(cx, id);
    presence::come_online(cx, id);
    cx.notify(Event::Entered(id));
    cx.notify(Event::ItemsGained(id));
}

/// Returns the account's character that keeps a store or hunts while its owner is offline, if there is one. Unlike one
/// that waits in a dungeon, it stays in sight, and keeps no place for its owner.
pub(super) fn left_behind(cx: &Ctx, account: AccountId) -> Option<PlayerId> {
    let away = cx.accounts.away_player(account);
    away.filter(|id| cx.players[*id].store().is_some() || cx.players[*id].hunts_offline)
}

/// Returns whether a dungeon keeps a place for one of the account's characters.
pub(super) fn has_place_kept(cx: &Ctx, account: AccountId) -> bool {
    cx.accounts.away_player(account).is_some() && left_behind(cx, account).is_none()
}

/// Ends the account's offline store or hunt, if it has one, and takes the character out of the world.
pub(super) fn fetch_left_behind(cx: &mut Ctx, account: AccountId, why: HuntEnding) {
    if let Some(id) = left_behind(cx, account) {
        helper::end_hunt(cx, id, why);
        stop_waiting(cx, account);
    }
}

/// Takes the account's waiting character, if it has one, out of its game, store or hunt, its party and the world.
pub(super) fn stop_waiting(cx: &mut Ctx, account: AccountId) {
    let Some(id) = cx.accounts.away_player(account) else { return };
    let object = cx.players[id].object();
    let connection = cx.players[id].connection;
    leave_world(cx, id);
    // One that was left behind has kept the id of a connection that is gone.
    if cx.accounts.objects.get(object.0) == Some(connection)
        && !cx.accounts.connections.contains_key(&connection)
    {
        cx.accounts.objects.remove(object.0);
    }
    cx.accounts.held.entry(account).or_default().away = None;
    cx.release_if_unwanted(account);
}

/// Logs out a waiting character that is no longer in its game. That is a step of its own, so that every hook of this
/// step still finds the player.
pub(crate) fn plan_end_of_waiting(cx: &mut Ctx, id: PlayerId) {
    cx.after(Duration::ZERO, move |cx| {
        if let Some(player) = cx.players.get(id).filter(|player| player.is_away()) {
            let account = player.character().account;
            stop_waiting(cx, account);
        }
    });
}
