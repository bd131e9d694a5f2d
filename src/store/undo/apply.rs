//! Making a plan's changes, and booking them in the ledgers.

use devias_protocol::{Name, Zen};
use devias_world::host::{
    Cause, ChannelId, CharacterRecord, Delivery, DeliveryId, DeliveryState, Goods, Holder, ItemMove, Payment,
    Place, Reason, Serials, StateRecord,
};
use devias_world::items::{Item, PlacedItem};
use devias_world::saving::Recipient;
use devias_world::{CharacterId, Text, text};
use jiff::Timestamp;

use super::plan::{Change, Destination, Plan, Purse};
use super::{Approval, Person};
use crate::store::sql::{Db, Query, query};
use crate::store::{
    characters, deleted_characters, deliveries, item_ledger, items, ledger, next_run, social, states,
};

/// What is not a channel's own has this in the column `channel`.
const NO_CHANNEL: ChannelId = ChannelId(0);

struct Writer<'w> {
    db: &'w mut Db,
    now: Timestamp,
    serials: Serials,
    /// What all of the correction's lines have in common.
    cause: Cause,
    /// These are written last, when their items have left their old places.
    deliveries: Vec<Delivery>,
}

/// The plan must have been made in the same transaction, and no channel may hold any of its accounts.
pub(super) async fn apply(db: &mut Db, plan: &Plan, approval: &Approval, now: Timestamp) -> sqlx::Result<()> {
    let once = query("INSERT INTO corrections (key, at, trade) VALUES ($1, $2, $3)");
    once.bind(approval.key.as_str()).bind(now.as_second()).bind(plan.trade).execute(db).await?;
    let mut serials = Serials::new(next_run(db).await?);
    let detail = Text::plain(format!("{}: {}", approval.actor, approval.reason));
    let cause = Cause { deal: Some(serials.issue()), detail: Some(detail), ..Reason::Undo.into() };
    let mut writer = Writer { db, now, serials, cause, deliveries: Vec::new() };
    for change in &plan.changes {
        writer.make(change).await?;
    }
    for delivery in &writer.deliveries {
        deliveries::write(writer.db, NO_CHANNEL, delivery).await?;
    }
    Ok(())
}

