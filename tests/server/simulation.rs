//! The simulator's quick set.

use std::collections::BTreeSet;
use std::sync::Arc;

use devias::world::protocol::ItemKind;
use devias::world::{Event, Plugin, PluginError, Registry};

use crate::*;

fn simulate(seed: &str, crashes: &str) -> String {
    Home::new().succeeds(&["simulate", "--seed", seed, "--crashes", crashes])
}

/// Returns the names that follow a heading.
fn listed<'r>(report: &'r str, heading: &str) -> BTreeSet<&'r str> {
    report.lines().filter_map(|line| line.strip_prefix(heading)).flat_map(|names| names.split(',')).collect()
}

/// Returns the kinds of game, of play and of fault that a report says have never happened.
fn missing_from(report: &str) -> BTreeSet<String> {
    let counts =
        report.lines().filter_map(|line| line.split_once(": ")).flat_map(|(_, counts)| counts.split(", "));
    let never = counts.filter(|count| count.starts_with("0 ") && !count.ends_with("given up"));
    never.chain(listed(report, "Games left out: ")).map(String::from).collect()
}

/// Any change of the rules gives a seed another history. So further seeds run the errands that have been left out, until
/// none is. A kind of game that no errand plays is left out for good.
#[test]
fn histories_with_every_kind_of_game_and_fault_lose_and_double_nothing() {
    let report = simulate("1", "20");
    assert!(report.contains("Crashes: 20 crashes"), "{report}");
    let mut missing = missing_from(&report);
    let mut errands = listed(&report, "Errands left out: ");
    for seed in 2..10 {
        if missing.is_empty() {
            break;
        }
        // Once all errands are done, only a bot's return to a dungeon is likely to be missing.
        let names =
            if errands.is_empty() { "gaion".into() } else { Vec::from_iter(errands.clone()).join(",") };
        let seed = seed.to_string();
        let more =
            Home::new().succeeds(&["simulate", "--seed", &seed, "--crashes", "4", "--errands", &names]);
        missing = &missing & &missing_from(&more);
        errands.retain(|name| listed(&more, "Errands left out: ").contains(name));
    }
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    let digest = |report: &str| report.lines().find(|line| line.starts_with("Digest: ")).unwrap().to_owned();
    let [first, again, other] = ["1", "1", "2"].map(|seed| simulate(seed, "3"));
    assert_eq!(first, again);
    assert_ne!(digest(&first), digest(&other));
}

/// Whoever enters the world gets a Rena that it has not asked for.
struct Forger;

impl Plugin for Forger {
    fn name(&self) -> &'static str {
        "forger"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.on_event(|world, event| {
            if let Event::Entered(player) = *event {
                world.exchange(player, &[], &[world.data().items.fresh(ItemKind::new(14, 21), 0)]).unwrap();
            }
        });
        Ok(())
    }
}

/// It starts itself again, to read what the command prints.
#[test]
fn an_item_too_many_is_found_and_its_seed_is_printed() {
    if std::env::var_os("FORGER").is_some() {
        let plugins = [devias::plugins(), vec![Arc::new(Forger)]].concat();
        let status =
            devias::run_with_arguments(plugins, ["devias", "simulate", "--seed", "77", "--crashes", "5"]);
        return assert_eq!(status, std::process::ExitCode::FAILURE);
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args(["an_item_too_many", "--nocapture"]).env("FORGER", "1").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && said.contains("`devias simulate --seed 77 --crashes 5`"), "{said}");
    assert!(said.contains("differs from what they were told") && said.contains("Rena): "), "{said}");
}
