use std::str::FromStr;
use std::time::Duration;

use devias_protocol::{ClassId, Direction, MapId, Name, QuestId, SkillId, Tile, Vitals, Zen};
use devias_world::characters::{Character, CharacterRecord};
use devias_world::saving::Holder;
use devias_world::{AccountId, CharacterId, QuestLog};
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Row, Sqlite};

use super::{Db, Store, damaged, is_duplicate, items, number, states};

/// Binds $1 to $28: the id, then what changes in play, in the order of the table.
fn with_progress<'q>(sql: &'static str, character: &'q Character) -> Query<'q, Sqlite, SqliteArguments> {
    let Character {
        id,
        class,
        level,
        experience,
        points,
        attributes,
        zen,
        map,
        tile,
        facing,
        vitals,
        keys,
        skills,
        sentence,
        fruit_points,
        best_level,
        quests,
        ..
    } = character;
    let progress = [id.0, class.0.into(), (*level).into(), *experience as i64, (*points).into()];
    let place = [map.0, tile.x, tile.y, facing.number()].map(i64::from);
    let pools = [vitals.health, vitals.mana, vitals.shield, vitals.ability].map(i64::from);
    let numbers =
        progress.into_iter().chain(attributes.map(i64::from)).chain([zen.0.into()]).chain(place).chain(pools);
    let lists = [
        spaced(skills.iter().map(|skill| skill.0)),
        spaced(quests.done.iter().map(|quest| quest.0)),
        spaced(&quests.kills),
    ];
    let query = lists.into_iter().fold(numbers.fold(sqlx::query(sql), Query::bind).bind(keys), Query::bind);
    let query = query.bind(quests.begun.map(|quest| i64::from(quest.0)));
    let sentence = i64::try_from(sentence.as_millis()).unwrap_or(i64::MAX);
    fruit_points
        .iter()
        .chain([best_level])
        .map(|number| i64::from(*number))
        .fold(query.bind(sentence), Query::bind)
}

fn spaced(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

fn list<N: FromStr, T>(row: &SqliteRow, column: &'static str, wrap: fn(N) -> T) -> sqlx::Result<Vec<T>> {
    let words = row.try_get::<&str, _>(column)?.split_whitespace();
    words.map(|word| word.parse().map(wrap).map_err(|_| damaged(column))).collect()
}

pub(super) async fn insert(db: &mut Db, record: &CharacterRecord) -> sqlx::Result<()> {
    let character = &record.character;
    let sql = "INSERT INTO characters (id, class, level, experience, points, strength, agility, vitality, energy,
                   command, zen, map, x, y, facing, health, mana, shield, ability, keys, skills, quests_done,
                   quest_kills, quest_begun, sentence_ms, fruit_added, fruit_removed, best_level, account, slot, name)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20,
                   $21, $22, $23, $24, $25, $26, $27, $28, $29, $30, $31)";
    let query = with_progress(sql, character).bind(character.account.0).bind(i64::from(character.slot));
    query.bind(character.name.as_str()).execute(&mut *db).await?;
    for placed in &record.items {
        items::insert_owned(db, Holder::Character(character.id), placed).await?;
    }
    Ok(())
}

/// False if there is no such character.
pub(super) async fn update(db: &mut Db, character: &Character) -> sqlx::Result<bool> {
    let sql = "UPDATE characters SET class = $2, level = $3, experience = $4, points = $5, strength = $6, agility = $7,
                   vitality = $8, energy = $9, command = $10, zen = $11, map = $12, x = $13, y = $14, facing = $15,
                   health = $16, mana = $17, shield = $18, ability = $19, keys = $20, skills = $21, quests_done = $22,
                   quest_kills = $23, quest_begun = $24, sentence_ms = $25, fruit_added = $26, fruit_removed = $27,
                   best_level = $28
               WHERE id = $1";
    Ok(with_progress(sql, character).execute(db).await?.rows_affected() == 1)
}

/// Its items go with it.
pub(super) async fn delete(db: &mut Db, id: CharacterId) -> sqlx::Result<()> {
    states::delete_of_character(db, id).await?;
    sqlx::query("DELETE FROM characters WHERE id = $1").bind(id.0).execute(db).await.map(drop)
}

fn character(row: &SqliteRow) -> sqlx::Result<Character> {
    let attribute = |column| number(row, column);
    Ok(Character {
        id: CharacterId(row.try_get("id")?),
        account: AccountId(row.try_get("account")?),
        slot: number(row, "slot")?,
        name: Name::new(row.try_get("name")?).ok_or_else(|| damaged("name"))?,
        class: ClassId(number(row, "class")?),
        level: Some(number(row, "level")?)
            .filter(|level| (1..u16::MAX).contains(level))
            .ok_or_else(|| damaged("level"))?,
        experience: number(row, "experience")?,
        points: number(row, "points")?,
        attributes: [
            attribute("strength")?,
            attribute("agility")?,
            attribute("vitality")?,
            attribute("energy")?,
            attribute("command")?,
        ],
        zen: Zen(number(row, "zen")?),
        map: MapId(number(row, "map")?),
        tile: Tile::new(number(row, "x")?, number(row, "y")?),
        facing: Direction::new(number(row, "facing")?),
        vitals: Vitals {
            health: number(row, "health")?,
            mana: number(row, "mana")?,
            shield: number(row, "shield")?,
            ability: number(row, "ability")?,
        },
        keys: row.try_get("keys")?,
        skills: list(row, "skills", SkillId)?,
        quests: QuestLog {
            done: list(row, "quests_done", QuestId)?,
            begun: row.try_get::<Option<u8>, _>("quest_begun")?.map(QuestId),
            kills: list(row, "quest_kills", |kills| kills)?,
        },
        best_level: number(row, "best_level")?,
        sentence: Duration::from_millis(number(row, "sentence_ms")?),
        fruit_points: [number(row, "fruit_added")?, number(row, "fruit_removed")?],
    })
}

pub(super) async fn load(db: &mut Db, account: AccountId) -> sqlx::Result<Vec<CharacterRecord>> {
    let rows = sqlx::query("SELECT * FROM characters WHERE account = $1 ORDER BY slot").bind(account.0);
    let mut records = Vec::new();
    for row in rows.fetch_all(&mut *db).await? {
        let character = character(&row)?;
        records.push(CharacterRecord {
            items: items::load_owned(db, Holder::Character(character.id)).await?,
            character,
        });
    }
    Ok(records)
}

impl Store {
    /// False if the name is taken.
    pub async fn create_character(&mut self, record: &CharacterRecord) -> sqlx::Result<bool> {
        // An account without a character goes by its own name, at tables and in rankings.
        let rival = sqlx::query(
            "SELECT 1 FROM accounts WHERE name = $1 AND id <> $2 AND NOT EXISTS (SELECT 1 FROM characters WHERE account = accounts.id)",
        );
        let (name, account) = (record.character.name.lowercase(), record.character.account.0);
        if rival.bind(name.as_str()).bind(account).fetch_optional(&mut self.db).await?.is_some() {
            return Ok(false);
        }
        let mut transaction = self.write().await?;
        match insert(&mut transaction, record).await {
            Ok(()) => transaction.commit().await.map(|()| true),
            Err(error) if is_duplicate(&error) => transaction.rollback().await.map(|()| false),
            Err(error) => Err(error),
        }
    }
}
