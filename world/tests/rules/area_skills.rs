//! How often and when area skills strike. The figures are those of OpenMU's area skill settings.

use std::time::Duration;

use devias_world::protocol::*;

use crate::*;

/// A caster with what all skills of its class need.
fn adept(kit: &mut Kit, class: ClassId) -> Client {
    let client = caster(kit, "Ann", class, 1000);
    kit.say(client, "/setlevel 400");
    // A Fairy Elf starts with a bow and arrows, and a Muse Elf with nothing.
    if class == ClassId(10) {
        wear(kit, client, fresh(kit, "Short Bow", 0), Slot::OFF_HAND);
        wear(kit, client, fresh(kit, "Arrow", 0), Slot::WEAPON);
    }
    if class == LORD {
        kit.say(client, "/set cmd 1000");
    }
    client
}

/// Spawns gates that no test can destroy, at these offsets from the caster.
fn targets(kit: &mut Kit, client: Client, places: &[(i8, i8)]) -> Vec<ObjectId> {
    use devias_world::monsters::{Figures, NewMonster};
    let instance = kit.player(client).instance();
    let spawn = |(dx, dy): &(i8, i8)| {
        let tile = Tile::new(HERE.x.wrapping_add_signed(*dx), HERE.y.wrapping_add_signed(*dy));
        let mut monster = NewMonster::new(GATE, tile, Direction::default());
        monster.figures = Some(Figures { level: 1, health: 1_000_000_000, ..Figures::default() });
        let id = kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
        kit.world().monster(id).unwrap().object()
    };
    places.iter().map(spawn).collect()
}

/// Casts a skill many times, and returns how often each of the targets was struck on average.
fn mean_hits(class: ClassId, skill: u16, places: &[(i8, i8)], casts: u32) -> Vec<f64> {
    let mut kit = kit_of_masters();
    let ann = adept(&mut kit, class);
    let targets = targets(&mut kit, ann, places);
    let mut struck = Vec::new();
    for round in 0..casts {
        // A new level refills mana and AG.
        kit.say(ann, &format!("/setlevel {}", 399 + round % 2));
        struck.extend(hits(&kit.request(ann, around(skill, ObjectId::NOBODY))));
        // That is longer than any skill's delay.
        kit.wait_seconds(11);
        struck.extend(hits(&kit.received(ann)));
    }
    let count = |target: &ObjectId| struck.iter().filter(|hit| hit.victim == *target).count();
    targets.iter().map(|target| count(target) as f64 / f64::from(casts)).collect()
}

#[test]
fn flame_twister_and_evil_spirit_strike_up_to_twice_and_less_often_further_out() {
    for (skill, per_tile, distances) in [(5, 0.5f64, &[0, 1][..]), (8, 0.7, &[1, 2, 4]), (9, 0.7, &[1, 3, 7])]
    {
        let places: Vec<_> = distances.iter().map(|distance| (*distance, 0)).collect();
        for (mean, distance) in mean_hits(WIZARD, skill, &places, 150).into_iter().zip(distances) {
            let expected = 2.0 * per_tile.powi((*distance).into());
            assert!((mean - expected).abs() < 0.18, "skill {skill} at {distance}: {mean} and not {expected}");
        }
    }
}

#[test]
fn flame_burns_where_it_is_aimed_at_once_and_again_after_half_a_second() {
    let mut kit = kit_of_masters();
    let ann = adept(&mut kit, WIZARD);
    let target = targets(&mut kit, ann, &[(6, 0)])[0];
    let casting = Casting::Area(Aim { at: Tile::new(106, 100), angle: 64 });
    assert_eq!(hits(&kit.request(ann, ClientMessage::Cast { skill: SkillId(5), target, casting })).len(), 1);
    let later = [499, 1, 3000].map(|millis| {
        kit.wait(Duration::from_millis(millis));
        hits(&kit.received(ann)).len()
    });
    assert_eq!(later, [0, 1, 0]);
}

#[test]
fn arrows_and_spikes_take_their_time_for_each_tile() {
    for (class, skill, millis_per_tile) in [(ELF, 24, 50), (ELF, 52, 50), (LORD, 65, 10)] {
        let mut kit = kit_of_masters();
        let ann = adept(&mut kit, class);
        let target = targets(&mut kit, ann, &[(6, 0)])[0];
        assert_eq!(hits(&kit.request(ann, around(skill, target))), []);
        let later = [6 * millis_per_tile - 1, 2, 3000].map(|millis| {
            kit.wait(Duration::from_millis(millis));
            hits(&kit.received(ann)).len()
        });
        assert_eq!(later, [0, 1, 0], "skill {skill}");
    }
}

