//! Who can read what a server keeps, and whom it trusts to be its database.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::*;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/databases/0.1.0.db");

fn mode_of(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[track_caller]
fn assert_private(home: &Home, files: &[&str]) {
    for file in files {
        assert_eq!(mode_of(&home.path(file)) & 0o077, 0, "{file} is not private");
    }
}

#[test]
fn a_new_home_keeps_its_secrets_from_other_users() {
    let home = Home::new();
    home.succeeds(&["init"]);
    let server = home.serve(&[]);
    let backup = home.path("copy.db");
    home.succeeds(&["backup", backup.to_str().unwrap()]);
    assert_private(&home, &["devias.db", "devias.db-wal", "devias.db-shm", "devias.db.lock", "copy.db"]);
    assert_private(&home, &["devias.toml", "admin-password.txt"]);
    drop(server);
    home.succeeds(&["restore", backup.to_str().unwrap()]);
    assert_private(&home, &["devias.db", "backups"]);
}

#[test]
fn an_old_home_is_made_private_but_what_a_group_was_given_stays() {
    let home = Home::new();
    fs::copy(RELEASED, home.path("devias.db")).unwrap();
    fs::create_dir(home.path("backups")).unwrap();
    let set_mode = |file, mode| fs::set_permissions(home.path(file), Permissions::from_mode(mode)).unwrap();
    set_mode("devias.db", 0o644);
    set_mode("backups", 0o755);
    drop(home.serve(&[]));
    assert_private(&home, &["devias.db", "devias.db-wal", "devias.db-shm", "backups"]);

    home.write("devias.toml", "database = 'postgres://mu:hunter2@127.0.0.1/mu'");
    for (before, after) in [(0o644, 0o600), (0o640, 0o640)] {
        set_mode("devias.toml", before);
        home.succeeds(&["schedule"]);
        assert_eq!(mode_of(&home.path("devias.toml")), after);
    }
}

/// `psql` says what is right. It needs the server of `.ci/postgres`, which has certificates and two special users.
#[test]
fn every_sslmode_connects_exactly_when_psql_does() {
    let Some(database) = TestDatabase::new() else { return };
    let Ok(authorities) = std::env::var("DEVIAS_TEST_AUTHORITIES") else {
        return println!("skipped: DEVIAS_TEST_AUTHORITIES names no folder");
    };
    let home = Home::on(&database, "");
    home.add_game_master("Ann");
    let mut outcomes = Vec::new();
    for user in ["tls_only", "plain_only"] {
        database.administer(&format!(
            "DROP ROLE IF EXISTS {user}; CREATE ROLE {user} SUPERUSER LOGIN PASSWORD '{PASSWORD}'"
        ));
        for mode in ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] {
            for (host, root) in
                [("localhost", "right"), ("127.0.0.1", "right"), ("localhost", "wrong"), ("localhost", "")]
            {
                let mut url =
                    format!("{}&user={user}&password={PASSWORD}&host={host}&sslmode={mode}", database.url);
                if !root.is_empty() {
                    url += &format!("&sslrootcert={authorities}/{root}.crt");
                }
                let psql =
                    Command::new("psql").args(["-X", &url, "-c", ""]).output().unwrap().status.success();
                let ours = home.command(&["--database", &url, "account", "list"]).output().unwrap();
                let said = String::from_utf8_lossy(&ours.stderr);
                assert_eq!(ours.status.success(), psql, "{user}, {mode}, {host}, {root:?}: {said}");
                outcomes.push(psql);
            }
        }
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));

    let missing = format!("{}&sslmode=require&sslrootcert={authorities}/missing.crt", database.url);
    home.fails(&["--database", &missing, "account", "list"], "a file that sslrootcert");
    let misspelt = home.command(&["account", "list"]).env("PGSSLMODE", "verify_full").output().unwrap();
    assert!(String::from_utf8_lossy(&misspelt.stderr).contains("PGSSLMODE must be"));
}
