//! What a map demands of its visitors' equipment, on the way in and for as long as they stay.

use crate::InstanceId;
use crate::feature_state::SideTable;
use crate::plugins::Notice;

use devias_protocol::{ItemKind, MapId, Slot, Storage};

use super::MapDefinition;
use crate::stats::Sheet;
use crate::{PlayerId, Text, World, text};

impl MapDefinition {
    fn is_content_with(&self, sheet: &Sheet) -> bool {
        self.needs.is_none_or(|stat| sheet.get(stat) > 0.0)
    }
}

/// The map that a game master has moved to without the gear for it, and may stay on.
pub(crate) struct Inspection(InstanceId);

pub(crate) type Inspections = SideTable<PlayerId, Inspection>;

impl World {
    /// Lets a game master stay in this instance if it lacks the gear for it.
    pub(crate) fn allow_inspection(&mut self, id: PlayerId, instance: InstanceId) {
        if self.check_gear_for(id, self.instances[instance].map).is_err() {
            self.features.get_mut::<Inspections>().insert(id, Inspection(instance));
        } else {
            self.features.get_mut::<Inspections>().remove(id);
        }
    }

    fn is_inspecting(&self, id: PlayerId, instance: InstanceId) -> bool {
        self.features.get::<Inspections>().get(id).is_some_and(|inspection| inspection.0 == instance)
    }

    pub(crate) fn end_inspection_unless_of(&mut self, id: PlayerId, instance: InstanceId) {
        if !self.is_inspecting(id, instance) {
            self.features.get_mut::<Inspections>().remove(id);
        }
    }

    fn map_under(&self, id: PlayerId) -> MapId {
        self.instances[self.players[id].instance()].map
    }

    /// Fails if the player lacks what the map needs, or wears what it forbids.
    pub(crate) fn check_gear_for(&self, id: PlayerId, map: MapId) -> Result<(), Text> {
        let player = &self.players[id];
        if self.data.maps.get(map).is_some_and(|map| !map.is_content_with(&player.sheet)) {
            return Err(text!("core.map_needs_gear"));
        }
        player.belongings().worn().try_for_each(|worn| self.check_allowed_on(map, worn.item.view.kind))
    }

    fn check_allowed_on(&self, map: MapId, kind: ItemKind) -> Result<(), Text> {
        match self.data.maps.get(map).filter(|map| map.forbids.contains(&kind)) {
            Some(map) => Err(text!("core.map_forbids_gear", item = kind, map = map.id)),
            None => Ok(()),
        }
    }

    /// Fails if the map that the player is on forbids wearing this.
    pub(crate) fn check_allowed_here(&self, id: PlayerId, kind: ItemKind) -> Result<(), Text> {
        self.check_allowed_on(self.map_under(id), kind)
    }

    /// Fails if the player wears something in this inventory slot without which it could not be on its map.
    pub(crate) fn check_can_spare(&self, id: PlayerId, slot: Slot) -> Result<(), Text> {
        let player = &self.players[id];
        let demanding = self.data.maps.get(self.map_under(id)).filter(|map| map.needs.is_some());
        let Some(map) = demanding.filter(|map| slot.is_worn() && map.is_content_with(&player.sheet)) else {
            return Ok(());
        };
        let mut rest = player.belongings().clone();
        rest.remove(Storage::INVENTORY, slot);
        let sheet = player.hero.sheet_wearing(&rest, &self.data, self.is_in_safe_zone(id), &player.buffs);
        if map.is_content_with(&sheet) { Ok(()) } else { Err(text!("core.gear_needed_here", map = map.id)) }
    }

    fn check_may_stay(&self, id: PlayerId) -> Result<(), Text> {
        if self.is_inspecting(id, self.players[id].instance()) {
            return Ok(());
        }
        self.check_gear_for(id, self.map_under(id))
    }

    /// Gear can break in the middle of a blow, so it is checked against the map at the end of the step.
    pub(crate) fn watch_gear(&mut self, id: PlayerId) {
        let map = self.data.maps.get(self.map_under(id));
        if map.is_some_and(|map| map.needs.is_some() || !map.forbids.is_empty()) {
            self.notices.push_back(Notice::GearChanged(id));
        }
    }

    /// Sends a player who may not stay to the map's town, or else to its class's home.
    pub(crate) fn remove_if_ill_equipped(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(id).filter(|player| player.can_act()) else { return };
        let Err(reason) = self.check_may_stay(id) else { return };
        let home = self.data.classes.get(player.character().class).map(|class| class.home_gate);
        let mut ways_out = std::iter::once(self.town_gate(id)).chain(home);
        if let Some(gate) =
            ways_out.find(|gate| self.check_gear_for(id, self.data.maps.arrival(*gate).map).is_ok())
        {
            self.teleport_to_standing_map(id, gate);
            self.tell(id, reason);
        }
    }
}
