//! Which screen shows which panel, and telling a fresh press from a stale one.

use crate::accounts::Keeper;
use crate::feature_state::FeatureState;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::drawing::{Drawings, Reason};
use super::{PageRequest, PageUpdate, Panel, PanelId, Tone, Visitor};
use crate::budget::cost;
use crate::{AccountId, ConnectionId, Event, Output, PlayerId, Role, Text, World, text};

/// More pages than this make room for themselves by closing the account's others.
const PAGES_PER_ACCOUNT: usize = 8;

pub(super) struct Screen {
    account: AccountId,
    role: Role,
    player: Option<PlayerId>,
    /// Whether it is a client with a command window.
    pub has_menu: bool,
    pub showing: Option<PanelId>,
    /// What it was last sent, which is what its buttons were made for.
    pub drawn: Option<Arc<Panel>>,
    pub ticket: u16,
}

impl Screen {
    /// Whether it is sent changes that others cause.
    pub fn follows_changes(&self) -> bool {
        self.player.is_none() || self.drawn.as_ref().is_some_and(|panel| panel.is_live)
    }
}

#[derive(Default)]
pub(crate) struct Screens {
    pub(super) all: BTreeMap<ConnectionId, Screen>,
    by_account: BTreeSet<(AccountId, ConnectionId)>,
    pub(super) drawings: Drawings,
}

impl FeatureState for Screens {}

impl Screens {
    fn add(
        &mut self,
        id: ConnectionId,
        account: AccountId,
        role: Role,
        player: Option<PlayerId>,
    ) -> &mut Screen {
        self.by_account.insert((account, id));
        let screen = Screen { account, role, player, has_menu: false, showing: None, drawn: None, ticket: 0 };
        self.all.entry(id).or_insert(screen)
    }

    pub fn of(&self, account: AccountId) -> Vec<ConnectionId> {
        let range = (account, ConnectionId(0))..=(account, ConnectionId(u64::MAX));
        self.by_account.range(range).map(|(_, id)| *id).collect()
    }

    /// The estimated time that has gone into panels.
    pub fn work(&self) -> Duration {
        self.drawings.work.get()
    }
}

impl World {
    /// The player as the visitor of its game client.
    pub fn visitor(&self, id: PlayerId) -> Option<Visitor> {
        let player = self.players.get(id)?;
        let (account, screen) = (player.character().account, player.connection);
        Some(Visitor { account, name: player.name(), role: player.role, player: Some(id), screen })
    }

    /// `None` until its account is loaded.
    pub(super) fn visitor_at(&self, id: ConnectionId) -> Option<Visitor> {
        let Screen { account, role, player, .. } = *self.features.get::<Screens>().all.get(&id)?;
        Some(Visitor { account, name: self.name_of(account)?, role, player, screen: id })
    }

    fn screen_of(&mut self, visitor: Visitor) -> Option<&mut Screen> {
        match visitor.player {
            Some(player) if self.players.get(player).is_some() => {
                Some(self.features.get_mut::<Screens>().add(
                    visitor.screen,
                    visitor.account,
                    visitor.role,
                    visitor.player,
                ))
            }
            _ => self.features.get_mut::<Screens>().all.get_mut(&visitor.screen),
        }
    }

    /// Puts this panel on the visitor's screen, as it is when the step ends.
    pub fn show_panel(&mut self, visitor: Visitor, panel: PanelId) {
        let Some(screen) = self.screen_of(visitor) else { return };
        if screen.showing.replace(panel) != Some(panel) {
            self.notify(Event::PanelOpened(visitor.account, panel));
        }
        self.features.get_mut::<Screens>().drawings.mark(visitor.screen, Reason::Asked);
    }

    /// Draws this panel again on every page that shows it, and in every client in which it [is live](Panel::is_live).
    /// If those are many, some are drawn a moment later.
    pub fn redraw(&mut self, panel: PanelId) {
        let Screens { all, drawings, .. } = &mut self.features.get_mut::<Screens>();
        drawings.add_work(cost::of_visiting(all.len()));
        for (id, screen) in all {
            if screen.showing == Some(panel) && screen.follows_changes() {
                drawings.mark(*id, Reason::SharedChange);
            }
        }
    }

    /// Draws again whatever an account's screens show. A change of its table or its purse does this by itself.
    pub fn redraw_for(&mut self, account: AccountId) {
        for id in self.features.get::<Screens>().of(account) {
            self.features.get_mut::<Screens>().drawings.mark(id, Reason::OwnChange);
        }
    }

    /// A line for this screen alone.
    pub fn reply(&mut self, visitor: Visitor, text: Text, tone: Tone) {
        match visitor.player {
            Some(player) => self.tell_at_length(player, &text),
            None => self.outbox.update_page(visitor.screen, PageUpdate::News(text, tone)),
        }
    }

    /// Good news for an account's client, in gold, and for its pages.
    pub fn congratulate(&mut self, account: AccountId, text: Text) {
        self.announce(self.accounts.player_of_account(account), text.clone());
        self.tell_pages(account, &text, Tone::Good, None);
    }

    /// A line for an account's client and its pages.
    pub fn tell_account(&mut self, account: AccountId, text: Text) {
        if let Some(player) = self.accounts.player_of_account(account) {
            self.tell_at_length(player, &text);
        }
        self.tell_pages(account, &text, Tone::Plain, None);
    }

    /// A line for those of an account's screens that do not show the panel which says the same.
    pub fn alert(&mut self, account: AccountId, unless_showing: PanelId, text: Text) {
        let player = self.accounts.player_of_account(account).filter(|player| {
            let screen = self.features.get::<Screens>().all.get(&self.players[*player].connection);
            screen.is_none_or(|screen| screen.showing != Some(unless_showing))
        });
        if let Some(player) = player {
            self.tell(player, text.clone());
        }
        self.tell_pages(account, &text, Tone::Plain, Some(unless_showing));
    }

