use devias_world::Role;
use devias_world::protocol::*;
use devias_world::testkit::notices;

use crate::*;

#[test]
fn chat_reaches_the_speaker_and_those_in_view() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let bob = kit.join("Bob");
    let far = loner(&mut kit, "Far");
    let said = ServerMessage::Chat { sender: ann.name, line: ChatLine::new("hello") };
    assert_eq!(kit.say(ann, "hello"), std::slice::from_ref(&said));
    assert!(kit.received(bob).contains(&said));
    assert!(!kit.received(far).contains(&said));
}

#[test]
fn a_whisper_finds_its_receiver_anywhere() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let far = loner(&mut kit, "Far");
    let whisper = |to| ClientMessage::Whisper { to: Name::new(to).unwrap(), line: ChatLine::new("psst") };
    assert_eq!(kit.request(ann, whisper("fAR")), []);
    assert_eq!(kit.received(far), [ServerMessage::Whisper { sender: ann.name, line: ChatLine::new("psst") }]);
    assert_eq!(kit.request(ann, whisper("Nobody")), [ServerMessage::NobodyToWhisperTo]);
}

#[test]
fn ordinary_players_have_no_game_masters_commands() {
    let mut kit = kit();
    let ann = kit.join_as("Ann", ClassId(4), Role::Player);
    assert_told(&kit.say(ann, "/item 14 13"), "no such command");
    assert_eq!(kit.count(ann, BLESS), 0);
    let help = notices(&kit.say(ann, "/HELP"));
    let listed: Vec<_> = help.lines().flat_map(|line| line.split("  |  ")).take(21).collect();
    assert_told(&kit.say(ann, "/help /Post"), "/post TEXT");
    assert_told(&kit.say(ann, "/help smite"), "/help");
    assert_eq!(
        listed,
        [
            "/help",
            "/close",
            "/list",
            "/web",
            "/post",
            "/add",
            "/addstr",
            "/addagi",
            "/addvit",
            "/addene",
            "/addcmd",
            "/language",
            "/guild",
            "/offlevel",
            "/resetstats",
            "/resettree",
            "/move",
            "/openstore",
            "/watch",
            "/watchers",
            "/events"
        ]
    );
}

#[test]
fn a_bad_command_says_what_is_wrong() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for (command, answer) in [
        ("/item 14", "Usage: /item ITEM"),
        ("/item 16 1", "GROUP: \"16\" is out of range; use 0 to 15"),
        ("/item 14 500", "there is no item \"14/500\""),
        ("/item 14 13 0 65", "no room"),
        ("/move Lorenzia 1 1", "did you mean \"Lorencia\"?"),
        ("/setlevel 401", "use 1 to 400"),
        ("/setmoney lots", "\"lots\" is not a number"),
        ("/set cmd 50", "does not have that attribute"),
        ("/clock 2026-01-01T00:00", "only moves forwards"),
        ("/", "no such command"),
    ] {
        assert_told(&kit.say(ann, command), answer);
    }
    assert_eq!(kit.count(ann, BLESS), 0);
}

#[test]
fn braces_in_a_notice_stay_braces() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let far = loner(&mut kit, "Far");
    kit.say(ann, "/goldnotice {words} at {level}");
    assert_eq!(
        kit.received(far),
        [ServerMessage::Notice { style: NoticeStyle::Golden, text: "{words} at {level}".into() }]
    );
}

#[test]
fn every_text_that_the_code_names_is_shipped_and_none_is_spare() {
    fn keys_in(folder: &Path, keys: &mut std::collections::BTreeSet<String>) {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                keys_in(&path, keys);
                continue;
            }
            let code = std::fs::read_to_string(path).unwrap();
            let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            keys.extend(
                code.split("text!(").skip(1).filter_map(|rest| rest.split('"').nth(1)).map(String::from),
            );
            // The site's templates name their texts without the file's name.
            for call in ["layout.t(", "call outcome_of("] {
                let arguments = code.split(call).skip(1).filter_map(|rest| rest.split(')').next());
                keys.extend(arguments.filter_map(|it| it.split('"').nth(1)).map(|key| format!("site.{key}")));
            }
        }
    }
    let (mut named, mut shipped) = Default::default();
    keys_in(&checkout().join("world/src"), &mut named);
    keys_in(&checkout().join("src"), &mut named);
    for plugin in std::fs::read_dir(checkout().join("plugins")).unwrap() {
        keys_in(&plugin.unwrap().path().join("src"), &mut named);
    }
    // These keys are put together while the server runs, or are read without `text!`.
    named.extend((1..=12).map(|month| format!("site.month_{month}")));
    named.extend(["clubs", "diamonds", "hearts", "spades"].map(|suit| format!("site.{suit}")));
    named.extend(["core.language_name", "core.thousand", "currencies.cookies"].map(String::from));
    let files = std::fs::read_dir(checkout().join("seed-data/texts")).unwrap();
    for file in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let prefix = file.file_stem().unwrap().display();
        let text = std::fs::read_to_string(&file).unwrap();
        // A key for browsers needs no name in the code, but the key that it stands in for does.
        let keys = text.lines().filter_map(|line| line.split_once(" = "));
        let keys = keys.map(|(key, _)| format!("{prefix}.{}", key.trim_end_matches("_on_page")));
        std::collections::BTreeSet::extend(&mut shipped, keys);
    }
    assert_eq!(named.symmetric_difference(&shipped).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn setting_an_attribute_replaces_the_clients_character_instead_of_doubling_it() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let replies = kit.say(ann, "/set agi 77");
    assert_eq!(replies[0], ServerMessage::Disappear(vec![kit.player(ann).object()]));
    assert!(matches!(&replies[1], ServerMessage::EnteredWorld(sheet) if sheet.attributes[1] == 77));
}

#[test]
fn the_command_window_is_filled_once_each_time_that_the_character_is_sent() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let menu = kit.request(ann, ClientMessage::ListCommands);
    assert!(matches!(menu[..], [ServerMessage::Menu(_)]));
    assert_eq!(kit.request(ann, ClientMessage::ListCommands), []);
    let replies = kit.say(ann, "/setlevel 50");
    assert!(replies.iter().any(|reply| matches!(reply, ServerMessage::EnteredWorld(_))));
    assert_eq!(kit.request(ann, ClientMessage::ListCommands), menu);
}

#[test]
fn a_copy_of_the_texts_that_version_0_1_0_shipped_may_keep_retired_keys() {
    let mut source = source();
    source.files.add_edited("seed-data/texts/crumble.toml", "for_stake = 'a'\nfor_refund = 'b'");
    assert!(source.load().is_ok());
    source.files.add_edited("seed-data/texts/crumble.toml", "for_steak = 'a'");
    assert!(source.load().is_err());
}
