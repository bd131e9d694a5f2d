//! A `[[game]]` of the kind `crywolf`. It has only the timetable, since all games share one fortress.

use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules};
use devias_world::protocol::{ItemKind, MapId, MonsterKind};
use devias_world::seed::Record;
use devias_world::{SessionId, World};

use crate::MAP;
use crate::battle::Battle;
use crate::fortress::Fortress;

pub(crate) struct Rules(Arc<Fortress>);

impl Rules {
    pub fn read(record: &Record, game: &MiniGameDefinition, fortress: Arc<Fortress>) -> Rules {
        let is_timed = record.has("starts");
        record.require(is_timed, "starts", "Crywolf needs a timetable", "give it `starts` and `open_for`");
        let needed = fortress.times.approach_begins();
        record.require(
            !is_timed || game.schedule.open_for >= Duration::from_secs(needed),
            "open_for",
            format!("the [times] of crywolf/crywolf.toml take {needed} seconds, which is more than this"),
            "make it that long or longer; the rest is the time of the notice",
        );
        Rules(fortress)
    }
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Battle::start(self.0.clone(), world, session))
    }

    fn is_world_event(&self) -> bool {
        true
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(MAP)
    }

    fn visiting_monsters(&self) -> Vec<(MapId, MonsterKind)> {
        self.0.army.kinds.iter().map(|kind| (MAP, kind.monster)).collect()
    }

    fn prizes(&self) -> Vec<ItemKind> {
        let prizes = &self.0.prizes;
        let of_ranks = prizes.ranks.iter().map(|rank| &rank.reward);
        of_ranks.chain([&prizes.for_altar, &prizes.for_best]).flat_map(|reward| reward.kinds()).collect()
    }
}
