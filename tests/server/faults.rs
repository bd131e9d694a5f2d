//! `kill -9` amid trades, and databases that are full or gone.

use devias::world::protocol::*;
use rand::RngExt;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor, PgConnection};

use crate::*;

const SPEED: f64 = 200.0;
const PAIRS: usize = 3;
const START: u32 = 1_000_000;
const BLESS: ItemKind = ItemKind::new(14, 13);
const ORDER: ItemKind = ItemKind::new(14, 102);

/// Trade number N hands over the pair's jewel and N Zen. So the second bot has gained 1, -1, 2, -2 and so on, which
/// tells how many trades there have been.
fn trades_done(pair: &[Bot; 2]) -> u32 {
    let gain = i64::from(pair[1].sight.zen.0) - i64::from(START);
    (if gain > 0 { 2 * gain - 1 } else { -2 * gain }) as u32
}

/// Returns the number of the last trade that was confirmed.
async fn trade_until_killed(pair: [Bot; 2]) -> u32 {
    let mut confirmed = trades_done(&pair);
    let [mut first, mut second] = pair;
    loop {
        let (giver, taker) =
            if confirmed.is_multiple_of(2) { (&mut first, &mut second) } else { (&mut second, &mut first) };
        let trade = async {
            giver.catch_up().await?;
            let slot = giver.sight.slot_of(BLESS).expect("it is this one's turn to have the jewel");
            giver.trade_to(taker, slot, Zen(confirmed + 1)).await
        };
        if let Err(error) = trade.await {
            let is_the_kill = error.to_string().contains("hung up") || error.is::<WireError>();
            assert!(is_the_kill, "{error:#}");
            return confirmed;
        }
        confirmed += 1;
    }
}

/// `DEVIAS_KILL_ROUNDS` asks for more rounds.
async fn kill_amid_trades(home: Home) {
    let rounds = std::env::var("DEVIAS_KILL_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    let speed = SPEED.to_string();
    let name = |pair: usize, side: usize| format!("Trader{pair}{side}");
    let mut server = home.serve(&["--speed", &speed]);
    for (pair, side) in (0..PAIRS).flat_map(|pair| [(pair, 1), (pair, 0)]) {
        home.add_game_master(&name(pair, side));
        let mut bot = server.newcomer(&name(pair, side), Dialect::Extended, SPEED).await;
        let gift = if side == 0 { "/item 14 13" } else { "/item 14 102" };
        for line in [&format!("/move Lorencia 14{side} 12{pair}"), &format!("/setmoney {START}"), gift] {
            bot.say(line).await.unwrap();
        }
    }
    let mut confirmed = vec![0; PAIRS];
    let mut unconfirmed = 0;
    for round in 0..=rounds {
        drop(server);
        home.succeeds(&["audit"]);
        server = home.serve(&["--speed", &speed]);
        let mut trading = Vec::new();
        for (number, confirmed) in confirmed.iter().enumerate() {
            let enter = async |side| server.veteran(&name(number, side), Dialect::Extended, SPEED).await;
            let pair = [enter(0).await, enter(1).await];
            let done = trades_done(&pair);
            assert!(
                done == *confirmed || done == confirmed + 1,
                "round {round}: {confirmed} confirmed, {done} saved"
            );
            assert_eq!(pair[0].sight.zen.0 + pair[1].sight.zen.0, 2 * START);
            assert_eq!(
                pair.each_ref().map(|bot| bot.sight.count(BLESS)),
                [1 - done % 2, done % 2],
                "round {round}"
            );
            unconfirmed += done - confirmed;
            trading.push(trade_until_killed(pair));
        }
        if round < rounds {
            let kill = async {
                tokio::time::sleep(Duration::from_millis(rand::rng().random_range(200..700))).await;
                server.process.kill().unwrap();
            };
            confirmed = tokio::join!(futures_util::future::join_all(trading), kill).0;
        }
    }
    let trades: u32 = confirmed.iter().sum();
    assert!(trades > 0, "nobody traded");
    println!("{rounds} kills, {trades} trades; {unconfirmed} were saved but not yet confirmed at a kill");
}

#[tokio::test]
async fn kills_amid_trades_lose_nothing_on_sqlite() {
    kill_amid_trades(Home::new()).await;
}

#[tokio::test]
async fn kills_amid_trades_lose_nothing_on_postgres() {
    let Some(database) = TestDatabase::new() else { return };
    kill_amid_trades(Home::on(&database, "")).await;
}

/// `set_broken` breaks the database, and later mends it.
async fn outlast_an_outage(home: &Home, server: Server, set_broken: impl Fn(bool)) {
    home.add_game_master("Ann");
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    set_broken(true);
    ann.send(ClientMessage::Chat(ChatLine::new("/item 14 102"))).await.unwrap();
    server.logged("cannot save, and will try again", 6).await;
    ann.pause(Duration::from_millis(100)).await.unwrap();
    assert_eq!(ann.sight.count(ORDER), 0);

    set_broken(false);
    ann.wait_for("the Order", |sight| sight.count(ORDER) == 1).await.unwrap();
    server.logged("saving works again", 1).await;
    assert_eq!(server.try_login("Ann", PASSWORD).await, LoginResult::AlreadyConnected);
    drop(server);
    assert_eq!(home.serve(&[]).veteran("Ann", Dialect::Classic, 1.0).await.sight.count(ORDER), 1);
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn postgres_may_be_away_for_longer_than_a_lease() {
    let Some(database) = TestDatabase::new() else { return };
    let home = Home::on(&database, "lease_seconds = 2");
    let name = &database.name;
    outlast_an_outage(&home, home.serve(&[]), |is_broken| {
        database.administer(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {}", !is_broken));
        if is_broken {
            database.administer(&format!(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
            ));
        }
    })
    .await;
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_is_confirmed_into_a_file_that_has_vanished() {
    let home = Home::new();
    outlast_an_outage(&home, home.serve(&[]), |is_broken| {
        let (from, to) = if is_broken { ("devias.db", "moved.db") } else { ("moved.db", "devias.db") };
        std::fs::rename(home.path(from), home.path(to)).unwrap();
    })
    .await;
}

/// A limit on the size of the server's files makes its writes fail as on a full disk.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_is_outlasted() {
    let home = Home::new();
    let mut command = Command::new("sh");
    command
        .args(["-c", "trap '' XFSZ; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_devias"), "--home"])
        .arg(home.0.path())
        .args(ON_LOOPBACK);
    let server = Server::start(command, home.path("log"));
    let process = server.process.id().to_string();
    outlast_an_outage(&home, server, |is_broken| {
        let limit = if is_broken { "--fsize=16384:" } else { "--fsize=unlimited:" };
        assert!(Command::new("prlimit").args(["--pid", &process, limit]).status().unwrap().success());
    })
    .await;
}

/// Stands for an admin's `psql`, which has locked Ann's row and stays in its transaction.
async fn hold_anns_row(database: &TestDatabase) -> PgConnection {
    let mut psql = PgConnection::connect(&database.url).await.unwrap();
    psql.execute("BEGIN; SELECT * FROM characters WHERE name = 'Ann' FOR UPDATE").await.unwrap();
    psql
}

async fn ask_for_what_must_be_saved(bot: &mut Bot) {
    for line in ["/setmoney 77", "/item 14 102"] {
        bot.send(ClientMessage::Chat(ChatLine::new(line))).await.unwrap();
    }
}

#[tokio::test]
async fn a_write_that_waits_for_a_row_costs_no_lease_and_lets_no_login_hang() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] =
        ["", "channel = 2"].map(|more| Home::on(&database, &format!("lease_seconds = 4\n{more}")));
    home.add_game_master("Ann");
    home.add_game_master("Bob");
    let first = home.serve(&[]);
    let second = other.serve(&[]);
    let mut ann = first.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut psql = hold_anns_row(&database).await;
    ask_for_what_must_be_saved(&mut ann).await;

    // One try takes two leases' time.
    first.logged("cannot save, and will try again", 1).await;
    assert_eq!(second.try_login("Ann", PASSWORD).await, LoginResult::AlreadyConnected);
    assert_eq!(first.try_login("Bob", PASSWORD).await, LoginResult::ConnectionError);
    psql.execute("ROLLBACK").await.unwrap();
    ann.wait_for("the Order", |sight| sight.count(ORDER) == 1).await.unwrap();
    assert_eq!(first.try_login("Bob", PASSWORD).await, LoginResult::Accepted);
}

