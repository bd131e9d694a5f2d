//! The ratings behind the ranking.
//!
//! They follow Elo's system, so the winner gains what the loser loses, and beating a weaker player brings little. That
//! alone would still let a friend with ever new characters feed one player. So there is also a limit to what a
//! character can be ahead against one account.

use devias_world::saving::{Owner, SavedState, StateError};
use devias_world::{AccountId, PlayerId, World, seed, text};
use serde::{Deserialize, Serialize};

use crate::RANKING;

/// A player who is this far ahead is expected to win ten duels for each that it loses.
const TENFOLD_LEAD: f64 = 400.0;
/// How many opposing accounts a record remembers. The one that was met longest ago is forgotten first.
const REMEMBERED_ACCOUNTS: usize = 200;

/// The `rating` of a room.
pub(crate) struct RatingRules {
    start: u32,
    most_per_duel: u16,
    most_from_one_account: u16,
}

impl RatingRules {
    pub fn read(record: &seed::Record) -> RatingRules {
        RatingRules {
            start: record.get_as("start", 0..=1_000_000u32),
            most_per_duel: record.get("most_per_duel"),
            most_from_one_account: record.get("most_from_one_account"),
        }
    }

    /// Returns how many points go from the loser to the winner, who is `lead` ahead against the loser's account.
    fn points_won(&self, winner: u32, loser: u32, lead: i32) -> u16 {
        let chance_to_lose = 1.0 / (1.0 + 10f64.powf((f64::from(winner) - f64::from(loser)) / TENFOLD_LEAD));
        let deserved = (f64::from(self.most_per_duel) * chance_to_lose).round() as i64;
        let allowed = i64::from(self.most_from_one_account) - i64::from(lead);
        deserved.min(allowed).clamp(0, loser.into()) as u16
    }
}

/// What is saved about a character's duels.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// `None` until its first rated duel.
    rating: Option<u32>,
    /// The points won from each account, less those lost to it. The latest opponent comes last.
    leads: Vec<(AccountId, i32)>,
}

impl SavedState for Record {
    const KEY: &str = "duels.record";
}

/// A duellist whose record has been read.
struct Rated {
    player: PlayerId,
    owner: Owner,
    account: AccountId,
    rating: u32,
    leads: Vec<(AccountId, i32)>,
}

impl Rated {
    fn load(world: &World, rules: &RatingRules, player: PlayerId) -> Result<Rated, StateError> {
        let duellist = world.player(player).ok_or(StateError::NotHeld)?;
        let owner = Owner::character(duellist);
        let Record { rating, leads } = world.state(owner)?;
        Ok(Rated {
            player,
            owner,
            account: duellist.character().account,
            rating: rating.unwrap_or(rules.start),
            leads,
        })
    }

    fn lead_against(&self, account: AccountId) -> i32 {
        self.leads.iter().find(|(other, _)| *other == account).map_or(0, |(_, lead)| *lead)
    }

    /// Saves a gain or a loss against an account, and tells the player.
    fn settle(mut self, world: &mut World, against: AccountId, change: i32) -> Result<(), StateError> {
        let lead = self.lead_against(against).saturating_add(change);
        self.leads.retain(|(other, _)| *other != against);
        self.leads.push((against, lead));
        self.leads.drain(..self.leads.len().saturating_sub(REMEMBERED_ACCOUNTS));
        let rating = self.rating.saturating_add_signed(change);
        world.save_state(self.owner, &Record { rating: Some(rating), leads: self.leads })?;
        let name = world.player(self.player).ok_or(StateError::NotHeld)?.name();
        world.set_score(RANKING, self.owner, name, rating.into());
        world.tell(self.player, text!("duels.rated", rating = rating, change = format!("{change:+}")));
        Ok(())
    }
}

/// Moves points from the loser to the winner. If a record cannot be read, neither changes.
pub(crate) fn rate(world: &mut World, rules: &RatingRules, winner: PlayerId, loser: PlayerId) {
    if rules.most_per_duel > 0
        && let Err(error) = try_to_rate(world, rules, winner, loser)
    {
        tracing::error!("a duel was not rated: {error}");
    }
}

fn try_to_rate(
    world: &mut World,
    rules: &RatingRules,
    winner: PlayerId,
    loser: PlayerId,
) -> Result<(), StateError> {
    let winner = Rated::load(world, rules, winner)?;
    let loser = Rated::load(world, rules, loser)?;
    let points = i32::from(rules.points_won(winner.rating, loser.rating, winner.lead_against(loser.account)));
    if points == 0 {
        for player in [winner.player, loser.player] {
            world.tell(player, text!("duels.not_rated"));
        }
        return Ok(());
    }
    let winners_account = winner.account;
    winner.settle(world, loser.account, points)?;
    loser.settle(world, winners_account, -points)
}
