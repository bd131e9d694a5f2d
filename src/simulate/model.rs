//! What two players must own, going only by what they asked for and what they were told.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use std::time::Duration;

use devias_world::Moment;

use super::assets::Asset;

/// One of a pair: 0 or 1.
pub type Side = usize;
/// One of the two channels: 0 or 1.
pub type ChannelIndex = usize;

pub type Holdings = BTreeMap<(Side, Asset), i64>;
/// Gains and losses that happen together or not at all.
pub type Change = Vec<(Side, Asset, i64)>;
/// The same, where only the bounds of an amount are known.
pub type Outcome = Vec<(Side, Asset, RangeInclusive<i64>)>;

pub fn exactly(change: &[(Side, Asset, i64)]) -> Outcome {
    change.iter().map(|&(side, asset, amount)| (side, asset, amount..=amount)).collect()
}

/// A request whose answer has not come. It has had one of its outcomes, or none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question(u32);

/// An item that a player has thrown away. A crash of its channel gives it back, unless it was picked up or has faded.
struct Thrown {
    by: Side,
    asset: Asset,
    channel: ChannelIndex,
    /// The latest request about it. While that is open, its outcomes say where the item may be.
    question: Question,
    /// It lies there for certain before this moment.
    lies_until: Moment,
    /// It has faded for certain after this one. `None` until a census has shown that it was thrown by then.
    gone_by: Option<Moment>,
}

#[derive(Default)]
pub struct Model {
    /// The last census, and all that has been confirmed since. `None` before the first.
    sure: Option<Holdings>,
    open: BTreeMap<Question, Vec<Outcome>>,
    /// What becomes possible only if the players walk away.
    forfeits: Vec<(Question, Outcome)>,
    asked: u32,
    thrown: Vec<Thrown>,
}

impl Model {
    pub fn ask(&mut self, outcomes: Vec<Outcome>) -> Question {
        self.asked += 1;
        self.open.insert(Question(self.asked), outcomes);
        Question(self.asked)
    }

    pub fn allow(&mut self, question: Question, outcome: Outcome) {
        self.open.entry(question).and_modify(|outcomes| outcomes.push(outcome));
    }

    pub fn allow_on_leaving(&mut self, question: Question, outcome: Outcome) {
        self.forfeits.push((question, outcome));
    }

    pub fn note_leaving(&mut self) {
        for (question, outcome) in std::mem::take(&mut self.forfeits) {
            self.allow(question, outcome);
        }
    }

    /// A player who had lost its connection is back in its dungeon, so that has not cost it this forfeit.
    pub fn note_rejoining(&mut self, question: Question, forfeit: Outcome) {
        self.open.entry(question).and_modify(|outcomes| outcomes.retain(|outcome| *outcome != forfeit));
        self.allow_on_leaving(question, forfeit);
    }

    /// Asks the question whether an item has left the bag for the ground.
    pub fn throw(&mut self, by: Side, asset: Asset, channel: ChannelIndex) -> Question {
        let question = self.ask(vec![exactly(&[(by, asset, -1)])]);
        self.thrown.push(Thrown {
            by,
            asset,
            channel,
            question,
            lies_until: Moment::default(),
            gone_by: None,
        });
        question
    }

    /// The item of this throw lies on the ground until that moment, or longer.
    pub fn note_lying(&mut self, throw: Question, until: Moment) {
        for thrown in self.thrown.iter_mut().filter(|thrown| thrown.question == throw) {
            thrown.lies_until = until;
        }
    }

    /// Somebody has asked to pick up the item of this throw.
    pub fn note_snatching(&mut self, throw: Question, snatch: Question) {
        for thrown in self.thrown.iter_mut().filter(|thrown| thrown.question == throw) {
            thrown.question = snatch;
            thrown.lies_until = Moment::default();
        }
    }

    /// The item that this question is about does not lie on the ground.
    pub fn note_not_lying(&mut self, question: Question) {
        self.thrown.retain(|thrown| thrown.question != question);
    }

    /// All that was asked before this moment is saved.
    pub fn note_saved(&mut self, moment: Moment, time_to_fade: Duration) {
        self.thrown.retain_mut(|thrown| moment <= *thrown.gone_by.get_or_insert(moment + time_to_fade));
    }

    pub fn has_thrown_on(&self, channels: &[ChannelIndex]) -> bool {
        self.thrown.iter().any(|thrown| channels.contains(&thrown.channel))
    }

    pub fn note_crash(&mut self, channels: &[ChannelIndex], now: Moment) {
        let freed: Vec<_> = self.thrown.extract_if(.., |thrown| channels.contains(&thrown.channel)).collect();
        for Thrown { by, asset, question, lies_until, .. } in freed {
            let gain = [(by, asset, 1)];
            if now >= lies_until && !self.open.contains_key(&question) {
                self.ask(vec![exactly(&gain)]);
            } else if let Some(sure) = self.sure.as_mut().filter(|_| now < lies_until) {
                add(sure, &gain);
            }
        }
    }

    /// The server has said that this happened, so from now on it must have, and once.
    pub fn confirm(&mut self, question: Question, change: &[(Side, Asset, i64)]) -> Result<(), String> {
        let outcomes = self.open.remove(&question).unwrap_or_default();
        let mut told = Holdings::new();
        add(&mut told, change);
        if !fits(&told, &[&outcomes], &mut Vec::new()) {
            return Err(format!("they were told of {change:?}, but had asked for one of {outcomes:?}"));
        }
        for sure in self.sure.iter_mut() {
            add(sure, change);
        }
        Ok(())
    }

