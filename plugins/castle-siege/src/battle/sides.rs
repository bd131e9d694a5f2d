//! Who is on which side, what its client is told of that, and where the dead return.

use std::time::Duration;

use devias_world::guilds::{GuildId, GuildRank};
use devias_world::mini_games::Team;
use devias_world::protocol::{Direction, GuildBadge, GuildNews, Name, Rect, ServerMessage, SiegeBattle};
use devias_world::{Killer, PlayerId, World, text};

use super::fight::Battle;
use super::progress::Record;
use super::rules::Rules;
use super::{gates, news};
use crate::settings::Settings;
use crate::{NAME, Side};

/// A mark is taken off when its bearer leaves, so it only has to outlast any battle.
const MARK_LASTS: Duration = Duration::from_hours(24);

/// A player on the map during the battle.
#[derive(Clone, Copy, Default)]
pub(super) struct Soldier {
    /// The present number of its side.
    pub side: u8,
    pub guild: GuildId,
    pub rank: GuildRank,
    /// Whether it is the master of the guild that leads its side.
    pub is_commander: bool,
    /// The kill points that pay for the officers' skills.
    pub points: u8,
}

impl Soldier {
    /// Outsiders can fight everyone who has a side, and cannot win.
    pub const NO_SIDE: u8 = 0;

    pub fn attacks(&self) -> bool {
        self.side > Side::DEFENDERS
    }
}

impl Battle {
    /// Returns the side on which a player fights, if it is on the map and has one.
    pub fn side_of(&self, player: PlayerId) -> Option<u8> {
        self.soldiers.get(&player).map(|soldier| soldier.side).filter(|side| *side != Soldier::NO_SIDE)
    }

    pub fn players_of(&self, side: u8) -> impl Iterator<Item = PlayerId> {
        self.soldiers.iter().filter(move |(_, soldier)| soldier.side == side).map(|(player, _)| *player)
    }

    /// Returns what a player is by its guild of this moment, or `None` if it is not on the map.
    pub fn soldier_now(&self, world: &World, player: PlayerId) -> Option<Soldier> {
        let character = world.player(player).filter(|it| it.instance() == self.instance)?.character().id;
        let on_a_side = || {
            let guild = world.guild_of(player)?;
            let side = self.progress.side_of(guild.id)?;
            let rank = guild.rank_of(character)?;
            Some(Soldier {
                side: side.number,
                guild: guild.id,
                rank,
                is_commander: rank == GuildRank::Master && guild.id == side.leader,
                points: self.soldiers.get(&player).map_or(0, |known| known.points),
            })
        };
        Some(on_a_side().unwrap_or_default())
    }

    /// Brings the list of soldiers up to date. Players change their guilds and ranks on any channel, and leave by many ways.
    pub fn follow_all(&mut self, world: &mut World) {
        let mut players = world.players_in(self.instance);
        // One who is still loading the map for the first time is taken in when it arrives.
        players.retain(|player| world.player(*player).is_some_and(|it| it.can_act() || it.is_dead()));
        players.extend(self.soldiers.keys());
        players.sort_unstable();
        players.dedup();
        for player in players {
            self.follow(world, player, false);
        }
    }

    /// Brings one player up to date. The client of one who `has_arrived` has forgotten its mark.
    pub fn follow(&mut self, world: &mut World, player: PlayerId, has_arrived: bool) {
        let Some(soldier) = self.soldier_now(world, player) else { return self.discharge(world, player) };
        let before = self.soldiers.insert(player, soldier);
        let is_same = before
            .is_some_and(|it| (it.side, it.guild, it.rank) == (soldier.side, soldier.guild, soldier.rank));
        if is_same && !has_arrived {
            return;
        }
        world.set_map_team(player, Some(Team(soldier.side)));
        let data = world.data().clone();
        let rules = Rules::of(&data);
        let mut skills = Vec::new();
        if soldier.side != Soldier::NO_SIDE {
            let of_rank = rules.rank_skills.iter().filter(|skill| skill.ranks.contains(&soldier.rank));
            skills.extend(of_rank.map(|skill| skill.skill).chain(rules.class_skills.iter().copied()));
        }
        world.lend_skills(player, NAME, &skills);
        self.mark(world, player);

        // The client builds its minimap and its bar of skills from its side, when it is next told its own guild.
        world.send(player, news(SiegeBattle::Side(soldier.side)));
        // This also sets the bar's chosen skill, which the client forgets at each respawn.
        gates::show_terrain(world, &[player], true);
        show_own_guild(world, player);
        world.send(player, news(SiegeBattle::KillPoints(soldier.points)));
        world.send(player, news(SiegeBattle::TimeLeft(world.time_left(self.session))));

        // Otherwise a character that was parked in the castle could come back behind its walls.
        if before.is_none() && soldier.side != Side::DEFENDERS && !self.was_here_since_capture(world, player)
        {
            self.put_out_of_castle(world, player);
        }
    }

    fn was_here_since_capture(&self, world: &World, player: PlayerId) -> bool {
        let record = world.player(player).and_then(|it| self.fighters.0.get(&it.character().id.0));
        record.is_some_and(|record| record.captures_seen == self.progress.captures)
    }

