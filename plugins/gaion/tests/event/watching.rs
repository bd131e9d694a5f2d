//! Watching a run on its map.

use devias_gaion::PANEL;
use devias_world::panels::{PanelId, Part};
use devias_world::testkit::Page;
use devias_world::watching::{LiveMap, Mark};

use crate::*;

const TRAP: MonsterKind = MonsterKind(523);

fn map_on(kit: &Kit, page: Page) -> Option<Arc<LiveMap>> {
    let map = |part: &Part| if let Part::LiveMap(map) = part { Some(map.clone()) } else { None };
    kit.panel(page).parts.iter().find_map(map)
}

fn count(map: &LiveMap, mark: Mark) -> usize {
    map.pieces.iter().filter(|piece| piece.mark == mark).count()
}

/// Opens the event's page, and presses the button of Ann's run.
fn watch_ann(kit: &mut Kit, visitor: &str) -> Page {
    let page = kit.browse(visitor, PANEL);
    kit.press(page, "watch Ann", "");
    page
}

#[test]
fn a_watcher_follows_gates_guards_the_boss_and_the_party_to_the_end() {
    let mut kit = kit();
    let party = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    let page = watch_ann(&mut kit, "guest");
    let map = map_on(&kit, page).unwrap();
    assert_eq!((map.party.len(), count(&map, Mark::Gate), count(&map, Mark::Foe)), (2, 3, 0));
    assert!(map.barriers.iter().all(|barrier| !barrier.is_open) && !map.exits[0].is_open);

    kit.wait_seconds(61);
    kill(&mut kit, party[0], |kind| kind == MonsterKind(525));
    kit.wait_seconds(1);
    let map = map_on(&kit, page).unwrap();
    let guards = kit.monsters(party[0]).filter(|monster| is_guard(monster.kind())).count();
    assert_eq!((count(&map, Mark::Gate), count(&map, Mark::Foe)), (1, guards));
    assert_eq!(map.barriers.iter().filter(|barrier| barrier.is_open).count(), 2);
    let traps: Vec<_> = kit.monsters(party[0]).filter(|monster| monster.kind() == TRAP).collect();
    assert!(
        !traps.is_empty() && traps.iter().all(|trap| map.pieces.iter().all(|it| it.object != trap.object()))
    );

    for _ in 0..2 {
        kill(&mut kit, party[0], is_guard);
        for client in party {
            take_portal(&mut kit, client);
        }
        kit.wait_seconds(61);
    }
    let boss = map_on(&kit, page).unwrap().pieces[0].clone();
    assert_eq!((boss.mark, boss.life.left), (Mark::Boss, kit.nearest(party[0], DESTLER).health()));
    let cid = kit.join("Cid");
    kit.expect(cid, "/watch bob", "Destler 100%");
    kill(&mut kit, party[0], is_guard);
    kit.wait_seconds(1);
    assert!(kit.page_text(page).contains("Destler has fallen!"));
    kit.wait_seconds(61);
    assert!(map_on(&kit, page).is_none() && kit.page_text(page).contains("That game is over"));
}

#[test]
fn a_hidden_game_master_is_not_shown_listed_or_found() {
    let mut kit = kit();
    let [ann, bob] = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    let page = watch_ann(&mut kit, "guest");
    kit.say(ann, "/hide");
    kit.wait_seconds(1);
    assert_eq!(map_on(&kit, page).unwrap().party.iter().map(|it| it.name).collect::<Vec<_>>(), [bob.name]);
    let cid = kit.join("Cid");
    assert!(!kit.expect(cid, "/watch", "/watch Bob").contains("Ann"));
    for name in ["Ann", "Nobody", "Cid", "a-name-that-is-too-long"] {
        kit.expect(cid, &format!("/watch {name}"), "is not in a dungeon that can be watched");
    }
    kit.say(bob, "/hide");
    kit.wait_seconds(1);
    assert!(map_on(&kit, page).is_none() && kit.world().watchable_games().is_empty());
}

#[test]
fn any_member_ends_the_watching_at_once_and_its_word_holds_after_it_has_left() {
    let mut kit = kit();
    let [ann, bob] = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    let page = watch_ann(&mut kit, "guest");
    let late = kit.browse("late", PANEL);
    let stale_press = kit.press_line(late, "watch Ann", "");
    let own = kit.browse("Bob", PANEL);
    assert!(map_on(&kit, own).is_some());

    kit.press(own, "watchers off", "");
    assert!(map_on(&kit, page).is_none() && !kit.page_text(page).contains("Ann"));
    kit.send_press(late, stale_press);
    kit.say(ann, "/watchers on");
    kit.wait_seconds(1);
    assert!(map_on(&kit, page).is_none() && map_on(&kit, late).is_none());
    kit.press(own, "watchers on", "");
    kit.wait_seconds(1);
    assert!(map_on(&kit, page).is_some());

    kit.expect(bob, "/watchers perhaps", "on|off");
    kit.expect(bob, "/watchers off", "Nobody can watch");
    move_to(&mut kit, bob, DEVIAS, Tile::new(228, 220));
    kit.wait_seconds(1);
    assert!(kit.player(bob).session().is_none() && map_on(&kit, page).is_none());
}

#[test]
fn a_wish_from_before_the_run_is_saved_and_hides_only_that_run() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann");
    give(&mut kit, ann, ORDER, 1);
    kit.say(ann, "/watchers off");
    kit.crash();
    let ann = kit.return_as(ann);
    enter(&mut kit, ann);
    let [bob] = run_of(&mut kit, ["Bob"], ORDER);
    kit.wait_seconds(1);
    assert!(kit.world().live_map(kit.player(ann).session().unwrap()).is_none());
    let listed: Vec<_> = kit.world().watchable_games().iter().map(|game| game.session).collect();
    assert_eq!(listed, [kit.player(bob).session().unwrap()]);
}

#[test]
fn watchers_share_one_picture_and_a_crowd_gets_at_most_200_a_second() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    let mut pages: Vec<_> = (0..2).map(|number| watch_ann(&mut kit, &format!("fan{number}"))).collect();
    kit.wait_seconds(1);
    assert!(Arc::ptr_eq(&map_on(&kit, pages[0]).unwrap(), &map_on(&kit, pages[1]).unwrap()));
    let idle = kit.browse("idle", PanelId("watch"));
    pages.extend((2..600).map(|number| watch_ann(&mut kit, &format!("fan{number}"))));
    kit.wait_seconds(4);
    for page in pages.iter().chain([&idle]) {
        kit.page_updates(*page);
    }
    // The party keeps moving, so that every picture differs from the last.
    for step in 0..140 {
        let map = kit.place(ann).0;
        move_to(&mut kit, ann, map, Tile::new(215 + step % 23, 16));
        kit.wait(std::time::Duration::from_millis(100));
    }
    let sent: Vec<_> = pages.iter().map(|page| kit.page_updates(*page).len()).collect();
    assert!(sent.iter().all(|count| *count >= 3), "someone was starved");
    assert!(sent.iter().sum::<usize>() <= 14 * 200 + pages.len(), "{}", sent.iter().sum::<usize>());
    assert!(kit.page_updates(idle).is_empty());
}

#[test]
fn a_run_can_be_watched_while_its_first_member_has_lost_the_connection() {
    let mut kit = kit();
    let [ann, _] = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    kit.disconnect(ann);
    kit.wait_seconds(1);
    let page = watch_ann(&mut kit, "guest");
    assert_eq!(map_on(&kit, page).unwrap().party.len(), 2);
}
