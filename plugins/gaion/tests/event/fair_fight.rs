//! Monday's fortress as it is balanced, with no game master's help once inside.

use devias_world::Role;
use devias_world::testkit::{Adventurer, Build};

use crate::*;

const LEVEL: u16 = 190;

/// With its points spent and potions in its bag. `geared`, it has the best gear that it can wear at +11 with a full option,
/// none of it excellent, first wings, a Guardian Angel, the Elf Soldier's blessing and the skills that it can learn.
fn adventurer(kit: &mut Kit, name: &str, class: u8, geared: bool) -> Adventurer {
    let client = kit.join_as(name, ClassId(class), Role::GameMaster);
    kit.say(client, &format!("/setlevel {LEVEL}"));
    let mut build = Build::usual_for(ClassId(class));
    build.attributes[Attribute::Vitality as usize] = 4;
    let mut bot = Adventurer::new(client, build);
    bot.prepare(kit);
    let data = kit.world().data().clone();
    let id = kit.id(client);
    let mut dropping: Vec<_> = data
        .items
        .iter()
        .filter(|item| geared && (item.random_drop || item.slots == [Slot::WINGS]))
        .collect();
    dropping.sort_by_key(|item| std::cmp::Reverse(item.drop_level));
    for kind in dropping {
        let plain = data.items.fresh(kind.kind, if kind.is_gear() { 11 } else { 0 });
        let item = ItemView {
            skill: kind.skill.is_some() && kind.is_gear(),
            option: if kind.is_gear() { 4 } else { 0 },
            ..plain
        };
        if bot.can_learn(kit, item) || bot.improves(kit, item).is_some() {
            kit.act(|world| world.exchange(id, &[], &[item])).unwrap();
            bot.prepare(kit);
        }
    }
    if geared {
        kit.say(client, "/item 13 0");
        let from = (Storage::INVENTORY, kit.slots_of(client, ItemKind::new(13, 0))[0]);
        kit.send(client, ClientMessage::MoveItem { from, to: (Storage::INVENTORY, Slot::PET) });
        kit.say(client, "/move Devias 219 77");
        kit.talk_to(client, MonsterKind(257));
    }
    let arrows = if class == 8 { "/item 4 15 0 12" } else { "/item 14 3 0 36" };
    for command in ["/item 14 3 0 75", "/item 14 6 0 36", arrows, "/item 14 102", "/move Devias 228 220"] {
        kit.say(client, command);
    }
    bot
}

/// Plays until the run is won or everyone is out. Returns how many fragments lie on the ground.
fn storm(kit: &mut Kit, bots: &mut [Adventurer]) -> usize {
    let clients: Vec<_> = bots.iter().map(|bot| bot.client).collect();
    kit.form_party(&clients);
    for client in clients.iter() {
        _ = enter(kit, *client);
    }
    let zones = zones(kit, clients[0]);
    loop {
        let mut inside =
            bots.iter_mut().filter(|bot| kit.player(bot.client).session().is_some()).collect::<Vec<_>>();
        let fragments = inside.iter().map(|bot| lying(kit, bot.client, FIRST_FRAGMENT).len()).max();
        if fragments != Some(0) {
            return fragments.unwrap_or(0);
        }
        for bot in &mut inside {
            if !bot.prepare(kit) {
                continue;
            }
            let (map, tile) = kit.place(bot.client);
            let zone = zones.iter().find(|zone| zone.bounds.contains(tile)).unwrap();
            let gates = &kit.world().data().maps.get(map).unwrap().gates;
            let portal = gates.iter().find(|gate| Some(gate.id) == zone.portal).copied();
            if !bot.fight(kit, u8::MAX)
                && let Some(portal) = portal
                && !bot.walk_towards(kit, portal.area.centre(), 2)
            {
                kit.send(bot.client, ClientMessage::EnterGate(portal.id));
            }
        }
        kit.wait(Adventurer::TURN);
    }
}

#[test]
fn a_party_geared_for_its_level_wins_with_skills_and_potions() {
    let mut kit = kit();
    let mut party = [("Knight", 4), ("Wizard", 0), ("Elf", 8), ("Gladiator", 12), ("Lord", 16)]
        .map(|(name, class)| adventurer(&mut kit, name, class, true));
    let fragments = storm(&mut kit, &mut party);
    let deeds = party.map(|bot| bot.deeds);
    assert!(fragments > 0 && deeds.iter().all(|deeds| !deeds.skills_cast.is_empty()), "{deeds:?}");
    assert!(deeds.iter().map(|deeds| deeds.potions).sum::<u32>() > 10);
}

#[test]
fn a_lone_character_in_its_starting_gear_loses() {
    let mut kit = kit();
    let mut alone = [adventurer(&mut kit, "Knight", 4, false)];
    assert_eq!(storm(&mut kit, &mut alone), 0);
    assert!(alone[0].deeds.potions > 0, "it never fought");
}
