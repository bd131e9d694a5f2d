//! What a script gives or takes moves whole or not at all.

use devias_world::saving::Owner;

use crate::*;

const EXCHANGES: &str = r#"
local limit = devias.daily_limit("swap", 2)
local ranking = devias.ranking("swaps", "Swaps")
local function swap(player)
  limit:use(player)
  player:take("Rena")
  player:take_zen(100)
  player:give_cookies(5)
  player:deliver { zen = 7 }
  player.saved.swaps = { count = (player.saved.swaps or { count = 0 }).count + 1 }
  devias.channel.saved.last = player.name
  devias.server.add("swaps", 1)
  ranking:add(player, 1)
  devias.spawn("Golden Goblin", { near = player })
  player:tell("swapped")
  player:give("Jewel of Bless", 2)
end
devias.command("swap", swap)
devias.command("broken", function(player) swap(player) error("half-way") end)
devias.command("refused", function(player) swap(player) player:warp("Icarus") end)
devias.command("caught", function(player)
  player.saved.swaps = { count = 10 }
  player.saved.swaps.count = 20
  assert(not pcall(function() swap(player) error("half-way") end))
  player:tell("left " .. player:count("Rena") .. " " .. player.zen .. " " .. player.saved.swaps.count)
  player.saved.swaps = nil
end)
devias.command("thrice", function(player) swap(player) swap(player) swap(player) end)
devias.command("suspense", function(player) player:take("Rena") player:tell("...") devias.wait(1) player:give("Apple") end)
devias.command("stale", function(player)
  local swaps = player.saved.swaps
  devias.wait(1)
  swaps.count = 99
end)
"#;

fn rich_ann() -> (Kit, Client) {
    let (mut kit, ann) = kit_with(EXCHANGES);
    for command in ["/item Rena x3", "/setmoney 1000"] {
        kit.say(ann, command);
    }
    kit.wait_seconds(2);
    (kit, ann)
}

/// Returns all that the store has which a swap changes, and the number of golden goblins.
fn everything(kit: &mut Kit, ann: Client) -> String {
    kit.wait_seconds(2);
    let goblins = kit.monsters(ann).filter(|monster| monster.kind().0 == 78).count();
    let store = &kit.store;
    let is_ours = |key: &&(Owner, String)| key.1.starts_with("lua.");
    let states: Vec<_> = store
        .states
        .keys()
        .filter(is_ours)
        .map(|key| &store.states[key].json)
        .filter(|it| *it != "{}")
        .collect();
    let goods = (kit.count(ann, RENA), kit.count(ann, BLESS), zen(kit, ann), goblins);
    format!(
        "{goods:?} {states:?} {:?} {:?} {:?}",
        store.balances,
        store.scores,
        store.server_value("lua.test/swaps")
    )
}

