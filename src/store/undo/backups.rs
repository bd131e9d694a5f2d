//! Restoring one character from a backup.
//!
//! Its progress goes back to what the backup has. It loses no item and no Zen by that, and gets back only what has left
//! the game from its own hands, so nothing comes to exist twice.

use std::path::Path;

use anyhow::{Context, Result};
use devias_protocol::Zen;
use devias_world::characters::Character;
use devias_world::host::{CharacterRecord, Reason, WholeCharacter};
use devias_world::items::{Item, ItemState, PlacedItem};
use devias_world::saving::Owner;
use devias_world::{AccountId, CharacterId};

use super::plan::{Change, Planner};
use super::{Person, lookup};
use crate::store::deleted_characters::{self, CharacterCopy};
use crate::store::ledger::ZEN;
use crate::store::sql::{Db, query};
use crate::store::{Store, display_names, holds, item_moves};

/// A line of the ledger may go on growing for this many seconds after its time, since it sums up an hour.
const LINE_GROWS_FOR: i64 = 3600;
/// After these ends nothing of an item is left that could have been handed on.
const ENDS_WITHOUT_TRACE: [Reason; 4] = [Reason::Sale, Reason::Faded, Reason::Deleted, Reason::WornOut];

/// What a backup has of one character.
#[derive(Debug, Clone)]
pub struct BackedUpCharacter {
    copy: CharacterCopy,
    file_name: String,
    account_name: String,
    last_run: i64,
    /// No line of the ledger from before this time has been written or has grown since the backup.
    settled_before: i64,
    /// What [`zen_handed_on`] came to in the backup.
    zen_handed_on: i64,
    /// The id of the backup's newest line of Zen. A ledger that lacks it has been set back to before the backup.
    newest_line: Option<i64>,
}

/// Returns how much Zen the character has passed to others or to its vault, or has had taken, in lines from this time on.
async fn zen_handed_on(db: &mut Db, character: CharacterId, since: i64) -> sqlx::Result<i64> {
    // The first condition adds nothing, but SQLite uses the index only if it finds those very words.
    let sum = query(
        "SELECT CAST(coalesce(sum(amount), 0) AS BIGINT) AS amount FROM ledger
         WHERE from_kind IN ('character', 'vault') AND from_kind = 'character' AND from_owner = $1 AND at >= $2
           AND currency = $3 AND (to_kind <> 'mint' OR reason = $4)",
    );
    sum.bind_all([character.0, since])
        .bind_all([ZEN, Reason::Undo.as_str()])
        .fetch_one(db)
        .await?
        .number("amount")
}

async fn last_run(db: &mut Db) -> sqlx::Result<i64> {
    query("SELECT last_run FROM counters").fetch_one(db).await?.number("last_run")
}

/// It reads only what every version of the database has, so the backup need not be upgraded.
async fn read_character(
    db: &mut Db,
    id: CharacterId,
    file_name: String,
) -> sqlx::Result<Option<BackedUpCharacter>> {
    let owner = query(
        "SELECT account, accounts.name FROM characters JOIN accounts ON accounts.id = account WHERE characters.id = $1",
    );
    let Some(owner) = owner.bind(id.0).fetch_optional(db).await? else { return Ok(None) };
    let account = AccountId(owner.number("account")?);
    let mut possessions = holds::load_possessions(db, account).await?;
    let Some(record) = possessions.characters.into_iter().find(|record| record.character.id == id) else {
        return Ok(None);
    };
    possessions.states.retain(|state| state.owner == Owner::Character(account, id));
    let whole = WholeCharacter { record, states: possessions.states };
    let latest =
        query("SELECT max(at) AS at FROM ledger").fetch_one(db).await?.optional_number::<i64>("at")?;
    let settled_before = latest.unwrap_or(0).saturating_sub(LINE_GROWS_FOR);
    let newest_line = query("SELECT id FROM ledger WHERE currency = $1 ORDER BY at DESC, id DESC LIMIT 1");
    let newest_line = newest_line.bind(ZEN).fetch_optional(db).await?;
    Ok(Some(BackedUpCharacter {
        newest_line: newest_line.map(|row| row.number("id")).transpose()?,
        copy: CharacterCopy { whole, scores: deleted_characters::load_scores(db, account, id).await? },
        file_name,
        account_name: owner.text("name")?,
        last_run: last_run(db).await?,
        settled_before,
        zen_handed_on: zen_handed_on(db, id, settled_before).await?,
    }))
}

