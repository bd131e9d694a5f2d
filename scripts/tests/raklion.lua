-- These tests expect the built-in settings.
local GATE = 290
local FULL_LIFE = 500000

--- Takes the states that a player has been sent, as in "2 3 4 11/1 5". A detail stands after its state.
---@param player Client
---@return string
local function states(player)
  local seen = {}
  for _, packet in ipairs(player:packets(0xD1)) do
    assert(#packet == 4 and (packet[2] == 0x11 or packet[2] == 0x12))
    seen[#seen + 1] = packet[3] == 11 and "11/" .. packet[4] or tostring(packet[3])
  end
  return table.concat(seen, " ")
end

---@param player Client
---@param expected string
local function expect_states(player, expected)
  local seen = states(player)
  assert(seen == expected, player.name .. " was sent " .. seen)
end

--- Takes the animations that a player has been shown, and counts each.
---@param player Client
---@return table<integer, integer>
local function animations(player)
  local counts = {}
  for _, packet in ipairs(player:packets(0x69)) do
    counts[packet[3]] = (counts[packet[3]] or 0) + 1
  end
  return counts
end

---@param kit Kit
---@param name string
---@param role? "player"|"gm"
---@return Client
local function enter(kit, name, role)
  local player = kit:join(name, { level = 400, role = role })
  kit:wait(1)
  player:enter_gate(GATE)
  assert(player.map == "Raklion Hatchery")
  return player
end

--- Breaks the eggs, and waits until Selupan fights.
---@param kit Kit
---@param player Client
local function call_selupan(kit, player)
  assert(player:kill(15) == 15)
  player:go("Raklion Hatchery", 147, 31)
  kit:wait(8)
end

--- Waits until the gate shuts, with the player too far from Selupan to be struck.
---@param kit Kit
---@param player Client
local function wait_for_gate(kit, player)
  player:go("Raklion Hatchery", 166, 26)
  kit:wait("5m")
  player:expect("gate has shut")
end

--- Walks up to Selupan, and kills him.
---@param player Client
local function slay(player)
  local selupan = player:monsters("Selupan")[1]
  player:go("Raklion Hatchery", selupan.x, selupan.y)
  assert(player:kill(1, "Selupan") == 1)
end

test("a round goes through its states on both maps, and pays those inside", function(kit)
  local ann = enter(kit, "Ann")
  local bob = kit:join("Bob", { level = 400 })
  bob:go("Raklion")
  states(ann)
  expect_states(bob, "0")
  assert(#ann:monsters() == 15 and #ann:monsters("Spider Eggs 1") == 6)
  ann:kill(9)
  expect_states(ann, "")
  ann:kill(5)
  expect_states(ann, "1")
  ann:kill(1)
  kit:wait(4)
  assert(#ann:monsters() == 0)
  kit:wait(1)
  assert(not ann:monsters("Selupan")[1].can_be_hurt, "he is still falling")
  kit:wait(3)
  expect_states(ann, "2 3 4 11/1 5 11/2")
  bob:expect("Selupan has come! The hatchery's gate shuts in 5 min.")
  wait_for_gate(kit, ann)
  assert(states(ann):find(" 6 7$"))
  slay(ann)
  bob:expect("Ann has defeated Selupan!")
  assert(states(ann):find(" 11/9 9$"))
  assert(ann:points("raklion") == 1 and ann.zen == 500000 and bob:points("raklion") == 0)
  kit:wait(58)
  assert(ann.map == "Raklion Hatchery")
  kit:wait(3)
  assert(ann.map == "Raklion")
  assert(ann:enter_gate(GATE):find("gate is shut") and ann.map == "Raklion")
  kit:wait("4m")
  expect_states(bob, "1 2 3 4 11/1 5 11/2 6 7 11/9 9 10 0")
  ann:enter_gate(GATE)
  assert(#ann:monsters() == 15)
end)

test("the gate is open for five minutes, and a latecomer is told the state", function(kit)
  local ann = enter(kit, "Ann")
  call_selupan(kit, ann)
  local bob = enter(kit, "Bob")
  assert(states(bob):find("4 5 11/2$"))
  bob:enter_gate(292)
  wait_for_gate(kit, ann)
  assert(bob:enter_gate(GATE):find("gate is shut") and bob.map == "Raklion")
  slay(ann)
  assert(ann:points("raklion") == 1 and bob:points("raklion") == 0)
end)

test("one who logs in behind the shut gate is put out, but a fighter may come back", function(kit)
  local ann = enter(kit, "Ann")
  local bob = enter(kit, "Bob")
  bob:disconnect()
  call_selupan(kit, ann)
  wait_for_gate(kit, ann)
  bob:reconnect()
  assert(bob.map == "Raklion")
  ann:disconnect()
  kit:wait("170s")
  ann:reconnect()
  kit:wait("30s")
  assert(ann.map == "Raklion Hatchery" and #ann:monsters("Selupan") == 1)
  bob:received()
  ann:disconnect()
  kit:wait("182s")
  bob:expect("Nobody is left")
end)

test("the round is lost when the last fighter dies behind the shut gate", function(kit)
  local ann = enter(kit, "Ann")
  call_selupan(kit, ann)
  wait_for_gate(kit, ann)
  ann:die()
  kit:wait(10)
  assert(states(ann):find("8 9$"))
  ann:expect("Nobody is left")
  assert(ann.map == "Raklion" and ann:points("raklion") == 0)
  kit:wait("5m")
  ann:enter_gate(GATE)
  assert(#ann:monsters() == 15)
end)

test("one who idles behind the shut gate is put out after 30 minutes, also across a crash", function(kit)
  local ann = enter(kit, "Ann")
  call_selupan(kit, ann)
  wait_for_gate(kit, ann)
  kit:wait("20m")
  kit:crash()
  kit:wait("9m")
  assert(#ann:monsters("Selupan") == 1)
  kit:wait("130s")
  ann:expect("Time is up")
  kit:wait("1m")
  assert(ann.map == "Raklion" and ann:points("raklion") == 0)
  kit:wait("4m")
  ann:enter_gate(GATE)
  assert(#ann:monsters() == 15)
end)

test("each pattern begins at its share of life, and stays when he heals", function(kit)
  local ann = enter(kit, "Ann")
  call_selupan(kit, ann)
  ann:go("Raklion Hatchery", 166, 26)
  states(ann)
  for pattern, percent in ipairs { 80, 60, 50, 40, 20, 10 } do
    ann:wound("Selupan", FULL_LIFE * percent // 100 + 1)
    kit:wait(2)
    expect_states(ann, "")
    ann:wound("Selupan", FULL_LIFE * percent // 100)
    kit:wait(2)
    expect_states(ann, "11/" .. pattern + 2)
  end
  ann:go("Raklion Hatchery", 147, 31)
  for _ = 1, 40 do
    kit:wait(1.5)
    ann:kill(10, "Coolutin")
  end
  assert(ann:monsters("Selupan")[1].life > FULL_LIFE // 10 and not states(ann):find("11/[2-7]"))
end)

test("he falls once, begins with four actions, and ends with all eight", function(kit)
  local ann = enter(kit, "Ann", "gm")
  ann:go("Raklion Hatchery", 147, 31)
  ann:say("/set agi 60000")
  call_selupan(kit, ann)
  local was_immune = false
  local most_coolutins = 0
  ---@param turns integer
  local function play(turns)
    for _ = 1, turns do
      kit:wait(1.5)
      local selupan = ann:monsters("Selupan")[1]
      assert(selupan.x >= 137 and selupan.x <= 160 and selupan.y >= 19 and selupan.y <= 42)
      was_immune = was_immune or not selupan.can_be_hurt
      most_coolutins = math.max(most_coolutins, #ann:monsters("Coolutin"))
    end
  end
  play(90)
  local first = animations(ann)
  assert(first[37] == 1 and first[34] and first[35] and first[36] and first[41])
  assert(not (first[38] or first[39] or first[40] or first[42] or was_immune))
  ann:wound("Selupan", 1000)
  play(90)
  local last = animations(ann)
  assert(last[38] == 1 and last[39] and last[40] and last[42] and not last[37])
  assert(was_immune and most_coolutins == 10)
  while ann:kill(1, "Selupan") == 0 do
    kit:wait(1)
  end
  assert(#ann:monsters() == 0, "the Coolutins leave with him")
end)

test("a crash keeps the broken eggs, his life, the shut gate and the rest, and pays once", function(kit)
  local ann = enter(kit, "Ann")
  ann:kill(4)
  kit:wait("70s")
  kit:crash()
  assert(#ann:monsters() == 11)
  ann:kill(11)
  kit:wait(8)
  wait_for_gate(kit, ann)
  ann:wound("Selupan", 110000)
  kit:wait("70s")
  kit:crash()
  assert(ann.map == "Raklion Hatchery" and ann:monsters("Selupan")[1].life == 110000)
  assert(states(ann):find("4 7 11/6$"))
  local bob = kit:join("Bob", { level = 400 })
  assert(bob:enter_gate(GATE):find("gate is shut"))
  slay(ann)
  kit:crash()
  kit:wait("2m")
  kit:restart()
  assert(ann.map == "Raklion" and ann:points("raklion") == 1 and ann.zen == 500000)
  kit:wait("170s")
  assert(bob:enter_gate(GATE):find("gate is shut"))
  kit:wait("20s")
  bob:enter_gate(GATE)
  assert(#bob:monsters() == 15)
end)

test("a game master can stop a round, and cut the rest short", function(kit)
  local ann = enter(kit, "Ann", "gm")
  assert(ann:say("/events"):find("15 eggs left"))
  call_selupan(kit, ann)
  wait_for_gate(kit, ann)
  assert(ann:say("/events"):find("Selupan at 100%, gate shut", 1, true))
  states(ann)
  ann:say("/event stop Raklion")
  expect_states(ann, "10 0")
  kit:wait(2)
  call_selupan(kit, ann)
  ann:kill(1, "Selupan")
  kit:wait(10)
  ann:say("/event start Raklion")
  kit:wait(2)
  assert(#ann:monsters() == 15)
end)

test("nobody hunts offline in the hatchery, and it speaks Portuguese and Spanish", function(kit)
  local ann = enter(kit, "Ann")
  local bia = kit:join("Bia", { language = "pt" })
  local eva = kit:join("Eva", { language = "es" })
  bia:go("Raklion")
  eva:go("Raklion")
  ann:say("/offlevel")
  assert(ann.online)
  call_selupan(kit, ann)
  bia:expect("Selupan chegou!")
  eva:expect("¡Selupan ha llegado!")
end)
