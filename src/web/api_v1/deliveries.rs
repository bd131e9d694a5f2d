//! Giving items, Zen, Cookies and VIP time, once for each key.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use devias_protocol::{ItemView, Zen};
use devias_rates::vip::Change;
use devias_saucer::cookies::Cookies;
use devias_world::host::{AccountOrder, AdminAction};
use devias_world::saving::Recipient;
use devias_world::seed::{Complaint, Parser, quoted};
use devias_world::{AccountId, CharacterId, GameData, Text, text};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::accounts::find;
use super::errors::{ApiError, IMPOSSIBLE, KEY_REUSED, MALFORMED, NOT_FOUND, TOO_MUCH_WAITS};
use super::input::{Checked, Named, one_line};
use crate::store::{Account, ApiToken, DeliveryKey, MOST_ITEMS_WAITING, MOST_WAITING, Parcel, Receipt, Sent};
use crate::web::{Shared, Site};

const LONGEST_KEY: usize = 255;
/// A delivery has at most as many stacks and single items as two bags have cells.
const MOST_ITEMS: usize = 128;
/// These two name the orders of a delivery among those of its account.
const COOKIES: &str = "cookies";
const VIP: &str = "vip";

/// What to give, and to whom. Receipts keep it as JSON, so a new field needs a default.
#[derive(PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DeliveryRequest {
    /// The login name.
    #[schema(example = "ann")]
    account: String,
    /// The character that gets the items and the Zen. Without this, the one that plays now or next gets them.
    #[schema(example = "Ann")]
    character: Option<String>,
    /// Exactly this much, at any Zen rate.
    #[serde(default)]
    #[schema(maximum = 2147483647, example = 50000)]
    zen: u32,
    #[serde(default)]
    #[schema(max_items = 128)]
    items: Vec<ItemRequest>,
    #[serde(default)]
    #[schema(maximum = 1000000000000000_u64, example = 500)]
    cookies: u64,
    vip: Option<VipRequest>,
    /// What the player is told has arrived. Without this, the goods are listed.
    #[schema(max_length = 100, example = "your starter pack")]
    note: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ItemRequest {
    /// A name with options, such as `Dragon Armor +9 luck option 4 excellent 1,3`.
    #[schema(max_length = 200, example = "Jewel of Bless")]
    item: String,
    /// The number of pieces. They form stacks where the item does.
    #[serde(default = "one")]
    #[schema(minimum = 1, maximum = 1000, default = 1)]
    count: u16,
}

fn one() -> u16 {
    1
}

#[derive(PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct VipRequest {
    /// A tier of `rates.toml`.
    #[schema(max_length = 100, example = "Gold")]
    tier: String,
    /// The time to add, up to a year.
    #[schema(max_length = 40, example = "30d")]
    length: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(super) struct VipGiven {
    tier: String,
    seconds: u64,
}

/// What a delivery holds.
#[derive(Serialize, Deserialize, ToSchema)]
pub(super) struct Delivered {
    key: String,
    /// When it was stored.
    #[schema(format = DateTime)]
    at: String,
    account: String,
    character: Option<String>,
    zen: u32,
    /// Each kind with its options and its count, such as `Jewel of Bless x2`.
    items: Vec<String>,
    cookies: u64,
    vip: Option<VipGiven>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct DeliveryStatus {
    #[serde(flatten)]
    delivery: Delivered,
    /// It is false while any part waits for a login, or for room in the bag or the purse.
    arrived: bool,
}

fn key_in(headers: &HeaderMap) -> Result<String, ApiError> {
    // An empty key is most likely a script's variable that was not set, and would swallow all later deliveries.
    let is_usable = |key: &&str| (1..=LONGEST_KEY).contains(&key.len()) && !key.contains('\t');
    let key = headers.get("idempotency-key").and_then(|key| key.to_str().ok()).filter(is_usable);
    key.map(String::from).ok_or_else(|| {
        MALFORMED.because(format!(
            "send the header Idempotency-Key with 1 to {LONGEST_KEY} ASCII characters, such as the payment's number"
        ))
    })
}

fn read_items(data: &GameData, entries: &[ItemRequest]) -> Result<Vec<ItemView>, ApiError> {
    let mut items = Vec::new();
    for (place, ItemRequest { item, count }) in entries.iter().enumerate() {
        let written = if *count == 1 { item.clone() } else { format!("{item} x{count}") };
        let wrong = |complaint| IMPOSSIBLE.at(&format!("items[{place}].item"), complaint);
        data.items.notation().parse(item).map_err(wrong)?;
        let stacks = data.items.notation().parse(&written).map_err(|complaint| {
            let message = format!("with its count this is {}, and {complaint}", quoted(&written));
            IMPOSSIBLE.at(&format!("items[{place}].count"), message)
        })?;
        if stacks.iter().any(|stack| devias_blood_castle::is_castle_weapon(data, stack.kind)) {
            let message = "that item exists only inside Blood Castle, and would be taken away as it arrives";
            return Err(IMPOSSIBLE.at(&format!("items[{place}].item"), message));
        }
        items.extend(stacks);
        if items.len() > MOST_ITEMS {
            let message =
                format!("that is more than {MOST_ITEMS} stacks and single items; send several deliveries");
            return Err(IMPOSSIBLE.at("items", message));
        }
    }
    Ok(items)
}

/// Returns the id of the account's character of this name, and the name as that character spells it.
async fn find_character(
    site: &Site,
    account: &Account,
    name: &str,
) -> Result<(CharacterId, String), ApiError> {
    let record = site.api.reader.lock().await.peek_at(account.id).await?;
    let characters = || record.characters.iter().map(|own| &own.character);
    match characters().find(|own| own.name.as_str().eq_ignore_ascii_case(name)) {
        Some(own) => Ok((own.id, own.name.to_string())),
        None => {
            let names = characters().map(|own| own.name.as_str());
            let complaint = Complaint::unknown("character", name, names, "name one of this account's");
            Err(NOT_FOUND.at("character", complaint))
        }
    }
}

impl DeliveryRequest {
    fn note(&self) -> Result<&str, ApiError> {
        one_line("note", self.note.as_deref().unwrap_or_default())
    }

