//! Guilds on two processes that share PostgreSQL. After each race, both channels must agree with the database.

use devias::world::protocol::*;
use sqlx::{Connection, Executor, PgConnection};

use crate::channels::try_at;
use crate::*;

const FEE: u32 = 1000;
const PURSE: u32 = 5000;

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

/// Two homes on one database, for the channels 1 and 2.
fn homes(database: &TestDatabase, players: &[&str]) -> [Home; 2] {
    let homes = ["", "channel = 2"].map(|more| Home::on(database, more));
    for home in &homes {
        home.write("seed-data/guilds.toml", &format!("[founding]\nfee = {FEE}"));
    }
    for player in players {
        homes[0].add_game_master(player);
    }
    homes
}

/// Brings a new character to the Guild Master, with the level and the Zen to found a guild.
async fn founder(server: &Server, player: &str) -> Bot {
    let mut bot = server.newcomer(player, Dialect::Extended, 1.0).await;
    for line in ["/setlevel 100", &format!("/setmoney {PURSE}"), "/move Devias 214 45"] {
        bot.say(line).await.unwrap();
    }
    bot
}

async fn ask(bot: &mut Bot, action: GuildAction) {
    bot.send(ClientMessage::Guild(action)).await.unwrap();
}

async fn ask_to_found(bot: &mut Bot, guild: &str) {
    ask(bot, GuildAction::Found { name: name(guild), emblem: Emblem([7; 32]) }).await;
}

async fn ask_to_disband(master: &mut Bot) {
    let name = master.name;
    ask(master, GuildAction::Remove { name, code: Password::new(PASSWORD).unwrap() }).await;
}

async fn news<T>(bot: &mut Bot, pick: impl Fn(&GuildNews) -> Option<T>) -> T {
    let pick =
        |message: &ServerMessage| if let ServerMessage::Guild(news) = message { pick(news) } else { None };
    bot.expect("news of a guild", pick).await.unwrap()
}

async fn founding_result(bot: &mut Bot) -> FoundingResult {
    news(bot, |news| if let GuildNews::Founded(result) = news { Some(*result) } else { None }).await
}

async fn application_result(bot: &mut Bot) -> ApplicationResult {
    news(bot, |news| if let GuildNews::Applied(result) = news { Some(*result) } else { None }).await
}

/// Waits for a packet that bots do not decode, by its header and code.
async fn packet(bot: &mut Bot, header: u8, code: u8) -> Vec<u8> {
    let code_at = if header == 0xC1 { 2 } else { 3 };
    let pick = |message: &ServerMessage| match message {
        ServerMessage::Other(packet) if (packet[0], packet[code_at]) == (header, code) => {
            Some(packet.clone())
        }
        _ => None,
    };
    bot.expect("a packet", pick).await.unwrap()
}

/// Applies, and lets the master accept.
async fn accept(master: &mut Bot, applicant: &mut Bot) {
    ask(applicant, GuildAction::Apply(master.sight.me)).await;
    let asking =
        news(master, |news| if let GuildNews::Applicant(id) = news { Some(*id) } else { None }).await;
    ask(master, GuildAction::AnswerApplicant { applicant: asking, accepted: true }).await;
}

/// Returns the members that a client is shown, each with the byte that says where it is online.
async fn listed(bot: &mut Bot) -> Vec<(String, u8)> {
    ask(bot, GuildAction::ListMembers).await;
    let member =
        |entry: &[u8]| (String::from_utf8_lossy(&entry[..10]).trim_end_matches('\0').to_owned(), entry[11]);
    packet(bot, 0xC2, 0x52).await[24..].chunks(13).map(member).collect()
}

