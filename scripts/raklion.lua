-- Raklion: break the eggs in the hatchery, and Selupan falls from the ceiling. docs/raklion.md has the rules.
--
-- One match is one round: the eggs, the fight, and a rest. The round is saved as it goes, so that it outlasts a restart.
local text = devias.texts {
  en = {
    few_eggs = "Something stirs above the hatchery. Only a few eggs are left.",
    appears = "Selupan has come! The hatchery's gate shuts in {time}.",
    gate_shuts = "The hatchery's gate has shut. You have {time} to defeat Selupan.",
    gate_is_shut = "The hatchery's gate is shut.",
    won = "{name} has defeated Selupan!",
    lost = "Nobody is left to fight Selupan. He has gone back into the ice.",
    too_slow = "Time is up. Selupan has gone back into the ice.",
    leave_soon = "You leave the hatchery in {time}.",
    gate_opens = "The hatchery's gate is open again.",
    no_offlevel = "You cannot hunt offline in the hatchery.",
    status_eggs = "{count} {count|egg|eggs} left",
    status_coming = "Selupan is coming",
    status_open = "Selupan at {life}%, gate open",
    status_shut = "Selupan at {life}%, gate shut",
    status_rest = "the hatchery is shut",
  },
  pt = {
    few_eggs = "Algo se move acima do ninho. Restam poucos ovos.",
    appears = "Selupan chegou! O portão do ninho fecha em {time}.",
    gate_shuts = "O portão do ninho se fechou. Vocês têm {time} para derrotar Selupan.",
    gate_is_shut = "O portão do ninho está fechado.",
    won = "{name} derrotou Selupan!",
    lost = "Não restou ninguém para lutar com Selupan. Ele voltou para o gelo.",
    too_slow = "O tempo acabou. Selupan voltou para o gelo.",
    leave_soon = "Você sai do ninho em {time}.",
    gate_opens = "O portão do ninho está aberto de novo.",
    no_offlevel = "Não é possível caçar offline no ninho.",
    status_eggs = "{count|resta|restam} {count} {count|ovo|ovos}",
    status_coming = "Selupan está chegando",
    status_open = "Selupan com {life}%, portão aberto",
    status_shut = "Selupan com {life}%, portão fechado",
    status_rest = "o ninho está fechado",
  },
  es = {
    few_eggs = "Algo se mueve sobre el nido. Quedan pocos huevos.",
    appears = "¡Selupan ha llegado! La puerta del nido se cierra en {time}.",
    gate_shuts = "La puerta del nido se ha cerrado. Quedan {time} para derrotar a Selupan.",
    gate_is_shut = "La puerta del nido está cerrada.",
    won = "¡{name} ha derrotado a Selupan!",
    lost = "No queda nadie que luche contra Selupan. Ha vuelto al hielo.",
    too_slow = "Se acabó el tiempo. Selupan ha vuelto al hielo.",
    leave_soon = "Sales del nido en {time}.",
    gate_opens = "La puerta del nido está abierta de nuevo.",
    no_offlevel = "No puedes cazar sin conexión en el nido.",
    status_eggs = "{count|queda|quedan} {count} {count|huevo|huevos}",
    status_coming = "Selupan se acerca",
    status_open = "Selupan al {life}%, puerta abierta",
    status_shut = "Selupan al {life}%, puerta cerrada",
    status_rest = "el nido está cerrado",
  },
}

local ranking = devias.ranking("raklion", "Raklion")