    fn vip_change(&self, data: &GameData) -> Result<Option<Change>, ApiError> {
        let change = self.vip.as_ref().map(|vip| Change::give(data, &vip.tier, &vip.length));
        change.transpose().map_err(|complaint| IMPOSSIBLE.at("vip", complaint))
    }

    fn orders(
        &self,
        data: &GameData,
        account: AccountId,
        key: &DeliveryKey,
    ) -> Result<Vec<AccountOrder>, ApiError> {
        let mut orders =
            Vec::from_iter(self.vip_change(data)?.map(|vip| vip.order(account, key.of_part(VIP))));
        if self.cookies > 0 {
            let amount = Cookies(self.cookies);
            let order =
                devias_saucer::orders::give(data, account, key.of_part(COOKIES), amount, self.note()?);
            orders.push(order.map_err(|complaint| IMPOSSIBLE.at("cookies", complaint))?);
        }
        Ok(orders)
    }

    /// Checks every part against the data in force.
    fn parcel(&self, data: &GameData, to: Recipient, key: &DeliveryKey) -> Result<Parcel, ApiError> {
        let zen = Zen(self.zen);
        let items = read_items(data, &self.items)?;
        let orders = self.orders(data, to.account, key)?;
        if zen == Zen(0) && items.is_empty() && orders.is_empty() {
            return Err(IMPOSSIBLE.because("the delivery is empty; give zen, items, cookies or vip"));
        }
        let note = match self.note()? {
            "" => {
                let mut goods = data.items.describe_all(&items);
                goods.extend((zen > Zen(0)).then(|| text!("core.price_in_zen", zen = zen)));
                text!("core.gift", item = Text::join(goods, ", "))
            }
            words => Text::plain(words),
        };
        Ok(Parcel { to, note, zen, items, orders })
    }
}

impl Delivered {
    /// The goods come last, since the log cuts a long line.
    fn for_the_log(&self) -> String {
        let mut goods = Vec::new();
        goods.extend((self.zen > 0).then(|| format!("{} Zen", self.zen)));
        goods.extend((self.cookies > 0).then(|| format!("{} Cookies", self.cookies)));
        if let Some(VipGiven { tier, seconds }) = &self.vip {
            goods.push(format!("VIP {tier} for {:#}", jiff::SignedDuration::from_secs(*seconds as i64)));
        }
        goods.extend(self.items.iter().cloned());
        let character = self.character.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        format!("Delivered {} to {}{character}: {}.", quoted(&self.key), self.account, goods.join(", "))
    }
}

fn created(answer: String, is_repeat: bool) -> Response {
    let repeat = is_repeat.then_some([("idempotent-replayed", "true")]);
    (StatusCode::CREATED, [(header::CONTENT_TYPE, "application/json")], repeat, answer).into_response()
}

/// Gives the first answer again, if the request says the same. Spaces and the order of its fields do not count.
fn repeat(first: Receipt, request: &DeliveryRequest) -> Result<Response, ApiError> {
    if serde_json::from_str::<DeliveryRequest>(&first.request)? != *request {
        return Err(
            KEY_REUSED.because("this Idempotency-Key has paid a delivery with another body; use a new key")
        );
    }
    Ok(created(first.answer, true))
}

/// Gives an account items, Zen, Cookies and VIP time: all of them, or nothing.
///
/// The account may be offline, or on any channel. A repeat with the same key and body pays nothing, and gets the first
/// answer again.
#[utoipa::path(
    post, path = "/api/v1/deliveries", security(("token" = ["deliveries"])), request_body = DeliveryRequest,
    params((
        "Idempotency-Key" = String, Header, min_length = 1, max_length = 255, pattern = "^[ -~]*[!-~][ -~]*$",
        description = "Such as the payment's number. It pays once for each name of a token, ever", example = "order-1001"
    )),
    responses(
        (
            status = 201, description = "The delivery is stored, now or by an earlier request", body = Delivered,
            headers(("Idempotent-Replayed" = String, description = "`true` if an earlier request stored it"))
        ),
        (status = 404, description = "There is no such account or character"),
        (status = 409, description = "Too much is waiting for this account"),
        (status = 422, description = "The game has no such goods, or the key has paid another delivery"),
    )
)]
pub(super) async fn deliver(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    headers: HeaderMap,
    Checked(request): Checked<DeliveryRequest>,
) -> Result<Response, ApiError> {
    let key = DeliveryKey { token: token.name.clone(), key: key_in(&headers)? };
    // This comes first, so that a repeat gets its answer even if the item or the character is gone by now.
    let earlier = site.api.reader.lock().await.receipt(&key).await?;
    if let Some(first) = earlier {
        return repeat(first, &request);
    }

    let account = find(&site, "account", &request.account).await?;
    let (id, character) = match &request.character {
        Some(name) => Some(find_character(&site, &account, name).await?).unzip(),
        None => (None, None),
    };
    let data = site.game().data;
    let parcel = request.parcel(&data, Recipient { account: account.id, character: id }, &key)?;
    let delivered = Delivered {
        key: key.key.clone(),
        at: format!("{:.0}", Timestamp::now()),
        account: account.name,
        character,
        zen: request.zen,
        items: data.items.write_all(&parcel.items),
        cookies: request.cookies,
        vip: match request.vip_change(&data)? {
            Some(Change::Give { tier, seconds }) => Some(VipGiven { tier, seconds }),
            _ => None,
        },
    };
    let line = AdminAction::new(token.actor(), delivered.for_the_log());
    let answer = serde_json::to_string(&delivered)?;
    let receipt = Receipt { account: account.id, request: serde_json::to_string(&request)?, answer };

    let mut turn = site.api.writer.turn().await;
    let (store, serials) = turn.store_and_serials().await?;
    match store.send_parcel(serials, &key, &parcel, &receipt, &line).await? {
        Sent::Now => Ok(created(receipt.answer, false)),
        Sent::Before(first) => repeat(first, &request),
        Sent::TooMuchWaits => Err(TOO_MUCH_WAITS.because(format!(
            "at most {MOST_WAITING} deliveries and {MOST_ITEMS_WAITING} items can wait for one account; \
             its player must log in and make room first"
        ))),
    }
}

