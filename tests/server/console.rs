//! The admins' console, over plain HTTP and in Chromium.

use devias::world::protocol::*;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Executor};

use crate::browser::Driver;
use crate::site::{Surfer, status_of};
use crate::*;

const PAGES: [&str; 10] = [
    "/",
    "/map",
    "/map/dots",
    "/accounts",
    "/accounts/ann",
    "/events",
    "/data",
    "/backups",
    "/tokens",
    "/log",
];
const ACTIONS: [&str; 14] = [
    "/tokens/create",
    "/tokens/revoke",
    "/kick",
    "/notice",
    "/accounts/ann/ban",
    "/accounts/ann/password",
    "/accounts/ann/give",
    "/accounts/ann/vip",
    "/accounts/ann/gens",
    "/end-hunt",
    "/events/start",
    "/events/stop",
    "/events/next",
    "/data/reload",
];
const MARKUP: &str = "<img src=x onerror=alert(1)>";

fn home() -> Home {
    let home = Home::new();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.add_game_master("Ann");
    home
}

pub fn admin(server: &Server) -> Surfer {
    let mut admin = Surfer::at(server.console(), "/sign-in");
    assert_eq!(admin.sign_in("boss", PASSWORD).0, 303);
    admin.get("/log");
    admin
}

#[test]
fn the_tests_know_every_guarded_route() {
    let routes = include_str!("../../src/web/console/mod.rs").split(".route_layer").next().unwrap();
    let of_moderation = moderation::PAGES.len() + moderation::ACTIONS.len();
    let known = PAGES.len() + ACTIONS.len() + of_moderation + history::PAGES.len();
    let known = known + messenger::PAGES.len() + messenger::ACTIONS.len();
    assert_eq!(routes.matches(".route(").count(), known);
}

#[tokio::test]
async fn every_route_is_refused_to_all_but_admins() {
    let home = home();
    home.succeeds(&["account", "create", "pat", "--password", PASSWORD]);
    let server = home.serve(&[]);
    let mut visitors = vec![Surfer::at(server.console(), "/sign-in")];
    for name in ["pat", "ann"] {
        let mut visitor = Surfer::at(server.console(), "/sign-in");
        assert_eq!(visitor.sign_in(name, PASSWORD).0, 403);
        visitors.push(visitor);
    }
    // Not even an admin's session on the players' site opens the console.
    for name in ["pat", "boss"] {
        let mut player = Surfer::new(&server);
        assert_eq!(player.sign_in(name, PASSWORD).0, 303);
        assert_eq!(player.get("/accounts").0, 404);
        visitors.push(player.moved_to(server.console(), "devias-console"));
    }
    let fields = [
        ("banned", "yes"),
        ("password", "stolen"),
        ("words", "hi"),
        ("game", "Blood Castle"),
        ("name", "Ann"),
    ];
    for mut visitor in visitors {
        for path in PAGES.iter().chain(&moderation::PAGES).chain(&history::PAGES).chain(&messenger::PAGES) {
            assert_eq!(visitor.get(path), (303, String::new()), "{path}");
        }
        for path in ACTIONS.iter().chain(&messenger::ACTIONS).chain(&moderation::ACTIONS) {
            assert_eq!(visitor.post(path, &fields).0, 401, "{path}");
        }
    }
    assert_eq!(server.try_login("ann", PASSWORD).await, LoginResult::Accepted);
    let mut admin = admin(&server);
    for path in PAGES.iter() {
        assert_eq!(admin.get(path).0, 200, "{path}");
    }
    assert_eq!(admin.get("/log").1.matches("<tr>").count(), 3, "nothing but the making of three accounts");
    for path in ACTIONS.iter().chain(&messenger::ACTIONS).chain(&moderation::ACTIONS) {
        assert_eq!(admin.post(path, &[("form", "forged")]).0, 403, "{path}");
    }
    home.succeeds(&["account", "ban", "boss"]);
    assert_eq!(admin.get("/").0, 303);
}

#[tokio::test]
async fn a_gift_that_is_sent_twice_is_given_once() {
    let home = home();
    let server = home.serve(&[]);
    let mut admin = admin(&server);
    for _ in 0..2 {
        admin.post(
            "/accounts/ann/give",
            &[("item", "jewel of bless"), ("level", "0"), ("count", "3"), ("key", "7")],
        );
    }
    admin.post(
        "/accounts/ann/give",
        &[("item", "jewel of blss"), ("level", "0"), ("count", "3"), ("key", "8")],
    );
    assert!(admin.get("/accounts/ann").1.contains("did you mean"));
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    ann.catch_up().await.unwrap();
    assert_eq!(ann.sight.inventory.values().filter(|item| item.kind == ItemKind::new(14, 13)).count(), 3);
}

