//! The ledgers' lines with names in place of ids, and with where each item is today.

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, MapId, Tile, Zen};
use devias_world::host::Reason;
use devias_world::items::{Item, ItemState};
use devias_world::{CharacterId, ItemId, Text};
use jiff::Timestamp;

use super::subjects::{self, KnownCharacter};
use crate::store::item_ledger;
use crate::store::sql::{Db, Row, damaged, query};

/// One end of a line.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    Character(KnownCharacter),
    /// The vault of the account with this name.
    Vault(String),
    /// The purse of the account with this name, for a plugin's currency.
    Account(String),
    /// A delivery or an escrow. The account's name is known for as long as the delivery is stored.
    Delivery {
        account: Option<String>,
        is_escrow: bool,
    },
    /// A mini-game's table, or the house.
    House,
    /// Where new things come from, and where ended ones go.
    Nobody,
}

impl Party {
    pub fn character(&self) -> Option<&KnownCharacter> {
        if let Party::Character(character) = self { Some(character) } else { None }
    }

    /// Whether a player has what lies here.
    pub fn is_player(&self) -> bool {
        matches!(self, Party::Character(_) | Party::Vault(_) | Party::Account(_))
    }
}

/// Where a line left an item, and why.
#[derive(Debug, Clone, PartialEq)]
pub struct Whereabouts {
    pub step: i64,
    pub from: Party,
    pub with: Party,
    pub reason: Reason,
    pub merged_into: Option<ItemId>,
}

/// What a line says of an item.
#[derive(Debug, Clone, PartialEq)]
pub struct ItemLine {
    pub item: Item,
    /// False on a line of version 0.1.0, which has no durability, skill, luck or kind of option.
    pub is_whole: bool,
    pub step: i64,
    pub reason: Reason,
    pub growth: i16,
    pub price: Option<Zen>,
    pub spot: Option<(MapId, Tile)>,
    pub dropped_by: Option<Party>,
    /// For a drop, what became of it next.
    pub sequel: Option<Whereabouts>,
    /// What the item's last line says.
    pub now: Whereabouts,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Moved {
    Item(Box<ItemLine>),
    /// The reason is a word for Zen, and a saved text for a plugin's currency.
    Money {
        currency: String,
        amount: u64,
        reason: String,
    },
}

/// A line of either ledger.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub at: Timestamp,
    pub from: Party,
    pub to: Party,
    pub detail: Option<Text>,
    pub moved: Moved,
}

impl Line {
    pub fn of_item(&self) -> Option<&ItemLine> {
        if let Moved::Item(line) = &self.moved { Some(line) } else { None }
    }

