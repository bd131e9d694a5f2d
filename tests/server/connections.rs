use std::net::SocketAddr;

use bytes::BytesMut;
use devias::bots::Bot;
use devias::world::protocol::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_util::codec::Encoder;

use crate::*;

/// Sends these bytes, and returns all that comes back until the server closes the connection.
pub async fn closed_after(address: SocketAddr, bytes: &[u8]) -> Vec<u8> {
    let mut socket = TcpStream::connect(address).await.unwrap();
    let mut received = Vec::new();
    socket.write_all(bytes).await.unwrap();
    // A reset is a close too.
    _ = tokio::time::timeout(Duration::from_secs(20), socket.read_to_end(&mut received))
        .await
        .expect("it stayed open");
    received
}

pub fn sealed_login(version: &[u8; 5], tamper: fn(&mut [u8])) -> BytesMut {
    let login = Login {
        account: Name::new("Bob").unwrap(),
        password: Password::new(PASSWORD).unwrap(),
        version: *version,
    };
    let mut plain = BytesMut::new();
    let mut wire = BytesMut::new();
    ClientMessage::Login(login).encode(Dialect::Classic, &mut plain);
    tamper(&mut plain);
    Codec::game_client().encode(&plain[..], &mut wire).unwrap();
    wire
}

#[tokio::test]
async fn the_first_start_makes_an_admin_and_says_how_to_connect() {
    let home = Home::new();
    let server = home.serve(&[]);
    let password = std::fs::read_to_string(home.path("admin-password.txt")).unwrap().trim().to_owned();
    assert!(server.greeting.contains("admin-password.txt") && !server.greeting.contains(&password));
    assert!(server.greeting.contains(&format!("connect /u127.0.0.1 /p{}", server.connect.port())));
    assert_eq!(server.logged("68 of 68 maps have no terrain", 1).await.len(), 1);
    assert_eq!(server.try_login("admin", "admin").await, LoginResult::WrongPassword);
    assert_eq!(server.try_login("nobody", &password).await, LoginResult::UnknownAccount);
    assert_eq!(server.try_login("ADMIN", &password).await, LoginResult::Accepted);
    drop(server);
    assert!(!home.serve(&[]).greeting.contains("password"));
    assert!(
        !std::fs::read(home.path("devias.db"))
            .unwrap()
            .windows(password.len())
            .any(|bytes| bytes == password.as_bytes())
    );
}

#[tokio::test]
async fn both_dialects_share_a_port_and_see_each_other() {
    let home = Home::new();
    for name in ["Ann", "Bob"] {
        home.add_game_master(name);
    }
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut bob = server.newcomer("Bob", Dialect::Extended, 1.0).await;
    assert_eq!(server.try_login("Ann", PASSWORD).await, LoginResult::AlreadyConnected);
    ann.send(ClientMessage::Drop { slot: Slot::WEAPON, at: ann.sight.tile }).await.unwrap();
    for bot in [&mut ann, &mut bob] {
        bot.wait_for("the axe", |sight| !sight.drops.is_empty()).await.unwrap();
        let axe = ItemView { kind: ItemKind::new(1, 0), durability: 18, ..ItemView::default() };
        assert_eq!(bot.sight.nearest_drop(|_| true).unwrap().loot, Loot::Item(axe));
    }
}

