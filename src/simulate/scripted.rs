//! What bots do with scripts: with the examples, and with `vigil.lua`, which has a match with a stake and an exchange that may
//! fail half-way.

use devias_protocol::{ClientMessage, MapId, MonsterKind, Tile};
use devias_world::testkit::notices;

use super::Count;
use super::assets::Asset::{BoxOfLuck, Chaos, Cookies, Rena, Zen};
use super::deals::{going_home, says};
use super::errands::RENA;
use super::model::{Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};
use super::wagers::number_after;

pub const EXAMPLES: [(&str, &str); 5] = [
    ("goblin-rush", include_str!("../../examples/scripts/goblin-rush.lua")),
    ("golden-archer", include_str!("../../examples/scripts/golden-archer.lua")),
    ("last-one-standing", include_str!("../../examples/scripts/last-one-standing.lua")),
    ("quiz", include_str!("../../examples/scripts/quiz.lua")),
    ("warper", include_str!("../../examples/scripts/warper.lua")),
];
const LORENCIA: MapId = MapId(0);
const GOLDEN_ARCHER: MonsterKind = MonsterKind(236);
const WARPER: (MonsterKind, Tile) = (MonsterKind(371), Tile::new(135, 129));
const RUSH_HOST: (MonsterKind, Tile) = (MonsterKind(379), Tile::new(140, 125));
const GOBLINS: i64 = 30;
const ZEN_PER_GOBLIN: i64 = 500;
const ARENA_FEE: i64 = 10_000;
const QUIZ_ANSWERS: [&str; 5] = ["Noria", "Atlans", "Charon", "Devias", "Lugard"];
/// The vigil lasts for three.
const SECONDS_OF_PATIENCE: u32 = 10;

impl Pair {
    /// Whatever cuts it short, the player ends up with its Rena or with the whole prize.
    pub async fn keep_vigil(&self, side: Side) -> Errand {
        self.provide(side, RENA, 0).await?;
        let win = [(side, Rena, -1), (side, Zen, 777), (side, Cookies, 3)];
        let question = self.may_come_to(vec![exactly(&win)]);
        self.state().model.allow_on_leaving(question, exactly(&[(side, Rena, -1)]));
        self.send(side, [chat("/vigil")]);
        for _ in 0..SECONDS_OF_PATIENCE {
            if notices(&self.ask(side, []).await?).contains("The vigil is over.") {
                self.count(Count::Vigils);
                return self.confirm(question, &win);
            }
            self.pause(1000).await;
        }
        Err(Stop::GaveUp)
    }

    async fn go_to_host(&self, side: Side, (npc, tile): (MonsterKind, Tile)) -> Errand<ClientMessage> {
        self.go_to(side, LORENCIA, tile).await?;
        self.talk_to(side, npc)
    }

    pub async fn visit_archer(&self, side: Side) -> Errand {
        self.provide(side, RENA, 0).await?;
        let requests = [vec![self.go_to_npc(side, GOLDEN_ARCHER).await?], self.insist(chat("/answer 1"))];
        let change = vec![(side, Rena, -1), (side, BoxOfLuck, 1)];
        self.count_deal(Count::ArcherDeals, side, &[change], requests.concat()).await
    }

    pub async fn pay_warper(&self, side: Side) -> Errand {
        let talk = self.go_to_host(side, WARPER).await?;
        let requests = [vec![talk], self.insist(chat("/answer 1")), vec![ClientMessage::Ready]];
        self.count_deal(Count::Warps, side, &[vec![(side, Zen, -1000)]], requests.concat()).await
    }

    /// Tries each answer. Other pairs may be quicker.
    pub async fn answer_quiz(&self, side: Side) -> Errand {
        self.ask(side, [chat("/quiz")]).await?;
        let prize = [(side, Rena, 1)];
        for answer in QUIZ_ANSWERS {
            let question = self.may_come_to(vec![exactly(&prize)]);
            let heard = self.ask(side, [chat(format!("/guess {answer}"))]).await?;
            if says(&heard, &format!("{} is right", self.names()[side])) {
                self.count(Count::QuizAnswers);
                return self.confirm(question, &prize);
            }
            self.confirm(question, &[])?;
        }
        Ok(())
    }

    /// Whatever cuts it short, the player ends up with its Rena or with the pay for one blow at the goblins.
    pub async fn rush_goblins(&self, side: Side) -> Errand {
        self.provide(side, RENA, 0).await?;
        let talk = self.go_to_host(side, RUSH_HOST).await?;
        let paid = |kills: i64| [(side, Rena, -1), (side, Zen, kills * ZEN_PER_GOBLIN)];
        let question = self.may_come_to((0..=GOBLINS).map(|kills| exactly(&paid(kills))).collect());
        self.send(side, [vec![chat("/event start goblin rush")], self.insist(talk)].concat());
        self.hear("Here they come").await?;
        self.send(side, [chat("/smite")]);
        let heard = self.hear("Time! You killed").await?;
        let kills = number_after(&notices(&heard[side]), "You killed ").ok_or(Stop::GaveUp)?;
        self.count(Count::GoblinRushes);
        self.confirm(question, &paid(kills))
    }

    /// One walks out of the arena, and so the other wins.
    pub async fn stand_last(&self, winner: Side) -> Errand {
        let loser = 1 - winner;
        let fee = |side| (side, Zen, -ARENA_FEE);
        let win = |side| [fee(side), (side, Rena, 1)];
        let questions = BOTH.map(|_| self.may_come_to(Vec::new()));
        for side in BOTH {
            self.state().model.allow_on_leaving(questions[side], exactly(&[fee(side)]));
            self.state().model.allow_on_leaving(questions[side], exactly(&win(side)));
        }
        self.ask(winner, [chat("/event start last one standing")]).await?;
        for side in BOTH {
            self.send(side, self.insist(chat("/los")));
        }
        self.hear("players are standing").await?;
        self.state().model.note_leaving();
        self.send(loser, going_home());
        self.hear(&format!("{} is the last one standing", self.names()[winner])).await?;
        self.count(Count::LastStands);
        self.confirm(questions[winner], &win(winner))?;
        self.confirm(questions[loser], &[fee(loser)])
    }

    pub async fn barter(&self, side: Side) -> Errand {
        self.provide(side, RENA, 0).await?;
        let deal = [(side, Rena, -1), (side, Chaos, 1), (side, Zen, -500)];
        let question = self.may_come_to(vec![exactly(&deal)]);
        if notices(&self.ask(side, [chat("/barter")]).await?).contains("It is a deal.") {
            self.count(Count::Barters);
            self.confirm(question, &deal)
        } else {
            self.confirm(question, &[])
        }
    }
}
