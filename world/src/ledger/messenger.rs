//! Friends and letters, as a world and a store speak of them.
//!
//! A channel holds only the messengers of the characters that play on it. It asks for a change in a checkpoint. The
//! social stream then names the characters whom that concerns, and each channel reads those of them that it has.

use devias_protocol::{Name, Portrait, PrivateText};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::records::FeeRefund;
use crate::data::messenger::MessengerLimits;
use crate::kernel::{AccountId, CharacterId};

/// The id of a letter. It is never issued twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LetterId(pub i64);

/// Another character, as a messenger lists it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    /// The character's id.
    pub character: CharacterId,
    /// The character's present name.
    pub name: Name,
}

/// What a mailbox shows of a letter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LetterHeader {
    /// The letter's id.
    pub id: LetterId,
    /// The number by which the client knows the letter. It stays the same for as long as the letter exists.
    pub number: u16,
    /// The name of the character or plugin that wrote it.
    pub sender: Name,
    /// When it was sent.
    pub sent_at: Timestamp,
    /// The letter's title.
    pub title: PrivateText,
    /// Whether its receiver has opened it.
    pub is_read: bool,
}

/// The part of a letter that is read from the store only when the letter is opened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LetterBody {
    /// The letter's text.
    pub text: PrivateText,
    /// How its writer looked.
    pub portrait: Portrait,
}

/// All that one character's messenger lists.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MessengerRecord {
    /// The character's friends.
    pub friends: Vec<Contact>,
    /// Those whom the character has asked, and who have not answered yet.
    pub asked: Vec<Contact>,
    /// Those who wait for the character's answer.
    pub askers: Vec<Contact>,
    /// The letters in the mailbox, the oldest first.
    pub letters: Vec<LetterHeader>,
}

/// What a world wants to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MessengerQuestion {
    /// All that this character's messenger lists.
    Messenger(CharacterId),
    /// The body of a letter to this character.
    Letter(CharacterId, LetterId),
}

/// What the store has read for a [`MessengerQuestion`]. It has `None` for what is gone or damaged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum MessengerReading {
    /// All that this character's messenger lists.
    Messenger(CharacterId, Option<MessengerRecord>),
    /// The body of a letter to this character.
    Letter(CharacterId, LetterId, Option<LetterBody>),
}

impl MessengerReading {
    /// Returns a copy without what players have written. A world treats it alike.
    pub fn blotted(&self) -> MessengerReading {
        let mut copy = self.clone();
        match &mut copy {
            MessengerReading::Messenger(_, Some(record)) => {
                for letter in &mut record.letters {
                    letter.title = letter.title.blotted();
                }
            }
            MessengerReading::Letter(.., Some(body)) => body.text = body.text.blotted(),
            MessengerReading::Messenger(_, None) | MessengerReading::Letter(.., None) => {}
        }
        copy
    }
}

/// The changes that one checkpoint asks for.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MessengerChanges {
    /// The limits by which the store decides.
    pub limits: MessengerLimits,
    /// The changes, in order.
    pub list: Vec<MessengerChange>,
}

/// One change to friends or letters.
#[derive(Debug, Clone, PartialEq)]
pub enum MessengerChange {
    /// A character asks the one of this name to be its friend.
    Ask(CharacterId, Name),
    /// A character answers a request. It does nothing if the request is gone.
    Answer {
        /// The character that answers.
        asked: CharacterId,
        /// The character that had asked.
        asker: CharacterId,
        /// Whether the two become friends.
        accepted: bool,
    },
    /// The first character ends its friendship with the second, or takes its request back.
    Part(CharacterId, CharacterId),
    /// A letter goes into a mailbox.
    Send(Box<NewLetter>),
    /// A letter has been opened.
    MarkRead(LetterId),
    /// A letter's receiver deletes it.
    Delete(LetterId),
}

