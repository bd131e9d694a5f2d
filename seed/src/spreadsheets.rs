//! What spreadsheets do to cells that they take for something else.

use crate::Complaint;
use crate::finding::quoted;
use crate::table::Sheet;
use crate::tree::Node;

/// Returns whether a column is for the admin's own notes, which nothing reads.
pub(crate) fn is_for_notes(column: &str) -> bool {
    ["note", "remark", "comment"].contains(&column.trim_end_matches('s'))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `12/15` comes back as `12/15/2026`, `15-Dec` or `15. Dez`.
fn is_date(text: &str) -> bool {
    const MONTHS: &str = "jan feb mar mär apr may mai jun jul aug sep oct okt nov dec dez";
    let is_month = |word: &str| MONTHS.split(' ').any(|month| month == word.to_lowercase());
    let parts: Vec<_> = text.split(['/', '-', '.', ' ']).filter(|part| !part.is_empty()).collect();
    match parts[..] {
        [a, b] => is_number(a) && is_month(b) || is_month(a) && is_number(b),
        [_, middle, _] => {
            !text.contains(' ') && middle.len() <= 2 && parts.iter().all(|part| is_number(part))
        }
        _ => false,
    }
}

/// Signs that a value is no longer what the admin typed.
pub(crate) fn damage_in(text: &str) -> Option<Complaint> {
    let (what, remedy) = match text {
        "0.00%" | "0,00%" => (
            "may be a small chance that a spreadsheet has rounded",
            "write it as a decimal, such as 0.00001, or as 0",
        ),
        _ if text.contains("E+") && text.starts_with(|c: char| c.is_ascii_digit()) => (
            "is a number that a spreadsheet has rounded",
            "write all its digits, in a cell formatted as text",
        ),
        _ if text.starts_with("#NAME") || text.starts_with("Err:") => (
            "is what a spreadsheet made of a cell that it took for a formula",
            "write it again, in a cell formatted as text",
        ),
        _ if text.len() <= 10 && is_date(text) => (
            "is what a spreadsheet made of a cell that it took for a date",
            "write it again, in a cell formatted as text; an item can go by its name, and a date is like 2027-03-31",
        ),
        _ => return None,
    };
    Some(Complaint::new(format!("{} {what}", quoted(text)), remedy))
}

/// The decimals of a built-in table that a spreadsheet turns into whole numbers where the point separates thousands:
/// there `0.125` is 125.
pub(crate) struct LostPoints<'t>(Vec<Decimal<'t>>);

struct Decimal<'t> {
    column: &'t str,
    written: &'t str,
    without_point: String,
    /// The columns and cells of its row that are words, by which the admin's copy of the row is known.
    words: Vec<(&'t str, &'t str)>,
}

impl<'t> LostPoints<'t> {
    pub fn of(built_in: &'t Sheet) -> LostPoints<'t> {
        let mut decimals = Vec::new();
        for row in &built_in.rows {
            let cells = || row.entries().iter().filter_map(|entry| Some((&*entry.key, entry.node.text()?)));
            for (column, written) in cells() {
                let Some((units, fraction)) = written.trim_start_matches('-').split_once('.') else {
                    continue;
                };
                if is_number(units) && is_number(fraction) && fraction.len() >= 3 {
                    let without_point = format!("{units}{fraction}").trim_start_matches('0').to_owned();
                    let words = cells().filter(|(_, cell)| cell.starts_with(char::is_alphabetic)).collect();
                    decimals.push(Decimal { column, written, without_point, words });
                }
            }
        }
        LostPoints(decimals)
    }

    /// A complaint for each of them that this row of the admin's has without its point.
    pub fn find_in(&self, row: &Node) -> impl Iterator<Item = Complaint> {
        let cell = |column: &str| row.get(column).and_then(Node::text).unwrap_or_default();
        self.0.iter().filter_map(move |decimal| {
            let own = cell(decimal.column);
            // The spreadsheet may have put in separators of its own: 0.030303 comes back as 30.303.
            let digits = own.chars().filter(|letter| !"-.,".contains(*letter));
            let is_lost = digits.eq(decimal.without_point.chars())
                && own.replace(',', ".") != decimal.written
                && decimal.words.iter().all(|(column, word)| cell(column).eq_ignore_ascii_case(word));
            is_lost.then(|| {
                Complaint::new(
                    format!(
                        "{}: {} is what a spreadsheet made of {} by dropping its point",
                        decimal.column,
                        quoted(own),
                        decimal.written
                    ),
                    "write it again, and open the file with the column formatted as text",
                )
            })
        })
    }
}
