use devias_world::characters::experience_for_level;

use crate::*;

#[test]
fn each_member_present_has_a_fragment_that_nobody_else_can_take() {
    let mut kit = kit();
    let [ann, bob, absent] = ticket_holders(&mut kit, ["Ann", "Bob", "Absent"], ORDER);
    for client in [ann, bob] {
        _ = enter(&mut kit, client);
    }
    win(&mut kit, &[ann, bob]);
    let fragments = lying(&kit, ann, FIRST_FRAGMENT);
    assert_eq!(fragments.len(), 2);
    kit.wait_seconds(30);
    move_to(&mut kit, ann, MapId(69), Tile::new(180, 66));
    for client in [ann, bob] {
        for id in fragments.iter() {
            kit.send(client, ClientMessage::PickUp(*id));
        }
        assert_eq!(kit.count(client, FIRST_FRAGMENT), 1);
    }
    kit.wait_seconds(120);
    assert_eq!([ann, bob, absent].map(|client| kit.count(client, FIRST_FRAGMENT)), [1, 1, 0]);
    assert_eq!(kit.store.count(FIRST_FRAGMENT), 2);
}

#[test]
fn a_fragment_that_is_left_lying_is_delivered_whatever_its_owner_did() {
    let mut kit = kit();
    let [stays, warps, quits, full] = run_of(&mut kit, ["Stays", "Warps", "Quits", "Full"], ORDER);
    kit.fill_bag(full);
    win(&mut kit, &[stays, warps, quits, full]);
    kit.say(warps, "/move Lorencia 140 120");
    kit.disconnect(quits);
    let tried: Vec<_> = lying(&kit, full, FIRST_FRAGMENT)
        .into_iter()
        .flat_map(|id| kit.request(full, ClientMessage::PickUp(id)))
        .collect();
    assert_told(&tried, "Your bag has no room.");
    kit.wait_seconds(60);
    assert_told(&kit.received(stays), "Delivered: First Secromicon Fragment from Destler.");
    assert_told(&kit.received(full), "Waiting for room in your bag: First Secromicon Fragment from Destler.");
    let quits = kit.return_as(quits);
    kit.send(full, ClientMessage::Drop { slot: Slot(75), at: Tile::default() });
    assert_eq!([stays, warps, quits, full].map(|client| kit.count(client, FIRST_FRAGMENT)), [1; 4]);
    assert_eq!(kit.store.count(FIRST_FRAGMENT), 4);
}

#[test]
fn the_originals_odds_give_one_two_or_three() {
    let edits = [
        (SETTINGS, "drops = \"one_each\"", "drops = \"original\""),
        (DAYS, "standby = \"60s\"", "standby = \"0s\""),
    ];
    let mut kit = kit_with(&edits);
    let mut runs = [0; 4];
    let ann = hero(&mut kit, "Ann");
    for _ in 0..200 {
        kit.say(ann, "/move Devias 228 220");
        give(&mut kit, ann, ORDER, 1);
        enter(&mut kit, ann);
        for zone in 1..=3 {
            kit.wait_seconds(1);
            kill(&mut kit, ann, is_guard);
            if zone < 3 {
                take_portal(&mut kit, ann);
            }
        }
        runs[lying(&kit, ann, FIRST_FRAGMENT).len()] += 1;
        kit.say(ann, "/move Lorencia 140 120");
        let id = kit.id(ann);
        let count = kit.count(ann, FIRST_FRAGMENT);
        kit.act(|world| world.exchange(id, &[(FIRST_FRAGMENT, count)], &[])).unwrap();
    }
    assert!(matches!(runs, [0, 80..=120, 40..=76, 26..=58]), "{runs:?} of 200, against 50%, 29% and 21%");
}

#[test]
fn the_win_pays_experience_by_each_members_own_level_and_double_on_sunday() {
    for (time, ticket, factor) in [("2027-01-04T12:00", ORDER, 1), ("2027-01-10T12:00", SECROMICON, 2)] {
        let mut kit = kit_at(time);
        let [ann, bob] = run_of(&mut kit, ["Ann", "Bob"], ticket);
        reach_boss(&mut kit, &[ann, bob]);
        kill(&mut kit, ann, |kind| is_guard(kind) && kind.0 != 519);
        kit.say(ann, "/setlevel 100");
        kit.say(bob, "/setlevel 200");
        kill(&mut kit, ann, is_guard);
        for (client, level, reward) in [(ann, 100, 140_000 * factor), (bob, 200, 340_000 * factor)] {
            assert_eq!(outcomes(&kit.received(client)), [FortressOutcome::Won { experience: reward }]);
            let gained = kit.player(client).character().experience - experience_for_level(level);
            assert!((0..10_000).contains(&(gained - u64::from(reward))), "the rest is for three medics");
        }
    }
}

