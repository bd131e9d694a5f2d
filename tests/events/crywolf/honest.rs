//! The whole battle with the shipped figures and times, played by bots that have only what a player can have.

use devias::world::testkit::{Adventurer, Market};

use super::decoys::Decoy;
use super::*;

/// Where the knights wait for Balgass. No group and no shot comes there.
const RESERVE: Tile = Tile::new(116, 5);
/// Near where Balgass appears.
const AMBUSH: Tile = Tile::new(106, 74);
/// The turn at which the knights set out, half a minute before he is due.
const MARCH_OUT: u32 = 1450;

/// Plays a battle until it is decided. Returns who holds the fortress then, and what was announced.
fn defend(level: u16, decoys: &[(u8, Tile, u32)], knights: usize) -> (Occupation, String) {
    let mut kit = ready(game());
    let market = Market::at(&game().data, level);
    let mut elves = Vec::new();
    for altar in [0, 4] {
        elves.push((market.well_equipped(&mut kit, &format!("Elf{altar}"), ELF), altar));
    }
    let mut lures = Vec::new();
    for (number, plan) in decoys.iter().enumerate() {
        let bot = market.well_equipped(&mut kit, &format!("Decoy{number}"), ClassId(4));
        lures.push(Decoy::new(&mut kit, bot, *plan));
    }
    let mut fighters = Vec::new();
    for number in 0..knights {
        let bot = market.well_equipped(&mut kit, &format!("Knight{number}"), ClassId(4));
        go(&mut kit, bot.client, RESERVE);
        fighters.push(bot);
    }
    let herald = knight(&mut kit, "Herald");
    kit.wait_seconds(139);
    for (elf, altar) in &elves {
        go(&mut kit, elf.client, ALTARS[*altar]);
        assert!(is_accepted(&ask(&mut kit, elf.client, *altar)));
    }

    let mut log = String::new();
    for turn in 0..2400 {
        let world = kit.world();
        let army = world.monsters_in(world.standing_instance(MAP).unwrap());
        let leaders = army.filter(|(_, it)| it.kind() == DARK_ELF);
        let dark_elves: Vec<_> = leaders.map(|(id, it)| (it.tile(), world.target_of(id))).collect();
        let balgass = all(&kit, BALGASS).pop();
        for decoy in &mut lures {
            decoy.play(&mut kit, turn, &dark_elves);
        }
        for (elf, _) in elves.iter_mut().filter(|_| turn % 2 == 0) {
            elf.prepare(&mut kit);
        }
        for bot in fighters.iter_mut().filter(|_| turn >= MARCH_OUT) {
            if bot.prepare(&mut kit) && !bot.walk_towards(&mut kit, balgass.unwrap_or(AMBUSH), 1) {
                bot.fight(&mut kit, 1);
            }
        }
        kit.wait(Adventurer::TURN);
        let heard = kit.received(herald);
        log.extend(notices(&heard).lines().map(|line| format!("{} s: {line}\n", turn * 2 / 5)));
        if turn % 100 == 0 {
            let places = dark_elves.iter().map(|(at, target)| (at.x, at.y, u8::from(target.is_some())));
            let life = kit.monsters(herald).find(|it| it.kind() == BALGASS).map(|it| it.health());
            log +=
                &format!("{} s: Balgass {life:?}, Dark Elves {:?}\n", turn * 2 / 5, Vec::from_iter(places));
        }
        if let Some((holder, _)) =
            states(&heard).into_iter().find(|(_, phase)| *phase == CrywolfPhase::Result)
        {
            return (holder, log);
        }
    }
    panic!("the battle has not ended:\n{log}")
}

#[test]
fn two_elves_nine_decoys_and_fourteen_knights_of_level_400_win() {
    let (holder, log) = defend(400, &Decoy::PLANS, 14);
    assert_eq!(holder, Occupation::Peace, "{log}");
}

#[test]
fn two_elves_alone_are_overrun_when_the_army_turns_on_the_statue() {
    let (holder, log) = defend(400, &[], 0);
    assert_eq!(holder, Occupation::Occupied);
    assert!(log.contains("turns on the statue") && log.contains("No elf holds an altar"), "{log}");
}
