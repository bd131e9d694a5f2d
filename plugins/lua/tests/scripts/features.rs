//! What the reference's examples leave out: each hook and veto, typed arguments, dialogues, panels and world events.

use devias_world::panels::PanelId;
use devias_world::protocol::{ClientMessage, MonsterKind, Tile};

use crate::*;

#[test]
fn typed_arguments_are_checked_before_the_handler_runs() {
    let script = r#"
        local function echo(player, ...)
          local words = table.pack(...)
          for place = 1, words.n do words[place] = tostring(words[place]) end
          player:tell("got " .. table.concat(words, "|"))
        end
        devias.command("gift", { args = { "player", "item", "count: -5-10" } }, echo)
        devias.command("visit", { args = { "map", "monster", "time", "number?" } }, echo)
        devias.command("shout loudly", { args = { "red|blue", "text" }, role = "gm", help = "shouts" }, echo)"#;
    let (mut kit, ann) = kit_with(script);
    let bob = join_as_player(&mut kit, "Bob");
    for (line, told) in [
        ("/gift bob jewel of bless x2 -5", "got Bob|Jewel of Bless x2|-5"),
        ("/gift Cat Rena 1", "\"Cat\" is not here"),
        ("/gift Bob Renna 1", "did you mean \"Rena\""),
        ("/gift Bob Rena 11", "COUNT"),
        ("/gift Bob", "/gift PLAYER ITEM COUNT"),
        ("/visit noria GoldenGoblin 90s", "got Noria|Golden Goblin|90"),
        ("/visit noria Spider 1m -1", "NUMBER"),
        ("/shout loudly RED {hello} 100%", "got red|{hello} 100%"),
        ("/shout loudly green hi", "use red, blue"),
        ("/help shout", "/shout loudly red|blue TEXT - shouts"),
    ] {
        kit.expect(ann, line, told);
    }
    assert!(!notices(&kit.say(bob, "/shout loudly red hi")).contains("got"));
}

