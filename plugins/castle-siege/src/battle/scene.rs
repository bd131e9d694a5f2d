//! The battle as the site's live view shows it.

use devias_world::watching::{Life, Mark, Scene};
use devias_world::{Text, World, text};

use super::defences::label;
use super::fight::{Battle, name_of};
use super::progress::Unit;
use super::rules::Rules;
use crate::{Side, StructureKind};

impl Battle {
    pub fn describe(&self, world: &World) -> Scene {
        let leader_of = |number| self.progress.side(number).map(|side| name_of(world, side.leader));
        let mut scene = Scene::default();
        scene.area = Some(Rules::of(world.data()).view);
        scene.status = match (self.seal.sealing_side(), leader_of(Side::DEFENDERS)) {
            (Some(side), _) => text!(
                "castle-battle.status_sealing",
                guild = leader_of(side).unwrap_or_default(),
                time = self.time_to_capture(world, side)
            ),
            (None, Some(guild)) => text!("castle-battle.status_held", guild = guild),
            (None, None) => text!("castle-battle.status_free"),
        };
        let mut sides: Vec<_> = self.progress.sides.iter().collect();
        sides.sort_by_key(|side| side.number);
        for side in sides {
            let guild = name_of(world, side.leader);
            let role = if side.number == Side::DEFENDERS {
                text!("castle-battle.defends", guild = guild)
            } else {
                text!("castle-battle.attacks", guild = guild)
            };
            let seen =
                self.players_of(side.number).filter(|id| world.player(*id).is_some_and(|it| !it.is_hidden()));
            scene.figures.push((role, text!("castle-battle.fighters", count = seen.count())));
        }
        scene.shows_only_marked = true;
        let percent = |unit: &Unit| {
            let monster = world.monster(unit.monster);
            monster.map_or(0, |it| Life { left: it.health(), full: it.figures().health }.percent())
        };
        let mut structures: Vec<_> = self.progress.structures.iter().collect();
        let statues = structures.iter().filter(|(structure, _)| structure.kind == StructureKind::Statue);
        let lives = Text::join(statues.map(|(_, unit)| Text::from(format!("{}%", percent(unit)))), " ");
        scene.figures.push((text!("castle-battle.statues"), lives));
        // The page has bars for only a few gates, so those that are nearest to falling come first.
        structures.sort_by_key(|(_, unit)| percent(unit));
        for (structure, unit) in structures {
            let mark = if structure.kind == StructureKind::Gate { Mark::Gate } else { Mark::Structure };
            scene.marks.push((unit.monster, mark));
            scene.names.push((unit.monster, label(*structure)));
        }
        scene.marks.extend(self.progress.towers.iter().map(|tower| (tower.monster, Mark::Trap)));
        scene.marks.extend(self.progress.guards.iter().map(|guard| (guard.monster, Mark::Foe)));
        scene.marks.extend(self.progress.stones.iter().map(|stone| (stone.unit.monster, Mark::Structure)));
        scene
    }
}
