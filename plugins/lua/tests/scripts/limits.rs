//! A bad script costs only itself.

use devias_world::protocol::{ChatLine, ClientMessage, ServerMessage};

use crate::*;

const STEPS: &str = "the script took too many steps";
const STRING: &str = "a string would be longer than 32768 bytes";

/// The body of a command that would never end, or would fill the memory, and what stops it.
const RUNAWAYS: [(&str, &str); 30] = [
    ("while true do end", STEPS),
    ("local t = {} while true do t[#t + 1] = {} end", "the script holds over 16 MiB"),
    ("while true do pcall(function() while true do end end) end", STEPS),
    ("xpcall(function() while true do end end, function() while true do end end)", STEPS),
    (
        "local t = {} for i = 1, 5e5 do t[i] = i end for i = 1, 5e5 do t[i] = nil end while not next(t) do end",
        STEPS,
    ),
    (
        "local w, t = devias.span(1), {} for _ = 1, 7 do w = w .. w end while true do t[#t + 1] = w .. '' end",
        "the script holds over 16 MiB",
    ),
    ("error({})", "table"),
    ("local function f() return f() end f()", STEPS),
    ("local function f() return 1 + f() end f()", "calls are nested over 200 deep"),
    ("local function f() pcall(f) pcall(f) end f()", ""),
    (
        "local t = setmetatable({}, {}) getmetatable(t).__index = function(t, k) return t[k + 1] end print(t[1])",
        "",
    ),
    ("local function f(...) return f(1, ...) end f()", "over 1000 values"),
    ("local s = 'x' while true do s = s .. s end", STRING),
    ("pcall(string.rep, 'x', 1e10)", STRING),
    ("local s = 'x' while true do s = s:gsub('x', 'xx') end", ""),
    ("local s = 'x' while true do s = string.format('%s%s', s, s) end", STRING),
    ("local t = { 'x' } while true do t[1] = table.concat { t[1], t[1] } end", STRING),
    ("local a, b = ('x'):rep(30000), ('x'):rep(30000) while a == b and not (a < b) do end", STEPS),
    ("local s = ('x'):rep(16000) while true do local joined = s .. s end", STEPS),
    ("('a'):rep(30000):find('.-.-.-.-.-b')", STEPS),
    ("('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))", STEPS),
    ("for _ in ('('):rep(30000):gmatch('%b()') do end", STEPS),
    ("table.move({}, 1, 1e15, 1)", STEPS),
    ("table.insert(setmetatable({}, { __len = function() return 1 << 50 end }), 1, 1)", STEPS),
    ("table.unpack({}, 1, 500000)", "over 1000 values"),
    ("local t = devias.span(1) while true do t = t .. t end", "a text is longer than 4000 bytes"),
    ("while true do player:tell('spam') end", "over 100 things"),
    ("while true do devias.spawn('Spider', { near = player }) end", ""),
    ("local t = {} t.again = t player.saved.loop = t", "nested over 16 deep"),
    ("player.saved.all = {} for i = 1, 9 do player.saved.all[i] = ('x'):rep(9000) end", "may have 65536"),
];

#[test]
fn each_runaway_is_stopped_at_its_line_and_changes_nothing() {
    let command = |(number, (body, _))| {
        format!("devias.command('run{number}', function(player) player:give('Rena'); {body} end)\n")
    };
    let script: String = RUNAWAYS.into_iter().enumerate().map(command).collect();
    let (mut kit, _) = kit_with(&script);
    let bob = join_as_player(&mut kit, "Bob");
    let monsters = kit.monsters(bob).count();
    for (number, (body, message)) in RUNAWAYS.into_iter().enumerate() {
        assert_eq!(notices(&kit.say(bob, &format!("/run{number}"))).lines().count(), 1, "{body}");
        let trouble = troubles(&kit).pop().unwrap();
        assert!(trouble.starts_with(&format!("scripts/test.lua:{}: ", number + 1)), "{body}: {trouble}");
        assert!(trouble.contains(message) && !trouble.contains("0x"), "{body}: {trouble}");
        // The script earns its steps back.
        kit.wait_seconds(1);
    }
    assert_eq!((kit.count(bob, RENA), kit.monsters(bob).count(), kit.is_closed(bob)), (0, monsters, false));
}

#[test]
fn an_error_has_its_traceback_and_a_game_master_is_told_the_line() {
    let script = "local function inner(player)\n  return 'level ' .. player.levle\nend\n\
        devias.command('oops', function(player)\n  local words = inner(player)\n  player:tell(words)\nend)";
    let (mut kit, ann) = kit_with(script);
    let bob = join_as_player(&mut kit, "Bob");
    kit.expect(ann, "/oops", "scripts/test.lua:2: Player has no `levle`; did you mean \"level\"?");
    let told = kit.expect(bob, "/oops", "nothing was changed");
    assert!(!told.contains("test.lua"));
    let [trouble] = &kit.world().troubles()[..] else { panic!("one line has failed") };
    assert_eq!((trouble.line, trouble.count, trouble.traceback.len()), (2, 2, 2));
    assert!(
        trouble.traceback[0].contains("inner") && trouble.traceback[1].starts_with("scripts/test.lua:5:")
    );
}

