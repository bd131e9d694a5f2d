-- The scripted event that the simulator's bots play. src/simulate/scripted.rs knows its words and amounts.
local vigil = devias.game("vigil", { entry = { ticket = "Rena", shared = false } }, function(match)
  match:wait("3s")
  for _, player in ipairs(match.players) do
    match:reward(player, {})
    player:give_zen(777)
    player:give_cookies(3, "The vigil")
    player:tell("The vigil is over.")
  end
end)

devias.command("vigil", function(player)
  player:join(vigil)
end)

devias.command("barter", function(player)
  player:take("Rena")
  player:give("Jewel of Chaos")
  -- Half of the exchange is made by now, and must be undone.
  if devias.chance("30%") then
    devias.refuse("No deal.")
  end
  player:take_zen(500)
  player:tell("It is a deal.")
end)

-- The bots keep more kinds of goods than a plain bag holds, and a census cannot count what waits for room.
devias.on("enter", function(player)
  if player.bag_extensions < 4 then
    player:set_bag_extensions(4)
  end
end)

-- The answer to this waits for the next checkpoint.
devias.command("save", function(player)
  player.saved.saves = (player.saved.saves or 0) + 1
  player:tell("Saved.")
end)
