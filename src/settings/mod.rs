//! `devias.toml`, and the flags that override it.

mod declare;
mod parsers;
mod webhooks;

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::value_parser;
use declare::{Given, declare_settings, resolved};
use devias_protocol::{CodePage, ROOM_PORT};
use devias_world::host::ChannelId;
use devias_world::seed::{Complaint, Findings, Record, Seed, SeedFiles};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use parsers::{Addresses, BackupTimes, CodePages, GamePorts, Hosts, Listens, Ports, SiteAddresses, YesOrNo};
pub use parsers::{BackupTime, Listen, Zones, flag};
use webhooks::read_webhooks;
pub use webhooks::{Subject, Webhook, WebhookUrl};

pub const FILE: &str = "devias.toml";
pub const TEMPLATE: &str = include_str!("../devias.toml");
/// The wire has ids for a few more connections than this.
const MOST_PLAYERS: u16 = 16_000;
/// The client's server list shows this many in one group.
const MOST_CHANNELS: u8 = 20;

declare_settings! {
    flags_and_keys {
        /// The address to listen on [default: all interfaces]
        #[arg(long, env = "DEVIAS_BIND", value_name = "ADDR", value_parser = value_parser!(IpAddr))]
        bind: Option<IpAddr> = Ipv4Addr::UNSPECIFIED.into(), read by Addresses;

        /// The connect server's port; may be repeated [default: 44405 and 44406]
        #[arg(long = "connect-port", env = "DEVIAS_CONNECT_PORT", value_name = "N")]
        #[arg(value_parser = value_parser!(u16))]
        connect_ports: Vec<u16> = vec![44405, 44406], read by Ports;

        /// The game server's port, for both kinds of client [default: 55901]
        #[arg(long, env = "DEVIAS_GAME_PORT", value_name = "N", value_parser = value_parser!(u16))]
        game_port: Option<u16> = 55901, read by GamePorts;

        /// The port of the messenger's chat rooms; MuMain looks for no other [default: 55980]
        #[arg(long, env = "DEVIAS_CHAT_PORT", value_name = "N", value_parser = value_parser!(u16))]
        chat_port: Option<u16> = ROOM_PORT, read by Ports;

        /// The number of the channel on that port; each server on one PostgreSQL needs its own [default: 1]
        #[arg(long, env = "DEVIAS_CHANNEL", value_name = "N")]
        channel: Option<u8> = 1, read by 1..=MOST_CHANNELS;

        /// The name or IPv4 address that clients are sent to [default: the one that each dialled]
        #[arg(long, env = "DEVIAS_PUBLIC_HOST", value_name = "HOST")]
        public_host: Option<String>, read by Hosts;

        /// The zone of days and schedules, such as Europe/Berlin [default: the system's]
        #[arg(long, env = "DEVIAS_TIMEZONE", value_name = "ZONE")]
        timezone: Option<TimeZone> = TimeZone::system(), read by Zones;

        /// The code page of classic clients' Windows, such as windows-1251 or gbk [default: windows-1252]
        #[arg(long, env = "DEVIAS_CODE_PAGE", value_name = "PAGE")]
        code_page: Option<CodePage> = CodePage::default(), read by CodePages;

        /// Accounts that may be logged in to a channel at once [default: 1000]
        #[arg(long, env = "DEVIAS_MAX_PLAYERS", value_name = "N")]
        max_players: Option<u16> = 1000, read by 1..=MOST_PLAYERS;

        // A town may share one address, and MuMain opens three connections to reconnect.
        /// Connections that one address may have open [default: 256]
        #[arg(long, env = "DEVIAS_MAX_PER_ADDRESS", value_name = "N")]
        max_per_address: Option<u32> = 256, read by 1..=u32::MAX;

        /// How long what players see others do may be gathered into one write, up to 100 [default: 100]
        #[arg(long, env = "DEVIAS_GATHER_MS", value_name = "N")]
        gather_ms: Option<u8> = 100, read by 0..=100_u8;

        /// Where the players' site listens, or "off" [default: 127.0.0.1:8080]
        #[arg(long, env = "DEVIAS_WEB", value_name = "ADDR:PORT")]
        web: Option<Listen> = Listen::IfFree((Ipv4Addr::LOCALHOST, 8080).into()), read by Listens;

        /// The site's address as players type it, such as `https://mu.example.org` [default: from --web]
        #[arg(long, env = "DEVIAS_WEB_URL", value_name = "URL")]
        web_url: Option<String>, read by SiteAddresses;

        /// Whether the site is reached only through a proxy that sets X-Forwarded-For [default: no]
        #[arg(long, env = "DEVIAS_WEB_PROXY", value_name = "yes|no")]
        web_proxy: Option<bool> = false, read by YesOrNo;

        /// Whether anyone may make an account on the site [default: yes]
        #[arg(long, env = "DEVIAS_SIGN_UP", value_name = "yes|no")]
        sign_up: Option<bool> = true, read by YesOrNo;

        /// Where the admins' console and the metrics listen, or "off" [default: 127.0.0.1:8081]
        #[arg(long, env = "DEVIAS_ADMIN", value_name = "ADDR:PORT")]
        admin: Option<Listen> = Listen::IfFree((Ipv4Addr::LOCALHOST, 8081).into()), read by Listens;

        /// A name that the console answers to, besides localhost and its own address; may be repeated
        #[arg(long = "admin-host", env = "DEVIAS_ADMIN_HOST", value_name = "HOST", value_delimiter = ',')]
        admin_hosts: Vec<String>, read by Hosts;

        /// The time of the daily backup, or "off" [default: 04:00]
        #[arg(long, env = "DEVIAS_BACKUP_AT", value_name = "TIME")]
        backup_at: Option<BackupTime> = BackupTime::At(jiff::civil::time(4, 0, 0, 0)), read by BackupTimes;

        /// How many daily backups are kept [default: 7]
        #[arg(long, env = "DEVIAS_BACKUP_KEEP", value_name = "N")]
        backup_keep: Option<u16> = 7, read by 1..=3650_u16;
    }

    keys_only {
        /// How long a server on PostgreSQL may be silent before the others take its accounts.
        lease_seconds: Option<u16> = 10, read by 2..=600_u16;

        /// How long the ledger keeps each line before it is rolled up.
        ledger_days: Option<u16> = 90, read by 1..=36_500_u16;

        /// How long the address of each login is kept. With 0, logins are not recorded.
        address_days: Option<u16> = 90, read by 0..=3650_u16;
    }

    flags_only {
        /// Rehearsal: start the calendar at this local time, such as 2027-01-04T20:00, and allow /clock
        #[arg(long, value_name = "TIME")]
        clock: Option<DateTime>;

        /// Rehearsal: run game time this many times as fast
        #[arg(long, value_name = "N", value_parser = flag(0.01..=1000.0))]
        speed: Option<f64> = 1.0;

        /// Write a journal to this new file, for `devias replay`
        #[arg(long, value_name = "PATH")]
        record: Option<PathBuf>;

        /// Stop recording when the journal has this many mebibytes [default: 1024]
        #[arg(long, value_name = "MIB", requires = "record", value_parser = flag(1..=u32::MAX))]
        record_limit: Option<u32> = 1024;
    }
}

