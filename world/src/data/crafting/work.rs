//! What a recipe can do other than make a listed item or raise a level.

use devias_protocol::{ItemKind, ItemView, SeedSphere};

use crate::data::items::{ItemDefinition, ItemState, Items};
use crate::data::supply::Need;
use crate::kernel::texts::Text;
use crate::text;

/// An item's bonus depends on so many of its sockets, from the first.
const SOCKETS_OF_BONUS: u8 = 3;

/// The value of a recipe's `does`. It is done to the recipe's first ingredient.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Work {
    AddGuardian,
    RemoveHarmony,
    /// A seed and an empty sphere become a seed sphere.
    FillSphere,
    MountSphere,
    RemoveSphere,
}

/// What a success leaves in the machine.
pub(crate) enum Outcome {
    /// The first ingredient stays the same item, in this state.
    Changed(ItemState),
    New(ItemView),
}

/// What a [`Work`] is given.
pub(crate) struct Job<'a> {
    pub subject: ItemState,
    /// The other ingredients.
    pub others: &'a [ItemState],
    /// The socket that the player has chosen, from 0.
    pub socket: u8,
    /// Whether a sphere that completes the elements of a bonus also brings it.
    pub wins_bonus: bool,
}

impl Work {
    pub const NAMES: [(Work, &str); 5] = [
        (Work::AddGuardian, "add_guardian"),
        (Work::RemoveHarmony, "remove_harmony"),
        (Work::FillSphere, "fill_sphere"),
        (Work::MountSphere, "mount_sphere"),
        (Work::RemoveSphere, "remove_sphere"),
    ];

    /// Returns what a success would leave. Fails with the reason if the items do not suit the work.
    pub fn outcome(self, job: &Job, items: &Items) -> Result<Outcome, Text> {
        let subject = job.subject;
        let definition = items.get(subject.kind).ok_or(text!("core.no_recipe"))?;
        let changed = match self {
            Work::AddGuardian if subject.guardian || !definition.can_have_guardian_option() => {
                return Err(text!("core.mix_no_guardian"));
            }
            Work::AddGuardian => ItemState { guardian: true, ..subject },
            Work::RemoveHarmony if subject.harmony.is_none() => return Err(text!("core.mix_no_harmony")),
            Work::RemoveHarmony => ItemState { harmony: None, ..subject },
            Work::FillSphere => {
                return filled_sphere(job, items).map(Outcome::New).ok_or(text!("core.no_recipe"));
            }
            Work::MountSphere => with_sphere(job, definition, items)?,
            Work::RemoveSphere => without_sphere(job)?,
        };
        Ok(Outcome::Changed(changed))
    }

    /// Returns the equipment of which players must be able to get a piece, if not every piece will do.
    pub fn need(self, items: &Items) -> Option<Need> {
        match self {
            Work::AddGuardian => {
                Some(Need::of_sort("a level-380 item", items, ItemDefinition::can_have_guardian_option))
            }
            Work::MountSphere => Some(Need::of_sort("an item with sockets", items, |kind| kind.sockets > 0)),
            Work::RemoveHarmony | Work::FillSphere | Work::RemoveSphere => None,
        }
    }

    /// Returns the kind and level of each new item that can come of it.
    pub fn products(self, items: &Items) -> Vec<(ItemKind, u8)> {
        let options = items.socket_options().iter().filter(|_| self == Work::FillSphere);
        let of_each_tier = options.flat_map(|option| {
            (1..=SeedSphere::TIERS).map(|tier| (option.element.seed_sphere(tier), option.seed_level))
        });
        of_each_tier.collect()
    }
}

fn filled_sphere(job: &Job, items: &Items) -> Option<ItemView> {
    let option = items.option_of_seed(job.subject)?.number;
    let tier = job.others.iter().find_map(|other| items.tier_of_sphere(other.kind))?;
    let made = items.fresh_seed_sphere(SeedSphere { option, tier });
    items.get(made.kind).map(|_| made)
}

fn with_sphere(job: &Job, definition: &ItemDefinition, items: &Items) -> Result<ItemState, Text> {
    let mut item = job.subject;
    let sphere =
        job.others.iter().find_map(|other| items.seed_sphere_of(*other)).ok_or(text!("core.no_recipe"))?;
    if items.socket_options_of(definition).all(|option| option.number != sphere.option) {
        return Err(text!("core.mix_sphere_unfit"));
    }
    if item.sockets.spheres().any(|mounted| mounted.option == sphere.option) {
        return Err(text!("core.mix_sphere_twice"));
    }
    if item.sockets.get(job.socket).is_some() || !item.sockets.set(job.socket, Some(sphere)) {
        return Err(text!("core.mix_socket_not_free"));
    }
    if job.socket < SOCKETS_OF_BONUS && job.wins_bonus {
        item.sockets.bonus =
            items.socket_bonus_in_reach(item).map(|bonus| bonus.number).or(item.sockets.bonus);
    }
    Ok(item)
}

fn without_sphere(job: &Job) -> Result<ItemState, Text> {
    let mut item = job.subject;
    if item.sockets.get(job.socket).is_none() {
        return Err(text!("core.mix_socket_empty"));
    }
    item.sockets.set(job.socket, None);
    if job.socket < SOCKETS_OF_BONUS {
        item.sockets.bonus = None;
    }
    Ok(item)
}
