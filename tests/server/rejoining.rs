//! A lost connection in a dungeon, over real sockets and with two channels.

use devias::world::protocol::*;

use crate::*;

const MONDAY: [&str; 4] = ["--clock", "2027-01-04T20:00", "--timezone", "Europe/Berlin"];
const ORDER: ItemKind = ItemKind::new(14, 102);

#[tokio::test]
async fn a_client_that_reconnects_is_back_in_its_fortress_and_its_party() {
    let home = Home::new();
    home.add_game_master("Ann");
    home.add_game_master("Bob");
    let server = home.serve(&MONDAY);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut bob = server.newcomer("Bob", Dialect::Extended, 1.0).await;
    for bot in [&mut ann, &mut bob] {
        for command in ["/setlevel 100", "/item 14 102", "/move Devias 228 220"] {
            bot.say(command).await.unwrap();
        }
    }
    ann.send(ClientMessage::InviteToParty(bob.sight.me)).await.unwrap();
    ann.catch_up().await.unwrap();
    bob.send(ClientMessage::AnswerInvitation { inviter: ann.sight.me, accepted: true }).await.unwrap();
    for bot in [&mut bob, &mut ann] {
        bot.say("/gaion enter").await.unwrap();
    }
    let tile = ann.sight.tile;
    let barriers = ann.sight.barriers.clone();
    assert!(!barriers.is_empty());

    drop(ann);
    bob.wait_for("word of Ann", |sight| sight.last_notice.contains("Ann has lost the connection"))
        .await
        .unwrap();
    let mut ann = server.veteran("Ann", Dialect::Extended, 1.0).await;
    ann.wait_for("the timer", |sight| sight.timer.is_some()).await.unwrap();
    let sight = &ann.sight;
    assert_eq!((sight.map, sight.tile, sight.party_size, sight.count(ORDER)), (MapId(69), tile, 2, 0));
    assert_eq!(sight.barriers, barriers);

    drop(ann);
    bob.wait_for("word of her return", |sight| sight.last_notice.contains("Ann is back")).await.unwrap();
    bob.wait_for("word of Ann", |sight| sight.last_notice.contains("Ann has lost the connection"))
        .await
        .unwrap();
    drop(server);
    let server = home.serve(&MONDAY);
    let ann = server.veteran("Ann", Dialect::Classic, 1.0).await;
    assert_eq!((ann.sight.map, ann.sight.count(ORDER)), (MapId(2), 1), "a crash gives the ticket back");
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn another_channel_cannot_take_an_account_whose_place_is_kept() {
    let home = Home::new();
    home.write("devias.toml", "[[channels]]\nnumber = 2\ngame_port = 0\nmax_players = 10\n");
    home.add_game_master("Ann");
    let server = home.serve(&[&MONDAY[..], &["--max-players", "10"]].concat());
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    for command in ["/setlevel 100", "/item 14 102", "/move Devias 228 220", "/gaion enter"] {
        ann.say(command).await.unwrap();
    }
    let channels = channels::listed(&server, &[(0, 10), (1, 0)]).await;
    drop(ann);
    assert_eq!(channels::try_at(channels[1], "Ann").await.err(), Some(LoginResult::AlreadyConnected));
    let ann = channels::try_at(channels[0], "Ann").await.unwrap();
    assert_eq!(ann.sight.map, MapId(69));
}
