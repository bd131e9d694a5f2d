//! What `accounts.sql` says of an OpenMU account. Numbers are wide here, since an admin can put anything into them.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Account {
    pub id: String,
    pub login_name: String,
    pub password_hash: String,
    pub state: i64,
    pub e_mail: String,
    pub security_code: String,
    pub vault_password: String,
    pub is_vault_extended: bool,
    pub language_iso_code: Option<String>,
    /// PostgreSQL may say `infinity` here.
    pub chat_ban_until: Option<String>,
    pub vault: Option<Storage>,
    pub attributes: Vec<Attribute>,
    pub unlocked_classes: Vec<i64>,
    pub characters: Vec<Character>,
}

impl Account {
    /// Returns the end of the account's chat ban, if that is after `now`.
    pub fn muted_until(&self, now: Timestamp) -> Option<Timestamp> {
        let written = self.chat_ban_until.as_deref().filter(|written| *written != "-infinity")?;
        // What cannot be read lies after the year 9999. Any time zone can still show the end that it gets here.
        let latest = Timestamp::MAX - SignedDuration::from_hours(24 * 365);
        Some(written.parse::<Timestamp>().unwrap_or(latest).min(latest)).filter(|until| *until > now)
    }
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Character {
    pub id: String,
    pub name: String,
    pub class: Option<i64>,
    pub character_slot: i64,
    pub character_status: i64,
    pub experience: i64,
    pub level_up_points: i64,
    pub master_experience: i64,
    pub master_level_up_points: i64,
    pub map: Option<i64>,
    pub position_x: i64,
    pub position_y: i64,
    /// How much of a hero or a killer the character is.
    pub state: i64,
    pub state_remaining_seconds: i64,
    pub player_kill_count: i64,
    pub used_fruit_points: i64,
    pub used_neg_fruit_points: i64,
    pub inventory_extensions: i64,
    /// The bytes are in hexadecimal.
    pub key_configuration: Option<String>,
    pub mu_helper_configuration: Option<String>,
    pub inventory: Option<Storage>,
    pub attributes: Vec<Attribute>,
    pub skills: Vec<Skill>,
    pub quests: Vec<Quest>,
    pub guild: Option<Value>,
    pub friends: Vec<Value>,
    pub letters: Vec<Value>,
    /// The other columns matter only if the whole character has to be kept for later.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Attribute {
    pub id: String,
    pub name: Option<String>,
    /// It is `None` if OpenMU has saved something that is not a number.
    pub value: Option<f64>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Skill {
    pub number: i64,
    pub name: Option<String>,
    pub level: i64,
    pub is_master: bool,
}

/// A character's progress in one group of quests.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Quest {
    pub group: i64,
    /// OpenMU remembers only the last quest that was finished.
    pub finished: Option<i64>,
    pub active: Option<i64>,
    pub kills: Vec<Kills>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Kills {
    pub monster: i64,
    pub count: i64,
}

/// An inventory or a vault.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Storage {
    pub money: i64,
    pub items: Vec<Item>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Item {
    pub slot: i64,
    /// The group, the number and the name are `None` if the item's definition has been deleted.
    pub group: Option<i64>,
    pub number: Option<i64>,
    pub name: Option<String>,
    /// Whether OpenMU's durability counts pieces.
    pub stacks: bool,
    pub level: i64,
    pub durability: u8,
    pub has_skill: bool,
    pub socket_count: i64,
    pub pet_experience: i64,
    /// What it costs in its owner's personal store. OpenMU leaves an old price on an item that is taken out again.
    pub store_price: Option<i64>,
    pub options: Vec<ItemOption>,
    /// The numbers by which a client tells the ancient sets of one kind of item apart.
    pub ancient_sets: Vec<i64>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct ItemOption {
    pub r#type: Option<String>,
    pub number: i64,
    pub sub_type: i64,
    pub level: i64,
    pub index: i64,
}