    /// In gold to all players, and to every open page.
    pub fn announce_to_all(&mut self, text: Text) {
        self.announce(self.players.iter().map(|(id, _)| id).collect::<Vec<_>>(), text.clone());
        let pages = self.pages(|_| true);
        self.outbox.push(Output::Page(pages.into(), PageUpdate::News(text, Tone::Good)));
    }

    fn tell_pages(&mut self, account: AccountId, text: &Text, tone: Tone, but: Option<PanelId>) {
        for id in self.features.get::<Screens>().of(account) {
            let screen = &self.features.get::<Screens>().all[&id];
            if screen.player.is_none() && screen.showing != but {
                self.outbox.update_page(id, PageUpdate::News(text.clone(), tone));
            }
        }
    }

    pub(crate) fn pages(&self, of: impl Fn(AccountId) -> bool) -> Vec<ConnectionId> {
        let pages = self
            .features
            .get::<Screens>()
            .all
            .iter()
            .filter(|(_, screen)| screen.player.is_none() && of(screen.account));
        pages.map(|(id, _)| *id).collect()
    }

    pub(crate) fn handle_page(&mut self, id: ConnectionId, request: PageRequest) {
        match request {
            PageRequest::Open { account, .. } if self.is_barred(account) => {
                self.outbox.push(Output::Close(id))
            }
            PageRequest::Open { account, role, panel } => {
                let mut others = self.features.get::<Screens>().of(account);
                others.retain(|other| self.features.get_mut::<Screens>().all[other].player.is_none());
                for other in others.into_iter().skip(PAGES_PER_ACCOUNT - 1) {
                    self.close_page(other);
                }
                self.features.get_mut::<Screens>().add(id, account, role, None).showing = Some(panel);
                self.keep_account(account, Keeper::Page(id));
                self.draw_new_page(id);
            }
            PageRequest::Press { account, line } => {
                let visitor = self.visitor_at(id).filter(|visitor| visitor.player.is_none());
                if let Some(visitor) = visitor.filter(|visitor| visitor.account == account) {
                    self.run_command(visitor, &line);
                }
            }
        }
    }

    /// Does nothing until its account is loaded.
    pub(crate) fn draw_new_page(&mut self, id: ConnectionId) {
        if let Some((visitor, panel)) =
            self.visitor_at(id).and_then(|at| Some((at, self.features.get::<Screens>().all[&id].showing?)))
        {
            self.notify(Event::PanelOpened(visitor.account, panel));
            self.features.get_mut::<Screens>().drawings.mark(id, Reason::Asked);
        }
    }

    pub(crate) fn forget_screen(&mut self, id: ConnectionId) {
        if let Some(screen) = self.features.get_mut::<Screens>().all.remove(&id) {
            self.features.get_mut::<Screens>().by_account.remove(&(screen.account, id));
            self.stop_keeping(screen.account, Keeper::Page(id));
        }
    }

    fn close_page(&mut self, id: ConnectionId) {
        self.forget_screen(id);
        self.outbox.push(Output::Close(id));
    }

    /// Whether the screen was sent this button with this ticket, and would be sent it again now.
    pub(crate) fn accept_press(&mut self, visitor: Visitor, command: &str, ticket: &str) -> Result<(), Text> {
        let has_it = |panel: &Panel| panel.buttons.iter().any(|button| button.command == command);
        let screen = self
            .features
            .get::<Screens>()
            .all
            .get(&visitor.screen)
            .filter(|screen| screen.ticket.to_string() == ticket);
        let is_fresh =
            screen.and_then(|screen| screen.showing.zip(screen.drawn.clone())).is_some_and(|(id, drawn)| {
                let current = self.draw(visitor, id);
                has_it(&drawn) && has_it(&current) && current.version == drawn.version
            });
        if is_fresh {
            return Ok(());
        }
        if screen.is_some() {
            self.features.get_mut::<Screens>().drawings.mark(visitor.screen, Reason::Asked);
        }
        Err(text!("core.stale_button"))
    }

    /// After a command that worked. A press uses up its ticket.
    pub(crate) fn redraw_after_command(&mut self, visitor: Visitor, was_pressed: bool) {
        self.redraw_for(visitor.account);
        if was_pressed {
            self.features.get_mut::<Screens>().drawings.mark(visitor.screen, Reason::Asked);
        }
    }

    pub(crate) fn ask_for_menu(&mut self, id: PlayerId) {
        let Some(visitor) = self.visitor(id) else { return };
        if self.screen_of(visitor).is_some_and(|screen| !std::mem::replace(&mut screen.has_menu, true)) {
            self.send_unworded([id], self.command_menu(visitor.role));
        }
    }

    /// MuMain empties its command window whenever it is sent its character, and asks again.
    pub(crate) fn forget_menu(&mut self, id: PlayerId) {
        let Some(connection) = self.players.connection_of(id) else { return };
        if let Some(screen) = self.features.get_mut::<Screens>().all.get_mut(&connection) {
            screen.has_menu = false;
        }
    }

    /// A game client stops following its panel, and its command window lists all commands again.
    pub(crate) fn close_panel(&mut self, id: PlayerId) {
        let (connection, role) = (self.players[id].connection, self.players[id].role);
        let Some(screen) = self.features.get_mut::<Screens>().all.get_mut(&connection) else { return };
        screen.drawn = None;
        if screen.showing.take().is_some() && screen.has_menu {
            self.send_unworded([id], self.command_menu(role));
        }
    }
}
