//! Every stat that the data gives has its effect.

use std::collections::BTreeSet;

use devias_world::protocol::*;
use devias_world::stats::Stat;

use crate::*;

const MUSE_ELF: ClassId = ClassId(10);

fn warnings(edits: &[(&str, &str, &str)]) -> Vec<String> {
    edited(edits)
        .load()
        .unwrap()
        .data
        .warnings
        .iter()
        .map(|it| format!("{}: {}", it.file, it.problem))
        .collect()
}

#[test]
fn the_shipped_data_gives_no_stat_without_an_effect() {
    assert_eq!(warnings(&[]), [""; 0]);
}

fn source_under(folder: &Path) -> String {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| match path.file_name().unwrap().to_str().unwrap() {
        "stats" | "testkit" => String::new(),
        _ if path.is_dir() => source_under(&path),
        _ => std::fs::read_to_string(path).unwrap(),
    };
    entries.map(read).collect()
}

/// The check of the data takes this for granted.
#[test]
fn the_rules_use_every_built_in_stat() {
    let names = std::fs::read_to_string(checkout().join("world/src/data/stats/names.rs")).unwrap();
    // The Moonstone Pendant's is for the plugin of the event that asks for it.
    let rules: String =
        ["world/src", "plugins/kanturu/src"].map(|it| source_under(&checkout().join(it))).concat();
    let word =
        |text: &str| text.split(|c: char| !c.is_ascii_uppercase() && c != '_').next().unwrap().to_owned();
    let mut used: BTreeSet<_> = rules.split("Stat::").map(word).collect();
    for list in ["BASE_ATTRIBUTES", "ATTRIBUTES", "RESISTANCES", "ELEMENT_DAMAGES", "RISES"] {
        assert!(used.contains(list));
        let members = names.split_once(&format!("const {list}:")).unwrap().1.split_once("];").unwrap().0;
        used.extend(members.split("Stat::").map(word));
    }
    let declared: Vec<_> =
        names.lines().filter_map(|line| Some(line.trim().split_once(" = \"")?.0)).collect();
    assert!(declared.len() > 90);
    assert_eq!(declared.into_iter().filter(|name| !used.contains(*name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_owner_is_told_of_a_stat_without_an_effect() {
    const ITEMS: &str = "seed-data/item-stats.csv";
    const CLASSES: &str = "seed-data/class-stats.csv";
    let spear = (ITEMS, "per_level\n", "per_level\nSpear,is_spear_equipped,add,1,\n");
    let idle_spear = [format!("{ITEMS}: giving is_spear_equipped (line 2) has no effect")];
    assert_eq!(warnings(&[spear]), idle_spear);
    assert_eq!(
        warnings(&[spear, (CLASSES, "classes\n", "classes\nattack_speed,add,is_spear_equipped * 5,all\n")]),
        [""; 0]
    );
    assert_eq!(warnings(&[spear, ("seed-data/skills.csv", "is_mounted", "is_spear_equipped")]).len(), 1);
    let times_nothing = "classes\nattack_speed,add,is_spear_equipped * weapon_mastery_attack_speed,all\n";
    assert_eq!(warnings(&[spear, (CLASSES, "classes\n", times_nothing)]), idle_spear);
    assert_eq!(
        warnings(&[(ITEMS, "per_level\n", "per_level\nSpear,movement_speed_factor,mul,2,\n")]),
        [format!("{ITEMS}: giving movement_speed_factor (line 2) has no effect")]
    );
    assert_eq!(
        warnings(&[(
            "seed-data/buff-stats.csv",
            "only_on\n",
            "only_on\nIce,attack_speed,add,-5,,,monsters\n"
        )]),
        ["seed-data/buff-stats.csv: giving attack_speed (line 2) has no effect"]
    );
    assert_eq!(
        warnings(&[("maps/07-atlans.toml", "underwater", "needs = 'is_spear_equipped'\nunderwater")]),
        ["seed-data/stats.csv: a skill, buff or map reads is_spear_equipped, which nothing gives"]
    );
}

fn archer(kit: &mut Kit, bow: &str, ammunition: ItemView, slots: [Slot; 2]) -> Client {
    let ann = caster(kit, "Ann", MUSE_ELF, 500);
    for command in ["/setlevel 400", "/set str 2000", "/set agi 2000"] {
        kit.say(ann, command);
    }
    wear(kit, ann, fresh(kit, bow, 0), slots[0]);
    wear(kit, ann, ammunition, slots[1]);
    ann
}

#[test]
fn penetration_costs_more_under_infinity_arrow_by_the_level_of_the_arrows() {
    for (level, expected) in [(0, [7, 12, 20]), (1, [7, 14, 20]), (2, [7, 17, 20])] {
        let mut kit = kit_of_masters();
        let arrows = fresh(&kit, "Arrow", level);
        let ann = archer(&mut kit, "Short Bow", arrows, [Slot::OFF_HAND, Slot::WEAPON]);
        let me = kit.player(ann).object();
        let gate = dummy(&mut kit, ann, GATE, (3, 0));
        let mut cost = |request| {
            let before = vitals(&kit, ann).mana;
            kit.send(ann, request);
            before - vitals(&kit, ann).mana
        };
        let plain = cost(around(52, gate));
        cost(at(77, me));
        assert_eq!([plain, cost(around(52, gate)), cost(at(26, me))], expected);
    }
}

#[test]
fn the_best_bows_shoot_a_fourth_arrow() {
    for (bow, arrows_shot) in [("Short Bow", 3), ("Albatross Bow", 4)] {
        let mut kit = kit_of_masters();
        let arrows = fresh(&kit, "Arrow", 0);
        let ann = archer(&mut kit, bow, arrows, [Slot::OFF_HAND, Slot::WEAPON]);
        let near = dummy(&mut kit, ann, GATE, (1, 0));
        kit.send(ann, around(24, near));
        kit.wait_seconds(1);
        assert_eq!(hits(&kit.received(ann)).len(), arrows_shot, "{bow}");
    }
}

#[test]
fn the_raven_has_its_own_chance_of_a_critical_hit() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", LORD, 100);
    kit.say(ann, "/set cmd 500");
    kit.send(ann, ClientMessage::Drop { slot: Slot::OFF_HAND, at: HERE });
    let raven = fresh(&kit, "Dark Raven", 0);
    wear(&mut kit, ann, raven, Slot::OFF_HAND);
    let target = brute(&mut kit, ann, GATE, 0);
    kit.send(ann, ClientMessage::OrderRaven { order: RavenOrder::AttackTarget, target });
    kit.wait_seconds(360);
    let struck = hits(&kit.received(ann));
    let critical = struck.iter().filter(|hit| hit.kind == DamageKind::Critical).count();
    assert!(struck.len() > 250 && (22..38).contains(&(100 * critical / struck.len())), "{critical}");
}

#[test]
fn under_water_the_gloves_set_the_speed_and_not_the_boots() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    kit.say(ann, "/set str 1000");
    let gloves = fresh(&kit, "Leather Gloves", 5);
    wear(&mut kit, ann, gloves, Slot::ARMOR[3]);
    let speeds = ["Atlans 20 20", "Lorencia 130 130"].map(|place| {
        kit.say(ann, &format!("/move {place}"));
        kit.player(ann).sheet().whole(Stat::MOVEMENT_SPEED)
    });
    assert_eq!(speeds, [15, 0]);
}

#[test]
fn a_ring_of_fire_resists_the_ailments_of_fire() {
    let inflicts = [("seed-data/buffs.csv", "Ice,56,cold,10,,,,ice", "Ice,56,cold,1,,,,fire")];
    let times_afflicted = |ring: Option<&str>| {
        let mut kit = Kit::new(edited(&inflicts).load().unwrap());
        let ann = caster(&mut kit, "Ann", KNIGHT, 10);
        if let Some(ring) = ring {
            let ring = fresh(&kit, ring, 4);
            wear(&mut kit, ann, ring, Slot(10));
        }
        // An Ice Monster.
        brute(&mut kit, ann, MonsterKind(22), 20);
        kit.wait_seconds(300);
        kit.received(ann).iter().filter(|it| matches!(it, ServerMessage::Buff { on: true, .. })).count()
    };
    let bare = times_afflicted(None);
    let ringed = times_afflicted(Some("Ring of Fire"));
    assert!(bare > 100 && (bare / 12..bare / 3).contains(&ringed), "{bare} {ringed}");
}
