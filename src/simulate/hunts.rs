//! Bots who leave their characters hunting offline.

use devias_protocol::ClientMessage::{Drop, Helper};
use devias_protocol::{HelperRequest, HelperSettings, Tile};

use super::Count;
use super::assets::Asset;
use super::errands::{RENA, SILENT_MAP};
use super::model::{Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};

/// More than a few charges for any level.
const HIGHEST_CHARGES: i64 = 100_000;
const PICKING_RANGE: u8 = 4;

/// Returns settings that pick up everything nearby.
fn gleaner() -> HelperSettings {
    let mut bytes = [0; HelperSettings::BYTES];
    bytes[2] = PICKING_RANGE << 4;
    bytes[27] = 1 << 6;
    HelperSettings::new(&bytes)
}

impl Pair {
    /// One throws an item away, and the other leaves its Helper to pick that up. The hunt lasts until the next census.
    pub async fn hunt_offline(&self, hunter: Side) -> Errand {
        let thrower = 1 - hunter;
        let slot = self.provide(thrower, RENA, 0).await?;
        let at = Tile::new(50 * self.number, self.roll(130..240));
        for side in BOTH {
            self.go_to(side, SILENT_MAP, at).await?;
        }
        let lying =
            || self.look(thrower, |sight| sight.nearest_drop(|it| it.at.distance(at) <= 2 * PICKING_RANGE));
        // The model could not tell what an earlier errand has left here from this one's item.
        if lying().is_some() {
            return Err(Stop::GaveUp);
        }
        let fades = self.state().now + self.data.rules.drop_lifetime;
        let (throw, _) = self.throw(thrower, Asset::Rena, vec![Drop { slot, at }]).await?;
        lying().ok_or(Stop::GaveUp)?;

        self.may_come_to(vec![vec![(hunter, Asset::Zen, -HIGHEST_CHARGES..=-1)]]);
        // A crash gives the item back to the thrower.
        let question = self.may_come_to(BOTH.map(|side| exactly(&[(side, Asset::Rena, 1)])).into());
        self.state().model.note_snatching(throw, question);
        self.send(hunter, [Helper(HelperRequest::Save(gleaner()))]);
        self.send(hunter, self.insist(Helper(HelperRequest::Start)));
        self.send(hunter, [chat("/offlevel")]);
        // Only the closing of the connection ends this wait.
        match self.read_until(hunter, |_| false).await {
            Err(Stop::Disconnected) => {}
            other => return other.map(drop),
        }

        self.pause(self.roll(0..3000)).await;
        self.ask(thrower, []).await?;
        if lying().is_none() && self.state().now < fades {
            self.confirm(question, &[(hunter, Asset::Rena, 1)])?;
            self.state().model.note_not_lying(question);
            self.count(Count::OfflinePickUps);
        }
        Ok(())
    }
}
