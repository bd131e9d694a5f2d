//! Writing the accounts of another server, all in one transaction and with their ledger lines.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use devias_protocol::{Name, Pin, Zen};
use devias_world::helper::SavedHelperSettings;
use devias_world::host::{
    AdminAction, Cause, ChannelId, CharacterRecord, Delivery, DeliveryId, DeliveryState, Goods, Holder,
    Payment, Place, Reason, Sanction, SanctionKind, Score, Serials, VaultRecord, importing,
};
use devias_world::items::{Item, PlacedItem};
use devias_world::personal_stores::StorePrices;
use devias_world::saving::{Owner, Recipient};
use devias_world::{AccountId, CharacterId, ItemId, Language, Ranking, Role, text};
use futures_util::TryStreamExt;
use jiff::Timestamp;

use super::economy::Flows;
use super::social::guilds::importing::{self as guilds, GuildPlan};
use super::sql::{Db, query};
use super::{
    Store, Transaction, accounts, characters, deliveries, display_names, item_ledger, items, languages,
    ledger, rankings, sanctions, states, vault_pins, vaults,
};

/// The ranking of the resets plugin.
const MOST_RESETS: Ranking = Ranking("resets");
/// What is imported belongs to no channel. Nothing reads the channel of a due delivery or of a character's state.
const NO_CHANNEL: ChannelId = ChannelId(0);
/// A delivery is written anew whenever a part of it arrives, so it should be small.
const ITEMS_IN_DELIVERY: usize = 64;

/// An account of another server, in our terms.
pub struct ImportedAccount {
    pub source_id: String,
    pub name: Name,
    pub password_hash: String,
    pub role: Role,
    pub is_banned: bool,
    pub muted_until: Option<Timestamp>,
    pub language: Option<Language>,
    pub characters: Vec<ImportedCharacter>,
    pub vault: VaultRecord,
    pub vault_pin: Option<Pin>,
    /// The pages of the vault after its first.
    pub vault_extensions: u8,
    /// The vault's items that found no room in it. They become deliveries.
    pub without_room: Vec<Item>,
    pub leftovers: Vec<Leftover>,
}

/// A character of another server, in our terms.
pub struct ImportedCharacter {
    pub source_id: String,
    /// Its `account` is filled in by the store.
    pub record: CharacterRecord,
    pub resets: u16,
    /// The prices of the items in its personal store.
    pub store_prices: StorePrices,
    pub helper_settings: SavedHelperSettings,
    pub bag_extensions: u8,
    /// The items that found no room in the bag. They become deliveries.
    pub without_room: Vec<Item>,
}

/// Something that cannot be carried yet, and is kept for a later release.
pub struct Leftover {
    pub character: Option<CharacterId>,
    pub item: Option<ItemId>,
    pub topic: &'static str,
    pub json: String,
}

/// What an import must not repeat. The names are in lower case.
#[derive(Default)]
pub struct Taken {
    pub logins: HashSet<String>,
    /// The names of characters, and all other names that a new character cannot have.
    pub characters: HashSet<String>,
    pub guilds: HashSet<String>,
    /// The ids that accounts from earlier imports had on their old servers.
    pub source_ids: HashSet<String>,
}

/// An import under way. Dropping it undoes all of it.
pub struct Import<'s> {
    db: Transaction<'s>,
    at: Timestamp,
    /// This and `flows` are written once, at the end. PostgreSQL gets slower with each change of the same row in one
    /// transaction.
    last_account: i64,
    flows: Flows,
    _no_server: Option<File>,
}

async fn names(db: &mut Db, sql: &'static str) -> sqlx::Result<HashSet<String>> {
    query(sql).stream(db).and_then(|row| std::future::ready(row.text("name"))).try_collect().await
}

