//! Sessions, codes and passes; the admins' log; and the login names that release 0.1.0 stored.

use serde_json::json;

use super::upgrades::{as_released, upgrade};
use super::*;

on_both!(
    a_new_password_or_a_ban_voids_even_sessions_and_codes_that_are_saved_after_it,
    an_action_and_its_line_are_saved_together_or_not_at_all,
    a_relay_pass_works_once_and_not_for_long,
    a_password_that_an_admin_has_just_replaced_cannot_be_changed_by_its_old_holder,
);

const FOR_GOOD: Option<&Sanction> = Some(&Sanction { until: None, reason: String::new() });

fn line(action: &str) -> AdminAction {
    AdminAction::new("boss", action)
}

impl Store {
    async fn anns_credentials(&mut self) -> Credentials {
        self.account(Name::new("ann").unwrap()).await.unwrap().unwrap().credentials()
    }

    async fn sign_in(&mut self, secret: &str, credentials: Credentials) {
        let origin = SessionOrigin { began: day(1), device: "Lynx".into(), address: "192.0.2.1".into() };
        self.begin_web_session(secret, credentials, &origin, day(2)).await.unwrap();
        self.add_sign_in_code(credentials, secret, day(2)).await.unwrap();
    }

    /// Whether its session holds, and whether its code does.
    async fn accepts(&mut self, secret: &str) -> [bool; 2] {
        let session = self.web_session(secret, day(1)).await.unwrap();
        [session.is_some(), self.use_sign_in_code(secret, day(1)).await.unwrap().is_some()]
    }
}

async fn a_new_password_or_a_ban_voids_even_sessions_and_codes_that_are_saved_after_it(mut f: Fixture) {
    for how in ["password", "ban", "ban by a game master"] {
        let stolen = f.store.anns_credentials().await;
        f.store.sign_in(&format!("before {how}"), stolen).await;
        match how {
            "password" => f.store.set_password(ANN, "new", &line(how)).await.unwrap(),
            "ban" => {
                assert!(f.store.set_sanction(ANN, SanctionKind::Ban, FOR_GOOD, &line(how)).await.unwrap())
            }
            _ => assert_eq!(f.channel.sanction(&ban_of("Ann")).await.unwrap(), SanctionOutcome::Stored(ANN)),
        }
        f.store.set_sanction(ANN, SanctionKind::Ban, None, &line("unban")).await.unwrap();
        assert_eq!(f.store.accepts(&format!("before {how}")).await, [false; 2], "{how}");
        f.store.sign_in(&format!("during {how}"), stolen).await;
        assert_eq!(f.store.accepts(&format!("during {how}")).await, [false; 2], "{how}");

        let own = f.store.anns_credentials().await;
        f.store.sign_in(&format!("after {how}"), own).await;
        assert_eq!(f.store.accepts(&format!("after {how}")).await, [true; 2], "{how}");
        assert_eq!(f.channel.news().await.unwrap().generations, [(ANN, own.generation)]);
    }
}

async fn an_action_and_its_line_are_saved_together_or_not_at_all(mut f: Fixture) {
    let gift = |id| Checkpoint {
        deliveries: vec![f.delivery(id, Some("gift"), DeliveryState::Due)],
        admin_actions: vec![AdminAction { key: Some("gift".into()), ..line("gave") }, line("spoke")],
        ..f.checkpoint(id)
    };
    let gifts = [gift(1), gift(2)];
    let name = Name::new("cid").unwrap();
    let cid = NewAccount { name, password_hash: String::new(), role: Role::Player, character: None };

    f.store.edit("ALTER TABLE admin_actions RENAME TO elsewhere").await;
    assert!(f.store.set_password(ANN, "new", &line("password")).await.is_err());
    assert!(f.store.set_sanction(ANN, SanctionKind::Ban, FOR_GOOD, &line("ban")).await.is_err());
    assert!(f.store.create_accounts_as(vec![cid], &line("create")).await.is_err());
    assert!(f.channel.write_checkpoint(&gifts[0]).await.is_err());
    assert_eq!(f.store.count("accounts WHERE password_hash <> '' OR banned <> 0 OR name = 'cid'").await, 0);
    assert_eq!(f.store.count("deliveries").await, 0);

    f.store.edit("ALTER TABLE elsewhere RENAME TO admin_actions").await;
    for checkpoint in [&gifts[0], &gifts[0], &gifts[1]] {
        f.channel.save(checkpoint).await;
    }
    let log = f.store.admin_actions(Timestamp::MAX, 10).await.unwrap();
    assert_eq!(Vec::from_iter(log.iter().map(|line| line.action.as_str())), ["spoke", "spoke", "gave"]);
    assert_eq!(f.store.count("deliveries").await, 1);
}

