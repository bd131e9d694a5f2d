//! Paying once: through races and crashes, and on any channel.

use std::sync::mpsc;

use devias::world::protocol::{ItemKind, Zen};

use super::*;
use crate::site::told;

const BLESS: ItemKind = ItemKind::new(14, 13);
const RATES: &str = "[[vip]]\nname = 'Gold'\nzen = 3\n\n[[bonus]]\nname = 'Always'\nzen = 5\n";
const ORDERS: u32 = 24;

async fn wait_until_arrived(api: &Client, key: &str) {
    let started = Instant::now();
    while api.get(&format!("/deliveries/{key}"))["arrived"] != true {
        assert!(started.elapsed() < Duration::from_secs(60), "{key} never arrived");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_key_pays_once_through_races_and_kill_9() {
    let home = home_with_admin();
    home.write("seed-data/rates.toml", RATES);
    let token = new_token(&home, &["shop"]);
    let server = home.serve(&[]);
    let api = Client::new(&server, &token);
    assert_eq!(api.send("POST /accounts", json!({ "name": "Ann", "password": PASSWORD })).0, 201);
    let order = json!({
        "account": "Ann", "zen": 1000, "items": [{ "item": "Jewel of Bless", "count": 2 }],
        "cookies": 7, "vip": { "tier": "gold", "length": "1d" },
    });

    // Three scripts send the same orders, and the server is killed in the middle of them.
    let (answered, answers) = mpsc::channel();
    for _ in 0..3 {
        let api = api.clone();
        let body = order.to_string();
        let answered = answered.clone();
        std::thread::spawn(move || {
            for number in 0..ORDERS {
                let Ok(answer) = api.try_deliver(&format!("order-{number}"), &body) else { return };
                answered.send((number, answer)).unwrap();
            }
        });
    }
    drop(answered);
    let mut before = Vec::from_iter(answers.iter().take(20));
    drop(server);
    before.extend(answers);

    // The token is replaced as well, and the new one knows what the old one has paid.
    home.succeeds(&["token", "revoke", "shop"]);
    let server = home.serve(&[]);
    let api = Client::new(&server, &new_token(&home, &["shop"]));
    for number in 0..ORDERS {
        let again = api.deliver(&format!("order-{number}"), &order);
        assert_eq!((again.0, &again.1["items"]), (201, &json!(["Jewel of Bless x2"])), "{}", again.1);
        assert!(before.iter().all(|(earlier, answer)| *earlier != number || *answer == again), "{before:?}");
    }
    let spaced = serde_json::to_string_pretty(&order).unwrap();
    assert_eq!(api.try_deliver("order-0", &spaced).unwrap(), api.deliver("order-0", &order));
    assert_refused(api.deliver("order-0", &json!({ "account": "Ann", "zen": 1001 })), 422, "another body");
    assert_eq!(api.get("/deliveries/order-0")["arrived"], false);
    home.succeeds(&["audit"]);

    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    wait_until_arrived(&api, &format!("order-{}", ORDERS - 1)).await;
    ann.catch_up().await.unwrap();
    assert_eq!((ann.sight.zen, ann.sight.count(BLESS)), (Zen(1000 * ORDERS), 2 * ORDERS));
    let account = api.get("/accounts/ann");
    assert_eq!((&account["cookies"], &account["vip"][0]["tier"]), (&json!(7 * ORDERS), &json!("Gold")));
    let days = account["vip"][0]["seconds_left"].as_u64().unwrap().div_ceil(86_400);
    assert_eq!(days, u64::from(ORDERS));
    let log = admin(&server).get("/log").1;
    assert_eq!(log.matches("(token shop)").count(), 1 + ORDERS as usize, "{log}");
    home.succeeds(&["audit"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delivery_reaches_a_player_on_the_channel_of_another_process() {
    let Some(database) = TestDatabase::new() else { return };
    let homes = [(); 2].map(|()| Home::on(&database, ""));
    homes[0].add_game_master("Ann");
    let first = homes[0].serve(&[]);
    let second = homes[1].serve(&["--channel", "2"]);
    let mut ann = second.newcomer("Ann", Dialect::Extended, 1.0).await;
    let token = new_token(&homes[0], &["shop"]);
    let api = Client::new(&first, &token);
    let armor = "Dragon Armor +9 luck option 4 excellent 1 3";
    let order = json!({
        "account": "ann", "character": "ANN", "items": [{ "item": armor }], "cookies": 12, "note": "your prize",
    });
    let answer = api.deliver("a/b", &order);
    assert_eq!(answer.0, 201, "{}", answer.1);
    assert_eq!(Client::new(&second, &token).deliver("a/b", &order), answer);
    told(&mut ann, "/rates", "Delivered: your prize.").await;
    wait_until_arrived(&api, "a%2Fb").await;
    let character = api.get("/characters/ann");
    let items = character["items"].as_array().unwrap();
    assert_eq!(
        items.iter().filter(|held| held["item"] == armor && held["place"] == "bag").count(),
        1,
        "{character}"
    );
    let account = api.get("/accounts/ann");
    assert_eq!((&account["cookies"], &account["channel"]), (&json!(12), &json!(2)));
    assert!(api.get("/accounts?after=a%00")["accounts"].is_array());
    homes[0].succeeds(&["audit"]);
}
