//! When screens are drawn. A screen that asked is drawn in the same step. Other screens are too, as long as the step
//! has done little work, and otherwise they take turns afterwards. A change therefore does not make its step longer
//! when more people watch.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use rand::RngExt;

use super::showing::Screens;
use super::{commands, showing};
use crate::actors::Ctx;
use crate::features::saved_state::SavedStates;
use crate::kernel::{ConnectionId, PageUpdate, Panel, PanelId, Part, Tone, Unworded, cost};
use crate::ledger::sizes;
use crate::plugins::Visitor;
use crate::{plugins, text};

/// A step that has done this much work draws no more screens that did not ask.
const WORK_PER_STEP: Duration = Duration::from_micros(300);
/// The pause between two steps that draw the backlog. It limits them to about a twentieth of the channel's time.
const PAUSE: Duration = Duration::from_millis(5);

/// Why a screen is to be drawn. Screens with a later reason in this list are drawn first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    /// Something has changed that everyone who shows the panel may see.
    SharedChange,
    /// Something of the screen's own account has changed, such as its table or its purse.
    OwnChange,
    /// The screen has asked. The panel is sent even if it looks the same, and with a new ticket.
    Asked,
}

/// A queue of screens, in the order of their arrival. No screen is in it twice.
#[derive(Default)]
struct Queue {
    order: VecDeque<ConnectionId>,
    members: BTreeSet<ConnectionId>,
}

impl Queue {
    fn push(&mut self, id: ConnectionId) {
        if self.members.insert(id) {
            self.order.push_back(id);
        }
    }

    fn pop(&mut self) -> Option<ConnectionId> {
        self.order.pop_front().inspect(|id| _ = self.members.remove(id))
    }
}

/// The screens that wait to be drawn, and the work that drawing has taken.
#[derive(Default)]
pub(super) struct Drawings {
    /// The screens that this step has touched.
    marked: BTreeMap<ConnectionId, Reason>,
    own_backlog: Queue,
    shared_backlog: Queue,
    is_timer_set: bool,
    /// The estimated time of all drawing so far.
    pub work: Cell<Duration>,
    /// The world's work when this step began.
    work_before_step: Duration,
}

impl Drawings {
    /// Marks a screen to be drawn. If it is marked already, the more urgent reason is kept.
    pub fn mark(&mut self, id: ConnectionId, reason: Reason) {
        self.marked.entry(id).and_modify(|known| *known = reason.max(*known)).or_insert(reason);
    }

    /// Adds to the estimated time of all drawing.
    pub fn add_work(&self, work: Duration) {
        self.work.set(self.work.get() + work);
    }
}

/// Asks the plugin to draw a panel for a visitor. If that fails, the result is a panel that shows the reason.
pub(super) fn draw(cx: &Ctx, visitor: Visitor, id: PanelId) -> Panel {
    let drawer = plugins::registry(cx).panels.get(&id).ok_or(text!("core.not_available"));
    let drawn = drawer.and_then(|drawer| plugins::ask_plugin(cx, drawer, |draw, world| draw(world, visitor)));
    let panel = drawn.unwrap_or_else(|reason| Panel {
        parts: vec![Part::Headline(reason, Tone::Bad)],
        ..Panel::new(text!("core.sorry"))
    });
    cx.features.get::<Screens>().drawings.add_work(cost::of_building(sizes::of_panel(&panel)));
    panel
}

/// Returns whether this step may draw another screen that did not ask. It may not while the store is behind, since the
/// drawings would only pile up unseen.
fn can_draw_more(cx: &Ctx) -> bool {
    work_done(cx) - cx.features.get::<Screens>().drawings.work_before_step < WORK_PER_STEP
        && !cx.is_store_behind()
}

