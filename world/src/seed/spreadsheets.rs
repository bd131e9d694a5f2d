//! What spreadsheets do to cells that they take for something else.

use super::Complaint;
use super::finding::quoted;

/// Columns of these names, and their plurals, are the admin's own.
pub(super) const NOTES: [&str; 3] = ["note", "remark", "comment"];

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
pub(super) fn damage_in(text: &str) -> Option<Complaint> {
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
            "write it again; an item can go by its name",
        ),
        _ => return None,
    };
    Some(Complaint::new(format!("{} {what}", quoted(text)), remedy))
}
