//! The offline hunts of a channel: who may begin one, how it ends, and what its player is told at the next login.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{HelperPlan, Name, Tile, Zen};
use serde::{Deserialize, Serialize};

use super::running;
use super::turn::Memory;
use crate::actors::{Action, Ctx, Event, HuntEnding, Notice};
use crate::features::saved_state::SavedState;
use crate::features::vetoes::Attempt;
use crate::features::{saved_state, vetoes};
use crate::kernel::texts::{Text, Thousands};
use crate::kernel::{Moment, PlayerId};
use crate::ledger::{FeatureState, Owner};
use crate::text;

/// How an offline hunt has gone so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OfflineHunt {
    /// The time since the client left.
    pub time: Duration,
    /// The monsters to which the hunter has dealt the last blow.
    pub kills: u32,
    /// The levels and master levels that it has gained.
    pub levels: u32,
    /// The Zen that the Helper has cost.
    pub charges: u64,
}

/// One offline hunt that is under way.
pub(super) struct Hunt {
    pub plan: Arc<HelperPlan>,
    /// The tile on which it began.
    pub home: Tile,
    pub memory: Memory,
    pub began: Moment,
    /// Why it is over. The hunter leaves the world in the next step.
    pub ending: Option<HuntEnding>,
    levels_before: u32,
    kills: u32,
    charges: u64,
}

/// The channel's offline hunts.
#[derive(Default)]
pub(crate) struct Hunts(pub(super) BTreeMap<PlayerId, Hunt>);

impl FeatureState for Hunts {}

/// What a character has yet to hear of its last hunt.
#[derive(Default, Serialize, Deserialize)]
pub(crate) enum HuntReport {
    #[default]
    Nothing,
    /// This is saved when a hunt begins, so it is what a crash leaves.
    Begun,
    Ended(OfflineHunt, HuntEnding),
}

impl SavedState for HuntReport {
    const KEY: &str = "helper.report";
}

fn hunt_mut(cx: &mut Ctx, id: PlayerId) -> Option<&mut Hunt> {
    cx.features.get_mut::<Hunts>().0.get_mut(&id)
}

/// Returns the characters that are hunting offline.
pub(crate) fn hunters(cx: &Ctx) -> impl ExactSizeIterator<Item = PlayerId> {
    cx.features.get::<Hunts>().0.keys().copied()
}

/// Returns the offline hunter of this name, in any letter case.
pub(crate) fn hunter_called(cx: &Ctx, name: Name) -> Option<PlayerId> {
    hunters(cx).find(|id| cx.players[*id].name().lowercase() == name.lowercase())
}

/// See [`World::offline_hunt`](crate::World::offline_hunt).
pub(crate) fn offline_hunt(cx: &Ctx, id: PlayerId) -> Option<OfflineHunt> {
    let hunt = cx.features.get::<Hunts>().0.get(&id)?;
    let levels = u32::from(cx.players[id].total_level()).saturating_sub(hunt.levels_before);
    Some(OfflineHunt { time: cx.now - hunt.began, kills: hunt.kills, levels, charges: hunt.charges })
}

/// Returns whether the player has hunted offline for as long as the rules allow.
pub(super) fn is_overdue(cx: &Ctx, id: PlayerId) -> bool {
    let hunt = cx.features.get::<Hunts>().0.get(&id);
    hunt.is_some_and(|hunt| cx.now - hunt.began >= cx.data.rules.helper.offline_time)
}

/// Fails if the player may not leave its character hunting now.
pub(crate) fn check_may_hunt(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let rules = &cx.data.rules.helper;
    let player = &cx.players[id];
    if !rules.allows_offline() {
        return Err(text!("helper.no_offline"));
    }
    if !running::is_running(cx, id) {
        return Err(text!("helper.start_it_first"));
    }
    let map = cx.instances[player.instance()].map;
    let is_open_map = cx.data.maps.get(map).is_some_and(|map| !map.event_only);
    if player.session.is_some() || !is_open_map || cx.standing_instance(map) != Some(player.instance()) {
        return Err(text!("helper.not_in_events"));
    }
    if player.store().is_some() {
        return Err(text!("helper.close_store_first"));
    }
    player.check(Action::Deal)?;
    if cx.is_in_safe_zone(id) {
        return Err(text!("helper.not_in_safe_zone"));
    }
    if hunters(cx).len() >= rules.most_offline.into() {
        return Err(text!("helper.no_room"));
    }
    vetoes::check_vetoes(cx, Attempt::HuntOffline { player: id })
}

