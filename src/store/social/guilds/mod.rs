//! Guilds: deciding requests by the world's rules, for channels and for admins.

pub(in crate::store) mod importing;
pub(in crate::store) mod listing;
mod reading;
mod writing;

use devias_protocol::{GuildId, Name};
use devias_world::guilds::{Guild, Guilds};
use devias_world::host::{
    AdminAction, ChannelId, Checkpoint, GuildAnswer, GuildChange, GuildRefusal, GuildRequest, GuildSubjects,
    GuildUpdate, Sanction,
};
use devias_world::{AccountId, CharacterId};
use jiff::Timestamp;

use super::stream::{self, Kind, Missed};
use crate::store::sql::{Db, query};
use crate::store::{Store, deliveries};

const GUILD: Kind = Kind("guild");

/// Carries a request out or refuses it. The transaction must have the turn.
async fn decide(db: &mut Db, request: &GuildRequest, now: Timestamp) -> sqlx::Result<GuildAnswer> {
    let subjects = request.change.subjects();
    let guilds = reading::load_subjects(db, &subjects).await?;
    let facts = reading::load_facts(db, &guilds, &subjects.characters, now).await?;
    let (subject, update) = match guilds.decide(request, &facts) {
        Ok(decision) => decision,
        Err(refusal) => return Ok(Err(refusal)),
    };
    writing::write(db, &guilds, &update).await?;
    let changed: Vec<_> = update.iter().map(|(id, _)| id.0.into()).collect();
    stream::note_changes(db, GUILD, &changed).await?;
    Ok(Ok(subject))
}

/// Decides a checkpoint's requests in their order. The fee of one that is refused goes back to its payer.
pub(super) async fn decide_all(
    db: &mut Db,
    channel: ChannelId,
    checkpoint: &Checkpoint,
) -> sqlx::Result<Vec<GuildAnswer>> {
    let mut answers = Vec::new();
    for request in &checkpoint.social.guilds {
        let answer = decide(db, request, checkpoint.at).await?;
        if let Some(refund) = request.refund.as_ref().filter(|_| answer.is_err()) {
            deliveries::refund(db, channel, refund, checkpoint.at).await?;
        }
        answers.push(answer);
    }
    Ok(answers)
}

/// Makes a change as an admin, within a transaction that does more, such as an import. All channels hear of it when that
/// commits.
pub(in crate::store) async fn change_as_admin(db: &mut Db, change: GuildChange) -> sqlx::Result<GuildAnswer> {
    stream::take_turn(db).await?;
    decide(db, &GuildRequest::by_admin(change), Timestamp::now()).await
}

/// Takes characters out of their guilds. A guild that loses its master gets another, or is disbanded.
pub(super) async fn remove_characters(db: &mut Db, characters: &[CharacterId]) -> sqlx::Result<()> {
    for character in characters {
        // The only refusal is that it has no guild.
        _ = change_as_admin(db, GuildChange::Remove(*character)).await?;
    }
    Ok(())
}

/// Does to the account's guilds what its new ban calls for. The ban must be written already, so that the guild does not
/// pass to another of the account's characters.
pub(in crate::store) async fn apply_ban(db: &mut Db, account: AccountId, ban: &Sanction) -> sqlx::Result<()> {
    stream::take_turn(db).await?;
    let members = query(
        "SELECT id FROM characters JOIN guild_members ON character_id = id WHERE account = $1 ORDER BY id",
    );
    for member in members.bind(account.0).fetch_all(db).await? {
        if let Some(change) = GuildChange::for_ban(CharacterId(member.number("id")?), ban, Timestamp::now()) {
            _ = change_as_admin(db, change).await?;
        }
    }
    Ok(())
}

/// Makes all channels read the guild of a character that is being renamed. The transaction must have the turn.
pub(in crate::store) async fn note_new_name(db: &mut Db, character: CharacterId) -> sqlx::Result<()> {
    let guild = reading::guild_of(db, character).await?;
    stream::note_changes(db, GUILD, guild.map(|guild| i64::from(guild.0)).as_slice()).await
}