#[test]
fn each_hook_and_veto_gets_its_arguments() {
    let script = r#"
        local heard = {}
        local function words_of(name, ...)
          local words = table.pack(name, ...)
          for place = 1, words.n do
            words[place] = type(words[place]) == "table" and words[place].written or tostring(words[place])
          end
          return (table.concat(words, " "):gsub(" nil", ""))
        end
        for _, name in ipairs { "enter", "arrive", "leave", "level_up", "kill", "death", "items_gained", "talk", "buy", "sell", "chat" } do
          devias.on(name, function(...) heard[#heard + 1] = words_of(name, ...) end)
        end
        local is_strict = false
        for _, name in ipairs { "enter", "travel", "drop", "trade", "buy", "sell", "chat" } do
          devias.veto(name, function(...) return is_strict and words_of("no " .. name, ...) or nil end)
        end
        devias.command("strict", function() is_strict = true end)
        devias.command("heard", function(player) for _, line in ipairs(heard) do player:tell(line) end end)
        devias.command("warp", function(player) player:take_zen(5) player:warp("Noria") end)"#;
    let (mut kit, ann) = kit_with(script);
    let bob = kit.join("Bob");
    let amy = MonsterKind(253);
    for command in ["/setmoney 900000", "/item Kris +2 luck", "hello"] {
        kit.say(ann, command);
    }
    kit.kill(ann, 1, |monster| monster.kind() == MonsterKind(3));
    let id = kit.id(ann);
    kit.act(|world| world.give_experience(id, 200));
    kit.go_to_npc(ann, amy);
    kit.talk_to(ann, amy);
    let buy = || ClientMessage::Buy(devias_world::protocol::Slot(0));
    kit.send(ann, buy());
    let kris = kit.slots_of(ann, ItemKind::new(0, 0))[0];
    kit.send(ann, ClientMessage::Sell(kris));
    let id = kit.id(bob);
    kit.act(|world| world.kill_player(id));
    kit.disconnect(bob);
    let heard = kit.expect(ann, "/heard", "");
    for line in [
        "enter Bob",
        "arrive Bob",
        "items_gained Ann",
        "chat Ann hello nearby",
        "kill Ann Spider",
        "level_up Ann",
        "talk Ann Potion Girl Amy",
        "buy Ann Apple",
        "sell Ann Kris +2 luck",
        "death Bob",
        "leave Bob",
    ] {
        assert!(heard.contains(line), "no {line} in\n{heard}");
    }

    kit.say(ann, "/strict");
    let before = zen(&kit, ann);
    assert!(notices(&kit.request(ann, buy())).starts_with("no buy Ann Apple"));
    kit.send(ann, ClientMessage::CloseWindow);
    kit.expect(ann, "hello", "no chat Ann hello nearby");
    kit.expect(ann, "/warp", "no travel Ann Noria");
    assert_eq!((zen(&kit, ann), troubles(&kit)), (before, vec![]));
    let bob = kit.return_as(bob);
    assert!(kit.world().player_called(bob.name).is_none());
}

#[test]
fn a_dialogue_needs_a_fitting_answer_in_time_and_near_its_npc() {
    let script = r#"devias.npc("Golden Archer", function(player)
          player:tell("chose " .. player:choose("Which?", { "One", "Two" }) .. " " .. player:ask("Name?"))
        end)
        devias.every("1h", function() devias.players()[1]:ask("Anyone?") end)"#;
    let tests = r#"
        test("two questions in a row", function(kit)
          local ann = kit:join("Ann")
          local bob = kit:join("Bob")
          assert(ann:talk("Golden Archer") == "== Golden Archer ==\nWhich?\n/answer 1: One  |  /answer 2: Two")
          assert(bob:answer(1) == "Nobody is asking you anything.")
          assert(ann:answer(3) == "Answer with a number from 1 to 2.")
          assert(ann:answer(2):find("Name?", 1, true))
          assert(ann:answer("Ann the {Bold}") == "chose 2 Ann the {Bold}")
        end)
        test("too far, too late, and after a new login", function(kit)
          local ann = kit:join("Ann")
          ann:talk("Golden Archer") ann:go("Noria")
          assert(ann:answer(1) == "That is too far away.")
          ann:talk("Golden Archer") kit:wait("181s")
          assert(ann:answer(1):find("Nobody"))
          ann:talk("Golden Archer") ann:reconnect()
          assert(ann:answer(1):find("Nobody"))
        end)"#;
    assert_passes(&game(&[("test.lua", script)]), tests);
}

#[test]
fn a_button_works_only_while_it_is_offered_and_pages_follow_saved_values() {
    let script = r#"devias.panel("pot", function(page, account)
          page:figure("Pot", (devias.channel.saved.pot or 0) + (devias.server.saved.pot or 0))
          if not account.saved.has_paid then
            page:button("pay", { choices = { "little", "much" } }, function(_, how)
              account.saved.has_paid = true
              devias.channel.saved.pot = (devias.channel.saved.pot or 0) + (how == "much" and 10 or 1)
            end)
          end
        end)
        devias.panel("meddler", function(_, account) account.saved.x = 1 end)"#;
    let (mut kit, ann) = kit_with(script);
    let watching = kit.browse("Cat", PanelId("pot"));
    let paying = kit.browse("Dan", PanelId("pot"));
    let line = kit.press_line(paying, "pot pay", "much");
    assert!(kit.press(paying, "pot pay", "all").contains("use little, much"));
    kit.press(paying, "pot pay", "much");
    kit.send_press(paying, line);
    kit.expect(ann, "/pot pay little", "Pot 11");
    kit.expect(ann, "/pot pay much", "You cannot do that right now.");
    kit.on_another_channel(|store| store.add_to_server_value("lua.test/pot", 100));
    assert!(kit.page_text(watching).contains("Pot 111"), "{}", kit.page_text(watching));

    kit.expect(ann, "/meddler", "nothing was changed");
    assert!(troubles(&kit)[0].contains("can only look"));
}

#[test]
fn saved_values_come_back_as_they_were() {
    let script = r##"
        local sample = { 1, 2.0, "é\0", false, { nested = { [7] = "seven", ["#7"] = "sign", ["7"] = "digit" } }, {} }
        local function is_same(a, b)
          if type(a) ~= "table" then return a == b and math.type(a) == math.type(b) end
          for key in pairs(b) do if a[key] == nil then return false end end
          for key, value in pairs(a) do if not is_same(value, b[key]) then return false end end
          return true
        end
        local function each(player, action)
          for _, owner in ipairs { player, player.account, devias.channel, devias.server } do action(owner.saved) end
        end
        devias.command("write", function(player) each(player, function(saved) saved.all = sample saved[3] = 1 saved.gone = 1 end) end)
        devias.command("change", function(player) each(player, function(saved) table.insert(saved.all[6], "new") saved.gone = nil end) end)
        devias.command("read", function(player)
          sample[6] = { "new" }
          each(player, function(saved) assert(is_same({ all = sample, [3] = 1 }, saved)) end)
          player:tell("same")
        end)"##;
    let (mut kit, mut ann) = kit_with(script);
    for command in ["/write", "/change"] {
        kit.say(ann, command);
        kit.crash();
        ann = kit.return_as(ann);
    }
    kit.expect(ann, "/read", "same");
}

