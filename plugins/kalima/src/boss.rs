//! Kundun and his Illusions. Each is one of its map's own monsters, so the core saves when he returns.

use std::sync::Arc;

use devias_world::mini_games::{MiniGame, SessionEvent};
use devias_world::protocol::MonsterKind;
use devias_world::watching::{Mark, Scene};
use devias_world::{MonsterId, PlayerId, SessionId, Text, World, text};

use crate::depth::Depth;
use crate::{PANEL, RANKING};

/// The time on one map up to its boss's next death. A session pays each account once, so each death has its own.
pub(crate) struct Round {
    pub depth: Arc<Depth>,
    pub session: SessionId,
}

impl MiniGame for Round {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        if let SessionEvent::Joined(player) = event {
            world.tell(player, whereabouts(world, &self.depth));
        }
    }

    fn scene(&self, world: &World) -> Option<Scene> {
        world.venue_of(self.session)?;
        let mut scene = Scene::default();
        scene.status = whereabouts(world, &self.depth);
        scene.marks.extend(find(world, &self.depth).map(|boss| (boss, Mark::Boss)));
        Some(scene)
    }
}

fn find(world: &World, depth: &Depth) -> Option<MonsterId> {
    let mut monsters = world.monsters_in(world.standing_instance(depth.arrival.map)?);
    monsters.find(|(_, monster)| monster.kind() == depth.boss && monster.is_alive()).map(|(id, _)| id)
}

/// Says whether the boss is there, or when he returns.
pub(crate) fn whereabouts(world: &World, depth: &Depth) -> Text {
    if find(world, depth).is_some() {
        return text!("kalima.boss_is_there", boss = depth.boss);
    }
    match world.respawn_wait(depth.arrival.map, depth.boss) {
        Some(wait) => text!("kalima.boss_returns", boss = depth.boss, time = wait),
        None => text!("kalima.boss_is_away", boss = depth.boss),
    }
}

/// If this monster was a boss on his own map, pays those who fought him, and ends the round.
pub(crate) fn note_kill(world: &mut World, monster: MonsterId, kind: MonsterKind, killer: PlayerId) {
    if !world.data().mini_games_of::<Depth>().any(|(_, depth)| depth.boss == kind) {
        return;
    }
    let Some((instance, tile)) = world.monster(monster).map(|it| (it.instance(), it.tile())) else { return };
    let round = world.sessions().find_map(|(id, _)| {
        let depth = &world.game::<Round>(id)?.depth;
        (depth.boss == kind && world.venue_of(id) == Some(instance)).then(|| (id, depth.clone()))
    });
    let Some((session, depth)) = round else { return };
    for member in world.members(session) {
        let is_near = world.player(member).is_some_and(|it| it.tile().distance(tile) <= depth.reward_range);
        let share = world.damage_share(monster, member);
        if is_near
            && share > 0.0
            && share >= depth.least_share.value()
            && let Some(paid) = world.reward(session, member, &depth.reward, RANKING)
        {
            world.tell(member, text!("kalima.rewarded", experience = paid.experience, count = paid.points));
        }
    }
    if let Some(name) = world.player(killer).map(|killer| killer.name()) {
        let news = text!("core.boss_killed", name = name, monster = kind, map = depth.arrival.map);
        if depth.announces {
            world.announce_to_all(news);
        } else {
            world.announce_to_members(session, news);
        }
    }
    world.redraw(PANEL);
    // With a timetable a session lasts for its `open_for`, and its end would shut the portals.
    if world.session(session).is_some_and(|session| !session.definition().schedule.is_timed()) {
        world.end_session(session);
    }
}
