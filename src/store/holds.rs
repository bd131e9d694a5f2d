//! One channel holds an account, and hears what others do that concerns it.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::AccountId;
use devias_world::host::{
    AccountRecord, AccountStatus, ChannelId, DeliveryId, Generation, News, SanctionKind,
};
use devias_world::saving::Owner;
use jiff::Timestamp;

use super::leases::{self, Fence};
use super::sanctions::{self, StoredStatus};
use super::sql::{Db, query};
use super::{
    ChannelStore, Listing, Store, WriteError, account_orders, accounts, characters, claims, deliveries,
    display_names, gens, languages, purses, recalls, server_state, social, states, vault_pins, vaults,
};

pub(super) async fn load_account(db: &mut Db, account: AccountId) -> sqlx::Result<AccountRecord> {
    let generation = accounts::generation(db, account).await?;
    let display_name = display_names::load(db, account).await?;
    let language = languages::load(db, account).await?;
    let orders = account_orders::load_waiting(db, account).await?;
    let status = StoredStatus::load(db, account).await?.for_world();
    let mut possessions = load_possessions(db, account).await?;
    possessions.vault.has_pin = vault_pins::exists(db, account).await?;
    Ok(AccountRecord { generation, display_name, language, status, orders, ..possessions })
}

/// Returns what an account owns, which is the part of its record that every version of the database has.
pub(super) async fn load_possessions(db: &mut Db, account: AccountId) -> sqlx::Result<AccountRecord> {
    Ok(AccountRecord {
        generation: Generation::default(),
        display_name: None,
        language: None,
        status: AccountStatus::default(),
        balances: purses::load_of_account(db, account).await?,
        characters: characters::load(db, account).await?,
        vault: vaults::load(db, account).await?,
        deliveries: deliveries::load_due(db, account).await?,
        orders: Vec::new(),
        states: states::load(db, Owner::Account(account), ChannelId(0)).await?,
    })
}

/// Returns who holds it afterwards.
async fn try_to_hold(db: &mut Db, account: AccountId, channel: ChannelId) -> sqlx::Result<ChannelId> {
    let hold = query(
        "INSERT INTO holds (account, channel) VALUES ($1, $2)
         ON CONFLICT (account) DO UPDATE SET wanted = CAST(holds.channel <> $2 AS INTEGER) RETURNING channel",
    );
    hold.bind(account.0).bind(channel.0).fetch_one(db).await?.number("channel").map(ChannelId)
}

/// Ends the run of the account's holder if its lease has run out.
async fn end_lapsed_holder(db: &mut Db, account: AccountId, fence: &Fence) -> sqlx::Result<()> {
    let lapsed = query(
        "UPDATE channels SET run = 0 WHERE id = (SELECT channel FROM holds WHERE account = $1) AND expires < $2 RETURNING id",
    );
    if let Some(row) = lapsed.bind(account.0).bind(fence.now).fetch_optional(db).await? {
        let channel = ChannelId(row.number("id")?);
        tracing::warn!("channel {} has not renewed its lease, so its accounts are free", channel.0);
        leases::end_run(db, channel).await?;
    }
    Ok(())
}

impl Store {
    /// The running channel that holds the account, if any.
    pub async fn holder_of(&mut self, account: AccountId) -> sqlx::Result<Option<Listing>> {
        let mut db = self.read().await?;
        let holder = query(
            "SELECT channels.* FROM holds JOIN channels ON id = channel WHERE account = $1 AND expires >= $2",
        );
        let row = holder.bind(account.0).bind(leases::clock(&mut db).await?).fetch_optional(&mut db).await?;
        db.commit().await?;
        row.as_ref().map(leases::listing).transpose()
    }
}

impl ChannelStore {
    /// `None` if another channel holds it, which is then asked to let go, or if an admin is about to change it.
    pub async fn take_account(&mut self, account: AccountId) -> Result<Option<AccountRecord>, WriteError> {
        let channel = self.channel();
        let (mut db, _, fence) = self.write().await?;
        if !fence.is_patient {
            end_lapsed_holder(&mut db, account, &fence).await?;
        }
        let is_ours = !recalls::is_recalled(&mut db, account).await?
            && try_to_hold(&mut db, account, channel).await? == channel;
        // It is read before the record, so that a change between the two is news afterwards.
        let status = StoredStatus::load(&mut db, account).await?;
        let record = if is_ours { Some(load_account(&mut db, account).await?) } else { None };
        db.commit().await?;
        self.known_statuses.insert(account, if is_ours { status } else { StoredStatus::default() });
        match record.as_ref().and_then(|record| record.display_name) {
            Some(name) => self.known_names.insert(account, name),
            None => self.known_names.remove(&account),
        };
        match record.as_ref().and_then(|record| record.language) {
            Some(language) => self.known_languages.insert(account, language),
            None => self.known_languages.remove(&account),
        };
        Ok(record)
    }

    pub async fn release_accounts(&mut self, accounts: &[AccountId]) -> Result<(), WriteError> {
        let channel = self.channel();
        let (mut db, ..) = self.write().await?;
        let rows = accounts.iter().map(|account| vec![account.0.into(), channel.0.into()]).collect();
        let head = "DELETE FROM holds WHERE (account, channel) IN (SELECT column1, column2 FROM (";
        db.with_rows(head, rows, ") AS released)").await?;
        Ok(db.commit().await?)
    }

