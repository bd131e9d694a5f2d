//! What a game pays at its end.

use std::collections::BTreeMap;

use devias_protocol::{Loot, ScoreRow, Zen};
use serde::{Deserialize, Serialize};

use super::session::Sessions;
use super::{saved, session, stakes, world_events};
use crate::actors::Ctx;
use crate::data::games::Reward;
use crate::features::saved_state::SavedState;
use crate::features::{deliveries, experience, ground, rates, saved_state, scores};
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, SessionId};
use crate::ledger::{Goods, Owner, Ranking};
use crate::text;

/// A character's points, by ranking.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Points(BTreeMap<String, u64>);

impl SavedState for Points {
    const KEY: &str = "core.points";
}

/// See [`World::reward`](crate::World::reward).
pub(crate) fn reward(
    cx: &mut Ctx,
    id: SessionId,
    player: PlayerId,
    reward: &Reward,
    ranking: Ranking,
) -> Option<ScoreRow> {
    session::remove_leavers(cx, id);
    let account = cx.players.get(player)?.character().account;
    let session = cx.features.get_mut::<Sessions>().get_mut(id)?;
    let note = text!("core.reward", game = Text::phrase(&session.definition().name));
    if session.definition().is_world_event() {
        session.attendance.paid.insert(account).then_some(())?;
        world_events::note_payment(cx, id, account);
    } else {
        let member =
            session.members.iter_mut().find(|member| member.account == account && !member.is_paid)?;
        member.is_paid = true;
        if let Some(stake) = member.stake.take() {
            stakes::spend(cx, id, account, stake);
        }
        saved::note_change(cx, id);
    }
    // The Zen is worked out first, since the experience may bring a level with other rates.
    let zen = rates::rates_of(cx, player).zen_from(reward.zen);
    let experience = experience::experience_gain(cx, player, reward.experience);
    experience::give_experience(cx, player, reward.experience);
    if zen > Zen(0) {
        let delivery = deliveries::hold_in_escrow(cx, player, Goods { zen, items: Vec::new() }, note.clone());
        deliveries::release_escrow(cx, delivery);
    }
    for kind in &reward.items {
        ground::drop_reserved(cx, player, Loot::Item(cx.data.items.fresh(*kind, 0)), note.clone());
    }
    for item in &reward.special_items {
        ground::drop_reserved(cx, player, Loot::Item(*item), note.clone());
    }
    for _ in 0..reward.ancient_items {
        if let Some(item) = cx.data.items.random_ancient(&mut cx.rng) {
            ground::drop_reserved(cx, player, Loot::Item(item), note.clone());
        }
    }
    add_points(cx, player, ranking, reward.points);
    cx.confirm_when_saved();
    Some(ScoreRow { name: cx.players[player].name(), points: reward.points, experience, zen })
}

/// See [`World::points`](crate::World::points).
pub(crate) fn points(cx: &Ctx, player: PlayerId, ranking: Ranking) -> u64 {
    let points = cx
        .players
        .get(player)
        .and_then(|player| saved_state::state::<Points>(cx, Owner::character(player)).ok());
    points.and_then(|points| points.0.get(ranking.0).copied()).unwrap_or(0)
}

/// See [`World::add_points`](crate::World::add_points).
pub(crate) fn add_points(cx: &mut Ctx, player: PlayerId, ranking: Ranking, points: i32) {
    let Some(player) = cx.players.get(player).filter(|_| points != 0) else { return };
    let owner = Owner::character(player);
    let name = player.name();
    let saved = saved_state::state(cx, owner).and_then(|Points(mut totals)| {
        let total = totals.get(ranking.0).unwrap_or(&0).saturating_add_signed(points.into());
        totals.insert(ranking.0.into(), total);
        saved_state::save_state(cx, owner, &Points(totals)).map(|()| total)
    });
    match saved {
        Ok(total) => scores::set_score(cx, ranking, owner, name, total),
        Err(error) => tracing::error!("{name} got no points: {error}"),
    }
}