/// Makes a player an offline hunter. The caller parts it from its connection, and has its turns played.
pub(crate) fn begin_hunt(cx: &mut Ctx, id: PlayerId) {
    let hunt = Hunt {
        plan: Arc::new(running::plan_of(cx, id)),
        home: cx.players[id].tile(),
        memory: Memory::new(cx.now),
        began: cx.now,
        ending: None,
        levels_before: u32::from(cx.players[id].total_level()),
        kills: 0,
        charges: 0,
    };
    cx.features.get_mut::<Hunts>().0.insert(id, hunt);
    cx.players[id].hunts_offline = true;
    save_report(cx, id, &HuntReport::Begun);
    cx.notify(Event::HuntBegan(id));
}

/// Ends the player's offline hunt, if it has one. The hunter leaves the world in the next step. Of several reasons, the
/// first counts.
pub(crate) fn end_hunt(cx: &mut Ctx, id: PlayerId, why: HuntEnding) {
    if let Some(hunt) = hunt_mut(cx, id).filter(|hunt| hunt.ending.is_none()) {
        hunt.ending = Some(why);
        cx.notices.push_back(Notice::PlaceLost(id));
    }
}

/// Writes the report of a hunter who is leaving the world, and tells plugins. It does nothing for any other player.
pub(crate) fn finish_hunt(cx: &mut Ctx, id: PlayerId) {
    let Some(figures) = offline_hunt(cx, id) else { return };
    let hunt = cx.features.get_mut::<Hunts>().0.remove(&id);
    let ending = hunt.and_then(|hunt| hunt.ending).unwrap_or(HuntEnding::Removed);
    save_report(cx, id, &HuntReport::Ended(figures, ending));
    cx.notify(Event::HuntEnded { player: id, ending });
    cx.notify(Event::Leaving(id));
}

/// Counts a kill, if the player is hunting offline.
pub(super) fn note_kill(cx: &mut Ctx, id: PlayerId) {
    if let Some(hunt) = hunt_mut(cx, id) {
        hunt.kills = hunt.kills.saturating_add(1);
    }
}

/// Counts a charge, if the player is hunting offline.
pub(super) fn note_charge(cx: &mut Ctx, id: PlayerId, charge: Zen) {
    if let Some(hunt) = hunt_mut(cx, id) {
        hunt.charges += u64::from(charge.0);
    }
}

fn save_report(cx: &mut Ctx, id: PlayerId, report: &HuntReport) {
    if let Err(error) = saved_state::save_state(cx, Owner::character(&cx.players[id]), report) {
        tracing::error!("the report of an offline hunt cannot be saved: {error}");
    }
}

/// Tells a player who has entered the world how its last hunt went, and forgets that.
pub(super) fn tell_of_last_hunt(cx: &mut Ctx, id: PlayerId) {
    let ending = match saved_state::state(cx, Owner::character(&cx.players[id])).unwrap_or_default() {
        HuntReport::Nothing => return,
        HuntReport::Begun => HuntEnding::ServerStopped,
        HuntReport::Ended(OfflineHunt { time, kills, levels, charges }, ending) => {
            let time = Text::span(time);
            cx.tell(id, text!("helper.hunted", time = time, zen = Thousands(charges)));
            cx.tell(id, text!("helper.gains", kills = kills, levels = levels));
            ending
        }
    };
    if let Some(why) = explanation(ending) {
        cx.tell(id, why);
    }
    save_report(cx, id, &HuntReport::Nothing);
}

fn explanation(ending: HuntEnding) -> Option<Text> {
    Some(match ending {
        HuntEnding::LoggedIn => return None,
        HuntEnding::Died => text!("helper.ended_by_death"),
        HuntEnding::NoZen => text!("helper.ended_without_zen"),
        HuntEnding::TimeUp => text!("helper.ended_in_time"),
        HuntEnding::Moved => text!("helper.ended_by_move"),
        HuntEnding::Stopped => text!("helper.ended_by_server"),
        HuntEnding::Removed => text!("helper.ended_by_removal"),
        HuntEnding::ServerStopped => text!("helper.ended_by_restart"),
    })
}
