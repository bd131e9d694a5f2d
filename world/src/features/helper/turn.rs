//! One turn of an offline hunter: the requests that its client's Helper would send now.

use std::time::Duration;

use devias_protocol::{ClientMessage, HelperPlan, SkillId, Tile};
use smallvec::SmallVec;

use super::hunts::{self, Hunts};
use super::running;
use crate::actors::{Action, Ctx, HuntEnding, Player};
use crate::data::skills::Skill;
use crate::features::{learning, skills};
use crate::kernel::{Moment, MonsterId, PlayerId};
use crate::space::{Entity, Instance};

/// The time between two turns. A turn has at most one blow or cast, which is within any player's pace.
pub(crate) const TURN: Duration = Duration::from_millis(500);
/// A hunter who is to return goes no further from its home than this, since a way back is sought no further.
const LEASH: u8 = 12;
/// The steps of one walk towards something that may move.
const STRIDE: usize = 3;
/// How often gear is looked at, and what was out of reach gets another try.
const REVIEW_INTERVAL: Duration = Duration::from_secs(10);

/// The requests of one turn.
pub(crate) type Requests = SmallVec<[ClientMessage; 3]>;

/// What a hunter remembers from one turn to the next.
#[derive(Default)]
pub(super) struct Memory {
    pub prey: Option<MonsterId>,
    /// Monsters and drops to which it has found no way, and drops that it has asked for.
    pub ignored: Vec<Entity>,
    /// When each of the two extra skills was last cast.
    pub extra_casts: [Moment; 2],
    pub combo_step: usize,
    /// When it last cast each buff on each player.
    pub buffed: Vec<(SkillId, PlayerId, Moment)>,
    /// Whether the last turn went to a buff.
    pub has_just_buffed: bool,
    last_at_home: Moment,
    next_review: Moment,
}

impl Memory {
    pub fn new(now: Moment) -> Memory {
        Memory { extra_casts: [now; 2], last_at_home: now, ..Memory::default() }
    }
}

/// A hunter while it chooses. It can only look at the world.
pub(super) struct Turn<'t> {
    pub cx: &'t Ctx,
    pub id: PlayerId,
    pub player: &'t Player,
    pub plan: &'t HelperPlan,
    pub memory: &'t mut Memory,
    pub requests: Requests,
    home: Tile,
}

/// Returns the requests of an offline hunter's turn, or `None` if its hunt is over.
pub(crate) fn plan_turn(cx: &mut Ctx, id: PlayerId) -> Option<Requests> {
    let player = cx.players.get(id)?;
    // Without a client, a character that was sent to another map never arrives there.
    if !player.can_act() || player.session.is_some() || cx.is_in_safe_zone(id) {
        running::stop(cx, id, HuntEnding::Moved);
    } else if hunts::is_overdue(cx, id) {
        running::stop(cx, id, HuntEnding::TimeUp);
    }
    let hunt = cx.features.get_mut::<Hunts>().0.get_mut(&id).filter(|hunt| hunt.ending.is_none())?;
    let plan = hunt.plan.clone();
    let home = hunt.home;
    let mut memory = std::mem::take(&mut hunt.memory);
    let player = &cx.players[id];
    let turn = Turn { cx, id, player, plan: &plan, memory: &mut memory, requests: Requests::new(), home };
    let requests = turn.play();
    cx.features.get_mut::<Hunts>().0.get_mut(&id)?.memory = memory;
    Some(requests)
}

impl<'t> Turn<'t> {
    fn play(mut self) -> Requests {
        if self.cx.now >= self.memory.next_review {
            self.memory.next_review = self.cx.now + REVIEW_INTERVAL;
            self.memory.ignored.clear();
            self.repair();
            self.order_raven();
        }
        self.drink_if_wounded();
        if self.player.allows(Action::Act) {
            // Each of these returns whether it has used the turn.
            let is_used = self.heal() || self.buff() || self.gather() || self.return_home();
            if !is_used {
                self.fight();
            }
        }
        self.requests
    }

    pub fn map(&self) -> &'t Instance {
        &self.cx.instances[self.player.instance()]
    }

    /// Returns the first of the hunter's skills that `suits`, whose requirements it meets, and whose delay is over.
    pub fn skill_that(&self, suits: impl Fn(&Skill) -> bool) -> Option<&'t Skill> {
        let is_usable = |skill: &Skill| {
            suits(skill)
                && skill.check_castable(self.player).is_ok()
                && skills::is_ready(self.cx, self.id, skill)
        };
        learning::known_skill(self.cx, self.id, &self.cx.data, is_usable)
    }

    /// Returns the skill that the settings mean by this number, if the hunter can use it.
    pub fn skill(&self, number: SkillId) -> Option<&'t Skill> {
        self.skill_that(|skill| skill.answers_to(number))
    }

    /// Returns whether a tile is within this range, and the hunter may go there for something.
    pub fn is_within(&self, range: u8, tile: Tile) -> bool {
        tile.distance(self.player.tile()) <= range
            && (self.plan.returns_after_seconds.is_none() || tile.distance(self.home) <= LEASH)
    }

    /// Stops a walk that is under way, as a client does before it strikes or casts.
    pub fn halt(&mut self) {
        let body = &self.player.body;
        if body.heading() != body.tile {
            self.requests.push(ClientMessage::Walk {
                from: body.tile,
                steps: Vec::new(),
                facing: body.facing,
            });
        }
    }

    /// Walks towards a tile that is within `range` of the goal. Returns false if there is no way outside safe zones.
    pub fn approach(&mut self, goal: Tile, range: u8) -> bool {
        let from = self.player.tile();
        if !self.player.allows(Action::Walk) {
            return false;
        }
        // A new walk would lose the step that is half done.
        if self.player.body.heading() != from {
            return true;
        }
        let path =
            self.map().monster_path(from, goal, range, Instance::is_wild, |_| true).unwrap_or_default();
        let steps: Vec<_> =
            path.windows(2).take(STRIDE).filter_map(|pair| pair[0].towards(pair[1])).collect();
        let Some(facing) = steps.last().copied() else { return false };
        self.requests.push(ClientMessage::Walk { from, steps, facing });
        true
    }

    fn return_home(&mut self) -> bool {
        let Some(seconds) = self.plan.returns_after_seconds else { return false };
        if self.player.tile().distance(self.home) > 1 {
            // With a time of zero, it could otherwise never reach anything.
            let allowed = Duration::from_secs(seconds.max(1).into());
            if self.cx.now - self.memory.last_at_home <= allowed {
                return false;
            }
            self.memory.prey = None;
            if self.approach(self.home, 1) {
                return true;
            }
        }
        self.memory.last_at_home = self.cx.now;
        false
    }
}
