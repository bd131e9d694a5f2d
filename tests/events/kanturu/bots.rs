//! Kanturu, played by ordinary requests with the gear that a player can have.

use devias::world::testkit::{Adventurer, Market};

use super::*;

const POTION: ItemKind = ItemKind::new(14, 3);

fn bring_to_gateway(kit: &mut Kit, bot: &Adventurer) {
    let client = bot.client;
    let id = kit.id(client);
    kit.send(client, ClientMessage::Drop { slot: RING, at: kit.place(client).1 });
    let mut gear = vec![(PENDANT, RING)];
    if kit.player(client).belongings().get(Storage::INVENTORY, Slot::WINGS).is_none() {
        gear.push((DINORANT, Slot::PET));
    }
    for (kind, slot) in gear {
        let item = kit.world().data().items.fresh(kind, 0);
        while kit.act(|world| world.exchange(id, &[], &[item])).is_err() {
            kit.act(|world| world.exchange(id, &[(POTION, 3)], &[])).unwrap();
        }
        let from = *kit.slots_of(client, kind).last().unwrap();
        move_item(kit, client, from, slot);
    }
    kit.go_to_npc(client, GATEWAY);
}

/// Plays until the battle is decided. Returns whether it is won.
fn storm(kit: &mut Kit, bots: &mut [Adventurer]) -> bool {
    for bot in bots.iter() {
        bring_to_gateway(kit, bot);
    }
    for party in bots.chunks(5).filter(|party| party.len() > 1) {
        kit.form_party(&Vec::from_iter(party.iter().map(|bot| bot.client)));
    }
    for bot in bots.iter() {
        let told = notices(&enter(kit, bot.client));
        assert_eq!(kit.place(bot.client).0, TOWER, "{told}");
    }
    let definition = kit.world().data().games_called("kanturu").unwrap()[0].clone();
    let began = kit.world().now();
    let mut last_status = String::new();
    loop {
        let status = kit.world().data().texts.render(&kit.world().status_of(&definition).unwrap());
        if status != last_status && !status.contains("Gateway") {
            let inside = bots.iter().filter(|bot| kit.place(bot.client).0 == TOWER).count();
            let potions: u32 = bots.iter().map(|bot| bot.deeds.potions).sum();
            println!("{:?}: {status}; {inside} inside, {potions} potions drunk", kit.world().now() - began);
        }
        if status.starts_with("The battle is") {
            return status.ends_with("won");
        }
        last_status = status;
        for bot in bots.iter_mut() {
            if kit.place(bot.client).0 == TOWER && bot.prepare(kit) {
                bot.fight(kit, u8::MAX);
            }
            kit.received(bot.client);
        }
        kit.wait(Adventurer::TURN);
    }
}

#[test]
fn two_parties_of_level_400_with_honest_gear_win() {
    let mut kit = kit();
    let market = Market::at(kit.world().data(), 400);
    let classes = [4, 8, 0, 12, 16].into_iter().cycle().take(10);
    let outfit = |(number, class): (usize, u8)| {
        market.well_equipped(&mut kit, &format!("Bot{number}"), ClassId(class))
    };
    let mut bots: Vec<_> = classes.enumerate().map(outfit).collect();
    assert!(storm(&mut kit, &mut bots));
}

#[test]
fn a_lone_player_without_gear_loses() {
    let mut kit = kit();
    let market = Market::at(kit.world().data(), 400);
    let bot = market.ill_equipped(&mut kit, "Ann", ClassId(4));
    assert!(!storm(&mut kit, &mut [bot]));
}
