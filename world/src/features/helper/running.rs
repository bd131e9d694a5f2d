//! The Helper's settings, its start and its stop, and what it costs.

use devias_protocol::{HelperNews, HelperPlan, HelperRequest, HelperSettings, ServerMessage, Zen};
use serde::{Deserialize, Serialize};

use super::hunts;
use crate::actors::{Action, Ctx, Event, HuntEnding};
use crate::features::saved_state::SavedState;
use crate::features::vetoes::Attempt;
use crate::features::{saved_state, vetoes};
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId};
use crate::ledger::{Character, Owner, SideTable, StateRecord};
use crate::text;

/// The settings that a character's client has saved, if it has.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedHelperSettings(pub Option<HelperSettings>);

impl SavedState for SavedHelperSettings {
    const KEY: &str = "helper.settings";
}

impl SavedHelperSettings {
    /// Returns the state under which these settings are stored for a character.
    pub fn to_record(&self, character: &Character) -> StateRecord {
        saved_state::record_of(Owner::Character(character.account, character.id), self)
    }
}

/// The time from a start of the Helper to its stop.
#[derive(Clone, Copy)]
struct Run {
    began: Moment,
    paid_until: Moment,
}

/// One player's Helper.
#[derive(Default)]
pub(crate) struct Helper {
    run: Option<Run>,
    /// One timer serves all its runs, so that starting again and again cannot fill the queue.
    has_timer: bool,
}

/// Each player's Helper.
pub(crate) type Helpers = SideTable<PlayerId, Helper>;

fn helper(cx: &mut Ctx, id: PlayerId) -> &mut Helper {
    cx.features.get_mut::<Helpers>().entry(id)
}

/// See [`World::is_helper_running`](crate::World::is_helper_running).
pub(crate) fn is_running(cx: &Ctx, id: PlayerId) -> bool {
    cx.players.get(id).is_some() && cx.features.get::<Helpers>().get(id).is_some_and(|it| it.run.is_some())
}

fn show(cx: &mut Ctx, id: PlayerId, news: HelperNews) {
    cx.send(id, ServerMessage::Helper(news));
}

/// Answers a client's request about its Helper.
pub(crate) fn handle_request(cx: &mut Ctx, id: PlayerId, request: HelperRequest) {
    let outcome = match request {
        HelperRequest::Start => start(cx, id),
        HelperRequest::Stop => {
            // After a lost connection, MuMain may be running without the server's knowledge, and waits for this.
            helper(cx, id).run = None;
            return show(cx, id, HelperNews::Stopped);
        }
        HelperRequest::Save(settings) => save_settings(cx, id, settings),
    };
    if let Err(reason) = outcome {
        cx.tell(id, reason);
    }
}

fn save_settings(cx: &mut Ctx, id: PlayerId, settings: HelperSettings) -> Result<(), Text> {
    let owner = Owner::character(&cx.players[id]);
    saved_state::save_state(cx, owner, &SavedHelperSettings(Some(settings.clone())))?;
    show(cx, id, HelperNews::Settings(settings));
    Ok(())
}

fn settings_of(cx: &Ctx, id: PlayerId) -> Option<HelperSettings> {
    saved_state::state::<SavedHelperSettings>(cx, Owner::character(&cx.players[id])).ok()?.0
}

/// Returns what the player's saved settings tell the Helper to do.
pub(super) fn plan_of(cx: &Ctx, id: PlayerId) -> HelperPlan {
    settings_of(cx, id).map_or_else(HelperPlan::unsaved, |settings| settings.plan())
}

fn start(cx: &mut Ctx, id: PlayerId) -> Result<(), Text> {
    if is_running(cx, id) {
        show(cx, id, HelperNews::Running);
        return Ok(());
    }
    check_allowed(cx, id)?;
    cx.players[id].check(Action::HandleItems)?;
    vetoes::check_vetoes(cx, Attempt::StartHelper { player: id })?;
    let charge = take_charge(cx, id, cx.now)?;
    show(cx, id, HelperNews::Running);
    show(cx, id, HelperNews::Charged(charge));
    plan_charge(cx, id);
    Ok(())
}

