use crate::Home;

/// The demo checks each of its own steps, and fails if one does.
#[test]
fn bots_play_the_whole_week_and_it_replays() {
    let home = Home::new();
    let journal = home.path("journal");
    let story = home.succeeds(&["demo", "--record", journal.to_str().unwrap()]);
    let mut rest = story.as_str();
    for milestone in [
        "Destler falls. Each takes the First",
        "Vermont falls. Each takes the Second",
        "Kato falls. Each takes the Third",
        "Galia falls. Each takes the Fourth",
        "Erkanne falls. Each takes the Fifth",
        "Raymond falls. Each takes the Sixth",
        "pays the Chaos Goblin 1,000,000",
        "Gaion Kharein is dead",
    ] {
        rest = rest
            .split_once(milestone)
            .unwrap_or_else(|| panic!("no {milestone:?} in its place in:\n{story}"))
            .1;
    }
    let replayed = home.succeeds(&["replay", journal.to_str().unwrap()]);
    assert!(replayed.contains("ends where the server stopped"), "{replayed}");
}
