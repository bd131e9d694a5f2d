//! A blow landing, whoever deals it and whoever takes it.

use devias_protocol::{DamageKind, Hit, ServerMessage};

use super::{Attack, Combatant, damage};
use crate::buffs::Buff;
use crate::maps::Body;
use crate::stats::Stat;
use crate::{Chance, Event, MonsterId, PlayerId, World};

/// The client's number for a monster's ordinary attack.
const SWING: u8 = 120;

impl World {
    /// Returns the damage, which is 0 for a miss or if either side is dead by now.
    pub(crate) fn strike(&mut self, attacker: Combatant, attack: Attack, victim: Combatant) -> u32 {
        if self.health_of(attacker) == 0 || self.health_of(victim) == 0 {
            return 0;
        }
        let pvp = attacker.player().and(victim.player()).is_some();
        let (mut damage, kind) = if victim.monster().is_some_and(|id| self.monsters[id].immune) {
            damage::MISS
        } else {
            let [dealer, taker] = [attacker, victim].map(|side| self.fighter(side, attack, pvp));
            damage::blow(&dealer, attack, &taker, pvp, &mut self.rng)
        };
        if let Combatant::Player(id) = attacker {
            self.set_foe(id, victim.monster());
            if let Some(monster) = victim.monster().filter(|monster| self.monsters[*monster].immune) {
                self.notify(Event::BlowWarded { monster, attacker: id });
            }
        }
        if damage == 0 {
            self.hurt(attacker, victim, 0, kind);
            return 0;
        }
        if let Combatant::Player(id) = victim {
            damage = self.after_barrier(id, damage);
        }
        if let Some((attacker, victim)) = attacker.player().zip(victim.player()) {
            self.note_assault(attacker, victim);
        }
        self.end_buffs(victim, Buff::puts_to_sleep);
        self.hurt(attacker, victim, damage, kind);
        if let Combatant::Player(id) = attacker {
            self.wear_weapon(id);
        }
        if let Some(id) = victim.player().filter(|id| self.players[*id].can_act()) {
            self.answer_blow(id, attacker, damage);
        }
        damage
    }

    /// A monster's blow that takes this share of the player's full life, whatever it wears.
    pub fn wound(&mut self, by: MonsterId, id: PlayerId, share: Chance) {
        let (attacker, victim) = (Combatant::Monster(by), Combatant::Player(id));
        if self.health_of(attacker) > 0 && self.can_be_hurt(victim) {
            let Body { object, facing, .. } = self.monsters[by].body;
            let swing = ServerMessage::Animated {
                id: object,
                facing,
                animation: SWING,
                target: self.players[id].object(),
            };
            self.show_others(attacker.into(), swing);
            self.hurt(
                attacker,
                victim,
                damage::scaled(self.players[id].maximum().health, share.value()).max(1),
                DamageKind::Normal,
            );
        }
    }

    /// Fills a living player's life.
    pub fn heal(&mut self, id: PlayerId) {
        if self.players.get(id).is_some() {
            self.restore_shares(id, 1.0, 0.0);
        }
    }

    /// Soul Barrier takes its share for as long as the mana lasts.
    fn after_barrier(&mut self, id: PlayerId, damage: u32) -> u32 {
        let player = &mut self.players[id];
        let vitals = &mut player.hero.character.vitals;
        let Some(mana) = vitals.mana.checked_sub(player.sheet.whole(Stat::BARRIER_TOLL)) else {
            return damage;
        };
        vitals.mana = mana;
        damage.saturating_sub(damage::scaled(damage, player.sheet.get(Stat::BARRIER_SHARE)))
    }

    /// What excellent options, wings and buffs do when their wearer is struck.
    fn answer_blow(&mut self, id: PlayerId, attacker: Combatant, damage: u32) {
        let player = &self.players[id];
        let [reflects_all, heals, refreshes] = [Stat::FULL_REFLECTION, Stat::FULL_HEALTH, Stat::FULL_MANA]
            .map(|stat| Chance::new(player.sheet.get(stat)).happens(&mut self.rng));
        let reflected =
            if reflects_all { damage } else { damage::scaled(damage, player.sheet.get(Stat::REFLECTION)) };
        let whole = |happens| if happens { 1.0 } else { 0.0 };
        self.restore_shares(id, whole(heals), whole(refreshes));
        if reflected > 0 && self.can_be_hurt(attacker) {
            self.hurt(Combatant::Player(id), attacker, reflected, DamageKind::Reflected);
        }
    }

    pub(crate) fn hurt(&mut self, attacker: Combatant, victim: Combatant, damage: u32, kind: DamageKind) {
        let object = self.body_of(victim).object;
        let hit = Hit { victim: object, damage, shield_damage: 0, kind, health_left: 0, shield_left: None };
        match victim {
            Combatant::Player(id) => self.hurt_player(attacker, id, hit),
            Combatant::Monster(id) => self.hurt_monster(attacker, id, hit),
        }
    }

    fn hurt_monster(&mut self, attacker: Combatant, id: MonsterId, hit: Hit) {
        let credited = attacker.monster().map_or(attacker.player(), |summon| self.monsters[summon].owner);
        if let Some(dealer) = credited {
            self.note_wound(id, dealer, hit.damage);
        }
        let monster = &mut self.monsters[id];
        monster.health = monster.health.saturating_sub(hit.damage);
        monster.target = Some(attacker);
        let (owner, health_left) = (monster.owner, damage::bar(monster.health, monster.figures.health));
        self.send_to_each(credited.or(owner), ServerMessage::Hit(Hit { health_left, ..hit }));
        match (owner, credited) {
            (Some(owner), _) => self.summon_was_hurt(owner, attacker),
            (None, Some(killer)) if health_left == 0 => self.monster_dies(id, killer),
            _ => {}
        }
    }

    /// Monsters and poison strike health directly; the shield is for blows between players.
    fn hurt_player(&mut self, attacker: Combatant, id: PlayerId, mut hit: Hit) {
        let player = &mut self.players[id];
        let (maximum, vitals) = (player.maximum(), &mut player.hero.character.vitals);
        if attacker.player().is_some() && hit.kind != DamageKind::Poison {
            hit.shield_damage =
                damage::scaled(hit.damage, self.data.rules.pvp.shield_share.value()).min(vitals.shield);
        }
        hit.damage -= hit.shield_damage;
        vitals.shield -= hit.shield_damage;
        vitals.health = vitals.health.saturating_sub(hit.damage);
        hit.health_left = damage::bar(vitals.health, maximum.health);
        hit.shield_left = Some(damage::bar(vitals.shield, maximum.shield));
        self.send_to_each([id].into_iter().chain(attacker.player()), ServerMessage::Hit(hit));
        if hit.damage > 0 || hit.shield_damage > 0 {
            // After the hit, which the client subtracts by itself.
            self.send_vitals(id);
            self.wear_armor(id, hit.damage);
        }
        if hit.health_left == 0 {
            if let Combatant::Player(killer) = attacker
                && hit.kind != DamageKind::Reflected
            {
                self.judge_kill(killer, id);
            }
            self.player_dies(id, attacker);
        }
    }
}