/// Asks for the list until it fits.
async fn wait_for_list(bot: &mut Bot, fits: impl Fn(&[(String, u8)]) -> bool) {
    let started = Instant::now();
    loop {
        let list = listed(bot).await;
        if fits(&list) {
            return;
        }
        assert!(started.elapsed() < Duration::from_secs(30), "{} is still shown {list:?}", bot.name);
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// A connection of the test's own, with which it reads the guilds and keeps the channels from changing them.
struct Referee(PgConnection);

impl Referee {
    async fn of(database: &TestDatabase) -> Referee {
        Referee(PgConnection::connect(&database.url).await.unwrap())
    }

    /// Takes the turn, so that each channel's next request is written but cannot be decided.
    async fn hold(&mut self) {
        self.0.execute("BEGIN; UPDATE social_stream SET last_change = last_change").await.unwrap();
    }

    /// Waits until so many channels are in the middle of a checkpoint, and wait for their turn.
    async fn wait_for_channels(&mut self, count: i64) {
        let waiting = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
                       AND query LIKE '%social_stream%'";
        let started = Instant::now();
        loop {
            self.0.execute("SELECT pg_stat_clear_snapshot()").await.unwrap();
            if sqlx::query_scalar::<_, i64>(waiting).fetch_one(&mut self.0).await.unwrap() >= count {
                return;
            }
            assert!(started.elapsed() < Duration::from_secs(30), "no channel asks for its turn");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    async fn release(&mut self) {
        self.0.execute("COMMIT").await.unwrap();
    }

    /// Returns the members of this character's guild by name.
    async fn fellows_of(&mut self, character: Name) -> Vec<String> {
        let fellows = "SELECT name FROM characters JOIN guild_members ON character_id = id WHERE guild =
            (SELECT guild FROM guild_members JOIN characters ON character_id = id WHERE name = $1) ORDER BY name";
        sqlx::query_scalar(fellows).bind(character.as_str()).fetch_all(&mut self.0).await.unwrap()
    }

    /// Waits until the client is shown the members that the database has, and returns them.
    async fn agreed_members(&mut self, bot: &mut Bot) -> Vec<String> {
        let stored = self.fellows_of(bot.name).await;
        wait_for_list(bot, |list| {
            list.len() == stored.len() && list.iter().all(|(it, _)| stored.contains(it))
        })
        .await;
        stored
    }
}

#[tokio::test]
async fn races_between_two_processes_have_one_winner() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = homes(&database, &["Ann", "Bob", "Cat"]);
    let first = home.serve(&[]);
    let second = other.serve(&[]);
    let mut referee = Referee::of(&database).await;
    let mut ann = founder(&first, "Ann").await;
    let mut bob = founder(&second, "Bob").await;
    let mut cat = founder(&first, "Cat").await;

    // Both channels have taken the fee and asked for the name before either is answered.
    referee.hold().await;
    ask_to_found(&mut ann, "Ravens").await;
    ask_to_found(&mut bob, "RAVENS").await;
    referee.wait_for_channels(2).await;
    referee.release().await;
    let loser = match [founding_result(&mut ann).await, founding_result(&mut bob).await] {
        [FoundingResult::Founded, FoundingResult::NameTaken] => &mut bob,
        [FoundingResult::NameTaken, FoundingResult::Founded] => &mut ann,
        results => panic!("{results:?}"),
    };
    loser.wait_for("the fee", |sight| sight.zen == Zen(PURSE)).await.unwrap();
    ask_to_found(loser, "Wolves").await;
    assert_eq!(founding_result(loser).await, FoundingResult::Founded);

    // An applicant must see both masters, so Bob comes to her channel.
    drop(bob);
    let mut bob = try_at(first.game, "Bob").await.unwrap();
    bob.catch_up().await.unwrap();
    assert_eq!([ann.sight.zen, bob.sight.zen], [Zen(PURSE - FEE); 2]);
    assert_eq!(referee.agreed_members(&mut bob).await, ["Bob"]);
    referee.hold().await;
    accept(&mut ann, &mut cat).await;
    referee.wait_for_channels(1).await;
    accept(&mut bob, &mut cat).await;
    referee.release().await;
    assert_eq!(application_result(&mut cat).await, ApplicationResult::Accepted);
    assert_eq!(application_result(&mut cat).await, ApplicationResult::AlreadyInGuild);
    assert_eq!(referee.agreed_members(&mut bob).await, ["Bob"]);

    // The other process knows her guild, the list says where each is, and chat gets across.
    drop(cat);
    let mut cat = try_at(second.game, "Cat").await.unwrap();
    for bot in [&mut ann, &mut cat] {
        wait_for_list(bot, |list| list == [("Ann".to_owned(), 0x80), ("Cat".to_owned(), 0x81)]).await;
    }
    ann.say("@to arms").await.unwrap();
    assert!(packet(&mut cat, 0xC1, 0x00).await.ends_with(b"@to arms\0"));

    // She logs in while the disbanding is being written.
    drop(cat);
    referee.hold().await;
    ask_to_disband(&mut ann).await;
    referee.wait_for_channels(1).await;
    let mut cat = try_at(second.game, "Cat").await.unwrap();
    assert_eq!(listed(&mut cat).await.len(), 2);
    referee.release().await;
    for bot in [&mut ann, &mut cat] {
        assert_eq!(packet(bot, 0xC1, 0x53).await[3], RemovalResult::Disbanded as u8);
        assert!(referee.agreed_members(bot).await.is_empty());
    }
    home.succeeds(&["audit"]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_process_that_is_killed_or_frozen_ends_up_agreeing_with_the_database() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = homes(&database, &["Ann", "Bob", "Cat"]);
    let first = home.serve(&[]);
    let second = other.serve(&[]);
    let mut referee = Referee::of(&database).await;
    let mut ann = founder(&first, "Ann").await;
    let mut bob = founder(&second, "Bob").await;
    let mut cat = founder(&second, "Cat").await;
    // A new item waits for its checkpoint, which also saves her level and her Zen.
    ann.say("/item 14 13").await.unwrap();

    // It is killed after it has written the fee, and before the founding is decided.
    referee.hold().await;
    ask_to_found(&mut ann, "Ravens").await;
    referee.wait_for_channels(1).await;
    drop(first);
    referee.release().await;
    ask_to_found(&mut bob, "Ravens").await;
    assert_eq!(founding_result(&mut bob).await, FoundingResult::Founded);
    accept(&mut bob, &mut cat).await;
    assert_eq!(application_result(&mut cat).await, ApplicationResult::Accepted);
    let first = home.serve(&[]);
    let mut ann = try_at(first.game, "Ann").await.unwrap();
    assert_eq!(ann.sight.zen, Zen(PURSE));
    assert!(referee.agreed_members(&mut ann).await.is_empty());
    drop(cat);
    let mut cat = try_at(first.game, "Cat").await.unwrap();
    assert_eq!(referee.agreed_members(&mut cat).await, ["Bob", "Cat"]);

    // It is frozen while the master is banned. It catches up when it wakes.
    first.send_signal("STOP");
    other.succeeds(&["account", "ban", "Bob"]);
    first.send_signal("CONT");
    assert_eq!(referee.agreed_members(&mut cat).await, ["Cat"]);

    // It is frozen in the middle of a disbanding, and gets the turn. PostgreSQL takes that from it after five seconds, so
    // the other channel goes on. When it wakes, it writes its checkpoint again.
    drop(ann);
    let mut ann = try_at(second.game, "Ann").await.unwrap();
    referee.hold().await;
    ask_to_disband(&mut cat).await;
    referee.wait_for_channels(1).await;
    first.send_signal("STOP");
    referee.release().await;
    ask_to_found(&mut ann, "Wolves").await;
    assert_eq!(founding_result(&mut ann).await, FoundingResult::Founded);
    assert_eq!(referee.fellows_of(cat.name).await, ["Cat"]);
    first.send_signal("CONT");
    assert_eq!(packet(&mut cat, 0xC1, 0x53).await[3], RemovalResult::Disbanded as u8);
    drop(cat);
    let mut cat = try_at(second.game, "Cat").await.unwrap();
    assert!(referee.agreed_members(&mut cat).await.is_empty());
    drop(ann);
    let mut ann = try_at(first.game, "Ann").await.unwrap();
    assert_eq!(referee.agreed_members(&mut ann).await, ["Ann"]);
    home.succeeds(&["audit"]);
}
