//! What a plugin does with its stand-ins in a running world.

use crate::actors::Npc;
use crate::data::stand_ins::StandIn;
use crate::features::spawning::NewMonster;
use crate::kernel::MonsterId;
use crate::plugins::World;

impl StandIn {
    /// For one that appears for a while. [`Registry::stand_ins`](crate::Registry::stand_ins) places those that stay.
    pub fn spawn(self, world: &mut World) -> Option<MonsterId> {
        world.spawn_monster(
            world.standing_instance(self.map)?,
            NewMonster::new(self.kind, self.tile, self.facing),
        )
    }

    /// Whether the NPC is this one, and not another of its kind.
    pub fn is(self, world: &World, npc: Npc) -> bool {
        world.monster(npc.id).is_some_and(|monster| {
            (npc.kind, monster.tile(), world.map_of(monster.instance()))
                == (self.kind, self.tile, Some(self.map))
        })
    }
}
