use devias_protocol::{ClassId, ItemKind, ItemView, Name, QuestId, SkillId, Slot, Storage, Zen};
use devias_world::characters::CharacterRecord;
use devias_world::items::{Item, PlacedItem};
use devias_world::saving::*;
use devias_world::{DeliveryId, GameSource, ItemId, Role};

use super::*;

struct Fixture {
    _folder: tempfile::TempDir,
    store: Store,
    run: RunNumber,
    /// Two knights, each on an account of its own.
    ann: CharacterRecord,
    bob: CharacterRecord,
}

impl Fixture {
    async fn new() -> Fixture {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(&folder.path().join("test.db")).await.unwrap();
        let game =
            GameSource { files: crate::built_in_files(), plugins: crate::plugins(), ..GameSource::default() }
                .load()
                .unwrap();
        let run = store.begin_run().await.unwrap().number;
        let (mut serials, knight) = (Serials::new(run), game.data.classes.get(ClassId(4)).unwrap());
        let [ann, bob] = [(1, "Ann"), (2, "Bob")].map(|(id, name)| {
            CharacterRecord::new(&game.data, &mut serials, AccountId(id), 0, Name::new(name).unwrap(), knight)
        });
        let account = |record: &CharacterRecord| NewAccount {
            name: record.character.name,
            password_hash: String::new(),
            role: Role::Player,
            character: Some(record.clone()),
        };
        store.create_accounts(vec![account(&ann), account(&bob)]).await.unwrap();
        Fixture { _folder: folder, store, run, ann, bob }
    }

    fn checkpoint(&self, number: i64) -> Checkpoint {
        Checkpoint { run: self.run, number: CheckpointNumber(number), ..Checkpoint::default() }
    }

    async fn anns_account(&mut self) -> AccountRecord {
        self.store.load_account(self.ann.character.account).await.unwrap()
    }

    fn delivery(&self, id: i64, key: Option<&str>, state: DeliveryState) -> Delivery {
        Delivery {
            id: DeliveryId(id),
            to: Recipient { account: self.ann.character.account, character: Some(self.ann.character.id) },
            key: key.map(String::from),
            note: "Robert'); DROP TABLE items;--".into(),
            goods: Goods { zen: Zen(5), items: vec![sword(id)] },
            state,
        }
    }
}

fn sword(id: i64) -> Item {
    let kind = ItemKind::new(0, 300);
    Item {
        id: ItemId(id),
        view: ItemView {
            kind,
            level: 9,
            durability: 77,
            skill: true,
            luck: false,
            option: 3,
            option_kind: 2,
            excellent: 0x21,
        },
    }
}

fn in_bag(item: Item) -> PlacedItem {
    PlacedItem { storage: Storage::INVENTORY, slot: Slot(40), item }
}

#[tokio::test]
async fn every_field_comes_back_and_a_repeat_changes_nothing() {
    let mut f = Fixture::new().await;
    let mut ann = f.ann.clone();
    let character = &mut ann.character;
    (character.class, character.level, character.experience, character.points) =
        (ClassId(6), 400, 3_822_148_080, 7);
    (character.attributes, character.zen, character.keys) = ([1, 2, 3, 4, 65535], Zen::MAX, vec![0, 255, 9]);
    character.skills = vec![SkillId(41), SkillId(268)];
    (character.sentence, character.fruit_points, character.best_level) =
        (std::time::Duration::from_millis(7_199_001), [21, 22], 399);
    character.quests = devias_world::QuestLog {
        done: vec![QuestId(0), QuestId(4)],
        begun: Some(QuestId(5)),
        kills: vec![20, 0, 3],
    };
    character.vitals = devias_protocol::Vitals { health: 11, mana: 12, shield: 13, ability: 14 };
    (character.map.0, character.tile.x, character.tile.y, character.facing) =
        (51, 8, 250, devias_protocol::Direction::new(6));
    ann.items.push(in_bag(sword(1)));
    let owner = Owner::Character(ann.character.account, ann.character.id);
    let state = StateRecord { owner, key: "test.state".into(), version: 2, json: "{}".into() };
    let banked = PlacedItem { storage: Storage::VAULT, ..in_bag(sword(3)) };
    let checkpoint = Checkpoint {
        characters: vec![ann.character.clone()],
        items_placed: vec![
            (Holder::Character(ann.character.id), in_bag(sword(1))),
            (Holder::Vault(ann.character.account), banked),
        ],
        vault_zen: vec![(ann.character.account, Zen(8))],
        deliveries: vec![f.delivery(2, Some("prize"), DeliveryState::Due)],
        states: vec![state.clone()],
        ..f.checkpoint(1)
    };
    let expected = AccountRecord {
        name: Name::new("ann").unwrap(),
        balances: Vec::new(),
        characters: vec![ann],
        vault: VaultRecord { zen: Zen(8), items: vec![banked] },
        deliveries: checkpoint.deliveries.clone(),
        states: vec![state],
    };
    for _ in 0..2 {
        assert_eq!(f.store.write_checkpoint(&checkpoint).await.unwrap(), []);
        assert_eq!(f.anns_account().await, expected);
    }
}

