//! How an offline hunter keeps itself and its party fit: potions, heals, buffs and repairs.

use std::time::Duration;

use devias_protocol::{Casting, ClientMessage, ObjectId, Slot};

use super::turn::Turn;
use crate::actors::Player;
use crate::data::items::PlacedItem;
use crate::data::pools::Pool;
use crate::data::skills::{Helped, Kind, Skill};
use crate::features::{party, summons};
use crate::kernel::PlayerId;

/// Returns whether the player's life is at or below a percentage. Without a percentage it never is.
pub(super) fn has_life_at_most(player: &Player, percent: Option<u8>) -> bool {
    percent.is_some_and(|percent| {
        let life = u64::from(player.character().vitals.health);
        let full = u64::from(player.maximum().health);
        life < full && life * 100 <= full * u64::from(percent)
    })
}

impl Turn<'_> {
    /// Repairs what is worn and has lost half of its durability.
    pub fn repair(&mut self) {
        let is_due = |placed: &&PlacedItem| {
            let item = placed.item.state;
            self.cx.data.items.get(item.kind).is_some_and(|definition| {
                definition.can_be_repaired() && item.durability <= definition.maximum_durability(item) / 2
            })
        };
        if self.plan.repairs {
            let due: Vec<_> = self.player.belongings().worn().filter(is_due).collect();
            self.requests
                .extend(due.into_iter().map(|placed| ClientMessage::RepairWithoutSmith(placed.slot)));
        }
    }

    pub fn order_raven(&mut self) {
        if let Some(order) = self.plan.raven {
            self.requests.push(ClientMessage::OrderRaven { order, target: ObjectId::NOBODY });
        }
    }

    pub fn drink_if_wounded(&mut self) {
        if has_life_at_most(self.player, self.plan.drinks_at) {
            self.drink(Pool::Health);
        }
    }

    fn drink(&mut self, pool: Pool) {
        let items = &self.cx.data.items;
        let mut bag = self.player.belongings().bag();
        let potion = bag.find(|placed| items.get(placed.item.state.kind).is_some_and(|it| it.restores(pool)));
        if let Some(potion) = potion {
            let request = ClientMessage::UseItem { slot: potion.slot, target: Slot(0), removes: false };
            if !self.requests.contains(&request) {
                self.requests.push(request);
            }
        }
    }

    fn has_mana_for(&self, skill: &Skill) -> bool {
        self.player.character().vitals.mana >= skill.mana_cost(self.player)
    }

    pub fn can_pay_for(&self, skill: &Skill) -> bool {
        self.has_mana_for(skill) && self.player.character().vitals.ability >= skill.ability_cost(self.player)
    }

    /// Returns whether the hunter can pay for a skill now. If it lacks mana, it drinks a potion, as clients do.
    pub fn gather_strength_for(&mut self, skill: &Skill) -> bool {
        if !self.has_mana_for(skill) && skill.mana_cost(self.player) <= self.player.maximum().mana {
            self.drink(Pool::Mana);
        }
        self.can_pay_for(skill)
    }

    /// Returns the hunter, and the members of its party that this skill can reach if `with_party` is set.
    fn receivers(&self, skill: &Skill, with_party: bool) -> Vec<PlayerId> {
        if !with_party || !matches!(skill.kind, Kind::Aid(helped) if helped != Helped::Caster) {
            return vec![self.id];
        }
        let mut members = party::party_in_sight(self.cx, self.id);
        // It is the last of its party, but must stay alive to help the others.
        members.sort_by_key(|member| *member != self.id);
        if skill.kind != Kind::Aid(Helped::PartyInSight) {
            members
                .retain(|member| self.cx.players[*member].tile().distance(self.player.tile()) <= skill.range);
        }
        members
    }

    /// Returns whether the skill is cast.
    fn aid(&mut self, skill: &Skill, receiver: PlayerId) -> bool {
        let can_pay = self.gather_strength_for(skill);
        if can_pay {
            self.halt();
            let target = self.cx.players[receiver].object();
            self.requests.push(ClientMessage::Cast { skill: skill.id, target, casting: Casting::Targeted });
        }
        can_pay
    }

    /// Heals the hunter or a member of its party. Returns whether it has.
    pub fn heal(&mut self) -> bool {
        if self.plan.heals_at.is_none() && self.plan.heals_party_at.is_none() {
            return false;
        }
        let heals = |skill: &Skill| {
            matches!(skill.kind, Kind::Aid(_)) && skill.health.value(&self.player.sheet) > 0.0
        };
        let Some(skill) = self.skill_that(heals) else { return false };
        let wounded = self.receivers(skill, self.plan.heals_party_at.is_some()).into_iter().find(|member| {
            let limit = if *member == self.id { self.plan.heals_at } else { self.plan.heals_party_at };
            has_life_at_most(&self.cx.players[*member], limit)
        });
        wounded.is_some_and(|wounded| self.aid(skill, wounded))
    }

    fn needs(&self, receiver: PlayerId, skill: &Skill) -> bool {
        if skill.kind == Kind::Summon {
            return summons::summon_of(self.cx, self.id).is_none();
        }
        let Some(buff) = skill.buff.as_ref().filter(|_| matches!(skill.kind, Kind::Aid(_))) else {
            return false;
        };
        let interval = match self.player.party {
            Some(_) if self.plan.buffs_party => self.plan.rebuffs_party_after_seconds,
            _ => self.plan.rebuffs_self_after_seconds,
        };
        let is_stale = |seconds: u16| {
            let last = self.memory.buffed.iter().find(|(cast, on, _)| (*cast, *on) == (skill.id, receiver));
            last.is_none_or(|(.., at)| self.cx.now - *at >= Duration::from_secs(seconds.into()))
        };
        !self.cx.players[receiver].buffs.has(buff) || interval.is_some_and(is_stale)
    }

    /// Casts one buff that is missing or due. Returns whether it has. At most every second turn goes to that, so
    /// that a buff which does not take cannot stop the hunt.
    pub fn buff(&mut self) -> bool {
        if std::mem::take(&mut self.memory.has_just_buffed) {
            return false;
        }
        for number in self.plan.buffs.into_iter().flatten() {
            let Some(skill) = self.skill(number) else { continue };
            let mut receivers = self.receivers(skill, self.plan.buffs_party).into_iter();
            let Some(receiver) = receivers.find(|receiver| self.needs(*receiver, skill)) else { continue };
            if self.aid(skill, receiver) {
                let party = party::party_of(self.cx, self.id);
                let buffed = &mut self.memory.buffed;
                buffed.retain(|(cast, on, _)| party.contains(on) && (*cast, *on) != (skill.id, receiver));
                buffed.push((skill.id, receiver, self.cx.now));
                self.memory.has_just_buffed = true;
                return true;
            }
        }
        false
    }
}