/// Shows the delivery that a token of this name has made with a key, and whether it has arrived.
#[utoipa::path(
    get, path = "/api/v1/deliveries/{key}", security(("token" = ["deliveries"])),
    params(("key" = String, Path, description = "Its Idempotency-Key", example = "order-1001")),
    responses(
        (status = 200, description = "The delivery", body = DeliveryStatus),
        (status = 404, description = "Nothing has been paid with this key"),
    )
)]
pub(super) async fn show_delivery(
    State(site): Shared,
    Extension(token): Extension<ApiToken>,
    Named(key): Named,
) -> Result<Json<DeliveryStatus>, ApiError> {
    let key = DeliveryKey { token: token.name, key };
    let missing = || NOT_FOUND.because(format!("nothing has been paid with the key {}", quoted(&key.key)));
    let receipt = site.api.reader.lock().await.receipt(&key).await?.ok_or_else(missing)?;
    let record = site.api.reader.lock().await.peek_at(receipt.account).await?;
    let of_goods = Some(key.of_goods());
    let of_orders = [key.of_part(COOKIES), key.of_part(VIP)];
    let waits = record.deliveries.iter().any(|delivery| delivery.key == of_goods)
        || record.orders.iter().any(|order| of_orders.contains(&order.key));
    Ok(Json(DeliveryStatus { delivery: serde_json::from_str(&receipt.answer)?, arrived: !waits }))
}
