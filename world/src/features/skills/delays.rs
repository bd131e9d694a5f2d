//! The wait between two casts of a skill that has a `delay`.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_protocol::SkillId;

use crate::data::skills::Skill;
use crate::kernel::Moment;

/// A cast may come this much too early, because lag held up the one before it. The next wait is longer by as much.
const ALLOWANCE: Duration = Duration::from_secs(1);

/// When each of one player's skills is ready again.
#[derive(Default)]
pub(super) struct Delays(BTreeMap<SkillId, Moment>);

impl Delays {
    /// Returns whether the skill's wait is over.
    pub fn allow(&self, skill: &Skill, now: Moment) -> bool {
        self.0.get(&skill.ordinary()).is_none_or(|ready| now + ALLOWANCE >= *ready)
    }

    /// Starts the wait after a cast.
    pub fn start(&mut self, skill: &Skill, now: Moment) {
        if !skill.delay.is_zero() {
            let ready = self.0.entry(skill.ordinary()).or_insert(now);
            *ready = now.max(*ready) + skill.delay;
        }
    }
}
