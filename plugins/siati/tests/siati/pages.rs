//! What the page shows during a quest, and after it.

use devias_world::watching::{Life, Mark};

use crate::*;

/// Returns the life of each piece of this sort on a page's live map.
fn pieces(kit: &Kit, page: Page, mark: Mark) -> Vec<Life> {
    let panel = kit.panel(page);
    let map = panel.parts.iter().chain(&panel.details).find_map(|part| match part {
        Part::LiveMap(map) => Some(map),
        _ => None,
    });
    map.expect("a live map")
        .pieces
        .iter()
        .filter(|piece| piece.mark == mark)
        .map(|piece| piece.life)
        .collect()
}

#[test]
fn the_page_follows_the_route_the_wave_and_the_boss() {
    let mut kit =
        Kit::new(source(&[("seed-data/siati/escort-rolls.csv", "more_monsters", "nothing")]).load().unwrap());
    let ann = member(&mut kit, "Ann");
    let own = kit.browse("Ann", PANEL);
    let watcher = kit.browse("Zed", PANEL);
    kit.press(watcher, "siati status 1", "");
    let both_show = |kit: &mut Kit, words: &str| {
        kit.wait_seconds(1);
        for page in [own, watcher] {
            assert!(kit.page_text(page).contains(words), "no {words:?} in\n{}", kit.page_text(page));
        }
    };
    kit.say(ann, "/siati phase escort");
    both_show(&mut kit, "The route 0/5");
    go_to(&mut kit, ann, ROUTE[0]);
    both_show(&mut kit, "The route 1/5");
    go_to(&mut kit, ann, ROUTE[1]);
    both_show(&mut kit, "Monsters left 5/5");
    kit.kill(ann, 2, |monster| !monster.fights(watcher.account));
    both_show(&mut kit, "Monsters left 3/5");

    assert_eq!([Mark::Foe, Mark::Npc].map(|mark| pieces(&kit, watcher, mark).len()), [3, 15]);

    kit.say(ann, "/siati phase boss");
    assert!(kit.press(own, "r 1d20", "").contains("Come closer"));
    go_to(&mut kit, ann, (226, 188));
    assert!(kit.press(own, "r 1d20", "").contains("Ann rolls"));
    let Some(Phase::Boss { life: life @ ..100, .. }) = phase(&kit) else { panic!("no damage") };
    both_show(&mut kit, &format!("The boss {life}/100"));
    assert_eq!(pieces(&kit, watcher, Mark::Boss), [Life { left: life, full: 100 }]);
    assert!(kit.panel(watcher).all_buttons().all(|button| button.command == "siati list"));

    // The page that lists every game leads to the quest too.
    let other = kit.browse("Yan", devias_world::panels::PanelId("watch"));
    kit.press(other, "watch Ann", "");
    assert_eq!(pieces(&kit, other, Mark::Boss).len(), 1);
}

#[test]
fn the_page_says_what_each_member_got_or_why_not_long_after_the_quest() {
    let edits = [("seed-data/mini-games/siati.toml", "per_stray = { zen = 10_000 }", "per_stray = {}")];
    let mut kit = Kit::new(source(&edits).load().unwrap());
    let play = |kit: &mut Kit, searchers: &[Client]| {
        kit.say(searchers[0], "/siati start");
        for (client, cell) in searchers.iter().zip(cells()) {
            kit.say(*client, &format!("/siati search {cell}"));
        }
        kit.say(searchers[0], "/siati phase finished");
    };
    let ann = member(&mut kit, "Ann");
    play(&mut kit, &[ann]);
    kit.wait_seconds(61);
    kit.say(ann, "/siati join");
    let [bob, cid] = ["Bob", "Cid"].map(|name| member(&mut kit, name));
    let page = kit.browse("Cid", PANEL);
    kit.disconnect(cid);
    play(&mut kit, &[ann, bob]);
    let results = [
        "Ann gets no reward, having had one today already.",
        "Bob gets Jewel of Bless, 100,000 Zen, 300 Cookies.",
        "Cid gets no reward, having neither searched nor rolled",
    ];
    kit.wait_seconds(1);
    let during = kit.page_text(page);
    kit.wait_seconds(3600);
    kit.crash();
    let page = kit.browse("Cid", PANEL);
    for shown in [during, details(&kit, page)] {
        assert!(results.iter().all(|result| shown.contains(result)), "{shown}");
    }
    let bob = kit.return_as(bob);
    assert_eq!((kit.count(bob, BLESS), kit.player(bob).character().zen), (1, Zen(100_000)));
    assert!(!kit.expect(bob, "/siati", results[1]).contains("Cid"));
}

#[test]
fn every_other_ending_replaces_the_last_outcome() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann");
    let page = kit.browse("Ann", PANEL);
    for (line, wait, ending) in [
        ("/siati phase finished", 61, "Siati is restored"),
        ("/siati leave", 1, "You have left quest 1"),
        ("/siati cancel", 1, "A game master has ended the quest"),
        ("/event stop siati", 1, "A game master has ended the quest"),
        ("/siati status", 901, "The fairies give up hope"),
    ] {
        for line in ["/siati join", "/siati start", line] {
            kit.say(ann, line);
        }
        kit.wait_seconds(wait);
        let shown = details(&kit, page);
        assert!(shown.contains(ending) && shown.contains("Ann gets no reward"), "{line}: {shown}");
    }
}

#[test]
fn a_cell_can_still_be_pressed_after_others_have_searched_and_what_cannot_be_undone_asks_first() {
    let mut kit = kit();
    let [ann, _] = ["Ann", "Bob"].map(|name| member(&mut kit, name));
    kit.say(ann, "/siati start");
    let page = kit.browse("Bob", PANEL);
    let [taken, free] = ["A1", "A2"].map(|cell| kit.press_line(page, &format!("siati search {cell}"), ""));
    kit.say(ann, "/siati search A1");
    assert!(kit.send_press(page, free).contains("in A2"));
    assert!(kit.send_press(page, taken).contains("out of date"));
    assert!(kit.page_text(page).contains("You searched A2"));

    let panel = kit.panel(page);
    let asking: Vec<_> =
        panel.buttons.iter().filter(|it| it.question().is_some()).map(|it| &it.command).collect();
    assert_eq!(asking, ["siati advance 1", "siati cancel 1", "siati leave"]);
}
