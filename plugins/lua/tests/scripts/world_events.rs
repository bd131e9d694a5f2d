//! World events on an ordinary map, as a script writes them.

use crate::*;

fn event(body: &str) -> String {
    format!(
        "devias.game('vigil', {{ name = 'Vigil', world_event = true, map = 'Noria' }}, function(match)\n\
           match:on('arrive', function(player) {body} end)\n\
           match:wait()\n\
         end)"
    )
}

#[test]
fn a_second_reward_is_declined_also_after_a_restart_and_the_event_goes_on() {
    assert_passes(
        &game(&[("vigil.lua", &event("player:tell(tostring(match:reward(player, { zen = 5 })))"))]),
        r#"test("once", function(kit)
             local ann, bob = kit:join("Ann"), kit:join("Bob")
             ann:go("Noria")
             ann:expect("true")
             kit:wait(5)
             kit:crash()
             kit:wait(1)
             ann:go("Devias")
             ann:go("Noria")
             ann:expect("false")
             bob:go("Noria")
             assert(ann.zen == 5 and bob.zen == 5)
           end)"#,
    );
}

#[test]
fn a_call_for_members_who_have_entered_names_what_to_use_instead() {
    for (call, instead) in [
        ("match:set_team(player, 1)", "set_map_team"),
        ("match:allow_fights('everyone')", "set_map_team"),
        ("match:set_respawn(player, '170,110')", "respawn_in"),
        ("match:send_out(player)", "warp"),
        ("match:lay('Rena', 170, 110)", "drop"),
        ("match:form_party(match.players)", "own parties"),
    ] {
        let (mut kit, ann) = kit_with(&event(call));
        kit.say(ann, "/move Noria 172 107");
        assert!(troubles(&kit).concat().contains(instead), "{call}: {:?}", troubles(&kit));
    }
}

#[test]
fn an_event_that_keeps_starting_itself_runs_into_the_scripts_limit() {
    let script = "local storm\n\
        storm = devias.game('storm', { world_event = true, starts = { '03:33' }, open_for = '1m' }, function(match)\n\
          match:finish() storm:start()\n\
        end)\n\
        devias.command('pray', function() storm:start() end)";
    let (mut kit, ann) = kit_with(script);
    kit.say(ann, "/pray");
    assert!(troubles(&kit).concat().contains("share of the channel's time"), "{:?}", troubles(&kit));
    assert_eq!(kit.world().sessions().count(), 0);
}

#[test]
fn a_players_state_and_packets_reach_those_who_see_it() {
    let script = r#"devias.command("daze", function(player)
          local spider = devias.spawn("Spider", { near = player, temper = "passive", extra_wear = 3 })
          spider:stun(player, 5)
          local before = player.can_move and player.can_fight
          devias.wait(1)
          assert(before and not (player.can_move or player.can_fight or player.cloaked))
          player:show_packet { 0xEE, player.object_id ~= spider.object_id and 1 or 0 }
        end)"#;
    assert_passes(
        &game(&[("daze.lua", script)]),
        r#"test("daze", function(kit)
             local ann, bob, cid = kit:join("Ann", { role = "gm" }), kit:join("Bob", { role = "gm" }), kit:join("Cid")
             ann:say("/move Lorencia 180 125")
             bob:say("/move Lorencia 181 125")
             cid:go("Noria")
             ann:say("/daze")
             kit:wait(2)
             assert(ann:packets(0xEE)[1][2] == 1 and #bob:packets(0xEE) == 1 and #cid:packets(0xEE) == 0)
           end)"#,
    );
}
