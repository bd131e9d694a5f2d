//! One suite for both databases.

/// Runs each of these functions as a test on SQLite, and as another on PostgreSQL.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn sqlite() {
                $test(Fixture::new(None).await).await;
            }

            #[tokio::test]
            async fn postgres() {
                let Some(database) = TestDatabase::new() else { return };
                $test(Fixture::new(Some(database)).await).await;
            }
        }
    )*};
}

mod api;
mod audit;
mod backups;
mod channels;
mod checkpoints;
mod failures;
mod gens;
mod guilds;
mod history;
mod item_moves;
mod messenger;
mod moderation;
mod names;
mod occasions;
mod postgres;
mod server_state;
mod sign_ins;
mod undo;
mod upgrades;
mod vault_pins;

use std::sync::LazyLock;
use std::time::Duration;

use devias_protocol::{Ancient, ClassId, Harmony, ItemKind, Name, Slot, Sockets, Storage, Zen};
use devias_world::host::{ChannelId, CharacterRecord, DeliveryId, *};
use devias_world::items::{Item, ItemState, PlacedItem};
use devias_world::saving::*;
use devias_world::{AccountId, Game, GameSource, ItemId, Role};
use jiff::Timestamp;
use postgres::TestDatabase;

use super::*;

const ANN: AccountId = AccountId(1);
const BOB: AccountId = AccountId(2);
const CREATE: Opening = Opening { if_missing: None, backups: None };

static GAME: LazyLock<Game> = LazyLock::new(|| {
    GameSource {
        files: crate::built_in::built_in_files(),
        plugins: crate::built_in::plugins(),
        ..GameSource::default()
    }
    .load()
    .unwrap()
});

struct Fixture {
    folder: tempfile::TempDir,
    store: Store,
    /// Channel 1, which holds both accounts.
    channel: ChannelStore,
    /// Two knights, each on an account of its own.
    ann: CharacterRecord,
    bob: CharacterRecord,
    _database: Option<TestDatabase>,
}

fn terms(channel: u8) -> Terms {
    let listing = Listing {
        channel: ChannelId(channel),
        players: 0,
        max_players: 50,
        host: None,
        port: 55900,
        site: None,
    };
    let calendar = Calendar { zone: jiff::tz::TimeZone::UTC, is_rehearsal: false };
    Terms { listing, calendar, lease: Duration::from_secs(600), precious: [ItemKind::new(14, 13)].into() }
}

fn location(database: Option<&TestDatabase>, folder: &tempfile::TempDir, file: &str) -> Location {
    Location::parse(database.map_or(file, |database| &database.url), folder.path()).unwrap()
}

impl ChannelStore {
    fn checkpoint(&self, number: i64) -> Checkpoint {
        Checkpoint { run: self.run, number: CheckpointNumber(number), ..Checkpoint::default() }
    }

    /// Returns the deliveries that were left out.
    async fn save(&mut self, checkpoint: &Checkpoint) -> Vec<DeliveryId> {
        let StoreReply::Saved { repeated, .. } = self.write_checkpoint(checkpoint).await.unwrap() else {
            unreachable!()
        };
        repeated
    }
}

impl Store {
    async fn edit(&mut self, sql: &str) {
        let mut db = self.write().await.unwrap();
        db.run_script(sql).await.unwrap();
        db.commit().await.unwrap();
    }

    async fn count(&mut self, rows: &str) -> usize {
        self.fetch(query(format!("SELECT * FROM {rows}"))).await.unwrap().len()
    }

    async fn record_of(&mut self, account: AccountId) -> AccountRecord {
        let mut db = self.read().await.unwrap();
        let record = holds::load_possessions(&mut db, account).await.unwrap();
        db.commit().await.unwrap();
        record
    }

    async fn faults(&mut self) -> String {
        self.audit().await.unwrap().faults.join("\n")
    }
}

