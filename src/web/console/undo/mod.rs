//! The pages for corrections. Each asks what it needs, shows what it will do, and does that once the admin gives a reason.

mod overview;
mod questions;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::Uri;
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use questions::{Kind, Parameters, Question};

use super::actions::{Action, perform};
use super::{Answer, Frame, Outcome};
use crate::store::undo::{Approval, Preview};
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};
use crate::web::{Shared, Site};

pub(super) fn routes() -> Router<Arc<Site>> {
    Router::new().route("/undo", get(overview::page)).route("/undo/{action}", get(page).post(confirm))
}

#[derive(Template)]
#[template(path = "console/undo.html")]
struct UndoPage {
    layout: Layout,
    outcome: Option<Outcome>,
    question: Question,
    /// The page's own path and query, to which the confirmation goes.
    address: String,
    preview: Option<Preview>,
}

async fn page(
    State(site): Shared,
    browser: Browser,
    Path(action): Path<String>,
    address: Uri,
    Query(parameters): Query<Parameters>,
) -> Answer {
    let question = questions::ask(&site, &action, &parameters).await?;
    let preview = match &question.request {
        Ok(Some(request)) => Some(site.store.lock().await.preview_undo(&site.game().data, request).await?),
        _ => None,
    };
    let Frame { layout, outcome } = site.frame(&browser, "/undo");
    site.show(&browser, UndoPage { layout, outcome, question, address: address.to_string(), preview })
}

async fn confirm(
    State(site): Shared,
    Path(action): Path<String>,
    address: Uri,
    Query(parameters): Query<Parameters>,
    form: Posted,
) -> Answer {
    // The store makes one correction for each key, so a form works once even across a restart.
    let key = format!("console/{}", form.field("key").parse::<u64>().map_err(|_| Problem::UnreadableForm)?);
    let question = questions::ask(&site, &action, &parameters).await?;
    let afterwards = question.overview();
    let work = {
        let key = key.clone();
        |action| carry_out(action, question, key)
    };
    let back_to_preview = perform(site.clone(), form, &address.to_string(), work).await?;
    // A new preview after success would invite doing the same again.
    let is_done = site.store.lock().await.has_correction(&key).await?;
    Ok(if is_done { Redirect::to(&afterwards).into_response() } else { back_to_preview })
}

async fn carry_out(action: Action, question: Question, key: String) -> Result<Outcome, Problem> {
    let Action { site, admin, form } = action;
    let approval = match Approval::new(&admin.name, form.field("reason"), key, form.field("code")) {
        Ok(approval) => approval,
        Err(mistake) => return Ok(Err(format!("Nothing was changed: {mistake}."))),
    };
    let Ok(Some(request)) = question.request else {
        return Ok(Err("Nothing was changed, because the form is not complete.".into()));
    };
    // Other pages must not wait while the channels give the accounts up.
    let mut store = site.store.lock().await.another();
    let verdict = store.undo(&site.game().data, &request, &approval).await?;
    _ = store.close().await;
    Ok(verdict.words())
}
