//! Taking something from the ground.

use devias_protocol::{GroundId, ItemView, Loot, ServerMessage, Zen};

use super::DropId;
use super::ground::Origin;
use crate::{Attempt, PlayerId, Text, World, text};

const REACH: u8 = 3;

impl World {
    pub(crate) fn pick_up(&mut self, id: PlayerId, ground: GroundId) {
        let drop = self.instances[self.players[id].instance()].drops.get(ground.0);
        let outcome = drop.map(|drop| self.try_pick_up(id, drop));
        if !matches!(outcome, Some(Ok(()))) {
            self.send(id, ServerMessage::PickUpRefused);
        }
        // That someone else was quicker needs no words.
        if let Some(Err(reason)) = outcome {
            self.tell(id, reason);
        }
    }

    fn try_pick_up(&mut self, id: PlayerId, drop_id: DropId) -> Result<(), Text> {
        let player = &self.players[id];
        let drop = &self.ground[drop_id];
        if player.body.reach_to(drop.body.tile) > REACH {
            return Err(text!("core.too_far"));
        }
        let ownership = self.ownership(drop_id);
        if self.now < ownership.claimed_until && !ownership.owners.contains(&player.character().id) {
            return Err(text!("core.not_yours"));
        }
        let loot = drop.loot;
        let origin = ownership.origin;
        self.check_vetoes(Attempt::PickUp { player: id, loot })?;
        match loot {
            Loot::Zen(zen) => self.pick_up_zen(id, drop_id, zen, matches!(origin, Origin::New))?,
            Loot::Item(item) => self.pick_up_item(id, drop_id, item, origin)?,
        }
        if let Origin::Promised(delivery) | Origin::Dropped(delivery, _) = origin {
            self.close_escrow(delivery);
        }
        Ok(())
    }

    /// Shares go to the party members in sight who have room; the picker takes what is left over.
    fn pick_up_zen(&mut self, id: PlayerId, drop: DropId, zen: Zen, shared: bool) -> Result<(), Text> {
        let mut others = if shared { self.party_in_sight(id) } else { Vec::new() };
        others.retain(|member| *member != id);
        let share = Zen(zen.0 / (others.len() as u32 + 1));
        let total =
            |member: PlayerId, gain| Some((member, self.players[member].character().zen.checked_add(gain)?));
        let mut totals: Vec<_> = others.into_iter().filter_map(|member| total(member, share)).collect();
        let rest = Zen(zen.0 - share.0 * totals.len() as u32);
        totals.push(total(id, rest).ok_or(text!("core.too_much_zen"))?);
        self.remove_drop(drop);
        for (member, total) in totals {
            self.set_zen_for(member, total, "loot");
        }
        Ok(())
    }

    fn pick_up_item(
        &mut self,
        id: PlayerId,
        drop: DropId,
        view: ItemView,
        origin: Origin,
    ) -> Result<(), Text> {
        let definition = self.data.items.get(view.kind);
        let precious = definition.is_some_and(|definition| definition.precious) || view.excellent != 0;
        let mut belongings = self.players[id].belongings().clone();
        let alike = belongings
            .all()
            .iter()
            .filter(|own| (own.item.view.kind, own.item.view.level) == (view.kind, view.level));
        if definition
            .and_then(|definition| definition.carry_limit)
            .is_some_and(|limit| alike.count() >= limit.into())
        {
            return Err(text!("core.carry_limit"));
        }
        let item = match origin {
            Origin::New => self.create_item(view),
            Origin::Promised(delivery) | Origin::Dropped(delivery, _) => {
                self.item_in_escrow(delivery).ok_or(text!("core.no_such_item"))?
            }
        };
        if !belongings.add(item, &self.data.items) {
            return Err(text!("core.bag_full"));
        }
        self.remove_drop(drop);
        self.answer_with_item(
            id,
            belongings,
            |slot, item| ServerMessage::PickedUp { slot, item },
            ServerMessage::PickedUpOntoStack,
        );
        if precious || !matches!(origin, Origin::New) {
            self.confirm_when_saved();
        }
        Ok(())
    }
}
