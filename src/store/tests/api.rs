use devias_world::Text;

use super::*;

on_both!(
    of_two_processes_with_one_key_one_pays,
    a_parcel_that_fails_halfway_leaves_nothing_and_keeps_its_key_free,
    what_waits_for_an_account_is_bounded,
    a_token_is_stored_as_a_hash_and_its_name_is_free_once_it_is_revoked,
);

fn parcel(items: usize) -> Parcel {
    let order = AccountOrder { account: ANN, key: "order".into(), topic: "test".into(), details: "1".into() };
    Parcel {
        to: Recipient { account: ANN, character: None },
        note: Text::plain("a parcel"),
        zen: Zen(70),
        items: vec![sword(0).state.view(); items],
        orders: vec![order],
    }
}

fn receipt(answer: &str) -> Receipt {
    Receipt { account: ANN, request: "{}".into(), answer: answer.into() }
}

/// Sends it as a process of its own would.
async fn send(mut store: Store, key: &str, parcel: &Parcel, answer: &str) -> sqlx::Result<Sent> {
    let mut serials = Serials::new(store.claim_run().await?);
    let key = DeliveryKey { token: "shop".into(), key: key.into() };
    store.send_parcel(&mut serials, &key, parcel, &receipt(answer), &AdminAction::new("shop", "paid")).await
}

async fn of_two_processes_with_one_key_one_pays(mut f: Fixture) {
    let parcel = parcel(2);
    let (one, other) =
        tokio::join!(send(f.store.another(), "k", &parcel, "1"), send(f.store.another(), "k", &parcel, "2"));
    let outcomes = [one.unwrap(), other.unwrap()];
    let first_won = [Sent::Now, Sent::Before(receipt("1"))];
    let second_won = [Sent::Before(receipt("2")), Sent::Now];
    assert!(outcomes == first_won || outcomes == second_won, "{outcomes:?}");

    let news = f.channel.news().await.unwrap();
    let goods = Vec::from_iter(news.deliveries.iter().map(|it| (it.goods.zen, it.goods.items.len())));
    assert_eq!(goods, [(Zen(70), 2)]);
    assert_eq!(news.orders, parcel.orders);
    assert_eq!(f.store.count("admin_actions").await, 1);
    assert_eq!(f.store.faults().await, "");
}

async fn a_parcel_that_fails_halfway_leaves_nothing_and_keeps_its_key_free(mut f: Fixture) {
    let mut broken = parcel(2);
    // The orders are written after the goods, and the database refuses this one.
    broken.orders[0].account = AccountId(99);
    assert!(send(f.store.another(), "k", &broken, "1").await.is_err());
    for table in ["api_deliveries", "deliveries", "account_orders", "admin_actions", "ledger"] {
        assert_eq!(f.store.count(table).await, 0, "{table}");
    }
    assert_eq!(send(f.store.another(), "k", &parcel(2), "2").await.unwrap(), Sent::Now);
    assert_eq!(f.store.faults().await, "");
}

async fn what_waits_for_an_account_is_bounded(mut f: Fixture) {
    let too_many = parcel(MOST_ITEMS_WAITING + 1);
    assert_eq!(send(f.store.another(), "k", &too_many, "1").await.unwrap(), Sent::TooMuchWaits);
    let rows = Vec::from_iter((0..MOST_WAITING).map(|number| format!("(1, '{number}', {number}, 't', '')")));
    let fill = format!(
        "INSERT INTO account_orders (account, key, number, topic, details) VALUES {}",
        rows.join(",")
    );
    f.store.edit(&fill).await;
    assert_eq!(send(f.store.another(), "k", &parcel(1), "1").await.unwrap(), Sent::TooMuchWaits);
    f.store.edit("UPDATE account_orders SET done = 1 WHERE number = 0").await;
    assert_eq!(send(f.store.another(), "k", &parcel(1), "1").await.unwrap(), Sent::Now);
}

async fn a_token_is_stored_as_a_hash_and_its_name_is_free_once_it_is_revoked(mut f: Fixture) {
    let store = &mut f.store;
    let first = store.create_token("Shop", &Scope::ALL[..2], "boss").await.unwrap().unwrap();
    let row = store.fetch(query("SELECT * FROM api_tokens")).await.unwrap().remove(0);
    let values = Vec::from_iter(row.columns().into_iter().map(|column| row.value(column).unwrap()));
    assert!(!format!("{values:?}").contains(&first[first.len() - 16..]), "{values:?}");
    assert!(store.token_with(&row.text("token_hash").unwrap()).await.unwrap().is_none());
    assert!(store.create_token("shop", &Scope::ALL, "boss").await.unwrap().is_err());

    assert!(store.revoke_token("SHOP", "boss").await.unwrap());
    assert!(!store.revoke_token("shop", "boss").await.unwrap());
    let second = store.create_token("shop", &Scope::ALL[..1], "boss").await.unwrap().unwrap();
    assert!(store.token_with(&first).await.unwrap().unwrap().revoked.is_some());
    let token = store.token_with(&second).await.unwrap().unwrap();
    assert!(token.revoked.is_none() && token.has_scope("read") && !token.has_scope("accounts"));
    assert_eq!(store.tokens().await.unwrap().len(), 2);
    assert_eq!(store.count("admin_actions").await, 3);
}
