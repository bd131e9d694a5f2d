//! The rates that are in force for someone: the server's own, times what plugins contribute.
//!
//! Every call that hands out new experience or Zen asks here, so no game can forget the rates.

use devias_protocol::{Loot, MapId};

use crate::actors::Ctx;
use crate::data::rates::Rates;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, PlayerId};
use crate::ledger::{FeatureState, Recipient};
use crate::text;

/// Who is about to gain experience, Zen or drops, and where.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Earner {
    /// The account, which may be on another channel or offline. It is `None` for loot that belongs to nobody.
    pub account: Option<AccountId>,
    /// The player, if the character that gains is in the world.
    pub player: Option<PlayerId>,
    /// The map on which it happens. It is `None` for a delivery to someone who is not in the world.
    pub map: Option<MapId>,
}

/// Collects the factors that plugins contribute for one [`Earner`].
#[derive(Debug)]
pub struct RateFactors {
    product: Rates,
    /// Each factor with its reason. They are kept only when someone has asked for the reasons.
    reasons: Option<Vec<(Text, Rates)>>,
}

impl RateFactors {
    /// Multiplies the rates. `reason` names the factor for players, and is called only if they ask.
    pub fn multiply(&mut self, factor: Rates, reason: impl FnOnce() -> Text) {
        self.product = self.product * factor;
        if let Some(reasons) = self.reasons.as_mut().filter(|_| factor != Rates::ONE) {
            reasons.push((reason(), factor));
        }
    }
}

/// The function that asks the plugins for their factors. They only look, so a rule may ask them at any time.
pub(crate) struct RateHooks(pub fn(&Ctx, Earner, &mut RateFactors));

impl FeatureState for RateHooks {}

/// Describes a player where it stands. For a player who has left, nothing is known.
fn earner(cx: &Ctx, id: PlayerId) -> Earner {
    let Some(player) = cx.players.get(id) else { return Earner::default() };
    Earner { account: Some(player.character().account), player: Some(id), map: cx.map_of(player.instance()) }
}

fn rates_for(cx: &Ctx, earner: Earner) -> Rates {
    let mut factors = RateFactors { product: cx.data.rules.rates(), reasons: None };
    add_factors(cx, earner, &mut factors);
    factors.product
}

/// Adds the factors that not everyone has: the rate of master experience, and those of plugins.
fn add_factors(cx: &Ctx, earner: Earner, factors: &mut RateFactors) {
    let player = earner.player.and_then(|id| cx.players.get(id));
    if player.is_some_and(|player| player.character().earns_master_experience(&cx.data)) {
        let rates = Rates { experience: cx.data.master.experience_rate, ..Rates::ONE };
        factors.multiply(rates, || text!("master.rate"));
    }
    (cx.features.get::<RateHooks>().0)(cx, earner, factors);
}

/// See [`World::rates_of`](crate::World::rates_of).
pub(crate) fn rates_of(cx: &Ctx, id: PlayerId) -> Rates {
    rates_for(cx, earner(cx, id))
}

/// Returns the rates for loot that falls on a map, and that a player may have earned.
pub(crate) fn rates_on_map(cx: &Ctx, map: Option<MapId>, player: Option<PlayerId>) -> Rates {
    let who = player.map(|id| earner(cx, id)).unwrap_or_default();
    rates_for(cx, Earner { map, ..who })
}

/// See [`World::rates_of_delivery`](crate::World::rates_of_delivery).
pub(crate) fn rates_of_delivery(cx: &Ctx, to: Recipient) -> Rates {
    let is_meant = |id: &PlayerId| {
        let playing = cx.players.get(*id).map(|player| player.character().id);
        playing.is_some() && (to.character.is_none() || to.character == playing)
    };
    match cx.player_of(to.account).filter(is_meant) {
        Some(id) => rates_of(cx, id),
        None => rates_for(cx, Earner { account: Some(to.account), ..Earner::default() }),
    }
}

/// See [`World::explain_rates`](crate::World::explain_rates).
pub(crate) fn explain_rates(cx: &Ctx, id: PlayerId) -> Vec<(Text, Rates)> {
    let mut factors = RateFactors { product: Rates::ONE, reasons: Some(Vec::new()) };
    factors.multiply(cx.data.rules.rates(), || text!("core.server_rates"));
    add_factors(cx, earner(cx, id), &mut factors);
    factors.reasons.unwrap_or_default()
}

/// Multiplies loot that is Zen by its rate, and returns an item as it is.
pub(crate) fn loot_at(rates: Rates, loot: Loot) -> Loot {
    match loot {
        Loot::Zen(zen) => Loot::Zen(rates.zen_from(zen)),
        item @ Loot::Item(_) => item,
    }
}