impl Writer<'_> {
    async fn make(&mut self, change: &Change) -> sqlx::Result<()> {
        match change {
            Change::MoveItem { item, from, to, reverses } => {
                self.move_item(*item, *from, *to, *reverses).await
            }
            Change::PlaceItem(owner, placed) => self.place_item(*owner, *placed, Place::Mint).await,
            Change::AlterItem(owner, placed) => {
                self.remove_item(placed.item, Place::Character(*owner)).await?;
                self.place_item(*owner, *placed, Place::Character(*owner)).await
            }
            Change::TakeZen { from, amount, to, reverses } => {
                self.take_zen(*from, *amount, *to, *reverses).await
            }
            Change::AddZen(owner, amount) => {
                self.change_purse(Holder::Character(*owner), amount.0.into()).await?;
                self.book_zen(Place::Mint, Place::Character(*owner), *amount, None).await
            }
            Change::AddCharacter(character) => {
                deleted_characters::remove(self.db, character.id).await?;
                let record = CharacterRecord { character: character.clone(), items: Vec::new() };
                characters::insert(self.db, &record).await
            }
            Change::UpdateCharacter(character) => characters::overwrite(self.db, character).await,
            Change::Rename(person, name) => self.rename(*person, *name).await,
            Change::ReplaceRecords { of, states, scores } => self.replace_records(*of, states, scores).await,
        }
    }

    /// Runs a statement that must change exactly one row. Otherwise the whole correction fails.
    async fn change_one_row(&mut self, statement: Query) -> sqlx::Result<()> {
        if statement.execute(self.db).await? == 1 { Ok(()) } else { Err(sqlx::Error::RowNotFound) }
    }

    /// Adds goods to what goes to a destination, and returns the place by which the ledger knows that.
    fn send(&mut self, to: Destination, zen: Zen, item: Option<Item>) -> Place {
        let Destination::Delivery(person) = to else { return Place::Mint };
        let to = Recipient { account: person.account, character: Some(person.id) };
        let at = self.deliveries.iter().position(|delivery| delivery.to == to).unwrap_or_else(|| {
            self.deliveries.push(Delivery {
                id: DeliveryId(self.serials.issue()),
                to,
                key: None,
                note: text!("core.given_back"),
                goods: Goods::default(),
                state: DeliveryState::Due,
            });
            self.deliveries.len() - 1
        });
        let delivery = &mut self.deliveries[at];
        delivery.goods.zen.0 += zen.0;
        delivery.goods.items.extend(item);
        Place::Delivery(delivery.id)
    }

    async fn move_item(
        &mut self,
        item: Item,
        from: Place,
        to: Destination,
        reverses: Option<i64>,
    ) -> sqlx::Result<()> {
        if from != Place::Mint {
            self.remove_item(item, from).await?;
        }
        let to = self.send(to, Zen(0), Some(item));
        self.book_item(item, from, to, reverses).await
    }

    async fn remove_item(&mut self, item: Item, from: Place) -> sqlx::Result<()> {
        self.change_one_row(query("DELETE FROM items WHERE id = $1").bind(item.id.0)).await?;
        if let Place::Delivery(id) = from {
            deliveries::close_if_empty(self.db, id).await?;
        }
        Ok(())
    }

    async fn place_item(&mut self, owner: CharacterId, placed: PlacedItem, from: Place) -> sqlx::Result<()> {
        items::insert_owned(self.db, &[(Holder::Character(owner), placed)]).await?;
        self.book_item(placed.item, from, Place::Character(owner), None).await
    }

    async fn book_item(
        &mut self,
        item: Item,
        from: Place,
        to: Place,
        reverses: Option<i64>,
    ) -> sqlx::Result<()> {
        let cause = Cause { reverses, ..self.cause.clone() };
        item_ledger::book_move(self.db, self.now, &ItemMove::new((from, to), item, cause)).await
    }

    async fn take_zen(
        &mut self,
        from: Purse,
        amount: Zen,
        to: Destination,
        reverses: Option<i64>,
    ) -> sqlx::Result<()> {
        let from = match from {
            Purse::Of(holder) => {
                self.change_purse(holder, -i64::from(amount.0)).await?;
                holder.into()
            }
            Purse::Waiting(id, _) => {
                let take = query("UPDATE deliveries SET zen = zen - $2 WHERE id = $1 AND state = 'due'");
                self.change_one_row(take.bind(id.0).bind(amount.0)).await?;
                deliveries::close_if_empty(self.db, id).await?;
                Place::Delivery(id)
            }
        };
        let to = self.send(to, amount, None);
        self.book_zen(from, to, amount, reverses).await
    }

    async fn change_purse(&mut self, holder: Holder, change: i64) -> sqlx::Result<()> {
        let update = match holder {
            Holder::Character(id) => query("UPDATE characters SET zen = zen + $2 WHERE id = $1").bind(id.0),
            Holder::Vault(id) => {
                query("UPDATE accounts SET vault_zen = vault_zen + $2 WHERE id = $1").bind(id.0)
            }
        };
        self.change_one_row(update.bind(change)).await
    }

    async fn book_zen(
        &mut self,
        from: Place,
        to: Place,
        amount: Zen,
        reverses: Option<i64>,
    ) -> sqlx::Result<()> {
        if amount == Zen(0) {
            return Ok(());
        }
        let reason = Reason::Undo.as_str();
        let payment = Payment { id: self.serials.issue(), from, to, amount: amount.0.into(), reason };
        ledger::book_payment(self.db, self.now, payment, &Cause { reverses, ..self.cause.clone() }).await
    }

    async fn rename(&mut self, person: Person, name: Name) -> sqlx::Result<()> {
        social::stream::take_turn(self.db).await?;
        social::guilds::note_new_name(self.db, person.id).await?;
        social::messenger::rename_character(self.db, person.id, name).await?;
        let rename = query("UPDATE characters SET name = $2, namesake = 0 WHERE id = $1");
        self.change_one_row(rename.bind(person.id.0).bind(name.as_str())).await?;
        characters::pass_name_on(self.db, person.name).await?;
        // The old name becomes free for others, so no score or claim of the account may go on showing it.
        // The account's own scores show its display name, which stays.
        for (table, only) in [("scores", "AND character_id <> 0"), ("claims", "")] {
            let rename =
                query(format!("UPDATE {table} SET name = $3 WHERE account = $1 AND name = $2 {only}"));
            rename
                .bind(person.account.0)
                .bind_all([person.name.as_str(), name.as_str()])
                .execute(self.db)
                .await?;
        }
        Ok(())
    }

    async fn replace_records(
        &mut self,
        of: Person,
        records: &[StateRecord],
        scores: &[(String, i64)],
    ) -> sqlx::Result<()> {
        states::delete_of_character(self.db, of.id).await?;
        for state in records {
            states::write(self.db, NO_CHANNEL, state).await?;
        }
        let old_scores = query("DELETE FROM scores WHERE account = $1 AND character_id = $2");
        old_scores.bind_all([of.account.0, of.id.0]).execute(self.db).await?;
        let row = |(ranking, value): &(String, i64)| {
            vec![
                of.account.0.into(),
                of.id.0.into(),
                ranking.as_str().into(),
                of.name.as_str().into(),
                (*value).into(),
            ]
        };
        let head = "INSERT INTO scores (account, character_id, ranking, name, value)";
        self.db.insert_rows(head, scores.iter().map(row).collect(), "").await
    }
}
