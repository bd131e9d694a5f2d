use crate::*;

fn day_entered(kit: &mut Kit, client: Client) -> u8 {
    let [FortressEntry::Entered { day, .. }] = entries(&enter(kit, client))[..] else { panic!("not let in") };
    day
}

#[test]
fn each_day_has_its_map_its_leaders_and_its_fragment() {
    let week: [(u8, &[u16], Option<u16>); 7] = [
        (69, &[512, 513, 508], Some(103)),
        (70, &[514, 515, 509], Some(104)),
        (71, &[516, 517, 510], Some(105)),
        (69, &[512, 513, 511], Some(106)),
        (70, &[514, 515, 507], Some(107)),
        (71, &[516, 517, 506], Some(108)),
        (72, &[507, 506, 505, 504], None),
    ];
    for (day, (map, leaders, fragment)) in (1..).zip(week) {
        let mut kit = kit_at(&format!("2027-01-{:02}T12:00", day + 3));
        let [ann] = ticket_holders(&mut kit, ["Ann"], if day == 7 { SECROMICON } else { ORDER });
        assert_eq!((day_entered(&mut kit, ann), kit.place(ann).0), (day, MapId(map)));
        for (zone, leader) in (1..).zip(leaders) {
            kit.wait_seconds(60);
            let guards: Vec<_> = kit
                .monsters(ann)
                .map(|monster| monster.kind().0)
                .filter(|kind| is_guard(MonsterKind(*kind)))
                .collect();
            let expected = if day < 7 { 7 } else { 10 + zone / 4 };
            assert_eq!(
                (guards.len(), guards.iter().min()),
                (expected, Some(leader)),
                "day {day}, zone {zone}"
            );
            kill(&mut kit, ann, is_guard);
            if zone < leaders.len() {
                let entered = entries(&take_portal(&mut kit, ann));
                assert!(
                    matches!(entered[..], [FortressEntry::Entered { day: d, zone: z, .. }] if (d, usize::from(z)) == (day, zone + 1))
                );
            }
        }
        kit.wait_seconds(60);
        let fragments: Vec<_> =
            (103..=108).filter(|number| kit.count(ann, ItemKind::new(14, *number)) == 1).collect();
        assert_eq!(fragments, Vec::from_iter(fragment));
        assert_in_town(&kit, ann);
    }
}

#[test]
fn a_run_keeps_the_day_that_it_began_on() {
    let mut kit = kit_at("2027-01-09T23:59:30");
    let [ann, bob] = ticket_holders(&mut kit, ["Ann", "Bob"], ORDER);
    let [cat] = ticket_holders(&mut kit, ["Cat"], ORDER);
    assert_eq!(day_entered(&mut kit, ann), 6);
    kit.wait_seconds(40);
    assert_eq!(day_entered(&mut kit, bob), 6, "a latecomer joins Saturday's run with Saturday's ticket");
    assert_told(&enter(&mut kit, cat), "on Sunday");
    win(&mut kit, &[ann, bob]);
    assert_eq!(lying(&kit, ann, ItemKind::new(14, 108)).len(), 2);
}

/// At these moments UTC has another weekday.
#[test]
fn the_day_is_that_of_the_servers_zone() {
    for (zone, time, ticket, day) in [
        ("Pacific/Auckland", "2027-01-10T00:01", SECROMICON, 7),
        ("America/Los_Angeles", "2027-01-09T23:59", ORDER, 6),
        ("Europe/Berlin", "2027-03-29T00:01", ORDER, 1),
    ] {
        let mut kit = Kit::at(game(), time, zone, 0);
        let [ann] = ticket_holders(&mut kit, ["Ann"], ticket);
        assert_eq!(day_entered(&mut kit, ann), day, "{zone}");
    }
}

#[test]
fn days_on_which_the_clocks_change_have_23_and_25_hours() {
    for (zone, time, wait) in [
        ("Europe/Berlin", "2027-03-28T00:00", "23 h 0 min"),
        ("Europe/Berlin", "2027-10-31T00:00", "25 h 0 min"),
        // There the next day has no midnight, and begins at 01:00.
        ("America/Santiago", "2027-09-04T23:30", "0 h 30 min"),
    ] {
        let mut kit = Kit::at(game(), time, zone, 0);
        let ann = kit.join("Ann");
        assert_told(&kit.say(ann, "/gaion"), &format!("The next day begins in {wait}."));
    }
}

#[test]
fn the_status_shows_boss_scraps_missing_fragments_and_the_time_left() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for (number, count) in [(101, 3), (102, 1), (103, 1), (105, 2), (106, 1), (107, 1)] {
        give(&mut kit, ann, ItemKind::new(14, number), count);
    }
    assert_eq!(
        notices(&kit.say(ann, "/gaion")),
        "== Gaion's Event ==  |  The next day begins in 4 h 0 min. Parties inside: 0.\n\
         Monday: Destler guards the First Secromicon Fragment. Entry takes Gaion's Order.\n\
         Scraps of paper: 3 (5 make an Order). Gaion's Order: 1. Complete Secromicon: 0.\n\
         Missing fragments: 2 (Tuesday), 6 (Saturday).\n\
         From Monday: Destler, Vermont, Kato, Galia, Erkanne, Raymond, Gaion Kharein\n\
         /gaion enter  |  /watch  |  /watchers off"
    );
    kit.say(ann, "/clock 2027-01-10T20:00");
    assert_told(
        &kit.say(ann, "/gaion"),
        "Sunday: Gaion Kharein waits in the fortress. Entry takes Complete Secromicon.",
    );
}
