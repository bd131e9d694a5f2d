//! The database: SQLite or PostgreSQL, with one schema and one set of statements.

mod account_orders;
mod accounts;
mod address_bans;
mod admin_log;
mod api_deliveries;
mod api_lookups;
mod api_tokens;
mod audit;
mod backup;
mod calendars;
mod characters;
mod checkpoints;
mod claims;
mod deleted_characters;
mod deliveries;
mod display_names;
mod economy;
mod errors;
mod gens;
pub mod history;
mod holds;
mod home_files;
mod imported_quests;
mod imports;
mod item_ledger;
mod item_moves;
mod item_options;
mod items;
mod languages;
mod leases;
mod ledger;
mod location;
mod login_names;
mod logins;
mod mastery;
mod notifications;
mod occasions;
mod personal_stores;
mod purses;
mod rankings;
mod recalls;
mod roles;
mod sanctions;
mod schema;
mod scratch;
mod server_state;
mod social;
mod sql;
mod statements;
mod states;
#[cfg(test)]
mod tests;
mod tls;
pub mod undo;
mod vault_pins;
mod vaults;
mod web_sessions;

use std::ops::{Deref, DerefMut};

pub use accounts::{Account, NewAccount, ROLE_NAMES, parse_account_name};

pub use address_bans::{AddressBan, MOST_ADDRESS_BANS};
pub use api_deliveries::{DeliveryKey, MOST_ITEMS_WAITING, MOST_WAITING, Parcel, Receipt, Sent};
pub use api_tokens::{ApiToken, Scope};
pub use audit::ItemStep;
pub use calendars::Calendar;
pub use deleted_characters::DeletedCharacter;
use devias_world::host::RunNumber;

pub use errors::WriteError;

use errors::is_duplicate;
pub use home_files::HomeFiles;
pub use imports::{Import, ImportedAccount, ImportedCharacter, Leftover, Taken};
pub use leases::{ChannelStore, Lease, Listing, Terms};
pub use location::Location;
pub use logins::{AddressUse, Login, LoginPlace};
pub use notifications::{Listener, Notifications, Notifier};
pub use personal_stores::{ListedStore, PageWanted, PastSale, PricedItem, WantedKind, WantedOptions};
pub use roles::parse_role;
pub use sanctions::describe_sanction;
pub use schema::Opening;
pub use scratch::ScratchDatabase;
pub use social::guilds::importing::{GuildPlan, OldGuilds, OldMembership};
pub use social::guilds::listing::{ListedGuild, RosterLine};
pub use social::messenger::{Correspondence, FiledLetter};
use sql::{Db, Query, Row, in_time, query};
pub use statements::{Statement, StatementLine};
pub use web_sessions::{SessionOrigin, WebSession};

pub struct Store {
    location: Location,
    identity: u64,
    /// `None` until it is needed, and after a failure.
    db: Option<Db>,
}

/// It owns the connection, so that giving up at any point closes that and with it rolls everything back.
struct Transaction<'s> {
    db: Db,
    home: &'s mut Option<Db>,
}

impl Transaction<'_> {
    async fn commit(self) -> sqlx::Result<()> {
        self.end("COMMIT").await
    }

    async fn roll_back(self) -> sqlx::Result<()> {
        self.end("ROLLBACK").await
    }

    async fn end(mut self, how: &'static str) -> sqlx::Result<()> {
        in_time(self.db.run_script(how)).await?;
        *self.home = Some(self.db);
        Ok(())
    }

    /// For work that reads everything, and pauses between statements for as long as it needs.
    async fn take_time(&mut self) -> sqlx::Result<()> {
        if self.is_postgres() {
            self.run_script("SET LOCAL idle_in_transaction_session_timeout = 0").await
        } else {
            Ok(())
        }
    }
}

impl Deref for Transaction<'_> {
    type Target = Db;

    fn deref(&self) -> &Db {
        &self.db
    }
}

impl DerefMut for Transaction<'_> {
    fn deref_mut(&mut self) -> &mut Db {
        &mut self.db
    }
}

impl Store {
    async fn connect(location: &Location, may_create: bool) -> sqlx::Result<Store> {
        let db = location.connect(may_create).await?;
        Ok(Store { location: location.clone(), identity: location.identity()?, db: Some(db) })
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The same database, on a connection of its own.
    pub fn another(&self) -> Store {
        Store { location: self.location.clone(), identity: self.identity, db: None }
    }

    /// Lets SQLite fold its log into the main file.
    pub async fn close(self) -> sqlx::Result<()> {
        if let Some(db) = self.db { db.close().await } else { Ok(()) }
    }

    async fn begin(&mut self, how: &'static str) -> sqlx::Result<Transaction<'_>> {
        // SQLite would go on writing to a file that has been deleted, and players would be told that all is safe.
        if self.location.identity()? != self.identity {
            return Err(std::io::Error::other(format!(
                "{} has been replaced by another file",
                self.location
            ))
            .into());
        }
        if let Some(mut db) = self.db.take() {
            match in_time(db.run_script(how)).await {
                Ok(()) => return Ok(Transaction { db, home: &mut self.db }),
                // Most likely the server has restarted since.
                Err(_) if db.is_postgres() => {}
                Err(error) => return Err(error),
            }
        }
        let mut db = self.location.connect(false).await?;
        in_time(db.run_script(how)).await?;
        Ok(Transaction { db, home: &mut self.db })
    }

    /// SQLite takes its write lock at once, so that another writer means a wait and not an error.
    async fn write(&mut self) -> sqlx::Result<Transaction<'_>> {
        self.begin(if self.location.is_shared() {
            "BEGIN ISOLATION LEVEL READ COMMITTED"
        } else {
            "BEGIN IMMEDIATE"
        })
        .await
    }

    /// Sees one moment, and holds no writer up.
    async fn read(&mut self) -> sqlx::Result<Transaction<'_>> {
        self.begin(if self.location.is_shared() {
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        } else {
            "BEGIN"
        })
        .await
    }

    async fn fetch(&mut self, query: Query) -> sqlx::Result<Vec<Row>> {
        let mut db = self.read().await?;
        let rows = query.fetch_all(&mut db).await?;
        db.commit().await.map(|()| rows)
    }

    async fn change(&mut self, query: Query) -> sqlx::Result<Vec<Row>> {
        let mut db = self.write().await?;
        let rows = query.fetch_all(&mut db).await?;
        db.commit().await.map(|()| rows)
    }

    /// A number that nobody else has had, from which to make ids.
    pub async fn claim_run(&mut self) -> sqlx::Result<RunNumber> {
        let mut db = self.write().await?;
        let run = next_run(&mut db).await?;
        db.commit().await.map(|()| run)
    }
}

async fn next_run(db: &mut Db) -> sqlx::Result<RunNumber> {
    let row = query("UPDATE counters SET last_run = last_run + 1 RETURNING last_run").fetch_one(db).await?;
    row.number("last_run").map(RunNumber)
}
