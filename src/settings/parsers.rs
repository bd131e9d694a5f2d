//! How the values of settings are read, from the file and from flags alike.

use std::net::{IpAddr, SocketAddr};

use axum::http::Uri;
use devias_protocol::{CodePage, PLAIN_PORTS};
use devias_world::seed::{Complaint, Field, Parser};
use jiff::tz::TimeZone;

/// Makes a parser of the file's values read a flag's value.
pub fn flag<P: Parser + Clone>(parser: P) -> impl Fn(&str) -> Result<P::Value, String> + Clone {
    move |text| parser.parse(text).map_err(|complaint| complaint.to_string())
}

/// Reads `yes` or `no`, and the other words for them.
#[derive(Clone)]
pub(super) struct YesOrNo;

impl Parser for YesOrNo {
    type Value = bool;

    fn parse(&self, text: &str) -> Result<bool, Complaint> {
        bool::parse(text)
    }
}

/// Where a site listens.
#[derive(Debug, Clone, Copy)]
pub enum Listen {
    Off,
    On(SocketAddr),
    /// The usual ports are popular ones, so the game goes on without the site if something else has this one.
    IfFree(SocketAddr),
}

/// Reads an address with a port, or `off`.
#[derive(Clone)]
pub(super) struct Listens;

impl Parser for Listens {
    type Value = Listen;

    fn parse(&self, text: &str) -> Result<Listen, Complaint> {
        // A 0 would also be read as "off", but is more likely meant as a port.
        if bool::parse(text) == Ok(false) && text != "0" {
            return Ok(Listen::Off);
        }
        text.parse().map(Listen::On).map_err(|_| {
            Complaint::new(
                "this is not an IP address with a port",
                "write it like \"0.0.0.0:8080\", or \"off\"",
            )
        })
    }
}

/// Reads a site's URL, and returns it without the last slash.
#[derive(Clone)]
pub(super) struct SiteAddresses;

impl Parser for SiteAddresses {
    type Value = String;

    fn parse(&self, text: &str) -> Result<String, Complaint> {
        let is_site = |url: &Uri| {
            matches!(url.scheme_str(), Some("http" | "https"))
                && url.path_and_query().is_some_and(|rest| rest == "/")
        };
        match text.parse() {
            Ok(url) if is_site(&url) => Ok(url.to_string().trim_end_matches('/').to_owned()),
            _ => Err(Complaint::new(
                "this is not a site's address",
                "write it like \"https://mu.example.org\", with no path",
            )),
        }
    }
}

/// Reads a time zone's name.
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

/// Reads a code page's name.
#[derive(Clone)]
pub(super) struct CodePages;

impl Parser for CodePages {
    type Value = CodePage;

    fn parse(&self, text: &str) -> Result<CodePage, Complaint> {
        CodePage::named(text).ok_or_else(|| {
            let known = CodePage::ALL.map(|page| page.to_string()).join(", ");
            Complaint::new("this is not a code page that Windows gives the client", format!("use {known}"))
        })
    }
}

/// Reads any port.
#[derive(Clone)]
pub(super) struct Ports;

impl Parser for Ports {
    type Value = u16;

    fn parse(&self, text: &str) -> Result<u16, Complaint> {
        <u16 as Field>::parse(text)
    }
}

/// Reads a port on which both kinds of client encrypt.
#[derive(Clone)]
pub(super) struct GamePorts;

impl Parser for GamePorts {
    type Value = u16;

    fn parse(&self, text: &str) -> Result<u16, Complaint> {
        let port = Ports.parse(text)?;
        if PLAIN_PORTS.contains(&port) {
            return Err(Complaint::new(
                "MuMain does not encrypt on ports 44288 to 44543",
                "choose another, such as 55901",
            ));
        }
        Ok(port)
    }
}

/// Reads a host's name or its IPv4 address.
#[derive(Clone)]
pub(super) struct Hosts;

impl Parser for Hosts {
    type Value = String;

    fn parse(&self, text: &str) -> Result<String, Complaint> {
        if text.contains([':', '/', ' ']) {
            return Err(Complaint::new(
                "this is not a name or an IPv4 address",
                "write it like \"mu.example.org\", with no http:// and no port",
            ));
        }
        Ok(text.to_owned())
    }
}

/// Reads an IP address.
#[derive(Clone)]
pub(super) struct Addresses;

impl Parser for Addresses {
    type Value = IpAddr;

    fn parse(&self, text: &str) -> Result<IpAddr, Complaint> {
        text.parse().map_err(|_| Complaint::new("this is not an IP address", "write it like \"0.0.0.0\""))
    }
}

/// When the daily backup is made.
#[derive(Debug, Clone, Copy)]
pub enum BackupTime {
    Off,
    /// A time of day in the server's zone.
    At(jiff::civil::Time),
}

/// Reads a time of day, or `off`.
#[derive(Clone)]
pub(super) struct BackupTimes;

impl Parser for BackupTimes {
    type Value = BackupTime;

    fn parse(&self, text: &str) -> Result<BackupTime, Complaint> {
        // A 0 would also be read as "off", but is more likely meant as midnight.
        if bool::parse(text) == Ok(false) && text != "0" {
            return Ok(BackupTime::Off);
        }
        let time = jiff::civil::Time::strptime("%H:%M", text).or_else(|_| text.parse());
        time.map(BackupTime::At)
            .map_err(|_| Complaint::new("this is not a time of day", "write it like \"04:00\", or \"off\""))
    }
}
