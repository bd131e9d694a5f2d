//! What a plugin does with its stand-ins in a running world.

use crate::actors::Npc;
use crate::data::stand_ins::StandIn;
use crate::features::spawning::NewMonster;
use crate::kernel::MonsterId;
use crate::plugins::World;

impl StandIn {
    /// Spawns a stand-in that is to appear only for a while. [`Registry::stand_ins`](crate::Registry::stand_ins) places
    /// those that stay. Returns `None` if its map or kind does not exist, or if the map has no id left.
    pub fn spawn(self, world: &mut World) -> Option<MonsterId> {
        world.spawn_monster(
            world.standing_instance(self.map)?,
            NewMonster::new(self.kind, self.tile, self.facing),
        )
    }

    /// Returns whether the NPC is this stand-in, and not another NPC of the same kind.
    pub fn is(self, world: &World, npc: Npc) -> bool {
        world.monster(npc.id).is_some_and(|monster| {
            (npc.kind, monster.tile(), world.map_of(monster.instance()))
                == (self.kind, self.tile, Some(self.map))
        })
    }
}
