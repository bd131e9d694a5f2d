//! What `devias check` says of an invasion.

use crate::*;

#[test]
fn mistakes_are_named_with_their_file() {
    for (from, to, problem) in [
        ("Red Dragon", "Red Dragn", "did you mean \"Red Dragon\"?"),
        ("Red Dragon", "Alex", "is not a monster that fights"),
        ("\"Noria\"", "\"Nora\"", "did you mean \"Noria\"?"),
        ("\"Noria\"", "11", "is only for events"),
        ("maps = [\"Lorencia\", \"Noria\"]", "", "these invaders have no map"),
        ("[\"Lorencia\", \"Noria\"]", "[]", "the list has no map"),
        ("invaders = ", "# ", "the invasion has no monsters"),
        ("count = 3", "count = 1000", "the invasion has 1001 monsters"),
        ("\"red\"", "\"blue\"", "blue"),
        ("reminders = [\"1m\"]", "warning = \"5m\"", "over before its monsters come"),
        ("reminders = [\"1m\"]", "entry = { fee = 5 }", "nobody enters this kind of game"),
        (
            "starts = [\"21:00\"]\nopen_for = \"5m\"\nreminders = [\"1m\"]",
            "",
            "this kind begins at set times",
        ),
    ] {
        let error = friday_source(&[(from, to)]).load().unwrap_err().to_string();
        assert!(error.contains(problem) && error.contains("friday.toml:"), "{to}: {error}");
    }
}

#[test]
fn an_area_in_a_town_is_a_finding() {
    let is_named =
        |game: Game| game.gaps().iter().any(|gap| gap.problem.contains("Lorencia has no tile outside"));
    assert!(is_named(friday(&[("count = 3", "area = \"130,120-135,125\"")])));
    assert!(!is_named(friday(&[("count = 3", "area = \"130,120-170,125\"")])));
}

#[test]
fn what_only_invaders_drop_has_a_source() {
    let recipe = "[[recipe]]\nnumber = 99\nfee = 1\nchance = '50%'\nmakes = ['Apple']\n\
                  ingredients = [{ item = 'Box of Luck', level = 12 }]";
    let lacks_the_box = |mini_games: &[&str]| {
        let mut source = source(mini_games);
        source.files.add_patch("seed-data/recipes.toml", recipe);
        source.load().unwrap().gaps().iter().any(|gap| gap.problem.contains("Box of Luck +12"))
    };
    assert!(lacks_the_box(&[]));
    assert!(!lacks_the_box(&["invasions.toml"]));
    let sources = source(&["invasions.toml"]).load().unwrap().data.drop_sources();
    assert!(sources.iter().any(|source| source.place == "Golden Invasion in Tarkan"));
}

#[test]
fn a_patch_changes_one_group_of_a_shipped_invasion() {
    let mut source = source(&["invasions.toml"]);
    let patch = "[[game]]\nid = 'golden-invasion'\ninvaders = [{ monster = 'Golden Goblin', count = 2 }]";
    source.files.add_patch("seed-data/mini-games/invasions.toml", patch);
    let mut kit = Kit::new(source.load().unwrap());
    kit.wait_seconds(3);
    assert_eq!([GOLDEN_GOBLIN, MonsterKind(53)].map(|kind| living(&kit, kind).len()), [2, 10]);
}

#[test]
fn a_boss_of_an_owners_own_drops_its_own_loot() {
    let mut source = source(&["invasions.toml"]);
    let game = "[[game]]\nid = 'friday-boss'\nname = 'Friday Night Boss'\nkind = 'invasion'\n\
                weekdays = ['friday']\nstarts = ['21:00']\nopen_for = '30m'\nreminders = ['10m', '1m']\n\
                maps = ['Lorencia', 'Devias', 'Noria']\ninvaders = [{ monster = 'Illusion of Kundun 6' }]";
    let bag = "[[bag]]\nname = 'Friday Night Boss'\nmonsters = ['Illusion of Kundun 6']\n\
               maps = ['Lorencia', 'Devias', 'Noria']\nworld_drops = false\n\
               always = ['Box of Luck +12', 'Jewel of Bless x2']\nzen = '1000000-2000000'";
    source.files.add_patch("seed-data/mini-games/friday-boss.toml", game);
    source.files.add_patch("seed-data/drop-bags.toml", bag);
    let game = source.load().unwrap();
    assert!(game.gaps().iter().all(|gap| !gap.file.contains("drop") && !gap.file.contains("friday")));
    let mut kit = invaded(game);
    let ann = kit.join("Ann");
    assert!(slay(&mut kit, ann, MonsterKind(338)).contains("Ann has killed Illusion of Kundun 6"));
    kit.wait_seconds(1);
    let is_box = |drop: &DropView| matches!(drop.loot, Loot::Item(item) if item.level == 12);
    assert!(kit.drops(ann).iter().any(is_box));
}