#[test]
fn a_world_event_runs_by_its_timetable_resumes_and_takes_its_monsters_away() {
    let script = r#"devias.game("raid", { name = "Raid", world_event = true, starts = { "20:01" }, open_for = "1m" }, function(match)
          devias.announce(match.resumed and "again" or "begins")
          match:on("kill", function(player, monster) player:give("Rena") end)
          match:wait(5)
          for _ = 1, 2 do match:spawn("Golden Titan", { map = "Lorencia", at = "200,200" }) end
          match:wait()
          devias.announce("over")
        end)
        devias.at("20:01", function() devias.channel.saved.starts = (devias.channel.saved.starts or 0) + 1 end)
        devias.command("starts", function(player) player:tell("starts " .. devias.channel.saved.starts) end)"#;
    let (mut kit, ann) = kit_with(script);
    let is_titan = |monster: &devias_world::monsters::Monster| {
        monster.tile().distance(Tile::new(200, 200)) < 9 && monster.kind().0 == 53
    };
    kit.wait_seconds(66);
    assert!(notices(&kit.received(ann)).contains("begins"));
    assert_eq!((kit.kill(ann, 1, is_titan), kit.count(ann, RENA)), (1, 1));
    kit.crash();
    let ann = kit.return_as(ann);
    kit.wait_seconds(6);
    assert_eq!(kit.monsters(ann).filter(|monster| is_titan(monster)).count(), 2);
    kit.wait_seconds(50);
    assert!(notices(&kit.received(ann)).contains("over"));
    assert_eq!(kit.monsters(ann).filter(|monster| is_titan(monster)).count(), 0);
    kit.expect(ann, "/starts", "starts 1");
}

#[test]
fn the_same_seed_gives_the_same_run() {
    let script = r#"devias.command("roll", function(player)
          local set = { [player] = 1, [devias.spawn("Spider", { near = player })] = 1, b = 1, a = 1 }
          for key in pairs(set) do player:tell(key .. " " .. math.random(1000000)) end
        end)"#;
    let game = game(&[("test.lua", script)]);
    let run = |seed| {
        let mut kit = Kit::at(game.clone(), "2027-01-04T20:00", "UTC", seed);
        let ann = kit.join("Ann");
        kit.say(ann, "/roll")
    };
    assert_eq!(notices(&run(1)).lines().count(), 4);
    assert_eq!(run(1), run(1));
    assert_ne!(notices(&run(1)), notices(&run(2)));
}

#[test]
fn a_script_sends_a_letter_to_each_friend_unless_its_handler_fails() {
    let (mut kit, ann) = kit_with(
        "devias.command('greet', function(player)
           for _, friend in ipairs(player.friends) do devias.send_letter('Herald', friend, 'News', 'Ann is back.') end
           assert(player.level > 1)
         end)",
    );
    let bob = kit.join("Bob");
    let [one, other] = [ann, bob].map(|client| kit.player(client).character().id);
    kit.store.messengers.friends.extend([(one, other), (other, one)]);
    let ann = kit.return_as(ann);
    for line in ["/greet", "/setlevel 2", "/greet"] {
        kit.say(ann, line);
    }
    let letters = kit.store.messengers.letters.values();
    let letters: Vec<_> =
        letters.map(|it| (it.receiver, it.header.sender.as_str(), it.body.text.as_str())).collect();
    assert_eq!(letters, [(other, "Herald", "Ann is back.")]);
}

#[test]
fn a_script_hears_of_a_finished_quest() {
    use devias_world::protocol::{QuestStep, SideQuestRequest};
    let (mut kit, ann) =
        kit_with(r#"devias.on("quest", function(player, name) player:tell("Heard: " .. name) end)"#);
    let offer = QuestStep { group: 18, number: 0 };
    kit.go_to_npc(ann, MonsterKind(257));
    kit.send(ann, ClientMessage::SideQuest(SideQuestRequest::Answer { offer, accepts: true }));
    kit.kill(ann, 10, |monster| monster.kind() == MonsterKind(3));
    let hand_in = SideQuestRequest::HandIn(QuestStep { number: 1, ..offer });
    assert!(notices(&kit.request(ann, ClientMessage::SideQuest(hand_in))).contains("Heard: Spider Hunt!"));
}

#[test]
fn a_script_hears_gens_chat_and_reads_the_family() {
    let (mut kit, ann) = kit_with(
        r#"devias.on("chat", function(player, words, to) player:tell(words .. " to " .. to .. " " .. player.gens) end)"#,
    );
    let steward = MonsterKind(544);
    kit.say(ann, "/setlevel 50");
    kit.go_to_npc(ann, steward);
    kit.talk_to(ann, steward);
    kit.send(ann, ClientMessage::Gens(devias_world::protocol::GensRequest::Join));
    kit.expect(ann, "$hello", "hello to gens Vanert");
}
