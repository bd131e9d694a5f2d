//! How the plans lie in the server's state, which all channels share.
//!
//! If two channels set one key, the later one wins. So each thing that can change by itself has a key of its own, and two
//! sign-ups at the same moment both count.
//!
//! | Key below `raids/` | Holds |
//! |---|---|
//! | `last_number` | The number of the latest raid |
//! | `changes/ID` | A count that grows with each change of the plan, so that a channel reads only what has changed |
//! | `plans/ID/plan` | The plan as it was posted |
//! | `plans/ID/number` | Its number, if that had to change |
//! | `plans/ID/reminded`, `plans/ID/cancelled` | Marks |
//! | `plans/ID/people/ACCOUNT` | One sign-up. In a cancelled plan, it is someone who has yet to hear of that |

use std::collections::BTreeSet;
use std::time::Duration;

use devias_world::{AccountId, Text, World};
use serde::Serialize;

use crate::plans::{Person, Plan};

const REAL: &str = "raids/";
/// A rehearsal has a copy of its own, so that its pretended date ends no real plan.
const REHEARSED: &str = "raids@rehearsal/";
/// An estimate of the time that reading one key takes.
const READING: Duration = Duration::from_micros(4);

/// One change to a plan.
pub(crate) enum Edit<'a> {
    /// Stores a new plan with its people and marks.
    Create(&'a Plan),
    Renumber(u32),
    MarkReminded,
    MarkCancelled,
    SetPerson(&'a Person),
    RemovePerson(AccountId),
}

fn json(value: &impl Serialize) -> Option<String> {
    Some(serde_json::to_string(value).expect("plans have only strings as keys"))
}

impl Edit<'_> {
    /// Returns the keys below the plan's that it sets, or deletes with `None`.
    fn keys(&self) -> Vec<(String, Option<String>)> {
        let (key, value) = match *self {
            Edit::Create(plan) => {
                let posted = ("plan".to_owned(), json(&Plan { people: Vec::new(), ..plan.clone() }));
                let people = plan.people.iter().map(Edit::SetPerson);
                let rest = people.chain(plan.is_cancelled.then_some(Edit::MarkCancelled));
                return rest.flat_map(|edit| edit.keys()).chain([posted]).collect();
            }
            Edit::Renumber(number) => ("number".into(), json(&number)),
            Edit::MarkReminded => ("reminded".into(), json(&true)),
            Edit::MarkCancelled => ("cancelled".into(), json(&true)),
            Edit::SetPerson(person) => (format!("people/{}", person.account.0), json(person)),
            Edit::RemovePerson(account) => (format!("people/{}", account.0), None),
        };
        vec![(key, value)]
    }
}

fn key(world: &World, rest: &str) -> String {
    [if world.calendar().is_rehearsal() { REHEARSED } else { REAL }, rest].concat()
}

/// Returns the keys that begin with `prefix`, each without it and with its value.
fn under<'w>(world: &'w World, prefix: &'w str) -> impl Iterator<Item = (&'w str, &'w str)> {
    world.server_values_under(prefix).map(|(key, value)| (&key[prefix.len()..], value))
}

/// Returns the number of the latest raid that this channel knows of.
pub(crate) fn last_number(world: &World) -> u32 {
    world.server_value(&key(world, "last_number")).and_then(|json| json.parse().ok()).unwrap_or(0)
}

/// Makes sure that no later raid gets this number, or a lower one.
pub(crate) fn use_number(world: &mut World, number: u32) -> Result<(), Text> {
    let step = number.saturating_sub(last_number(world));
    Ok(world.add_to_server_value(&key(world, "last_number"), step.into())?)
}

/// Calls `visit` with each plan's id and its count of changes, in the order of the ids.
pub(crate) fn visit_changes(world: &World, mut visit: impl FnMut(&str, &str)) {
    for (id, count) in under(world, &key(world, "changes/")) {
        visit(id, count);
    }
}

/// Reads one plan. Returns `None` if it is gone, or if this version cannot read it.
pub(crate) fn read(world: &World, id: &str) -> Option<Plan> {
    let prefix = key(world, &format!("plans/{id}/"));
    let mut plan: Plan = serde_json::from_str(world.server_value(&format!("{prefix}plan"))?).ok()?;
    plan.id = id.into();
    for (part, value) in under(world, &prefix) {
        world.count_work(READING);
        match part {
            "plan" => {}
            "number" => plan.number = value.parse().unwrap_or(plan.number),
            "reminded" => plan.is_reminded = true,
            "cancelled" => plan.is_cancelled = true,
            _ => plan.people.extend(serde_json::from_str::<Person>(value).ok()),
        }
    }
    plan.people.sort_by_key(|person| (person.place, person.account));
    Some(plan)
}

/// Makes all the edits to one plan, or none if the server's state has no room for them.
pub(crate) fn write(world: &mut World, id: &str, edits: &[Edit]) -> Result<(), Text> {
    const LONGEST_COUNT: usize = 20;
    let changes = key(world, &format!("changes/{id}"));
    let in_full = |(part, value): (String, _)| (key(world, &format!("plans/{id}/{part}")), value);
    let values: Vec<_> = edits.iter().flat_map(Edit::keys).map(in_full).collect();
    let sizes = values.iter().filter_map(|(key, value)| Some((key.as_str(), value.as_ref()?.len())));
    world.check_server_values(sizes.chain([(changes.as_str(), LONGEST_COUNT)]))?;
    for (key, value) in values {
        world.set_server_value(&key, value)?;
    }
    Ok(world.add_to_server_value(&changes, 1)?)
}

/// Deletes all keys of a plan.
pub(crate) fn remove(world: &mut World, id: &str) -> Result<(), Text> {
    let prefix = key(world, &format!("plans/{id}/"));
    let keys: Vec<_> = world.server_values_under(&prefix).map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        world.set_server_value(&key, None)?;
    }
    Ok(world.set_server_value(&key(world, &format!("changes/{id}")), None)?)
}

/// Deletes what a channel has added to a plan at the moment when another removed it.
pub(crate) fn remove_leftovers(world: &mut World) -> Result<(), Text> {
    let plans = key(world, "plans/");
    let changes = key(world, "changes/");
    let keys = under(world, &plans).chain(under(world, &changes));
    let ids: BTreeSet<_> = keys.filter_map(|(rest, _)| rest.split('/').next()).collect();
    let is_gone = |id: &&str| world.server_value(&format!("{plans}{id}/plan")).is_none();
    for id in Vec::from_iter(ids.into_iter().filter(is_gone).map(String::from)) {
        remove(world, &id)?;
    }
    Ok(())
}

/// Lets the first rehearsal begin with the real plans.
pub(crate) fn copy_for_rehearsal(world: &mut World) -> Result<(), Text> {
    if !world.calendar().is_rehearsal() || last_number(world) > 0 {
        return Ok(());
    }
    let copies = under(world, REAL).map(|(rest, value)| (key(world, rest), value.to_owned()));
    for (key, value) in Vec::from_iter(copies) {
        world.set_server_value(&key, Some(value))?;
    }
    Ok(())
}
