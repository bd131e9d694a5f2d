//! The Invitation to Santa Village drops only while Santa's game is in season.

use crate::*;

const SANTA: &str = "seed-data/mini-games/santa.toml";
const OFTEN: (&str, &str, &str) = (SANTA, "chance = \"0.5%\"", "chance = \"100%\"");

/// Kills a monster on this map, and returns whether that left an invitation.
fn drops_one(kit: &mut Kit, client: Client, map: &str) -> bool {
    kit.say(client, &format!("/move {map} 100 100"));
    let instance = kit.player(client).instance();
    let count = |kit: &Kit| {
        let is_it = |loot: &Loot| matches!(loot, Loot::Item(item) if item.kind == ItemKind::new(13, 66));
        kit.world().loot_in(instance).filter(|(_, loot)| is_it(loot)).count()
    };
    let before = count(kit);
    assert_eq!(kit.kill(client, 1, |_| true), 1);
    kit.wait_seconds(2);
    count(kit) > before
}

#[test]
fn the_drop_begins_and_ends_at_midnight_in_the_servers_zone() {
    let game = source(&[OFTEN]).load().unwrap();
    for (evening, expected) in [("2026-11-30T23:59", [false, true]), ("2027-01-06T23:59", [true, false])] {
        let mut kit = Kit::at(game.clone(), evening, "Asia/Tokyo", 0);
        let ann = hero(&mut kit, "Ann", 100, CHARON);
        let before = drops_one(&mut kit, ann, "Devias");
        assert!(!drops_one(&mut kit, ann, "Lorencia"));
        kit.wait_seconds(60);
        assert_eq!([before, drops_one(&mut kit, ann, "Devias")], expected, "{evening}");
    }
}

#[test]
fn nothing_drops_while_the_plugin_is_off() {
    let mut kit =
        Kit::new(GameSource { switched_off: vec!["santa".into()], ..source(&[OFTEN]) }.load().unwrap());
    let ann = hero(&mut kit, "Ann", 100, CHARON);
    assert!(!drops_one(&mut kit, ann, "Devias"));
}

#[test]
fn check_counts_the_drop_as_a_source_of_a_ticket() {
    let ticket = (SANTA, "outlaws = true", "outlaws = true, ticket = \"Invitation to Santa Village\"");
    assert_eq!(source(&[ticket]).load().unwrap().gaps(), []);
    let gaps = source(&[ticket, (SANTA, "season_drops =", "# season_drops =")]).load().unwrap().gaps();
    assert_eq!(gaps[0].problem, "nothing drops, sells or makes Invitation to Santa Village");
}
