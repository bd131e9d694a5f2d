//! Telling those who were away that their raid is off.

use std::collections::BTreeSet;
use std::sync::Arc;

use devias_world::jiff::Timestamp;
use devias_world::saving::SavedState;
use devias_world::{AccountId, PlayerId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::plans::Plan;

/// The oldest goes when there are more. One account cannot push out those of others, since it keeps only its latest few.
const MOST_KEPT: usize = 200;
const MOST_OF_ONE_POSTER: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
struct Cancellation {
    number: u32,
    game: String,
    /// When the raid would have been. Nobody needs to be told after that.
    at: Timestamp,
    poster: AccountId,
    untold: BTreeSet<AccountId>,
}

impl Cancellation {
    fn news(&self) -> Text {
        text!("raids.cancelled", number = self.number, game = self.game)
    }
}

/// The oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cancellations(Vec<Arc<Cancellation>>);

impl SavedState for Cancellations {
    const KEY: &str = "raids.cancellations";
    const IS_DATED: bool = true;
}

/// Tells everyone on the list but the canceller, now or when they next enter the game. Returns the words.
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
        world.tell_account(*account, news.clone());
    }
    cancellation.untold.retain(|account| world.player_of(*account).is_none());
    if !cancellation.untold.is_empty() {
        all.retain(|earlier| earlier.at > world.calendar().instant());
        let mut posters = (0..all.len()).filter(|place| all[*place].poster == plan.poster);
        let oldest_own = posters.next().filter(|_| posters.count() + 1 >= MOST_OF_ONE_POSTER);
        if let Some(place) = oldest_own.or((all.len() >= MOST_KEPT).then_some(0)) {
            all.remove(place);
        }
        all.push(Arc::new(cancellation));
        world.save_shared_state(Cancellations(all))?;
    }
    Ok(news)
}

/// Tells a player who has just entered the game what it has missed.
pub(crate) fn catch_up(world: &mut World, player: PlayerId, account: AccountId) -> Result<(), Text> {
    let known: Arc<Cancellations> = world.shared_state()?;
    if known.0.iter().all(|cancellation| !cancellation.untold.contains(&account)) {
        return Ok(());
    }
    let Cancellations(mut all) = Arc::unwrap_or_clone(known);
    all.retain(|cancellation| cancellation.at > world.calendar().instant());
    for cancellation in all.iter_mut().filter(|cancellation| cancellation.untold.contains(&account)) {
        Arc::make_mut(cancellation).untold.remove(&account);
        world.tell(player, cancellation.news());
    }
    all.retain(|cancellation| !cancellation.untold.is_empty());
    Ok(world.save_shared_state(Cancellations(all))?)
}
