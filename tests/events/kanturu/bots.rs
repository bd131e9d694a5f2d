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
    let began = kit.world().now();
    let mut stage = Stage::Entry(0);
    loop {
        let heard: Vec<_> = bots.iter().flat_map(|bot| news(&kit.received(bot.client))).collect();
        let inside = bots.iter().filter(|bot| kit.place(bot.client).0 == TOWER).count();
        for news in heard {
            match news {
                Kanturu::Outcome { won } => return won,
                Kanturu::Stage(next) if next != stage => {
                    stage = next;
                    let potions: u32 = bots.iter().map(|bot| bot.deeds.potions).sum();
                    println!(
                        "{:?}: {stage:?}, {inside} inside, {potions} potions drunk",
                        kit.world().now() - began
                    );
                }
                _ => {}
            }
        }
        if inside == 0 {
            return false;
        }
        if foes(kit) == 0 {
            kit.wait_seconds(1);
            continue;
        }
        for bot in bots.iter_mut() {
            if kit.place(bot.client).0 == TOWER && bot.prepare(kit) {
                bot.fight(kit, u8::MAX);
            }
        }
        kit.wait(Adventurer::TURN);
    }
}

/// They have no master levels and no excellent items, and nobody who falls comes back.
#[test]
fn fifteen_players_of_level_400_with_honest_gear_win() {
    let mut kit = Kit::at(game(), "2027-01-04T20:30", "Europe/Berlin", 0);
    let market = Market::at(kit.world().data(), 400);
    let mut bots = Vec::new();
    for (number, class) in [4, 8, 0, 12, 16].repeat(3).into_iter().enumerate() {
        bots.push(market.well_equipped(&mut kit, &format!("Bot{number}"), ClassId(class)));
    }
    assert!(storm(&mut kit, &mut bots));
}

#[test]
fn a_lone_player_without_gear_loses() {
    let mut kit = kit();
    let market = Market::at(kit.world().data(), 400);
    let bot = market.ill_equipped(&mut kit, "Ann", ClassId(4));
    assert!(!storm(&mut kit, &mut [bot]));
}
