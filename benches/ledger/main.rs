//! How long the console's pages take with two million ledger lines, and whether the game notices that they are read.
//!
//! It runs the real program on loopback, in a throw-away home. `DEVIAS_BENCH_LINES` sets another number of lines.

mod browser;
#[path = "../common/program.rs"]
mod program;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use browser::Browser;
use devias::bots::Bot;
use devias::world::protocol::ClassId;
use program::{PASSWORD, Server, create_account, summary};
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection};

const RUNS: usize = 9;
/// Each probe of the game is made this often while the console is idle, and again while it is read.
const PROBES: usize = 25;
/// This many admins read pages without a pause.
const READERS: usize = 2;

fn pages() -> Vec<(&'static str, String)> {
    let long_ago = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(80 * 24);
    let long_ago = jiff::tz::TimeZone::UTC.to_datetime(long_ago).date();
    vec![
        ("A character's timeline", "/timeline?who=Player7".into()),
        ("The busiest character's timeline", "/timeline?who=Player0".into()),
        ("… its whole account", "/timeline?who=@player0".into()),
        ("… eighty days ago", format!("/timeline?who=Player0&to={long_ago}")),
        ("… its trades", "/timeline?who=Player0&show=trades".into()),
        ("… an item that it never had", "/timeline?who=Player0&item=Jewel+of+Life".into()),
        ("A search for \"armor +9\"", "/timeline?item=armor+%2B9".into()),
        ("A search for the commonest item, at a level that it never has", "/timeline?item=14/13+%2B5".into()),
        ("A search for a range of addresses", "/timeline?address=10.0.0.0/24".into()),
        ("Everyone's newest entries", "/timeline".into()),
        ("An item's page", "/items/2000000000000013".into()),
        ("The economy of 90 days", "/economy?days=90".into()),
    ]
}

/// Building the indexes afterwards is much quicker than keeping them up.
async fn fill(database: &Path, lines: u64) -> Result<()> {
    let options = SqliteConnectOptions::new().filename(database).synchronous(SqliteSynchronous::Off);
    let mut db = options.pragma("cache_size", "-400000").connect().await?;
    let indexes = "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND tbl_name LIKE '%ledger' AND sql NOT NULL";
    let indexes: Vec<(String, String)> = sqlx::query_as(indexes).fetch_all(&mut db).await?;
    let now = jiff::Timestamp::now().as_second();
    let rows =
        include_str!("fill.sql").replace("{lines}", &lines.to_string()).replace("{now}", &now.to_string());
    let logins = format!(
        "INSERT INTO logins (account, at, place, address, address_key)
         SELECT 1000 + n % 2000, {now} - n * 60, 'game', printf('10.0.%d.%d', n % 2000 / 250, n % 250),
             unhex(printf('040a00%02x%02x', n % 2000 / 250, n % 250))
         FROM numbers WHERE n < 120000;"
    );
    let mut script = String::from("PRAGMA journal_mode = OFF; BEGIN;");
    script.extend(indexes.iter().map(|(name, _)| format!("DROP INDEX {name};")));
    script.extend([rows.replace("{bytes}", "BLOB"), logins]);
    script.extend(indexes.iter().map(|(_, sql)| format!("{sql};")));
    sqlx::raw_sql(AssertSqlSafe(script + "COMMIT")).execute(&mut db).await?;
    db.close().await?;
    // Otherwise the server's first checkpoints would wait for the system to write all this.
    Ok(std::fs::File::options().write(true).open(database)?.sync_all()?)
}

/// Times what players wait for. The accounts from `first_account` on log in once each.
async fn probe(server: &Server, bot: &mut Bot, site: &mut Browser, first_account: usize) -> Result<()> {
    let mut times: [Vec<Duration>; 3] = Default::default();
    for account in first_account..first_account + PROBES {
        let started = Instant::now();
        // The answer waits for the checkpoint that saves the new item.
        bot.say("/item 14 1").await?;
        times[0].push(started.elapsed());
        let started = Instant::now();
        server.log_in(&format!("player{account}")).await?;
        times[1].push(started.elapsed());
        times[2].push(site.time("/ledger")?);
    }
    for (name, times) in ["An action that is saved", "A login", "A page of the site"].into_iter().zip(times) {
        println!("  {}  {name}", summary(times));
    }
    Ok(())
}

fn main() -> Result<()> {
    let lines = std::env::var("DEVIAS_BENCH_LINES").map_or(Ok(2_000_000), |lines| lines.parse())?;
    ensure!(lines >= 1000, "DEVIAS_BENCH_LINES must be at least 1000");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    for (name, role) in [("boss", "--admin"), ("Ann", "--gm")] {
        create_account(home.path(), name, role)?;
    }
    let started = Instant::now();
    let database = home.path().join("devias.db");
    runtime.block_on(fill(&database, lines))?;
    println!(
        "{lines} lines take {} MB, and were made in {:.0?}",
        database.metadata()?.len() / 1_000_000,
        started.elapsed()
    );

    let server = Server::start(home.path())?;
    let mut admin = Browser::sign_in(&server.console, "boss", PASSWORD)?;
    let pages = pages();
    for (name, path) in &pages {
        let times = (0..RUNS).map(|_| admin.time(path)).collect::<Result<_>>()?;
        println!("{}  {name}", summary(times));
    }

    let mut site = Browser::sign_in(&server.site, "player1", PASSWORD)?;
    let mut bot = runtime.block_on(server.log_in("Ann"))?;
    runtime.block_on(bot.create_character(ClassId(4)))?;
    runtime.block_on(bot.select_character())?;
    println!("While the console is idle:");
    runtime.block_on(probe(&server, &mut bot, &mut site, 100))?;
    println!("While {READERS} admins read those pages without a pause:");
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let read = || {
            let mut admin = admin.clone();
            let paths = pages.iter().cycle().take_while(|_| !is_over.load(Ordering::Relaxed));
            paths.map(|(_, path)| admin.time(path)).collect::<Result<Vec<_>>>()
        };
        let readers: Vec<_> = (0..READERS).map(|_| scope.spawn(read)).collect();
        let probed = runtime.block_on(probe(&server, &mut bot, &mut site, 200));
        is_over.store(true, Ordering::Relaxed);
        for reader in readers {
            println!(
                "  An admin read {} pages meanwhile",
                reader.join().expect("a reader does not panic")?.len()
            );
        }
        probed
    })
}
