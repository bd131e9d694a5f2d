//! The backups that a server makes by itself, and the files of the home in them.

use std::collections::BTreeSet;
use std::fs;

use sqlx::{ConnectOptions, Executor};

use crate::console::admin;
use crate::webhooks::Mock;
use crate::*;

const SOUND: &str = "the daily backup is sound";
const FAILED: &str = "the daily backup has failed";

/// Serves with the settings' own backups, which the other tests switch off.
fn serve(home: &Home) -> Server {
    let mut command = home.command(&ON_LOOPBACK);
    command.env_remove("DEVIAS_BACKUP_AT");
    Server::start(command, home.path("log"))
}

/// Returns all that is in the folder of daily backups, apart from its lock.
fn daily(home: &Home) -> BTreeSet<String> {
    let entries = fs::read_dir(home.path("backups/daily")).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|it| it != ".lock")
        .collect()
}

async fn a_lost_home_comes_back_from_its_daily_backup(home: Home) {
    let own_files =
        [("seed-data/rules.toml", "# mine\n"), ("scripts/lib/é.lua", "-- mine\n"), ("maps/notes", "")];
    let others = ["2001-01-01T040000Z-mine.db", "2001-01-03T040000Z.db", "2999-01-01T040000Z.db"];
    let surplus = ["2001-01-01T040000Z.db", "2001-01-02T040000Z-faulty.db", ".unverified-x/backup.db"];
    for (file, text) in own_files {
        home.write(file, text);
    }
    for file in others.iter().chain(&surplus) {
        home.write(&format!("backups/daily/{file}"), "old");
    }
    home.write("backups/before-restore-20010101T000000.000Z.db", "old");
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    let server = serve(&home);
    server.logged(SOUND, 1).await;

    let mut files = daily(&home);
    assert!(others.iter().all(|file| files.remove(*file)) && files.len() == 1, "{files:?}");
    assert!(home.path("backups/before-restore-20010101T000000.000Z.db").exists());
    let name = files.pop_first().unwrap();
    let mut console = admin(&server);
    let page = console.get("/backups").1;
    assert!(page.contains(" min ago") && page.contains("It was verified") && page.contains(&name), "{page}");
    let metrics = console.get("/metrics").1;
    let made = metrics.lines().find_map(|line| line.strip_prefix("devias_last_backup_timestamp_seconds "));
    assert!(jiff::Timestamp::now().as_second() - made.unwrap().parse::<i64>().unwrap() < 3600);

    let backup = home.path(&format!("backups/daily/{name}"));
    let file = backup.to_str().unwrap();
    let new = Home::new();
    new.succeeds(&["unpack", file, new.0.path().to_str().unwrap()]);
    for (file, text) in own_files {
        assert_eq!(fs::read_to_string(new.path(file)).unwrap(), text);
    }
    assert_eq!(fs::read(new.path("devias.toml")).unwrap(), fs::read(home.path("devias.toml")).unwrap());
    #[cfg(unix)]
    for private in [&backup, &new.path("devias.toml")] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&private.metadata().unwrap()) & 0o077, 0);
    }
    fs::remove_file(new.path("devias.toml")).unwrap();
    assert!(new.succeeds(&["restore", file]).contains("devias unpack"));
    assert!(new.succeeds(&["account", "list"]).contains("boss"));
}

#[tokio::test]
async fn a_lost_home_comes_back_from_sqlite() {
    let home = Home::new();
    home.write("devias.toml", "backup_keep = 2");
    a_lost_home_comes_back_from_its_daily_backup(home).await;
}

#[tokio::test]
async fn a_lost_home_comes_back_from_postgres() {
    let Some(database) = TestDatabase::new() else { return };
    a_lost_home_comes_back_from_its_daily_backup(Home::on(&database, "backup_keep = 2")).await;
}

#[tokio::test]
async fn a_bad_backup_is_reported_and_pushes_out_no_good_one() {
    let mock = Mock::answering(&[]);
    let home = Home::new();
    let good = "2001-01-01T040000Z.db";
    home.write("devias.toml", &format!("backup_keep = 1\n{}", mock.wanting(&["trouble"])));
    home.write(&format!("backups/daily/{good}"), "old");
    // One too many goes before the new one is tried, since a full disk may need its room.
    home.write("backups/daily/2000-01-01T040000Z.db", "older");
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/databases/0.1.0.db"), home.path("devias.db"))
        .unwrap();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    let mut db =
        sqlx::sqlite::SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();

    // A backup that cannot be audited is not kept.
    db.execute("ALTER TABLE items_used_up RENAME COLUMN amount TO lost").await.unwrap();
    let server = serve(&home);
    server.logged(FAILED, 1).await;
    assert_eq!(Vec::from_iter(daily(&home)), [good]);
    let mut console = admin(&server);
    assert!(console.get("/backups").1.contains("has failed: the backup cannot be audited"));
    assert!(console.get("/metrics").1.contains("devias_failed_backups_total 1"));
    mock.heard("The daily backup has failed.").await;
    drop(server);

    // One with the database's own faults is kept beside the good one.
    db.execute("ALTER TABLE items_used_up RENAME COLUMN lost TO amount; UPDATE characters SET zen = zen + 1")
        .await
        .unwrap();
    assert!(serve(&home).logged(FAILED, 1).await[0].contains("the audit found"));
    let files = Vec::from_iter(daily(&home));
    assert!(files.len() == 2 && files[0] == good && files[1].ends_with("Z-faulty.db"), "{files:?}");
}
