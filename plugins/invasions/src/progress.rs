//! Where the running invasions are and how far they have got. This is saved, so that a restart can go on from there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use devias_world::protocol::{Dragons, MapId, MonsterKind};
use devias_world::saving::SavedState;
use devias_world::{PlayerId, SessionId, Text, World, text};
use serde::{Deserialize, Serialize};

/// The state of one group of invaders.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Front {
    pub monster: MonsterKind,
    pub map: MapId,
    pub count: u16,
    pub killed: u16,
    pub dragons: Option<Dragons>,
}

impl Front {
    /// Returns how many of the group are still to be killed.
    pub fn left(&self) -> u16 {
        self.count.saturating_sub(self.killed)
    }
}

/// The fronts of each running invasion, by the game's id.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress(pub BTreeMap<String, Vec<Front>>);

impl SavedState for Progress {
    const KEY: &str = "invasions.progress";
    const IS_DATED: bool = true;
}

impl Progress {
    pub fn of(world: &World) -> Arc<Progress> {
        // This is asked at every arrival, so a state that cannot be read is not logged here. The next change replaces it.
        world.shared_state().unwrap_or_default()
    }

    /// Changes the progress, and saves it if it is different afterwards.
    pub fn change(world: &mut World, change: impl FnOnce(&mut Progress)) {
        let before = Progress::of(world);
        let mut after = Progress::clone(&before);
        change(&mut after);
        if after != *before
            && let Err(error) = world.save_shared_state(after)
        {
            tracing::error!("{error}");
        }
    }
}

/// Forgets the invasions whose time ran out while the server was down.
pub(crate) fn forget_ended(world: &mut World) {
    let running: BTreeSet<_> = world.sessions().map(|(_, session)| session.definition().id.clone()).collect();
    Progress::change(world, |progress| progress.0.retain(|id, _| running.contains(id)));
}

/// Counts the monsters that are left on each map. A map that has been cleared is not listed.
pub(crate) fn left_by_map(fronts: &[Front]) -> BTreeMap<MapId, u16> {
    let mut left = BTreeMap::new();
    for front in fronts.iter().filter(|front| front.left() > 0) {
        *left.entry(front.map).or_default() += front.left();
    }
    left
}

/// Answers `/invasions`.
pub(crate) fn report(world: &mut World, player: PlayerId) {
    let progress = Progress::of(world);
    let describe = |session: SessionId| {
        let game = world.session(session)?.definition();
        let places = left_by_map(progress.0.get(&game.id)?)
            .into_iter()
            .map(|(map, count)| text!("invasions.left_on_map", count = count, map = map));
        let places = Text::join(places.collect::<Vec<_>>(), ", ");
        Some(text!(
            "invasions.status",
            game = Text::phrase(&game.name),
            time = world.time_left(session),
            places = places
        ))
    };
    let lines: Vec<_> = world.sessions().filter_map(|(session, _)| describe(session)).collect();
    if lines.is_empty() {
        world.tell(player, text!("invasions.none"));
    }
    for line in lines {
        world.tell_at_length(player, &line);
    }
}
