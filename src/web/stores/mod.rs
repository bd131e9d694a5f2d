//! The site's pages of what is for sale in personal stores, and of past prices.

mod search;

use askama::Template;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use devias_protocol::{ItemKind, Sockets, Zen};
use devias_world::items::ItemState;
use devias_world::{GameData, Text};
pub(super) use search::{Effect, Search, effects, next_page, page_numbered};

use super::Shared;
use super::layout::{Layout, Problem};
use super::session::Browser;
use super::wording::{self, Time};
use crate::store::{ListedStore, PastSale};

/// If more kinds fit a search for past prices, the page offers only so many of them.
const MOST_CHOICES: usize = 40;

/// An item with its price, in words.
struct Goods {
    kind: ItemKind,
    name: Text,
    /// What its excellent options do.
    effects: Vec<Text>,
    price: Zen,
}

impl Goods {
    fn new(data: &GameData, item: ItemState, price: Zen) -> Goods {
        let present = effects().into_iter().filter(|effect| effect.is_on(data, item));
        let effects = present.map(|effect| effect.words).collect();
        Goods { kind: item.kind, name: wording::item(data, item), effects, price }
    }
}

/// The search's form, and where its results are.
struct Form {
    search: Search,
    effects: [Effect; 12],
    /// The address of the page, without its query.
    path: &'static str,
    page: u16,
    next_page: Option<u16>,
}

impl Form {
    /// Returns the values of a list of least levels, each with whether it is chosen.
    fn levels(&self) -> Vec<(u8, bool)> {
        (1..=15).map(|level| (level, self.search.level == Some(level))).collect()
    }

    /// Works like [`levels`](Self::levels), for the normal option.
    fn option_levels(&self) -> Vec<(u8, bool)> {
        (1..=7).map(|level| (level, self.search.option == Some(level))).collect()
    }

    /// Works like [`levels`](Self::levels), for the number of sockets.
    fn socket_counts(&self) -> Vec<(u8, bool)> {
        (1..=Sockets::MOST).map(|count| (count, self.search.sockets == Some(count))).collect()
    }
}

#[derive(Template)]
#[template(path = "stores.html")]
struct OffersPage {
    layout: Layout,
    form: Form,
    offers: Vec<(Goods, ListedStore)>,
}

pub(super) async fn offers(
    State(site): Shared,
    Query(search): Query<Search>,
    browser: Browser,
) -> Result<Response, Problem> {
    let data = site.game().data;
    let page = page_numbered(search.page).ok_or(Problem::NotFound)?;
    let kinds = search.kinds(&data, &browser.texts);
    let found = site.history.lock().await.find_offers(kinds.as_deref(), search.options(), page).await?;
    let next_page = next_page(page, found.has_more);
    let offers = found
        .rows
        .into_iter()
        .map(|(offer, store)| (Goods::new(&data, offer.item.state, offer.price), store));
    let page = OffersPage {
        layout: site.layout(&browser, "/stores"),
        form: Form { search, effects: effects(), path: "/stores", page: page.number, next_page },
        offers: offers.collect(),
    };
    site.respond(&browser, StatusCode::OK, page)
}

#[derive(Template)]
#[template(path = "store-prices.html")]
struct PricesPage<'a> {
    layout: Layout,
    form: Form,
    /// The kinds that fit the search. Sales are shown if there is just one.
    kinds: Vec<ItemKind>,
    sales: Vec<(Goods, Time)>,
    zone: &'a str,
}

pub(super) async fn prices(
    State(site): Shared,
    Query(search): Query<Search>,
    browser: Browser,
) -> Result<Response, Problem> {
    let data = site.game().data;
    let page = page_numbered(search.page).ok_or(Problem::NotFound)?;
    let kinds = search.kinds(&data, &browser.texts).unwrap_or_default();
    let (sales, has_more) = match kinds[..] {
        [kind] => {
            let found = site.history.lock().await.past_sales(kind, search.options(), page).await?;
            (found.rows, found.has_more)
        }
        _ => (Vec::new(), false),
    };
    let in_words =
        |sale: PastSale| (Goods::new(&data, sale.item, sale.price), Time::new(sale.at, &site.zone));
    let next_page = next_page(page, has_more);
    let page = PricesPage {
        layout: site.layout(&browser, "/stores"),
        form: Form { search, effects: effects(), path: "/stores/prices", page: page.number, next_page },
        kinds: kinds.iter().take(MOST_CHOICES).map(|(kind, _)| *kind).collect(),
        sales: sales.into_iter().map(in_words).collect(),
        zone: wording::zone_name(&site.zone),
    };
    site.respond(&browser, StatusCode::OK, page)
}
