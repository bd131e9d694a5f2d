//! Games that Devias 0.1.0 saved in mid-play go on. Each account's password in that database is its name.

use devias::world::protocol::{ClientMessage, Name, ServerMessage};

use crate::site::told;
use crate::*;

pub const FILE: &str = "0.1.0-mid-game.db";

async fn player(server: &Server, account: &str, character: &str) -> Bot {
    let mut bot = Bot::connect(server.game, Dialect::Classic, account, 1.0).await.unwrap();
    assert_eq!(bot.log_in(account).await.unwrap(), LoginResult::Accepted);
    bot.send(ClientMessage::SelectCharacter(Name::new(character).unwrap())).await.unwrap();
    let is_inventory = |message: &ServerMessage| matches!(message, ServerMessage::Inventory(_)).then_some(());
    bot.expect("the inventory", is_inventory).await.unwrap();
    bot.catch_up().await.unwrap();
    bot
}

#[tokio::test]
async fn the_games_that_the_first_release_saved_go_on() {
    let home = Home::new();
    let stored = format!("{}/tests/databases/{FILE}", env!("CARGO_MANIFEST_DIR"));
    std::fs::copy(stored, home.path("devias.db")).unwrap();
    // It was written on this day, which is in Santa's season and before the raid.
    let server = home.serve(&["--clock", "2026-12-31T07:00", "--timezone", "UTC"]);

    // Before the flop, Archer has raised to 60.
    let mut bob = player(&server, "bob", "Brute").await;
    let mut carol = player(&server, "carol", "Cleric").await;
    told(&mut bob, "/poker call", "Pot 140").await;
    told(&mut carol, "/poker call", "Pot 180").await;

    // In round 3, only Digger has chosen.
    let mut erin = player(&server, "erin", "Elfin").await;
    let mut frank = player(&server, "frank", "Fencer").await;
    told(&mut erin, "/crumble", "932/1050").await;
    told(&mut erin, "/crumble heal Fencer", "Heal Fencer").await;
    told(&mut frank, "/crumble strike", "4/30").await;
    told(&mut frank, "/raid join 1 tank", "Signed up: 3").await;

    let mut grace = player(&server, "grace", "Gambler").await;
    told(&mut grace, "/siati search B3", "searched B3 already").await;
    told(&mut grace, "/siati search C4", "Large Healing Potion").await;

    let mut alice = player(&server, "alice", "Archer").await;
    told(&mut alice, "/santa answer 8 12", "on the card").await;
    alice.say("/move 62 220 22").await.unwrap();
    alice.pause(Duration::from_secs(1)).await.unwrap();
    told(&mut alice, "/santa check", "3 of 8").await;

    let mut henry = player(&server, "henry", "Hunter").await;
    told(&mut henry, "/poker leave", "1,000").await;
    told(&mut henry, "/blackjack 10", "Finish your hand first").await;
    henry.say("/blackjack stand").await.unwrap();
    told(&mut henry, "/saucer profile", "Blackjack / 1").await;

    // The stakes that 0.1.0 took can be given back.
    told(&mut erin, "/cookies", "1,800").await;
    told(&mut alice, "/event stop crumble", "called off").await;
    told(&mut erin, "/cookies", "2,000").await;
    drop(server);
    home.succeeds(&["audit"]);
}
