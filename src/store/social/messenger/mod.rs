//! Friends and letters. The stream names each character whose messenger has changed.

mod friends;
mod importing;
mod letters;
mod moderation;

pub(in crate::store) use importing::adopt_leftovers;
pub use moderation::{Correspondence, FiledLetter};

use devias_protocol::Name;
use devias_world::host::{
    ChannelId, Checkpoint, Contact, MessengerChange, MessengerQuestion, MessengerReading, MessengerRecord,
    MessengerRefusal,
};
use devias_world::{AccountId, CharacterId};

use super::stream::{self, Kind, Missed};
use crate::store::sql::{Db, Row, query};
use crate::store::{Store, WriteError};

const MESSENGER: Kind = Kind("messenger");

/// These two are all that a login reads here.
pub(in crate::store) const CONTACTS: &str = "SELECT list, id, name FROM (
        SELECT 'friends' AS list, friend AS other FROM friends WHERE character_id = $1
        UNION ALL SELECT 'asked', asked FROM friend_requests WHERE asker = $1
        UNION ALL SELECT 'askers', asker FROM friend_requests WHERE asked = $1
    ) AS listed JOIN characters ON id = other ORDER BY name";
pub(in crate::store) const MAILBOX: &str = "SELECT id, number, sender_name, sent_at, title, is_read FROM letters WHERE receiver = $1 ORDER BY sent_at, number";

/// What the store says to one change.
type Answer = Result<(), MessengerRefusal>;

/// A character that a request or a letter names.
#[derive(Clone, Copy)]
struct Party {
    id: CharacterId,
    account: AccountId,
    level: u16,
}

impl Party {
    fn in_row(row: &Row) -> sqlx::Result<Party> {
        Ok(Party {
            id: CharacterId(row.number("id")?),
            account: AccountId(row.number("account")?),
            level: row.number("level")?,
        })
    }

    /// Finds a character by its name, in any letter case. Of two namesakes, the exact spelling wins.
    async fn named(db: &mut Db, name: Name) -> sqlx::Result<Option<Party>> {
        let named = query(
            "SELECT id, account, level FROM characters WHERE lower(name) = $1 ORDER BY name = $2 DESC LIMIT 1",
        );
        let row = named.bind_all([name.lowercase().as_str(), name.as_str()]).fetch_optional(db).await?;
        row.as_ref().map(Party::in_row).transpose()
    }
}

async fn note_changes(db: &mut Db, characters: &[CharacterId]) -> sqlx::Result<()> {
    stream::note_changes(db, MESSENGER, &characters.iter().map(|id| id.0).collect::<Vec<_>>()).await
}

/// Returns the characters whose messengers have changed meanwhile.
pub(super) async fn changed(db: &mut Db, missed: Option<Missed>) -> sqlx::Result<Vec<CharacterId>> {
    let Some(missed) = missed else { return Ok(Vec::new()) };
    Ok(stream::changed(db, MESSENGER, missed).await?.into_iter().map(CharacterId).collect())
}

/// Carries out or refuses each of a checkpoint's changes. The caller has the turn.
pub(super) async fn decide(
    db: &mut Db,
    channel: ChannelId,
    checkpoint: &Checkpoint,
) -> sqlx::Result<Vec<Answer>> {
    let limits = &checkpoint.social.messenger.limits;
    let now = checkpoint.at;
    let mut answers = Vec::new();
    for change in &checkpoint.social.messenger.list {
        answers.push(match *change {
            MessengerChange::Ask(asker, name) => friends::ask(db, asker, name, limits, now).await?,
            MessengerChange::Answer { asked, asker, accepted: true } => {
                friends::accept_if_room(db, asker, asked, limits).await?
            }
            MessengerChange::Answer { asked, asker, accepted: false } => {
                friends::close_request(db, asker, asked, now).await.map(Ok)?
            }
            MessengerChange::Part(one, other) => friends::part(db, one, other, now).await.map(Ok)?,
            MessengerChange::Send(ref letter) => letters::send(db, channel, letter, limits, now).await?,
            MessengerChange::MarkRead(letter) => letters::mark_read(db, letter).await.map(Ok)?,
            MessengerChange::Delete(letter) => letters::delete(db, letter).await.map(Ok)?,
        });
    }
    Ok(answers)
}

