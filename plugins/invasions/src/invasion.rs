//! One running invasion, from its announcement to its end.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_world::mini_games::{MiniGame, SessionEvent};
use devias_world::monsters::NewMonster;
use devias_world::protocol::{Direction, MapId};
use devias_world::rand::RngExt;
use devias_world::rand::seq::IndexedRandom;
use devias_world::{GameData, Moment, MonsterId, PlayerId, SessionId, Text, Topic, World, text};

use crate::ground::{Grounds, is_wild};
use crate::progress::{Front, Progress, left_by_map};
use crate::rules::Rules;
use crate::sky;

pub(crate) struct Invasion {
    rules: Arc<Rules>,
    session: SessionId,
    game_id: String,
    name: String,
    /// One for each of the rules' groups, in their order.
    fronts: Vec<Front>,
    /// The living invaders, each with the index of its group.
    invaders: BTreeMap<MonsterId, usize>,
    /// When the monsters appear that have been announced.
    arrival: Option<Moment>,
    /// Whether the monsters only return after a restart, so that their arrival is no news outside the game.
    is_resuming: bool,
    /// The data that was in force when the invaders were last placed.
    data: Arc<GameData>,
}

impl Invasion {
    pub fn start(rules: Arc<Rules>, world: &mut World, session: SessionId) -> Invasion {
        let game = world.session(session).map(|session| session.definition().clone());
        let game_id = game.as_ref().map(|game| game.id.clone()).unwrap_or_default();
        let mut saved = Vec::new();
        if world.has_resumed(session) {
            saved = Progress::of(world).0.get(&game_id).cloned().unwrap_or_default();
        }
        let mut invasion = Invasion {
            fronts: draw_fronts(&rules, world, saved),
            rules,
            session,
            game_id,
            name: game.map(|game| game.name.clone()).unwrap_or_default(),
            invaders: BTreeMap::new(),
            arrival: None,
            is_resuming: world.has_resumed(session),
            data: world.data().clone(),
        };
        invasion.announce(world);
        invasion
    }

    /// Tells everyone where the monsters will appear, and sets the time for that.
    fn announce(&mut self, world: &mut World) {
        self.save(world);
        let maps: Vec<MapId> = left_by_map(&self.fronts).into_keys().collect();
        world.announce_to_all(text!(
            "invasions.begun",
            game = Text::phrase(&self.name),
            maps = Text::join(maps, ", ")
        ));
        self.arrival = Some(world.now() + self.rules.warning);
    }

    fn save(&self, world: &mut World) {
        let before = Progress::of(world);
        Progress::change(world, |progress| _ = progress.0.insert(self.game_id.clone(), self.fronts.clone()));
        sky::update(world, &before, &self.fronts);
    }

    /// Spawns as many of each group as are neither alive nor killed. The invasion ends if there is nobody to fight.
    fn bring_in_missing(&mut self, world: &mut World) {
        self.invaders.retain(|id, _| world.monster(*id).is_some());
        let data = world.data().clone();
        let mut grounds = Grounds::new(&data);
        for (index, group) in self.rules.groups.iter().enumerate() {
            let front = self.fronts[index];
            let alive = self.invaders.values().filter(|own| **own == index).count();
            let missing = usize::from(front.left()).saturating_sub(alive);
            if missing == 0 {
                continue;
            }
            let tiles = grounds.tiles(front.map, group.area);
            let instance = world.standing_instance(front.map);
            for _ in 0..missing {
                let place = instance.zip(tiles.choose(world.rng()).copied());
                let spawned = place.and_then(|(instance, tile)| {
                    let mut new = NewMonster::new(front.monster, tile, Direction::new(world.rng().random()));
                    new.session = Some(self.session);
                    world.spawn_monster(instance, new)
                });
                match spawned {
                    Some(id) => _ = self.invaders.insert(id, index),
                    // Its map or its kind is gone, or it has no ground. Nobody should wait for it.
                    None => self.fronts[index].count -= 1,
                }
            }
        }
        self.data = data;
        self.save(world);
        if self.invaders.is_empty() {
            self.end(world, text!("invasions.over", game = Text::phrase(&self.name)));
        }
    }

