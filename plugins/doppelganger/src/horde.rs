//! The monsters of one fight: who comes when, and how far they have got.

use std::sync::Arc;
use std::time::Duration;

use devias_world::monsters::{March, NewMonster, Temper};
use devias_world::protocol::{
    BuffId, Cast, Casting, Countdown, Direction, Doppelganger, GaugePosition, MonsterKind, ServerMessage,
    SkillId, Tile,
};
use devias_world::rand::RngExt;
use devias_world::rand::seq::IndexedRandom;
use devias_world::{Moment, MonsterId, SessionId, World, text};

use crate::scaling::Strength;
use crate::trial::Trial;

/// This and the next two constants are the client's numbers for visual effects.
const SELF_DESTRUCTION: SkillId = SkillId(239);
const FLASH_AT_CIRCLE: BuffId = BuffId(105);
const SWEEP: u16 = 50;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Marcher,
    Bomb,
    Slaughterer,
}

enum IceWalkers {
    ToCome,
    Present { monsters: Vec<MonsterId>, position: GaugePosition, leave: Moment, were_warned: bool },
    Killed,
    Escaped,
}

/// The monsters of one fight, and how far its timeline has come.
pub(crate) struct Horde {
    trial: Arc<Trial>,
    session: SessionId,
    began: Moment,
    /// The number of members at the start of the fight.
    pub players: u8,
    /// The highest level among the members at the start of the fight.
    pub level: u16,
    strength: Strength,
    /// How much of the timeline has been played.
    played: Duration,
    marching: Vec<(MonsterId, Role)>,
    /// Slaughterers that got through, with the life that they had left.
    returning: Vec<(MonsterKind, u32)>,
    /// The monsters that have reached the circle. They stay for one second, to show their flash.
    vanishing: Vec<MonsterId>,
    ice_walkers: IceWalkers,
    /// How many monsters have reached the circle.
    pub through: u8,
}

impl Horde {
    /// Begins a fight, with monsters whose strength suits the session's present members.
    pub fn new(trial: Arc<Trial>, world: &World, session: SessionId) -> Horde {
        let levels: Vec<_> = world
            .members(session)
            .into_iter()
            .filter_map(|id| Some(world.player(id)?.total_level()))
            .collect();
        let players = levels.len() as u8;
        let level = levels.into_iter().max().unwrap_or(1);
        let strength = trial.tables.scaling.against(level, players);
        let began = world.now();
        let ice_walkers = IceWalkers::ToCome;
        Horde {
            trial,
            session,
            began,
            players,
            level,
            strength,
            played: Duration::default(),
            marching: Vec::default(),
            returning: Vec::default(),
            vanishing: Vec::default(),
            ice_walkers,
            through: 0,
        }
    }

    /// Describes a monster that does not march, with figures that are scaled to the party.
    pub fn monster(&self, world: &World, kind: MonsterKind, tile: Tile) -> NewMonster {
        let mut new = NewMonster::new(kind, tile, Direction::new(1));
        new.figures = world
            .data_of(self.session)
            .monsters
            .get(kind)
            .map(|definition| self.strength.apply(definition.figures));
        new
    }

    /// Spawns everything that has become due since the last call, and lets each marching monster act.
    pub fn advance(&mut self, world: &mut World) {
        let trial = self.trial.clone();
        let now = world.now() - self.began;
        let before = std::mem::replace(&mut self.played, now);
        self.tend_ice_walkers(world);
        let number = |time: Duration| (time.as_millis() / trial.groups.every.as_millis()) as u32;
        for group in number(before) + 1..=number(now) {
            self.send_group(world, trial.groups.every * group);
        }
        for slaughterer in trial.slaughterers.iter().filter(|it| before < it.at && it.at <= now) {
            self.send(world, slaughterer.monster, Role::Slaughterer, Temper::Passive, None);
            if let Some(kind) = slaughterer.escort {
                self.send(world, kind, Role::Marcher, Temper::Hostile, None);
            }
        }
        for id in self.vanishing.drain(..) {
            world.remove_monster(id);
        }
        for (id, role) in self.marching.clone() {
            self.act(world, id, role);
        }
    }

    fn send_group(&mut self, world: &mut World, due: Duration) {
        let groups = &self.trial.clone().groups;
        for _ in 0..usize::from(self.players) + groups.grow_at.iter().filter(|time| **time <= due).count() {
            let Some(kind) = groups.monsters.choose(world.rng()).copied() else { return };
            let is_hostile = kind == groups.bomb || groups.hostile_chance.happens(world.rng());
            let role = if kind == groups.bomb { Role::Bomb } else { Role::Marcher };
            self.send(world, kind, role, if is_hostile { Temper::Hostile } else { Temper::Provoked }, None);
        }
        for (kind, health) in std::mem::take(&mut self.returning) {
            self.send(world, kind, Role::Slaughterer, Temper::Passive, Some(health));
        }
    }

