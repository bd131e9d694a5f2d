//! An admin's mistakes in the duels' file.

use crate::*;

#[test]
fn a_mistake_is_named_with_its_line() {
    for (from, to, expected) in [
        ("most = 10", "most = 11", "duels.toml:11: "),
        ("points_to_win = 10", "points_to_win = 0", "duels.toml:8: "),
        ("room = 4", "room = 5", "duels.toml:44: "),
        ("challenger_gate = 295", "challenger_gate = 297", "duels.toml:18: gate 297 is outside the room"),
        ("exit_gate = 294", "exit_gate = 303", "duels.toml:11: gate 303 is on a map that is only for events"),
        ("min_level = 30", "grace = '1m'", "nobody joins a contest later"),
    ] {
        let error = source(&[(from, to)]).load().expect_err(to).to_string();
        assert!(error.contains(expected), "{to}: {error}");
    }
}

#[test]
fn a_repeated_room_is_a_gap() {
    let gaps = source(&[("room = 2", "room = 1")]).load().unwrap().gaps();
    assert!(gaps.iter().any(|gap| gap.to_string().contains("there is a duel room 1 already")), "{gaps:?}");
}
