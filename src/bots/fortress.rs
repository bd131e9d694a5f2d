//! A bot's part in a run through the fortress.

use anyhow::{Result, bail, ensure};
use devias_gaion::{GateOpens, Zone, ZoneGate};
use devias_protocol::{FortressOutcome, FortressPhase, ItemKind, Loot, MapId, MonsterKind, Tile};
use devias_world::GameData;
use devias_world::monsters::Behaviour;

use super::Bot;
use super::actions::{STUCK, patrol};

impl Bot {
    fn check_still_in(&self, map: MapId) -> Result<()> {
        let is_out = self.sight.map != map || self.sight.outcomes.contains(&FortressOutcome::Failed);
        ensure!(!is_out, "{} is out of the run: {}", self.name, self.sight.last_notice);
        Ok(())
    }

    /// Breaks the gates in their order, and kills the guards behind the first.
    pub(super) async fn clear_zone(&mut self, data: &GameData, zone: &Zone, number: usize) -> Result<()> {
        let map = self.sight.map;
        self.wait_for("the fight to begin", |sight| {
            sight.timer.is_some_and(|(phase, _)| phase != FortressPhase::Standby)
        })
        .await?;
        let middle = zone
            .gates
            .iter()
            .position(|gate| gate.opens == GateOpens::WhenCleared)
            .unwrap_or(zone.gates.len());
        for gate in &zone.gates[..middle] {
            self.break_gate(map, zone, gate).await?;
        }
        let is_guard = |kind: MonsterKind, tile: Tile| {
            zone.bounds.contains(tile)
                && data.monsters.get(kind).is_some_and(|monster| monster.behaviour == Behaviour::Monster)
        };
        // The server keeps a bot out of what lies behind the middle gate, so it would never get to a lookout there.
        let is_shut_off = |tile: Tile| {
            zone.gates[middle..].iter().filter_map(|gate| gate.closes).any(|area| area.contains(tile))
        };
        let mut lookouts = patrol(zone.bounds);
        lookouts.retain(|lookout| !is_shut_off(*lookout));
        let mut lookouts = lookouts.into_iter().cycle().peekable();
        for round in 0.. {
            if self.sight.outcomes.len() > number && self.sight.outcomes[number] != FortressOutcome::Failed {
                break;
            }
            self.check_still_in(map)?;
            ensure!(round < STUCK, "{} cannot find the last guards", self.name);
            lookouts.next_if(|lookout| lookout.distance(self.sight.tile) <= 4);
            match (self.sight.nearest_monster(is_guard), lookouts.peek()) {
                (Some(guard), _) => self.engage(guard, zone.bounds).await?,
                (None, lookout) => self.advance(lookout.copied().unwrap_or_default(), 4, zone.bounds).await?,
            }
        }
        for gate in &zone.gates[middle..] {
            self.break_gate(map, zone, gate).await?;
        }
        Ok(())
    }

    async fn break_gate(&mut self, map: MapId, zone: &Zone, gate: &ZoneGate) -> Result<()> {
        for _ in 0..STUCK {
            if !self.sight.barriers.contains(&gate.barrier) {
                return Ok(());
            }
            self.check_still_in(map)?;
            match self.sight.nearest_monster(|_, tile| tile == gate.tile) {
                Some(target) => self.engage(target, zone.bounds).await?,
                None => self.advance(gate.tile, 1, zone.bounds).await?,
            }
        }
        bail!("{} cannot break the gate at {}", self.name, gate.tile)
    }

    /// Tries for all the Zen in the zone, and for the items that `wanted` likes.
    pub(super) async fn loot(&mut self, zone: &Zone, wanted: impl Fn(ItemKind) -> bool) -> Result<()> {
        self.catch_up().await?;
        let is_wanted =
            |loot| matches!(loot, Loot::Zen(_)) || matches!(loot, Loot::Item(item) if wanted(item.kind));
        let map = self.sight.map;
        while let Some(drop) =
            self.sight.nearest_drop(|drop| is_wanted(drop.loot) && zone.bounds.contains(drop.at))
        {
            let picked = self.pick_up(drop, zone.bounds).await;
            // The time to loot may run out on the way.
            if self.sight.map != map {
                break;
            }
            picked?;
        }
        Ok(())
    }
}
