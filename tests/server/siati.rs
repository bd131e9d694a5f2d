//! Siati's quest with 15 players, on a phone. One has a browser; the others play through their game clients.

use devias::world::protocol::{ChatLine, ClientMessage};
use fantoccini::wd::{PrintConfiguration, PrintSize};
use serde_json::Value;

use crate::browser::Driver;
use crate::phone::Phone;
use crate::site::{Surfer, told};
use crate::*;

/// Returns the grid's box, and the cells whose middle or corners a tap would not reach.
const MEASURE: &str = "
    const grid = document.querySelector('.grid').getBoundingClientRect();
    const isReached = (cell) => {
        const box = cell.getBoundingClientRect();
        const spots = [[.5, .5], [.15, .15], [.85, .85]];
        return spots.every(([x, y]) => cell.contains(document.elementFromPoint(box.x + x * box.width, box.y + y * box.height)));
    };
    const cells = [...document.querySelectorAll('.grid > div > div > *')];
    return [[grid.x, grid.y, grid.width, grid.height], cells.length, cells.filter((cell) => !isReached(cell)).length];";

fn cells() -> impl Iterator<Item = String> {
    ('A'..='F').flat_map(|row| (1..=8).map(move |column| format!("{row}{column}")))
}

/// The real rules, but for a pause between searches that the test need not wait out.
fn home_without_pauses() -> Home {
    let home = Home::new().without_invasions();
    let rules = include_str!("../../seed-data/mini-games/siati.toml");
    home.write("seed-data/mini-games/siati.toml", &rules.replace("pause = \"5s\"", "pause = \"1ms\""));
    if let Some(terrain) = std::env::var_os("DEVIAS_SCREENSHOT_TERRAIN") {
        home.succeeds(&["maps", "import", terrain.to_str().unwrap()]);
    }
    home
}

/// They are game masters only so that they can be put in place.
async fn hero(home: &Home, server: &Server, name: &str) -> Bot {
    home.add_game_master(name);
    let mut bot = server.newcomer(name, Dialect::Extended, 1.0).await;
    for line in ["/set vit 20000", "/move Noria 176 117"] {
        bot.say(line).await.unwrap();
    }
    bot
}

async fn sign_in(phone: &Phone, name: &str) {
    phone.tab.go("/sign-in").await;
    phone.tab.fill("[name=account]", name).await;
    phone.tab.fill("[name=password]", PASSWORD).await;
    phone.tab.click("Sign in").await;
    phone.tab.shows(&["Gaion's Event"]).await;
    phone.tab.go("/play/siati").await;
}

async fn all_say(party: &mut [Bot], line: &str) {
    for bot in party {
        bot.say(line).await.unwrap();
    }
}

/// Returns the cells that a game master's sheet names for the strays.
async fn strays(master: &mut Bot) -> Vec<String> {
    let line = told(master, "/siati grid", "Stray fairies: ").await;
    line.trim_start_matches("Stray fairies: ").split(", ").map(|cell| cell[..2].to_owned()).collect()
}

