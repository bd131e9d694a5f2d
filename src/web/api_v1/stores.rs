//! Personal stores on all channels: what is for sale, what things have sold for, and closing a store.

use std::collections::BTreeMap;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::{Extension, Json};
use devias_protocol::Name;
use devias_world::GameData;
use devias_world::seed::quoted;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::errors::{ApiError, IMPOSSIBLE, MALFORMED, NOT_FOUND};
use super::input::Named;
use crate::store::{ApiToken, ListedStore, PageWanted, PastSale, PricedItem};
use crate::web::stores::{Search, effects, next_page, page_numbered};
use crate::web::{Shared, Site};

/// An open personal store, without its goods.
#[derive(Serialize, ToSchema)]
pub(super) struct StoreSummary {
    /// The name of the character that keeps it.
    keeper: String,
    /// A player wrote this. Escape it before you show it.
    title: String,
    channel: u8,
    /// It is null if the data no longer has the map.
    map: Option<String>,
    x: u8,
    y: u8,
    /// When the store closes by itself. It is null while the keeper is online.
    #[schema(format = DateTime)]
    offline_until: Option<String>,
}

impl StoreSummary {
    fn of(data: &GameData, store: ListedStore) -> StoreSummary {
        StoreSummary {
            keeper: store.name.to_string(),
            title: store.title,
            channel: store.channel.0,
            map: data.maps.get(store.map).map(|map| map.name.clone()),
            x: store.tile.x,
            y: store.tile.y,
            offline_until: store.offline_until.map(|until| until.to_string()),
        }
    }
}

/// An item or a whole stack that is for sale.
#[derive(Serialize, ToSchema)]
pub(super) struct ItemForSale {
    /// Its number in the ledger. This is a string, since it can be too large for JavaScript's numbers.
    id: String,
    /// It is in the notation that deliveries take.
    #[schema(example = "Dragon Armor +9 luck option 4")]
    item: String,
    /// In Zen.
    price: u32,
}

impl ItemForSale {
    fn of(data: &GameData, PricedItem { item, price }: PricedItem) -> ItemForSale {
        ItemForSale { id: item.id.0.to_string(), item: data.items.write(&item.state.view()), price: price.0 }
    }
}

/// An open personal store with its goods.
#[derive(Serialize, ToSchema)]
pub(super) struct StoreDetails {
    #[serde(flatten)]
    summary: StoreSummary,
    offers: Vec<ItemForSale>,
}

impl StoreDetails {
    fn of(data: &GameData, (store, offers): (ListedStore, Vec<PricedItem>)) -> StoreDetails {
        let offers = offers.into_iter().map(|offer| ItemForSale::of(data, offer)).collect();
        StoreDetails { summary: StoreSummary::of(data, store), offers }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct StorePage {
    stores: Vec<StoreDetails>,
    /// The `page` that follows. It is null on the last one.
    next: Option<u16>,
}

/// An item that is for sale, and where.
#[derive(Serialize, ToSchema)]
pub(super) struct StoreOffer {
    #[serde(flatten)]
    goods: ItemForSale,
    store: StoreSummary,
}

#[derive(Serialize, ToSchema)]
pub(super) struct OfferPage {
    offers: Vec<StoreOffer>,
    /// The `page` that follows. It is null on the last one.
    next: Option<u16>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct StoreSale {
    #[schema(format = DateTime)]
    at: String,
    /// It is in the notation that deliveries take.
    item: String,
    /// In Zen.
    price: u32,
}

#[derive(Serialize, ToSchema)]
pub(super) struct SalePage {
    sales: Vec<StoreSale>,
    /// The `page` that follows. It is null on the last one.
    next: Option<u16>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct StorePaging {
    /// A page has 50 stores.
    #[param(minimum = 1, maximum = 200, default = 1)]
    page: Option<u16>,
}

/// A query as its type reads it, and all of its fields as they were sent.
type Asked<T> = (Result<Query<T>, QueryRejection>, Query<BTreeMap<String, String>>);

/// Refuses a field that the type does not have. The type cannot do that, since the site must ignore such fields.
fn read_query<T: IntoParams>((query, Query(fields)): Asked<T>) -> Result<T, ApiError> {
    let known = T::into_params(|| None);
    if let Some(name) = fields.keys().find(|name| known.iter().all(|field| field.name != **name)) {
        return Err(MALFORMED.because(format!("the query has no field {}", quoted(name))));
    }
    query.map(|Query(query)| query).map_err(|rejection| MALFORMED.because(rejection.body_text()))
}

fn read_search(asked: Asked<Search>) -> Result<Search, ApiError> {
    let search = read_query(asked)?;
    if !search.has_known_effect() {
        let known = effects().map(|effect| effect.id).join(", ");
        return Err(IMPOSSIBLE.at("excellent", format!("must be any, or one of {known}")));
    }
    Ok(search)
}

fn read_page(number: Option<u16>) -> Result<PageWanted, ApiError> {
    page_numbered(number).ok_or_else(|| MALFORMED.because("page must be 1 to 200"))
}

async fn find(site: &Site, keeper: &str) -> Result<(ListedStore, Vec<PricedItem>), ApiError> {
    let missing = || NOT_FOUND.because(format!("no character called {} keeps an open store", quoted(keeper)));
    let name = Name::new(keeper).ok_or_else(missing)?;
    site.api.reader.lock().await.open_store_of(name).await?.ok_or_else(missing)
}

/// Lists the open stores of all channels with their goods, by their keepers' names.
#[utoipa::path(
    get, path = "/api/v1/stores", security(("token" = ["read"])), params(StorePaging),
    responses((status = 200, description = "The stores", body = StorePage))
)]
pub(super) async fn list_stores(
    State(site): Shared,
    asked: Asked<StorePaging>,
) -> Result<Json<StorePage>, ApiError> {
    let page = read_page(read_query(asked)?.page)?;
    let found = site.api.reader.lock().await.open_stores(None, page).await?;
    let data = site.game().data;
    let stores = found.rows.into_iter().map(|store| StoreDetails::of(&data, store)).collect();
    Ok(Json(StorePage { stores, next: next_page(page, found.has_more) }))
}

/// Shows a character's open store.
#[utoipa::path(
    get, path = "/api/v1/stores/{name}", security(("token" = ["read"])),
    params(("name" = String, Path, description = "The keeper's name, in any letter case", example = "Ann")),
    responses(
        (status = 200, description = "The store", body = StoreDetails),
        (status = 404, description = "That character keeps no open store"),
    )
)]
pub(super) async fn show_store(
    State(site): Shared,
    Named(name): Named,
) -> Result<Json<StoreDetails>, ApiError> {
    let store = find(&site, &name).await?;
    Ok(Json(StoreDetails::of(&site.game().data, store)))
}