async fn a_password_that_an_admin_has_just_replaced_cannot_be_changed_by_its_old_holder(mut f: Fixture) {
    let stolen = f.store.anns_credentials().await;
    f.store.set_password(ANN, "the admin's", &line("password")).await.unwrap();
    assert_eq!(f.store.change_password(stolen, "the thief's").await.unwrap(), None);
    let own = f.store.anns_credentials().await;
    let changed = f.store.change_password(own, "her own").await.unwrap();
    assert_eq!(changed, Some(f.store.anns_credentials().await));
    assert_ne!(changed, Some(own));
}

async fn a_relay_pass_works_once_and_not_for_long(mut f: Fixture) {
    f.store.add_relay_pass("late", "session").await.unwrap();
    f.store.edit("UPDATE relay_passes SET expires = expires - 5001").await;
    assert_eq!(f.store.use_relay_pass("late").await.unwrap(), None);
    f.store.add_relay_pass("prompt", "session").await.unwrap();
    assert_eq!(f.store.use_relay_pass("prompt").await.unwrap().as_deref(), Some("session"));
    assert_eq!(f.store.use_relay_pass("prompt").await.unwrap(), None);
    assert_eq!(f.store.count("relay_passes").await, 0);
}

#[tokio::test]
async fn the_upgrade_takes_login_names_out_of_all_that_players_see() {
    let state = |shown: &str| {
        json!({
            "seats": [{ "account": 77, "name": shown, "role": "segredo77" }, { "account": 1, "name": "Ann" }],
            "all": [{ "poster": 77, "poster_name": shown }],
            "cells": [{ "finder": shown }, { "finder": null }],
            "boss": { "name": "segredo77", "life": u64::MAX },
        })
    };
    let postgres = TestDatabase::new();
    for database in [None].into_iter().chain(postgres.as_ref().map(Some)) {
        let folder = tempfile::tempdir().unwrap();
        let mut old = as_released(database, &folder).await;
        old.edit(&format!(
            "INSERT INTO accounts (id, name, password_hash, role) VALUES (77, 'segredo77', '', 'player');
             UPDATE accounts SET role = 'player';
             INSERT INTO scores VALUES (77, 0, 'rich', 'segredo77', 9), (1, 0, 'rich', 'ann', 8);
             INSERT INTO claims VALUES ('badge', 77, 'segredo77');
             INSERT INTO plugin_states VALUES (0, 0, 1, 'game', 1, '{}')",
            state("segredo77")
        ))
        .await;

        let mut new = upgrade(&old, &folder).await.unwrap();
        let scores = new.best_scores(Ranking("rich"), 5).await.unwrap();
        assert_eq!(scores, [("Guest-77".to_owned(), 9), ("Ann".to_owned(), 8)]);
        let (_, run) = new.another().take_channel(terms(1)).await.unwrap();
        assert_eq!(run.claims.iter().find(|claim| claim.key == "badge").unwrap().name.as_str(), "Guest-77");
        let saved = run.states.iter().find(|state| state.key == "game").unwrap();
        assert_eq!(saved.json.parse::<serde_json::Value>().unwrap(), state("Guest-77"));
    }
}
