//! The reference is made from the annotations, names all that exists, and has examples that work.

use std::collections::BTreeSet;
use std::fmt::Write;

use devias_lua::{ANNOTATIONS, TEST_ANNOTATIONS, testing};

use crate::annotations::{Entry, entries, type_and_words};
use crate::*;

const HEAD: &str = "\
# Reference for scripts

Start with [the guide](scripts.md). This page is made from the annotations in `plugins/lua/types/`, and the tests run
each of its examples. After a change to those, write it again with `DEVIAS_UPDATE=1 cargo test --test scripts reference`.

An example that declares nothing stands inside a handler. There, `player` is Ann, a game master of level 50 with 10,000 Zen
and 3 Rena, and `match`, `monster`, `page` and the like are what their names say. A comment `-->` is what happens next, and
`--<` is what Ann is then told. In an example about guilds, she is the master of the Ravens. In an example of a test, `ann`
has joined `kit`.

## Types
";

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn write_entry(entry: &Entry, page: &mut String) -> std::fmt::Result {
    if let Some((title, words)) = entry.heading.split_first() {
        writeln!(page, "\n## {title}")?;
        return words.iter().try_for_each(|line| writeln!(page, "\n{line}"));
    }
    let type_name = entry.tags("class").chain(entry.tags("alias")).next().and_then(|it| it.split(' ').next());
    match (entry.call(), type_name) {
        (Some(call), _) if call.contains(':') => {
            writeln!(page, "\n### `{}{}`", call[..1].to_lowercase(), &call[1..])?
        }
        (Some(call), _) => writeln!(page, "\n### `{call}`")?,
        (None, Some(name)) => writeln!(page, "\n### The type {name}")?,
        (None, None) => return Ok(()),
    }
    writeln!(page, "\n{}", entry.description.join("\n"))?;
    let rows = entry.tags("param").chain(entry.tags("field")).filter_map(|tag| tag.split_once(' '));
    for (place, (name, rest)) in rows.filter(|(name, _)| *name != "[string]").enumerate() {
        if place == 0 {
            writeln!(page, "\n| Name | Type | |\n|---|---|---|")?;
        }
        let (kind, words) = type_and_words(rest);
        // The handler of an event has other arguments for each, which the description lists.
        let kind = if entry.tags("overload").count() > 1 { ["string", "function"][place] } else { kind };
        writeln!(page, "| `{name}` | `{}` | {} |", cell(kind), cell(words))?;
    }
    if let Some(kind) = entry.tags("return").next() {
        writeln!(page, "\nThe result is `{kind}`.")?;
    }
    if !entry.example.is_empty() {
        writeln!(page, "\n```lua\n{}\n```", entry.example.join("\n"))?;
    }
    Ok(())
}

#[test]
fn the_reference_is_what_the_annotations_say() {
    let mut page = String::from(HEAD);
    for entry in entries(ANNOTATIONS).iter().chain(&entries(TEST_ANNOTATIONS)) {
        write_entry(entry, &mut page).unwrap();
    }
    let path = format!("{ROOT}/docs/scripts-reference.md");
    if std::env::var_os("DEVIAS_UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "the page is out of date; its head says how to write it"
    );
}

#[test]
fn the_annotations_have_all_that_exists_and_nothing_else() {
    for (annotations, existing) in
        [(ANNOTATIONS, testing::names_for_scripts()), (TEST_ANNOTATIONS, testing::names_for_tests())]
    {
        let existing = BTreeSet::from_iter(existing);
        let mut annotated = BTreeSet::new();
        for entry in entries(annotations) {
            if let Some(name) = entry.name() {
                let short = name.rsplit('.').next().unwrap();
                assert!(
                    entry.example.iter().any(|line| line.contains(short)),
                    "{name} has no example of itself"
                );
                annotated.insert(name);
            }
            let is_object = |class: &&str| existing.iter().any(|name| name.starts_with(&format!("{class}.")));
            for class in entry.tags("class").filter(is_object) {
                annotated.extend(
                    entry.tags("field").map(|tag| format!("{class}.{}", tag.split(' ').next().unwrap())),
                );
            }
        }
        assert_eq!(Vec::from_iter(annotated.symmetric_difference(&existing)), [""; 0]);
    }
}