    fn send(
        &mut self,
        world: &mut World,
        kind: MonsterKind,
        role: Role,
        temper: Temper,
        health: Option<u32>,
    ) {
        let trial = &self.trial;
        let instance = world.instance_of(self.session);
        let start = trial.corridor.waypoints[0];
        let tile = world.random_walkable(instance, start.around(1)).unwrap_or(start);
        let mut new = self.monster(world, kind, tile);
        if matches!(self.ice_walkers, IceWalkers::Escaped) {
            let strength = self.strength.times(trial.ice_walkers.penalty);
            new.figures = world
                .data_of(self.session)
                .monsters
                .get(kind)
                .map(|definition| strength.apply(definition.figures));
        }
        new.temper = temper;
        new.health = health;
        new.march = Some(March::new(trial.corridor.waypoints.clone(), trial.groups.step_time));
        self.marching.extend(world.spawn_monster(instance, new).map(|id| (id, role)));
    }

    fn act(&mut self, world: &mut World, id: MonsterId, role: Role) {
        let Some(monster) = world.monster(id).filter(|monster| monster.is_alive()) else { return };
        let kind = monster.kind();
        let object = monster.object();
        let tile = monster.tile();
        let health = monster.health();
        let reach = self.trial.groups.reach;
        let near = world
            .players_in_reach(id, reach)
            .first()
            .and_then(|player| Some(world.player(*player)?.object()));
        match (role, near) {
            _ if self.trial.corridor.position(tile) == GaugePosition::CIRCLE => {
                self.forget(id);
                self.through = self.through.saturating_add(1);
                self.returning.extend((role == Role::Slaughterer).then_some((kind, health)));
                self.vanishing.push(id);
                world.set_immune(id, true);
                world
                    .show_at_monster(id, ServerMessage::Buff { id: object, buff: FLASH_AT_CIRCLE, on: true });
            }
            (Role::Bomb, Some(target)) => {
                let blast = Cast {
                    skill: SELF_DESTRUCTION,
                    caster: object,
                    target,
                    casting: Casting::Targeted,
                    took_effect: true,
                };
                world.show_at_monster(id, ServerMessage::Cast(blast));
                world.strike_around(id, reach);
                world.destroy_monster(id);
                self.forget(id);
            }
            (Role::Slaughterer, Some(target)) => {
                world.show_at_monster(
                    id,
                    ServerMessage::SpecialAttack { animation: SWEEP, attacker: object, target },
                );
                for victim in world.strike_around(id, reach) {
                    world.knock_back(victim, tile, reach);
                }
            }
            _ => {}
        }
    }

    /// Takes a monster off the list of marchers, and returns whether it was a Slaughterer.
    pub fn forget(&mut self, id: MonsterId) -> bool {
        self.marching.extract_if(.., |(other, _)| *other == id).any(|(_, role)| role == Role::Slaughterer)
    }

    /// Returns the position of the leading monster, or the start if none is marching.
    pub fn front(&self, world: &World) -> GaugePosition {
        let tiles = self.marching.iter().filter_map(|(id, _)| Some(world.monster(*id)?.tile()));
        tiles.map(|tile| self.trial.corridor.position(tile)).max().unwrap_or_default()
    }

    /// Returns the position of the Ice Walkers, or `None` unless they are on the map.
    pub fn ice_walkers_at(&self) -> Option<GaugePosition> {
        if let IceWalkers::Present { position, .. } = self.ice_walkers { Some(position) } else { None }
    }

    fn tend_ice_walkers(&mut self, world: &mut World) {
        let rules = &self.trial.clone().ice_walkers;
        let session = self.session;
        let is_alive = |id: &MonsterId| world.monster(*id).is_some_and(|monster| monster.is_alive());
        let news = match &mut self.ice_walkers {
            IceWalkers::ToCome if self.played >= rules.at => {
                let position = GaugePosition(world.rng().random_range(rules.positions.clone()) as u8);
                let monsters =
                    (0..self.players).filter_map(|_| self.place_ice_walker(world, position)).collect();
                let leave = world.now() + rules.stay;
                self.ice_walkers = IceWalkers::Present { monsters, position, leave, were_warned: false };
                text!("doppelganger.ice_walkers_come", time = rules.stay)
            }
            IceWalkers::Present { monsters, .. } if !monsters.iter().any(is_alive) => {
                self.ice_walkers = IceWalkers::Killed;
                world.send_to_members(session, ServerMessage::Countdown(Countdown::Cleared));
                text!("doppelganger.ice_walkers_killed")
            }
            IceWalkers::Present { monsters, leave, .. } if *leave <= world.now() => {
                for id in monsters.iter() {
                    world.remove_monster(*id);
                }
                self.ice_walkers = IceWalkers::Escaped;
                text!("doppelganger.ice_walkers_escaped")
            }
            IceWalkers::Present { leave, were_warned: warned @ false, .. }
                if *leave - world.now() <= Countdown::LENGTH =>
            {
                *warned = true;
                return world.send_to_members(session, ServerMessage::Countdown(Countdown::IceWalkerLeaves));
            }
            _ => return,
        };
        world.send_to_members(
            session,
            ServerMessage::Doppelganger(Doppelganger::IceWalker(self.ice_walkers_at())),
        );
        world.announce_to_members(session, news);
    }

    fn place_ice_walker(&self, world: &mut World, position: GaugePosition) -> Option<MonsterId> {
        let instance = world.instance_of(self.session);
        let tile = world.random_walkable(instance, self.trial.corridor.area(position))?;
        let mut new = self.monster(world, self.trial.ice_walkers.monster, tile);
        new.temper = Temper::Rooted;
        world.spawn_monster(instance, new)
    }
}