#[test]
fn the_console_answers_only_to_its_own_names() {
    let home = Home::new();
    home.write("devias.toml", "admin_hosts = ['admin.example']");
    let server = home.serve(&[]);
    for path in ["/sign-in", "/metrics", "/healthz", "/site.css"] {
        let status =
            |host| status_of(server.console(), &format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n"));
        assert_eq!(["localhost:9000", "127.0.0.1", "admin.example"].map(status), ["HTTP/1.1 200 OK"; 3]);
        assert_eq!(status("evil.example:8081"), "HTTP/1.1 421 Misdirected Request");
    }
    assert_eq!(status_of(server.console(), "GET /healthz HTTP/1.0\r\n\r\n"), "HTTP/1.0 200 OK");
    assert_eq!(status_of(server.site(), "GET / HTTP/1.1\r\nHost: any.example\r\n\r\n"), "HTTP/1.1 200 OK");
}

#[tokio::test(flavor = "multi_thread")]
async fn every_form_that_is_sent_twice_and_left_during_a_slow_save_is_done_and_logged_once() {
    let home = home();
    let server = home.serve(&[]);
    let _ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    home.add_game_master("Bob");
    let mut bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    for line in ["/setlevel 10", "/setmoney 10000", "/move Silent Map 100 100"] {
        bob.say(line).await.unwrap();
    }
    bob.hunt_offline().await.unwrap();
    let mut admin = admin(&server);
    let forms = [
        ("/end-hunt", "name=Bob", "Ended the offline hunt of Bob"),
        ("/accounts/ann/gens", "character=Ann&family=Duprian&contribution=10", "Put Ann in Gens"),
        ("/accounts/boss/give", "item=Jewel+of+Bless&level=0&count=3", "Gave 3"),
        ("/accounts/boss/vip", "take=yes", "Ordered for boss"),
        ("/notice", "words=hello", "Sent the notice: hello"),
        ("/events/start", "game=Blood+Castle", "Started Blood Castle"),
        ("/events/stop", "game=Blood+Castle", "Stopped Blood Castle"),
        ("/events/next", "game=Castle+Siege", "Moved Castle Siege on"),
        ("/data/reload", "", "Reloaded"),
        ("/kick", "name=Ann", "Kicked Ann"),
        ("/accounts/ann/password", "password=another", "Set the password"),
        ("/accounts/ann/ban", "banned=yes", "Banned ann"),
        ("/tokens/create", "name=shop&read=yes", "Created the API token shop"),
        ("/tokens/revoke", "token=shop", "Revoked the API token shop"),
    ];
    assert_eq!(forms.len(), ACTIONS.len());
    let mut lock = SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();
    lock.execute("BEGIN IMMEDIATE").await.unwrap();
    let mut clicks = Vec::new();
    for (path, fields, _) in forms {
        clicks.extend([(); 2].map(|()| admin.post_without_waiting(path, &format!("key=7&{fields}"))));
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
    // A form that the server has not read yet would be lost with its connection, and nothing shows when it has.
    tokio::time::sleep(Duration::from_secs(2)).await;
    drop(clicks);
    lock.execute("ROLLBACK").await.unwrap();

    // Forms are carried out in turn, so this one ends after all of those.
    admin.post("/notice", &[("words", "last")]);
    let log = admin.get("/log").1;
    for (.., line) in forms {
        assert_eq!(log.matches(line).count(), 1, "{line} in {log}");
    }
    assert_eq!(admin.get("/accounts/boss").1.matches(">Jewel of Bless</a>").count(), 3);
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn an_admin_spends_a_day_in_chromium() {
    let Some(driver) = Driver::start() else { return };
    let home = home();
    if let Ok(folder) = std::env::var("DEVIAS_SCREENSHOT_TERRAIN") {
        home.succeeds(&["maps", "import", &folder]);
    }
    home.write("seed-data/mini-games/marked.toml", &format!("[[game]]\nid = 'marked'\nname = '{MARKUP}'\nkind = 'fortress'\nweekdays = ['monday']\narrival_gate = 317\nexit_gate = 17\ngarrison = 'wednesday'\nportal_opens = 'when_cleared'\nexperience_factor = 0\nentry = {{ ticket = 'Jewel of Soul' }}\nphases = {{ standby = '60s', fight = '5m', loot = '10s' }}"));
    let server = home.serve(&["--clock", "2027-01-04T20:30", "--timezone", "Europe/Berlin"]);
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    let tab = driver.open(&server).await.at(server.console());
    let stays_text = async |name: &str| {
        tab.shows(&[MARKUP]).await;
        assert_eq!(tab.run("return document.querySelectorAll('main img').length").await, 0);
        tab.inspect(name).await;
    };
    tab.go("/").await;
    tab.inspect("console-sign-in").await;
    tab.fill("[name=account]", "boss").await;
    tab.fill("[name=password]", PASSWORD).await;
    tab.click("Sign in").await;
    tab.shows(&["Ann Dark Knight\t1"]).await;
    ann.say("/setlevel 7").await.unwrap();
    tab.shows(&["Ann Dark Knight\t7"]).await;
    tab.fill("[name=words]", MARKUP).await;
    tab.click("Send").await;
    ann.wait_for("the notice", |sight| sight.last_notice == MARKUP).await.unwrap();
    stays_text("console-online").await;

    tab.go("/map?map=0&player=Ann").await;
    ann.say("/move 0 180 120").await.unwrap();
    let dot = "return document.querySelector('circle.player')?.getAttribute('cx')";
    let started = Instant::now();
    while tab.run(dot).await != "180" {
        assert!(started.elapsed() < Duration::from_secs(30), "the map does not follow");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert!(tab.run("return document.querySelectorAll('circle.monster').length").await.as_u64() > Some(100));
    let view = "return document.getElementById('map').getAttribute('viewBox')";
    assert_eq!(tab.run(view).await, "148 88 64 64");
    tab.inspect("console-map").await;
    tab.click("Whole map").await;
    assert_eq!(tab.run(view).await, "0 0 256 256");

    tab.go("/events").await;
    tab.click("Start").await;
    ann.wait_for("the news", |sight| sight.last_notice.contains("Blood Castle is open")).await.unwrap();
    for command in ["/setlevel 50", "/item 13 18 1", "/move 2 216 29"] {
        ann.say(command).await.unwrap();
    }
    ann.send(Tournament::BloodCastle.entry_request(1, 0xFF)).await.unwrap();
    ann.wait_for("the castle", |sight| sight.map == MapId(11)).await.unwrap();
    tab.go("/events").await;
    tab.shows(&["Blood Castle 1\tAnn"]).await;
    stays_text("console-events").await;
    tab.run("[...document.querySelectorAll('[value=\"Blood Castle\"] ~ button')].forEach(it => it.id = 'it'); setTimeout(() => it.click(), 500)").await;
    tab.agree().await;
    ann.wait_for("the cloak", |sight| {
        sight.inventory.values().any(|item| item.kind == ItemKind::new(13, 18)) && sight.map == MapId(2)
    })
    .await
    .unwrap();

    tab.go("/accounts?q=nn").await;
    tab.shows(&["ann\tgm\tAnn"]).await;
    tab.inspect("console-accounts").await;
    tab.go("/accounts/ann").await;
    tab.fill("[name=item]", "Jewel of Lfe").await;
    tab.click("Give").await;
    tab.shows(&["Nothing was given"]).await;
    assert_eq!(tab.run("return document.querySelector('[name=item]').value").await, "Jewel of Lfe");
    tab.fill("[name=item]", "Jewel of Life").await;
    tab.click("Give").await;
    tab.shows(&["Gave 1 × Jewel of Life"]).await;
    ann.wait_for("the gift", |sight| sight.inventory.values().any(|item| item.kind == ItemKind::new(14, 16)))
        .await
        .unwrap();
    tab.fill("[name=password]", "another").await;
    tab.click("Set the password").await;
    tab.shows(&["Set the password of"]).await;
    tab.inspect("console-account").await;
    tab.click("Ban").await;
    tab.agree().await;
    tab.shows(&["Banned ann"]).await;
    ann.expect("the logout", |message| matches!(message, ServerMessage::LoggedOut(_)).then_some(()))
        .await
        .unwrap();
    assert_eq!(server.try_login("ann", "another").await, LoginResult::Banned);
    tab.go("/addresses?q=127.0.0.0/8").await;
    tab.inspect("console-bans").await;

    home.write(
        "seed-data/starting-items.csv",
        &format!("classes,slot,item\nall,20,{MARKUP}\nall,21,Jewel of Blss"),
    );
    tab.go("/data").await;
    tab.click("Reload").await;
    tab.shows(&["The old data stays in force"]).await;
    stays_text("console-data").await;
    tab.go("/log").await;
    let log = tab.shows(&["Banned ann"]).await;
    assert!(
        log.contains("/setlevel 50") && log.contains("Stopped Blood Castle") && !log.contains("another"),
        "{log}"
    );
    stays_text("console-log").await;
}
