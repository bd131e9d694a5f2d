//! Characters with no more than a player of their level can have.

use std::collections::BTreeSet;

use devias_protocol::{
    Attribute, ClassId, ClientMessage, ItemKind, ItemView, MonsterKind, QuestId, SideQuestRequest, Slot,
    Storage,
};

use crate::data::GameData;
use crate::data::drops::Drop;
use crate::kernel::Role;
use crate::testkit::{Adventurer, Build, Client, Kit, notices};

const WIZARD: ClassId = ClassId(0);
const KNIGHT: ClassId = ClassId(4);
const ELF: ClassId = ClassId(8);

const SEVINA: MonsterKind = MonsterKind(235);
const MARLON: MonsterKind = MonsterKind(229);
const ELF_SOLDIER: MonsterKind = MonsterKind(257);
const ANGEL: ItemKind = ItemKind::new(13, 0);
const ARROWS: ItemKind = ItemKind::new(4, 15);
const HEALING_POTION: ItemKind = ItemKind::new(14, 3);
const MANA_POTION: ItemKind = ItemKind::new(14, 6);

/// All kinds of item that the data offers to a character of one level.
pub struct Market {
    /// The level of the characters that it outfits.
    pub level: u16,
    kinds: BTreeSet<ItemKind>,
}

impl Market {
    /// The level of a well equipped character's gear. Jewels alone raise it this far, without the Chaos Machine.
    pub const GEAR_LEVEL: u8 = 9;
    /// The level of that gear's option.
    pub const FULL_OPTION: u8 = 4;

    /// Collects what merchants sell, the wings that can be made, and what ordinary monsters drop on the maps that this
    /// level can warp to. The strongest of those monsters is of level 77 for a character of level 150, and 140 for one
    /// of 400. Nothing is from an event.
    pub fn at(data: &GameData, level: u16) -> Market {
        let warps = data.maps.warps.values().filter(|warp| warp.level <= level);
        let maps: BTreeSet<_> =
            warps.map(|warp| &data.maps.get(data.maps.arrival(warp.to).map).unwrap().name).collect();
        let mut kinds = BTreeSet::new();
        for source in data.drop_sources() {
            let is_prey = data.monsters.get(source.monster).unwrap().figures.level <= 40 + level / 4;
            for (drop, odds) in source.odds.iter().filter(|_| is_prey && maps.contains(&source.place)) {
                if let Drop::Item(kind, _) = drop
                    && *odds > 0.0
                {
                    kinds.insert(*kind);
                }
            }
        }
        kinds.extend(
            data.items.iter().map(|item| item.kind).filter(|kind| !data.sellers_of(*kind).is_empty()),
        );
        let made = data.obtainable_items().into_iter().map(|(kind, _)| kind);
        kinds.extend(made.filter(|kind| data.items.get(*kind).unwrap().slots == [Slot::WINGS]));
        Market { level, kinds }
    }

    /// Puts an item into the bag. Returns false if there is no room, and panics if the data does not offer it.
    pub fn supply(&self, kit: &mut Kit, client: Client, item: ItemView) -> bool {
        let name = kit.world().data().items.name(item.kind);
        assert!(self.kinds.contains(&item.kind), "nothing gives {name} at level {}", self.level);
        let id = kit.id(client);
        kit.act(|world| world.exchange(id, &[], &[item])).is_ok()
    }

    /// Returns a character with its points spent, in its starting gear, with a bag of potions.
    pub fn ill_equipped(&self, kit: &mut Kit, name: &str, class: ClassId) -> Adventurer {
        let bot = self.trained(kit, name, class);
        self.fill_bag(kit, bot.client, class);
        bot
    }

