//! Offline hunters on a real server: the API, the console, the metrics and the ledger.

use devias::world::protocol::*;

use super::*;
use crate::browser::Driver;
use crate::site::public::page_with;
use crate::stores::{citizen, home_of};

async fn leave_hunting(server: &Server, name: &str, dialect: Dialect) {
    let mut bot = citizen(server, name, dialect).await;
    bot.say("/move Silent Map 100 100").await.unwrap();
    bot.hunt_offline().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn admins_list_hunters_and_end_their_hunts() {
    let home = home_of(Home::new(), &["Ann", "Bob"]);
    let server = home.serve(&[]);
    let api = Client::new(&server, &new_token(&home, &["site"]));
    leave_hunting(&server, "Bob", Dialect::Classic).await;
    leave_hunting(&server, "Ann", Dialect::Extended).await;
    let hunters = api.get("/hunters")["hunters"].clone();
    assert_eq!((&hunters[0]["name"], &hunters[1]["name"]), (&json!("Ann"), &json!("Bob")));
    assert_eq!((&hunters[0]["map"], &hunters[0]["level"]), (&json!("Silent Map"), &json!(10)));
    let mut admin = admin(&server);
    assert!(admin.get("/metrics").1.contains("devias_offline_hunters{channel=\"1\"} 2\n"));
    page_with(&mut admin, "/", "Hunting offline");
    if let Some(driver) = Driver::start() {
        let tab = driver.open(&server).await.at(server.console());
        tab.go("/").await;
        tab.fill("[name=account]", "boss").await;
        tab.fill("[name=password]", PASSWORD).await;
        tab.click("Sign in").await;
        tab.shows(&["Hunting offline"]).await;
        tab.inspect("console-hunters").await;
    }

    assert_eq!(api.send("DELETE /hunters/ann", Value::Null).0, 200);
    assert_refused(api.send("DELETE /hunters/Ann", Value::Null), 404, "not hunting offline");
    admin.post("/end-hunt", &[("name", "Bob")]);
    page_with(&mut admin, "/log", "Ended the offline hunt of Bob");
    assert_eq!(api.get("/hunters")["hunters"], json!([]));

    let ann = channels::try_at(server.game, "Ann").await.unwrap();
    assert_eq!(ann.sight.zen, Zen(9800));
    assert!(home.succeeds(&["timeline", "Ann"]).contains("paid 200 Zen for the MU Helper"));
    home.succeeds(&["audit"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_login_to_another_process_ends_a_hunt() {
    let Some(database) = TestDatabase::new() else { return };
    let home = home_of(Home::on(&database, ""), &["Ann"]);
    let other = Home::on(&database, "channel = 2").without_invasions();
    let here = home.serve(&[]);
    let there = other.serve(&[]);
    leave_hunting(&there, "Ann", Dialect::Classic).await;
    let mut admin = admin(&there);
    page_with(&mut admin, "/", "Hunting offline");
    let ann = channels::try_at(here.game, "Ann").await.unwrap();
    assert!(!admin.get("/").1.contains("Hunting offline"));
    assert_eq!(ann.sight.zen, Zen(9800));
    home.succeeds(&["audit"]);
}