--- An owner changes these in seed-data/mini-games/raklion.toml. The match reads each length of time as seconds.
local SETTINGS = {
  eggs = {
    first = { monster = "Spider Eggs 1", at = { "141,27", "146,34", "152,31", "152,30", "145,24", "144,24" } },
    second = { monster = "Spider Eggs 2", at = { "141,28", "146,33", "151,30", "147,29", "144,25" } },
    third = { monster = "Spider Eggs 3", at = { "142,28", "147,34", "146,29", "146,30" } },
  },
  few_eggs = 5,
  times = { pause = "5s", fall = "3s", gate_open = "5m", gate_shut = "30m", grace = "3m", exit = "1m", rest = "5m" },
  exit_at = "174,23-175,25",
  boss = { monster = "Selupan", at = "145,31", acts_every = "1500ms", reach = 10 },
  patterns = {
    pattern_1 = { life_percent = 100, added_damage = 0 },
    pattern_2 = { life_percent = 80, added_damage = 50 },
    pattern_3 = { life_percent = 60, added_damage = 100 },
    pattern_4 = { life_percent = 50, added_damage = 100 },
    pattern_5 = { life_percent = 40, added_damage = 150 },
    pattern_6 = { life_percent = 20, added_damage = 200 },
    pattern_7 = { life_percent = 10, added_damage = 200 },
  },
  actions = {
    poison = { from_pattern = 1, weight = 4, radius = 6, buff = "Poison" },
    ice_storm = { from_pattern = 1, weight = 4, radius = 6, buff = "Ice" },
    ice_strike = { from_pattern = 1, weight = 4, radius = 6 },
    teleport = { from_pattern = 1, weight = 1, radius = 6, within = "137,19-160,42" },
    freeze = { from_pattern = 2, weight = 2, lasts = "5s" },
    heal = { from_pattern = 4, weight = 2, life_percent = 5 },
    summon = {
      from_pattern = 5,
      weight = 2,
      monster = "Coolutin",
      life = 10000,
      damage = 800,
      at = { "144,25", "144,29", "144,32", "144,35", "144,38", "153,24", "153,28", "153,32", "153,35", "153,38" },
    },
    shield = { from_pattern = 7, weight = 2, lasts = "10s" },
  },
  reward = { points = 1, zen = 500000, experience = 0, items = {} },
  rewarded = { damage_percent = 1, within_tiles = 15 },
}

-- What the client calls things. It draws the gate, the quake and Selupan's rage by these numbers.
local ICE_FIELD = 57
local HATCHERY = 58
local ON_ARRIVAL = 0x11
local ON_CHANGE = 0x12
local State = {
  EGGS = 0, FEW_EGGS = 1, PAUSE = 2, COMING = 3, FALLING = 4, GATE_OPEN = 5,
  GATE_SHUTTING = 6, GATE_SHUT = 7, ALL_GONE = 8, REST = 9, OVER = 10, DETAIL = 11,
}
local FALL_ANIMATION = 37
-- The detail of a pattern is its number plus one. Pattern 0 is Selupan before he fights.
local DETAIL_DEAD = 9
local LAST_PATTERN = 7

--- What is saved of a round.
---@class SavedRound
---@field state integer
---@field broken table<integer, true> The numbers of the eggs that are broken.
---@field fighters table<integer, true> The ids of the characters who may be behind the shut gate.
---@field pattern integer
---@field life? integer Selupan's.
---@field seconds? number What is left of the open gate, of the shut gate or of the rest.

---@class Round: SavedRound
---@field match Match
---@field settings table<string, any>
---@field boss Monster It is nil until he has come.
---@field victor? Player
---@field summoned table<integer, Monster> By the numbers of their places.
---@field shield_left number In seconds.
---@field empty_for integer The seconds for which nobody has been in the hatchery.
local Round = {}
Round.__index = Round

---@param set table<integer, true>
---@return table<integer, true>
local function copy_set(set)
  local copy = {}
  for member in pairs(set) do
    copy[member] = true
  end
  return copy
end

--- Copies the saved values of a round. A table that was read from `saved` does not outlast a wait.
---@param from SavedRound
---@return SavedRound
local function copy_saved(from)
  return {
    state = from.state, pattern = from.pattern, life = from.life, seconds = from.seconds,
    broken = copy_set(from.broken), fighters = copy_set(from.fighters),
  }
end

--- Begins a round, or goes on with the one that a restart has cut short.
---@param match Match
---@return Round
function Round.begin(match)
  local fresh = { state = State.EGGS, broken = {}, fighters = {}, pattern = 0 }
  local round = copy_saved(match.resumed and devias.channel.saved.round or fresh) --[[@as Round]]
  round.match = match
  round.settings = match.settings
  round.summoned = {}
  round.shield_left = 0
  round.empty_for = 0
  return setmetatable(round, Round)
end

function Round:save()
  devias.channel.saved.round = copy_saved(self)
end