#[tokio::test]
async fn an_item_in_two_places_fails_the_whole_checkpoint() {
    let mut f = Fixture::new().await;
    let (mut richer, bobs_axe) = (f.ann.character.clone(), f.bob.items[0].item);
    richer.zen = Zen(99);
    let mut checkpoint = Checkpoint {
        items_placed: vec![(Holder::Character(richer.id), in_bag(bobs_axe))],
        characters: vec![richer],
        ..f.checkpoint(1)
    };
    assert!(matches!(f.store.write_checkpoint(&checkpoint).await, Err(WriteError::Inconsistent(_))));
    assert_eq!(f.anns_account().await.characters, [f.ann.clone()]);

    checkpoint.items_removed.push((Holder::Character(f.bob.character.id), bobs_axe.id));
    f.store.write_checkpoint(&checkpoint).await.unwrap();
    assert_eq!(f.anns_account().await.characters[0].items.last(), Some(&in_bag(bobs_axe)));
}

#[tokio::test]
async fn a_delivery_key_is_used_once_even_after_it_has_landed() {
    let mut f = Fixture::new().await;
    let mut first = f.delivery(1, Some("prize"), DeliveryState::Due);
    let twice = Checkpoint {
        deliveries: vec![first.clone(), f.delivery(2, Some("prize"), DeliveryState::Due)],
        ..f.checkpoint(1)
    };
    assert_eq!(f.store.write_checkpoint(&twice).await.unwrap(), [DeliveryId(2)]);
    (first.state, first.goods) = (DeliveryState::Closed, Goods::default());
    let again = Checkpoint {
        deliveries: vec![first, f.delivery(3, Some("prize"), DeliveryState::Due)],
        ..f.checkpoint(2)
    };
    assert_eq!(f.store.write_checkpoint(&again).await.unwrap(), [DeliveryId(3)]);
    assert_eq!(f.anns_account().await.deliveries, []);
}

#[tokio::test]
async fn a_new_run_releases_escrows_and_shuts_the_old_run_out() {
    let mut f = Fixture::new().await;
    let staked =
        Checkpoint { deliveries: vec![f.delivery(1, None, DeliveryState::Escrow)], ..f.checkpoint(1) };
    f.store.write_checkpoint(&staked).await.unwrap();
    assert_eq!(f.anns_account().await.deliveries, []);

    assert!(f.store.begin_run().await.unwrap().number > f.run);
    assert_eq!(f.anns_account().await.deliveries, [f.delivery(1, None, DeliveryState::Due)]);
    let late = f.checkpoint(2);
    assert!(matches!(f.store.write_checkpoint(&late).await, Err(WriteError::Superseded)));
}

