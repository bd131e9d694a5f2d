//! One moment of a running game on its map, as those who watch it are shown it.

use devias_protocol::{MapId, Name, ObjectId, Rect, Tile};

use super::ids::SessionId;
use super::texts::Text;
use crate::text;

/// One moment of a running game on its map. Get one from [`World::live_map`](crate::World::live_map).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LiveMap {
    /// The session that is shown.
    pub session: SessionId,
    /// The game's name.
    pub title: Text,
    /// What is happening, in a few words.
    pub status: Text,
    /// Values to show above the map, each after its label.
    pub figures: Vec<(Text, Text)>,
    /// The map whose terrain is drawn.
    pub map: MapId,
    /// The part of the map that is shown.
    pub area: Rect,
    /// Where the game has ground. Everything else is wall, with or without terrain.
    pub grounds: Vec<Rect>,
    /// The parts that players cannot enter yet.
    pub fenced: Vec<Rect>,
    /// The places that the game has shut or opened, such as gates and bridges.
    pub barriers: Vec<Passage>,
    /// The ways out of the area.
    pub exits: Vec<Passage>,
    /// The members who can be seen, in the order in which they came in.
    pub party: Vec<Member>,
    /// The monsters, structures and NPCs in the area. Bosses come first, and then gates.
    pub pieces: Vec<Piece>,
}

/// A place on a [`LiveMap`] that is open or shut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Passage {
    /// Where it is.
    pub area: Rect,
    /// Whether players can go through.
    pub is_open: bool,
}

/// The life that someone on a [`LiveMap`] has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Life {
    /// What is left.
    pub left: u32,
    /// What it is when it is full.
    pub full: u32,
}

impl Life {
    /// Returns what is left, from 0 to 100. It is 0 only if nothing is left.
    pub fn percent(self) -> u64 {
        (u64::from(self.left) * 100).div_ceil(self.full.max(1).into()).min(100)
    }
}

/// A player on a [`LiveMap`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// The character's name.
    pub name: Name,
    /// The character's level and class.
    pub note: Text,
    /// Where it stands, or `None` if that is outside the area that is shown.
    pub tile: Option<Tile>,
    /// Its life.
    pub life: Life,
}

/// What a monster is in a game, which decides how a [`LiveMap`] draws it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mark {
    /// A monster that is drawn large, with its name and a bar for its life.
    Boss,
    /// Something that must be broken to go on. It has a bar for its life.
    Gate,
    /// An ordinary monster.
    Foe,
    /// Something that stands still and does not fight, such as a statue.
    Structure,
    /// A trap that players can see.
    Trap,
    /// An NPC.
    Npc,
}

/// A monster, a structure or an NPC on a [`LiveMap`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// An id that stays the same from one moment to the next.
    pub object: ObjectId,
    /// What it is in the game.
    pub mark: Mark,
    /// Its name.
    pub name: Text,
    /// Where it stands.
    pub tile: Tile,
    /// Its life.
    pub life: Life,
    /// Whether it cannot be hurt now.
    pub is_immune: bool,
    /// Whether it is after someone.
    pub is_fighting: bool,
}

impl LiveMap {
    /// Returns what a game client is told in place of the map.
    pub(crate) fn summary(&self) -> Vec<Text> {
        let life_of = |name: &Text, life: Life| text!("watch.life", name = name, percent = life.percent());
        let mut lines = vec![self.title.clone(), self.status.clone()];
        lines.extend(self.figures.iter().map(|(label, value)| Text::join([label, value], " ")));
        let bosses = self.pieces.iter().filter(|piece| piece.mark == Mark::Boss);
        lines.extend(bosses.map(|boss| life_of(&boss.name, boss.life)));
        lines.extend(self.party.iter().map(|member| life_of(&member.name.as_str().into(), member.life)));
        lines
    }
}
