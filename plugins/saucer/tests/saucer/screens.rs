//! Panels in the client and in the browser.

use devias_saucer::{PANEL, slots};
use devias_world::Role;
use devias_world::host::PageUpdate;
use devias_world::protocol::*;

use crate::*;

fn menu(messages: &[ServerMessage]) -> Vec<String> {
    let last = messages
        .iter()
        .rev()
        .find_map(|message| if let ServerMessage::Menu(entries) = message { Some(entries) } else { None });
    last.into_iter().flatten().map(|entry| entry.command.clone()).collect()
}

#[test]
fn the_host_opens_the_saucer_and_not_his_shop() {
    let with_shop = ("seed-data/monsters.csv", "Moss The Merchant,npc,,", "Moss The Merchant,npc,merchant,");
    let mut kit = Kit::new(source(&[with_shop]).load().unwrap());
    let ann = kit.join("Ann");
    kit.say(ann, "/move Lorencia 126 130");
    let replies = kit.talk_to(ann, MonsterKind(492));
    assert!(notices(&replies).starts_with("== The Crumb Saucer ==  |  Cookies 2,000  |  Vault 25,000"));
    assert!(
        !replies.iter().any(|reply| matches!(reply, ServerMessage::Window { .. } | ServerMessage::Menu(_)))
    );
}

#[test]
fn a_click_in_the_command_window_works_once() {
    let mut kit = Kit::new(rigged(0));
    let ann = kit.join_as("Ann", ClassId(4), Role::Player);
    let all = menu(&kit.request(ann, ClientMessage::ListCommands));
    assert!(all.contains(&"/saucer".into()) && !all.contains(&"/item".into()));
    let entries = menu(&kit.say(ann, "/slots"));
    let spin = entries.iter().find(|entry| entry.starts_with("/slots 50 #")).unwrap();
    let next = menu(&kit.say(ann, spin));
    refuses(&mut kit, ann, spin, "out of date");
    say(&mut kit, ann, &format!("{} 25", next[1]));
    assert_eq!(balance(&kit, ann), 2000 - 50 - 25);
    assert_eq!(menu(&kit.say(ann, "/close")), all);
}

#[test]
fn every_game_fits_the_clients_log_and_a_spin_is_one_message() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for line in [
        "/saucer",
        "/slots 10",
        "/roulette red 10",
        "/blackjack 10",
        "/blackjack stand",
        "/heist",
        "/poker",
        "/saucer profile",
        "/help",
    ] {
        let replies = kit.say(ann, line);
        let blue = replies
            .iter()
            .filter(|reply| matches!(reply, ServerMessage::Notice { style: NoticeStyle::Blue, .. }));
        assert!(
            blue.count() <= 6 && notices(&replies).lines().all(|line| line.chars().count() <= 135),
            "{}",
            notices(&replies)
        );
        kit.wait_seconds(10);
        assert_eq!(notices(&kit.received(ann)), "");
    }
    kit.expect(ann, "/help", "/help 2 lists more");
    kit.expect(ann, "/help 2", "/poker");
}

#[test]
fn a_page_can_press_only_what_it_shows_and_only_once() {
    let mut kit = Kit::new(rigged(0));
    kit.add_account("boss", Role::Admin);
    let page = kit.browse("boss", slots::PANEL);
    let other = kit.browse("boss", slots::PANEL);
    let spin = kit.press_line(page, "slots 10", "");
    let from_other = kit.press_line(other, "slots 10", "");
    kit.send_press(page, spin.clone());
    for (page, line) in [
        (page, spin),
        (other, from_other),
        (page, "slots 10".into()),
        (page, kit.press_line(page, "cookies daily", "")),
        (page, kit.press_line(page, "goldnotice", "hello")),
    ] {
        assert!(kit.send_press(page, line.clone()).contains("out of date"), "{line}");
    }
    assert_eq!(stored(&kit, Purse::Account(page.account)), 1990);
    assert!(kit.page_text(other).contains("Cookies 1,990"));

    let stranger = Page { account: kit.browse("eve", PANEL).account, ..page };
    kit.send_press(stranger, kit.press_line(page, "slots 10", ""));
    assert_eq!(stored(&kit, Purse::Account(page.account)), 1990);
}

#[test]
fn no_page_sees_a_spin_before_it_is_saved() {
    let mut kit = Kit::new(rigged(0));
    let page = kit.browse("ann", slots::PANEL);
    kit.page_updates(page);
    kit.pause_store(true);
    kit.press(page, "slots 10", "");
    let late = kit.browse("ann", slots::PANEL);
    assert_eq!([kit.page_updates(page), kit.page_updates(late)], [[], []]);
    kit.pause_store(false);
    assert!(
        matches!(kit.page_updates(late)[..], [PageUpdate::Drawn { .. }, PageUpdate::News(..)]),
        "the spin, then its badge"
    );
}

#[test]
fn an_account_is_one_in_client_and_browser_and_is_let_go_after_both() {
    let mut kit = Kit::new(rigged(0));
    let ann = kit.join("Ann");
    let page = kit.browse("Ann", slots::PANEL);
    say(&mut kit, ann, "/slots 100");
    kit.disconnect(ann);
    kit.press(page, "again", "");
    assert_eq!(cookies::balance(kit.world(), page.account), Cookies(1800));
    kit.close_page(page);
    assert_eq!(kit.world().name_of(page.account), None);
    let ann = kit.return_as(ann);
    kit.expect(ann, "/cookies", "1,800");
}

#[test]
fn every_button_that_stakes_the_whole_balance_asks_first() {
    let mut kit = Kit::new(rigged(0));
    let ann = kit.join("Ann");
    set_balance(&mut kit, ann, 200);
    let page = kit.browse("Ann", slots::PANEL);
    let asking = |kit: &Kit| -> Vec<String> {
        let panel = kit.panel(page);
        let asking = panel.buttons.iter().filter(|button| button.question().is_some());
        asking.map(|button| button.command.clone()).collect()
    };
    assert_eq!(asking(&kit), ["slots all"]);
    kit.press(page, "slots 100", "");
    assert_eq!(asking(&kit), ["again", "slots all", "slots 100"]);
}

#[test]
fn the_last_outcome_has_its_time_and_a_bankruptcy_replaces_it() {
    let mut kit = Kit::at(rigged(0), "2027-01-04T20:00", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    assert!(!say(&mut kit, ann, "/slots all").contains("2027"));
    kit.wait_seconds(60);
    kit.expect(ann, "/slots", "Monday 2027-01-04 20:00  |  All-In, and you lose 2,000.");
    say(&mut kit, ann, "/bankrupt");
    kit.crash();
    let page = kit.browse("Ann", slots::PANEL);
    let shown = kit.page_text(page);
    assert!(shown.contains("A fresh start") && !shown.contains("you lose"), "{shown}");
}

#[test]
fn run_it_back_names_the_bet_at_roulette() {
    let mut kit = kit();
    let page = kit.browse("ann", devias_saucer::roulette::PANEL);
    kit.press(page, "roulette", "odd 50");
    assert_eq!(kit.world().data().texts.render(&kit.panel(page).buttons[0].label), "Run It Back (50 on Odd)");
}