--- Returns the players on both maps. Those outside see the gate open and shut.
---@return Player[]
local function audience()
  local players = devias.players("Raklion")
  for _, player in ipairs(devias.players("Raklion Hatchery")) do
    players[#players + 1] = player
  end
  return players
end

---@param state integer
---@param detail? integer
local function show(state, detail)
  for _, player in ipairs(audience()) do
    player:send_packet { 0xD1, ON_CHANGE, state, detail or 0 }
  end
end

---@param words Text
local function announce(words)
  for _, player in ipairs(audience()) do
    player:announce(words)
  end
end

---@param state integer
function Round:enter(state)
  self.state = state
  show(state)
  self:save()
end

-- Selupan's actions

---@class Action
---@field name string Its key among the settings.
---@field animation integer
---@field perform fun(round: Round, figures: table, target: Player)
---@field is_possible? fun(round: Round): boolean

---@return integer
function Round:added_damage()
  return self.settings.patterns["pattern_" .. self.pattern].added_damage
end

---@param figures table
---@param target Player
function Round:strike_area(figures, target)
  self.boss:strike_area(target.x, target.y, figures.radius, { added_damage = self:added_damage(), buff = figures.buff })
end

--- Returns the numbers of the places whose Coolutin is dead, or has never come.
---@return integer[]
function Round:empty_places()
  local empty = {}
  for number in ipairs(self.settings.actions.summon.at) do
    if not (self.summoned[number] and self.summoned[number].alive) then
      empty[#empty + 1] = number
    end
  end
  return empty
end

---@param figures table
function Round:summon(figures)
  for _, number in ipairs(self:empty_places()) do
    local options = { at = figures.at[number], life = figures.life, damage = figures.damage, loot = false }
    self.summoned[number] = self.match:spawn(figures.monster, options)
  end
end

---@param figures table
function Round:heal(figures)
  self.boss:heal(self.boss.life * figures.life_percent // 100)
end

---@param figures table
---@param target Player
function Round:freeze(figures, target)
  self.boss:strike(target, { added_damage = self:added_damage(), stun = figures.lasts })
end

---@param figures table
function Round:teleport(figures)
  self.boss:jump(figures.within, figures.radius)
end

---@param figures table
function Round:shield(figures)
  self.shield_left = figures.lasts
  self.boss:set_immune(self.shield_left > 0)
end

---@type Action[]
local ACTIONS = {
  { name = "poison", animation = 34, perform = Round.strike_area },
  { name = "ice_storm", animation = 35, perform = Round.strike_area },
  { name = "ice_strike", animation = 36, perform = Round.strike_area },
  { name = "summon", animation = 38, perform = Round.summon, is_possible = function(it) return #it:empty_places() > 0 end },
  { name = "heal", animation = 39, perform = Round.heal },
  { name = "freeze", animation = 40, perform = Round.freeze },
  { name = "teleport", animation = 41, perform = Round.teleport },
  { name = "shield", animation = 42, perform = Round.shield, is_possible = function(it) return it.shield_left <= 0 end },
}

--- Draws one of the actions that the pattern allows, by their weights.
---@return Action?
function Round:draw_action()
  local drawn = nil
  local total = 0
  for _, action in ipairs(ACTIONS) do
    local figures = self.settings.actions[action.name]
    local is_allowed = figures.weight > 0 and self.pattern >= figures.from_pattern
    if is_allowed and (not action.is_possible or action.is_possible(self)) then
      total = total + figures.weight
      drawn = math.random(total) <= figures.weight and action or drawn
    end
  end
  return drawn
end

--- Moves on to the pattern for Selupan's life. Healing does not calm him again.
function Round:follow_life()
  local boss = self.boss
  local pattern = math.max(self.pattern, 1)
  for later = pattern + 1, LAST_PATTERN do
    if boss.life * 100 <= boss.max_life * self.settings.patterns["pattern_" .. later].life_percent then
      pattern = later
    end
  end
  if pattern ~= self.pattern then
    self.pattern = pattern
    show(State.DETAIL, pattern + 1)
    self:save()
  end
  local status = self.state == State.GATE_SHUT and text.status_shut or text.status_open
  self.match:set_status(status { life = math.ceil(boss.life * 100 / boss.max_life) })
end

--- Plays one of Selupan's turns. If nobody is in his reach, he goes after someone whom he sees.
---@param seconds number The time since his last turn.
function Round:take_turn(seconds)
  local boss = self.boss
  self:follow_life()
  if self.shield_left > 0 then
    self.shield_left = self.shield_left - seconds
    boss:set_immune(self.shield_left > 0)
  end
  local target = devias.pick(boss:players_near(self.settings.boss.reach))
  local action = target and self:draw_action()
  local seen = not target and devias.pick(boss:players_near(15))
  if action then
    boss:show_skill(action.animation, target)
    action.perform(self, self.settings.actions[action.name], target)
  elseif seen then
    boss:walk_to((boss.x + seen.x) // 2, (boss.y + seen.y) // 2)
  end
end

-- The course of a round

--- Lays the eggs that are not broken, and returns when all are.
function Round:guard_eggs()
  local clutches = self.settings.eggs
  ---@type table<integer, Monster>
  local eggs = {}
  local last = 0
  for _, clutch in ipairs { clutches.first, clutches.second, clutches.third } do
    for _, at in ipairs(clutch.at) do
      last = last + 1
      eggs[last] = not self.broken[last] and self.match:spawn(clutch.monster, { at = at, temper = "rooted" }) or nil
    end
  end
  while true do
    local count = 0
    for number, egg in pairs(eggs) do
      self.broken[number] = not egg.alive or nil
      count = count + (egg.alive and 1 or 0)
    end
    if count == 0 then
      return
    elseif count <= self.settings.few_eggs and self.state == State.EGGS then
      self:enter(State.FEW_EGGS)
      announce(text.few_eggs)
    end
    self:save()
    self.match:set_status(text.status_eggs { count = count })
    self.match:wait_for("kill", "arrive")
  end
end

function Round:spawn_boss()
  local boss = self.settings.boss
  self.boss = self.match:spawn(boss.monster, { at = boss.at, life_left = self.life, temper = "passive", boss = true })
end

--- Lets Selupan fall. A client lifts him to the ceiling only if he appears before the state GATE_OPEN.
function Round:let_boss_fall()
  local times = self.settings.times
  self.match:set_status(text.status_coming)
  self:enter(State.PAUSE)
  self.match:wait(times.pause)
  self:enter(State.COMING)
  local news = text.appears { time = devias.span(times.gate_open) }
  announce(news)
  devias.publish(news, "bosses")
  self:enter(State.FALLING)
  show(State.DETAIL, self.pattern + 1)
  self:spawn_boss()
  self.boss:set_immune(true)
  self.boss:show_skill(FALL_ANIMATION)
  self.match:wait(times.fall)
  self.boss:set_immune(false)
  self.seconds = times.gate_open
  self:enter(State.GATE_OPEN)
end

--- Notes a fighter while the gate is open. Later it puts a stranger out, such as one who logs in behind the gate.
---@param player Player
function Round:admit(player)
  if not self.fighters[player.id] and self.state < State.GATE_SHUT then
    self.fighters[player.id] = true
    self:save()
  elseif not self.fighters[player.id] and player.role == "player" then
    player:warp("Raklion", self.settings.exit_at)
  end
end

--- Keeps the list of fighters, and saves how far the round has come.
function Round:watch_hatchery()
  local match = self.match
  match:on("arrive", function(player) self:admit(player) end)
  match:on("leave", function(player, reason)
    if reason ~= "disconnected" then
      self.fighters[player.id] = nil
      self:save()
    end
  end)
  -- A warp fails for one who is stunned or trading, so it is tried again each second.
  match:on("second", function()
    -- Under a timetable, `match.time_left` is that of the whole event.
    self.seconds = math.max((self.seconds or 0) - 1, 0)
    self.empty_for = #match.players == 0 and self.empty_for + 1 or 0
    for _, player in ipairs(match.players) do
      self:admit(player)
    end
  end)
  match:every("5s", function()
    self.life = self.state < State.REST and self.boss.life or nil
    self:save()
  end)
end

--- Returns when Selupan is dead, when nobody is left behind the shut gate, or when time is up.
function Round:fight()
  local match = self.match
  local times = self.settings.times
  local turn = math.max(self.settings.boss.acts_every, 0.1)
  match:on("kill", function(player, monster)
    self.victor = monster == self.boss and player or self.victor
  end)
  match:every(turn, function()
    if self.boss.alive then
      self:take_turn(turn)
    end
  end)
  self:follow_life()
  if self.state < State.GATE_SHUT then
    local has_died = match:wait(math.min(self.seconds or 0, times.gate_open), function() return not self.boss.alive end)
    for _, player in ipairs(match.players) do
      self:admit(player)
    end
    if has_died then
      return
    end
    self.seconds = times.gate_shut
    self:enter(State.GATE_SHUTTING)
    announce(text.gate_shuts { time = devias.span(times.gate_shut) })
    self:enter(State.GATE_SHUT)
    self:follow_life()
  end
  -- Without a limit, one player who idles out of his sight would keep everyone else out for ever.
  match:wait(math.min(self.seconds or 0, times.gate_shut), function()
    -- The fighters of an empty hatchery are those who have lost their connection.
    local may_return = next(self.fighters) ~= nil and self.empty_for < times.grace
    return not self.boss.alive or #match.players == 0 and not may_return
  end)
end

--- Returns whether a player is near the dead Selupan, and in a party that has done its part.
---@param player Player
---@return boolean
function Round:has_fought(player)
  local needed = self.settings.rewarded
  local distance = math.max(math.abs(player.x - self.boss.x), math.abs(player.y - self.boss.y))
  return distance <= needed.within_tiles and self.boss:damage_share(player) * 100 >= needed.damage_percent
end

--- Pays the fighters if they have won, and takes Selupan and his Coolutins away.
function Round:end_fight()
  local times = self.settings.times
  if self.victor then
    local news = text.won { name = self.victor }
    show(State.DETAIL, DETAIL_DEAD)
    announce(news)
    devias.publish(news, "bosses")
    local reward = self.settings.reward --[[@as Reward]]
    reward.ranking = ranking
    for _, player in ipairs(self.match.players) do
      if self.fighters[player.id] and self:has_fought(player) then
        self.match:reward(player, reward)
      end
    end
    self.match:announce(text.leave_soon { time = devias.span(math.min(times.exit, times.rest)) })
  else
    self:enter(State.ALL_GONE)
    announce(#self.match.players == 0 and text.lost or text.too_slow)
    self.boss:remove()
  end
  for _, summoned in pairs(self.summoned) do
    summoned:remove()
  end
  self.seconds = times.rest
  self:enter(State.REST)
end

--- Keeps the hatchery shut for a while. The winners have the first part of that time to pick up the loot.
function Round:rest()
  local match = self.match
  local times = self.settings.times
  self.seconds = math.min(self.seconds or 0, times.rest)
  local is_cut_short = false
  match:set_status(text.status_rest)
  match:set_opens_in(self.seconds)
  match:on("start_again", function() is_cut_short = true end)
  match:on("second", function()
    if times.rest - self.seconds >= times.exit and next(self.fighters) then
      self.fighters = {}
      for _, player in ipairs(match.players) do
        player:warp("Raklion", self.settings.exit_at)
      end
    end
  end)
  match:wait(self.seconds, function() return is_cut_short end)
end

local function open_gate()
  show(State.OVER)
  show(State.EGGS)
  devias.channel.saved.round = nil
end

local raklion = devias.game("raklion", {
  name = "Raklion",
  world_event = true,
  map = "Raklion Hatchery",
  settings = SETTINGS,
  ranges = {
    few_eggs = { 0, 1000 }, reach = { 1, 15 }, radius = { 0, 15 }, life_percent = { 0, 100 }, weight = { 0, 1000 },
    added_damage = { 0, 1000000 }, from_pattern = { 1, LAST_PATTERN }, life = { 1, 2000000000 }, damage = { 0, 1000000 },
    damage_percent = { 0, 100 }, within_tiles = { 0, 255 },
    points = { 0, 1000000 }, zen = { 0, 2000000000 }, experience = { 0, 2000000000 },
  },
}, function(match)
  local round = Round.begin(match)
  match:on("called_off", open_gate)
  if round.state < State.PAUSE then
    round:guard_eggs()
  end
  if round.state < State.GATE_OPEN then
    round:let_boss_fall()
  elseif round.state < State.REST then
    round:spawn_boss()
  end
  round:watch_hatchery()
  if round.state < State.REST then
    round:fight()
    round:end_fight()
  end
  round:rest()
  open_gate()
  announce(text.gate_opens)
end)

-- The gate. These handlers read what is saved, since after a reload an older version of the script may still run the round.

---@return SavedRound?
local function present_round()
  return raklion.is_running and devias.channel.saved.round or nil
end

devias.on("arrive", function(player)
  local map = player.map_number
  if map ~= ICE_FIELD and map ~= HATCHERY then
    return
  end
  local round = present_round()
  local state = round and round.state or State.EGGS
  local is_fight = state >= State.GATE_OPEN and state <= State.GATE_SHUT
  if map == HATCHERY then
    -- Only these two states start and stop Selupan's music.
    player:send_packet { 0xD1, ON_ARRIVAL, is_fight and State.FALLING or State.OVER, 0 }
  end
  player:send_packet { 0xD1, ON_ARRIVAL, state, 0 }
  if round and is_fight then
    player:send_packet { 0xD1, ON_ARRIVAL, State.DETAIL, round.pattern + 1 }
  end
end)

-- A client only draws the gate as shut. It would still walk through it.
devias.veto("travel", function(player, _, map)
  local round = map == HATCHERY and player.map_number ~= HATCHERY and present_round()
  if round and round.state >= State.GATE_SHUT then
    return text.gate_is_shut
  end
end)

-- An offline hunter could not be put out, and would have every round to itself.
devias.veto("offlevel", function(player)
  if player.map_number == HATCHERY and raklion.is_running then
    return text.no_offlevel
  end
end)
