-- Goblin Rush: twice a day, a Rena buys three minutes in a square full of goblins.
local text = devias.texts {
  en = {
    go = "Here they come!",
    over = "Time! You killed {kills}.",
    best = "Your best is {kills} goblins.",
    next = "The next rush opens in {time}.",
    open = "The rush is open. Bring a Rena to the Fireworks Girl in Lorencia.",
  },
}
local ranking = devias.ranking("goblin-rush", "Goblin Rush")

devias.drop { chance = "2%", items = { "Rena" }, monsters = { "Goblin", "Elite Goblin" }, maps = { "Noria" } }

local rush = devias.game("goblin-rush", {
  name = "Goblin Rush",
  starts = { "18:00", "21:00" },
  open_for = "5m",
  reminders = { "10m" },
  entry = { ticket = "Rena", min_level = 5, max_players = 20 },
  host = { npc = "Fireworks Girl", map = "Lorencia", at = "140,124", facing = 3 },
  arrival_gate = 58,
  exit_gate = 17,
  bounds = { "118,78-151,115" },
  waves = {
    { monsters = { "Goblin" }, count = 30 },
    { monsters = { "Elite Goblin" }, count = 10, from = "1m" },
  },
  settings = { fight = "3m", zen_per_kill = 500 },
}, function(match)
  ---@type table<Player, integer>
  local kills = {}
  match:on("kill", function(player)
    kills[player] = (kills[player] or 0) + 1
  end)

  match:wait_for_players()
  match:start_waves()
  match:announce(text.go)
  match:wait(match.settings.fight)

  for _, player in ipairs(match.players) do
    local count = kills[player] or 0
    match:reward(player, { zen = count * match.settings.zen_per_kill, points = count, ranking = ranking })
    player.account.saved.best = math.max(player.account.saved.best or 0, count)
    player:tell(text.over { kills = count })
  end
end)

devias.panel("rush", { title = "Goblin Rush", help = "shows your best rush, and the next" }, function(page, account)
  page:line(text.best { kills = account.saved.best or 0 })
  if rush.is_open then
    page:line(text.open)
  elseif rush.opens_in then
    page:line(text.next { time = devias.span(rush.opens_in) })
  end
end)
