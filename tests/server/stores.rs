//! Personal stores on real servers: kills in the middle of a sale, several processes, and the pages.

use devias::world::protocol::*;
use sqlx::{ConnectOptions, Executor};

use crate::browser::Driver;
use crate::console::admin;
use crate::site::Surfer;
use crate::site::public::page_with;
use crate::*;

pub const BLESS: ItemKind = ItemKind::new(14, 13);
pub const MARKUP: &str = "<img src=x onerror=alert(1)>";
const ARMOR: ItemKind = ItemKind::new(8, 1);
const FIRST: Slot = Slot::FIRST_IN_STORE;

pub fn home_of(home: Home, players: &[&str]) -> Home {
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    for name in players {
        home.add_game_master(name);
    }
    home.without_invasions()
}

/// A new knight of level 10 with 10,000 Zen, in the safe zone of Lorencia.
pub async fn citizen(server: &Server, name: &str, dialect: Dialect) -> Bot {
    let mut bot = server.newcomer(name, dialect, 1.0).await;
    for line in ["/setlevel 10", "/setmoney 10000", "/move Lorencia 130 130"] {
        bot.say(line).await.unwrap();
    }
    bot
}

/// Prices the keeper's item of this kind, and moves it into the store unless it is there.
pub async fn stock(keeper: &mut Bot, kind: ItemKind, to: Slot, price: u32) {
    let slot = keeper.sight.slot_of(kind).unwrap();
    keeper.send(ClientMessage::SetPrice { slot, price: Zen(price) }).await.unwrap();
    if slot != to {
        keeper.move_item((Storage::INVENTORY, slot), (Storage::PERSONAL_STORE, to)).await.unwrap();
    }
}

pub async fn open(keeper: &mut Bot) {
    keeper.send(ClientMessage::OpenStore(StoreTitle::new(MARKUP).into())).await.unwrap();
    let opened = ServerMessage::PersonalStore(PersonalStore::Opened(true));
    keeper.expect("an open store", |message| (*message == opened).then_some(())).await.unwrap();
}

/// Looks at a store, and returns the request that buys its first item.
pub async fn browse(buyer: &mut Bot, keeper: ObjectId, name: Name) -> ClientMessage {
    buyer.send(ClientMessage::BrowseStore { keeper, name }).await.unwrap();
    let is_list =
        |message: &ServerMessage| matches!(message, ServerMessage::PersonalStore(PersonalStore::Goods(_)));
    buyer.expect("the goods", |message| is_list(message).then_some(())).await.unwrap();
    ClientMessage::BuyFromStore { keeper, name, slot: FIRST }
}

