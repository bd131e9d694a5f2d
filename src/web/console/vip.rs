//! Giving and taking an account's VIP time.

use axum::extract::{Path, State};
use devias_rates::vip::Change;

use super::accounts::perform_on;
use super::actions::Action;
use super::{Answer, Outcome};
use crate::store::Account;
use crate::web::Shared;
use crate::web::layout::Problem;
use crate::web::session::Posted;

pub(super) async fn change(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, store_order).await
}

async fn store_order(action: Action, account: Account) -> Result<Outcome, Problem> {
    let Action { site, form, .. } = &action;
    let data = site.game().data;
    let change = if form.field("take") == "yes" {
        Change::Take
    } else {
        match Change::give(&data, form.field("tier"), form.field("length")) {
            Ok(change) => change,
            Err(complaint) => return Ok(Err(format!("Nothing was changed: {complaint}"))),
        }
    };
    // The store keeps one order for each key, so a form acts once even across a restart.
    let number: u64 = form.field("key").parse().map_err(|_| Problem::UnreadableForm)?;
    let verb = if change == Change::Take { "take" } else { "give" };
    let order = change.order(account.id, format!("console/{verb}/{number}"));
    let done = format!("Ordered for {}: {}.", account.name, data.texts.render(&change.words()));
    let is_new = site.store.lock().await.add_order(&order, &action.line(&done)).await?;
    Ok(if is_new { Ok(done) } else { Err("That form was sent before, and has had its effect.".into()) })
}