    pub fn reason(&self) -> Reason {
        match &self.moved {
            Moved::Item(line) => line.reason,
            Moved::Money { reason, .. } => Reason::parse(reason),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct LoginLine {
    pub at: Timestamp,
    pub account: String,
    /// It is `game`, `site` or `console`.
    pub place: String,
    pub address: String,
}

/// One thing that happened.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    Line(Box<Line>),
    /// All lines of a trade, a mix or an undo, ordered by who gave. There is at least one.
    Deal {
        id: i64,
        lines: Vec<Line>,
    },
    Login(LoginLine),
}

fn time(row: &Row) -> sqlx::Result<Timestamp> {
    Timestamp::from_second(row.number("at")?).map_err(|_| damaged("at"))
}

/// Turns rows into entries, and looks each owner up once.
pub(super) struct Reader<'d> {
    db: &'d mut Db,
    parties: BTreeMap<(String, i64), Party>,
}

impl Reader<'_> {
    pub fn new(db: &mut Db) -> Reader<'_> {
        Reader { db, parties: BTreeMap::new() }
    }

    async fn account_name(&mut self, id: i64) -> sqlx::Result<String> {
        let account =
            query("SELECT name FROM accounts WHERE id = $1").bind(id).fetch_optional(self.db).await?;
        account.map_or_else(|| Ok(format!("account {id}")), |account| account.text("name"))
    }

    async fn party(&mut self, kind: String, id: i64) -> sqlx::Result<Party> {
        let key = (kind, id);
        if let Some(party) = self.parties.get(&key) {
            return Ok(party.clone());
        }
        let party = match key.0.as_str() {
            "character" => Party::Character(subjects::character(self.db, CharacterId(id)).await?),
            "vault" => Party::Vault(self.account_name(id).await?),
            "account" => Party::Account(self.account_name(id).await?),
            "delivery" => {
                let sql = "SELECT name, state FROM deliveries JOIN accounts ON accounts.id = account
                           WHERE deliveries.id = $1";
                match query(sql).bind(id).fetch_optional(self.db).await? {
                    Some(row) => Party::Delivery {
                        account: Some(row.text("name")?),
                        is_escrow: row.text("state")? == "escrow",
                    },
                    None => Party::Delivery { account: None, is_escrow: false },
                }
            }
            "table" | "house" => Party::House,
            _ => Party::Nobody,
        };
        self.parties.insert(key, party.clone());
        Ok(party)
    }

    async fn ends(&mut self, row: &Row) -> sqlx::Result<(Party, Party)> {
        let from = self.party(row.text("from_kind")?, row.number("from_owner")?).await?;
        let to = self.party(row.text("to_kind")?, row.number("to_owner")?).await?;
        Ok((from, to))
    }

    async fn whereabouts(&mut self, row: &Row) -> sqlx::Result<Whereabouts> {
        let (from, with) = self.ends(row).await?;
        let is_dropped = row.text("from_kind")? == "ground";
        Ok(Whereabouts {
            step: row.number("step")?,
            from,
            with,
            reason: if is_dropped { Reason::Drop } else { Reason::parse(&row.text("reason")?) },
            merged_into: row.optional_number("merged_into")?.map(ItemId),
        })
    }

    async fn line(&mut self, row: &Row, moved: Moved) -> sqlx::Result<Line> {
        let (from, to) = self.ends(row).await?;
        let detail = row.optional_text("detail")?.map(|column| Text::from_column(&column));
        Ok(Line { at: time(row)?, from, to, detail, moved })
    }

    pub async fn item_line(&mut self, row: &Row) -> sqlx::Result<Line> {
        let id = ItemId(row.number("item")?);
        let step: i64 = row.number("step")?;
        let reason = Reason::parse(&row.text("reason")?);
        let whole = item_ledger::state_of(row)?;
        let state = whole.unwrap_or(ItemState {
            kind: ItemKind::new(row.number("item_group")?, row.number("item_number")?),
            level: row.number("level")?,
            option: row.number("option_level")?,
            excellent: row.number("excellent")?,
            ..ItemState::default()
        });
        let last = query("SELECT * FROM item_ledger WHERE item = $1 ORDER BY step DESC LIMIT 1").bind(id.0);
        let last = last.fetch_one(self.db).await?;
        let now = self.whereabouts(&last).await?;
        let mut sequel = None;
        if reason == Reason::Drop {
            let next = query(
                "SELECT * FROM item_ledger WHERE item = $1 AND step > $2 AND from_kind <> 'ground' ORDER BY step LIMIT 1",
            );
            if let Some(next) = next.bind(id.0).bind(step).fetch_optional(self.db).await? {
                sequel = Some(self.whereabouts(&next).await?);
            }
        }
        let dropped_by = match row.optional_number("dropped_by")? {
            Some(character) => Some(self.party("character".into(), character).await?),
            None => None,
        };
        let spot = match row.optional_number("map")? {
            Some(map) => Some((MapId(map), Tile::new(row.number("x")?, row.number("y")?))),
            None => None,
        };
        let line = ItemLine {
            item: Item { id, state },
            is_whole: whole.is_some(),
            step,
            reason,
            growth: row.number("growth")?,
            price: row.optional_number("price")?.map(Zen),
            spot,
            dropped_by,
            sequel,
            now,
        };
        self.line(row, Moved::Item(Box::new(line))).await
    }

    async fn money_line(&mut self, row: &Row) -> sqlx::Result<Line> {
        let moved = Moved::Money {
            currency: row.text("currency")?,
            amount: row.number("amount")?,
            reason: row.text("reason")?,
        };
        self.line(row, moved).await
    }

    /// The size of a bag and of a trade's window limit a deal's lines.
    async fn deal(&mut self, id: i64) -> sqlx::Result<Entry> {
        let mut lines = Vec::new();
        let of_items = query("SELECT * FROM item_ledger WHERE deal = $1 ORDER BY item, step").bind(id);
        for row in of_items.fetch_all(self.db).await? {
            lines.push(self.item_line(&row).await?);
        }
        for row in query("SELECT * FROM ledger WHERE deal = $1").bind(id).fetch_all(self.db).await? {
            lines.push(self.money_line(&row).await?);
        }
        lines.sort_by(|one, other| one.from.cmp(&other.from));
        Ok(Entry::Deal { id, lines })
    }

    /// Returns the entry to which a row of `item_ledger` belongs.
    pub async fn item_entry(&mut self, row: &Row) -> sqlx::Result<Entry> {
        match row.optional_number("deal")? {
            Some(deal) => self.deal(deal).await,
            None => Ok(Entry::Line(Box::new(self.item_line(row).await?))),
        }
    }

    /// Returns the entry to which a row of `ledger` belongs.
    pub async fn money_entry(&mut self, row: &Row) -> sqlx::Result<Entry> {
        match row.optional_number("deal")? {
            Some(deal) => self.deal(deal).await,
            None => Ok(Entry::Line(Box::new(self.money_line(row).await?))),
        }
    }

    pub async fn login_entry(&mut self, row: &Row) -> sqlx::Result<Entry> {
        let account = self.account_name(row.number("account")?).await?;
        Ok(Entry::Login(LoginLine {
            at: time(row)?,
            account,
            place: row.text("place")?,
            address: row.text("address")?,
        }))
    }
}
