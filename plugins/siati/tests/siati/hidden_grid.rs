//! The game master's sheet, and running a hunt from it.

use devias_siati::GRID_PANEL;

use crate::*;

/// Returns the cells that a line of `/siati grid` names.
fn cells_in(sheet: &str, heading: &str) -> Vec<String> {
    let line = sheet.split_once(heading).unwrap().1.lines().next().unwrap();
    // A long list goes on in the next line.
    line.split_terminator(',').map(|entry| entry.trim()[..2].to_owned()).collect()
}

#[test]
fn a_game_master_runs_the_hunt_from_the_hidden_grid() {
    let mut kit = kit();
    let master = kit.join("Mod");
    kit.say(master, "/siati create manual");
    let sheet = kit.expect(master, "/mod minigame grid", "hidden grid of quest 1");
    // The quest waits while the sheet is printed and the players gather.
    kit.wait_seconds(3600);
    let ann = member(&mut kit, "Ann");
    kit.say(ann, "/move Lorencia 130 130");

    let item = &cells_in(&sheet, "Items: ")[0];
    kit.expect(master, &format!("/siati credit Zed {item}"), "Zed is not on this quest");
    kit.expect(ann, &format!("/siati credit Ann {item}"), "You play in this quest");
    let bag = |kit: &Kit| {
        kit.player(ann).belongings().bag().map(|it| u32::from(it.item.state.durability) + 1).sum::<u32>()
    };
    let before = bag(&kit);
    kit.expect(master, &format!("/siati credit ann {item}"), "Ann finds something");
    kit.wait_seconds(1);
    assert!(bag(&kit) > before);
    kit.expect(master, &format!("/siati credit Ann {item}"), "already");

    let strays = cells_in(&sheet, "Stray fairies: ");
    assert_eq!(strays.len(), 15);
    for cell in strays {
        kit.expect(master, &format!("/siati credit Ann {cell}"), "Ann finds a stray fairy");
    }
    assert_eq!(phase(&kit), Some(Phase::Escort { step: 0 }));
}

#[test]
fn whoever_reads_the_grid_cannot_play_in_its_quest_and_the_members_are_told() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann");
    let master = member(&mut kit, "Mod");
    let page = kit.browse("Ann", PANEL);
    assert!(!kit.expect(master, "/siati grid", "You play in this quest").contains("Stray fairies:"));

    kit.say(master, "/siati leave");
    kit.expect(master, "/siati grid", "Stray fairies:");
    assert!(notices(&kit.received(ann)).contains("read by the game master Mod"));
    assert!(details(&kit, page).contains("read by the game master Mod"));

    kit.crash();
    let master = kit.return_as(master);
    kit.expect(master, "/siati join 1", "so you cannot play in it");
    kit.expect(master, "/siati join", "It is quest 2");
}

#[test]
fn the_sheet_is_sent_only_to_a_game_master_who_has_asked_for_that_grid() {
    let mut kit = kit();
    member(&mut kit, "Ann");
    let player = kit.join_as("Zed", ClassId(4), Role::Player);
    let master = kit.join("Mod");
    let has_grid = |kit: &Kit, page| kit.panel(page).parts.iter().any(|part| matches!(part, Part::Grid(_)));
    for client in [player, master] {
        kit.say(client, "/siati status 1");
    }
    assert!(!notices(&kit.say(player, "/siati grid 1")).contains("Stray fairies:"));
    let pages = ["Ann", "Zed", "Mod"].map(|name| kit.browse(name, GRID_PANEL));
    assert_eq!(pages.map(|page| has_grid(&kit, page)), [false; 3]);

    kit.say(master, "/siati grid 1");
    assert_eq!(pages.map(|page| has_grid(&kit, page)), [false, false, true]);

    // The next quest has the same number, and a grid that nobody has read.
    for line in ["/siati cancel", "/siati create"] {
        kit.say(master, line);
    }
    assert!(!has_grid(&kit, pages[2]));
}
