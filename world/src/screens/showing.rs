//! Which screen shows which panel, and telling a fresh press from a stale one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::drawing::{Drawings, Reason};
use super::{commands, drawing};
use crate::actors::{Ctx, Event, Keeper, Notice};
use crate::features::sanctions;
use crate::kernel::texts::Text;
use crate::kernel::{
    AccountId, ConnectionId, PageRequest, PageUpdate, Panel, PanelId, PlayerId, Role, Tone, Unworded, cost,
};
use crate::ledger::{FeatureState, Output};
use crate::plugins::Visitor;
use crate::text;

/// The most pages that an account can have open. A further page closes one of the others.
const PAGES_PER_ACCOUNT: usize = 8;

/// A game client or a browser's page, with the panel that it shows.
pub(super) struct Screen {
    account: AccountId,
    role: Role,
    player: Option<PlayerId>,
    /// Whether it is a client with a command window.
    pub has_menu: bool,
    pub showing: Option<PanelId>,
    /// The panel that the screen was last sent. Its buttons are the ones that can be pressed.
    pub drawn: Option<Arc<Panel>>,
    /// The number that a press must carry to count as fresh.
    pub ticket: u16,
    /// The page of the panel's list that is shown, counted from 1.
    list_page: u16,
}

impl Screen {
    /// Returns whether the screen is sent changes that others cause. A page always is, and a client only for a live
    /// panel.
    pub fn follows_changes(&self) -> bool {
        self.player.is_none() || self.drawn.as_ref().is_some_and(|panel| panel.is_live)
    }
}

/// All screens of the channel.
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
        let screen = Screen {
            account,
            role,
            player,
            has_menu: false,
            showing: None,
            drawn: None,
            ticket: 0,
            list_page: 1,
        };
        self.all.entry(id).or_insert(screen)
    }

    /// Returns the connections of an account's screens.
    pub fn of(&self, account: AccountId) -> Vec<ConnectionId> {
        let range = (account, ConnectionId(0))..=(account, ConnectionId(u64::MAX));
        self.by_account.range(range).map(|(_, id)| *id).collect()
    }

    /// Returns the estimated time that has gone into panels.
    pub fn work(&self) -> Duration {
        self.drawings.work.get()
    }
}

/// See [`World::visitor`](crate::World::visitor).
pub(crate) fn visitor(cx: &Ctx, id: PlayerId) -> Option<Visitor> {
    let player = cx.players.get(id)?;
    let account = player.character().account;
    let screen = player.connection;
    Some(Visitor { account, name: player.name(), role: player.role, player: Some(id), screen, list_page: 1 })
}

/// Returns the visitor at a screen, or `None` if there is no such screen or its account is not loaded yet.
pub(super) fn visitor_at(cx: &Ctx, id: ConnectionId) -> Option<Visitor> {
    let Screen { account, role, player, list_page, .. } = *cx.features.get::<Screens>().all.get(&id)?;
    Some(Visitor { account, name: cx.name_of(account)?, role, player, screen: id, list_page })
}

fn screen_of(cx: &mut Ctx, visitor: Visitor) -> Option<&mut Screen> {
    match visitor.player {
        Some(player) if cx.players.connection_of(player).is_some() => {
            Some(cx.features.get_mut::<Screens>().add(
                visitor.screen,
                visitor.account,
                visitor.role,
                visitor.player,
            ))
        }
        _ => cx.features.get_mut::<Screens>().all.get_mut(&visitor.screen),
    }
}

/// See [`World::show_panel`](crate::World::show_panel).
pub(crate) fn show_panel(cx: &mut Ctx, visitor: Visitor, panel: PanelId) {
    let Some(screen) = screen_of(cx, visitor) else { return };
    if screen.showing.replace(panel) != Some(panel) {
        screen.list_page = 1;
        cx.notify(Event::PanelOpened(visitor.account, panel));
    }
    cx.features.get_mut::<Screens>().drawings.mark(visitor.screen, Reason::Asked);
}

/// Shows another page of the list on the visitor's panel. Fails if the screen shows no list.
pub(crate) fn turn_list(cx: &mut Ctx, visitor: Visitor, page: u16) -> Result<(), Text> {
    let has_list = |screen: &&mut Screen| screen.drawn.iter().any(|panel| panel.lists().next().is_some());
    screen_of(cx, visitor).filter(has_list).ok_or(text!("core.no_list"))?.list_page = page;
    cx.features.get_mut::<Screens>().drawings.mark(visitor.screen, Reason::Asked);
    Ok(())
}

/// See [`World::redraw`](crate::World::redraw).
pub(crate) fn redraw(cx: &mut Ctx, panel: PanelId) {
    let Screens { all, drawings, .. } = &mut cx.features.get_mut::<Screens>();
    drawings.add_work(cost::of_visiting(all.len()));
    for (id, screen) in all {
        if screen.showing == Some(panel) && screen.follows_changes() {
            drawings.mark(*id, Reason::SharedChange);
        }
    }
}

