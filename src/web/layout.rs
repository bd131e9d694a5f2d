//! What every page has round it, and the pages for what went wrong.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use super::session::Browser;
use super::{Face, Site};

#[derive(Default)]
pub(super) struct Layout {
    /// Paths and titles.
    pub menu: Vec<(String, String)>,
    pub here: String,
    pub account: Option<String>,
    pub form_token: String,
    /// Tells this drawing of the page from any other, so that a form that is sent twice can be recognised.
    pub drawing: u64,
    pub is_console: bool,
}

impl Layout {
    /// Returns the menu's title for this page, or nothing if the menu does not have it.
    pub fn title_here(&self) -> &str {
        self.menu.iter().find(|(path, _)| *path == self.here).map_or("", |(_, title)| title)
    }
}

const VISITORS_MENU: [(&str, &str); 3] =
    [("/events", "Events"), ("/rankings", "Rankings"), ("/sign-in", "Sign in")];
/// These follow the plugins' panels.
const PLAYERS_MENU: [(&str, &str); 4] =
    [("/events", "Events"), ("/rankings", "Rankings"), ("/ledger", "Ledger"), ("/account", "Account")];

impl Site {
    fn menu(&self, is_signed_in: bool) -> Vec<(String, String)> {
        let mut menu = Vec::new();
        let pages: &[_] = match (self.face, is_signed_in) {
            (Face::Admins, false) => &[],
            (Face::Admins, true) => &super::console::MENU,
            (Face::Players, false) => &VISITORS_MENU,
            (Face::Players, true) => {
                let game = self.game();
                for (panel, title) in game.site_menu() {
                    menu.push((format!("/play/{}", panel.0), game.data.texts.render(title)));
                }
                &PLAYERS_MENU
            }
        };
        menu.extend(pages.iter().map(|(path, title)| (path.to_string(), title.to_string())));
        menu
    }

    pub(super) fn layout(&self, browser: &Browser, here: &str) -> Layout {
        Layout {
            menu: self.menu(browser.account.is_some()),
            here: here.into(),
            account: browser.account.as_ref().map(|account| account.name.clone()),
            form_token: browser.token.for_forms(),
            drawing: rand::random(),
            is_console: self.face == Face::Admins,
        }
    }

    pub(super) fn respond(
        &self,
        browser: &Browser,
        status: StatusCode,
        page: impl Template,
    ) -> Result<Response, Problem> {
        Ok((status, self.set_cookie(&browser.token), Html(page.render()?)).into_response())
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Problem {
    NotFound,
    SignedOut,
    ForeignForm,
    UnreadableForm,
    NoSignUp,
    Unavailable,
}

impl<E: Into<anyhow::Error>> From<E> for Problem {
    fn from(error: E) -> Problem {
        tracing::error!("the site cannot answer: {:#}", error.into());
        Problem::Unavailable
    }
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage {
    layout: Layout,
    words: &'static str,
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let (status, words) = match self {
            Problem::NotFound => (StatusCode::NOT_FOUND, "There is no such page."),
            Problem::SignedOut => (StatusCode::UNAUTHORIZED, "You are not signed in."),
            Problem::ForeignForm => (
                StatusCode::FORBIDDEN,
                "That form is out of date or came from another site, so nothing was done. This site needs its one cookie.",
            ),
            Problem::UnreadableForm => (StatusCode::BAD_REQUEST, "That form is too long or cannot be read."),
            Problem::NoSignUp => (StatusCode::FORBIDDEN, "Accounts are made by this server's admin."),
            Problem::Unavailable => {
                (StatusCode::SERVICE_UNAVAILABLE, "The server cannot do that now. Try again soon.")
            }
        };
        let page = ProblemPage { layout: Layout::default(), words }.render();
        (status, Html(page.unwrap_or_else(|_| words.into()))).into_response()
    }
}
