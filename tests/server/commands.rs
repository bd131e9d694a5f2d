use std::fs;

use devias::world::protocol::*;

use crate::*;

#[tokio::test]
async fn account_commands_work_while_the_server_runs() {
    let home = Home::new();
    let server = home.serve(&[]);
    home.succeeds(&["account", "create", "Ann", "--password", "-first one"]);
    assert_eq!(server.try_login("ann", "-first one").await, LoginResult::Accepted);
    home.succeeds(&["account", "password", "ann", "--password", PASSWORD]);
    assert_eq!(server.try_login("ann", "-first one").await, LoginResult::WrongPassword);
    home.succeeds(&["account", "ban", "ann"]);
    assert_eq!(server.try_login("ann", PASSWORD).await, LoginResult::Banned);
    home.add_game_master("Bob");
    server.newcomer("Bob", Dialect::Classic, 1.0).await;
    let list = home.succeeds(&["account", "list"]);
    let rows: Vec<Vec<&str>> = list.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows, [vec!["admin", "admin"], vec!["ann", "player", "banned"], vec!["bob", "gm", "Bob"]]);
}

#[test]
fn bad_arguments_name_their_cause() {
    let home = Home::new();
    home.add_game_master("Ann");
    for (arguments, cause) in [
        (&["account", "create", "ANN", "--password", "x"][..], "already is an account called ANN"),
        (&["account", "create", "a'; DROP", "--password", "x"], "is not 1 to 10 letters"),
        (&["account", "create", "Bob", "--password", "123456789012345678901"], "more than 20 characters"),
        (&["account", "create", "Bob", "--password", "pässword"], "only send ASCII"),
        (&["account", "create", "Bob"], "no password on standard input"),
        (&["account", "ban", "Nobody"], "no account called Nobody"),
        (&["--database", "mysql://localhost/mu", "check"], "mysql databases are not supported"),
        (&["serve", "--channel", "21"], "out of range"),
        (&["audit", "--item", "5"], "no line about item 5"),
        (&["serve", "--timezone", "Europe/Berln"], "did you mean \"Europe/Berlin\"?"),
        (&["serve", "--speed", "0"], "out of range"),
        (
            &["serve", "--bind", "127.0.0.1", "--connect-port", "0", "--game-port", "44406"],
            "MuMain does not encrypt",
        ),
    ] {
        home.fails(arguments, cause);
    }
}

#[tokio::test]
async fn what_init_writes_is_clean_and_edits_take_effect() {
    let home = Home::new();
    home.succeeds(&["init", home.0.path().to_str().unwrap()]);
    assert!(home.succeeds(&["check"]).starts_with("No mistakes: 18 classes, 689 items, 68 maps"));

    fs::write(home.path("seed-data/starting-items.csv"), "classes;slot;item\r\nall;20;Jewel of Blss\r\n")
        .unwrap();
    assert!(home.succeeds(&["init"]).starts_with("Wrote 0 files"));
    for command in [&["check"][..], &ON_LOOPBACK] {
        home.fails(command, "seed-data/starting-items.csv:2: item: there is no item \"Jewel of Blss\"; did you mean \"Jewel of Bless\"?");
    }
    fs::write(
        home.path("seed-data/starting-items.csv"),
        "classes;slot;item;patch\r\nall;20;jewel of bless\r\n;;;remove all",
    )
    .unwrap();
    fs::write(home.path("devias.toml"), "[plugins]\ngiaon = false").unwrap();
    home.fails(&["check"], "devias.toml:2: there is no plugin \"giaon\"; did you mean \"gaion\"?");

    home.write("devias.toml", "game_port = 44410\npublic_host = 'http://mu.example.org'");
    home.fails(&["check"], "devias.toml:1: game_port: MuMain does not encrypt");
    home.fails(&["check"], "devias.toml:2: public_host: this is not a name");

    fs::write(home.path("devias.toml"), "[plugins]\ngaion = false").unwrap();
    home.add_game_master("Ann");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    assert_eq!(
        ann.sight.inventory.iter().map(|(slot, item)| (slot.0, item.kind)).collect::<Vec<_>>(),
        [(20, ItemKind::new(14, 13))]
    );
    ann.say("/gaion").await.unwrap();
    assert!(ann.sight.last_notice.contains("no such command"));
}

#[tokio::test]
async fn imported_terrain_is_what_the_server_walks_by() {
    let home = Home::new();
    let source = Home::new();
    let import = ["maps", "import", source.0.path().to_str().unwrap()];
    home.fails(&import, "has no terrain");
    let mut lorencia = [vec![0x00, 0xFF, 0xFF], vec![0x04; 65536]].concat();
    lorencia[3 + 256 * 120 + 140] = 0x01;
    fs::write(source.path("TERRAIN1.ATT"), lorencia).unwrap();
    fs::write(source.path("Terrain3.att"), "not terrain").unwrap();
    home.fails(&import, "Terrain3.att: it has 11 bytes");
    fs::remove_file(source.path("Terrain3.att")).unwrap();
    assert!(home.succeeds(&import).contains("Imported 1 maps"));

    home.add_game_master("Ann");
    let server = home.serve(&[]);
    assert_eq!(server.newcomer("Ann", Dialect::Classic, 1.0).await.sight.tile, Tile::new(140, 120));
}

