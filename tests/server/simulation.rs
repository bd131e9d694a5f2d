//! The simulator's quick set.

use crate::*;

fn simulate(seed: &str, crashes: &str) -> String {
    Home::new().succeeds(&["simulate", "--seed", seed, "--crashes", crashes])
}

#[test]
fn a_history_with_every_kind_of_play_and_fault_loses_and_doubles_nothing() {
    let report = simulate("4", "30");
    let counts =
        report.lines().filter_map(|line| line.split_once(": ")).flat_map(|(_, counts)| counts.split(", "));
    let never: Vec<_> =
        counts.filter(|count| count.starts_with("0 ") && !count.ends_with("given up")).collect();
    assert!(report.contains("Crashes: 30 crashes") && never.is_empty(), "{never:?} in\n{report}");
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    let digest = |report: &str| report.lines().find(|line| line.starts_with("Digest: ")).unwrap().to_owned();
    let [first, again, other] = ["1", "1", "2"].map(|seed| simulate(seed, "8"));
    assert_eq!(first, again);
    assert_ne!(digest(&first), digest(&other));
}
