//! The real binary, over real sockets, on a real database.

mod accessibility;
mod api;
mod backups;
mod browser;
mod channels;
mod client_tables;
mod code_page;
mod commands;
mod connections;
mod console;
mod crashes;
mod daily_backups;
mod faults;
mod gaion;
mod group_games;
mod guilds;
mod history;
mod import;
mod limits;
mod load;
mod messenger;
mod mid_game;
mod moderation;
mod operations;
mod patches;
mod phone;
mod plugin_panic;
#[path = "../../src/store/tests/postgres.rs"]
mod postgres;
mod rates;
mod rejoining;
mod relay;
mod replay;
mod rewards;
mod santa;
mod scripts;
mod secrets;
mod siati;
mod simulation;
mod site;
mod stores;
mod undo;
mod webhooks;
mod week;

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use devias::bots::Bot;
use devias::world::protocol::{ClassId, Dialect, LoginResult};
use postgres::TestDatabase;

const PASSWORD: &str = "secret";
const ON_LOOPBACK: [&str; 9] = [
    "serve",
    "--bind",
    "127.0.0.1",
    "--connect-port",
    "0",
    "--game-port",
    "0",
    "--web=127.0.0.1:0",
    "--admin=127.0.0.1:0",
];

struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Home {
        Home(tempfile::tempdir().unwrap())
    }

    /// Whose settings name this database, and then say `more`.
    fn on(database: &TestDatabase, more: &str) -> Home {
        let home = Home::new();
        std::fs::write(home.path("devias.toml"), format!("database = {:?}\n{more}", database.url)).unwrap();
        home
    }

    /// For a test whose bots stand outside towns, where an invasion could kill them or steal their blows.
    fn without_invasions(self) -> Home {
        self.write("seed-data/mini-games/invasions.toml", "patch = 'remove'");
        self
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, text: &str) {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), text).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_devias"));
        command.arg("--home").arg(self.0.path()).args(arguments).stdin(Stdio::null());
        // Every start in a new home would make one.
        command.env("DEVIAS_BACKUP_AT", "off");
        // The usual port is left to a real server on this machine.
        command.env("DEVIAS_CHAT_PORT", "0");
        command
    }

    /// Returns standard output.
    #[track_caller]
    fn succeeds(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let stdout = String::from_utf8(stdout).unwrap();
        assert!(status.success(), "{arguments:?}: {stdout}{}", String::from_utf8_lossy(&stderr));
        stdout
    }

    #[track_caller]
    fn fails(&self, arguments: &[&str], words: &str) {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert!(
            matches!(status.code(), Some(1 | 2)) && stderr.contains(words),
            "{arguments:?}: {status}: {stderr}"
        );
    }

    fn add_game_master(&self, name: &str) {
        self.succeeds(&["account", "create", name, "--password", PASSWORD, "--gm"]);
    }

    fn serve(&self, flags: &[&str]) -> Server {
        Server::start(self.command(&[&ON_LOOPBACK, flags].concat()), self.path("log"))
    }
}

/// Killed when dropped.
struct Server {
    process: Child,
    log: PathBuf,
    /// What it printed up to and including `ready`.
    greeting: String,
    connect: SocketAddr,
    game: SocketAddr,
}

impl Server {
    fn start(mut command: Command, log: PathBuf) -> Server {
        let mut process =
            command.stdout(Stdio::piped()).stderr(std::fs::File::create(&log).unwrap()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        let mut greeting = String::new();
        let ports: Vec<u16> = loop {
            let line =
                lines.next().unwrap_or_else(|| panic!("{}", std::fs::read_to_string(&log).unwrap())).unwrap();
            greeting += &format!("{line}\n");
            if line.starts_with("ready") {
                break line.split([' ', ';']).filter_map(|word| word.parse().ok()).collect();
            }
        };
        let [connect, game] = [0, 1].map(|at| SocketAddr::from(([127, 0, 0, 1], ports[at])));
        Server { process, log, greeting, connect, game }
    }

    fn site(&self) -> &str {
        self.greeting.rsplit_once("; site ").expect("the server has a site").1.trim()
    }

    fn console(&self) -> &str {
        self.greeting
            .split_once("console is at ")
            .expect("the server has a console")
            .1
            .lines()
            .next()
            .unwrap()
    }

    async fn try_login(&self, name: &str, password: &str) -> LoginResult {
        Bot::connect(self.game, Dialect::Classic, name, 1.0).await.unwrap().log_in(password).await.unwrap()
    }

    /// Makes the account's first character, a knight of the same name, and enters the world.
    async fn newcomer(&self, name: &str, dialect: Dialect, speed: f64) -> Bot {
        let mut bot = Bot::connect(self.game, dialect, name, speed).await.unwrap();
        assert_eq!(bot.log_in(PASSWORD).await.unwrap(), LoginResult::Accepted);
        bot.create_character(ClassId(4)).await.unwrap();
        bot.select_character().await.unwrap();
        bot
    }

    async fn veteran(&self, name: &str, dialect: Dialect, speed: f64) -> Bot {
        Bot::enter(self.connect, dialect, name, PASSWORD, speed).await.unwrap()
    }

    /// Waits for this many lines of the log to hold these words, and returns all that do.
    async fn logged(&self, words: &str, count: usize) -> Vec<String> {
        let started = Instant::now();
        loop {
            let log = std::fs::read_to_string(&self.log).unwrap();
            let lines: Vec<_> = log.lines().filter(|line| line.contains(words)).map(String::from).collect();
            if lines.len() >= count {
                return lines;
            }
            assert!(started.elapsed() < Duration::from_secs(30), "no {words:?} in:\n{log}");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    #[cfg(unix)]
    fn send_signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[cfg(unix)]
    fn signal(mut self, name: &str) -> ExitStatus {
        self.send_signal(name);
        self.process.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
