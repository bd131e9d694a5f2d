//! Reading a number that may also be written as a range, such as `7-9`.

use std::ops::RangeInclusive;

use crate::seed::{Complaint, Parser, quoted};

/// Reads `7` or `7-9`. Both ends must lie within the limits that it holds.
pub(crate) struct Between<T>(pub RangeInclusive<T>);

impl<T: PartialOrd> Parser for Between<T>
where
    RangeInclusive<T>: Parser<Value = T>,
{
    type Value = RangeInclusive<T>;

    fn parse(&self, text: &str) -> Result<RangeInclusive<T>, Complaint> {
        let ends = text.split_once(['-', '–']).filter(|(least, _)| !least.is_empty());
        let (least, most) = ends.unwrap_or((text, text));
        let range = self.0.parse(least.trim())?..=self.0.parse(most.trim())?;
        if range.is_empty() {
            return Err(Complaint::new(
                format!("{} runs backwards", quoted(text)),
                "put the lower number first",
            ));
        }
        Ok(range)
    }
}
