//! Sending a definition's waves into a session's map.

use super::session::Sessions;
use crate::actors::Ctx;
use crate::features::spawning;
use crate::kernel::SessionId;

/// See [`World::start_waves`](crate::World::start_waves).
pub(crate) fn start_waves(cx: &mut Ctx, id: SessionId) {
    let Some(session) =
        cx.features.get_mut::<Sessions>().get_mut(id).filter(|session| session.crews.is_none())
    else {
        return;
    };
    session.crews = Some(Vec::new());
    for (index, wave) in session.definition().clone().waves.iter().enumerate() {
        cx.after(wave.from, move |cx| send_wave(cx, id, index));
    }
}

/// See [`World::clear_field`](crate::World::clear_field).
pub(crate) fn clear_field(cx: &mut Ctx, id: SessionId) {
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    session.waves_are_over = true;
    let crews = session.crews.replace(Vec::new());
    let instance = session.instance().unwrap_or_default();
    for crew in crews.into_iter().flatten() {
        spawning::stand_down(cx, crew);
    }
    let fighters = cx.monsters_in(instance).filter(|(_, monster)| monster.is_fair_game());
    for id in fighters.map(|(id, _)| id).collect::<Vec<_>>() {
        spawning::remove_monster(cx, id);
    }
}

fn send_wave(cx: &mut Ctx, id: SessionId, index: usize) {
    let Some(session) = cx.features.get::<Sessions>().get(id).filter(|session| !session.waves_are_over)
    else {
        return;
    };
    let wave = session.definition().waves[index].clone();
    let instance = session.instance().unwrap_or_default();
    let crew = spawning::man_posts(cx, instance, &wave.spawns);
    cx.features.get_mut::<Sessions>()[id].crews.get_or_insert_default().push(crew);
    if let Some(until) = wave.until {
        cx.after(until - wave.from, move |cx| spawning::stand_down(cx, crew));
    }
}
