//! An owner's own merchants, goods and prices, from `merchants.toml`.

use std::collections::BTreeSet;
use std::sync::Arc;

use devias_world::protocol::{ItemView, NpcWindow, Slot, Zen};
use devias_world::seed::{Finding, Origin, Record, Seed};
use devias_world::shops::{Offer, Price, ShelfError, Shop};
use devias_world::{GameData, Npc, Plugin, PluginError, Registry, StandIn, Talk, World};

/// The plugin that opens the shops of `merchants.toml`.
pub struct Merchants;

/// The last slot of a shop's 8 x 15 grid.
const LAST_SLOT: u8 = 119;

/// A `[[merchant]]`.
struct Merchant {
    /// Where a new merchant stands. Without a place, every NPC of the shop's kind keeps the shop.
    place: Option<StandIn>,
    shop: Arc<Shop>,
    origin: Origin,
}

/// Returns what the client would ask for these items.
fn usual_price(items: &[ItemView], data: &GameData) -> Price {
    let add =
        |total: Zen, item: &ItemView| total.checked_add(data.items.buying_price(*item)).unwrap_or(Zen::MAX);
    Price::Zen(items.iter().fold(Zen(0), add))
}

/// Puts one entry of `goods` on the shelves. It takes the place of usual goods at its slot, or of the same goods.
fn stock(shop: &mut Shop, entry: &Record, data: &GameData) {
    let items = entry.get_as("item", data.items.notation());
    let price = entry.optional_as("price", data.prices()).unwrap_or_else(|| usual_price(&items, data));
    let is_usual = |offer: &Offer| offer.origin.is_none();
    let same = shop.offers().find(|(_, offer)| is_usual(offer) && offer.items == items).map(|(slot, _)| slot);
    let slot = entry.optional_as("slot", 0..=LAST_SLOT).map(Slot).or(same);
    if let Some(slot) = slot.filter(|slot| shop.offer(*slot).is_some_and(is_usual)) {
        shop.remove(slot);
    }

    let mut offer = Offer::new(items, price);
    offer.origin = Some(entry.origin("price"));
    if let Err(error) = shop.add(offer, slot, &data.items) {
        let suggestion = match error {
            ShelfError::Empty | ShelfError::TooMany => "sell fewer at once",
            ShelfError::DoesNotFit => "choose free cells of the 8 x 15 grid, or leave `slot` out",
            ShelfError::Full => "sell it at another merchant",
        };
        entry.require(false, "item", error.to_string(), suggestion);
    }
}

impl Merchant {
    fn read(record: &Record, data: &mut GameData) -> Merchant {
        let npc = record.get_as("npc", data.monsters.npcs());
        let is_new = ["map", "at", "facing"].into_iter().any(|key| record.has(key));
        let place = is_new.then(|| StandIn::read(record, data));
        let window = data.monsters.get(npc).and_then(|npc| npc.window);
        record.require(
            is_new || window.is_none_or(|window| window == NpcWindow::Merchant),
            "npc",
            format!("{} has another job, which this shop would hide", data.monsters.name(npc)),
            "give `map` and `at`, to place a second one as the merchant",
        );

        let usual = Shop::of_merchant(data, npc);
        let mut shop = if is_new { Shop::new(npc) } else { usual.clone() };
        match record.optional::<bool>("usual_goods") {
            Some(true) if is_new => {
                for (slot, offer) in usual.offers() {
                    // These fitted the same cells of another shop.
                    _ = shop.add(offer.clone(), Some(slot), &data.items);
                }
            }
            Some(false) => {
                for (slot, _) in usual.offers() {
                    shop.remove(slot);
                }
            }
            _ => {}
        }
        let mut goods = record.sections("goods");
        record.require(!goods.is_empty(), "npc", "the merchant has no `goods`", "list what it sells");
        // Those with a slot come first, so that the others cannot take their cells.
        goods.sort_by_key(|entry| !entry.has("slot"));
        for entry in &goods {
            stock(&mut shop, entry, data);
        }
        Merchant { place, shop: data.add_shop(shop), origin: record.origin("npc") }
    }
}

fn load(seed: &Seed, data: &mut GameData) -> Vec<Merchant> {
    let mut merchants = Vec::new();
    let mut seen = BTreeSet::new();
    for record in seed.document("seed-data/merchants.toml").sections("merchant") {
        let merchant = Merchant::read(&record, data);
        let what = match merchant.place {
            Some(place) => format!("the merchant at {} of map {}", place.tile, place.map.0),
            None => format!("the shop of NPC {}", merchant.shop.npc().0),
        };
        record.require_new(seen.insert(what.clone()), "npc", what);
        merchants.push(merchant);
    }
    merchants
}

/// Returns the shop that an NPC keeps. A new merchant's comes before that of all NPCs of its kind.
fn shop_of(merchants: &[Merchant], world: &World, npc: Npc) -> Option<Arc<Shop>> {
    let placed = merchants.iter().find(|merchant| merchant.place.is_some_and(|place| place.is(world, npc)));
    let of_kind =
        || merchants.iter().find(|merchant| merchant.place.is_none() && merchant.shop.npc() == npc.kind);
    placed.or_else(of_kind).map(|merchant| merchant.shop.clone())
}

/// Returns a finding for each shop whose NPC no player can meet.
fn unreachable(merchants: &[Merchant], data: &GameData) -> Vec<Finding> {
    let absent = merchants.iter().filter(|merchant| !data.is_spawned(merchant.shop.npc()));
    let finding = |merchant: &Merchant| {
        let problem = format!("{} stands on no map", data.monsters.name(merchant.shop.npc()));
        merchant.origin.finding(problem, "give the merchant a `map` and a place `at`")
    };
    absent.map(finding).collect()
}

impl Plugin for Merchants {
    fn name(&self) -> &'static str {
        "merchants"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let merchants = registry.seed_data(load);
        registry.stand_ins(move |data| data.plugin(merchants).iter().filter_map(|it| it.place).collect());
        registry.check(move |data| unreachable(&data.plugin(merchants), data));
        registry.on_talk(move |world, player, npc| {
            let Some(shop) = shop_of(&world.data().plugin(merchants), world, npc) else {
                return Talk::Ignored;
            };
            world.open_shop(player, shop);
            Talk::Replaced
        });
        Ok(())
    }
}
