//! A contest that a script defines.

use crate::*;

const SCRIPT: &str = r#"
local joust = devias.game("joust", {
  contest = true, entry = { fee = 100 }, arrival_gate = 58, exit_gate = 17, bounds = { "118,78-151,115" },
}, function(match)
  local falls = {}
  local winner
  for _, player in ipairs(match.players) do
    match:set_respawn(player, "130,90")
  end
  match:allow_fights("teams")
  match:on("death", function(player, killer)
    falls[player] = (falls[player] or 0) + 1
    match:announce(player .. " has fallen " .. falls[player] .. " times.")
    winner = falls[player] == 2 and killer or nil
  end)
  if match:wait("10m", function() return winner ~= nil end) then
    match:reward(winner, { zen = 200 })
  end
end)
devias.command("joust", function(player) joust:open_contest { player, { devias.player("Bob") } } end)
devias.command("look", function(player) joust.matches[1]:add_spectator(player) end)
devias.command("seat", function(player) player:take_zen(5) joust.matches[1]:add_spectator(player) end)
"#;

#[test]
fn sides_are_admitted_together_or_not_at_all_and_the_fallen_fight_on() {
    assert_passes(
        &game(&[("joust.lua", SCRIPT)]),
        r#"test("one side cannot pay", function(kit)
             local ann, bob = kit:join("Ann", { zen = 100 }), kit:join("Bob")
             assert(ann:say("/joust"):find("100 Zen"))
             assert(ann.zen == 100 and not ann.in_match and not bob.in_match)
           end)
           test("two falls", function(kit)
             local ann, bob = kit:join("Ann", { zen = 100 }), kit:join("Bob", { zen = 100 })
             local cid = kit:join("Cid")
             ann:say("/joust")
             assert(ann.zen == 0 and bob.zen == 0 and ann.map ~= "Lorencia" and bob.map == ann.map)
             cid:say("/look")
             assert(cid.map == ann.map)
             bob:die()
             cid:expect("Bob has fallen 1 times.")
             kit:wait(10)
             assert(bob.alive and bob.in_match and bob.x == 130 and bob.y == 90)
             assert(ann:defeat(bob))
             kit:wait(10)
             assert(ann.zen == 200 and bob.zen == 0 and ann.map == "Lorencia" and not cid.in_match)
           end)
           test("a spectator who is refused pays nothing", function(kit)
             local ann = kit:join("Ann", { zen = 105 })
             kit:join("Bob", { zen = 100 })
             ann:say("/joust")
             ann:say("/seat")
             assert(ann.zen == 5)
           end)
           test("a crash gives the fees back", function(kit)
             local ann, bob = kit:join("Ann", { zen = 100 }), kit:join("Bob", { zen = 100 })
             ann:say("/joust")
             kit:crash()
             kit:wait(5)
             assert(ann.zen == 100 and bob.zen == 100)
           end)"#,
    );
}
