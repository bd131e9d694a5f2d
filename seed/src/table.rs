//! CSV files, as spreadsheets save them.

use std::rc::Rc;

use crate::finding::quoted;
use crate::record::{Entry, Node, Value};
use crate::spreadsheets::{LostPoints, NOTES};
use crate::{Complaint, Origin, Record, Seed, tidy_key};

/// Titles and notes may stand above the header, in up to this many rows.
const HEADER_SEARCH: usize = 30;
/// The largest shipped table has under 1,500 rows, and the widest under 40 columns.
const MOST_ROWS: usize = 200_000;
const MOST_COLUMNS: usize = 200;

/// A spreadsheet's error values start with `#` too, and must not hide their row.
fn is_comment(cell: &str) -> bool {
    let is_error_value = cell == "#N/A" || cell.ends_with(['!', '?']) && !cell.contains(' ');
    cell.starts_with('#') && !is_error_value
}

/// Each row that holds anything, with its line.
fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).filter_map(move |row| {
        // The position is that of the blank lines before the row.
        let position = row.position()?;
        let blank =
            text.as_bytes().iter().skip(position.byte() as usize).take_while(|byte| **byte == b'\n').count();
        let mut cells: Vec<String> = row.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        (!is_comment(&cells[0])).then_some((position.line() as usize + blank, cells))
    })
}

/// Reads the rows below the header. The separator is the first with which a header can be found.
pub(crate) fn rows<'s>(seed: &'s Seed<'s>, path: &str, text: &str, key_column: &str) -> Vec<Record<'s>> {
    let found = [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
        let mut rows = lines(text, delimiter);
        let is_header =
            |cells: &[String]| cells.len() > 1 && cells.iter().any(|cell| tidy_key(cell) == key_column);
        let header = rows.by_ref().take(HEADER_SEARCH).find(|(_, cells)| is_header(cells))?;
        Some((header, rows))
    });
    let Some(((header_line, header), rows)) = found else {
        let problem = format!("no header row with a column \"{key_column}\" was found");
        let suggestion = match seed.files.built_in(path) {
            Some(_) => "start from the file that `devias init` writes",
            None => "name the columns in the first row",
        };
        seed.give_up_on(path, 1, Complaint::new(problem, suggestion));
        return Vec::new();
    };
    if let Some(problem) = excess(&header, text) {
        seed.give_up_on(path, header_line, Complaint::new(problem, "check that it is the right file"));
        return Vec::new();
    }
    let columns: Vec<Rc<str>> = header.iter().map(|name| tidy_key(name).into()).collect();
    for (at, name) in columns.iter().enumerate() {
        if !name.is_empty() && columns[..at].contains(name) {
            seed.give_up_on(
                path,
                header_line,
                Complaint::new(format!("two columns are called {}", quoted(name)), "remove one"),
            );
            return Vec::new();
        }
    }
    let file: Rc<str> = path.into();
    let shipped = shipped_rows(seed, path);
    let lost_points = LostPoints::of(&shipped);
    let record = |(line, cells): (usize, Vec<String>)| {
        for complaint in lost_points.find_in(&columns, &cells) {
            seed.complain(path, line, complaint);
        }
        let entries = entries(&columns, header_line, line, cells);
        let entries = entries.map_err(|complaint| seed.give_up_on(path, line, complaint)).ok()?;
        Some(Record::new(seed, file.clone(), line, entries, Some(header_line)))
    };
    // A header that is repeated, as when two tables were pasted together, is no row.
    let records: Vec<_> = rows.filter(|(_, cells)| *cells != header).filter_map(record).collect();
    if let Some(shipped_header) = shipped.first() {
        let origin = Origin { file: path.into(), line: header_line };
        warn_of_losses(seed, origin, shipped_header, &columns, records.is_empty());
    }
    records
}

/// Says which limit a table is over, if any.
fn excess(header: &[String], text: &str) -> Option<&'static str> {
    let mut filled_lines = text.lines().filter(|line| line.contains(char::is_alphanumeric));
    if header.len() > MOST_COLUMNS {
        Some("the table has over 200 columns")
    } else if filled_lines.nth(MOST_ROWS).is_some() {
        Some("the table has over 200,000 rows")
    } else {
        None
    }
}

/// The header and rows of the built-in table that the admin's differs from. Empty if there is none.
fn shipped_rows(seed: &Seed, path: &str) -> Vec<Vec<String>> {
    let shipped = seed.files.built_in(path).filter(|shipped| seed.files.get(path) != Some(shipped));
    let text = String::from_utf8_lossy(shipped.unwrap_or_default());
    lines(&text, b',').map(|(_, cells)| cells).collect()
}

/// Warns of a table without rows, or without a shipped column. Neither is a mistake:
/// a file from an earlier release lacks the newer columns.
fn warn_of_losses(seed: &Seed, header: Origin, shipped: &[String], columns: &[Rc<str>], is_empty: bool) {
    let is_lost = |name: &&str| {
        !columns.iter().any(|own| **own == **name) && !NOTES.contains(&name.trim_end_matches('s'))
    };
    let lost: Vec<_> = shipped.iter().map(String::as_str).filter(is_lost).collect();
    let mut warnings = seed.warnings.borrow_mut();
    if is_empty {
        warnings.insert(
            header.finding("the table has no rows".into(), "delete the file to get the built-in ones back"),
        );
    } else if !lost.is_empty() {
        let problem = format!("there is no column {}, so all its cells count as empty", lost.join(", "));
        warnings.insert(header.finding(problem, "put it back, even if it stays empty"));
    }
}

/// Pairs the cells of one row with the names of their columns.
fn entries(
    columns: &[Rc<str>],
    key_line: usize,
    line: usize,
    cells: Vec<String>,
) -> Result<Vec<Entry>, Complaint> {
    if cells.iter().any(|cell| cell.contains('\n')) {
        return Err(Complaint::new(
            "a cell runs over several lines",
            "close its quotation mark, or remove the line break",
        ));
    }
    let unnamed = |at: usize| columns.get(at).is_none_or(|name| name.is_empty());
    if let Some((_, stray)) = cells.iter().enumerate().find(|(at, cell)| !cell.is_empty() && unnamed(*at)) {
        let problem = format!("{} stands in a column without a name", quoted(stray));
        return Err(Complaint::new(problem, "put quotation marks round values that hold the separator"));
    }
    let cells = cells.into_iter().chain(std::iter::repeat(String::new()));
    let named = columns.iter().zip(cells).filter(|(key, _)| !key.is_empty());
    Ok(named
        .map(|(key, cell)| Entry {
            key: key.clone(),
            key_line,
            node: Node { line, value: Value::Text(cell) },
        })
        .collect())
}
