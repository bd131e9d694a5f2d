//! A whole game of the shipped length, by bots that have only what players of their level can have.

use devias::world::testkit::{Adventurer, Market};
use devias_illusion_temple::RANKING;

use super::*;

/// A knight that goes for the relic, strikes an enemy beside it, and waits as long as a client's bar runs.
struct Runner {
    bot: Adventurer,
    turns_waited: u32,
}

impl Runner {
    fn enter(kit: &mut Kit, mut bot: Adventurer) -> Runner {
        let client = bot.client;
        let id = kit.id(client);
        while kit.count(client, SCROLL) == 0 {
            kit.act(|world| world.exchange(id, &[(ItemKind::new(14, 3), 3)], &[])).unwrap();
            give(kit, client, SCROLL, 1);
        }
        bot.prepare(kit);
        kit.go_to_npc(client, MIRAGE);
        _ = enter(kit, client, 1);
        Runner { bot, turns_waited: 0 }
    }

    fn play(&mut self, kit: &mut Kit, enemy: Client) {
        let client = self.bot.client;
        let waited = std::mem::take(&mut self.turns_waited);
        if !self.bot.prepare(kit) {
            return;
        }
        let here = kit.place(client).1;
        let foe = kit.player(enemy);
        let foe_tile = foe.tile();
        if foe.can_act() && foe_tile.distance(here) <= 2 {
            let target = foe.object();
            return kit
                .send(client, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
        }
        let instance = kit.player(client).instance();
        let is_relic = |loot: &Loot| matches!(loot, Loot::Item(item) if item.kind == RELIC);
        let fallen = kit.world().loot_in(instance).find(|(_, loot)| is_relic(loot));
        let npc = if relic_slot(kit, client).is_some() {
            STORAGES[team(kit, client)]
        } else if has_statue(kit, client) {
            STATUE
        } else {
            if !self.bot.walk_towards(kit, fallen.map_or(foe_tile, |(tile, _)| tile), 1) {
                for relic in lying(kit, client, RELIC) {
                    kit.send(client, ClientMessage::PickUp(relic));
                }
            }
            return;
        };
        let goal = kit.nearest(client, npc).tile();
        if self.bot.walk_towards(kit, goal, 1) {
            return;
        }
        if Adventurer::TURN * waited >= std::time::Duration::from_secs(10) {
            kit.talk_to(client, npc);
        } else {
            self.turns_waited = waited + 1;
        }
    }
}

#[test]
fn a_knight_in_good_gear_beats_one_in_none() {
    let mut kit = opened(game());
    let market = Market::at(kit.world().data(), 250);
    let strong = market.well_equipped(&mut kit, "Strong", ClassId(4));
    let weak = market.ill_equipped(&mut kit, "Weak", ClassId(4));
    let mut runners = [strong, weak].map(|bot| Runner::enter(&mut kit, bot));
    let [strong, weak] = runners.each_ref().map(|runner| runner.bot.client);
    for _ in 0..2 {
        wait_for_next_phase(&mut kit, strong);
    }
    let session = kit.player(strong).session().unwrap();
    let account = kit.player(strong).character().account;
    while !kit.world().session(session).unwrap().has_paid(account) {
        for (runner, enemy) in runners.iter_mut().zip([weak, strong]) {
            runner.play(&mut kit, enemy);
        }
        kit.wait(Adventurer::TURN);
    }
    let points = [strong, weak].map(|it| kit.world().points(kit.id(it), RANKING));
    println!("points {points:?}, deaths {:?}", runners.each_ref().map(|runner| runner.bot.deeds.deaths));
    let (score, rows) = outcome(&kit.received(strong)).unwrap();
    let winners: Vec<_> = rows.iter().filter(|row| row.team.wins(score)).map(|row| row.name).collect();
    assert_eq!(winners, [strong.name], "{score:?}");
    assert!(runners[1].bot.deeds.deaths > 0);
}
