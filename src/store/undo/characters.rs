//! Plans for renaming a character, and for bringing a deleted one back.

use devias_protocol::{Name, Zen};
use devias_world::CharacterId;
use devias_world::characters::Character;
use devias_world::host::CharacterRecord;

use super::plan::{Change, Planner};
use super::{Person, lookup};
use crate::store::sql::query;
use crate::store::{characters, deleted_characters, display_names};

impl Planner<'_> {
    /// Returns the character. If it does not exist, it says so in the plan.
    pub(super) async fn living_person(&mut self, id: CharacterId) -> sqlx::Result<Option<Person>> {
        let person = lookup::person(self.db, id).await?;
        match person {
            None => self.plan.obstacle(format!("There is no character {}.", id.0)),
            Some(person) if person.is_deleted => {
                self.plan.obstacle(format!("{} has been deleted.", person.name))
            }
            Some(_) => {}
        }
        Ok(person.filter(|person| !person.is_deleted))
    }

    /// As [`living_person`](Self::living_person), with all that is stored of the character.
    pub(super) async fn living_character(
        &mut self,
        id: CharacterId,
    ) -> sqlx::Result<Option<CharacterRecord>> {
        let Some(person) = self.living_person(id).await? else { return Ok(None) };
        Ok(characters::load(self.db, person.account)
            .await?
            .into_iter()
            .find(|record| record.character.id == id))
    }

    async fn has_other_bearer(&mut self, name: Name, character: CharacterId) -> sqlx::Result<bool> {
        let others = query("SELECT id FROM characters WHERE lower(name) = $1 AND id <> $2");
        Ok(others.bind(name.lowercase().as_str()).bind(character.0).fetch_optional(self.db).await?.is_some())
    }

    pub(super) async fn rename_character(&mut self, id: CharacterId, name: Name) -> sqlx::Result<()> {
        let Some(person) = self.living_person(id).await? else { return Ok(()) };
        if !Character::is_valid_name(name) {
            return self.refuse("A character's name is 3 to 10 letters and digits.");
        }
        if name == person.name {
            return self.refuse(format!("{name} has that name already."));
        }
        // The first check takes the lock on names, so no deletion can slip in between the two.
        let is_allowed = display_names::allow_character(self.db, person.account, name).await?;
        if self.has_other_bearer(name, id).await? {
            return self.refuse(format!("Another character is called {name}."));
        }
        if !is_allowed {
            return self.refuse(format!(
                "{name} is another account's display name, or a deleted character keeps it."
            ));
        }
        self.plan.step(format!("Rename {} to {name}.", person.name), (id, name));
        self.plan.note(format!("Anyone can then take the name {}.", person.name));
        self.plan.summary = format!("Renamed {} to {name}.", person.name);
        self.plan.accounts.insert(person.account);
        self.plan.changes.push(Change::Rename(person, name));
        Ok(())
    }

    pub(super) async fn bring_back(&mut self, id: CharacterId) -> sqlx::Result<()> {
        let Some(deleted) = deleted_characters::load(self.db, id, self.now).await? else {
            let words = match lookup::person(self.db, id).await? {
                Some(person) if !person.is_deleted => format!("{} is not deleted.", person.name),
                Some(person) => {
                    format!("{} is no longer kept. It can still be restored from a backup.", person.name)
                }
                None => format!("There is no character {}.", id.0),
            };
            return self.refuse(words);
        };
        let copy = deleted.copy;
        let CharacterRecord { character, items } = copy.whole.record;
        let Some(person) = self.add_character(&character).await? else { return Ok(()) };
        self.plan.step(
            format!(
                "Bring back {}, with {} Zen, {} items, and its skills, quests and saved states.",
                self.introduce(&character),
                character.zen,
                items.len()
            ),
            // It may have been brought back and deleted again since a preview.
            (id, deleted.deleted_at),
        );
        self.plan.summary = format!("Brought back the deleted character {}.", character.name);
        self.plan.changes.push(Change::AddZen(id, character.zen));
        self.plan.changes.extend(items.into_iter().map(|placed| Change::PlaceItem(id, placed)));
        self.plan.changes.push(Change::ReplaceRecords {
            of: person,
            states: copy.whole.states,
            scores: copy.scores,
        });
        Ok(())
    }

    /// Returns words such as "Ann, a level 50 Dark Knight".
    pub(super) fn introduce(&self, character: &Character) -> String {
        let class = self.data.classes.get(character.class).map_or("character", |class| &class.name);
        let words = format!("{}, a level {} {class}", character.name, character.level);
        match character.mastery.level {
            0 => words,
            level => format!("{words} of master level {level}"),
        }
    }

    /// Plans to store a deleted character again, without items and Zen. If it has no room, it says so in the plan.
    pub(super) async fn add_character(&mut self, character: &Character) -> sqlx::Result<Option<Person>> {
        let Character { id, account, name, .. } = *character;
        if self.has_other_bearer(name, id).await? {
            self.plan.obstacle(format!("Another character is called {name} now. Rename that one first."));
            return Ok(None);
        }
        let others = characters::load(self.db, account).await?;
        let is_free = |slot: &u8| others.iter().all(|other| other.character.slot != *slot);
        let Some(slot) = [character.slot].into_iter().chain(0..Character::SLOTS).find(is_free) else {
            self.plan.obstacle(format!(
                "The account has {} characters. Its player must delete one first.",
                others.len()
            ));
            return Ok(None);
        };
        self.plan.accounts.insert(account);
        self.plan.changes.push(Change::AddCharacter(Character { slot, zen: Zen(0), ..character.clone() }));
        Ok(Some(Person { id, account, name, is_deleted: false }))
    }
}
