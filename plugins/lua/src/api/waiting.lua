-- The parts of the API that must be written in Lua, because a function of the server cannot wait or call a script back.

---@class ApiHost
---@field suspend fun(): any
---@field random fun(least: integer?, most: integer?): number
---@field print fun(line: string)
---@field begin_attempt fun(): integer?, integer?
---@field undo_attempt fun(call: integer?, mark: integer?)
---@field unknown_name fun(name: string)

---@type ApiHost, table<string, any>
local host, api = ...

---@type table<string, any>
local globals = _G
local protected_call = pcall
local concat = table.concat
local pack = table.pack
local tostring = tostring

--- Undoes what a protected call has done to the world, if it has failed.
---@param call integer?
---@param mark integer?
---@param has_worked boolean
---@return boolean, any
local function after_attempt(call, mark, has_worked, ...)
  if not has_worked then
    host.undo_attempt(call, mark)
  end
  return has_worked, ...
end

globals.pcall = function(...)
  local call, mark = host.begin_attempt()
  return after_attempt(call, mark, protected_call(...))
end

globals.print = function(...)
  local words = pack(...)
  for place = 1, words.n do
    words[place] = tostring(words[place])
  end
  host.print(concat(words, " ", 1, words.n))
end

globals.math.random = host.random

--- Returns a function that plans a wait and then waits. It returns what the server resumes it with.
---@param plan function
---@return function
local function waiting(plan)
  return function(...)
    plan(...)
    return host.suspend()
  end
end

--- Returns `Match:wait`. The server resumes it with true when the time is up, and with false after any other event.
---@param plan function
---@return function
local function waiting_until(plan)
  return function(match, time, is_done)
    plan(match, time, is_done)
    local is_time_up = false
    while not (is_done and is_done()) do
      if is_time_up then
        return false
      end
      is_time_up = host.suspend()
    end
    return true
  end
end

--- Returns `Match:wait_for_players`.
---@param plan function
---@return function
local function waiting_for_players(plan)
  return function(match, ...)
    plan(match, ...)
    host.suspend()
    match:close()
  end
end

api.wait = waiting(api.wait)
setmetatable(api, {
  __index = function(_, name)
    host.unknown_name(tostring(name))
  end,
})

-- What turns the plain form of a method into the one that scripts get.
return {
  ["Player.ask"] = waiting,
  ["Player.choose"] = waiting,
  ["Match.wait"] = waiting_until,
  ["Match.wait_for"] = waiting,
  ["Match.wait_for_players"] = waiting_for_players,
}
