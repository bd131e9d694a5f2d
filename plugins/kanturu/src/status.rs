//! What `/events`, the site and the console show of Kanturu.

use devias_world::protocol::KanturuStage as Stage;
use devias_world::watching::{Mark, Scene};
use devias_world::{Text, World, text};

use crate::assault::Assault;

fn status(assault: &Assault, world: &World) -> Text {
    match assault.stage {
        _ if assault.is_lost => text!("kanturu.status_lost"),
        Stage::Shut | Stage::Closed => Text::default(),
        Stage::Entry(0) if assault.head_count(world) == 0 => text!("kanturu.status_waiting"),
        Stage::Entry(_) => text!("kanturu.status_entry", time = assault.left),
        Stage::MayaRises => text!("kanturu.status_maya", round = 1u8),
        Stage::Horde(round) | Stage::Hands(round) | Stage::RoundWon(round) => {
            text!("kanturu.status_maya", round = round + 1)
        }
        Stage::MayaFalls | Stage::Landing | Stage::NightmareRises | Stage::Nightmare => {
            text!("kanturu.status_nightmare")
        }
        Stage::NightmareDead => text!("kanturu.status_won"),
        Stage::TowerOpen | Stage::TowerClosing => text!("kanturu.status_tower", time = assault.left),
    }
}

pub(crate) fn scene(assault: &Assault, world: &World) -> Scene {
    let mut scene = Scene::default();
    scene.status = status(assault, world);
    if !assault.is_tower_open() {
        // The floor on which the fighters stand. The way between the two floors would leave both of them tiny.
        let fighter = assault.fighters(world).first().and_then(|id| world.player(*id)).map(|it| it.tile());
        scene.area =
            fighter.and_then(|tile| assault.rules.floors.iter().copied().find(|it| it.contains(tile)));
    }
    if assault.is_fighting() {
        scene.figures.push((text!("kanturu.monsters"), Text::from(assault.field.foes.len().to_string())));
        scene.figures.push((text!("kanturu.fight_time"), Text::stopwatch(assault.left)));
    }
    scene.marks.extend(assault.field.bosses.iter().map(|boss| (*boss, Mark::Boss)));
    scene
}