impl Fixture {
    async fn new(database: Option<TestDatabase>) -> Fixture {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(&location(database.as_ref(), &folder, "test.db"), CREATE).await.unwrap();
        let (mut channel, run) = store.another().take_channel(terms(1)).await.unwrap();
        let mut serials = Serials::new(run.number);
        let knight = GAME.data.classes.get(ClassId(4)).unwrap();
        let [ann, bob] = [(ANN, "Ann"), (BOB, "Bob")].map(|(id, name)| {
            CharacterRecord::new(&GAME.data, &mut serials, id, 0, Name::new(name).unwrap(), knight)
        });
        let account = |record: &CharacterRecord| NewAccount {
            name: record.character.name,
            password_hash: String::new(),
            role: Role::Player,
            character: Some(record.clone()),
        };
        store.create_accounts(vec![account(&ann), account(&bob)]).await.unwrap();
        for account in [ANN, BOB] {
            channel.take_account(account).await.unwrap().unwrap();
        }
        Fixture { folder, store, channel, ann, bob, _database: database }
    }

    async fn start(&self, channel: u8) -> ChannelStore {
        self.store.another().take_channel(terms(channel)).await.unwrap().0
    }

    fn checkpoint(&self, number: i64) -> Checkpoint {
        self.channel.checkpoint(number)
    }

    async fn anns_account(&mut self) -> AccountRecord {
        self.store.record_of(ANN).await
    }

    /// Ann finds sword 1, sword 2 and 900 Zen on day 1, and gives Bob the first sword and 300 Zen on day 2. She also has
    /// 70 Shells, and a delivery with sword 3 waits for her.
    async fn play_two_days(&mut self) {
        let mut ann = self.ann.character.clone();
        let mut bob = self.bob.character.clone();
        let hers = Holder::Character(ann.id);
        let his = Holder::Character(bob.id);
        let pay = |id, from, to, amount| Payment { id, from, to, amount, reason: "test" };
        let currency = "Shells".to_owned();
        let to = Purse::Account(ANN);
        ann.zen.0 += 900;
        let first = Checkpoint {
            at: day(1),
            characters: vec![ann.clone()],
            items_placed: vec![
                (hers, in_bag(sword(1))),
                (hers, PlacedItem { slot: Slot(50), ..in_bag(sword(2)) }),
            ],
            deliveries: vec![self.delivery(3, Some("prize"), DeliveryState::Due)],
            payments: vec![
                pay(1, Place::Mint, hers.into(), 900),
                pay(2, Place::Mint, Place::Delivery(DeliveryId(3)), 5),
            ],
            balances: vec![Balance { purse: to, currency: currency.clone(), amount: 70 }],
            movements: vec![Movement {
                id: 3,
                at: day(1),
                currency,
                from: Purse::Mint,
                to,
                amount: 70,
                reason: "gift".into(),
            }],
            ..self.checkpoint(1)
        };
        (ann.zen.0, bob.zen.0) = (ann.zen.0 - 300, bob.zen.0 + 300);
        let second = Checkpoint {
            at: day(2),
            characters: vec![ann, bob],
            items_removed: vec![(hers, ItemId(1))],
            items_placed: vec![(his, in_bag(sword(1)))],
            payments: vec![pay(4, hers.into(), his.into(), 300)],
            ..self.checkpoint(2)
        };
        for checkpoint in [&first, &first, &second] {
            self.channel.save(checkpoint).await;
        }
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
        state: ItemState {
            kind,
            level: 9,
            durability: 77,
            skill: true,
            luck: false,
            option: 3,
            option_kind: 2,
            excellent: 0x21,
            ancient: Some(Ancient { variant: 2, bonus: 1 }),
            harmony: Some(Harmony { option: 10, level: 13 }),
            guardian: true,
            sockets: Sockets::from_bytes(&[0, 0xFE, 249, 66, 0xFE], Some(0)),
            pet_experience: 750_000_000,
        },
    }
}

fn in_bag(item: Item) -> PlacedItem {
    PlacedItem { storage: Storage::INVENTORY, slot: Slot(40), item }
}

/// A game master's ban of this character's account, for good.
fn ban_of(name: &str) -> SanctionRequest {
    SanctionRequest {
        moderator: Default::default(),
        moderator_name: Name::new("Cid").unwrap(),
        moderator_role: Role::GameMaster,
        name: Name::new(name).unwrap(),
        kind: SanctionKind::Ban,
        term: Some(Term::default()),
    }
}

fn day(number: i64) -> Timestamp {
    Timestamp::from_second(number * 86_400).unwrap()
}
