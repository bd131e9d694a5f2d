//! Scripts on a real server, and the commands for their authors.

use devias::world::protocol::*;

use crate::console::admin;
use crate::replay::answer_to;
use crate::*;

#[test]
fn a_new_script_loads_and_passes_its_tests_until_it_is_broken() {
    let home = Home::new();
    home.fails(&["script", "test"], "has no tests");
    home.fails(&["script", "new", "My Event"], "a-z");
    home.fails(&["script", "new", "poker"], "nothing was written");
    assert!(!home.path("scripts").exists());

    home.succeeds(&["script", "new", "boss-hunt"]);
    home.succeeds(&["script", "new", "second"]);
    home.fails(&["script", "new", "second"], "is there already");
    assert!(home.path("scripts/types/devias.lua").exists() && home.path("scripts/.luarc.json").exists());
    assert!(home.succeeds(&["script", "test"]).contains("4 passed."));
    assert!(home.succeeds(&["data", "show", "mini-games/second.toml"]).contains("Golden Goblin"));
    assert!(home.succeeds(&["data", "show", "second.lua"]).contains("devias.game("));
    home.fails(&["script", "test", "boss-hnut"], "boss-hunt");

    let script = std::fs::read_to_string(home.path("scripts/second.lua")).unwrap();
    home.write("scripts/second.lua", &script.replace("Jewel of Bless", "Jewel of Soul"));
    home.fails(&["script", "test", "second"], "1 of 2 tests have failed");
    home.write("scripts/second.lua", &script.replace("Jewel of Bless", "Jewel of Bles"));
    home.fails(&["check"], "Jewel of Bless");
}

#[test]
fn a_built_in_script_can_be_patched_switched_off_exported_and_replaced() {
    let home = Home::new();
    let show = || home.succeeds(&["data", "show", "mini-games/raklion"]);
    assert!(show().contains("\nsettings.few_eggs = 5\n"), "{}", show());
    home.write("seed-data/mini-games/raklion.toml", "[[game]]\nid = 'raklion'\nsettings.times.rest = '6h'");
    assert!(home.succeeds(&["schedule"]).contains("Raklion"));

    home.fails(&["script", "new", "raklion"], "script export raklion");
    home.fails(&["script", "export", "raklon"], "raklion");
    home.succeeds(&["script", "export", "raklion"]);
    home.fails(&["script", "export", "raklion"], "is there already");
    let script = std::fs::read_to_string(home.path("scripts/raklion.lua")).unwrap();
    home.write("scripts/raklion.lua", &script.replace("name = \"Raklion\"", "name = \"Spider Hunt\""));
    assert!(home.path("scripts/tests/raklion.lua").exists());
    assert!(home.succeeds(&["schedule"]).contains("Spider Hunt"));

    home.write("devias.toml", "[plugins]\nraklion = false");
    home.succeeds(&["check"]);
    assert!(!home.succeeds(&["schedule"]).contains("Spider Hunt"));
}

const FIRST: &str = r#"
devias.command("luck", function(player)
  player:give("Jewel of Bless")
  player:tell("Your number is " .. math.random(1000000) .. " in the first version.")
end)
local function spin() while true do pcall(spin) end end
devias.command("hang", function() spin() end)
devias.command("shout", function() error("<b>loud</b>") end)
devias.game("tea", { entry = { fee = 1 }, settings = { cups = 2 } }, function(match) match:wait("1m") end)
"#;

#[cfg(unix)]
#[tokio::test]
async fn a_server_reloads_scripts_reports_their_errors_and_replays_them() {
    let home = Home::new();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.write("scripts/luck.lua", FIRST);
    let journal = home.path("journal").display().to_string();
    let server = home.serve(&["--record", &journal]);
    let mut boss = server.newcomer("boss", Dialect::Extended, 1.0).await;
    let first = answer_to(&mut boss, "/luck", "in the first version").await;
    boss.send(ClientMessage::Chat(ChatLine::new("/hang"))).await.unwrap();
    boss.send(ClientMessage::Chat(ChatLine::new("/shout"))).await.unwrap();
    answer_to(&mut boss, "/luck", "in the first version").await;

    let mut console = admin(&server);
    let (_, page) = console.get("/data");
    assert!(page.contains("scripts/luck.lua:6") && page.contains("scripts/luck.lua:8"), "{page}");
    assert!(page.contains("loud") && !page.contains("<b>loud"), "{page}");
    assert!(std::fs::read_to_string(&server.log).unwrap().contains("scripts/luck.lua:8"));

    home.write("scripts/luck.lua", &FIRST.replace("first", "second"));
    home.write("scripts/other.lua", "devias.command('other', function(");
    answer_to(&mut boss, "/reload", "other.lua").await;
    answer_to(&mut boss, "/luck", "in the first version").await;
    home.write(
        "scripts/other.lua",
        "devias.command('other', function(player) player:tell('Here I am.') end)",
    );
    answer_to(&mut boss, "/reload", "in force").await;
    answer_to(&mut boss, "/other", "Here I am.").await;
    answer_to(&mut boss, "/luck", "in the second version").await;
    assert!(server.signal("TERM").success());

    home.succeeds(&["audit"]);
    let replayed = home.succeeds(&["replay", &journal, "--player", "boss"]);
    assert!(replayed.contains("ends where the server stopped") && replayed.contains(&first), "{replayed}");
}
