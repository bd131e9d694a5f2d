//! Guilds' hooks, vetoes and objects.

use devias_world::host::GuildChange;
use devias_world::protocol::{ClientMessage, GuildAction, Password};

use crate::*;

const SCRIPT: &str = r#"
    local heard = {}
    local function words_of(...)
      local words = table.pack(...)
      for place = 1, words.n do words[place] = tostring(words[place]) end
      return table.concat(words, " ")
    end
    for _, name in ipairs { "found", "join", "leave", "rank", "relations", "disband" } do
      devias.on("guild_" .. name, function(...) heard[#heard + 1] = words_of(name, ...) end)
    end
    for _, name in ipairs { "found", "join", "leave", "expel", "hand_over", "disband", "treaty" } do
      devias.veto("guild_" .. name, function(...) return words_of("no", name, ...) end)
    end
    devias.veto("chat", function(_, words, audience) return words_of("no", audience, words) end)
    devias.command("heard", function(player) for _, line in ipairs(heard) do player:tell(line) end end)
    local kept
    devias.command("about", function(player)
      kept = player.guild or kept
      kept:add_score(2)
      player:tell(words_of(kept.name, kept.exists, kept.score, kept.master, #kept.members, #kept.players, kept.rival))
    end)"#;

#[test]
fn scripts_hear_of_guilds_and_may_refuse() {
    let (mut kit, ann) = kit_with(SCRIPT);
    let [bob, cat] = ["Bob", "Cat"].map(|name| kit.join(name));
    let ravens = kit.form_guild("Ravens", &[ann, bob]);
    let wolves = kit.form_guild("Wolves", &[cat]);
    kit.change_guilds(GuildChange::BeginRivalry(ravens, wolves)).unwrap();

    for (client, named, refusal) in [
        (bob, bob, "no leave Bob Ravens"),
        (ann, bob, "no expel Ann Ravens Bob"),
        (ann, ann, "no disband Ann Ravens"),
    ] {
        let code = Password::new(client.name.as_str()).unwrap();
        let answer =
            kit.request(client, ClientMessage::Guild(GuildAction::Remove { name: named.name, code }));
        assert_eq!(notices(&answer), refusal);
    }
    kit.expect(ann, "/guild master Bob", "no hand_over Ann Ravens Bob");
    kit.expect(ann, "/guild peace", "no treaty Ann Wolves end_rivalry");
    kit.expect(ann, "@hello", "no guild hello");
    kit.expect(ann, "@>hello", "no guild_notice hello");

    kit.expect(ann, "/about", "Ravens true 0 Ann 2 2 Wolves");
    kit.wait_seconds(2);
    kit.change_guilds(GuildChange::HandOver(kit.player(bob).character().id)).unwrap();
    kit.disconnect(bob);
    kit.expect(ann, "/about", "Ravens true 2 Bob 2 1 Wolves");
    kit.change_guilds(GuildChange::Disband(ravens)).unwrap();
    kit.expect(ann, "/about", "Ravens false nil nil 0 0 nil");

    let heard = "found Ann Ravens|join Bob Ravens|found Cat Wolves|relations Ravens|relations Wolves|\
                 rank Bob Ravens master|rank Ann Ravens member|leave Ann Ravens|disband Ravens|relations Wolves";
    assert_eq!(notices(&kit.say(ann, "/heard")).replace('\n', "|"), heard);
    assert_eq!(troubles(&kit), [""; 0]);
}
