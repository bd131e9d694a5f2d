//! Two bots' trade.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use devias_protocol::*;

use super::Bot;

impl Bot {
    /// Gives another bot in view one item and some Zen. Returns how long this bot waited, after both had
    /// agreed, to be told that the trade is done.
    pub async fn trade_to(&mut self, taker: &mut Bot, slot: Slot, zen: Zen) -> Result<Duration> {
        const SETTLING: Duration = Duration::from_millis(2100);
        let step = |wanted: fn(&Trade) -> bool| {
            move |message: &ServerMessage| match message {
                ServerMessage::Trade(step) if wanted(step) => Some(*step),
                _ => None,
            }
        };
        self.send(ClientMessage::ProposeTrade(taker.sight.me)).await?;
        taker.expect("a proposal", step(|step| matches!(step, Trade::Proposed(_)))).await?;
        taker.send(ClientMessage::AnswerTrade { accepted: true }).await?;
        self.expect("a trade", step(|step| matches!(step, Trade::Opened { .. }))).await?;
        self.move_item((Storage::INVENTORY, slot), (Storage::TRADE, Slot(0))).await?;
        self.send(ClientMessage::OfferZen(zen)).await?;
        self.catch_up().await?;
        self.pause(SETTLING).await?;
        taker.send(ClientMessage::AgreeToTrade(true)).await?;
        let agreed = Instant::now();
        self.send(ClientMessage::AgreeToTrade(true)).await?;
        let ended = self.expect("the trade's end", step(|step| matches!(step, Trade::Ended(_)))).await?;
        ensure!(ended == Trade::Ended(TradeResult::Done), "{}'s trade came to {ended:?}", self.name);
        Ok(agreed.elapsed())
    }
}
