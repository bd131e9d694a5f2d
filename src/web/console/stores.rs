//! The personal stores that are open on all channels, and closing one.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Query, State};
use axum::routing::{get, post};
use devias_protocol::Name;
use devias_world::GameData;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::actions::{Action, perform};
use super::{Answer, Frame, Outcome};
use crate::store::{ListedStore, PricedItem};
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};
use crate::web::stores::{next_page, page_numbered};
use crate::web::{Shared, Site};

pub(super) fn routes() -> Router<Arc<Site>> {
    Router::new().route("/stores", get(page)).route("/stores/close", post(close))
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Filter {
    /// A keeper's whole name, or nothing for all stores.
    keeper: String,
    page: Option<u16>,
}

#[derive(Template)]
#[template(path = "console/stores.html")]
struct StoresPage {
    layout: Layout,
    outcome: Option<Outcome>,
    data: Arc<GameData>,
    zone: TimeZone,
    keeper: String,
    stores: Vec<(ListedStore, Vec<PricedItem>)>,
    next_page: Option<u16>,
}

impl StoresPage {
    fn describe(&self, offer: &PricedItem) -> String {
        self.data.items.write(&offer.item.state.view())
    }

    /// Says whether the keeper is there.
    fn presence(&self, store: &ListedStore) -> String {
        match store.offline_until {
            Some(until) => {
                format!("offline, until {}", self.zone.to_datetime(until).strftime("%Y-%m-%d %H:%M"))
            }
            None => "online".into(),
        }
    }
}

async fn page(State(site): Shared, browser: Browser, Query(filter): Query<Filter>) -> Answer {
    let page = page_numbered(filter.page).ok_or(Problem::NotFound)?;
    let keeper = filter.keeper.trim();
    // What is no name at all finds nothing, as the empty name does.
    let wanted = (!keeper.is_empty()).then(|| Name::new(keeper).unwrap_or_default());
    let found = site.history.lock().await.open_stores(wanted, page).await?;
    let Frame { layout, outcome } = site.frame(&browser, "/stores");
    let page = StoresPage {
        layout,
        outcome,
        data: site.game().data,
        zone: site.zone.clone(),
        keeper: keeper.into(),
        next_page: next_page(page, found.has_more),
        stores: found.rows,
    };
    site.show(&browser, page)
}

async fn close(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/stores", order_closing).await
}

async fn order_closing(Action { site, admin, form }: Action) -> Result<Outcome, Problem> {
    let name = Name::new(form.field("name")).unwrap_or_default();
    let mut store = site.store.lock().await;
    Ok(match store.open_store_of(name).await? {
        Some((listed, _)) => Ok(store.order_store_closed(&listed, &admin.name).await?),
        None => Err("That store is no longer open.".into()),
    })
}
