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
    /// Tells this drawing of the page from any other, so that the console knows a form that is sent twice.
    pub drawing: u64,
    pub is_console: bool,
}

impl Site {
    pub(super) fn layout(&self, browser: &Browser, here: &str) -> Layout {
        let account = browser.account.as_ref().map(|account| account.name.clone());
        let game = self.game();
        let form_token = browser.token.for_forms();
        let drawing = rand::random();
        if self.face == Face::Admins {
            let menu = super::console::MENU
                .iter()
                .filter(|_| account.is_some())
                .map(|(path, title)| (path.to_string(), title.to_string()));
            return Layout {
                menu: menu.collect(),
                here: here.into(),
                account,
                form_token,
                drawing,
                is_console: true,
            };
        }
        let mut menu: Vec<_> = game
            .site_menu()
            .iter()
            .map(|(id, title)| (format!("/play/{}", id.0), game.data.texts.render(title)))
            .collect();
        menu.push(("/ledger".into(), "Ledger".into()));
        if account.is_none() {
            menu = vec![("/".into(), "Sign in".into())];
        }
        menu.push(("/rankings".into(), "Rankings".into()));
        Layout { menu, here: here.into(), account, form_token, drawing, is_console: false }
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
