//! What monsters leave behind.

mod candidate;
mod extras;
mod group;
mod sources;
mod table;

use crate::feature_state::FeatureState;
use crate::monsters::Spoils;
use devias_protocol::MapId;
use devias_protocol::MonsterKind;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use candidate::Candidate;
use devias_protocol::{Loot, Zen};
pub use extras::Extras;
pub use group::{DropGroup, DropKind};
pub use sources::Source;
pub use table::{Drop, DropTable, Prize};

use crate::{MonsterId, World};

/// The tables by map, monster and level. Each is built at the first such kill.
#[derive(Default)]
pub(crate) struct DropTables(BTreeMap<(MapId, MonsterKind, u16), Arc<DropTable>>);

impl FeatureState for DropTables {}

impl World {
    /// For when the data has changed.
    pub(crate) fn forget_drop_tables(&mut self) {
        self.features.get_mut::<DropTables>().0.clear();
    }

    pub(crate) fn drop_monster_loot(&mut self, id: MonsterId, spoils: Spoils) {
        let Some(monster) = self.monsters.get(id) else { return };
        let (instance, tile) = (monster.instance(), monster.tile());
        let (map, kind, level) = (self.instances[instance].map, monster.kind(), monster.figures.level);
        let table = self.features.get_mut::<DropTables>().0.entry((map, kind, level));
        let table =
            table.or_insert_with(|| Arc::new(DropTable::for_monster(&self.data, map, kind, level))).clone();
        for prize in table.roll(&mut self.rng) {
            let loot = match prize {
                Prize::Item(item) => Loot::Item(item),
                Prize::Zen if spoils.zen == Zen(0) => continue,
                Prize::Zen => Loot::Zen(spoils.zen),
            };
            self.lay_loot(instance, tile, loot, Some(spoils.killer));
        }
    }
}