impl Store {
    /// Returns the names and ids that an import must not use.
    pub async fn taken_names(&mut self) -> sqlx::Result<Taken> {
        let mut db = self.read().await?;
        let characters = "SELECT lower(name) AS name FROM characters
            UNION ALL SELECT lower(display_name) FROM accounts WHERE display_name IS NOT NULL";
        let source_ids = "SELECT source_id AS name FROM imported WHERE character_id IS NULL";
        let mut taken = Taken {
            logins: names(&mut db, "SELECT name FROM accounts").await?,
            characters: names(&mut db, characters).await?,
            guilds: guilds::taken_names(&mut db).await?,
            source_ids: names(&mut db, source_ids).await?,
        };
        // A deleted character's name may not be free yet. No account has the id 0.
        for deleted in names(&mut db, "SELECT lower(name) AS name FROM deleted_names").await? {
            if let Some(name) = Name::new(&deleted)
                && !display_names::allow_character(&mut db, AccountId(0), name).await?
            {
                taken.characters.insert(deleted);
            }
        }
        db.commit().await.map(|()| taken)
    }

    /// Backs the database up into `backups`, so that the import can be taken back, and returns that file too. Fails if
    /// a server is running, since it could not save while the import holds its locks.
    pub async fn begin_import(&mut self, backups: &Path) -> Result<(Import<'_>, PathBuf)> {
        let no_server = self.require_no_server().await?;
        let backup = self.back_up_into(backups, "before-import").await?;
        let mut db = self.write().await?;
        db.take_time().await?;
        // This makes a server that is starting wait.
        let lock = query("UPDATE counters SET last_run = last_run RETURNING last_account");
        let last_account = lock.fetch_one(&mut db).await?.number("last_account")?;
        if db.is_postgres() {
            // A plan that is made while a table is tiny would go on reading all of it for each row that is added.
            db.run_script("SET LOCAL enable_seqscan = off").await?;
        }
        let import =
            Import { db, at: Timestamp::now(), last_account, flows: Flows::default(), _no_server: no_server };
        Ok((import, backup))
    }
}

