//! Something that lies on the ground.

use devias_protocol::{DropView, GroundId, Loot};

use crate::space::Body;

#[derive(Debug)]
pub(crate) struct GroundDrop {
    pub body: Body,
    pub loot: Loot,
}

impl GroundDrop {
    pub fn ground_id(&self) -> GroundId {
        GroundId(self.body.object.0)
    }

    pub fn view(&self, fresh: bool) -> DropView {
        DropView { id: self.ground_id(), at: self.body.tile, loot: self.loot, fresh }
    }
}
