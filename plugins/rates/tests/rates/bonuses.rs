use devias_rates::{Situation, factors_in};
use devias_world::protocol::{ClientMessage, Loot, MapId, Slot, Storage, Zen};
use devias_world::testkit::notices;

use crate::*;

const WEEKEND: &str = r#"
[[bonus]]
name = "Weekend"
weekdays = ["saturday", "sunday"]
experience = 2
drops = 1.5

[[bonus]]
name = "Happy Hour"
weekdays = ["friday", "saturday"]
hours = "23:00-01:00"
experience = 1.5
zen = 2
"#;

#[test]
fn the_shipped_file_changes_nothing() {
    let mut kit = Kit::new(game(""));
    let ann = kit.join("Ann");
    assert_eq!(notices(&kit.say(ann, "/rates")), "Your rates here: experience x1, Zen x1, drops x1.");
    assert_eq!(notices(&kit.say(ann, "/vip")), "This account has no VIP time.");
}

#[test]
fn each_condition_holds_from_its_first_value_to_its_last() {
    let more = r#"
        [[bonus]]
        name = "Winter"
        from = "12-24"
        until = "01-02"
        hours = ["08:00-09:00", "22:00-24:00"]
        zen = 2
        [[bonus]]
        name = "Launch"
        begins = "2027-03-01T18:00"
        ends = "2027-03-03"
        zen = 2
        [[bonus]]
        name = "Novices"
        maps = ["Noria", "Lorencia"]
        min_level = 10
        max_level = 20
        max_resets = 0
        zen = 2
    "#;
    let data = game(&format!("{WEEKEND}{more}")).data;
    let names = |situation: Situation| {
        let reasons = factors_in(&data, situation).into_iter().map(|(reason, _)| data.texts.render(&reason));
        reasons.collect::<Vec<_>>().join(", ")
    };
    let at = |time: &str| Situation {
        time: time.parse().unwrap(),
        map: None,
        level: None,
        resets: None,
        tier: None,
    };
    // 8 January 2027 is a Friday.
    for (time, expected) in [
        ("2027-01-08T00:30", ""),
        ("2027-01-08T22:59:59", ""),
        ("2027-01-08T23:00", "Happy Hour"),
        ("2027-01-09T00:00", "Weekend, Happy Hour"),
        ("2027-01-09T01:00", "Weekend"),
        ("2027-01-10T00:59:59", "Weekend, Happy Hour"),
        ("2027-01-10T23:30", "Weekend"),
        ("2027-01-11T00:00", ""),
        ("2026-12-23T08:30", ""),
        ("2026-12-24T08:00", "Winter"),
        ("2026-12-24T09:00", ""),
        ("2026-12-24T23:59:59", "Winter"),
        ("2026-12-25T00:00", ""),
        ("2029-01-02T22:00", "Winter"),
        ("2029-01-03T22:00", ""),
        ("2027-03-01T17:59", ""),
        ("2027-03-01T18:00", "Launch"),
        ("2027-03-03T00:00", ""),
        ("2028-03-02T12:00", ""),
    ] {
        assert_eq!(names(at(time)), expected, "{time}");
    }
    for (map, level, resets, expected) in [
        (0, 10, 0, "Novices"),
        (3, 20, 0, "Novices"),
        (0, 9, 0, ""),
        (0, 21, 0, ""),
        (0, 15, 1, ""),
        (2, 15, 0, ""),
    ] {
        let novice = Situation {
            map: Some(MapId(map)),
            level: Some(level),
            resets: Some(resets),
            ..at("2027-01-04T12:00")
        };
        assert_eq!(names(novice), expected, "{novice:?}");
    }
}

#[test]
fn bonuses_multiply_and_are_announced_once_as_they_begin_and_end() {
    let mut source = source(WEEKEND);
    source.files.add_patch("seed-data/rules.toml", "[rates]\nexperience = 10");
    let mut kit = Kit::at(source.load().unwrap(), "2027-01-08T22:59:58", BERLIN, 0);
    let ann = loner(&mut kit, "Ann");
    assert_eq!(experience_rate(&kit, ann), 10.0);
    kit.wait_seconds(5);
    assert_eq!(notices(&kit.received(ann)), "Happy Hour has begun: experience x1.5, Zen x2!");

    kit.say(ann, "/clock 2027-01-09T00:30");
    kit.wait_seconds(2);
    assert_eq!(notices(&kit.received(ann)), "Weekend has begun: experience x2, drops x1.5!");
    assert_eq!(
        notices(&kit.say(ann, "/rates")),
        "This server: experience x10\nWeekend: experience x2, drops x1.5\nHappy Hour: experience x1.5, Zen x2\n\
         Your rates here: experience x30, Zen x2, drops x1.5."
    );
    let ann = kit.return_as(ann);
    assert!(notices(&kit.received(ann)).contains("Happy Hour is on: experience x1.5, Zen x2."));

    kit.say(ann, "/clock 2027-01-09T01:00");
    kit.wait_seconds(3);
    assert_eq!(notices(&kit.received(ann)), "Happy Hour is over.");
    kit.reload(game(""));
    assert_eq!(notices(&kit.received(ann)), "Weekend is over.");
    assert_eq!(experience_rate(&kit, ann), 1.0);
}

