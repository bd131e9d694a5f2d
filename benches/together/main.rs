//! Whether 2,000 guilds and 100,000 letters make a login slower, and how long a guild's chat takes to another channel.
//!
//! It runs the real program on loopback, in throw-away homes: on SQLite, and with two processes on PostgreSQL if
//! `DEVIAS_TEST_POSTGRES` names a server. `DEVIAS_BENCH_GUILDS` sets another number of guilds, and the rest follows it.

#[path = "../../src/store/tests/postgres.rs"]
mod postgres;
#[allow(dead_code, reason = "this benchmark opens no pages")]
#[path = "../common/program.rs"]
mod program;

use std::net::TcpListener;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use devias::bots::Bot;
use devias::world::protocol::{ChatLine, ClientMessage, ServerMessage};
use postgres::TestDatabase;
use program::{Server, create_account, summary};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection};
use tempfile::TempDir;

const MEMBERS_PER_GUILD: usize = 10;
const LETTERS_PER_PLAYER: usize = 5;
const MOST_LOGINS: usize = 100;
const LINES: usize = 200;
const NOTICES: usize = 20;
/// This keeps a speaker within its budget, and is short enough for the listener to count as a busy client.
const PAUSE: Duration = Duration::from_millis(30);

/// Two running channels on one database.
struct Setup {
    first: Server,
    /// It is `None` if the first process runs both channels.
    second: Option<Server>,
    second_port: u16,
    _homes: Vec<TempDir>,
    _database: Option<TestDatabase>,
}

fn home_with(settings: &str) -> Result<TempDir> {
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    std::fs::write(home.path().join("devias.toml"), format!("backup_at = 'off'\n{settings}"))?;
    Ok(home)
}

/// Returns the statements that add the players of this many guilds, with or without the guilds and the letters.
fn filling(guilds: usize, is_social: bool, type_of_bytes: &str) -> String {
    let social = if is_social { include_str!("guilds-and-letters.sql") } else { "" };
    format!("BEGIN; {} {social} COMMIT;", include_str!("players.sql"))
        .replace("{guilds}", &guilds.to_string())
        .replace("{players}", &(guilds * MEMBERS_PER_GUILD).to_string())
        .replace("{letters}", &(guilds * MEMBERS_PER_GUILD * LETTERS_PER_PLAYER).to_string())
        .replace("{now}", &jiff::Timestamp::now().as_second().to_string())
        .replace("{body}", &"Come to the raid on Friday. ".repeat(10))
        .replace("{bytes}", type_of_bytes)
}

impl Setup {
    async fn on_sqlite(guilds: usize, is_social: bool) -> Result<Setup> {
        let second_port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let home = home_with(&format!("[[channels]]\nnumber = 2\ngame_port = {second_port}"))?;
        create_account(home.path(), "boss", "--admin")?;
        let mut db = SqliteConnectOptions::new().filename(home.path().join("devias.db")).connect().await?;
        sqlx::raw_sql(AssertSqlSafe(filling(guilds, is_social, "BLOB"))).execute(&mut db).await?;
        db.close().await?;
        let first = Server::start(home.path())?;
        Ok(Setup { first, second: None, second_port, _homes: vec![home], _database: None })
    }

    async fn on_postgres(database: TestDatabase, guilds: usize, is_social: bool) -> Result<Setup> {
        let home_of = |channel| home_with(&format!("database = {:?}\nchannel = {channel}", database.url));
        let homes = vec![home_of(1)?, home_of(2)?];
        create_account(homes[0].path(), "boss", "--admin")?;
        let mut db = PgConnection::connect(&database.url).await?;
        sqlx::raw_sql(AssertSqlSafe(filling(guilds, is_social, "BYTEA"))).execute(&mut db).await?;
        // A database that has grown over months has its statistics.
        sqlx::raw_sql("ANALYZE").execute(&mut db).await?;
        let first = Server::start(homes[0].path())?;
        let second = Server::start(homes[1].path())?;
        let second_port = second.game.port();
        Ok(Setup { first, second: Some(second), second_port, _homes: homes, _database: Some(database) })
    }
}

