//! One page of a timeline or a search.
//!
//! A search is split into sources, each of which is one range of one index in the order of time: what left one
//! character, what came to it, the lines of one kind of item, and so on. The newest page of each is read, and those are
//! merged. No statement has to sort more than the lines of one second.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use devias_protocol::ItemKind;
use devias_world::AccountId;
use devias_world::host::Reason;
use jiff::Timestamp;

use super::lines::{Entry, Reader};
use super::subjects::{self, Subject};
use crate::addresses::AddressRange;
use crate::store::sql::{Db, Row, Value, query};
use crate::store::{Store, logins};

/// A search by address covers this many accounts, those that used it last.
pub const MOST_ACCOUNTS: usize = 20;

/// Which sorts of entry a search shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Show {
    #[default]
    Everything,
    /// What a player traded away, dropped, sold, mixed or lost to an admin
    Losses,
    Trades,
    /// Drops, and what was picked up after a player had dropped it
    Drops,
    Loot,
    /// Sales and purchases
    Shops,
    /// Mixes, jewels and bundles
    Mixes,
    Deliveries,
    Vault,
    /// What admins and game masters did
    Admins,
    Zen,
    Logins,
}

/// The lines of one ledger that a search wants.
#[derive(Clone, PartialEq)]
enum Wanted {
    All,
    /// An empty list wants none.
    Reasons(Vec<&'static str>),
}

impl Show {
    /// Returns what it wants of the items' lines, and of those of Zen.
    fn wants(self) -> (Wanted, Wanted) {
        use Reason::*;
        let (of_items, of_zen): (&[Reason], &[&'static str]) = match self {
            Show::Everything => return (Wanted::All, Wanted::All),
            Show::Zen => return (Wanted::Reasons(Vec::new()), Wanted::All),
            Show::Losses => (
                &[Trade, StoreSale, Drop, Sale, Mix, WornOut, Deleted, Undo, Unknown],
                &["trade", "store", "undo"],
            ),
            Show::Trades => (&[Trade, StoreSale], &["trade", "store"]),
            Show::Drops => (&[Drop, PickUp], &[]),
            Show::Loot => (&[Loot], &["loot"]),
            Show::Shops => (&[Sale, Purchase], &["shop"]),
            Show::Mixes => (&[Mix, Jewel, Bundle], &["mix"]),
            Show::Deliveries => (&[Delivery], &["delivery"]),
            Show::Vault => (&[Vault], &["vault"]),
            Show::Admins => (&[Undo, GameMaster], &["undo", "game master"]),
            Show::Logins => (&[], &[]),
        };
        let of_items = of_items.iter().map(|reason| reason.as_str()).collect();
        (Wanted::Reasons(of_items), Wanted::Reasons(of_zen.to_vec()))
    }
}

/// Returns ` AND reason IN (…)`, or nothing if all are wanted.
fn reason_filter(wanted: &Wanted) -> String {
    match wanted {
        Wanted::All => String::new(),
        Wanted::Reasons(words) => format!(" AND reason IN ('{}')", words.join("', '")),
    }
}

/// An entry's place in the order of all entries. The lines of one deal share theirs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    second: i64,
    /// The id of the deal, the item or the line of Zen.
    entry: i64,
    part: i64,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.second, self.entry, self.part)
    }
}

impl FromStr for Cursor {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Cursor> {
        match text.split('.').map(str::parse).collect::<Result<Vec<i64>, _>>().as_deref() {
            Ok(&[second, entry, part]) => Ok(Cursor { second, entry, part }),
            _ => anyhow::bail!("{text:?} is not the place at which an earlier page ended"),
        }
    }
}

/// What to look for. All parts that are given must fit.
#[derive(Debug, Clone, Default)]
pub struct Search {
    pub subject: Option<Subject>,
    /// It stands for the accounts that have logged in from it, at any time.
    pub address: Option<AddressRange>,
    /// With none, any kind fits.
    pub kinds: Vec<ItemKind>,
    pub level: Option<u8>,
    pub show: Show,
    pub since: Option<Timestamp>,
    /// This second itself is left out.
    pub until: Option<Timestamp>,
    pub before: Option<Cursor>,
}

/// One page of entries, the newest first.
#[derive(Debug)]
pub struct Timeline {
    pub entries: Vec<Entry>,
    /// Where the next page begins, if there is one.
    pub older: Option<Cursor>,
    /// Whether more than [`MOST_ACCOUNTS`] have used the address.
    pub leaves_accounts_out: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Items,
    Money,
    Logins,
}

/// One range of one index.
struct Source {
    table: Table,
    /// SQLite has no statistics here, and could take a range of another index that holds everyone's lines.
    index: Option<&'static str>,
    /// Its marks begin at `$5`.
    condition: String,
    values: Vec<Value>,
}

