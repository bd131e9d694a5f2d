//! What admins can do to a guild, in the console and through the API.

use devias_protocol::{ChatLine, Emblem, Name};
use devias_world::guilds::Guild;
use devias_world::host::{AdminAction, GuildChange, GuildRefusal};

use crate::store::Store;

/// One thing that an admin has asked for. Names are as they were typed.
pub(super) enum GuildOrder {
    Disband,
    Expel(String),
    MakeMaster(String),
    Rename(String),
    ClearNotice,
    ClearEmblem,
}

impl GuildOrder {
    /// Returns the change, and its words for the log.
    fn plan(&self, guild: &Guild) -> Result<(GuildChange, String), GuildRefusal> {
        let member = |typed: &str| {
            Name::new(typed).and_then(|name| guild.member_called(name)).ok_or(GuildRefusal::NotAMember)
        };
        let Guild { id, name, .. } = *guild;
        Ok(match self {
            GuildOrder::Disband => (GuildChange::Disband(id), format!("Disbanded the guild {name}.")),
            GuildOrder::Expel(typed) => {
                let member = member(typed)?;
                (
                    GuildChange::Remove(member.character),
                    format!("Expelled {} from the guild {name}.", member.name),
                )
            }
            GuildOrder::MakeMaster(typed) => {
                let member = member(typed)?;
                let done = format!("Made {} the master of the guild {name}.", member.name);
                (GuildChange::HandOver(member.character), done)
            }
            GuildOrder::Rename(typed) => {
                let new = Name::new(typed).ok_or(GuildRefusal::BadName)?;
                (GuildChange::Rename(id, new), format!("Renamed the guild {name} to {new}."))
            }
            GuildOrder::ClearNotice => (
                GuildChange::SetNotice(id, ChatLine::new("")),
                format!("Cleared the notice of the guild {name}."),
            ),
            GuildOrder::ClearEmblem => (
                GuildChange::SetEmblem(id, Emblem::default()),
                format!("Cleared the emblem of the guild {name}."),
            ),
        })
    }

    /// Makes the change and logs it under the actor's name. Returns the log's words, or why nothing was changed.
    pub async fn carry_out(
        &self,
        store: &mut Store,
        guild: &Guild,
        actor: &str,
    ) -> sqlx::Result<Result<String, GuildRefusal>> {
        let (change, done) = match self.plan(guild) {
            Ok(planned) => planned,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let answer =
            store.change_guild_within(Some(guild.id), change, &AdminAction::new(actor, &done)).await?;
        Ok(answer.map(|_| done))
    }
}
