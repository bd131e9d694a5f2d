//! Quests, resets, and the gifts that an owner sets up.

use devias_protocol::ClientMessage::{self, AdvanceQuest, CloseWindow, Ready, SideQuest};
use devias_protocol::{MonsterKind, QuestId, QuestStep, SideQuestRequest};

use super::Count;
use super::assets::Asset::{Cookies, Gemstone, QuestScroll, Rena, Resets, Zen};
use super::assets::Keepsake;
use super::deals::says;
use super::errands::RENA;
use super::model::{Change, Side, exactly};
use super::pair::{Errand, Pair, chat};

const SEVINA: MonsterKind = MonsterKind(235);
const ELF_SOLDIER: MonsterKind = MonsterKind(257);
/// It is high enough for a reset, and too low for the daily reward.
pub const USUAL_LEVEL: &str = "/setlevel 50";

pub fn daily_reward(side: Side) -> Change {
    vec![(side, Zen, 5000), (side, Cookies, 17)]
}

fn strengthening() -> [ClientMessage; 3] {
    ["/set str 1000", "/set agi 60000", "/set vit 60000"].map(chat)
}

impl Pair {
    /// Begins the first class quest for its fee, or hands its scroll in. Once that is done, both are refused.
    pub async fn do_class_quest(&self, side: Side) -> Errand {
        self.send(side, [chat("/setlevel 150")]);
        self.fetch(side, QuestScroll, 1).await?;
        let talk = self.go_to_npc(side, SEVINA).await?;
        let outcomes = [vec![(side, Zen, -1_000_000)], vec![(side, QuestScroll, -1)]];
        for _ in 0..2 {
            let requests = vec![talk.clone(), AdvanceQuest(QuestId(0)), CloseWindow];
            match self.deal(side, &outcomes, requests).await? {
                Some(0) => self.note_first(side, "the fee of a class quest")?,
                Some(_) => {
                    self.count(Count::ClassQuests);
                    return self.note_first(side, "the end of a class quest");
                }
                None => break,
            }
        }
        Ok(())
    }

    pub async fn do_side_quest(&self, side: Side) -> Errand {
        self.provide(side, RENA, 0).await?;
        let talk = self.go_to_npc(side, ELF_SOLDIER).await?;
        let accept = SideQuestRequest::Answer { offer: QuestStep { group: 18, number: 2 }, accepts: true };
        let hand_in = SideQuestRequest::HandIn(QuestStep { group: 18, number: 1 });
        let requests = [vec![talk, SideQuest(accept)], self.insist(SideQuest(hand_in)), vec![CloseWindow]];
        let change = [(side, Rena, -1), (side, Zen, 4321), (side, Gemstone, 1)];
        let question = self.may_come_to(vec![exactly(&change)]);
        let times = self.say(side, requests.concat()).await?.matches("You have finished the quest").count();
        if times > 0 {
            self.count(Count::SideQuests);
        }
        self.confirm(question, &change.repeat(times))
    }

    /// A reset, and half of the time a grand reset that takes it away again.
    pub async fn reset(&self, side: Side) -> Errand {
        self.before_census(side, strengthening());
        let requests = |line| [vec![chat(USUAL_LEVEL)], self.insist(chat(line)), vec![Ready]].concat();
        let change = vec![(side, Resets, 1), (side, Zen, -700)];
        self.count_deal(Count::Resets, side, &[change], requests("/reset")).await?;
        if self.roll(0..2) == 0 {
            return Ok(());
        }
        let change = vec![(side, Resets, -1), (side, Zen, -900), (side, Cookies, 9)];
        self.count_deal(Count::GrandResets, side, &[change], requests("/grandreset now")).await
    }

    /// From here until the census, each new day may bring the bot another reward.
    pub async fn take_daily_reward(&self, side: Side) -> Errand {
        self.before_census(side, [chat(USUAL_LEVEL)]);
        let days = self.state().days;
        self.state().earns_daily = Some(side);
        let question = self.may_come_to(vec![exactly(&daily_reward(side))]);
        let heard =
            self.ask(side, [vec![chat("/setlevel 400")], self.insist(chat("/daily"))].concat()).await?;
        if !says(&heard, "Your reward for day") {
            return self.confirm(question, &[]);
        }
        self.note_once_a_day(side, Count::DailyRewards, days)?;
        self.confirm(question, &daily_reward(side))
    }

    pub async fn redeem_code(&self, side: Side) -> Errand {
        let (code, keepsake) = match self.roll(0..2) {
            0 => ("EVERYONE", Keepsake::Code),
            _ => ("FIRSTTWO", Keepsake::LimitedCode),
        };
        self.send(side, self.insist(chat(format!("/redeem {code}"))));
        let answers = ["The code is good for", "has already used this code", "has been used up"];
        let heard = self.keep_at(side, Vec::new, |heard| answers.iter().any(|it| says(heard, it))).await?;
        if says(&heard[side], answers[0]) {
            self.count(Count::GiftCodes);
        }
        if answers[..2].iter().any(|words| says(&heard[side], words)) {
            self.state().keepsakes.insert((side, keepsake));
        }
        Ok(())
    }

    /// An account may have one plan, and this one outlasts the history. If a second is taken, the first was lost.
    pub async fn plan_raid(&self, side: Side) -> Errand {
        let day = self.state().today.saturating_add(jiff::Span::new().days(200));
        let said = self.say(side, self.insist(chat(format!("/raid post holdem {day} 20:00")))).await?;
        for _ in said.matches("Sign up with /raid join") {
            self.count(Count::PlannedRaids);
            self.note_first(side, "a planned raid")?;
        }
        Ok(())
    }
}