/// What the examples that stand inside a handler take for granted.
const SURROUNDINGS: &str = r#"
local ranking = devias.ranking("example", "Example")
local limit = devias.daily_limit("example")
local plays = {}
local game = devias.game("example", {
  name = "Example", entry = { ticket = "Rena" }, arrival_gate = 58, exit_gate = 17, bounds = { "118,78-151,115" },
  waves = { { monsters = { "Goblin" }, count = 5 } },
}, function(match)
  plays.next(match, match.players[1])
  devias.wait("1m")
end)
devias.panel("example", function(page)
  page:line("A bell")
  page:button("ring", function(account) account:tell("Ding!") end)
end)
"#;

fn is_a_whole_script(example: &str) -> bool {
    let declarations =
        "command npc on veto on_use on_throw every at rates game stages panel ranking daily_limit drop texts";
    let declares =
        |name| [format!("devias.{name}("), format!("devias.{name} {{")].iter().any(|it| example.contains(it));
    declarations.split(' ').any(declares)
}

/// Returns a script in which the command `/name` runs an example that stands inside a handler.
fn surrounded(name: &str, example: &str) -> String {
    let command = |body: &str| format!("devias.command('{name}', function(player)\n{body}\nend)\n");
    if example.contains("page:") {
        format!("devias.panel('{name}', function(page, account)\n{example}\nend)\n")
    } else if example.contains("match:") {
        command(&format!("plays.next = function(match, player)\n{example}\nend\nplayer:join(game)"))
    } else if example.contains("monster:") {
        let monster = "player:move(180, 125)\n\
            local monster = devias.spawn('Spider', { map = 'Lorencia', at = '181,125', temper = 'passive' })\n\
            devias.wait(0.25)";
        command(&format!("{monster}\n{example}"))
    } else {
        command(&format!("local account = player.account\n{example}"))
    }
}

/// Returns a test that does what an example's comments say.
fn test_of(name: &str, start: &str, example: &str) -> String {
    let mut test = format!("test('{name}', function(kit)\n");
    test += "local ann = kit:join('Ann', { role = 'gm', zen = 10000, items = 'Rena x3' })\n";
    if example.contains("guild") {
        test += "kit:guild('Ravens', { 'Ann' })\n";
    }
    test += start;
    for line in example.lines() {
        let event = line.strip_prefix("--> ").map(|event| event.split_once(' ').unwrap_or((event, "")));
        test += &match event {
            Some(("wait", time)) => format!("kit:wait({time:?})\n"),
            Some(("kill", monster)) => format!("assert(ann:kill(1, {monster:?}) == 1)\n"),
            Some((action @ ("talk" | "use" | "throw"), what)) => format!("ann:{action}({what:?})\n"),
            Some((command, rest)) => format!("ann:say({:?})\n", format!("{command} {rest}")),
            None => {
                line.strip_prefix("--< ").map(|words| format!("ann:expect({words:?})\n")).unwrap_or_default()
            }
        };
    }
    test + "end)\n"
}

/// Returns each example of a script with the name of its call.
fn examples_of(annotations: &'static str) -> impl Iterator<Item = (String, String)> {
    entries(annotations).into_iter().filter_map(|entry| Some((entry.name()?, entry.example.join("\n"))))
}

#[test]
fn each_example_that_is_a_whole_script_does_what_it_says() {
    let mut failed = Vec::new();
    for (name, example) in examples_of(ANNOTATIONS).filter(|(_, example)| is_a_whole_script(example)) {
        failed.extend(failures(&game(&[("example.lua", &example)]), &test_of(&name, "", &example)));
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn each_example_inside_a_handler_does_what_it_says() {
    let mut script = String::from(SURROUNDINGS);
    let mut tests = String::new();
    let inside_handlers = examples_of(ANNOTATIONS).filter(|(_, example)| !is_a_whole_script(example));
    for (number, (name, example)) in inside_handlers.enumerate() {
        script += &surrounded(&format!("e{number}"), &example);
        let pause = if example.contains("monster:") { "kit:wait(0.25)" } else { "" };
        tests += &test_of(&name, &format!("ann:say('/e{number}') {pause}\n"), &example);
    }
    assert_passes(&game(&[("example.lua", &script)]), &tests);
}

#[test]
fn each_example_of_a_test_passes() {
    let mut tests = String::new();
    for (name, example) in examples_of(TEST_ANNOTATIONS) {
        tests += &if name == "test" { example + "\n" } else { test_of(&name, &format!("{example}\n"), "") };
    }
    let script = format!("{SURROUNDINGS}\n{}", "devias.command('x', function(p) p:choose('?', { 'a' }) end)");
    assert_passes(&game(&[("example.lua", &script)]), &tests);
}
