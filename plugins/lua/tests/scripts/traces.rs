//! What a script sets for a while must not outlive the match or the script.

use devias_world::protocol::{BuffId, ClientMessage, ServerMessage, Tax, Tile};

use crate::*;

const RIOT: &str = r#"
local function riot(player)
  devias.suspend_safe_zones("Lorencia", "100,100-170,170")
  devias.set_tax("shop", 5)
  player:set_map_team(1)
  player:set_effect(20)
  player:lend_skills("Twisting Slash")
end
local game = devias.game("riot", { name = "Riot" }, function(match)
  riot(match.players[1])
  match:wait(10)
  ENDING
end)
devias.command("match", function(player) player:join(game) end)
devias.command("riot", function(player) riot(player) end)
devias.on_throw("Rena", { hold = "Your wish" }, function(player, _, _, held)
  assert(player.zen == 0, "too rich")
  devias.wait(5)
  held:spend()
  assert(not held.pending and not pcall(held.spend, held))
  held:give_back()
  player:give_zen(7)
end)
"#;

fn riot(ending: &str, command: &str) -> (Kit, Client) {
    let (mut kit, ann) = kit_with(&RIOT.replace("ENDING", ending));
    kit.say(ann, "/move Lorencia 135 125");
    kit.say(ann, command);
    kit.wait_seconds(2);
    assert_eq!(in_force(&kit, ann), [true; 3]);
    (kit, ann)
}

/// Returns whether the town is unsafe, whether there is a tax, and whether the player has a team.
fn in_force(kit: &Kit, client: Client) -> [bool; 3] {
    let id = kit.id(client);
    let world = kit.world();
    [!world.is_in_safe_zone(id), world.tax_of(id, Tax::Shop) > 0, kit.player(client).map_team().is_some()]
}

#[test]
fn a_match_that_fails_or_is_stopped_leaves_nothing_behind() {
    let (mut kit, ann) = riot("error('oops')", "/match");
    kit.wait_seconds(10);
    assert_eq!(in_force(&kit, ann), [false; 3]);

    let (mut kit, ann) = riot("", "/match");
    kit.say(ann, "/event stop Riot");
    kit.wait_seconds(2);
    assert_eq!(in_force(&kit, ann), [false; 3]);
}

#[test]
fn only_a_condition_that_is_set_after_the_finish_outlasts_a_match() {
    for (ending, is_taxed) in [("", false), ("match:finish() devias.set_tax('shop', 6)", true)] {
        let (mut kit, ann) = riot(ending, "/match");
        kit.wait_seconds(12);
        assert_eq!(in_force(&kit, ann), [false, is_taxed, false]);
    }
}

#[test]
fn a_removed_script_takes_back_what_it_has_set() {
    let (mut kit, ann) = riot("", "/riot");
    kit.reload(game(&[]));
    assert_eq!(in_force(&kit, ann), [false; 3]);
    let received = kit.received(ann);
    let crown = ServerMessage::Buff { id: kit.player(ann).object(), buff: BuffId(20), on: false };
    assert!(received.contains(&crown));
    assert!(received.iter().any(|it| matches!(it, ServerMessage::SkillLost { .. })));
}

#[test]
fn a_match_keeps_what_it_has_set_through_a_reload_until_it_ends() {
    let (mut kit, ann) = riot("", "/match");
    kit.reload(game(&[("test.lua", &RIOT.replace("ENDING", "-- changed"))]));
    kit.wait_seconds(2);
    assert_eq!(in_force(&kit, ann), [true; 3]);
    kit.wait_seconds(10);
    assert_eq!(in_force(&kit, ann), [false; 3]);
}

#[test]
fn a_held_item_is_spent_once_or_comes_back_after_an_error_or_a_reload() {
    let throw = |kit: &mut Kit, client| {
        kit.say(client, "/item 14 21");
        let slot = kit.slots_of(client, RENA)[0];
        kit.send(client, ClientMessage::Drop { slot, at: Tile::new(135, 125) });
        kit.wait_seconds(1);
    };
    let (mut kit, ann) = kit_with(&RIOT.replace("ENDING", ""));
    throw(&mut kit, ann);
    kit.wait_seconds(6);
    assert_eq!((kit.store.count(RENA), zen(&kit, ann), troubles(&kit)), (0, 7, vec![]));
    throw(&mut kit, ann);
    assert_eq!((kit.count(ann, RENA), troubles(&kit).len()), (1, 1));

    let bob = kit.join("Bob");
    throw(&mut kit, bob);
    assert_eq!(kit.count(bob, RENA), 0);
    kit.reload(game(&[]));
    kit.wait_seconds(6);
    assert_eq!((kit.count(bob, RENA), zen(&kit, bob)), (1, 0));
}

#[test]
fn a_match_cannot_take_back_what_another_has_lent() {
    let script = r#"
        local flags = devias.game("flags", {}, function(match)
          match:lend(match.players[1], "Rena")
          match:wait("1m")
        end)
        local thieves = devias.game("thieves", {}, function(match) match:take_back(devias.player("Ann")) end)
        devias.command("flags", function(player) player:join(flags) end)
        devias.command("thieves", function(player) player:join(thieves) end)"#;
    let (mut kit, ann) = kit_with(script);
    let bob = kit.join("Bob");
    kit.say(ann, "/flags");
    kit.say(bob, "/thieves");
    assert_eq!((kit.player(ann).belongings().lent().count(), troubles(&kit)), (1, vec![]));
}
