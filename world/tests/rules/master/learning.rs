//! Spending points in the tree, and what the client is told.

use devias_world::stats::Stat;

use super::probes::Lab;
use super::*;

fn skill_list(messages: &[ServerMessage]) -> Vec<u16> {
    let list = messages.iter().rev().find_map(|message| match message {
        ServerMessage::Skills(skills) => Some(skills.iter().map(|skill| skill.0).collect()),
        _ => None,
    });
    list.expect("a list of skills")
}

#[test]
fn every_level_of_every_skill_shows_the_figure_of_its_curve() {
    let mut places = 0;
    for class in THIRD_CLASSES {
        let Lab { mut kit, ann, .. } = Lab::new(class);
        let id = kit.id(ann);
        for sample in samples::tree_of(class) {
            kit.act(|world| world.unlearn_master_tree(id)).unwrap();
            open(&mut kit, ann, &sample);
            let mut left = mastery(&kit, ann).points + 1 - u16::from(sample.first_points);
            for level in sample.first_points..=sample.max_level {
                left -= 1;
                let replies = add_point(&mut kit, ann, sample.skill);
                let ServerMessage::Master(Master::Learnt { skill, view, points }) = replies[0] else {
                    panic!("{sample:?}: {replies:?}")
                };
                assert_eq!(
                    (skill.0, view.place, view.level, points),
                    (sample.skill, sample.place, level, left)
                );
                for (shown, expected) in
                    [(view.value, sample.shown(level)), (view.next_value, sample.shown(level + 1))]
                {
                    assert!(
                        (f64::from(shown) / expected - 1.0).abs() < 1e-5,
                        "{sample:?} at {level}: {shown}"
                    );
                }
                let list = skill_list(&replies);
                assert_eq!(list.contains(&sample.skill), sample.replaces.is_some(), "{sample:?}");
                assert!(sample.replaces.is_none_or(|replaced| !list.contains(&replaced)), "{sample:?}");
            }
            assert_told(&add_point(&mut kit, ann, sample.skill), "at its highest level");
            places += 1;
        }
    }
    // So many places has the client's table.
    assert_eq!(places, 293);
}

#[test]
fn a_skill_outside_the_classs_tree_is_refused_with_a_message() {
    for class in THIRD_CLASSES.into_iter().chain([ClassId(6)]) {
        let mut kit = kit_of_masters();
        let ann = master(&mut kit, "Ann", class);
        kit.say(ann, "/setmasterlevel 50");
        let before = mastery(&kit, ann);
        let tree = samples::tree_of(class);
        let others =
            (0..700).chain([u16::MAX]).filter(|skill| tree.iter().all(|sample| sample.skill != *skill));
        for skill in others {
            assert_told(&add_point(&mut kit, ann, skill), "not in your class's master tree");
        }
        assert_eq!(mastery(&kit, ann), before);
    }
}

