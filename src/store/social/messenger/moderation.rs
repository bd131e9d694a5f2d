//! Letters as moderators see them. Letters are private, so looking at them is logged, as removing one is.

use devias_protocol::{Name, PrivateText};
use devias_world::host::{AdminAction, LetterHeader, LetterId};
use jiff::Timestamp;

use super::letters;
use crate::store::social::stream;
use crate::store::sql::{Row, query};
use crate::store::{Account, Store, admin_log};

/// A whole letter, with its receiver.
pub struct FiledLetter {
    pub header: LetterHeader,
    pub receiver: Name,
    pub text: PrivateText,
}

/// The letters that concern one account, the latest first.
pub struct Correspondence {
    /// All that is in its characters' mailboxes.
    pub received: Vec<FiledLetter>,
    /// The latest letters that it has written and that their receivers still have, also those of its deleted characters.
    pub sent: Vec<FiledLetter>,
}

impl Correspondence {
    /// The most letters in `sent`.
    pub const MOST_SENT: u16 = 200;
}

fn filed(row: &Row) -> sqlx::Result<FiledLetter> {
    Ok(FiledLetter {
        header: letters::header(row)?,
        receiver: row.name("name")?,
        text: PrivateText::letter(&row.text("body")?),
    })
}

impl Store {
    /// Returns an account's letters, and logs that `actor` has looked at them. The log gets one such line an hour.
    pub async fn look_at_letters(&mut self, account: &Account, actor: &str) -> sqlx::Result<Correspondence> {
        const LETTERS: &str =
            "SELECT letters.*, name FROM letters JOIN characters ON characters.id = receiver";
        const LATEST_FIRST: &str = "ORDER BY sent_at DESC, letters.id DESC";
        let hour = Timestamp::now().as_second() / 3600;
        let line = AdminAction {
            key: Some(format!("letters/{actor}/{}/{hour}", account.id.0)),
            ..AdminAction::new(actor, format!("Looked at the letters of {}.", account.name))
        };
        let mut db = self.write().await?;
        admin_log::write(&mut db, &[line]).await?;
        db.commit().await?;

        let received = query(format!("{LETTERS} WHERE account = $1 {LATEST_FIRST}")).bind(account.id.0);
        let sent = query(format!("{LETTERS} WHERE sender_account = $1 {LATEST_FIRST} LIMIT $2"));
        let sent = sent.bind(account.id.0).bind(Correspondence::MOST_SENT);
        Ok(Correspondence {
            received: self.fetch(received).await?.iter().map(filed).collect::<Result<_, _>>()?,
            sent: self.fetch(sent).await?.iter().map(filed).collect::<Result<_, _>>()?,
        })
    }

    /// Takes a letter out of its mailbox. Returns the line that the admins' log gets under `actor`, or `None` if there is
    /// no such letter.
    pub async fn remove_letter(&mut self, letter: LetterId, actor: &str) -> sqlx::Result<Option<String>> {
        let mut db = self.write().await?;
        stream::take_turn(&mut db).await?;
        let ends = query(
            "SELECT sender_name, name FROM letters JOIN characters ON characters.id = receiver WHERE letters.id = $1",
        );
        let Some(row) = ends.bind(letter.0).fetch_optional(&mut db).await? else {
            return db.roll_back().await.map(|()| None);
        };
        let done = format!("Removed a letter from {} to {}.", row.name("sender_name")?, row.name("name")?);
        letters::delete(&mut db, letter).await?;
        db.commit_as(&AdminAction::new(actor, &done)).await.map(|()| Some(done))
    }
}
