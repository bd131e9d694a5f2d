//! The battle, from Maya's rise to a win or a loss.

use devias::world::monsters::Figures;

use super::*;

fn outcomes(messages: &[ServerMessage]) -> Vec<bool> {
    let outcome = |news| if let Kanturu::Outcome { won } = news { Some(won) } else { None };
    news(messages).into_iter().filter_map(outcome).collect()
}

#[test]
fn a_won_battle_passes_the_clients_stages_in_order_and_no_monster_meets_a_film() {
    let mut kit = kit();
    let ann = guest(&mut kit, "Ann");
    let mut seen = enter(&mut kit, ann);
    let mut killed = Vec::new();
    let mut seconds_to_loot = 0;
    while stages(&seen).last() != Some(&Stage::TowerOpen) {
        match stages(&seen).last().unwrap() {
            Stage::Horde(_) | Stage::Hands(_) | Stage::Nightmare => {
                kit.wait_seconds(15);
                killed.push(foes(&kit));
                kill_all(&mut kit, ann);
            }
            stage => {
                seconds_to_loot += u32::from(*stage == Stage::RoundWon(2));
                assert_eq!(foes(&kit), 0);
                kit.wait_seconds(1);
            }
        }
        seen.extend(kit.received(ann).into_iter().filter(|it| matches!(it, ServerMessage::Kanturu(_))));
        assert_eq!(kit.place(ann).0, TOWER);
    }
    use Stage::*;
    let first = [Entry(0), MayaRises, Horde(0), Hands(0), RoundWon(0)];
    let later = [1, 2].map(|round| [Entry(round), Horde(round), Hands(round), RoundWon(round)]).concat();
    let last = [MayaFalls, Landing, NightmareRises, Nightmare, NightmareDead, TowerOpen];
    assert_eq!(stages(&seen), [&first[..], &later[..], &last[..]].concat());
    assert_eq!(seconds_to_loot, 20);
    assert_eq!(killed, [40, 1, 40, 1, 20, 2, 16]);
    assert_eq!(outcomes(&seen), [true]);
    for with_stones in [true, false] {
        assert!(news(&seen).contains(&Kanturu::MayaRages { with_stones }));
    }
    assert!(kit.place(ann).1.x < 100, "she has landed on Nightmare's floor");
    assert_eq!(score(&kit, ann, RANKING), Some(1 + 2 + 3 + 10));
    assert!(kit.published().iter().any(|(_, news)| news.starts_with("Nightmare is dead!")));
}

#[test]
fn nightmare_flees_and_summons_three_times_and_his_loot_outlasts_his_guards() {
    let mut kit = kit();
    let [ann] = fighters(&mut kit, ["Ann"]);
    beat_maya(&mut kit, ann);
    let instance = kit.player(ann).instance();
    let (id, boss) = kit.world().monsters_in(instance).find(|(_, it)| it.kind() == NIGHTMARE).unwrap();
    let figures = boss.figures();
    for (percent, place, monsters) in
        [(76, (78, 143), 16), (75, (82, 130), 19), (50, (76, 115), 22), (25, (85, 100), 25)]
    {
        // Lowering his full life wounds him, and raising it again does not heal him.
        kit.act(|world| world.set_figures(id, Figures { health: figures.health / 100 * percent, ..figures }));
        kit.act(|world| world.set_figures(id, figures));
        kit.wait_seconds(1);
        let tile = kit.world().monster(id).unwrap().tile();
        assert!(tile.distance(Tile::new(place.0, place.1)) <= 3, "at {percent}% he is at {tile}");
        assert_eq!(foes(&kit), monsters);
    }
    let picture = format!("{:?}", kit.world().watchable_games());
    assert!(picture.contains("kanturu.status_nightmare"), "{picture}");
    slay_nightmare(&mut kit, ann);
    kit.wait_seconds(2);
    assert_eq!(foes(&kit), 0);
    let loot = kit.world().loot_in(instance).filter(|(tile, _)| tile.x < 100);
    let items: Vec<_> =
        loot.filter_map(|(_, loot)| if let Loot::Item(item) = loot { Some(item) } else { None }).collect();
    assert_eq!(items.iter().filter(|item| item.kind == ItemKind::new(14, 42)).count(), 2);
    assert_eq!(items.len(), 2 + 1 + 3 + 3, "three jewels, three excellent items and the reward: {items:?}");
}

