//! When screens are drawn. The one that asked is drawn in its step. Others are too while the step is cheap, and
//! otherwise take turns afterwards, so that no change costs more the more people watch.

use crate::panels::Screens;
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use rand::RngExt;

use super::{PageUpdate, Panel, PanelId, Part, Tone, Visitor};
use crate::budget::cost;
use crate::wording::Unworded;
use crate::{ConnectionId, World, sizes, text};

/// A step that has done this much work draws no more screens that did not ask.
const WORK_PER_STEP: Duration = Duration::from_micros(300);
/// Between two steps that work off the backlog, which so takes about a twentieth of the channel's time at most.
const PAUSE: Duration = Duration::from_millis(5);

/// Why a screen is to be drawn. The later ones come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    /// Something that all who show the panel may see.
    SharedChange,
    /// Something of its account's, such as its table or its purse.
    OwnChange,
    /// It is sent even if it looks the same, and with a new ticket.
    Asked,
}

/// First come, first served, and nobody stands in it twice.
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
    pub fn mark(&mut self, id: ConnectionId, reason: Reason) {
        self.marked.entry(id).and_modify(|known| *known = reason.max(*known)).or_insert(reason);
    }

    pub fn add_work(&self, work: Duration) {
        self.work.set(self.work.get() + work);
    }
}

impl World {
    pub(super) fn draw(&self, visitor: Visitor, id: PanelId) -> Panel {
        let drawer = self.registry().panels.get(&id).ok_or(text!("core.not_available"));
        let drawn = drawer.and_then(|drawer| self.ask_plugin(drawer, |draw, world| draw(world, visitor)));
        let panel = drawn.unwrap_or_else(|reason| Panel {
            parts: vec![Part::Headline(reason, Tone::Bad)],
            ..Panel::new(text!("core.sorry"))
        });
        self.features.get::<Screens>().drawings.add_work(cost::of_building(sizes::of_panel(&panel)));
        panel
    }

    /// While the store is behind, drawings would only pile up unseen.
    fn can_draw_more(&self) -> bool {
        self.work_done() - self.features.get::<Screens>().drawings.work_before_step < WORK_PER_STEP
            && !self.is_store_behind()
    }

    /// Ends a step.
    pub(crate) fn draw_screens(&mut self) {
        let mut marked: Vec<_> =
            std::mem::take(&mut self.features.get_mut::<Screens>().drawings.marked).into_iter().collect();
        marked.sort_by_key(|(_, reason)| Reverse(*reason));
        for (id, reason) in marked {
            match reason {
                Reason::Asked => self.draw_screen(id, reason),
                _ if self.can_draw_more() => self.draw_screen(id, reason),
                Reason::OwnChange => self.features.get_mut::<Screens>().drawings.own_backlog.push(id),
                Reason::SharedChange => self.features.get_mut::<Screens>().drawings.shared_backlog.push(id),
            }
        }
        let work = self.work_done();
        let drawings = &mut self.features.get_mut::<Screens>().drawings;
        drawings.work_before_step = work;
        let has_backlog = !drawings.own_backlog.order.is_empty() || !drawings.shared_backlog.order.is_empty();
        if has_backlog && !std::mem::replace(&mut drawings.is_timer_set, true) {
            self.after(PAUSE, |cx| cx.draw_backlog());
        }
    }

    pub(crate) fn draw_backlog(&mut self) {
        self.features.get_mut::<Screens>().drawings.is_timer_set = false;
        while self.can_draw_more() {
            let drawings = &mut self.features.get_mut::<Screens>().drawings;
            let Some(id) = drawings.own_backlog.pop().or_else(|| drawings.shared_backlog.pop()) else {
                return;
            };
            self.draw_screen(id, Reason::OwnChange);
        }
    }

    fn draw_screen(&mut self, id: ConnectionId, reason: Reason) {
        let Some(visitor) = self.visitor_at(id) else { return };
        let screen = &self.features.get::<Screens>().all[&id];
        let Some(showing) = screen.showing else { return };
        let panel = self.draw(visitor, showing);
        let old = screen.drawn.as_deref();
        let is_followed = screen.follows_changes() || panel.is_live;
        if reason != Reason::Asked && (old == Some(&panel) || !is_followed) {
            return;
        }
        let mut ticket = screen.ticket;
        let is_new = reason == Reason::Asked || old.is_none_or(|old| old.version != panel.version);
        if self.saving.is_awaited() {
            // It may show what an earlier step is still waiting to tell.
            self.confirm_when_saved();
        }
        if is_new {
            // Not to be guessed, so that nobody presses faster than the store confirms.
            ticket = (ticket + self.rng.random_range(1..10_000)) % 10_000;
        }
        self.send_drawing(visitor, showing, Arc::new(panel), ticket);
    }

    fn send_drawing(&mut self, visitor: Visitor, id: PanelId, panel: Arc<Panel>, ticket: u16) {
        let Some(screen) = self.features.get_mut::<Screens>().all.get_mut(&visitor.screen) else { return };
        let before = screen.drawn.replace(panel.clone());
        screen.ticket = ticket;
        let Some(player) = visitor.player else {
            let time_left = panel.countdown.as_ref().map(|(_, end)| *end - self.now);
            let drawn = PageUpdate::Drawn { id, panel, ticket, time_left };
            return self.outbox.update_page(visitor.screen, drawn);
        };
        if screen.has_menu {
            let mut menu = panel.menu(ticket);
            if !menu.is_empty() {
                menu.extend(self.menu_entry_of("close"));
                self.send_unworded([player], Unworded::Menu(menu));
            } else if before.is_some_and(|before| !before.buttons.is_empty()) {
                // A game without buttons is played by its commands. The list is long, so it is not repeated.
                self.send_unworded([player], self.command_menu(visitor.role));
            }
        }
        self.send_unworded([player], Unworded::Panel(panel, self.now));
    }
}
