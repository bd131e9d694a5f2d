//! Letters. Whoever changes one has the stream's turn.

use devias_protocol::PrivateText;
use devias_world::CharacterId;
use devias_world::host::{
    ChannelId, LetterBody, LetterHeader, LetterId, LetterWriter, MailboxFacts, MessengerLimits,
    MessengerRefusal, NewLetter, next_letter_number,
};
use jiff::Timestamp;

use super::{Answer, MAILBOX, Party, friends, note_changes};
use crate::store::sql::{Db, Row, damaged, query};
use crate::store::{Store, deliveries};

/// Puts a letter into its mailbox, or gives its fee back.
pub(super) async fn send(
    db: &mut Db,
    channel: ChannelId,
    letter: &NewLetter,
    limits: &MessengerLimits,
    now: Timestamp,
) -> sqlx::Result<Answer> {
    let answer = store_if_room(db, letter, limits, now).await?;
    if let Some(refund) = letter.refund.as_ref().filter(|_| answer.is_err()) {
        deliveries::refund(db, channel, refund, now).await?;
    }
    Ok(answer)
}

async fn store_if_room(
    db: &mut Db,
    letter: &NewLetter,
    limits: &MessengerLimits,
    now: Timestamp,
) -> sqlx::Result<Answer> {
    let Some(receiver) = Party::named(db, letter.to).await? else {
        return Ok(Err(MessengerRefusal::NoSuchName));
    };
    let mailbox = query("SELECT number, sender_account FROM letters WHERE receiver = $1");
    let mut numbers = Vec::new();
    let mut writers: Vec<Option<i64>> = Vec::new();
    for row in mailbox.bind(receiver.id.0).fetch_all(db).await? {
        numbers.push(row.number("number")?);
        writers.push(row.optional_number("sender_account")?);
    }
    let writer = match letter.writer {
        None => LetterWriter::Plugin,
        Some((account, id)) => {
            if account == receiver.account || friends::are_friends(db, id, receiver.id).await? {
                LetterWriter::Friend
            } else {
                LetterWriter::Stranger(writers.iter().filter(|writer| **writer == Some(account.0)).count())
            }
        }
    };
    let answer = MailboxFacts { writer, letters: numbers.len() }.check(limits);
    if answer.is_ok() {
        insert(db, letter, receiver.id, next_letter_number(&numbers), now).await?;
        note_changes(db, &[receiver.id]).await?;
    }
    Ok(answer)
}

pub(super) async fn insert(
    db: &mut Db,
    letter: &NewLetter,
    receiver: CharacterId,
    number: u16,
    sent_at: Timestamp,
) -> sqlx::Result<()> {
    let portrait =
        serde_json::to_string(&letter.body.portrait).map_err(|error| sqlx::Error::Encode(error.into()))?;
    // The same checkpoint may have deleted the writer.
    let insert = query(
        "INSERT INTO letters (id, receiver, number, sent_at, sender, sender_account, sender_name, title, portrait, body,
             is_read)
         VALUES ($1, $2, $3, $4, (SELECT id FROM characters WHERE id = $5), $6, $7, $8, $9, $10, 0)",
    );
    insert
        .bind_all([letter.id.0, receiver.0, number.into(), sent_at.as_second()])
        .bind(letter.writer.map_or(0, |(_, character)| character.0))
        .bind(letter.writer.map(|(account, _)| account.0))
        .bind_all([letter.sender.as_str(), letter.title.as_str(), &portrait, letter.body.text.as_str()])
        .execute(db)
        .await
        .map(drop)
}

/// Only the receiver's own channel shows the mark, and it knows already. So the stream is not told.
pub(super) async fn mark_read(db: &mut Db, letter: LetterId) -> sqlx::Result<()> {
    query("UPDATE letters SET is_read = 1 WHERE id = $1").bind(letter.0).execute(db).await.map(drop)
}

pub(super) async fn delete(db: &mut Db, letter: LetterId) -> sqlx::Result<()> {
    let delete = query("DELETE FROM letters WHERE id = $1 RETURNING receiver");
    let Some(row) = delete.bind(letter.0).fetch_optional(db).await? else { return Ok(()) };
    note_changes(db, &[CharacterId(row.number("receiver")?)]).await
}

pub(super) fn header(row: &Row) -> sqlx::Result<LetterHeader> {
    Ok(LetterHeader {
        id: LetterId(row.number("id")?),
        number: row.number("number")?,
        sender: row.name("sender_name")?,
        sent_at: Timestamp::from_second(row.number("sent_at")?).map_err(|_| damaged("sent_at"))?,
        title: PrivateText::title(&row.text("title")?),
        is_read: row.flag("is_read")?,
    })
}

pub(super) async fn headers(db: &mut Db, receiver: CharacterId) -> sqlx::Result<Vec<LetterHeader>> {
    query(MAILBOX).bind(receiver.0).fetch_all(db).await?.iter().map(header).collect()
}

impl Store {
    pub(super) async fn letter_body(
        &mut self,
        receiver: CharacterId,
        letter: LetterId,
    ) -> sqlx::Result<Option<LetterBody>> {
        let body = query("SELECT body, portrait FROM letters WHERE id = $1 AND receiver = $2");
        let Some(row) = self.fetch(body.bind_all([letter.0, receiver.0])).await?.pop() else {
            return Ok(None);
        };
        // A letter is worth reading without its picture.
        let portrait = serde_json::from_str(&row.text("portrait")?).unwrap_or_default();
        Ok(Some(LetterBody { text: PrivateText::letter(&row.text("body")?), portrait }))
    }
}