#[test]
fn a_first_point_needs_the_rank_before_and_the_skills_that_it_builds_on() {
    let mut kit = kit_with(&[]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    assert_told(&add_point(&mut kit, ann, 300), "Master points needed: 1. You have 0.");
    kit.say(ann, "/setmasterlevel 100");
    raise(&mut kit, ann, 325, 10);
    raise(&mut kit, ann, 301, 9);
    assert_told(&add_point(&mut kit, ann, 302), "First raise a skill of rank 1 in this branch to level 10.");
    raise(&mut kit, ann, 301, 10);
    raise(&mut kit, ann, 302, 10);
    assert_told(&add_point(&mut kit, ann, 307), "First raise Automatic Mana Recovery Increase to level 10.");
    // Slash comes with a weapon that this character does not have.
    assert_told(&add_point(&mut kit, ann, 327), "You do not have the skill that this one strengthens.");
    assert_eq!(mastery(&kit, ann).points, 70);
}

#[test]
fn triple_shot_mastery_takes_ten_points_at_once_or_none() {
    let Lab { mut kit, ann, .. } = Lab::new(HIGH_ELF);
    learn(&mut kit, ann, 414, 10);
    learn(&mut kit, ann, 413, 10);
    kit.say(ann, "/setmasterleveluppoints 9");
    assert_told(&add_point(&mut kit, ann, 418), "Master points needed: 10. You have 9.");
    assert_eq!(mastery(&kit, ann).points, 9);
}

#[test]
fn a_strengthened_skill_keeps_its_place_and_is_cast_by_either_number_at_its_own_cost() {
    let Lab { mut kit, ann, .. } = Lab::new(GRAND_MASTER);
    let before = skill_list(&add_point(&mut kit, ann, 325));
    learn(&mut kit, ann, 379, 1);
    let after = skill_list(&add_point(&mut kit, ann, 379));
    assert_eq!(after, Vec::from_iter(before.iter().map(|skill| if *skill == 3 { 379 } else { *skill })));
    let gate = dummy(&mut kit, ann, GATE, (1, 0));
    for number in [3, 379] {
        let mana = vitals(&kit, ann).mana;
        let replies = kit.request(ann, at(number, gate));
        assert!(
            replies.iter().any(|reply| matches!(reply, ServerMessage::Cast(cast) if cast.skill.0 == 379))
        );
        assert_eq!(mana - vitals(&kit, ann).mana, 20, "Lightning itself costs 15");
    }
    assert_eq!(kit.request(ann, at(378, gate)), [], "that one is not learnt");
}

#[test]
fn the_strengthener_of_a_weapons_skill_comes_and_goes_with_the_weapon() {
    let mut kit = kit_with(&[]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    for line in ["/setmasterlevel 20", "/set str 500", "/set agi 500"] {
        kit.say(ann, line);
    }
    kit.send(ann, ClientMessage::Drop { slot: Slot::WEAPON, at: HERE });
    let sword = ItemView { skill: true, ..fresh(&kit, "Sword of Salamander", 0) };
    wear(&mut kit, ann, sword, Slot::WEAPON);
    learn(&mut kit, ann, 329, 1);
    let gate = dummy(&mut kit, ann, GATE, (1, 0));
    assert_eq!(hits(&kit.request(ann, at(329, gate))).len(), 1);
    let replies = kit.request(ann, ClientMessage::Drop { slot: Slot::WEAPON, at: HERE });
    assert!(
        replies.iter().any(|reply| matches!(reply, ServerMessage::SkillLost { skill: SkillId(329), .. }))
    );
    assert_eq!(kit.request(ann, at(329, gate)), []);
}

#[test]
fn the_tree_is_saved_and_sent_after_the_master_level_also_when_it_is_empty() {
    let mut kit = kit_with(&[]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    let ann = kit.return_as(ann);
    let news = master_news(kit.received(ann));
    assert!(matches!(&news[..], [Master::Sheet { level: 0, .. }, Master::Tree(tree)] if tree.is_empty()));

    kit.say(ann, "/setmasterlevel 12");
    raise(&mut kit, ann, 325, 10);
    let rate = kit.player(ann).sheet().get(Stat::ATTACK_RATE);
    kit.wait_seconds(2);
    kit.crash();
    let ann = kit.return_as(ann);
    let [Master::Sheet { level: 12, points: 2, .. }, Master::Tree(tree)] =
        &master_news(kit.received(ann))[..]
    else {
        panic!("no sheet and tree")
    };
    assert!(matches!(tree[..], [MasterSkillView { place: 37, level: 10, .. }]));
    assert_eq!(kit.player(ann).sheet().get(Stat::ATTACK_RATE), rate);
}

#[test]
fn points_come_back_when_the_data_loses_their_skill_or_their_levels() {
    let changed = game_with(&[
        ("seed-data/master/tree.csv", "301,GM BM HE DM LE DIM,4\n", ""),
        ("seed-data/master/skills.csv", "325,Attack Success Rate Increase,,,,,,,,", "325,Attack,,,,,,,12,"),
    ]);
    for is_online in [true, false] {
        let mut kit = kit_with(&[]);
        let mut ann = master(&mut kit, "Ann", BLADE_MASTER);
        kit.say(ann, "/setmasterlevel 25");
        raise(&mut kit, ann, 301, 5);
        raise(&mut kit, ann, 325, 20);
        if is_online {
            kit.reload(changed.clone());
        } else {
            kit.restart_with(changed.clone());
            ann = kit.return_as(ann);
        }
        assert_told(&kit.received(ann), "Points given back: 13.");
        assert_eq!((mastery(&kit, ann).points, mastery(&kit, ann).skills), (13, vec![(SkillId(325), 12)]));
    }
}

#[test]
fn mistakes_in_the_tables_are_named_with_their_file() {
    for (file, from, to, problem) in [
        ("tree", "326,BM,41", "326,BM,42", "another skill of that class has this place"),
        ("tree", "326,BM,41", "999,BM,41", "there is no master skill 999"),
        ("skills", "326,Cyclone Strengthener,22,22", "326,Cyclone Strengthener,22,99", "no skill 99 that"),
        (
            "skills",
            "Reduction (2),300",
            "Reduction (2),578",
            "needs skill 578, which its classes cannot learn",
        ),
        ("effects", "326,damage,22", "326,damage,", "all other effects are on one"),
        ("effects", "326,damage,22", "326,buff_seconds,22", "that skill has no buff with such a figure"),
    ] {
        let file = format!("seed-data/master/{file}.csv");
        let error = edited(&[(&file, from, to)]).load().expect_err("a mistake").to_string();
        assert!(error.contains(&file) && error.contains(problem), "{error}");
    }
}