    /// Adds what the pair has in the castle to what it must own at its next census.
    pub fn begin_counting(&mut self, holdings: &[(Side, Asset, i64)]) {
        for sure in self.sure.iter_mut() {
            add(sure, holdings);
        }
    }

    pub fn open_questions(&self) -> usize {
        self.open.len()
    }

    /// A census that passes answers all open questions.
    pub fn check(&mut self, mut census: Holdings) -> Result<(), String> {
        if let Some(sure) = &self.sure {
            census.retain(|key, _| !key.1.is_of_castle() || sure.contains_key(key));
            let mut excess = census.clone();
            for (key, amount) in sure.iter() {
                *excess.entry(*key).or_default() -= amount;
            }
            excess.retain(|_, amount| *amount != 0);
            let open: Vec<_> = self.open.values().collect();
            if !fits(&excess, &open, &mut Vec::new()) {
                return Err(format!(
                    "what they own differs from what they were told by {excess:?}; unanswered were {open:?}"
                ));
            }
        }
        census.retain(|(_, asset), _| !asset.is_of_castle());
        self.sure = Some(census);
        self.open.clear();
        self.forfeits.clear();
        Ok(())
    }
}

fn add(holdings: &mut Holdings, change: &[(Side, Asset, i64)]) {
    for &(side, asset, amount) in change.iter() {
        *holdings.entry((side, asset)).or_default() += amount;
    }
}

/// Whether at most one outcome of each question, together with those `chosen`, comes to `excess`.
fn fits<'m>(excess: &Holdings, questions: &[&'m Vec<Outcome>], chosen: &mut Vec<&'m Outcome>) -> bool {
    let Some((outcomes, rest)) = questions.split_first() else {
        let mut bounds: BTreeMap<_, (i64, i64)> = excess.keys().map(|key| (*key, (0, 0))).collect();
        for (side, asset, amount) in chosen.iter().copied().flatten() {
            let (least, most) = bounds.entry((*side, *asset)).or_default();
            *least += amount.start();
            *most += amount.end();
        }
        return bounds
            .iter()
            .all(|(key, (least, most))| (least..=most).contains(&excess.get(key).unwrap_or(&0)));
    };
    fits(excess, rest, chosen)
        || outcomes.iter().any(|outcome| {
            chosen.push(outcome);
            let does = fits(excess, rest, chosen);
            chosen.pop();
            does
        })
}

#[cfg(test)]
mod tests {
    use super::Asset::{Rena, Zen};
    use super::*;

    const SALE: [(Side, Asset, i64); 4] = [(0, Rena, -1), (1, Rena, 1), (0, Zen, 30), (1, Zen, -30)];

    fn census(rena: [i64; 2], zen: [i64; 2]) -> Holdings {
        [((0, Rena), rena[0]), ((1, Rena), rena[1]), ((0, Zen), zen[0]), ((1, Zen), zen[1])].into()
    }

    fn selling() -> (Model, Question) {
        let mut model = Model::default();
        model.check(census([2, 0], [0, 100])).unwrap();
        let question = model.ask(vec![exactly(&SALE)]);
        (model, question)
    }

    #[test]
    fn an_unanswered_trade_is_whole_or_never_happened() {
        let passes = |rena, zen| selling().0.check(census(rena, zen)).is_ok();
        assert!(passes([2, 0], [0, 100]) && passes([1, 1], [30, 70]));
        assert!(!passes([1, 1], [0, 100]), "half of it");
        assert!(!passes([2, 1], [30, 70]), "an item twice");
        assert!(!passes([0, 2], [60, 40]), "all of it twice");
    }

    #[test]
    fn a_confirmed_trade_must_stay() {
        for (rena, zen, passes) in [([2, 0], [0, 100], false), ([1, 1], [30, 70], true)] {
            let (mut model, question) = selling();
            model.confirm(question, &SALE).unwrap();
            assert!(model.confirm(question, &SALE).is_err(), "it cannot be confirmed again");
            assert_eq!(model.check(census(rena, zen)).is_ok(), passes);
        }
    }

    #[test]
    fn a_thrown_item_must_come_back_from_a_crash_unless_it_may_have_faded() {
        for (crash, rena, passes) in
            [(59, 2, true), (59, 1, false), (61, 1, true), (61, 2, true), (61, 3, false)]
        {
            let mut model = Model::default();
            model.check(census([2, 0], [0, 0])).unwrap();
            let throw = model.throw(0, Rena, 1);
            model.confirm(throw, &[(0, Rena, -1)]).unwrap();
            model.note_lying(throw, Moment(Duration::from_secs(60)));
            model.note_crash(&[1], Moment(Duration::from_secs(crash)));
            assert_eq!(model.check(census([rena, 0], [0, 0])).is_ok(), passes, "{crash} {rena}");
        }
    }

    #[test]
    fn a_crash_of_another_channel_gives_no_thrown_item_back() {
        let mut model = Model::default();
        model.check(census([2, 0], [0, 0])).unwrap();
        let throw = model.throw(0, Rena, 1);
        model.confirm(throw, &[(0, Rena, -1)]).unwrap();
        model.note_crash(&[0], Moment::default());
        assert!(model.check(census([2, 0], [0, 0])).is_err());
    }

    #[test]
    fn a_stake_is_lost_only_by_those_who_leave() {
        for (leaves, rejoins) in [(false, false), (true, false), (true, true)] {
            let (mut model, question) = selling();
            model.allow_on_leaving(question, exactly(&[(0, Rena, -1)]));
            if leaves {
                model.note_leaving();
            }
            if rejoins {
                model.note_rejoining(question, exactly(&[(0, Rena, -1)]));
            }
            assert_eq!(model.check(census([1, 0], [0, 100])).is_ok(), leaves && !rejoins);
        }
    }
}
