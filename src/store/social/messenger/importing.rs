//! Friends and letters from OpenMU.
//!
//! They name characters of other accounts, so an import first writes them into `import_leftovers`, and they are taken
//! from there once all characters exist. An upgrade does the same for what an earlier release's import has kept.

use devias_protocol::{Name, Portrait, PrivateText};
use devias_world::host::{LetterBody, LetterId, MessengerLimits, NewLetter, Serials, next_letter_number};
use devias_world::{AccountId, CharacterId};
use jiff::Timestamp;
use serde::Deserialize;

use super::{friends, letters};
use crate::store::next_run;
use crate::store::sql::{Db, Row, query};

/// The most friends that a client can list.
const MOST_FRIENDS: usize = u8::MAX as usize;
/// What a mailbox shows for a writer whose name no client could show.
const UNKNOWN_SENDER: &str = "Unknown";

/// A row of OpenMU's table of friends. A friendship has one for each side, and a request only the asker's.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct OldFriend {
    friend_id: String,
    #[serde(default)]
    accepted: bool,
    #[serde(default)]
    request_open: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct OldLetter {
    /// Earlier releases did not keep this.
    sender_id: Option<String>,
    sender_name: Option<String>,
    subject: Option<String>,
    message: Option<String>,
    letter_date: Option<String>,
    read_flag: bool,
}

impl OldLetter {
    /// PostgreSQL may say `infinity` for a date.
    fn sent_at(&self) -> Timestamp {
        self.letter_date.as_deref().and_then(|date| date.parse().ok()).unwrap_or_default()
    }
}

/// Turns the kept friends and letters of all characters that exist into real ones. No server may be running. A leftover
/// that cannot be read stays where it is.
pub(in crate::store) async fn adopt_leftovers(db: &mut Db) -> sqlx::Result<()> {
    // A large server's letters need not fit into memory at once.
    let kept = query(
        "SELECT import_leftovers.id FROM import_leftovers JOIN characters ON characters.id = character_id
         WHERE topic IN ('friends', 'letters') ORDER BY import_leftovers.id",
    );
    let ids =
        kept.fetch_all(db).await?.iter().map(|row| row.number("id")).collect::<Result<Vec<i64>, _>>()?;
    if ids.is_empty() {
        return Ok(());
    }
    let mut serials = Serials::new(next_run(db).await?);
    for id in ids {
        let row = query("SELECT * FROM import_leftovers WHERE id = $1").bind(id).fetch_one(db).await?;
        let owner = CharacterId(row.number("character_id")?);
        let json = row.text("json")?;
        if row.text("topic")? == "friends" {
            let Ok(list) = serde_json::from_str(&json) else { continue };
            adopt_friends(db, owner, list).await?;
        } else {
            let Ok(list) = serde_json::from_str(&json) else { continue };
            adopt_letters(db, owner, list, &mut serials).await?;
        }
        query("DELETE FROM import_leftovers WHERE id = $1").bind(id).execute(db).await?;
    }
    db.run_script(
        "DELETE FROM friend_requests
         WHERE EXISTS (SELECT 1 FROM friends WHERE character_id = asker AND friend = asked)
            OR EXISTS (SELECT 1 FROM characters JOIN accounts ON accounts.id = account
                       WHERE characters.id = asker AND banned <> 0)",
    )
    .await
}

const CHARACTERS: &str = "SELECT characters.id, characters.account, name FROM characters";

/// Returns the row of the character that had this id in OpenMU, if it was imported and still exists.
async fn imported_as(db: &mut Db, source_id: &str) -> sqlx::Result<Option<Row>> {
    let found =
        query(format!("{CHARACTERS} JOIN imported ON character_id = characters.id WHERE source_id = $1"));
    found.bind(source_id).fetch_optional(db).await
}

async fn adopt_friends(db: &mut Db, owner: CharacterId, list: Vec<OldFriend>) -> sqlx::Result<()> {
    for old in list.into_iter().filter(|old| old.accepted || old.request_open) {
        let Some(row) = imported_as(db, &old.friend_id).await? else { continue };
        let other = CharacterId(row.number("id")?);
        let longest_list =
            friends::count_listed(db, owner).await?.max(friends::count_listed(db, other).await?);
        if other == owner || longest_list >= MOST_FRIENDS {
            continue;
        }
        if old.accepted {
            friends::insert_friendship(db, owner, other).await?;
        } else {
            let ask =
                query("INSERT INTO friend_requests (asker, asked) VALUES ($1, $2) ON CONFLICT DO NOTHING");
            ask.bind_all([owner.0, other.0]).execute(db).await?;
        }
    }
    Ok(())
}

/// Finds a letter's writer by its id, or else by the very name that it had in OpenMU.
async fn writer_of(db: &mut Db, letter: &OldLetter) -> sqlx::Result<Option<Row>> {
    if let Some(source_id) = &letter.sender_id {
        return imported_as(db, source_id).await;
    }
    let named = query(format!("{CHARACTERS} WHERE lower(name) = $1 AND name = $2"));
    let name = letter.sender_name.as_deref().unwrap_or_default();
    named.bind_all([name.to_ascii_lowercase().as_str(), name]).fetch_optional(db).await
}

/// Of more letters than a client can count, the latest are kept.
async fn adopt_letters(
    db: &mut Db,
    owner: CharacterId,
    mut list: Vec<OldLetter>,
    serials: &mut Serials,
) -> sqlx::Result<()> {
    list.sort_by_cached_key(OldLetter::sent_at);
    let mut numbers = Vec::new();
    for old in &list[list.len().saturating_sub(MessengerLimits::MOST_LETTERS.into())..] {
        let old_name = old.sender_name.as_deref().and_then(Name::new).or(Name::new(UNKNOWN_SENDER));
        let mut letter = NewLetter {
            id: LetterId(serials.issue()),
            writer: None,
            sender: old_name.unwrap_or_default(),
            to: Name::default(),
            title: PrivateText::title(old.subject.as_deref().unwrap_or_default()),
            body: LetterBody {
                text: PrivateText::letter(old.message.as_deref().unwrap_or_default()),
                portrait: Portrait::default(),
            },
            refund: None,
        };
        if let Some(row) = writer_of(db, old).await? {
            letter.writer = Some((AccountId(row.number("account")?), CharacterId(row.number("id")?)));
            letter.sender = row.name("name")?;
        }
        let number = next_letter_number(&numbers);
        numbers.push(number);
        letters::insert(db, &letter, owner, number, old.sent_at()).await?;
        if old.read_flag {
            letters::mark_read(db, letter.id).await?;
        }
    }
    Ok(())
}