    /// Returns a character that also has the skills it can learn, a Guardian Angel, and the best gear and wings that it
    /// can wear at +9 with a full option. None of it is excellent or lucky. It learns and dresses by ordinary requests,
    /// so the server checks each requirement.
    pub fn well_equipped(&self, kit: &mut Kit, name: &str, class: ClassId) -> Adventurer {
        let mut bot = self.trained(kit, name, class);
        let client = bot.client;
        let data = kit.world().data().clone();
        let mut offered: Vec<_> = self.kinds.iter().map(|kind| data.items.get(*kind).unwrap()).collect();
        offered.sort_by_key(|item| std::cmp::Reverse(item.drop_level));
        for kind in offered {
            let mut item = data.items.fresh(kind.kind, 0);
            if kind.is_gear() {
                let raised = data.items.fresh(kind.kind, Market::GEAR_LEVEL);
                item = ItemView { skill: kind.skill.is_some(), option: Market::FULL_OPTION, ..raised };
            }
            if bot.can_learn(kit, item) || bot.improves(kit, item).is_some() {
                assert!(self.supply(kit, client, item));
                bot.prepare(kit);
            }
        }
        assert!(self.supply(kit, client, data.items.fresh(ANGEL, 0)));
        let from = (Storage::INVENTORY, kit.slots_of(client, ANGEL)[0]);
        kit.send(client, ClientMessage::MoveItem { from, to: (Storage::INVENTORY, Slot::PET) });
        // She blesses only those up to level 220.
        kit.say(client, "/move Devias 219 77");
        kit.talk_to(client, ELF_SOLDIER);
        kit.send(client, ClientMessage::SideQuest(SideQuestRequest::AskForBuff));
        self.fill_bag(kit, client, class);
        bot
    }

    fn trained(&self, kit: &mut Kit, name: &str, class: ClassId) -> Adventurer {
        let client = kit.join_as(name, class, Role::GameMaster);
        kit.say(client, &format!("/setlevel {}", self.level));
        if self.level >= 220 {
            do_class_quests(kit, client, class);
        }
        let mut build = Build::usual_for(class);
        build.attributes[Attribute::Vitality as usize] = 4;
        // Thousands of requests for one point each would take longer than the fight.
        kit.disconnect(client);
        let record = kit.store.characters.values_mut().find(|it| it.character.name == client.name).unwrap();
        let points = record.character.points;
        let shares = u32::from(build.attributes.iter().sum::<u16>());
        for (attribute, share) in record.character.attributes.iter_mut().zip(build.attributes) {
            let spent = points * u32::from(share) / shares;
            *attribute += spent as u16;
            record.character.points -= spent;
        }
        let mut bot = Adventurer::new(kit.return_as(client), build);
        bot.prepare(kit);
        bot
    }

    /// Fills all cells but the one for the ticket, and leaves the character rested.
    fn fill_bag(&self, kit: &mut Kit, client: Client, class: ClassId) {
        let data = kit.world().data().clone();
        let stack = |kind| ItemView {
            durability: data.items.get(kind).unwrap().durability,
            ..data.items.fresh(kind, 0)
        };
        let quivers = if class == ELF { 12 } else { 0 };
        let mana = if class == WIZARD { 20 } else { 8 };
        for (kind, stacks) in [(ARROWS, quivers), (MANA_POTION, mana), (HEALING_POTION, 64)] {
            for _ in 0..stacks {
                self.supply(kit, client, stack(kind));
            }
        }
        let id = kit.id(client);
        let last_stack = [(HEALING_POTION, stack(HEALING_POTION).durability.into())];
        kit.act(|world| world.exchange(id, &last_stack, &[])).unwrap();
        kit.act(|world| world.heal(id));
    }
}

/// Does the quests up to Hero Status, which bring the second class. Gladiators and lords have none of them.
fn do_class_quests(kit: &mut Kit, client: Client, class: ClassId) {
    let treasure = match class {
        KNIGHT => "14 24",
        ELF => "14 25",
        WIZARD => "14 26",
        _ => return,
    };
    kit.say(client, "/setmoney 6000000");
    for (quest, npc, item) in [(0, SEVINA, "14 23"), (1, SEVINA, treasure), (2, MARLON, "14 23 1")] {
        kit.go_to_npc(client, npc);
        kit.talk_to(client, npc);
        kit.send(client, ClientMessage::AdvanceQuest(QuestId(quest)));
        kit.say(client, &format!("/item {item}"));
        kit.talk_to(client, npc);
        let told = notices(&kit.request(client, ClientMessage::AdvanceQuest(QuestId(quest))));
        assert!(told.contains("You have finished"), "{told}");
    }
}
