//! The simulator's quick set.

use std::collections::BTreeSet;
use std::sync::Arc;

use devias::world::protocol::ItemKind;
use devias::world::{Event, Plugin, PluginError, Registry};

use crate::*;

fn simulate(seed: &str, crashes: &str) -> String {
    Home::new().succeeds(&["simulate", "--seed", seed, "--crashes", crashes])
}

/// Returns the kinds of play and fault that a report counts as never having happened.
fn missing_from(report: &str) -> BTreeSet<String> {
    let counts =
        report.lines().filter_map(|line| line.split_once(": ")).flat_map(|(_, counts)| counts.split(", "));
    let never = counts.filter(|count| count.starts_with("0 ") && !count.ends_with("given up"));
    never.map(String::from).collect()
}

/// Any change of the rules gives a seed another history. So further seeds are played until nothing has been left out.
#[test]
fn histories_with_every_kind_of_play_and_fault_lose_and_double_nothing() {
    let report = simulate("1", "30");
    assert!(report.contains("Crashes: 30 crashes"), "{report}");
    let mut missing = missing_from(&report);
    for seed in ["2", "3", "4"] {
        if !missing.is_empty() {
            missing = &missing & &missing_from(&simulate(seed, "30"));
        }
    }
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    let digest = |report: &str| report.lines().find(|line| line.starts_with("Digest: ")).unwrap().to_owned();
    let [first, again, other] = ["1", "1", "2"].map(|seed| simulate(seed, "8"));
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