impl Source {
    async fn read(self, db: &mut Db, since: i64, before: Cursor, most: usize) -> sqlx::Result<Vec<Row>> {
        let (table, entry, part) = match self.table {
            Table::Items => {
                ("item_ledger", "coalesce(deal, item)", "CASE WHEN deal IS NULL THEN step ELSE 0 END")
            }
            Table::Money => ("ledger", "coalesce(deal, id)", "CAST(0 AS BIGINT)"),
            Table::Logins => (
                "logins",
                "-account",
                "CAST(CASE place WHEN 'game' THEN 0 WHEN 'site' THEN 1 ELSE 2 END AS BIGINT)",
            ),
        };
        let index = self.index.filter(|_| !db.is_postgres()).map(|name| format!("INDEXED BY {name}"));
        let page = query(format!(
            "SELECT *, {entry} AS entry, {part} AS part FROM {table} {}
             WHERE at >= $1 AND at <= $2 AND (at < $2 OR ({entry}, {part}) < ($3, $4)) AND {}
             ORDER BY at DESC, entry DESC, part DESC LIMIT {most}",
            index.unwrap_or_default(),
            self.condition,
        ));
        page.bind_all([since, before.second, before.entry, before.part])
            .bind_all(self.values)
            .fetch_all(db)
            .await
    }
}

/// Collects a search's sources.
struct Plan<'s> {
    search: &'s Search,
    of_items: Wanted,
    of_zen: Wanted,
    sources: Vec<Source>,
}

impl Plan<'_> {
    fn new(search: &Search) -> Plan<'_> {
        let (of_items, of_zen) = search.show.wants();
        let of_zen = if search.kinds.is_empty() { of_zen } else { Wanted::Reasons(Vec::new()) };
        Plan { search, of_items, of_zen, sources: Vec::new() }
    }

    fn add(&mut self, table: Table, index: &'static str, condition: String, values: Vec<Value>) {
        let wanted = if table == Table::Items { &self.of_items } else { &self.of_zen };
        if *wanted != Wanted::Reasons(Vec::new()) {
            self.sources.push(Source { table, index: Some(index), condition, values });
        }
    }

    fn item_filter(&self) -> String {
        let level = self.search.level.map(|level| format!(" AND level = {level}"));
        reason_filter(&self.of_items) + &level.unwrap_or_default()
    }

    /// Adds the lines of a character or a vault. Their ids never meet, since characters' begin at 2^40.
    fn add_owner(&mut self, id: i64) {
        let mut filter = self.item_filter();
        if !self.search.kinds.is_empty() {
            let number =
                |kind: &ItemKind| (i64::from(kind.group) * 65536 + i64::from(kind.number)).to_string();
            let numbers: Vec<_> = self.search.kinds.iter().map(number).collect();
            filter += &format!(" AND item_group * 65536 + item_number IN ({})", numbers.join(", "));
        }
        let sides = [
            ("from", "item_ledger_from_owners", "ledger_from_owners"),
            ("to", "item_ledger_to_owners", "ledger_to_owners"),
        ];
        for (side, of_items, of_zen) in sides {
            if side == "from" || self.search.show != Show::Losses {
                let owner = format!("{side}_kind IN ('character', 'vault') AND {side}_owner = $5");
                self.add(Table::Items, of_items, format!("{owner}{filter}"), vec![id.into()]);
                self.add(Table::Money, of_zen, owner + &reason_filter(&self.of_zen), vec![id.into()]);
            }
        }
    }

    /// Adds what an account's characters share, apart from the vault: its logins, and plugins' currencies.
    fn add_account(&mut self, account: Option<AccountId>) {
        let Search { show, kinds, address, .. } = self.search;
        if !kinds.is_empty() {
            return;
        }
        if matches!(show, Show::Everything | Show::Logins) {
            let (condition, values) = match (account, address) {
                (Some(account), Some(range)) => {
                    let [first, last] = logins::bounds(*range);
                    ("account = $5 AND address_key BETWEEN $6 AND $7", vec![account.0.into(), first, last])
                }
                (Some(account), None) => ("account = $5", vec![account.0.into()]),
                (None, _) => ("1 = 1", Vec::new()),
            };
            self.sources.push(Source {
                table: Table::Logins,
                index: None,
                condition: condition.into(),
                values,
            });
        }
        if let (Show::Everything, Some(account)) = (show, account) {
            for (side, index) in [("from", "ledger_from_accounts"), ("to", "ledger_to_accounts")] {
                let condition = format!("{side}_kind = 'account' AND {side}_owner = $5");
                self.add(Table::Money, index, condition, vec![account.0.into()]);
            }
        }
    }

    async fn add_whole_account(&mut self, db: &mut Db, account: AccountId) -> sqlx::Result<()> {
        for character in subjects::characters_of(db, account).await? {
            self.add_owner(character.id.0);
        }
        self.add_owner(account.0);
        self.add_account(Some(account));
        Ok(())
    }

    /// Adds the lines of all players.
    fn add_everyone(&mut self) {
        let search = self.search;
        // Version 0.1.0 gave a drop a second line, which says nothing new.
        let said = match search.show {
            Show::Losses => "from_kind IN ('character', 'vault')",
            _ => "from_kind <> 'ground'",
        };
        for kind in &search.kinds {
            let condition = format!("item_group = $5 AND item_number = $6 AND {said}{}", self.item_filter());
            self.add(
                Table::Items,
                "item_ledger_by_kind",
                condition,
                vec![kind.group.into(), kind.number.into()],
            );
        }
        match self.of_items.clone() {
            _ if !search.kinds.is_empty() => return,
            Wanted::All => {
                self.add(Table::Items, "item_ledger_by_age", format!("rolled_up = 0 AND {said}"), Vec::new())
            }
            Wanted::Reasons(reasons) => {
                for reason in reasons {
                    self.add(
                        Table::Items,
                        "item_ledger_by_reason",
                        format!("reason = '{reason}' AND {said}"),
                        Vec::new(),
                    );
                }
            }
        }
        match self.of_zen.clone() {
            Wanted::All => self.add(Table::Money, "ledger_by_age", "currency = 'Zen'".into(), Vec::new()),
            Wanted::Reasons(reasons) => {
                for reason in reasons {
                    let condition = format!("currency = 'Zen' AND reason = '{reason}' AND {said}");
                    self.add(Table::Money, "ledger_by_reason", condition, Vec::new());
                }
            }
        }
        self.add_account(None);
    }
}

