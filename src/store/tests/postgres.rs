//! Throw-away databases on the PostgreSQL server that `DEVIAS_TEST_POSTGRES` names. The whole-server tests use this too.

use std::io::Write;

use sqlx::{AssertSqlSafe, Connection, PgConnection};

const VARIABLE: &str = "DEVIAS_TEST_POSTGRES";

/// Dropped with this.
pub struct TestDatabase {
    pub url: String,
    pub name: String,
    server: String,
}

impl TestDatabase {
    /// `None`, and a line that says so, if no server is named.
    pub fn new() -> Option<TestDatabase> {
        TestDatabase::with("")
    }

    /// The same, with these options of `CREATE DATABASE`.
    pub fn with(options: &str) -> Option<TestDatabase> {
        let Ok(server) = std::env::var(VARIABLE) else {
            // Not `eprintln!`, whose output a test that passes would swallow.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            _ = writeln!(std::io::stderr(), "skipped {test}: {VARIABLE} names no PostgreSQL server");
            return None;
        };
        let name = format!("devias_test_{:x}", rand::random::<u64>());
        let url = format!("{server}{}dbname={name}", if server.contains('?') { '&' } else { '?' });
        let database = TestDatabase { url, name, server };
        database.administer(&format!("CREATE DATABASE {} {options}", database.name));
        Some(database)
    }

    /// Runs a statement from outside the database.
    pub fn administer(&self, sql: &str) {
        let run = async {
            let mut db = PgConnection::connect(&self.server).await?;
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut db).await?;
            db.close().await
        };
        // On a thread of its own, since the caller may be inside a runtime.
        let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        std::thread::scope(|scope| scope.spawn(|| runtime().block_on(run)).join()).unwrap().unwrap();
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        self.administer(&format!("DROP DATABASE {} WITH (FORCE)", self.name));
    }
}
