//! Numbers as people and spreadsheets write them. What could mean two things is refused.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::finding::quoted;
use crate::{Complaint, Field, Parser};

fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `separator` splits the text into thousands, as in 12,345,678.
fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(separator);
    let first = groups.next().unwrap_or_default();
    text.contains(separator)
        && all_digits(first)
        && first.len() <= 3
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && all_digits(group))
}

/// Reads a number with any separators of thousands and decimals. In a `whole` number, 1.000 is as doubtful as 1,000.
fn number(text: &str, whole: bool) -> Result<f64, Complaint> {
    let mut plain = text.replace('\u{2212}', "-");
    for separator in [' ', '\'', '_', ',', '.'] {
        let decimal = if separator == '.' { ',' } else { '.' };
        let (units, fraction) = plain.split_once(decimal).unwrap_or((&plain, ""));
        if !is_grouped(units, separator) {
            continue;
        }
        let could_be_decimal =
            matches!(separator, ',' | '.') && fraction.is_empty() && units.matches(separator).count() == 1;
        if !could_be_decimal {
            plain = plain.replace(separator, "");
        } else if whole || separator == ',' {
            let thousands = plain.replace(separator, "");
            let decimal = plain.replace(separator, ".");
            let suggestion =
                if whole { format!("write {thousands}") } else { format!("write {thousands} or {decimal}") };
            return Err(Complaint::new(
                format!("{} could be thousands or a decimal", quoted(text)),
                suggestion,
            ));
        }
    }
    let parsed = plain.replacen(',', ".", 1).parse().ok().filter(|value: &f64| value.is_finite());
    parsed.ok_or_else(|| Complaint::new(format!("{} is not a number", quoted(text)), "write it in digits"))
}

fn in_range<T: PartialOrd + Display>(
    value: Option<T>,
    text: &str,
    range: &RangeInclusive<T>,
) -> Result<T, Complaint> {
    value.filter(|value| range.contains(value)).ok_or_else(|| {
        Complaint::new(
            format!("{} is out of range", quoted(text)),
            format!("use {} to {}", range.start(), range.end()),
        )
    })
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Parser for RangeInclusive<$type> {
            type Value = $type;

            fn parse(&self, text: &str) -> Result<$type, Complaint> {
                if let Ok(value) = text.parse() {
                    return in_range(Some(value), text, self);
                }
                let value = number(text, true)?;
                if value.fract() != 0.0 {
                    return Err(Complaint::new(format!("{} is not a whole number", quoted(text)), "round it"));
                }
                in_range(<$type>::try_from(value as i64).ok(), text, self)
            }
        }

        impl Field for $type {
            fn parse(text: &str) -> Result<$type, Complaint> {
                (<$type>::MIN..=<$type>::MAX).parse(text)
            }
        }
    )*};
}

whole_numbers!(u8, u16, u32, u64, i32);

impl Field for f64 {
    /// Also takes a percentage: 25% is 0.25.
    fn parse(text: &str) -> Result<f64, Complaint> {
        match text.strip_suffix('%') {
            Some(percent) => Ok(number(percent.trim_end(), false)? / 100.0),
            None => number(text, false),
        }
    }
}

impl Parser for RangeInclusive<f64> {
    type Value = f64;

    fn parse(&self, text: &str) -> Result<f64, Complaint> {
        in_range(Some(<f64 as Field>::parse(text)?), text, self)
    }
}

/// A probability or a share, from 0 to 1. Written `25%` or `0.25`.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Default)]
pub struct Chance(f64);

impl Chance {
    /// A chance of 100%.
    pub const CERTAIN: Chance = Chance(1.0);

    /// Makes a chance. A value outside 0 to 1 becomes the nearer of the two, and NaN becomes 0.
    pub fn new(value: f64) -> Chance {
        Chance(if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) })
    }

    /// The chance as a number from 0 to 1.
    pub fn value(self) -> f64 {
        self.0
    }

    /// Decides at random whether it happens this time. A chance of zero draws no random number.
    pub fn happens(self, rng: &mut impl rand::Rng) -> bool {
        self.0 > 0.0 && rand::RngExt::random_bool(rng, self.0)
    }
}

impl Field for Chance {
    fn parse(text: &str) -> Result<Chance, Complaint> {
        let value = <f64 as Field>::parse(text)?;
        if !(0.0..=1.0).contains(&value) {
            return Err(Complaint::new(
                format!("{} is not between 0% and 100%", quoted(text)),
                "write it like \"25%\"",
            ));
        }
        Ok(Chance(value))
    }
}
