//! An admin's mistakes in the wars' file.

use crate::*;

#[test]
fn a_mistake_is_named_with_its_line() {
    for (from, to, expected) in [
        ("points_to_win = 20", "points_to_win = 255", "guild-wars.toml:8: "),
        ("start = \"60,156\"", "start = \"6,156\"", "guild-wars.toml:25: this is off the pitch"),
        ("61,181-63,182", "61,190-63,191", "guild-wars.toml:26: no ball can get there"),
        ("kick_off = \"62,160\"", "kick_off = \"62,140\"", "guild-wars.toml:28: this is off the pitch"),
        ("55,141-69,180", "55,100-110,180", "guild-wars.toml:31: this gate is on the pitch"),
    ] {
        let error = source(&[(FILE, from, to)]).load().expect_err(to).to_string();
        assert!(error.contains(expected), "{to}: {error}");
    }
}

#[test]
fn a_ball_that_nobody_could_kick_is_flagged() {
    let game = source(&[
        ("seed-data/monsters.csv", "Soccerball,structure", "Soccerball,npc"),
        ("maps/06-arena.toml", "50,137-52,185", "50,137-74,185"),
    ]);
    let game = game.load().unwrap();
    let found = format!("{:?} {:?}", game.gaps(), game.data.warnings);
    assert!(found.contains("nobody can strike this") && found.contains("in a safe zone"), "{found}");
}
