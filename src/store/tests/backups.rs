use super::*;
use crate::store::schema::MIGRATIONS;

on_both!(
    a_backup_of_a_running_server_restores_into_either_database,
    a_restore_keeps_what_it_replaces_and_no_id_is_issued_again,
    a_token_that_was_revoked_after_the_backup_stays_revoked,
    a_migration_comes_after_a_backup_and_an_older_release_then_refuses,
);

async fn a_backup_of_a_running_server_restores_into_either_database(mut f: Fixture) {
    f.play_two_days().await;
    let file = f.folder.path().join("it's a backup.db");
    let backups = f.folder.path().join("backups");
    f.store.back_up(&file).await.unwrap();
    assert!(f.store.back_up(&file).await.unwrap_err().to_string().contains("already there"));
    let bytes = std::fs::read(&file).unwrap();
    let postgres = TestDatabase::new();
    for target in [None].into_iter().chain(postgres.as_ref().map(Some)) {
        let mut store = Store::open(&location(target, &f.folder, "other.db"), CREATE).await.unwrap();
        Store::check_backup(&file).await.unwrap();
        assert_eq!(store.restore(&file, &backups).await.unwrap(), None);
        assert_eq!(store.faults().await, "");
        assert_eq!(store.history_of(ItemId(1)).await.unwrap().len(), 2);
        let (mut second, run) = store.another().take_channel(terms(2)).await.unwrap();
        assert!(run.number > f.channel.run);
        for account in [ANN, BOB] {
            assert_eq!(second.take_account(account).await.unwrap(), Some(f.store.record_of(account).await));
        }
        let name = Name::new("Cat").unwrap();
        store
            .create_accounts(vec![NewAccount {
                name,
                password_hash: String::new(),
                role: Role::Player,
                character: None,
            }])
            .await
            .unwrap();
    }
    assert!(std::fs::read(&file).unwrap() == bytes, "restoring changed the backup");
}

async fn a_restore_keeps_what_it_replaces_and_no_id_is_issued_again(mut f: Fixture) {
    let file = f.folder.path().join("early.db");
    let backups = f.folder.path().join("backups");
    f.store.back_up(&file).await.unwrap();
    f.play_two_days().await;
    let late = f.anns_account().await;
    let run = f.store.claim_run().await.unwrap();
    let lock = f.store.location().lock().unwrap();
    assert!(f.store.restore(&file, &backups).await.unwrap_err().to_string().contains("is running"));
    drop(lock);
    f.channel.close().await.unwrap();

    let replaced = f.store.restore(&file, &backups).await.unwrap().unwrap();
    assert_eq!(f.store.record_of(ANN).await.characters, [f.ann]);
    assert!(f.store.claim_run().await.unwrap() > run);
    f.store.restore(&replaced, &backups).await.unwrap();
    assert_eq!(f.store.record_of(ANN).await, late);

    // One that fails halfway changes nothing.
    let mut odd = Store::open(&Location::Sqlite(file.clone()), CREATE).await.unwrap();
    odd.edit("ALTER TABLE items ADD COLUMN \"x\"\"; DROP TABLE ledger\" BIGINT").await;
    odd.close().await.unwrap();
    assert!(f.store.restore(&file, &backups).await.unwrap_err().to_string().contains("nothing was changed"));
    assert_eq!((f.store.record_of(ANN).await, f.store.faults().await), (late, String::new()));
}

async fn a_token_that_was_revoked_after_the_backup_stays_revoked(mut f: Fixture) {
    let file = f.folder.path().join("early.db");
    let stolen = f.store.create_token("shop", &Scope::ALL, "test").await.unwrap().unwrap();
    let kept = f.store.create_token("forum", &Scope::ALL, "test").await.unwrap().unwrap();
    f.store.back_up(&file).await.unwrap();
    assert!(f.store.revoke_token("shop", "test").await.unwrap());
    f.channel.close().await.unwrap();

    f.store.restore(&file, &f.folder.path().join("backups")).await.unwrap();
    assert!(f.store.token_with(&stolen).await.unwrap().unwrap().revoked.is_some());
    assert_eq!(f.store.token_with(&kept).await.unwrap().unwrap().revoked, None);
}

async fn a_migration_comes_after_a_backup_and_an_older_release_then_refuses(mut f: Fixture) {
    f.play_two_days().await;
    let location = f.store.location().clone();
    let backups = f.folder.path().join("backups");
    let upgrading = Opening { if_missing: None, backups: Some(&backups) };
    let open =
        async |next: &[&str]| Store::open_with(&location, upgrading, &[MIGRATIONS, next].concat()).await;
    let refusal = async |next: &[&str]| format!("{:#}", open(next).await.err().unwrap());
    let good = "UPDATE characters SET level = 5";
    let bad = "UPDATE nothing SET x = 1";
    let lock = location.lock().unwrap();
    assert!(refusal(&[good]).await.contains("is running"));
    drop(lock);
    f.channel.close().await.unwrap();
    let before = f.store.record_of(ANN).await;
    assert!(refusal(&[good, bad]).await.contains("failed, and nothing was changed"));
    assert_eq!(open(&[]).await.unwrap().record_of(ANN).await, before);

    std::fs::remove_dir_all(&backups).unwrap();
    for _ in 0..2 {
        assert_eq!(open(&[good]).await.unwrap().record_of(ANN).await.characters[0].character.level, 5);
    }
    let made: Vec<_> = std::fs::read_dir(&backups).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(made.len(), 1, "{made:?}");
    assert_eq!(
        Store::open(&Location::Sqlite(made[0].clone()), CREATE).await.unwrap().record_of(ANN).await,
        before
    );
    assert!(refusal(&[]).await.contains("a newer release"));
}

#[tokio::test]
async fn a_file_that_is_newer_or_not_ours_is_refused_and_not_touched() {
    let mut f = Fixture::new(None).await;
    let [newer, foreign] = ["newer.db", "foreign.db"].map(|name| f.folder.path().join(name));
    f.store.edit("UPDATE devias_version SET version = 999").await;
    f.store.back_up(&newer).await.unwrap();
    f.store.edit("DROP TABLE devias_version").await;
    f.store.back_up(&foreign).await.unwrap();
    for (file, words) in [(newer, "a newer release"), (foreign, "not those of Devias")] {
        let bytes = std::fs::read(&file).unwrap();
        let opening = Opening { if_missing: None, backups: Some(f.folder.path()) };
        let refusal = Store::open(&Location::Sqlite(file.clone()), opening).await.err().unwrap();
        assert!(format!("{refusal:#}").contains(words), "{refusal:#}");
        assert!(Store::check_backup(&file).await.is_err());
        assert!(std::fs::read(&file).unwrap() == bytes);
    }
}
