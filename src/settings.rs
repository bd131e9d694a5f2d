//! `devias.toml`, and the flags that override it.

use std::net::{IpAddr, SocketAddr};

use axum::http::Uri;

use devias_protocol::{CodePage, PLAIN_PORTS};
use devias_world::ChannelId;
use devias_world::seed::{Complaint, Field, Findings, Parser, Record, Seed, SeedFiles};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

pub const FILE: &str = "devias.toml";
pub const TEMPLATE: &str = include_str!("devias.toml");
pub const CONNECT_PORTS: [u16; 2] = [44405, 44406];
/// The wire has ids for a few more connections than this.
const MOST_PLAYERS: u16 = 16_000;
/// One group of the client's server list.
const MOST_CHANNELS: u8 = 20;

/// How to serve. Each setting may come from a flag, the environment or the file.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct ServeSettings {
    /// The address to listen on [default: all interfaces]
    #[arg(long, env = "DEVIAS_BIND", value_name = "ADDR")]
    pub bind: Option<IpAddr>,
    /// The connect server's port; may be repeated [default: 44405 and 44406]
    #[arg(long = "connect-port", env = "DEVIAS_CONNECT_PORT", value_name = "N")]
    pub connect_ports: Vec<u16>,
    /// The game server's port, for both kinds of client [default: 55901]
    #[arg(long, env = "DEVIAS_GAME_PORT", value_name = "N")]
    pub game_port: Option<u16>,
    /// The number of the channel on that port; each server on one PostgreSQL needs its own [default: 1]
    #[arg(long, env = "DEVIAS_CHANNEL", value_name = "N", value_parser = flag(1..=MOST_CHANNELS))]
    pub channel: Option<u8>,
    #[arg(skip)]
    pub further_channels: Vec<ChannelEntry>,
    #[arg(skip)]
    pub lease_seconds: Option<u16>,
    #[arg(skip)]
    pub ledger_days: Option<u16>,
    /// The name or IPv4 address that clients are sent to [default: the one that each dialled]
    #[arg(long, env = "DEVIAS_PUBLIC_HOST", value_name = "HOST", value_parser = flag(Hosts))]
    pub public_host: Option<String>,
    /// The zone of days and schedules, such as Europe/Berlin [default: the system's]
    #[arg(long, env = "DEVIAS_TIMEZONE", value_name = "ZONE", value_parser = flag(Zones))]
    pub timezone: Option<TimeZone>,
    /// The code page of classic clients' Windows, such as windows-1251 or gbk [default: windows-1252]
    #[arg(long, env = "DEVIAS_CODE_PAGE", value_name = "PAGE", value_parser = flag(CodePages))]
    pub code_page: Option<CodePage>,
    /// Accounts that may be logged in to a channel at once [default: 1000]
    #[arg(long, env = "DEVIAS_MAX_PLAYERS", value_name = "N", value_parser = flag(1..=MOST_PLAYERS))]
    pub max_players: Option<u16>,
    /// Connections that one address may have open [default: 256]
    #[arg(long, env = "DEVIAS_MAX_PER_ADDRESS", value_name = "N", value_parser = flag(1..=u32::MAX))]
    pub max_per_address: Option<u32>,
    /// How long what players see others do may be gathered into one write, up to 100 [default: 100]
    #[arg(long, env = "DEVIAS_GATHER_MS", value_name = "N", value_parser = flag(0..=100u8))]
    pub gather_ms: Option<u8>,
    /// Where the players' site listens, or "off" [default: 127.0.0.1:8080]
    #[arg(long, env = "DEVIAS_WEB", value_name = "ADDR:PORT", value_parser = flag(Listens))]
    pub web: Option<Listen>,
    /// The site's address as players type it, such as `https://mu.example.org` [default: from --web]
    #[arg(long, env = "DEVIAS_WEB_URL", value_name = "URL", value_parser = flag(SiteAddresses))]
    pub web_url: Option<String>,
    /// Whether the site is reached only through a proxy that sets X-Forwarded-For [default: no]
    #[arg(long, env = "DEVIAS_WEB_PROXY", value_name = "yes|no", value_parser = yes_or_no)]
    pub web_proxy: Option<bool>,
    /// Whether anyone may make an account on the site [default: yes]
    #[arg(long, env = "DEVIAS_SIGN_UP", value_name = "yes|no", value_parser = yes_or_no)]
    pub sign_up: Option<bool>,
    /// Where the admins' console and the metrics listen, or "off" [default: 127.0.0.1:8081]
    #[arg(long, env = "DEVIAS_ADMIN", value_name = "ADDR:PORT", value_parser = flag(Listens))]
    pub admin: Option<Listen>,
    /// A name that the console answers to, besides localhost and its own address; may be repeated
    #[arg(long = "admin-host", env = "DEVIAS_ADMIN_HOST", value_name = "HOST", value_delimiter = ',', value_parser = flag(Hosts))]
    pub admin_hosts: Vec<String>,
    /// Rehearsal: start the calendar at this local time, such as 2027-01-04T20:00, and allow /clock
    #[arg(long, value_name = "TIME")]
    pub clock: Option<DateTime>,
    /// Rehearsal: run game time this many times as fast
    #[arg(long, value_name = "N", value_parser = flag(0.01..=1000.0))]
    pub speed: Option<f64>,
}

