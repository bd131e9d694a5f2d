//! The boss, which only dice can hurt, and the rewards.

use devias_saucer::Prize;
use devias_world::jiff::civil::Date;
use devias_world::monsters::{Figures, Temper};
use devias_world::protocol::Zen;
use devias_world::rand::RngExt;
use devias_world::rand::seq::IndexedRandom;
use devias_world::saving::{Owner, SavedState};
use devias_world::{AccountId, PlayerId, Text, text};
use serde::{Deserialize, Serialize};

use crate::quest::{FIELD, Member, Phase, Scene};
use crate::rules::DIE;

/// Wild monsters are kept this much further off than the boss reaches.
const CLEARING: u8 = 4;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LastReward(Option<Date>);

impl SavedState for LastReward {
    const KEY: &str = "siati.last-reward";
}

impl Scene<'_> {
    pub fn place_boss(&mut self) {
        if self.table.game.stage.actors.is_empty() {
            let boss = self.spawn(self.rules.boss.monster, self.rules.boss.tile, |boss| {
                // Its life is the quest's own, and its level would be worth experience.
                (boss.temper, boss.figures) =
                    (Temper::Passive, Some(Figures { level: 1, ..Figures::default() }));
            });
            boss.into_iter().for_each(|boss| self.world.set_immune(boss, true));
            self.table.game.stage.actors.extend(boss);
        }
    }

    pub fn fight_boss(&mut self) {
        let (rules, now) = (&self.rules.boss, self.world.now());
        self.lead_fairies(rules.tile);
        self.world.drive_off(self.instance, rules.tile.around(rules.reach + CLEARING));
        let (in_reach, has_fled) =
            (self.near(rules.tile, rules.reach), self.near(rules.tile, FIELD).is_empty());
        let stage = &mut self.table.game.stage;
        if self.table.game.is_manual {
        } else if stage.fight.is_some() && has_fled {
            self.lose_to_boss();
        } else if let Some((victim, boss)) = in_reach.choose(self.world.rng()).zip(stage.actors.first())
            && now >= stage.next_blow
        {
            (stage.fight, stage.next_blow) = (stage.fight.or(Some(now)), now + rules.blow_interval);
            self.world.wound(*boss, *victim, rules.blow);
        }
    }

    pub fn lose_to_boss(&mut self) {
        let full = self.full_boss();
        let game = &mut self.table.game;
        (game.phase, game.losses, game.stage.fight) = (full, game.losses + 1, None);
        if game.losses >= self.rules.boss.attempts {
            return self.end(text!("siati.boss_lost"));
        }
        self.table.set_deadline(self.rules.boss.time);
        self.tell_all(text!("siati.boss_recovers", tile = self.rules.boss.tile));
    }

    /// Outside the boss's phase it is only shown, for a game master who calls for rolls.
    pub fn roll(&mut self, player: PlayerId, place: usize) -> Result<(), Text> {
        let (rules, Member { account, name, rerolls, .. }) =
            (&self.rules.boss, self.table.game.members[place].clone());
        let is_fight = matches!(self.table.game.phase, Phase::Boss { .. });
        if is_fight && !self.near(rules.tile, rules.reach).contains(&player) {
            return Err(text!("siati.too_far_from_boss", tile = rules.tile));
        }
        self.take_turn(account, rules.pause)?;
        let mut roll = self.world.rng().random_range(DIE);
        let Phase::Boss { life, full_life } = self.table.game.phase else {
            self.tell_all(text!("siati.rolls", name = name, roll = roll));
            return Ok(());
        };
        if roll < rules.reroll_below && rerolls > 0 {
            self.table.game.members[place].rerolls -= 1;
            self.world.tell(player, text!("siati.reroll", roll = roll));
            roll = self.world.rng().random_range(DIE);
        }
        let life = life.saturating_sub(roll.into());
        (self.table.game.phase, self.table.game.members[place].has_helped) =
            (Phase::Boss { life, full_life }, true);
        self.tell_all(text!("siati.hits", name = name, roll = roll, life = life, full = full_life));
        if life == 0 && !self.table.game.is_manual {
            for boss in self.table.game.stage.actors.clone() {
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
        let (rules, today) = (self.rules, self.world.calendar().today());
        for Member { account, strays_found, .. } in
            self.table.game.members.iter().filter(|member| member.has_helped)
        {
            let owner = Owner::Account(*account);
            if self.world.state::<LastReward>(owner).is_ok_and(|last| last.0 < Some(today)) {
                let mut prize = rules.reward.clone();
                let bonuses = std::iter::repeat_n(&rules.per_stray, (*strays_found).into());
                for Prize { items, zen, cookies } in
                    bonuses.chain((last_blow == Some(*account)).then_some(&rules.last_blow))
                {
                    prize.items.extend(items);
                    (prize.zen, prize.cookies) =
                        (Zen(prize.zen.0.saturating_add(zen.0)).min(Zen::MAX), prize.cookies + *cookies);
                }
                prize.give(self.world, *account, &format!("siati/reward/{today}"), text!("siati.for_reward"));
                _ = self.world.save_state(owner, &LastReward(Some(today)));
            } else {
                self.world.tell_account(*account, text!("siati.rewarded_today"));
            }
        }
    }
}
