//! `devias backup`, `restore` and `audit`, and the databases that earlier releases wrote.

use std::path::Path;

use devias::world::protocol::*;
use sqlx::{ConnectOptions, Executor};

use crate::site::told;
use crate::*;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/databases");
const BLESS: ItemKind = ItemKind::new(14, 13);
const ORDER: ItemKind = ItemKind::new(14, 102);

/// Leaves a trade, Cookies, a plugin's state and a ticket in escrow in the home, and backs it up while it runs.
async fn play_and_back_up(home: &Home, file: &Path) -> Server {
    for name in ["Ann", "Bob"].iter() {
        home.add_game_master(name);
    }
    let server = home.serve(&["--clock", "2027-01-04T20:00", "--timezone", "Europe/Berlin", "--speed", "20"]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 20.0).await;
    let mut bob = server.newcomer("Bob", Dialect::Classic, 20.0).await;
    bob.say("/move Lorencia 141 121").await.unwrap();
    for line in [
        "/setlevel 100",
        "/set vit 60000",
        "/setmoney 900",
        "/item 14 13",
        "/item 14 102",
        "/move Lorencia 140 121",
    ] {
        ann.say(line).await.unwrap();
    }
    ann.trade_to(&mut bob, ann.sight.slot_of(BLESS).unwrap(), Zen(300)).await.unwrap();
    bob.say("/cookies daily").await.unwrap();
    ann.say("/move Devias 228 220").await.unwrap();
    ann.say("/gaion enter").await.unwrap();
    assert_eq!(ann.sight.map, MapId(69));
    home.succeeds(&["backup", file.to_str().unwrap()]);
    server
}

