//! Timelines, searches, an item's page, and an account's deliveries.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use clap::ValueEnum;
use devias_world::host::Reason;
use devias_world::{GameData, ItemId};
use serde::Deserialize;

use super::{Answer, Frame, Outcome};
use crate::store::history::{
    Entry, KnownCharacter, Line, Link, MOST_ACCOUNTS, Party, Question, Sentence, Show, Subject, WaitingPage,
    Who, Words,
};
use crate::web::Shared;
use crate::web::layout::{Layout, Problem};
use crate::web::session::Browser;

const ENTRIES: u16 = 50;

/// A link's words and its address. Each leads to a page that shows what it would do, and changes nothing.
type Undo = (String, String);

/// A sentence with its links. It escapes its words itself.
#[derive(Template)]
#[template(path = "console/sentence.html")]
struct Linked {
    sentence: Sentence,
}

fn linked(sentence: Sentence) -> Linked {
    Linked { sentence }
}

/// One line of an entry.
#[derive(Template)]
#[template(path = "console/told.html")]
struct Told {
    sentence: Linked,
    today: Option<Linked>,
    undo: Option<Undo>,
}

/// An entry as a page shows it.
struct Row {
    when: String,
    first: Told,
    /// The lines of a deal, of which `first` is the headline.
    lines: Vec<Told>,
}

fn href(link: &Link) -> String {
    match link {
        Link::Character(id) => format!("/timeline?who=%23{}", id.0),
        Link::Account(name) => format!("/timeline?who=@{name}"),
        Link::Item(id) => format!("/items/{}", id.0),
        Link::Address(address) => format!("/timeline?address={address}"),
    }
}

/// Offers to give a line's item back to the character that lost it there.
fn way_back(line: &Line) -> Option<Undo> {
    let item = line.of_item()?;
    let loser = item.dropped_by.as_ref().unwrap_or(&line.from);
    let KnownCharacter { id, name, is_deleted: false } = loser.character()? else { return None };
    let target = format!("item={}&to={}", item.item.id.0, id.0);
    match (&item.now.with, item.now.reason) {
        _ if line.from == line.to || matches!(item.reason, Reason::Vault | Reason::Delivery) => None,
        // Its pieces still exist, in another stack.
        (Party::Nobody, Reason::Merged) => None,
        (Party::Nobody, _) => Some((format!("Restore to {name}"), format!("/undo/restore-item?{target}"))),
        (holder, _) if holder == loser => None,
        _ => Some((format!("Return to {name}"), format!("/undo/return-item?{target}"))),
    }
}

/// On an item's own page, the heading says where that item is today.
fn row(words: &Words, entry: &Entry, own: Option<ItemId>) -> Row {
    let told = |line: &Line, is_in_deal| Told {
        sentence: linked(words.line(line, is_in_deal)),
        today: words.today(line).filter(|_| line.of_item().map(|it| it.item.id) != own).map(linked),
        undo: way_back(line),
    };
    let (first, lines) = match entry {
        Entry::Line(line) => (told(line, false), Vec::new()),
        Entry::Login(login) => {
            (Told { sentence: linked(words.login(login)), today: None, undo: None }, Vec::new())
        }
        Entry::Deal { id, lines } => {
            let is_trade = lines.iter().any(|line| line.reason().is_trade());
            let undo =
                is_trade.then(|| ("Reverse this trade".into(), format!("/undo/reverse-trade?trade={id}")));
            let headline = Told { sentence: linked(words.headline(lines)), today: None, undo };
            (headline, lines.iter().map(|line| told(line, true)).collect())
        }
    };
    Row { when: words.when(entry), first, lines }
}

#[derive(Template)]
#[template(path = "console/timeline.html")]
struct TimelinePage {
    layout: Layout,
    outcome: Option<Outcome>,
    question: Question,
    subject: Option<Subject>,
    /// It is `None` if the question was refused.
    rows: Option<Vec<Row>>,
    older: Option<String>,
    /// How many accounts were searched, if the address has more.
    accounts_searched: Option<usize>,
    zone: String,
}

impl TimelinePage {
    /// Returns each sort of entry, and whether it is the chosen one.
    fn sorts(&self) -> Vec<(String, bool)> {
        let names = Show::value_variants().iter().filter_map(Show::to_possible_value);
        names
            .map(|it| (it.get_name().to_owned(), it.get_name().eq_ignore_ascii_case(&self.question.show)))
            .collect()
    }

    fn heading(&self) -> String {
        match &self.subject {
            Some(Subject { character: Some(character), .. }) => format!("Timeline of {}", character.name),
            Some(subject) => format!("Timeline of the account {}", subject.account_name),
            None => "Find".into(),
        }
    }

    fn is_about(&self, character: &KnownCharacter) -> bool {
        self.subject.as_ref().is_some_and(|subject| subject.character.as_ref() == Some(character))
    }

    /// Whether the filters that a short form hides are in use.
    fn is_narrowed(&self) -> bool {
        let Question { address, from, to, .. } = &self.question;
        [address, from, to].iter().any(|part| !part.is_empty())
    }
}

/// A link may name an account so, in place of `who=@NAME`.
#[derive(Deserialize)]
pub(super) struct OfAccount {
    account: Option<String>,
}

