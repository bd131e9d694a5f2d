//! The fight itself, round by round.

use devias_world::rand::seq::IteratorRandom;
use devias_world::rand::{Rng, RngExt};
use devias_world::{Text, text};
use serde::{Deserialize, Serialize};

use crate::{Role, Rules};

const FULL_GAUGE: u8 = 100;

/// Allies go by their place in the party.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Strike,
    Defend,
    Heal(usize),
    Revive(usize),
    LimitBreak,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fighter {
    pub role: Role,
    pub life: u32,
    pub full_life: u32,
    pub choice: Option<Action>,
}

/// What the last round did.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Report {
    pub dealt: u32,
    pub healed: u32,
    pub taken: u32,
    /// `None` for a sweep.
    pub victim: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fight {
    rules: Rules,
    pub party: Vec<Fighter>,
    pub boss_life: u32,
    /// The one being chosen for, from 1.
    pub round: u32,
    pub gauge: u8,
    pub revives: u8,
    pub(crate) report: Option<Report>,
}

impl Fight {
    pub fn new(rules: &Rules, roles: &[Role]) -> Fight {
        let fighter = |role: &Role| {
            let life = rules.talents(*role).life.into();
            Fighter { role: *role, life, full_life: life, choice: None }
        };
        let party = roles.iter().map(fighter).collect();
        let fight = Fight {
            rules: rules.clone(),
            party,
            boss_life: 0,
            round: 1,
            gauge: 0,
            revives: rules.revives,
            report: None,
        };
        Fight { boss_life: fight.full_boss_life(), ..fight }
    }

    pub(crate) fn full_boss_life(&self) -> u32 {
        u32::from(self.rules.life_per_player) * self.party.len() as u32
    }

    /// Whether the boss will hit everyone this round.
    pub fn is_sweep(&self) -> bool {
        self.round.is_multiple_of(self.rules.sweep_every.into())
    }

    /// `None` while it goes on.
    pub fn is_won(&self) -> Option<bool> {
        let is_lost =
            self.round > self.rules.rounds.into() || self.party.iter().all(|fighter| fighter.life == 0);
        (self.boss_life == 0 || is_lost).then_some(self.boss_life == 0)
    }

    pub fn check(&self, place: usize, action: Action) -> Result<(), Text> {
        let is_up = |place: usize| self.party.get(place).map(|fighter| fighter.life > 0);
        Err(match action {
            _ if is_up(place) != Some(true) => text!("crumble.you_are_down"),
            Action::Heal(ally) if is_up(ally) != Some(true) => text!("crumble.needs_revive"),
            Action::Revive(_) if self.revives == 0 => text!("crumble.no_revives"),
            Action::Revive(ally) if is_up(ally) != Some(false) => text!("crumble.not_down"),
            Action::LimitBreak if self.gauge < FULL_GAUGE => {
                text!("crumble.gauge_not_full", gauge = self.gauge)
            }
            _ => return Ok(()),
        })
    }

    /// It may be changed until the round is played.
    pub fn choose(&mut self, place: usize, action: Action) -> Result<(), Text> {
        self.check(place, action).map(|()| self.party[place].choice = Some(action))
    }

    pub(crate) fn have_all_chosen(&self) -> bool {
        self.party.iter().all(|fighter| fighter.life == 0 || fighter.choice.is_some())
    }

    /// The party acts in order, and then the boss.
    pub fn play_round(&mut self, rng: &mut impl Rng) {
        let mut report = Report::default();
        for place in 0..self.party.len() {
            if let Some(chosen) = self.party[place].choice {
                // Someone earlier may have used the gauge, or revived the same ally.
                let action = self.check(place, chosen).map_or(Action::Strike, |()| chosen);
                self.act(place, action, &mut report, rng);
            }
        }
        self.boss_life = self.boss_life.saturating_sub(report.dealt);
        if self.boss_life > 0 {
            self.strike_back(&mut report, rng);
            self.round += 1;
        }
        for fighter in self.party.iter_mut() {
            fighter.choice = None;
        }
        self.report = Some(report);
    }

    fn act(&mut self, place: usize, action: Action, report: &mut Report, rng: &mut impl Rng) {
        let talents = self.rules.talents(self.party[place].role);
        self.gauge = (self.gauge + self.rules.gauge_per_action).min(FULL_GAUGE);
        match action {
            Action::Defend => {}
            Action::Strike => report.dealt += u32::from(rng.random_range(talents.strike.clone())),
            Action::LimitBreak => {
                report.dealt += u32::from(self.rules.limit_break);
                self.gauge = 0;
            }
            Action::Heal(ally) => {
                let ally = &mut self.party[ally];
                let healed =
                    u32::from(rng.random_range(talents.heal.clone())).min(ally.full_life - ally.life);
                ally.life += healed;
                report.healed += healed;
            }
            Action::Revive(ally) => {
                let ally = &mut self.party[ally];
                ally.life = ((f64::from(ally.full_life) * talents.revive) as u32).max(1);
                self.revives -= 1;
                report.healed += ally.life;
            }
        }
    }

    fn strike_back(&mut self, report: &mut Report, rng: &mut impl Rng) {
        let defends = |fighter: &Fighter| fighter.choice == Some(Action::Defend);
        let cover = self.party.iter().position(|fighter| fighter.role == Role::Tank && defends(fighter));
        let standing = (0..self.party.len()).filter(|place| self.party[*place].life > 0);
        let mut size = 1.0;
        if !self.is_sweep() {
            report.victim = cover.or_else(|| standing.choose(rng));
            size = self.party.len() as f64 / f64::from(self.rules.usual_party);
        }
        for (place, fighter) in self.party.iter_mut().enumerate() {
            let share = match report.victim {
                Some(victim) if victim != place => continue,
                _ if defends(fighter) => self.rules.defended,
                None if cover.is_some() => self.rules.covered,
                _ => 1.0,
            };
            let damage = ((f64::from(rng.random_range(self.rules.blow.clone())) * size * share) as u32)
                .min(fighter.life);
            fighter.life -= damage;
            report.taken += damage;
        }
    }
}
