//! Siati and Santa over real sockets, by chat and walking alone; their pages; and what `devias print` writes.

use devias::world::protocol::{ItemKind, Rect, Tile};

use crate::browser::Driver;
use crate::site::{Surfer, told};
use crate::*;

const SPEED: f64 = 20.0;
const REHEARSAL: [&str; 4] = ["--speed", "20", "--clock", "2026-12-24T18:00"];

async fn walk(bot: &mut Bot, x: u8, y: u8) {
    bot.walk_to(Tile::new(x, y), 1, Rect::new(Tile::new(0, 0), Tile::new(255, 255))).await.unwrap();
    bot.pause(Duration::from_secs(3)).await.unwrap();
}

async fn receives(bot: &mut Bot, kind: ItemKind) {
    bot.wait_for("its prize", |sight| sight.inventory.values().any(|item| item.kind == kind)).await.unwrap();
}

#[tokio::test]
async fn an_ordinary_player_solves_santas_puzzles() {
    let home = Home::new().without_invasions();
    home.succeeds(&["account", "create", "Ann", "--password", PASSWORD]);
    let server = home.serve(&REHEARSAL);
    let mut ann = server.newcomer("Ann", Dialect::Classic, SPEED).await;
    ann.say("/santa go").await.unwrap();
    for (number, x, y, answer) in [
        (8, 222, 24, "12"),
        (7, 232, 13, "silver"),
        (3, 225, 11, "Cookies are life!"),
        (6, 216, 19, "silver"),
        (5, 207, 9, "ursa minor"),
        (1, 192, 24, "27"),
        (4, 193, 27, "SANTA"),
        (2, 202, 33, "7"),
    ] {
        walk(&mut ann, x, y).await;
        told(&mut ann, &format!("/santa answer {number} {answer}"), "on the card").await;
    }
    walk(&mut ann, 220, 22).await;
    told(&mut ann, "/santa check", "All 8 are right").await;
    receives(&mut ann, ItemKind::new(14, 51)).await;
    walk(&mut ann, 202, 40).await;
    ann.say("/santa home").await.unwrap();
    assert_eq!(ann.sight.map.0, 2);
}

/// A game master, since chat can kill a wave in no other way.
#[tokio::test]
async fn siati_is_restored() {
    let home = Home::new().without_invasions();
    home.add_game_master("Ann");
    let server = home.serve(&REHEARSAL);
    let mut ann = server.newcomer("Ann", Dialect::Extended, SPEED).await;
    for line in ["/set vit 20000", "/move Noria 176 117"] {
        ann.say(line).await.unwrap();
    }
    told(&mut ann, "/minigame siati-join", "The hunt begins").await;
    for cell in ('A'..='F').flat_map(|row| (1..=8).map(move |column| format!("{row}{column}"))) {
        if told(&mut ann, &format!("/siati search {cell}"), &format!("in {cell}")).await.contains("15/15") {
            break;
        }
        ann.pause(Duration::from_millis(5100)).await.unwrap();
    }
    for (x, y) in [(204, 128), (214, 142), (225, 155), (220, 172), (226, 189)] {
        walk(&mut ann, x, y).await;
        ann.say("/smite").await.unwrap();
        ann.pause(Duration::from_secs(3)).await.unwrap();
    }
    assert!(
        ann.sight.monsters.values().filter(|(kind, _)| kind.0 == 450).count() == 15,
        "the fairies followed"
    );
    while !told(&mut ann, "/r 1d20", "The boss has").await.contains("has 0/") {
        ann.pause(Duration::from_millis(5100)).await.unwrap();
        // The boss would otherwise win a long run of low rolls.
        ann.say("/set vit 20000").await.unwrap();
    }
    receives(&mut ann, ItemKind::new(14, 13)).await;
    told(&mut ann, "/cookies", "2,300").await;
}