/// Reads the guilds that a channel has missed a change of, or with `None` all guilds.
pub(super) async fn read(db: &mut Db, missed: Option<Missed>) -> sqlx::Result<GuildUpdate> {
    /// For more guilds than this, as after an import, reading all is quicker than reading each.
    const MOST_READ_SINGLY: usize = 50;
    let Some(missed) = missed else {
        return Ok(reading::load_all(db).await?.into_iter().map(|(id, guild)| (id, Some(guild))).collect());
    };
    let changed = stream::changed(db, GUILD, missed).await?;
    let mut all = if changed.len() > MOST_READ_SINGLY { Some(reading::load_all(db).await?) } else { None };
    let mut update = Vec::new();
    for id in changed.into_iter().filter_map(|id| u32::try_from(id).ok()).map(GuildId) {
        let guild = match &mut all {
            Some(all) => all.remove(&id),
            None => reading::load(db, id).await?,
        };
        update.push((id, guild));
    }
    Ok(update)
}

/// Describes what is wrong with the stored guilds, for the audit.
pub(in crate::store) async fn faults(db: &mut Db) -> sqlx::Result<Vec<String>> {
    let guilds: Guilds = reading::load_all(db).await?.into_values().collect();
    let mut faults = guilds.faults();
    let strays = query(
        "SELECT character_id, guild FROM guild_members
         LEFT JOIN guilds ON guilds.id = guild
         LEFT JOIN characters ON characters.id = character_id
         LEFT JOIN accounts ON accounts.id = account
         WHERE guilds.id IS NULL OR accounts.id IS NULL OR banned <> 0 AND banned_until IS NULL
         ORDER BY character_id",
    );
    for stray in strays.fetch_all(db).await? {
        let character: i64 = stray.number("character_id")?;
        let guild: i64 = stray.number("guild")?;
        faults.push(format!(
            "character {character} is a member of guild {guild}, but one of them is gone or banned for good"
        ));
    }
    Ok(faults)
}

impl Store {
    /// Returns all guilds, with all their members.
    pub async fn guilds(&mut self) -> sqlx::Result<Guilds> {
        let mut db = self.read().await?;
        let guilds = reading::load_all(&mut db).await?;
        db.commit().await.map(|()| guilds.into_values().collect())
    }

    async fn some_guilds(&mut self, subjects: GuildSubjects) -> sqlx::Result<Guilds> {
        let mut db = self.read().await?;
        let guilds = reading::load_subjects(&mut db, &subjects).await?;
        db.commit().await.map(|()| guilds)
    }

    /// Returns the guild of this name, its allies, and the rivals of all these. Find the guild itself with
    /// [`Guilds::called`]. The set is empty if there is no such guild.
    pub async fn guild_with_relations(&mut self, name: Name) -> sqlx::Result<Guilds> {
        self.some_guilds(GuildSubjects { name: Some(name), with_relations: true, ..GuildSubjects::default() })
            .await
    }

    /// Returns the guild that this character is a member of, if any.
    pub async fn guild_of(&mut self, character: CharacterId) -> sqlx::Result<Option<Guild>> {
        let subjects = GuildSubjects { characters: vec![character], ..GuildSubjects::default() };
        Ok(self.some_guilds(subjects).await?.of(character).cloned())
    }

    /// Makes any change as an admin.
    #[cfg(test)]
    pub async fn change_guild(
        &mut self,
        change: GuildChange,
        action: &AdminAction,
    ) -> sqlx::Result<GuildAnswer> {
        self.change_guild_within(None, change, action).await
    }

    /// Makes a change as an admin, together with its line in the log. A refusal changes nothing and is not logged. It
    /// works whether or not servers are running.
    ///
    /// With a `guild`, a change to any other is refused. The member that it names may have moved on since it was looked up.
    pub async fn change_guild_within(
        &mut self,
        guild: Option<GuildId>,
        change: GuildChange,
        action: &AdminAction,
    ) -> sqlx::Result<GuildAnswer> {
        let mut db = self.write().await?;
        let answer = match change_as_admin(&mut db, change).await? {
            Ok(changed) if guild.is_some_and(|meant| meant != changed) => Err(GuildRefusal::NotAMember),
            answer => answer,
        };
        match answer {
            Ok(_) => db.commit_as(action).await?,
            Err(_) => db.roll_back().await?,
        }
        Ok(answer)
    }
}
