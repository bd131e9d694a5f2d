//! Rates in words.

use devias_world::rates::Rates;
use devias_world::{Text, text};

/// Returns each of the three rates with its words, such as `experience x1.5`.
fn parts(rates: Rates) -> [(f64, Text); 3] {
    // A product such as 1.1 x 3 has digits that come only from rounding.
    let shown = |rate: f64| (rate * 1e4).round() / 1e4;
    [
        (rates.experience, text!("rates.experience", factor = shown(rates.experience))),
        (rates.zen, text!("rates.zen", factor = shown(rates.zen))),
        (rates.drops, text!("rates.drops", factor = shown(rates.drops))),
    ]
}

/// Names all three rates, as in `experience x2, Zen x1, drops x1`.
pub fn all_rates(rates: Rates) -> Text {
    Text::join(parts(rates).map(|(_, words)| words), ", ")
}

/// Names only the rates that are not 1.
pub(crate) fn changed_rates(rates: Rates) -> Text {
    let changed = parts(rates).into_iter().filter(|(rate, _)| *rate != 1.0);
    Text::join(changed.map(|(_, words)| words), ", ")
}

/// Names a factor and what it changes, as in `Weekend: experience x2`.
pub fn factor_line(reason: &Text, factor: Rates) -> Text {
    text!("rates.factor", reason = reason, rates = changed_rates(factor))
}
