//! The rewards, and the record of what each member got or why not.

use devias_saucer::Prize;
use devias_saucer::cookies::Cookies;
use devias_world::panels::Tone;
use devias_world::protocol::{ItemKind, Zen};
use devias_world::saving::{Daily, DailyLimit, Owner, Recipient};
use devias_world::{AccountId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::quest::{Member, Phase, Scene};
use crate::{PANEL, Rules};

pub(crate) const REWARDS: DailyLimit = DailyLimit { key: "siati.last-reward", per_day: 1 };

/// What became of a member's reward.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reward {
    /// These goods were given.
    Given(Text),
    /// Nothing was given, for this reason.
    Withheld(Text),
}

impl Member {
    /// Returns a sentence or two on what the member has got from the quest.
    pub fn result(&self) -> Text {
        let name = &self.name;
        let reward = match &self.reward {
            Some(Reward::Given(goods)) => text!("siati.result_given", name = name, goods = goods),
            Some(Reward::Withheld(why)) => text!("siati.result_withheld", name = name, why = why),
            None => text!("siati.result_none", name = name),
        };
        if self.items.is_empty() {
            return reward;
        }
        let items = self.items.iter().map(|(group, number)| ItemKind::new(*group, *number));
        text!("siati.result_with_finds", reward = reward, items = Text::join(items, ", "))
    }

    fn prize(&self, rules: &Rules, has_struck_last: bool) -> Prize {
        let mut prize = rules.reward.clone();
        let for_strays = std::iter::repeat_n(&rules.per_stray, self.strays_found.into());
        for Prize { items, zen, cookies } in for_strays.chain(has_struck_last.then_some(&rules.last_blow)) {
            prize.items.extend(items);
            prize.zen = prize.zen.checked_add(*zen).unwrap_or(Zen::MAX);
            prize.cookies = prize.cookies + *cookies;
        }
        prize
    }
}

/// Lists a prize as it arrives, which is with the account's rate of Zen.
fn goods_of(world: &World, account: AccountId, prize: &Prize) -> Text {
    let mut goods = world.data().items.describe_all(&prize.items);
    let zen = world.rates_of_delivery(Recipient { account, character: None }).zen_from(prize.zen);
    if zen > Zen(0) {
        goods.push(text!("siati.zen", zen = zen));
    }
    if prize.cookies > Cookies(0) {
        goods.push(text!("siati.cookies", cookies = prize.cookies));
    }
    if goods.is_empty() { text!("siati.for_reward") } else { Text::join(goods, ", ") }
}

impl Scene<'_> {
    /// Ends the fight and rewards the members. The rewards, the change of phase and each account's count for the day
    /// are one step.
    pub fn win(&mut self, last_blow: Option<AccountId>) {
        self.enter(Phase::Finale);
        for place in 0..self.quest.game.members.len() {
            let member = self.quest.game.members[place].clone();
            let reward = self.reward(&member, last_blow == Some(member.account));
            // A game master can have a quest won twice. The record then keeps what the first win gave.
            if matches!(reward, Reward::Given(_)) || !matches!(member.reward, Some(Reward::Given(_))) {
                self.quest.game.members[place].reward = Some(reward);
            }
            self.world.tell_account(member.account, self.quest.game.members[place].result());
        }
        self.record_outcome(text!("siati.won"), Tone::Good);
    }

    fn reward(&mut self, member: &Member, has_struck_last: bool) -> Reward {
        if !member.has_helped {
            return Reward::Withheld(text!("siati.did_not_help"));
        }
        let prize = member.prize(self.rules, has_struck_last);
        // The day is part of the key, since a game master can have one quest won again on the next day.
        let key = format!("siati/{}/reward/{}", self.quest.id().0, self.world.calendar().today());
        let given = self.world.within_daily_limit(Owner::Account(member.account), REWARDS, |world| {
            prize.give(world, member.account, &key, text!("siati.for_reward"));
            Ok::<(), Text>(())
        });
        match given {
            Ok(Daily::Done(())) => Reward::Given(goods_of(self.world, member.account, &prize)),
            Ok(Daily::Reached(_)) => {
                self.world.tell_account(member.account, text!("siati.rewarded_today"));
                Reward::Withheld(text!("siati.had_todays_reward"))
            }
            Err(reason) => Reward::Withheld(text!("siati.because_of_error", error = reason)),
        }
    }

    /// Leaves each member a record that outlasts the quest: how it ended, their own result, and then the others'.
    pub fn record_outcome(&mut self, ending: Text, tone: Tone) {
        let heading = text!("siati.ending", quest = self.quest.number(), ending = ending);
        let members = &self.quest.game.members;
        let results: Vec<_> = members.iter().map(Member::result).collect();
        for (place, member) in members.iter().enumerate() {
            let mut lines = results.clone();
            lines[..=place].rotate_right(1);
            lines.insert(0, heading.clone());
            self.world.set_outcome(member.account, PANEL, tone, lines);
        }
    }
}
