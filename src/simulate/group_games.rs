//! Crumble Strike, Siati's quest and Santa's puzzles.

use devias_protocol::{MapId, MonsterKind, Tile};

use super::Count;
use super::assets::Asset::{Cookies, Rena, Zen};
use super::assets::Keepsake;
use super::deals::says;
use super::model::{Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};
use super::wagers::number_after;

const CRUMBLE_STAKE: i64 = 200;
const CRUMBLE_PRIZE: i64 = 300;
const FAIRYS_TOWN: (MapId, Tile) = (MapId(3), Tile::new(176, 114));
const QUEST_MASTER: (MapId, Tile) = (MapId(62), Tile::new(220, 21));
const LITTLE_SANTA: MonsterKind = MonsterKind(470);

impl Pair {
    /// One round decides it for both. If it is cut short, they leave it or strike before the census.
    pub async fn strike_golem(&self, leader: Side) -> Errand {
        for side in BOTH {
            self.before_census(side, ["/crumble leave", "/crumble strike"].map(chat));
        }
        let ends = [CRUMBLE_PRIZE - CRUMBLE_STAKE, -CRUMBLE_STAKE]
            .map(|gain| BOTH.map(|side| (side, Cookies, gain)));
        let question = self.may_come_to(ends.iter().map(|end| exactly(end)).collect());
        let said = self.say(leader, self.insist(chat("/crumble spawn dps"))).await?;
        let raid = number_after(&said, "Raid ").ok_or(Stop::GaveUp)?;
        self.ask(1 - leader, self.insist(chat(format!("/crumble join {raid} dps")))).await?;
        self.ask(leader, [chat("/crumble start"), chat("/crumble strike")]).await?;
        let said = self.say(1 - leader, self.insist(chat("/crumble strike"))).await?;
        let end = ["crumbles!", "still stands"].iter().position(|words| said.contains(words));
        self.confirm(question, &ends[end.ok_or(Stop::GaveUp)?])?;
        self.count(Count::CrumbleStrikes);
        Ok(())
    }

    /// Searches one cell, and then has the quest won as a game master can, perhaps several times.
    pub async fn help_fairies(&self, side: Side) -> Errand {
        self.before_census(side, [chat("/siati leave")]);
        self.go_to(side, FAIRYS_TOWN.0, FAIRYS_TOWN.1).await?;
        let said = self.say(side, vec![chat("/siati new")]).await?;
        let quest = number_after(&said, "It is quest ").ok_or(Stop::GaveUp)?;
        let find = [(side, Rena, 1)];
        let question = self.may_come_to(vec![exactly(&find)]);
        let search = self.insist(chat(format!("/siati search B{}", self.roll(1..=8))));
        let said = self.say(side, [vec![chat(format!("/siati start {quest}"))], search].concat()).await?;
        self.confirm(question, &find.repeat(said.contains("finds something").into()))?;

        let for_stray = 11 * i64::from(said.contains("finds a stray fairy"));
        let reward = [(side, Rena, 1), (side, Zen, 2222 + for_stray), (side, Cookies, 30)];
        let days = self.state().days;
        let question = self.may_come_to(vec![exactly(&reward)]);
        let said = self.say(side, vec![chat(format!("/siati phase finished {quest}"))]).await?;
        if !said.contains("gets Rena") {
            return self.confirm(question, &[]);
        }
        self.note_once_a_day(side, Count::FairyQuests, days)?;
        self.confirm(question, &reward)
    }

    pub async fn solve_puzzle(&self, side: Side) -> Errand {
        self.ask(side, [chat("/santa go")]).await?;
        self.go_to_npc(side, LITTLE_SANTA).await?;
        self.pause(1500).await;
        self.ask(side, [chat("/santa answer 1 2")]).await?;
        self.go_to(side, QUEST_MASTER.0, QUEST_MASTER.1).await?;
        let heard = self.ask(side, self.insist(chat("/santa check"))).await?;
        if says(&heard, "Merry Christmas") {
            self.count(Count::PuzzleHunts);
        }
        if ["Merry Christmas", "you have had your prize"].iter().any(|words| says(&heard, words)) {
            self.state().keepsakes.insert((side, Keepsake::Santa));
        }
        Ok(())
    }
}
