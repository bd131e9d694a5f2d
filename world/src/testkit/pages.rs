//! Pretend browsers.

use std::sync::Arc;

use devias_protocol::Name;

use super::Kit;
use crate::kernel::texts::Texts;
use crate::kernel::{AccountId, ConnectionId, PageRequest, PageUpdate, Panel, PanelId, Role};
use crate::step::Input;

/// One open page of the site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Page {
    /// The id by which the world knows the page.
    pub connection: ConnectionId,
    /// The account that is signed in.
    pub account: AccountId,
}

/// What a pretend page has been sent.
#[derive(Default)]
pub(super) struct Shown {
    drawing: Option<(Arc<Panel>, u16)>,
    unread: Vec<PageUpdate>,
}

impl Shown {
    /// Records an update, and remembers the latest drawing and its ticket.
    pub fn note(&mut self, update: PageUpdate) {
        if let PageUpdate::Drawn { panel, ticket, .. } = &update {
            self.drawing = Some((panel.clone(), *ticket));
        }
        self.unread.push(update);
    }
}

impl Kit {
    /// Opens a panel in a browser, signing up first if there is no such account.
    pub fn browse(&mut self, name: &str, panel: PanelId) -> Page {
        let known = |kit: &Kit| kit.store.account_called(Name::new(name).expect("a name"));
        if known(self).is_none() {
            self.add_account(name, Role::Player);
        }
        let (account, role) = known(self).expect("it was just added");
        self.connections += 1;
        let connection = ConnectionId(self.connections);
        self.input(Input::Page(connection, PageRequest::Open { account, role, panel }));
        Page { connection, account }
    }

    /// Closes a page, as closing its tab would.
    pub fn close_page(&mut self, page: Page) {
        self.input(Input::Disconnected(page.connection));
    }

    /// Returns the panel that the page shows. Panics if it has not been drawn yet.
    pub fn panel(&self, page: Page) -> Arc<Panel> {
        self.drawing(page).0
    }

    fn drawing(&self, page: Page) -> (Arc<Panel>, u16) {
        self.pages
            .get(&page.connection)
            .and_then(|shown| shown.drawing.clone())
            .expect("the page has been drawn")
    }

    /// Returns the page's panel as text, as a game client would be shown it.
    pub fn page_text(&self, page: Page) -> String {
        self.texts_of(page).lines_of(&self.panel(page), self.now.moment).join("\n")
    }

    fn texts_of(&self, page: Page) -> Texts {
        self.world().data().texts.in_language(self.store.languages.get(&page.account).copied())
    }

    /// Returns the line that pressing a button would send now, to be [sent](Self::send_press) later.
    pub fn press_line(&self, page: Page, command: &str, entered: &str) -> String {
        format!("{command} #{} {entered}", self.drawing(page).1)
    }

    /// Sends the line of a press. Returns the news that the page got because of it, one to a line.
    pub fn send_press(&mut self, page: Page, line: String) -> String {
        let seen = self.pages.entry(page.connection).or_default().unread.len();
        self.input(Input::Page(page.connection, PageRequest::Press { account: page.account, line }));
        let news = self.pages[&page.connection].unread[seen..].iter().filter_map(|update| match update {
            PageUpdate::News(text, _) | PageUpdate::Alert(text, _) => {
                Some(self.texts_of(page).render_for_page(text))
            }
            PageUpdate::Drawn { .. } => None,
        });
        news.collect::<Vec<_>>().join("\n")
    }

    /// Presses a button, with what was entered in its boxes, and returns the news that the page got. Panics if the page
    /// does not show the button.
    #[track_caller]
    pub fn press(&mut self, page: Page, command: &str, entered: &str) -> String {
        let is_shown = self.panel(page).all_buttons().any(|button| button.command == command);
        assert!(is_shown, "no button {command} in\n{}", self.page_text(page));
        self.send_press(page, self.press_line(page, command, entered))
    }

    /// Takes all updates that the page has been sent since this was last called.
    pub fn page_updates(&mut self, page: Page) -> Vec<PageUpdate> {
        std::mem::take(&mut self.pages.entry(page.connection).or_default().unread)
    }
}
