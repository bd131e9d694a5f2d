//! The options that change a fight in ways of their own.

use std::time::Duration;

use devias_world::monsters::{Figures, NewMonster};
use devias_world::stats::Stat;

use super::*;

const FIRE_BALL: u16 = 4;
const POISON: u16 = 1;
const TWISTING_SLASH: u16 = 41;

/// Puts something beside the client that has no defense and outlasts any test.
fn target(kit: &mut Kit, client: Client) -> ObjectId {
    let instance = kit.player(client).instance();
    let mut monster = NewMonster::new(GATE, Tile::new(HERE.x + 1, HERE.y), Direction::default());
    monster.figures = Some(Figures { level: 1, health: 1_000_000_000, ..Figures::default() });
    let id = kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
    kit.world().monster(id).unwrap().object()
}

/// Repeats an attack, and returns the blows that landed.
fn blows(kit: &mut Kit, client: Client, attack: &ClientMessage, times: usize) -> Vec<Hit> {
    let mut all = Vec::new();
    for _ in 0..times {
        for message in kit.request(client, attack.clone()) {
            match message {
                ServerMessage::Hit(hit) if hit.damage + hit.shield_damage > 0 => all.push(hit),
                _ => {}
            }
        }
        kit.wait(Duration::from_millis(400));
    }
    all
}

/// Returns the damage of the blows of this kind, which must all be alike.
#[track_caller]
fn damage_of(hits: &[Hit], kind: DamageKind) -> u32 {
    let of_kind = hits.iter().filter(|hit| hit.kind == kind);
    let mut damages: Vec<_> = of_kind.map(|hit| hit.damage + hit.shield_damage).collect();
    damages.dedup();
    assert_eq!(damages.len(), 1, "{damages:?}");
    damages[0]
}

fn range(kit: &Kit, client: Client) -> [u32; 2] {
    [Stat::MINIMUM_DAMAGE, Stat::MAXIMUM_DAMAGE].map(|stat| kit.player(client).sheet().whole(stat))
}

#[test]
fn critical_and_excellent_hits_get_their_bonuses() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", BLADE_KNIGHT);
    let blow = blow_at(target(&mut kit, ann));
    dress(&mut kit, ann, &["Flameberge spheres 32.5 31.5"]);
    let [_, most] = range(&kit, ann);
    assert_eq!(damage_of(&blows(&mut kit, ann, &blow, 80), DamageKind::Critical), most + 50);
    dress(&mut kit, ann, &["Flameberge spheres 30.5 29.5"]);
    assert_eq!(damage_of(&blows(&mut kit, ann, &blow, 80), DamageKind::Excellent), most * 12 / 10 + 40);
}

#[test]
fn the_rave_set_doubles_one_blow_in_ten_and_adds_to_two_handed_weapons() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", BLADE_KNIGHT);
    let blow = blow_at(target(&mut kit, ann));
    for (weapon, tenths) in [("Kris", 10), ("Giant Sword", 13)] {
        dress(
            &mut kit,
            ann,
            &["Plate Helm ancient", "Plate Armor ancient Rave", "Plate Pants ancient", weapon],
        );
        let [least, most] = range(&kit, ann).map(|damage| damage * tenths / 10);
        let hits = blows(&mut kit, ann, &blow, 300);
        let singles: Vec<_> = hits.iter().map(|hit| hit.damage / if hit.is_double { 2 } else { 1 }).collect();
        assert!(singles.iter().all(|damage| (least..=most).contains(damage)), "{least} {most} {singles:?}");
        assert!((15..=50).contains(&hits.iter().filter(|hit| hit.is_double).count()));
    }
}

#[test]
fn skill_damage_counts_for_every_skill_and_an_ancient_ring_for_its_element() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", GLADIATOR);
    let victim = target(&mut kit, ann);
    let mut critical = |items: &[&str], attack: ClientMessage| {
        dress(&mut kit, ann, items);
        let damage = damage_of(&blows(&mut kit, ann, &attack, 60), DamageKind::Critical);
        let factor = stat(&kit, ann, "skill_multiplier") * kit.player(ann).sheet().get(Stat::WIZARDRY_FACTOR);
        (f64::from(damage), factor)
    };
    let staff = "Deadly Staff spheres 32.5";
    let stronger = "Deadly Staff spheres 32.5 18.5";
    let ring = "Ring of Fire ancient 1 bonus 0";
    for (items, attack, points) in [
        (&[stronger][..], at(FIRE_BALL, victim), 60.0),
        (&[stronger], blow_at(victim), 0.0),
        (&[staff, ring], at(FIRE_BALL, victim), 5.0),
        (&[staff, ring], at(POISON, victim), 0.0),
    ] {
        let (plain, factor) = critical(&[staff], attack.clone());
        let gain = critical(items, attack).0 - plain;
        assert!((gain - points * factor).abs() <= 2.0, "{items:?}: {gain}, with the factor {factor}");
    }
}

