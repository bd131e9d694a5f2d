//! Characters and their items.

use axum::Json;
use axum::extract::State;
use devias_protocol::{Name, Storage};
use devias_world::characters::Character;
use devias_world::host::{AccountRecord, saved_bag_extensions, saved_resets};
use devias_world::host::{RunningQuest, saved_gens, saved_side_quests};
use devias_world::items::PlacedItem;
use devias_world::seed::quoted;
use devias_world::{CharacterId, GameData};
use serde::Serialize;
use utoipa::ToSchema;

use super::errors::{ApiError, NOT_FOUND};
use super::gens::GensMember;
use super::input::Named;
use crate::store::Account;
use crate::web::{Shared, Site};

/// The first slots of an inventory are what its character wears.
const WORN_SLOTS: u8 = 12;

/// A character, without its items.
#[derive(Serialize, ToSchema)]
pub(super) struct CharacterSummary {
    name: String,
    /// It is null if the data no longer has the class.
    class: Option<String>,
    level: u16,
    /// It is 0 until a third class has earned one.
    master_level: u16,
    resets: u16,
    zen: u32,
}

impl CharacterSummary {
    pub fn of(data: &GameData, record: &AccountRecord, character: &Character) -> CharacterSummary {
        CharacterSummary {
            name: character.name.to_string(),
            class: data.classes.get(character.class).map(|class| class.name.clone()),
            level: character.level,
            master_level: character.mastery.level,
            resets: saved_resets(record, character),
            zen: character.zen.0,
        }
    }
}

/// An item or a stack.
#[derive(Serialize, ToSchema)]
pub(super) struct HeldItem {
    /// Its number in the ledger. This is a string, since it can be too large for JavaScript's numbers.
    id: String,
    /// It is in the notation that deliveries take.
    #[schema(example = "Dragon Armor +9 luck option 4")]
    item: String,
    /// `worn`, `bag`, `vault`, `store`, or `window` for a trade or a mix.
    place: &'static str,
    slot: u8,
}

impl HeldItem {
    pub fn list(data: &GameData, items: &[PlacedItem]) -> Vec<HeldItem> {
        let describe = |placed: &PlacedItem| HeldItem {
            id: placed.item.id.0.to_string(),
            item: data.items.write(&placed.item.state.view()),
            place: match placed.storage {
                Storage::INVENTORY if placed.slot.0 < WORN_SLOTS => "worn",
                Storage::INVENTORY => "bag",
                Storage::VAULT => "vault",
                Storage::PERSONAL_STORE => "store",
                _ => "window",
            },
            slot: placed.slot.0,
        };
        items.iter().map(describe).collect()
    }
}

/// A skill of the master tree.
#[derive(Serialize, ToSchema)]
pub(super) struct LearntSkill {
    /// Its number in `master/skills.csv`.
    skill: u16,
    level: u8,
}

/// How many monsters of one kind a quest has got and wants.
#[derive(Serialize, ToSchema)]
pub(super) struct QuestKills {
    monster: String,
    done: u16,
    wanted: u16,
}

/// A running quest of the T window.
#[derive(Serialize, ToSchema)]
pub(super) struct Quest {
    group: u16,
    number: u16,
    name: String,
    kills: Vec<QuestKills>,
}

impl Quest {
    fn list(data: &GameData, record: &AccountRecord, character: &Character) -> Vec<Quest> {
        let count = |(monster, done, wanted)| QuestKills {
            monster: data.monsters.name(monster).into(),
            done,
            wanted,
        };
        let describe = |RunningQuest { step, name, kills }| Quest {
            group: step.group,
            number: step.number,
            name,
            kills: kills.into_iter().map(count).collect(),
        };
        saved_side_quests(data, record, character).into_iter().map(describe).collect()
    }
}

/// A character, as it was last saved.
#[derive(Serialize, ToSchema)]
pub(super) struct CharacterDetails {
    #[serde(flatten)]
    summary: CharacterSummary,
    /// The login name of its account. Do not show it to other players.
    account: String,
    experience: u64,
    /// The level-up points that are not spent.
    points: u32,
    master_experience: u64,
    /// The master points that are not spent.
    master_points: u16,
    master_skills: Vec<LearntSkill>,
    strength: u16,
    agility: u16,
    vitality: u16,
    energy: u16,
    command: u16,
    /// It is null if the data no longer has the map.
    map: Option<String>,
    x: u8,
    y: u8,
    /// How many extensions its bag has, from 0 to 4.
    bag_extensions: u8,
    /// The name of its guild. It is null if it has none.
    guild: Option<String>,
    /// It is null if the character is in no family.
    gens: Option<GensMember>,
    /// Its running quests of the T window.
    quests: Vec<Quest>,
    items: Vec<HeldItem>,
}

fn no_such_character(name: &str) -> ApiError {
    NOT_FOUND.because(format!("there is no character called {}", quoted(name)))
}

/// Finds a character by its name in any letter case, and returns it with its account.
pub(super) async fn find_character(site: &Site, name: &str) -> Result<(CharacterId, Account), ApiError> {
    let parsed = Name::new(name).ok_or_else(|| no_such_character(name))?;
    site.api.reader.lock().await.character_with_account(parsed).await?.ok_or_else(|| no_such_character(name))
}

/// Shows a character with its items.
#[utoipa::path(
    get, path = "/api/v1/characters/{name}", security(("token" = ["read"])),
    params(("name" = String, Path, description = "The character's name, in any letter case", example = "Ann")),
    responses(
        (status = 200, description = "The character", body = CharacterDetails),
        (status = 404, description = "There is no such character"),
    )
)]
pub(super) async fn show_character(
    State(site): Shared,
    Named(name): Named,
) -> Result<Json<CharacterDetails>, ApiError> {
    let (id, account) = find_character(&site, &name).await?;
    let record = site.api.reader.lock().await.peek_at(account.id).await?;
    let own = record
        .characters
        .iter()
        .find(|own| own.character.id == id)
        .ok_or_else(|| no_such_character(&name))?;
    let character = &own.character;
    let guild = site.api.reader.lock().await.guild_of(id).await?;
    let data = site.game().data;
    let learnt = character.mastery.skills.iter();
    let [strength, agility, vitality, energy, command] = character.attributes;
    Ok(Json(CharacterDetails {
        summary: CharacterSummary::of(&data, &record, character),
        account: account.name,
        experience: character.experience,
        points: character.points,
        master_experience: character.mastery.experience,
        master_points: character.mastery.points,
        master_skills: learnt.map(|&(skill, level)| LearntSkill { skill: skill.0, level }).collect(),
        strength,
        agility,
        vitality,
        energy,
        command,
        map: data.maps.get(character.map).map(|map| map.name.clone()),
        x: character.tile.x,
        y: character.tile.y,
        guild: guild.map(|guild| guild.name.to_string()),
        gens: saved_gens(&record, character)
            .map(|(family, contribution)| GensMember { family: family.name().into(), contribution }),
        quests: Quest::list(&data, &record, character),
        bag_extensions: saved_bag_extensions(&data, &record, own),
        items: HeldItem::list(&data, &own.items),
    }))
}
