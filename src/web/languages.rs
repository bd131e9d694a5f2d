//! Which language a visitor reads.

use axum::http::{HeaderMap, header};
use devias_world::{Language, Texts};

use super::{Face, Site};
use crate::store::Account;

/// No browser lists more languages than this, so the rest of a header is not looked at.
const MOST_WISHES: usize = 32;

/// Returns the codes of an `Accept-Language` header, with the most wanted first.
fn wishes(header: &str) -> Vec<&str> {
    let mut wishes = Vec::new();
    for wish in header.split(',').take(MOST_WISHES) {
        let (code, weight) = wish.split_once(';').unwrap_or((wish, "q=1"));
        let weight = weight.split_once('=').and_then(|(_, number)| number.trim().parse::<f32>().ok());
        wishes.extend(weight.filter(|weight| *weight > 0.0).map(|weight| (code.trim(), weight)));
    }
    wishes.sort_by(|a, b| b.1.total_cmp(&a.1));
    wishes.into_iter().map(|(code, _)| code).collect()
}

impl Site {
    /// Returns the best of the server's languages for a browser, or `None` if it asks for none of them.
    pub(super) fn language_asked_in(&self, headers: &HeaderMap) -> Option<Language> {
        let header = headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?;
        let data = self.game().data;
        wishes(header).into_iter().find_map(|code| data.texts.find_language(code))
    }

    /// Returns the texts in the account's language, or else in the browser's, or else in the server's default. The
    /// console is always in English.
    pub(super) fn texts_for(&self, account: Option<&Account>, asked: Option<Language>) -> Texts {
        let english = self.game().data.texts.clone();
        if self.face == Face::Admins {
            return english;
        }
        let chosen = account.and_then(|account| english.find_language(account.language?.as_str()));
        english.in_language(chosen.or(asked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wishes_are_in_order_of_their_weights_and_refusals_are_left_out() {
        assert_eq!(wishes("en;q=0.5, pt-BR,es; q=0.8,de;q=0,fr;q=NaN,it;"), ["pt-BR", "es", "en"]);
    }
}
