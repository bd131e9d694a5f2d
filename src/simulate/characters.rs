//! A bot's second character, which comes and goes with the items that it starts with.

use devias_protocol::ClientMessage::{CreateCharacter, DeleteCharacter, ListCharacters, SelectCharacter};
use devias_protocol::{ClassId, DeletionResult, Name, Password, ServerMessage};

use super::Count;
use super::assets::{Asset, Keepsake};
use super::census::PASSWORD;
use super::model::{Side, exactly};
use super::pair::{Errand, Pair, Stop};

const KNIGHT: ClassId = ClassId(4);

impl Pair {
    /// Returns the account's characters other than the bot itself. Only at the character list.
    pub async fn other_characters(&self, side: Side) -> Errand<Vec<Name>> {
        self.send(side, [ListCharacters]);
        let heard = self.read_until(side, |it| matches!(it, ServerMessage::Characters { .. })).await?;
        let Some(ServerMessage::Characters { characters, .. }) = heard.last() else {
            return Err(Stop::GaveUp);
        };
        Ok(characters.iter().map(|it| it.name).filter(|name| *name != self.names()[side]).collect())
    }

    /// Deletes the second character, or else creates one.
    pub async fn see_to_second_character(&self, side: Side) -> Errand {
        self.reach_character_list(side).await?;
        match self.other_characters(side).await?.first() {
            Some(name) => self.delete_character(side, *name).await,
            None => self.create_character(side).await,
        }
    }

    async fn create_character(&self, side: Side) -> Errand {
        let name = Name::new(&format!("Cub{}", self.roll(0..1_000_000))).ok_or(Stop::GaveUp)?;
        let change = [(side, Asset::SecondCharacter, 1)];
        let question = self.may_come_to(vec![exactly(&change)]);
        self.send(side, [CreateCharacter { name, class: KNIGHT }]);
        let is_created = |it: &ServerMessage| matches!(it, ServerMessage::CharacterCreated { .. });
        let is_answer =
            |it: &ServerMessage| is_created(it) || matches!(it, ServerMessage::CharacterNotCreated(_));
        if !self.read_until(side, is_answer).await?.iter().any(is_created) {
            return self.confirm(question, &[]);
        }
        self.confirm(question, &change)?;
        self.count(Count::CharactersCreated);
        self.send(side, [SelectCharacter(name)]);
        self.wait_for_save(side).await?;
        let bag = self.bag(side).await?;
        if bag.iter().any(|(_, item)| Asset::of_item(item) == Some(Asset::Keepsake(Keepsake::StarterKit))) {
            return Err(Stop::Fault(format!("{side} got a second starter kit")));
        }
        Ok(())
    }

    async fn delete_character(&self, side: Side, name: Name) -> Errand {
        let change = [(side, Asset::SecondCharacter, -1)];
        let question = self.may_come_to(vec![exactly(&change)]);
        self.send(side, [DeleteCharacter { name, code: Password::new(PASSWORD).ok_or(Stop::GaveUp)? }]);
        let heard = self.read_until(side, |it| matches!(it, ServerMessage::CharacterDeleted(_))).await?;
        if !heard.contains(&ServerMessage::CharacterDeleted(DeletionResult::Deleted)) {
            return self.confirm(question, &[]);
        }
        self.count(Count::CharactersDeleted);
        self.confirm(question, &change)
    }
}
