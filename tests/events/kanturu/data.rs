//! Owners' mistakes in Kanturu's data.

use super::*;

#[test]
fn mistakes_are_named_with_their_file() {
    let mistakes = [
        ("max_players = 15", "max_players = 16", "15"),
        ("arrival_gate = 134", "arrival_gate = 136", "players would arrive outside the tower"),
        ("area = \"78,143\"", "area = \"10,10\"", "nobody could reach this area"),
        ("to = \"76,115\"", "to = \"5,5\"", "nobody could follow him there"),
        ("recipes = [33]", "recipes = [233]", "there is no recipe 233"),
        ("hands = [{ monster = \"Maya's Right Hand\", area = \"189,82\" }]", "", "the round has no boss"),
    ];
    let error = source(&mistakes.map(|(from, to, _)| (FILE, from, to))).load().unwrap_err().to_string();
    for (_, _, words) in mistakes {
        assert!(
            error.lines().any(|line| line.contains(FILE) && line.contains(words)),
            "no {words} in {error}"
        );
    }
}

#[test]
fn the_check_finds_a_pendant_that_nothing_gives() {
    let finds = |game: Game| game.gaps().iter().any(|gap| gap.problem == "nothing gives Moonstone Pendant");
    assert!(!finds(game()));
    let no_drop = ("seed-data/drops.toml", "[\"Moonstone Pendant\"]", "[\"Apple\"]");
    assert!(finds(source(&[no_drop]).load().unwrap()));
}