#[test]
fn a_handler_that_fails_or_is_refused_half_way_changes_nothing() {
    let (mut kit, ann) = rich_ann();
    let before = everything(&mut kit, ann);
    for (command, told) in [
        ("/broken", "half-way"),
        ("/refused", ""),
        ("/caught", "left 3 1000 20"),
        ("/thrice", "You can do that again in"),
        ("/suspense", "nothing is given before this wait"),
    ] {
        let told = kit.expect(ann, command, told);
        assert!(!told.contains("swapped"), "{command}");
        assert_eq!(everything(&mut kit, ann), before, "{command}");
    }

    kit.expect(ann, "/swap", "swapped");
    let after = everything(&mut kit, ann);
    assert!(after.starts_with("(2, 2, 907, 1)") && after.ends_with("Some(\"1\")"), "{after}");
    assert!(
        after.contains(r#"{\"swaps\":{\"count\":1}}"#) && after.contains(r#"{\"last\":\"Ann\"}"#),
        "{after}"
    );
}

#[test]
fn a_full_bag_refuses_the_one_who_asks() {
    let (mut kit, ann) = rich_ann();
    kit.fill_bag(ann);
    let before = everything(&mut kit, ann);
    assert_eq!(kit.expect(ann, "/swap", "no room"), "Your bag has no room.");
    assert_eq!(everything(&mut kit, ann), before);
    assert_eq!(troubles(&kit), [""; 0], "a refusal is no error");
}

#[test]
fn an_exchange_is_saved_as_one_before_it_is_shown() {
    let (mut kit, ann) = rich_ann();
    let before = everything(&mut kit, ann);
    kit.pause_store(true);
    assert_eq!(notices(&kit.say(ann, "/swap")), "");
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(everything(&mut kit, ann), before);

    kit.expect(ann, "/swap", "swapped");
    kit.crash();
    let ann = kit.return_as(ann);
    assert!(everything(&mut kit, ann).starts_with("(2, 2, 907, 0)"));
}

#[test]
fn a_change_to_a_saved_table_after_a_wait_is_an_error_and_not_lost_in_silence() {
    let (mut kit, ann) = rich_ann();
    kit.say(ann, "/swap");
    kit.say(ann, "/stale");
    kit.wait_seconds(1);
    let line = line_of(EXCHANGES, "= 99");
    assert!(
        troubles(&kit)[0]
            .starts_with(&format!("scripts/test.lua:{line}: this table was read from `saved` before"))
    );
}

#[test]
fn prizes_are_neither_lost_nor_paid_twice() {
    let script = r#"
        devias.on("kill", function(player) player:give("Rena") end)
        devias.command("once", function(player) player:deliver { items = "Jewel of Soul", key = "once" } end)
        devias.command("slow", function(player)
          if player.saved.paid then return end
          devias.wait(2)
          player:give_zen(50)
          player.saved.paid = true
        end)
        devias.command("asks", function(player)
          if player.saved.asked then return end
          player:choose("Sure?", { "Yes" })
          player:give_zen(1000)
          player.saved.asked = true
        end)
        devias.command("tidy", function(player) player:take("Jewel of Bless", 5) end)
        devias.command("sell", function(player) player:take("Kris") player:give_zen(1) end)"#;
    let tests = r#"
        test("a prize that finds no room waits", function(kit)
          local ann = kit:join("Ann", { items = "Rena" })
          ann:fill_bag()
          ann:kill(5)
          kit:crash()
          ann:say("/tidy")
          kit:wait(2)
          ann:expect("Delivered: Rena")
        end)
        test("a key pays once", function(kit)
          local ann = kit:join("Ann")
          ann:say("/once") ann:say("/once") kit:crash() ann:say("/once")
          assert(ann:count("Jewel of Soul") == 1)
        end)
        test("a check before a wait is not passed twice", function(kit)
          local ann = kit:join("Ann")
          ann:say("/slow") ann:say("/slow") kit:wait(3) ann:say("/slow") kit:wait(3)
          ann:say("/asks") ann:say("/asks") ann:answer(1) ann:answer(1)
          assert(ann.zen == 1050, ann.zen)
        end)
        test("a name alone takes no upgraded item", function(kit)
          local ann = kit:join("Ann", { items = "Kris +9 luck" })
          ann:say("/sell")
          ann:expect("You need Kris.")
          assert(ann:count("Kris +9 luck") == 1)
        end)"#;
    assert_passes(&game(&[("test.lua", script)]), tests);
}

#[test]
fn a_match_that_is_cut_short_gives_its_stakes_back() {
    let script = r#"
        local flaw = "none"
        local game = devias.game("trial", {
          name = "Trial", entry = { ticket = "Rena", fee = 300 }, cookies = 20, arrival_gate = 58, exit_gate = 17,
        }, function(match)
          if flaw == "start" then error("at the start") end
          match:on("second", function() if flaw == "handler" then error("in a handler") end end)
          match:wait(5)
          match:reward(match.players[1], { zen = 5000 })
          if flaw == "prize" then error("after the prize") end
          if flaw == "loop" then while true do end end
        end)
        devias.command("trial", { args = { "word" } }, function(player, word) flaw = word player:join(game) end)
        devias.command("greedy", function(player) player:take_zen(1) player:join(game) end)"#;
    let tests = r#"
        local function enter(kit, command)
          local ann = kit:join("Ann", { zen = 300, items = "Rena" })
          ann:give_cookies(20)
          ann:say(command)
          return ann
        end
        local function has_all_back(ann)
          return ann.zen == 300 and ann:count("Rena") == 1 and ann.cookies == 20 and not ann.in_match
        end
        for _, flaw in ipairs { "start", "handler", "prize", "loop" } do
          test(flaw, function(kit)
            local ann = enter(kit, "/trial " .. flaw)
            kit:wait(6)
            ann:expect("The event cannot go on.")
            assert(has_all_back(ann) and #kit:errors() == 1)
          end)
        end
        test("a crash", function(kit)
          local ann = enter(kit, "/trial none")
          assert(ann.zen == 0 and ann:count("Rena") == 0 and ann.cookies == 0 and ann.in_match)
          kit:crash()
          kit:wait(2)
          assert(has_all_back(ann))
        end)
        test("a win spends them", function(kit)
          local ann = enter(kit, "/trial none")
          kit:wait(5)
          kit:crash()
          kit:wait(2)
          assert(ann.zen == 5000 and ann:count("Rena") == 0 and ann.cookies == 0)
        end)
        test("a price that would not come back is an error", function(kit)
          assert(has_all_back(enter(kit, "/greedy")) and kit:errors()[1]:find("put the price into the game's"))
        end)"#;
    assert_passes(&game(&[("test.lua", script)]), tests);
}

#[test]
fn a_reward_is_paid_in_any_order_and_one_who_leaves_spoils_nothing() {
    let script = r#"
        local text = devias.texts { en = { go = "Go, {name}!" } }
        local function game(id, play)
          local made = devias.game(id, { entry = { fee = 100 } }, function(match)
            match:wait(2)
            play(match, match.players)
          end)
          devias.command(id, function(player) player:join(made) end)
        end
        game("out", function(match, all) match:send_out(all[1]) match:reward(all[1], { zen = 777 }) end)
        game("relics", function(match, all) match:reward(all[1], { ancient_items = 2 }) end)
        game("twice", function(match, all) match:reward(all[1], { zen = 1 }) match:wait(1) match:reward(all[1], {}) end)
        game("stale", function(match, all)
          match:wait(10)
          for _, player in ipairs(all) do
            if player:has_zen(1) then player:take_zen(1) end
            match:reward(player, { zen = 500 })
            player.saved.played = (player.saved.played or 0) + 1
          end
        end)
        devias.command("ancients", function(player)
          local count = 0
          for _, item in ipairs(player:items()) do count = count + (item.ancient and 1 or 0) end
          player:tell(tostring(count))
        end)
        local kept
        devias.command("keep", function(player) kept = player end)
        devias.command("pay", function() if not kept.saved.paid then kept:give_zen(9) kept.saved.paid = true end end)
        devias.on_use("Rena", function(player) player:take("Rena", 2) player:give("Apple") end)
        devias.command("walk", function(player)
          local all, sum = {}, 0
          for number = 1, 2000 do all["key" .. number] = number end
          for key, number in next, all do sum, all[key] = sum + number, nil end
          player:tell(string.format("%s %d", text.go { name = player }, sum))
        end)"#;
    let tests = r#"
        test("before the exit", function(kit)
          local ann = kit:join("Ann", { zen = 100 })
          ann:say("/out") kit:wait(3)
          assert(ann.zen == 777, ann.zen)
        end)
        test("with ancient items", function(kit)
          local ann = kit:join("Ann", { zen = 100 })
          ann:say("/relics") kit:wait(90)
          assert(ann:say("/ancients") == "2")
        end)
        test("not twice in silence", function(kit)
          kit:join("Ann", { zen = 100 }):say("/twice") kit:wait(4)
          assert(kit:errors()[1]:find("only once"))
        end)
        test("to those who stay", function(kit)
          local ann, bob = kit:join("Ann", { zen = 101 }), kit:join("Bob", { zen = 101 })
          ann:say("/stale") bob:say("/stale") kit:wait(3) bob:disconnect() kit:wait(10)
          assert(ann.zen == 500, ann.zen)
        end)
        test("not by a mark that cannot be set", function(kit)
          local ann, bob = kit:join("Ann"), kit:join("Bob")
          bob:say("/keep") bob:disconnect() kit:wait(5) ann:say("/pay")
          assert(kit:errors()[1]:find("who has left"))
          bob:reconnect()
          assert(bob.zen == 0)
        end)
        test("a used item is not also taken", function(kit)
          local ann = kit:join("Ann", { items = "Rena x2" })
          ann:use("Rena")
          assert(ann:count("Rena") == 2 and kit:errors()[1]:find("taken by itself"))
        end)
        test("next goes through a large table, and a text can be a string", function(kit)
          assert(kit:join("Ann"):say("/walk") == "Go, Ann! 2001000")
        end)"#;
    assert_passes(&game(&[("test.lua", script)]), tests);
}
