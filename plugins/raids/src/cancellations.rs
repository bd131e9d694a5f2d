//! Telling those who were away that their raid is off.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::panels::Tone;
use devias_world::saving::SavedState;
use devias_world::{AccountId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::PANEL;
use crate::plans::Plan;

/// The oldest goes when there are more. One account cannot push out those of others, since it keeps only its latest few.
const MOST_KEPT: usize = 200;
const MOST_OF_ONE_POSTER: usize = 10;
/// Whoever returns up to this long after the raid's time is still told.
const NEWS_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Clone, Serialize, Deserialize)]
struct Cancellation {
    number: u32,
    game: String,
    /// When the raid would have been.
    at: Timestamp,
    poster: AccountId,
    untold: BTreeSet<AccountId>,
}

impl Cancellation {
    fn news(&self) -> Text {
        text!("raids.cancelled", number = self.number, game = Text::phrase(&self.game))
    }

    fn is_news(&self, world: &World) -> bool {
        world.calendar().instant().duration_since(self.at).as_secs() < NEWS_FOR.as_secs().cast_signed()
    }

    fn tell(&self, world: &mut World, account: AccountId) {
        world.tell_account(account, self.news());
        world.set_outcome(account, PANEL, Tone::Plain, vec![self.news()]);
    }
}

/// The oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cancellations(Vec<Arc<Cancellation>>);

impl SavedState for Cancellations {
    const KEY: &str = "raids.cancellations";
    const IS_DATED: bool = true;
}

/// Tells everyone on the list but the canceller, now or when they next come to the game or the site. Returns the words.
pub(crate) fn announce(world: &mut World, plan: &Plan, canceller: AccountId) -> Result<Text, Text> {
    let Cancellations(mut all) = Arc::unwrap_or_clone(world.shared_state()?);
    let mut cancellation = Cancellation {
        number: plan.number,
        game: plan.game.clone(),
        at: plan.at,
        poster: plan.poster,
        untold: plan.concerns(),
    };
    let news = cancellation.news();
    cancellation.untold.remove(&canceller);
    for account in &cancellation.untold {
        cancellation.tell(world, *account);
    }
    cancellation.untold.retain(|account| world.player_of(*account).is_none());
    if !cancellation.untold.is_empty() {
        all.retain(|earlier| earlier.is_news(world));
        let mut posters = (0..all.len()).filter(|place| all[*place].poster == plan.poster);
        let oldest_own = posters.next().filter(|_| posters.count() + 1 >= MOST_OF_ONE_POSTER);
        if let Some(place) = oldest_own.or((all.len() >= MOST_KEPT).then_some(0)) {
            all.remove(place);
        }
        all.push(Arc::new(cancellation));
        world.save_shared_state(Cancellations(all))?;
    }
    plan.publish(world, news.clone());
    Ok(news)
}

/// Tells an account that has just entered the game, or opened a page, what it has missed.
pub(crate) fn catch_up(world: &mut World, account: AccountId) -> Result<(), Text> {
    let known: Arc<Cancellations> = world.shared_state()?;
    if known.0.iter().all(|cancellation| !cancellation.untold.contains(&account)) {
        return Ok(());
    }
    let Cancellations(mut all) = Arc::unwrap_or_clone(known);
    all.retain(|cancellation| cancellation.is_news(world));
    for cancellation in all.iter_mut().filter(|cancellation| cancellation.untold.contains(&account)) {
        Arc::make_mut(cancellation).untold.remove(&account);
        cancellation.tell(world, account);
    }
    all.retain(|cancellation| !cancellation.untold.is_empty());
    Ok(world.save_shared_state(Cancellations(all))?)
}