impl Import<'_> {
    /// Writes one account with all that it has.
    pub async fn add(&mut self, account: ImportedAccount, serials: &mut Serials) -> Result<()> {
        let name = account.name;
        self.write_account(account, serials).await.with_context(|| format!("cannot write the account {name}"))
    }

    /// Writes the guilds. All their members must have been added.
    pub async fn add_guilds(&mut self, plan: GuildPlan) -> Result<()> {
        plan.write(&mut self.db).await
    }

    /// Makes all that was added permanent, together with a line in the admins' log.
    pub async fn commit(mut self, action: &AdminAction) -> sqlx::Result<()> {
        super::social::messenger::adopt_leftovers(&mut self.db).await?;
        super::imported_quests::adopt_leftovers(&mut self.db).await?;
        query("UPDATE counters SET last_account = $1").bind(self.last_account).execute(&mut self.db).await?;
        self.flows.write(&mut self.db, NO_CHANNEL.0, self.at).await?;
        self.db.commit_as(action).await
    }

    async fn write_account(&mut self, account: ImportedAccount, serials: &mut Serials) -> Result<()> {
        self.last_account += 1;
        let id = AccountId(self.last_account);
        accounts::insert_row(&mut self.db, id, account.name, &account.password_hash, account.role).await?;
        self.remember(&account.source_id, id, None).await?;
        if account.is_banned {
            accounts::set_banned(&mut self.db, id, true).await?;
        }
        if account.muted_until.is_some() {
            let mute = Sanction { until: account.muted_until, reason: String::new() };
            sanctions::set(&mut self.db, id, SanctionKind::Mute, Some(&mute)).await?;
        }
        if let Some(language) = account.language {
            languages::write(&mut self.db, id, language).await?;
        }
        for character in account.characters {
            self.write_character(id, character, serials).await?;
        }
        if let Some(pin) = account.vault_pin {
            vault_pins::insert(&mut self.db, id, pin).await?;
        }
        self.write_extensions(Owner::Account(id), account.vault_extensions).await?;
        vaults::set_zen(&mut self.db, id, account.vault.zen).await?;
        self.book_zen(Place::Vault(id), account.vault.zen, serials).await?;
        self.write_items(Holder::Vault(id), &account.vault.items).await?;
        self.deliver(Recipient { account: id, character: None }, &account.without_room, serials).await?;
        Ok(self.write_leftovers(id, &account.leftovers, serials).await?)
    }

    async fn write_character(
        &mut self,
        account: AccountId,
        imported: ImportedCharacter,
        serials: &mut Serials,
    ) -> Result<()> {
        let CharacterRecord { mut character, items } = imported.record;
        character.account = account;
        let id = character.id;
        let name = character.name;
        let is_free = display_names::allow_character(&mut self.db, account, name).await?;
        ensure!(is_free, "another account or a deleted character has the name {name}");
        characters::insert_row(&mut self.db, &character).await?;
        self.remember(&imported.source_id, account, Some(id)).await?;
        self.book_zen(Place::Character(id), character.zen, serials).await?;
        self.write_items(Holder::Character(id), &items).await?;
        self.deliver(Recipient { account, character: Some(id) }, &imported.without_room, serials).await?;
        self.write_extensions(Owner::Character(account, id), imported.bag_extensions).await?;
        if !imported.store_prices.0.is_empty() {
            states::write(&mut self.db, NO_CHANNEL, &imported.store_prices.to_record(&character)).await?;
        }
        if imported.helper_settings.0.is_some() {
            states::write(&mut self.db, NO_CHANNEL, &imported.helper_settings.to_record(&character)).await?;
        }
        if imported.resets > 0 {
            let owner = Owner::Character(account, id);
            states::write(&mut self.db, NO_CHANNEL, &importing::saved_resets(owner, imported.resets)).await?;
            let score = Score { ranking: MOST_RESETS, owner, name, value: imported.resets.into() };
            rankings::write(&mut self.db, &score).await?;
        }
        Ok(())
    }

    async fn write_extensions(&mut self, owner: Owner, count: u8) -> sqlx::Result<()> {
        if count == 0 {
            return Ok(());
        }
        states::write(&mut self.db, NO_CHANNEL, &importing::saved_extensions(owner, count)).await
    }

    async fn remember(
        &mut self,
        source_id: &str,
        account: AccountId,
        character: Option<CharacterId>,
    ) -> sqlx::Result<()> {
        let insert = query("INSERT INTO imported (source_id, account, character_id) VALUES ($1, $2, $3)");
        let insert = insert.bind(source_id).bind(account.0).bind(character.map(|id| id.0));
        insert.execute(&mut self.db).await.map(drop)
    }

    async fn book_zen(&mut self, to: Place, zen: Zen, serials: &mut Serials) -> sqlx::Result<()> {
        if zen == Zen(0) {
            return Ok(());
        }
        let reason = Reason::Import.as_str();
        let payment = Payment { id: serials.issue(), from: Place::Mint, to, amount: zen.0.into(), reason };
        ledger::write_lines(&mut self.db, self.at, vec![(payment, &Cause::default())], &mut self.flows).await
    }

    async fn book_items(&mut self, to: Place, items: &[Item]) -> sqlx::Result<()> {
        item_ledger::write_imported(&mut self.db, self.at, to, items, &mut self.flows).await
    }

    async fn write_items(&mut self, holder: Holder, items: &[PlacedItem]) -> sqlx::Result<()> {
        let owned: Vec<_> = items.iter().map(|placed| (holder, *placed)).collect();
        items::insert_owned(&mut self.db, &owned).await?;
        let items: Vec<_> = items.iter().map(|placed| placed.item).collect();
        self.book_items(holder.into(), &items).await
    }

    async fn deliver(&mut self, to: Recipient, items: &[Item], serials: &mut Serials) -> sqlx::Result<()> {
        for items in items.chunks(ITEMS_IN_DELIVERY) {
            let delivery = Delivery {
                id: DeliveryId(serials.issue()),
                to,
                key: None,
                note: text!("core.from_old_server"),
                goods: Goods { zen: Zen(0), items: items.to_vec() },
                state: DeliveryState::Due,
            };
            deliveries::write(&mut self.db, NO_CHANNEL, &delivery).await?;
            self.book_items(Place::Delivery(delivery.id), items).await?;
        }
        Ok(())
    }

    async fn write_leftovers(
        &mut self,
        account: AccountId,
        leftovers: &[Leftover],
        serials: &mut Serials,
    ) -> sqlx::Result<()> {
        let row = |leftover: &Leftover| {
            vec![
                serials.issue().into(),
                account.0.into(),
                leftover.character.map(|id| id.0).into(),
                leftover.item.map(|id| id.0).into(),
                leftover.topic.into(),
                leftover.json.as_str().into(),
            ]
        };
        let head = "INSERT INTO import_leftovers (id, account, character_id, item, topic, json)";
        self.db.insert_rows(head, leftovers.iter().map(row).collect(), "").await
    }
}
