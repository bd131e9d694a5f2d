//! What bots do with letters. The model counts each letter in a mailbox, and the fee for it.

use devias_protocol::{
    ClientMessage, Draft, LetterResult, Messenger, MessengerRequest, Name, Pose, PrivateText, ServerMessage,
};

use super::Count;
use super::assets::Asset::{Letter, Zen};
use super::model::{Side, exactly};
use super::pair::{Errand, Pair, Stop};

fn messenger(message: &ServerMessage) -> Option<&Messenger> {
    if let ServerMessage::Messenger(change) = message { Some(change) } else { None }
}

impl Pair {
    /// Returns the number of letters that the client is told of when its character enters the world.
    pub async fn count_letters(&self, side: Side) -> Errand<i64> {
        let count = |message: &ServerMessage| match messenger(message)? {
            Messenger::Opened { letters, .. } => Some(i64::from(*letters)),
            _ => None,
        };
        let heard = self.read_until(side, |message| count(message).is_some()).await?;
        heard.last().and_then(count).ok_or(Stop::GaveUp)
    }

    /// Writes to the other bot, or to a name that nobody has. If the other's mailbox is full, that one makes room.
    pub async fn correspond(&self, side: Side) -> Errand {
        let other = 1 - side;
        let to = if self.roll(0..3) == 0 { Name::default() } else { self.names()[other] };
        let window = self.roll(1..u32::MAX);
        let text = PrivateText::letter("Meet me in Lorencia.");
        let draft = Draft { window, to, title: PrivateText::title("Hello"), text, pose: Pose::default() };
        let sent = [(side, Zen, -i64::from(self.data.messenger.letter_fee.0)), (other, Letter, 1)];
        let question = self.may_come_to(vec![exactly(&sent)]);
        self.send(side, [ClientMessage::Messenger(MessengerRequest::SendLetter(draft.into()))]);
        let result = |message: &ServerMessage| match messenger(message)? {
            Messenger::LetterResult { window: answered, result } if *answered == window => Some(*result),
            _ => None,
        };
        let heard = self.read_until(side, |message| result(message).is_some()).await?;
        match heard.last().and_then(result) {
            Some(LetterResult::Sent) => {
                self.count(Count::Letters);
                self.confirm(question, &sent)
            }
            // The letter may still be on its way, which only a census can tell.
            Some(LetterResult::TryAgain) | None => Err(Stop::GaveUp),
            Some(refusal) => {
                self.count(Count::ReturnedLetters);
                self.confirm(question, &[])?;
                if refusal == LetterResult::MailboxFull { self.delete_letters(other).await } else { Ok(()) }
            }
        }
    }

    /// Deletes a few letters, and leaves it to a census to say how many are gone.
    async fn delete_letters(&self, side: Side) -> Errand {
        const MOST: usize = 5;
        let heard = self.ask(side, [ClientMessage::Messenger(MessengerRequest::ListLetters)]).await?;
        let numbers = heard.iter().filter_map(|message| match messenger(message)? {
            Messenger::LetterListed(letter) => Some(letter.number),
            _ => None,
        });
        self.may_come_to(vec![vec![(side, Letter, -(MOST as i64)..=0)]]);
        let requests =
            numbers.take(MOST).map(|number| ClientMessage::Messenger(MessengerRequest::DeleteLetter(number)));
        self.ask(side, requests).await?;
        Err(Stop::GaveUp)
    }
}
