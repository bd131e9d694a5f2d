//! The boss, which only dice can hurt.

use devias_world::monsters::{Figures, Temper};
use devias_world::rand::RngExt;
use devias_world::rand::seq::IndexedRandom;
use devias_world::{AccountId, Text, text};

use crate::quest::{FIELD, Phase, Scene};
use crate::rules::DIE;

/// Wild monsters are kept this much further off than the boss reaches.
const CLEARING: u8 = 4;

impl Scene<'_> {
    pub fn place_boss(&mut self) {
        if self.quest.game.stage.actors.is_empty() {
            let boss = self.spawn(self.rules.boss.monster, self.rules.boss.tile, |boss| {
                // Its life is the quest's own, and its level would be worth experience.
                boss.temper = Temper::Passive;
                boss.figures = Some(Figures { level: 1, ..Figures::default() });
            });
            if let Some(boss) = boss {
                self.world.set_immune(boss, true);
            }
            self.quest.game.stage.actors.extend(boss);
        }
    }

    pub fn fight_boss(&mut self) {
        let rules = &self.rules.boss;
        let now = self.now();
        self.lead_fairies(rules.tile);
        self.world.drive_off(self.instance, rules.tile.around(rules.reach + CLEARING));
        if self.quest.game.is_manual {
            return;
        }
        let in_reach = self.near(rules.tile, rules.reach);
        let has_fled = self.near(rules.tile, FIELD).is_empty();
        let stage = &mut self.quest.game.stage;
        if stage.fight.is_some() && has_fled {
            self.lose_to_boss();
        } else if let Some((victim, boss)) = in_reach.choose(self.world.rng()).zip(stage.actors.first())
            && now >= stage.next_blow
        {
            stage.fight = stage.fight.or(Some(now));
            stage.next_blow = now + rules.blow_interval;
            self.world.wound(*boss, *victim, rules.blow);
        }
    }

    pub fn lose_to_boss(&mut self) {
        let full = self.full_boss();
        let game = &mut self.quest.game;
        game.phase = full;
        game.losses += 1;
        game.stage.fight = None;
        if game.losses >= self.rules.boss.attempts {
            return self.end(text!("siati.boss_lost"));
        }
        self.allow(self.rules.boss.time);
        self.tell_all(text!("siati.boss_recovers", tile = self.rules.boss.tile));
    }

    /// Rolls the die for a member. Outside the boss's phase the roll is only shown, for a game master who calls for
    /// rolls.
    pub fn roll(&mut self, account: AccountId) -> Result<(), Text> {
        let rules = &self.rules.boss;
        let place = self.place_of(account)?;
        let name = self.quest.game.members[place].name.clone();
        let Phase::Boss { life, full_life } = self.quest.game.phase else {
            self.take_turn(account, rules.pause)?;
            let roll = self.world.rng().random_range(DIE);
            self.tell_all(text!("siati.rolls", name = name, roll = roll));
            return Ok(());
        };
        let in_reach = self.near(rules.tile, rules.reach);
        let player = self.world.player_of(account).filter(|player| in_reach.contains(player));
        let player = player.ok_or(text!("siati.too_far_from_boss", tile = rules.tile))?;
        self.take_turn(account, rules.pause)?;

        let member = &mut self.quest.game.members[place];
        let mut roll = self.world.rng().random_range(DIE);
        if roll < rules.reroll_below && member.rerolls > 0 {
            member.rerolls -= 1;
            self.world.tell_account(account, text!("siati.reroll", roll = roll));
            roll = self.world.rng().random_range(DIE);
        }
        member.has_helped = true;
        member.damage = member.damage.saturating_add(roll.into());
        let life = life.saturating_sub(roll.into());
        self.quest.game.phase = Phase::Boss { life, full_life };
        self.tell_all(text!("siati.hits", name = name, roll = roll, life = life, full = full_life));
        if life == 0 && !self.quest.game.is_manual {
            for boss in self.quest.game.stage.actors.clone() {
                self.world.set_immune(boss, false);
                self.world.kill_monster(boss, player);
            }
            self.win(Some(account));
        }
        Ok(())
    }
}
