//! What the worlds publish for webhooks.

use std::time::Duration;

use devias::world::Text;
use devias::world::Topic::{self, Bosses, Events, Raids};

use crate::*;

/// Takes the news of one topic, after the checkpoint that lets it leave.
fn news(kit: &mut Kit, topic: Topic) -> Vec<String> {
    kit.wait_seconds(1);
    kit.published().into_iter().filter(|(own, _)| *own == topic).map(|(_, words)| words).collect()
}

/// Kills a monster of this name on whichever map has one, and returns that map's name.
fn slay(kit: &mut Kit, killer: Client, name: &str) -> String {
    let data = kit.world().data().clone();
    let found = data.maps.iter().find_map(|map| {
        let mut monsters = kit.world().monsters_in(kit.world().standing_instance(map.id)?);
        let is_meant = |kind| data.monsters.get(kind).is_some_and(|it| it.name == name);
        monsters.find(|(_, monster)| is_meant(monster.kind())).map(|(id, monster)| (map, id, monster.tile()))
    });
    let (map, monster, tile) = found.unwrap();
    for line in ["/set vit 60000", "/set agi 60000", &format!("/move {} {} {}", map.id.0, tile.x, tile.y)] {
        kit.say(killer, line);
    }
    let killer = kit.id(killer);
    assert!(kit.act(|world| world.kill_monster(monster, killer)));
    map.name.clone()
}

#[test]
fn news_leaves_only_when_it_is_saved_and_only_so_much_waits() {
    let mut kit = kit();
    kit.pause_store(true);
    kit.act(|world| world.publish(Raids, Text::plain("lost")));
    kit.wait_seconds(3);
    kit.crash();
    assert!(news(&mut kit, Raids).is_empty());
    kit.act(|world| {
        for number in 0..150 {
            world.publish(Raids, Text::plain(number));
        }
    });
    assert_eq!(news(&mut kit, Raids), Vec::from_iter((0..100).map(|number| number.to_string())));
}

#[test]
fn the_timetable_and_an_invasions_boss_are_published() {
    let mut kit = Kit::at(game(), "2027-01-04T19:59", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    assert!(news(&mut kit, Events).contains(&"Blood Castle opens in 60 s.".into()));
    kit.wait_seconds(65);
    let all = kit.published();
    let count =
        |topic, words| all.iter().filter(|(own, line)| *own == topic && line.starts_with(words)).count();
    assert_eq!(count(Events, "Blood Castle is open for"), 1, "{all:?}");
    assert_eq!(count(Events, "Red Dragon Invasion is under way."), 1, "{all:?}");
    assert_eq!(count(Bosses, "Red Dragon Invasion: Red Dragon has appeared in"), 1, "{all:?}");
    let map = slay(&mut kit, ann, "Red Dragon");
    assert_eq!(news(&mut kit, Bosses), [format!("Ann has killed Red Dragon in {map}!")]);
    kit.crash();
    kit.wait_seconds(5);
    assert!(news(&mut kit, Bosses).is_empty(), "the same bosses are no news after a restart");
}

#[test]
fn a_maps_own_boss_is_published_when_it_dies_and_when_it_returns() {
    let mut kit = Kit::at(game(), "2027-01-04T21:05", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    slay(&mut kit, ann, "Balrog");
    let map = slay(&mut kit, ann, "Erohim");
    assert_eq!(news(&mut kit, Bosses), [format!("Ann has killed Erohim in {map}!")]);
    kit.restart_as_rehearsal("2027-01-05T09:04:55", "Europe/Berlin");
    kit.wait(Duration::from_secs(10));
    assert_eq!(news(&mut kit, Bosses), [format!("Erohim is back in {map}.")]);
}

#[test]
fn raids_are_published_and_one_player_cannot_flood_with_them() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let bob = kit.join("Bob");
    for number in 1..=5 {
        kit.say(ann, "/raid post gaion 21:00");
        kit.say(ann, &format!("/raid cancel {number}"));
    }
    let of_ann = news(&mut kit, Raids);
    assert_eq!(of_ann.len(), 6, "{of_ann:?}");
    assert_eq!(of_ann[5], "Raid 3, Monday's fortress, is cancelled.");
    kit.say(bob, "/raid post gaion 20:01");
    kit.wait_seconds(70);
    let of_bob = news(&mut kit, Raids);
    assert_eq!(of_bob[0], "Bob has planned raid 6, Monday's fortress, for Monday 2027-01-04 20:01.");
    assert!(of_bob[1].starts_with("Raid 6, Monday's fortress, is in"), "{of_bob:?}");
    assert_eq!(of_bob[2..], ["It is time for raid 6, Monday's fortress."]);
}
