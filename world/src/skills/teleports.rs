//! Skills that move the caster or its party.

use std::time::Duration;

use devias_protocol::{MapId, ObjectId, ServerMessage, Tile};

use super::definitions::{Kind, Skill};
use crate::characters::Action;
use crate::maps::Entity;
use crate::{InstanceId, PlayerId, Text, World, text};

/// The notice that a party gets before it is summoned.
const WARNING: Duration = Duration::from_secs(5);

impl World {
    /// The client waits for its new place, so a refusal is a teleport to where it stands.
    pub(crate) fn cast_teleport(&mut self, id: PlayerId, to: Tile) {
        let data = self.data.clone();
        if let Some(skill) = self.known_skill(id, &data, |skill| skill.kind == Kind::Teleport)
            && self.can_jump(id, to, skill.reach())
            && self.pay_for(id, skill)
        {
            self.jump(id, to);
        }
        self.show_own_place(id);
    }

    pub(crate) fn teleport_ally(&mut self, id: PlayerId, ally: ObjectId, to: Tile) {
        /// Clients choose a tile next to the caster.
        const BESIDE: u8 = 2;
        let data = self.data.clone();
        let ally = self.seen_by(id, ally).and_then(|ally| ally.player());
        let Some(ally) = ally.filter(|ally| *ally != id && self.party_of(id).contains(ally)) else { return };
        if let Some(skill) = self.known_skill(id, &data, |skill| skill.kind == Kind::TeleportAlly)
            && self.players[id].body.reach_to(to) <= BESIDE
            && self.players[ally].allows(Action::Deal)
            && self.can_jump(ally, to, skill.reach() + BESIDE)
            && self.pay_for(id, skill)
        {
            self.put_at(Entity::Player(ally), to);
            self.show_own_place(ally);
            self.dismiss_window(ally);
        }
    }

    /// Walls may be crossed, but not an event's gates.
    fn can_jump(&self, id: PlayerId, to: Tile, reach: u8) -> bool {
        let player = &self.players[id];
        let (map, from) = (&self.instances[player.instance()], player.tile());
        self.is_exposed(id)
            && player.allows(Action::Walk)
            && map.is_wild(to)
            && map.lets_player_move(from, to)
            && from.distance(to) <= reach
            && (map.session.is_none() || map.nearest_reachable(from, reach, |tile| tile == to).is_some())
    }

    fn jump(&mut self, id: PlayerId, to: Tile) {
        self.close_window(id);
        self.put_at(Entity::Player(id), to);
    }

    pub(crate) fn show_own_place(&mut self, id: PlayerId) {
        let body = &mut self.players[id].body;
        body.stop();
        let (map, at, facing) = (self.instances[body.instance].map, body.tile, body.facing);
        self.send(id, ServerMessage::Teleported { map, at, facing });
    }

    pub(super) fn call_party(&mut self, id: PlayerId, skill: &Skill) {
        if let Err(reason) = self.check_rallying_place(id) {
            return self.tell(id, reason);
        }
        if self.players[id].party.is_none() || !self.pay_for(id, skill) {
            return;
        }
        self.show_cast_on_self(id, skill.id);
        let call = text!("core.summon_coming", name = self.players[id].name(), seconds = WARNING.as_secs());
        for member in self.party_of(id).into_iter().filter(|member| *member != id) {
            self.tell(member, call.clone());
            self.after(WARNING, move |cx| cx.answer_summons(member, id));
        }
    }

    /// The caster's instance and map, and the level that it takes to go there by other means.
    fn check_rallying_place(&self, id: PlayerId) -> Result<(InstanceId, MapId, u16), Text> {
        let instance = self.players[id].instance();
        let map = self.data.maps.get(self.instances[instance].map);
        let open = map.filter(|map| {
            !map.event_only && self.instances[instance].session.is_none() && self.players[id].can_act()
        });
        let place = open.and_then(|map| Some((instance, map.id, self.data.maps.entry_level(map.id)?)));
        place.ok_or(text!("core.no_summoning_here"))
    }

    /// Sleep or a reset during the warning calls the summons off.
    fn can_still_summon_party(&self, id: PlayerId) -> bool {
        let player = &self.players[id];
        let is_ready =
            |skill: &Skill| skill.kind == Kind::SummonParty && skill.check_castable(player).is_ok();
        !player.buffs.is_asleep() && self.known_skill(id, &self.data, is_ready).is_some()
    }

    /// By the rules of any other way onto that map.
    pub(crate) fn answer_summons(&mut self, member: PlayerId, caster: PlayerId) {
        if !self.party_of(caster).contains(&member) || !self.can_still_summon_party(caster) {
            return;
        }
        let allowed = self.check_rallying_place(caster).and_then(|(instance, map, level)| {
            if self.players[member].session.is_some() {
                return Err(text!("core.entry_already_playing"));
            }
            self.check_travel_to_map(member, map, level).map(|()| instance)
        });
        let body = &self.players[caster].body;
        match allowed {
            Ok(instance) => self.teleport(member, instance, self.tile_beside(body), body.facing),
            Err(reason) => self.tell(member, reason),
        }
    }
}
