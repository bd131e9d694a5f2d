//! Scores, and who leads. Staff and banned accounts are left out.

use devias_protocol::ClassId;
use devias_world::AccountId;
use devias_world::host::Score;
use devias_world::saving::{Owner, Ranking};
use jiff::Timestamp;

use super::Store;
use super::sql::{Db, Row, query};

pub(super) async fn write(db: &mut Db, score: &Score) -> sqlx::Result<()> {
    let (account, character) = match score.owner {
        Owner::Channel => return Ok(()),
        Owner::Account(account) => (account.0, 0),
        Owner::Character(account, character) => (account.0, character.0),
    };
    let statement = query(
        "INSERT INTO scores (account, character_id, ranking, name, value) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (account, character_id, ranking) DO UPDATE SET name = $4, value = $5",
    );
    let value = i64::try_from(score.value).unwrap_or(i64::MAX);
    statement
        .bind(account)
        .bind(character)
        .bind(score.ranking.0)
        .bind(score.name.as_str())
        .bind(value)
        .execute(db)
        .await
        .map(drop)
}

impl Store {
    /// An account's own score is listed under its display name. Without one, a score from before the account had a
    /// character is listed under the highest one that it has now.
    pub async fn best_scores(&mut self, ranking: Ranking, count: u16) -> sqlx::Result<Vec<(String, u64)>> {
        let statement = query(
            "SELECT account, scores.name, value, (SELECT name FROM characters WHERE characters.account = scores.account
                 ORDER BY level DESC, slot LIMIT 1) AS highest,
                 CASE WHEN character_id = 0 THEN display_name END AS chosen
             FROM scores JOIN accounts ON accounts.id = account
             WHERE ranking = $1 AND role = 'player' AND (banned = 0 OR banned_until <= $3)
               AND (character_id = 0 OR character_id IN (SELECT id FROM characters))
             ORDER BY value DESC, account LIMIT $2",
        );
        let now = Timestamp::now().as_millisecond();
        let rows = self.fetch(statement.bind(ranking.0).bind(count).bind(now)).await?;
        let read = |row: &Row| {
            let name = row.text("name")?;
            let was_guest = name == AccountId(row.number("account")?).guest_name().as_str();
            let name = row.optional_text("highest")?.filter(|_| was_guest).unwrap_or(name);
            Ok((row.optional_text("chosen")?.unwrap_or(name), row.number("value")?))
        };
        rows.iter().map(read).collect()
    }

    /// Returns the names, classes and levels of the highest characters. Master levels decide between equals.
    pub async fn best_characters(&mut self, count: u16) -> sqlx::Result<Vec<(String, ClassId, u16)>> {
        let sql =
            "SELECT characters.name, class, level FROM characters JOIN accounts ON accounts.id = account
             WHERE role = 'player' AND (banned = 0 OR banned_until <= $2)
             ORDER BY level DESC, experience DESC, master_experience DESC, characters.id LIMIT $1";
        self.ranked_characters(sql, count).await
    }

    /// Returns the names, classes and master levels of the characters that have most of those.
    pub async fn best_masters(&mut self, count: u16) -> sqlx::Result<Vec<(String, ClassId, u16)>> {
        let sql = "SELECT characters.name, class, master_level AS level
             FROM characters JOIN accounts ON accounts.id = account
             WHERE master_level > 0 AND role = 'player' AND (banned = 0 OR banned_until <= $2)
             ORDER BY master_level DESC, master_experience DESC, characters.id LIMIT $1";
        self.ranked_characters(sql, count).await
    }

    async fn ranked_characters(
        &mut self,
        sql: &'static str,
        count: u16,
    ) -> sqlx::Result<Vec<(String, ClassId, u16)>> {
        let statement = query(sql);
        let read = |row: &Row| Ok((row.text("name")?, ClassId(row.number("class")?), row.number("level")?));
        self.fetch(statement.bind(count).bind(Timestamp::now().as_millisecond()))
            .await?
            .iter()
            .map(read)
            .collect()
    }
}