/// Draws again the browsers' pages whose last drawing fits, and returns how many those are.
pub(crate) fn redraw_pages(cx: &mut Ctx, fits: impl Fn(PanelId, &Panel) -> bool) -> u32 {
    let Screens { all, drawings, .. } = &mut cx.features.get_mut::<Screens>();
    drawings.add_work(cost::of_visiting(all.len()));
    let mut count = 0;
    for (id, screen) in all.iter().filter(|(_, screen)| screen.player.is_none()) {
        if screen.showing.zip(screen.drawn.as_deref()).is_some_and(|(panel, drawn)| fits(panel, drawn)) {
            drawings.mark(*id, Reason::SharedChange);
            count += 1;
        }
    }
    count
}

/// See [`World::redraw_for`](crate::World::redraw_for).
pub(crate) fn redraw_for(cx: &mut Ctx, account: AccountId) {
    for id in cx.features.get::<Screens>().of(account) {
        cx.features.get_mut::<Screens>().drawings.mark(id, Reason::OwnChange);
    }
}

/// See [`World::reply`](crate::World::reply).
pub(crate) fn reply(cx: &mut Ctx, visitor: Visitor, text: Text, tone: Tone) {
    match visitor.player {
        Some(player) => cx.tell_at_length(player, &text),
        None => cx.outbox.update_page(visitor.screen, PageUpdate::News(text, tone)),
    }
}

/// See [`World::congratulate`](crate::World::congratulate).
pub(crate) fn congratulate(cx: &mut Ctx, account: AccountId, text: Text) {
    cx.announce(cx.accounts.player_of_account(account), text.clone());
    tell_pages(cx, account, PageUpdate::News(text, Tone::Good), None);
}

/// See [`World::tell_account`](crate::World::tell_account).
pub(crate) fn tell_account(cx: &mut Ctx, account: AccountId, text: Text) {
    if let Some(player) = cx.accounts.player_of_account(account) {
        cx.tell_at_length(player, &text);
    }
    tell_pages(cx, account, PageUpdate::News(text, Tone::Plain), None);
}

/// See [`World::alert`](crate::World::alert).
pub(crate) fn alert(cx: &mut Ctx, account: AccountId, unless_showing: PanelId, text: Text) {
    let player = cx.accounts.player_of_account(account).filter(|player| {
        let screen = cx.features.get::<Screens>().all.get(&cx.players[*player].connection);
        screen.is_none_or(|screen| screen.showing != Some(unless_showing))
    });
    if let Some(player) = player {
        cx.tell(player, text.clone());
    }
    tell_pages(cx, account, PageUpdate::Alert(text, unless_showing), Some(unless_showing));
}

/// See [`World::announce_to_all`](crate::World::announce_to_all).
pub(crate) fn announce_to_all(cx: &mut Ctx, text: Text) {
    cx.announce(cx.players.iter().map(|(id, _)| id).collect::<Vec<_>>(), text.clone());
    let pages = self::pages(cx, |_| true);
    cx.outbox.push(Output::Page(pages.into(), PageUpdate::News(text, Tone::Good)));
}

fn tell_pages(cx: &mut Ctx, account: AccountId, news: PageUpdate, but: Option<PanelId>) {
    for id in cx.features.get::<Screens>().of(account) {
        let screen = &cx.features.get::<Screens>().all[&id];
        if screen.player.is_none() && screen.showing != but {
            cx.outbox.update_page(id, news.clone());
        }
    }
}

/// Returns the open pages of the accounts for which `of` is true.
pub(crate) fn pages(cx: &Ctx, of: impl Fn(AccountId) -> bool) -> Vec<ConnectionId> {
    let pages = cx
        .features
        .get::<Screens>()
        .all
        .iter()
        .filter(|(_, screen)| screen.player.is_none() && of(screen.account));
    pages.map(|(id, _)| *id).collect()
}

/// Handles a page's request to open a panel or to press a button.
pub(crate) fn handle_page(cx: &mut Ctx, id: ConnectionId, request: PageRequest) {
    match request {
        PageRequest::Open { account, .. } if cx.is_barred(account) || cx.accounts.is_recalled(account) => {
            cx.outbox.push(Output::Close(id))
        }
        PageRequest::Open { account, role, panel } => {
            let role = sanctions::role_of(cx, account).unwrap_or(role);
            let mut others = cx.features.get::<Screens>().of(account);
            others.retain(|other| cx.features.get_mut::<Screens>().all[other].player.is_none());
            for other in others.into_iter().skip(PAGES_PER_ACCOUNT - 1) {
                close_page(cx, other);
            }
            cx.features.get_mut::<Screens>().add(id, account, role, None).showing = Some(panel);
            cx.keep_account(account, Keeper::Page(id));
            draw_new_page(cx, id);
        }
        PageRequest::Press { account, line } => {
            let visitor = visitor_at(cx, id).filter(|visitor| visitor.player.is_none());
            if let Some(visitor) = visitor.filter(|visitor| visitor.account == account) {
                commands::run_command(cx, visitor, &line);
            }
        }
    }
}

