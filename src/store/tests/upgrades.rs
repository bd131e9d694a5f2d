//! What release 0.1.0 stored, and databases whose locale or encoding is not the usual one.

use super::*;
use crate::store::schema::MIGRATIONS;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/databases/0.1.0.db");
const TURKISH: &str = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'tr-TR'";

/// A database of the first version, with the rows of the one that 0.1.0 wrote.
pub(super) async fn as_released(database: Option<&TestDatabase>, folder: &tempfile::TempDir) -> Store {
    std::fs::copy(RELEASED, folder.path().join("released.db")).unwrap();
    let mut released = Store::connect(&location(None, folder, "released.db"), false).await.unwrap();
    let mut store = Store::connect(&location(database, folder, "test.db"), true).await.unwrap();
    store.migrate(&MIGRATIONS[..1]).await.unwrap();
    let mut from = released.read().await.unwrap();
    let mut to = store.write().await.unwrap();
    let tables = backup::tables(&mut from).await.unwrap();
    backup::copy(&mut from, &mut to, &tables).await.unwrap();
    to.commit().await.unwrap();
    store
}

impl Store {
    /// Reads an account from a database of the first version. For that moment it gets the columns that the reader wants,
    /// with their defaults.
    pub(super) async fn released_record_of(&mut self, account: AccountId) -> AccountRecord {
        let adds_column = |line: &&str| {
            ["items", "characters"].iter().any(|table| line.starts_with(&format!("ALTER TABLE {table} ADD")))
        };
        let mut db = self.write().await.unwrap();
        for line in MIGRATIONS[17..].iter().flat_map(|script| script.lines()).filter(adds_column) {
            db.run_script(line).await.unwrap();
        }
        let record = holds::load_possessions(&mut db, account).await.unwrap();
        db.roll_back().await.unwrap();
        record
    }
}

pub(super) async fn upgrade(store: &Store, folder: &tempfile::TempDir) -> anyhow::Result<Store> {
    Store::open(store.location(), Opening { if_missing: None, backups: Some(&folder.path().join("backups")) })
        .await
}

fn knight(name: &str, account: AccountId, slot: u8, serials: &mut Serials) -> CharacterRecord {
    let class = GAME.data.classes.get(ClassId(4)).unwrap();
    CharacterRecord::new(&GAME.data, serials, account, slot, Name::new(name).unwrap(), class)
}

#[tokio::test]
async fn what_the_first_release_stored_is_whole_after_the_upgrade() {
    let postgres = TestDatabase::new();
    for database in [None].into_iter().chain(postgres.as_ref().map(Some)) {
        let folder = tempfile::tempdir().unwrap();
        let mut old = as_released(database, &folder).await;
        let accounts = [old.released_record_of(ANN).await, old.released_record_of(BOB).await];
        let escrows = old.count("deliveries WHERE state = 'escrow'").await;
        assert_eq!((accounts[0].characters[0].character.zen, escrows), (Zen(600), 1));

        let mut new = upgrade(&old, &folder).await.unwrap();
        assert_eq!([new.record_of(ANN).await, new.record_of(BOB).await], accounts);
        // The server that wrote it never gave its lease back.
        let (mut channel, _) = new.another().take_channel(terms(1)).await.unwrap();
        assert_eq!(channel.take_account(ANN).await.unwrap().unwrap().deliveries.len(), 1);
        channel.save(&channel.checkpoint(1)).await;
        assert_eq!(new.faults().await, "");
    }
}

#[tokio::test]
async fn names_are_unique_in_a_turkish_locale() {
    let Some(database) = TestDatabase::with(TURKISH) else { return };
    let mut f = Fixture::new(Some(database)).await;
    assert_eq!(f.store.count("counters WHERE lower('I') = 'ı'").await, 1, "the locale is Turkish");
    let mut serials = Serials::new(f.store.claim_run().await.unwrap());
    assert!(f.channel.create_character(&knight("IVAN", ANN, 1, &mut serials)).await.unwrap());
    assert!(!f.channel.create_character(&knight("ivan", BOB, 1, &mut serials)).await.unwrap());
}

#[tokio::test]
async fn namesakes_that_a_turkish_locale_let_in_keep_their_names_and_get_no_more() {
    let Some(database) = TestDatabase::with(TURKISH) else { return };
    let folder = tempfile::tempdir().unwrap();
    let mut old = as_released(Some(&database), &folder).await;
    old.edit("UPDATE characters SET name = CASE name WHEN 'Ann' THEN 'IVAN' ELSE 'ivan' END").await;
    let upgraded = upgrade(&old, &folder).await.unwrap();
    let backups = folder.path().join("backups");
    let backup = std::fs::read_dir(&backups).unwrap().next().unwrap().unwrap().path();
    let mut restored = Store::open(&location(None, &folder, "restored.db"), CREATE).await.unwrap();
    restored.restore(&backup, &backups).await.unwrap();

    for mut store in [upgraded, restored] {
        let (mut channel, run) = store.another().take_channel(terms(1)).await.unwrap();
        let first = store.record_of(ANN).await.characters.remove(0).character;
        let second = store.record_of(BOB).await.characters.remove(0).character;
        assert_eq!([first.name.as_str(), second.name.as_str()], ["IVAN", "ivan"]);
        let third = knight("Ivan", ANN, 1, &mut Serials::new(run.number));
        assert!(!channel.create_character(&third).await.unwrap());
        channel.save(&Checkpoint { deleted_characters: vec![first.id], ..channel.checkpoint(1) }).await;
        assert!(!channel.create_character(&third).await.unwrap());
        channel.save(&Checkpoint { deleted_characters: vec![second.id], ..channel.checkpoint(2) }).await;
        assert!(channel.create_character(&third).await.unwrap());
    }
}

