//! Deciding a request.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use devias_protocol::{ChatLine, Emblem, GuildId, GuildRank, Name};
use jiff::Timestamp;

use super::guild::{Guild, GuildMember};
use super::requests::{GuildChange, GuildFacts, GuildRefusal, GuildRequest, ImportedGuild};
use super::set::{GuildUpdate, Guilds};
use crate::kernel::CharacterId;

impl Guilds {
    /// Works out what a request would do, and changes nothing. Returns the guild that it is about, and all guilds that
    /// would then differ. The set must hold at least the change's [subjects](GuildChange::subjects).
    pub fn decide(
        &self,
        request: &GuildRequest,
        facts: &GuildFacts,
    ) -> Result<(GuildId, GuildUpdate), GuildRefusal> {
        let mut draft = Draft { guilds: self, request, facts, changed: BTreeMap::new() };
        let subject = draft.carry_out()?;
        let mut update: GuildUpdate = draft.changed.into_iter().collect();
        for guild in update.iter_mut().filter_map(|(_, guild)| guild.as_mut()) {
            guild.sort_members();
        }
        update.retain(|(id, guild)| self.get(*id) != guild.as_ref());
        Ok((subject, update))
    }
}

/// A request that is being worked out. Checks read `guilds`, and changes go to copies.
struct Draft<'a> {
    guilds: &'a Guilds,
    request: &'a GuildRequest,
    facts: &'a GuildFacts,
    changed: BTreeMap<GuildId, Option<Guild>>,
}

type Outcome<T = GuildId> = Result<T, GuildRefusal>;

