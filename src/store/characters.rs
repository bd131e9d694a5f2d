use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use devias_protocol::{ClassId, Direction, MapId, Name, QuestId, SkillId, Tile, Vitals, Zen};
use devias_world::characters::Character;
use devias_world::host::{ChannelId, CharacterRecord, Holder, Payment, Place};
use devias_world::{AccountId, CharacterId, QuestLog};
use jiff::Timestamp;

use super::sql::{Db, Row, Value, damaged, query};
use super::{
    ChannelStore, WriteError, display_names, is_duplicate, item_ledger, items, ledger, mastery, states,
};

/// 32 values: the id, then what changes in play. No quest is -1, since PostgreSQL could not tell a NULL's type.
fn progress(character: &Character) -> Vec<Value> {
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
    let last = [
        quests.begun.map_or(-1, |quest| quest.0.into()),
        i64::try_from(sentence.as_millis()).unwrap_or(i64::MAX),
        fruit_points[0].into(),
        fruit_points[1].into(),
        (*best_level).into(),
    ];
    let values = numbers.map(Value::Number).chain([Value::Bytes(keys.clone())]).chain(lists.map(Value::Text));
    values.chain(last.map(Value::Number)).chain(mastery::values(&character.mastery)).collect()
}

fn spaced(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

fn list<N: FromStr, T>(row: &Row, column: &'static str, wrap: fn(N) -> T) -> sqlx::Result<Vec<T>> {
    row.text(column)?
        .split_whitespace()
        .map(|word| word.parse().map(wrap).map_err(|_| damaged(column)))
        .collect()
}

/// Writes the character without its items, and books nothing.
pub(super) async fn insert_row(db: &mut Db, character: &Character) -> sqlx::Result<()> {
    let sql = "INSERT INTO characters (id, class, level, experience, points, strength, agility, vitality, energy,
                   command, zen, map, x, y, facing, health, mana, shield, ability, keys, skills, quests_done,
                   quest_kills, quest_begun, sentence_ms, fruit_added, fruit_removed, best_level, master_level,
                   master_experience, master_points, master_skills, account, slot, name)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20,
                   $21, $22, $23, NULLIF($24, -1), $25, $26, $27, $28, $29, $30, $31, $32, $33, $34, $35)";
    let insert = query(sql).bind_all(progress(character)).bind(character.account.0).bind(character.slot);
    insert.bind(character.name.as_str()).execute(db).await.map(drop)
}

pub(super) async fn insert(db: &mut Db, record: &CharacterRecord) -> sqlx::Result<()> {
    let character = &record.character;
    insert_row(db, character).await?;
    let owned: Vec<_> =
        record.items.iter().map(|placed| (Holder::Character(character.id), *placed)).collect();
    items::insert_owned(db, &owned).await?;
    let now = Timestamp::now();
    let from = Place::Mint;
    let to = Place::Character(character.id);
    for placed in &record.items {
        item_ledger::add_line(db, now, (from, to), placed.item).await?;
    }
    let purse = Payment { id: character.id.0, from, to, amount: character.zen.0.into(), reason: "created" };
    ledger::book_zen(db, now, Vec::from_iter((purse.amount > 0).then_some(purse))).await
}

