//! What bots do with Cookies. The Saucer answers in words, so they read its shipped texts.

use super::Count;
use super::assets::Asset::Cookies;
use super::model::{Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};

const DAILY_GIFT: i64 = 200;
const FRESH_START: i64 = 1999;
const HEIST_HAUL: i64 = 800;
const HEIST_FINE: i64 = 450;
const BUY_IN: i64 = 1000;
const BLINDS: [i64; 2] = [10, 20];
/// As a multiple of the wager.
const HIGHEST_PRIZE: i64 = 10_000;

/// The number that follows the last of these words to have one.
pub fn number_after(text: &str, words: &str) -> Option<i64> {
    text.rmatch_indices(words).find_map(|(at, _)| {
        let figures =
            text[at + words.len()..].chars().take_while(|sign| sign.is_ascii_digit() || *sign == ',');
        figures.filter(char::is_ascii_digit).collect::<String>().parse().ok()
    })
}

/// What a wager gained, if these words end it.
fn verdict(said: &str, stake: i64) -> Option<i64> {
    let won = number_after(said, "comes back as ").map(|returned| returned - stake);
    won.or(number_after(said, "You get your ").map(|_| 0))
        .or(number_after(said, "ou lose ").map(|lost| -lost))
}

impl Pair {
    pub async fn take_gift(&self, side: Side) -> Errand {
        let gift = [(side, Cookies, DAILY_GIFT)];
        let days = self.state().days;
        // Midnight may come between two requests.
        let questions = [(); 2].map(|()| self.may_come_to(vec![exactly(&gift)]));
        let said = self.say(side, self.insist(chat("/cookies daily"))).await?;
        let taken = said.matches("You take ").count();
        for _ in 0..taken {
            self.note_once_a_day(side, Count::Gifts, days)?;
        }
        self.confirm(questions[0], &gift.repeat(taken.min(1)))?;
        self.confirm(questions[1], &gift.repeat(taken.saturating_sub(1)))
    }

    pub async fn spin(&self, side: Side) -> Errand {
        let stake = self.roll(10..50);
        let question = self.may_come_to(vec![vec![(side, Cookies, -stake..=stake * HIGHEST_PRIZE)]]);
        let said = self.say(side, vec![chat(format!("/slots {stake}"))]).await?;
        self.confirm(question, &[(side, Cookies, verdict(&said, stake).ok_or(Stop::GaveUp)?)])?;
        self.count(Count::Spins);
        Ok(())
    }

    pub async fn play_roulette(&self, side: Side) -> Errand {
        let stake = self.roll(10..50);
        let (bet, odds) = if self.roll(0..4) == 0 { ("zero", 35) } else { ("red", 1) };
        let outcomes = [-stake, stake * odds].map(|gain| vec![(side, Cookies, gain)]);
        self.count_deal(Count::Roulettes, side, &outcomes, vec![chat(format!("/roulette {bet} {stake}"))])
            .await
    }

    /// Stakes all Cookies, and declares bankruptcy if they are lost.
    pub async fn go_all_in(&self, side: Side) -> Errand {
        let all = self.at_hand(side).await?[&(side, Cookies)];
        let outcomes = [-all, all].map(|gain| vec![(side, Cookies, gain)]);
        if self.deal(side, &outcomes, vec![chat("/roulette all red")]).await? != Some(0) && all > 0 {
            return Ok(());
        }
        let fresh_start = vec![(side, Cookies, FRESH_START)];
        self.count_deal(Count::Bankruptcies, side, &[fresh_start], self.insist(chat("/bankrupt"))).await
    }

    pub async fn rob_vault(&self, side: Side) -> Errand {
        let outcomes = [-HEIST_FINE, HEIST_HAUL].map(|gain| vec![(side, Cookies, gain)]);
        self.count_deal(Count::Heists, side, &outcomes, vec![chat("/heist hack")]).await
    }

    /// If it is cut short, the census stands on the hand.
    pub async fn play_blackjack(&self, side: Side) -> Errand {
        let stake = 2 * self.roll(5..25);
        let gains = [-stake, stake, stake * 3 / 2];
        let question = self.may_come_to(gains.map(|gain| exactly(&[(side, Cookies, gain)])).into());
        let hit = vec![chat("/blackjack hit"); self.roll(0..2)];
        for lines in [vec![chat(format!("/blackjack {stake}"))], hit, self.insist(chat("/blackjack stand"))] {
            if let Some(gain) = verdict(&self.say(side, lines).await?, stake) {
                self.count(Count::BlackjackHands);
                return self.confirm(question, &[(side, Cookies, gain)]);
            }
        }
        Err(Stop::GaveUp)
    }

    /// One hand without a raise, so that one of the two wins a blind at most. The census leaves a table too.
    pub async fn play_poker(&self, host: Side) -> Errand {
        let guest = 1 - host;
        let pots = BLINDS
            .into_iter()
            .flat_map(|blind| BOTH.map(|won| [(won, Cookies, blind), (1 - won, Cookies, -blind)]));
        let question = self.may_come_to(pots.map(|pot| exactly(&pot)).collect());
        let said = self.say(host, self.insist(chat("/poker open"))).await?;
        let table = number_after(&said, "Poker, table ").ok_or(Stop::GaveUp)?;
        // Had the host lost its seat meanwhile, the number could be another pair's by now.
        let said = self.say(guest, self.insist(chat(format!("/poker join {table}")))).await?;
        if !said.contains(self.names()[host].as_str()) || !said.contains("Poker, table ") {
            return Err(Stop::GaveUp);
        }
        self.say(guest, self.insist(chat("/poker deal"))).await?;
        for _ in 0..self.roll(0..7) {
            for side in BOTH {
                self.send(side, [chat("/poker call")]);
            }
            self.send(host, [chat("/poker check")]);
            self.say(guest, vec![chat("/poker check")]).await?;
        }
        let mut said = [String::new(), String::new()];
        for side in [host, guest, host] {
            said[side] += &self.say(side, self.insist(chat("/poker leave"))).await?;
        }
        let mut gains = Vec::new();
        for side in BOTH {
            let cash = number_after(&said[side], "You leave the table with ").ok_or(Stop::GaveUp)?;
            gains.push((side, Cookies, cash - BUY_IN));
        }
        self.count(Count::PokerHands);
        self.confirm(question, &gains)
    }
}
