//! The shipped examples pass their own tests, and such tests can fail.

use devias_world::seed::SeedFiles;

use crate::*;

#[test]
fn the_examples_pass_their_tests_together() {
    let folder = std::path::Path::new(ROOT).join("examples");
    let mut source = source(&[]);
    source.files.add_edited_from(&folder).unwrap();
    let game = source.load().unwrap_or_else(|error| panic!("{error}"));
    let in_scripts = game.gaps().into_iter().chain(game.data.warnings.clone());
    assert_eq!(Vec::from_iter(in_scripts.filter(|finding| finding.file.contains("script"))), []);

    assert_eq!(source.files.scripts().count(), 5);
    for script in source.files.scripts() {
        let tests = folder.join(script.replace(SeedFiles::SCRIPTS, "scripts/tests"));
        assert_passes(&game, &std::fs::read_to_string(tests).unwrap());
    }
}

#[test]
fn the_guide_shows_goblin_rush_as_it_is_and_that_is_short() {
    let script = include_str!("../../../../examples/scripts/goblin-rush.lua");
    assert!(script.lines().count() < 60);
    let guide = include_str!("../../../../docs/scripts.md");
    let tutorial = guide.split("\n## ").find(|section| section.starts_with("Goblin Rush")).unwrap();
    let blocks = tutorial.split("```lua\n").skip(1).map(|block| block.split("```").next().unwrap());
    let code = |text: &'static str| text.lines().filter(|line| !line.is_empty());
    assert_eq!(Vec::from_iter(blocks.flat_map(code)), Vec::from_iter(code(script)));
}

#[test]
fn a_test_fails_by_an_assertion_a_missing_line_an_error_of_a_script_or_a_loop() {
    let game = game(&[("bad.lua", "devias.command('bad', function(player)\n  player:tell(nil)\nend)")]);
    let failed = failures(
        &game,
        r#"test("asserts", function(kit) assert(kit:join("Ann").zen == 1, "poor") end)
           test("expects", function(kit) kit:join("Ann"):expect("Hello") end)
           test("plays", function(kit) kit:join("Ann"):say("/bad") kit:crash() end)
           test("takes", function(kit) kit:join("Ann"):say("/bad") assert(#kit:errors() == 1) end)
           test("recurs", function() local function f() return 1 + f() end f() end)"#,
    );
    assert_eq!(failed.len(), 4, "{failed:#?}");
    assert_eq!(failed[0], "asserts: tests.lua:1: poor");
    assert!(failed[1].starts_with("expects: tests.lua:2: Ann was not told \"Hello\""), "{}", failed[1]);
    assert!(failed[2].starts_with("plays: scripts/bad.lua:2: argument 1 of `tell` must be a text, not nil"));
    assert!(failed[3].starts_with("recurs: tests.lua:5: calls are nested"), "{}", failed[3]);
    assert!(failures(&game, "-- nothing")[0].contains("it has no test"));
    assert!(failures(&game, "test(")[0].starts_with("the file: tests.lua:1:"));
}
