//! `devias load`. These tests see that each workload does its work, and never how fast.

use crate::*;

/// Returns the whole number that stands before these words in a report.
fn figure_before(words: &str, report: &str) -> u32 {
    let before = report.split_once(words).unwrap_or_else(|| panic!("no {words:?} in {report}")).0;
    before.split_whitespace().last().unwrap().parse().unwrap()
}

fn load(flags: &str) -> String {
    let arguments: Vec<_> = ["load"].into_iter().chain(flags.split_whitespace()).collect();
    Home::new().succeeds(&arguments)
}

#[test]
fn load_measures_a_server_of_its_own_and_leaves_the_home_alone() {
    let home = Home::new();
    let mut load = home.command(&[
        "load",
        "--clients",
        "20",
        "--seconds",
        "3",
        "--visitors",
        "2",
        "--rush",
        "2",
        "--stored",
        "5",
    ]);
    let output = load.env("DEVIAS_DATABASE", home.path("real.db")).output().unwrap();
    let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        output.status.success() && report.contains("20 clients on") && report.contains("Dropped      0"),
        "{report}"
    );
    let probes = report.split_once(", of ").unwrap().1.lines().next().unwrap();
    assert!(probes.parse::<u32>().unwrap() >= 20 && report.contains("Logins"), "{report}");
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 0);
    home.fails(&["load", "--clients", "16000", "--rush", "1"], "a channel holds 16,000");
}

#[test]
fn an_evening_on_two_channels_has_casts_sales_and_trades() {
    let report = load("--workload evening --clients 20 --channels 2 --seconds 40");
    assert!(figure_before(" casts", &report) > 0, "{report}");
    assert!(figure_before(" sales", &report) > 0, "{report}");
    assert!(figure_before("\nStores", &report) > 0, "no trade was done: {report}");
}

#[test]
fn at_a_siege_each_client_sees_all_casts_and_is_struck() {
    let report = load("--workload siege --clients 16 --seconds 4");
    assert!(figure_before(" casts and", &report) > 24, "{report}");
    assert!(figure_before(" blows", &report) > 0, "{report}");
    Home::new().fails(&["load", "--workload", "siege", "--channels", "2"], "held on one channel");
}

#[test]
fn load_on_postgresql_leaves_the_named_database_empty() {
    let Some(database) = TestDatabase::new() else { return };
    let report = load(&format!("--clients 8 --channels 2 --seconds 2 --postgres {}", database.url));
    assert!(figure_before("\nEach second", &report) >= 8, "too few round trips: {report}");
    let accounts = Home::new().succeeds(&["--database", &database.url, "account", "list"]);
    assert!(!accounts.contains("crw"), "{accounts}");
    Home::new().fails(&["load", "--postgres", "devias.db"], "give a PostgreSQL server");
}
