//! Shares and factors that are a thousand times too large. Where the point separates thousands, as in German or
//! Portuguese, a spreadsheet reads `0.150` as 150.

use crate::data::items::{LEVEL_COLUMNS, TIER_COLUMNS};
use crate::data::stats::Mode;
use crate::seed::{Field, Seed};

/// The tables that contribute to stats: the file, its key column and the columns of the figures.
const TABLES: [(&str, &str, &[&str]); 10] = [
    ("seed-data/class-stats.csv", "stat", &["term"]),
    ("seed-data/item-stats.csv", "item", &["value"]),
    ("seed-data/item-options.csv", "set", &["term"]),
    ("seed-data/buff-stats.csv", "buff", &["formula"]),
    ("seed-data/ancient-sets.csv", "set", &["term"]),
    ("seed-data/guardian-options.csv", "set", &["term"]),
    ("seed-data/harmony-options.csv", "number", &LEVEL_COLUMNS),
    ("seed-data/socket-options.csv", "option", &TIER_COLUMNS),
    ("seed-data/socket-bonuses.csv", "bonus", &["term"]),
    ("seed-data/socket-packages.csv", "package", &["term"]),
];

/// The largest figure that makes sense, for a stat whose name says that it is a share.
fn largest_plausible(stat: &str, mode: Mode) -> Option<f64> {
    const SHARES: [&str; 4] = ["_multiplier", "_decrement", "_decrease", "_reflection"];
    if mode == Mode::Multiply {
        Some(99.0)
    } else if stat.ends_with("_chance") {
        Some(1.0)
    } else {
        SHARES.iter().any(|ending| stat.ends_with(ending)).then_some(10.0)
    }
}

/// Flags each such figure in the admin's own tables.
pub(crate) fn flag_implausible_factors(seed: &Seed) {
    for (file, key_column, columns) in TABLES.into_iter().filter(|(file, ..)| seed.is_edited(file)) {
        for row in seed.table(file, key_column) {
            let stat = row.or_default::<String>("stat").to_lowercase();
            let mode = row.optional_as("mode", Mode::NAMES).unwrap_or_default();
            for &column in columns {
                let figure = <f64 as Field>::parse(&row.or_default::<String>(column));
                let (Ok(figure), Some(largest)) = (figure, largest_plausible(&stat, mode)) else { continue };
                row.flag_unless(
                    figure.abs() <= largest,
                    column,
                    format!("{figure} means {}% for {stat}", figure * 100.0),
                    &format!(
                        "if a spreadsheet dropped the point, write {}; a percentage needs its %",
                        figure / 1000.0
                    ),
                );
            }
            row.skip();
        }
    }
}
