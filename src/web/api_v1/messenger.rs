//! Friends and letters.

use axum::extract::State;
use axum::{Extension, Json};
use devias_protocol::Name;
use devias_world::host::{Contact, LetterId};
use devias_world::seed::quoted;
use serde::Serialize;
use utoipa::ToSchema;

use super::accounts::find;
use super::errors::{ApiError, NOT_FOUND};
use super::input::Named;
use crate::store::{ApiToken, FiledLetter};
use crate::web::Shared;

/// A character's friends and open requests, by their names.
#[derive(Serialize, ToSchema)]
pub(super) struct FriendList {
    friends: Vec<String>,
    /// Those whom it has asked, and who have not answered.
    asked: Vec<String>,
    /// Those who wait for its answer.
    asked_by: Vec<String>,
}

/// A letter. Its title and text are as a player typed them, so escape them before you show them.
#[derive(Serialize, ToSchema)]
pub(super) struct Letter {
    /// This is a string, since it can be too large for JavaScript's numbers.
    id: String,
    from: String,
    to: String,
    #[schema(format = DateTime)]
    sent: String,
    read: bool,
    title: String,
    text: String,
}

impl From<FiledLetter> for Letter {
    fn from(FiledLetter { header, receiver, text }: FiledLetter) -> Letter {
        Letter {
            id: header.id.0.to_string(),
            from: header.sender.to_string(),
            to: receiver.to_string(),
            sent: header.sent_at.to_string(),
            read: header.is_read,
            title: header.title.as_str().into(),
            text: text.as_str().into(),
        }
    }
}

/// An account's letters, the latest first.
#[derive(Serialize, ToSchema)]
pub(super) struct Letters {
    /// All that is in its characters' mailboxes.
    received: Vec<Letter>,
    /// The latest 200 that it has written and that their receivers still have.
    sent: Vec<Letter>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct LetterRemoval {
    /// The line that the admins' log has got.
    done: String,
}

/// Lists a character's friends and open requests.
#[utoipa::path(
    get, path = "/api/v1/characters/{name}/friends", security(("token" = ["read"])),
    params(("name" = String, Path, description = "The character's name, in any letter case", example = "Ann")),
    responses(
        (status = 200, description = "The lists", body = FriendList),
        (status = 404, description = "There is no such character"),
    )
)]
pub(super) async fn list_friends(
    State(site): Shared,
    Named(name): Named,
) -> Result<Json<FriendList>, ApiError> {
    let missing = || NOT_FOUND.because(format!("there is no character called {}", quoted(&name)));
    let mut store = site.api.reader.lock().await;
    let (id, _) =
        store.character_with_account(Name::new(&name).ok_or_else(missing)?).await?.ok_or_else(missing)?;
    let record = store.messenger_of(id).await?;
    let names = |contacts: &[Contact]| contacts.iter().map(|contact| contact.name.to_string()).collect();
    Ok(Json(FriendList {
        friends: names(&record.friends),
        asked: names(&record.asked),
        asked_by: names(&record.askers),
    }))
}

/// Shows the letters that an account has received and sent. The admins' log says that the token has looked at them.
#[utoipa::path(
    get, path = "/api/v1/accounts/{name}/letters", security(("token" = ["letters"])),
    params(("name" = String, Path, description = "The login name", example = "ann")),
    responses(
        (status = 200, description = "The letters", body = Letters),
        (status = 404, description = "There is no such account"),
    )
)]
pub(super) async fn list_letters(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<Letters>, ApiError> {
    let account = find(&site, "", &name).await?;
    let letters = site.api.writer.turn().await.store().look_at_letters(&account, &token.actor()).await?;
    let listed = |letters: Vec<FiledLetter>| letters.into_iter().map(Letter::from).collect();
    Ok(Json(Letters { received: listed(letters.received), sent: listed(letters.sent) }))
}

/// Takes a letter out of its mailbox for good.
#[utoipa::path(
    delete, path = "/api/v1/letters/{id}", security(("token" = ["letters"])),
    params(("id" = String, Path, description = "The letter's id", example = "1099511627777")),
    responses(
        (status = 200, description = "The letter is gone", body = LetterRemoval),
        (status = 404, description = "There is no such letter"),
    )
)]
pub(super) async fn remove_letter(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(id): Named,
) -> Result<Json<LetterRemoval>, ApiError> {
    let missing = || NOT_FOUND.because(format!("there is no letter with the id {}", quoted(&id)));
    let letter = LetterId(id.parse().map_err(|_| missing())?);
    let done = site.api.writer.turn().await.store().remove_letter(letter, &token.actor()).await?;
    Ok(Json(LetterRemoval { done: done.ok_or_else(missing)? }))
}