#[cfg(unix)]
#[tokio::test]
async fn a_stop_does_not_wait_for_ever_for_the_database() {
    let Some(database) = TestDatabase::new() else { return };
    let home = Home::on(&database, "");
    home.add_game_master("Ann");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let _psql = hold_anns_row(&database).await;
    ann.say("/setmoney 77").await.unwrap();
    assert_eq!(server.signal("TERM").code(), Some(1));
    let log = std::fs::read_to_string(home.path("log")).unwrap();
    assert!(log.contains("lock timeout") && log.contains("took nothing for 20 seconds"), "{log}");
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn a_failure_that_cannot_pass_stops_the_server_with_its_cause() {
    let home = Home::new();
    home.add_game_master("Ann");
    let mut server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut rival = SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();
    rival.execute("ALTER TABLE item_ledger RENAME TO gone").await.unwrap();
    ask_for_what_must_be_saved(&mut ann).await;
    let cause = server.logged("channel 1 has stopped: it cannot save", 1).await;
    assert!(cause[0].contains("no such table: item_ledger"), "{cause:?}");
    assert_eq!(server.process.wait().unwrap().code(), Some(1));
}

#[tokio::test(flavor = "multi_thread")]
async fn logins_are_refused_while_the_network_to_the_database_swallows_everything() {
    use tokio::net::{TcpListener, TcpStream};

    let Some(database) = TestDatabase::new() else { return };
    let options: sqlx::postgres::PgConnectOptions = database.url.parse().unwrap();
    let postgres = (options.get_host().to_owned(), options.get_port());
    let relay = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("{}&host=127.0.0.1&port={}", database.url, relay.local_addr().unwrap().port());
    let (cut, is_cut) = tokio::sync::watch::channel(false);
    tokio::spawn(async move {
        while let Ok((mut near, _)) = relay.accept().await {
            let mut far = TcpStream::connect(&postgres).await.unwrap();
            let mut is_cut = is_cut.clone();
            tokio::spawn(async move {
                tokio::select! {
                    biased;
                    _ = is_cut.wait_for(|is_cut| *is_cut) => {}
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far) => return,
                }
                // Both sockets stay open, and nothing more gets through.
                std::future::pending::<()>().await;
            });
        }
    });
    let home = Home::new();
    home.write("devias.toml", &format!("database = {url:?}"));
    let names = ["Ann", "Bob", "Cat", "Dan"];
    for name in names {
        home.add_game_master(name);
    }
    let server = home.serve(&[]);
    cut.send(true).unwrap();
    let logins = futures_util::future::join_all(names.map(|name| server.try_login(name, PASSWORD)));
    assert_eq!(logins.await, [LoginResult::ConnectionError; 4]);
}