    /// Gives a player the buff by which all clients know its side, and takes any other side's away.
    pub fn mark(&self, world: &mut World, player: PlayerId) {
        let data = world.data().clone();
        for (side, mark) in (Side::DEFENDERS..).zip(&Rules::of(&data).marks) {
            if self.side_of(player) == Some(side) {
                world.give_buff(player, mark, Some(MARK_LASTS));
            } else {
                world.end_buff(player, mark);
            }
        }
    }

    /// Takes from a player all that the battle has given it.
    pub fn discharge(&mut self, world: &mut World, player: PlayerId) {
        if self.soldiers.remove(&player).is_none() {
            return;
        }
        let data = world.data().clone();
        for buff in Rules::of(&data).rank_skills.iter().filter_map(|skill| skill.gives.as_ref()) {
            world.end_buff(player, buff);
        }
        self.mark(world, player);
        world.lend_skills(player, NAME, &[]);
        world.send(player, news(SiegeBattle::KillPoints(0)));
        world.send(player, news(SiegeBattle::Side(Soldier::NO_SIDE)));
        if world.player(player).is_some_and(|it| it.instance() == self.instance) {
            world.set_map_team(player, None);
            gates::show_terrain(world, &[player], false);
        } else {
            world.send(player, news(SiegeBattle::Running(false)));
        }
    }

    pub fn send_to(&self, world: &mut World, player: PlayerId, area: Rect) {
        let tile = world.random_walkable(self.instance, area).unwrap_or(area.centre());
        world.teleport(player, self.instance, tile, Direction::default());
    }

    pub fn put_out_of_castle(&self, world: &mut World, player: PlayerId) {
        let data = world.data().clone();
        let rules = Rules::of(&data);
        if world
            .player(player)
            .is_some_and(|it| it.instance() == self.instance && rules.castle.contains(it.tile()))
        {
            self.send_to(world, player, rules.attackers_camp);
        }
    }

    /// Returns the record of a player who fights on a side and has a connection. It is made if there is none yet.
    fn record_of(&mut self, world: &World, id: PlayerId) -> Option<&mut Record> {
        self.side_of(id)?;
        let guild = self.soldiers.get(&id)?.guild;
        let character = world.player(id).filter(|player| !player.is_away())?.character();
        let record = self.fighters.0.entry(character.id.0).or_insert(Record {
            account: character.account,
            name: character.name,
            guild,
            seconds: 0,
            kills: 0,
            captures_seen: 0,
        });
        record.guild = guild;
        record.captures_seen = self.progress.captures;
        Some(record)
    }

    /// Counts a second towards the reward of each fighter.
    pub fn count_second(&mut self, world: &World) {
        let min_level = Settings::of(world.data()).rewards.min_level;
        for player in self.everyone() {
            if let Some(record) = self.record_of(world, player)
                && world.player(player).is_some_and(|it| it.total_level() >= min_level)
            {
                record.seconds += 1;
            }
        }
    }

    pub fn count_everyone_as_present(&mut self, world: &World) {
        for player in self.everyone() {
            self.record_of(world, player);
        }
    }

    pub fn set_points(&mut self, world: &mut World, player: PlayerId, change: impl FnOnce(u8) -> u8) {
        if let Some(soldier) = self.soldiers.get_mut(&player) {
            soldier.points = change(soldier.points);
            world.send(player, news(SiegeBattle::KillPoints(soldier.points)));
        }
    }

    /// Counts a kill towards the ranking and the kill points, unless this victim has counted often enough for this killer.
    fn count_kill(&mut self, world: &mut World, killer: PlayerId, victim: PlayerId) {
        let Some((one, other)) = world.player(killer).zip(world.player(victim)) else { return };
        let kills = self.kills.entry([one.character().account, other.character().account]).or_default();
        if *kills < Settings::of(world.data()).rewards.kills_per_victim {
            *kills += 1;
            self.set_points(world, killer, |points| points.saturating_add(1));
            if let Some(record) = self.record_of(world, killer) {
                record.kills += 1;
            }
        } else {
            world.tell(killer, text!("castle-battle.kill_not_counted"));
        }
    }

    /// Outsiders are worth nothing, so that a guild gains nothing by bringing victims along.
    pub fn note_death(&mut self, world: &mut World, player: PlayerId, killer: Option<Killer>) {
        let Some(side) = self.side_of(player) else { return };
        self.set_points(world, player, |_| 0);
        if let Some(Killer::Player(killer)) = killer
            && self.side_of(killer).is_some_and(|own| own != side)
        {
            self.count_kill(world, killer, player);
        }
        let rules = Rules::of(world.data());
        let camp = if side == Side::DEFENDERS { rules.defenders_camp } else { rules.attackers_camp };
        let area = self.stone_for(world, player).unwrap_or(camp);
        world.respawn_in(player, area);
    }
}

fn show_own_guild(world: &mut World, player: PlayerId) {
    let badge = || {
        Some(GuildBadge {
            id: world.player(player)?.object(),
            guild: world.guild_of(player)?.id,
            rank: world.guild_rank(player)?,
            relation: world.guild_relation(player, player),
            alliance: Name::default(),
        })
    };
    if let Some(badge) = badge() {
        world.send(player, ServerMessage::Guild(GuildNews::Badges(vec![badge])));
    }
}
