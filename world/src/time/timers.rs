use std::collections::BTreeMap;

use super::{Moment, Now};
use crate::characters::Pool;
use crate::combat::Combatant;
use crate::items::DropId;
use crate::maps::Entity;
use crate::mini_games::TableId;
use crate::{AccountId, MonsterId, PartyId, PlayerId, SessionId, World};

/// Something to do later. Timers are never cancelled: each checks whether it still applies when it fires.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Timer {
    Step(Entity),
    Think(MonsterId),
    DropLoot(MonsterId),
    RemoveCorpse(MonsterId),
    RespawnMonster(crate::monsters::Post),
    Revive(PlayerId),
    Recover(PlayerId),
    Potion {
        player: PlayerId,
        pool: Pool,
        amount: u32,
    },
    Buffs(Combatant),
    Charge(PlayerId),
    Raven(PlayerId),
    CheckGear(PlayerId),
    Summoned {
        member: PlayerId,
        by: PlayerId,
    },
    ExpireDrop(DropId),
    PartyHealth(PartyId),
    SessionDeadline(SessionId),
    SessionSecond(SessionId),
    SessionCountdown(SessionId),
    /// By its place in the definition.
    Wave(SessionId, usize),
    StandDown(crate::monsters::Crew),
    Timetable,
    TableDeadline(TableId),
    /// By its place in the registry.
    Chore(usize),
    LoadAgain(AccountId),
    DrawBacklog,
}

/// Deadlines in order of time, and of setting where times are equal.
#[derive(Default)]
pub(crate) struct Timers {
    queue: BTreeMap<(Moment, u64), Timer>,
    set_so_far: u64,
}

impl Timers {
    pub fn set(&mut self, due: Moment, timer: Timer) {
        self.set_so_far += 1;
        self.queue.insert((due, self.set_so_far), timer);
    }

    pub fn next_due(&self) -> Option<Moment> {
        self.queue.first_key_value().map(|((due, _), _)| *due)
    }

    pub fn pop_due(&mut self, now: Moment) -> Option<(Moment, Timer)> {
        let first = self.queue.first_entry().filter(|first| first.key().0 <= now)?;
        Some((first.key().0, first.remove()))
    }
}

impl World {
    pub(crate) fn after(&mut self, wait: std::time::Duration, timer: Timer) {
        self.timers.set(self.now + wait, timer);
    }

    pub(crate) fn present(&self) -> Now {
        Now { moment: self.now, wall: self.calendar.wall() }
    }

    /// The time that has passed by both clocks. A rehearsal speeds one up, and the other can jump.
    pub(crate) fn time_since(&self, earlier: Now) -> std::time::Duration {
        let real = self.calendar.wall().duration_since(earlier.wall).try_into().unwrap_or_default();
        (self.now - earlier.moment).min(real)
    }

    pub(crate) fn fire(&mut self, timer: Timer) {
        match timer {
            Timer::Step(entity) => self.take_step(entity),
            Timer::Think(monster) => self.think(monster),
            Timer::DropLoot(monster) => self.drop_monster_loot(monster),
            Timer::RemoveCorpse(monster) => self.remove_monster(monster),
            Timer::RespawnMonster(post) => self.fill_post(post),
            Timer::Revive(player) => self.revive_if_due(player),
            Timer::Recover(player) => self.recover(player),
            Timer::Potion { player, pool, amount } => self.restore(player, pool, amount),
            Timer::Buffs(bearer) => self.tend_buffs(bearer),
            Timer::Charge(player) => self.grow_charge(player),
            Timer::Raven(player) => self.fly_raven(player),
            Timer::CheckGear(player) => self.remove_if_ill_equipped(player),
            Timer::Summoned { member, by } => self.answer_summons(member, by),
            Timer::ExpireDrop(drop) => self.expire_drop(drop),
            Timer::PartyHealth(party) => self.show_party_health(party),
            Timer::SessionDeadline(session) => self.session_deadline(session),
            Timer::SessionCountdown(session) => self.session_countdown(session),
            Timer::Wave(session, index) => self.send_wave(session, index),
            Timer::StandDown(crew) => self.stand_down(crew),
            Timer::Timetable => self.glance_at_timetable(),
            Timer::TableDeadline(table) => self.table_deadline(table),
            Timer::DrawBacklog => self.draw_backlog(),
            Timer::Chore(place) => self.do_chore(place),
            Timer::LoadAgain(account) => self.hold_account_if_wanted(account),
            Timer::SessionSecond(session) => self.session_second(session),
        }
    }
}
