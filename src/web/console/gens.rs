//! Setting a character's family and contribution.

use axum::extract::{Path, State};
use devias_protocol::Family;
use devias_world::host::{GensOrder, MOST_CONTRIBUTION};
use devias_world::seed::{Complaint, Parser};

use super::Answer;
use super::accounts::perform_on;
use super::vault::store_order;
use crate::web::Shared;
use crate::web::session::Posted;

const CHOICES: [(Option<Family>, &str); 3] =
    [(Some(Family::Duprian), "Duprian"), (Some(Family::Vanert), "Vanert"), (None, "none")];

fn read_form(form: &Posted) -> Result<(Option<Family>, u32), Complaint> {
    Ok(match CHOICES.parse(form.field("family"))? {
        None => (None, 0),
        family => (family, (1..=MOST_CONTRIBUTION).parse(form.field("contribution"))?),
    })
}

pub(super) async fn set(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, async |action, account| {
        let (family, contribution) = match read_form(&action.form) {
            Ok(wanted) => wanted,
            Err(complaint) => return Ok(Err(format!("Nothing was changed: {complaint}"))),
        };
        let Some(character) = action.chosen_character(&account).await? else {
            return Ok(Err(format!("Nothing was changed: {} has no such character.", account.name)));
        };
        let order = GensOrder { character: character.id, family, contribution };
        let done = crate::web::gens::describe_order(character.name.as_str(), order);
        store_order(&action, |key| order.for_account(account.id, key), done).await
    })
    .await
}
