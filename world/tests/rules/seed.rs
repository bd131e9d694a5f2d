use devias_world::seed::{Chance, Field};
use devias_world::{LoadError, text};
use proptest::prelude::*;

use crate::*;

fn findings(source: GameSource) -> Vec<String> {
    match source.load() {
        Err(LoadError::Seed(findings)) => findings.0.iter().map(ToString::to_string).collect(),
        _ => Vec::new(),
    }
}

fn warps_from(bytes: impl Into<Vec<u8>>) -> Result<Vec<(u16, String, u32)>, String> {
    let mut source = source();
    source.files.add_edited("Seed-Data/Warps.CSV", bytes);
    let game = source.load().map_err(|error| error.to_string())?;
    Ok(game.data.maps.warps.iter().map(|(index, warp)| (*index, warp.name.clone(), warp.fee.0)).collect())
}

#[test]
fn all_mistakes_are_reported_at_once_with_file_line_and_suggestion() {
    let mut source = edited(&[
        ("maps/00-lorencia.toml", "Pet Trainer", "Pet Trainor"),
        ("seed-data/rules.toml", "max_level", "max_levle"),
        ("seed-data/drops.toml", "\"50%\"", "50"),
        ("seed-data/warps.csv", "3,Noria,27", "\n\n2,Noria,27"),
        (
            "seed-data/class-stats.csv",
            "total_strength,add,base_strength",
            "total_strength,add,attack_rate_pvm",
        ),
        ("seed-data/texts/core.toml", "{level}", "{levle}"),
    ]);
    source.files.add_edited("seed-data/item.csv", "");
    let found = findings(source);
    let expected = [
        "maps/00-lorencia.toml:22: monster: there is no monster \"Pet Trainor\"; did you mean \"Pet Trainer\"?",
        ": this term makes the stat depend on itself; break the circle",
        "seed-data/drops.toml:5: chance: \"50\" is not between 0% and 100%; write it like \"25%\"",
        "seed-data/item.csv:1: the server reads no file of this name; did you mean \"seed-data/items.csv\"?",
        "seed-data/rules.toml:10: \"max_level\" has no value; give it one",
        "seed-data/rules.toml:11: unknown key \"max_levle\"; did you mean \"max_level\"?",
        "seed-data/texts/core.toml:9: there is no placeholder \"levle\"; did you mean \"level\"?",
        "seed-data/warps.csv:6: warp 2 is defined twice; remove or renumber this one, or that on line 3",
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.ends_with(expected), "{found}");
    }
}

#[test]
fn one_unreadable_file_is_one_mistake() {
    let mut source = source();
    source.files.add_edited("seed-data/items.csv", &b"PK\x03\x04..."[..]);
    assert_eq!(
        findings(source),
        ["seed-data/items.csv:1: this is a spreadsheet's own format; save it as CSV"]
    );
    let broken = findings(edited(&[("maps/02-devias.toml", "\"Devias\"", "\u{201c}Devias\u{201d}")]));
    assert!(matches!(&broken[..], [only] if only.starts_with("maps/02-devias.toml:2: ")), "{broken:#?}");
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean = "index,name,gate,level,fee\n2,Lorência,17,10,2000\n3,Noria,27,10,1500000\n";
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let variants: [Vec<u8>; 6] = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        utf16(&clean.replace(',', "\t")),
        "index;name;gate;level;fee\r2;Lorência;17;10;2000,00\r3;Noria;27;10;1.500.000\r".into(),
        "Our warps,,,,\n,,,,\n Index , NAME ,Gate,Level,Fee,,\n\n2,\"Lorência\",17,10, 2 000\n,,,,\n3,Noria,27,10,\"1,500,000\"".into(),
        "sep=;\nfee;name;index;level;gate\n2000;Lorência;2;10;17\n# off: 9;Arena;1;1;50\n1500000;Noria;3;10;27\n".into(),
    ];
    for variant in variants {
        assert_eq!(
            warps_from(variant),
            Ok(vec![(2, "Lorência".into(), 2000), (3, "Noria".into(), 1_500_000)])
        );
    }
}

