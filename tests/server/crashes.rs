use devias::bots::Bot;
use devias::world::protocol::*;
use sqlx::{ConnectOptions, Executor};

use crate::*;

const MONDAY: [&str; 6] = ["--clock", "2027-01-04T20:00", "--timezone", "Europe/Berlin", "--speed", "20"];
const SPEED: f64 = 20.0;
const SCRAP: ItemKind = ItemKind::new(14, 101);
const ORDER: ItemKind = ItemKind::new(14, 102);
const FRAGMENT: ItemKind = ItemKind::new(14, 103);

fn holdings(bot: &Bot) -> [u32; 3] {
    [SCRAP, ORDER, FRAGMENT].map(|kind| bot.sight.count(kind))
}

/// `kill -9`, a restart, and a new login.
async fn crash(home: &Home, server: Server, dialect: Dialect) -> (Server, Bot) {
    drop(server);
    let server = home.serve(&MONDAY);
    let bot = server.veteran("Ann", dialect, SPEED).await;
    (server, bot)
}

async fn enter_fortress(bot: &mut Bot) {
    bot.say("/move Devias 228 220").await.unwrap();
    bot.say("/gaion enter").await.unwrap();
    assert_eq!((bot.sight.map, bot.sight.count(ORDER)), (MapId(69), 0));
}

async fn smite_guards(bot: &mut Bot, place: &str) {
    bot.wait_for("the fight", |sight| matches!(sight.timer, Some((FortressPhase::Fight, _)))).await.unwrap();
    bot.say(&format!("/move 69 {place}")).await.unwrap();
    bot.say("/smite").await.unwrap();
}

#[tokio::test]
async fn what_a_player_was_told_is_there_once_after_each_kill() {
    let home = Home::new().without_invasions();
    home.add_game_master("Ann");
    let server = home.serve(&MONDAY);
    let mut ann = server.newcomer("Ann", Dialect::Classic, SPEED).await;
    for command in
        ["/setlevel 100", "/set vit 60000", "/set agi 60000", "/item 14 101 0 12", "/move Devias 228 220"]
    {
        ann.say(command).await.unwrap();
    }
    ann.talk_to(MonsterKind(522)).await.unwrap();
    let (server, mut ann) = crash(&home, server, Dialect::Extended).await;
    ann.talk_to(MonsterKind(522)).await.unwrap();
    assert_eq!(holdings(&ann), [7, 1, 0], "the exchange stands, and so does its daily limit");

    enter_fortress(&mut ann).await;
    let (server, _) = crash(&home, server, Dialect::Classic).await;
    let (server, mut ann) = crash(&home, server, Dialect::Extended).await;
    assert_eq!((holdings(&ann), ann.sight.map), ([7, 1, 0], MapId(2)), "the ticket comes back once");

    enter_fortress(&mut ann).await;
    for (guards, portal, gate) in [("232 44", "210 81", 308), ("180 26", "154 61", 310)] {
        smite_guards(&mut ann, guards).await;
        ann.say(&format!("/move 69 {portal}")).await.unwrap();
        ann.send(ClientMessage::EnterGate(GateId(gate))).await.unwrap();
        ann.catch_up().await.unwrap();
    }
    smite_guards(&mut ann, "180 90").await;
    assert!(matches!(ann.sight.outcomes.last(), Some(FortressOutcome::Won { .. })));
    let (server, _) = crash(&home, server, Dialect::Classic).await;
    let (_, ann) = crash(&home, server, Dialect::Classic).await;
    assert_eq!(holdings(&ann), [7, 0, 1], "the fragment that lay on the ground, and not the ticket");
    home.succeeds(&["audit"]);
}

#[cfg(unix)]
#[tokio::test]
async fn ctrl_c_and_sigterm_save_everything() {
    let home = Home::new().without_invasions();
    home.add_game_master("Ann");
    let mut server = home.serve(&MONDAY);
    let mut ann = server.newcomer("Ann", Dialect::Classic, SPEED).await;
    for command in ["/setlevel 100", "/set vit 60000", "/item 14 102"] {
        ann.say(command).await.unwrap();
    }
    for (signal, zen) in [("INT", 111), ("TERM", 222)] {
        enter_fortress(&mut ann).await;
        ann.say(&format!("/setmoney {zen}")).await.unwrap();
        assert!(server.signal(signal).success());
        server = home.serve(&MONDAY);
        ann = server.veteran("Ann", Dialect::Extended, SPEED).await;
        assert_eq!((ann.sight.zen, holdings(&ann)), (Zen(zen), [0, 1, 0]));
    }
}

#[tokio::test]
async fn while_the_database_is_locked_nothing_is_confirmed_and_the_admin_is_told() {
    let home = Home::new().without_invasions();
    home.add_game_master("Ann");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut rival =
        sqlx::sqlite::SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();
    rival.execute("BEGIN IMMEDIATE").await.unwrap();
    ann.send(ClientMessage::Chat(ChatLine::new("/item 14 102"))).await.unwrap();
    server.logged("cannot save, and will try again", 1).await;
    ann.pause(Duration::from_millis(100)).await.unwrap();
    assert_eq!(ann.sight.count(ORDER), 0);

    rival.execute("ROLLBACK").await.unwrap();
    ann.wait_for("the Order", |sight| sight.count(ORDER) == 1).await.unwrap();
    assert_eq!(holdings(&crash(&home, server, Dialect::Classic).await.1), [0, 1, 0]);
}

#[test]
fn a_missing_database_is_an_error_and_a_second_server_is_refused() {
    let home = Home::new().without_invasions();
    let server = home.serve(&[]);
    home.fails(&ON_LOOPBACK, "another server is running");
    drop(server);
    std::fs::rename(home.path("devias.db"), home.path("moved.db")).unwrap();
    home.fails(&ON_LOOPBACK, "is missing or empty, but this home has had one");
    home.fails(&["account", "list"], "is missing");
    assert!(!home.path("devias.db").exists());
}
