//! The Elf Soldier's quests from OpenMU.
//!
//! An import writes them into `import_leftovers`, and they are taken from there. An upgrade does the same for what an
//! earlier release's import has kept.

use devias_world::host::{ChannelId, StateRecord, importing::SideQuestLog};
use devias_world::saving::{Owner, SavedState};
use devias_world::{AccountId, CharacterId};
use serde::Deserialize;

use super::sql::{Db, query};
use super::states;

/// A character's progress in one of OpenMU's groups. The group 0 has the class quests.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct OldProgress {
    group: u16,
    finished: Option<u16>,
    active: Option<u16>,
    kills: Vec<OldKills>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct OldKills {
    monster: u16,
    count: i64,
}

/// Moves the kept side quests of all characters that exist into their logs. No server may be running. A leftover that
/// cannot be read stays where it is.
pub(super) async fn adopt_leftovers(db: &mut Db) -> sqlx::Result<()> {
    let kept = query(
        "SELECT import_leftovers.id, characters.account, character_id, json
         FROM import_leftovers JOIN characters ON characters.id = character_id
         WHERE topic = 'quests' ORDER BY import_leftovers.id",
    );
    for row in kept.fetch_all(db).await? {
        let old = serde_json::from_str::<OldProgress>(&row.text("json")?);
        let Some(old) = old.ok().filter(|old| old.group != 0) else { continue };
        let account = AccountId(row.number("account")?);
        let owner = Owner::Character(account, CharacterId(row.number("character_id")?));
        let saved = states::load(db, Owner::Account(account), ChannelId(0)).await?;
        let saved = saved.iter().find(|state| state.owner == owner && state.key == SideQuestLog::KEY);
        let log =
            saved.map_or_else(|| Ok(SideQuestLog::default()), |state| serde_json::from_str(&state.json));
        let Ok(mut log) = log else { continue };
        let kills =
            old.kills.iter().map(|kills| (kills.monster, kills.count.clamp(0, u16::MAX.into()) as u16));
        log.adopt(old.group, old.finished, old.active, kills.collect());
        let json = serde_json::to_string(&log).map_err(|error| sqlx::Error::Encode(error.into()))?;
        let state =
            StateRecord { owner, key: SideQuestLog::KEY.into(), version: SideQuestLog::VERSION, json };
        states::write(db, ChannelId(0), &state).await?;
        query("DELETE FROM import_leftovers WHERE id = $1")
            .bind(row.number::<i64>("id")?)
            .execute(db)
            .await?;
    }
    Ok(())
}
