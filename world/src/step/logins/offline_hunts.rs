//! A character that goes on hunting after its client has left.
//!
//! It is away like the keeper of an offline store, and whatever takes that one out of the world takes this one too.
//! Unlike a keeper it acts, and it stays in its party. Plugins hear that it leaves the world only when the hunt is over.

use devias_protocol::Logout;

use super::{absence, login};
use crate::actors::Ctx;
use crate::features::{helper, party, presence, windows};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::step::requests;
use crate::text;

/// Leaves the player's character hunting, and closes its client. Fails, and changes nothing, if that is not allowed.
pub(crate) fn hunt_offline(cx: &mut Ctx, id: PlayerId) -> Result<(), Text> {
    let connection = cx.players.connection_of(id).ok_or(text!("core.not_now"))?;
    helper::check_may_hunt(cx, id)?;
    windows::close_window(cx, id);
    cx.interrupt(id);
    helper::begin_hunt(cx, id);
    if let Some(party) = cx.players[id].party {
        party::put_hunters_last(cx, party);
    }
    presence::go_offline(cx, id);
    absence::part_from_connection(cx, id, connection);
    login::log_out(cx, connection, Logout::Quit);
    cx.after(helper::TURN, move |cx| play_turn(cx, id));
    Ok(())
}

fn play_turn(cx: &mut Ctx, id: PlayerId) {
    let Some(turn) = helper::plan_turn(cx, id) else { return };
    for request in turn {
        requests::answer_player(cx, id, request);
    }
    cx.after(helper::TURN, move |cx| play_turn(cx, id));
}
