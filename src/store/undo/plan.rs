//! What a request comes to: the changes to make, and the same in words.

use std::collections::BTreeSet;

use devias_protocol::{Name, Zen};
use devias_world::characters::Character;
use devias_world::host::{DeliveryId, Holder, Place, StateRecord};
use devias_world::items::{Item, ItemState, PlacedItem};
use devias_world::{AccountId, CharacterId, GameData};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::{Person, Request};
use crate::store::sql::{Db, query};

/// What a request would do, in sentences for the admin.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preview {
    /// What will be done. If this is empty, there is nothing to approve.
    pub steps: Vec<String>,
    /// The parts that cannot be done, each with its cause.
    pub obstacles: Vec<String>,
    /// What else the admin should know.
    pub notes: Vec<String>,
    /// A digest of the steps, which an [`Approval`](super::Approval) repeats.
    pub code: String,
}

/// Where an item or Zen is to go.
#[derive(Debug, Clone, Copy)]
pub(super) enum Destination {
    Mint,
    /// A new delivery, which all of a plan's goods for this character share.
    Delivery(Person),
}

/// A place from which Zen can be taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Purse {
    Of(Holder),
    /// A delivery that waits, and the character for which it is meant, if it names one.
    Waiting(DeliveryId, Option<CharacterId>),
}

/// One change to the database. `reverses` names the line of the ledger that it takes back.
pub(super) enum Change {
    /// An item that comes from the mint is restored.
    MoveItem {
        item: Item,
        from: Place,
        to: Destination,
        reverses: Option<i64>,
    },
    /// Puts an item that has ended into its old slot.
    PlaceItem(CharacterId, PlacedItem),
    /// Gives a character's item another state.
    AlterItem(CharacterId, PlacedItem),
    TakeZen {
        from: Purse,
        amount: Zen,
        to: Destination,
        reverses: Option<i64>,
    },
    /// Puts new Zen into a character's purse.
    AddZen(CharacterId, Zen),
    /// Stores a character that has been deleted, without items and Zen.
    AddCharacter(Character),
    /// Overwrites all that changes in play. The Zen must be what is stored.
    UpdateCharacter(Character),
    Rename(Person, Name),
    /// Replaces a character's saved states and scores.
    ReplaceRecords {
        of: Person,
        states: Vec<StateRecord>,
        scores: Vec<(String, i64)>,
    },
}

#[derive(Default)]
pub(super) struct Plan {
    pub changes: Vec<Change>,
    /// The accounts that no channel may hold while the changes are made.
    pub accounts: BTreeSet<AccountId>,
    /// The trade that it reverses, if any.
    pub trade: Option<i64>,
    /// A sentence for afterwards, which says what was done.
    pub summary: String,
    words: Preview,
    digest: Sha256,
}

impl Plan {
    /// Adds a step. `essence` is what the admin agrees to. It leaves out what changes in ordinary play, such as an item's
    /// wear or its move into the vault, because otherwise no preview of an active player would hold.
    pub fn step(&mut self, words: String, essence: impl std::fmt::Debug) {
        self.digest.update(format!("{essence:?}\n"));
        self.words.steps.push(words);
    }

    pub fn obstacle(&mut self, words: impl Into<String>) {
        self.words.obstacles.push(words.into());
    }

    pub fn has_obstacles(&self) -> bool {
        !self.words.obstacles.is_empty()
    }

    /// Adds a note, unless it is there already.
    pub fn note(&mut self, words: impl Into<String>) {
        let words = words.into();
        if !self.words.notes.contains(&words) {
            self.words.notes.push(words);
        }
    }

    fn code(&self) -> String {
        hex::encode(&self.digest.clone().finalize()[..8])
    }

    /// Whether it does anything, and that is what the preview with this code showed.
    pub fn has_code(&self, code: &str) -> bool {
        !self.words.steps.is_empty() && self.code() == code
    }

    pub fn preview(self) -> Preview {
        Preview { code: self.code(), ..self.words }
    }
}

/// Makes a plan. It only reads the database.
pub(super) struct Planner<'p> {
    pub db: &'p mut Db,
    pub data: &'p GameData,
    pub now: Timestamp,
    pub plan: Plan,
}

impl Planner<'_> {
    pub async fn plan(db: &mut Db, data: &GameData, request: &Request, now: Timestamp) -> sqlx::Result<Plan> {
        let mut planner = Planner { db, data, now, plan: Plan::default() };
        match request {
            Request::TakeItem(item) => planner.take_item(*item).await,
            Request::ReturnItem { item, to } => planner.return_item(*item, *to).await,
            Request::RestoreItem { item, to, takes_price } => {
                planner.restore_item(*item, *to, *takes_price).await
            }
            Request::TakeZen { from, amount, to } => planner.take_zen(*from, *amount, *to).await,
            Request::ReverseTrade(trade) => planner.reverse_trade(*trade).await,
            Request::EditCharacter(id, edit) => planner.edit_character(*id, edit).await,
            Request::RenameCharacter(id, name) => planner.rename_character(*id, *name).await,
            Request::BringBack(id) => planner.bring_back(*id).await,
            Request::RestoreCharacter(backup) => planner.restore_character(backup).await,
        }?;
        planner.note_who_is_online().await?;
        Ok(planner.plan)
    }

    /// Gives the request up for this cause.
    pub fn refuse(&mut self, words: impl Into<String>) -> sqlx::Result<()> {
        self.plan.obstacle(words);
        Ok(())
    }

    /// Writes an item with all its options and its id, but without its wear.
    pub fn describe(&self, item: Item) -> String {
        let state = match self.data.items.get(item.state.kind) {
            Some(kind) if !kind.stacks() => {
                ItemState { durability: kind.maximum_durability(item.state), ..item.state }
            }
            _ => item.state,
        };
        format!("{} (item {})", self.data.items.write(&state.view()), item.id.0)
    }

    /// Returns the destination for goods that this character is to get.
    pub fn delivery_to(&mut self, person: Person) -> Destination {
        self.plan.note(format!(
            "{} gets a delivery. It arrives in the game as soon as there is room, and waits until then.",
            person.name
        ));
        Destination::Delivery(person)
    }

    async fn note_who_is_online(&mut self) -> sqlx::Result<()> {
        for account in self.plan.accounts.clone() {
            let hold =
                query("SELECT name, channel FROM holds JOIN accounts ON id = account WHERE account = $1");
            if let Some(row) = hold.bind(account.0).fetch_optional(self.db).await? {
                self.plan.note(format!(
                    "The account {} is in use on channel {}. It will be logged out for a moment.",
                    row.text("name")?,
                    row.number::<i64>("channel")?
                ));
            }
        }
        Ok(())
    }
}
