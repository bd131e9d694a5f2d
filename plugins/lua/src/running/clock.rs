//! Scripts' chores and schedules, and the tidying that is done once a second.

use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::{Registry, Schedule, World};

use super::channel::{self, channel};
use super::tasks::Task;
use super::{Data, Scripts, dialogues};
use crate::script::Script;
use crate::script::declarations::Handler;

pub(super) fn register(scripts: &Scripts, data: Data, registry: &mut Registry) {
    for script in scripts.iter() {
        for (interval, handler) in script.declared.chores.clone() {
            let script = script.clone();
            registry.every(interval, move |world| run(world, &script, handler));
        }
    }
    let scripts = scripts.clone();
    registry.every(Duration::from_secs(1), move |world| {
        dialogues::end_overdue(world);
        // A match also ends without its script, when its last member leaves or an admin calls it off.
        channel::remove_spawned(world, |world, monster| {
            monster.session.is_some_and(|id| world.session(id).is_none())
        });
        super::traces::undo_orphans(world);
        follow_schedules(world, &scripts, data);
    });
}

fn run(world: &mut World, script: &Script, handler: Handler) {
    if let Ok(task) = Task::of_script(world, script, handler) {
        _ = task.start(world, |_| Ok(Vec::new()));
    }
}

/// Runs the handlers whose times have passed since the last look. A channel first looks when it starts, so a restart
/// never repeats a time. Neither does a clock that is set back.
fn follow_schedules(world: &mut World, scripts: &Scripts, data: Data) {
    let now = world.calendar().instant();
    let checked = channel(world).schedules_checked.get().unwrap_or(now);
    channel(world).schedules_checked.set(Some(checked.max(now)));
    let data = world.data().plugin(data);
    for (script, data) in scripts.iter().zip(data.iter()) {
        for (schedule, (_, handler)) in data.schedules.iter().zip(&script.declared.schedules) {
            if has_started(world, schedule, checked, now) {
                run(world, script, *handler);
            }
        }
    }
}

/// Returns whether a start lies after `checked` and not after `now`. One that a jump of the calendar has passed long ago
/// does not count.
fn has_started(world: &World, schedule: &Schedule, checked: Timestamp, now: Timestamp) -> bool {
    let from = checked.max(now.checked_sub(schedule.open_for).unwrap_or(now));
    let zone = world.calendar().zone();
    // Looking for the next start of a season that is far off would go through every day until then.
    let is_in_season = [from, now].iter().any(|time| schedule.is_open_on(zone.to_datetime(*time).date()));
    is_in_season
        && schedule.starts_from(zone, from).find(|start| *start > from).is_some_and(|start| start <= now)
}
