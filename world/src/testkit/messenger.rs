//! Friends and letters in the kit's store.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::Name;
use jiff::Timestamp;

use super::MemoryStore;
use crate::data::messenger::MessengerLimits;
use crate::kernel::{AccountId, CharacterId};
use crate::ledger::{
    AskingFacts, Character, Contact, FeeRefund, LetterBody, LetterHeader, LetterId, LetterWriter,
    MailboxFacts, MessengerChange, MessengerChanges, MessengerQuestion, MessengerReading, MessengerRecord,
    MessengerRefusal, NewLetter, next_letter_number,
};

/// A letter in the kit's store.
#[derive(Debug, Clone)]
pub struct StoredLetter {
    /// The character in whose mailbox it is.
    pub receiver: CharacterId,
    /// The account that wrote it, or `None` if a plugin did.
    pub writer: Option<AccountId>,
    /// What the mailbox shows of it.
    pub header: LetterHeader,
    /// Its text and picture.
    pub body: LetterBody,
}

/// The friends and letters of the kit's store.
#[derive(Debug, Default)]
pub struct StoredMessengers {
    /// Each friendship, in both directions.
    pub friends: BTreeSet<(CharacterId, CharacterId)>,
    /// The open requests, as the asker and the asked.
    pub requests: BTreeSet<(CharacterId, CharacterId)>,
    /// All letters.
    pub letters: BTreeMap<LetterId, StoredLetter>,
    /// When an account's request to a character was declined or taken back.
    failed: BTreeMap<(AccountId, CharacterId), Timestamp>,
}

type Answer = Result<(), MessengerRefusal>;

impl MemoryStore {
    fn character_named(&self, name: Name) -> Result<Character, MessengerRefusal> {
        let mut characters = self.characters.values().map(|record| &record.character);
        let named = characters.find(|character| character.name.lowercase() == name.lowercase());
        named.cloned().ok_or(MessengerRefusal::NoSuchName)
    }

    fn messenger_of(&self, owner: CharacterId) -> MessengerRecord {
        let contact = |character| Contact { character, name: self.characters[&character].character.name };
        let seconds = |pairs: &BTreeSet<(CharacterId, CharacterId)>| {
            pairs.iter().filter(|pair| pair.0 == owner).map(|pair| contact(pair.1)).collect()
        };
        let StoredMessengers { friends, requests, letters, .. } = &self.messengers;
        let letters = letters.values().filter(|letter| letter.receiver == owner);
        MessengerRecord {
            friends: seconds(friends),
            asked: seconds(requests),
            askers: requests.iter().filter(|pair| pair.1 == owner).map(|pair| contact(pair.0)).collect(),
            letters: letters.map(|letter| letter.header.clone()).collect(),
        }
    }

    pub(super) fn read_messenger(&self, question: MessengerQuestion) -> MessengerReading {
        match question {
            MessengerQuestion::Messenger(owner) => {
                MessengerReading::Messenger(owner, Some(self.messenger_of(owner)))
            }
            MessengerQuestion::Letter(owner, id) => {
                let body = self.messengers.letters.get(&id).map(|letter| letter.body.clone());
                MessengerReading::Letter(owner, id, body)
            }
        }
    }

    /// Removes what deleted characters had, and then decides each change.
    pub(super) fn decide_messenger(&mut self, changes: MessengerChanges) -> Vec<Answer> {
        let exists = |character: &CharacterId| self.characters.contains_key(character);
        self.messengers.friends.retain(|(one, other)| exists(one) && exists(other));
        self.messengers.requests.retain(|(one, other)| exists(one) && exists(other));
        self.messengers.letters.retain(|_, letter| exists(&letter.receiver));
        self.messengers
            .failed
            .retain(|_, at| *at + changes.limits.ask_again_after > self.now || changes.list.is_empty());
        changes.list.into_iter().map(|change| self.change_messenger(change, &changes.limits)).collect()
    }

