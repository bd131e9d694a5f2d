//! An admin's corrections, with real clients: in the console, and from the command line of another process.

use devias::world::protocol::*;

use crate::browser::{Driver, Tab};
use crate::channels::{listed, try_at};
use crate::console::admin;
use crate::site::Surfer;
use crate::*;

const ARMOR: ItemKind = ItemKind::new(8, 1);
const ACTIONS: [&str; 9] = [
    "take-item",
    "return-item",
    "restore-item",
    "reverse-trade",
    "take-zen",
    "edit-character",
    "rename-character",
    "restore-character",
    "bring-back",
];

fn with_accounts(home: Home) -> Home {
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.add_game_master("Ann");
    home.add_game_master("Bob");
    home
}

/// Ann, who has a +9 armor and 1,000 Zen, and Bob beside her.
async fn victim_and_thief(server: &Server) -> [Bot; 2] {
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    let mut bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    for line in ["/item Dragon Armor +9 luck", "/setmoney 1000", "/move 0 130 130"] {
        ann.say(line).await.unwrap();
    }
    bob.say("/move 0 131 130").await.unwrap();
    [ann, bob]
}

async fn ann_drops_and_bob_picks_up(ann: &mut Bot, bob: &mut Bot) {
    let slot = ann.sight.slot_of(ARMOR).unwrap();
    ann.send(ClientMessage::Drop { slot, at: ann.sight.tile }).await.unwrap();
    ann.catch_up().await.unwrap();
    bob.wait_for("the armor", |sight| !sight.drops.is_empty()).await.unwrap();
    bob.send(ClientMessage::PickUp(bob.sight.nearest_drop(|_| true).unwrap().id)).await.unwrap();
    bob.catch_up().await.unwrap();
    assert_eq!([armors(ann), armors(bob)], [0, 1]);
}

fn armors(bot: &Bot) -> usize {
    bot.sight.inventory.values().filter(|item| item.kind == ARMOR && item.level == 9 && item.luck).count()
}

async fn is_recalled(bot: &mut Bot) {
    let is_why = |message: &ServerMessage| {
        matches!(message, ServerMessage::Notice { text, .. } if text.contains("An admin is correcting"))
            .then_some(())
    };
    bot.expect("why", is_why).await.unwrap();
    bot.expect("the logout", |message| matches!(message, ServerMessage::LoggedOut(_)).then_some(()))
        .await
        .unwrap();
}

async fn gets_the_armor(bot: &mut Bot) {
    bot.wait_for("the armor", |sight| sight.slot_of(ARMOR).is_some()).await.unwrap();
    assert_eq!(armors(bot), 1);
}

fn after<'t>(text: &'t str, start: &str) -> &'t str {
    let rest = text.split_once(start).unwrap_or_else(|| panic!("no {start} in {text}")).1;
    rest.split(|letter: char| !letter.is_ascii_alphanumeric()).next().unwrap()
}

fn armor_id(home: &Home, account: &str) -> String {
    let items = home.succeeds(&["audit", "--account", account]);
    after(items.lines().find(|line| line.contains("Dragon Armor")).unwrap().trim_start(), "").into()
}

fn undo(home: &Home, command: &[&str]) -> String {
    home.succeeds(&[&["undo"], command, &["--yes", "--reason", "a test"]].concat())
}

impl Tab {
    async fn follow(&self, words: &str) {
        self.shows(&[words]).await;
        let link = format!("//main//a[contains(normalize-space(), \"{words}\")]");
        self.client.find(fantoccini::Locator::XPath(&link)).await.unwrap().click().await.unwrap();
    }
}

