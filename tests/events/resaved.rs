//! All seed files at once, as spreadsheets and editors save them.

use crate::*;

/// What can be seen of loaded data from outside.
pub fn world_of(source: &GameSource) -> String {
    let data = source.load().unwrap().data;
    let items: Vec<_> = data.items.iter().map(|item| (item, data.sellers_of(item.kind))).collect();
    let monsters: Vec<_> = data.monsters.iter().map(|it| (&it.name, it.figures, it.window)).collect();
    let maps: Vec<_> = data.maps.iter().map(|map| (&map.name, &map.spawns)).collect();
    let games: Vec<_> =
        data.mini_games.iter().map(|game| (&game.name, game.entry.min_party, game.entry.pass)).collect();
    format!(
        "{items:?} {monsters:?} {maps:?} {games:?} {:?} {:?} {:?}",
        data.rules,
        data.classes.iter().collect::<Vec<_>>(),
        data.drop_sources()
    )
}

type Rows = Vec<Vec<String>>;

/// One way in which a program saves a file.
pub struct Saving {
    pub name: &'static str,
    table: fn(Rows) -> String,
    bytes: fn(String) -> Vec<u8>,
}

impl Saving {
    pub fn save(&self, path: &str, text: &str) -> Vec<u8> {
        let mut text = text.to_owned();
        if path.ends_with(".csv") {
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).comment(Some(b'#')).from_reader(text.as_bytes());
            text = (self.table)(reader.deserialize().map(Result::unwrap).collect());
        }
        (self.bytes)(text.replace('\n', "\r\n"))
    }
}

fn written(rows: impl Iterator<Item = Vec<String>>, separator: &str) -> String {
    rows.map(|row| row.iter().map(|cell| format!("\"{cell}\"")).collect::<Vec<_>>().join(separator) + "\n")
        .collect()
}

fn in_portuguese(cell: String) -> String {
    // Three decimals could be thousands, and are refused.
    let is_decimal =
        cell.parse::<f64>().is_ok() && cell.split_once('.').is_some_and(|(_, part)| part.len() != 3);
    match cell.as_str() {
        "yes" => "VERDADEIRO".into(),
        "no" => "não".into(),
        _ if is_decimal => cell.replace('.', ","),
        _ => cell,
    }
}

pub const SAVINGS: [Saving; 3] = [
    Saving {
        name: "Excel in Brazil",
        table: |rows| written(rows.into_iter().map(|row| row.into_iter().map(in_portuguese).collect()), ";"),
        bytes: |text| format!("\u{feff}{text}").into(),
    },
    Saving {
        name: "Unicode text",
        table: |rows| written(rows.into_iter().map(|row| row.into_iter().rev().collect()), "\t"),
        bytes: |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    },
    Saving {
        name: "tidied by hand",
        table: |mut rows| {
            rows[0] = rows[0].iter().map(|name| name.to_uppercase()).chain(["Remarks".into()]).collect();
            let spaced = rows
                .into_iter()
                .flat_map(|row| [row.iter().map(|cell| format!(" {cell} ")).collect(), vec![]]);
            format!("Our server's table\n\n{}", written(spaced, ","))
        },
        bytes: |text| format!("\u{feff}{text}").into(),
    },
];

#[test]
fn the_whole_world_is_the_same_after_each_kind_of_saving() {
    let clean = source(&[]);
    let world = world_of(&clean);
    for saving in SAVINGS {
        let mut source = clean.clone();
        for path in clean.files.paths() {
            let text = str::from_utf8(clean.files.get(path).unwrap()).unwrap();
            source.files.add_edited(path, saving.save(path, text));
        }
        assert!(world_of(&source) == world, "{} gives another world", saving.name);
    }
}

#[test]
fn what_a_spreadsheet_has_damaged_and_what_is_too_large_are_named() {
    let header = "classes,slot,item\n";
    for (text, cause) in [
        (
            format!("{header}all,20,15-Dec"),
            "starting-items.csv:2: item: \"15-Dec\" is what a spreadsheet made of a cell that it took for a date",
        ),
        (format!("{header}all,20,12/15/2026"), "took for a date"),
        (format!("{header}all,20,#NAME?"), "took for a formula"),
        (format!("{header}{}", "all,20,14/13\n".repeat(200_001)), "over 200,000 rows"),
        (format!("classes,slot,item{}", ",x".repeat(200)), "over 200 columns"),
        (format!("{header}{}", "all,20,Nothing\n".repeat(5000)), "200 mistakes found, and there may be more"),
        (" ".repeat((16 << 20) + 1), "16 MiB"),
    ] {
        let mut source = source(&[]);
        source.files.add_edited("seed-data/starting-items.csv", text);
        let error = source.load().err().unwrap().to_string();
        assert!(error.contains(cause), "{}", &error[..error.len().min(400)]);
    }
}
