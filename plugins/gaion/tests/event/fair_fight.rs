//! The fortress as it is balanced, with no game master's help once inside.

use std::fmt::Display;
use std::time::Duration;

use devias_world::testkit::{Adventurer, Market};

use crate::*;

const WIZARD: ClassId = ClassId(0);
const KNIGHT: ClassId = ClassId(4);
const ELF: ClassId = ClassId(8);
const GLADIATOR: ClassId = ClassId(12);
const LORD: ClassId = ClassId(16);

const LEVELS: [u16; 3] = [150, 300, 400];
const MONDAY: u8 = 1;
const SUNDAY: u8 = 7;
const STANDBY: Duration = Duration::from_secs(60);

/// How a run went.
struct Report {
    is_won: bool,
    /// The furthest zone, from 1.
    zone: usize,
    survivors: usize,
    /// From the first standby to the end.
    time: Duration,
    potions: u32,
    /// How many of the bots cast a skill.
    casters: usize,
}

impl Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Report { zone, survivors, potions, .. } = self;
        let outcome = if self.is_won { "won" } else { "lost" };
        let minutes = self.time.as_secs_f64() / 60.0;
        write!(f, "{outcome} in zone {zone} after {minutes:.1} min, {survivors} left, {potions} potions")
    }
}

fn kit_on(day: u8, seed: u8) -> Kit {
    Kit::at(game(), &format!("2027-01-{:02}T20:00", 3 + day), "Europe/Berlin", seed)
}

fn party_run(market: &Market, day: u8, seed: u8) -> Report {
    let mut kit = kit_on(day, seed);
    // Gladiators and lords need another character of level 220 or 250.
    let [fourth, fifth] = if market.level < 250 { [KNIGHT, WIZARD] } else { [GLADIATOR, LORD] };
    let mut party = [("Ann", KNIGHT), ("Bob", WIZARD), ("Cat", ELF), ("Dan", fourth), ("Eve", fifth)]
        .map(|(name, class)| market.well_equipped(&mut kit, name, class));
    storm(&mut kit, &mut party, day)
}

fn lone_run(market: &Market, day: u8, seed: u8) -> Report {
    let mut kit = kit_on(day, seed);
    let mut alone = [market.ill_equipped(&mut kit, "Ann", KNIGHT)];
    storm(&mut kit, &mut alone, day)
}

/// Plays until the run is won or everyone is out.
fn storm(kit: &mut Kit, bots: &mut [Adventurer], day: u8) -> Report {
    let clients: Vec<_> = bots.iter().map(|bot| bot.client).collect();
    for client in &clients {
        give(kit, *client, if day == SUNDAY { SECROMICON } else { ORDER }, 1);
        kit.say(*client, "/move Devias 228 220");
    }
    kit.form_party(&clients);
    for client in &clients {
        enter(kit, *client);
    }
    let session = kit.player(clients[0]).session().unwrap();
    assert_eq!(kit.world().members(session).len(), clients.len());
    let zones = zones(kit, clients[0]);
    let began = kit.world().now();
    let mut furthest = 0;
    let mut fight_begins = began + STANDBY;
    let mut is_won = false;
    while !is_won && kit.world().session(session).is_some() {
        for bot in bots.iter_mut() {
            if kit.player(bot.client).session().is_some() && bot.prepare(kit) {
                let tile = kit.place(bot.client).1;
                let zone = zones.iter().position(|zone| zone.bounds.contains(tile)).unwrap();
                let now = kit.world().now();
                if zone > furthest {
                    furthest = zone;
                    fight_begins = now + STANDBY;
                }
                // Searching for a way past a gate that cannot be broken yet would take most of the test's time.
                if zone < furthest || now >= fight_begins {
                    fight_or_go_on(kit, bot, &zones[zone]);
                }
            }
        }
        kit.wait(Adventurer::TURN);
        is_won = bots.iter().any(|bot| bot.deeds.fortresses > 0);
    }
    Report {
        is_won,
        zone: furthest + 1,
        survivors: kit.world().members(session).len(),
        time: kit.world().now() - began,
        potions: bots.iter().map(|bot| bot.deeds.potions).sum(),
        casters: bots.iter().filter(|bot| !bot.deeds.skills_cast.is_empty()).count(),
    }
}