/// Returns the accounts that have logged in from these addresses, one more than are searched.
async fn accounts_at(
    db: &mut Db,
    range: AddressRange,
    only: Option<AccountId>,
) -> sqlx::Result<Vec<AccountId>> {
    let accounts = query(format!(
        "SELECT account FROM logins WHERE address_key BETWEEN $1 AND $2 {}
         GROUP BY account ORDER BY max(at) DESC LIMIT {}",
        if only.is_some() { "AND account = $3" } else { "" },
        MOST_ACCOUNTS + 1
    ));
    let rows = accounts.bind_all(logins::bounds(range)).bind_all(only.map(|id| id.0)).fetch_all(db).await?;
    rows.iter().map(|row| row.number("account").map(AccountId)).collect()
}

impl Store {
    /// Returns at most `most` entries. A page has fewer if several of its lines belong to one deal.
    pub async fn search(&mut self, search: &Search, most: u16) -> sqlx::Result<Timeline> {
        let mut db = self.read().await?;
        let mut plan = Plan::new(search);
        let accounts = match search.address {
            Some(range) => {
                Some(accounts_at(&mut db, range, search.subject.as_ref().map(|it| it.account)).await?)
            }
            None => None,
        };
        match (&search.subject, &accounts) {
            (_, Some(none)) if none.is_empty() => {}
            (Some(Subject { account, character: Some(character), .. }), _) => {
                plan.add_owner(character.id.0);
                plan.add_account(Some(*account));
            }
            (Some(subject), _) => plan.add_whole_account(&mut db, subject.account).await?,
            (None, Some(accounts)) => {
                for account in accounts.iter().take(MOST_ACCOUNTS) {
                    plan.add_whole_account(&mut db, *account).await?;
                }
            }
            (None, None) => plan.add_everyone(),
        }

        let (found, older) = newest(&mut db, plan.sources, search, most.into()).await?;
        let mut reader = Reader::new(&mut db);
        let mut entries = Vec::new();
        for (table, row) in found.values().rev() {
            entries.push(match table {
                Table::Items => reader.item_entry(row).await?,
                Table::Money => reader.money_entry(row).await?,
                Table::Logins => reader.login_entry(row).await?,
            });
        }
        let leaves_accounts_out = accounts.is_some_and(|accounts| accounts.len() > MOST_ACCOUNTS);
        db.commit().await.map(|()| Timeline { entries, older, leaves_accounts_out })
    }
}

/// One row of each entry.
type Found = BTreeMap<Cursor, (Table, Row)>;

/// Returns the newest entries of all sources, and where the next page begins.
async fn newest(
    db: &mut Db,
    sources: Vec<Source>,
    search: &Search,
    most: usize,
) -> sqlx::Result<(Found, Option<Cursor>)> {
    let end =
        Cursor { second: search.until.map_or(i64::MAX, Timestamp::as_second), entry: i64::MIN, part: 0 };
    let before = search.before.map_or(end, |before| before.min(end));
    let since = search.since.map_or(i64::MIN, Timestamp::as_second);
    let mut found = Found::new();
    // The page ends with this entry, because some source may have more after it than it has given.
    let mut last: Option<Cursor> = None;
    for source in sources {
        let table = source.table;
        let rows = source.read(db, last.map_or(since, |last| last.second), before, most + 1).await?;
        let is_cut_short = rows.len() > most;
        let mut oldest = None;
        for row in rows.into_iter().take(most) {
            let cursor =
                Cursor { second: row.number("at")?, entry: row.number("entry")?, part: row.number("part")? };
            found.insert(cursor, (table, row));
            oldest = Some(cursor);
        }
        last = last.max(oldest.filter(|_| is_cut_short));
        if found.len() > most {
            last = last.max(found.keys().nth(found.len() - most).copied());
        }
        if let Some(last) = last {
            found = found.split_off(&last);
        }
    }
    Ok((found, last))
}