/// Has a newly opened page drawn. It does nothing until the page's account is loaded.
pub(crate) fn draw_new_page(cx: &mut Ctx, id: ConnectionId) {
    if let Some((visitor, panel)) =
        visitor_at(cx, id).and_then(|at| Some((at, cx.features.get::<Screens>().all[&id].showing?)))
    {
        cx.notify(Event::PanelOpened(visitor.account, panel));
        cx.features.get_mut::<Screens>().drawings.mark(id, Reason::Asked);
    }
}

/// Forgets a screen. If it is a page, it no longer keeps its account on the channel.
pub(crate) fn forget_screen(cx: &mut Ctx, id: ConnectionId) {
    if let Some(screen) = cx.features.get_mut::<Screens>().all.remove(&id) {
        cx.features.get_mut::<Screens>().by_account.remove(&(screen.account, id));
        cx.stop_keeping(screen.account, Keeper::Page(id));
    }
}

fn close_page(cx: &mut Ctx, id: ConnectionId) {
    forget_screen(cx, id);
    cx.outbox.push(Output::Close(id));
}

/// Checks that the screen was sent this button with this ticket, and would be sent it again now. Fails if the press is
/// stale.
pub(super) fn accept_press(cx: &mut Ctx, visitor: Visitor, command: &str, ticket: &str) -> Result<(), Text> {
    let has_it = |panel: &Panel| panel.all_buttons().any(|button| button.command == command);
    let screen = cx
        .features
        .get::<Screens>()
        .all
        .get(&visitor.screen)
        .filter(|screen| screen.ticket.to_string() == ticket);
    let is_fresh =
        screen.and_then(|screen| screen.showing.zip(screen.drawn.clone())).is_some_and(|(id, drawn)| {
            // The screen knows which page of a list it shows.
            let current = drawing::draw(cx, visitor_at(cx, visitor.screen).unwrap_or(visitor), id);
            has_it(&drawn) && has_it(&current) && current.version == drawn.version
        });
    if is_fresh {
        return Ok(());
    }
    if screen.is_some() {
        cx.features.get_mut::<Screens>().drawings.mark(visitor.screen, Reason::Asked);
    }
    Err(text!("core.stale_button"))
}

/// Has an account's screens drawn again after a command that worked. A press uses up its ticket.
pub(super) fn redraw_after_command(cx: &mut Ctx, visitor: Visitor, was_pressed: bool) {
    redraw_for(cx, visitor.account);
    if was_pressed {
        cx.features.get_mut::<Screens>().drawings.mark(visitor.screen, Reason::Asked);
    }
}

/// Notes that the player's client has a command window, and sends it the commands the first time that it asks.
pub(crate) fn ask_for_menu(cx: &mut Ctx, id: PlayerId) {
    let Some(visitor) = self::visitor(cx, id) else { return };
    if screen_of(cx, visitor).is_some_and(|screen| !std::mem::replace(&mut screen.has_menu, true)) {
        cx.send_unworded([id], commands::command_menu(cx, visitor.role));
    }
}

/// Fills the command window of the account's client again, since the client keeps the words that it was sent.
pub(crate) fn send_menu_again(cx: &mut Ctx, account: AccountId) {
    let Some(player) = cx.accounts.player_of_account(account) else { return };
    let screen = cx.features.get::<Screens>().all.get(&cx.players[player].connection);
    let Some(screen) = screen.filter(|screen| screen.has_menu) else { return };
    let mut buttons = screen.drawn.as_ref().map(|panel| panel.menu(screen.ticket)).unwrap_or_default();
    let menu = if buttons.is_empty() {
        commands::command_menu(cx, screen.role)
    } else {
        buttons.extend(commands::menu_entry_of(cx, "close"));
        Unworded::Menu(buttons)
    };
    cx.send_unworded([player], menu);
}

/// Forgets that the client was sent its commands. MuMain empties its command window whenever it is sent its character,
/// and then asks again.
pub(crate) fn forget_menu(cx: &mut Ctx, id: PlayerId) {
    let Some(connection) = cx.players.connection_of(id) else { return };
    if let Some(screen) = cx.features.get_mut::<Screens>().all.get_mut(&connection) {
        screen.has_menu = false;
    }
}

/// Closes a game client's panel. Its command window then lists all commands again.
pub(crate) fn close_panel(cx: &mut Ctx, id: PlayerId) {
    let connection = cx.players[id].connection;
    let role = cx.players[id].role;
    let Some(screen) = cx.features.get_mut::<Screens>().all.get_mut(&connection) else { return };
    screen.drawn = None;
    if screen.showing.take().is_some() && screen.has_menu {
        cx.send_unworded([id], commands::command_menu(cx, role));
    }
}

/// Gives all of an account's screens its new role, and shows them the commands and buttons of that role.
pub(crate) fn change_role(cx: &mut Ctx, account: AccountId, role: Role) {
    let screens = cx.features.get_mut::<Screens>();
    let mut has_changed = false;
    for id in screens.of(account) {
        if let Some(screen) = screens.all.get_mut(&id) {
            has_changed |= std::mem::replace(&mut screen.role, role) != role;
        }
    }
    if has_changed {
        send_menu_again(cx, account);
        cx.notices.push_back(Notice::AccountChanged(account));
    }
}
