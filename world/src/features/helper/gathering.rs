//! What an offline hunter picks up.

use devias_protocol::{ClientMessage, ItemView, Loot};

use super::turn::Turn;
use crate::features::ground;
use crate::space::Entity;

/// How near a client goes to what it picks up.
const REACH: u8 = 2;

impl Turn<'_> {
    /// Picks up the nearest drop that the settings ask for, or walks towards it. Returns whether it is walking.
    pub fn gather(&mut self) -> bool {
        let here = self.player.tile();
        let range = self.plan.gathering.range;
        let near = self.map().grid.near(here, range).filter_map(|entity| match entity {
            Entity::Drop(id) => Some((id, &self.cx.ground[id])),
            _ => None,
        });
        let wanted = near.filter(|(id, drop)| {
            self.is_within(range, drop.body.tile)
                && !self.memory.ignored.contains(&Entity::Drop(*id))
                && ground::is_free_for(self.cx, self.id, *id)
                && self.wants(drop.loot)
        });
        let Some((id, drop)) = wanted.min_by_key(|(_, drop)| drop.body.tile.distance(here)) else {
            return false;
        };
        if drop.body.tile.distance(here) <= REACH {
            self.requests.push(ClientMessage::PickUp(drop.ground_id()));
        } else if self.approach(drop.body.tile, REACH) {
            return true;
        }
        // If it is refused, the hunter must not ask again at once.
        self.memory.ignored.push(Entity::Drop(id));
        false
    }

    fn wants(&self, loot: Loot) -> bool {
        let gathering = &self.plan.gathering;
        let Loot::Item(item) = loot else { return gathering.everything || gathering.zen };
        let is_wanted = gathering.everything
            || gathering.jewels && self.cx.data.rules.helper.jewels.contains(&item.kind)
            || gathering.excellent && item.excellent != 0
            || gathering.ancient && item.ancient.is_some()
            || self.is_listed(item);
        // With a full bag, it would otherwise walk from drop to drop and never fight.
        is_wanted && self.player.belongings().has_room_for(item.into(), &self.cx.data.items)
    }

    /// Returns whether a name of the settings is part of the item's label, such as "Kris+4+Skill+Option+Luck".
    fn is_listed(&self, item: ItemView) -> bool {
        let names = &self.plan.gathering.names;
        if names.is_empty() {
            return false;
        }
        let mut label = self.cx.data.items.name(item.kind);
        if item.level > 0 {
            label += &format!("+{}", item.level);
        }
        let marks = [(item.skill, "+Skill"), (item.option > 0, "+Option"), (item.luck, "+Luck")];
        label.extend(marks.into_iter().filter(|(has, _)| *has).map(|(_, mark)| mark));
        names.iter().any(|name| label.contains(name))
    }
}
