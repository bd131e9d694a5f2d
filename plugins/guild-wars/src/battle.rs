//! One war or soccer match: its sides, its score and its endings.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Duration;

use devias_world::guilds::GuildId;
use devias_world::mini_games::{Hostility, Leaving, MiniGame, SessionEvent, Team};
use devias_world::protocol::{Name, War, WarResult};
use devias_world::watching::Scene;
use devias_world::{AccountId, Killer, PlayerId, SessionId, Text, World, text};

use crate::rules::Rules;
use crate::send;
use crate::soccer::Soccer;
use crate::sparing::{self, Quarrel};

/// The sides are warned when this much of their time is left.
const LAST_WARNING: Duration = Duration::from_mins(1);

/// One guild's part in a match.
#[derive(Default)]
struct Side {
    guild: GuildId,
    name: Name,
    /// The master who agreed to the match. It ends if this player leaves.
    master: PlayerId,
    masters_account: AccountId,
    /// Those who are still in the match, with the master.
    players: Vec<PlayerId>,
    points: u8,
}

/// Why a side has lost.
#[derive(Clone, Copy)]
enum Defeat {
    OnPoints,
    MasterLeft,
    Disbanded,
}

impl Defeat {
    fn result(self, has_lost: bool) -> WarResult {
        match (self, has_lost) {
            (Defeat::OnPoints, true) => WarResult::Lost,
            (Defeat::OnPoints, false) => WarResult::Won,
            (Defeat::MasterLeft, true) => WarResult::OwnMasterLeft,
            (Defeat::MasterLeft, false) => WarResult::EnemyMasterLeft,
            (Defeat::Disbanded, true) => WarResult::OwnDisbanded,
            (Defeat::Disbanded, false) => WarResult::EnemyDisbanded,
        }
    }
}

/// The state of one match.
pub(crate) struct Battle {
    rules: Arc<Rules>,
    session: SessionId,
    /// By their teams' numbers.
    sides: [Side; 2],
    /// Whether the countdown is over.
    has_begun: bool,
    has_warned: bool,
    soccer: Option<Soccer>,
}

impl Battle {
    /// Tells the fighters' clients of the match, and takes them to the pitch if it has one.
    pub fn start(world: &mut World, session: SessionId, rules: Arc<Rules>) -> Battle {
        let sides = [0, 1].map(|team| Side::of_team(world, session, Team(team)));
        let soccer = rules.pitch.clone().map(|pitch| Soccer::new(world, session, pitch));
        let battle = Battle { rules, session, sides, has_begun: false, has_warned: false, soccer };
        for (team, side) in battle.sides.iter().enumerate() {
            if let Some(soccer) = &battle.soccer {
                soccer.line_up(world, team, &side.players);
            }
            let enemy = battle.sides[1 - team].name;
            send(
                world,
                side.players.clone(),
                War::Begun { enemy, kind: battle.rules.kind, team: team as u8 },
            );
        }
        battle.show_score(world);
        world.set_hostility(session, Hostility::Nobody);
        world.set_deadline(session, battle.rules.countdown);
        world.announce_to_members(session, text!("guild-wars.countdown", time = battle.rules.countdown));
        battle
    }

    /// Handles a fighter who is no longer in its guild, which may have been disbanded.
    pub fn lose_member(&mut self, world: &mut World, guild: GuildId, player: PlayerId) {
        match self.team_of(player) {
            Some(team) if world.guilds().get(guild).is_none() => self.defeat(world, team, Defeat::Disbanded),
            _ => world.send_out(player),
        }
    }

    pub fn quarrel(&self) -> Quarrel {
        Quarrel { session: self.session, guilds: self.sides.each_ref().map(|side| side.guild) }
    }

    fn team_of(&self, player: PlayerId) -> Option<usize> {
        self.sides.iter().position(|side| side.players.contains(&player))
    }

    fn standings(&self) -> [(Name, u8); 2] {
        self.sides.each_ref().map(|side| (side.name, side.points))
    }

    fn show_score(&self, world: &mut World) {
        for (side, enemy) in self.sides.iter().zip(self.sides.iter().rev()) {
            send(world, side.players.clone(), War::Score { own: side.points, enemy: enemy.points });
        }
        if let Some(soccer) = &self.soccer {
            soccer.show_to_crowd(world, self.standings());
        }
    }

    fn begin(&mut self, world: &mut World) {
        self.has_begun = true;
        self.has_warned = self.rules.time_limit <= LAST_WARNING;
        world.set_hostility(self.session, Hostility::OtherTeams);
        world.set_deadline(self.session, self.rules.time_limit);
        if let Some(soccer) = &mut self.soccer {
            soccer.bring_ball(world);
        }
        let rules =
            text!("guild-wars.begins", points = self.rules.points_to_win, time = self.rules.time_limit);
        world.announce_to_members(self.session, rules);
    }

    fn pass_second(&mut self, world: &mut World) {
        let left = world.time_left(self.session);
        let standings = self.standings();
        if let Some(soccer) = &mut self.soccer {
            soccer.mind_crowd(world, standings);
            let players = world.members(self.session);
            send(world, players, War::Clock(left));
        }
        if self.has_begun && left <= LAST_WARNING && !std::mem::replace(&mut self.has_warned, true) {
            world.announce_to_members(self.session, text!("guild-wars.time_left", time = LAST_WARNING));
        }
    }

    fn add_points(&mut self, world: &mut World, team: usize, points: u8) {
        self.sides[team].points += points;
        self.show_score(world);
        if self.sides[team].points >= self.rules.points_to_win {
            self.defeat(world, 1 - team, Defeat::OnPoints);
        }
    }

