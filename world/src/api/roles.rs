//! What a game gives its players for a while: looks, a party, and items that are only lent.

use devias_protocol::{BuffId, ItemView, MonsterKind, ServerMessage, Tile};

use crate::actors::BagError;
use crate::features::ground;
use crate::games;
use crate::kernel::{PlayerId, SessionId};
use crate::plugins::World;
use crate::seed::Chance;
use crate::space::Entity;

/// # Players' roles in a game
impl World {
    /// Makes a player look like a monster, whatever ring it wears, or with `None` like itself again. A disguise outlasts
    /// death, and ends when the player leaves its map.
    pub fn set_disguise(&mut self, id: PlayerId, disguise: Option<MonsterKind>) {
        self.cx.set_disguise(id, disguise);
    }

    /// Shows or hides one of the client's effects on a player, for itself and for all who see it now or later. It is
    /// only a picture. Unlike a [buff](Self::give_buff) it outlasts death, and ends when the player leaves its map.
    /// A player shows at most 16 at once, and further ones are ignored.
    pub fn set_player_effect(&mut self, id: PlayerId, effect: BuffId, on: bool) {
        self.cx.set_player_effect(id, effect, on);
    }

    /// Sends a message to a player and to all who see it. It does nothing if the player has left.
    pub fn show_at_player(&mut self, id: PlayerId, message: ServerMessage) {
        if self.cx.players.get(id).is_some() {
            self.cx.show_all(Entity::Player(id), message);
        }
    }

    /// Takes this share of the shield (SD) that a player has left, and returns how much that was.
    pub fn drain_shield(&mut self, id: PlayerId, share: Chance) -> u32 {
        self.cx.drain_shield(id, share.value())
    }

    /// Makes a party of up to five members that have entered a session, with the first as its leader. One member by
    /// itself is left without a party. Nobody can join or leave by asking.
    ///
    /// Each keeps its seat in its own party, and returns to it on leaving the session.
    pub fn form_party(&mut self, session: SessionId, members: &[PlayerId]) {
        games::form_party(&mut self.cx, session, members);
    }

    /// Puts an item into the bag of a player who has entered a session, for that session alone, such as a flag.
    ///
    /// A lent item is never saved or booked, and vanishes when its carrier leaves the session. It can be moved within the
    /// bag, and thrown down for any member to pick up. It cannot be worn, used, repaired, sold, stored, traded or mixed, and its
    /// carrier cannot use the Teleport skill. Find it with [`Belongings::lent`](crate::items::Belongings::lent), since
    /// nothing that counts or takes items sees it.
    ///
    /// Fails if the bag has no room, or with `NoSuchPlayer` if the player is in no session.
    pub fn lend_item(&mut self, id: PlayerId, item: ItemView) -> Result<(), BagError> {
        self.cx.lend_item(id, item)
    }

    /// Lays a [lent](Self::lend_item) item on a session's venue, for any member to pick up. It fades as other loot does.
    pub fn lay_lent_item(&mut self, session: SessionId, near: Tile, item: ItemView) {
        games::lay_lent_item(&mut self.cx, session, near, item);
    }

    /// Takes all [lent](Self::lend_item) items out of one player's bag.
    pub fn take_back_lent_items(&mut self, id: PlayerId) {
        self.cx.take_back_lent_items(id);
    }

    /// Takes all that a session has [lent](Self::lend_item) out of its members' bags and off the ground.
    pub fn clear_lent_items(&mut self, session: SessionId) {
        games::clear_lent_items(&mut self.cx, session);
    }

    /// Delivers now all that is [reserved](Self::drop_reserved) for a player on the ground of its map, such as the items
    /// of a [reward](Self::reward).
    pub fn collect_reserved(&mut self, id: PlayerId) {
        ground::collect_reserved(&mut self.cx, id);
    }
}
