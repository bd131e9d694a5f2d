//! Recording a server, and replaying its journal.

use std::process::ExitCode;
use std::sync::Arc;

use devias::world::protocol::*;
use devias::world::saving::{Owner, SavedState};
use devias::world::{Plugin, PluginError, Registry, Text};

use crate::console::admin;
use crate::site::Surfer;
use crate::*;

const STARTING_ITEMS: &str = "seed-data/starting-items.csv";

impl Home {
    fn journal(&self) -> String {
        self.path("journal").to_str().unwrap().into()
    }

    fn record(&self, flags: &[&str]) -> Server {
        self.serve(&[&["--record", &self.journal()], flags].concat())
    }

    /// Returns what it printed.
    #[track_caller]
    fn replay(&self, flags: &[&str]) -> String {
        self.succeeds(&[&["replay", &self.journal()], flags].concat())
    }

    fn start_characters_with(&self, item: &str) {
        self.write(STARTING_ITEMS, &format!("classes,slot,item\nall,20,{item}\n"));
    }
}

/// Says the line, and returns the first notice that holds these words.
pub async fn answer_to(bot: &mut Bot, line: &str, words: &str) -> String {
    bot.send(ClientMessage::Chat(ChatLine::new(line))).await.unwrap();
    let notice = |message: &ServerMessage| match message {
        ServerMessage::Notice { text, .. } if text.contains(words) => Some(text.clone()),
        _ => None,
    };
    bot.expect(words, notice).await.unwrap()
}

