local ALMOST_CLOSED = { clock = "2027-01-04T22:02:50" }

---@param kit Kit
---@param name string
---@return Client
local function enter(kit, name)
  local player = kit:join(name, { zen = 10000 })
  player:say("/los")
  assert(player.in_match and player.zen == 0)
  return player
end

test("the last one standing wins, and the others have paid", ALMOST_CLOSED, function(kit)
  local ann = enter(kit, "Ann")
  local bob = enter(kit, "Bob")
  local cat = enter(kit, "Cat")
  kit:wait("10s")
  assert(ann:defeat(bob))
  cat:expect("Bob is out. 2 are left.")
  cat:disconnect()
  kit:wait("2s")
  ann:expect("Ann is the last one standing!")

  cat:reconnect()
  kit:crash()
  assert(ann:count("Jewel of Soul") == 1 and ann:points("last-one-standing") == 10)
  assert(ann.zen + bob.zen + cat.zen == 0)
end)

test("one who comes alone gets the fee back", ALMOST_CLOSED, function(kit)
  local ann = enter(kit, "Ann")
  kit:wait("11s")
  ann:expect("Too few have come.")
  assert(ann.zen == 10000 and not ann.in_match)
end)