async fn assert_grid_is_at(phone: &Phone, place: &Value) {
    assert_eq!(phone.tab.run(MEASURE).await, serde_json::json!([place, 48, 0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn fifteen_players_hunt_and_the_grid_stays_under_the_thumb() {
    let Some(driver) = Driver::start() else { return };
    let home = home_without_pauses();
    let server = home.serve(&[]);
    let mut master = hero(&home, &server, "Moderator").await;
    let mut party = Vec::new();
    for number in 1..=14 {
        party.push(hero(&home, &server, &format!("Wanderer{number}")).await);
    }
    // An elf begins in Noria's town, so the one at the phone can be an ordinary player.
    home.succeeds(&["account", "create", "Ann", "--password", PASSWORD]);
    let mut ann = Bot::connect(server.game, Dialect::Extended, "Ann", 1.0).await.unwrap();
    assert_eq!(ann.log_in(PASSWORD).await.unwrap(), LoginResult::Accepted);
    ann.create_character(ClassId(8)).await.unwrap();
    ann.select_character().await.unwrap();

    let phone = Phone::new(&driver, &server).await;
    sign_in(&phone, "Ann").await;
    all_say(&mut party, "/siati join").await;
    phone.tab.shows(&["Players: 14/15"]).await;
    phone.photograph("siati-list").await;
    phone.tap("Join the quest").await;
    phone.tab.shows(&["15/15"]).await;
    phone.photograph("siati-lobby").await;
    told(&mut master, "/siati start", "0/15").await;
    // One stray is kept for the last tap, so that the hunt cannot end early.
    let last = strays(&mut master).await.remove(0);
    phone.tab.shows(&["Tap a cell"]).await;
    let place = phone.tab.run(MEASURE).await[0].clone();

    let free: Vec<_> = cells().filter(|cell| *cell != last).collect();
    let mut searched = 0;
    for round in free.chunks(15) {
        let (own, theirs) = round.split_first().unwrap();
        // The finger aims first. The others search before it lands, and while it does.
        let spot = phone.spot_of(own).await;
        for (turn, (bot, cell)) in party.iter_mut().zip(theirs).enumerate() {
            bot.send(ClientMessage::Chat(ChatLine::new(format!("/siati search {cell}")))).await.unwrap();
            if turn == theirs.len() / 2 {
                phone.tap_at(spot);
            }
            assert_grid_is_at(&phone, &place).await;
        }
        searched += round.len();
        phone.tab.shows(&[&format!("You searched {own}:")]).await;
        phone.tab.shows(&[&format!("{searched}/48")]).await;
        assert_ne!(phone.tab.run("return document.querySelector('#notice').innerText").await, "");
        assert_grid_is_at(&phone, &place).await;
        phone.photograph(&format!("siati-hunt-{searched}")).await;
    }
    phone.tap(&last).await;
    phone.tab.shows(&["Step 1 of 5"]).await;

    all_say(&mut party, "/move Noria 204 128").await;
    phone.tab.shows(&["Step 2 of 5"]).await;
    all_say(&mut party, "/move Noria 214 142").await;
    phone.tab.shows(&["Under attack: Goblin"]).await;
    let foes = phone.tab.run("return document.querySelectorAll('.live-map .piece.foe').length").await;
    assert_eq!(foes, 15, "the wave, and none of the map's own monsters");
    phone.photograph("siati-wave").await;

    told(&mut master, "/siati phase boss", "The boss").await;
    all_say(&mut party, "/move Noria 226 190").await;
    all_say(&mut party, "/r 1d20").await;
    phone.tab.shows(&["Balrog"]).await;
    phone.tap("Roll 1d20").await;
    phone.tab.shows(&["Come closer"]).await;
    phone.photograph("siati-boss").await;

    told(&mut master, "/siati advance", "Siati is restored").await;
    phone.tab.shows(&["Ann gets Jewel of Bless"]).await;
    let results = phone.tab.run("return document.querySelector('article').innerText").await;
    assert_eq!(results.as_str().unwrap().matches("gets Jewel of Bless").count(), 15);
    phone.photograph("siati-finale").await;
    master.say("/siati advance").await.unwrap();
    phone.tab.shows(&["Quest 1: Siati is restored"]).await;
    phone.photograph("siati-outcome").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_game_master_prints_the_hidden_grid_on_one_sheet() {
    let Some(driver) = Driver::start() else { return };
    let home = home_without_pauses();
    home.add_game_master("Moderator");
    let server = home.serve(&[]);
    let mut ann = hero(&home, &server, "Ann").await;
    let phone = Phone::new(&driver, &server).await;
    sign_in(&phone, "Moderator").await;
    phone.tap("Open a quest to run by hand").await;
    phone.tab.shows(&["Mysterious #1"]).await;
    told(&mut ann, "/siati join 1", "joins the quest").await;
    phone.tap("Start the hunt").await;
    phone.tab.shows(&["hide in town"]).await;
    phone.photograph("siati-master").await;
    phone.tab.click("The hidden grid").await;
    phone.tap("Yes").await;
    phone.tab.shows(&["The hidden grid of quest 1"]).await;
    assert_eq!(
        phone.tab.run("return document.querySelectorAll('.grid [href=\"#picture-fairy\"]').length").await,
        15
    );
    phone.tab.fill("input[name=value]", "b3").await;
    phone.tab.click("Search for them").await;
    phone.tab.shows(&["Ann finds"]).await;
    phone.photograph("siati-sheet").await;

    phone.tab.run("window.print = () => (document.title = 'printed')").await;
    phone.tab.click("Print").await;
    assert_eq!(phone.tab.run("return document.title").await, "printed");
    for paper in [PrintSize::A4, PrintSize::US_LETTER] {
        let pdf =
            phone.tab.client.print(PrintConfiguration::builder().size(paper).build().unwrap()).await.unwrap();
        assert!(String::from_utf8_lossy(&pdf).contains("/Count 1\n"), "more than one sheet");
        if let Some(folder) = std::env::var_os("DEVIAS_SCREENSHOTS") {
            std::fs::write(PathBuf::from(folder).join("siati-sheet.pdf"), pdf).unwrap();
        }
    }

    let mut player = Surfer::new(&server);
    player.sign_up("zed", PASSWORD);
    let sent = player.open("siati-grid").html;
    assert!(sent.contains("This page is for game masters") && !sent.contains("picture-fairy"), "{sent}");
}
