//! A monster's death, and the experience for it.

use std::time::Duration;

use devias_protocol::ServerMessage;
use rand::RngExt;

use super::credit::Credit;
use crate::characters::kill_experience;
use crate::maps::Entity;
use crate::mini_games::SessionEvent;
use crate::monsters::{Behaviour, Spoils};
use crate::stats::Stat;
use crate::{Event, MonsterId, PlayerId, World};

const LOOT_DELAY: Duration = Duration::from_secs(1);
pub(crate) const CORPSE_TIME: Duration = Duration::from_secs(2);
/// A pile of Zen is this much more than the kill's experience.
const ZEN_BONUS: f64 = 7.0;

impl World {
    /// Kills a monster as if by this player's hand, with experience and loot. False if it cannot be hurt.
    pub fn kill_monster(&mut self, id: MonsterId, killer: PlayerId) -> bool {
        let possible = self.players.get(killer).is_some()
            && self.monsters.get(id).is_some_and(|monster| monster.can_be_hurt() && monster.is_fair_game());
        if possible {
            self.note_wound(id, killer, u32::MAX);
            self.monster_dies(id, killer);
        }
        possible
    }

    /// `killer` dealt the last blow. The loot, and what the kill counts for in a quest or a game, are the victor's.
    pub(super) fn monster_dies(&mut self, id: MonsterId, killer: PlayerId) {
        let credits = self.credits_for(id);
        let victor = self.owner_of_kill(id, &credits, killer);
        let monster = &mut self.monsters[id];
        monster.health = 0;
        let definition = monster.definition.clone();

        let instance = monster.instance();
        let killed =
            ServerMessage::Killed { victim: monster.object(), killer: self.players[killer].object() };
        self.show_others(Entity::Monster(id), killed);
        self.remove_from_grid(Entity::Monster(id));
        let mut worth = 0.0;
        if definition.behaviour == Behaviour::Monster {
            for credit in &credits {
                let worth_to_party = self.share_experience(id, credit, killer);
                if credit.dealers.contains(&victor) {
                    worth = worth_to_party;
                }
            }
            self.reward_kill(id, killer, victor);
        }
        if self.monsters[id].ordinary_loot {
            let factor = self.players[victor].sheet.get(Stat::ZEN_FACTOR);
            let zen = self.data.rules.zen_at_rate((worth + ZEN_BONUS) * factor);
            self.after(LOOT_DELAY, move |cx| cx.drop_monster_loot(id, Spoils { killer: victor, zen }));
        }
        self.after(CORPSE_TIME, move |cx| cx.remove_monster(id));
        self.plan_respawn(id);
        if let Some(session) = self.instances[instance].session {
            self.notify_session(session, SessionEvent::MonsterKilled(id, victor));
        }
        self.notify(Event::MonsterKilled { monster: id, kind: definition.kind, killer });
    }

    /// All that a kill brings beside experience and loot.
    fn reward_kill(&mut self, id: MonsterId, killer: PlayerId, victor: PlayerId) {
        let sheet = &self.players[killer].sheet;
        self.restore_shares(killer, sheet.get(Stat::HEALTH_AFTER_KILL), sheet.get(Stat::MANA_AFTER_KILL));
        self.serve_sentence(victor, Duration::from_secs(self.monsters[id].figures.level.into()));
        for member in self.party_in_sight(victor) {
            self.note_quest_kill(member, id);
        }
    }

    /// Those of one party who dealt damage, and the members in their sight, divide its share by level.
    /// Returns what the whole kill would be worth to one of them, before any rate.
    fn share_experience(&mut self, id: MonsterId, credit: &Credit, killer: PlayerId) -> f64 {
        let monster = &self.monsters[id];
        let sheet = &self.players[credit.dealers[0]].sheet;
        let victim = monster.object();
        let credited = self.players[killer].object();
        let mut members: Vec<_> =
            credit.dealers.iter().flat_map(|dealer| self.party_in_sight(*dealer)).collect();
        members.sort_unstable();
        members.dedup();
        let count = members.len() as f64;
        let levels: f64 = members.iter().map(|member| f64::from(self.players[*member].level())).sum();
        let least = sheet.get(Stat::LEAST_EXPERIENCE_FACTOR);
        let most = sheet.get(Stat::MOST_EXPERIENCE_FACTOR);
        let worth = kill_experience(monster.figures.level, levels / count)
            * (least + (most - least) * self.rng.random::<f64>());
        let total = worth * credit.share * count * self.data.rules.party_bonus.powf(count - 1.0);
        for member in members {
            let player = &self.players[member];
            let share =
                total * f64::from(player.level()) / levels * player.sheet.get(Stat::EXPERIENCE_FACTOR);
            self.gain_experience(member, self.data.rules.experience_at_rate(share), victim, credited);
        }
        worth
    }
}
