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

/// Fails if the player lacks what the map needs, or wears what it forbids.
pub(crate) fn check_gear_for(cx: &Ctx, id: PlayerId, map: MapId) -> Result<(), Text> {
    let player = &cx.players[id];
    if cx.data.maps.get(map).is_some_and(|map| !map.is_content_with(&player.sheet)) {
        return Err(text!("core.map_needs_gear"));
    }
    player.belongings().worn().try_for_each(|worn| check_allowed_on(cx, map, worn.item.state.kind))
}

/// Returns an item that the player wears and the map forbids.
pub(crate) fn forbidden_gear(cx: &Ctx, id: PlayerId, map: MapId) -> Option<ItemKind> {
    let mut worn = cx.players[id].belongings().worn().map(|worn| worn.item.state.kind);
    worn.find(|kind| check_allowed_on(cx, map, *kind).is_err())
}

fn check_allowed_on(cx: &Ctx, map: MapId, kind: ItemKind) -> Result<(), Text> {
    match cx.data.maps.get(map).filter(|map| map.forbids.contains(&kind)) {
        Some(map) => Err(text!("core.map_forbids_gear", item = kind, map = map.id)),
        None => Ok(()),
    }
}

/// Fails if the map that the player is on forbids wearing this.
pub(crate) fn check_allowed_here(cx: &Ctx, id: PlayerId, kind: ItemKind) -> Result<(), Text> {
    check_allowed_on(cx, cx.map_under(id), kind)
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
    check_gear_for(cx, id, cx.map_under(id))
}