#[test]
fn a_bonus_is_announced_only_to_those_who_can_have_it() {
    let rates = "[[bonus]]\nname = 'Raid'\nhours = '20:01-21:00'\nmin_level = 50\nmaps = 'Tarkan'\ndrops = 2\n\
                 [[bonus]]\nname = 'Secret'\nhours = '20:01-21:00'\nannounce = false\nzen = 2";
    let mut kit = Kit::at(game(rates), "2027-01-04T20:00:58", BERLIN, 0);
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    kit.say(ann, "/setlevel 50");
    kit.wait_seconds(3);
    assert_eq!(notices(&kit.received(ann)), "Raid has begun: drops x2 in Tarkan!");
    assert_eq!(notices(&kit.received(bob)), "");
}

#[test]
fn a_bonus_follows_the_map_and_the_resets_of_a_player() {
    let rates = "[[bonus]]\nname = 'Noria'\nmaps = 'Noria'\nexperience = 3\n\
                 [[bonus]]\nname = 'Veterans'\nmin_resets = 1\nexperience = 0.5";
    let mut kit = Kit::new(game(rates));
    let ann = kit.join("Ann");
    assert_eq!(experience_rate(&kit, ann), 1.0);
    let from = (Storage::INVENTORY, Slot::WEAPON);
    kit.send(ann, ClientMessage::MoveItem { from, to: (Storage::INVENTORY, Slot(39)) });
    let id = kit.id(ann);
    kit.act(|world| world.start_over(id, 0, Zen(0))).unwrap();
    assert_eq!(experience_rate(&kit, ann), 0.5);
    kit.say(ann, "/move Noria 180 105");
    assert_eq!(experience_rate(&kit, ann), 1.5);
}

#[test]
fn each_member_of_a_party_has_its_own_experience_and_the_loot_has_the_killers_rates() {
    let mut source = source("[[vip]]\nname = 'Gold'\nexperience = 3\nzen = 100\ndrops = 1000000");
    source
        .files
        .add_patch("seed-data/drops.toml", "patch = 'replace'\n[[drop]]\nkind = 'zen'\nchance = '0.0001%'");
    let mut kit = Kit::new(source.load().unwrap());
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    for client in [ann, bob] {
        kit.say(client, "/setlevel 60");
    }
    kit.say(ann, "/vip give Ann Gold 1h");
    kit.form_party(&[ann, bob]);
    let before = kit.player(ann).character().experience;
    kill_one(&mut kit, bob);
    let [anns, bobs] = [ann, bob].map(|client| kit.player(client).character().experience - before);
    assert!(bobs > 1000 && anns / 3 == bobs, "{anns} and {bobs}");
    kit.wait_seconds(2);
    assert_eq!(kit.drops(ann).len(), 0);

    kill_one(&mut kit, ann);
    kit.wait_seconds(2);
    let loot: Vec<_> = kit.world().loot_in(kit.player(ann).instance()).map(|(_, loot)| loot).collect();
    // Such a kill is worth about 2,125 Zen at a rate of 1.
    assert!(matches!(loot[..], [Loot::Zen(Zen(150_000..300_000))]), "{loot:?}");
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let mistakes = [
        ("hours = '20-22'", "is not a part of the day"),
        ("hours = '20:00-20:00'", "ends when it starts"),
        ("hours = []", "is never on"),
        ("weekdays = 'satrday'", "did you mean \"saturday\""),
        ("maps = 'Tarkn'", "did you mean \"Tarkan\""),
        ("maps = []", "never applies"),
        ("vip = 'Gld'", "did you mean \"Gold\""),
        ("drops = -1", "out of range"),
        ("max_level = 5\nmin_level = 6", "`max_level` is below `min_level`"),
        ("ends = '2027-01-01'\nbegins = '2027-01-02'", "ends before it begins"),
        ("starts = '20:00'\nopen_for = '1h'", "a bonus has `hours`"),
        ("expirience = 2", "did you mean \"experience\""),
    ];
    let mut file = String::from("[[vip]]\nname = 'Gold'\n");
    let mut expected = Vec::new();
    for (number, (keys, words)) in mistakes.into_iter().enumerate() {
        expected.push((file.lines().count() + 4, words));
        file += &format!("[[bonus]]\nname = 'B{number}'\nzen = 2\n{keys}\n");
    }
    for (entry, words) in [
        ("[[bonus]]\nname = 'Idle'\n", "changes no rate"),
        ("[[bonus]]\nname = 'b1'\nzen = 2\n", "two bonuses called b1"),
        ("[[vip]]\nbuff = 'Elf Soldjer'\nname = 'A'\n", "did you mean \"Elf Soldier\""),
        ("[[vip]]\nstats = { stat = 'maximum_helth', value = 1 }\nname = 'B'\n", "maximum_health"),
        ("[[vip]]\nname = 'b'\n", "two tiers called b"),
    ] {
        expected.push((file.lines().count() + 2, words));
        file += entry;
    }
    let found = source(&file).load().unwrap_err().to_string();
    for (line, words) in expected {
        let is_it =
            |finding: &str| finding.contains(&format!("rates.toml:{line}:")) && finding.contains(words);
        assert!(found.lines().any(is_it), "no {words:?} at line {line} in\n{found}");
    }
}
