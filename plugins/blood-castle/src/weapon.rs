//! The Archangel's weapon, which exists once in a castle and never outside one.

use devias_world::protocol::{ItemKind, ItemView, Loot, Tile};
use devias_world::{GameData, PlayerId, SessionId, World, text};

use crate::KIND;
use crate::castle::Castle;

/// The weapon of one game, once the statue has fallen.
pub(crate) struct Weapon {
    item: ItemView,
    /// The tile on which the weapon was last seen.
    tile: Tile,
    pub bearer: Option<PlayerId>,
}

impl Weapon {
    /// Drops the weapon for the player who broke the statue. The item's level says whether it is the staff, the sword
    /// or the crossbow.
    pub fn fall(
        world: &mut World,
        session: SessionId,
        item: ItemView,
        tile: Tile,
        finder: PlayerId,
    ) -> Weapon {
        world.drop_loot(world.instance_of(session), tile, Loot::Item(item), Some(finder));
        Weapon { item, tile, bearer: None }
    }

    /// Returns the item's level, which says which of the three weapons it is.
    pub fn level(&self) -> u8 {
        self.item.level
    }

    /// Finds out who has the weapon or where it lies. If it has gone, with its bearer or from lying too long, it is put
    /// back, so that the game can still be won.
    pub fn follow(&mut self, world: &mut World, session: SessionId) {
        let instance = world.instance_of(session);
        let mut members = world.members(session).into_iter().filter_map(|id| Some((id, world.player(id)?)));
        let is_it = |kind: ItemKind| kind == self.item.kind;
        let bearer = members
            .find(|(_, player)| player.belongings().all().iter().any(|placed| is_it(placed.item.state.kind)));
        let bearer = bearer.map(|(id, player)| (id, player.name(), player.tile()));
        let lying =
            world.loot_in(instance).find(|(_, loot)| matches!(loot, Loot::Item(item) if is_it(item.kind)));
        match (bearer, lying) {
            (Some((id, name, tile)), _) => {
                self.tile = tile;
                if self.bearer != Some(id) {
                    world.announce_to_members(session, text!("blood-castle.weapon_taken", name = name));
                }
            }
            (None, Some((tile, _))) => self.tile = tile,
            (None, None) => {
                world.drop_loot(instance, self.tile, Loot::Item(self.item), None);
                if self.bearer.is_some() {
                    world.announce_to_members(session, text!("blood-castle.weapon_fell"));
                }
            }
        }
        self.bearer = bearer.map(|(id, ..)| id);
    }
}

/// Takes the weapon from a player's bag. Returns false if the player had none.
pub(crate) fn take_from(world: &mut World, player: PlayerId, weapon: ItemKind) -> bool {
    let count = world.count_items(player, weapon);
    count > 0 && world.exchange(player, &[(weapon, count)], &[]).is_ok()
}

/// Takes the weapon from a player who is not in a castle. A crash, or a trade that was open at the end, can carry one
/// out.
pub(crate) fn confiscate_outside(world: &mut World, player: PlayerId) {
    let session = world.player(player).and_then(|player| world.session(player.session()?));
    if session.is_none_or(|session| session.definition().kind != KIND) {
        for (_, castle) in world.data().clone().mini_games_of::<Castle>() {
            take_from(world, player, castle.weapon);
        }
    }
}

/// Returns whether this is the weapon that a castle's players fetch. It is taken from anyone who has it elsewhere, so
/// it cannot be given.
pub fn is_castle_weapon(data: &GameData, kind: ItemKind) -> bool {
    data.mini_games_of::<Castle>().any(|(_, castle)| castle.weapon == kind)
}