/// Waits for the answer to a request to buy.
pub async fn has_bought(buyer: &mut Bot) -> bool {
    let answer = buyer.expect("the purchase", |message| match message {
        ServerMessage::PersonalStore(PersonalStore::Bought { .. }) => Some(true),
        ServerMessage::PersonalStore(PersonalStore::NotBought { .. }) => Some(false),
        _ => None,
    });
    answer.await.unwrap()
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Kill {
    AfterStocking,
    AfterOpening,
    AfterBrowsing,
    /// The sale has happened in the world, and the database refuses to write it.
    BeforeTheWrite,
    /// It is not known how far the server has come.
    AtOnce,
    AfterTheAnswers,
}

/// Plays a sale up to the kill. Returns the name of the buyer who was told that it has the item, if one was.
async fn race_until(
    kill: Kill,
    home: &Home,
    server: Server,
    keeper: &mut Bot,
    buyers: &mut [Bot],
) -> Option<Name> {
    stock(keeper, BLESS, FIRST, 300).await;
    if kill >= Kill::AfterOpening {
        open(keeper).await;
    }
    if kill < Kill::AfterBrowsing {
        return None;
    }
    let mut orders = Vec::new();
    for buyer in buyers.iter_mut() {
        orders.push(browse(buyer, keeper.sight.me, keeper.name).await);
    }
    let mut rival =
        sqlx::sqlite::SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();
    if kill == Kill::BeforeTheWrite {
        rival.execute("BEGIN IMMEDIATE").await.unwrap();
    }
    for (buyer, order) in buyers.iter_mut().zip(orders).filter(|_| kill > Kill::AfterBrowsing) {
        buyer.send(order).await.unwrap();
    }
    let mut winners = Vec::new();
    for buyer in buyers {
        if kill == Kill::BeforeTheWrite {
            let purse = buyer.sight.zen;
            buyer.pause(Duration::from_millis(200)).await.unwrap();
            assert_eq!(buyer.sight.zen, purse, "it was told of a sale that is not saved");
        } else if kill == Kill::AfterTheAnswers && has_bought(buyer).await {
            winners.push(buyer.name);
        }
    }
    drop(server);
    sqlx::Connection::close(rival).await.unwrap();
    assert_eq!(winners.len(), usize::from(kill == Kill::AfterTheAnswers));
    winners.pop()
}

#[tokio::test]
async fn two_buyers_race_for_one_item_and_a_kill_at_each_step_leaves_one_item_paid_once() {
    use Kill::*;
    let players = [("Ann", Dialect::Classic), ("Bob", Dialect::Extended), ("Cid", Dialect::Classic)];
    let home = home_of(Home::new(), &players.map(|(name, _)| name));
    let mut server = home.serve(&[]);
    let mut bots = Vec::new();
    for (name, dialect) in players {
        bots.push(citizen(&server, name, dialect).await);
    }
    // A new item is shown only once it is saved, and so is all that came before it.
    bots[0].say("/item Jewel of Bless").await.unwrap();
    for kill in [AfterStocking, AfterOpening, AfterBrowsing, BeforeTheWrite, AtOnce, AfterTheAnswers] {
        let purses: Vec<_> = bots.iter().map(|bot| (bot.name, bot.sight.zen.0)).collect();
        let mut keeper = bots.remove(bots.iter().position(|bot| bot.sight.count(BLESS) == 1).unwrap());
        let told = race_until(kill, &home, server, &mut keeper, &mut bots).await;

        server = home.serve(&[]);
        bots.clear();
        for (name, dialect) in players {
            bots.push(server.veteran(name, dialect, 1.0).await);
        }
        assert_eq!(bots.iter().map(|bot| bot.sight.count(BLESS)).sum::<u32>(), 1, "{kill:?}");
        let owner = bots.iter().find(|bot| bot.sight.count(BLESS) == 1).unwrap().name;
        assert!(kill == AtOnce || owner == told.unwrap_or(keeper.name), "{kill:?}: {owner} has it");
        for (bot, (name, before)) in bots.iter().zip(purses) {
            let expected = before + 300 * u32::from(name == keeper.name) - 300 * u32::from(name == owner);
            assert_eq!(bot.sight.zen, Zen(expected), "{kill:?}: {name}");
        }
    }
    home.succeeds(&["audit"]);
    let timeline = home.succeeds(&["timeline", "Ann", "--show", "trades"]);
    assert!(
        timeline.contains("Ann sold Jewel of Bless") && timeline.contains("paid 300 Zen to Ann"),
        "{timeline}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_offline_store_on_another_process_is_listed_closed_and_ended_by_its_owners_login() {
    let Some(database) = TestDatabase::new() else { return };
    let home = home_of(Home::on(&database, ""), &["Ann", "Bob"]);
    let other = Home::on(&database, "channel = 2").without_invasions();
    let here = home.serve(&[]);
    let there = other.serve(&[]);
    let mut ann = citizen(&there, "Ann", Dialect::Classic).await;
    let mut bob = citizen(&there, "Bob", Dialect::Extended).await;
    for (item, kind, slot) in [("Jewel of Bless", BLESS, FIRST), ("Dragon Armor", ARMOR, Slot(205))] {
        ann.say(&format!("/item {item}")).await.unwrap();
        stock(&mut ann, kind, slot, 300).await;
    }
    open(&mut ann).await;
    let mut visitor = Surfer::new(&here);
    page_with(&mut visitor, "/stores", "Channel 2 · Lorencia 130,130");
    let mut admin = admin(&here);
    assert_eq!(Surfer::at(here.console(), "/sign-in").post("/stores/close", &[("name", "Ann")]).0, 401);
    assert_eq!(Surfer::at(here.console(), "/sign-in").get("/stores").0, 303);
    admin.post("/stores/close", &[("name", "Ann")]);
    ann.wait_for("the admin", |sight| sight.last_notice.contains("An admin has closed")).await.unwrap();
    page_with(&mut admin, "/log", "Closed the store of Ann on channel 2");
    page_with(&mut visitor, "/stores", "Nothing");

    open(&mut ann).await;
    let order = browse(&mut bob, ann.sight.me, ann.name).await;
    drop(ann);
    page_with(&mut visitor, "/stores?item=bless", "Ann (offline)");
    bob.send(order).await.unwrap();
    assert!(has_bought(&mut bob).await);
    page_with(&mut visitor, "/stores/prices?item=14/13", "300 Zen");

    let ann = channels::try_at(here.game, "Ann").await.unwrap();
    assert_eq!((ann.sight.zen, ann.sight.slot_of(ARMOR)), (Zen(10_300), Some(Slot(205))));
    page_with(&mut visitor, "/stores", "Nothing");
    home.succeeds(&["audit"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_pages_find_offers_and_past_prices_and_keep_a_title_as_text() {
    let home = home_of(Home::new(), &["Ann", "Bob"]);
    let server = home.serve(&[]);
    let mut ann = citizen(&server, "Ann", Dialect::Extended).await;
    let mut bob = citizen(&server, "Bob", Dialect::Classic).await;
    for (item, kind, slot, price) in [
        ("Jewel of Bless", BLESS, 204, 300),
        ("Dragon Armor +9 luck option 4 excellent 3 6 ancient", ARMOR, 205, 2_000_000_000),
        ("Titan Gloves sockets 3 spheres 11.2 36.5 bonus 4", ItemKind::new(10, 45), 210, 9000),
        ("Kris +7 excellent 3", ItemKind::new(0, 0), 207, 45_000),
    ] {
        ann.say(&format!("/item {item}")).await.unwrap();
        stock(&mut ann, kind, Slot(slot), price).await;
    }
    open(&mut ann).await;
    let order = browse(&mut bob, ann.sight.me, ann.name).await;
    bob.send(order).await.unwrap();
    assert!(has_bought(&mut bob).await);

    let mut visitor = Surfer::new(&server);
    assert!(!visitor.get("/stores").1.contains(MARKUP));
    for (query, expected) in [
        ("", [true, true]),
        ("item=dRAGON+a", [true, false]),
        ("level=8", [true, false]),
        ("item=Kris+%2B7", [false, true]),
        ("item=dragon+a%2B10", [false, false]),
        ("item=%2B8", [true, false]),
        ("luck=true&option=4", [true, false]),
        ("excellent=reflection", [true, false]),
        ("excellent=speed&utm_source=forum", [false, true]),
        ("excellent=any&skill=true", [false, false]),
        ("item=%25%00'", [false, false]),
        ("ancient=true", [true, false]),
        ("guardian=true", [false, false]),
        ("sockets=1", [false, false]),
        ("page=2", [false, false]),
    ] {
        let (status, page) = visitor.get(&format!("/stores?{query}"));
        assert_eq!(
            (status, ["Dragon Armor", "Kris"].map(|name| page.contains(name))),
            (200, expected),
            "{query}"
        );
    }
    assert_eq!(
        ["page=0", "page=201", "level=x"].map(|query| visitor.get(&format!("/stores?{query}")).0),
        [404, 404, 400]
    );
    page_with(&mut visitor, "/stores?ancient=true", "Vicious set, bonus +5");
    page_with(&mut visitor, "/stores?sockets=3", "Sphere: Vitality, tier 5 · Empty sockets: 1");
    page_with(&mut visitor, "/stores?sockets=4", "Nothing");
    page_with(&mut visitor, "/stores/prices?item=jewel+of+bless", "300 Zen");
    page_with(&mut visitor, "/stores/prices?item=jewel", "Which item");
    page_with(&mut visitor, "/stores/prices?item=kris", "no such sale");

    let Some(driver) = Driver::start() else { return };
    let tab = driver.open(&server).await;
    tab.go("/stores").await;
    tab.shows(&[MARKUP]).await;
    tab.inspect("stores").await;
    tab.fill("[name=item]", "bless").await;
    tab.click("Search").await;
    tab.shows(&["Nothing"]).await;
    tab.go("/stores/prices?item=14/13").await;
    tab.inspect("store-prices").await;
    let tab = tab.at(server.console());
    tab.go("/stores").await;
    tab.fill("[name=account]", "boss").await;
    tab.fill("[name=password]", PASSWORD).await;
    tab.click("Sign in").await;
    tab.shows(&[MARKUP]).await;
    tab.inspect("console-stores").await;
}
