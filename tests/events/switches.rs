//! Each plugin switched off in turn.

use crate::*;

/// Plays a little of every plugin that saves anything.
fn leave_traces(kit: &mut Kit) -> Client {
    let ann = hero(kit, "Ann", 400, JERINT);
    kit.say(ann, "/item 14 101 0 5");
    kit.talk_to(ann, JERINT);
    kit.send(
        ann,
        ClientMessage::MoveItem { from: (Storage::INVENTORY, Slot(0)), to: (Storage::INVENTORY, Slot(50)) },
    );
    let id = kit.id(ann);
    for ranking in [devias_doppelganger::RANKING, devias_blood_castle::RANKING, devias_devil_square::RANKING]
    {
        kit.act(|world| world.add_points(id, ranking, 7));
    }
    for line in [
        "/setmoney 2000000000",
        "/reset",
        "/setlevel 100",
        "/saucer",
        "/slots 10",
        "/raid post gaion 2027-01-06T20:00",
        "/santa go",
        "/siati create",
        "/siati join",
        "/crumble spawn tank",
        "/poker open",
    ] {
        kit.say(ann, line);
    }
    kit.say(ann, "/move Santa Village 192 25");
    kit.wait_seconds(1);
    kit.expect(ann, "/santa answer 1 27", "on the card");
    ann
}

#[test]
fn the_server_plays_without_each_plugin_and_keeps_its_state_for_its_return() {
    let mut kit = kit();
    let mut ann = leave_traces(&mut kit);
    kit.restart_with(game());
    let saved = |kit: &Kit| (kit.store.states.clone(), kit.store.scores.clone(), kit.store.balances.clone());
    let keys: Vec<_> =
        kit.store.states.keys().map(|(_, key)| key.split('.').next().unwrap().to_owned()).collect();
    for prefix in ["gaion", "core", "resets", "saucer", "raids", "santa", "siati", "crumble"] {
        assert!(
            keys.iter().any(|key| key.starts_with(prefix)),
            "nothing of {prefix} in {:?}",
            kit.store.states.keys()
        );
    }
    for plugin in devias::plugins().iter().map(|plugin| plugin.name()) {
        let before = saved(&kit);
        let without = GameSource { switched_off: vec![plugin.into()], ..source(&[]) }.load().unwrap();
        assert!(without.data.mini_games.iter().all(|game| game.plugin != plugin));
        kit.restart_with(without);
        ann = kit.return_as(ann);
        for (npc, request) in [
            (JERINT, ClientMessage::enter_fortress()),
            (LUGARD, ClientMessage::enter_doppelganger()),
            (MESSENGER, Tournament::BloodCastle.entry_request(5, 0)),
            (CHARON, Tournament::DevilSquare.entry_request(5, 0)),
        ] {
            kit.say(ann, "/setlevel 9");
            kit.go_to_npc(ann, npc);
            assert!(
                !kit.talk_to(ann, npc).is_empty() && !notices(&kit.request(ann, request)).is_empty(),
                "{plugin}"
            );
        }
        let experience = kit.player(ann).character().experience;
        assert!(
            kit.kill(ann, 1, |_| true) == 1 && kit.player(ann).character().experience > experience,
            "{plugin}"
        );
        kit.restart_with(game());
        assert_eq!(saved(&kit), before, "{plugin}");
    }
    let ann = kit.return_as(ann);
    kit.expect(ann, "/reset info", "Reset 2");
    assert_eq!(kit.world().points(kit.id(ann), devias_blood_castle::RANKING), 7);
}
