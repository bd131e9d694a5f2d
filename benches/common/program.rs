//! The real program, for the benchmarks that time it from outside.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use devias::bots::Bot;
use devias::world::protocol::{Dialect, LoginResult};

/// The password of every account.
pub const PASSWORD: &str = "secret";

fn devias(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_devias"));
    command.arg("--home").arg(home).env_remove("DEVIAS_DATABASE").stdin(Stdio::null());
    command
}

/// Creates an account, and the database if there is none. `role` is a flag such as `--admin`.
pub fn create_account(home: &Path, name: &str, role: &str) -> Result<()> {
    let created = devias(home).args(["account", "create", name, "--password", PASSWORD, role]).output()?;
    ensure!(created.status.success(), "{}", String::from_utf8_lossy(&created.stderr));
    Ok(())
}

/// A running server. It is killed when it is dropped.
pub struct Server {
    process: Child,
    pub game: SocketAddr,
    pub site: String,
    pub console: String,
}

impl Server {
    /// Serves the home on free ports of loopback, and returns once it is ready.
    pub fn start(home: &Path) -> Result<Server> {
        let flags =
            "serve --bind 127.0.0.1 --connect-port 0 --game-port 0 --web=127.0.0.1:0 --admin=127.0.0.1:0";
        let process =
            devias(home).args(flags.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let game = SocketAddr::from(([127, 0, 0, 1], 0));
        let mut server = Server { process, game, site: String::new(), console: String::new() };
        for line in BufReader::new(server.process.stdout.as_mut().context("no output")?).lines() {
            let line = line?;
            if let Some((_, console)) = line.split_once("console is at ") {
                server.console = console.into();
            }
            if let Some((ports, site)) = line.split_once("; site ").filter(|_| line.starts_with("ready")) {
                let mut ports = ports.split([' ', ';']).filter_map(|word| word.parse().ok());
                server.game.set_port(ports.nth(1).context("no game port")?);
                server.site = site.trim().into();
                break;
            }
        }
        ensure!(!server.site.is_empty(), "the server did not start");
        Ok(server)
    }

    /// Returns a client that has logged in to this account, and has not chosen a character yet.
    pub async fn log_in(&self, name: &str) -> Result<Bot> {
        let mut bot = Bot::connect(self.game, Dialect::Classic, name, 1.0).await?;
        ensure!(bot.log_in(PASSWORD).await? == LoginResult::Accepted, "{name} cannot log in");
        Ok(bot)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Describes some times, of which there must be at least one.
pub fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("median {:>7.1?}, longest {:>7.1?}", times[times.len() / 2], times[times.len() - 1])
}
