//! The course of a battle: its start, each of its seconds, a capture, and its end.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_world::guilds::GuildId;
use devias_world::mini_games::{MiniGame, SessionEvent};
use devias_world::protocol::{Name, Rect, SiegeBattle};
use devias_world::watching::Scene;
use devias_world::{AccountId, InstanceId, Moment, MonsterId, PlayerId, SessionId, World, text};

use super::crown::Seal;
use super::progress::{self, Fighters, Progress};
use super::rules::Rules;
use super::sides::Soldier;
use super::{gates, ground, news};
use crate::settings::Settings;
use crate::{Round, Side, game};

const SAVE_FIGHTERS_EVERY: Duration = Duration::from_secs(10);
const MINIMAP_EVERY: Duration = Duration::from_secs(3);
/// No obstacle that the battle removes is wider than twice this.
const STEP_ASIDE: u8 = 2;
const CLOCK_EVERY: Duration = Duration::from_secs(60);

/// A battle that is being fought.
#[derive(Default)]
pub(super) struct Battle {
    pub session: SessionId,
    pub instance: InstanceId,
    pub progress: Progress,
    pub fighters: Fighters,
    /// All who are on the map, with or without a side.
    pub soldiers: BTreeMap<PlayerId, Soldier>,
    /// How often one account has killed another. This is not saved.
    pub kills: BTreeMap<[AccountId; 2], u16>,
    pub seal: Seal,
    /// Each catapult, and when it can next fire.
    pub catapults: Vec<(MonsterId, Moment)>,
    pub door_shield: Option<MonsterId>,
    pub is_over: bool,
    seconds: u64,
}

/// Returns a guild's name, which is empty if it has been disbanded.
pub(super) fn name_of(world: &World, guild: GuildId) -> Name {
    world.guilds().get(guild).map(|guild| guild.name).unwrap_or_default()
}

fn set_cleared(world: &mut World, areas: Vec<Rect>) {
    let map = Settings::of(world.data()).map;
    world.suspend_walls(crate::NAME, map, areas);
}

impl Battle {
    /// Begins the week's battle, or goes on with the one that is saved.
    pub fn begin(world: &mut World, session: SessionId) -> Battle {
        let progress = Progress::load(world).unwrap_or_else(|| {
            let round = Round::of(world);
            Progress { round: round.number, sides: round.sides, ..Progress::default() }
        });
        let time_left = progress.time_left_now(world);
        let mut battle = Battle { session, instance: ground(world), progress, ..Battle::default() };
        if let Some(time_left) = time_left {
            battle.fighters = Fighters::load(world);
            world.move_end(session, time_left.max(Duration::from_secs(1)));
        } else {
            battle.plan_defences(world);
            gates::set_all(world, false);
        }
        let cleared = Rules::of(world.data()).cleared.clone();
        set_cleared(world, cleared);
        battle.raise_defences(world);
        battle.raise_stones(world);
        battle.raise_catapults(world);
        battle.follow_all(world);
        world.announce(battle.everyone(), text!("castle-battle.begins"));
        battle.save_all(world);
        battle
    }

    pub fn everyone(&self) -> Vec<PlayerId> {
        self.soldiers.keys().copied().collect()
    }

    /// Returns whether something that happens this often is due in the present second.
    pub fn is_due(&self, every: Duration) -> bool {
        self.seconds.is_multiple_of(every.as_secs().max(1))
    }

    pub fn save(&mut self, world: &mut World) {
        self.note_lives(world);
        self.progress.clock = Some((world.calendar().instant(), world.time_left(self.session)));
        progress::save(world, &self.progress);
    }

    fn save_all(&mut self, world: &mut World) {
        self.save(world);
        progress::save(world, &self.fighters);
    }

    fn note_lives(&mut self, world: &World) {
        for unit in self.progress.units_mut() {
            unit.life = world.monster(unit.monster).map_or(0, |monster| monster.health());
        }
        self.progress.guards.retain(|guard| guard.life > 0);
        self.progress.stones.retain(|stone| stone.unit.life > 0);
    }

    pub fn show_clock(&self, world: &mut World) {
        let left = world.time_left(self.session);
        world.send_to_each(self.everyone(), news(SiegeBattle::TimeLeft(left)));
    }