fn fight_or_go_on(kit: &mut Kit, bot: &mut Adventurer, zone: &Zone) {
    let gates = &kit.world().data().maps.get(kit.place(bot.client).0).unwrap().gates;
    let portal = gates.iter().find(|gate| Some(gate.id) == zone.portal).copied();
    if !bot.fight(kit, u8::MAX)
        && let Some(portal) = portal
        && !bot.walk_towards(kit, portal.area.centre(), 2)
    {
        kit.send(bot.client, ClientMessage::EnterGate(portal.id));
    }
}

#[track_caller]
fn assert_party_wins(level: u16, day: u8) {
    let report = party_run(&Market::at(&game().data, level), day, 0);
    assert!(report.is_won && report.casters == 5 && report.potions > 10, "{report}");
}

#[test]
fn a_party_of_level_150_wins_on_monday() {
    assert_party_wins(150, MONDAY);
}

#[test]
fn a_party_of_level_400_wins_on_sunday() {
    assert_party_wins(400, SUNDAY);
}

#[test]
fn one_ill_equipped_player_loses_at_each_level() {
    for level in LEVELS {
        let report = lone_run(&Market::at(&game().data, level), MONDAY, 0);
        assert!(!report.is_won && report.potions > 0, "level {level}: {report}");
    }
}

/// Returns the numbers in an environment variable, or else the usual ones.
fn chosen<T: std::str::FromStr<Err: std::fmt::Debug> + Clone>(variable: &str, usual: &[T]) -> Vec<T> {
    let Ok(list) = std::env::var(variable) else { return usual.to_vec() };
    list.split(',').map(|number| number.trim().parse().expect(variable)).collect()
}

/// `LEVELS`, `DAYS` and `SEEDS` choose other cases, as in `DAYS=1,7`. The data is read when it runs.
#[test]
#[ignore = "plays 42 runs"]
fn every_day_at_every_level() {
    let mut upsets = 0;
    for level in chosen("LEVELS", &LEVELS) {
        let market = Market::at(&game().data, level);
        for day in chosen("DAYS", &Vec::from_iter(MONDAY..=SUNDAY)) {
            for seed in chosen("SEEDS", &[0]) {
                let party = party_run(&market, day, seed);
                let alone = lone_run(&market, day, seed);
                println!("level {level}, day {day}, seed {seed}: the party {party}; one alone {alone}");
                upsets += u32::from(!party.is_won) + u32::from(alone.is_won);
            }
        }
    }
    assert_eq!(upsets, 0);
}

#[test]
fn jewels_that_drop_raise_gear_as_far_as_the_bots_have_it() {
    const BLESS: ItemKind = ItemKind::new(14, 13);
    const SOUL: ItemKind = ItemKind::new(14, 14);
    const LIFE: ItemKind = ItemKind::new(14, 16);
    const SWORD: ItemKind = ItemKind::new(0, 5);
    let mut kit = kit();
    let data = kit.world().data().clone();
    let market = Market::at(&data, 150);
    let ann = kit.join("Ann");
    assert!(market.supply(&mut kit, ann, data.items.fresh(SWORD, 0)));
    let target = kit.slots_of(ann, SWORD)[0];
    for _ in 0..1000 {
        let sword = kit.player(ann).belongings().get(Storage::INVENTORY, target).unwrap().state;
        let jewel = match (sword.level, sword.option) {
            (Market::GEAR_LEVEL, Market::FULL_OPTION) => return,
            (Market::GEAR_LEVEL, _) => LIFE,
            (6.., _) => SOUL,
            _ => BLESS,
        };
        assert!(market.supply(&mut kit, ann, data.items.fresh(jewel, 0)));
        let slot = kit.slots_of(ann, jewel)[0];
        kit.send(ann, ClientMessage::UseItem { slot, target, removes: false });
    }
    panic!("a thousand jewels were not enough");
}
