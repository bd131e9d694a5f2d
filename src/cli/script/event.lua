-- An event to start from: players type /NAME, gather for a moment, and fight a boss for a prize.
-- After an edit, run `devias script test NAME`, and then type /reload in the game.
local text = devias.texts {
  en = {
    begins = "{boss} appears. You have {time}.",
    won = "{boss} has fallen!",
    lost = "{boss} has escaped.",
  },
}

local game = devias.game("NAME", {
  name = "TITLE",
  -- Without `starts`, the game is always open. This would open it twice a day:
  -- starts = { "18:00", "21:00" }, open_for = "5m",
  entry = { fee = 10000, min_level = 10, max_players = 10 },
  -- Each match has its own copy of the map of this gate, which is the first Devil Square.
  arrival_gate = 58,
  exit_gate = 17,
  bounds = { "118,78-151,115" },
  -- An admin can change these in seed-data/mini-games/NAME.toml, without touching the script.
  settings = { gather = "20s", fight = "5m", boss_monster = "Golden Goblin", prize_item = "Jewel of Bless" },
}, function(match)
  local settings = match.settings
  match:wait_for_players(settings.gather)

  local boss = match:spawn(settings.boss_monster, { loot = false, boss = true })
  match:announce(text.begins { boss = boss, time = devias.span(settings.fight) })
  local has_won = match:wait(settings.fight, function()
    return not boss.alive
  end)
  if not has_won then
    match:announce(text.lost { boss = boss })
    return
  end

  match:announce(text.won { boss = boss })
  for _, player in ipairs(match.players) do
    match:reward(player, { items = settings.prize_item })
  end
end)

devias.command("NAME", { help = "enters TITLE" }, function(player)
  player:join(game)
end)
