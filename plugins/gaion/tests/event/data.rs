use crate::*;

#[test]
fn a_fortress_that_could_not_be_played_is_refused_with_the_line() {
    const GARRISONS: &str = "seed-data/gaion/garrisons.csv";
    for (edit, finding) in [
        (
            (GARRISONS, "monday,3,boss", "monday,3,escort"),
            "mini-games/gaion.toml:33: the garrison has 0 bosses in the last zone",
        ),
        (
            (GARRISONS, "monday,1,escort,Medic", "monday,1,escort,Lugard"),
            "garrisons.csv:3: this guard could never be killed",
        ),
        ((GARRISONS, "Quartermaster,232,45", "Quartermaster,23,45"), "garrisons.csv:2 stands outside zone 1"),
        (
            (DAYS, "arrival_gate = 307", "arrival_gate = 309"),
            "gaion.toml:32: the gate is not in a first zone",
        ),
        (
            (DAYS, "[\"monday\"]", "[\"mondy\"]"),
            "gaion.toml:31: weekdays: \"mondy\" is not one of the choices; did you mean \"monday\"?",
        ),
        (
            (DAYS, "\"fortress\"", "\"fortres\""),
            "gaion.toml:5: kind: there is no mini-game kind \"fortres\"; did you mean \"fortress\"?",
        ),
        (
            ("seed-data/gaion/zones.csv", ",308", ",310"),
            "zones.csv:2: the map has no such gate inside this zone",
        ),
        ((SETTINGS, "\"Adviser Jerinteu\"", "\"Jerint\""), "npcs: Jerint (505) is not an NPC"),
        (
            (DAYS, "exit_gate = 22", "exit_gate = 307"),
            "gaion.toml:7: gate 307 is on a map that is only for events",
        ),
        (
            ("maps/69-varka-1.toml", "respawn_gate = 22", "respawn_gate = 307"),
            "varka-1.toml:3: gate 307 is on a map",
        ),
        ((DAYS, "\"10m\"", "\"0s\""), "nobody can win in no time"),
        (("seed-data/gaion/gates.csv", "in_fight", "when_cleared"), "gates.csv:2: the guards stand behind"),
        ((SETTINGS, "zen = [1_000, ", "zen = ["), "there are 5 bands but 4 amounts"),
    ] {
        let error = source(&[edit]).load().err().unwrap().to_string();
        assert!(error.contains(finding), "{error}");
    }
}

#[test]
fn a_second_dungeon_on_the_same_day_is_data_alone_and_its_ticket_chooses_it() {
    let mut source = source(&[]);
    source.files.add_edited(
        "seed-data/mini-games/rena-run.toml",
        "[[game]]\nid = 'rena'\nname = 'Rena run'\nkind = 'fortress'\nweekdays = ['monday']\narrival_gate = 317\nexit_gate = 17\n\
         garrison = 'wednesday'\nportal_opens = 'when_cleared'\nexperience_factor = 0\nentry = { ticket = 'Rena' }\n\
         phases = { standby = '60s', fight = '5m', loot = '10s' }",
    );
    let mut kit = Kit::new(source.load().unwrap());
    let [ann] = run_of(&mut kit, ["Ann"], ItemKind::new(14, 21));
    let [bob] = run_of(&mut kit, ["Bob"], ORDER);
    assert_eq!([ann, bob].map(|client| kit.place(client).0), [MapId(71), MapId(69)]);
    win(&mut kit, &[ann]);
    kit.wait_seconds(10);
    assert_eq!(kit.place(ann).0, MapId(0));
}

#[test]
fn the_check_follows_scraps_to_the_order_the_fragments_and_the_secromicon() {
    let gaps = |edits| {
        source(edits)
            .load()
            .unwrap()
            .gaps()
            .iter()
            .map(|gap| gap.problem.clone())
            // The other events are not here.
            .filter(|problem| !problem.contains("nothing handles"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(gaps(&[]), "");
    assert_eq!(
        gaps(&[(DAYS, "fragment = \"First Secromicon Fragment\"", "")]),
        "nothing drops, sells or makes Complete Secromicon\nnothing drops, sells or makes First Secromicon Fragment"
    );
    let no_scraps = gaps(&[(SETTINGS, "drop_chance = ", "drop_chance = 0 # ")]);
    assert!(
        no_scraps.contains("makes Suspicious Scrap of Paper") && no_scraps.contains("makes Gaion's Order"),
        "{no_scraps}"
    );
}