#[tokio::test]
async fn an_encoding_that_lacks_letters_is_refused_but_its_data_can_be_moved() {
    let Some(database) = TestDatabase::with("TEMPLATE template0 ENCODING 'WIN1252' LOCALE 'C'") else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let place = location(Some(&database), &folder, "");
    let when_empty = Store::open(&place, CREATE).await.err().unwrap();
    let mut old = as_released(Some(&database), &folder).await;
    for refusal in [when_empty, upgrade(&old, &folder).await.err().unwrap()] {
        assert!(format!("{refusal:#}").contains("its encoding is WIN1252"), "{refusal:#}");
    }

    let file = folder.path().join("move.db");
    let mut to_copy =
        Store::open(&place, Opening { if_missing: Some("missing"), backups: None }).await.unwrap();
    to_copy.back_up(&file).await.unwrap();
    let mut moved = Store::open(&location(None, &folder, "moved.db"), CREATE).await.unwrap();
    moved.restore(&file, &folder.path().join("backups")).await.unwrap();
    assert_eq!(moved.record_of(BOB).await, old.released_record_of(BOB).await);
}

#[tokio::test]
async fn the_guilds_and_extensions_that_an_earlier_import_kept_are_adopted() {
    let postgres = TestDatabase::new();
    for database in [None].into_iter().chain(postgres.as_ref().map(Some)) {
        let folder = tempfile::tempdir().unwrap();
        let mut old = as_released(database, &folder).await;
        old.migrate(&MIGRATIONS[..12]).await.unwrap();
        old.edit(
            r#"INSERT INTO import_leftovers (id, account, character_id, topic, json)
               SELECT account, account, id, 'guild',
                   '{"Id": "a", "Name": "Ravens", "Score": 5, "Logo": null, "MemberStatus": ' || account || '}' FROM characters;
               INSERT INTO import_leftovers (id, account, character_id, topic, json)
               SELECT 10 + account, account, id, 'inventory extensions', '2' FROM characters WHERE account = 1;
               INSERT INTO import_leftovers (id, account, topic, json) VALUES (20, 1, 'vault extension', 'true')"#,
        )
        .await;

        let mut new = upgrade(&old, &folder).await.unwrap();
        let [listed] = &new.find_guilds("ann", "", 10).await.unwrap()[..] else { panic!("Ann has no guild") };
        assert_eq!((listed.master.as_str(), listed.member_count, listed.guild.score), ("Bob", 2, 5));
        assert_eq!(new.roster(listed.guild.id).await.unwrap()[1].member.account, ANN);
        let record = new.record_of(ANN).await;
        assert_eq!(saved_bag_extensions(&GAME.data, &record, &record.characters[0]), 2);
        assert_eq!(saved_vault_pages(&GAME.data, &record, ANN), 2);
        assert_eq!((new.count("import_leftovers").await, new.faults().await), (0, String::new()));
    }
}

#[tokio::test]
async fn the_master_levels_that_an_earlier_import_kept_are_adopted() {
    let postgres = TestDatabase::new();
    for database in [None].into_iter().chain(postgres.as_ref().map(Some)) {
        let folder = tempfile::tempdir().unwrap();
        let mut old = as_released(database, &folder).await;
        old.migrate(&MIGRATIONS[..12]).await.unwrap();
        // Bob's level is out of range, so his leftover stays.
        old.edit(
            r#"INSERT INTO import_leftovers (id, account, character_id, topic, json)
               SELECT account, account, id, 'master level', '{"Level": ' || (account * 9000 - 8998) || ',
                   "Experience": 71473300, "Points": 1,
                   "Skills": [{"Number": 325, "Name": null, "Level": 1, "IsMaster": true}]}' FROM characters"#,
        )
        .await;

        let mut new = upgrade(&old, &folder).await.unwrap();
        let mastery = new.record_of(ANN).await.characters[0].character.mastery.clone();
        assert_eq!((mastery.level, mastery.experience, mastery.points), (2, 71_473_300, 1));
        assert_eq!(mastery.skills, [(devias_protocol::SkillId(325), 1)]);
        assert_eq!((new.count("import_leftovers").await, new.faults().await), (1, String::new()));
    }
}