fn check_allowed(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let rules = &cx.data.rules.helper;
    if !rules.enabled {
        Err(text!("core.no_helper"))
    } else if cx.players[id].level() < rules.min_level {
        Err(text!("core.level_needed", level = rules.min_level))
    } else {
        Ok(())
    }
}

/// Pays for the next interval of a run, and returns what that has cost. Fails, and takes nothing, if the player has too
/// little Zen.
fn take_charge(cx: &mut Ctx, id: PlayerId, began: Moment) -> Result<Zen, Text> {
    let player = &cx.players[id];
    let rules = &cx.data.rules.helper;
    let charge = rules.charge(u32::from(player.total_level()), cx.now - began);
    let paid_until = cx.now + rules.charge_interval;
    // What is offered in a trade is still in the purse, and must stay there.
    let left = player.character().zen.checked_sub(charge).filter(|left| *left >= player.offered_zen());
    cx.set_zen_for(id, left.ok_or(text!("helper.zen_needed", zen = charge))?, "helper");
    helper(cx, id).run = Some(Run { began, paid_until });
    Ok(charge)
}

fn plan_charge(cx: &mut Ctx, id: PlayerId) {
    let helper = helper(cx, id);
    if let Some(run) = helper.run
        && !std::mem::replace(&mut helper.has_timer, true)
    {
        cx.after(run.paid_until - cx.now, move |cx| charge_if_due(cx, id));
    }
}

fn charge_if_due(cx: &mut Ctx, id: PlayerId) {
    if cx.players.get(id).is_none() {
        return;
    }
    helper(cx, id).has_timer = false;
    let now = cx.now;
    if let Some(run) = helper(cx, id).run.filter(|run| run.paid_until <= now) {
        // A hunt that ends at this very moment must not pay for another interval.
        if hunts::is_overdue(cx, id) {
            return stop(cx, id, HuntEnding::TimeUp);
        }
        match take_charge(cx, id, run.began) {
            Ok(charge) => {
                show(cx, id, HelperNews::Charged(charge));
                hunts::note_charge(cx, id, charge);
            }
            Err(reason) => {
                stop(cx, id, HuntEnding::NoZen);
                cx.tell(id, reason);
            }
        }
    }
    plan_charge(cx, id);
}

/// Stops the player's Helper, if it runs. If the player is hunting offline, its hunt ends for this reason.
pub(crate) fn stop(cx: &mut Ctx, id: PlayerId, why: HuntEnding) {
    if is_running(cx, id) {
        helper(cx, id).run = None;
        show(cx, id, HelperNews::Stopped);
        hunts::end_hunt(cx, id, why);
    }
}

/// Stops the Helpers and ends the hunts that new seed data no longer allows.
pub(crate) fn stop_forbidden(cx: &mut Ctx) {
    let running: Vec<_> = cx.players.iter().map(|(id, _)| id).filter(|id| is_running(cx, *id)).collect();
    for id in running {
        if let Err(reason) = check_allowed(cx, id) {
            stop(cx, id, HuntEnding::Stopped);
            cx.tell(id, reason);
        } else if !cx.data.rules.helper.allows_offline() {
            hunts::end_hunt(cx, id, HuntEnding::Stopped);
        }
    }
}

/// Takes note of what concerns the Helper.
pub(crate) fn note_event(cx: &mut Ctx, event: Event) {
    match event {
        Event::Entered(id) if cx.players.get(id).is_some() => {
            if let Some(settings) = settings_of(cx, id) {
                show(cx, id, HelperNews::Settings(settings));
            }
            hunts::tell_of_last_hunt(cx, id);
        }
        // A dungeon may keep the player for its next client, whose Helper does not run.
        Event::Leaving(id) if is_running(cx, id) => helper(cx, id).run = None,
        Event::PlayerDied { player, .. } => stop(cx, player, HuntEnding::Died),
        Event::MonsterKilled { killer, .. } => hunts::note_kill(cx, killer),
        _ => {}
    }
}