#[test]
fn only_the_guide_has_the_answers_and_only_pictures_are_served() {
    let home = Home::new().without_invasions();
    home.succeeds(&["print", home.path("pictures").to_str().unwrap()]);
    let [card, signs, guide] = ["quest-card", "signs", "guide"]
        .map(|name| std::fs::read_to_string(home.path(&format!("pictures/santa-{name}.html"))).unwrap());
    assert_eq!([&card, &signs, &guide].map(|file| file.contains("Cookies Are Life")), [false, false, true]);
    assert_eq!(
        (card.matches("<output></output>").count(), signs.matches("class=\"sheet\"").count()),
        (1 + 8, 9)
    );
    assert!(signs.contains("TBOUB"));

    for file in ["pictures/town.png", "secret.png"] {
        std::fs::write(home.path(file), "picture").unwrap();
    }
    let server = home.serve(&[]);
    let answers = ["town.png", "santa-guide.html", "..%2Fsecret.png"]
        .map(|name| Surfer::new(&server).get(&format!("/pictures/{name}")).0);
    assert_eq!(answers, [200, 404, 404]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_grid_the_raid_and_the_card_work_in_a_browser() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new().without_invasions();
    if let Some(terrain) = std::env::var_os("DEVIAS_SCREENSHOT_TERRAIN") {
        home.succeeds(&["maps", "import", terrain.to_str().unwrap()]);
    }
    for name in ["Ann", "Bob", "Cid"] {
        home.add_game_master(name);
    }
    let server = home.serve(&REHEARSAL[2..]);
    let tab = driver.open(&server).await;
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    tab.go("/sign-in?next=/play/saucer").await;
    let code = told(&mut ann, "/web", "the code").await;
    tab.fill("[name=code]", &code.split_once("the code ").unwrap().1[..9]).await;
    tab.click("Use the code").await;
    tab.shows(&["The Crumb Saucer"]).await;

    ann.say("/move Noria 176 117").await.unwrap();
    tab.go("/play/siati").await;
    tab.click("Join the quest").await;
    tab.shows(&["Time left"]).await;
    for line in [
        "start",
        "reveal A1",
        "reveal A5",
        "reveal C2",
        "reveal C7",
        "reveal D4",
        "reveal E1",
        "reveal E6",
        "reveal F3",
    ] {
        ann.say(&format!("/siati {line}")).await.unwrap();
    }
    tab.go("/play/siati").await;
    tab.click("B3").await;
    tab.shows(&["in B3"]).await;
    tab.inspect("siati").await;

    ann.say("/move Santa Village 193 26").await.unwrap();
    tab.go("/play/santa").await;
    tab.shows(&["TBOUB"]).await;
    tab.fill("input[name=value]", "<b>27</b>").await;
    tab.click("Write it down").await;
    tab.shows(&["<b>27</b>"]).await;
    tab.inspect("santa").await;

    ann.say("/raid post gaion friday 20:00").await.unwrap();
    tab.go("/play/raids").await;
    tab.click("Sign up").await;
    tab.shows(&["DPS (1): Ann"]).await;
    tab.inspect("raids").await;

    tab.go("/play/crumble-strike").await;
    tab.click("Spawn a raid").await;
    tab.shows(&["Recruiting ends"]).await;
    let mut allies = Vec::new();
    for (name, role) in [("Bob", "tank"), ("Cid", "healer")] {
        let mut ally = server.newcomer(name, Dialect::Classic, 1.0).await;
        ally.say("/cookies").await.unwrap();
        ally.say(&format!("/crumble join 1 {role}")).await.unwrap();
        allies.push(ally);
    }
    tab.click("Begin").await;
    tab.click("Strike").await;
    for ally in &mut allies {
        ally.say("/crumble defend").await.unwrap();
    }
    tab.shows(&["The party dealt"]).await;
    tab.inspect("strike").await;

    home.succeeds(&["print", home.path("print").to_str().unwrap()]);
    for name in ["quest-card", "guide", "signs"] {
        tab.open_file(&home.path(&format!("print/santa-{name}.html"))).await;
        tab.inspect(name).await;
    }
}