impl BackedUpCharacter {
    /// Reads a character from a backup, which is not changed. Fails if the file is no backup, or does not have it.
    pub async fn read(file: &Path, character: Person) -> Result<BackedUpCharacter> {
        let file_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut backup = Store::open_backup(file).await?;
        let mut db = backup.read().await?;
        let found = read_character(&mut db, character.id, file_name).await;
        db.commit().await?;
        backup.close().await?;
        let found = found.with_context(|| format!("cannot read {}", file.display()))?;
        found.with_context(|| format!("{} does not have the character {}", file.display(), character.name))
    }
}

impl Planner<'_> {
    pub(super) async fn restore_character(&mut self, backup: &BackedUpCharacter) -> sqlx::Result<()> {
        let CharacterRecord { character: then, items } = &backup.copy.whole.record;
        let is_same_account =
            lookup::account_name(self.db, then.account).await?.as_ref() == Some(&backup.account_name);
        if !is_same_account || backup.last_run > last_run(self.db).await? {
            return self.refuse(format!("{} is a backup of another server.", backup.file_name));
        }
        let Some((person, now)) = self.restore_progress(backup).await? else { return Ok(()) };
        let states = backup.copy.whole.states.clone();
        self.plan.changes.push(Change::ReplaceRecords {
            of: person,
            states,
            scores: backup.copy.scores.clone(),
        });
        self.restore_zen(backup, now.character.zen).await?;
        for placed in items {
            match now.items.iter().find(|own| own.item.id == placed.item.id) {
                Some(own) => self.undo_downgrade(person, *own, placed.item.state),
                None => self.restore_if_destroyed(person, placed.item).await?,
            }
        }
        self.plan.note(
            "It keeps all items and Zen that it has now, also what it was paid for things that come back.",
        );
        self.plan.note("The vault, and whatever else belongs to the whole account, is not changed.");
        self.plan.summary = format!("Restored {} from the backup {}.", person.name, backup.file_name);
        Ok(())
    }

    /// Plans to set the character itself back, or to make it anew. Returns it with what it owns now.
    async fn restore_progress(
        &mut self,
        backup: &BackedUpCharacter,
    ) -> sqlx::Result<Option<(Person, CharacterRecord)>> {
        let then = &backup.copy.whole.record.character;
        let Character { id, account, .. } = *then;
        if deleted_characters::load(self.db, id, self.now).await?.is_some() {
            self.plan
                .obstacle(format!("{} has been deleted, and is still kept. Bring it back first.", then.name));
            return Ok(None);
        }
        let progress = "experience, points, attributes, skills, quests, place and saved states";
        if lookup::person(self.db, id).await?.is_none_or(|person| person.is_deleted) {
            if !display_names::allow_character(self.db, account, then.name).await? {
                self.plan.obstacle(format!("Somebody else has the name {} now.", then.name));
                return Ok(None);
            }
            let Some(person) = self.add_character(then).await? else { return Ok(None) };
            let step = format!("Make {}, again, with the backup's {progress}.", self.introduce(then));
            self.plan.step(step, ("make", then));
            let character = Character { zen: Zen(0), ..then.clone() };
            return Ok(Some((person, CharacterRecord { character, items: Vec::new() })));
        }
        let Some(now) = self.living_character(id).await? else { return Ok(None) };
        let Character { name, slot, zen, .. } = now.character;
        let restored = Character { name, slot, zen, keys: now.character.keys.clone(), ..then.clone() };
        let step = format!(
            "Set {}, back to {}, with the backup's {progress}.",
            self.introduce(&now.character),
            self.introduce(&restored)
        );
        self.plan.step(step, ("set back", then));
        self.plan.accounts.insert(account);
        self.plan.changes.push(Change::UpdateCharacter(restored));
        Ok(Some((Person { id, account, name, is_deleted: false }, now)))
    }

    /// Plans to raise the purse to what the backup has, less all that the character has handed on since.
    async fn restore_zen(&mut self, backup: &BackedUpCharacter, now: Zen) -> sqlx::Result<()> {
        let then = &backup.copy.whole.record.character;
        if then.zen <= now {
            return Ok(());
        }
        let is_complete = query(
            "SELECT NOT EXISTS (SELECT 1 FROM ledger_totals) OR EXISTS (SELECT 1 FROM ledger WHERE at < $1) AS is_complete",
        );
        if !is_complete.bind(backup.settled_before).fetch_one(self.db).await?.flag("is_complete")? {
            return self.refuse(format!(
                "Its {} Zen are not restored, since the ledger no longer says whether they changed hands.",
                then.zen
            ));
        }
        // Whoever paid it that Zen has the Zen again then.
        if let Some(line) = backup.newest_line
            && query("SELECT id FROM ledger WHERE id = $1")
                .bind(line)
                .fetch_optional(self.db)
                .await?
                .is_none()
        {
            return self
                .refuse("Its Zen is not restored, since the database was set back to before this backup.");
        }
        let handed_on = zen_handed_on(self.db, then.id, backup.settled_before).await? - backup.zen_handed_on;
        let handed_on = Zen(handed_on.clamp(0, then.zen.0.into()) as u32);
        if handed_on > Zen(0) {
            self.plan.obstacle(format!(
                "{handed_on} of its {} Zen have gone to others or into the vault, or were taken, and are not restored.",
                then.zen
            ));
        }
        let target = Zen(then.zen.0 - handed_on.0);
        if target > now {
            self.plan.step(format!("Raise its Zen from {now} to {target}."), target);
            self.plan.changes.push(Change::AddZen(then.id, Zen(target.0 - now.0)));
        }
        Ok(())
    }

    /// Plans to give an item that the character still has the level and the option that failed jewels have cost it.
    fn undo_downgrade(&mut self, owner: Person, own: PlacedItem, then: ItemState) {
        let now = own.item.state;
        let is_gear = self.data.items.get(now.kind).is_some_and(|kind| kind.is_gear());
        let state =
            ItemState { level: now.level.max(then.level), option: now.option.max(then.option), ..now };
        if is_gear && now.kind == then.kind && state != now {
            let item = Item { state, ..own.item };
            let words = self.describe(item);
            self.plan.step(format!("Raise {} to {words}.", self.describe(own.item)), ("raise", words));
            self.plan.changes.push(Change::AlterItem(owner.id, PlacedItem { item, ..own }));
        }
    }

    /// Plans to restore an item that the character no longer has, if it ended with this account and left nothing behind.
    async fn restore_if_destroyed(&mut self, owner: Person, item: Item) -> sqlx::Result<()> {
        let words = self.describe(item);
        if let Some(found) = lookup::locate(self.db, item.id).await? {
            return self.refuse(format!("{words} is with {} now, and stays there.", found.holder));
        }
        let history = lookup::history(self.db, item.id).await?;
        let Some(end) = history.first() else {
            // The ledger soon forgets ordinary gear that ends with its first owner. Anything else that it has forgotten
            // may have joined a stack, or have changed hands long ago.
            let is_ordinary_gear = self.data.items.get(item.state.kind).is_some_and(|kind| {
                kind.is_gear() && !kind.stacks() && !kind.precious && item_moves::is_plain(item.state)
            });
            if is_ordinary_gear
                && deleted_characters::keeper_of_item(self.db, item.id, self.now).await?.is_none()
            {
                self.restore_to(item, owner, "is gone", None);
                return Ok(());
            }
            return self.refuse(format!(
                "{words} is not restored, since the ledger does not say what became of it."
            ));
        };
        if let Some(obstacle) = self.obstacle_to_restoring(end).await? {
            return self.refuse(obstacle);
        }
        if lookup::last_account(self.db, &history).await? != Some(owner.account) {
            return self.refuse(format!(
                "{words} is not restored, since it changed hands before it {}.",
                end.ending()
            ));
        }
        if !ENDS_WITHOUT_TRACE.into_iter().any(|reason| end.reason == reason) {
            return self.refuse(format!("{words} {}, and can only be restored by itself.", end.ending()));
        }
        // A stack may have passed pieces to another stack, so it comes back only as large as it ended.
        let stacks =
            self.data.items.get(item.state.kind).is_some_and(|kind| kind.stacks() || kind.ammunition);
        let item = if stacks { self.as_it_ended(end) } else { item };
        self.restore_to(item, owner, end.ending(), Some(end.step));
        Ok(())
    }
}
