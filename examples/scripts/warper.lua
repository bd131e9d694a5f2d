-- A warper in Lorencia, who takes players to other maps for Zen.
local text = devias.texts {
  en = {
    where = "Where to?",
    offer = "{place} for {zen} Zen",
    too_low = "{place} is too dangerous below level {level}.",
  },
  pt = {
    where = "Para onde?",
    offer = "{place} por {zen} Zen",
    too_low = "{place} é perigoso demais abaixo do nível {level}.",
  },
  es = {
    where = "¿A dónde?",
    offer = "{place} por {zen} Zen",
    too_low = "{place} es demasiado peligroso por debajo del nivel {level}.",
  },
}

---@class Destination
---@field place string A map, or an entry of the move list.
---@field zen integer
---@field level integer

---@type Destination[]
local destinations = {
  { place = "Noria", zen = 1000, level = 1 },
  { place = "Devias", zen = 2000, level = 15 },
  { place = "Dungeon", zen = 3000, level = 30 },
  { place = "LostTower", zen = 8000, level = 80 },
}

devias.npc({ npc = "Leo The Helper", map = "Lorencia", at = "135,128", facing = 3 }, function(player)
  local offers = {}
  for number, destination in ipairs(destinations) do
    offers[number] = text.offer(destination)
  end
  local destination = destinations[player:choose(text.where, offers)]

  if player.level < destination.level then
    devias.refuse(text.too_low(destination))
  end
  -- If the warp is refused, the Zen stays with the player.
  player:take_zen(destination.zen)
  player:warp(destination.place)
end)
