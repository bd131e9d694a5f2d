//! Tickets that are collected in pieces.

use devias_protocol::ItemKind;

use crate::actors::BagError;
use crate::data::GameData;
use crate::data::drops::DropGroup;
use crate::data::supply::Need;
use crate::kernel::PlayerId;
use crate::plugins::World;
use crate::seed::Record;
use crate::text;

/// An item that players collect to make a ticket. All monsters from a given level upwards can drop it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct TicketPieces {
    /// The kind of item that is collected.
    pub item: ItemKind,
    /// How many pieces make one ticket.
    pub per_ticket: u32,
    /// The kind of item that the pieces make.
    pub ticket: ItemKind,
}

impl TicketPieces {
    /// Reads the keys `item`, `drop_chance`, `min_monster_level`, `per_ticket` and `ticket`, and adds the drop.
    pub fn read(record: &Record, data: &mut GameData) -> TicketPieces {
        let pieces = TicketPieces {
            item: record.get_as("item", &data.items),
            per_ticket: record.get_as("per_ticket", 1..=255u32),
            ticket: record.get_as("ticket", &data.items),
        };
        record.require(
            pieces.item != pieces.ticket,
            "ticket",
            "the pieces cannot be their own ticket",
            "name another item",
        );
        data.supply.add([Need::of(pieces.item, 0).named_at(record, "item")], [(pieces.ticket, 0)]);
        let mut drop = DropGroup::of_item(pieces.item, record.get("drop_chance"));
        drop.monster_levels = record.get("min_monster_level")..=u16::MAX;
        drop.origin = Some(record.origin("drop_chance"));
        data.drops.push(drop);
        pieces
    }

    /// Makes one ticket from the pieces in the player's bag. Fails, and changes nothing, if there are too few pieces,
    /// if the ticket does not fit, or if the player has left.
    pub fn exchange(self, world: &mut World, player: PlayerId) -> Result<(), BagError> {
        let ticket = world.data().items.fresh(self.ticket, 0);
        world.exchange(player, &[(self.item, self.per_ticket)], &[ticket])
    }

    /// Makes as many tickets as the player's pieces allow, and tells the player of each. Call it on
    /// [`Event::ItemsGained`](crate::Event::ItemsGained).
    pub fn combine(self, world: &mut World, player: PlayerId) {
        while world.count_items(player, self.item) >= self.per_ticket && self.exchange(world, player).is_ok()
        {
            world.tell(player, text!("core.pieces_combined", ticket = self.ticket));
        }
    }
}
