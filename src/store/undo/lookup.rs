//! Finding out who a character is, where an item is, and what has happened to it.

use devias_protocol::{ItemKind, Name, Zen};
use devias_world::host::{DeliveryId, Place, Reason};
use devias_world::items::{Item, ItemState};
use devias_world::{AccountId, CharacterId, ItemId};

use crate::store::sql::{Db, Row, damaged, query};
use crate::store::{Store, item_ledger, items};

/// A character, which may have been deleted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Person {
    pub id: CharacterId,
    pub account: AccountId,
    pub name: Name,
    pub is_deleted: bool,
}

/// Selects all characters that there have been. Those that exist sort first.
const PEOPLE: &str = "SELECT * FROM (
    SELECT id, account, name, CAST(0 AS BIGINT) AS is_deleted FROM characters
    UNION ALL SELECT id, account, name, 1 FROM deleted_names
        WHERE NOT EXISTS (SELECT 1 FROM characters WHERE characters.id = deleted_names.id)) AS people";

fn person_in(row: &Row) -> sqlx::Result<Person> {
    Ok(Person {
        id: CharacterId(row.number("id")?),
        account: AccountId(row.number("account")?),
        name: row.name("name")?,
        is_deleted: row.flag("is_deleted")?,
    })
}

pub(super) async fn person(db: &mut Db, id: CharacterId) -> sqlx::Result<Option<Person>> {
    let found = query(format!("{PEOPLE} WHERE id = $1 ORDER BY is_deleted LIMIT 1")).bind(id.0);
    found.fetch_optional(db).await?.as_ref().map(person_in).transpose()
}

/// Returns the account's characters that exist, in the order of their slots.
async fn people_of(db: &mut Db, account: AccountId) -> sqlx::Result<Vec<Person>> {
    let own = query(
        "SELECT id, account, name, CAST(0 AS BIGINT) AS is_deleted FROM characters WHERE account = $1 ORDER BY slot",
    );
    own.bind(account.0).fetch_all(db).await?.iter().map(person_in).collect()
}

pub(super) async fn account_name(db: &mut Db, account: AccountId) -> sqlx::Result<Option<String>> {
    let found = query("SELECT name FROM accounts WHERE id = $1").bind(account.0);
    found.fetch_optional(db).await?.map(|row| row.text("name")).transpose()
}

/// Where a stored item is.
pub(super) struct Whereabouts {
    pub item: Item,
    pub place: Place,
    pub account: AccountId,
    /// The character that has it, or for which its delivery is meant.
    pub character: Option<CharacterId>,
    /// Such as "Bob" or "the vault of bob".
    pub holder: String,
    /// Whether a channel has it on the ground or as a stake. Nobody else may change it then.
    pub is_in_escrow: bool,
}

/// Returns `None` if the item has ended, or never was.
pub(super) async fn locate(db: &mut Db, id: ItemId) -> sqlx::Result<Option<Whereabouts>> {
    let stored = query(
        "SELECT items.*, accounts.id AS account, accounts.name AS account_name, deliveries.state,
             characters.id AS bearer, characters.name AS bearer_name
         FROM items
         LEFT JOIN deliveries ON deliveries.id = items.delivery
         LEFT JOIN characters ON characters.id = coalesce(items.character_id, deliveries.character_id)
         JOIN accounts ON accounts.id = coalesce(items.vault, deliveries.account, characters.account)
         WHERE items.id = $1",
    );
    let Some(row) = stored.bind(id.0).fetch_optional(db).await? else { return Ok(None) };
    let account = AccountId(row.number("account")?);
    let name = row.optional_text("bearer_name")?.unwrap_or(row.text("account_name")?);
    let (place, holder) = match (row.optional_number("character_id")?, row.optional_number("delivery")?) {
        (Some(character), _) => (Place::Character(CharacterId(character)), name),
        (_, Some(delivery)) => (Place::Delivery(DeliveryId(delivery)), format!("a delivery for {name}")),
        _ => (Place::Vault(account), format!("the vault of {name}")),
    };
    Ok(Some(Whereabouts {
        item: Item { id, state: items::state(&row)? },
        place,
        account,
        character: row.optional_number("bearer")?.map(CharacterId),
        holder,
        is_in_escrow: row.optional_text("state")?.as_deref() == Some("escrow"),
    }))
}

/// A line of an item's history.
pub(super) struct Line {
    pub step: i64,
    pub from: Place,
    pub to: Place,
    /// The item as it was after the step.
    pub item: Item,
    /// False on a line of release 0.1.0, which recorded neither luck, skill nor durability.
    pub has_whole_state: bool,
    pub price: Option<Zen>,
    pub reason: Reason,
}

impl Line {
    /// Says how the item ended, if this is its last line.
    pub fn ending(&self) -> &'static str {
        match self.reason {
            Reason::Sale => "was sold",
            Reason::Faded => "faded on the ground",
            Reason::Mix => "was used in a mix",
            Reason::Bundle => "was bundled or unbundled",
            Reason::Merged => "joined another stack",
            Reason::WornOut => "wore out",
            Reason::Quest | Reason::Entry | Reason::Exchange | Reason::Purchase => "was handed in",
            Reason::Deleted => "was deleted with its character",
            Reason::Undo => "was taken by an admin",
            Reason::Used | Reason::Jewel => "was used up",
            _ => "ended",
        }
    }
}

