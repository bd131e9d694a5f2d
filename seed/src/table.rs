//! CSV files, as spreadsheets save them.

use std::rc::Rc;

use crate::finding::quoted;
use crate::tree::{Entry, Node, Place, Value};
use crate::{Complaint, Seed, patches, tidy_key};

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

/// A CSV file that has been read. Each row is a table with an entry for every column.
pub(crate) struct Sheet {
    pub header: Place,
    pub columns: Vec<Rc<str>>,
    pub rows: Vec<Node>,
}

/// Returns whether a file has nothing but comments and empty rows.
pub(crate) fn is_blank(text: &str) -> bool {
    lines(text, b',').all(|(_, cells)| !cells.iter().any(|cell| cell.contains(char::is_alphanumeric)))
}

/// Reads a table. Its header is the first row that has one of the `known` columns, or any row if none is known. The
/// separator is the first with which a header can be found. Returns `None` after noting why there is no table.
pub(crate) fn parse(
    seed: &Seed,
    path: &str,
    text: &str,
    known: &[&str],
    is_under_patch: bool,
) -> Option<Sheet> {
    let is_known = |cell: &String| known.is_empty() || known.contains(&tidy_key(cell).as_str());
    let found = [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
        let mut rows = lines(text, delimiter);
        let is_header = |cells: &[String]| cells.len() > 1 && cells.iter().any(is_known);
        let header = rows.by_ref().take(HEADER_SEARCH).find(|(_, cells)| is_header(cells))?;
        Some((header, rows))
    });
    let Some(((header_line, header), rows)) = found else {
        let problem = format!("no header row with a column \"{}\" was found", known.first().unwrap_or(&""));
        let suggestion = match seed.files.built_in(path) {
            Some(_) => "name at least two columns in the first row; `devias data show` prints them all",
            None => "name the columns in the first row",
        };
        seed.give_up_on(path, 1, Complaint::new(problem, suggestion));
        return None;
    };
    if let Some(problem) = excess(&header, text) {
        seed.give_up_on(path, header_line, Complaint::new(problem, "check that it is the right file"));
        return None;
    }
    let mut columns: Vec<Rc<str>> = header.iter().map(|name| tidy_key(name).into()).collect();
    for (at, name) in columns.iter().enumerate() {
        if !name.is_empty() && columns[..at].contains(name) {
            let complaint = Complaint::new(format!("two columns are called {}", quoted(name)), "remove one");
            seed.give_up_on(path, header_line, complaint);
            return None;
        }
    }
    let header_place = Place { line: header_line, is_under_patch };
    let row = |(line, cells): (usize, Vec<String>)| {
        let place = Place { line, is_under_patch };
        let entries = entries(&columns, header_place, place, cells);
        let entries = entries.map_err(|complaint| seed.give_up_on(path, line, complaint)).ok()?;
        Some(Node::new(place, Value::Table(entries)))
    };
    // A header that is repeated, as when two tables were pasted together, is no row.
    let rows = rows.filter(|(_, cells)| *cells != header).filter_map(row).collect();
    columns.retain(|name| is_read(name));
    Some(Sheet { header: header_place, columns, rows })
}

fn is_read(column: &str) -> bool {
    !column.is_empty() && column != patches::SOURCE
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

/// Pairs the cells of one row with the names of their columns.
fn entries(
    columns: &[Rc<str>],
    header: Place,
    place: Place,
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
    let named = columns.iter().zip(cells).filter(|(key, _)| is_read(key));
    Ok(named
        .map(|(key, cell)| Entry::new(key.clone(), header, Node::new(place, Value::Text(cell))))
        .collect())
}
