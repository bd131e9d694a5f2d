//! Writing a checkpoint: the changes and their ledger lines, in one transaction.

use devias_world::host::{ChannelId, Checkpoint, DeliveryId, Holder, Place, StoreReply};

use super::item_moves::Moves;
use super::sql::{Db, query};
use super::{
    ChannelStore, Terms, WriteError, account_orders, admin_log, characters, claims, deliveries, items,
    languages, ledger, personal_stores, purses, rankings, server_state, social, states, vaults,
};

/// A slot's number is one byte.
const MOST_ITEMS_CARRIED: usize = 256;

impl ChannelStore {
    /// Writes all of it or nothing. Repeating it is harmless, and gives the same answer, with any newer server state.
    pub async fn write_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<StoreReply, WriteError> {
        if checkpoint.run != self.run {
            return Err(WriteError::Superseded);
        }
        let (mut db, terms, fence) = self.write().await?;
        let number = checkpoint.number;
        let last = fence.last_checkpoint;
        let claims = claims::settle(&mut db, &checkpoint.claims).await?;
        let repeated = match number.0 - last.0 {
            0 => deliveries::repeated(&mut db, &checkpoint.deliveries).await?,
            1 => apply(&mut db, terms, checkpoint).await?,
            _ => return Err(WriteError::Inconsistent(format!("checkpoint {} follows {}", number.0, last.0))),
        };
        // These two come last and in this order, because each takes a lock that all channels share.
        let social = social::write(&mut db, terms.listing.channel, checkpoint, number == last).await?;
        let server_values = server_state::write(&mut db, &checkpoint.server_changes, number == last).await?;
        db.commit().await?;
        self.note_server_update(server_values.as_ref());
        self.note_social_update(social.as_ref().and_then(|reply| reply.update.as_ref()));
        self.lines_written += most_lines(checkpoint);
        // The site may set a language at the same moment. The next news tells the world which choice came last.
        for (account, _) in &checkpoint.languages {
            self.known_languages.remove(account);
        }
        Ok(StoreReply::Saved { number, repeated, claims, server_values, social })
    }
}

/// About how many lines it adds to the ledgers. It errs on the high side.
fn most_lines(checkpoint: &Checkpoint) -> usize {
    // A delivery's items get a line as they arrive, and another as they leave.
    let in_deliveries: usize = checkpoint.deliveries.iter().map(|it| 2 * it.goods.items.len()).sum();
    let of_deleted = MOST_ITEMS_CARRIED * checkpoint.deleted_characters.len();
    let of_items =
        checkpoint.items_placed.len() + checkpoint.items_removed.len() + in_deliveries + of_deleted;
    of_items + checkpoint.item_moves.len() + checkpoint.payments.len() + checkpoint.movements.len()
}

/// Returns the deliveries whose key was not new.
async fn apply(db: &mut Db, terms: &Terms, checkpoint: &Checkpoint) -> Result<Vec<DeliveryId>, WriteError> {
    let channel = terms.listing.channel;
    // A deletion takes the social stream's turn early. Everyone else locks names and accounts before that turn, and in
    // this order.
    super::deleted_characters::keep(db, checkpoint).await?;
    write_accounts(db, checkpoint).await?;
    social::remove_characters(db, &checkpoint.deleted_characters).await?;
    let mut moves = Moves::default();
    take_out(db, checkpoint, &mut moves).await?;
    let repeated = put_in(db, channel, checkpoint, &mut moves).await?;
    moves.book(db, terms, checkpoint, &repeated).await?;
    ledger::book_payments(db, channel, checkpoint, &repeated).await?;
    ledger::book_movements(db, channel, &checkpoint.movements).await?;
    write_records(db, channel, checkpoint).await?;
    let advance = query("UPDATE fences SET last_checkpoint = $1 WHERE channel = $2");
    advance.bind(checkpoint.number.0).bind(channel.0).execute(db).await?;
    Ok(repeated)
}

async fn take_out(db: &mut Db, checkpoint: &Checkpoint, moves: &mut Moves) -> Result<(), WriteError> {
    for id in &checkpoint.deleted_characters {
        let owned = items::load_owned(db, Holder::Character(*id)).await?;
        moves.leave(Place::Character(*id), owned.into_iter().map(|placed| placed.item));
        characters::delete(db, *id).await?;
    }
    for (owner, id) in &checkpoint.items_removed {
        let missing = || WriteError::Inconsistent(format!("{owner:?} does not have item {}", id.0));
        moves.leave((*owner).into(), [items::remove_owned(db, *owner, *id).await?.ok_or_else(missing)?]);
    }
    for delivery in &checkpoint.deliveries {
        moves.leave(Place::Delivery(delivery.id), items::empty_delivery(db, delivery.id).await?);
    }
    Ok(())
}

async fn put_in(
    db: &mut Db,
    channel: ChannelId,
    checkpoint: &Checkpoint,
    moves: &mut Moves,
) -> Result<Vec<DeliveryId>, WriteError> {
    if !characters::update(db, channel, &checkpoint.characters).await? {
        return Err(WriteError::Inconsistent(
            "a character is not stored, or not held by this channel".into(),
        ));
    }
    items::insert_owned(db, &checkpoint.items_placed).await?;
    for (owner, placed) in &checkpoint.items_placed {
        moves.arrive((*owner).into(), [placed.item]);
    }
    let mut repeated = Vec::new();
    // They come by id, so of two with one key the older stays.
    for delivery in &checkpoint.deliveries {
        if deliveries::write(db, channel, delivery).await? {
            moves.arrive(Place::Delivery(delivery.id), delivery.goods.items.iter().copied());
        } else {
            repeated.push(delivery.id);
        }
    }
    Ok(repeated)
}

async fn write_accounts(db: &mut Db, checkpoint: &Checkpoint) -> sqlx::Result<()> {
    for (account, language) in &checkpoint.languages {
        languages::write(db, *account, *language).await?;
    }
    for (account, zen) in &checkpoint.vault_zen {
        vaults::set_zen(db, *account, *zen).await?;
    }
    Ok(())
}

async fn write_records(db: &mut Db, channel: ChannelId, checkpoint: &Checkpoint) -> sqlx::Result<()> {
    admin_log::write(db, &checkpoint.admin_actions).await?;
    for (account, key) in &checkpoint.orders_done {
        account_orders::mark_done(db, *account, key).await?;
    }
    personal_stores::write(db, channel, &checkpoint.store_listings).await?;
    for state in &checkpoint.states {
        states::write(db, channel, state).await?;
    }
    for key in &checkpoint.deleted_states {
        states::delete_of_channel(db, channel, key).await?;
    }
    for balance in &checkpoint.balances {
        purses::write(db, channel, balance).await?;
    }
    for score in &checkpoint.scores {
        rankings::write(db, score).await?;
    }
    Ok(())
}
