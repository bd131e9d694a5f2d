//! All seed files at once, as spreadsheets and editors save them.

use crate::*;

/// What can be seen of loaded data from outside.
fn world_of(source: &GameSource) -> String {
    let data = source.load().unwrap().data;
    let items: Vec<_> = data.items.iter().map(|item| (item, data.sellers_of(item.kind))).collect();
    let monsters: Vec<_> = data.monsters.iter().map(|it| (&it.name, it.figures, it.window)).collect();
    let spawns: Vec<_> = data.maps.iter().map(|map| &map.spawns).collect();
    format!(
        "{items:?} {monsters:?} {spawns:?} {:?} {:?}",
        data.classes.iter().collect::<Vec<_>>(),
        data.drop_sources()
    )
}

fn resaved(table: impl Fn(Vec<Vec<String>>) -> String, bytes: impl Fn(String) -> Vec<u8>) -> GameSource {
    let mut source = source(&[]);
    for path in source.files.paths().into_iter().map(String::from).collect::<Vec<_>>() {
        let mut text = String::from_utf8(source.files.get(&path).unwrap().to_vec()).unwrap();
        if path.ends_with(".csv") {
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).comment(Some(b'#')).from_reader(text.as_bytes());
            text = table(reader.deserialize().map(Result::unwrap).collect());
        }
        source.files.add_edited(&path, bytes(text.replace('\n', "\r\n")));
    }
    source
}

fn written(rows: impl Iterator<Item = Vec<String>>, separator: &str) -> String {
    rows.map(|row| row.iter().map(|cell| format!("\"{cell}\"")).collect::<Vec<_>>().join(separator) + "\n")
        .collect()
}

#[test]
fn the_whole_world_is_the_same_after_each_kind_of_saving() {
    let clean = world_of(&source(&[]));
    let german_excel = resaved(
        |rows| {
            // Three decimals could be thousands, and are refused.
            let is_decimal = |cell: &str| {
                cell.parse::<f64>().is_ok() && cell.split_once('.').is_some_and(|(_, part)| part.len() != 3)
            };
            let comma = |cell: String| if is_decimal(&cell) { cell.replace('.', ",") } else { cell };
            written(rows.into_iter().map(|row| row.into_iter().map(comma).collect()), ";")
        },
        |text| format!("\u{feff}{text}").into(),
    );
    let unicode_text = resaved(
        |rows| written(rows.into_iter().map(|row| row.into_iter().rev().collect()), "\t"),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    );
    let tidied_by_hand = resaved(
        |mut rows| {
            rows[0] = rows[0].iter().map(|name| name.to_uppercase()).chain(["Remarks".into()]).collect();
            let spaced = rows
                .into_iter()
                .flat_map(|row| [row.iter().map(|cell| format!(" {cell} ")).collect(), vec![]]);
            format!("Our server's table\n\n{}", written(spaced, ","))
        },
        |text| format!("\u{feff}{text}").into(),
    );
    for (name, source) in
        [("German Excel", german_excel), ("Unicode text", unicode_text), ("by hand", tidied_by_hand)]
    {
        assert!(world_of(&source) == clean, "{name} gives another world");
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
