use devias_world::DeliveryId;
use devias_world::saving::{Checkpoint, Run};
use sqlx::error::ErrorKind;

use super::{CHANNEL, Db, Store, characters, deliveries, items, purses, rankings, states, vaults};

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// Such as a full disk or a locked file. Trying again may work.
    #[error(transparent)]
    Passing(sqlx::Error),
    #[error("another server has taken over this database")]
    Superseded,
    #[error("the database and the running world disagree: {0}")]
    Inconsistent(String),
}

impl From<sqlx::Error> for WriteError {
    fn from(error: sqlx::Error) -> WriteError {
        match error.as_database_error().map(|error| error.kind()) {
            None | Some(ErrorKind::Other) => WriteError::Passing(error),
            Some(_broken_constraint) => WriteError::Inconsistent(error.to_string()),
        }
    }
}

impl Store {
    /// Makes this process the channel's only writer, and gives back what its last run held in escrow.
    pub async fn begin_run(&mut self) -> sqlx::Result<Run> {
        let number = self.claim_run().await?;
        let mut transaction = self.write().await?;
        let sql = "INSERT INTO channels (id, run, last_checkpoint) VALUES ($1, $2, 0)
                   ON CONFLICT (id) DO UPDATE SET run = $2, last_checkpoint = 0";
        sqlx::query(sql).bind(CHANNEL).bind(number.0).execute(&mut *transaction).await?;
        deliveries::release_escrows(&mut transaction).await?;
        let states = states::load(&mut transaction, None).await?;
        let balances = purses::load(&mut transaction, None).await?;
        transaction.commit().await.map(|()| Run { number, states, balances })
    }

    /// Writes all of it or nothing, and returns the deliveries whose key was not new. Repeating it is harmless.
    pub async fn write_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<Vec<DeliveryId>, WriteError> {
        let mut transaction = self.write().await?;
        let position =
            sqlx::query_as("SELECT run, last_checkpoint FROM channels WHERE id = $1").bind(CHANNEL);
        let (run, last): (i64, i64) = position.fetch_one(&mut *transaction).await?;
        match checkpoint.number.0 - last {
            _ if run != checkpoint.run.0 => return Err(WriteError::Superseded),
            0 => {}
            1 => apply(&mut transaction, checkpoint).await?,
            _ => {
                return Err(WriteError::Inconsistent(format!(
                    "checkpoint {} follows {last}",
                    checkpoint.number.0
                )));
            }
        }
        let repeated = deliveries::repeated(&mut transaction, &checkpoint.deliveries).await?;
        transaction.commit().await?;
        Ok(repeated)
    }
}

async fn apply(db: &mut Db, checkpoint: &Checkpoint) -> Result<(), WriteError> {
    for account in &checkpoint.banned {
        sqlx::query("UPDATE accounts SET banned = TRUE WHERE id = $1")
            .bind(account.0)
            .execute(&mut *db)
            .await?;
    }
    for id in &checkpoint.deleted_characters {
        characters::delete(db, *id).await?;
    }
    for (owner, item) in &checkpoint.items_removed {
        if !items::remove_owned(db, *owner, *item).await? {
            return Err(WriteError::Inconsistent(format!("{owner:?} does not have item {}", item.0)));
        }
    }
    for delivery in &checkpoint.deliveries {
        deliveries::remove(db, delivery.id).await?;
    }
    for character in &checkpoint.characters {
        if !characters::update(db, character).await? {
            return Err(WriteError::Inconsistent(format!("the character {} is not stored", character.name)));
        }
    }
    for (owner, placed) in &checkpoint.items_placed {
        items::insert_owned(db, *owner, placed).await?;
    }
    // They come by id, so of two with one key the older stays.
    for delivery in &checkpoint.deliveries {
        deliveries::insert(db, delivery).await?;
    }
    for (account, zen) in &checkpoint.vault_zen {
        vaults::set_zen(db, *account, *zen).await?;
    }
    for state in &checkpoint.states {
        states::write(db, state).await?;
    }
    for key in &checkpoint.deleted_states {
        states::delete_of_channel(db, key).await?;
    }
    for balance in &checkpoint.balances {
        purses::write(db, balance).await?;
    }
    for movement in &checkpoint.movements {
        purses::book(db, movement).await?;
    }
    for score in &checkpoint.scores {
        rankings::write(db, score).await?;
    }
    let sql = "UPDATE channels SET last_checkpoint = $1 WHERE id = $2";
    sqlx::query(sql).bind(checkpoint.number.0).bind(CHANNEL).execute(db).await?;
    Ok(())
}
