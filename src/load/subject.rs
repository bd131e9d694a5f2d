//! The server under test: this same program in a process of its own, so that its costs can be told from the crowd's.

use std::fs::File;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use super::Plan;
use crate::home::Home;
use crate::settings;
use crate::store::Scope;

const FLAGS: &str = "serve --bind 127.0.0.1 --connect-port 0 --game-port 0 --web off --admin 127.0.0.1:0 \
                     --chat-port 0 --max-players 16000 --max-per-address 20000 --backup-at off";
const LOG: &str = "log";

#[derive(Clone, Copy)]
pub struct Usage {
    /// Since its start.
    pub server_cpu: Duration,
    pub crowd_cpu: Duration,
    /// The server's, resident, in bytes.
    pub memory: u64,
}

/// Since the server's start, for all its channels together.
#[derive(Default)]
pub struct Metrics {
    pub checkpoints: f64,
    pub seconds_saving: f64,
    /// The average of the channels.
    pub seconds_late: f64,
}

/// One process of the server. It is killed when dropped.
struct Process {
    child: Child,
    /// Those of its channels.
    game_ports: Vec<SocketAddr>,
    console: SocketAddr,
}

impl Process {
    async fn start(home: &Path, channel: u8, plan: &Plan<'_>) -> Result<Process> {
        let mut command = Command::new(std::env::current_exe()?);
        let log = home.join(LOG);
        // They may name the admin's real database.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("DEVIAS_"))
        {
            command.env_remove(name);
        }
        command.envs(plan.postgres.map(|url| ("DEVIAS_DATABASE", url)));
        command.arg("--home").arg(home).args(FLAGS.split_whitespace()).kill_on_drop(true);
        command.arg("--channel").arg(channel.to_string());
        if let Some(journal) = plan.journal {
            command.arg("--record").arg(journal);
        }
        let errors = File::options().create(true).append(true).open(&log)?;
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
        let mut console = None;
        let mut ports = Vec::new();
        loop {
            let line = lines.next_line().await?.with_context(|| last_words(&log))?;
            console = console.or(line.rsplit_once("http://").and_then(|(_, address)| address.parse().ok()));
            if let Some((_, port)) = line.split_once(" has game port ") {
                ports.push(port.parse::<u16>()?);
            } else if let Some((_, port)) = line.split_once("; game port ") {
                ports.insert(0, port.parse()?);
                break;
            }
        }
        let game_ports = ports.into_iter().map(|port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        Ok(Process { child, game_ports, console: console.context("the server has no console")? })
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
}

/// Adds up a figure of `/metrics`, which has a line for each channel.
fn sum_of(name: &str, metrics: &str) -> Result<f64> {
    let lines = metrics.lines().filter(|line| line.starts_with(name));
    let figures: Vec<f64> = lines.filter_map(|line| line.rsplit(' ').next()?.parse().ok()).collect();
    ensure!(!figures.is_empty(), "the server's metrics have no {name}");
    Ok(figures.iter().sum())
}

pub(super) struct Subject {
    processes: Vec<Process>,
    log: PathBuf,
    system: System,
}

impl Subject {
    pub async fn start(home: &Path, plan: &Plan<'_>) -> Result<Subject> {
        let mut processes = Vec::new();
        if plan.postgres.is_some() {
            for channel in 1..=plan.channels {
                processes.push(Process::start(home, channel, plan).await?);
            }
        } else {
            let mut settings = File::options().append(true).open(home.join(settings::FILE))?;
            for channel in 2..=plan.channels {
                writeln!(settings, "[[channels]]\nnumber = {channel}\ngame_port = 0")?;
            }
            processes.push(Process::start(home, 1, plan).await?);
        }
        Ok(Subject { processes, log: home.join(LOG), system: System::new()? })
    }

    /// Those of all channels, in their order.
    pub fn game_ports(&self) -> Vec<SocketAddr> {
        self.processes.iter().flat_map(|process| process.game_ports.clone()).collect()
    }

    pub fn last_words(&self) -> String {
        last_words(&self.log)
    }

    /// Returns the CPU time and the resident memory of a process.
    fn measure(&mut self, id: u32) -> Result<(Duration, u64)> {
        let id = Pid::from_u32(id);
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, wanted);
        let process = self.system.process(id).context("this system does not tell what a process uses")?;
        Ok((Duration::from_millis(process.accumulated_cpu_time()), process.memory()))
    }

    pub fn usage(&mut self) -> Result<Usage> {
        let mut ids = Vec::new();
        for process in &mut self.processes {
            process.child.try_wait()?;
            ids.push(process.child.id().context("the server has ended")?);
        }
        let (crowd_cpu, _) = self.measure(std::process::id())?;
        let mut usage = Usage { server_cpu: Duration::ZERO, crowd_cpu, memory: 0 };
        for id in ids {
            let (cpu, memory) = self.measure(id)?;
            usage.server_cpu += cpu;
            usage.memory += memory;
        }
        Ok(usage)
    }

    /// Returns how many monsters each offline hunter of the first process has killed so far.
    pub async fn kills_of_hunters(&self, token: &str) -> Result<Vec<u64>> {
        let headers = format!("Authorization: Bearer {token}\r\n");
        let body = self.processes[0].get("/api/v1/hunters", &headers).await?;
        let list: serde_json::Value = serde_json::from_str(&body)?;
        let hunters = list["hunters"].as_array().with_context(|| format!("the API answered {body}"))?;
        Ok(hunters.iter().filter_map(|hunter| hunter["kills"].as_u64()).collect())
    }

    pub async fn metrics(&self) -> Result<Metrics> {
        let channels = self.game_ports().len() as f64;
        let mut all = Metrics::default();
        for process in &self.processes {
            let metrics = process.get("/metrics", "").await?;
            all.checkpoints += sum_of("devias_checkpoint_seconds_count", &metrics)?;
            all.seconds_saving += sum_of("devias_checkpoint_seconds_sum", &metrics)?;
            all.seconds_late += sum_of("devias_late_news", &metrics)? / channels;
        }
        Ok(all)
    }

    /// Nothing that it has is worth saving.
    pub async fn stop(self) -> Result<()> {
        for mut process in self.processes {
            process.child.kill().await?;
        }
        Ok(())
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
