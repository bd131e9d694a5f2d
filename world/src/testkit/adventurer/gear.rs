//! Telling what is worth wearing or learning.

use devias_protocol::{ClientMessage, ItemKind, Slot, Storage};

use crate::data::items::ItemState;
use crate::data::stats::Stat;
use crate::features::{equipment, learning};
use crate::testkit::Kit;
use crate::testkit::adventurer::Adventurer;

const BAG: Storage = Storage::INVENTORY;
pub(super) const ARROWS: ItemKind = ItemKind::new(4, 15);

impl Adventurer {
    /// Returns the slot in which this item would be better than what the bot wears, or `None` if there is none.
    pub fn improves(&self, kit: &Kit, item: impl Into<ItemState>) -> Option<Slot> {
        let item = item.into();
        let world = kit.world();
        let player = kit.player(self.client);
        let grade = |item: ItemState| {
            let plain = world.data().items.get(item.kind).map_or(0, |definition| definition.drop_level);
            (plain + 3 * u16::from(item.level) + 10 * u16::from(item.skill) + 1)
                * u16::from(item.durability > 0)
        };
        let definition = world.data().items.get(item.kind)?;
        let slot = *definition.slots.first()?;
        let suits = match slot {
            _ if definition.ammunition => item.kind == ARROWS && player.has_bow(),
            Slot::WEAPON | Slot::OFF_HAND if definition.affects(Stat::WEAPON_MINIMUM_DAMAGE) => {
                self.build.weapons.contains(&item.kind.group) && !definition.affects(Stat::CROSSBOW)
            }
            _ => Slot::ARMOR.contains(&slot) || slot == Slot::WINGS,
        };
        let mut others = player.belongings().clone();
        let worn = others.remove(BAG, slot).map_or(0, |worn| grade(worn.state));
        (suits
            && grade(item) > worn
            && equipment::check_wearable(&world.cx, kit.id(self.client), &others, slot, item).is_ok())
        .then_some(slot)
    }

    /// Returns whether the bot could learn from this scroll or orb now.
    pub fn can_learn(&self, kit: &Kit, item: impl Into<ItemState>) -> bool {
        let item = item.into();
        let scroll = kit.world().data().items.get(item.kind);
        scroll.is_some_and(|scroll| {
            learning::check_learnable(&kit.world().cx, kit.id(self.client), scroll, item.level).is_ok()
        })
    }

    /// Learns from the scrolls and orbs in the bag, and puts on any better gear.
    pub(super) fn use_what_was_found(&mut self, kit: &mut Kit) {
        for placed in kit.player(self.client).belongings().bag().copied().collect::<Vec<_>>() {
            if self.can_learn(kit, placed.item.state) {
                self.send(kit, ClientMessage::UseItem { slot: placed.slot, target: Slot(0), removes: false });
            } else if let Some(slot) = self.improves(kit, placed.item.state) {
                self.take_off(kit, slot);
                self.send(kit, ClientMessage::MoveItem { from: (BAG, placed.slot), to: (BAG, slot) });
            }
        }
    }

    fn take_off(&mut self, kit: &mut Kit, slot: Slot) {
        let belongings = kit.player(self.client).belongings();
        let worn = belongings.get(BAG, slot);
        if let Some(free) =
            worn.and_then(|worn| belongings.free_slot(BAG, worn.state.kind, &kit.world().data().items))
        {
            self.send(kit, ClientMessage::MoveItem { from: (BAG, slot), to: (BAG, free) });
        }
    }
}
