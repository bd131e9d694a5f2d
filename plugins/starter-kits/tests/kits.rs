//! Starter kits, played through the test kit. Its store checks at each checkpoint that all Zen is booked.

use std::sync::Arc;

use devias_starter_kits::StarterKits;
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit, source_with};
use devias_world::{Game, GameSource, Role};

const POTION: ItemKind = ItemKind::new(14, 1);
const KNIGHT: ClassId = ClassId(4);
const WELCOME: &str =
    "[[kit]]\nname = 'welcome'\nitems = ['Small Healing Potion x15', 'Kris +3 luck']\nzen = 50000\n";

fn source(kits: &str) -> GameSource {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let mut source = source_with(root, vec![Arc::new(StarterKits)], &[], &[]);
    source.files.add_patch("seed-data/starter-kits.toml", kits);
    source.files.add_patch("seed-data/rules.toml", "[rates]\nzen = 10");
    source
}

fn game(kits: &str) -> Game {
    source(kits).load().unwrap()
}

fn holdings(kit: &Kit, client: Client) -> [u32; 2] {
    [kit.player(client).character().zen.0, kit.count(client, POTION)]
}

/// Deletes the client's character, and enters the world with a new one of the same name.
fn start_anew(kit: &mut Kit, old: Client) -> Client {
    let before = kit.player(old).character().id;
    kit.disconnect(old);
    let client = kit.connect(old.name.as_str());
    kit.log_in(client);
    let code = Password::new(client.name.as_str()).unwrap();
    kit.send(client, ClientMessage::DeleteCharacter { name: client.name, code });
    kit.send(client, ClientMessage::CreateCharacter { name: client.name, class: KNIGHT });
    kit.send(client, ClientMessage::SelectCharacter(client.name));
    assert_ne!(kit.player(client).character().id, before);
    client
}

#[test]
fn a_kit_comes_once_with_its_options_and_exact_zen() {
    let mut kit = Kit::new(game(WELCOME));
    let ann = kit.join("Ann");
    assert_eq!(holdings(&kit, ann), [50_000, 15]);
    let items = &kit.world().data().items;
    assert!(
        kit.player(ann)
            .belongings()
            .bag()
            .any(|placed| items.write(&placed.item.state.view()) == "Kris +3 luck")
    );
    let ann = kit.return_as(ann);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(holdings(&kit, ann), [50_000, 15]);
    let ann = start_anew(&mut kit, ann);
    assert_eq!(holdings(&kit, ann), [0, 0]);
}

#[test]
fn deleted_characters_count_towards_the_limit() {
    let mut kit = Kit::new(game(&format!("{WELCOME}per_account = 2")));
    let ann = kit.join("Ann");
    let ann = kit.return_as(ann);
    assert_eq!(holdings(&kit, ann), [50_000, 15]);
    let ann = start_anew(&mut kit, ann);
    assert_eq!(holdings(&kit, ann), [50_000, 15]);
    let ann = start_anew(&mut kit, ann);
    assert_eq!(holdings(&kit, ann), [0, 0]);
}

#[test]
fn a_kit_that_a_crash_undid_comes_again() {
    let mut kit = Kit::new(game(WELCOME));
    kit.add_account("Ann", Role::Player);
    let ann = kit.connect("Ann");
    kit.log_in(ann);
    kit.send(ann, ClientMessage::CreateCharacter { name: ann.name, class: KNIGHT });
    kit.pause_store(true);
    kit.send(ann, ClientMessage::SelectCharacter(ann.name));
    kit.crash();
    assert_eq!(kit.store.count(POTION), 0);
    let ann = kit.return_as(ann);
    assert_eq!(holdings(&kit, ann), [50_000, 15]);
}

#[test]
fn only_new_characters_of_its_classes_get_a_kit() {
    let mut kit = Kit::new(game(""));
    let veteran = kit.join("Vera");
    kit.say(veteran, "/setlevel 2");
    kit.reload(game(&format!("{WELCOME}classes = ['DK']")));
    let veteran = kit.return_as(veteran);
    let wizard = kit.join_as("Wanda", ClassId(0), Role::Player);
    let knight = kit.join("Ken");
    assert_eq!(
        [veteran, wizard, knight].map(|client| holdings(&kit, client)),
        [[0, 0], [0, 0], [50_000, 15]]
    );
}

#[test]
fn mistakes_are_named() {
    for (kits, words) in [
        (WELCOME.repeat(2), "defined twice"),
        (WELCOME.replace("x15", "x900"), "the limit is 128"),
        (WELCOME.replace("luck", "luck 50%"), "leaves something to chance"),
        ("[[kit]]\nname = 'empty'".into(), "holds nothing"),
    ] {
        let error = source(&kits).load().expect_err(words).to_string();
        assert!(error.contains(words), "{error}");
    }
}
