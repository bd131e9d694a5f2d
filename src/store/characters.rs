use devias_protocol::{ClassId, Direction, MapId, Name, SkillId, Tile, Vitals, Zen};
use devias_world::characters::{Character, CharacterRecord};
use devias_world::saving::Holder;
use devias_world::{AccountId, CharacterId};
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Row, Sqlite};

use super::{Db, Store, damaged, is_duplicate, items, number, states};

/// Binds $1 to $21: the id, then what changes in play, in the order of the table.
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
        ..
    } = character;
    let progress = [id.0, class.0.into(), (*level).into(), *experience as i64, (*points).into()];
    let place = [map.0, tile.x, tile.y, facing.number()].map(i64::from);
    let pools = [vitals.health, vitals.mana, vitals.shield, vitals.ability].map(i64::from);
    let numbers =
        progress.into_iter().chain(attributes.map(i64::from)).chain([zen.0.into()]).chain(place).chain(pools);
    let skills: Vec<_> = skills.iter().map(|skill| skill.0.to_string()).collect();
    numbers.fold(sqlx::query(sql), Query::bind).bind(keys).bind(skills.join(" "))
}

pub(super) async fn insert(db: &mut Db, record: &CharacterRecord) -> sqlx::Result<()> {
    let character = &record.character;
    let sql = "INSERT INTO characters (id, class, level, experience, points, strength, agility, vitality, energy,
                   command, zen, map, x, y, facing, health, mana, shield, ability, keys, skills, account, slot, name)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20,
                   $21, $22, $23, $24)";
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
                   health = $16, mana = $17, shield = $18, ability = $19, keys = $20, skills = $21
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
        skills: row
            .try_get::<&str, _>("skills")?
            .split_whitespace()
            .map(|skill| skill.parse().map(SkillId).map_err(|_| damaged("skills")))
            .collect::<Result<_, _>>()?,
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
        let mut transaction = self.write().await?;
        match insert(&mut transaction, record).await {
            Ok(()) => transaction.commit().await.map(|()| true),
            Err(error) if is_duplicate(&error) => transaction.rollback().await.map(|()| false),
            Err(error) => Err(error),
        }
    }
}
