//! Requests for what this server does not have.

use devias_protocol::PacketCode;

use crate::kernel::texts::Text;
use crate::text;

/// Returns the refusal for a missing feature that a player asked for by a click or a key, or `None` for any other
/// packet.
///
/// Clients also ask for many things by themselves, such as event quests and the castle's owner. Those requests get
/// no refusal, or every login would bring a screenful of them.
pub(crate) fn feature_asked_for(code: PacketCode) -> Option<Text> {
    Some(match (code.code, code.subcode) {
        // The types of guilds, and ranks and treaties that do not exist.
        (0xE1 | 0xE2 | 0xE5, _) => text!("core.not_available"),
        (0xAA, Some(0x01 | 0x07)) => text!("core.no_duels"),
        (0xB2, Some(0x01 | 0x02 | 0x04)) | (0xB9, Some(0x05)) => text!("core.no_castle_siege"),
        // The Enter buttons of events that no plugin runs.
        (0x90 | 0x91 | 0x9A, _) | (0xAF | 0xD1 | 0xF7, Some(0x01)) | (0xBF, Some(0x00 | 0x0E)) => {
            text!("core.not_available")
        }
        _ => return None,
    })
}
