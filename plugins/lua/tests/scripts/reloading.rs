//! A reload replaces scripts under a running world.

use devias_world::protocol::MonsterKind;

use crate::*;

const VERSIONED: &str = r#"
local game = devias.game("race", { name = "Race", settings = { prize = PRIZE } }, function(match)
  match:close()
  match:on("second", function() if match.time_left < 1.5 then match:announce("almost, VERSION") end end)
  match:wait(10)
  match:reward(match.players[1], { zen = match.settings.prize })
  match:announce("finished by VERSION")
end)
devias.command("race", function(player) player:join(game) end)
devias.command("only-VERSION", function(player) player:tell("VERSION") end)
devias.command("count", function(player)
  player.saved.count = (player.saved.count or 0) + 1
  player:tell("VERSION counts " .. player.saved.count)
end)
devias.on("start", function()
  devias.spawn("Golden Archer", { map = "Lorencia", at = "140,140" })
  while true do
    devias.wait(4)
    devias.announce("tick of VERSION")
  end
end)
"#;

const STEADY: &str = "local count = 0\n\
    devias.command('steady', function(player) count = count + 1 player:tell('steady ' .. count) end)\n\
    devias.every('7s', function() devias.announce('chore') end)";

fn version(name: &str, prize: &str) -> Game {
    game(&[("race.lua", &VERSIONED.replace("VERSION", name).replace("PRIZE", prize)), ("steady.lua", STEADY)])
}

#[test]
fn a_running_match_ends_on_its_own_code_and_all_else_is_the_new() {
    let mut kit = Kit::new(version("old", "100"));
    let ann = kit.join("Ann");
    let bob = kit.join("Bob");
    let archers = |kit: &Kit| kit.monsters(ann).filter(|npc| npc.kind() == MonsterKind(236)).count();
    assert_eq!(archers(&kit), 2);
    kit.expect(ann, "/count", "old counts 1");
    kit.expect(ann, "/steady", "steady 1");
    kit.say(ann, "/race");
    kit.wait_seconds(3);

    kit.reload(version("new", "900"));
    kit.expect(ann, "/only-new", "new");
    kit.expect(ann, "/only-old", "/help");
    kit.expect(ann, "/count", "new counts 2");
    kit.expect(ann, "/steady", "steady 2");
    assert_eq!(archers(&kit), 2, "what the old version has brought leaves with it");
    kit.say(bob, "/race");
    kit.wait_seconds(4);
    let told = notices(&kit.received(ann));
    assert_eq!(told.matches("chore").count(), 1, "a chore keeps its pace: {told}");
    assert!(told.contains("tick of new") && !told.contains("tick of old"), "{told}");

    kit.wait_seconds(7);
    for (client, own, other, prize) in [(ann, "old", "new", 100), (bob, "new", "old", 900)] {
        let told = notices(&kit.received(client));
        assert!(
            told.contains(&format!("almost, {own}")) && told.contains(&format!("finished by {own}")),
            "{told}"
        );
        assert!(!told.contains(&format!("finished by {other}")));
        assert_eq!(zen(&kit, client), prize);
    }
}

#[test]
fn a_match_outlasts_the_removal_of_its_script() {
    let mut kit = Kit::new(version("old", "100"));
    let ann = kit.join("Ann");
    kit.say(ann, "/race");
    kit.reload(game(&[]));
    kit.expect(ann, "/race", "/help");
    kit.wait_seconds(11);
    assert_eq!(notices(&kit.received(ann)).matches("tick").count(), 0);
    assert_eq!(zen(&kit, ann), 100);
}

#[test]
fn one_bad_script_refuses_the_whole_reload() {
    let refused = source(&[("steady.lua", STEADY), ("race.lua", "devias.command('race'")]).load();
    assert!(refused.unwrap_err().to_string().contains("scripts/race.lua:1:"));
}