#[test]
fn a_sphere_lowers_the_ag_that_a_skill_costs() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", BLADE_KNIGHT);
    let victim = target(&mut kit, ann);
    for (sword, cost) in [("Flameberge", 10), ("Flameberge spheres 5.1", 6)] {
        dress(&mut kit, ann, &[sword]);
        kit.wait_seconds(30);
        let before = vitals(&kit, ann).ability;
        kit.send(ann, around(TWISTING_SLASH, victim));
        assert_eq!(before - vitals(&kit, ann).ability, cost);
    }
}

#[test]
fn a_sphere_slows_the_wear() {
    let mut source = source();
    source.files.add_patch("seed-data/rules.toml", "[items]\nblows_per_weapon_wear = 4");
    let mut kit = Kit::new(source.load().unwrap());
    let ann = veteran(&mut kit, "Ann", GLADIATOR);
    let blow = blow_at(target(&mut kit, ann));
    for (staff, times, lost) in [("Deadly Staff", 52, 13), ("Deadly Staff spheres 20.1", 53, 10)] {
        dress(&mut kit, ann, &[staff]);
        assert_eq!(blows(&mut kit, ann, &blow, times).len(), times);
        let worn = kit.player(ann).belongings().get(Storage::INVENTORY, Slot::WEAPON).unwrap();
        assert_eq!(item(staff).durability - worn.state.durability, lost);
    }
}

/// Returns Ann, whose blows nearly always land, and Bob, whose life and shield last.
fn rivals(kit: &mut Kit) -> [Client; 2] {
    let [ann, bob] = ["Ann", "Bob"].map(|name| veteran(kit, name, BLADE_KNIGHT));
    for (client, line) in [(ann, "/set agi 30000"), (bob, "/set vit 60000"), (bob, "/set ene 60000")] {
        kit.say(client, line);
    }
    kit.say(bob, "/move Lorencia 140 125");
    kit.wait_until(|kit| vitals(kit, bob) == kit.player(bob).maximum());
    kit.say(bob, "/move Silent Map 100 100");
    [ann, bob]
}

#[test]
fn the_380_option_adds_damage_and_defense_only_between_players() {
    let mut kit = kit_of_masters();
    let [ann, bob] = rivals(&mut kit);
    let at_bob = blow_at(kit.player(bob).object());
    let at_monster = blow_at(target(&mut kit, ann));
    let mut criticals = |blade: &str, pants: &str| {
        dress(&mut kit, ann, &[blade, "Titan Gloves luck", "Titan Boots luck", "Titan Helm luck"]);
        dress(&mut kit, bob, &[pants]);
        [&at_bob, &at_monster].map(|blow| damage_of(&blows(&mut kit, ann, blow, 40), DamageKind::Critical))
    };
    let [on_bob, on_monster] = criticals("Bone Blade luck", "Dragon Knight Pants");
    assert_eq!(criticals("Bone Blade luck guardian", "Dragon Knight Pants"), [on_bob + 200, on_monster]);
    assert_eq!(criticals("Bone Blade luck", "Dragon Knight Pants guardian"), [on_bob - 100, on_monster]);
}

#[test]
fn harmony_moves_the_share_that_the_shield_takes() {
    let mut kit = kit_of_masters();
    let [ann, bob] = rivals(&mut kit);
    let blow = blow_at(kit.player(bob).object());
    for (weapon, armor, percent) in [
        ("Kris +13 harmony 9 level 13", "Leather Armor +13", 80),
        ("Kris +13", "Leather Armor +13 harmony 8", 95),
        ("Kris +13 harmony 9 level 13", "Leather Armor +13 harmony 8", 85),
    ] {
        dress(&mut kit, ann, &[weapon]);
        dress(&mut kit, bob, &[armor]);
        let hit = blows(&mut kit, ann, &blow, 5)[0];
        assert_eq!(hit.shield_damage, (hit.damage + hit.shield_damage) * percent / 100, "{weapon}, {armor}");
    }
    dress(&mut kit, ann, &["Kris +13 harmony 10"]);
    let hits = blows(&mut kit, ann, &blow, 200);
    assert!(vitals(&kit, bob).shield > 0);
    assert!((8..=35).contains(&hits.iter().filter(|hit| hit.shield_damage == 0).count()));
}

#[test]
fn the_380_option_of_an_armor_restores_the_shield_outside_towns() {
    let mut kit = kit_of_masters();
    let [ann, bob] = rivals(&mut kit);
    let blow = blow_at(kit.player(bob).object());
    for (armor, recovers) in [("Dragon Knight Armor", false), ("Dragon Knight Armor guardian", true)] {
        dress(&mut kit, bob, &[armor]);
        blows(&mut kit, ann, &blow, 3);
        let before = vitals(&kit, bob).shield;
        kit.wait_seconds(4);
        assert_eq!(vitals(&kit, bob).shield > before, recovers);
    }
}
