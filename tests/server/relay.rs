//! What crosses channels without being saved, within one process and between processes that share PostgreSQL.

use devias::world::protocol::*;
use sqlx::postgres::PgListener;

use crate::channels::try_at;
use crate::console::admin;
use crate::site::told;
use crate::*;

/// `/where` reads presence. `/bulk` sends more at once than one of PostgreSQL's notifications holds.
const SCRIPT: &str = r#"
    devias.command("where", { args = { "text" } }, function(player, name)
      player:tell("Channel of " .. name .. ": " .. (devias.channel_of(name) or "none"))
    end)
    devias.command("bulk", function()
      for number = 1, 9 do devias.send_to_channels({ number, string.rep("€\0", 400) }) end
    end)
    local heard = ""
    devias.on("message", function(value, channel)
      if value[2] == string.rep("€\0", 400) then heard = heard .. value[1] end
      if value[1] == 9 then devias.announce("Heard " .. heard .. " from " .. channel) end
    end)"#;
const SECRET: &str = "the key is under the mat";

/// Adds the script, and game masters of these names.
pub fn prepared(home: Home, names: &[&str]) -> Home {
    home.write("scripts/relay.lua", SCRIPT);
    for name in names {
        home.add_game_master(name);
    }
    home
}

/// Asks until the bot's channel says that the character is on this channel, or on `none`.
pub async fn finds(bot: &mut Bot, name: &str, channel: &str) {
    let started = Instant::now();
    while !told(bot, &format!("/where {name}"), "Channel of").await.ends_with(channel) {
        assert!(started.elapsed() < Duration::from_secs(30), "{name} is not found on {channel}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

async fn hears(bot: &mut Bot, words: &str) {
    let has_words = |message: &ServerMessage| match message {
        ServerMessage::Notice { text, .. } => text.contains(words).then_some(()),
        _ => None,
    };
    bot.expect(words, has_words).await.unwrap();
}

async fn receives(bot: &mut Bot, expected: ServerMessage) {
    bot.expect(&format!("{expected:?}"), |message| (*message == expected).then_some(())).await.unwrap();
}

async fn whisper(bot: &mut Bot, to: &str) {
    let whisper = ClientMessage::Whisper { to: Name::new(to).unwrap(), line: ChatLine::new(SECRET) };
    bot.send(whisper).await.unwrap();
}

/// Waits for a packet of this code that bots do not decode, and returns its bytes.
async fn packet(bot: &mut Bot, wanted: u8) -> Vec<u8> {
    let bytes = |message: &ServerMessage| match message {
        ServerMessage::Other(packet) if packet.get(2) == Some(&wanted) => Some(packet.to_vec()),
        _ => None,
    };
    bot.expect("a packet", bytes).await.unwrap()
}

async fn hears_whisper(bot: &mut Bot, sender: &str) {
    assert_eq!(packet(bot, 0x02).await[3..], *format!("{sender:\0<10}{SECRET}\0").as_bytes());
}

pub async fn newcomer_at(channel: SocketAddr, name: &str) -> Bot {
    let mut bot = Bot::connect(channel, Dialect::Extended, name, 1.0).await.unwrap();
    assert_eq!(bot.log_in(PASSWORD).await.unwrap(), LoginResult::Accepted);
    bot.create_character(ClassId(4)).await.unwrap();
    bot.select_character().await.unwrap();
    bot
}

/// `server` runs channel 1 and records a journal, and `second` is the address of channel 2.
async fn all_that_is_said_crosses(home: &Home, server: Server, second: SocketAddr) {
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.succeeds(&["account", "create", "Cid", "--password", PASSWORD]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut bob = newcomer_at(second, "Bob").await;
    let mut cid = newcomer_at(second, "Cid").await;
    finds(&mut ann, "Cid", "2").await;
    finds(&mut bob, "Ann", "1").await;

    whisper(&mut ann, "bOB").await;
    hears_whisper(&mut bob, "Ann").await;
    whisper(&mut bob, "ann").await;
    hears_whisper(&mut ann, "Bob").await;
    for (line, heard) in [
        ("/post 'hello' \\ {name}", "[Post] Ann: 'hello' \\ {name}"),
        ("/goldnotice Restart soon", "Restart soon"),
        ("/bulk", "Heard 123456789 from 1"),
    ] {
        ann.say(line).await.unwrap();
        hears(&mut bob, heard).await;
    }

    told(&mut ann, "/raid post roulette 21:00", "Raid 1").await;
    while !told(&mut bob, "/raid join 1 tank", "raid").await.contains("on the list") {}
    while told(&mut ann, "/raid 1", "Tank").await != "Tank (1): Bob" {}
    ann.say("/raid cancel 1").await.unwrap();
    hears(&mut bob, "is cancelled").await;

    told(&mut ann, "/kick Cid", "Cid is logged out").await;
    receives(&mut cid, ServerMessage::LoggedOut(Logout::ToServerList)).await;
    assert_eq!(try_at(server.game, "Cid").await.err(), Some(LoginResult::Banned));

    let mut console = admin(&server);
    console.post("/notice", &[("words", "From the console")]);
    hears(&mut bob, "From the console").await;
    told(&mut bob, "/event close Blood Castle", "closed").await;
    console.post("/events/reopen", &[("game", "Blood Castle")]);
    let page = console.get("/events").1;
    assert!(
        page.contains("Channel 1: Blood Castle is not closed. Channel 2: Reopened Blood Castle."),
        "{page}"
    );
    told(&mut bob, "/event reopen Blood Castle", "not closed").await;
    console.post("/kick", &[("name", "Bob")]);
    receives(&mut bob, ServerMessage::LoggedOut(Logout::ToServerList)).await;
    assert!(console.get("/log").1.contains("Channel 2: Kicked Bob."));
    finds(&mut ann, "Bob", "none").await;
    whisper(&mut ann, "Bob").await;
    packet(&mut ann, 0x0C).await;

    #[cfg(unix)]
    {
        assert!(server.signal("TERM").success());
        let journal = home.path("journal");
        let steps = home.succeeds(&["replay", journal.to_str().unwrap(), "--steps"]);
        assert!(
            steps.contains("ends where the server stopped") && steps.contains("Whisper(Whisper"),
            "{steps}"
        );
        assert!(!steps.contains(SECRET));
    }
}

fn record(home: &Home) -> Server {
    let journal = home.path("journal");
    home.serve(&["--record", journal.to_str().unwrap()])
}

#[tokio::test]
async fn chat_raids_and_orders_cross_the_channels_of_one_process() {
    let home = prepared(Home::new(), &["Ann", "Bob"]);
    home.write("devias.toml", "[[channels]]\nnumber = 2\ngame_port = 0");
    let server = record(&home);
    let second = Bot::list_channels(server.connect).await.unwrap()[1].1;
    all_that_is_said_crosses(&home, server, second).await;
}

fn two_homes(database: &TestDatabase) -> [Home; 2] {
    // The lease is long, so that it is the relay that notices a silent channel, and a thawed one goes on.
    let home = |more| Home::on(database, &format!("lease_seconds = 60\n{more}"));
    [prepared(home(""), &["Ann", "Bob"]), prepared(home("channel = 2"), &[])]
}

#[tokio::test]
async fn chat_raids_and_orders_cross_between_processes() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = two_homes(&database);
    let second = other.serve(&[]);
    all_that_is_said_crosses(&home, record(&home), second.game).await;
}

#[cfg(unix)]
#[tokio::test]
async fn presence_heals_after_a_late_start_a_freeze_and_a_kill() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = two_homes(&database);
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    let first = home.serve(&[]);
    let mut ann = first.newcomer("Ann", Dialect::Classic, 1.0).await;
    let second = other.serve(&[]);
    let mut bob = second.newcomer("Bob", Dialect::Classic, 1.0).await;
    finds(&mut bob, "Ann", "1").await;
    finds(&mut ann, "Bob", "2").await;

    second.send_signal("STOP");
    let mut console = admin(&first);
    console.post("/kick", &[("name", "Bob")]);
    assert!(console.get("/").1.contains("Channel 2 does not answer."));
    finds(&mut ann, "Bob", "none").await;
    // Its backlog is too old to be used by the time that it thaws.
    tokio::time::sleep(Duration::from_secs(1)).await;
    second.send_signal("CONT");
    finds(&mut ann, "Bob", "2").await;
    second.logged("listening to other processes works again", 1).await;
    whisper(&mut ann, "Bob").await;
    hears_whisper(&mut bob, "Ann").await;

    drop(second);
    finds(&mut ann, "Bob", "none").await;
}

#[tokio::test]
async fn presence_heals_after_lost_connections_and_what_cannot_be_read_is_skipped() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = two_homes(&database);
    let first = home.serve(&[]);
    let second = other.serve(&[]);
    let mut ann = first.newcomer("Ann", Dialect::Classic, 1.0).await;
    let bob = second.newcomer("Bob", Dialect::Classic, 1.0).await;
    finds(&mut ann, "Bob", "2").await;

    // Nobody is listening when Bob leaves.
    database.administer(&format!(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{}' AND query LIKE 'LISTEN%'",
        database.name
    ));
    drop(bob);
    first.logged("listening to other processes works again", 1).await;
    finds(&mut ann, "Bob", "none").await;

    let mut newer = PgListener::connect(&database.url).await.unwrap();
    newer.listen("devias_relay_1").await.unwrap();
    let post = r#"{"FromWorld":{"from":9,"run":1,"changes":0,"content":{"Message":{"Post":"Still read"}}}}"#;
    let notify = sqlx::query("SELECT pg_notify('devias_relay_1', $1)");
    notify.bind(format!("5 0 1 {{\"OfNextYear\":1}}\n{post}\n")).execute(&mut newer).await.unwrap();
    hears(&mut ann, "Still read").await;
    first.logged("this version cannot read", 1).await;

    // A change of the server's state wakes the other processes.
    told(&mut ann, "/raid post roulette 21:00", "Raid 1").await;
    let woken = async { while !newer.recv().await.unwrap().payload().contains("\"Stored\"") {} };
    tokio::time::timeout(Duration::from_secs(30), woken).await.unwrap();
}
