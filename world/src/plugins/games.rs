//! The traits of a mini-game.

use std::any::Any;
use std::sync::Arc;

use devias_protocol::{GateId, ItemKind, MapId, MonsterKind};

use super::{Scene, World};
use crate::actors::SessionEvent;
use crate::data::GameData;
use crate::data::drops::Source;
use crate::data::games::{Entry, MiniGameDefinition};
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, SessionId};
use crate::ledger::StateRecord;

/// What one definition says that only its kind understands.
pub trait MiniGameRules: Any + Send + Sync {
    /// Begins a session, at the end of the step that opened it.
    fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame>;

    /// The ordinary map on which the game is played among other players, if any. Nobody is moved there. A character that
    /// has entered the game leaves it by leaving that map, or by dying there.
    fn standing_map(&self) -> Option<MapId> {
        None
    }

    /// Whether this is a world event, which nobody enters. Its session begins by itself at each start of its timetable.
    /// If it has a [`standing_map`](Self::standing_map), whoever is on that map is a member. Otherwise it has none.
    ///
    /// The core sets its deadline to the end of `open_for`, and ends it after [`SessionEvent::Deadline`]. The game may end
    /// it sooner. After a restart within that time it begins again, and [`World::has_resumed`] is true.
    ///
    /// One with a map needs no timetable. It then runs all day, its deadline is its own, and when it ends the next
    /// session begins.
    fn is_world_event(&self) -> bool {
        false
    }

    /// Whether this is a contest, such as a duel: a game between sides that have agreed to play. Nobody enters it alone.
    /// [`World::open_contest`] admits all sides at once, and the place of one who loses its connection is not kept.
    ///
    /// A contest is not a dungeon, even with a map of its own. `/events` names it only if it has opening times.
    fn is_contest(&self) -> bool {
        false
    }

    /// The monsters that the game may bring to ordinary maps, so that `devias check` and `devias drops` count their drops.
    fn visiting_monsters(&self) -> Vec<(MapId, MonsterKind)> {
        Vec::new()
    }

    /// The ordinary maps to which the game takes players, so that `devias check` and `devias drops` count what stands
    /// there although no gate or warp leads there.
    fn leads_to(&self) -> Vec<MapId> {
        Vec::new()
    }

    /// Adds to the entry rules what the kind's own keys say, such as a [stake](Entry::stake) in its currency.
    fn amend_entry(&self, _entry: &mut Entry) {}

    /// A few words on what sets this definition apart, such as its boss. The site shows them to everyone, beside the
    /// game's times.
    fn highlight(&self) -> Option<Text> {
        None
    }

    /// How the event stands, also between its sessions, such as who has won it last. The site shows these lines to
    /// everyone, beside the time until it opens.
    fn outlook(&self, _world: &World) -> Vec<Text> {
        Vec::new()
    }

    /// Whether the timetable gives its reminders, and publishes the start of a world event. A game that will not be played
    /// this time, as for want of contenders, says no. It starts all the same.
    fn is_announced(&self, _world: &World) -> bool {
        true
    }

    /// The name of the stage that [`advance`](Self::advance) would begin on this channel, if there is one. `/event next` and
    /// the console offer it to admins.
    fn next_stage(&self, _world: &World) -> Option<Text> {
        None
    }

    /// Begins the [next stage](Self::next_stage) ahead of its time.
    fn advance(&self, _world: &mut World) {}

    /// What winning it gives that something else may need, so that `devias check` knows of the source.
    fn prizes(&self) -> Vec<ItemKind> {
        Vec::new()
    }

    /// For `devias drops`: the monsters that it spawns itself, beside its definition's waves.
    fn drop_sources(&self, _game: &MiniGameDefinition, _data: &GameData) -> Vec<Source> {
        Vec::new()
    }
}

/// The state and the rules of one running session.
pub trait MiniGame: Any + Send {
    /// Events come at the end of the step that caused them, never in the middle of a call of the game's own.
    fn handle(&mut self, world: &mut World, event: SessionEvent);

    /// Describes the game for its [live map](World::live_map). A game that returns a scene is listed for anyone to
    /// watch, unless a member forbids that. It is asked up to twice a second, and must not ask for live maps itself.
    fn scene(&self, _world: &World) -> Option<Scene> {
        None
    }

    /// Whether a member may use a gate of the session's map.
    fn may_pass(&self, _world: &mut World, _player: PlayerId, _gate: GateId) -> Result<(), Text> {
        Ok(())
    }
}

impl MiniGameDefinition {
    /// Returns the [highlight](MiniGameRules::highlight) of its rules, if they have one.
    pub fn highlight(&self) -> Option<Text> {
        self.session_rules()?.highlight()
    }

    pub(crate) fn session_rules(&self) -> Option<&Arc<dyn MiniGameRules>> {
        self.rules.as_ref()?.for_sessions.as_ref()?.downcast_ref()
    }
}

/// A kind whose sessions resume.
pub(crate) struct SavedGameKind {
    pub kind: &'static str,
    /// Restores the session in a record, given the kind and its plugin. `None` if the record cannot be read.
    pub restore: fn(&mut World, &StateRecord, &'static str, &'static str) -> Option<()>,
}