/// The number of the first step whose line holds these words.
#[track_caller]
fn step_with(printed: &str, words: &str) -> u64 {
    let line = printed.lines().find(|line| line.contains(words));
    let line = line.unwrap_or_else(|| panic!("no {words:?} in:\n{printed}"));
    line.split_once("step ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

#[cfg(unix)]
#[tokio::test]
async fn two_channels_with_pages_orders_and_reloads_replay_the_same() {
    let home = Home::new();
    home.write("devias.toml", "[[channels]]\nnumber = 2\ngame_port = 0\n");
    home.start_characters_with("Jewel of Bless");
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.add_game_master("Ann");
    home.add_game_master("Bob");
    let mut server = home.record(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut surfer = Surfer::new(&server);
    surfer.sign_in("Ann", PASSWORD);
    let mut page = surfer.open("saucer");
    ann.say("/cookies daily").await.unwrap();
    home.start_characters_with("Jewel of Soul");
    home.write("seed-data/texts/core.toml", "notice = \"Hear ye: {words}\"");
    let mut boss = server.newcomer("boss", Dialect::Extended, 1.0).await;
    answer_to(&mut boss, "/reload", "in force").await;
    // Bob's gift comes from the store with his account, while Ann's is made by her own channel.
    let mut console = admin(&server);
    let gift = [("key", "1"), ("item", "Jewel of Chaos"), ("level", "0"), ("count", "2")];
    let has_gift = |sight: &devias::bots::Sight| sight.count(ItemKind::new(12, 15)) == 2;
    console.post("/accounts/bob/give", &gift);
    server.game = Bot::list_channels(server.connect).await.unwrap()[1].1;
    let mut bob = server.newcomer("Bob", Dialect::Extended, 1.0).await;
    assert_eq!(bob.sight.count(ItemKind::new(14, 14)), 1);
    bob.wait_for("the gift", has_gift).await.unwrap();

    console.post("/notice", &[("words", "first")]);
    page.until("Hear ye: first");
    console.post("/accounts/ann/give", &gift);
    ann.wait_for("the gift", has_gift).await.unwrap();
    console.post("/events/start", &[("game", "Blood Castle")]);
    console.post("/events/stop", &[("game", "Blood Castle")]);
    console.post("/kick", &[("name", "Bob")]);
    console.post("/notice", &[("words", "second")]);
    assert!(server.signal("TERM").success());

    let all = home.replay(&["--steps", "--player", "ann"]);
    assert!(all.contains("ends where the server stopped"), "{all}");
    for order in ["Reload(", "ReportReload", "Give", "OpenDoors", "CallOff", "Kick", "Open {", "on channel 2"]
    {
        step_with(&all, order);
    }
    let first = step_with(&all, "Hear ye: first");
    assert!(first < step_with(&all, "Hear ye: second"));
    let start = home.replay(&["--player", "Ann", "--until", &first.to_string()]);
    assert!(start.contains("Hear ye: first") && !start.contains("Hear ye: second"), "{start}");
    assert!(!start.contains("in force"), "only the boss was told that: {start}");
    assert!(start.contains(&format!("Steps: {first}.")), "{start}");
    home.fails(&["replay", &home.journal(), "--player", "Cat"], "nobody played a character called Cat");

    // The data from before the reload serves as well, but none that the server never had.
    home.start_characters_with("Jewel of Bless");
    std::fs::remove_file(home.path("seed-data/texts/core.toml")).unwrap();
    home.replay(&[]);
    home.start_characters_with("Jewel of Life");
    home.fails(&["replay", &home.journal()], "seed-data/starting-items.csv differs");
    home.start_characters_with("Jewel of Soul");
    std::fs::create_dir(home.path("terrain")).unwrap();
    let terrain = [&[0, 0xFF, 0xFF][..], &[0; 256 * 256]].concat();
    std::fs::write(home.path("terrain/Terrain1.att"), terrain).unwrap();
    home.fails(&["replay", &home.journal()], "terrain/Terrain1.att was not there");
}

#[cfg(unix)]
#[tokio::test]
async fn a_journal_is_private_and_holds_no_secret() {
    use std::os::unix::fs::PermissionsExt;

    const LONG_PASSWORD: &str = "tangerine-walrus-77";
    /// Returns whether the character was deleted.
    async fn delete(bot: &mut Bot, code: &str) -> bool {
        let name = bot.name;
        bot.send(ClientMessage::DeleteCharacter { name, code: Password::new(code).unwrap() }).await.unwrap();
        let result = |message: &ServerMessage| match message {
            // Bots do not decode this reply.
            ServerMessage::Other(packet) if packet[2..4] == [0xF3, 0x02] => {
                Some(packet[4] == DeletionResult::Deleted as u8)
            }
            _ => None,
        };
        bot.expect("the deletion", result).await.unwrap()
    }
    let home = Home::new();
    home.succeeds(&["account", "create", "Ann", "--password", LONG_PASSWORD, "--gm"]);
    let server = home.record(&[]);
    assert_eq!(server.try_login("misplaced", "x").await, LoginResult::UnknownAccount);
    let mut ann = Bot::connect(server.game, Dialect::Classic, "Ann", 1.0).await.unwrap();
    assert_eq!(ann.log_in("nearly-right").await.unwrap(), LoginResult::WrongPassword);
    assert_eq!(ann.log_in(LONG_PASSWORD).await.unwrap(), LoginResult::Accepted);
    // A deleted character keeps its name, so each needs its own.
    for (name, right) in [("First", LONG_PASSWORD), ("Second", &LONG_PASSWORD[..10])] {
        ann.name = Name::new(name).unwrap();
        ann.create_character(ClassId(4)).await.unwrap();
        for wrong in ["bad-guess", &LONG_PASSWORD[..9], &LONG_PASSWORD[..11]] {
            assert!(!delete(&mut ann, wrong).await);
        }
        assert!(delete(&mut ann, right).await);
    }
    ann.name = Name::new("Ann").unwrap();
    ann.create_character(ClassId(4)).await.unwrap();
    ann.select_character().await.unwrap();
    let offer = answer_to(&mut ann, "/web", "the code").await;
    let code = &offer.split_once("the code ").unwrap().1[..9];
    for line in ["said-aloud, né?", "~to-the-party", "/login no-such-command", &format!("/web {code}"), code]
    {
        ann.say(line).await.unwrap();
    }
    let line = ChatLine::new("whispered-low");
    ann.send(ClientMessage::Whisper { to: Name::new("Ann").unwrap(), line }).await.unwrap();
    let password = Password::new("for-the-vault").unwrap();
    ann.send(ClientMessage::SetVaultPin { pin: Pin(4821), password: password.clone() }).await.unwrap();
    ann.send(ClientMessage::UnlockVault(Pin(4821))).await.unwrap();
    ann.send(ClientMessage::RemoveVaultPin(password)).await.unwrap();
    for line in ["/setlevel 100", "/move Devias 214 45"] {
        ann.say(line).await.unwrap();
    }
    let founding = GuildAction::Found { name: Name::new("Ravens").unwrap(), emblem: Emblem::default() };
    ann.send(ClientMessage::Guild(founding)).await.unwrap();
    let founded = ServerMessage::Guild(GuildNews::Founded(FoundingResult::Founded));
    ann.expect("the guild", |message| (*message == founded).then_some(())).await.unwrap();
    for line in ["@to-the-guild", "@@to-the-allies"] {
        ann.say(line).await.unwrap();
    }
    answer_to(&mut ann, "@>a-notice", "is saved").await;
    for code in ["not-the-code", LONG_PASSWORD] {
        let disbanding = GuildAction::Remove { name: ann.name, code: Password::new(code).unwrap() };
        ann.send(ClientMessage::Guild(disbanding)).await.unwrap();
    }
    // Bots do not decode this reply either.
    let disbanded = ServerMessage::Other(vec![0xC1, 4, 0x53, RemovalResult::Disbanded as u8]);
    ann.expect("the disbanding", |message| (*message == disbanded).then_some(())).await.unwrap();
    ann.say("/post kept-in-public").await.unwrap();
    assert_eq!(Surfer::new(&server).post("/code", &[("code", code)]).0, 303);
    assert!(server.signal("TERM").success());

    assert_eq!(home.path("journal").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let file = String::from_utf8_lossy(&std::fs::read(home.path("journal")).unwrap()).into_owned();
    let replayed = home.replay(&["--steps", "--player", "Ann"]);
    assert!(
        file.contains("kept-in-public") && replayed.contains("kept-in-public"),
        "the search can find text"
    );
    let secrets = [
        &LONG_PASSWORD[..9],
        "nearly-right",
        "misplaced",
        "bad-guess",
        code,
        &code.replace('-', ""),
        "said-aloud",
        "to-the-party",
        "no-such-command",
        "to-the-guild",
        "to-the-allies",
        "not-the-code",
        "whispered-low",
        "for-the-vault",
        "argon2",
    ];
    for secret in secrets {
        assert!(!file.contains(secret), "{secret} is in the journal");
        assert!(!replayed.contains(secret), "a replay reveals {secret}");
    }
}

#[tokio::test]
async fn a_killed_servers_journal_replays_and_a_damaged_one_is_refused() {
    let home = Home::new();
    home.add_game_master("Ann");
    let server = home.record(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    ann.say("/post last words").await.unwrap();
    ann.pause(Duration::from_secs(2)).await.unwrap();
    drop(server);
    let printed = home.replay(&["--player", "Ann"]);
    assert!(printed.contains("last words") && printed.contains("has no end"), "{printed}");

    let path = home.journal();
    home.fails(&[&ON_LOOPBACK[..], &["--record", &path]].concat(), "exists already");
    let whole = std::fs::read(&path).unwrap();
    // This is what a kill leaves in the middle of a write.
    std::fs::write(&path, [&whole[..], &[9; 100]].concat()).unwrap();
    assert_eq!(home.replay(&["--player", "Ann"]), printed);
    let with_flipped = |at: usize| {
        let mut bytes = whole.clone();
        bytes[at] ^= 1;
        bytes
    };
    for (bytes, complaint) in [
        (whole[..whole.len() / 2].to_vec(), "it is cut short"),
        (whole[..18].to_vec(), "it is cut short in its header"),
        (with_flipped(whole.len() / 2), "it is damaged in the part that begins at byte"),
        (with_flipped(16), "its header is damaged"),
        (b"name,class".to_vec(), "it is not a journal"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        home.fails(&["replay", &path], complaint);
    }
}

#[tokio::test]
async fn a_full_journal_stays_within_its_limit_while_the_server_goes_on() {
    let home = Home::new();
    home.add_game_master("Ann");
    let server = home.record(&["--record-limit", "1", "--speed", "20"]);
    let mut ann = server.newcomer("Ann", Dialect::Extended, 20.0).await;
    // A journal keeps the first 1 MiB of these 1.2.
    for _ in 0..50 {
        for _ in 0..100 {
            ann.send(ClientMessage::Chat(ChatLine::new("•".repeat(29)))).await.unwrap();
            ann.send(ClientMessage::Chat(ChatLine::new("a".repeat(89)))).await.unwrap();
        }
        ann.catch_up().await.unwrap();
    }
    server.logged("it has reached its limit of 1 MiB", 1).await;
    answer_to(&mut ann, "/web", "the code").await;
    assert!((1_000_000..=1 << 20).contains(&home.path("journal").metadata().unwrap().len()));
    assert!(home.replay(&[]).contains("ends where it reached its limit"));
}

#[test]
fn a_server_that_cannot_start_leaves_no_journal() {
    let home = Home::new();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    home.fails(
        &["--bind", "127.0.0.1", "--connect-port", &port, "--record", &home.journal()],
        "cannot listen",
    );
    assert!(!home.path("journal").exists());
}

#[test]
fn a_recorded_load_replays() {
    let home = Home::new();
    home.succeeds(&["load", "--clients", "10", "--seconds", "2", "--record", &home.journal()]);
    step_with(&home.replay(&["--steps"]), "Hit {");
}

/// `/oops` panics. `/tell` and `/keep` do what no plugin may: they look outside the world, at the process's id.
struct Fickle;

#[derive(serde::Serialize, serde::Deserialize)]
struct Kept(u32);

impl SavedState for Kept {
    const KEY: &str = "fickle.kept";
}

impl Plugin for Fickle {
    fn name(&self) -> &'static str {
        "fickle"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let command = |name| devias::world::Command::new(name, Text::plain("misbehaves"));
        registry.saved_state::<Kept>()?;
        registry.command(command("oops"), |_, _, _| panic!("on purpose"))?;
        registry.command(command("tell"), |world, player, _| {
            world.tell(player, Text::plain(std::process::id()));
            Ok(())
        })?;
        registry.command(command("keep"), |world, _, _| {
            world.confirm_when_saved();
            Ok(world.save_state(Owner::Channel, &Kept(std::process::id()))?)
        })
    }
}

#[test]
#[ignore = "the program with a third party's plugin, which the tests below start"]
fn fickle_program() {
    if let Ok(arguments) = std::env::var("FICKLE_ARGUMENTS") {
        let plugins = [devias::plugins(), vec![Arc::new(Fickle)]].concat();
        let status = devias::run_with_arguments(plugins, ["devias"].into_iter().chain(arguments.lines()));
        std::process::exit((status != ExitCode::SUCCESS).into());
    }
}

fn fickle(home: &Home, arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["fickle_program", "--ignored", "--nocapture"]);
    command.env("FICKLE_ARGUMENTS", arguments.join("\n")).env("DEVIAS_HOME", home.0.path());
    command
}

fn record_fickle(home: &Home) -> Server {
    home.add_game_master("Ann");
    let journal = home.journal();
    Server::start(fickle(home, &[&ON_LOOPBACK[..], &["--record", &journal]].concat()), home.path("log"))
}

/// Returns whether it succeeded, and all that it printed.
fn replay_fickle(home: &Home) -> (bool, String) {
    let Output { status, stdout, stderr } =
        fickle(home, &["replay", &home.journal(), "--steps"]).output().unwrap();
    (status.success(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

#[cfg(unix)]
#[tokio::test]
async fn a_plugins_panics_come_again_and_so_does_all_after_them() {
    let home = Home::new();
    let server = record_fickle(&home);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    for panics in 1..=3 {
        assert!(ann.say("/oops").await.is_err());
        server.logged("back at the last checkpoint", panics).await;
        ann = server.veteran("Ann", Dialect::Classic, 1.0).await;
    }
    answer_to(&mut ann, "/oops", "no such command").await;
    assert!(server.signal("TERM").success());

    let (is_same, printed) = replay_fickle(&home);
    assert!(is_same && printed.contains("Panics: 3."), "{printed}");
    assert_eq!(printed.matches("on purpose").count(), 3);
    assert_eq!(step_with(&printed, "panicked in the plugin fickle"), step_with(&printed, "/oops"));
    home.fails(&["replay", &home.journal(), "--any-build"], ", fickle, and this is Devias");
}

#[cfg(unix)]
#[tokio::test]
async fn a_replay_names_the_first_step_that_differs() {
    for (command, difference) in [("/tell", "its output is not"), ("/keep", "its checkpoint is not")] {
        let home = Home::new();
        let server = record_fickle(&home);
        let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
        ann.say(command).await.unwrap();
        assert!(server.signal("TERM").success());

        let (is_same, printed) = replay_fickle(&home);
        assert!(!is_same, "{printed}");
        let from_command = &printed[printed.find(command).unwrap()..];
        let expected = match command {
            "/tell" => step_with(&printed, command),
            _ => step_with(from_command, "a checkpoint"),
        };
        assert_eq!(step_with(&printed, difference), expected, "{printed}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn another_build_is_refused_unless_it_is_asked_to_try() {
    let home = Home::new();
    assert!(home.record(&[]).signal("TERM").success());
    // The same program with one more byte at its end still runs. Another process writes it, since a file that any
    // thread here has open for writing cannot be started.
    let other = home.path("other-build");
    let mut copy = Command::new("sh");
    copy.args(["-c", "cp \"$0\" \"$1\" && printf x >> \"$1\"", env!("CARGO_BIN_EXE_devias")]).arg(&other);
    assert!(copy.status().unwrap().success());
    let mut replay = Command::new(other);
    replay.arg("--home").arg(home.0.path()).args(["replay", &home.journal()]);
    let refused = replay.output().unwrap();
    let complaint = String::from_utf8(refused.stderr).unwrap();
    assert!(!refused.status.success() && complaint.matches("(build ").count() == 2, "{complaint}");
    assert!(replay.arg("--any-build").output().unwrap().status.success());
}