    /// Nothing in here may cost more than a few passes over the players.
    fn pass_second(&mut self, world: &mut World) {
        self.seconds += 1;
        self.follow_all(world);
        self.count_second(world);
        self.run_defences(world);
        self.run_stones(world);
        self.review_seal(world);
        self.repeat_switches(world);
        if self.is_due(MINIMAP_EVERY) {
            self.show_minimaps(world);
        }
        if self.is_due(CLOCK_EVERY) {
            self.show_clock(world);
        }
        if self.is_due(SAVE_FIGHTERS_EVERY) { self.save_all(world) } else { self.save(world) }
    }

    /// Makes a side the defenders. Those who have defended take its number, and all attackers begin again in their camp.
    pub fn capture(&mut self, world: &mut World, captors: u8) {
        let leader = self.progress.side(captors).map(|side| name_of(world, side.leader)).unwrap_or_default();
        for side in &mut self.progress.sides {
            if side.number == captors {
                side.number = Side::DEFENDERS;
            } else if side.number == Side::DEFENDERS {
                side.number = captors;
            }
        }
        self.progress.captures = self.progress.captures.wrapping_add(1);
        self.progress.crown_times.clear();
        let stones = self.progress.stones.drain(..).map(|stone| stone.unit);
        for unit in stones.chain(self.progress.guards.drain(..)) {
            world.remove_monster(unit.monster);
        }
        world.send_to_each(self.everyone(), news(SiegeBattle::Captured(leader)));
        let data = world.data().clone();
        let rules = Rules::of(&data);
        for player in self.everyone() {
            match self.soldier_now(world, player).map(|soldier| soldier.side) {
                Some(Side::DEFENDERS) | None => {}
                Some(Soldier::NO_SIDE) => self.put_out_of_castle(world, player),
                Some(_) => self.send_to(world, player, rules.attackers_camp),
            }
        }
        self.follow_all(world);
        self.count_everyone_as_present(world);
        self.save_all(world);
        world.confirm_when_saved();
    }

    /// Takes everything of the battle off the map and off its players.
    fn clear_away(&mut self, world: &mut World) {
        self.is_over = true;
        self.note_lives(world);
        self.release_seal(world);
        let units: Vec<_> = self.progress.units_mut().map(|unit| unit.monster).collect();
        let catapults = self.catapults.drain(..).map(|(catapult, _)| catapult);
        for monster in units.into_iter().chain(catapults).chain(self.door_shield.take()) {
            world.remove_monster(monster);
        }
        set_cleared(world, Vec::new());
        for player in self.everyone() {
            self.discharge(world, player);
            // The obstacles are back, and one may have come up where the player stands.
            let place = world.player(player).filter(|it| it.instance() == self.instance).map(|it| it.tile());
            if let Some(tile) = place.filter(|tile| !world.is_walkable(self.instance, *tile)) {
                self.send_to(world, player, tile.around(STEP_ASIDE));
            }
        }
        gates::set_all(world, true);
        Progress::forget(world);
        super::castle_changed(world);
    }

    fn end(&mut self, world: &mut World) {
        let words = match self.progress.side(Side::DEFENDERS) {
            Some(side) => text!("castle-battle.won", guild = name_of(world, side.leader)),
            None => text!("castle-battle.nobody_won"),
        };
        world.announce(self.everyone(), words);
        let losers = self.soldiers.iter().filter(|(_, soldier)| soldier.side != Side::DEFENDERS);
        let losers: Vec<_> = losers.map(|(player, _)| *player).collect();
        self.clear_away(world);
        for player in losers {
            self.put_out_of_castle(world, player);
        }
        if !self.progress.is_practice {
            game::finish(world, self.progress.outcome(&self.fighters));
        }
    }

    /// Ends a practice, because the time of the real battle has come.
    fn give_way(&mut self, world: &mut World) {
        self.clear_away(world);
        if game::begin(world) {
            *self = Battle::begin(world, self.session);
        } else {
            world.end_session(self.session);
        }
    }
}

impl MiniGame for Battle {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            _ if self.is_over => {}
            SessionEvent::Second => self.pass_second(world),
            SessionEvent::Died(player, killer) => {
                self.note_death(world, player, killer);
                self.review_seal(world);
            }
            SessionEvent::MonsterKilled(monster, _) => self.note_fall(world, monster),
            SessionEvent::Deadline => self.end(world),
            SessionEvent::StartedAgain if self.progress.is_practice => self.give_way(world),
            SessionEvent::CalledOff => {
                world.announce(self.everyone(), text!("castle-battle.called_off"));
                self.clear_away(world);
                game::call_off(world);
            }
            _ => {}
        }
    }

    fn scene(&self, world: &World) -> Option<Scene> {
        Some(self.describe(world))
    }
}