/// Reads the `from` or the `to` of a line of either ledger.
pub(super) fn place_in(row: &Row, end: &str) -> sqlx::Result<Place> {
    let owner = row.number(&format!("{end}_owner"))?;
    Ok(match row.text(&format!("{end}_kind"))?.as_str() {
        "mint" => Place::Mint,
        "ground" => Place::Ground,
        "character" => Place::Character(CharacterId(owner)),
        "vault" => Place::Vault(AccountId(owner)),
        "delivery" => Place::Delivery(DeliveryId(owner)),
        _ => return Err(damaged(&format!("{end}_kind"))),
    })
}

pub(super) fn line_in(row: &Row) -> sqlx::Result<Line> {
    let whole_state = item_ledger::state_of(row)?;
    let old_state = ItemState {
        kind: ItemKind::new(row.number("item_group")?, row.number("item_number")?),
        level: row.number("level")?,
        option: row.number("option_level")?,
        excellent: row.number("excellent")?,
        durability: 1,
        ..ItemState::default()
    };
    Ok(Line {
        step: row.number("step")?,
        from: place_in(row, "from")?,
        to: place_in(row, "to")?,
        item: Item { id: ItemId(row.number("item")?), state: whole_state.unwrap_or(old_state) },
        has_whole_state: whole_state.is_some(),
        price: row.optional_number("price")?.map(Zen),
        reason: Reason::parse(&row.text("reason")?),
    })
}

/// Players can pass an item to and fro at will. Only this many of its lines are read.
const MOST_LINES: u16 = 5000;

/// Returns the item's lines, the latest first.
pub(super) async fn history(db: &mut Db, item: ItemId) -> sqlx::Result<Vec<Line>> {
    let lines = query("SELECT * FROM item_ledger WHERE item = $1 ORDER BY step DESC LIMIT $2");
    lines.bind(item.0).bind(MOST_LINES).fetch_all(db).await?.iter().map(line_in).collect()
}

/// Returns the characters and vaults that have had the item, the latest first and each once.
fn holders_in(history: &[Line]) -> Vec<Place> {
    let mut holders = Vec::new();
    for place in history.iter().flat_map(|line| [line.to, line.from]) {
        if matches!(place, Place::Character(_) | Place::Vault(_)) && !holders.contains(&place) {
            holders.push(place);
        }
    }
    holders
}

/// Returns the account whose character or vault had the item last.
pub(super) async fn last_account(db: &mut Db, history: &[Line]) -> sqlx::Result<Option<AccountId>> {
    Ok(match holders_in(history).first() {
        Some(Place::Character(id)) => person(db, *id).await?.map(|person| person.account),
        Some(Place::Vault(account)) => Some(*account),
        _ => None,
    })
}

/// Returns the characters to which the item can go back, the latest owner first. For a vault or a deleted character,
/// these are its account's characters.
pub(super) async fn owners(db: &mut Db, history: &[Line]) -> sqlx::Result<Vec<Person>> {
    let mut owners = Vec::new();
    for holder in holders_in(history) {
        let people = match holder {
            Place::Character(id) => match person(db, id).await? {
                Some(deleted) if deleted.is_deleted => people_of(db, deleted.account).await?,
                person => Vec::from_iter(person),
            },
            Place::Vault(account) => people_of(db, account).await?,
            _ => Vec::new(),
        };
        for person in people {
            if !owners.contains(&person) {
                owners.push(person);
            }
        }
    }
    Ok(owners)
}

impl Store {
    /// Returns the character with this id, also if it has been deleted.
    pub async fn person(&mut self, id: CharacterId) -> sqlx::Result<Option<Person>> {
        let mut db = self.read().await?;
        let person = person(&mut db, id).await?;
        db.commit().await.map(|()| person)
    }

    /// Returns the character that has this name or id. If none has the name now, it is the latest that had it.
    pub async fn person_called(&mut self, name_or_id: &str) -> sqlx::Result<Option<Person>> {
        // An id has more digits than a name can have.
        let Some(name) = Name::new(name_or_id) else {
            let Ok(id) = name_or_id.parse() else { return Ok(None) };
            return self.person(CharacterId(id)).await;
        };
        let called = query(format!(
            "{PEOPLE} WHERE lower(name) = $1 ORDER BY is_deleted, name <> $2, id DESC LIMIT 1"
        ));
        let rows = self.fetch(called.bind_all([name.lowercase().as_str(), name.as_str()])).await?;
        rows.first().map(person_in).transpose()
    }

    pub async fn account_name(&mut self, account: AccountId) -> sqlx::Result<Option<String>> {
        let mut db = self.read().await?;
        let name = account_name(&mut db, account).await?;
        db.commit().await.map(|()| name)
    }

    /// Returns the characters to which an item can be returned or restored. The first is the one that a request without
    /// `to` means: the last owner of an item that has ended, and otherwise the last one of another account.
    pub async fn earlier_owners(&mut self, item: ItemId) -> sqlx::Result<Vec<Person>> {
        let mut db = self.read().await?;
        let found = locate(&mut db, item).await?;
        let history = history(&mut db, item).await?;
        let owners = earlier_owners(&mut db, &history, found.as_ref()).await?;
        db.commit().await.map(|()| owners)
    }
}

/// See [`Store::earlier_owners`].
pub(super) async fn earlier_owners(
    db: &mut Db,
    history: &[Line],
    found: Option<&Whereabouts>,
) -> sqlx::Result<Vec<Person>> {
    let mut owners = owners(db, history).await?;
    if let Some(found) = found {
        owners.retain(|owner| Some(owner.id) != found.character);
        owners.sort_by_key(|owner| owner.account == found.account);
    }
    Ok(owners)
}
