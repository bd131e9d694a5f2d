//! Percentages that plugins add to the prices of merchants and to the fees of mixes.

use std::collections::BTreeMap;

use devias_protocol::{GuildId, ServerMessage, Tax, Zen};

use crate::actors::{Ctx, Event};
use crate::features::known_guilds;
use crate::kernel::PlayerId;
use crate::ledger::FeatureState;

/// All sources together never more than double a price.
const HIGHEST_PERCENT: u8 = 100;

#[derive(PartialEq, Eq)]
struct Terms {
    percent: u8,
    exempt: Vec<GuildId>,
}

/// The terms of each source. Those at 0% stay, since a client remembers the last tax on mixes that it was told.
#[derive(Default)]
pub(crate) struct Taxes(BTreeMap<(Tax, &'static str), Terms>);

impl FeatureState for Taxes {}

/// Replaces one source's tax. Returns whether that has changed anything.
pub(crate) fn set(cx: &mut Ctx, source: &'static str, tax: Tax, percent: u8, exempt: Vec<GuildId>) -> bool {
    let terms = Terms { percent, exempt };
    let taxes = &mut cx.features.get_mut::<Taxes>().0;
    let has_changed = taxes.get(&(tax, source)) != Some(&terms);
    taxes.insert((tax, source), terms);
    has_changed
}

/// Returns whether a source has ever set this tax.
pub(crate) fn is_known(cx: &Ctx, source: &'static str, tax: Tax) -> bool {
    cx.features.get::<Taxes>().0.contains_key(&(tax, source))
}

/// Returns each source with the percentage that it takes from this player.
fn shares(cx: &Ctx, id: PlayerId, tax: Tax) -> Vec<(&'static str, u8)> {
    let guild = known_guilds::guild_of(cx, id).map(|guild| guild.id);
    let mut room = HIGHEST_PERCENT;
    let mut shares = Vec::new();
    for ((_, source), terms) in cx.features.get::<Taxes>().0.iter().filter(|((own, _), _)| *own == tax) {
        let is_exempt = guild.is_some_and(|guild| terms.exempt.contains(&guild));
        let percent = if is_exempt { 0 } else { terms.percent.min(room) };
        room -= percent;
        shares.push((*source, percent));
    }
    shares
}

/// See [`World::tax_of`](crate::World::tax_of).
pub(crate) fn percent(cx: &Ctx, id: PlayerId, tax: Tax) -> u8 {
    shares(cx, id, tax).iter().map(|(_, percent)| *percent).sum()
}

/// Rounds down, as clients do.
fn part(price: Zen, percent: u8) -> u32 {
    (u64::from(price.0) * u64::from(percent) / 100) as u32
}

/// Returns what the player pays for something of this price.
pub(crate) fn with_tax(cx: &Ctx, id: PlayerId, tax: Tax, price: Zen) -> Zen {
    Zen(price.0.saturating_add(part(price, percent(cx, id, tax))))
}

/// Tells each source of its share, after the player has paid what [`with_tax`] says for this price.
pub(crate) fn collect(cx: &mut Ctx, id: PlayerId, tax: Tax, price: Zen) {
    let mut percent_so_far = 0;
    for (source, percent) in shares(cx, id, tax) {
        // The shares are differences of running totals, so that rounding loses nothing between them.
        let zen = Zen(part(price, percent_so_far + percent) - part(price, percent_so_far));
        percent_so_far += percent;
        if zen > Zen(0) {
            cx.notify(Event::TaxPaid { source, player: id, tax, zen });
        }
    }
}

/// Makes the player's client show prices with the tax. It sends nothing on a server without such a tax.
pub(crate) fn show(cx: &mut Ctx, id: PlayerId, tax: Tax) {
    if !shares(cx, id, tax).is_empty() {
        cx.send(id, ServerMessage::TaxRate { tax, percent: percent(cx, id, tax) });
    }
}