fn require(holds: bool, otherwise: GuildRefusal) -> Outcome<()> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl<'a> Draft<'a> {
    fn carry_out(&mut self) -> Outcome {
        use GuildChange::*;
        match &self.request.change {
            Found(founder, name, emblem) => self.found(*founder, *name, *emblem),
            Import(guild) => self.import(guild),
            Admit(guild, character) => self.admit(*guild, *character),
            Remove(member) => self.remove(*member),
            SetRank(member, rank) => self.set_rank(*member, *rank),
            HandOver(member) => self.hand_over(*member),
            StepDown(member) => self.step_down(*member),
            SetNotice(guild, notice) => {
                let guild = self.guild(*guild)?;
                self.require_rank(guild, GuildRank::Assistant)?;
                Ok(self.edit(guild, |guild| guild.notice = notice.text().trim().to_owned()))
            }
            SetEmblem(guild, emblem) => {
                Ok(self.edit(self.led_guild(*guild)?, |guild| guild.emblem = *emblem))
            }
            Rename(guild, name) => self.rename(*guild, *name),
            AddScore(guild, points) => Ok(self.edit(self.led_guild(*guild)?, |guild| {
                let score = points.saturating_add(guild.score.into());
                guild.score = score.clamp(0, Guild::HIGHEST_SCORE.into()) as u32;
            })),
            Disband(guild) => Ok(self.disband(self.led_guild(*guild)?)),
            Ally(leader, guild) => self.ally(*leader, *guild),
            LeaveAlliance(guild) => self.leave_alliance(*guild),
            BeginRivalry(one, other) => self.begin_rivalry(*one, *other),
            EndRivalry(guild) => {
                let guild = self.led_guild(*guild)?;
                require(guild.rival.is_some(), GuildRefusal::NoRival)?;
                Ok(self.part_from_rival(guild))
            }
        }
    }

    fn guild(&self, id: GuildId) -> Outcome<&'a Guild> {
        self.guilds.get(id).ok_or(GuildRefusal::NoSuchGuild)
    }

    fn guild_of(&self, member: CharacterId) -> Outcome<&'a Guild> {
        self.guilds.of(member).ok_or(GuildRefusal::NotAMember)
    }

    /// Returns a guild, if whoever asks is its master or an admin.
    fn led_guild(&self, id: GuildId) -> Outcome<&'a Guild> {
        let guild = self.guild(id)?;
        self.require_rank(guild, GuildRank::Master).map(|()| guild)
    }

    fn require_rank(&self, guild: &Guild, least: GuildRank) -> Outcome<()> {
        require(self.request.by.is_none_or(|by| guild.rank_of(by) >= Some(least)), GuildRefusal::NotAllowed)
    }

    /// Changes the copy of a guild, and returns its id.
    fn edit(&mut self, guild: &Guild, change: impl FnOnce(&mut Guild)) -> GuildId {
        if let Some(copy) = self.changed.entry(guild.id).or_insert_with(|| Some(guild.clone())) {
            change(copy);
        }
        guild.id
    }

    /// Returns the present time as a database keeps it.
    fn now(&self) -> Timestamp {
        Timestamp::from_second(self.facts.now.as_second()).unwrap_or(self.facts.now)
    }

    fn newcomer(&self, character: CharacterId, rank: GuildRank) -> Outcome<GuildMember> {
        let (account, name) =
            *self.facts.characters.get(&character).ok_or(GuildRefusal::CharacterUnavailable)?;
        require(self.guilds.of(character).is_none(), GuildRefusal::AlreadyInGuild)?;
        Ok(GuildMember { character, account, name, rank, joined: self.now() })
    }

    /// Returns a new guild that has no members yet.
    fn new_guild(&self, name: Name, emblem: Emblem) -> Outcome<Guild> {
        require(self.guilds.called(name).is_none(), GuildRefusal::NameTaken)?;
        Ok(Guild {
            id: self.facts.next_id,
            name,
            emblem,
            notice: String::new(),
            score: 0,
            founded: self.now(),
            alliance: None,
            rival: None,
            members: Vec::new(),
        })
    }

    fn add(&mut self, guild: Guild) -> GuildId {
        let id = guild.id;
        self.changed.insert(id, Some(guild));
        id
    }

    fn found(&mut self, founder: CharacterId, name: Name, emblem: Emblem) -> Outcome {
        let master = self.newcomer(founder, GuildRank::Master)?;
        require(Guild::is_valid_name(name), GuildRefusal::BadName)?;
        let guild = Guild { members: vec![master], ..self.new_guild(name, emblem)? };
        Ok(self.add(guild))
    }

    fn import(&mut self, old: &ImportedGuild) -> Outcome {
        require(self.request.by.is_none(), GuildRefusal::NotAllowed)?;
        let name = old.name.as_str();
        require(
            (1..=GuildId::LONGEST_NAME).contains(&name.len()) && !name.contains(' '),
            GuildRefusal::BadName,
        )?;
        let mut guild = self.new_guild(old.name, old.emblem)?;
        guild.notice = ChatLine::new(old.notice.trim()).text().to_owned();
        guild.score = old.score.min(Guild::HIGHEST_SCORE);
        let ranks = BTreeMap::from_iter(old.members.iter().copied());
        guild.members.extend(ranks.into_iter().filter_map(|(member, rank)| self.newcomer(member, rank).ok()));
        guild.members.sort_by_key(|member| Reverse(member.rank));
        guild.members.truncate(self.request.limits.members.into());
        let (master, others) = guild.members.split_first_mut().ok_or(GuildRefusal::CharacterUnavailable)?;
        master.rank = GuildRank::Master;
        for other in others {
            other.rank = other.rank.min(GuildRank::Assistant);
        }
        Ok(self.add(guild))
    }

    fn rename(&mut self, guild: GuildId, name: Name) -> Outcome {
        let guild = self.led_guild(guild)?;
        require(Guild::is_valid_name(name), GuildRefusal::BadName)?;
        require(self.guilds.called(name).is_none_or(|other| other.id == guild.id), GuildRefusal::NameTaken)?;
        Ok(self.edit(guild, |guild| guild.name = name))
    }

    fn admit(&mut self, guild: GuildId, character: CharacterId) -> Outcome {
        let guild = self.led_guild(guild)?;
        let member = self.newcomer(character, GuildRank::Member)?;
        require(guild.members.len() < self.request.limits.members.into(), GuildRefusal::GuildFull)?;
        Ok(self.edit(guild, |guild| guild.members.push(member)))
    }

    fn remove(&mut self, character: CharacterId) -> Outcome {
        let guild = self.guild_of(character)?;
        if self.request.by != Some(character) {
            self.require_rank(guild, GuildRank::Master)?;
        }
        if guild.rank_of(character) == Some(GuildRank::Master) {
            require(self.request.by.is_none(), GuildRefusal::MasterNeeded)?;
            // A member whose ban will end is still better than no master.
            match self.successor(guild).or(guild.members.get(1)) {
                Some(successor) => _ = self.make_master(guild, successor.character),
                None => return Ok(self.disband(guild)),
            }
        }
        Ok(self.edit(guild, |guild| guild.members.retain(|member| member.character != character)))
    }

    /// Returns the first member after the master who is not banned.
    fn successor(&self, guild: &'a Guild) -> Option<&'a GuildMember> {
        guild.members.iter().skip(1).find(|member| !self.facts.banned.contains(&member.account))
    }

    fn make_master(&mut self, guild: &Guild, character: CharacterId) -> GuildId {
        self.edit(guild, |guild| {
            for member in &mut guild.members {
                if member.character == character {
                    member.rank = GuildRank::Master;
                } else if member.rank == GuildRank::Master {
                    member.rank = GuildRank::Member;
                }
            }
        })
    }

    fn hand_over(&mut self, character: CharacterId) -> Outcome {
        let guild = self.guild_of(character)?;
        self.require_rank(guild, GuildRank::Master)?;
        let is_banned = guild.member(character).is_some_and(|heir| self.facts.banned.contains(&heir.account));
        require(!is_banned, GuildRefusal::CharacterUnavailable)?;
        Ok(self.make_master(guild, character))
    }

    fn step_down(&mut self, character: CharacterId) -> Outcome {
        require(self.request.by.is_none(), GuildRefusal::NotAllowed)?;
        let guild = self.guild_of(character)?;
        let successor = self.successor(guild).filter(|_| guild.rank_of(character) == Some(GuildRank::Master));
        Ok(successor.map_or(guild.id, |successor| self.make_master(guild, successor.character)))
    }

    fn set_rank(&mut self, character: CharacterId, rank: GuildRank) -> Outcome {
        let guild = self.guild_of(character)?;
        self.require_rank(guild, GuildRank::Master)?;
        require(guild.rank_of(character) != Some(GuildRank::Master), GuildRefusal::MasterNeeded)?;
        let places = match rank {
            GuildRank::Master => return Err(GuildRefusal::MasterNeeded),
            GuildRank::Assistant => self.request.limits.assistants,
            GuildRank::BattleMaster => self.request.limits.battle_masters,
            GuildRank::Member => u8::MAX,
        };
        let holders = guild.members.iter().filter(|other| other.rank == rank && other.character != character);
        require(holders.count() < places.into(), GuildRefusal::RankFull)?;
        Ok(self.edit(guild, |guild| {
            for member in guild.members.iter_mut().filter(|member| member.character == character) {
                member.rank = rank;
            }
        }))
    }

    fn disband(&mut self, guild: &'a Guild) -> GuildId {
        self.part_from_allies(guild);
        self.part_from_rival(guild);
        self.changed.insert(guild.id, None);
        guild.id
    }

    /// Fails if the two guilds are one, or are allies or foes already.
    fn require_neutral(&self, one: &Guild, other: &Guild) -> Outcome<()> {
        require(self.guilds.side_of(one).all(|ally| ally.id != other.id), GuildRefusal::AreAllies)?;
        require(!self.guilds.relation(one, other).is_hostile(), GuildRefusal::AreRivals)
    }

    fn ally(&mut self, leader: GuildId, guild: GuildId) -> Outcome {
        let leader = self.led_guild(leader)?;
        let guild = self.guild(guild)?;
        self.require_neutral(leader, guild)?;
        require(leader.alliance.is_none_or(|id| id == leader.id), GuildRefusal::NotAllianceLeader)?;
        require(guild.alliance.is_none(), GuildRefusal::HasAlliance)?;
        let has_room = self.guilds.side_of(leader).count() < self.request.limits.alliance_guilds.into();
        require(has_room, GuildRefusal::AllianceFull)?;
        self.edit(guild, |guild| guild.alliance = Some(leader.id));
        Ok(self.edit(leader, |guild| guild.alliance = Some(leader.id)))
    }

    fn leave_alliance(&mut self, guild: GuildId) -> Outcome {
        let guild = self.guild(guild)?;
        let leader = guild.alliance.ok_or(GuildRefusal::NoAlliance)?;
        self.led_guild(guild.id).or_else(|_| self.led_guild(leader))?;
        self.part_from_allies(guild);
        Ok(guild.id)
    }

    fn part_from_allies(&mut self, guild: &'a Guild) {
        let side: Vec<_> = self.guilds.side_of(guild).collect();
        let alliance_ends = guild.alliance == Some(guild.id) || side.len() <= 2;
        for ally in side.into_iter().filter(|ally| alliance_ends || ally.id == guild.id) {
            self.edit(ally, |ally| ally.alliance = None);
        }
    }

    fn begin_rivalry(&mut self, one: GuildId, other: GuildId) -> Outcome {
        let one = self.led_guild(one)?;
        let other = self.guild(other)?;
        self.require_neutral(one, other)?;
        require(one.rival.is_none() && other.rival.is_none(), GuildRefusal::HasRival)?;
        self.edit(other, |guild| guild.rival = Some(one.id));
        Ok(self.edit(one, |guild| guild.rival = Some(other.id)))
    }

    fn part_from_rival(&mut self, guild: &Guild) -> GuildId {
        if let Some(rival) = guild.rival.and_then(|rival| self.guilds.get(rival)) {
            self.edit(rival, |rival| rival.rival = None);
        }
        self.edit(guild, |guild| guild.rival = None)
    }
}
