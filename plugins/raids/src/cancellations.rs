//! Cancelling a raid, and telling those who were away. A cancelled plan keeps on its list whoever has yet to hear of it.

use std::time::Duration;

use devias_world::panels::Tone;
use devias_world::{AccountId, Text, World, text};

use crate::plans::{Person, Plan};
use crate::stored::{self, Edit};
use crate::{PANEL, following};

/// The oldest goes when there are more. One account cannot push out those of others, since it keeps only its latest few.
const MOST_KEPT: usize = 200;
const MOST_OF_ONE_POSTER: usize = 10;
/// Whoever returns up to this long after the raid's time is still told.
const NEWS_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

fn news_of(plan: &Plan) -> Text {
    text!("raids.cancelled", number = plan.number, game = Text::phrase(&plan.game))
}

fn is_news(world: &World, plan: &Plan) -> bool {
    world.calendar().instant().duration_since(plan.at).as_secs() < NEWS_FOR.as_secs().cast_signed()
}

fn tell(world: &mut World, plan: &Plan, account: AccountId) {
    world.tell_account(account, news_of(plan));
    world.set_outcome(account, PANEL, Tone::Plain, vec![news_of(plan)]);
}

/// Cancels the plan on every channel, and returns the words for the canceller.
pub(crate) fn cancel(world: &mut World, plan: &Plan, canceller: AccountId) -> Result<Text, Text> {
    let poster = Person::to_be_told(plan.poster);
    stored::write(
        world,
        &plan.id,
        &[Edit::MarkCancelled, Edit::SetPerson(&poster), Edit::RemovePerson(canceller)],
    )?;
    make_room(world, plan.poster)?;
    plan.publish(world, news_of(plan));
    Ok(news_of(plan))
}

/// Forgets the oldest cancellation, if one more of this poster's would be too many. One that everyone has heard of
/// goes first.
fn make_room(world: &mut World, poster: AccountId) -> Result<(), Text> {
    let mut kept = following::cancelled(world);
    let is_full = kept.len() >= MOST_KEPT;
    let has_own_share = kept.iter().filter(|plan| plan.poster == poster).count() >= MOST_OF_ONE_POSTER;
    kept.retain(|plan| if has_own_share { plan.poster == poster } else { is_full });
    let oldest = kept.iter().min_by_key(|plan| (!plan.people.is_empty(), plan.number));
    oldest.map_or(Ok(()), |oldest| stored::remove(world, &oldest.id))
}

/// Tells those on a newly cancelled plan's list who are on this channel. Whoever is only on a page stays on the list.
pub(crate) fn tell_everyone(world: &mut World, plan: &Plan) {
    let mut told = Vec::new();
    for person in &plan.people {
        tell(world, plan, person.account);
        told.extend(world.player_of(person.account).map(|_| Edit::RemovePerson(person.account)));
    }
    if !told.is_empty() {
        // At worst they are told again.
        _ = stored::write(world, &plan.id, &told);
    }
}

/// Tells an account that has just entered the game, or opened a page, what it has missed.
pub(crate) fn catch_up(world: &mut World, account: AccountId) -> Result<(), Text> {
    let mut missed = following::cancelled(world);
    missed.retain(|plan| plan.person(account).is_some() && is_news(world, plan));
    for plan in &missed {
        stored::write(world, &plan.id, &[Edit::RemovePerson(account)])?;
        tell(world, plan, account);
    }
    if !missed.is_empty() {
        following::follow(world);
    }
    Ok(())
}

/// Forgets the cancellations that everyone has heard of, or that are too old.
pub(crate) fn tidy(world: &mut World) -> Result<(), Text> {
    for plan in following::cancelled(world) {
        if plan.people.is_empty() || !is_news(world, &plan) {
            stored::remove(world, &plan.id)?;
        }
    }
    Ok(())
}