/// Tells everyone who lists this character, which is about to be deleted. The schema removes the rows.
pub(super) async fn remove_character(db: &mut Db, character: CharacterId) -> sqlx::Result<()> {
    let listing = friends::those_who_list(db, character).await?;
    note_changes(db, &listing).await
}

/// Gives a character's letters its new name, and tells everyone who lists it. The caller has the turn.
pub(in crate::store) async fn rename_character(
    db: &mut Db,
    character: CharacterId,
    name: Name,
) -> sqlx::Result<()> {
    let rename = query("UPDATE letters SET sender_name = $2 WHERE sender = $1 RETURNING receiver");
    let mut told = friends::those_who_list(db, character).await?;
    for row in rename.bind(character.0).bind(name.as_str()).fetch_all(db).await? {
        told.push(CharacterId(row.number("receiver")?));
    }
    note_changes(db, &told).await
}

/// Takes back the open requests of an account that is being banned. Its friendships and letters stay, since a ban can
/// be lifted, and the letters may be the reason for it.
pub(in crate::store) async fn ban_account(db: &mut Db, account: AccountId) -> sqlx::Result<()> {
    stream::take_turn(db).await?;
    let withdraw = query(
        "DELETE FROM friend_requests WHERE asker IN (SELECT id FROM characters WHERE account = $1) RETURNING asked",
    );
    let rows = withdraw.bind(account.0).fetch_all(db).await?;
    let asked = rows.iter().map(|row| row.number("asked").map(CharacterId)).collect::<Result<Vec<_>, _>>()?;
    note_changes(db, &asked).await
}

async fn read_record(db: &mut Db, owner: CharacterId) -> sqlx::Result<MessengerRecord> {
    let mut record =
        MessengerRecord { letters: letters::headers(db, owner).await?, ..MessengerRecord::default() };
    for row in query(CONTACTS).bind(owner.0).fetch_all(db).await? {
        let list = match row.text("list")?.as_str() {
            "friends" => &mut record.friends,
            "asked" => &mut record.asked,
            _ => &mut record.askers,
        };
        list.push(Contact { character: CharacterId(row.number("id")?), name: row.name("name")? });
    }
    Ok(record)
}

/// Turns a failure that will not pass into `None`. One damaged row must not stop a channel.
fn unless_damaged<T>(outcome: sqlx::Result<T>, owner: CharacterId) -> Result<Option<T>, WriteError> {
    match outcome.map_err(WriteError::from) {
        Ok(read) => Ok(Some(read)),
        Err(passing @ WriteError::Passing(_)) => Err(passing),
        Err(error) => {
            tracing::error!("cannot read the friends and letters of character {}: {error}", owner.0);
            Ok(None)
        }
    }
}

impl Store {
    /// Answers a world's question. It fails only for a cause that can pass.
    pub async fn read_messenger(
        &mut self,
        question: MessengerQuestion,
    ) -> Result<MessengerReading, WriteError> {
        Ok(match question {
            MessengerQuestion::Messenger(owner) => {
                MessengerReading::Messenger(owner, unless_damaged(self.messenger_of(owner).await, owner)?)
            }
            MessengerQuestion::Letter(owner, letter) => {
                let body = unless_damaged(self.letter_body(owner, letter).await, owner)?;
                MessengerReading::Letter(owner, letter, body.flatten())
            }
        })
    }

    /// Returns a character's friends, its open requests and the headers of its letters.
    pub async fn messenger_of(&mut self, owner: CharacterId) -> sqlx::Result<MessengerRecord> {
        let mut db = self.read().await?;
        let record = read_record(&mut db, owner).await?;
        db.commit().await.map(|()| record)
    }
}
