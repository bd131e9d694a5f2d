//! Putting items into words: in the notation for admins, and as texts for players.

use devias_protocol::ItemView;

use super::definitions::Items;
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
        if count != 1 {
            words = text!("core.item_count", item = words, count = count);
        }
        words
    }
}
