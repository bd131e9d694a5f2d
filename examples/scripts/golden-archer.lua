-- The Golden Archer in Lorencia collects Rena, and gives prizes for them. Goblin Rush's script makes Rena drop.
local text = devias.texts {
  en = {
    greeting = "You carry {count} Rena. What would you like?",
    offer = "{item} for {rena}",
    nothing = "Nothing",
    thanks = "Thank you! You have brought me {total} in all.",
    title = "The Golden Archer",
    help = "shows what the Golden Archer gives for Rena",
    own = "You have brought",
    all = "All have brought",
    prizes = "Prizes",
    prize = "Prize",
  },
}

---@class RenaOffer
---@field rena integer
---@field item string

---@type RenaOffer[]
local offers = {
  { rena = 1, item = "Box of Luck" },
  { rena = 10, item = "Jewel of Chaos" },
  { rena = 25, item = "Jewel of Bless" },
}

devias.npc("Golden Archer", function(player, archer)
  local choices = {}
  for number, offer in ipairs(offers) do
    choices[number] = text.offer(offer)
  end
  table.insert(choices, text.nothing)
  local offer = offers[player:choose(text.greeting { count = player:count("Rena") }, choices)]
  if not offer then
    return
  end

  -- All of this happens, or none of it: too few Rena or a full bag leave everything as it was.
  player:take("Rena", offer.rena)
  player:give(offer.item)
  local saved = player.account.saved
  saved.rena = (saved.rena or 0) + offer.rena
  devias.server.add("rena", offer.rena)
  archer:say(player, text.thanks { total = saved.rena })
end)

devias.panel("archer", { title = text.title, help = text.help }, function(page, account)
  page:figure(text.own, account.saved.rena or 0)
  page:figure(text.all, devias.server.saved.rena or 0)
  local rows = {}
  for number, offer in ipairs(offers) do
    rows[number] = { offer.rena, offer.item }
  end
  page:table(text.prizes, { "Rena", text.prize }, rows)
end)
