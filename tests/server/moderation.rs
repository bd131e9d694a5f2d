//! Bans, mutes, roles and addresses on a running server, and the console's answers to mistakes.

use devias::world::protocol::*;

use crate::console::admin;
use crate::site::{Surfer, told};
use crate::*;

/// The test of the console's guard tries these too. The last page leads to another.
pub const PAGES: [&str; 3] = ["/online", "/addresses", "/characters/Ann"];
pub const ACTIONS: [&str; 6] = [
    "/accounts/ann/mute",
    "/accounts/ann/role",
    "/addresses/ban",
    "/addresses/unban",
    "/events/close",
    "/events/reopen",
];

fn home() -> Home {
    let home = Home::new().without_invasions();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.succeeds(&["account", "create", "ann", "--password", PASSWORD]);
    home
}

async fn hears(bot: &mut Bot, words: &str) {
    let has_words = |message: &ServerMessage| {
        matches!(message, ServerMessage::Notice { text, .. } if text.contains(words)).then_some(())
    };
    bot.expect(words, has_words).await.unwrap();
}

/// Asks for the page until it has these words.
async fn comes_to_show(surfer: &mut Surfer, path: &str, words: &str) -> String {
    let started = Instant::now();
    loop {
        let page = surfer.get(path).1;
        if page.contains(words) {
            return page;
        }
        assert!(started.elapsed() < Duration::from_secs(30), "no {words:?} in {page}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// Sends a form, and returns the page that says what came of it.
#[track_caller]
fn answers(admin: &mut Surfer, path: &str, fields: &[(&str, &str)], words: &str) -> String {
    assert_eq!(admin.post(path, fields).0, 303);
    let page = admin.get("/log?q=no+such+line").1;
    assert!(page.contains(words), "no {words:?} in {page}");
    page
}

#[tokio::test(flavor = "multi_thread")]
async fn mutes_roles_and_bans_reach_a_player_in_a_rehearsal_and_on_the_site() {
    let home = home();
    home.succeeds(&["account", "mute", "ann", "--for", "3d", "--reason", "<b>spam"]);
    home.write("devias.toml", "address_days = 0");
    let server = home.serve(&["--clock", "2099-01-05T20:00"]);
    let mut admin = admin(&server);
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    told(&mut ann, "hello", "Reason: <b>spam").await;
    let mut surfer = Surfer::new(&server);
    surfer.sign_in("ann", PASSWORD);
    let page = surfer.get("/account").1;
    assert!(
        page.contains("You are muted. That ends on") && page.contains("spam") && !page.contains("<b>spam")
    );
    assert!(!page.contains("127.0.0.1"), "this server keeps no addresses");
    answers(&mut admin, "/accounts/ann/mute", &[("muted", "no")], "Unmuted ann.");
    hears(&mut ann, "You may speak again").await;

    answers(&mut admin, "/accounts/boss/role", &[("role", "gm")], "the last admin");
    home.fails(&["account", "role", "boss", "player"], "the last admin");
    answers(&mut admin, "/accounts/ann/role", &[("role", "admin")], "Gave ann the role admin.");
    hears(&mut ann, "You are an admin now").await;
    told(&mut ann, "/ban Nobody 1d", "Nobody is called Nobody").await;
    let mut colleague = Surfer::at(server.console(), "/sign-in");
    colleague.sign_in("ann", PASSWORD);
    assert_eq!(colleague.get("/log").0, 200);
    home.succeeds(&["account", "role", "ann", "player"]);
    assert_eq!(colleague.get("/log").0, 303);
    hears(&mut ann, "an ordinary player now").await;
    told(&mut ann, "/online", "no such command").await;

    let ban = [("banned", "yes"), ("length", "2h"), ("reason", "duping")];
    answers(&mut admin, "/accounts/ann/ban", &ban, "Banned ann for 2 hours. Reason: duping");
    hears(&mut ann, "Reason: duping").await;
    assert_eq!(server.try_login("ann", PASSWORD).await, LoginResult::Banned);
    assert!(!surfer.sign_in("ann", "a guess").1.contains("duping"));
    assert!(surfer.sign_in("ann", PASSWORD).1.contains("Reason: duping"));
    assert!(admin.get("/addresses").1.contains("duping"));
    home.fails(&["account", "ban", "ann", "--for", "7"], "write it like 30m");
    assert!(!home.succeeds(&["address", "show", "127.0.0.1"]).contains("ann"));
}

#[tokio::test(flavor = "multi_thread")]
async fn addresses_are_recorded_and_banned_but_the_console_stays_open() {
    let home = home();
    let server = home.serve(&["--web-proxy", "yes"]);
    let mut admin = admin(&server);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut far = Surfer::behind_proxy(&server, "[2001:db8::7]:4711");
    far.sign_in("ann", PASSWORD);
    let page = comes_to_show(&mut admin, "/accounts/ann", "2001:db8::7").await;
    assert!(page.contains("href=\"/accounts/boss\""), "boss shares 127.0.0.1: {page}");
    assert!(home.succeeds(&["address", "show", "2001:db8::/32"]).contains("ann"));
    assert!(home.succeeds(&["account", "show", "boss"]).contains("  ann "));

    let mut stream = far.open("saucer");
    home.succeeds(&["address", "ban", "2001:db8::1", "--reason", "bots"]);
    while stream.next().is_some() {}
    let (status, page) = far.get("/");
    assert!(status == 403 && page.contains("Reason: bots"), "{page}");
    assert_eq!(Surfer::new(&server).get("/").0, 200);
    ann.catch_up().await.unwrap();

    answers(&mut admin, "/addresses/ban", &[("addresses", "0.0.0.0/0")], "too wide");
    let own = [("addresses", "::ffff:127.0.0.0/104"), ("length", "1h")];
    answers(&mut admin, "/addresses/ban", &own, "Banned 127.0.0.0/8 for 1 hour.");
    server.logged("its address is banned", 1).await;
    assert!(ann.catch_up().await.is_err());
    assert!(Bot::connect(server.game, Dialect::Classic, "Ann", 1.0).await.is_err());
    assert!(Bot::list_channels(server.connect).await.is_err());
    let mut near = Surfer::new(&server);
    assert_eq!(near.get("/").0, 403);
    let mut admin = crate::console::admin(&server);
    answers(&mut admin, "/addresses/unban", &[("addresses", "127.0.0.0/8")], "Unbanned 127.0.0.0/8.");
    comes_to_show(&mut near, "/sign-in", "password").await;
    assert_eq!(server.try_login("ann", PASSWORD).await, LoginResult::Accepted);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_console_says_what_it_did_and_why_it_did_not() {
    let home = home();
    home.succeeds(&["account", "role", "ann", "gm"]);
    let server = home.serve(&["--clock", "2027-01-04T20:30", "--timezone", "Europe/Berlin"]);
    let mut admin = admin(&server);
    let gaion = [("game", "Gaion's Event")];
    answers(&mut admin, "/events/stop", &gaion, "nothing was stopped. It is open all day");
    answers(&mut admin, "/events/stop", &[("game", "Devil Square")], "nothing was stopped.<");
    answers(&mut admin, "/events/close", &gaion, "until it is reopened");
    answers(&mut admin, "/events/start", &gaion, "Reopen it first");
    assert!(admin.get("/events").1.contains(">Reopen<"));
    assert!(!Surfer::new(&server).get("/events").1.contains("fortress"));
    answers(&mut admin, "/events/reopen", &gaion, "Reopened");
    assert_eq!(
        admin.get("/log?who=boss").1.matches("<tr>").count(),
        2,
        "only closing and reopening did anything"
    );

    let gift = [("key", "1"), ("item", "Absolute Weapon of Archangel")];
    let page = answers(&mut admin, "/accounts/ann/give", &gift, "exists only inside Blood Castle");
    assert!(page.contains("name=\"item\" value=\"Absolute Weapon of Archangel\""));
    let long = "abcdefghijklmnopqrstuvwxyz";
    let page =
        answers(&mut admin, "/accounts/ann/password", &[("password", long)], "more than 20 characters");
    assert!(!page.contains(long) && !admin.get("/accounts/ann").1.contains("maxlength"));
    answers(&mut admin, "/notice", &[("words", &"я".repeat(200))], "Sent the notice");
    answers(&mut admin, "/notice", &[("words", &"a".repeat(201))], "this one has 201");
    for path in ["/map?map=x", "/log?before=soon", "/accounts?page=-1", "/accounts/%FF"] {
        let (status, page) = admin.get(path);
        assert!(status == 400 && page.contains("the server cannot read"), "{path}: {page}");
    }

    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    for command in ["/event start Blood Castle", "/setlevel 50", "/item 13 18 1", "/move 2 216 29"] {
        ann.say(command).await.unwrap();
    }
    ann.send(Tournament::BloodCastle.entry_request(1, 0xFF)).await.unwrap();
    ann.wait_for("the castle", |sight| sight.map == MapId(11)).await.unwrap();
    let online = admin.get("/online").1;
    let query = online.split_once("href=\"/map").unwrap().1.split('"').next().unwrap().replace("&amp;", "&");
    let map = admin.get(&format!("/map{query}")).1;
    assert!(map.contains("id=\"marked\"") && map.contains("Archangel"), "{query}");
    assert_eq!([admin.get("/characters/ANN").0, admin.get("/characters/Nobody").0], [303, 404]);
    answers(&mut admin, "/events/stop", &[("game", "Blood Castle")], "1 running game was called off");

    assert!(admin.get("/data").1.contains("The files are those in force"));
    home.write("seed-data/texts/core.toml", "notice = 'Hear ye: {words}'");
    assert!(admin.get("/data").1.contains("until a reload: seed-data/texts/core.toml<"));
    admin.post("/data/reload", &[]);
    assert!(admin.get("/data").1.contains("The files are those in force"));
}