    fn change_messenger(&mut self, change: MessengerChange, limits: &MessengerLimits) -> Answer {
        match change {
            MessengerChange::Ask(asker, name) => self.ask_friend(asker, name, limits)?,
            MessengerChange::Answer { asked, asker, accepted: true } => {
                let own = self.messenger_of(asked);
                if own.friends.len() + own.asked.len() >= limits.friends.into() {
                    return Err(MessengerRefusal::ListFull);
                }
                self.accept_request(asker, asked);
            }
            MessengerChange::Answer { asked, asker, accepted: false } => self.close_request(asker, asked),
            MessengerChange::Part(one, other) => {
                self.messengers.friends.retain(|pair| ![(one, other), (other, one)].contains(pair));
                self.close_request(one, other);
            }
            MessengerChange::Send(letter) => {
                let answer = self.store_letter(&letter, limits);
                if let Some(FeeRefund { delivery, payment }) = letter.refund.filter(|_| answer.is_err()) {
                    self.deliveries.insert(delivery.id, delivery);
                    self.payments.push(payment);
                }
                answer?;
            }
            MessengerChange::MarkRead(id) => {
                self.messengers.letters.entry(id).and_modify(|letter| letter.header.is_read = true);
            }
            MessengerChange::Delete(id) => _ = self.messengers.letters.remove(&id),
        }
        Ok(())
    }

    fn ask_friend(&mut self, asker: CharacterId, name: Name, limits: &MessengerLimits) -> Answer {
        let other = self.character_named(name)?;
        let asker = self.characters.get(&asker).ok_or(MessengerRefusal::NoSuchName)?.character.clone();
        if asker.id == other.id {
            return Err(MessengerRefusal::Oneself);
        }
        let own = self.messenger_of(asker.id);
        let askers = self.messenger_of(other.id).askers;
        let is_of_account =
            |contact: &Contact| self.characters[&contact.character].character.account == asker.account;
        let failed = &self.messengers.failed;
        let facts = AskingFacts {
            lower_level: asker.level.min(other.level),
            is_listed: own.friends.iter().chain(&own.asked).any(|contact| contact.character == other.id),
            listed: own.friends.len() + own.asked.len(),
            is_mutual: self.messengers.requests.contains(&(other.id, asker.id)),
            waiting: askers.len(),
            has_asked_before: askers.iter().any(is_of_account)
                || failed.contains_key(&(asker.account, other.id)),
            failed_recently: failed.keys().filter(|(account, _)| *account == asker.account).count(),
        };
        facts.check(limits)?;
        if facts.is_mutual {
            self.accept_request(other.id, asker.id);
        } else {
            self.messengers.requests.insert((asker.id, other.id));
        }
        Ok(())
    }

    fn accept_request(&mut self, asker: CharacterId, asked: CharacterId) {
        if self.messengers.requests.remove(&(asker, asked)) {
            self.messengers.friends.extend([(asker, asked), (asked, asker)]);
        }
    }

    fn close_request(&mut self, asker: CharacterId, asked: CharacterId) {
        if self.messengers.requests.remove(&(asker, asked)) {
            self.messengers.failed.insert((self.characters[&asker].character.account, asked), self.now);
        }
    }

    fn store_letter(&mut self, letter: &NewLetter, limits: &MessengerLimits) -> Answer {
        let receiver = self.character_named(letter.to)?;
        let StoredMessengers { friends, letters, .. } = &mut self.messengers;
        let mailbox: Vec<_> = letters.values().filter(|stored| stored.receiver == receiver.id).collect();
        let writer = match letter.writer {
            None => LetterWriter::Plugin,
            Some((account, id)) if account == receiver.account || friends.contains(&(id, receiver.id)) => {
                LetterWriter::Friend
            }
            Some((account, _)) => {
                LetterWriter::Stranger(mailbox.iter().filter(|stored| stored.writer == Some(account)).count())
            }
        };
        MailboxFacts { writer, letters: mailbox.len() }.check(limits)?;
        let numbers: Vec<_> = mailbox.iter().map(|stored| stored.header.number).collect();
        let header = LetterHeader {
            id: letter.id,
            number: next_letter_number(&numbers),
            sender: letter.sender,
            sent_at: self.now,
            title: letter.title.clone(),
            is_read: false,
        };
        let writer = letter.writer.map(|(account, _)| account);
        letters.insert(
            letter.id,
            StoredLetter { receiver: receiver.id, writer, header, body: letter.body.clone() },
        );
        Ok(())
    }
}
