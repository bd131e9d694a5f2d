//! The part of migration 3 that SQL cannot do. Release 0.1.0 called an account without a character by its login name,
//! and saved that name wherever it saved a character's.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::AccountId;
use serde_json::{Map, Value};

use super::sql::{Db, query};

/// The login names that nobody may see, with their accounts. One that its own character bears exactly is public anyway.
struct Secrets {
    accounts: BTreeMap<String, AccountId>,
    /// Those of them that are also the name of someone else's character.
    borne_by_others: BTreeSet<String>,
}

impl Secrets {
    async fn load(db: &mut Db) -> sqlx::Result<Secrets> {
        let all = query(
            "SELECT id, name, name IN (SELECT name FROM characters) AS is_borne FROM accounts WHERE NOT EXISTS
             (SELECT 1 FROM characters WHERE account = accounts.id AND characters.name = accounts.name)",
        );
        let mut secrets = Secrets { accounts: BTreeMap::new(), borne_by_others: BTreeSet::new() };
        for row in all.fetch_all(db).await? {
            secrets.accounts.insert(row.text("name")?, AccountId(row.number("id")?));
            if row.flag("is_borne")? {
                secrets.borne_by_others.insert(row.text("name")?);
            }
        }
        Ok(secrets)
    }

    /// The account whose login name this field of a plugin's state holds. Other text may equal a login name by chance, so
    /// a name counts only beside the id of its account: `name` beside `account`, and `poster_name` beside `poster`.
    fn shown_by(&self, object: &Map<String, Value>, key: &str) -> Option<AccountId> {
        let name = object[key].as_str()?;
        let account = *self.accounts.get(name)?;
        let has_id = |key| object.get(key).and_then(Value::as_i64) == Some(account.0);
        let is_its_name = match key {
            "name" => has_id("account"),
            // Siati's cells have no id beside it.
            "finder" => !self.borne_by_others.contains(name),
            _ => key.strip_suffix("_name").is_some_and(has_id),
        };
        is_its_name.then_some(account)
    }

    /// Returns how many it replaced.
    fn replace_in(&self, value: &mut Value) -> usize {
        match value {
            Value::Array(values) => values.iter_mut().map(|value| self.replace_in(value)).sum(),
            Value::Object(object) => {
                let shown = |key: &String| Some((key.clone(), self.shown_by(object, key)?));
                let shown: Vec<_> = object.keys().filter_map(shown).collect();
                for (key, account) in &shown {
                    object[key] = account.guest_name().as_str().into();
                }
                shown.len() + object.values_mut().map(|value| self.replace_in(value)).sum::<usize>()
            }
            _ => 0,
        }
    }
}

/// Puts guest names in their place.
pub(super) async fn replace(db: &mut Db) -> sqlx::Result<()> {
    let secrets = Secrets::load(db).await?;
    for table in ["scores", "claims"] {
        let shown = query(format!(
            "SELECT DISTINCT {table}.name FROM {table} JOIN accounts ON accounts.id = account AND accounts.name = {table}.name"
        ));
        for row in shown.fetch_all(db).await? {
            let name = row.text("name")?;
            let Some(account) = secrets.accounts.get(&name) else { continue };
            let rename = query(format!("UPDATE {table} SET name = $1 WHERE account = $2 AND name = $3"));
            rename
                .bind(account.guest_name().as_str())
                .bind(account.0)
                .bind(name.as_str())
                .execute(db)
                .await?;
        }
    }
    let states =
        query(r#"SELECT * FROM plugin_states WHERE json LIKE '%name":%' OR json LIKE '%"finder":%'"#);
    for row in states.fetch_all(db).await? {
        // Its plugin reports a state that cannot be read.
        let Ok(mut state) = serde_json::from_str(&row.text("json")?) else { continue };
        if secrets.replace_in(&mut state) > 0 {
            let mut write = query(
                "UPDATE plugin_states SET json = $1 WHERE account = $2 AND character_id = $3 AND channel = $4 AND key = $5",
            )
            .bind(state.to_string().as_str());
            for column in ["account", "character_id", "channel", "key"] {
                write = write.bind(row.value(column)?);
            }
            write.execute(db).await?;
        }
    }
    Ok(())
}