#[test]
fn gaions_three_items_and_his_zen_are_shared_out_and_cannot_be_lost() {
    let mut kit = kit_at("2027-01-10T12:00");
    let party = run_of(&mut kit, ["Ann", "Bob", "Cat"], SECROMICON);
    reach_boss(&mut kit, &party);
    let items_before = kit.store.items().count() - 3;
    kill(&mut kit, party[0], |kind| kind.0 == 504);
    kit.crash();
    let party = party.map(|client| kit.return_as(client));
    assert_eq!(party.map(|client| kit.player(client).character().zen.0), [166_667, 166_667, 166_666]);
    assert_eq!((kit.store.items().count(), kit.store.count(SECROMICON)), (items_before + 3, 0));
    assert_eq!(party.map(|client| kit.player(client).belongings().all().len()), [4; 3]);
}

#[test]
fn a_statue_drops_an_item_and_zen() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    move_to(&mut kit, ann, MapId(69), Tile::new(220, 78));
    kill(&mut kit, ann, |kind| kind.0 == 526);
    kit.wait_seconds(2);
    let zen = kit.drops(ann).iter().filter(|drop| drop.loot == Loot::Zen(Zen(1000))).count();
    assert_eq!((kit.drops(ann).len(), zen, lying(&kit, ann, ItemKind::new(13, 1)).len()), (4, 2, 2));
}

#[test]
fn a_setting_combines_a_full_set_in_the_bag() {
    let automatic = kit_with(&[(SETTINGS, "combine_automatically = false", "combine_automatically = true")]);
    for (mut kit, expected) in [(kit(), (0, 2)), (automatic, (1, 1))] {
        let [ann] = run_of(&mut kit, ["Ann"], ORDER);
        for number in 104..=108 {
            give(&mut kit, ann, ItemKind::new(14, number), 2);
        }
        win(&mut kit, &[ann]);
        kit.send(ann, ClientMessage::PickUp(lying(&kit, ann, FIRST_FRAGMENT)[0]));
        assert_eq!((kit.count(ann, SECROMICON), kit.count(ann, ItemKind::new(14, 108))), expected);
    }
}

#[test]
fn a_boss_drops_gear_or_a_jewel_and_never_a_potion() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);

    let instance = kit.player(ann).instance();
    let mut boss = devias_world::monsters::NewMonster::new(DESTLER, kit.place(ann).1, Direction::default());
    boss.figures = Some(devias_world::monsters::Figures { level: 54, health: 1, ..Default::default() });
    kit.act(|world| (0..200).for_each(|_| _ = world.spawn_monster(instance, boss.clone())));
    kill(&mut kit, ann, |kind| kind == DESTLER);
    let items = kit
        .drops(ann)
        .into_iter()
        .filter_map(|drop| if let Loot::Item(item) = drop.loot { Some(item) } else { None });
    let definitions: Vec<_> = items.map(|item| kit.world().data().items.get(item.kind).unwrap()).collect();
    assert_eq!(definitions.len(), 200);
    for item in definitions {
        assert!(
            item.name.starts_with("Jewel") || !item.slots.is_empty() && (25..=54).contains(&item.drop_level),
            "{}",
            item.name
        );
    }
}

#[test]
fn the_win_pays_at_the_servers_rate_and_shows_what_was_given() {
    let mut kit = kit_with(&[("seed-data/rules.toml", "experience = 1\n", "experience = 100\n")]);
    let [ann, top] = run_of(&mut kit, ["Ann", "Top"], ORDER);
    reach_boss(&mut kit, &[ann, top]);
    kill(&mut kit, ann, |kind| is_guard(kind) && kind.0 != 519);
    kit.say(ann, "/setlevel 390");
    kit.say(top, "/setlevel 400");
    kill(&mut kit, top, is_guard);
    assert_eq!(outcomes(&kit.received(ann)), [FortressOutcome::Won { experience: 53_000_000 }]);
    assert!(kit.player(ann).character().experience >= experience_for_level(390) + 53_000_000);
    assert_eq!(outcomes(&kit.received(top)), [FortressOutcome::Won { experience: 0 }]);
}