    fn note_kill(&mut self, world: &mut World, killer: PlayerId, victim: PlayerId) {
        let Some((team, victims_team)) = self.team_of(killer).zip(self.team_of(victim)) else { return };
        if self.has_begun && team != victims_team {
            let was_master = self.sides[victims_team].master == victim;
            let points = if was_master { self.rules.points_for_master } else { self.rules.points_for_member };
            self.add_points(world, team, points);
        }
    }

    fn note_kick(&mut self, world: &mut World, kicker: PlayerId, is_skill: bool) {
        let is_playing = self.team_of(kicker).is_some();
        let Some(soccer) = self.soccer.as_mut().filter(|_| is_playing) else { return };
        if let Some(guards) = soccer.kick(world, kicker, is_skill) {
            let points = soccer.pitch.points_for_goal;
            world.announce_to_members(
                self.session,
                text!("guild-wars.goal", guild = self.sides[1 - guards].name),
            );
            self.add_points(world, 1 - guards, points);
        }
    }

    fn note_leaving(&mut self, world: &mut World, player: PlayerId, why: Leaving) {
        let Some(team) = self.team_of(player) else { return };
        let is_master = self.sides[team].master == player;
        self.sides[team].players.retain(|other| *other != player);
        // A client that is logging out must not be sent to a map. It is taken off the pitch when it returns.
        if why != Leaving::Disconnected {
            let result = if is_master { WarResult::OwnMasterLeft } else { WarResult::Lost };
            self.release(world, team, &[player], result);
        }
        if is_master {
            self.defeat(world, team, Defeat::MasterLeft);
        }
    }

    fn reach_time_limit(&mut self, world: &mut World) {
        match self.sides[0].points.cmp(&self.sides[1].points) {
            Ordering::Less => self.defeat(world, 0, Defeat::OnPoints),
            Ordering::Greater => self.defeat(world, 1, Defeat::OnPoints),
            Ordering::Equal => {
                let [(first, points), (second, _)] = self.standings();
                self.tell_guilds(
                    world,
                    text!("guild-wars.tie", first = first, second = second, points = points),
                );
                self.release_all(world, |_| WarResult::Tie);
                world.end_session(self.session);
            }
        }
    }

    /// Ends the match. If it has not begun, nobody scores and the stakes of those who are still in it go back.
    fn defeat(&mut self, world: &mut World, losing_team: usize, how: Defeat) {
        self.release_all(world, |team| how.result(team == losing_team));
        if !self.has_begun {
            return world.cancel_session(self.session);
        }
        let winner = &self.sides[1 - losing_team];
        let loser = &self.sides[losing_team];
        let report = match how {
            Defeat::OnPoints => text!(
                "guild-wars.won",
                winner = winner.name,
                loser = loser.name,
                points = winner.points,
                against = loser.points
            ),
            Defeat::MasterLeft | Defeat::Disbanded => {
                text!("guild-wars.gave_up", winner = winner.name, loser = loser.name)
            }
        };
        self.tell_guilds(world, report);
        self.rules.guild_score.award(world, self.session, winner.guild, (loser.guild, loser.masters_account));
        world.confirm_when_saved();
        world.end_session(self.session);
    }

    fn tell_guilds(&self, world: &mut World, report: Text) {
        for side in &self.sides {
            world.tell_guild(side.guild, report.clone());
        }
    }

    /// Takes these players' clients out of the war, and the players off the pitch.
    fn release(&self, world: &mut World, team: usize, players: &[PlayerId], result: WarResult) {
        send(world, players.iter().copied(), War::Ended { enemy: self.sides[1 - team].name, result });
        sparing::begin_truce(world, players, self.quarrel(), world.now() + self.rules.truce);
        if let Some(soccer) = &self.soccer {
            for player in players {
                soccer.pitch.take_off(world, *player);
            }
        }
    }

    fn release_all(&mut self, world: &mut World, result_of_team: impl Fn(usize) -> WarResult) {
        for (team, side) in self.sides.iter().enumerate() {
            self.release(world, team, &side.players, result_of_team(team));
        }
        if let Some(soccer) = &mut self.soccer {
            soccer.pack_up(world);
        }
    }
}

impl Side {
    /// Reads a team from the session. Its master was admitted first.
    fn of_team(world: &World, session: SessionId, team: Team) -> Side {
        let mut players = world.members(session);
        players.retain(|id| {
            world
                .player(*id)
                .is_some_and(|player| world.team_of(session, player.character().account) == Some(team))
        });
        let master = players.first().copied().unwrap_or_default();
        let (guild, name) = world.guild_of(master).map(|guild| (guild.id, guild.name)).unwrap_or_default();
        let masters_account = world.player(master).map(|it| it.character().account).unwrap_or_default();
        Side { guild, name, master, masters_account, players, points: 0 }
    }
}

impl MiniGame for Battle {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            SessionEvent::Died(victim, Some(Killer::Player(killer))) => self.note_kill(world, killer, victim),
            SessionEvent::BlowWarded { attacker, is_skill, .. } => self.note_kick(world, attacker, is_skill),
            SessionEvent::Left(player, why) => self.note_leaving(world, player, why),
            SessionEvent::Second => self.pass_second(world),
            SessionEvent::Deadline if self.has_begun => self.reach_time_limit(world),
            SessionEvent::Deadline => self.begin(world),
            SessionEvent::CalledOff => self.release_all(world, |_| WarResult::Tie),
            _ => {}
        }
    }

    fn scene(&self, _: &World) -> Option<Scene> {
        let mut scene = self.soccer.as_ref()?.scene();
        scene.figures =
            self.standings().map(|(name, points)| (Text::plain(name), Text::plain(points))).into();
        Some(scene)
    }
}
