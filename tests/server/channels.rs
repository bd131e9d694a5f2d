//! Several channels, in one process and in processes that share PostgreSQL.

use devias::world::protocol::*;

use crate::site::{Surfer, told};
use crate::*;

const ORDER: ItemKind = ItemKind::new(14, 102);
const MONDAY: [&str; 4] = ["--clock", "2027-01-04T20:00", "--timezone", "Europe/Berlin"];
const SURE_TRIPLES: &str =
    "symbol,picture,stops,triple_pays,pair_pays,jackpot,patch\n,,,,,,remove all\nCrown,crown,1,2,0,no";

pub async fn try_at(channel: SocketAddr, name: &str) -> Result<Bot, LoginResult> {
    let mut bot = Bot::connect(channel, Dialect::Classic, name, 1.0).await.unwrap();
    match bot.log_in(PASSWORD).await.unwrap() {
        LoginResult::Accepted => bot.select_character().await.map(|()| Ok(bot)).unwrap(),
        refusal => Err(refusal),
    }
}

/// Tries until a lease has run out.
pub async fn enter_at(channel: SocketAddr, name: &str) -> Bot {
    for _ in 0..8 {
        if let Ok(bot) = try_at(channel, name).await {
            return bot;
        }
    }
    panic!("{name} never got in")
}

