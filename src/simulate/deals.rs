//! The steps that most errands are made of.

use devias_protocol::{ClientMessage, ServerMessage, Slot};
use devias_world::testkit::notices;

use super::Count;
use super::assets::Asset;
use super::model::{Change, Holdings, Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};
use super::wagers::number_after;

/// Longer than any wait of an errand, even if the store is slow.
const SECONDS_OF_PATIENCE: u32 = 40;

/// What each of the two has been told.
pub type Heard = [Vec<ServerMessage>; 2];

/// Returns the notices as one line, since a long one is broken at any space.
pub fn words_in(heard: &[ServerMessage]) -> String {
    notices(heard).replace('\n', " ")
}

pub fn says(heard: &[ServerMessage], words: &str) -> bool {
    words_in(heard).contains(words)
}

/// Returns the requests that take a bot to Lorencia. That also closes any window.
pub fn going_home() -> Vec<ClientMessage> {
    vec![chat("/move 0 140 130"), ClientMessage::Ready]
}

impl Pair {
    pub async fn say(&self, side: Side, lines: Vec<ClientMessage>) -> Errand<String> {
        Ok(words_in(&self.ask(side, lines).await?))
    }

    /// Returns where the bag has the asset, after making it so that the bag has at least `count`.
    pub async fn fetch(&self, side: Side, asset: Asset, count: usize) -> Errand<Slot> {
        let find = async || -> Errand<Vec<Slot>> {
            let bag = self.bag(side).await?.into_iter();
            Ok(bag.filter(|(_, item)| Asset::of_item(item) == Some(asset)).map(|(slot, _)| slot).collect())
        };
        let mut slots = find().await?;
        if slots.len() < count {
            let missing = count - slots.len();
            let gain = [(side, asset, missing as i64)];
            let question = self.may_come_to(vec![exactly(&gain)]);
            self.send(side, [chat(format!("/item {} x{missing}", asset.notation().ok_or(Stop::GaveUp)?))]);
            slots = find().await?;
            if slots.len() < count {
                return Err(Stop::GaveUp);
            }
            self.confirm(question, &gain)?;
        }
        slots.first().copied().ok_or(Stop::GaveUp)
    }

    /// Returns what a client shows without a trip to the vault.
    pub async fn at_hand(&self, side: Side) -> Errand<Holdings> {
        let said = self.say(side, vec![ClientMessage::ListInventory, chat("/cookies")]).await?;
        let cookies = number_after(&said, "You have ").ok_or(Stop::GaveUp)?;
        let mut holdings = Holdings::from([((side, Asset::Cookies), cookies)]);
        self.look(side, |sight| {
            holdings.insert((side, Asset::Zen), sight.zen.0.into());
            holdings.insert((side, Asset::Resets), sight.resets.into());
            // A limited code's gift can arrive at any time, and only a census counts it.
            let assets = sight.inventory.values().filter_map(Asset::of_item);
            for asset in assets.filter(|asset| !matches!(asset, Asset::Keepsake(_))) {
                *holdings.entry((side, asset)).or_default() += 1;
            }
        });
        Ok(holdings)
    }

    /// Sends requests that may come to one of these outcomes, or be refused. What the client then shows must be its part of
    /// that outcome, and counts as confirmed. Returns the outcome's place in the list.
    pub async fn deal(
        &self,
        side: Side,
        outcomes: &[Change],
        requests: Vec<ClientMessage>,
    ) -> Errand<Option<usize>> {
        let mut expected = self.at_hand(side).await?;
        let question = self.may_come_to(outcomes.iter().map(|change| exactly(change)).collect());
        self.send(side, requests);
        let mut shown = self.at_hand(side).await?;
        expected.retain(|_, amount| *amount != 0);
        shown.retain(|_, amount| *amount != 0);
        if shown == expected {
            return self.confirm(question, &[]).map(|()| None);
        }
        let is_shown = |change: &Change| {
            let mut after = expected.clone();
            for (_, asset, amount) in
                change.iter().filter(|(who, asset, _)| *who == side && !asset.is_of_castle())
            {
                *after.entry((side, *asset)).or_default() += amount;
            }
            after.retain(|_, amount| *amount != 0);
            after == shown
        };
        let place = outcomes.iter().position(is_shown).ok_or_else(|| {
            Stop::Fault(format!("{expected:?} became {shown:?}, which is none of {outcomes:?}"))
        })?;
        self.confirm(question, &outcomes[place]).map(|()| Some(place))
    }

    /// Works like [`deal`](Self::deal), and counts a deal that was not refused.
    pub async fn count_deal(
        &self,
        count: Count,
        side: Side,
        outcomes: &[Change],
        requests: Vec<ClientMessage>,
    ) -> Errand {
        if self.deal(side, outcomes, requests).await?.is_some() {
            self.count(count);
        }
        Ok(())
    }

    /// Once a second, `actor` sends what `requests` returns and both listen, until `is_over` holds for what one of them has
    /// heard. Returns all that each has heard.
    pub async fn keep_at(
        &self,
        actor: Side,
        requests: impl Fn() -> Vec<ClientMessage>,
        is_over: impl Fn(&[ServerMessage]) -> bool,
    ) -> Errand<Heard> {
        let mut heard = Heard::default();
        for _ in 0..SECONDS_OF_PATIENCE {
            let was_over = heard.iter().any(|messages| is_over(messages));
            for side in [actor, 1 - actor] {
                let requests = if side == actor && !was_over { requests() } else { Vec::new() };
                heard[side].extend(self.ask(side, requests).await?);
            }
            // The other has had one more turn, in which to hear the same.
            if was_over {
                return Ok(heard);
            }
            if !heard.iter().any(|messages| is_over(messages)) {
                self.pause(1000).await;
            }
        }
        Err(Stop::GaveUp)
    }

    /// Waits until one of the two has been told these words.
    pub async fn hear(&self, words: &str) -> Errand<Heard> {
        self.keep_at(0, Vec::new, |heard| says(heard, words)).await
    }

    /// Whatever cuts the errand short, the bot sends these before the next census. They must do no harm if they are repeated.
    pub fn before_census(&self, side: Side, requests: impl IntoIterator<Item = ClientMessage>) {
        self.state().farewell[side].extend(requests);
    }

    /// Makes both go back to Lorencia before the next census, so that neither logs in where another pair plays.
    pub fn go_home_before_census(&self) {
        for side in BOTH {
            self.before_census(side, going_home());
        }
    }

    /// Makes the next census wait for a prize that is left lying.
    pub fn leave_prize_lying(&self) {
        self.go_home_before_census();
        self.state().has_prize_lying = true;
    }

    /// Notes a gift that comes once a day. `days` is the pair's count of days from before it asked, since a gift can be dated
    /// only if that has not changed.
    pub fn note_once_a_day(&self, side: Side, gift: Count, days: u32) -> Errand {
        self.count(gift);
        let state = &mut *self.state();
        if state.days == days && !state.gifts.insert((side, gift, state.today)) {
            return Err(Stop::Fault(format!("{side} got one of the {gift:?} twice on {}", state.today)));
        }
        Ok(())
    }
}