/// A letter on its way.
#[derive(Debug, Clone, PartialEq)]
pub struct NewLetter {
    /// The id that it gets.
    pub id: LetterId,
    /// The character that wrote it, or `None` if a plugin did.
    pub writer: Option<(AccountId, CharacterId)>,
    /// The name that the mailbox shows.
    pub sender: Name,
    /// The receiver's name, as it was typed.
    pub to: Name,
    /// The letter's title.
    pub title: PrivateText,
    /// The letter's text and picture.
    pub body: LetterBody,
    /// The same checkpoint takes the fee. If the store refuses the letter, it writes this delivery and its ledger line
    /// in the same transaction, so that no crash can part the fee from the letter.
    pub refund: Option<FeeRefund>,
}

/// Why the store has refused a [`MessengerChange`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum MessengerRefusal {
    /// No character has that name.
    NoSuchName,
    /// The name is the character's own.
    Oneself,
    /// One of the two is below the level for friends.
    LevelTooLow,
    /// The two are friends, or the request has been made before.
    AlreadyListed,
    /// The character's own list is full.
    ListFull,
    /// Too many requests wait for the other character.
    TooManyWaiting,
    /// The account has asked this character, or too many others, a short while ago.
    AskedRecently,
    /// The mailbox has no room for this writer.
    MailboxFull,
}

/// What a store finds out to decide a request for friendship between two characters that exist.
#[derive(Debug, Clone, Copy)]
pub struct AskingFacts {
    /// The lower of the two characters' levels.
    pub lower_level: u16,
    /// Whether the asker lists the other already.
    pub is_listed: bool,
    /// The asker's friends and open requests.
    pub listed: usize,
    /// Whether the other has asked too, so that they become friends at once.
    pub is_mutual: bool,
    /// The requests that wait for the other.
    pub waiting: usize,
    /// Whether the asker's account has an open or recent request to the other.
    pub has_asked_before: bool,
    /// The recent requests of the asker's account that were declined or taken back.
    pub failed_recently: usize,
}

/// What a store finds out to decide whether a letter fits into a mailbox.
#[derive(Debug, Clone, Copy)]
pub struct MailboxFacts {
    /// Who wrote the letter.
    pub writer: LetterWriter,
    /// The letters that the mailbox holds.
    pub letters: usize,
}

/// What a letter's writer is to its receiver.
#[derive(Debug, Clone, Copy)]
pub enum LetterWriter {
    /// A plugin.
    Plugin,
    /// A friend, or a character of the same account.
    Friend,
    /// Anyone else, whose account has written so many of the letters in the mailbox.
    Stranger(usize),
}

impl AskingFacts {
    /// Fails with the reason if the request may not be made.
    pub fn check(&self, limits: &MessengerLimits) -> Result<(), MessengerRefusal> {
        let most_listed = usize::from(limits.friends);
        Err(if self.is_listed {
            MessengerRefusal::AlreadyListed
        } else if self.lower_level < limits.min_level {
            MessengerRefusal::LevelTooLow
        } else if self.listed >= most_listed {
            MessengerRefusal::ListFull
        } else if self.is_mutual {
            return Ok(());
        } else if self.has_asked_before || self.failed_recently >= most_listed {
            MessengerRefusal::AskedRecently
        } else if self.waiting >= usize::from(limits.waiting_requests) {
            MessengerRefusal::TooManyWaiting
        } else {
            return Ok(());
        })
    }
}

impl MailboxFacts {
    /// Fails if the mailbox has no room for the letter.
    pub fn check(&self, limits: &MessengerLimits) -> Result<(), MessengerRefusal> {
        let room = match self.writer {
            LetterWriter::Plugin => MessengerLimits::MOST_LETTERS,
            LetterWriter::Friend => limits.mailbox,
            LetterWriter::Stranger(own) if own >= usize::from(limits.from_one_stranger) => 0,
            LetterWriter::Stranger(_) => limits.mailbox.saturating_sub(limits.kept_for_friends),
        };
        if self.letters < usize::from(room) { Ok(()) } else { Err(MessengerRefusal::MailboxFull) }
    }
}

/// Returns the number for a new letter in a mailbox whose letters have these. Numbers rise, and begin again at the
/// lowest free one when they have run out. None is 0, which clients take for "no letter".
pub fn next_letter_number(taken: &[u16]) -> u16 {
    let highest = taken.iter().copied().max().unwrap_or(0);
    highest.checked_add(1).or_else(|| (1..).find(|number| !taken.contains(number))).unwrap_or(1)
}
