//! Compares the data with a client's own tables. The client shows what those say, whatever the server does.
//!
//! The definitions do not remember their lines, so the files are read once more to find them.

mod classes;
mod items;
mod master;
mod mixes;
mod places;
mod quests;
mod rate;
mod report;
mod skills;
mod tables;

pub(crate) use report::read_accepted;
pub use report::{ACCEPTED_FILE, Comparison, Difference};
pub use tables::{ClientTables, Table, TableError};

use crate::data::GameData;
use crate::seed::{Origin, Record, Seed, SeedFiles};

impl ClientTables {
    /// Compares the tables that have been read with `data`, which was loaded from `files`.
    pub fn compare(&self, data: &GameData, files: &SeedFiles) -> Comparison {
        let seed = Seed::new(files);
        let mut comparison = Comparison::default();
        let has_names = |table| !self.translated.contains(&table);
        if let Some(table) = &self.items {
            items::compare(&mut comparison, &seed, data, table, has_names(Table::Items));
        }
        if let Some(table) = &self.skills {
            skills::compare(&mut comparison, &seed, data, table, has_names(Table::Skills));
            master::compare_casts(&mut comparison, &seed, data, table);
        }
        if let Some(table) = &self.master_tree {
            master::compare_tree(&mut comparison, &seed, data, table);
        }
        if let Some(table) = &self.warps {
            places::compare_warps(&mut comparison, &seed, &data.maps, table, has_names(Table::Warps));
        }
        if let Some(table) = &self.gates {
            places::compare_gates(&mut comparison, &seed, &data.maps, table);
        }
        if let Some(table) = &self.mixes {
            mixes::compare(&mut comparison, data, table);
        }
        if let Some(pages) = &self.quest_pages {
            quests::compare(&mut comparison, data, pages);
        }
        comparison.accept(&read_accepted(&seed));
        comparison
    }
}

/// Returns what `read` takes from each row of a CSV file, together with the row's line.
fn rows_of<T>(seed: &Seed, path: &str, column: &str, read: impl Fn(&Record) -> T) -> Vec<(T, Origin)> {
    let placed = |row: Record| {
        let found = (read(&row), row.origin(column));
        row.skip();
        found
    };
    seed.table(path, column).into_iter().map(placed).collect()
}
