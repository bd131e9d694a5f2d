//! A monster in one place, with what it leaves there.

use std::collections::BTreeMap;

use devias_protocol::{MapId, MonsterKind};

use super::bag::Bearer;
use super::table::{Drop, DropTable};
use crate::data::GameData;

/// One kind of monster in one place.
#[derive(Debug, Clone)]
pub struct Source {
    /// The monster that is killed.
    pub monster: MonsterKind,
    /// A map or a game, and whatever else the odds depend on.
    pub place: String,
    /// See [`DropTable::odds`].
    pub odds: BTreeMap<Drop, f64>,
}

impl Source {
    /// The party levels for which games that scale their monsters list them.
    pub const PARTY_LEVELS: [u16; 4] = [100, 200, 300, 400];

    /// Makes the source for a monster that drops what `drops.toml` says for its level, and its own bags.
    pub fn ordinary(data: &GameData, place: String, map: MapId, monster: MonsterKind, level: u16) -> Source {
        let mut odds = DropTable::for_monster(data, map, monster, level).odds();
        data.bags.add_odds(data, Bearer { map, kind: monster, level }, &mut odds);
        Source { monster, place, odds }
    }
}