pub(super) async fn page(
    State(site): Shared,
    browser: Browser,
    Query(mut question): Query<Question>,
    Query(OfAccount { account }): Query<OfAccount>,
) -> Answer {
    if let Some(account) = account {
        question.who = format!("@{account}");
    }
    if let Ok(id) = question.item.trim().parse::<u64>() {
        return Ok(Redirect::to(&format!("/items/{id}")).into_response());
    }
    let data = site.game().data;
    let mut search =
        question.search(&data, &site.zone).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()));
    let mut subject = None;
    let mut store = site.history.lock().await;
    if let Some(who) = question.who() {
        subject = store.find_subject(&who).await?;
        match (&mut search, &subject) {
            (Ok(search), Some(subject)) => search.subject = Some(subject.clone()),
            (Ok(_), None) => search = Err((StatusCode::NOT_FOUND, question.nobody())),
            (Err(_), _) => {}
        }
    }
    let timeline = match search {
        Ok(search) => Ok(store.search(&search, ENTRIES).await?),
        Err(refusal) => Err(refusal),
    };
    drop(store);

    let Frame { layout, outcome } = site.frame(&browser, "/timeline");
    let zone = site.zone.iana_name().unwrap_or("the server's time zone").to_owned();
    let mut page = TimelinePage {
        layout,
        outcome,
        question,
        subject,
        rows: None,
        older: None,
        accounts_searched: None,
        zone,
    };
    match timeline {
        Ok(timeline) => {
            let words = Words { data: &data, zone: &site.zone };
            page.rows = Some(timeline.entries.iter().map(|entry| row(&words, entry, None)).collect());
            page.older = timeline.older.map(|older| older.to_string());
            page.accounts_searched = timeline.leaves_accounts_out.then_some(MOST_ACCOUNTS);
            site.show(&browser, page)
        }
        Err((status, complaint)) => {
            page.outcome = Some(Err(format!("Nothing was searched: {complaint}.")));
            site.respond(&browser, status, page)
        }
    }
}

#[derive(Template)]
#[template(path = "console/item.html")]
struct ItemPage {
    layout: Layout,
    outcome: Option<Outcome>,
    id: i64,
    /// The item with all its options, and where it is. It is `None` if the ledger has no line about it.
    item: Option<(String, Linked)>,
    /// The characters that had it on this page, the earliest first.
    owners: Vec<KnownCharacter>,
    undo: Vec<Undo>,
    rows: Vec<Row>,
    older: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct Steps {
    before: Option<i64>,
}

fn owners(entries: &[Entry], id: ItemId) -> Vec<KnownCharacter> {
    let lines = entries.iter().rev().flat_map(|entry| match entry {
        Entry::Line(line) => std::slice::from_ref(&**line),
        Entry::Deal { lines, .. } => lines.as_slice(),
        Entry::Login(_) => &[],
    });
    let own = lines.filter(|line| line.of_item().is_some_and(|line| line.item.id == id));
    let ends = own.flat_map(|line| [&line.from, &line.to]);
    let mut owners: Vec<_> = ends.filter_map(Party::character).cloned().collect();
    owners.dedup();
    owners
}

pub(super) async fn item(
    State(site): Shared,
    browser: Browser,
    Path(id): Path<String>,
    Query(Steps { before }): Query<Steps>,
) -> Answer {
    let id = ItemId(id.parse().map_err(|_| Problem::NotFound)?);
    let history = site.history.lock().await.item_history(id, before.unwrap_or(i64::MAX), ENTRIES).await?;
    let Frame { layout, outcome } = site.frame(&browser, "/timeline");
    let mut page = ItemPage {
        layout,
        outcome,
        id: id.0,
        item: None,
        owners: Vec::new(),
        undo: Vec::new(),
        rows: Vec::new(),
        older: None,
    };
    let Some((history, item)) = history.as_ref().and_then(|it| Some((it, it.last.of_item()?))) else {
        return site.respond(&browser, StatusCode::NOT_FOUND, page);
    };
    let data = site.game().data;
    let words = Words { data: &data, zone: &site.zone };
    let offers: &[(&str, &str)] = match (&item.now.with, item.now.reason) {
        (Party::Nobody, Reason::Merged) => &[],
        (Party::Nobody, _) => &[("Restore", "restore-item")],
        _ => &[("Return to an earlier owner", "return-item"), ("Take away", "take-item")],
    };
    page.item = Some((words.item(item), linked(words.whereabouts(&item.now))));
    page.owners = owners(&history.entries, id);
    page.undo =
        offers.iter().map(|(words, path)| ((*words).into(), format!("/undo/{path}?item={}", id.0))).collect();
    page.rows = history.entries.iter().map(|entry| row(&words, entry, Some(id))).collect();
    page.older = history.older;
    site.show(&browser, page)
}

#[derive(Template)]
#[template(path = "console/deliveries.html")]
struct DeliveriesPage {
    layout: Layout,
    outcome: Option<Outcome>,
    name: String,
    waiting: WaitingPage,
    data: Arc<GameData>,
}

#[derive(Deserialize)]
pub(super) struct Deliveries {
    after: Option<i64>,
}

/// Shows what an account owns. The list begins on the account's page, and its deliveries go on here.
pub(super) async fn holdings(
    State(site): Shared,
    browser: Browser,
    Path(name): Path<String>,
    Query(Deliveries { after }): Query<Deliveries>,
) -> Answer {
    let mut store = site.history.lock().await;
    let subject = store.find_subject(&Who::Account(name)).await?.ok_or(Problem::NotFound)?;
    let Some(after) = after else {
        return Ok(Redirect::to(&format!("/accounts/{}#items", subject.account_name)).into_response());
    };
    let waiting = store.waiting_for(subject.account, after).await?;
    drop(store);
    let Frame { layout, outcome } = site.frame(&browser, "/accounts");
    site.show(
        &browser,
        DeliveriesPage { layout, outcome, name: subject.account_name, waiting, data: site.game().data },
    )
}
