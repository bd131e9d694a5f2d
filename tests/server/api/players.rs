//! Accounts, passwords, bans, notices and events.

use devias::world::protocol::ServerMessage;

use super::*;
use crate::site::told;

#[tokio::test(flavor = "multi_thread")]
async fn a_website_manages_accounts_and_each_change_is_logged_under_its_token() {
    let home = home_with_admin();
    let server = home.serve(&[]);
    let api = Client::new(&server, &new_token(&home, &["shop"]));
    let create = |name, password| api.send("POST /accounts", json!({ "name": name, "password": password }));
    assert_eq!(
        create("Ann", "first"),
        (201, json!({ "name": "ann", "role": "player", "ban": null, "mute": null }))
    );
    assert_refused(create("ANN", "other"), 409, "already");
    assert_refused(create("a b", "other"), 400, "letters, digits");
    assert_refused(create("bob", "señor"), 400, "ASCII");
    let page = api.get("/accounts?limit=1");
    assert_eq!((&page["accounts"][0]["name"], &page["next"]), (&json!("ann"), &json!("ann")));
    let page = api.get("/accounts?limit=1&after=ann");
    assert_eq!((&page["accounts"][0]["role"], &page["next"]), (&json!("admin"), &Value::Null));

    let password = json!({ "password": PASSWORD });
    assert_eq!(api.send("PUT /accounts/ann/password", password.clone()).0, 204);
    assert_refused(api.send("PUT /accounts/boss/password", password), 403, "in the console");
    assert_refused(api.send("PUT /accounts/boss/ban", json!({})), 403, "in the console");
    let check =
        |name, password| api.send("POST /password-checks", json!({ "name": name, "password": password })).1;
    for (name, password) in [("ann", "first"), ("nobody", PASSWORD), ("' OR 1", "\0")] {
        assert_eq!(check(name, password), json!({ "valid": false, "account": null, "address_ban": null }));
    }
    assert_eq!(check("Ann", PASSWORD)["valid"], true);

    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    assert_eq!(api.get("/online")["players"][0]["name"], "Ann");
    assert_eq!(api.get("/characters/ANN")["class"], "Dark Knight");
    assert_eq!(api.send("POST /notices", json!({ "text": "Back in ten" })).1["done"], true);
    told(&mut ann, "/rates", "Back in ten").await;
    assert_refused(api.send("POST /notices", json!({ "text": "é".repeat(201) })), 400, "1 to 200 characters");
    for (event, done) in [("Castle%20Siege", true), ("Blood%20Castle", false)] {
        let (_, outcome) = api.send(&format!("POST /events/{event}/next"), Value::Null);
        assert_eq!(outcome["done"], done, "{outcome}");
    }
    for (verb, done) in [("start", true), ("stop", true), ("close", true), ("start", false), ("reopen", true)]
    {
        let (_, outcome) = api.send(&format!("POST /events/Blood%20Castle/{verb}"), Value::Null);
        assert_eq!(outcome["done"], done, "{outcome}");
    }
    assert!(api.get("/events").to_string().contains("Blood Castle"));

    assert_refused(api.send("PUT /accounts/ann/ban", json!({ "length": "7" })), 422, "not a length");
    let (_, banned) = api.send("PUT /accounts/ann/ban", json!({ "length": "7d", "reason": "Chargeback" }));
    assert!(banned["ban"]["until"].is_string() && banned["ban"]["reason"] == "Chargeback", "{banned}");
    ann.expect("a logout", |message| matches!(message, ServerMessage::LoggedOut(_)).then_some(()))
        .await
        .unwrap();
    assert_eq!(check("ann", PASSWORD), json!({ "valid": false, "account": banned, "address_ban": null }));
    assert_eq!(api.send("DELETE /accounts/ann/ban", Value::Null).1["ban"], Value::Null);
    assert_eq!(check("ann", PASSWORD)["valid"], true);

    let log = admin(&server).get("/log").1;
    let lines = Vec::from_iter(log.split("<tr>").filter(|line| line.contains("(token shop)")));
    let done = [
        "Unbanned ann",
        "Chargeback",
        "Reopened Blood",
        "Closed Blood",
        "Stopped Blood",
        "Started Blood",
        "Moved Castle Siege",
        "Back in ten",
        "password",
        "Created",
    ];
    assert!(
        lines.len() == done.len() && lines.iter().zip(done).all(|(line, words)| line.contains(words)),
        "{log}"
    );
}

#[test]
fn a_guesser_is_turned_away_and_the_websites_other_visitors_are_not() {
    let home = home_with_admin();
    home.add_game_master("Ann");
    home.succeeds(&["address", "ban", "198.51.100.0/24"]);
    let server = home.serve(&[]);
    let api = Client::new(&server, &new_token(&home, &["shop"]));
    let (answered, answers) = std::sync::mpsc::channel();
    // The first ten guesses are free, and then the queue moves more and more slowly, until it is full.
    for _ in 0..40 {
        let api = api.clone();
        let answered = answered.clone();
        let guess = json!({ "name": "ann", "password": "guess" }).to_string();
        std::thread::spawn(move || {
            let answer = api.try_send("POST /password-checks", &[JSON], &guess);
            _ = answered.send(answer.map_or(0, |(status, _)| status));
        });
    }
    drop(answered);
    assert!(answers.iter().any(|status| status == 429));
    for visitor in [
        json!({ "name": "boss", "password": PASSWORD }),
        json!({ "name": "ann", "password": PASSWORD, "address": "203.0.113.5" }),
    ] {
        assert_eq!(api.send("POST /password-checks", visitor).1["valid"], true);
    }
    let outcast = json!({ "name": "ann", "password": PASSWORD, "address": "198.51.100.7" });
    let (_, verdict) = api.send("POST /password-checks", outcast);
    assert!(verdict["valid"] == false && verdict["address_ban"].is_object(), "{verdict}");
}
