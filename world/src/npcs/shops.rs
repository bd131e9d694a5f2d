//! Merchants, from `shops.csv`.

use std::collections::BTreeMap;

use devias_protocol::{ItemView, MonsterKind, NpcWindow, ServerMessage, Slot, Storage, Zen};

use super::Npc;
use crate::characters::Window;
use crate::items::{Belongings, Item, Items};
use crate::monsters::Monsters;
use crate::seed::Seed;
use crate::skills::Skills;
use crate::{ItemId, PlayerId, Text, World, text};

/// A shop's grid has the shape of a vault's.
const SHELVES: Storage = Storage::VAULT;

/// Each merchant's goods, as items without ids.
#[derive(Debug)]
pub(crate) struct Shops(BTreeMap<MonsterKind, Belongings>);

impl Shops {
    pub fn load(seed: &Seed, items: &Items, monsters: &Monsters, skills: &Skills) -> Shops {
        let mut shops: BTreeMap<MonsterKind, Belongings> = BTreeMap::new();
        for row in seed.table("seed-data/shops.csv", "npc") {
            let (npc, slot) = (row.get_as("npc", monsters.npcs()), Slot(row.get("slot")));
            let fresh =
                items.fresh(row.get_as("item", items), row.optional_as("level", 0..=15u8).unwrap_or(0));
            let view = ItemView {
                durability: row.optional_as("count", 1..=u8::MAX).unwrap_or(fresh.durability),
                skill: row.or_default("skill"),
                luck: row.or_default("luck"),
                option: row.optional_as("option", 0..=7u8).unwrap_or(0),
                ..fresh
            };
            let is_merchant = monsters.get(npc).is_some_and(|npc| npc.window == Some(NpcWindow::Merchant));
            row.require(
                is_merchant,
                "npc",
                "this NPC has no shop",
                "set its window in monsters.csv to merchant",
            );
            // A scroll of a skill that the server lacks would only cost its buyer.
            let teaches = items.get(view.kind).and_then(|item| item.teaches(view.level));
            if teaches.is_some_and(|skill| !skills.has(skill)) {
                continue;
            }
            let shelves = shops.entry(npc).or_default();
            let fits = shelves.fits(SHELVES, slot, view.kind, items);
            if row.require(
                fits,
                "slot",
                "the item does not fit there",
                "choose free cells of the 8 x 15 grid",
            ) {
                shelves.put(SHELVES, slot, Item { id: ItemId(0), view });
            }
        }
        Shops(shops)
    }

    pub fn goods(&self, merchant: MonsterKind) -> Vec<(Slot, ItemView)> {
        self.0.get(&merchant).map_or_else(Vec::new, |shelves| shelves.views(SHELVES))
    }
}

impl World {
    pub(super) fn open_shop(&mut self, id: PlayerId, npc: Npc) {
        self.open_window(id, NpcWindow::Merchant, 0);
        self.players[id].window = Some(Window::Shop(npc.kind));
        self.send(id, ServerMessage::WindowItems(self.data.shops.goods(npc.kind)));
    }

    fn check_in_shop(&self, id: PlayerId) -> Result<(), Text> {
        if self.players[id].npc_window() == Some(NpcWindow::Merchant) {
            Ok(())
        } else {
            Err(text!("core.not_now"))
        }
    }

    pub(crate) fn buy(&mut self, id: PlayerId, slot: Slot) {
        if let Err(reason) = self.try_buy(id, slot) {
            self.send(id, ServerMessage::BuyRefused);
            self.tell(id, reason);
        }
    }

    fn try_buy(&mut self, id: PlayerId, slot: Slot) -> Result<(), Text> {
        self.check_in_shop(id)?;
        let player = &self.players[id];
        let shelves = player.merchant().and_then(|merchant| self.data.shops.0.get(&merchant));
        let offered = shelves.and_then(|shelves| shelves.get(SHELVES, slot));
        let view = offered.ok_or(text!("core.no_such_item"))?.view;
        let price = self.data.items.buying_price(view);
        let purse = player.character().zen.checked_sub(price).ok_or(text!("core.zen_needed", zen = price))?;
        let mut belongings = player.belongings().clone();
        if !belongings.add(self.create_item(view), &self.data.items) {
            return Err(text!("core.bag_full"));
        }
        self.set_zen_for(id, purse, "shop");
        self.answer_with_item(
            id,
            belongings,
            |slot, item| ServerMessage::Bought { slot, item },
            ServerMessage::BuyRefused,
        );
        Ok(())
    }

    pub(crate) fn sell(&mut self, id: PlayerId, slot: Slot) {
        let sold = self.try_sell(id, slot);
        self.send(
            id,
            ServerMessage::Sold { accepted: sold.is_ok(), purse: self.players[id].character().zen },
        );
        self.finish_giving_up_item(id, slot, sold);
    }

    fn try_sell(&mut self, id: PlayerId, slot: Slot) -> Result<(), Text> {
        self.check_in_shop(id)?;
        self.check_can_spare(id, slot)?;
        let hero = &mut self.players[id].hero;
        let item = hero.items.get(Storage::INVENTORY, slot).ok_or(text!("core.no_such_item"))?;
        let price: Zen = self.data.items.selling_price(item.view);
        let purse = hero.character.zen.checked_add(price).ok_or(text!("core.too_much_zen"))?;
        hero.items.remove(Storage::INVENTORY, slot);
        self.book_zen(id, purse, "shop");
        Ok(())
    }
}
