//! Guessing passwords, ending what a thief has, and keeping login names private.

use std::sync::atomic::{AtomicBool, Ordering};

use devias::world::protocol::ClassId;

use super::*;

pub async fn code_for(bot: &mut Bot) -> String {
    between(&told(bot, "/web", "the code").await, "the code ", '.').unwrap().into()
}

#[tokio::test(flavor = "multi_thread")]
async fn guessing_is_slowed_and_right_passwords_and_codes_still_work_from_the_same_address() {
    let home = Home::new();
    for name in ["Ann", "Bob"] {
        home.succeeds(&["account", "create", name, "--password", PASSWORD, "--admin"]);
    }
    let server = home.serve(&["--sign-up", "no", "--web-proxy", "yes"]);
    let mut eve = Surfer::new(&server);
    assert_eq!([eve.get("/sign-up").0, eve.sign_up("eve", PASSWORD).0], [403; 2]);
    let on_site = |port: u16| Surfer::behind_proxy(&server, &format!("192.0.2.9, 203.0.113.5:{port}"));
    let on_console = |_: u16| Surfer::at(server.console(), "/sign-in");
    for visitor in [&on_site as &dyn Fn(u16) -> Surfer, &on_console] {
        let started = Instant::now();
        assert!((0..13).all(|port| visitor(port).sign_in("ann", "guess").0 == 422));
        assert!(started.elapsed() >= Duration::from_millis(250 + 500 + 750));
        assert!((0..8).all(|port| visitor(port).sign_in(&format!("nobody{port}"), "guess").0 == 422));
        assert_eq!(["bob", "Ann"].map(|name| visitor(1).sign_in(name, PASSWORD).0), [303; 2]);
    }
    server.logged("203.0.113.5 made 20 wrong logins", 1).await;

    let code = code_for(&mut server.newcomer("Ann", Dialect::Classic, 1.0).await).await;
    let started = Instant::now();
    assert_eq!(["AAAA-AAAA", &code].map(|code| on_site(1).post("/code", &[("code", code)]).0), [422, 303]);
    assert!(started.elapsed() >= Duration::from_millis(750), "wrong codes count as guesses");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_neighbour_with_many_guesses_in_flight_keeps_out_no_newcomer_and_no_code() {
    let home = Home::new();
    home.add_game_master("Ann");
    home.add_game_master("Bob");
    let server = home.serve(&["--web-proxy", "yes"]);
    let code = code_for(&mut server.newcomer("Ann", Dialect::Classic, 1.0).await).await;
    let in_town = || Surfer::behind_proxy(&server, "203.0.113.5");
    let is_over = std::sync::Arc::new(AtomicBool::new(false));
    let mut guessers = Vec::new();
    for guesser in 0..24 {
        let mut visitor = in_town();
        let is_over = is_over.clone();
        guessers.push(std::thread::spawn(move || {
            // A new name each time makes every guess look like somebody's first attempt.
            for round in (0..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                visitor.sign_in(&format!("x{guesser}_{round}"), "guess");
            }
        }));
    }
    server.logged("203.0.113.5 made 20 wrong logins", 1).await;
    let answers = [in_town().sign_in("bob", PASSWORD).0, in_town().post("/code", &[("code", &code)]).0];
    is_over.store(true, Ordering::Relaxed);
    assert_eq!(answers, [303; 2]);
    for guesser in guessers {
        guesser.join().unwrap();
    }
}

/// `server` has the thief in the game and on the site. `end` may work through any process.
async fn ends_all_that_a_thief_has(server: &Server, name: &str, end: impl FnOnce()) {
    let mut in_game = server.newcomer(name, Dialect::Classic, 1.0).await;
    let mut on_site = Surfer::new(server);
    assert_eq!(on_site.sign_in(name, PASSWORD).0, 303);
    let mut page = on_site.open("saucer");
    let code = code_for(&mut in_game).await;
    end();
    let logout = |message: &ServerMessage| matches!(message, ServerMessage::LoggedOut(_)).then_some(());
    in_game.expect("a logout", logout).await.unwrap();
    while page.next().is_some() {}
    assert!(!on_site.is_signed_in());
    assert_eq!(Surfer::new(server).post("/code", &[("code", &code)]).0, 422);
}

async fn a_new_password_and_a_lifted_ban_leave_a_thief_nothing(home: &Home, console: &Server, game: &Server) {
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    for name in ["Ann", "Bob", "Cid"] {
        home.add_game_master(name);
    }
    let mut admin = crate::console::admin(console);
    let by_command = || drop(home.succeeds(&["account", "password", "ann", "--password", "another"]));
    ends_all_that_a_thief_has(game, "Ann", by_command).await;
    let by_console = || drop(admin.post("/accounts/bob/password", &[("password", "another")]));
    ends_all_that_a_thief_has(game, "Bob", by_console).await;
    let by_a_short_ban =
        || drop(["yes", "no"].map(|banned| admin.post("/accounts/cid/ban", &[("banned", banned)])));
    ends_all_that_a_thief_has(game, "Cid", by_a_short_ban).await;

    for (name, password) in [("Ann", "another"), ("Cid", PASSWORD)] {
        let mut owner = Bot::enter(game.connect, Dialect::Classic, name, password, 1.0).await.unwrap();
        owner.pause(Duration::from_millis(1200)).await.unwrap();
        assert_eq!(Surfer::new(game).post("/code", &[("code", &code_for(&mut owner).await)]).0, 303);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thief_is_put_out_in_one_process() {
    let home = Home::new();
    let server = home.serve(&[]);
    a_new_password_and_a_lifted_ban_leave_a_thief_nothing(&home, &server, &server).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thief_is_put_out_of_another_process() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = ["", "channel = 2"].map(|more| Home::on(&database, more));
    a_new_password_and_a_lifted_ban_leave_a_thief_nothing(&home, &home.serve(&[]), &other.serve(&[])).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn nobody_sees_a_login_name() {
    let home = Home::new();
    let mut server = home.serve(&[]);
    let mut guest = Surfer::new(&server);
    guest.sign_up("segredo77", PASSWORD);
    let mut other = Surfer::new(&server);
    other.sign_up("other", PASSWORD);
    let mut lobby = other.open("poker");
    let mut table = guest.open("poker");
    let open = between(&table.html, "data-command=\"poker open", '"').unwrap();
    guest.press(&table, &format!("poker open{open}"), "");
    table.until("Guest-2");
    let listed = lobby.until("poker join 1");
    // A new start has no rankings in its cache.
    drop(server);
    server = home.serve(&[]);
    for seen in [listed, Surfer::new(&server).get("/rankings").1, Surfer::new(&server).get("/api/rankings").1]
    {
        assert!(seen.contains("Guest-2") && !seen.contains("segredo77"), "{seen}");
    }

    let mut bot = Bot::connect(server.game, Dialect::Classic, "segredo77", 1.0).await.unwrap();
    bot.log_in(PASSWORD).await.unwrap();
    bot.name = devias::world::protocol::Name::new("Pedro").unwrap();
    bot.create_character(ClassId(4)).await.unwrap();
    drop(server);
    server = home.serve(&[]);
    let rankings = Surfer::new(&server).get("/api/rankings").1;
    assert!(rankings.matches("Pedro").count() == 2 && !rankings.contains("Guest-2"), "{rankings}");
}
