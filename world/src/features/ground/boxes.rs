//! Opening a box, which happens when it is thrown on the ground.

use devias_protocol::{ItemView, Loot, ServerMessage, Tile};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::dropping;
use crate::actors::Ctx;
use crate::data::drops::Candidate;
use crate::data::items::{Contents, ItemPattern, ItemState};
use crate::features::deliveries;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::space::Entity;
use crate::text;

/// Draws what a box holds. The prize is reserved for the thrower, and so cannot be lost. The caller takes the box
/// away.
pub(super) fn open_box(cx: &mut Ctx, id: PlayerId, item: ItemState, at: Tile) -> Result<(), Text> {
    let data = cx.data.clone();
    let all = data.boxes.0.get(&(item.kind, item.level)).map_or(&[][..], Vec::as_slice);
    let level = all.iter().map(|contents| contents.needs_level).max().unwrap_or(0);
    if cx.players[id].level() < level {
        return Err(text!("core.level_needed", level = level));
    }
    deliveries::check_few_deliveries_wait(cx, id)?;
    // If the chances add up to less than 100%, the box can be empty.
    let mut roll: f64 = cx.rng.random();
    let drawn = all.iter().find(|contents| {
        roll -= contents.chance.value();
        roll < 0.0
    });
    let Some(contents) = drawn else { return Ok(()) };
    if let Some(kind) = contents.fireworks {
        cx.show_all(Entity::Player(id), ServerMessage::Fireworks { kind, at });
    }
    let items = match contents.items.choose(&mut cx.rng) {
        Some(pattern) => roll_prize(cx, pattern, contents),
        None => Vec::new(),
    };
    for loot in items.into_iter().map(Loot::Item).chain(contents.zen.map(Loot::Zen)) {
        // The server's rates do not change what a box holds. They already changed how often it is found.
        dropping::lay_reserved(cx, id, loot, text!("core.from_a_box", name = item.kind));
    }
    Ok(())
}

/// Draws the level and options of an item from a box. One that is given by its name alone has the server's chances
/// of options, and comes as an ordinary one if it cannot be excellent.
fn roll_prize(cx: &mut Ctx, pattern: &ItemPattern, contents: &Contents) -> Vec<ItemView> {
    let Some(definition) = cx.data.items.get(pattern.kind()).filter(|_| pattern.is_bare()) else {
        return pattern.roll(&mut cx.rng);
    };
    let level = cx.rng.random_range(pattern.levels());
    let candidate = |excellent| Candidate::equipment(definition, level, excellent, &cx.data);
    let candidate = candidate(contents.excellent).or_else(|| candidate(false));
    candidate.map_or_else(Vec::new, |candidate| candidate.roll(&mut cx.rng).into_vec())
}
