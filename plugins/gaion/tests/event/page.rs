//! `/play/gaion`, and the best times.

use devias_gaion::PANEL;
use devias_world::panels::{Part, Stop};
use devias_world::testkit::Page;
use devias_world::{Role, Text};

use crate::*;

fn stops(kit: &Kit, page: Page) -> Vec<Stop> {
    let track = |part: &Part| if let Part::Track { stops, .. } = part { Some(stops.clone()) } else { None };
    kit.panel(page).parts.iter().find_map(track).unwrap()
}

/// Returns the rows of one of the tables below the buttons.
fn table(kit: &Kit, page: Page, place: usize) -> Vec<String> {
    let Part::Table { rows, .. } = &kit.panel(page).details[place] else { panic!("no table") };
    rows.iter().map(|row| kit.world().data().texts.render(&Text::join(row, " | "))).collect()
}

#[track_caller]
fn assert_shows(kit: &Kit, page: Page, words: &str) {
    let text = kit.page_text(page).replace('\n', " ");
    assert!(text.contains(words), "no {words:?} in {text}");
}

#[test]
fn the_page_shows_the_week_and_the_bag_of_a_character_that_is_not_in_the_game() {
    let mut kit = kit_at("2027-01-06T21:30");
    let ann = kit.join("Ann");
    for (number, count) in [(101, 3), (103, 1), (106, 2)] {
        give(&mut kit, ann, ItemKind::new(14, number), count);
    }
    kit.disconnect(ann);
    kit.wait_seconds(5);
    let page = kit.browse("Ann", PANEL);
    assert_shows(&kit, page, "Wednesday: Kato guards the Third Secromicon Fragment");
    assert_shows(&kit, page, "Scraps 3 / 5  |  Orders 0  |  Fragments 2 / 6  |  Next day in 2 h 30 min");
    assert_shows(&kit, page, "Ann: You have 3 of the 5 scraps");
    let week = stops(&kit, page);
    let earned: Vec<_> = week.iter().map(|stop| stop.is_earned).collect();
    assert_eq!(earned, [true, false, false, true, false, false, false]);
    assert_eq!(week.iter().position(|stop| stop.is_current), Some(2));
    assert_shows(&kit, page, "Sunday / Gaion Kharein / Secromicon");

    // The open page follows the bag and the calendar.
    let ann = kit.return_as(ann);
    give(&mut kit, ann, SCRAP, 2);
    kit.say(ann, "/clock 2027-01-07T00:00");
    kit.wait_seconds(5);
    assert_shows(&kit, page, "Bring your scraps to Adviser Jerinteu or Lugard");
    assert_eq!(stops(&kit, page).iter().position(|stop| stop.is_current), Some(3));
}

#[test]
fn a_visitor_without_a_character_sees_the_week_and_no_button_for_a_plugin_that_is_off() {
    let mut kit = kit();
    let page = kit.browse("guest", PANEL);
    assert_shows(&kit, page, "You have no character yet");
    assert!(!kit.page_text(page).contains("Scraps"));
    assert_eq!(stops(&kit, page).len(), 7);
    assert_eq!(table(&kit, page, 0)[0], "Monday's fortress | Not won yet | –");
    assert!(kit.panel(page).buttons.iter().all(|button| !button.command.starts_with("raid")));
}

#[test]
fn the_character_in_the_game_comes_first_and_the_others_are_listed() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann");
    give(&mut kit, ann, FIRST_FRAGMENT, 1);
    kit.disconnect(ann);
    let second = kit.connect("Ann");
    kit.log_in(second);
    let name = Name::new("Annika").unwrap();
    kit.send(second, ClientMessage::CreateCharacter { name, class: ClassId(4) });
    let page = kit.browse("Ann", PANEL);
    assert_shows(&kit, page, "Ann: You have");
    kit.send(second, ClientMessage::SelectCharacter(name));
    kit.wait_seconds(5);
    assert_shows(&kit, page, "Annika: You have");
    assert_eq!(table(&kit, page, 1), ["Ann | 0 | 0 | 1 / 6"]);
}

/// Plays Monday's fortress with ordinary players, who take this many seconds over the last fight.
fn win_in(kit: &mut Kit, party: &[Client], seconds: u64) -> Vec<ServerMessage> {
    let teleport = |kit: &mut Kit, client, instance, tile| {
        let id = kit.id(client);
        kit.act(|world| world.teleport(id, instance, tile, Direction::default()));
    };
    for client in party {
        let id = kit.id(*client);
        let order = kit.world().data().items.fresh(ORDER, 0);
        kit.act(|world| world.exchange(id, &[], &[order])).unwrap();
        teleport(kit, *client, kit.world().standing_instance(DEVIAS).unwrap(), Tile::new(228, 220));
    }
    for client in party {
        enter(kit, *client);
    }
    for zone in zones(kit, party[0]) {
        kit.wait_seconds(60);
        let Some(portal) = zone.portal else { break };
        kill(kit, party[0], is_guard);
        let gates = &kit.world().data().maps.get(kit.place(party[0]).0).unwrap().gates;
        let tile = gates.iter().find(|gate| gate.id == portal).unwrap().area.centre();
        for client in party {
            teleport(kit, *client, kit.player(*client).instance(), tile);
            kit.send(*client, ClientMessage::EnterGate(portal));
        }
    }
    kit.wait_seconds(seconds);
    kit.received(party[0]);
    kill(kit, party[0], is_guard);
    let told = kit.received(party[0]);
    kit.wait_seconds(61);
    told
}

#[test]
fn only_a_faster_win_without_staff_is_a_best_time_and_it_outlasts_a_crash() {
    let mut kit = kit_with(&[(DAYS, "min_level = 15", "min_level = 1")]);
    let [ann, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| kit.join_as(name, ClassId(4), Role::Player));
    kit.form_party(&[ann, bob]);
    let page = kit.browse("Cid", PANEL);

    let told = win_in(&mut kit, &[ann, bob], 2);
    assert_told(&told, "Your run took 2:02, which is your best here.");
    assert_told(&told, "Monday's fortress has a new best time: 2:02, by Ann, Bob.");
    assert!(!notices(&win_in(&mut kit, &[cid], 2)).contains("new best time"));
    assert_eq!(table(&kit, page, 0)[0], "Monday's fortress | Ann, Bob | 2:02 | 2:02");
    win_in(&mut kit, &[cid], 1);
    assert_told(&win_in(&mut kit, &[cid], 2), "Your run took 2:02.");
    let staff = hero(&mut kit, "Gem");
    assert_told(&win_in(&mut kit, &[staff], 0), "sets no best time");

    kit.crash();
    let page = kit.browse("Ann", PANEL);
    assert_eq!(
        table(&kit, page, 0)[..2],
        ["Monday's fortress | Cid | 2:01 | 2:02", "Tuesday's fortress | Not won yet | – | –"]
    );
    let ann = kit.return_as(ann);
    assert_told(&kit.say(ann, "/gaion"), "From Monday: Destler 2:01, Vermont,");
}
