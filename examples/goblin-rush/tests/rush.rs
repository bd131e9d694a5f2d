use std::sync::Arc;

use devias::world::GameSource;
use devias::world::protocol::{ItemKind, MonsterKind, Zen};
use devias::world::testkit::Kit;

const HOST: MonsterKind = MonsterKind(379);
const RENA: ItemKind = ItemKind::new(14, 21);

#[test]
fn a_rush_pays_for_each_kill_and_its_record_outlasts_a_crash() {
    let mut plugins = devias::plugins();
    plugins.push(Arc::new(goblin_rush::GoblinRush));
    let game =
        GameSource { files: devias::built_in_files(), plugins, ..GameSource::default() }.load().unwrap();
    assert_eq!(game.data.gaps(), [], "something drops the ticket");

    let mut kit = Kit::at(game, "2027-01-04T20:59", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    for command in ["/setlevel 50", "/set vit 30000", "/item 14 21"] {
        kit.say(ann, command);
    }
    kit.go_to_npc(ann, HOST);
    kit.talk_to(ann, HOST);
    assert_eq!(kit.count(ann, RENA), 1, "it is not open yet");
    kit.expect(ann, "/rush", "opens in 60 s");

    kit.wait_seconds(60);
    kit.talk_to(ann, HOST);
    assert_eq!(kit.count(ann, RENA), 0);
    kit.wait_seconds(5 * 60);
    assert_eq!(kit.kill(ann, 7, |_| true), 7);
    kit.wait_seconds(3 * 60);

    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!((kit.player(ann).character().zen, kit.count(ann, RENA)), (Zen(7 * 500), 0));
    let page = kit.browse("Ann", goblin_rush::PANEL);
    assert!(kit.page_text(page).contains("Your best is 7 goblins."));
}
