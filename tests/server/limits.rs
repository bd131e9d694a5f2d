//! Clients that go past the limits, beside one that does not.

use bytes::BytesMut;
use devias::world::protocol::*;
use devias::world::rand::rngs::ChaCha8Rng;
use devias::world::rand::{RngExt, SeedableRng};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_util::codec::Encoder;

use crate::connections::closed_after;
use crate::*;

#[tokio::test]
async fn three_connections_fit_a_limit_of_three_and_a_flood_of_more_costs_ten_lines() {
    let home = Home::new();
    home.add_game_master("Ann");
    let server = home.serve(&["--max-per-address", "3"]);
    let connect = || Bot::connect(server.game, Dialect::Extended, "Ann", 1.0);
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    let others = [connect().await.unwrap(), connect().await.unwrap()];
    for port in [server.game, server.connect].repeat(100) {
        assert!(closed_after(port, &[]).await.is_empty());
    }
    ann.catch_up().await.unwrap();
    let lines = server.logged("refused 127.0.0.1:", 10).await;
    assert!(lines.len() == 10 && lines[9].contains("no more of this address"), "{lines:#?}");

    drop(others);
    let dropped = Instant::now();
    while connect().await.is_err() {
        assert!(dropped.elapsed() < Duration::from_secs(20), "closed connections still count");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

#[tokio::test]
async fn wrong_logins_are_slowed_and_keep_out_neither_the_owner_nor_the_neighbours() {
    let home = Home::new();
    for name in ["Ann", "Bob"] {
        home.add_game_master(name);
    }
    let server = home.serve(&[]);
    let started = Instant::now();
    let guesses = futures_util::future::join_all((0..14).map(|_| server.try_login("Bob", "guess"))).await;
    assert_eq!(guesses, [LoginResult::WrongPassword; 14]);
    assert!(started.elapsed() >= Duration::from_millis(250 + 500 + 750 + 1000));
    for number in 0..8 {
        assert_eq!(server.try_login(&format!("nobody{number}"), "guess").await, LoginResult::UnknownAccount);
    }
    assert_eq!(server.logged("127.0.0.1 made 20 wrong logins", 1).await.len(), 1);
    for name in ["Ann", "Bob"] {
        assert_eq!(server.try_login(name, PASSWORD).await, LoginResult::Accepted);
    }
}

#[tokio::test]
async fn a_hundred_players_of_one_town_can_connect() {
    let home = Home::new();
    let server = home.serve(&[]);
    let mut town = Vec::new();
    for _ in 0..100 {
        town.push(Bot::connect(server.game, Dialect::Classic, "Ann", 1.0).await.expect("it is greeted"));
    }
}

#[tokio::test]
async fn past_a_thousand_packets_both_ports_read_two_hundred_a_second() {
    const PACKETS: usize = 1400;
    let home = Home::new();
    home.add_game_master("Ann");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let started = Instant::now();
    let on_the_game_port = async {
        for _ in 0..PACKETS {
            ann.send(ClientMessage::Ping).await.unwrap();
        }
        ann.catch_up().await.unwrap();
        started.elapsed()
    };
    let on_the_connect_port = async {
        let mut requests = BytesMut::new();
        ConnectRequest::ServerList.encode(&mut requests);
        let mut socket = TcpStream::connect(server.connect).await.unwrap();
        let mut replies = Vec::new();
        socket.write_all(&requests.repeat(PACKETS)).await.unwrap();
        socket.shutdown().await.unwrap();
        socket.read_to_end(&mut replies).await.unwrap();
        assert_eq!(packets(&replies).count(), 1 + PACKETS);
        started.elapsed()
    };
    let (game, connect) = tokio::join!(on_the_game_port, on_the_connect_port);
    assert!(game.min(connect) > Duration::from_millis(1900), "{game:?} and {connect:?}");
}

#[tokio::test]
async fn arbitrary_bytes_cost_only_their_connection() {
    let home = Home::new();
    home.add_game_master("Ann");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    for round in 0..600 {
        let mut wire = BytesMut::new();
        let mut codec = Codec::game_client();
        for _ in 0..rng.random_range(1..20) {
            let mut packet: Vec<u8> = (0..rng.random_range(3..80)).map(|_| rng.random()).collect();
            let head = [rng.random_range(0xC1..=0xC4), packet.len() as u8];
            // Noise; noise that starts as a packet does; and noise that is framed and sealed as it should be.
            match round % 3 {
                0 => wire.extend(packet),
                1 => wire.extend(head.iter().chain(&packet[2..])),
                _ => {
                    packet[..2].copy_from_slice(&[if rng.random() { 0xC1 } else { 0xC3 }, head[1]]);
                    codec.encode(&packet[..], &mut wire).unwrap();
                }
            }
        }
        let port = if round % 4 == 0 { server.connect } else { server.game };
        let mut socket = TcpStream::connect(port).await.unwrap();
        // The server may reset it at any point.
        _ = (socket.write_all(&wire).await, socket.shutdown().await);
        let closed =
            tokio::time::timeout(Duration::from_secs(20), socket.read_to_end(&mut Vec::new())).await.is_ok();
        assert!(closed, "round {round} stayed open");
    }
    ann.catch_up().await.unwrap();
    assert_eq!(server.logged("panicked", 0).await, [""; 0]);
    assert!(server.logged("closed 127.0.0.1:", 10).await.len() <= 20, "ten lines a minute");
}
