//! Rankings and daily limits as a script holds them.

use devias_world::saving::{DailyLimit, Owner, StateError};
use devias_world::{Ranking, text};
use mlua::{Result, Value};

use super::PlayerRef;
use super::account::account_in;
use super::arguments::Arguments;
use super::call::Cx;
use super::draft::{Counter, Sort};
use super::object::{Class, Field, Method};

#[derive(Clone)]
pub(super) struct RankingRef(pub Ranking);

impl RankingRef {
    /// Returns a player's points as they are with the draft's changes, or `None` if it has left.
    fn points(&self, cx: &Cx, player: &PlayerRef) -> Option<i64> {
        let (id, _) = player.find(cx.world)?;
        let saved = i64::try_from(cx.world.points(id, self.0)).unwrap_or(i64::MAX);
        Some(saved.saturating_add(cx.call.draft.count(&Counter::Points(self.0, player.character))))
    }

    /// Changes a player's points by what `change` makes of the present ones and of the amount that the script names.
    fn change(&self, cx: &mut Cx, arguments: &mut Arguments, change: fn(i64, i64) -> i64) -> Result<Value> {
        let player = arguments.take().object::<PlayerRef>()?;
        let amount = arguments.take().whole(-2_000_000_000..=2_000_000_000)?;
        let Some(((id, _), points)) = player.find(cx.world).zip(self.points(cx, &player)) else {
            return cx.cannot(player.account, text!("lua.player_has_left"));
        };
        let difference = i32::try_from(change(points, amount).max(0) - points).unwrap_or(0);
        let ranking = self.0;
        cx.later(Sort::Effect, 400, move |world| world.add_points(id, ranking, difference))?;
        cx.call.draft.add_to(Counter::Points(ranking, player.character), difference.into());
        Ok(Value::Boolean(true))
    }
}

impl Class for RankingRef {
    const NAME: &str = "Ranking";
    const FIELDS: &[Field<Self>] = &[];
    const METHODS: &[Method<Self>] = &[
        ("add", |cx, this, arguments| this.change(cx, arguments, i64::saturating_add)),
        ("raise", |cx, this, arguments| this.change(cx, arguments, i64::max)),
        ("points", |cx, this, arguments| {
            let player = arguments.take().object::<PlayerRef>()?;
            crate::sandbox::charge(cx.lua, 150)?;
            cx.value(this.points(cx, &player).unwrap_or(0))
        }),
    ];
}

/// It counts by account, since new characters cost nothing.
#[derive(Clone)]
pub(super) struct LimitRef(pub DailyLimit);

impl LimitRef {
    /// Returns how long the owner must wait, with the draft's uses counted.
    fn time_to_wait(&self, cx: &Cx, owner: Owner) -> Result<Option<std::time::Duration>> {
        crate::sandbox::charge(cx.lua, 300)?;
        let in_draft =
            u32::try_from(cx.call.draft.count(&Counter::Uses(self.0.key, owner))).unwrap_or(u32::MAX);
        match self.0.per_day.saturating_sub(in_draft) {
            0 => Ok(Some(cx.world.calendar().until_tomorrow())),
            per_day => {
                let wait = cx.world.daily_limit_wait(owner, DailyLimit { per_day, ..self.0 });
                wait.map_err(|_| cx.refuse(text!("lua.player_has_left")))
            }
        }
    }
}

impl Class for LimitRef {
    const NAME: &str = "Limit";
    const FIELDS: &[Field<Self>] = &[];
    const METHODS: &[Method<Self>] = &[
        ("use", use_once),
        ("is_reached", |cx, this, arguments| {
            let account = account_in(&arguments.take())?;
            // No use can be counted for an account that has left, so a script that asks first gives it nothing.
            let has_left = cx.world.daily_limit_wait(Owner::Account(account), this.0).is_err();
            cx.value(has_left || this.time_to_wait(cx, Owner::Account(account))?.is_some())
        }),
    ];
}

fn use_once(cx: &mut Cx, this: &LimitRef, arguments: &mut Arguments) -> Result<Value> {
    let owner = Owner::Account(account_in(&arguments.take())?);
    if let Some(wait) = this.time_to_wait(cx, owner)? {
        return Err(cx.refuse(text!("lua.daily_limit", time = wait)));
    }
    let limit = this.0;
    cx.call.draft.add_to(Counter::Uses(limit.key, owner), 1);
    cx.later(Sort::Effect, 400, move |world| {
        _ = world.within_daily_limit(owner, limit, |_| Ok::<_, StateError>(()))
    })
}