#[tokio::test]
async fn a_crowd_is_imported_whole_or_not_at_all() {
    let home = Home::new();
    let file = home.path("crowd.csv");
    let header = "name,class,level,str,agi,vit,ene,map,x,y\n";
    let import = ["account", "import", file.to_str().unwrap(), "--test-crowd"];
    let rows = "load0000,4,30,28,20,5000,10,0,207,102\nload0001,4,30,28,20,5000,10,0,46,93\n";
    fs::write(&file, format!("{header}{rows}load0002,5,30,28,20,5000,10,0,46,93\n")).unwrap();
    home.fails(&import, "crowd.csv:4: class: there is no class \"5\"");
    fs::write(&file, format!("{header}{rows}")).unwrap();
    home.succeeds(&import);
    fs::write(&file, format!("{header}other,4,1,,,,,,,\n{rows}")).unwrap();
    home.fails(&import, "already is an account called load0000");
    assert_eq!(home.succeeds(&["account", "list"]).lines().count(), 2);

    let server = home.serve(&[]);
    let bot = Bot::enter(server.connect, Dialect::Classic, "load0001", "load0001", 1.0).await.unwrap();
    assert_eq!((bot.sight.tile, bot.sight.inventory.len()), (Tile::new(46, 93), 0));
}

#[tokio::test]
async fn imported_players_get_random_passwords_and_their_points_and_a_total_is_no_player() {
    use sqlx::ConnectOptions;

    let home = Home::new();
    let rows =
        "name,class,level,str\nAnn,4,100,\nBob,4,100,128\nSum,MG,11,\nTotal,8,211,128\nGrand total:,,9999,";
    home.write("players.csv", rows);
    let printed = home.succeeds(&["account", "import", home.path("players.csv").to_str().unwrap()]);
    let (names, passwords): (Vec<_>, Vec<_>) =
        printed.lines().map(|line| line.split_once(',').unwrap()).unzip();
    assert_eq!(names, ["name", "Ann", "Bob", "Sum"]);
    assert_ne!(passwords[1], passwords[2]);

    let server = home.serve(&[]);
    assert_eq!(server.try_login("Ann", "Ann").await, LoginResult::WrongPassword);
    assert_eq!(server.try_login("Ann", passwords[1]).await, LoginResult::Accepted);
    let mut db =
        sqlx::sqlite::SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();
    let points = sqlx::query_scalar("SELECT points FROM characters ORDER BY name").fetch_all(&mut db);
    let points: Vec<i64> = points.await.unwrap();
    // A knight starts with 28 strength and gets 5 points a level, and a gladiator 7.
    assert_eq!(points, [495, 395, 70]);
}

#[tokio::test]
async fn an_imported_character_can_have_another_name_than_its_account() {
    let home = Home::new();
    let file = home.path("players.csv");
    let import = ["account", "import", file.to_str().unwrap()];
    for (row, cause) in [
        ("other,PEDRO,DK", "players.csv:3: PEDRO is defined twice"),
        ("Pedro,,DK", "players.csv:3: Pedro is defined twice"),
        ("SEGREDO_7,Other,DK", "players.csv:3: SEGREDO_7 is defined twice"),
        ("other,P,DK", "a name is 3 to 10"),
        ("an other,Other,DK", "a login name is 1 to 10"),
    ] {
        home.write("players.csv", &format!("name,character,class\nsegredo_7,Pedro,DK\n{row}"));
        home.fails(&import, cause);
    }
    home.write("players.csv", "name,character,class\nsegredo_7,Pedro,DK\nAnn,,DK");
    let printed = home.succeeds(&import);
    let password = printed.lines().find_map(|line| line.strip_prefix("segredo_7,")).unwrap();
    let listed = home.succeeds(&["account", "list"]);
    for (login, character) in [("segredo_7", "Pedro"), ("ann", "Ann")] {
        assert!(listed.lines().any(|line| line.contains(login) && line.contains(character)), "{listed}");
    }
    assert_eq!(home.serve(&[]).try_login("segredo_7", password).await, LoginResult::Accepted);
}

#[test]
fn a_mistyped_home_or_backup_is_named_and_nothing_is_made() {
    let home = Home::new();
    let typo = home.path("typo");
    for command in [["address", "ban", "203.0.113.5"], ["token", "create", "shop"], ["account", "ban", "ann"]]
    {
        let output =
            Command::new(env!("CARGO_BIN_EXE_devias")).arg("--home").arg(&typo).args(command).output();
        let said = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(said.contains("missing or empty") && !typo.exists(), "{said}");
    }
    home.write("notes.txt", "These are not a database.");
    let notes = home.path("notes.txt");
    home.fails(&["restore", notes.to_str().unwrap()], "database: (code: 26) file is not a database\n");
    home.fails(&["restore", notes.parent().unwrap().to_str().unwrap()], "is a folder");
}

#[test]
fn mistakes_in_the_home_itself_are_named() {
    let home = Home::new();
    home.succeeds(&["init"]);
    let template = std::fs::read(home.path("devias.toml")).unwrap();
    let misplaced = "does not belong in [plugins]; move it above the file's first [heading]";
    let cases: [(&[u8], &str); 4] = [
        (b"timezone = \"Europe/Berlin\"", misplaced),
        (b"sign_up = false", misplaced),
        (b"connect_ports = [44405]", misplaced),
        (b"# configura\xE7\xE3o", "this line is not in UTF-8"),
    ];
    for (line, cause) in cases {
        std::fs::write(home.path("devias.toml"), [&template, line].concat()).unwrap();
        home.fails(&["check"], cause);
    }

    std::fs::rename(home.path("devias.toml"), home.path("devias.toml.txt")).unwrap();
    std::fs::write(home.path("rules.toml"), "").unwrap();
    let said = home.succeeds(&["check"]);
    assert!(
        said.contains("rename it to devias.toml") && said.contains("rename it to seed-data/rules.toml"),
        "{said}"
    );

    std::fs::write(home.path("crowd.csv"), b"name,class,notes\nAnn,DK,\nBob,DK,Jo\xE3o").unwrap();
    let crowd = home.path("crowd.csv");
    home.fails(&["account", "import", crowd.to_str().unwrap()], "crowd.csv:3: this line is not in UTF-8");
}
