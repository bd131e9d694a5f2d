//! Bots who change channels, as players who want to double an item do.

use devias_protocol::ClientMessage::{Drop, PickUp, SelectCharacter};
use devias_protocol::{ServerMessage, Tile};

use super::Count;
use super::assets::Asset;
use super::errands::{RENA, SILENT_MAP};
use super::model::{Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop};

impl Pair {
    /// One throws an item to the other, and at the same moment logs in on the other channel, with its first connection
    /// still open. If the partner gets the item, the census must not find it with the thrower too.
    pub async fn throw_and_hop(&self, thrower: Side) -> Errand {
        let partner = 1 - thrower;
        let slot = self.provide(thrower, RENA, 0).await?;
        let at = Tile::new(50 * self.number, self.roll(10..90));
        for side in BOTH {
            self.go_to(side, SILENT_MAP, at).await?;
        }
        let lying = || self.look(partner, |sight| sight.nearest_drop(|it| it.at.distance(at) <= 2));
        // The model could not tell what an earlier errand has left here from this one's item.
        if lying().is_some() {
            return Err(Stop::GaveUp);
        }
        let channel = self.state().channel;
        let throw = self.state().model.throw(thrower, Asset::Rena, channel);
        self.send(thrower, [Drop { slot, at }]);
        self.pause(self.roll(0..200)).await;
        self.log_in_on(1 - channel, thrower).await?;
        self.ask(thrower, [SelectCharacter(self.names()[thrower])]).await?;
        self.count(Count::ChannelChanges);

        self.ask(partner, []).await?;
        let Some(drop) = lying() else { return Ok(()) };
        self.confirm(throw, &[(thrower, Asset::Rena, -1)])?;
        // A crash gives the item back to the thrower.
        let question = self.may_come_to(BOTH.map(|side| exactly(&[(side, Asset::Rena, 1)])).into());
        self.state().model.note_snatching(throw, question);
        let heard = self.ask(partner, [PickUp(drop.id)]).await?;
        if heard.iter().any(|message| matches!(message, ServerMessage::PickedUp { .. })) {
            self.confirm(question, &[(partner, Asset::Rena, 1)])?;
            self.state().model.note_not_lying(question);
        }
        Ok(())
    }
}
