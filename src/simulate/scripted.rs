//! What bots do with the script `vigil.lua`: a match with a stake, and an exchange that may fail half-way.

use devias_world::testkit::notices;

use super::Count;
use super::errands::RENA;
use super::model::Asset::{Chaos, Cookies, Rena, Zen};
use super::model::{Side, exactly};
use super::pair::{Errand, Pair, Stop, chat};

pub const PATH: &str = "scripts/vigil.lua";
pub const SCRIPT: &str = include_str!("vigil.lua");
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
