//! Jewels that improve equipment, from `jewels.csv`.

use devias_protocol::{ItemKind, ItemView, ServerMessage, Slot, Storage};
use rand::seq::IndexedRandom;

use super::{Items, OptionKind};
use crate::seed::Seed;
use crate::{Chance, PlayerId, Text, World, text};

/// Clients offer to mend a Fenrir with this jewel, and in no other way.
const BLESS: ItemKind = ItemKind::new(14, 13);
const FENRIR: ItemKind = ItemKind::new(13, 37);

#[derive(Debug, Clone, Copy, Default)]
enum Raises {
    #[default]
    Level,
    Option,
}

#[derive(Debug)]
pub(super) struct Jewel {
    raises: Raises,
    up_to: u8,
    chance: Chance,
    luck_bonus: Chance,
    /// A failure takes one step away, or all of them from this one up.
    failure_resets_from: u8,
}

impl Items {
    pub(super) fn load_jewels(&mut self, seed: &Seed) {
        for row in seed.table("seed-data/jewels.csv", "item") {
            let kind = row.get_as("item", &*self);
            let jewel = Jewel {
                raises: row.get_as("raises", [(Raises::Level, "level"), (Raises::Option, "option")]),
                up_to: row.get_as("up_to", 1..=15u8),
                chance: row.get("chance"),
                luck_bonus: row.or_default("luck_bonus"),
                failure_resets_from: row.optional("failure_resets_from").unwrap_or(u8::MAX),
            };
            self.by_kind.entry(kind).and_modify(|definition| definition.jewel = Some(jewel));
        }
    }
}

impl World {
    pub(super) fn apply_jewel(
        &mut self,
        id: PlayerId,
        (slot, used): (Slot, ItemView),
        jewel: &Jewel,
        target: Slot,
    ) -> Result<(), Text> {
        let in_bag = self.players[id]
            .belongings()
            .get(Storage::INVENTORY, target)
            .filter(|_| !target.is_worn() && target != slot);
        let before = in_bag.ok_or_else(refusal)?.view;
        let after = match (used.kind, before.kind) {
            (BLESS, FENRIR) => self.data.items.mended(before).ok_or_else(refusal)?,
            _ => self.try_to_raise(jewel, before)?,
        };
        self.players[id].hero.items.alter(Storage::INVENTORY, target, after);
        self.send(id, ServerMessage::SlotFilled { slot: target, item: after });
        self.use_up(id, slot, used);
        self.confirm_when_saved();
        Ok(())
    }

    /// What the item becomes, by success or by failure.
    fn try_to_raise(&mut self, jewel: &Jewel, before: ItemView) -> Result<ItemView, Text> {
        let data = self.data.clone();
        let definition =
            data.items.get(before.kind).filter(|definition| !definition.ammunition).ok_or_else(refusal)?;
        let mut after = before;
        let (step, highest) = match jewel.raises {
            Raises::Level if definition.is_gear() => (&mut after.level, definition.max_level),
            Raises::Level => return Err(refusal()),
            Raises::Option => (
                &mut after.option,
                data.items.option_numbers(definition, OptionKind::Normal).pop().unwrap_or(0),
            ),
        };
        if *step >= highest.min(jewel.up_to) {
            return Err(refusal());
        }
        let chance =
            Chance::new(jewel.chance.value() + if before.luck { jewel.luck_bonus.value() } else { 0.0 });
        *step = match chance.happens(&mut self.rng) {
            true => *step + 1,
            false if *step >= jewel.failure_resets_from => 0,
            false => step.saturating_sub(1),
        };
        let mut after = data.items.at_level(ItemView { level: before.level, ..after }, after.level);
        if (before.option == 0) != (after.option == 0) {
            let variants = data.items.option_variants(definition);
            after.option_kind =
                variants.choose(&mut self.rng).copied().filter(|_| after.option > 0).unwrap_or(0);
        }
        Ok(after)
    }
}

fn refusal() -> Text {
    text!("core.jewel_does_not_apply")
}
