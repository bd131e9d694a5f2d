//! Where something stands, and where it is going.

use std::cmp::Ordering;

use devias_protocol::{Direction, ObjectId, Tile};
use slotmap::Key;
use smallvec::SmallVec;

use crate::kernel::{DropId, InstanceId, Moment, MonsterId, PlayerId};

/// Anything that stands on a tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entity {
    Player(PlayerId),
    Monster(MonsterId),
    Drop(DropId),
}

impl Ord for Entity {
    fn cmp(&self, other: &Entity) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Entity {
    fn partial_cmp(&self, other: &Entity) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Entity {
    /// Its kind and its id as one number. Views are sorted and searched all the time, and this compares without a branch.
    fn rank(self) -> u128 {
        let (kind, id) = match self {
            Entity::Player(id) => (0, id.data()),
            Entity::Monster(id) => (1, id.data()),
            Entity::Drop(id) => (2, id.data()),
        };
        kind << 64 | u128::from(id.as_ffi().rotate_left(32))
    }

    /// Returns the player's id, or `None` if the entity is not a player.
    pub fn player(self) -> Option<PlayerId> {
        if let Entity::Player(id) = self { Some(id) } else { None }
    }
}

/// Tiles in walking order, the starting one first.
pub(crate) type Path = SmallVec<[Tile; 16]>;

/// Where an entity is, where it is going, and who sees it.
#[derive(Debug)]
pub(crate) struct Body {
    /// The id by which clients know the entity.
    pub object: ObjectId,
    pub instance: InstanceId,
    pub tile: Tile,
    pub facing: Direction,
    /// The players who see the entity. It stays empty for a drop, which is seen by every view that covers its tile.
    pub observers: Vec<PlayerId>,
    /// The last walk, kept after it ends because a client may still be on its way.
    pub(crate) path: Path,
    /// The index of `tile` in `path`.
    pub(crate) walked: usize,
    /// When the next step is due. It is `Moment::NEVER` while the entity stands still.
    pub(crate) next_step: Moment,
    /// Whether it is in the instance's grid, and so can come into view.
    pub(crate) placed: bool,
}

impl Body {
    /// A client may be this many steps further along its path than the server has it.
    const CLIENT_LEAD: usize = 2;

    /// Creates a body that stands still and is not yet in its instance's grid.
    pub fn new(object: ObjectId, instance: InstanceId, tile: Tile, facing: Direction) -> Body {
        Body {
            object,
            instance,
            tile,
            facing,
            observers: Vec::new(),
            path: Path::new(),
            walked: 0,
            next_step: Moment::NEVER,
            placed: false,
        }
    }

    /// Returns the tile at which the body's walk ends, or its own tile if it is not walking.
    pub fn heading(&self) -> Tile {
        self.path.last().copied().unwrap_or(self.tile)
    }

    /// Ends the walk on the present tile.
    pub fn stop(&mut self) {
        self.path.clear();
        self.walked = 0;
        self.next_step = Moment::NEVER;
    }

    /// Returns the distance to a tile from the nearest place where this body's own client may have it.
    pub fn reach_to(&self, tile: Tile) -> u8 {
        self.likely_tiles().map(|own| own.distance(tile)).min().unwrap_or(u8::MAX)
    }

    /// Returns the tiles on which the body's own client may have it: the present one, and the next few of its path.
    pub fn likely_tiles(&self) -> impl Iterator<Item = Tile> {
        let ahead = self.path.iter().skip(self.walked + 1).take(Self::CLIENT_LEAD);
        std::iter::once(self.tile).chain(ahead.copied())
    }
}