/// The times of the two parts of a login.
#[derive(Default)]
struct Logins {
    /// Checking the password, and loading the account.
    accounts: Vec<Duration>,
    /// From choosing a character until the server answers its first request.
    entries: Vec<Duration>,
}

impl Logins {
    async fn add(&mut self, server: &Server, player: usize) -> Result<()> {
        let started = Instant::now();
        let mut bot = server.log_in(&format!("P{player}")).await?;
        self.accounts.push(started.elapsed());
        let started = Instant::now();
        bot.select_character().await?;
        self.entries.push(started.elapsed());
        drop(bot);
        // Its logout is saved meanwhile, and does not slow the next login down.
        tokio::time::sleep(PAUSE).await;
        Ok(())
    }

    fn print(self, title: &str) {
        println!("  {}  Logging in, {title}", summary(self.accounts));
        println!("  {}  Entering the world, {title}", summary(self.entries));
    }
}

/// Takes turns between the two servers, so that a busy moment of the machine counts for both.
async fn time_logins(plain: &Setup, social: &Setup, guilds: usize) -> Result<()> {
    let mut without = Logins::default();
    let mut with = Logins::default();
    for player in (2 * guilds..).take(guilds.min(MOST_LOGINS)) {
        without.add(&plain.first, player).await?;
        with.add(&social.first, player).await?;
    }
    without.print("without guilds and letters");
    with.print("with them");
    Ok(())
}

/// Returns whether a message from the server ends in these words.
fn shows(message: &ServerMessage, words: &str) -> bool {
    match message {
        ServerMessage::Notice { text, .. } => text.ends_with(words),
        ServerMessage::Other(packet) => packet.ends_with(format!("{words}\0").as_bytes()),
        _ => false,
    }
}

/// Times lines that begin with `mark`, from the speaker's client to the listener's.
async fn time_lines(speaker: &mut Bot, listener: &mut Bot, mark: &str, count: usize) -> Result<String> {
    let mut times = Vec::new();
    for number in 0..count {
        let words = format!("Line {number}.");
        let started = Instant::now();
        speaker.send(ClientMessage::Chat(ChatLine::new(format!("{mark}{words}")))).await?;
        listener.expect(&words, |message| shows(message, &words).then_some(())).await?;
        times.push(started.elapsed());
        speaker.pause(PAUSE).await?;
    }
    Ok(summary(times))
}

/// The first guild's master speaks on channel 1, and its second member listens on channel 2.
async fn time_guild_chat(mut social: Setup, guilds: usize) -> Result<()> {
    let mut speaker = social.first.log_in("P0").await?;
    speaker.select_character().await?;
    social.first.game.set_port(social.second_port);
    let mut listener = social.first.log_in(&format!("P{guilds}")).await?;
    listener.select_character().await?;
    let way = if social.second.is_some() { "another process" } else { "another channel" };
    let chat = time_lines(&mut speaker, &mut listener, "@", LINES).await?;
    println!("  {chat}  A guild's chat to {way}");
    let notices = time_lines(&mut speaker, &mut listener, "@>", NOTICES).await?;
    println!("  {notices}  A guild's notice, which is saved, to {way}");
    Ok(())
}

async fn measure(title: &str, plain: Setup, social: Setup, guilds: usize) -> Result<()> {
    println!("On {title}:");
    time_logins(&plain, &social, guilds).await?;
    drop(plain);
    time_guild_chat(social, guilds).await
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let guilds = std::env::var("DEVIAS_BENCH_GUILDS").map_or(Ok(2000), |guilds| guilds.parse())?;
    ensure!((1..=100_000).contains(&guilds), "DEVIAS_BENCH_GUILDS must be from 1 to 100000");
    let players = guilds * MEMBERS_PER_GUILD;
    println!("{players} characters, {guilds} guilds and {} letters", players * LETTERS_PER_PLAYER);

    let plain = Setup::on_sqlite(guilds, false).await?;
    measure("SQLite", plain, Setup::on_sqlite(guilds, true).await?, guilds).await?;
    if let Some(first) = TestDatabase::new()
        && let Some(second) = TestDatabase::new()
    {
        let plain = Setup::on_postgres(first, guilds, false).await?;
        measure("PostgreSQL", plain, Setup::on_postgres(second, guilds, true).await?, guilds).await?;
    }
    Ok(())
}