#[test]
fn time_loses_the_battle_and_the_pause_outlasts_a_crash_but_not_an_admin() {
    let mut kit = kit_with(&[(FILE, "time = \"15m\"", "time = \"20s\"")]);
    let [ann] = fighters(&mut kit, ["Ann"]);
    kill_all(&mut kit, ann);
    kit.wait_seconds(20);
    assert_eq!((outcomes(&kit.received(ann)), foes(&kit)), (vec![false], 0));
    kit.wait_seconds(5);
    assert_eq!(stages(&kit.received(ann)), [Stage::Closed]);
    assert_eq!(kit.place(ann).0, RELICS);

    kit.crash();
    let ann = kit.return_as(ann);
    assert!(events(&mut kit, ann).contains("Kanturu opens in 20 min."));
    assert!(matches!(window(&mut kit, ann), (Stage::Closed, false, left) if left.as_secs() / 60 == 20));
    assert_told(&enter(&mut kit, ann), "opens in 20 min");
    assert_told(&kit.say(ann, "/event start kanturu"), "The Gateway of Kanturu is open");
    enter(&mut kit, ann);
    assert_eq!((kit.place(ann).0, score(&kit, ann, RANKING)), (TOWER, None));
}

#[test]
fn the_battle_is_lost_with_its_last_fighter_although_a_game_master_looks_on() {
    let mut kit = kit();
    let [ann] = fighters(&mut kit, ["Ann"]);
    let bob = hero(&mut kit, "Bob", 400, GATEWAY);
    assert_eq!(stages(&kit.say(bob, "/move Kanturu Tower 197 57")), [Stage::Horde(0)]);
    die(&mut kit, ann);
    kit.wait_seconds(15);
    assert_eq!(outcomes(&kit.received(bob)), [false]);
    assert_eq!((kit.place(ann).0, kit.place(bob).0, foes(&kit)), (RELICS, RELICS, 0));
    assert!(!kit.player(ann).is_dead());
}

#[test]
fn winners_are_paid_once_with_a_full_bag_or_a_death_on_the_last_tick_and_after_crashes() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    beat_maya(&mut kit, ann);
    kit.fill_bag(ann);
    die(&mut kit, bob);
    slay_nightmare(&mut kit, ann);
    for _ in 0..2 {
        kit.crash();
        let clients = [ann, bob].map(|client| kit.return_as(client));
        kit.wait_seconds(1);
        assert_eq!(clients.map(|client| score(&kit, client, RANKING)), [Some(16); 2]);
        assert_eq!(clients.map(|client| zen(&kit, client)), [3_000_000; 2]);
        assert_eq!(kit.store.count(GEMSTONE), 6);
        assert_eq!(window(&mut kit, clients[1]).0, Stage::TowerOpen);
    }
}

#[test]
fn an_outage_stops_the_clock_and_a_win_that_was_never_saved_is_never_told() {
    let mut kit = kit_with(&[(FILE, "time = \"20m\"", "time = \"20s\"")]);
    let [ann] = fighters(&mut kit, ["Ann"]);
    beat_maya(&mut kit, ann);
    kit.pause_store(true);
    give(&mut kit, ann, PENDANT, 0);
    kit.wait_seconds(30);
    slay_nightmare(&mut kit, ann);
    assert!(outcomes(&kit.received(ann)).is_empty());
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!((kit.place(ann).0, zen(&kit, ann), score(&kit, ann, RANKING)), (RELICS, 0, Some(6)));
    assert!(matches!(window(&mut kit, ann), (Stage::Entry(0), true, _)), "a restart is no loss");
}

#[test]
fn a_battle_keeps_its_rules_through_a_reload_and_the_next_has_the_new_ones() {
    let mut kit = kit();
    let [ann] = fighters(&mut kit, ["Ann"]);
    kit.reload(source(&[(FILE, "Blade Hunter\", count = 35", "Blade Hunter\", count = 2")]).load().unwrap());
    kit.wait_seconds(2);
    assert_eq!(foes(&kit), 40);
    assert_eq!(stages(&kit.say(ann, "/event stop kanturu")).last(), Some(&Stage::Closed));
    assert_eq!((kit.place(ann).0, foes(&kit)), (RELICS, 0));
    kit.wait_seconds(1);
    fighters(&mut kit, ["Bob"]);
    assert_eq!(foes(&kit), 2 + 5);
}
