//! The portal that a thrown Lost Map opens.
//!
//! The map is held until someone passes, and is spent in the step of that passage. So a crash or an unused portal gives it
//! back, and nobody both gets in and keeps it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use devias_world::items::{HeldItem, Throw};
use devias_world::mini_games::{EntryRefusal, MiniGameDefinition};
use devias_world::monsters::NewMonster;
use devias_world::protocol::{Direction, Tile};
use devias_world::seed::Record;
use devias_world::{InstanceId, MonsterId, PlayerId, Text, World, text};

use crate::depth::Depth;

const SECOND: Duration = Duration::from_secs(1);

/// `[portal]` of `kalima.toml`.
#[derive(Clone, Copy)]
pub(crate) struct PortalRules {
    rises_for: Duration,
    lasts: Duration,
    passages: u8,
    range: u8,
}

impl PortalRules {
    pub fn read(record: &Record) -> PortalRules {
        let rules = PortalRules {
            rises_for: record.interval("rises_for"),
            lasts: record.time("lasts"),
            passages: record.get_as("passages", 1..=u8::MAX),
            range: record.get_as("range", 1..=10u8),
        };
        let is_usable = rules.rises_for + SECOND <= rules.lasts;
        record.require(is_usable, "lasts", "the portal would close before it has risen", "raise it");
        rules
    }
}

/// The players who have a portal open, each with that portal and its Lost Map.
#[derive(Default)]
pub(crate) struct Throwers(RefCell<BTreeMap<PlayerId, (MonsterId, HeldItem)>>);

fn portal_of(world: &World, thrower: PlayerId) -> Option<MonsterId> {
    world.memory::<Throwers>()?.0.borrow().get(&thrower).map(|(npc, _)| *npc)
}

/// Closes a player's portal, if it has one. The Lost Map comes back unless someone has passed.
pub(crate) fn close(world: &mut World, thrower: PlayerId) {
    let open = world.memory::<Throwers>().and_then(|throwers| throwers.0.borrow_mut().remove(&thrower));
    if let Some((npc, lost_map)) = open {
        world.remove_monster(npc);
        world.return_held_item(lost_map);
    }
}

struct Portal {
    game: Arc<MiniGameDefinition>,
    rules: PortalRules,
    thrower: PlayerId,
    npc: MonsterId,
    lost_map: HeldItem,
    age: Duration,
    passages: u8,
    /// Those who have been told why they cannot pass, so that they are not told every second.
    refused: BTreeSet<PlayerId>,
}

/// Opens a portal where a Lost Map lands. Fails, and leaves the map in the bag, if its thrower could not use the portal.
pub(crate) fn open(
    world: &mut World,
    throw: Throw,
    game: Arc<MiniGameDefinition>,
    rules: PortalRules,
) -> Result<(), Text> {
    let thrower = throw.player;
    let (player, depth) = world.player(thrower).zip(game.rules::<Depth>()).ok_or(text!("core.not_now"))?;
    let instance = player.instance();
    if world.is_in_safe_zone(thrower) || !is_open_country(world, instance) {
        return Err(text!("kalima.not_here"));
    }
    if portal_of(world, thrower).is_some() {
        return Err(text!("kalima.one_portal"));
    }
    if !world.is_open(&game) {
        return Err(EntryRefusal::Closed(world.opens_in(&game)).into());
    }
    check_passenger(world, thrower, depth)?;

    let name = player.name();
    let mut new = NewMonster::new(depth.portal, throw.at, Direction::default());
    new.summoner = Some(name);
    let lost_map = world.hold_thrown_item(throw, text!("kalima.unused", item = throw.item.state.kind))?;
    let Some(npc) = world.spawn_monster(instance, new) else {
        world.return_held_item(lost_map);
        return Err(text!("core.not_now"));
    };
    if let Some(throwers) = world.memory::<Throwers>() {
        throwers.0.borrow_mut().insert(thrower, (npc, lost_map));
    }
    for member in world.party_of(thrower) {
        let map = depth.arrival.map;
        world.tell(member, text!("kalima.opened", name = name, map = map, time = rules.lasts));
    }
    let refused = BTreeSet::new();
    let portal = Portal { game, rules, thrower, npc, lost_map, age: Duration::ZERO, passages: 0, refused };
    world.after(SECOND, move |world| portal.pass_second(world));
    Ok(())
}

/// Returns whether an instance is an ordinary map other than Kalima.
fn is_open_country(world: &World, instance: InstanceId) -> bool {
    let data = world.data();
    world.map_of(instance).and_then(|map| data.maps.get(map)).is_some_and(|map| {
        let is_kalima = data.mini_games_of::<Depth>().any(|(_, depth)| depth.arrival.map == map.id);
        !map.event_only && !is_kalima && world.standing_instance(map.id) == Some(instance)
    })
}

fn check_passenger(world: &World, id: PlayerId, depth: &Depth) -> Result<(), Text> {
    let player = world.player(id).ok_or(text!("core.not_now"))?;
    let level = depth.level_for(player, world.data());
    if player.session().is_some() {
        return Err(EntryRefusal::AlreadyPlaying.into());
    }
    if player.level() < level {
        return Err(EntryRefusal::LevelTooLow(level).into());
    }
    world.check_travel(id, depth.arrival.map)
}

impl Portal {
    fn pass_second(mut self, world: &mut World) {
        if portal_of(world, self.thrower) != Some(self.npc) {
            return;
        }
        let place = world.monster(self.npc).map(|npc| (npc.instance(), npc.tile()));
        let Some((instance, tile)) = place.filter(|_| world.is_open(&self.game)) else {
            return close(world, self.thrower);
        };
        let party = world.party_of(self.thrower);
        // Players who wait for the database see nothing, so the portal waits with them.
        if !party.iter().any(|member| world.is_waiting_for_store(*member)) {
            self.age += SECOND;
            for member in party {
                if self.is_taking(world, member, instance, tile) {
                    self.take(world, member);
                }
            }
        }
        if self.age >= self.rules.lasts || self.passages >= self.rules.passages {
            return close(world, self.thrower);
        }
        world.after(SECOND, move |world| self.pass_second(world));
    }

    fn is_taking(&self, world: &World, id: PlayerId, instance: InstanceId, tile: Tile) -> bool {
        let is_ready = self.age >= self.rules.rises_for && self.passages < self.rules.passages;
        let player = world.player(id).filter(|it| it.can_act() && !it.is_away() && it.instance() == instance);
        is_ready && player.is_some_and(|player| player.tile().distance(tile) <= self.rules.range)
    }

    fn take(&mut self, world: &mut World, id: PlayerId) {
        let Some(depth) = self.game.rules::<Depth>() else { return };
        let map = depth.arrival.map;
        let passed = check_passenger(world, id, depth).and_then(|()| {
            let kalima = world.standing_instance(map).unwrap_or_default();
            let tile = world.random_walkable(kalima, depth.arrival.area);
            world.travel(id, map, tile.unwrap_or(depth.arrival.area.centre()))
        });
        match passed {
            Ok(()) => {
                self.passages += 1;
                world.spend_held_item(self.lost_map);
                // A crash must not put a later passenger back in front of a portal that is gone.
                world.confirm_when_saved();
                world.tell(id, text!("kalima.way_out"));
            }
            Err(reason) if self.refused.insert(id) => world.tell(id, reason),
            Err(_) => {}
        }
    }
}
