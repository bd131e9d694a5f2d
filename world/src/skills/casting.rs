//! What every cast shares: knowing the skill, its pace, its cost and its animation.

use super::Charge;
use super::Combo;
use super::Raven;
use crate::feature_state::SideTable;
use devias_protocol::{Cast, Casting, ObjectId, ServerMessage, SkillId};

use super::definitions::{Kind, Skill};
use crate::combat::DamageType;
use crate::maps::Entity;
use crate::stats::{Sheet, Stat};
use crate::{Player, PlayerId, World};

/// A target may be this much further on the server than on the screen.
const RANGE_ALLOWANCE: u8 = 2;

/// Where a client wants a skill to go.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Order {
    pub target: ObjectId,
    pub casting: Casting,
}

/// A Rage Fighter's swing, which one request winds up and the next lands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Swing {
    WoundUp(SkillId),
    /// MuMain asks twice for the blows of some skills. The skill's `hits` are those of the whole swing.
    Landed(SkillId),
}

impl Skill {
    /// Whether it uses the caster's weapon, and so an arrow if that is a bow.
    pub(super) fn uses_weapon(&self) -> bool {
        self.damage_type == DamageType::Physical && matches!(self.kind, Kind::Targeted | Kind::Area)
    }

    pub(super) fn reach(&self) -> u8 {
        self.range + RANGE_ALLOWANCE
    }
}

impl Player {
    /// False, and nothing is taken, if it has too little of either.
    pub(super) fn spend(&mut self, mana: u32, ability: u32) -> bool {
        let vitals = &mut self.hero.character.vitals;
        let left = vitals.mana.checked_sub(mana).zip(vitals.ability.checked_sub(ability));
        left.map(|left| (vitals.mana, vitals.ability) = left).is_some()
    }
}

/// What a player has begun with its skills.
#[derive(Default)]
pub(crate) struct Caster {
    pub(super) combo: Option<Combo>,
    pub(super) charge: Option<Charge>,
    pub(super) swing: Option<Swing>,
    pub(super) raven: Raven,
}

pub(crate) type Casters = SideTable<PlayerId, Caster>;

impl World {
    pub(super) fn caster(&mut self, id: PlayerId) -> &mut Caster {
        self.features.get_mut::<Casters>().entry(id)
    }

    /// Clients check all of this themselves, so most refusals are lag and are silent.
    pub(crate) fn cast(&mut self, id: PlayerId, number: SkillId, order: Order) {
        let data = self.data.clone();
        let is_meant = |skill: &Skill| skill.id == number || skill.begun_by == Some(number);
        let Some(skill) = self.known_skill(id, &data, is_meant) else { return };
        match skill.kind {
            // MuMain follows this with one or two ordinary casts, unless the skill strikes several.
            Kind::Targeted if order.casting == Casting::Rage && skill.radius == 0 => {
                self.wind_up(id, skill, order)
            }
            Kind::Targeted | Kind::Area => self.attack_once_a_swing(id, skill, order),
            Kind::Charged if skill.id == number => self.release_charge(id, order.target),
            Kind::Charged => self.begin_charge(id, skill, number),
            Kind::Aid(helped) => self.aid_with(id, skill, helped, order),
            Kind::Summon => self.cast_summon(id, skill),
            Kind::SummonParty => self.call_party(id, skill),
            Kind::Teleport | Kind::TeleportAlly => {}
        }
    }

    /// Only an animation, and free.
    fn wind_up(&mut self, id: PlayerId, skill: &Skill, order: Order) {
        if self.is_exposed(id) {
            self.caster(id).swing = Some(Swing::WoundUp(skill.id));
            self.show_cast(id, skill.id, order, false);
        }
    }

    fn attack_once_a_swing(&mut self, id: PlayerId, skill: &Skill, order: Order) {
        let swing = self.caster(id).swing.take();
        if swing == Some(Swing::Landed(skill.id)) {
            return;
        }
        if self.attack_with(id, skill, order) && swing == Some(Swing::WoundUp(skill.id)) {
            self.caster(id).swing = Some(Swing::Landed(skill.id));
        }
    }

    /// False, and nothing is taken, if the player cannot cast it now.
    pub(super) fn pay_for(&mut self, id: PlayerId, skill: &Skill) -> bool {
        let player = &mut self.players[id];
        if let Err(reason) = skill.check_castable(player) {
            self.tell(id, reason);
            return false;
        }
        let vitals = player.character().vitals;
        let speeds = player.speeds();
        let is_physical = skill.damage_type == DamageType::Physical;
        let shoots = skill.uses_weapon() && player.has_bow();
        let extra_mana = if shoots { player.sheet.whole(Stat::EXTRA_MANA_PER_SHOT) } else { 0 };
        let mana = skill.mana.saturating_add(extra_mana);
        let paid = vitals.mana >= mana
            && vitals.ability >= skill.ability
            && self.keeps_attack_pace(id, if is_physical { speeds.attack } else { speeds.magic })
            && (!shoots || self.spend_ammunition(id))
            && self.players[id].spend(mana, skill.ability);
        if paid {
            self.send_vitals(id);
        }
        paid
    }

    /// The caster's figures, with those that only a cast has.
    pub(super) fn casting_sheet(&self, id: PlayerId) -> Sheet {
        let mut sheet = self.players[id].sheet.clone();
        sheet.set(Stat::MEMBERS_IN_SIGHT, (self.party_in_sight(id).len() - 1) as f64);
        sheet
    }

    pub(super) fn show_cast(&mut self, id: PlayerId, skill: SkillId, order: Order, took_effect: bool) {
        let Order { target, casting } = order;
        let cast = Cast { skill, caster: self.players[id].object(), target, casting, took_effect };
        self.show_all(Entity::Player(id), ServerMessage::Cast(cast));
    }

    pub(super) fn show_cast_on_self(&mut self, id: PlayerId, skill: SkillId) {
        self.show_cast(
            id,
            skill,
            Order { target: self.players[id].object(), casting: Casting::Targeted },
            true,
        );
    }

    /// Casting it while one is there sends that one away, for nothing.
    fn cast_summon(&mut self, id: PlayerId, skill: &Skill) {
        match skill.summons {
            _ if self.summon_of(id).is_some() => self.dismiss_summon(id),
            Some(kind) if self.is_exposed(id) && self.pay_for(id, skill) => {
                self.show_cast_on_self(id, skill.id);
                self.summon(id, kind, u32::MAX);
            }
            _ => {}
        }
    }
}
