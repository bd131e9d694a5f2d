//! The pages round the panels, in Chromium.

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::key::Key;

use super::public::MONDAY_IN_BERLIN;
use super::sign_ins::code_for;
use super::*;
use crate::browser::{Driver, Tab};

impl Tab {
    /// Presses these keys, wherever the focus is.
    async fn strike_keys(&self, keys: &str) {
        let mut actions = KeyActions::new("keyboard".into());
        for value in keys.chars() {
            actions = actions.then(KeyAction::Down { value }).then(KeyAction::Up { value });
        }
        self.client.perform_actions(actions).await.unwrap();
    }

    /// Presses Tab until the focus is on what the selector names.
    async fn tab_to(&self, selector: &str) {
        for _ in 0..40 {
            self.strike_keys(&Key::Tab).await;
            if self.run(&format!("return document.activeElement.matches(`{selector}`)")).await == true {
                return;
            }
        }
        panic!("the keyboard does not reach {selector}");
    }

    async fn check_that_a_phones_header_is_one_row(&self) {
        self.resize(320, 600).await;
        let height = self.run("return document.querySelector('header').offsetHeight").await;
        assert!(height.as_u64().unwrap() <= 56, "the header is {height} px high");
    }

    async fn submit_twice(&self, action: &str, pause_ms: u32) {
        let button = format!("document.querySelector('[action^=\"{action}\"] button')");
        self.run(&format!("for (const wait of [0, {pause_ms}]) setTimeout(() => {button}.click(), wait)"))
            .await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_visitor_reads_the_week_in_her_own_zone_and_keeps_her_account_by_keyboard() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    home.add_game_master("Bob");
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    let server = home.serve(&MONDAY_IN_BERLIN);
    let _bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    let mut elsewhere = Surfer::new(&server);
    elsewhere.sign_up("Ann", PASSWORD);
    let gift = [("item", "Jewel of Life"), ("level", "0"), ("count", "3"), ("key", "1")];
    let tab = driver.open(&server).await;
    driver.set_time_zone(&tab, "Asia/Tokyo").await;
    tab.go("/").await;
    tab.inspect("front").await;
    tab.check_that_a_phones_header_is_one_row().await;
    tab.go("/events").await;
    assert!(tab.shows(&["Times are in Asia/Tokyo"]).await.contains("Today, Tuesday 5 January"));
    tab.inspect("events").await;
    tab.tab_to(".zone a").await;
    tab.strike_keys(&Key::Enter).await;
    assert!(tab.shows(&["Times are in Europe/Berlin"]).await.contains("Today, Monday 4 January"));

    drop(server.newcomer("Ann", Dialect::Classic, 1.0).await);
    tab.go("/account").await;
    tab.inspect("sign-in").await;
    crate::console::admin(&server).post("/accounts/ann/give", &gift);
    tab.tab_to("[name=account]").await;
    tab.strike_keys(&format!("ann{}{PASSWORD}{}", Key::Tab, Key::Enter)).await;
    tab.shows(&["Where you are signed in"]).await;
    let began = tab
        .run("const time = document.querySelector('time'); return [time.dateTime, time.textContent]")
        .await;
    let in_tokyo =
        began[0].as_str().unwrap().parse::<jiff::Timestamp>().unwrap().in_tz("Asia/Tokyo").unwrap();
    assert_eq!(began[1], in_tokyo.strftime("%Y-%m-%d %H:%M").to_string());
    tab.tab_to("[name=name]").await;
    tab.strike_keys(&format!("Bob{}", Key::Enter)).await;
    tab.shows(&["Another player has that name"]).await;
    tab.inspect("account").await;
    tab.tab_to("[value=others]").await;
    tab.strike_keys(&Key::Enter).await;
    tab.shows(&["That is done"]).await;
    assert!(!elsewhere.is_signed_in());

    tab.go("/").await;
    tab.check_that_a_phones_header_is_one_row().await;
    tab.tab_to(".menu-button").await;
    tab.strike_keys(&Key::Enter).await;
    let within_reach = "return [...document.querySelectorAll('nav a, nav button')].map((it) => it.getBoundingClientRect())
        .every((box) => box.height >= 44 && box.left >= 0 && box.right <= innerWidth && box.bottom <= innerHeight)";
    assert_eq!(tab.run(within_reach).await, true);
    tab.inspect("menu").await;
    tab.tab_to("nav [href='/ledger']").await;
    tab.strike_keys(&Key::Enter).await;
    tab.shows(&["Nothing has come in"]).await;

    // The check itself must be able to fail.
    tab.run("document.querySelector('main').append(document.createElement('input'))").await;
    let faults = tab.accessibility_faults().await;
    assert!(
        std::env::var_os("DEVIAS_AXE").is_none() || faults.iter().any(|fault| fault.starts_with("label"))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_double_tap_on_make_the_account_or_use_the_code_ends_signed_in() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    let server = home.serve(&[]);
    let tab = driver.open(&server).await;
    for pause_ms in [5, 30, 150] {
        let name = format!("Ann{pause_ms}");
        tab.go("/sign-up?next=/account").await;
        for (field, words) in [("account", name.as_str()), ("password", PASSWORD), ("again", PASSWORD)] {
            tab.fill(&format!("[name={field}]"), words).await;
        }
        tab.submit_twice("/sign-up", pause_ms).await;
        let page = tab.shows(&["Where you are signed in", "is taken", "Sorry"]).await;
        assert!(page.contains("this one"), "{page}");
        tab.client.delete_all_cookies().await.unwrap();

        let mut in_game = server.newcomer(&name, Dialect::Classic, 1.0).await;
        tab.go("/account").await;
        tab.fill("[name=code]", &code_for(&mut in_game).await).await;
        tab.submit_twice("/code", pause_ms).await;
        let page = tab.shows(&["Where you are signed in", "code is wrong", "Sorry"]).await;
        assert!(page.contains("this one"), "{page}");
        tab.client.delete_all_cookies().await.unwrap();
    }
}
