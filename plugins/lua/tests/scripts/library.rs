//! The functions that the sandbox replaces give what Lua's own give. The truth is an ordinary Lua state.

use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::rand::seq::IndexedRandom;
use devias_world::rand::{RngExt, SeedableRng};

use crate::*;

/// Returns the results of a function as one string, or "error".
const SHOW: &str = r#"
local function show(action)
  local results = table.pack(pcall(action))
  if not results[1] then return "error" end
  local words = {}
  for place = 2, results.n do words[#words + 1] = math.type(results[place]) or type(results[place]) .. ":"
    words[#words + 1] = tostring(results[place]) end
  return table.concat(words, ",")
end
local function all(...)
  local found = {}
  for first, second in string.gmatch(...) do found[#found + 1] = tostring(first) .. "/" .. tostring(second) end
  return table.concat(found, ";")
end
"#;

/// Checks that each body of a function gives the same in a script as in Lua itself.
#[track_caller]
fn assert_as_in_lua(bodies: &[String]) {
    let lua = mlua::Lua::new();
    let mut tests = format!("{SHOW}\ntest('as in Lua', function()\n");
    for body in bodies {
        let expected: String =
            lua.load(format!("{SHOW} return show(function(...) {body} end)")).eval().unwrap();
        tests += &format!(
            "do local got = show(function(...) {body} end) \
             assert(got == {expected:?}, {body:?} .. ' gives ' .. got .. ', not ' .. {expected:?}) end\n"
        );
    }
    assert_passes(&game(&[]), &(tests + "end)"));
}

/// Makes a pattern that is well formed.
fn random_pattern(rng: &mut ChaCha8Rng, depth: u8) -> String {
    const SINGLES: [&str; 17] = [
        "a", "b", "1", " ", ".", "%a", "%d", "%s", "%W", "%(", "%.", "[ab]", "[^a]", "[a-c1]", "[%d ]",
        "[]]", "[a-]",
    ];
    let piece = |rng: &mut ChaCha8Rng| match rng.random_range(0..14) {
        0 | 1 if depth < 2 => format!("({})", random_pattern(rng, depth + 1)),
        2 => ["()", "%b()", "%f[%w]", "%f[%W]", "%baa"].choose(rng).unwrap().to_string(),
        _ => format!("{}{}", SINGLES.choose(rng).unwrap(), ["", "", "*", "+", "-", "?"].choose(rng).unwrap()),
    };
    (0..rng.random_range(0..4)).map(|_| piece(rng)).collect()
}

#[test]
fn random_patterns_match_as_in_lua() {
    let mut rng = ChaCha8Rng::seed_from_u64(18);
    let mut bodies = Vec::new();
    for _ in 0..2500 {
        let letters = ['a', 'a', 'b', 'c', '1', ' ', '(', ')', '.', ']', '-'];
        let subject: String =
            (0..rng.random_range(0..10)).map(|_| letters.choose(&mut rng).unwrap()).collect();
        let start = ["", "", "", "^", "(.)"].choose(&mut rng).unwrap();
        let end = ["", "", "$", if *start == "(.)" { "%1" } else { "" }].choose(&mut rng).copied().unwrap();
        let pattern = format!("{start}{}{end}", random_pattern(&mut rng, 0));
        let from = rng.random_range(-4..8);
        bodies.push(match rng.random_range(0..6) {
            0 => format!("return string.find({subject:?}, {pattern:?}, {from})"),
            1 => format!("return string.match({subject:?}, {pattern:?})"),
            2 => format!("return all({subject:?}, {pattern:?}, {from})"),
            3 => format!("return string.gsub({subject:?}, {pattern:?}, '<%0%%%1>')"),
            4 => format!("return string.gsub({subject:?}, {pattern:?}, function(a, b) return b end, {from})"),
            _ => format!("return string.gsub({subject:?}, {pattern:?}, {{ a = 'x', b = false, [1] = 2 }})"),
        });
    }
    assert_as_in_lua(&bodies);
}

#[test]
fn the_other_replaced_functions_and_guarded_code_work_as_in_lua() {
    let bodies = r##"
        return string.find("a.b", ".", 1, true), string.find("a)b", ")"), string.find("abc", "", 10)
        return string.find("abc", "[a")
        return string.find("abc", "%")
        return string.match("abc", "(a")
        return string.match("abc", "%1")
        return string.gsub("abc", "b", "%2")
        return string.gsub("abc", "b", "%")
        return string.gsub("abc", "b", function() return {} end)
        return string.gsub(12345, 3, 0)
        return ("ab"):rep(3, "-"), ("ab"):rep(0), ("ab"):rep(-1, "x"), (""):rep(2, "x")
        return ("hello"):byte(-2, -1), ("hello"):byte(), ("hello"):byte(10), ("hello"):byte(2, 100)
        return ("Hello"):upper(), ("Hello"):sub(2, -2), ("abc"):reverse(), string.char(65, 66)
        return string.format("%5.2f|%-4d|%s|%q|%%p|%x", 3.14159, 42, nil, "a b", 255)
        return string.format("%s", setmetatable({}, { __tostring = function() return "own" end }))
        return string.format("%d", 1.5)
        return tonumber("12"), tonumber("z", 36), tonumber("x"), tonumber(" 1.5 "), "10" + 1
        return utf8.len("añb"), utf8.char(241) == "ñ", utf8.offset("añb", 3), utf8.codepoint("añb", 1, -1)
        local t = { 1, 2, 3 } table.insert(t, 4) table.insert(t, 1, 0) table.insert(t, 6, 5) return table.concat(t, ",")
        local t = { 1 } table.insert(t, 3, 0)
        local t = { 1 } table.insert(t)
        local t = { 1, 2, 3, 4 } return table.remove(t), table.remove(t, 1), table.remove(t, 3), table.concat(t), #t
        return table.remove({}), table.remove({}, 0), table.remove({ 1 }, 2)
        return table.remove({ 1 }, 3)
        return table.concat({ 1, 2.5, "x" }, "-", 2), table.concat({}, "x"), table.concat({ 1, 2, 3 }, "", 2, 2)
        return table.concat({ {} })
        return table.unpack({ 1, 2, 3 }, 2), table.unpack({ 1 }, 0, 2)
        return table.concat(table.move({ 1, 2, 3 }, 1, 3, 2), ","), #table.move({ 1, 2 }, 1, 2, 1, {})
        local t = {} for i = 1, 101 do t[i] = i * 37 % 101 end table.sort(t) return table.concat(t, ",")
        local t = { "b", "c", "a" } table.sort(t, function(a, b) return a > b end) return table.concat(t)
        table.sort({ 1, "a" })
        return next({}), next({ 5 }), next({ 5 }, 1)
        local sum = 0 for k, v in pairs(setmetatable({}, { __pairs = function() return ipairs({ 4, 5 }) end })) do sum = sum + k * v end return sum
        local t = { a = 1, b = 2, c = 3 } for k in pairs(t) do t[k] = nil end return next(t)
        return select(2, pcall(error, "x", 0)), pcall(math.max, 1, 2)
        return xpcall(function(a) error(a + 1) end, function(e) return e * 2 end, 4)
        return type(select(2, pcall(error, {}))), xpcall(function() return 1, 2 end, error)
        local a = 1 return a .. 2, a + 1 .. 3, -a .. "x", #"ab" .. 1, 2 ^ 2 .. "", ~a .. "", 5 ~ ~a .. "" == nil
        local a = "x" return a .. "y" == "xy", a .. "a" < a .. "b", nil or a .. a, (a .. a):upper() .. ({ a .. 1 })[1]
        local t = { ["a" .. "b"] = "c" .. "d"; "e" .. "f" } return t["a" .. "b"] .. t[1] .. [[..]] .. [=[]]]=] --[[ .. ]] .. '\'..'
        local o = setmetatable({}, { __concat = function(a, b) return type(a) .. type(b) end }) return o .. "x", "x" .. o, "a" .. o .. "b"
        local function f(a, ...) (math.abs)(1) return select("#", ...) .. a end return f("x", nil, nil), 1 .. 2, 0x10 .. 1e2
        local s = "" repeat s = s .. "a" until s .. "" == "aaa" for _ in (s .. s):gmatch("a") do s = s.."b" end return s"##;
    assert_as_in_lua(&Vec::from_iter(bodies.lines().skip(1).map(|body| body.trim().to_owned())));
}

#[test]
fn nothing_depends_on_addresses_or_reaches_outside() {
    let tests = r#"test("order", function()
        local keys = {}
        for key in pairs { zebra = 1, apple = 1, [10] = 1, [2.5] = 1, [true] = 1, mango = 1, [-1] = 1, "first" } do
          keys[#keys + 1] = tostring(key)
        end
        assert(table.concat(keys, " ") == "-1 1 2.5 10 apple mango zebra true", table.concat(keys, " "))
        assert(next({ b = 1, a = 1, c = 1 }, "a") == "b")
        assert(not pcall(pairs, { [{}] = 1 }))
        assert(tostring({}) == "table" and string.format("%s", tostring) == "function")
        assert(not pcall(string.format, "%p", {}))

        local equal = {}
        for place = 1, 500 do equal[place] = { place = place, rank = place % 2 } end
        table.sort(equal, function(a, b) return a.rank < b.rank end)
        for place = 1, 250 do assert(equal[place].place == 2 * place) end

        for _, name in ipairs { "io", "os", "debug", "package", "require", "load", "loadfile", "dofile", "collectgarbage" } do
          assert(_G[name] == nil, name)
        end
        assert(string.dump == nil and math.randomseed == nil and not pcall(setmetatable, {}, { __gc = true }))
    end)"#;
    assert_passes(&game(&[]), tests);
}