/// Draws the marked screens at the end of a step, and queues those for which there is no time.
pub(crate) fn draw_screens(cx: &mut Ctx) {
    let mut marked: Vec<_> =
        std::mem::take(&mut cx.features.get_mut::<Screens>().drawings.marked).into_iter().collect();
    marked.sort_by_key(|(_, reason)| Reverse(*reason));
    for (id, reason) in marked {
        match reason {
            Reason::Asked => draw_screen(cx, id, reason),
            _ if can_draw_more(cx) => draw_screen(cx, id, reason),
            Reason::OwnChange => cx.features.get_mut::<Screens>().drawings.own_backlog.push(id),
            Reason::SharedChange => cx.features.get_mut::<Screens>().drawings.shared_backlog.push(id),
        }
    }
    let work = work_done(cx);
    let drawings = &mut cx.features.get_mut::<Screens>().drawings;
    drawings.work_before_step = work;
    let has_backlog = !drawings.own_backlog.order.is_empty() || !drawings.shared_backlog.order.is_empty();
    if has_backlog && !std::mem::replace(&mut drawings.is_timer_set, true) {
        cx.after(PAUSE, draw_backlog);
    }
}

fn draw_backlog(cx: &mut Ctx) {
    cx.features.get_mut::<Screens>().drawings.is_timer_set = false;
    while can_draw_more(cx) {
        let drawings = &mut cx.features.get_mut::<Screens>().drawings;
        let Some(id) = drawings.own_backlog.pop().or_else(|| drawings.shared_backlog.pop()) else {
            return;
        };
        draw_screen(cx, id, Reason::OwnChange);
    }
}

fn draw_screen(cx: &mut Ctx, id: ConnectionId, reason: Reason) {
    let Some(visitor) = showing::visitor_at(cx, id) else { return };
    let screen = &cx.features.get::<Screens>().all[&id];
    let Some(showing) = screen.showing else { return };
    let panel = draw(cx, visitor, showing);
    let old = screen.drawn.as_deref();
    let is_followed = screen.follows_changes() || panel.is_live;
    if reason != Reason::Asked && (old == Some(&panel) || !is_followed) {
        return;
    }
    let mut ticket = screen.ticket;
    let is_new = reason == Reason::Asked || old.is_none_or(|old| old.version != panel.version);
    if cx.saving.is_awaited() {
        // It may show what an earlier step is still waiting to tell.
        cx.confirm_when_saved();
    }
    if is_new {
        // The ticket must be hard to guess, so that nobody presses faster than the store confirms.
        ticket = (ticket + cx.rng.random_range(1..10_000)) % 10_000;
    }
    send_drawing(cx, visitor, showing, Arc::new(panel), ticket);
}

fn send_drawing(cx: &mut Ctx, visitor: Visitor, id: PanelId, panel: Arc<Panel>, ticket: u16) {
    let Some(screen) = cx.features.get_mut::<Screens>().all.get_mut(&visitor.screen) else { return };
    let before = screen.drawn.replace(panel.clone());
    screen.ticket = ticket;
    let Some(player) = visitor.player else {
        let time_left = panel.countdown.as_ref().map(|(_, end)| *end - cx.now);
        let drawn = PageUpdate::Drawn { id, panel, ticket, time_left };
        return cx.outbox.update_page(visitor.screen, drawn);
    };
    if screen.has_menu {
        let mut menu = panel.menu(ticket);
        if !menu.is_empty() {
            menu.extend(commands::menu_entry_of(cx, "close"));
            cx.send_unworded([player], Unworded::Menu(menu));
        } else if before.is_some_and(|before| before.all_buttons().next().is_some()) {
            // A game without buttons is played by its commands. The list is long, so it is not repeated.
            cx.send_unworded([player], commands::command_menu(cx, visitor.role));
        }
    }
    cx.send_unworded([player], Unworded::Panel(panel, cx.now));
}

/// Returns the estimated time of all steps so far.
pub(crate) fn work_done(cx: &Ctx) -> Duration {
    cx.outbox.work()
        + cx.features.get::<SavedStates>().work()
        + cx.features.get::<Screens>().work()
        + cx.features.get::<plugins::Plugins>().work.get()
}
