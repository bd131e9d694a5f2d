//! A trip round the merchants of its home town.

use std::time::Duration;

use devias_protocol::{ClientMessage, ItemView, MapId, MonsterKind, Slot};

use crate::data::items::ItemState;
use crate::data::pools::Pool;
use crate::features::learning;
use crate::testkit::Kit;
use crate::testkit::adventurer::Adventurer;
use crate::testkit::adventurer::gear::ARROWS;

const BETWEEN_TRIPS: Duration = Duration::from_secs(10 * 60);
/// Stacks of health potions, of mana potions and of arrows.
const SUPPLIES: [usize; 3] = [24, 6, 4];

impl Adventurer {
    fn home(&self, kit: &Kit) -> MapId {
        let data = &kit.world().data();
        let class = data.classes.get(kit.player(self.client).character().class).expect("a class");
        data.maps.arrival(class.home_gate).map
    }

    /// Plays one turn of a shopping trip, and starts a trip if one is due. Returns false if the bot is not on a trip.
    pub(super) fn run_errands(&mut self, kit: &mut Kit) -> bool {
        let world = kit.world();
        let home = self.home(kit);
        let npcs = || world.monsters_in(world.cx.standing_maps[&home]).map(|(_, npc)| npc);
        let is_dry = self.potions(kit, Pool::Health).is_empty();
        if self.errands.is_empty()
            && world.now() + if is_dry { BETWEEN_TRIPS / 2 } else { Duration::ZERO } >= self.next_trip
        {
            self.next_trip = world.now() + BETWEEN_TRIPS;
            self.ground = None;
            let town = world
                .data()
                .maps
                .get(home)
                .map(|map| world.data().maps.arrival(map.respawn_gate).area.centre());
            let in_town = npcs().filter(|npc| town.is_some_and(|town| town.distance(npc.tile()) < 40));
            self.errands = in_town
                .map(|npc| npc.kind())
                .filter(|kind| !world.data().shops.goods(*kind).is_empty())
                .collect();
            self.errands.retain(|_| kit.player(self.client).level() > 1);
        }
        let here = kit.player(self.client).tile();
        let next = npcs()
            .filter(|npc| self.errands.contains(&npc.kind()))
            .min_by_key(|npc| npc.tile().distance(here));
        let Some((kind, object, tile)) = next.map(|npc| (npc.kind(), npc.object(), npc.tile())) else {
            return false;
        };
        if !self.travel(kit, home, tile, 4) {
            self.halt(kit);
            self.send(kit, ClientMessage::Talk(object));
            self.trade_with(kit, kind);
            self.errands.retain(|other| *other != kind);
        }
        true
    }

    fn trade_with(&mut self, kit: &mut Kit, merchant: MonsterKind) {
        let data = kit.world().data().clone();
        let class = kit.player(self.client).character().class;
        let is_kept = |item: ItemState| {
            data.items.get(item.kind).is_some_and(|kind| {
                let may_learn_later = kind.teaches(item.level).is_some_and(|skill| {
                    learning::known_skill(&kit.world().cx, kit.id(self.client), &data, |known| {
                        known.answers_to(skill)
                    })
                    .is_none()
                });
                kind.restores(Pool::Health)
                    || kind.restores(Pool::Mana)
                    || (may_learn_later || item.kind == ARROWS) && kind.classes.contains(&class)
            })
        };
        let junk: Vec<Slot> = kit
            .player(self.client)
            .belongings()
            .bag()
            .filter(|it| !is_kept(it.item.state))
            .map(|it| it.slot)
            .collect();
        for slot in junk {
            self.send(kit, ClientMessage::Sell(slot));
        }
        self.send(kit, ClientMessage::Repair(None));
        let mut goods = data.shops.goods(merchant);
        goods.sort_by_key(|(_, item)| std::cmp::Reverse(data.items.buying_price(*item)));
        for (slot, item) in goods {
            // A tenth of its purse at most goes on one stack, and half on anything else.
            let is_affordable = |kit: &Kit, share| {
                data.items.buying_price(item).0 <= kit.player(self.client).character().zen.0 / share
            };
            let is_wanted = self.can_learn(kit, item) || self.improves(kit, item).is_some();
            let count = if is_wanted && is_affordable(kit, 2) {
                1
            } else if is_affordable(kit, 10) {
                self.stacks_lacking(kit, item)
            } else {
                0
            };
            for _ in 0..count {
                self.send(kit, ClientMessage::Buy(slot));
            }
            self.use_what_was_found(kit);
        }
    }

    fn stacks_lacking(&self, kit: &Kit, item: ItemView) -> usize {
        let restores = |pool| kit.world().data().items.get(item.kind).is_some_and(|kind| kind.restores(pool));
        let [health, mana, arrows] = SUPPLIES;
        match () {
            () if restores(Pool::Health) => health.saturating_sub(self.potions(kit, Pool::Health).len()),
            () if restores(Pool::Mana) => mana.saturating_sub(self.potions(kit, Pool::Mana).len()),
            () if item.kind == ARROWS && kit.player(self.client).has_bow() => {
                arrows.saturating_sub(kit.slots_of(self.client, ARROWS).len())
            }
            () => 0,
        }
    }
}