/// One of the channels that a process runs.
#[derive(Debug, Clone, Copy)]
pub struct ChannelEntry {
    pub number: ChannelId,
    pub game_port: u16,
    /// If it is `None`, the server's own `max_players` holds.
    pub max_players: Option<u16>,
}

impl ServeSettings {
    /// All channels that this process runs. It fails if two have one number or one port.
    pub fn channels(&self) -> anyhow::Result<Vec<ChannelEntry>> {
        let number = ChannelId(self.channel);
        ensure!(
            self.further_channels.iter().all(|further| further.number != number),
            "channel {} is the server's first, and cannot be among the [[channels]] of {FILE} too",
            number.0
        );
        let first = ChannelEntry { number, game_port: self.game_port, max_players: None };
        let channels = [&[first][..], &self.further_channels].concat();
        // Port 0 asks the system for any free one.
        for (at, channel) in channels.iter().enumerate().filter(|(_, channel)| channel.game_port != 0) {
            if let Some(other) = channels[..at].iter().find(|other| other.game_port == channel.game_port) {
                bail!(
                    "channels {} and {} both have the game_port {}; give each its own in {FILE}",
                    other.number.0,
                    channel.number.0,
                    channel.game_port
                );
            }
        }
        Ok(channels)
    }
}

/// All that `devias.toml` says.
#[derive(Debug, Default)]
pub struct SettingsFile {
    pub serve: GivenSettings,
    pub database: Option<String>,
    /// The names of the plugins that are off.
    pub switched_off: Vec<String>,
}

impl SettingsFile {
    /// Whether it names a webhook, or a database that may need a password.
    pub fn may_hold_secrets(&self) -> bool {
        !self.serve.webhooks.is_empty()
            || self.database.as_ref().is_some_and(|url| url.starts_with("postgres"))
    }

    /// Reports every mistake with its line. `plugins` are the names that may be switched.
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
            serve: GivenSettings::read(&file, read_channels(&file)),
            database: file.optional("database"),
            switched_off: off.map(String::from).collect(),
        };
        // A record reports the keys that nobody has read when it is dropped.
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
        let game_port = section.get_as("game_port", GamePorts);
        channels.push(ChannelEntry { number, game_port, max_players });
    }
    channels
}

/// Keys reach us in lower case and with underscores for hyphens.
fn plugin_called<'a>(plugins: &[&'a str], key: &str) -> Option<&'a str> {
    plugins.iter().copied().find(|name| name.replace('-', "_").eq_ignore_ascii_case(key))
}