/// Closes a character's store within about a second, on whichever channel it is. Its stock and prices stay.
#[utoipa::path(
    delete, path = "/api/v1/stores/{name}", security(("token" = ["stores"])),
    params(("name" = String, Path, description = "The keeper's name, in any letter case", example = "Ann")),
    responses(
        (status = 200, description = "The store as it was", body = StoreDetails),
        (status = 404, description = "That character keeps no open store"),
    )
)]
pub(super) async fn close_store(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(name): Named,
) -> Result<Json<StoreDetails>, ApiError> {
    let store = find(&site, &name).await?;
    site.api.writer.turn().await.store().order_store_closed(&store.0, &token.actor()).await?;
    Ok(Json(StoreDetails::of(&site.game().data, store)))
}

/// Searches what is for sale on all channels. The cheapest comes first.
#[utoipa::path(
    get, path = "/api/v1/offers", security(("token" = ["read"])), params(Search),
    responses(
        (status = 200, description = "The offers", body = OfferPage),
        (status = 422, description = "There is no such excellent option"),
    )
)]
pub(super) async fn list_offers(
    State(site): Shared,
    asked: Asked<Search>,
) -> Result<Json<OfferPage>, ApiError> {
    let search = read_search(asked)?;
    let page = read_page(search.page)?;
    let data = site.game().data;
    let kinds = search.kinds(&data, &data.texts);
    let found = site.api.reader.lock().await.find_offers(kinds.as_deref(), search.options(), page).await?;
    let describe = |(offer, store)| StoreOffer {
        goods: ItemForSale::of(&data, offer),
        store: StoreSummary::of(&data, store),
    };
    let offers = found.rows.into_iter().map(describe).collect();
    Ok(Json(OfferPage { offers, next: next_page(page, found.has_more) }))
}

/// Lists what one kind of item has sold for in personal stores. The newest comes first. `item` is needed.
#[utoipa::path(
    get, path = "/api/v1/sales", security(("token" = ["read"])), params(Search),
    responses(
        (status = 200, description = "The sales", body = SalePage),
        (status = 422, description = "No kind of item fits the search, several do, or there is no such excellent option"),
    )
)]
pub(super) async fn list_sales(
    State(site): Shared,
    asked: Asked<Search>,
) -> Result<Json<SalePage>, ApiError> {
    let search = read_search(asked)?;
    let page = read_page(search.page)?;
    let data = site.game().data;
    let kind = match search.kinds(&data, &data.texts).unwrap_or_default()[..] {
        [] => return Err(IMPOSSIBLE.at("item", "no kind fits; give a whole name, or numbers such as 14/13")),
        [kind] => kind,
        _ => {
            return Err(
                IMPOSSIBLE.at("item", "several kinds fit; give a whole name, or numbers such as 14/13")
            );
        }
    };
    let found = site.api.reader.lock().await.past_sales(kind, search.options(), page).await?;
    let describe = |sale: PastSale| StoreSale {
        at: sale.at.to_string(),
        item: data.items.write(&sale.item.view()),
        price: sale.price.0,
    };
    let sales = found.rows.into_iter().map(describe).collect();
    Ok(Json(SalePage { sales, next: next_page(page, found.has_more) }))
}