#[derive(Debug, Clone, Copy)]
pub struct ChannelEntry {
    pub number: ChannelId,
    pub game_port: u16,
    pub max_players: Option<u16>,
}

/// Flags are read as the file's values are.
pub fn flag<P: Parser + Clone>(parser: P) -> impl Fn(&str) -> Result<P::Value, String> + Clone {
    move |text| parser.parse(text).map_err(|complaint| complaint.to_string())
}

fn yes_or_no(text: &str) -> Result<bool, String> {
    bool::parse(text).map_err(|complaint| complaint.to_string())
}

#[derive(Debug, Clone, Copy)]
pub enum Listen {
    Off,
    On(SocketAddr),
}

#[derive(Clone)]
struct Listens;

impl Parser for Listens {
    type Value = Listen;

    fn parse(&self, text: &str) -> Result<Listen, Complaint> {
        let off = (bool::parse(text) == Ok(false) && text != "0").then_some(Listen::Off);
        off.or(text.parse().ok().map(Listen::On)).ok_or_else(|| {
            Complaint::new(
                "this is not an IP address with a port",
                "write it like \"0.0.0.0:8080\", or \"off\"",
            )
        })
    }
}

#[derive(Clone)]
struct SiteAddresses;

impl Parser for SiteAddresses {
    type Value = String;

    fn parse(&self, text: &str) -> Result<String, Complaint> {
        let is_site = |url: &Uri| {
            matches!(url.scheme_str(), Some("http" | "https"))
                && url.path_and_query().is_some_and(|rest| rest == "/")
        };
        let url =
            text.parse().ok().filter(is_site).map(|url| url.to_string().trim_end_matches('/').to_owned());
        url.ok_or_else(|| {
            Complaint::new(
                "this is not a site's address",
                "write it like \"https://mu.example.org\", with no path",
            )
        })
    }
}

#[derive(Clone)]
pub struct Zones;

impl Parser for Zones {
    type Value = TimeZone;

    fn parse(&self, text: &str) -> Result<TimeZone, Complaint> {
        TimeZone::get(text).map_err(|_| {
            let known: Vec<String> = jiff::tz::db().available().map(|name| name.to_string()).collect();
            Complaint::unknown(
                "time zone",
                text,
                known.iter().map(String::as_str),
                "write it like Europe/Berlin",
            )
        })
    }
}

#[derive(Clone)]
struct CodePages;

impl Parser for CodePages {
    type Value = CodePage;

    fn parse(&self, text: &str) -> Result<CodePage, Complaint> {
        CodePage::named(text).ok_or_else(|| {
            let known = CodePage::ALL.map(|page| page.to_string()).join(", ");
            Complaint::new("this is not a code page that Windows gives the client", format!("use {known}"))
        })
    }
}

#[derive(Default)]
struct GamePort(u16);

impl Field for GamePort {
    fn parse(text: &str) -> Result<GamePort, Complaint> {
        let port = <u16 as Field>::parse(text)?;
        let unusable = || {
            Complaint::new("MuMain does not encrypt on ports 44288 to 44543", "choose another, such as 55901")
        };
        Some(GamePort(port)).filter(|_| !PLAIN_PORTS.contains(&port)).ok_or_else(unusable)
    }
}

#[derive(Clone)]
struct Hosts;

impl Parser for Hosts {
    type Value = String;

    fn parse(&self, text: &str) -> Result<String, Complaint> {
        let unusable = || {
            Complaint::new(
                "this is not a name or an IPv4 address",
                "write it like \"mu.example.org\", with no http:// and no port",
            )
        };
        Some(text.to_owned()).filter(|_| !text.contains([':', '/', ' '])).ok_or_else(unusable)
    }
}

struct Address(IpAddr);

impl Field for Address {
    fn parse(text: &str) -> Result<Address, Complaint> {
        text.parse()
            .map(Address)
            .map_err(|_| Complaint::new("this is not an IP address", "write it like \"0.0.0.0\""))
    }
}

impl ServeSettings {
    /// All that this process runs.
    pub fn channels(&self) -> anyhow::Result<Vec<ChannelEntry>> {
        let (number, game_port) = (ChannelId(self.channel.unwrap_or(1)), self.game_port.unwrap_or(55901));
        anyhow::ensure!(
            self.further_channels.iter().all(|further| further.number != number),
            "channel {} is the server's first, and cannot be among the [[channels]] of {FILE} too",
            number.0
        );
        let first = ChannelEntry { number, game_port, max_players: None };
        let channels = [&[first][..], &self.further_channels].concat();
        // Port 0 asks the system for any free one.
        for (at, channel) in channels.iter().enumerate().filter(|(_, channel)| channel.game_port != 0) {
            if let Some(other) = channels[..at].iter().find(|other| other.game_port == channel.game_port) {
                anyhow::bail!(
                    "channels {} and {} both have the game_port {}; give each its own in {FILE}",
                    other.number.0,
                    channel.number.0,
                    channel.game_port
                );
            }
        }
        Ok(channels)
    }

