//! A player's own page.

use devias::world::protocol::Name;

use super::public::{page_with, words_of};
use super::*;

fn signed_up(server: &Server, name: &str) -> Surfer {
    let mut surfer = Surfer::new(server);
    assert_eq!(surfer.sign_up(name, PASSWORD).0, 303);
    surfer
}

fn signed_in(server: &Server, name: &str) -> Surfer {
    let mut surfer = Surfer::new(server);
    assert_eq!(surfer.sign_in(name, PASSWORD).0, 303);
    surfer
}

impl Surfer {
    fn change_password(&mut self, old: &str, new: &str, again: &str) -> (u16, String) {
        self.post("/account/password", &[("old", old), ("password", new), ("again", again)])
    }

    fn rename(&mut self, name: &str) -> (u16, String) {
        self.post("/account/name", &[("name", name)])
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_password_needs_the_old_one_and_keeps_only_this_browser() {
    let home = Home::new();
    let server = home.serve(&[]);
    let mut ann = signed_up(&server, "Ann");
    let mut elsewhere = signed_in(&server, "Ann");
    let mut copy_of_the_cookie = ann.clone();
    let mut in_game = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    assert!(ann.change_password(PASSWORD, "short", "short").1.contains("A password is 6 to 20"));
    assert!(ann.change_password(PASSWORD, "another", "an0ther").1.contains("differ"));
    let started = Instant::now();
    for _ in 0..13 {
        assert!(ann.change_password("guess", "another", "another").1.contains("present password is wrong"));
    }
    assert!(started.elapsed() >= Duration::from_millis(250 + 500 + 750), "guesses are slowed here too");
    assert!(elsewhere.is_signed_in());

    assert_eq!(ann.change_password(PASSWORD, "another", "another").0, 303);
    let logout = |message: &ServerMessage| matches!(message, ServerMessage::LoggedOut(_)).then_some(());
    in_game.expect("a logout", logout).await.unwrap();
    assert!(ann.is_signed_in() && !elsewhere.is_signed_in() && !copy_of_the_cookie.is_signed_in());
    let stream = ann.open("saucer");
    assert_eq!(ann.press(&stream, "cookies daily", ""), 204);
    assert_eq!(server.try_login("Ann", PASSWORD).await, LoginResult::WrongPassword);
    assert_eq!(server.try_login("Ann", "another").await, LoginResult::Accepted);
}

#[test]
fn sessions_are_listed_and_end_one_by_one_or_all_at_once() {
    let home = Home::new();
    let server = home.serve(&["--web-proxy", "yes"]);
    let mut ann = signed_up(&server, "ann");
    let mut bob = signed_up(&server, "bob");
    let mut phone = Surfer::behind_proxy(&server, "203.0.113.5");
    phone.headers.push(("user-agent", "Mozilla/5.0 (Android 14; Mobile) Firefox/130.0".into()));
    phone.sign_in("ann", PASSWORD);
    let page = ann.get("/account").1;
    assert!(page.contains("Firefox on Android") && page.contains("from 203.0.113.5"), "{page}");
    let id = between(&page, "name=\"session\" value=\"", '"').unwrap();
    let mut others = [signed_in(&server, "ann"), signed_in(&server, "ann")];

    bob.post("/account/sessions", &[("session", id)]);
    assert!(phone.is_signed_in());
    ann.post("/account/sessions", &[("session", id)]);
    assert!(!phone.is_signed_in() && others.iter_mut().all(Surfer::is_signed_in));
    ann.post("/account/sessions", &[("session", "others")]);
    assert!(ann.is_signed_in() && bob.is_signed_in() && !others.iter_mut().any(Surfer::is_signed_in));
}

/// The name is chosen on the site of `front`, while a page on `holder` keeps the account there.
async fn a_display_name_reaches_a_running_world(front: &Server, holder: &Server) {
    let mut guest = signed_up(holder, "segredo77");
    let mut table = guest.open("poker");
    let mut lobby = signed_up(holder, "other").open("poker");
    let mut on_front = guest.moved_to(front.site(), "devias");
    page_with(&mut on_front, "/account", "Others know you as Guest-2");
    assert_eq!(on_front.rename(" Pedro ").0, 303);
    page_with(&mut on_front, "/rankings", "Pedro");
    // A channel reads its news twice a second.
    tokio::time::sleep(Duration::from_secs(2)).await;
    let open = between(&table.html, "data-command=\"poker open", '"').unwrap();
    guest.press(&table, &format!("poker open{open}"), "");
    assert!(table.until("poker leave").contains("Pedro"));
    let listed = lobby.until("poker join 1");
    assert!(listed.contains("Pedro") && !listed.contains("Guest-2"), "{listed}");

    for (login, first_made) in [("other", "other"), ("segredo77", "PEDRO")] {
        let mut bot = Bot::connect(holder.game, Dialect::Classic, login, 1.0).await.unwrap();
        bot.log_in(PASSWORD).await.unwrap();
        // A bot cannot read a refusal, so it asks for a second name and sees which one it gets.
        for name in ["PEDRO", login] {
            let name = Name::new(name).unwrap();
            bot.send(ClientMessage::CreateCharacter { name, class: ClassId(4) }).await.unwrap();
            tokio::time::sleep(Duration::from_secs(2)).await;
        }
        let made = |message: &ServerMessage| match message {
            ServerMessage::CharacterCreated { name, .. } => Some(name.to_string()),
            _ => None,
        };
        assert_eq!(bot.expect("a character", made).await.unwrap(), first_made);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_display_name_takes_effect_in_one_process() {
    let home = Home::new();
    let server = home.serve(&[]);
    a_display_name_reaches_a_running_world(&server, &server).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_display_name_takes_effect_in_another_process() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = ["", "channel = 2"].map(|more| Home::on(&database, more));
    a_display_name_reaches_a_running_world(&home.serve(&[]), &other.serve(&[])).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_display_name_is_refused_with_its_reason() {
    let home = Home::new();
    home.add_game_master("Bob");
    let server = home.serve(&[]);
    let _bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    let mut ann = signed_up(&server, "segredo77");
    for (name, reason) in [
        ("ab", "A display name is"),
        ("Guest-1", "A display name is"),
        ("elevenchars", "A display name is"),
        ("João", "A display name is"),
        ("\"><b>x", "A display name is"),
        ("Adm1n", "reserved"),
        ("GMPedro", "reserved"),
        ("SEGREDO77", "Keep it secret"),
        ("bOB", "Another player has"),
    ] {
        let (status, page) = ann.rename(name);
        assert!(status == 422 && page.contains(reason) && !page.contains("<b>x"), "{name}: {page}");
    }
    assert!(ann.rename("Adm1n").1.contains("value=\"Adm1n\""), "the box keeps what was typed");
    assert_eq!(signed_in(&server, "Bob").rename("GMBob").0, 303);
    assert_eq!(["Olga", ""].map(|name| ann.rename(name).0), [303; 2]);
    page_with(&mut ann, "/account", "Others know you as Guest-3");
    let answers: Vec<_> = (0..8).map(|number| ann.rename(&format!("Olga{number}")).0).collect();
    assert_eq!(answers, [303, 303, 303, 303, 303, 303, 303, 429]);
}

#[tokio::test(flavor = "multi_thread")]
async fn characters_and_waiting_deliveries_are_shown_to_their_owner() {
    let home = Home::new();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    let server = home.serve(&[]);
    let mut ann = signed_up(&server, "Ann");
    let gift = [("item", "Jewel of Life"), ("level", "0"), ("count", "3"), ("key", "1")];
    crate::console::admin(&server).post("/accounts/ann/give", &gift);
    page_with(&mut ann, "/account", "3 × Jewel of Life");
    assert!(words_of(&signed_up(&server, "bob").get("/account").1).contains("Nothing is waiting"));

    let _in_game = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let page = page_with(&mut ann, "/account", "Nothing is waiting");
    assert!(
        page.contains("Ann Dark Knight in Lorencia") && page.contains("Others know you as Ann"),
        "{page}"
    );
}
