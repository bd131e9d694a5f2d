//! Which screen shows which panel, drawing them, and telling a fresh press from a stale one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use devias_protocol::{NoticeStyle, ServerMessage};
use rand::RngExt;

use super::{PageRequest, PageUpdate, Panel, PanelId, Part, Tone, Visitor};
use crate::{AccountId, ConnectionId, Event, Output, PlayerId, Role, Text, World, text};

/// More pages than this make room for themselves by closing the account's others.
const PAGES_PER_ACCOUNT: usize = 8;

struct Screen {
    account: AccountId,
    role: Role,
    player: Option<PlayerId>,
    /// Whether it is a client with a command window.
    has_menu: bool,
    showing: Option<PanelId>,
    /// What it was last sent, which is what its buttons were made for.
    drawn: Option<Arc<Panel>>,
    ticket: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    MayHaveChanged,
    /// It is sent even if it looks the same, and with a new ticket.
    Asked,
}

#[derive(Default)]
pub(crate) struct Screens {
    all: BTreeMap<ConnectionId, Screen>,
    by_account: BTreeSet<(AccountId, ConnectionId)>,
    to_draw: BTreeMap<ConnectionId, Reason>,
}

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

    fn mark(&mut self, id: ConnectionId, reason: Reason) {
        self.to_draw.entry(id).and_modify(|known| *known = reason.max(*known)).or_insert(reason);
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
    fn visitor_at(&self, id: ConnectionId) -> Option<Visitor> {
        let Screen { account, role, player, .. } = *self.screens.all.get(&id)?;
        Some(Visitor { account, name: self.name_of(account)?, role, player, screen: id })
    }

    fn screen_of(&mut self, visitor: Visitor) -> Option<&mut Screen> {
        match visitor.player {
            Some(player) if self.players.get(player).is_some() => {
                Some(self.screens.add(visitor.screen, visitor.account, visitor.role, visitor.player))
            }
            _ => self.screens.all.get_mut(&visitor.screen),
        }
    }

    /// Puts this panel on the visitor's screen, as it is when the step ends.
    pub fn show_panel(&mut self, visitor: Visitor, panel: PanelId) {
        let Some(screen) = self.screen_of(visitor) else { return };
        if screen.showing.replace(panel) != Some(panel) {
            self.notify(Event::PanelOpened(visitor.account, panel));
        }
        self.screens.mark(visitor.screen, Reason::Asked);
    }

    /// Draws this panel again on every screen that shows it.
    pub fn redraw(&mut self, panel: PanelId) {
        let showing = self.screens.all.iter().filter(|(_, screen)| screen.showing == Some(panel));
        for id in showing.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.screens.mark(id, Reason::MayHaveChanged);
        }
    }

    /// Draws again whatever an account's screens show. A change of its table or its purse does this by itself.
    pub fn redraw_for(&mut self, account: AccountId) {
        for id in self.screens.of(account) {
            self.screens.mark(id, Reason::MayHaveChanged);
        }
    }

    /// A line for this screen alone.
    pub fn reply(&mut self, visitor: Visitor, text: Text, tone: Tone) {
        match visitor.player {
            Some(player) => self.tell_at_length(player, &text),
            None => self.outbox.push(Output::Page(visitor.screen, PageUpdate::News(text, tone))),
        }
    }

    /// Good news for an account's client, in gold, and for its pages.
    pub fn congratulate(&mut self, account: AccountId, text: Text) {
        self.announce(self.accounts.player_of_account(account), text.clone());
        self.tell_pages(account, &text, Tone::Good, None);
    }

    /// A line for an account's client and its pages.
    pub fn tell_account(&mut self, account: AccountId, text: Text) {
        self.accounts
            .player_of_account(account)
            .into_iter()
            .for_each(|player| self.tell_at_length(player, &text));
        self.tell_pages(account, &text, Tone::Plain, None);
    }

    /// A line for those of an account's screens that do not show the panel which says the same.
    pub fn alert(&mut self, account: AccountId, unless_showing: PanelId, text: Text) {
        let player = self.accounts.player_of_account(account).filter(|player| {
            let screen = self.screens.all.get(&self.players[*player].connection);
            screen.is_none_or(|screen| screen.showing != Some(unless_showing))
        });
        player.into_iter().for_each(|player| self.tell(player, text.clone()));
        self.tell_pages(account, &text, Tone::Plain, Some(unless_showing));
    }

    /// In gold to all players, and to every open page.
    pub fn announce_to_all(&mut self, text: Text) {
        self.announce(self.players.iter().map(|(id, _)| id).collect::<Vec<_>>(), text.clone());
        for id in self.pages(|_| true) {
            self.outbox.push(Output::Page(id, PageUpdate::News(text.clone(), Tone::Good)));
        }
    }

    fn tell_pages(&mut self, account: AccountId, text: &Text, tone: Tone, but: Option<PanelId>) {
        for id in self.screens.of(account) {
            let screen = &self.screens.all[&id];
            if screen.player.is_none() && screen.showing != but {
                self.outbox.push(Output::Page(id, PageUpdate::News(text.clone(), tone)));
            }
        }
    }

    pub(crate) fn pages(&self, of: impl Fn(AccountId) -> bool) -> Vec<ConnectionId> {
        let pages =
            self.screens.all.iter().filter(|(_, screen)| screen.player.is_none() && of(screen.account));
        pages.map(|(id, _)| *id).collect()
    }

    pub(crate) fn handle_page(&mut self, id: ConnectionId, request: PageRequest) {
        match request {
            PageRequest::Open { account, .. } if self.is_barred(account) => {
                self.outbox.push(Output::Close(id))
            }
            PageRequest::Open { account, role, panel } => {
                let mut others = self.screens.of(account);
                others.retain(|other| self.screens.all[other].player.is_none());
                for other in others.into_iter().skip(PAGES_PER_ACCOUNT - 1) {
                    self.close(other);
                }
                self.screens.add(id, account, role, None).showing = Some(panel);
                self.hold_account(account);
                self.greet_page(id);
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
    pub(crate) fn greet_page(&mut self, id: ConnectionId) {
        if let Some((visitor, panel)) =
            self.visitor_at(id).and_then(|at| Some((at, self.screens.all[&id].showing?)))
        {
            self.notify(Event::PanelOpened(visitor.account, panel));
            self.screens.mark(id, Reason::Asked);
        }
    }

    pub(crate) fn forget_screen(&mut self, id: ConnectionId) {
        if let Some(screen) = self.screens.all.remove(&id) {
            self.screens.by_account.remove(&(screen.account, id));
            self.let_go_of(screen.account);
        }
    }

    /// Whether the screen was sent this button with this ticket, and would be sent it again now.
    pub(crate) fn accept_press(&mut self, visitor: Visitor, command: &str, ticket: &str) -> Result<(), Text> {
        let has_it = |panel: &Panel| panel.buttons.iter().any(|button| button.command == command);
        let screen =
            self.screens.all.get(&visitor.screen).filter(|screen| screen.ticket.to_string() == ticket);
        let is_fresh =
            screen.and_then(|screen| screen.showing.zip(screen.drawn.clone())).is_some_and(|(id, drawn)| {
                let current = self.draw(visitor, id);
                has_it(&drawn) && has_it(&current) && current.version == drawn.version
            });
        if is_fresh {
            return Ok(());
        }
        if screen.is_some() {
            self.screens.mark(visitor.screen, Reason::Asked);
        }
        Err(text!("core.stale_button"))
    }

    /// After a command that worked. A press uses up its ticket.
    pub(crate) fn redraw_after_command(&mut self, visitor: Visitor, was_pressed: bool) {
        self.redraw_for(visitor.account);
        if was_pressed {
            self.screens.mark(visitor.screen, Reason::Asked);
        }
    }

    pub(crate) fn ask_for_menu(&mut self, id: PlayerId) {
        let Some(visitor) = self.visitor(id) else { return };
        if self.screen_of(visitor).is_some_and(|screen| !std::mem::replace(&mut screen.has_menu, true)) {
            self.send(id, ServerMessage::Menu(self.command_menu(visitor.role)));
        }
    }

    /// MuMain empties its command window whenever it is sent its character, and asks again.
    pub(crate) fn forget_menu(&mut self, id: PlayerId) {
        if let Some(screen) = self.screens.all.get_mut(&self.players[id].connection) {
            screen.has_menu = false;
        }
    }

    /// A game client stops following its panel, and its command window lists all commands again.
    pub(crate) fn close_panel(&mut self, id: PlayerId) {
        let (connection, role) = (self.players[id].connection, self.players[id].role);
        let Some(screen) = self.screens.all.get_mut(&connection) else { return };
        screen.drawn = None;
        if screen.showing.take().is_some() && screen.has_menu {
            self.send(id, ServerMessage::Menu(self.command_menu(role)));
        }
    }

    fn draw(&self, visitor: Visitor, id: PanelId) -> Panel {
        let drawn = self.registry.panels.get(&id).ok_or(text!("core.not_available")).and_then(|panel| {
            let outer = self.running_plugin.replace(Some(panel.plugin));
            let drawn = (panel.inner)(self, visitor);
            self.running_plugin.set(outer);
            drawn
        });
        drawn.unwrap_or_else(|reason| Panel {
            parts: vec![Part::Headline(reason, Tone::Bad)],
            ..Panel::new(text!("core.sorry"))
        })
    }

    pub(crate) fn draw_screens(&mut self) {
        while let Some((id, reason)) = self.screens.to_draw.pop_first() {
            let Some(visitor) = self.visitor_at(id) else { continue };
            let screen = &self.screens.all[&id];
            let Some(showing) = screen.showing else { continue };
            let (panel, old) = (self.draw(visitor, showing), screen.drawn.as_deref());
            let is_followed = visitor.player.is_none() || panel.is_live || old.is_some_and(|old| old.is_live);
            if reason == Reason::MayHaveChanged && (old == Some(&panel) || !is_followed) {
                continue;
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
    }

    fn send_drawing(&mut self, visitor: Visitor, id: PanelId, panel: Arc<Panel>, ticket: u16) {
        let Some(screen) = self.screens.all.get_mut(&visitor.screen) else { return };
        let before = screen.drawn.replace(panel.clone());
        screen.ticket = ticket;
        let Some(player) = visitor.player else {
            let time_left = panel.countdown.as_ref().map(|(_, end)| *end - self.now);
            return self
                .outbox
                .push(Output::Page(visitor.screen, PageUpdate::Drawn { id, panel, ticket, time_left }));
        };
        if screen.has_menu {
            let (mut menu, all) = (self.data.texts.menu_of(&panel, ticket), self.command_menu(visitor.role));
            if !menu.is_empty() {
                menu.extend(all.into_iter().filter(|entry| entry.command == "/close"));
                self.send(player, ServerMessage::Menu(menu));
            } else if before.is_some_and(|before| !before.buttons.is_empty()) {
                // A game without buttons is played by its commands. The list is long, so it is not repeated.
                self.send(player, ServerMessage::Menu(all));
            }
        }
        for text in self.data.texts.lines_of(&panel, self.now) {
            self.send(player, ServerMessage::Notice { style: NoticeStyle::Blue, text });
        }
    }
}
