//! What bots do with guilds. Each of a pair may lead one, or be in the other's.

use devias_protocol::{
    ApplicationResult, ClientMessage, Emblem, FoundingResult, GuildAction, GuildNews, GuildRank, MapId,
    Password, RemovalResult, ServerMessage, Tile,
};

use super::Count;
use super::assets::Asset::{GuildLead, GuildPlace, Zen};
use super::census::PASSWORD;
use super::model::{Change, Holdings, Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop};

const MEETING_PLACE: (MapId, Tile) = (MapId(40), Tile::new(100, 100));

fn news(message: &ServerMessage) -> Option<&GuildNews> {
    if let ServerMessage::Guild(news) = message { Some(news) } else { None }
}

impl Pair {
    /// Returns the rank that the guild's list gives a player, or `None` if it has no guild.
    async fn guild_rank(&self, side: Side) -> Errand<Option<GuildRank>> {
        let heard = self.ask(side, [ClientMessage::Guild(GuildAction::ListMembers)]).await?;
        let list = heard.iter().filter_map(news).rev().find_map(|news| match news {
            GuildNews::Members(list) => Some(list),
            _ => None,
        });
        let Some(list) = list.ok_or(Stop::Fault("the guild's list does not come".into()))? else {
            return Ok(None);
        };
        let own = list.members.iter().find(|member| member.name == self.names()[side]);
        own.map(|own| Some(own.rank)).ok_or(Stop::Fault("a guild's list lacks the member who asks".into()))
    }

    /// Adds a player's place in a guild to the census.
    pub async fn count_guild_place(&self, side: Side, census: &mut Holdings) -> Errand {
        let rank = self.guild_rank(side).await?;
        census.insert((side, GuildPlace), rank.is_some().into());
        census.insert((side, GuildLead), (rank == Some(GuildRank::Master)).into());
        Ok(())
    }

    /// Makes each of the two the master of a guild that has its name.
    pub async fn lead_two_guilds(&self) -> Errand {
        for side in BOTH {
            if self.guild_rank(side).await?.is_some_and(|rank| rank != GuildRank::Master) {
                self.remove_from_guild(side, side, vec![(side, GuildPlace, -1)]).await?;
            }
            if self.guild_rank(side).await?.is_none() {
                self.found_guild(side).await?;
            }
            if self.guild_rank(side).await? != Some(GuildRank::Master) {
                return Err(Stop::GaveUp);
            }
        }
        Ok(())
    }

    /// Founds, joins, leaves or ends a guild, whichever is possible.
    pub async fn see_to_guild(&self, side: Side) -> Errand {
        let ranks = [self.guild_rank(0).await?, self.guild_rank(1).await?];
        let Some(master) = ranks.iter().position(|rank| *rank == Some(GuildRank::Master)) else {
            return self.found_guild(side).await;
        };
        if ranks[0] == ranks[1] {
            return self
                .remove_from_guild(side, side, vec![(side, GuildPlace, -1), (side, GuildLead, -1)])
                .await;
        }
        let other = 1 - master;
        let loss = ranks[other].map(|_| (other, GuildPlace, -1));
        match (loss, self.roll(0..5)) {
            (_, 0) => {
                let losses = [(master, GuildPlace, -1), (master, GuildLead, -1)];
                self.remove_from_guild(master, master, losses.into_iter().chain(loss).collect()).await
            }
            (None, _) => self.join_guild(other, master).await,
            (Some(loss), 1) => self.remove_from_guild(master, other, vec![loss]).await,
            (Some(loss), _) => self.remove_from_guild(other, other, vec![loss]).await,
        }
    }

    /// Waits for the answer from which `verdict` can tell whether a request was granted.
    async fn verdict_for(&self, side: Side, verdict: impl Fn(&GuildNews) -> Option<bool>) -> Errand<bool> {
        let judge = |message: &ServerMessage| verdict(news(message)?);
        let heard = self.read_until(side, |message| judge(message).is_some()).await?;
        Ok(heard.last().and_then(judge) == Some(true))
    }

    async fn found_guild(&self, side: Side) -> Errand {
        self.go_to_npc(side, self.data.guilds.npc.ok_or(Stop::GaveUp)?).await?;
        let fee = i64::from(self.data.guilds.founding_fee.0);
        let change = [(side, GuildPlace, 1), (side, GuildLead, 1), (side, Zen, -fee)];
        let question = self.may_come_to(vec![exactly(&change)]);
        let found =
            GuildAction::Found { name: self.names()[side], emblem: Emblem([self.roll(0..=u8::MAX); 32]) };
        self.send(side, [ClientMessage::Guild(found)]);
        let verdict = |news: &GuildNews| match news {
            GuildNews::Founded(result) => Some(*result == FoundingResult::Founded),
            _ => None,
        };
        if !self.verdict_for(side, verdict).await? {
            return self.confirm(question, &[]);
        }
        self.count(Count::GuildsFounded);
        self.confirm(question, &change)
    }

    async fn join_guild(&self, applicant: Side, master: Side) -> Errand {
        for side in [master, applicant] {
            self.go_to(side, MEETING_PLACE.0, MEETING_PLACE.1).await?;
        }
        let apply = GuildAction::Apply(self.look(master, |sight| sight.me));
        let heard = self.ask(applicant, [ClientMessage::Guild(apply)]).await?;
        let verdict = |news: &GuildNews| match news {
            GuildNews::Applied(result) => Some(*result == ApplicationResult::Accepted),
            _ => None,
        };
        if heard.iter().filter_map(news).any(|news| verdict(news).is_some()) {
            return Ok(());
        }
        let change = [(applicant, GuildPlace, 1)];
        let question = self.may_come_to(vec![exactly(&change)]);
        let accept = GuildAction::AnswerApplicant {
            applicant: self.look(applicant, |sight| sight.me),
            accepted: true,
        };
        self.ask(master, self.insist(ClientMessage::Guild(accept))).await?;
        if !self.verdict_for(applicant, verdict).await? {
            return self.confirm(question, &[]);
        }
        self.count(Count::GuildsJoined);
        self.confirm(question, &change)
    }

    /// A member who names itself leaves, and a master who does so disbands the guild.
    async fn remove_from_guild(&self, asker: Side, named: Side, change: Change) -> Errand {
        let question = self.may_come_to(vec![exactly(&change)]);
        let code = Password::new(PASSWORD).ok_or(Stop::GaveUp)?;
        self.send(asker, [ClientMessage::Guild(GuildAction::Remove { name: self.names()[named], code })]);
        let verdict = |news: &GuildNews| match news {
            GuildNews::Removed(RemovalResult::Left | RemovalResult::Disbanded | RemovalResult::Expelled) => {
                Some(true)
            }
            GuildNews::Removed(_) => Some(false),
            _ => None,
        };
        if !self.verdict_for(asker, verdict).await? {
            return self.confirm(question, &[]);
        }
        self.count(Count::GuildsLeft);
        self.confirm(question, &change)
    }
}
