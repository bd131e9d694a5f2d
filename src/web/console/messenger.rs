//! An account's friends and letters, for moderation.

use askama::Template;
use axum::extract::{Path, State};
use devias_protocol::Name;
use devias_world::host::{Contact, LetterId, MessengerRecord};

use super::actions::perform;
use super::moderation::Times;
use super::{Answer, Frame, Outcome};
use crate::store::{Account, Correspondence};
use crate::web::Shared;
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};

#[derive(Template)]
#[template(path = "console/messenger.html")]
struct MessengerPage {
    layout: Layout,
    outcome: Option<Outcome>,
    account: Account,
    characters: Vec<(Name, MessengerRecord)>,
    letters: Correspondence,
    times: Times,
}

/// Returns the lists of a messenger that are not empty, each with its label.
fn lists(record: &MessengerRecord) -> Vec<(&'static str, &[Contact])> {
    let lists = [("Friends", &record.friends), ("Has asked", &record.asked), ("Is asked by", &record.askers)];
    lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(label, list)| (label, &list[..])).collect()
}

pub(super) async fn page(State(site): Shared, browser: Browser, Path(name): Path<String>) -> Answer {
    let admin = browser.account.as_ref().ok_or(Problem::SignedOut)?;
    let account = site.account_called(&name).await?;
    let mut store = site.store.lock().await;
    let letters = store.look_at_letters(&account, &admin.name).await?;
    let mut characters = Vec::new();
    for own in store.peek_at(account.id).await?.characters {
        characters.push((own.character.name, store.messenger_of(own.character.id).await?));
    }
    drop(store);
    let Frame { layout, outcome } = site.frame(&browser, "/accounts");
    site.show(
        &browser,
        MessengerPage { layout, outcome, account, characters, letters, times: Times::of(&site) },
    )
}

pub(super) async fn remove_letter(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    let page = format!("/accounts/{}/messenger", site.account_called(&name).await?.name);
    perform(site, form, &page, async |action| {
        let letter = LetterId(action.form.field("letter").parse().map_err(|_| Problem::UnreadableForm)?);
        let done = action.site.store.lock().await.remove_letter(letter, &action.admin.name).await?;
        Ok(done.ok_or_else(|| "That letter is gone already.".to_owned()))
    })
    .await
}