    /// These settings, with gaps filled from `other`.
    pub fn or(self, other: ServeSettings) -> ServeSettings {
        ServeSettings {
            bind: self.bind.or(other.bind),
            connect_ports: if self.connect_ports.is_empty() {
                other.connect_ports
            } else {
                self.connect_ports
            },
            game_port: self.game_port.or(other.game_port),
            channel: self.channel.or(other.channel),
            further_channels: [self.further_channels, other.further_channels].concat(),
            lease_seconds: self.lease_seconds.or(other.lease_seconds),
            ledger_days: self.ledger_days.or(other.ledger_days),
            public_host: self.public_host.or(other.public_host),
            timezone: self.timezone.or(other.timezone),
            code_page: self.code_page.or(other.code_page),
            max_players: self.max_players.or(other.max_players),
            max_per_address: self.max_per_address.or(other.max_per_address),
            gather_ms: self.gather_ms.or(other.gather_ms),
            web: self.web.or(other.web),
            admin: self.admin.or(other.admin),
            admin_hosts: if self.admin_hosts.is_empty() { other.admin_hosts } else { self.admin_hosts },
            web_url: self.web_url.or(other.web_url),
            web_proxy: self.web_proxy.or(other.web_proxy),
            sign_up: self.sign_up.or(other.sign_up),
            clock: self.clock.or(other.clock),
            speed: self.speed.or(other.speed),
        }
    }
}

#[derive(Debug, Default)]
pub struct SettingsFile {
    pub serve: ServeSettings,
    pub database: Option<String>,
    pub switched_off: Vec<String>,
}

impl SettingsFile {
    pub fn read(bytes: Vec<u8>, plugins: &[&str]) -> Result<SettingsFile, Findings> {
        let mut files = SeedFiles::default();
        files.add_edited(FILE, bytes);
        let seed = Seed::new(&files);
        let file = seed.document(FILE);
        let switches = file.section("plugins").into_pairs(|name, _: &bool| {
            let unknown = || Complaint::unknown("plugin", name, plugins.iter().copied(), "remove the line");
            plugin_called(plugins, name).map(drop).ok_or_else(unknown)
        });
        let off = switches.iter().filter(|(_, on)| !on).filter_map(|(name, _)| plugin_called(plugins, name));
        let settings = SettingsFile {
            serve: ServeSettings {
                bind: file.optional("bind").map(|Address(address)| address),
                connect_ports: file.list("connect_ports"),
                game_port: file.optional("game_port").map(|GamePort(port)| port),
                channel: file.optional_as("channel", 1..=MOST_CHANNELS),
                further_channels: read_channels(&file),
                lease_seconds: file.optional_as("lease_seconds", 2..=600_u16),
                ledger_days: file.optional_as("ledger_days", 1..=36_500_u16),
                public_host: file.optional_as("public_host", Hosts),
                timezone: file.optional_as("timezone", Zones),
                code_page: file.optional_as("code_page", CodePages),
                max_players: file.optional_as("max_players", 1..=MOST_PLAYERS),
                max_per_address: file.optional_as("max_per_address", 1..=u32::MAX),
                gather_ms: file.optional_as("gather_ms", 0..=100u8),
                web: file.optional_as("web", Listens),
                admin: file.optional_as("admin", Listens),
                admin_hosts: file.list_as("admin_hosts", Hosts),
                web_url: file.optional_as("web_url", SiteAddresses),
                web_proxy: file.optional("web_proxy"),
                sign_up: file.optional("sign_up"),
                ..ServeSettings::default()
            },
            database: file.optional("database"),
            switched_off: off.map(String::from).collect(),
        };
        drop(file);
        seed.finish().map(|()| settings)
    }
}

fn read_channels(file: &Record) -> Vec<ChannelEntry> {
    let mut channels: Vec<ChannelEntry> = Vec::new();
    for section in file.sections("channels") {
        let number = ChannelId(section.get_as("number", 1..=MOST_CHANNELS));
        section.require_new(channels.iter().all(|other| other.number != number), "number", number.0);
        let max_players = section.optional_as("max_players", 1..=MOST_PLAYERS);
        channels.push(ChannelEntry {
            number,
            game_port: section.get::<GamePort>("game_port").0,
            max_players,
        });
    }
    channels
}

/// Keys reach us in lower case and with underscores for hyphens.
fn plugin_called<'a>(plugins: &[&'a str], key: &str) -> Option<&'a str> {
    plugins.iter().copied().find(|name| name.replace('-', "_").eq_ignore_ascii_case(key))
}
