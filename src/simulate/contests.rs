//! Duels, guild wars and Battle Soccer between the two of a pair. Each pays a fee, and one soon gives up.

use devias_protocol::{
    ClientMessage, Duel, DuelRequest, DuelStart, ServerMessage, War, WarAnswer, WarResult,
};

use super::Count;
use super::assets::Asset::Zen;
use super::deals::says;
use super::model::{Question, Side, exactly};
use super::pair::{BOTH, Errand, Pair, chat};

const FEE: i64 = 800;

impl Pair {
    /// The result spends both fees at once. Only one who walks away can lose its fee alone.
    fn put_up_fees(&self) -> Question {
        let fees = BOTH.map(|side| (side, Zen, -FEE));
        let question = self.may_come_to(vec![exactly(&fees)]);
        for fee in fees {
            self.state().model.allow_on_leaving(question, exactly(&[fee]));
        }
        question
    }

    async fn give_up(
        &self,
        loser: Side,
        request: ClientMessage,
        fees: Question,
        is_win: impl Fn(&ServerMessage) -> bool,
    ) -> Errand {
        self.pause(self.roll(0..2000)).await;
        self.send(loser, self.insist(request));
        self.keep_at(loser, Vec::new, |heard| heard.iter().any(&is_win)).await?;
        self.confirm(fees, &BOTH.map(|side| (side, Zen, -FEE)))
    }

    pub async fn duel(&self, side: Side) -> Errand {
        self.meet().await?;
        let challenge = DuelRequest::Challenge(self.look(1 - side, |sight| sight.me));
        self.ask(side, [challenge.into()]).await?;
        let fees = self.put_up_fees();
        let answer = DuelRequest::Answer { accepted: true, challenger: self.names()[side] };
        self.send(1 - side, self.insist(answer.into()));
        let has_begun =
            |it: &ServerMessage| matches!(it, ServerMessage::Duel(Duel::Start(DuelStart::Begun, _)));
        self.keep_at(side, Vec::new, |heard| heard.iter().any(has_begun)).await?;
        let is_win = |it: &ServerMessage| matches!(it, ServerMessage::Duel(Duel::Won { .. }));
        self.give_up(self.roll(0..2), DuelRequest::Stop.into(), fees, is_win).await?;
        self.count(Count::Duels);
        Ok(())
    }

    async fn play_guild_match(&self, side: Side, command: &str, count: Count) -> Errand {
        self.lead_two_guilds().await?;
        self.go_home_before_census();
        self.ask(side, [chat(format!("/{command} {}", self.names()[1 - side]))]).await?;
        let fees = self.put_up_fees();
        self.send(1 - side, self.insist(WarAnswer { accepted: true }.into()));
        self.keep_at(side, Vec::new, |heard| says(heard, "Go! The first side")).await?;
        let is_win = |it: &ServerMessage| {
            matches!(
                it,
                ServerMessage::War(War::Ended { result: WarResult::Won | WarResult::EnemyMasterLeft, .. })
            )
        };
        self.give_up(self.roll(0..2), chat("/surrender"), fees, is_win).await?;
        self.count(count);
        Ok(())
    }

    pub async fn wage_war(&self, side: Side) -> Errand {
        self.play_guild_match(side, "war", Count::Wars).await
    }

    pub async fn play_soccer(&self, side: Side) -> Errand {
        self.play_guild_match(side, "battlesoccer", Count::SoccerMatches).await
    }
}
