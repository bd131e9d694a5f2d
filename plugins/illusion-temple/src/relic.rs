//! The relic, which exists once in a temple. It is a lent item, so the core keeps it from ever leaving.

use devias_world::protocol::{Loot, Tile};
use devias_world::rand::seq::IndexedRandom;
use devias_world::{Moment, MonsterId, Player, PlayerId, SessionId, Text, World, text};

use crate::rules::RelicRules;

#[derive(Clone, Copy)]
enum Place {
    /// A statue will bring it at this time of the session's clock.
    Due(Moment),
    Statue(MonsterId),
    /// It was last seen in this player's bag, on this tile.
    Carried(PlayerId, Tile),
    Lying,
}

pub(crate) struct Relic {
    session: SessionId,
    place: Place,
}

fn carries(player: &Player) -> bool {
    player.belongings().lent().next().is_some()
}

impl Relic {
    /// Returns a relic whose statue is due at once.
    pub fn new(session: SessionId) -> Relic {
        Relic { session, place: Place::Due(Moment::default()) }
    }

    pub fn statue(&self) -> Option<MonsterId> {
        if let Place::Statue(statue) = self.place { Some(statue) } else { None }
    }

    /// Looks into the bags, since the relic may have changed hands within this second.
    pub fn carrier<'w>(&self, world: &'w World) -> Option<(PlayerId, &'w Player)> {
        let mut members = world.members(self.session).into_iter();
        members.find_map(|id| Some((id, world.player(id).filter(|player| carries(player))?)))
    }

    /// Finds out where the relic is, and tells the members of any change. It falls where a carrier has left the game, and
    /// goes back into a statue if it has lain for too long.
    pub fn follow(&mut self, world: &mut World, rules: &RelicRules) {
        let carrier = self.carrier(world).map(|(id, player)| (id, player.name(), player.tile()));
        let is_relic = |loot| matches!(loot, Loot::Item(item) if item.kind == rules.item.kind);
        let is_lying = world.loot_in(world.instance_of(self.session)).any(|(_, loot)| is_relic(loot));
        match (self.place, carrier) {
            (Place::Due(time), _) if time <= world.session_time(self.session) => {
                self.raise_statue(world, rules)
            }
            (Place::Due(_) | Place::Statue(_), _) => {}
            (place, Some((id, name, tile))) => {
                if !matches!(place, Place::Carried(last, _) if last == id) {
                    world.announce_to_members(self.session, text!("illusion-temple.taken", name = name));
                }
                self.place = Place::Carried(id, tile);
            }
            (Place::Carried(_, tile), None) => {
                if !is_lying {
                    world.lay_lent_item(self.session, tile, rules.item);
                }
                self.place = Place::Lying;
                world.announce_to_members(self.session, text!("illusion-temple.fallen", tile = tile));
            }
            (Place::Lying, None) if is_lying => {}
            (Place::Lying, None) => self.raise_statue(world, rules),
        }
    }

    fn raise_statue(&mut self, world: &mut World, rules: &RelicRules) {
        let Some(post) = rules.statues.choose(world.rng()) else { return };
        if let Some(statue) = world.spawn_monster(world.instance_of(self.session), post.new_monster()) {
            self.place = Place::Statue(statue);
            world.announce_to_members(self.session, text!("illusion-temple.statue"));
        }
    }

    /// Gives the relic from its statue to a player. The statue stays if the bag is full.
    pub fn take(&mut self, world: &mut World, rules: &RelicRules, player: PlayerId) -> Result<(), Text> {
        let statue = self.statue().ok_or(text!("core.not_now"))?;
        world.lend_item(player, rules.item).map_err(|_| text!("core.bag_full"))?;
        world.remove_monster(statue);
        self.place = Place::Lying;
        self.follow(world, rules);
        Ok(())
    }

    /// Lets the relic fall where this player is, if it has it.
    pub fn let_fall(&mut self, world: &mut World, rules: &RelicRules, player: PlayerId) {
        if let Some(tile) = world.player(player).filter(|player| carries(player)).map(Player::tile) {
            world.take_back_lent_items(player);
            self.place = Place::Carried(player, tile);
            self.follow(world, rules);
        }
    }

    /// Takes the relic out of play, until its next statue is due.
    pub fn put_away(&mut self, world: &mut World, rules: &RelicRules) {
        world.clear_lent_items(self.session);
        if let Some(statue) = self.statue() {
            world.remove_monster(statue);
        }
        self.place = Place::Due(world.session_time(self.session) + rules.returns_after);
    }
}
