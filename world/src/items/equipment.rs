//! Who may wear what.

use devias_protocol::{Attribute, ItemView, MonsterKind, ServerMessage, Slot, Storage};

use super::{Belongings, ItemDefinition};
use crate::maps::Entity;
use crate::stats::Stat;
use crate::{Player, PlayerId, Text, World, text};

impl ItemDefinition {
    /// The attributes needed to wear this very item, in the order of [`Attribute::ALL`].
    pub fn requirements(&self, item: ItemView) -> [u32; 5] {
        let (plain, level) = (
            u32::from(self.drop_level) + if self.is_excellent(item) { 25 } else { 0 },
            u32::from(item.level),
        );
        Attribute::ALL.map(|attribute| {
            let factor = u64::from(self.needs[attribute as usize]);
            let (weight, grade) = match attribute {
                Attribute::Energy if self.affects(Stat::BOOK) => (3, plain + level),
                Attribute::Energy => (4, plain + 3 * level),
                _ => (3, plain + 3 * level),
            };
            let for_option = if attribute == Attribute::Strength { 4 * u32::from(item.option) } else { 0 };
            if factor == 0 { 0 } else { (weight * u64::from(grade) * factor / 100) as u32 + 20 + for_option }
        })
    }
}

impl Player {
    /// The monster that a transformation ring makes it look like.
    pub(crate) fn shape(&self) -> Option<MonsterKind> {
        u16::try_from(self.sheet.whole(Stat::SKIN)).ok().filter(|kind| *kind > 0).map(MonsterKind)
    }
}

impl World {
    /// `others` is everything else that the player has.
    pub(crate) fn check_wearable(
        &self,
        id: PlayerId,
        others: &Belongings,
        slot: Slot,
        item: ItemView,
    ) -> Result<(), Text> {
        let player = &self.players[id];
        let definition = self.data.items.get(item.kind).ok_or(text!("core.wrong_class"))?;
        if !definition.classes.contains(&player.character().class) {
            return Err(text!("core.wrong_class"));
        }
        self.check_allowed_here(id, item.kind)?;
        let needs = Stat::ATTRIBUTES.into_iter().zip(definition.requirements(item));
        player.check_figures(definition.needs_level, needs, text!("core.too_weak_to_wear"))?;
        let other_hand = match slot {
            Slot::WEAPON => others.get(Storage::INVENTORY, Slot::OFF_HAND),
            Slot::OFF_HAND => others.get(Storage::INVENTORY, Slot::WEAPON),
            _ => None,
        };
        let crowds_out = |a: &ItemDefinition, b: &ItemDefinition| a.needs_both_hands() && !b.ammunition;
        match other_hand.and_then(|other| self.data.items.get(other.view.kind)) {
            Some(other) if crowds_out(definition, other) || crowds_out(other, definition) => {
                Err(text!("core.both_hands"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn equipment_changed(&mut self, id: PlayerId, slot: Slot) {
        let shape = self.players[id].shape();
        self.recalculate(id);
        if self.players[id].shape() != shape && self.players[id].can_act() {
            for message in self.appearances(&[Entity::Player(id)], false) {
                self.show_all(Entity::Player(id), message);
            }
        }
        self.send_maxima_and_vitals(id);
        self.update_skill_list(id);
        // Pendants and rings cannot be seen.
        if slot < Slot::PENDANT {
            let player = &self.players[id];
            let item = player.belongings().get(Storage::INVENTORY, slot).map(|item| item.view);
            self.show_others(Entity::Player(id), ServerMessage::Equipped { id: player.object(), slot, item });
        }
    }
}

impl ItemDefinition {
    fn needs_both_hands(&self) -> bool {
        [Stat::TWO_HANDED, Stat::BOW, Stat::CROSSBOW].into_iter().any(|stat| self.affects(stat))
    }
}
