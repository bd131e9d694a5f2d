//! This channel's copy of the plans. Whichever channel changes a plan, each tells its own players what that means.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use devias_world::{Text, World, text};

use crate::plans::Plan;
use crate::stored::{self, Edit};
use crate::{PANEL, cancellations};

/// The plans by their ids, each with the count of changes at which it was read.
#[derive(Default)]
pub(crate) struct KnownPlans(RefCell<BTreeMap<String, Known>>);

struct Known {
    changes: String,
    plan: Option<Arc<Plan>>,
}

fn known(world: &World) -> &RefCell<BTreeMap<String, Known>> {
    &world.memory::<KnownPlans>().expect("the plugin has registered its memory").0
}

fn plans_where(world: &World, is_wanted: impl Fn(&Plan) -> bool) -> Vec<Arc<Plan>> {
    let known = known(world).borrow();
    let plans = known.values().filter_map(|known| known.plan.as_ref());
    let mut plans: Vec<_> = plans.filter(|plan| is_wanted(plan)).cloned().collect();
    plans.sort_by_key(|plan| (plan.at, plan.number));
    plans
}

/// Returns the raids that are to come, the soonest first.
pub(crate) fn coming(world: &World) -> Vec<Arc<Plan>> {
    plans_where(world, |plan| !plan.is_cancelled)
}

/// Returns the cancelled raids of which someone has yet to hear.
pub(crate) fn cancelled(world: &World) -> Vec<Arc<Plan>> {
    plans_where(world, |plan| plan.is_cancelled)
}

/// Returns the coming raid of this number, or what to tell whoever has named it.
pub(crate) fn numbered(world: &World, number: u32) -> Result<Arc<Plan>, Text> {
    let found = plans_where(world, |plan| !plan.is_cancelled && plan.number == number);
    found.into_iter().next().ok_or(text!("raids.no_such_plan"))
}

/// Returns the ids of the plans that differ from this channel's copy, each with its count unless it is gone.
fn changed_plans(world: &World) -> Vec<(String, Option<String>)> {
    let known = known(world).borrow();
    let mut gone: BTreeSet<_> = known.keys().map(String::as_str).collect();
    let mut changed = Vec::new();
    stored::visit_changes(world, |id, changes| {
        gone.remove(id);
        if known.get(id).is_none_or(|known| known.changes != changes) {
            changed.push((id.to_owned(), Some(changes.to_owned())));
        }
    });
    changed.extend(gone.into_iter().map(|id| (id.to_owned(), None)));
    changed
}

/// Brings the copy up to date. Call it after each change, whether this channel or another has made it.
pub(crate) fn follow(world: &mut World) {
    // Telling of a change can change a plan again, but each such change happens only once.
    while let changed = changed_plans(world)
        && !changed.is_empty()
    {
        for (id, changes) in changed {
            let after = stored::read(world, &id).map(Arc::new);
            let before = match changes {
                Some(changes) => known(world).borrow_mut().insert(id, Known { changes, plan: after.clone() }),
                None => known(world).borrow_mut().remove(&id),
            };
            tell_of_change(world, before.and_then(|known| known.plan).as_deref(), after.as_deref());
        }
        // If there is no room for it now, the next change tries again.
        _ = settle_numbers(world);
        world.redraw(PANEL);
    }
}

fn tell_of_change(world: &mut World, before: Option<&Plan>, after: Option<&Plan>) {
    match (before, after) {
        (Some(before), _) if before.is_cancelled => {}
        (_, Some(plan)) if plan.is_cancelled => cancellations::tell_everyone(world, plan),
        (Some(before), Some(plan)) => {
            if plan.number != before.number {
                let news = text!("raids.renumbered", old = before.number, number = plan.number);
                plan.congratulate(world, news);
            }
            if plan.is_reminded && !before.is_reminded {
                plan.congratulate(world, plan.reminder(world));
            }
        }
        (Some(plan), None) if plan.is_beginning(world) => {
            plan.congratulate(world, text!("raids.now", game = Text::phrase(&plan.game)))
        }
        _ => {}
    }
}

/// Two channels that post at the same moment choose the same number. Every channel gives the same one of them a new one.
fn settle_numbers(world: &mut World) -> Result<(), Text> {
    let mut plans = coming(world);
    plans.sort_by(|a, b| a.id.cmp(&b.id));
    let mut taken = BTreeSet::new();
    for plan in plans.iter().filter(|plan| !taken.insert(plan.number)) {
        let number = stored::last_number(world).saturating_add(1);
        if number > plan.number {
            stored::use_number(world, number)?;
            stored::write(world, &plan.id, &[Edit::Renumber(number)])?;
        }
    }
    Ok(())
}