#[tokio::test]
async fn an_admin_finds_a_stolen_armor_by_the_victims_name_and_returns_it_in_chromium() {
    let Some(driver) = Driver::start() else { return };
    let home = with_accounts(Home::new());
    let server = home.serve(&[]);
    let [mut ann, mut bob] = victim_and_thief(&server).await;
    ann_drops_and_bob_picks_up(&mut ann, &mut bob).await;

    let tab = driver.open(&server).await.at(server.console());
    tab.go("/timeline").await;
    tab.fill("[name=account]", "boss").await;
    tab.fill("[name=password]", PASSWORD).await;
    tab.click("Sign in").await;
    // All that the admin knows is the victim's name.
    tab.shows(&["Character or account"]).await;
    tab.fill("[name=who]", "Ann").await;
    tab.click("Find").await;
    tab.shows(&["Whole account"]).await;
    tab.follow("Return to Ann").await;
    tab.shows(&["from Bob, and deliver it to Ann"]).await;
    tab.inspect("undo-preview").await;
    tab.fill("[name=reason]", "Tricked into a drop <b>").await;
    tab.click("Do it").await;
    tab.shows(&["Returned Dragon Armor +9 luck"]).await;
    tab.inspect("undo-overview").await;
    tab.follow("Edit").await;
    tab.shows(&["Edit Ann"]).await;
    tab.inspect("undo-edit").await;

    // The victim has not been logged out.
    gets_the_armor(&mut ann).await;
    is_recalled(&mut bob).await;
    assert_eq!(armors(&server.veteran("Bob", Dialect::Classic, 1.0).await), 0);
    tab.go("/log").await;
    tab.shows(&["from Bob to Ann. Reason: Tricked into a drop <b>"]).await;
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn only_an_admin_can_undo_and_a_form_works_once_even_across_a_crash() {
    let questions = include_str!("../../src/web/console/undo/questions.rs");
    let arms = questions.split("match action {").nth(1).unwrap().split("_ =>").next().unwrap();
    assert_eq!(arms.matches("\" =>").count(), ACTIONS.len(), "the test knows every action");
    let home = with_accounts(Home::new());
    let server = home.serve(&[]);
    let [mut ann, mut bob] = victim_and_thief(&server).await;
    ann_drops_and_bob_picks_up(&mut ann, &mut bob).await;
    std::fs::create_dir_all(home.path("backups")).unwrap();
    home.succeeds(&["backup", home.path("backups/monday.db").to_str().unwrap()]);
    let mut boss = admin(&server);
    let character = after(&boss.get("/undo?name=ann").1, "?character=").to_owned();
    let about = format!("character={character}&item={}&trade=1", armor_id(&home, "bob"));
    let paths = ACTIONS.map(|action| format!("/undo/{action}?{about}"));

    let mut game_master = Surfer::at(server.console(), "/sign-in");
    assert_eq!(game_master.sign_in("ann", PASSWORD).0, 403);
    let mut on_site = Surfer::new(&server);
    assert_eq!((on_site.sign_in("boss", PASSWORD).0, on_site.get("/undo").0), (303, 404));
    for mut visitor in [game_master, on_site.moved_to(server.console(), "devias-console")] {
        assert_eq!(visitor.get("/undo"), (303, String::new()));
        for path in &paths {
            assert_eq!(visitor.get(path), (303, String::new()), "{path}");
            assert_eq!(visitor.post(path, &[("key", "1"), ("reason", "none")]).0, 401, "{path}");
        }
    }
    for path in &paths {
        assert_eq!([boss.get(path).0, boss.post(path, &[("form", "forged")]).0], [200, 403], "{path}");
    }
    for (path, words) in [
        ("restore-character?backup=monday.db", "Set Ann, a level 1 Dark Knight, back to"),
        ("restore-character?backup=../devias.db", "There is no backup"),
        ("edit-character?level=50&class=0", "Change the class of Ann from Dark Knight to Dark Wizard"),
        ("edit-character?level=x", "level: "),
        ("rename-character?name=Bob", "Another character is called Bob"),
        ("take-zen?amount=5&to=nobody", "no character called nobody"),
    ] {
        let page = boss.get(&format!("/undo/{path}&{about}")).1;
        assert!(page.contains(words), "{path}: {page}");
    }
    assert_eq!(
        ["/undo/nothing", "/undo/take-item?item=x", "/undo?account=99"].map(|path| boss.get(path).0),
        [404; 3]
    );

    let path = format!("/undo/take-zen?character={character}&amount=300&to=Bob");
    let code = after(&boss.get(&path).1, "name=\"code\" value=\"").to_owned();
    boss.post(&path, &[("key", "6"), ("code", &code), ("reason", " ")]);
    assert!(boss.get(&path).1.contains("give a reason"));
    let form = [("key", "7"), ("code", code.as_str()), ("reason", "a debt")];
    for _ in 0..2 {
        boss.post(&path, &form);
    }
    is_recalled(&mut ann).await;
    bob.wait_for("the Zen", |sight| sight.zen == Zen(300)).await.unwrap();

    // The killed server leaves Bob's account marked as held.
    drop(server);
    assert!(undo(&home, &["return-item", &armor_id(&home, "bob")]).contains("Returned Dragon Armor"));
    let server = home.serve(&[]);
    let mut boss = admin(&server);
    boss.post(&path, &form);
    let log = boss.get("/log").1;
    assert!(
        log.contains("That was done before") && log.matches("Took 300 Zen from Ann").count() == 1,
        "{log}"
    );
    let ann = server.veteran("Ann", Dialect::Classic, 1.0).await;
    assert_eq!((ann.sight.zen, armors(&ann)), (Zen(700), 1));
    home.succeeds(&["audit"]);
}

async fn the_command_line_corrects_players_who_are_online(home: Home) {
    let settings = std::fs::read_to_string(home.path("devias.toml")).unwrap_or_default();
    home.write("devias.toml", &format!("{settings}\n[[channels]]\nnumber = 2\ngame_port = 0"));
    let home = with_accounts(home);
    let server = home.serve(&[]);
    let channels = listed(&server, &[(0, 0), (1, 0)]).await;
    let [mut ann, mut bob] = victim_and_thief(&server).await;
    ann.trade_to(&mut bob, ann.sight.slot_of(ARMOR).unwrap(), Zen(400)).await.unwrap();
    let item = armor_id(&home, "bob");

    // Bob is about to trade it on when the admin takes it.
    bob.catch_up().await.unwrap();
    bob.send(ClientMessage::ProposeTrade(ann.sight.me)).await.unwrap();
    ann.expect("a proposal", |it| matches!(it, ServerMessage::Trade(Trade::Proposed(_))).then_some(()))
        .await
        .unwrap();
    ann.send(ClientMessage::AnswerTrade { accepted: true }).await.unwrap();
    bob.expect("a trade", |it| matches!(it, ServerMessage::Trade(Trade::Opened { .. })).then_some(()))
        .await
        .unwrap();
    let slot = bob.sight.slot_of(ARMOR).unwrap();
    bob.move_item((Storage::INVENTORY, slot), (Storage::TRADE, Slot(0))).await.unwrap();
    let trade = trade_of(&home, &item).await;
    let preview = home.succeeds(&["undo", "reverse-trade", &trade]);
    assert!(
        preview.contains("Take 400 Zen from the account of Bob") && preview.contains("Nothing was changed")
    );
    home.fails(&["undo", "reverse-trade", &trade, "--yes"], "--reason");
    home.fails(
        &["undo", "take-item", &item, "--yes", "--reason=x", "--expect", after(&preview, "--expect ")],
        "no longer as",
    );
    assert!(
        undo(&home, &["reverse-trade", &trade, "--expect", after(&preview, "--expect ")])
            .contains("Reversed trade")
    );
    is_recalled(&mut bob).await;
    gets_the_armor(&mut ann).await;
    ann.wait_for("the Zen", |sight| sight.zen == Zen(1000)).await.unwrap();

    // Ann deletes her character, and is at the second channel's list of characters when it comes back.
    ann.send(ClientMessage::Logout(Logout::ToCharacterList)).await.unwrap();
    ann.send(ClientMessage::DeleteCharacter { name: ann.name, code: Password::new(PASSWORD).unwrap() })
        .await
        .unwrap();
    // Bots do not decode the reply.
    let deleted = ServerMessage::Other(vec![0xC1, 5, 0xF3, 0x02, DeletionResult::Deleted as u8]);
    ann.expect("the deletion", |message| (*message == deleted).then_some(())).await.unwrap();
    drop(ann);
    let mut ann = Bot::connect(channels[1], Dialect::Classic, "Ann", 1.0).await.unwrap();
    assert_eq!(ann.log_in(PASSWORD).await.unwrap(), LoginResult::Accepted);
    assert!(home.succeeds(&["undo", "deleted"]).starts_with("Ann "));
    assert!(undo(&home, &["bring-back", "Ann"]).contains("on channel 2"));
    is_recalled(&mut ann).await;
    for expected in ["Took 1 Zen", "carried out before"] {
        assert!(undo(&home, &["take-zen", "Ann", "1", "--key", "ticket 7"]).contains(expected));
    }
    let ann = try_at(channels[1], "Ann").await.unwrap();
    assert_eq!((ann.sight.zen, armors(&ann)), (Zen(999), 1));
    home.succeeds(&["audit"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_corrects_players_who_are_online_on_sqlite() {
    the_command_line_corrects_players_who_are_online(Home::new()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_corrects_players_who_are_online_on_postgres() {
    let Some(database) = TestDatabase::new() else { return };
    the_command_line_corrects_players_who_are_online(Home::on(&database, "")).await;
}

/// Returns the id of the trade in which the item changed hands.
async fn trade_of(home: &Home, item: &str) -> String {
    use sqlx::ConnectOptions;
    let file = home.path("copy.db");
    home.succeeds(&["backup", file.to_str().unwrap()]);
    let mut copy = sqlx::sqlite::SqliteConnectOptions::new().filename(file).connect().await.unwrap();
    let deal =
        sqlx::query_scalar::<_, i64>("SELECT deal FROM item_ledger WHERE item = $1 AND reason = 'trade'");
    deal.bind(item.parse::<i64>().unwrap()).fetch_one(&mut copy).await.unwrap().to_string()
}
