//! Julia's warp between Lorencia and Loren Market.

use devias_protocol::{GateId, MapId, NpcWindow};

use crate::actors::Ctx;
use crate::features::{npcs, travel};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::text;

// The client's window names these two maps, so they are not seed data.
const LOREN_MARKET: MapId = MapId(79);
const LORENCIA: MapId = MapId(0);

/// Takes a player who stands beside Julia to the market, or from there back to Lorencia.
pub(crate) fn warp_to_or_from_market(cx: &mut Ctx, id: PlayerId) {
    match destination(cx, id) {
        Ok(gate) => travel::teleport_to_standing_map(cx, id, gate),
        Err(reason) => {
            // The client is frozen until its map changes, as it is after asking for a gate.
            travel::put_beside_gate(cx, id);
            cx.tell(id, reason);
        }
    }
}

fn destination(cx: &Ctx, id: PlayerId) -> Result<GateId, Text> {
    if !npcs::is_beside_window(cx, id, NpcWindow::MarketWarp) {
        return Err(text!("core.too_far"));
    }
    let to = if cx.map_under(id) == LOREN_MARKET { LORENCIA } else { LOREN_MARKET };
    let gate = cx.data.maps.get(to).ok_or(text!("core.not_available"))?.respawn_gate;
    travel::check_travel(cx, id, gate, 0).map(|()| gate)
}