#[tokio::test]
async fn a_bad_client_costs_one_connection_and_one_line_of_the_log() {
    let home = Home::new();
    home.add_game_master("Ann");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    let mut other_keys = sealed_login(b"10404", |_| {});
    other_keys[5] ^= 0x10;
    let cases: [(SocketAddr, &[u8], &str); 8] = [
        (server.game, b"GET / HTTP/1.1\r\nHost: x\r\n\r\n", "HTTP request"),
        (server.connect, b"GET / HTTP/1.1\r\n\r\n", "HTTP request"),
        (server.game, &[0xC1, 0x01], "broken framing"),
        (server.game, &[0xC2, 0x20, 0x01], "8193 bytes long"),
        (server.game, &other_keys, "wrong encryption keys"),
        (server.game, &sealed_login(b"10404", |plain| plain[3] ^= 0x55), "Xor32"),
        (server.game, &[0xC1, 0x03, 0x11], "does not have the layout"),
        (server.game, &sealed_login(b"097\n0", |_| {}), "wrong client version"),
    ];
    let mut last_reply = Vec::new();
    for (count, (address, bytes, cause)) in (1..).zip(cases) {
        last_reply = closed_after(address, bytes).await;
        let lines = server.logged("closed 127.0.0.1:", count).await;
        assert!(lines.len() == count && lines[count - 1].contains(cause), "{cause}: {lines:#?}");
    }
    assert!(last_reply.ends_with(&[0xC1, 0x05, 0xF1, 0x01, 0x06]), "a client of another version is told so");

    for unknown in [&[0xC1, 0x04, 0xF5, 0x00][..], &[0xC2, 0x00, 0x05, 0xAD, 0x01], &[0xC3, 0x04, 0xEE, 0xEE]]
    {
        ann.send(ClientMessage::decode(Dialect::Extended, unknown).unwrap()).await.unwrap();
    }
    ann.catch_up().await.unwrap();
}

#[tokio::test]
async fn clients_are_sent_to_the_address_that_they_dialled_or_to_the_public_host() {
    let home = Home::new();
    // Elsewhere only 127.0.0.1 is loopback.
    let other_loopback = if cfg!(target_os = "linux") { "127.0.0.77" } else { "127.0.0.1" };
    let flags = ["serve", "--bind", other_loopback, "--connect-port", "0", "--game-port", "0"];
    let server = Server::start(home.command(&flags), home.path("log"));
    let dialled = SocketAddr::new(other_loopback.parse().unwrap(), server.connect.port());
    assert_eq!(
        Bot::find_game_server(dialled).await.unwrap(),
        SocketAddr::new(dialled.ip(), server.game.port())
    );
    drop(server);

    std::fs::write(home.path("devias.toml"), "public_host = '127.0.0.8'").unwrap();
    for (flags, host) in [(&[][..], "127.0.0.8"), (&["--public-host", "127.0.0.9"], "127.0.0.9")] {
        let server = home.serve(flags);
        assert_eq!(Bot::find_game_server(server.connect).await.unwrap().ip().to_string(), host);
    }
}

#[tokio::test]
async fn limits_refuse_quickly() {
    let home = Home::new();
    for name in ["Ann", "Bob"] {
        home.succeeds(&["account", "create", name, "--password", PASSWORD]);
    }
    let server = home.serve(&["--max-players", "1", "--max-per-address", "2"]);
    let _ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut bob = Bot::connect(server.game, Dialect::Classic, "Bob", 1.0).await.unwrap();
    assert_eq!(bob.log_in(PASSWORD).await.unwrap(), LoginResult::ServerFull);
    assert!(closed_after(server.game, &[]).await.is_empty());
    server.logged("--max-per-address", 1).await;
}

#[tokio::test]
async fn a_client_that_does_not_read_is_dropped_and_stalls_nobody() {
    let home = Home::new();
    for name in ["Deaf", "Bob"] {
        home.add_game_master(name);
    }
    let server = home.serve(&["--speed", "1000"]);
    let mut deaf = server.newcomer("Deaf", Dialect::Classic, 1.0).await;
    deaf.say("/item 14 13 0 62").await.unwrap();
    // Each answer has over a kilobyte, and the kernel buffers some megabytes.
    for _ in 0..50_000 {
        if deaf.send(ClientMessage::ListInventory).await.is_err() {
            break;
        }
    }
    server.logged("does not read", 1).await;
    server.newcomer("Bob", Dialect::Classic, 1.0).await;
}
