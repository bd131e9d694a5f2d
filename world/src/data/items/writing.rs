//! Putting items into words: in the notation for admins, and as texts for players.

use devias_protocol::ItemView;

use super::ancient::POINTS_PER_BONUS;
use super::definitions::Items;
use super::late_options;
use super::notation::SEPARATORS;
use crate::kernel::texts::{Text, ToText};
use crate::seed::Parser;
use crate::text;

impl Items {
    /// Writes an item or a stack in the [notation](Self::notation), which reads it back as the same.
    pub fn write(&self, item: &ItemView) -> String {
        self.write_pieces(item, self.pieces(*item))
    }

    /// Writes items in the [notation](Self::notation). Those that are alike become one entry with a count.
    pub fn write_all(&self, items: &[ItemView]) -> Vec<String> {
        self.tally(items).iter().map(|(item, count)| self.write_pieces(item, *count)).collect()
    }

    /// Returns what a player is told of an item or a stack, such as "Excellent Kris +7 +luck" or "Apple x3".
    pub fn describe(&self, item: &ItemView) -> Text {
        self.describe_pieces(item, self.pieces(*item))
    }

    /// Describes items as [`describe`](Self::describe) does. Those that are alike become one text with a count.
    pub fn describe_all(&self, items: &[ItemView]) -> Vec<Text> {
        self.tally(items).iter().map(|(item, count)| self.describe_pieces(item, *count)).collect()
    }

    /// Returns a few words for each late option of an item: its ancient set, its harmony option, the level-380 option,
    /// each socket and their bonus.
    pub fn describe_late_options(&self, item: &ItemView) -> Vec<Text> {
        // An admin may have removed an option that items still have.
        let named = |name: Option<&String>, number: u8| name.map_or(number.to_text(), Text::phrase);
        let mut all = Vec::new();
        if let Some(ancient) = item.ancient {
            all.push(match ancient.bonus.saturating_mul(POINTS_PER_BONUS) {
                0 => text!("core.late_set", set = self.set_of(item)),
                points => text!("core.late_set_and_bonus", set = self.set_of(item), points = points),
            });
        }
        if let Some(harmony) = item.harmony {
            let option = self.get(item.kind).and_then(|definition| definition.harmony_option(*item));
            let option = named(option.map(|option| &option.name), harmony.option);
            all.push(text!("core.late_harmony", option = option, level = harmony.level));
        }
        if item.guardian {
            all.push(text!("core.late_guardian"));
        }
        for sphere in item.sockets.spheres() {
            let option = named(self.socket_option(sphere.option).map(|option| &option.name), sphere.option);
            all.push(text!("core.late_sphere", option = option, tier = sphere.tier));
        }
        if let count @ 1.. = item.sockets.iter().filter(Option::is_none).count() as u8 {
            all.push(text!("core.late_empty_sockets", count = count));
        }
        if let Some(number) = item.sockets.bonus {
            let option = named(self.socket_bonus(*item).map(|bonus| &bonus.name), number);
            all.push(text!("core.late_socket_bonus", option = option));
        }
        all
    }

    /// Returns the name of an ancient item's set.
    fn set_of(&self, item: &ItemView) -> Text {
        let piece = self.get(item.kind).and_then(|definition| definition.ancient_piece(*item));
        piece.map_or(text!("core.unknown_set"), |piece| piece.set_name.clone().into())
    }

    /// Returns one piece of an item or a stack.
    pub fn piece_of(&self, item: &ItemView) -> ItemView {
        let stacks = self.get(item.kind).is_some_and(|definition| definition.stacks());
        if stacks { ItemView { durability: 1, ..*item } } else { *item }
    }

    /// Returns one piece of each different item with the number of such pieces, in the order of the list.
    fn tally(&self, items: &[ItemView]) -> Vec<(ItemView, u32)> {
        let mut tally: Vec<(ItemView, u32)> = Vec::new();
        for item in items {
            let piece = self.piece_of(item);
            match tally.iter_mut().find(|(other, _)| *other == piece) {
                Some((_, count)) => *count += self.pieces(*item),
                None => tally.push((piece, self.pieces(*item))),
            }
        }
        tally
    }

    fn write_pieces(&self, item: &ItemView, count: u32) -> String {
        let mut clauses = String::new();
        if item.level > 0 {
            clauses += &format!(" +{}", item.level);
        }
        if item.skill {
            clauses += " skill";
        }
        if item.luck {
            clauses += " luck";
        }
        if item.option > 0 {
            clauses += &format!(" option {}", item.option);
        }
        if item.option > 0 && item.option_kind > 0 {
            clauses += &format!(" variant {}", item.option_kind);
        }
        if item.excellent != 0 {
            // Spaces part the numbers, since a comma would need quotation marks in a CSV file.
            clauses += " excellent";
            for number in (1..=8).filter(|number| item.excellent & (1 << (number - 1)) != 0) {
                clauses += &format!(" {number}");
            }
        }
        let definition = self.get(item.kind);
        clauses += &late_options::write_clauses(definition, item);
        if definition.is_some_and(|kind| !kind.stacks() && kind.maximum_durability(*item) != item.durability)
        {
            clauses += &format!(" durability {}", item.durability);
        }
        if count != 1 {
            clauses += &format!(" x{count}");
        }

        // Two kinds may share a name, and an admin's name may look like another item with an option.
        let name = self.name(item.kind);
        let by_name = format!("{name}{clauses}");
        let by_numbers = format!("{}{clauses}", item.kind);
        let reads_alike = self.notation().find(&by_name) == self.notation().find(&by_numbers);
        if reads_alike && !name.contains(SEPARATORS) { by_name } else { by_numbers }
    }

    fn describe_pieces(&self, item: &ItemView, count: u32) -> Text {
        let is_excellent = self.get(item.kind).is_some_and(|definition| definition.is_excellent(*item));
        let mut words = item.kind.to_text();
        if item.ancient.is_some() {
            words = text!("core.item_ancient", item = words, set = self.set_of(item));
        }
        if is_excellent {
            words = text!("core.item_excellent", item = words);
        }
        if item.level > 0 {
            words = text!("core.item_level", item = words, level = item.level);
        }
        if item.skill {
            words = text!("core.item_skill", item = words);
        }
        if item.luck {
            words = text!("core.item_luck", item = words);
        }
        if item.option > 0 {
            words = text!("core.item_option", item = words, level = item.option);
        }
        if item.excellent != 0 && !is_excellent {
            words = text!("core.item_special", item = words);
        }
        if item.harmony.is_some() {
            words = text!("core.item_harmony", item = words);
        }
        if item.guardian {
            words = text!("core.item_guardian", item = words);
        }
        if item.sockets.count() > 0 {
            words = text!("core.item_sockets", item = words, count = item.sockets.count());
        }
        if count != 1 {
            words = text!("core.item_count", item = words, count = count);
        }
        words
    }
}
