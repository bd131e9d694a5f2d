//! The tutorial and the examples.

use std::path::Path;

use crate::*;

#[test]
fn the_tutorial_shows_all_of_the_example_and_nothing_else() {
    let tutorial = include_str!("../../docs/tutorial.md");
    let blocks = tutorial.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let code = |text: &'static str| text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut shown: Vec<_> = blocks
        .filter(|(language, _)| ["rust", "toml"].contains(language))
        .flat_map(|(_, text)| code(text))
        .collect();
    let plugin = include_str!("../../examples/goblin-rush/src/lib.rs");
    let others = [
        include_str!("../../examples/goblin-rush/src/main.rs"),
        include_str!("../../examples/goblin-rush/tests/rush.rs"),
        include_str!("../../examples/goblin-rush/game.toml"),
        include_str!("../../examples/goblin-rush/texts.toml"),
        include_str!("../../examples/goblin-rush/drops.toml"),
    ];
    let mut written: Vec<_> = others.into_iter().chain([plugin]).flat_map(code).collect();
    shown.sort();
    written.sort();
    assert_eq!(shown, written);
    assert!(plugin.lines().count() < 150);
}

#[test]
fn two_files_in_a_home_add_a_weekday_dungeon() {
    let mut source = source(&[]);
    source
        .files
        .add_edited_from(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/haunted-fortress"))
        .unwrap();
    let game = source.load().unwrap();
    assert_eq!(game.gaps(), []);
    let mut kit = Kit::new(game);
    let [ann, bob] = ["Ann", "Bob"].map(|name| hero(&mut kit, name, 100, JERINT));
    let scroll = ItemKind::new(13, 51);
    for client in [ann, bob] {
        give(&mut kit, client, scroll, 1);
    }
    kit.send(ann, ClientMessage::enter_fortress());
    every_dungeon::clear_fortress(&mut kit, &[ann]);
    assert_told(&kit.received(ann), "Vermont");
    kit.wait_seconds(61);
    assert_eq!([scroll, ItemKind::new(14, 22)].map(|kind| kit.count(ann, kind)), [0, 1]);

    kit.say(bob, "/clock 2027-01-05T20:00");
    kit.send(bob, ClientMessage::enter_fortress());
    assert_eq!((is_playing(&kit, bob), kit.count(bob, scroll)), (false, 1));
}
