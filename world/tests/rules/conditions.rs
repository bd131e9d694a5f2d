//! Conditions that plugins set on the ordinary world.

use devias_world::Chance;
use devias_world::protocol::{BuffId, ClientMessage, MixResult, Rect, Tile};

use crate::*;

const NORIA: MapId = MapId(3);

fn census(kit: &Kit, map: MapId, kind: MonsterKind) -> usize {
    let instance = kit.world().standing_instance(map).unwrap();
    kit.world().monsters_in(instance).filter(|(_, it)| it.kind() == kind && it.is_alive()).count()
}

#[test]
fn a_safe_zone_is_suspended_until_all_sources_have_ended_that() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let is_safe = |kit: &Kit| kit.world().is_in_safe_zone(kit.id(ann));
    assert!(is_safe(&kit));
    let all = Rect::new(Tile::new(0, 0), Tile::new(255, 255));
    kit.received(ann);
    for source in ["one", "two"] {
        kit.act(|world| world.suspend_safe_zones(source, LORENCIA, vec![all]));
    }
    assert_eq!(kit.received(ann), []);
    kit.reload(game());
    kit.act(|world| world.suspend_safe_zones("one", LORENCIA, Vec::new()));
    assert!(!is_safe(&kit));
    kit.act(|world| world.end_conditions("two"));
    assert!(is_safe(&kit));
}

#[test]
fn natives_stay_away_through_a_respawn_and_a_reload_and_each_returns_once() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let spiders = census(&kit, LORENCIA, SPIDER);
    assert_eq!(kit.kill(ann, 2, |monster| monster.kind() == SPIDER), 2);
    kit.act(|world| world.send_natives_away("test", LORENCIA, vec![SPIDER]));
    kit.wait_seconds(60);
    assert_eq!(census(&kit, LORENCIA, SPIDER), 0);
    kit.act(|world| world.send_natives_away("test", LORENCIA, Vec::new()));
    assert_eq!(census(&kit, LORENCIA, SPIDER), spiders);

    kit.act(|world| world.send_natives_away("test", LORENCIA, vec![SPIDER]));
    let one_more = "spawns = [\n    { monster = \"Spider\", area = \"180,120\" },";
    kit.reload(edited(&[("maps/00-lorencia.toml", "spawns = [", one_more)]).load().unwrap());
    assert_eq!(census(&kit, LORENCIA, SPIDER), 0);
    kit.act(|world| world.end_conditions("test"));
    kit.wait_seconds(60);
    assert_eq!(census(&kit, LORENCIA, SPIDER), spiders + 1);
}

#[test]
fn an_npc_that_is_away_for_two_reasons_returns_once_after_both() {
    let mut kit = kit();
    let spawns = &kit.world().data().maps.get(NORIA).unwrap().spawns;
    let spawn = *spawns.iter().find(|spawn| spawn.monster == CHAOS_GOBLIN).unwrap();
    kit.act(|world| world.send_natives_away("test", NORIA, vec![CHAOS_GOBLIN]));
    kit.act(|world| world.set_npc_present(NORIA, spawn, false));
    kit.act(|world| world.end_conditions("test"));
    assert_eq!(census(&kit, NORIA, CHAOS_GOBLIN), 0);
    kit.act(|world| world.set_npc_present(NORIA, spawn, true));
    assert_eq!(census(&kit, NORIA, CHAOS_GOBLIN), 1);
}

#[test]
fn factors_for_life_multiply_and_hold_for_the_living_and_for_those_that_respawn() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let full = kit.nearest(ann, SPIDER).health();
    let all_have = |kit: &Kit, life: u32| {
        let mut spiders = kit.monsters(ann).filter(|monster| monster.kind() == SPIDER);
        spiders.all(|spider| (spider.health(), spider.figures().health) == (life, life))
    };
    kit.act(|world| world.set_monster_life("one", 0.5));
    kit.act(|world| world.set_monster_life("two", 6.0));
    kit.kill(ann, 1, |monster| monster.kind() == SPIDER);
    kit.wait_seconds(60);
    assert!(all_have(&kit, 3 * full));
    kit.act(|world| world.set_monster_life("one", f64::NAN));
    kit.act(|world| world.end_conditions("two"));
    assert!(all_have(&kit, full));
}

#[test]
fn a_bonus_makes_a_hopeless_mix_certain() {
    let old = "number = 46\nfee = 1_000_000\nchance = \"100%\"";
    let new = "number = 46\nfee = 1_000_000\nchance = \"0%\"";
    let game = edited(&[("seed-data/recipes.toml", old, new)]).load().unwrap();
    for (recipe, expected) in [(46, MixResult::Succeeded), (8, MixResult::Failed)] {
        let mut kit = Kit::new(game.clone());
        let ann = crate::crafting::with_fragments(&mut kit);
        for source in ["one", "two"] {
            kit.act(|world| world.set_mix_bonus(source, &[recipe], Chance::new(0.5)));
        }
        let replies = kit.request(ann, ClientMessage::Mix { recipe: 0, socket: 0 });
        assert!(
            replies.iter().any(|it| matches!(it, ServerMessage::Mixed { result, .. } if *result == expected))
        );
    }
}

#[test]
fn an_effect_on_an_npc_is_shown_to_those_who_come_later_until_it_is_taken_off() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let noria = kit.world().standing_instance(NORIA).unwrap();
    let (goblin, npc) = kit.world().monsters_in(noria).find(|(_, it)| it.kind() == CHAOS_GOBLIN).unwrap();
    let id = npc.object();
    let shown = |on| ServerMessage::Buff { id, buff: BuffId(21), on };
    kit.act(|world| world.set_monster_effect(goblin, BuffId(21), true));
    assert!(kit.say(ann, "/move Noria 180 105").contains(&shown(true)));
    kit.act(|world| world.set_monster_effect(goblin, BuffId(21), false));
    assert_eq!(kit.received(ann), [shown(false)]);
    kit.say(ann, "/move Lorencia 130 130");
    assert!(!kit.say(ann, "/move Noria 180 105").contains(&shown(true)));
}
