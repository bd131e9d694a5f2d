//! What those who watch a run are shown of it.

use devias_world::watching::{Mark, Passage, Scene};
use devias_world::{Text, ToText, World, text};

use super::{Duty, Phase, Run};

impl Run {
    /// Describes the furthest zone that anyone has reached.
    pub(super) fn describe(&self, world: &World) -> Scene {
        let zone = &self.day.layout.zones[self.zone];
        let phase = match self.phase {
            Phase::Standby => text!("gaion.watch_standby"),
            Phase::Fight => text!("gaion.watch_fight"),
            Phase::Cleared => text!("gaion.watch_cleared"),
            Phase::PortalOpen => text!("gaion.watch_portal"),
            Phase::Won => text!("gaion.watch_won", boss = self.day.boss),
        };
        let mut scene = Scene::default();
        scene.area = Some(zone.bounds);
        scene.status = phase;
        scene.figures = vec![
            (text!("gaion.zone"), Text::join([self.zone + 1, self.day.layout.zones.len()], " / ")),
            (text!("gaion.guards"), self.guards.len().to_text()),
            (text!("gaion.time"), Text::stopwatch(self.stopwatch.time(world, self.session))),
        ];
        for (number, gate) in (1..).zip(&zone.gates) {
            if let Some((id, _)) = self.gates.iter().find(|(_, standing)| standing.tile == gate.tile) {
                scene.marks.push((*id, Mark::Gate));
                scene.names.push((*id, text!("gaion.gate", number = number)));
            }
        }
        for station in self.day.stations.iter().filter(|at| at.zone == self.zone && at.duty == Duty::Boss) {
            let is_that = |id: &&_| world.monster(**id).is_some_and(|guard| guard.kind() == station.monster);
            scene.marks.extend(self.guards.iter().find(is_that).map(|id| (*id, Mark::Boss)));
        }
        let map = world.map_of(self.instance).and_then(|map| world.data_of(self.session).maps.get(map));
        let portal = map.and_then(|map| map.gates.iter().find(|gate| Some(gate.id) == zone.portal));
        if let Some(portal) = portal {
            scene.exits.push(Passage { area: portal.area, is_open: self.phase == Phase::PortalOpen });
        }
        scene
    }
}
