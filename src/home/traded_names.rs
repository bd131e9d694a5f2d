//! The item names of version 0.1.0 that mean other items now, and so cannot be aliases.
//!
//! That version had the names of the Phantom and the Destroy set the other way round than the client has them.

use devias_world::seed::SeedFiles;

use super::copies::PATCH_HEADING;

/// Each old name in lower case, and what means the same item today. The gloves become numbers, so that a conversion
/// which is run again does not trade them back. The other pieces of that set were spelled "Destory", which is an alias.
const TRADED: [(&str, &str); 5] = [
    ("phantom armor", "Destroy Armor"),
    ("phantom pants", "Destroy Pants"),
    ("phantom boots", "Destroy Boots"),
    ("phantom gloves", "10/48"),
    ("destroy gloves", "10/47"),
];

/// Returns the text of an old data file with today's names, or `None` if it needs no change.
pub(super) fn rewritten(path: &str, text: &str) -> Option<String> {
    // These files give names or hold sentences. They refer to no item.
    let has_no_references = path == "seed-data/items.csv" || path.starts_with("seed-data/texts/");
    let is_data = path.ends_with(".csv") || path.ends_with(".toml");
    if has_no_references || !is_data || text.starts_with(PATCH_HEADING) {
        return None;
    }
    let mut changed = text.to_owned();
    for (old, new) in TRADED {
        for (at, _) in changed.to_ascii_lowercase().rmatch_indices(old) {
            changed.replace_range(at..at + old.len(), new);
        }
    }
    (changed != text).then_some(changed)
}

/// Returns the paths and the new texts of those of the admin's files that use a traded name.
pub(super) fn rewritten_files(files: &SeedFiles) -> Vec<(String, String)> {
    let own = files.paths().into_iter().filter(|path| files.is_edited(path));
    own.filter_map(|path| Some((path.to_owned(), rewritten(path, &files.text(path).ok()?)?))).collect()
}