#[test]
fn a_handler_that_keeps_running_away_is_switched_off_and_the_rest_goes_on() {
    let bad = "devias.on('kill', function() while true do end end)\n\
        devias.veto('travel', function() error('broken') end)\n\
        devias.command('alive', function(player) player:tell('yes') end)";
    let good = "devias.on('kill', function(player) player:give_zen(1) end)";
    let game = game(&[("bad.lua", bad), ("good.lua", good)]);
    let mut kit = Kit::new(game.clone());
    let ann = kit.join("Ann");
    assert_eq!(kit.kill(ann, 20, |_| true), 20);
    assert_eq!((zen(&kit, ann), kit.world().troubles()[0].count), (20, 3));
    assert!(troubles(&kit)[0].contains("this handler is off until the next reload"));
    kit.expect(ann, "/alive", "yes");

    for command in ["/setlevel 50", "/setmoney 5000", "/move Noria"] {
        kit.say(ann, command);
    }
    assert_eq!(kit.place(ann).0.0, 3, "a veto that fails refuses nothing");

    kit.reload(game);
    kit.kill(ann, 1, |_| true);
    assert_eq!(kit.world().troubles()[0].count, 1, "a reload gives it another chance");
}

#[test]
fn a_slow_script_has_only_its_share_and_a_player_who_drives_it_must_wait() {
    let script = "devias.command('slow', function(player) for _ = 1, 4e6 do end player:tell('done') end)";
    let (mut kit, ann) = kit_with(script);
    let done = (0..8).filter(|_| notices(&kit.say(ann, "/slow")) == "done").count();
    assert_eq!(done, 4);
    assert!(troubles(&kit)[0].contains("has used up its share"));

    kit.wait_seconds(2);
    kit.enforce_budgets(true);
    kit.expect(ann, "/slow", "done");
    kit.send(ann, ClientMessage::Chat(ChatLine::new("/slow")));
    assert!(kit.is_paused(ann));
}

#[test]
fn a_script_that_hoards_memory_is_stopped() {
    let script = "local hoard = {}\n\
        devias.command('hoard', function() while true do hoard[#hoard + 1] = ('x'):rep(2000) .. #hoard end end)\n\
        devias.command('alive', function(player) player:tell('yes') end)";
    let (mut kit, ann) = kit_with(script);
    for _ in 0..2 {
        kit.say(ann, "/hoard");
        kit.wait_seconds(1);
    }
    assert!(troubles(&kit)[0].contains("16 MiB of memory, and is off"), "{:?}", troubles(&kit));
    kit.expect(ann, "/alive", "switched off");
}

#[test]
fn hooks_that_cause_each_other_for_ever_end_without_a_panic() {
    let script = "devias.on('kill', function(player) devias.spawn('Spider', { near = player, loot = false }):kill(player) end)";
    let (mut kit, ann) = kit_with(script);
    kit.kill(ann, 1, |_| true);
    assert!(troubles(&kit)[0].contains("5000 living monsters") || troubles(&kit)[0].contains("its share"));
    assert!(!kit.is_closed(ann));
}

#[test]
fn a_stale_player_monster_or_match_is_harmless_and_loses_nothing() {
    let script = r#"
        local kept = {}
        local limit = devias.daily_limit("gift")
        local game = devias.game("brief", { name = "Brief" }, function(match) kept.match = match end)
        devias.command("keep", function(player)
          kept.player = player
          kept.monster = devias.spawn("Spider", { near = player })
          kept.monster:remove()
          player:join(game)
        end)
        devias.command("poke", function(asker)
          local player, monster, match = kept.player, kept.monster, kept.match
          assert(player.name == "Bob" and not player.online and not player.alive and player.level == nil)
          assert(#player.party == 0 and #player:items() == 0 and player:count("Rena") == 0 and not player:has("Rena"))
          player:tell("x") player:announce("x") player:fireworks() player:end_buff("Ice") player:boost {}
          assert(not (player:heal() or player:kill() or player:buff("Ice") or player:give_experience(1)))
          assert(not (player:warp("Noria") or player:move(1, 1) or player:join(game) or player:give_cookies(1)))
          assert(not pcall(player.take_zen, player, 1))
          player:give("Rena", 2)
          player:give_zen(70)
          assert(monster.name == "Spider" and not monster.alive and monster.x == nil and #monster:players_near(5) == 0)
          monster:say(asker, "x") monster:kill(asker) monster:heal() monster:walk_to(1, 1) monster:drop("Rena")
          assert(not match.running and #match.players == 0 and #match:monsters() == 0 and not match:reward(asker, {}))
          match:announce("x") match:start_waves() match:clear() match:send_out(asker) match:cancel() match:finish()
          assert(limit:is_reached(player) and not limit:is_reached(asker))
          assert(not devias.spawn("Spider", { near = player }).alive and not devias.spawn("Spider", { near = monster }).alive)
          asker:tell("poked")
        end)
        devias.command("same", function(player) player:tell(tostring(player == kept.player and kept.player.online)) end)"#;
    let (mut kit, ann) = kit_with(script);
    let bob = join_as_player(&mut kit, "Bob");
    kit.say(bob, "/keep");
    kit.disconnect(bob);
    kit.wait_seconds(2);
    let told = kit.say(ann, "/poke");
    assert_eq!(notices(&told), "poked");
    assert!(told.iter().all(|message| matches!(message, ServerMessage::Notice { .. })));

    let bob = kit.return_as(bob);
    assert_eq!((kit.count(bob, RENA), zen(&kit, bob)), (2, 70));
    kit.expect(bob, "/same", "true");
}
