//! A portal to Kalima. Whatever cuts it short, its Lost Map is spent only if someone has walked in.

use devias_protocol::{ClientMessage, ItemKind, MapId, ServerMessage, Tile};

use super::Count;
use super::assets::Asset;
use super::errands::SILENT_MAP;
use super::model::{Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};

const LOST_MAP: ItemKind = ItemKind::new(14, 28);
const FIRST_KALIMA: MapId = MapId(24);
/// Longer than the portal lasts, even if the store is slow.
const SECONDS_OF_PATIENCE: u32 = 30;

impl Pair {
    /// One throws a Lost Map further than its portal reaches. Half of the time the other then walks in.
    pub async fn open_portal(&self, thrower: Side) -> Errand {
        for side in BOTH {
            self.send(side, [chat("/setlevel 40")]);
        }
        let slot = self.provide(thrower, LOST_MAP, 1).await?;
        self.meet().await?;
        self.form_party(None).await?;
        let feet = self.look(thrower, |sight| sight.tile);
        let at = Tile::new(feet.x, feet.y.saturating_add(4));
        // The model is asked nothing yet, so a census must find the map, whatever happens from here on.
        let heard = self.ask(thrower, [ClientMessage::Drop { slot, at }]).await?;
        if !heard.contains(&ServerMessage::Dropped { slot, accepted: true }) {
            return Err(Stop::GaveUp);
        }
        if self.roll(0..2) == 0 {
            self.pause(self.roll(0..12_000)).await;
            self.count(Count::UnusedPortals);
            return Ok(());
        }
        let guest = 1 - thrower;
        let spent = [(thrower, Asset::LostMap, -1)];
        let question = self.may_come_to(vec![exactly(&spent)]);
        self.go_to(guest, SILENT_MAP, at).await?;
        for _ in 0..SECONDS_OF_PATIENCE {
            self.pause(1000).await;
            self.ask(guest, []).await?;
            if self.look(guest, |sight| sight.map) == FIRST_KALIMA {
                self.count(Count::Passages);
                return self.confirm(question, &spent);
            }
        }
        Err(Stop::GaveUp)
    }
}
