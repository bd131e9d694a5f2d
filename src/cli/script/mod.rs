//! `devias script`: starting a script, and running the tests that are written in Lua.

use anyhow::{Context, Result, bail, ensure};
use devias_lua::testing::{self, Verdict};
use devias_world::seed::{Complaint, SeedFiles};

use super::{data, say};
use crate::built_in;
use crate::home::{Home, find_file, write_file};

const TESTS: &str = "scripts/tests";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a working event and its test into the home's folder `scripts`
    New {
        /// Such as boss-hunt. It names the file, the game and its chat command
        name: String,
    },
    /// Copy a built-in script and its tests into the home, where they take the place of the built-in ones
    Export {
        /// As `devias data show` lists it under scripts/
        name: String,
    },
    /// Run the tests in scripts/tests, without a server
    Test {
        /// Run only the tests in the file of this name
        name: Option<String>,
    },
    /// Write the files that give an editor completion and types; do that again after an upgrade
    Types,
}

pub fn run(home: &Home, command: Command) -> Result<()> {
    match command {
        Command::New { name } => create(home, name.trim_end_matches(".lua")),
        Command::Export { name } => export(home, name.trim_end_matches(".lua")),
        Command::Test { name } => test(home, name.as_deref()),
        Command::Types => {
            write_types(home)?;
            say!("Open {} in an editor that has the Lua language server.", folder(home));
            Ok(())
        }
    }
}

fn folder(home: &Home) -> String {
    home.root.join(SeedFiles::SCRIPTS).display().to_string()
}

fn write_types(home: &Home) -> Result<()> {
    let scripts = home.root.join(SeedFiles::SCRIPTS);
    write_file(&scripts.join("types/devias.lua"), devias_lua::ANNOTATIONS.as_bytes())?;
    write_file(&scripts.join("types/tests.lua"), devias_lua::TEST_ANNOTATIONS.as_bytes())?;
    // The admin may have added settings of their own.
    let editor_settings = scripts.join(".luarc.json");
    if !editor_settings.exists() {
        write_file(&editor_settings, include_bytes!("luarc.json"))?;
    }
    Ok(())
}

/// Turns `boss-hunt` into `Boss Hunt`.
fn title_of(name: &str) -> String {
    let words = name.split(['-', '_']).filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_uppercase() + rest).collect::<Vec<_>>().join(" ")
}

fn create(home: &Home, name: &str) -> Result<()> {
    ensure!(
        devias_lua::is_plain_name(name),
        "a script cannot be called {name:?}; use up to 40 of a-z, 0-9, - and _, as in boss-hunt"
    );
    ensure!(
        built_in::script_names().all(|own| own != name),
        "{name} is a built-in script; to change it, use `devias script export {name}`"
    );
    let fill = |template: &str| template.replace("NAME", name).replace("TITLE", &title_of(name));
    let script_path = format!("{}/{name}.lua", SeedFiles::SCRIPTS);
    let script = fill(include_str!("event.lua"));
    let test_path = format!("{TESTS}/{name}.lua");
    for path in [&script_path, &test_path] {
        ensure!(find_file(&home.root, path).is_err(), "{} is there already", home.root.join(path).display());
    }
    let mut source = home.edited_source()?;
    data::load(home, &source)?;
    source.files.add_patch(&script_path, script.clone());
    source
        .load()
        .with_context(|| format!("nothing was written, since an event called {name} would not load"))?;

    write_file(&home.root.join(&script_path), script.as_bytes())?;
    write_file(&home.root.join(&test_path), fill(include_str!("test.lua")).as_bytes())?;
    write_types(home)?;
    let root = home.root.display();
    say!("Wrote {script_path} and {test_path} in {root}.");
    say!(
        "Test it with `devias script test {name} --home {root}`. In the game, type /reload and then /{name}."
    );
    Ok(())
}

fn export(home: &Home, name: &str) -> Result<()> {
    if built_in::script_names().all(|own| own != name) {
        let names = Vec::from_iter(built_in::script_names());
        let choices = format!("use {}", names.join(", "));
        bail!("{}", Complaint::unknown("built-in script", name, names.iter().copied(), &choices));
    }
    let files = [format!("{name}.lua"), format!("tests/{name}.lua")];
    let in_home = |file: &str| format!("{}/{file}", SeedFiles::SCRIPTS);
    for path in files.iter().map(|file| in_home(file)) {
        ensure!(
            find_file(&home.root, &path).is_err(),
            "{} is there already",
            home.root.join(&path).display()
        );
    }
    for file in &files {
        if let Some(bytes) = built_in::script_file(file) {
            write_file(&home.root.join(in_home(file)), bytes)?;
        }
    }
    write_types(home)?;
    say!("Wrote {} and its tests in {}.", in_home(&files[0]), home.root.display());
    say!("Upgrades no longer change this script. Delete it to get the built-in one back.");
    Ok(())
}

fn test(home: &Home, only: Option<&str>) -> Result<()> {
    let mut tests = SeedFiles::default();
    tests.add_scripts_from(&home.root, TESTS)?;
    let name_of = |path: &str| path.rsplit('/').next().unwrap_or(path).trim_end_matches(".lua").to_owned();
    let mut paths = Vec::from_iter(tests.paths());
    ensure!(!paths.is_empty(), "{}/tests has no tests; `devias script new` writes one", folder(home));
    if let Some(only) = only {
        let wanted = name_of(&only.to_lowercase().replace('\\', "/"));
        let names: Vec<String> = paths.iter().map(|path| name_of(path)).collect();
        paths.retain(|path| name_of(path) == wanted);
        if paths.is_empty() {
            let names = names.iter().map(String::as_str);
            bail!("{}", Complaint::unknown("file of tests", only, names, "look into scripts/tests"));
        }
    }

    let game = data::load(home, &home.source()?)?;
    for warning in game.data.warnings.iter().filter(|warning| warning.file.starts_with(SeedFiles::SCRIPTS)) {
        say!("Warning: {warning}");
    }
    let mut passed = 0;
    let mut failed = 0;
    for path in paths {
        say!("{path}");
        let verdicts = match tests.text(path) {
            Ok(text) => testing::run(&game, path, &text),
            Err((line, complaint)) => {
                vec![Verdict {
                    name: "the file".into(),
                    failure: Some(format!("{path}:{line}: {complaint}")),
                }]
            }
        };
        for Verdict { name, failure } in verdicts {
            match failure {
                None => {
                    passed += 1;
                    say!("  ok      {name}");
                }
                Some(failure) => {
                    failed += 1;
                    say!("  FAILED  {name}\n          {}", failure.replace('\n', "\n          "));
                }
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} tests have failed", passed + failed);
    say!("{passed} passed.");
    Ok(())
}
