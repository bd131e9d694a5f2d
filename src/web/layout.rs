//! What every page has round it, and the pages for what went wrong.

use askama::Template;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use devias_world::{Text, Texts, text};

use super::session::Browser;
use super::{Face, Shared, Site};

#[derive(Default)]
pub(super) struct Layout {
    /// The texts in the visitor's language.
    pub texts: Texts,
    /// Paths and titles.
    pub menu: Vec<(String, String)>,
    pub here: String,
    pub account: Option<String>,
    pub form_token: String,
    /// Tells this drawing of the page from any other, so that a form that is sent twice can be recognised.
    pub drawing: u64,
    pub is_console: bool,
    /// The console's form that was just refused, whose values its script puts back.
    pub refused: Option<RefusedForm>,
}

/// What was typed into a form, without its secrets.
pub(super) struct RefusedForm {
    pub path: String,
    pub fields: Vec<(String, String)>,
}

impl Layout {
    /// Returns the menu's title for this page, or nothing if the menu does not have it.
    pub fn title_here(&self) -> &str {
        self.menu.iter().find(|(path, _)| *path == self.here).map_or("", |(_, title)| title)
    }
}

impl Site {
    fn menu(&self, browser: &Browser) -> Vec<(String, String)> {
        let mut pages: Vec<(String, Text)> = Vec::new();
        let public = [
            ("/events".into(), text!("site.events")),
            ("/rankings".into(), text!("site.rankings")),
            ("/stores".into(), text!("site.stores")),
        ];
        match (self.face, browser.account.is_some()) {
            (Face::Admins, false) => {}
            (Face::Admins, true) => {
                pages.extend(super::console::MENU.iter().map(|&(path, title)| (path.into(), title.into())));
            }
            (Face::Players, false) => {
                pages.extend(public);
                pages.push(("/sign-in".into(), text!("site.sign_in")));
            }
            (Face::Players, true) => {
                for (panel, title) in self.game().site_menu() {
                    pages.push((format!("/play/{}", panel.0), title.clone()));
                }
                pages.extend(public);
                pages.push(("/ledger".into(), text!("site.ledger")));
                pages.push(("/account".into(), text!("site.account")));
            }
        }
        pages.into_iter().map(|(path, title)| (path, browser.texts.render(&title))).collect()
    }

    pub(super) fn layout(&self, browser: &Browser, here: &str) -> Layout {
        Layout {
            texts: browser.texts.clone(),
            menu: self.menu(browser),
            here: here.into(),
            account: browser.account.as_ref().map(|account| account.name.clone()),
            form_token: browser.token.for_forms(),
            drawing: rand::random(),
            is_console: self.face == Face::Admins,
            refused: None,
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
    UnreadableLink,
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
pub(super) struct ProblemPage {
    pub layout: Layout,
    pub words: Text,
}

impl Problem {
    fn status_and_words(self) -> (StatusCode, Text) {
        match self {
            Problem::NotFound => (StatusCode::NOT_FOUND, text!("site.not_found")),
            Problem::SignedOut => (StatusCode::UNAUTHORIZED, text!("site.signed_out")),
            Problem::ForeignForm => (StatusCode::FORBIDDEN, text!("site.foreign_form")),
            Problem::UnreadableForm => (StatusCode::BAD_REQUEST, text!("site.unreadable_form")),
            Problem::UnreadableLink => (StatusCode::BAD_REQUEST, text!("site.unreadable_link")),
            Problem::NoSignUp => (StatusCode::FORBIDDEN, text!("site.no_sign_up")),
            Problem::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, text!("site.unavailable")),
        }
    }
}

impl IntoResponse for Problem {
    /// Gives only the status. [`explain_problems`] adds the page, since it knows the visitor's language.
    fn into_response(self) -> Response {
        let mut response = self.status_and_words().0.into_response();
        response.extensions_mut().insert(self);
        response
    }
}

/// Finds the problem that an answer stands for. axum itself refuses a query or a path that it cannot read, in plain text
/// that is meant for programmers.
fn problem_in(response: &Response) -> Option<Problem> {
    let kind = response.headers().get(header::CONTENT_TYPE);
    let is_plain = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/plain"));
    let is_unreadable = is_plain && response.status() == StatusCode::BAD_REQUEST;
    response.extensions().get::<Problem>().copied().or(is_unreadable.then_some(Problem::UnreadableLink))
}

/// Gives an answer that is a [`Problem`] its page.
pub(super) async fn explain_problems(State(site): Shared, request: Request, next: Next) -> Response {
    let asked = site.language_asked_in(request.headers());
    let token = site.token_in(request.headers());
    let response = next.run(request).await;
    let Some(problem) = problem_in(&response) else { return response };
    // A store that has just failed is not asked again.
    let account = match token.filter(|_| !matches!(problem, Problem::Unavailable)) {
        Some(token) => site.account_of(&token.session(site.face)).await.ok().flatten(),
        None => None,
    };
    let (status, words) = problem.status_and_words();
    let layout = Layout { texts: site.texts_for(account.as_ref(), asked), ..Layout::default() };
    match (ProblemPage { layout, words }).render() {
        Ok(page) => (status, Html(page)).into_response(),
        Err(_) => response,
    }
}
