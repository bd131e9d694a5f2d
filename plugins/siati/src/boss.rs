//! The boss, which only dice can hurt, and the rewards.

use devias_saucer::Prize;
use devias_world::monsters::{Figures, Temper};
use devias_world::protocol::Zen;
use devias_world::rand::RngExt;
use devias_world::rand::seq::IndexedRandom;
use devias_world::saving::{Daily, DailyLimit, Owner};
use devias_world::{AccountId, PlayerId, Text, text};

use crate::quest::{FIELD, Member, Phase, Scene};
use crate::rules::DIE;

/// Wild monsters are kept this much further off than the boss reaches.
const CLEARING: u8 = 4;

pub(crate) const REWARDS: DailyLimit = DailyLimit { key: "siati.last-reward", per_day: 1 };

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
        let in_reach = self.near(rules.tile, rules.reach);
        let has_fled = self.near(rules.tile, FIELD).is_empty();
        let stage = &mut self.quest.game.stage;
        if self.quest.game.is_manual {
        } else if stage.fight.is_some() && has_fled {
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
        self.world.set_deadline(self.quest.id(), self.rules.boss.time);
        self.tell_all(text!("siati.boss_recovers", tile = self.rules.boss.tile));
    }

    /// Outside the boss's phase it is only shown, for a game master who calls for rolls.
    pub fn roll(&mut self, player: PlayerId, place: usize) -> Result<(), Text> {
        let rules = &self.rules.boss;
        let Member { account, name, rerolls, .. } = self.quest.game.members[place].clone();
        let is_fight = matches!(self.quest.game.phase, Phase::Boss { .. });
        if is_fight && !self.near(rules.tile, rules.reach).contains(&player) {
            return Err(text!("siati.too_far_from_boss", tile = rules.tile));
        }
        self.take_turn(account, rules.pause)?;
        let mut roll = self.world.rng().random_range(DIE);
        let Phase::Boss { life, full_life } = self.quest.game.phase else {
            self.tell_all(text!("siati.rolls", name = name, roll = roll));
            return Ok(());
        };
        if roll < rules.reroll_below && rerolls > 0 {
            self.quest.game.members[place].rerolls -= 1;
            self.world.tell(player, text!("siati.reroll", roll = roll));
            roll = self.world.rng().random_range(DIE);
        }
        let life = life.saturating_sub(roll.into());
        self.quest.game.phase = Phase::Boss { life, full_life };
        self.quest.game.members[place].has_helped = true;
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

    /// The rewards and the change of phase are one step, and each account's day is noted in it.
    pub fn win(&mut self, last_blow: Option<AccountId>) {
        self.enter(Phase::Finale);
        let rules = self.rules;
        let key = format!("siati/{}/reward", self.quest.id().0);
        for member in self.quest.game.members.iter().filter(|member| member.has_helped) {
            let account = member.account;
            let mut prize = rules.reward.clone();
            let for_strays = std::iter::repeat_n(&rules.per_stray, member.strays_found.into());
            let for_last_blow = (last_blow == Some(account)).then_some(&rules.last_blow);
            for Prize { items, zen, cookies } in for_strays.chain(for_last_blow) {
                prize.items.extend(items);
                prize.zen = prize.zen.checked_add(*zen).unwrap_or(Zen::MAX);
                prize.cookies = prize.cookies + *cookies;
            }
            let given = self.world.within_daily_limit(Owner::Account(account), REWARDS, |world| {
                // A game master can have one quest won again on the next day.
                let key = format!("{key}/{}", world.calendar().today());
                prize.give(world, account, &key, text!("siati.for_reward"));
                Ok(())
            });
            match given {
                Ok(Daily::Done(())) => {}
                Ok(Daily::Reached(_)) => self.world.tell_account(account, text!("siati.rewarded_today")),
                Err(reason) => self.world.tell_account(account, reason),
            }
        }
    }
}