async fn has_what_was_played(home: &Home) {
    assert!(home.succeeds(&["audit"]).contains("No faults"));
    let items = home.succeeds(&["audit", "--account", "bob"]);
    let jewel =
        items.lines().find(|line| line.contains("Jewel of Bless")).unwrap().split(' ').next().unwrap();
    let history = home.succeeds(&["audit", "--item", jewel]);
    let steps: Vec<_> = history
        .lines()
        .filter_map(|line| line.split_once("Jewel of Bless +0  "))
        .map(|(_, step)| step)
        .collect();
    assert_eq!(steps, ["made for Ann", "went from Ann to Bob"]);

    let server = home.serve(&[]);
    let ann = server.veteran("Ann", Dialect::Classic, 1.0).await;
    let mut bob = server.veteran("Bob", Dialect::Classic, 1.0).await;
    assert_eq!((ann.sight.zen, ann.sight.count(ORDER), bob.sight.count(BLESS)), (Zen(600), 1, 1));
    told(&mut bob, "/cookies", "2,200").await;
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn a_backup_brings_a_lost_database_back_and_the_audit_sees_tampering() {
    let home = Home::new();
    let path = home.path("backup.db");
    let junk = home.path("log");
    let file = path.to_str().unwrap();
    home.fails(&["backup", file], "missing or empty");
    let server = play_and_back_up(&home, &path).await;
    home.fails(&["backup", home.path("devias.db").to_str().unwrap()], "already there");
    home.fails(&["restore", file], "another server is running");
    drop(server);
    home.fails(&["restore", junk.to_str().unwrap()], "not a database");
    home.fails(&["restore", "nowhere.db"], "missing or empty");

    // The killed server's log is still beside it.
    std::fs::remove_file(home.path("devias.db")).unwrap();
    home.succeeds(&["restore", file]);
    has_what_was_played(&home).await;
    let mut db =
        sqlx::sqlite::SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();
    db.execute("UPDATE characters SET zen = 601 WHERE name = 'Ann'").await.unwrap();
    home.fails(&["audit"], "has 601 Zen, but the ledger comes to 600");
}

#[tokio::test]
async fn a_server_moves_from_sqlite_to_postgres_and_back() {
    let Some(database) = TestDatabase::new() else { return };
    let (old, new, last) = (Home::new(), Home::on(&database, ""), Home::new());
    let there = old.path("there.db");
    let back = old.path("back.db");
    let _still_running = play_and_back_up(&old, &there).await;
    old.fails(&["--database", &database.url, "account", "list"], "this home has had one");
    new.succeeds(&["restore", there.to_str().unwrap()]);
    has_what_was_played(&new).await;
    new.succeeds(&["backup", back.to_str().unwrap()]);
    last.succeeds(&["restore", back.to_str().unwrap()]);
    has_what_was_played(&last).await;
}

#[tokio::test]
async fn the_database_of_every_release_still_opens() {
    assert!(
        Path::new(STORED).join(concat!(env!("CARGO_PKG_VERSION"), ".db")).exists(),
        "see write_this_releases_database"
    );
    for file in std::fs::read_dir(STORED).unwrap() {
        let home = Home::new();
        let file = file.unwrap().path();
        std::fs::copy(&file, home.path("devias.db")).unwrap();
        if file.ends_with(crate::mid_game::FILE) {
            // It has other accounts, and a test of its own that plays on.
            home.serve(&[]);
            home.succeeds(&["audit"]);
        } else {
            has_what_was_played(&home).await;
        }
    }
}

#[tokio::test]
#[ignore = "rewrites tests/databases; run it before a release, and never for one that is out"]
async fn write_this_releases_database() {
    let home = Home::new();
    drop(play_and_back_up(&home, &home.path("backup.db")).await);
    let mut db =
        sqlx::sqlite::SqliteConnectOptions::new().filename(home.path("backup.db")).connect().await.unwrap();
    db.execute("PRAGMA page_size = 512; VACUUM").await.unwrap();
    std::fs::create_dir_all(STORED).unwrap();
    std::fs::copy(home.path("backup.db"), Path::new(STORED).join(concat!(env!("CARGO_PKG_VERSION"), ".db")))
        .unwrap();
}

#[test]
fn no_output_shows_the_password_of_a_database() {
    // A port of our own, on which nothing answers as PostgreSQL would.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let at = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let home = Home::new();
    let said = |command: &mut Command| {
        let Output { stdout, stderr, .. } = command.output().unwrap();
        String::from_utf8([stdout, stderr].concat()).unwrap()
    };
    for (url, cause) in [
        (format!("postgres://mu:hunter2@{at}/mu"), format!("cannot open the database postgres://mu@{at}/mu")),
        (format!("postgresql://mu@{at}/mu?password=hunter2"), "cannot open the database".into()),
        (format!("postgres://mu@{at}/mu?passwrod=hunter2"), "unknown parameter".into()),
        (format!("postgres://mu@{at}/mu?sslmode=hunter2"), "cannot be read".into()),
        (format!("postgres://mu:12/hunter2@{at}/mu"), "cannot be read".into()),
        (format!("postgres:/mu:hunter2@{at}/mu"), "cannot be read".into()),
        ("host=127.0.0.1 password=hunter2".into(), "cannot be read".into()),
        (format!("mysql://mu:hunter2@{at}/mu"), "not supported".into()),
    ] {
        let refusal = said(home.command(&ON_LOOPBACK).env("DEVIAS_DATABASE", &url));
        assert!(refusal.contains(&cause) && !refusal.contains("hunter2"), "{url}: {refusal}");
        assert!(!said(home.command(&["--help"]).env("DEVIAS_DATABASE", &url)).contains("hunter2"));
    }
    let url = format!("postgres://mu:hunter2@{at}/mu");
    for line in [
        format!("database = {url}"),
        format!("database = \"{url}"),
        format!("databse = \"{url}\""),
        format!("database = [\"{url}\"]"),
    ] {
        std::fs::write(home.path("devias.toml"), line).unwrap();
        let refusal = said(&mut home.command(&["check"]));
        assert!(refusal.contains("devias.toml:1") && !refusal.contains("hunter2"), "{refusal}");
    }
}

#[tokio::test]
async fn a_rehearsal_stamps_the_ledger_with_the_real_time() {
    let home = Home::new();
    home.add_game_master("Ann");
    let began = jiff::Timestamp::now().as_second();
    for (clock, is_first) in [("2090-01-04T20:00", true), ("2001-01-04T20:00", false)] {
        let server = home.serve(&["--clock", clock]);
        let mut ann = if is_first {
            server.newcomer("Ann", Dialect::Classic, 1.0).await
        } else {
            server.veteran("Ann", Dialect::Classic, 1.0).await
        };
        for line in ["/setmoney 900", "/slots 10", "/item 14 102"] {
            ann.say(line).await.unwrap();
        }
    }
    let mut db =
        sqlx::sqlite::SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();
    for times in ["SELECT at FROM ledger", "SELECT at FROM item_ledger"] {
        let times: Vec<i64> = sqlx::query_scalar(times).fetch_all(&mut db).await.unwrap();
        let real = began..=jiff::Timestamp::now().as_second();
        assert!(times.len() >= 2 && times.iter().all(|at| real.contains(at)), "{times:?}");
    }
}