    /// Publishes where the bosses are. All channels have this start, so only the first one's news is passed on.
    fn publish_bosses(&self, world: &mut World) {
        for (index, (front, group)) in self.fronts.iter().zip(&self.rules.groups).enumerate() {
            if group.is_boss && front.left() > 0 {
                let game = Text::phrase(&self.name);
                let news = text!("invasions.arrived", game = game, monster = front.monster, map = front.map);
                world.publish_once(Topic::Bosses, &format!("invasions/{}/{index}", self.game_id), news);
            }
        }
    }

    /// Places anew the invaders that a reload's terrain has put into a wall or a town.
    fn follow_reload(&mut self, world: &mut World) {
        for (id, index) in &self.invaders {
            let map = world.data().maps.get(self.fronts[*index].map);
            if world.monster(*id).zip(map).is_some_and(|(monster, map)| !is_wild(map, monster.tile())) {
                world.remove_monster(*id);
            }
        }
        self.bring_in_missing(world);
    }

    fn note_kill(&mut self, world: &mut World, monster: MonsterId, killer: PlayerId) {
        let Some(index) = self.invaders.remove(&monster) else { return };
        self.fronts[index].killed += 1;
        let front = self.fronts[index];
        let is_last = self.fronts.iter().all(|front| front.left() == 0);
        let name = world.player(killer).map(|player| player.name());
        if let Some(name) = name.filter(|_| is_last || self.rules.groups[index].is_boss) {
            let news = text!("invasions.killed", name = name, monster = front.monster, map = front.map);
            world.announce_to_all(news.clone());
            world.publish(Topic::Bosses, news);
        }
        if is_last {
            self.end(world, text!("invasions.defeated", game = Text::phrase(&self.name)));
        } else {
            self.save(world);
        }
    }

    /// Ends the session, which takes the living invaders away.
    fn end(&self, world: &mut World, news: Text) {
        let before = Progress::of(world);
        Progress::change(world, |progress| _ = progress.0.remove(&self.game_id));
        sky::update(world, &before, &self.fronts);
        world.announce_to_all(news);
        world.end_session(self.session);
    }
}

/// Draws the map of each group. A group that is among the `saved` fronts keeps its map and its dead instead.
fn draw_fronts(rules: &Rules, world: &mut World, mut saved: Vec<Front>) -> Vec<Front> {
    let mut shared_map = None;
    let mut fronts = Vec::new();
    for group in &rules.groups {
        // The data may have been edited while the server was down, so the groups need not be the same.
        let place = saved.iter().position(|front| front.monster == group.monster);
        let earlier = place.map(|place| saved.remove(place));
        let maps = rules.maps_for(group);
        let kept = earlier.map(|front| front.map).filter(|map| maps.contains(map));
        let drawn = kept.or_else(|| maps.choose(world.rng()).copied()).unwrap_or_default();
        fronts.push(Front {
            monster: group.monster,
            map: if group.own_maps.is_empty() { *shared_map.get_or_insert(drawn) } else { drawn },
            count: group.count,
            killed: earlier.map_or(0, |front| front.killed),
            dragons: group.dragons,
        });
    }
    fronts
}

impl MiniGame for Invasion {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            SessionEvent::Second => match self.arrival {
                Some(arrival) if arrival <= world.now() => {
                    self.arrival = None;
                    self.bring_in_missing(world);
                    if !self.is_resuming {
                        self.publish_bosses(world);
                    }
                }
                None if !Arc::ptr_eq(&self.data, world.data()) => self.follow_reload(world),
                _ => {}
            },
            SessionEvent::MonsterKilled(monster, killer) => self.note_kill(world, monster, killer),
            // The dead return, and the living stay, so that nobody loses a fight that is under way.
            SessionEvent::StartedAgain => {
                for (front, group) in self.fronts.iter_mut().zip(&self.rules.groups) {
                    front.count = group.count;
                    front.killed = 0;
                }
                self.is_resuming = false;
                self.announce(world);
            }
            SessionEvent::Deadline | SessionEvent::CalledOff => {
                self.end(world, text!("invasions.over", game = Text::phrase(&self.name)));
            }
            _ => {}
        }
    }
}
