//! Reads the imports, and keeps the modules free of cycles.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::checkout;

/// The code of each Rust file under a folder, without comments, by its path from there.
fn code_under(root: &Path) -> BTreeMap<String, String> {
    let mut code = BTreeMap::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let text = std::fs::read_to_string(&path).unwrap();
                let lines: Vec<_> =
                    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
                let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
                code.insert(name, lines.join("\n"));
            }
        }
    }
    code
}

fn module_of(file: &str) -> Vec<&str> {
    file.trim_end_matches(".rs").split('/').filter(|part| !["mod", "lib"].contains(part)).collect()
}

/// The modules that a file declares, in its order.
fn modules_in(code: &str) -> Vec<&str> {
    code.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';')).collect()
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Spells out the path that `text` begins with, such as `a::{b, c::d}`. Returns what follows it.
fn read_paths<'t>(text: &'t str, mut path: Vec<&'t str>, found: &mut Vec<Vec<&'t str>>) -> &'t str {
    if let Some(mut rest) = text.strip_prefix('{') {
        loop {
            rest = read_paths(rest.trim_start(), path.clone(), found);
            let (_, end) = rest.split_at(rest.find([',', '}']).unwrap());
            if let Some(after) = end.trim_start_matches(',').trim_start().strip_prefix('}') {
                return after;
            }
            rest = &end[1..];
        }
    }
    let (name, rest) = text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(text.len()));
    match name {
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        _ => path.push(name),
    }
    match rest.strip_prefix("::") {
        Some(rest) => read_paths(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

/// Everything of its own crate that a file names, as paths from the crate's root.
fn paths_in<'t>(file: &'t str, code: &'t str) -> Vec<Vec<&'t str>> {
    // In a module of tests, `super` is the file itself.
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut found = Vec::new();
    for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if !code[..at].ends_with(['$', ':']) {
            read_paths(&code[at..], module_of(file), &mut found);
        }
    }
    found
}

/// What the modules under `parent` use of those that come after them in `order`, or that are not in it.
fn upward_uses(code: &BTreeMap<String, String>, parent: &[&str], order: &[&str]) -> BTreeSet<String> {
    let place_of = |name: &str| order.iter().position(|known| *known == name);
    let mut upward = BTreeSet::new();
    for (file, text) in code {
        let module = module_of(file);
        let Some(&[own, ..]) = module.strip_prefix(parent) else { continue };
        for path in paths_in(file, text) {
            if let Some(&[used, ..]) = path.strip_prefix(parent)
                && place_of(used).is_none_or(|place| Some(place) > place_of(own))
            {
                upward.insert(format!("{file} uses {}", path.join("::")));
            }
        }
    }
    upward
}

fn world_code() -> BTreeMap<String, String> {
    code_under(&checkout().join("world/src"))
}

#[test]
fn a_layer_uses_only_those_before_it() {
    let code = world_code();
    // The reader and the `text!` macro are reached through the crate's root, and come before all layers.
    let order = [vec!["seed", "text"], modules_in(&code["lib.rs"])].concat();
    assert_eq!(order[2..5], ["kernel", "data", "ledger"]);
    assert_eq!(upward_uses(&code, &[], &order), BTreeSet::new());
}

#[test]
fn a_feature_uses_only_those_before_it() {
    let code = world_code();
    let order = modules_in(&code["features/mod.rs"]);
    assert_eq!(upward_uses(&code, &["features"], &order), BTreeSet::new());
}

#[test]
fn a_module_of_the_process_uses_only_those_before_it() {
    // `world` is the other crate, under the name that this one gives it.
    let order = "world private passwords limit addresses built_in settings store import home journal server web bots simulate load cli";
    let order: Vec<_> = order.split(' ').collect();
    assert_eq!(upward_uses(&code_under(&checkout().join("src")), &[], &order), BTreeSet::new());
}

#[test]
fn an_upward_use_is_found_in_any_spelling() {
    let code = [
        ("low/inner.rs", "use crate::{high::{A, b::C}, low::D};\nuse super::super::high::E;"),
        ("low/mod.rs", "fn f() { crate::high::g(); crate::Exported::new() }"),
        ("high.rs", "use crate::low::D;"),
    ];
    let code = code.map(|(file, text)| (file.to_owned(), text.to_owned())).into();
    let found = Vec::from_iter(upward_uses(&code, &[], &["low", "high"]));
    let expected = [
        "low/inner.rs uses high::A",
        "low/inner.rs uses high::E",
        "low/inner.rs uses high::b::C",
        "low/mod.rs uses Exported::new",
        "low/mod.rs uses high::g",
    ];
    assert_eq!(found, expected);
}

/// A method needs no import, so one that a later layer added could be called from below unseen.
#[test]
fn only_the_api_gives_the_world_methods_and_only_actors_the_context() {
    for (file, code) in world_code() {
        assert!(!code.contains("impl World {") || file.starts_with("api/"), "{file}");
        assert!(!code.contains("impl Ctx {") || file.starts_with("actors/"), "{file}");
    }
}
