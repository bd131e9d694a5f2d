-- Last One Standing: everyone pays a fee and fights everyone, and whoever is left wins.
local text = devias.texts {
  en = {
    too_few = "Too few have come. Your fee comes back.",
    fight = "Fight! {count} {count|player is|players are} standing.",
    out = "{name} is out. {count} {count|is|are} left.",
    draw = "Time is up, and nobody has won. Those who are left get their fee back.",
    won = "{name} is the last one standing!",
  },
}
local ranking = devias.ranking("last-one-standing", "Last One Standing")

local arena = devias.game("last-one-standing", {
  name = "Last One Standing",
  starts = { "22:00" },
  open_for = "3m",
  reminders = { "10m", "1m" },
  -- One who loses its connection is out at once, so that nobody wins by hiding.
  entry = { fee = 10000, min_level = 30, max_players = 30, grace = "0s" },
  host = { npc = "Arena Guard", map = "Lorencia", at = "144,124", facing = 3 },
  arrival_gate = 58,
  exit_gate = 17,
  bounds = { "118,78-151,115" },
  settings = { least_players = 2, fight = "10m", prize_items = { "Jewel of Soul" }, points = 10 },
}, function(match)
  match:allow_fights("nobody")
  match:wait_for_players()
  if #match.players < match.settings.least_players then
    match:announce(text.too_few)
    return match:cancel()
  end

  match:on("leave", function(player)
    match:announce(text.out { name = player, count = #match.players })
  end)
  match:allow_fights("everyone")
  match:announce(text.fight { count = #match.players })
  match:set_status(text.fight { count = #match.players })
  local is_decided = match:wait(match.settings.fight, function()
    return #match.players <= 1
  end)

  local winner = match.players[1]
  if not is_decided then
    match:announce(text.draw)
    match:cancel()
  elseif winner then
    match:reward(winner, { items = match.settings.prize_items, points = match.settings.points, ranking = ranking })
    devias.announce(text.won { name = winner })
  end
end)

devias.command("los", { help = "enters Last One Standing" }, function(player)
  player:join(arena)
end)
