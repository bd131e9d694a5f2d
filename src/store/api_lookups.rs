//! The ways in which the API finds accounts.

use devias_protocol::Name;
use devias_world::CharacterId;

use super::sql::query;
use super::{Account, Store, accounts};

impl Store {
    /// Returns the first accounts whose names come after this one.
    pub async fn accounts_after(&mut self, name: &str, most: u16) -> sqlx::Result<Vec<Account>> {
        let page = query("SELECT * FROM accounts WHERE name > $1 ORDER BY name LIMIT $2");
        self.fetch(page.bind(name).bind(most)).await?.iter().map(accounts::account).collect()
    }

    /// Returns the id of the character of this name, and its account. Of two namesakes, the one that is spelled alike wins.
    pub async fn character_with_account(
        &mut self,
        name: Name,
    ) -> sqlx::Result<Option<(CharacterId, Account)>> {
        let found = query(
            "SELECT accounts.*, characters.id AS character_id FROM characters JOIN accounts ON accounts.id = account
             WHERE lower(characters.name) = $1 ORDER BY characters.name = $2 DESC, namesake LIMIT 1",
        );
        let rows = self.fetch(found.bind_all([name.lowercase().as_str(), name.as_str()])).await?;
        let Some(row) = rows.first() else { return Ok(None) };
        Ok(Some((CharacterId(row.number("character_id")?), accounts::account(row)?)))
    }
}
