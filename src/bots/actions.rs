//! What a bot can do in the world. It knows no terrain, so it is for servers that have imported none.

use std::f64::consts::SQRT_2;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use devias_protocol::*;
use pathfinding::prelude::astar;

use super::Bot;

const STEP: Duration = Duration::from_millis(334);
const SWING: Duration = Duration::from_millis(300);
const STEPS_PER_REQUEST: usize = 12;
/// No errand takes this many requests, so a bot that gets there is stuck.
pub(super) const STUCK: usize = 2000;

pub(super) fn whole_map() -> Rect {
    Tile::default().around(u8::MAX)
}

/// Where to look when no prey is in view. Monsters stroll, and stop wherever they were last seen, so every tile is
/// within 8 of one of these.
pub(super) fn patrol(bounds: Rect) -> Vec<Tile> {
    const SPACING: usize = 16;
    let line = |from: u8, to: u8| (from..to).step_by(SPACING).chain([to]);
    let mut tiles = vec![bounds.centre()];
    for (row, y) in line(bounds.min().y, bounds.max().y).enumerate() {
        let start = tiles.len();
        tiles.extend(line(bounds.min().x, bounds.max().x).map(|x| Tile::new(x, y)));
        if row % 2 == 1 {
            tiles[start..].reverse();
        }
    }
    tiles
}

impl Bot {
    /// Chat or a command. Returns when the server has dealt with it.
    pub async fn say(&mut self, line: &str) -> Result<()> {
        self.send(ClientMessage::Chat(ChatLine::new(line))).await?;
        // The second round covers the view that follows a map change.
        self.catch_up().await?;
        self.catch_up().await
    }

    /// One walk request towards a tile, staying within `bounds`.
    pub(super) async fn advance(&mut self, goal: Tile, within: u8, bounds: Rect) -> Result<()> {
        let is_open = |tile: &Tile| {
            bounds.contains(*tile) && !self.sight.barriers.iter().any(|barrier| barrier.contains(*tile))
        };
        let onwards = |tile: &Tile| {
            let from = *tile;
            Direction::ALL
                .into_iter()
                .filter_map(move |direction| from.step(direction).filter(is_open))
                .map(|next| (next, 1))
        };
        let left = |tile: &Tile| u32::from(tile.distance(goal).saturating_sub(within));
        let from = self.sight.tile;
        let (mut path, _) = astar(&from, onwards, left, |tile| left(tile) == 0).with_context(|| {
            format!("{} finds no way from {from} to {goal} on map {}", self.name, self.sight.map.0)
        })?;
        path.truncate(STEPS_PER_REQUEST + 1);
        let steps: Vec<Direction> = path.windows(2).filter_map(|pair| pair[0].towards(pair[1])).collect();
        let time =
            steps.iter().map(|step| if step.is_diagonal() { STEP.mul_f64(SQRT_2) } else { STEP }).sum();
        self.sight.tile = path[path.len() - 1];
        self.send(ClientMessage::Walk { from, facing: steps.last().copied().unwrap_or_default(), steps })
            .await?;
        self.pause(time).await
    }

    /// Walks until the server agrees that the bot is there, or moves it to another map.
    pub async fn walk_to(&mut self, goal: Tile, within: u8, bounds: Rect) -> Result<()> {
        let map = self.sight.map;
        for _ in 0..STUCK {
            let had_arrived = self.sight.tile.distance(goal) <= within;
            self.advance(goal, within, bounds).await?;
            if had_arrived {
                self.catch_up().await?;
            }
            if self.sight.map != map || had_arrived && self.sight.tile.distance(goal) <= within {
                return Ok(());
            }
        }
        bail!("{} cannot get to {goal}", self.name)
    }

    /// One step of a fight: a blow if the monster is near, or else a walk towards it.
    pub(super) async fn engage(&mut self, target: ObjectId, bounds: Rect) -> Result<()> {
        let Some((_, tile)) = self.sight.monsters.get(&target).copied() else { return Ok(()) };
        if self.sight.tile.distance(tile) > 2 {
            return self.advance(tile, 1, bounds).await;
        }
        let facing = self.sight.tile.towards(tile).unwrap_or_default();
        self.send(ClientMessage::Walk { from: self.sight.tile, steps: Vec::new(), facing }).await?;
        self.send(ClientMessage::Hit { target, animation: 120, facing }).await?;
        self.pause(SWING).await
    }

    /// Walks over and asks for it. Someone else may be quicker, or own it.
    pub async fn pick_up(&mut self, drop: DropView, bounds: Rect) -> Result<()> {
        self.walk_to(drop.at, 2, bounds).await?;
        self.send(ClientMessage::PickUp(drop.id)).await?;
        self.catch_up().await?;
        self.sight.drops.remove(&drop.id);
        Ok(())
    }

    /// Talks to an NPC in view, and waits for its window.
    pub async fn talk_to(&mut self, kind: MonsterKind) -> Result<NpcWindow> {
        let npc = self.sight.nearest_monster(|other, _| other == kind).context("the NPC is not in view")?;
        self.send(ClientMessage::Talk(npc)).await?;
        self.expect("a window", |message| {
            if let ServerMessage::Window { window, .. } = message { Some(*window) } else { None }
        })
        .await
    }

    pub async fn move_item(&mut self, from: (Storage, Slot), to: (Storage, Slot)) -> Result<()> {
        self.send(ClientMessage::MoveItem { from, to }).await?;
        let moved = self.expect("the move", |message| match message {
            ServerMessage::ItemMoved { .. } => Some(true),
            ServerMessage::MoveRefused(_) => Some(false),
            _ => None,
        });
        ensure!(moved.await?, "{} may not move {from:?} to {to:?}", self.name);
        if from.0 == Storage::INVENTORY {
            self.sight.inventory.remove(&from.1);
        }
        Ok(())
    }

    /// Puts one of each kind into the open chaos machine, and mixes.
    pub async fn mix(&mut self, recipe: u8, ingredients: &[ItemKind]) -> Result<MixResult> {
        for (kind, cell) in ingredients.iter().zip(0..) {
            let slot =
                self.sight.slot_of(*kind).with_context(|| format!("{} lacks item {kind}", self.name))?;
            self.move_item((Storage::INVENTORY, slot), (Storage::CHAOS_MACHINE, Slot(cell))).await?;
        }
        self.send(ClientMessage::Mix { recipe, socket: 0 }).await?;
        self.expect("the mix", |message| {
            if let ServerMessage::Mixed { result, .. } = message { Some(*result) } else { None }
        })
        .await
    }

    /// Starts the MU Helper, and leaves the character hunting. The server then hangs up.
    pub async fn hunt_offline(&mut self) -> Result<()> {
        self.send(ClientMessage::Helper(HelperRequest::Start)).await?;
        self.send(ClientMessage::Chat(ChatLine::new("/offlevel"))).await?;
        self.expect("an offline hunt", |message| matches!(message, ServerMessage::LoggedOut(_)).then_some(()))
            .await
    }
}