/// Waits for the connect server to list these servers with these loads, and returns their addresses.
pub async fn listed(server: &Server, loads: &[(u16, u8)]) -> Vec<SocketAddr> {
    let started = Instant::now();
    loop {
        let list = Bot::list_channels(server.connect).await.unwrap();
        if list.iter().map(|(load, _)| (load.server, load.percent)).eq(loads.iter().copied()) {
            return list.into_iter().map(|(_, address)| address).collect();
        }
        assert!(started.elapsed() < Duration::from_secs(20), "{list:?}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn logged_out(bot: &mut Bot) {
    bot.expect("a logout", |message| matches!(message, ServerMessage::LoggedOut(_)).then_some(()))
        .await
        .unwrap();
}

fn with_sure_triples(home: Home) -> Home {
    std::fs::create_dir_all(home.path("seed-data/saucer")).unwrap();
    std::fs::write(home.path("seed-data/saucer/slots.csv"), SURE_TRIPLES).unwrap();
    home
}

/// `server` runs channel 1 for 10 players, and lists channel 3 for 4.
async fn two_channels_are_one_server(home: &Home, server: &Server) {
    for name in ["Ann", "Bob"].iter() {
        home.add_game_master(name);
    }
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    let [first, third] = listed(server, &[(0, 20), (2, 0)]).await[..] else { unreachable!() };
    assert_eq!(try_at(third, "Ann").await.err(), Some(LoginResult::AlreadyConnected));

    // A page makes way for the client, and then follows it.
    let mut surfer = Surfer::new(server);
    surfer.sign_in("Bob", PASSWORD);
    let mut page = surfer.open("saucer");
    drop(bob);
    let mut bob = try_at(third, "Bob").await.unwrap();
    while page.next().is_some() {}
    listed(server, &[(0, 10), (2, 25)]).await;
    told(&mut ann, "/slots 10", "Ann is the first").await;
    let mut page = surfer.open("slots");
    assert_eq!(surfer.press(&page, "slots", "100"), 204);
    page.until("2,100");
    told(&mut bob, "/cookies", "2,100").await;
    let badges = surfer.open("profile").html;
    assert!(badges.contains("First-triplet badges: 0 of 1") && badges.contains("Ann"), "{badges}");

    // A code from any channel opens any site.
    let said = told(&mut bob, "/web", "-").await;
    let code = said.split([' ', '.', ',']).find(|word| word.len() == 9 && word.contains('-')).unwrap();
    assert_eq!(Surfer::new(server).post("/code", &[("code", code)]).0, 303, "{said}");

    // What is not yet saved goes along too.
    ann.say("/setmoney 4321").await.unwrap();
    drop(ann);
    assert_eq!(try_at(third, "Ann").await.unwrap().sight.zen, Zen(4321));

    home.succeeds(&["account", "ban", "Bob"]);
    logged_out(&mut bob).await;
    assert_eq!(try_at(first, "Bob").await.err(), Some(LoginResult::Banned));
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn channels_in_one_process() {
    let home = with_sure_triples(Home::new());
    let channel = |number| format!("[[channels]]\nnumber = {number}\ngame_port = 0\nmax_players = 4\n");
    for (settings, mistake) in [
        (channel(1), "channel 1 is the server's first"),
        (channel(3).repeat(2), "devias.toml:6"),
        (channel(3).replace("= 0", "= 55901"), "channels 1 and 3 both have the game_port 55901"),
    ] {
        std::fs::write(home.path("devias.toml"), settings).unwrap();
        home.fails(&["check"], mistake);
    }
    std::fs::write(home.path("devias.toml"), channel(3)).unwrap();
    two_channels_are_one_server(&home, &home.serve(&["--max-players", "10"])).await;
}

#[tokio::test]
async fn channels_in_two_processes() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = ["max_players = 10", "channel = 3\nmax_players = 4"]
        .map(|more| with_sure_triples(Home::on(&database, more)));
    // Both find the database empty.
    let (server, _other) = std::thread::scope(|scope| {
        let other = scope.spawn(|| other.serve(&[]));
        (home.serve(&[]), other.join().unwrap())
    });
    home.fails(&ON_LOOPBACK, "another server is running channel 1");
    two_channels_are_one_server(&home, &server).await;
}

async fn enter_fortress(server: &Server, name: &str) -> Bot {
    let mut bot = server.newcomer(name, Dialect::Classic, 1.0).await;
    for line in ["/setlevel 100", "/set vit 60000", "/item 14 102", "/move Devias 228 220", "/gaion enter"] {
        bot.say(line).await.unwrap();
    }
    assert_eq!((bot.sight.map, bot.sight.count(ORDER)), (MapId(69), 0));
    bot
}

#[tokio::test]
async fn a_killed_channel_gives_up_its_accounts_and_refunds_only_its_own_tickets() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] =
        ["", "channel = 2"].map(|more| Home::on(&database, &format!("lease_seconds = 6\n{more}")));
    for name in ["Ann", "Bob"].iter() {
        home.add_game_master(name);
    }
    let first = home.serve(&MONDAY);
    let second = other.serve(&MONDAY);
    let _ann = enter_fortress(&first, "Ann").await;
    let mut bob = enter_fortress(&second, "Bob").await;

    drop(first);
    let first = home.serve(&MONDAY);
    let mut ann = try_at(first.game, "Ann").await.expect("its successor waits for no lease");
    bob.pause(Duration::from_millis(1200)).await.unwrap();
    assert_eq!((ann.sight.count(ORDER), bob.sight.count(ORDER), bob.sight.map), (1, 0, MapId(69)));

    drop(second);
    assert_eq!(try_at(first.game, "Bob").await.err(), Some(LoginResult::AlreadyConnected));
    assert_eq!(enter_at(first.game, "Bob").await.sight.count(ORDER), 1);
    listed(&first, &[(0, 0)]).await;
    ann.catch_up().await.unwrap();
    home.succeeds(&["audit"]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_channel_that_froze_and_woke_overwrites_nothing() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] =
        ["", "channel = 2"].map(|more| Home::on(&database, &format!("lease_seconds = 3\n{more}")));
    home.add_game_master("Ann");
    let mut first = home.serve(&[]);
    let second = other.serve(&[]);
    let mut ghost = first.newcomer("Ann", Dialect::Classic, 1.0).await;
    ghost.say("/item 14 102").await.unwrap();
    first.send_signal("STOP");
    for line in ["/setmoney 111", "/item 14 102 0 5"] {
        ghost.send(ClientMessage::Chat(ChatLine::new(line))).await.unwrap();
    }

    let mut ann = enter_at(second.game, "Ann").await;
    for line in ["/setmoney 222", "/item 14 102"] {
        ann.say(line).await.unwrap();
    }
    first.send_signal("CONT");
    first.logged("lost its lease", 1).await;
    assert_eq!(first.process.wait().unwrap().code(), Some(1));
    assert!(ghost.pause(Duration::from_secs(5)).await.is_err());
    assert_eq!(ghost.sight.count(ORDER), 1, "nothing more was confirmed");

    assert!(second.signal("TERM").success());
    let first = home.serve(&[]);
    let ann =
        try_at(first.game, "Ann").await.expect("a channel that stops in order frees its accounts at once");
    assert_eq!((ann.sight.zen, ann.sight.count(ORDER)), (Zen(222), 2));
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn a_delivery_that_someone_else_wrote_reaches_a_player_who_is_online() {
    use sqlx::{Connection, Executor};

    let Some(database) = TestDatabase::new() else { return };
    let home = Home::on(&database, "");
    home.add_game_master("Ann");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    ann.say("/setmoney 0").await.unwrap();
    let as_channel_two = "INSERT INTO deliveries SELECT 7, id, NULL, 'prize', 'A prize', 50, 'due', 2 FROM accounts WHERE name = 'ann';
        INSERT INTO ledger (id, at, currency, from_kind, from_owner, to_kind, to_owner, amount, reason)
        VALUES (7, 0, 'Zen', 'mint', 0, 'delivery', 7, 50, 'delivery')";
    sqlx::PgConnection::connect(&database.url).await.unwrap().execute(as_channel_two).await.unwrap();
    ann.wait_for("the prize", |sight| sight.zen == Zen(50)).await.unwrap();
    ann.pause(Duration::from_millis(1200)).await.unwrap();
    assert_eq!(ann.sight.zen, Zen(50));
    home.succeeds(&["audit"]);
}

#[test]
fn a_server_in_another_time_zone_is_refused() {
    let Some(database) = TestDatabase::new() else { return };
    let home = Home::on(&database, "timezone = 'Pacific/Kiritimati'");
    let other = Home::on(&database, "timezone = 'Pacific/Pago_Pago'\nchannel = 2");
    let _server = home.serve(&[]);
    other.fails(&ON_LOOPBACK, "channel 1 is running in the time zone Pacific/Kiritimati");
}

#[test]
fn the_metrics_of_two_channels_name_each_family_once() {
    let home = Home::new();
    home.write("devias.toml", "[[channels]]\nnumber = 2\ngame_port = 0");
    let server = home.serve(&[]);
    let metrics = Surfer::at(server.console(), "/healthz").get("/metrics").1;
    let mut families = std::collections::BTreeSet::new();
    let mut family = "";
    for line in metrics.lines() {
        if let Some(declared) = line.strip_prefix("# TYPE ") {
            family = declared.split(' ').next().unwrap();
            assert!(families.insert(family), "{family} comes twice in {metrics}");
        }
        assert!(line.starts_with('#') || line.starts_with(family), "{line} is not below its family");
    }
    for sample in ["devias_players{channel=\"1\"} 0", "devias_players{channel=\"2\"} 0"] {
        assert!(metrics.contains(sample), "{metrics}");
    }
}