    /// Reads only what all channels follow alike: the server's state and the social stream. It is cheap enough to call
    /// whenever another channel has changed one of them.
    pub async fn shared_news(&mut self) -> Result<News, WriteError> {
        let channel = self.channel();
        let mut db = self.store.read().await?;
        let server_values = server_state::update_since(&mut db, self.known_change).await?;
        let social = social::update_since(&mut db, channel, self.known_social).await?;
        db.commit().await?;
        self.note_server_update(server_values.as_ref());
        self.note_social_update(social.as_ref());
        Ok(News { server_values, social, ..News::default() })
    }

    /// It looks only at the accounts that the channel holds.
    pub async fn news(&mut self) -> Result<News, WriteError> {
        let channel = self.channel();
        let mut news = News::default();
        let mut due = BTreeSet::new();
        let mut names = BTreeMap::new();
        let mut spoken = BTreeMap::new();
        let mut statuses = BTreeMap::new();
        let mut db = self.store.read().await?;
        let flagged = query(
            "SELECT account, wanted, generation, display_name, language, role,
                 banned, banned_until, banned_reason, muted, muted_until, muted_reason
             FROM holds CROSS JOIN accounts
             WHERE channel = $1 AND id = account
               AND (wanted <> 0 OR banned <> 0 OR muted <> 0 OR role <> 'player' OR generation <> 0
                    OR display_name IS NOT NULL OR language IS NOT NULL)
             ORDER BY account",
        );
        for row in flagged.bind(channel.0).fetch_all(&mut db).await? {
            let account = AccountId(row.number("account")?);
            news.wanted.extend(row.flag("wanted")?.then_some(account));
            let ban =
                sanctions::in_row(&row, SanctionKind::Ban)?.and_then(|ban| ban.left_at(Timestamp::now()));
            news.banned.extend(ban.map(|term| (account, term)));
            statuses.insert(account, StoredStatus::in_row(&row)?);
            names.extend(display_names::in_row(&row)?.map(|name| (account, name)));
            spoken.extend(languages::in_row(&row)?.map(|language| (account, language)));
            if row.flag("generation")? {
                news.generations.push((account, Generation(row.number("generation")?)));
            }
        }
        // SQLite keeps to the order of a CROSS JOIN.
        let waiting = query(
            "SELECT deliveries.* FROM holds CROSS JOIN deliveries
             WHERE holds.channel = $1 AND deliveries.account = holds.account AND state = 'due' ORDER BY id",
        );
        for row in waiting.bind(channel.0).fetch_all(&mut db).await? {
            let id = DeliveryId(row.number("id")?);
            due.insert(id);
            if !self.known_deliveries.contains(&id) {
                match deliveries::read_due(&mut db, &row).await {
                    // One account's damaged row is no reason to stop everyone else.
                    Err(error @ sqlx::Error::Decode(_)) => {
                        tracing::error!("delivery {} cannot be read, and stays where it is: {error}", id.0);
                    }
                    read => news.deliveries.push(read?),
                }
            }
        }
        news.recalled = recalls::of_channel(&mut db, channel).await?;
        news.orders = account_orders::load_for_channel(&mut db, channel).await?;
        news.server_values = server_state::update_since(&mut db, self.known_change).await?;
        news.social = social::update_since(&mut db, channel, self.known_social).await?;
        news.gens = gens::changed_census(&mut db, &self.known_census).await?;
        if claims::count(&mut db).await? != self.known_claims.len() {
            news.claims = claims::load(&mut db).await?;
            news.claims.retain(|claim| !self.known_claims.contains(&claim.key));
        }
        db.commit().await?;
        if !news.wanted.is_empty() {
            let heard =
                query("UPDATE holds SET wanted = 0 WHERE channel = $1 AND wanted <> 0").bind(channel.0);
            let (mut db, ..) = self.write().await?;
            heard.execute(&mut db).await?;
            db.commit().await?;
        }
        for account in BTreeSet::from_iter(names.keys().chain(self.known_names.keys())) {
            if names.get(account) != self.known_names.get(account) {
                news.display_names.push((*account, names.get(account).copied()));
            }
        }
        for (account, language) in &spoken {
            if self.known_languages.get(account) != Some(language) {
                news.languages.push((*account, *language));
            }
        }
        let usual = StoredStatus::default();
        for account in BTreeSet::from_iter(statuses.keys().chain(self.known_statuses.keys())) {
            let status = statuses.get(account).unwrap_or(&usual);
            if status != self.known_statuses.get(account).unwrap_or(&usual) {
                news.statuses.push((*account, status.for_world()));
            }
        }
        self.known_statuses = statuses;
        self.known_languages = spoken;
        self.known_names = names;
        self.known_deliveries = due;
        self.note_server_update(news.server_values.as_ref());
        self.note_social_update(news.social.as_ref());
        self.known_census.note_reading(news.gens.as_ref());
        self.known_claims.extend(news.claims.iter().map(|claim| claim.key.clone()));
        Ok(news)
    }
}
