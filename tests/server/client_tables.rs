//! `devias check --client`, and what `maps import` says of a client's tables.

use crate::*;

#[test]
fn a_folder_without_sound_tables_gets_a_clear_error() {
    let home = Home::new();
    let data = home.path("client");
    let check = ["check", "--client", data.to_str().unwrap()];
    home.fails(&check, "is not a folder");
    home.write("client/readme.txt", "");
    home.fails(&check, "has none of a client's tables");
    home.write("client/DATA/Gate.BMD", &"x".repeat(7168));
    home.write("client/DATA/local/mix.bmd", "short");
    home.write("client/DATA/local/eng/Item_Eng.bmd", &"x".repeat(688_132));
    let error = String::from_utf8(home.command(&check).output().unwrap().stderr).unwrap();
    for words in [
        "Gate.BMD: record 0 has an impossible kind of gate; the file is damaged, or of another version",
        "mix.bmd: it has 5 bytes",
        "Item_Eng.bmd: its checksum is wrong",
        "skill_eng.bmd: there is no such file",
    ] {
        assert!(error.contains(words), "{words}: {error}");
    }
}

#[test]
fn a_real_client_passes_until_the_data_is_changed() {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/reference/client/Data");
    if !std::path::Path::new(data).is_dir() {
        eprintln!("skipped a comparison with the client: there is no ../shared");
        return;
    }
    let home = Home::new();
    let check = ["check", "--client", data];
    assert!(home.succeeds(&check).contains("The client agrees with the data"));
    home.write("seed-data/warps.csv", "name,level\nNoria,11\n");
    home.fails(&check, "seed-data/warps.csv:2: warp 3 (Noria): level: the server has 11, the client 10");
    assert!(home.succeeds(&["maps", "import", data]).contains("differ from the data. Differences: 1."));
}