#[tokio::test]
async fn a_name_is_free_only_after_its_character_is_deleted() {
    let mut f = Fixture::new().await;
    let mut rival = f.bob.clone();
    (rival.character.id.0, rival.character.slot, rival.character.name) = (7, 1, Name::new("ANN").unwrap());
    rival.items.clear();
    assert!(!f.store.create_character(&rival).await.unwrap());

    let owner = Owner::Character(f.ann.character.account, f.ann.character.id);
    let ranked = Checkpoint {
        states: vec![StateRecord { owner, key: "rank".into(), version: 1, json: "1".into() }],
        ..f.checkpoint(1)
    };
    let deleted = Checkpoint { deleted_characters: vec![f.ann.character.id], ..f.checkpoint(2) };
    for checkpoint in [ranked, deleted] {
        f.store.write_checkpoint(&checkpoint).await.unwrap();
    }
    assert_eq!(
        f.anns_account().await,
        AccountRecord { name: Name::new("ann").unwrap(), ..AccountRecord::default() }
    );
    // An account without a character would keep its own name.
    let mut next = CharacterRecord { items: Vec::new(), ..f.ann.clone() };
    next.character.name = Name::new("Anna").unwrap();
    assert!(f.store.create_character(&next).await.unwrap());
    assert!(f.store.create_character(&rival).await.unwrap());
}

#[tokio::test]
async fn a_ban_in_a_checkpoint_is_for_its_account_alone() {
    let mut fixture = Fixture::new().await;
    let checkpoint = Checkpoint { banned: vec![fixture.bob.character.account], ..fixture.checkpoint(1) };
    fixture.store.write_checkpoint(&checkpoint).await.unwrap();
    let accounts = fixture.store.accounts().await.unwrap();
    let banned = accounts.iter().filter(|(account, _)| account.banned).map(|(account, _)| &account.name);
    assert_eq!(banned.collect::<Vec<_>>(), ["bob"]);
}

#[tokio::test]
async fn purses_come_back_with_their_owners_and_a_settled_table_leaves_only_its_ledger() {
    let mut f = Fixture::new().await;
    let (ann, table) = (Purse::Account(AccountId(1)), Purse::Table(devias_world::mini_games::TableId(1)));
    let balance = |purse, amount| Balance { purse, currency: "Shells".into(), amount };
    let (at, reason) = (jiff::Timestamp::UNIX_EPOCH, "'); DROP TABLE ledger;--".to_owned());
    let movement = |id, from, to| Movement {
        id,
        at,
        currency: "Shells".into(),
        from,
        to,
        amount: 5,
        reason: reason.clone(),
    };
    let first = Checkpoint {
        balances: vec![balance(ann, Currency::MOST), balance(table, 5)],
        movements: vec![movement(1, ann, table), movement(2, Purse::Mint, Purse::House)],
        states: vec![StateRecord {
            owner: Owner::Channel,
            key: "game/1".into(),
            version: 1,
            json: "{}".into(),
        }],
        ..f.checkpoint(1)
    };
    for _ in 0..2 {
        f.store.write_checkpoint(&first).await.unwrap();
    }
    let run = f.store.begin_run().await.unwrap();
    assert_eq!((&f.anns_account().await.balances[..], &run.balances[..]), first.balances.split_at(1));
    f.run = run.number;
    let second = Checkpoint {
        balances: vec![balance(table, 0)],
        movements: vec![movement(3, table, ann)],
        deleted_states: vec!["game/1".into()],
        ..f.checkpoint(1)
    };
    f.store.write_checkpoint(&second).await.unwrap();
    let run = f.store.begin_run().await.unwrap();
    assert_eq!((run.states, run.balances), (Vec::new(), Vec::new()));
    assert_eq!(
        f.store.latest_movements(AccountId(1), 9).await.unwrap(),
        [movement(3, table, ann), movement(1, ann, table)]
    );
}

#[tokio::test]
async fn no_character_takes_the_name_of_someone_who_plays_in_the_browser() {
    let mut f = Fixture::new().await;
    let name = Name::new("Webby").unwrap();
    let account = NewAccount { name, password_hash: String::new(), role: Role::Player, character: None };
    f.store.create_accounts(vec![account]).await.unwrap();
    let mut record = CharacterRecord { items: Vec::new(), ..f.ann.clone() };
    (record.character.id.0, record.character.slot, record.character.name) = (7, 1, name);
    assert!(!f.store.create_character(&record).await.unwrap());
    record.character.account = AccountId(3);
    assert!(f.store.create_character(&record).await.unwrap());
}
