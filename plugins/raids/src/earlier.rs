//! Version 0.1.0 kept each channel's plans to itself. A channel moves them to the server's state when it first starts.

use std::collections::BTreeSet;

use devias_world::jiff::Timestamp;
use devias_world::saving::{Owner, SavedState};
use devias_world::{AccountId, Text, World};
use serde::{Deserialize, Serialize};

use crate::following;
use crate::plans::{Person, Plan};
use crate::stored::{self, Edit};

/// The plans that one channel has saved for itself.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct OwnPlans {
    last_number: u32,
    all: Vec<Plan>,
}

impl SavedState for OwnPlans {
    const KEY: &str = "raids.plans";
    const IS_DATED: bool = true;
}

#[derive(Serialize, Deserialize)]
struct Cancellation {
    number: u32,
    game: String,
    at: Timestamp,
    poster: AccountId,
    untold: BTreeSet<AccountId>,
}

/// The cancellations that one channel has saved for itself.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct OwnCancellations(Vec<Cancellation>);

impl SavedState for OwnCancellations {
    const KEY: &str = "raids.cancellations";
    const IS_DATED: bool = true;
}

impl From<Cancellation> for Plan {
    fn from(Cancellation { number, game, at, poster, untold }: Cancellation) -> Plan {
        let people = untold.into_iter().map(Person::to_be_told).collect();
        Plan { people, is_cancelled: true, ..Plan::new(number, game, at, poster, String::new()) }
    }
}

/// Moves what this channel has saved for itself. One checkpoint saves both ends of the move.
pub(crate) fn share_own_plans(world: &mut World) -> Result<(), Text> {
    let OwnPlans { last_number, all } = world.state(Owner::Channel)?;
    if last_number == 0 {
        return Ok(());
    }
    let OwnCancellations(cancellations) = world.state(Owner::Channel)?;
    stored::use_number(world, last_number)?;
    let taken: BTreeSet<_> = following::coming(world).iter().map(|plan| plan.number).collect();
    for mut plan in all.into_iter().chain(cancellations.into_iter().map(Plan::from)) {
        let id = format!("{}-earlier-{}", world.channel().0, plan.number);
        if !plan.is_cancelled && taken.contains(&plan.number) {
            plan.number = stored::last_number(world).saturating_add(1);
            stored::use_number(world, plan.number)?;
        }
        for (place, person) in (0..).zip(&mut plan.people) {
            person.place = place;
        }
        stored::write(world, &id, &[Edit::Create(&plan)])?;
    }
    world.save_state(Owner::Channel, &OwnPlans::default())?;
    Ok(world.save_state(Owner::Channel, &OwnCancellations::default())?)
}
