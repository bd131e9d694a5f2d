//! Scripts and the MU Helper.

use devias_world::protocol::{ClientMessage, HelperRequest};

use crate::*;

const SCRIPT: &str = r#"
devias.veto("helper", function(player)
  if player.level < 10 then return "Learn to play first." end
end)
devias.veto("offlevel", function(player)
  if player.level < 20 then return "Stay a while." end
end)
local function note(player, words)
  player.saved.story = (player.saved.story or "") .. words .. " "
end
devias.on("offlevel", function(player)
  note(player, "offline:" .. tostring(player.hunts_offline and player.uses_helper and not player.online))
end)
devias.on("kill", function(player)
  note(player, "kill")
  player:give("Rena")
  player:stop_helper()
end)
devias.on("leave", function(player) note(player, "leave") end)
devias.command("story", { help = "tells it" }, function(player) player:tell(player.saved.story .. "end") end)
"#;

#[test]
fn a_script_refuses_the_helper_and_rewards_and_stops_an_offline_hunter() {
    let (mut kit, ann) = kit_with(SCRIPT);
    for line in ["/move Silent Map 100 100", "/setmoney 1000", "/set str 5000"] {
        kit.say(ann, line);
    }
    let start = ClientMessage::Helper(HelperRequest::Start);
    assert_eq!(notices(&kit.request(ann, start.clone())), "Learn to play first.");
    kit.say(ann, "/setlevel 10");
    kit.send(ann, start);
    kit.expect(ann, "/offlevel", "Stay a while.");
    for line in ["/setlevel 20", "/createmonster Spider", "/offlevel"] {
        kit.say(ann, line);
    }
    kit.wait_until(|kit| kit.world().offline_hunters().len() == 0);
    let ann = kit.return_as(ann);
    kit.expect(ann, "/story", "offline:true kill leave end");
    assert_eq!((kit.count(ann, RENA), zen(&kit, ann)), (1, 800));
    assert!(troubles(&kit).is_empty());
}
