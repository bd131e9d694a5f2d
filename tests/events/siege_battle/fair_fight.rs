//! Bots with no more than players of their level can have, against the shipped statues and towers.

use devias::world::testkit::{Adventurer, Market};

use super::*;

const LEVEL: u16 = 350;

/// Lets five knights attack a castle that these knights in good gear defend. Returns whether the attackers own it afterwards.
fn assault(game: Game, is_well_equipped: bool, defenders: &[&str], minutes: u64) -> bool {
    let mut kit = Kit::at(game, SATURDAY_EVENING, "UTC", 1);
    let market = Market::at(kit.world().data(), LEVEL);
    let outfit = if is_well_equipped { Market::well_equipped } else { Market::ill_equipped };
    let mut bots =
        ["Wolf", "Wim", "Wen", "Wes", "Wyn"].map(|name| outfit(&market, &mut kit, name, ClassId(4)));
    let guild = kit.form_guild("Wolves", &bots.each_ref().map(|bot| bot.client));
    let referee = kit.join("Referee");
    kit.say(referee, "/siege enlist Wolves");
    let mut lions: Vec<_> =
        defenders.iter().map(|name| market.well_equipped(&mut kit, name, ClassId(4))).collect();
    let lion_clients: Vec<_> = lions.iter().map(|lion| lion.client).collect();
    let wolf_clients = bots.each_ref().map(|bot| bot.client);
    if !lions.is_empty() {
        kit.form_guild("Lions", &lion_clients);
        kit.say(referee, "/siege owner Lions");
    }
    kit.wait_until(|kit| Round::of(kit.world()).phase == Phase::Battle);
    kit.say(referee, &format!("/siege time {minutes}"));
    let valley = kit.world().standing_instance(VALLEY).unwrap();
    for bot in bots.iter().chain(&lions) {
        let id = kit.id(bot.client);
        kit.act(|world| world.teleport(id, valley, FIELD, Direction::default()));
    }
    let mut turns = 0;
    while time_left(&kit).is_some() && side(&kit, bots[0].client) != Some(1) {
        for (number, bot) in bots.iter_mut().enumerate() {
            if bot.prepare(&mut kit) && !fight_players(&mut kit, bot, &lion_clients, 1) {
                play_turn(&mut kit, bot, number);
            }
        }
        for lion in &mut lions {
            if lion.prepare(&mut kit) {
                fight_players(&mut kit, lion, &wolf_clients, u8::MAX);
            }
        }
        kit.wait(Adventurer::TURN);
        turns += 1;
    }
    let deaths: u32 = bots.iter().map(|bot| bot.deeds.deaths).sum();
    println!("{:?} of battle, {deaths} deaths", Adventurer::TURN * turns);
    kit.say(referee, "/siege time 0");
    kit.wait_seconds(2);
    for lion in lion_clients {
        assert!(score(&kit, lion, RANKING) >= Some(100), "each defender is ranked as a winner");
    }
    Reign::of(kit.world()).owner == Some(guild)
}

/// Strikes the nearest of the enemies within this many tiles, or walks towards it. Returns false if there is none.
fn fight_players(kit: &mut Kit, bot: &mut Adventurer, enemies: &[Client], within: u8) -> bool {
    let here = kit.player(bot.client).tile();
    let living = enemies.iter().map(|enemy| kit.player(*enemy)).filter(|enemy| enemy.can_act());
    let near =
        living.map(|enemy| (enemy.tile(), enemy.object())).filter(|(tile, _)| tile.distance(here) <= within);
    let Some((tile, target)) = near.min_by_key(|(tile, _)| tile.distance(here)) else { return false };
    if !bot.walk_towards(kit, tile, 1) {
        kit.send(bot.client, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
    }
    true
}

/// Goes for the three gates of one way and the four statues, then through the door, and then to its post.
fn play_turn(kit: &mut Kit, bot: &mut Adventurer, number: usize) {
    let mut targets = on_map(kit, STATUE);
    targets.extend(on_map(kit, GATE).into_iter().filter(|gate| [81, 93].contains(&gate.tile().x)));
    if let Some(target) = targets.iter().map(|target| target.tile()).min_by_key(|tile| (tile.y, tile.x)) {
        if !bot.walk_towards(kit, target, 1) {
            bot.fight(kit, 1);
        }
    } else if !is_in(kit, bot.client, [151, 181, 199, 229]) {
        if !bot.walk_towards(kit, Tile::new(94, 242), 1) {
            kit.send(bot.client, ClientMessage::EnterGate(GateId(96)));
        }
    } else if let Some((npc, post)) = [(CROWN, AT_CROWN), SWITCHES[0], SWITCHES[1]].get(number)
        && !bot.walk_towards(kit, *post, 0)
    {
        kit.talk_to(bot.client, *npc);
    }
}

#[test]
fn five_knights_in_good_gear_take_the_castle() {
    assert!(assault(game(), true, &[], 120));
}

#[test]
fn five_knights_without_gear_do_not() {
    assert!(!assault(game(), false, &[], 15));
}

#[test]
fn six_knights_hold_a_castle_that_would_fall_without_them() {
    // A tenth of the life keeps both battles short.
    let upgrades = "seed-data/castle-siege/upgrades.csv";
    let weak = source(&[
        (upgrades, "gate,life,0,1900000", "gate,life,0,190000"),
        (upgrades, "statue,life,0,1500000", "statue,life,0,150000"),
    ]);
    let weak = weak.load().unwrap();
    assert!(assault(weak.clone(), true, &[], 6));
    assert!(!assault(weak, true, &["Leo", "Lia", "Lou", "Lex", "Liv", "Lyn"], 6));
}
