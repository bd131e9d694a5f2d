//! The server under test: this same program in a process of its own, so that its costs can be told from the crowd's.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::home::Home;
use crate::store::Scope;

const FLAGS: &str = "serve --bind 127.0.0.1 --connect-port 0 --game-port 0 --web off --admin 127.0.0.1:0 \
                     --chat-port 0 --max-players 16000 --max-per-address 20000 --backup-at off";

#[derive(Clone, Copy)]
pub struct Usage {
    /// Since its start.
    pub server_cpu: Duration,
    pub crowd_cpu: Duration,
    /// The server's, resident, in bytes.
    pub memory: u64,
}

/// Since the server's start.
pub struct Metrics {
    pub checkpoints: f64,
    pub seconds_saving: f64,
    pub seconds_late: f64,
}

/// Killed when dropped.
pub(super) struct Subject {
    process: Child,
    pub game_port: SocketAddr,
    console: SocketAddr,
    log: PathBuf,
    system: System,
}

impl Subject {
    pub async fn start(home: &Path, journal: Option<&Path>) -> Result<Subject> {
        let mut command = Command::new(std::env::current_exe()?);
        let log = home.join("log");
        // They may name the admin's real database.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("DEVIAS_"))
        {
            command.env_remove(name);
        }
        command.arg("--home").arg(home).args(FLAGS.split_whitespace()).kill_on_drop(true);
        if let Some(journal) = journal {
            command.arg("--record").arg(journal);
        }
        let mut process = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(&log)?)
            .spawn()?;
        let mut lines = BufReader::new(process.stdout.take().context("no output")?).lines();
        let mut console = None;
        let port = loop {
            let line = lines.next_line().await?.with_context(|| last_words(&log))?;
            console = console.or(line.rsplit_once("http://").and_then(|(_, address)| address.parse().ok()));
            if let Some((_, port)) = line.split_once("; game port ") {
                break port.parse()?;
            }
        };
        let game_port = (Ipv4Addr::LOCALHOST, port).into();
        let console = console.context("the server has no console")?;
        Ok(Subject { process, game_port, console, log, system: System::new()? })
    }

    pub fn last_words(&self) -> String {
        last_words(&self.log)
    }

    pub fn usage(&mut self) -> Result<Usage> {
        self.process.try_wait()?;
        let ids = [self.process.id().context("the server has ended")?, std::process::id()].map(Pid::from_u32);
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&ids), true, wanted);
        let [server, crowd] =
            ids.map(|id| self.system.process(id).context("this system does not tell what a process uses"));
        let server = server?;
        let cpu = |process: &sysinfo::Process| Duration::from_millis(process.accumulated_cpu_time());
        Ok(Usage { server_cpu: cpu(server), crowd_cpu: cpu(crowd?), memory: server.memory() })
    }

    /// Returns the body of one of the console's pages. Each of `headers` ends its line.
    async fn get(&self, path: &str, headers: &str) -> Result<String> {
        let mut socket = TcpStream::connect(self.console).await?;
        let mut answer = String::new();
        let request = format!("GET {path} HTTP/1.0\r\nHost: {}\r\n{headers}\r\n", self.console);
        socket.write_all(request.as_bytes()).await?;
        socket.read_to_string(&mut answer).await?;
        Ok(answer.split_once("\r\n\r\n").unwrap_or_default().1.into())
    }

    /// Returns how many monsters each offline hunter has killed so far.
    pub async fn kills_of_hunters(&self, token: &str) -> Result<Vec<u64>> {
        let body = self.get("/api/v1/hunters", &format!("Authorization: Bearer {token}\r\n")).await?;
        let list: serde_json::Value = serde_json::from_str(&body)?;
        let hunters = list["hunters"].as_array().with_context(|| format!("the API answered {body}"))?;
        Ok(hunters.iter().filter_map(|hunter| hunter["kills"].as_u64()).collect())
    }

    pub async fn metrics(&self) -> Result<Metrics> {
        let metrics = self.get("/metrics", "").await?;
        let figure = |name| {
            let line = metrics.lines().find(|line| line.starts_with(name));
            line.and_then(|line| line.rsplit(' ').next()?.parse().ok())
                .context("the server's metrics cannot be read")
        };
        let [checkpoints, saving, late_news] =
            ["devias_checkpoint_seconds_count", "devias_checkpoint_seconds_sum", "devias_late_news"]
                .map(figure);
        Ok(Metrics { checkpoints: checkpoints?, seconds_saving: saving?, seconds_late: late_news? })
    }

    /// Nothing that it has is worth saving.
    pub async fn stop(mut self) -> Result<()> {
        Ok(self.process.kill().await?)
    }
}

/// Returns a token that may read the API of the server in this throw-away home.
pub(super) async fn create_token(home: &Home) -> Result<String> {
    let mut store = home.open_store().await?;
    let scopes: Vec<_> = Scope::ALL.into_iter().filter(|scope| scope.name == "read").collect();
    let token = store.create_token("load", &scopes, "load").await?.map_err(|it| anyhow!("{}", it.problem))?;
    store.close().await?;
    Ok(token)
}

fn last_words(log: &Path) -> String {
    format!(
        "the server's last words were: {}",
        std::fs::read_to_string(log).unwrap_or_default().lines().last().unwrap_or("none")
    )
}
