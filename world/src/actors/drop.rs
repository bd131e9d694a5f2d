//! Something that lies on the ground.

use devias_protocol::{DropView, GroundId, Loot};

use crate::space::Body;

/// An item or a heap of Zen as it shows on a map. If the item has an owner, the item itself is kept in escrow.
#[derive(Debug)]
pub(crate) struct GroundDrop {
    pub body: Body,
    pub loot: Loot,
}

impl GroundDrop {
    /// Returns the number by which clients know the drop.
    pub fn ground_id(&self) -> GroundId {
        GroundId(self.body.object.0)
    }

    /// Returns what a packet says of the drop. A `fresh` one is shown falling.
    pub fn view(&self, fresh: bool) -> DropView {
        DropView { id: self.ground_id(), at: self.body.tile, loot: self.loot, fresh }
    }
}
