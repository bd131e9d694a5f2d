//! A monster's death, and the experience for it.

use std::time::Duration;

use devias_protocol::{ServerMessage, Zen};
use rand::RngExt;

use crate::characters::kill_experience;
use crate::maps::Entity;
use crate::mini_games::SessionEvent;
use crate::monsters::{Behaviour, Spoils};
use crate::stats::Stat;
use crate::time::Timer;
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
            self.monster_dies(id, killer);
        }
        possible
    }

    pub(super) fn monster_dies(&mut self, id: MonsterId, killer: PlayerId) {
        let monster = &mut self.monsters[id];
        monster.health = 0;
        let (definition, post, instance) = (monster.definition.clone(), monster.post, monster.instance());
        let killed =
            ServerMessage::Killed { victim: monster.object(), killer: self.players[killer].object() };
        self.show_others(Entity::Monster(id), killed);
        self.unplace(Entity::Monster(id));
        let worth =
            if definition.behaviour == Behaviour::Monster { self.share_experience(id, killer) } else { 0.0 };
        if self.monsters[id].ordinary_loot {
            let zen = (worth + ZEN_BONUS)
                * self.data.rules.zen_rate
                * self.players[killer].sheet.get(Stat::ZEN_FACTOR);
            self.monsters[id].spoils = Some(Spoils { killer, zen: Zen(zen as u32).min(Zen::MAX) });
            self.after(LOOT_DELAY, Timer::DropLoot(id));
        }
        if definition.behaviour == Behaviour::Monster {
            self.reward_killer(id, killer);
        }
        self.after(CORPSE_TIME, Timer::RemoveCorpse(id));
        if let Some(post) = post {
            self.after(definition.respawn_time.max(CORPSE_TIME), Timer::RespawnMonster(post));
        }
        if let Some(session) = self.instances[instance].session {
            self.notify_session(session, SessionEvent::MonsterKilled(id, killer));
        }
        self.notify(Event::MonsterKilled { monster: id, kind: definition.kind, killer });
    }

    /// All that a kill brings beside experience and loot.
    fn reward_killer(&mut self, id: MonsterId, killer: PlayerId) {
        let sheet = &self.players[killer].sheet;
        self.restore_shares(killer, sheet.get(Stat::HEALTH_AFTER_KILL), sheet.get(Stat::MANA_AFTER_KILL));
        self.serve_sentence(killer, Duration::from_secs(self.monsters[id].figures.level.into()));
        for member in self.party_in_sight(killer) {
            self.note_quest_kill(member, id);
        }
    }

    /// The killer's party in sight shares by level. Returns what the kill is worth to one, before any rate.
    fn share_experience(&mut self, id: MonsterId, killer: PlayerId) -> f64 {
        let (monster, sheet) = (&self.monsters[id], &self.players[killer].sheet);
        let (victim, credited) = (monster.object(), self.players[killer].object());
        let members = self.party_in_sight(killer);
        let count = members.len() as f64;
        let levels: f64 = members.iter().map(|member| f64::from(self.players[*member].level())).sum();
        let (least, most) =
            (sheet.get(Stat::LEAST_EXPERIENCE_FACTOR), sheet.get(Stat::MOST_EXPERIENCE_FACTOR));
        let worth = kill_experience(monster.figures.level, levels / count)
            * (least + (most - least) * self.rng.random::<f64>());
        let rules = &self.data.rules;
        let total = worth * rules.experience_rate * count * rules.party_bonus.powf(count - 1.0);
        for member in members {
            let player = &self.players[member];
            let share =
                total * f64::from(player.level()) / levels * player.sheet.get(Stat::EXPERIENCE_FACTOR);
            self.gain_experience(member, share as u32, victim, credited);
        }
        worth
    }
}
