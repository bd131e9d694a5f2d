//! What a map demands of its visitors' equipment, on the way in and for as long as they stay.

use devias_protocol::{ItemKind, MapId, Slot, Storage};

use crate::actors::Ctx;
use crate::data::maps::MapDefinition;
use crate::data::stats::Sheet;
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, PlayerId};
use crate::ledger::SideTable;
use crate::text;

impl MapDefinition {
    fn is_content_with(&self, sheet: &Sheet) -> bool {
        self.needs.is_none_or(|stat| sheet.get(stat) > 0.0)
    }
}

/// The map that a game master has moved to without the gear for it, and may stay on.
pub(crate) struct Inspection(InstanceId);

/// The game masters who are on a map without the gear for it.
pub(crate) type Inspections = SideTable<PlayerId, Inspection>;

/// Lets a game master stay in this instance if it lacks the gear for it.
pub(crate) fn allow_inspection(cx: &mut Ctx, id: PlayerId, instance: InstanceId) {
    if check_gear_for(cx, id, cx.instances[instance].map).is_err() {
        cx.features.get_mut::<Inspections>().insert(id, Inspection(instance));
    } else {
        cx.features.get_mut::<Inspections>().remove(id);
    }
}

fn is_inspecting(cx: &Ctx, id: PlayerId, instance: InstanceId) -> bool {
    cx.features.get::<Inspections>().get(id).is_some_and(|inspection| inspection.0 == instance)
}

/// Ends a game master's permission to stay without the gear, unless it is for this instance.
pub(crate) fn end_inspection_unless_of(cx: &mut Ctx, id: PlayerId, instance: InstanceId) {
    if !is_inspecting(cx, id, instance) {
        cx.features.get_mut::<Inspections>().remove(id);
    }
}

/// Why a player's gear does not suit a map.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Misfit {
    /// Nothing gives the player the stat that the map needs.
    Lacking,
    /// The player wears this, and that map forbids it.
    Forbidden(ItemKind, MapId),
}

impl From<Misfit> for Text {
    fn from(misfit: Misfit) -> Text {
        match misfit {
            Misfit::Lacking => text!("core.map_needs_gear"),
            Misfit::Forbidden(item, map) => text!("core.map_forbids_gear", item = item, map = map),
        }
    }
}

/// Fails if the player wears what the map forbids, or lacks what it needs.
pub(crate) fn check_gear_for(cx: &Ctx, id: PlayerId, map: MapId) -> Result<(), Misfit> {
    let player = &cx.players[id];
    player.belongings().worn().try_for_each(|worn| check_allowed_on(cx, map, worn.item.state.kind))?;
    let is_lacking = cx.data.maps.get(map).is_some_and(|map| !map.is_content_with(&player.sheet));
    if is_lacking { Err(Misfit::Lacking) } else { Ok(()) }
}

fn check_allowed_on(cx: &Ctx, map: MapId, kind: ItemKind) -> Result<(), Misfit> {
    let is_forbidden = cx.data.maps.get(map).is_some_and(|map| map.forbids.contains(&kind));
    if is_forbidden { Err(Misfit::Forbidden(kind, map)) } else { Ok(()) }
}

/// Fails if the map that the player is on forbids wearing this.
pub(crate) fn check_allowed_here(cx: &Ctx, id: PlayerId, kind: ItemKind) -> Result<(), Text> {
    Ok(check_allowed_on(cx, cx.map_under(id), kind)?)
}

/// Fails if the player wears something in this inventory slot without which it could not be on its map.
pub(crate) fn check_can_spare(cx: &Ctx, id: PlayerId, slot: Slot) -> Result<(), Text> {
    let player = &cx.players[id];
    let demanding = cx.data.maps.get(cx.map_under(id)).filter(|map| map.needs.is_some());
    let Some(map) = demanding.filter(|map| slot.is_worn() && map.is_content_with(&player.sheet)) else {
        return Ok(());
    };
    let mut rest = player.belongings().clone();
    rest.remove(Storage::INVENTORY, slot);
    let sheet =
        player.hero.sheet_wearing(&rest, &cx.data, cx.is_in_safe_zone(id), player.effects(&cx.data.stats));
    if map.is_content_with(&sheet) { Ok(()) } else { Err(text!("core.gear_needed_here", map = map.id)) }
}

/// Fails if the player's gear does not suit the map that it is on, unless it is a game master who was allowed to stay.
pub(crate) fn check_may_stay(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    if is_inspecting(cx, id, cx.players[id].instance()) {
        return Ok(());
    }
    Ok(check_gear_for(cx, id, cx.map_under(id))?)
}