#[test]
fn each_arrow_of_triple_shot_strikes_the_first_victim_in_its_lane() {
    assert_eq!(mean_hits(ELF, 24, &[(1, 0), (3, 0)], 1), [3.0, 0.0]);
    assert_eq!(mean_hits(ELF, 24, &[(3, 0), (5, 0), (5, 3), (5, -3)], 1), [1.0, 0.0, 1.0, 1.0]);
}

#[test]
fn crowds_are_struck_surely_up_to_one_number_and_by_even_odds_up_to_another() {
    let crowd: Vec<_> = (1..=3).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))).collect();
    let wide: Vec<_> = (-3..=3).flat_map(|dx| (-3..=3).map(move |dy| (dx, dy))).collect();
    for (class, skill, sure, most) in [(LORD, 62, 9, 15), (SUMMONER, 225, 4, 8), (SUMMONER, 230, 5, 12)] {
        let means = mean_hits(class, skill, &wide, 12);
        assert_eq!(means.iter().filter(|mean| **mean == 1.0).count(), sure, "skill {skill}");
        assert_eq!(means.iter().sum::<f64>().round(), f64::from(most), "skill {skill}");
    }
    let chaotic = mean_hits(LORD, 238, &crowd, 40);
    assert_eq!(chaotic.iter().filter(|mean| **mean == 1.0).count(), 7);
    assert!((chaotic.iter().sum::<f64>() - 8.0).abs() < 0.4, "{chaotic:?}");
}

#[test]
fn the_other_area_skills_strike_once_up_to_their_edge() {
    const SOUL_MASTER: ClassId = ClassId(2);
    const GLADIATOR: ClassId = ClassId(12);
    // The class, the skill, and how many tiles its circle or cone reaches.
    for (class, skill, edge) in [
        (WIZARD, 10, 2),
        (WIZARD, 12, 8),
        (WIZARD, 13, 1),
        (SOUL_MASTER, 38, 2),
        (SOUL_MASTER, 39, 1),
        (GLADIATOR, 55, 2),
        (GLADIATOR, 56, 6),
        (LORD, 78, 6),
        (SUMMONER, 223, 2),
        (SUMMONER, 224, 2),
        (ClassId(10), 235, 7),
        (GLADIATOR, 236, 4),
    ] {
        assert_eq!(mean_hits(class, skill, &[(edge, 0), (edge + 1, 0)], 1), [1.0, 0.0], "skill {skill}");
    }
}

#[test]
fn force_wave_strikes_all_in_line_with_its_target() {
    let mut kit = kit_of_masters();
    let ann = adept(&mut kit, LORD);
    let row = targets(&mut kit, ann, &[(0, 2), (0, 4), (0, 5), (3, 2)]);
    let struck: Vec<_> = hits(&kit.request(ann, at(66, row[0]))).iter().map(|hit| hit.victim).collect();
    assert_eq!(struck, row[..2]);
}

#[test]
fn a_hit_on_its_way_is_dropped_when_either_side_has_left() {
    let leavings: [fn(&mut Kit, Client, Client); 4] = [
        |kit, ann, _| drop(kit.say(ann, "/move Lorencia 140 120")),
        |kit, _, bob| drop(kit.say(bob, "/move Lorencia 140 120")),
        |kit, ann, _| kit.disconnect(ann),
        |kit, ann, bob| kit.form_party(&[ann, bob]),
    ];
    let stay: fn(&mut Kit, Client, Client) = |_, _, _| {};
    let were_struck = leavings.into_iter().chain([stay]).map(|leave| {
        let mut kit = kit_of_masters();
        let ann = adept(&mut kit, WIZARD);
        let bob = caster(&mut kit, "Bob", KNIGHT, 10);
        kit.send(ann, around(5, kit.player(bob).object()));
        leave(&mut kit, ann, bob);
        kit.received(bob);
        kit.wait_seconds(1);
        kit.received(bob).iter().any(|message| matches!(message, ServerMessage::Hit(_)))
    });
    assert_eq!(were_struck.collect::<Vec<_>>(), [false, false, false, false, true]);
}
