//! Making and revoking the tokens of the API.

use askama::Template;
use axum::extract::State;
use jiff::Timestamp;

use super::actions::perform;
use super::{Answer, Frame, Outcome};
use crate::store::{ApiToken, Scope};
use crate::web::Shared;
use crate::web::layout::Layout;
use crate::web::session::{Browser, Posted};

struct Row {
    token: ApiToken,
    /// When it was revoked or last used.
    state: String,
}

#[derive(Template)]
#[template(path = "console/tokens.html")]
struct TokensPage {
    layout: Layout,
    outcome: Option<Outcome>,
    rows: Vec<Row>,
    scopes: &'static [Scope],
}

pub(super) async fn page(State(site): Shared, browser: Browser) -> Answer {
    let when = |at: Timestamp| site.zone.to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string();
    let row = |token: ApiToken| {
        let state = match (token.revoked, token.last_used) {
            (Some(revoked), _) => format!("revoked {}", when(revoked)),
            (None, Some(used)) => format!("last used {}", when(used)),
            (None, None) => format!("made {}, never used", when(token.created)),
        };
        Row { token, state }
    };
    let rows = site.store.lock().await.tokens().await?.into_iter().map(row).collect();
    let Frame { layout, outcome } = site.frame(&browser, "/tokens");
    site.show(&browser, TokensPage { layout, outcome, rows, scopes: &Scope::ALL })
}

pub(super) async fn create(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/tokens", async |action| {
        let name = action.form.field("name").trim();
        let mut scopes = Scope::ALL.to_vec();
        scopes.retain(|scope| action.form.field(scope.name) == "yes");
        let secret = action.site.store.lock().await.create_token(name, &scopes, &action.admin.name).await?;
        Ok(match secret {
            Ok(secret) => Ok(format!("Copy the token {name} now. It is shown only this once: {secret}")),
            Err(complaint) => Err(format!("No token was made: {complaint}.")),
        })
    })
    .await
}

pub(super) async fn revoke(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/tokens", async |action| {
        let name = action.form.field("token");
        let was_in_force = action.site.store.lock().await.revoke_token(name, &action.admin.name).await?;
        Ok(if was_in_force {
            Ok(format!("The token {name} is refused from now on."))
        } else {
            Err(format!("No token called {name} is in force."))
        })
    })
    .await
}
