//! Which failures are worth another try, and what never causes one.

use super::*;

on_both!(a_missing_table_cannot_pass, any_text_is_stored, a_damaged_delivery_stops_no_other_news);

async fn a_missing_table_cannot_pass(mut f: Fixture) {
    f.store.edit("ALTER TABLE plugin_states RENAME TO gone").await;
    let checkpoint = Checkpoint { deleted_states: vec!["any".into()], ..f.checkpoint(1) };
    let error = f.channel.write_checkpoint(&checkpoint).await.unwrap_err();
    assert!(
        matches!(error, WriteError::Lasting(_)) && error.to_string().contains("plugin_states"),
        "{error}"
    );
}

async fn any_text_is_stored(mut f: Fixture) {
    let typed = "a\0b \\u0000 \\x ' \u{FFFF} ж 🍪";
    let mut delivery = f.delivery(1, Some(typed), DeliveryState::Due);
    delivery.note = typed.repeat(1000).into();
    let checkpoint = Checkpoint {
        deliveries: vec![delivery],
        states: vec![StateRecord {
            owner: Owner::Account(ANN),
            key: typed.into(),
            version: 1,
            json: typed.into(),
        }],
        claims: vec![Claim { key: typed.into(), account: ANN, name: f.ann.character.name }],
        movements: vec![Movement {
            id: 1,
            at: day(1),
            currency: typed.into(),
            from: Purse::Mint,
            to: Purse::Account(ANN),
            amount: 1,
            reason: typed.into(),
        }],
        ..f.checkpoint(1)
    };
    f.channel.save(&checkpoint).await;
    let stored = f.anns_account().await;
    let without_nul = typed.replace('\0', "\u{FFFD}");
    assert_eq!(stored.deliveries[0].note, without_nul.repeat(1000).into());
    assert_eq!(stored.states[0].json, without_nul);
}

async fn a_damaged_delivery_stops_no_other_news(mut f: Fixture) {
    let deliveries = vec![f.delivery(1, None, DeliveryState::Due), f.delivery(2, None, DeliveryState::Due)];
    f.channel.save(&Checkpoint { deliveries: deliveries.clone(), ..f.checkpoint(1) }).await;
    f.store.edit("UPDATE items SET level = 9999 WHERE delivery = 1").await;
    assert_eq!(f.channel.news().await.unwrap().deliveries, deliveries[1..]);
}

#[tokio::test]
async fn an_sqlite_database_that_may_only_be_read_cannot_pass() {
    let mut f = Fixture::new(None).await;
    let mut db = f.store.write().await.unwrap();
    let error = db.run_script("PRAGMA query_only = ON; DELETE FROM accounts").await.unwrap_err();
    assert!(error.to_string().contains("readonly"), "{error}");
    assert!(matches!(error.into(), WriteError::Lasting(_)));
}

#[tokio::test]
async fn postgres_errors_are_told_apart_by_their_condition() {
    let Some(database) = TestDatabase::new() else { return };
    let mut f = Fixture::new(Some(database)).await;
    // The server turns each name into its code.
    for (condition, can_pass) in [
        ("disk_full", true),
        ("too_many_connections", true),
        ("deadlock_detected", true),
        ("serialization_failure", true),
        ("lock_not_available", true),
        ("admin_shutdown", true),
        ("cannot_connect_now", true),
        ("read_only_sql_transaction", true),
        ("idle_in_transaction_session_timeout", true),
        ("io_error", true),
        ("untranslatable_character", false),
        ("numeric_value_out_of_range", false),
        ("insufficient_privilege", false),
        ("undefined_column", false),
        ("program_limit_exceeded", false),
        ("database_dropped", false),
        ("data_corrupted", false),
    ] {
        let mut db = f.store.write().await.unwrap();
        let error = db.run_script(&format!("DO $$ BEGIN RAISE {condition}; END $$")).await.unwrap_err();
        assert!(error.to_string().contains(condition), "{error}");
        assert_eq!(matches!(error.into(), WriteError::Passing(_)), can_pass, "{condition}");
        db.roll_back().await.unwrap();
    }
}
