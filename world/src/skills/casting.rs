//! What every cast shares: knowing the skill, its pace, its cost and its animation.

use devias_protocol::{Aim, ObjectId, ServerMessage, SkillId, Tile};

use super::DamageType;
use super::definitions::{Kind, Skill};
use crate::maps::Entity;
use crate::{PlayerId, World, text};

/// A target may be this much further on the server than on the screen.
pub(super) const RANGE_ALLOWANCE: u8 = 2;

impl World {
    /// Clients check all of this themselves, so most refusals are lag and are silent.
    pub(crate) fn cast(&mut self, id: PlayerId, skill: SkillId, target: ObjectId, aim: Option<Aim>) {
        let (data, player) = (self.data.clone(), &self.players[id]);
        let Some(skill) = data.skills.0.get(&skill).filter(|_| player.skills.contains(&Some(skill))) else {
            return;
        };
        match skill.kind {
            Kind::Targeted | Kind::Area => self.attack_with(id, skill, target, aim),
            Kind::Aid(helped) => self.aid_with(id, skill, helped, target, aim),
            Kind::Teleport => {}
        }
    }

    /// False, and nothing is taken, if the player cannot cast it now.
    pub(super) fn pay_for(&mut self, id: PlayerId, skill: &Skill) -> bool {
        let player = &mut self.players[id];
        if let Err(reason) = skill.check_requirements(player) {
            self.tell(id, reason);
            return false;
        }
        let (vitals, speeds) = (player.character().vitals, player.speeds());
        let left = vitals.mana.checked_sub(skill.mana).zip(vitals.ability.checked_sub(skill.ability));
        let speed = if skill.damage_type == DamageType::Physical { speeds.attack } else { speeds.magic };
        let Some(left) = left.filter(|_| player.can_act() && player.keeps_attack_pace(self.now, speed))
        else {
            return false;
        };
        let shoots =
            matches!(skill.kind, Kind::Targeted | Kind::Area) && skill.damage_type == DamageType::Physical;
        if shoots && player.has_bow() && !self.spend_ammunition(id) {
            self.tell(id, text!("core.no_ammunition"));
            return false;
        }
        let vitals = &mut self.players[id].hero.character.vitals;
        (vitals.mana, vitals.ability) = left;
        self.send_vitals(id);
        true
    }

    pub(super) fn show_cast(&mut self, id: PlayerId, skill: &Skill, target: ObjectId, aim: Option<Aim>) {
        let (caster, skill, took_effect) =
            (self.players[id].object(), skill.id, matches!(skill.kind, Kind::Aid(_)));
        let shown = match aim {
            Some(aim) => ServerMessage::CastAtArea { skill, caster, aim },
            None => ServerMessage::Cast { skill, caster, target, took_effect },
        };
        self.show_all(Entity::Player(id), shown);
    }

    /// The client waits for its new place, so a refusal is a teleport to where it stands.
    pub(crate) fn cast_teleport(&mut self, id: PlayerId, to: Tile) {
        let (data, player) = (self.data.clone(), &self.players[id]);
        let (map, from) = (&self.instances[player.instance()], player.tile());
        let mut known = player.skills.iter().flatten().filter_map(|skill| data.skills.0.get(skill));
        let skill = known.find(|skill| skill.kind == Kind::Teleport).filter(|skill| {
            let reach = skill.range + RANGE_ALLOWANCE;
            // Walls may be crossed, but not an event's gates.
            map.is_wild(to)
                && from.distance(to) <= reach
                && (map.session.is_none() || map.nearest_reachable(from, reach, |tile| tile == to).is_some())
        });
        if let Some(skill) = skill
            && self.is_exposed(id)
            && self.pay_for(id, skill)
        {
            self.close_window(id);
            self.put_at(Entity::Player(id), to);
        }
        let body = &mut self.players[id].body;
        body.stop();
        let (map, at, facing) = (self.instances[body.instance].map, body.tile, body.facing);
        self.send(id, ServerMessage::Teleported { map, at, facing });
    }
}
