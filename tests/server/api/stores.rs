//! Personal stores through the API.

use devias::world::protocol::*;

use super::*;
use crate::stores::{BLESS, MARKUP, browse, citizen, has_bought, home_of, open, stock};

#[tokio::test(flavor = "multi_thread")]
async fn a_website_reads_stores_offers_and_sales_and_closes_a_store() {
    let home = home_of(Home::new(), &["Ann", "Bob"]);
    let server = home.serve(&[]);
    let api = Client::new(&server, &new_token(&home, &["site"]));
    let mut ann = citizen(&server, "Ann", Dialect::Classic).await;
    let mut bob = citizen(&server, "Bob", Dialect::Classic).await;
    for (slot, price) in [(204, 300), (205, 500)] {
        ann.say("/item Jewel of Bless").await.unwrap();
        stock(&mut ann, BLESS, Slot(slot), price).await;
    }
    open(&mut ann).await;
    let order = browse(&mut bob, ann.sight.me, ann.name).await;
    bob.send(order).await.unwrap();
    assert!(has_bought(&mut bob).await);

    let store = api.get("/stores/ann");
    assert_eq!(
        (&store["title"], &store["map"], &store["offline_until"]),
        (&json!(MARKUP), &json!("Lorencia"), &Value::Null)
    );
    assert_eq!(api.get("/stores"), json!({"stores": [store], "next": null}));
    let offer = &api.get("/offers?item=bless")["offers"][0];
    assert_eq!(
        (&offer["item"], &offer["price"], &offer["store"]["keeper"]),
        (&json!("Jewel of Bless"), &json!(500), &json!("Ann"))
    );
    assert_eq!(api.get("/offers?luck=true")["offers"], json!([]));
    assert_eq!(api.get("/sales?item=14/13")["sales"][0]["price"], 300);
    let items = api.get("/characters/Ann")["items"].clone();
    assert!(
        items.as_array().unwrap().iter().any(|item| item["id"] == offer["id"] && item["place"] == "store")
    );
    assert_refused(api.send("GET /sales?item=jewel", Value::Null), 422, "several kinds");
    assert_refused(api.send("GET /sales?item=blses", Value::Null), 422, "no kind");
    assert_refused(api.send("GET /sales", Value::Null), 422, "no kind");
    assert_refused(api.send("GET /offers?colour=red", Value::Null), 400, "no field \"colour\"");
    assert_refused(api.send("GET /offers?excellent=reflect", Value::Null), 422, "reflection");
    assert_refused(api.send("GET /stores?page=0", Value::Null), 400, "1 to 200");
    assert_refused(api.send("DELETE /stores/Bob", Value::Null), 404, "keeps an open store");

    assert_eq!(api.send("DELETE /stores/Ann", Value::Null).0, 200);
    ann.wait_for("the order", |sight| sight.last_notice.contains("An admin has closed")).await.unwrap();
    assert_eq!(api.get("/stores")["stores"], json!([]));
    assert!(admin(&server).get("/log").1.contains("Closed the store of Ann"));
}