#[test]
fn what_is_not_unicode_is_refused_with_its_line() {
    let table =
        |name: &[u8]| [b"index,name,gate,level,fee\r\n3,Noria,27,10,0\r\n2,", name, b",17,10,0"].concat();
    let utf8 = table("Площадь".as_bytes());
    assert_eq!(warps_from(utf8.clone()).unwrap()[0].1, "Площадь");
    let utf16: Vec<u16> = str::from_utf8(&utf8).unwrap().encode_utf16().collect();
    let big_endian = [0xFEFF].iter().chain(&utf16).flat_map(|unit| unit.to_be_bytes());
    assert_eq!(warps_from(Vec::from_iter(big_endian)).unwrap()[0].1, "Площадь");

    for (bytes, line) in [
        (table(b"\xCF\xEB\xEE\xF9\xE0\xE4\xFC"), 3),
        (table(b"Lor\xEAncia"), 3),
        ([b"\xEF\xBB\xBF", &table(b"Lor\xEAncia")[..]].concat(), 3),
        (utf16.iter().flat_map(|unit| unit.to_le_bytes()).collect(), 1),
    ] {
        let error = warps_from(bytes).unwrap_err();
        let expected = format!("1 mistake found\nseed-data/warps.csv:{line}: this line is not in UTF-8");
        assert!(error.starts_with(&expected) && error.contains("save the file as UTF-8"), "{error}");
    }
    let mut source = source();
    source.files.add_edited("seed-data/texts/core.toml", &b"\nmonday = 'Segunda'\ntuesday = 'Ter\xE7a'"[..]);
    assert!(findings(source)[0].starts_with("seed-data/texts/core.toml:3: this line is not in UTF-8"));
}

#[test]
fn what_could_mean_two_things_is_refused() {
    for (row, problem) in [
        (
            "2,Lorencia,17,10,\"2,000\"",
            "warps.csv:2: fee: \"2,000\" could be thousands or a decimal; write 2000",
        ),
        ("2,Lorencia,17,10,2.000", "warps.csv:2: fee: \"2.000\" could be thousands or a decimal"),
        ("2,Lorencia,17,10,2,000", "warps.csv:2: \"000\" stands in a column without a name"),
        ("2,\"Lorencia,17,10,2000\n3,Noria,27,10,2000", "warps.csv:2: a cell runs over several lines"),
        ("#REF!,Lorencia,17,10,2000", "index: \"#REF!\" is not a number"),
        ("2,Lorencia,17,10,1.5E+06", "a number that a spreadsheet has rounded"),
        ("2,Lorencia,17,10,-1", "use 0 to 2147483647"),
    ] {
        let error = warps_from(format!("index,name,gate,level,fee\n{row}\n")).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
    let chance = |text| Chance::parse(text).map(Chance::value).ok();
    assert_eq!(
        ["0,25", "25 %", "0.125", "12,5%", "NaN"].map(chance),
        [Some(0.25), Some(0.25), Some(0.125), Some(0.125), None]
    );
}

#[test]
fn a_text_that_the_admins_file_lacks_falls_back() {
    let mut source = source();
    source.files.add_edited("seed-data/texts/core.toml", "level_needed\u{a0}= 'Stufe {level}!'");
    let texts = &source.load().unwrap().data.texts;
    assert_eq!(texts.render(&text!("core.level_needed", level = 5)), "Stufe 5!");
    assert_eq!(texts.render(&text!("core.monday")), "Monday");
}

proptest! {
    #![proptest_config(crate::random_play::seeded(40))]

    #[test]
    fn a_damaged_file_gives_a_world_or_a_finding_with_a_line(
        file in any::<prop::sample::Index>(),
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"09,;\"\n=[{-x \xff"[..])), 1..6),
    ) {
        let mut source = source();
        let paths: Vec<String> = source.files.paths().into_iter().filter(|path| path.matches('/').count() == 1).map(Into::into).collect();
        // The last map comes right before the seed data, so this takes one map and all tables.
        let path = file.get(&paths[paths.iter().rposition(|path| path.starts_with("maps/")).unwrap()..]);
        let mut bytes = source.files.get(path).unwrap().to_vec();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        source.files.add_edited(path, bytes);
        match source.load() {
            Ok(game) => _ = Kit::new(game).join("Ann"),
            Err(LoadError::Seed(findings)) => prop_assert!(findings.0.iter().all(|found| found.line > 0 && !found.suggestion.is_empty())),
            Err(other) => prop_assert!(false, "{other}"),
        }
    }
}
