//! What a player must type to connect a game client.

use std::net::{IpAddr, Ipv4Addr};

use axum::http::Uri;
use axum::http::uri::Authority;
use devias_protocol::PLAIN_PORTS;

use crate::server::Server;
use crate::settings::ServeSettings;

/// The original client refuses 127.0.0.1, but takes this other address of its own machine.
const OTHER_LOOPBACK: Ipv4Addr = Ipv4Addr::new(127, 127, 127, 127);

/// Where the game listens, as far as the server knows by itself.
pub(super) struct GameAddress {
    /// It is `None` if no setting names the machine.
    host: Option<String>,
    listens_everywhere: bool,
    connect_ports: Vec<u16>,
    game_port: u16,
}

pub(super) struct Client {
    pub name: &'static str,
    /// It is `None` if this client cannot reach the server.
    pub command: Option<String>,
}

impl GameAddress {
    pub fn new(server: &Server, settings: &ServeSettings) -> GameAddress {
        let listens_everywhere = settings.bind.is_unspecified();
        let bound = (!listens_everywhere).then(|| settings.bind.to_string());
        let of_site =
            settings.web_url.as_ref().and_then(|url| Some(url.parse::<Uri>().ok()?.host()?.to_owned()));
        GameAddress {
            host: settings.public_host.clone().or(bound).or(of_site),
            listens_everywhere,
            connect_ports: server.connect_addresses.iter().map(|address| address.port()).collect(),
            game_port: server.game_addresses[0].1.port(),
        }
    }

    /// `asked` is the request's `Host`, and `dialled` is the address on which the request came in.
    pub fn clients(&self, asked: Option<&str>, dialled: IpAddr) -> [Client; 2] {
        // Players paste the result into a command line, so it may hold nothing but a name.
        let is_plain =
            |host: &String| host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
        let asked = asked.and_then(|asked| Some(asked.parse::<Authority>().ok()?.host().to_owned()));
        let host = self.host.clone().or(asked.filter(is_plain)).unwrap_or_else(|| dialled.to_string());
        // Clients speak IPv4 only.
        let is_local = ["localhost", "127.0.0.1", "::1"].contains(&host.as_str());
        let host = if is_local { Ipv4Addr::LOCALHOST.to_string() } else { host };
        let original_host = if is_local {
            self.listens_everywhere.then(|| OTHER_LOOPBACK.to_string())
        } else {
            Some(host.clone())
        };

        let original_port = self.connect_ports.first().unwrap_or(&self.game_port);
        // MuMain takes any other port for a game server's.
        let mut plain_ports = self.connect_ports.iter().filter(|port| PLAIN_PORTS.contains(port));
        let mu_main_port = plain_ports.next_back().unwrap_or(&self.game_port);
        [
            Client { name: "MuMain", command: Some(format!("Main.exe connect /u{host} /p{mu_main_port}")) },
            Client {
                name: "The original client, 1.04d",
                command: original_host.map(|host| format!("main.exe connect /u{host} /p{original_port}")),
            },
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(host: Option<&str>, connect_ports: &[u16], asked: &str) -> [String; 2] {
        let address = GameAddress {
            host: host.map(String::from),
            listens_everywhere: host.is_none(),
            connect_ports: connect_ports.to_vec(),
            game_port: 55901,
        };
        let clients = address.clients(Some(asked), [192, 168, 0, 7].into());
        clients
            .map(|client| client.command.unwrap_or_default().to_lowercase().replace("main.exe connect ", ""))
    }

    #[test]
    fn each_client_gets_a_host_and_a_port_that_it_can_use() {
        let usual = [44405, 44406];
        assert_eq!(
            commands(None, &usual, "localhost:8080"),
            ["/u127.0.0.1 /p44406", "/u127.127.127.127 /p44405"]
        );
        assert_eq!(commands(None, &usual, "mu.lan:8080"), ["/umu.lan /p44406", "/umu.lan /p44405"]);
        assert_eq!(commands(None, &usual, "a&calc")[0], "/u192.168.0.7 /p44406");
        assert_eq!(
            commands(Some("mu.example"), &[5000], "other"),
            ["/umu.example /p55901", "/umu.example /p5000"]
        );
        assert_eq!(commands(Some("127.0.0.1"), &usual, "other"), ["/u127.0.0.1 /p44406", ""]);
    }
}