/// Sets all that changes in play, from rows that begin with the values of [`progress`].
const UPDATE: &str = "UPDATE characters SET class = column2, level = column3, experience = column4, points = column5,
    strength = column6, agility = column7, vitality = column8, energy = column9, command = column10, zen = column11,
    map = column12, x = column13, y = column14, facing = column15, health = column16, mana = column17,
    shield = column18, ability = column19, keys = column20, skills = column21, quests_done = column22,
    quest_kills = column23, quest_begun = NULLIF(column24, -1), sentence_ms = column25, fruit_added = column26,
    fruit_removed = column27, best_level = column28, master_level = column29, master_experience = column30,
    master_points = column31, master_skills = column32 FROM (";

/// Saves a character whose account no channel holds.
pub(super) async fn overwrite(db: &mut Db, character: &Character) -> sqlx::Result<()> {
    db.with_rows(UPDATE, vec![progress(character)], ") AS saved WHERE id = column1").await.map(drop)
}

/// False if one of them is not stored, or the channel does not hold its account.
pub(super) async fn update(db: &mut Db, channel: ChannelId, characters: &[Character]) -> sqlx::Result<bool> {
    const TAIL: &str = ") AS saved
        WHERE id = column1 AND (SELECT channel FROM holds WHERE holds.account = characters.account) = column33";
    let latest: BTreeMap<_, _> = characters.iter().map(|character| (character.id, character)).collect();
    let row = |character| progress(character).into_iter().chain([channel.0.into()]).collect();
    Ok(db.with_rows(UPDATE, latest.values().copied().map(row).collect(), TAIL).await? == latest.len() as u64)
}

/// Its items, states and scores go with it.
pub(super) async fn delete(db: &mut Db, id: CharacterId) -> sqlx::Result<()> {
    states::delete_of_character(db, id).await?;
    let delete = query("DELETE FROM characters WHERE id = $1 RETURNING account, name");
    let Some(deleted) = delete.bind(id.0).fetch_optional(db).await? else { return Ok(()) };
    let remember = query(
        "INSERT INTO deleted_names (id, account, name) VALUES ($1, $2, $3)
         ON CONFLICT (id) DO UPDATE SET name = excluded.name",
    );
    remember.bind(id.0).bind(deleted.value("account")?).bind(deleted.value("name")?).execute(db).await?;
    let scores = query("DELETE FROM scores WHERE account = $1 AND character_id = $2");
    scores.bind(deleted.number::<i64>("account")?).bind(id.0).execute(db).await?;
    pass_name_on(db, deleted.name("name")?).await
}

/// If the character that has given this name up had a namesake, that one now keeps the name from being taken again.
pub(super) async fn pass_name_on(db: &mut Db, name: Name) -> sqlx::Result<()> {
    let pass_on = query(
        "UPDATE characters SET namesake = 0 WHERE id = (SELECT min(id) FROM characters WHERE lower(name) = $1)",
    );
    pass_on.bind(name.lowercase().as_str()).execute(db).await.map(drop)
}

fn character(row: &Row) -> sqlx::Result<Character> {
    let attribute = |column| row.number(column);
    Ok(Character {
        id: CharacterId(row.number("id")?),
        account: AccountId(row.number("account")?),
        slot: row.number("slot")?,
        name: row.name("name")?,
        class: ClassId(row.number("class")?),
        level: Some(row.number("level")?)
            .filter(|level| (1..u16::MAX).contains(level))
            .ok_or_else(|| damaged("level"))?,
        experience: row.number("experience")?,
        points: row.number("points")?,
        attributes: [
            attribute("strength")?,
            attribute("agility")?,
            attribute("vitality")?,
            attribute("energy")?,
            attribute("command")?,
        ],
        zen: Zen(row.number("zen")?),
        map: MapId(row.number("map")?),
        tile: Tile::new(row.number("x")?, row.number("y")?),
        facing: Direction::new(row.number("facing")?),
        vitals: Vitals {
            health: row.number("health")?,
            mana: row.number("mana")?,
            shield: row.number("shield")?,
            ability: row.number("ability")?,
        },
        keys: row.bytes("keys")?,
        skills: list(row, "skills", SkillId)?,
        quests: QuestLog {
            done: list(row, "quests_done", QuestId)?,
            begun: row.optional_number("quest_begun")?.map(QuestId),
            kills: list(row, "quest_kills", |kills| kills)?,
        },
        mastery: mastery::read(row)?,
        best_level: row.number("best_level")?,
        sentence: Duration::from_millis(row.number("sentence_ms")?),
        fruit_points: [row.number("fruit_added")?, row.number("fruit_removed")?],
    })
}

pub(super) async fn load(db: &mut Db, account: AccountId) -> sqlx::Result<Vec<CharacterRecord>> {
    let rows = query("SELECT * FROM characters WHERE account = $1 ORDER BY slot").bind(account.0);
    let mut records = Vec::new();
    for row in rows.fetch_all(db).await? {
        let character = character(&row)?;
        records.push(CharacterRecord {
            items: items::load_owned(db, Holder::Character(character.id)).await?,
            character,
        });
    }
    Ok(records)
}

/// Returns false if a character has the name, or another account has it as its display name.
async fn insert_unless_taken(db: &mut Db, record: &CharacterRecord) -> sqlx::Result<bool> {
    if !display_names::allow_character(db, record.character.account, record.character.name).await? {
        return Ok(false);
    }
    match insert(db, record).await {
        Err(error) if is_duplicate(&error) => Ok(false),
        inserted => inserted.map(|()| true),
    }
}

impl ChannelStore {
    /// False if the name is taken. Repeating it is harmless.
    pub async fn create_character(&mut self, record: &CharacterRecord) -> Result<bool, WriteError> {
        let id = record.character.id;
        let (mut db, ..) = self.write().await?;
        let created = query("SELECT id FROM characters WHERE id = $1").bind(id.0);

        let is_stored =
            created.fetch_optional(&mut db).await?.is_some() || insert_unless_taken(&mut db, record).await?;
        if is_stored {
            db.commit().await?;
            self.lines_written += record.items.len() + 1;
        } else {
            db.roll_back().await?;
        }
        Ok(is_stored)
    }
}
