-- Lua's standard library as scripts get it. What reaches outside the script is removed. What can do much work in one
-- call is counted, and what depends on addresses or on the clock is made the same in every run.

---@class SandboxHost
---@field charge fun(steps: number)
---@field charge_bytes fun(bytes: number)
---@field charge_values fun(count: number)
---@field check_not_overrun fun()
---@field message_of fun(problem: any): any
---@field sorted_keys fun(subject: table): any[]
---@field key_after fun(subject: table, key: any): any
---@field search fun(subject: string, pattern: string, skip: integer, mode: string, last_end: integer?): ...
local host = ...

-- A script may change its globals, so this file keeps what it needs.
local error = error
local rawget = rawget
local select = select
local type = type
local to_integer = math.tointeger

--- Makes a copy of a library, so that the replacements can call the originals.
---@param library table
---@return table
local function copy_of(library)
  local copy = {}
  for name, value in pairs(library) do
    copy[name] = value
  end
  return copy
end

local native = copy_of(_G)
local native_string = copy_of(string)
local native_table = copy_of(table)
local native_utf8 = copy_of(utf8)

---@type table<string, any>
local globals = _G
for _, name in ipairs { "collectgarbage", "coroutine", "dofile", "load", "loadfile", "warn" } do
  globals[name] = nil
end
for _, name in ipairs { "dump", "pack", "packsize", "unpack" } do
  globals.string[name] = nil
end
globals.math.randomseed = nil

--- Counts a string that has been made or will be read. The instructions themselves pay for a short one.
---@generic T
---@param value T
---@return T
local function counted(value)
  if type(value) == "string" and #value > 100 then
    host.charge_bytes(#value)
  end
  return value
end

--- Returns an argument as a string, as the string library would take it.
---@param value any
---@param name string
---@return string
local function string_argument(value, name)
  if type(value) == "number" then
    return native.tostring(value)
  elseif type(value) ~= "string" then
    error("'" .. name .. "' needs a string, not " .. type(value), 0)
  end
  return value
end

--- Returns an argument as an integer.
---@param value any
---@param name string
---@return integer
local function integer_argument(value, name)
  return to_integer(value) or error("'" .. name .. "' needs a whole number, not " .. type(value), 0)
end

---------------------------------------------------------------------------------------------------- The basic functions

globals.tostring = function(value)
  local text = native.tostring(value)
  local kind = type(value)
  if kind == "table" or kind == "function" or kind == "userdata" then
    local address = native_string.format(": %p", value)
    if native_string.sub(text, -#address) == address then
      return native_string.sub(text, 1, -#address - 1)
    end
  end
  return text
end
local tostring = globals.tostring

globals.tonumber = function(value, ...)
  return native.tonumber(counted(value), ...)
end

globals.setmetatable = function(subject, metatable)
  if type(metatable) == "table" then
    -- Lua would run these where nothing can stop them, or let them show when garbage is collected.
    if rawget(metatable, "__gc") ~= nil or rawget(metatable, "__close") or rawget(metatable, "__mode") then
      error("scripts cannot use __gc, __close or __mode", 0)
    end
  end
  return native.setmetatable(subject, metatable)
end

--- The table that `next` is going through, so that each of its steps need not search all keys.
---@type { subject: table, keys: any[], place: integer }?
local walk = nil

---@param subject table
---@param last any
---@return any
local function key_after(subject, last)
  if walk and last ~= nil and native.rawequal(walk.subject, subject) and walk.keys[walk.place] == last then
    repeat
      walk.place = walk.place + 1
    until walk.keys[walk.place] == nil or rawget(subject, walk.keys[walk.place]) ~= nil
    return walk.keys[walk.place]
  end
  walk = nil
  local key = host.key_after(subject, last)
  if key ~= nil and last ~= nil then
    local keys = host.sorted_keys(subject)
    local place = 1
    while not native.rawequal(keys[place], key) do
      place = place + 1
    end
    walk = { subject = subject, keys = keys, place = place }
  end
  return key
end

globals.next = function(subject, last)
  local key = key_after(subject, last)
  if key == nil then
    return nil
  end
  return key, rawget(subject, key)
end

globals.pairs = function(subject)
  if type(subject) ~= "table" and type(subject) ~= "userdata" then
    error("'pairs' needs a table, not " .. type(subject), 0)
  end
  local step, state, first = native.pairs(subject)
  if step ~= native.next then
    return step, state, first
  elseif type(subject) == "userdata" then
    error("'pairs' needs a table, not " .. tostring(subject), 0)
  end
  local keys = host.sorted_keys(subject)
  local place = 0
  return function()
    -- A key that has been removed meanwhile is passed over.
    repeat
      place = place + 1
    until keys[place] == nil or rawget(subject, keys[place]) ~= nil
    return keys[place], rawget(subject, keys[place])
  end
end

--- Passes on what a protected call has returned, unless it has broken a limit.
---@param has_worked boolean
---@return boolean, any
local function after_protected_call(has_worked, ...)
  if has_worked then
    return true, ...
  end
  host.check_not_overrun()
  return false, host.message_of((...))
end

globals.pcall = function(...)
  return after_protected_call(native.pcall(...))
end

globals.xpcall = function(action, handler, ...)
  -- Lua's own xpcall would run the handler of a broken limit with the count switched off.
  local results = native_table.pack(globals.pcall(action, ...))
  if results[1] then
    return native_table.unpack(results, 1, results.n)
  end
  return false, (handler(results[2]))
end

---------------------------------------------------------------------------------------------------------------- Strings

for _, name in ipairs { "char", "lower", "reverse", "sub", "upper" } do
  globals.string[name] = function(...)
    return counted(native_string[name](...))
  end
end

globals.string.byte = function(subject, first, last)
  if last then
    host.charge_values(#native_string.sub(subject, first or 1, last))
  end
  return native_string.byte(subject, first, last)
end

globals.string.rep = function(part, count, separator)
  local length = #string_argument(part, "rep") + #string_argument(separator or "", "rep")
  if length == 0 or integer_argument(count, "rep") <= 0 then
    return ""
  end
  host.charge_bytes((count + 0.0) * length - #string_argument(separator or "", "rep"))
  return native_string.rep(part, count, separator)
end

globals.string.format = function(template, ...)
  local conversions = native_string.gsub(counted(string_argument(template, "format")), "%%%%", "")
  if native_string.find(conversions, "%%[%-%d]*p") then
    error("scripts cannot use %p", 0)
  end
  local values = native_table.pack(...)
  for place = 1, values.n do
    local kind = type(values[place])
    if kind == "table" or kind == "function" or kind == "userdata" then
      values[place] = tostring(values[place])
    end
    counted(values[place])
  end
  -- Writing a number costs as much as many instructions.
  host.charge(20 * values.n)
  return counted(native_string.format(template, native_table.unpack(values, 1, values.n)))
end

--- Returns how many bytes lie before the position at which a search is to begin.
---@param subject string
---@param position any
---@param name string
---@return integer
local function bytes_before(subject, position, name)
  position = integer_argument(position or 1, name)
  if position < 0 then
    return position < -#subject and 0 or #subject + position
  end
  return position > 0 and position - 1 or 0
end

--- Turns what `search` has returned into the captures of a match. Without any, the whole match is one.
---@param subject string
---@param first integer?
---@param last integer?
---@return any ...
local function captures_of(subject, first, last, ...)
  if not first then
    return nil
  elseif select("#", ...) > 0 then
    return ...
  end
  return counted(native_string.sub(subject, first, last))
end

---@return any ...
local function nil_unless_found(first, ...)
  return first, ...
end

globals.string.find = function(subject, pattern, position, is_plain)
  subject = string_argument(subject, "find")
  pattern = string_argument(pattern, "find")
  -- Lua takes a pattern without special characters as plain, even if it has a lone ")".
  is_plain = is_plain or not native_string.find(counted(pattern), "[%^$*+?.(%[%%%-]")
  local mode = is_plain and "plain" or "pattern"
  return nil_unless_found(host.search(subject, pattern, bytes_before(subject, position, "find"), mode))
end

globals.string.match = function(subject, pattern, position)
  subject = string_argument(subject, "match")
  local skip = bytes_before(subject, position, "match")
  return captures_of(subject, host.search(subject, string_argument(pattern, "match"), skip, "pattern"))
end

globals.string.gmatch = function(subject, pattern, position)
  subject = string_argument(subject, "gmatch")
  pattern = string_argument(pattern, "gmatch")
  local skip = bytes_before(subject, position, "gmatch")
  local last_end = nil
  local function note_end(first, last, ...)
    skip = last or skip
    last_end = last or last_end
    return captures_of(subject, first, last, ...)
  end
  return function()
    return note_end(host.search(subject, pattern, skip, "unanchored", last_end))
  end
end

--- Fills the captures of a match into a replacement such as "%1 and %2".
---@param template string
---@param whole string
---@param captures any[]
---@return string
local function filled_in(template, whole, captures)
  local length = #template
  return (native_string.gsub(counted(template), "%%(.?)", function(sign)
    local value = sign == "%" and "%" or sign == "0" and whole or captures[native.tonumber(sign)]
    if not value then
      error("invalid use of '%" .. sign .. "' in replacement string", 0)
    end
    length = length + #native.tostring(value)
    if length > 100 then
      host.charge_bytes(length)
    end
    return value
  end))
end

--- Returns what takes the place of one match.
---@param replacement string|table|function
---@param whole string
---@param captures any[]
---@return string
local function replacement_for(replacement, whole, captures)
  local value
  if type(replacement) == "table" then
    value = replacement[captures[1]]
  elseif type(replacement) == "function" then
    value = replacement(native_table.unpack(captures))
  else
    value = filled_in(string_argument(replacement, "gsub"), whole, captures)
  end
  return string_argument(value or whole, "gsub")
end

globals.string.gsub = function(subject, pattern, replacement, most)
  subject = string_argument(subject, "gsub")
  pattern = string_argument(pattern, "gsub")
  most = integer_argument(most or #subject + 1, "gsub")
  if native_string.sub(pattern, 1, 1) == "^" and most > 1 then
    most = 1
  end
  local parts = {}
  local count = 0
  local last_end = nil
  while count < most do
    local found = { host.search(subject, pattern, last_end or 0, "pattern", last_end) }
    if not found[1] then
      break
    end
    local whole = counted(native_string.sub(subject, found[1], found[2]))
    local captures = { captures_of(subject, native_table.unpack(found)) }
    parts[#parts + 1] = native_string.sub(subject, (last_end or 0) + 1, found[1] - 1)
    parts[#parts + 1] = replacement_for(replacement, whole, captures)
    count = count + 1
    last_end = found[2]
  end
  parts[#parts + 1] = native_string.sub(subject, (last_end or 0) + 1)
  return globals.table.concat(parts), count
end

for _, name in ipairs { "len", "offset" } do
  globals.utf8[name] = function(subject, ...)
    return native_utf8[name](counted(subject), ...)
  end
end

globals.utf8.char = function(...)
  return counted(native_utf8.char(...))
end

globals.utf8.codepoint = function(subject, first, last, ...)
  if last then
    host.charge_values(#native_string.sub(subject, first or 1, last))
  end
  return native_utf8.codepoint(subject, first, last, ...)
end

----------------------------------------------------------------------------------------------------------------- Tables

--- Returns the length of a list. A metamethod is asked once, since it could give another answer each time.
---@param list any
---@param name string
---@return integer
local function length_of(list, name)
  if type(list) ~= "table" then
    error("'" .. name .. "' needs a table, not " .. type(list), 0)
  end
  return integer_argument(#list, name)
end

globals.table.concat = function(list, separator, first, last)
  separator = string_argument(separator or "", "concat")
  local parts = {}
  local length = -#separator
  for place = integer_argument(first or 1, "concat"), last or length_of(list, "concat") do
    parts[#parts + 1] = string_argument(list[place], "concat")
    length = length + #parts[#parts] + #separator
  end
  host.charge_bytes(length)
  return native_table.concat(parts, separator)
end

globals.table.move = function(source, first, last, ...)
  host.charge(2 * (integer_argument(last, "move") + 0.0 - integer_argument(first, "move")))
  return native_table.move(source, first, last, ...)
end
local move = globals.table.move

globals.table.insert = function(list, ...)
  local length = length_of(list, "insert")
  if select("#", ...) == 1 then
    list[length + 1] = ...
    return
  elseif select("#", ...) ~= 2 then
    error("wrong number of arguments to 'insert'", 0)
  end
  local place, value = ...
  place = integer_argument(place, "insert")
  if place < 1 or place > length + 1 then
    error("bad argument #2 to 'insert' (position out of bounds)", 0)
  end
  move(list, place, length, place + 1)
  list[place] = value
end

globals.table.remove = function(list, place)
  local length = length_of(list, "remove")
  place = integer_argument(place or length, "remove")
  if place ~= length and (place < 1 or place > length + 1) then
    error("bad argument #2 to 'remove' (position out of bounds)", 0)
  end
  local value = list[place]
  if place < length then
    move(list, place + 1, length, place)
    place = length
  end
  list[place] = nil
  return value
end

globals.table.unpack = function(list, first, last)
  first = integer_argument(first or 1, "unpack")
  last = integer_argument(last or length_of(list, "unpack"), "unpack")
  if last + 0.0 - first >= 16 then
    host.charge_values(last + 1.0 - first)
  end
  return native_table.unpack(list, first, last)
end

local function is_less(a, b)
  return a < b
end

-- A merge sort. Lua's own sort picks its pivots by the clock, so equal values would come out in any order.
globals.table.sort = function(list, comes_before)
  comes_before = comes_before or is_less
  local length = length_of(list, "sort")
  local from = move(list, 1, length, 1, {})
  local into = {}
  local width = 1
  while width < length do
    for start = 1, length, 2 * width do
      local middle = start + width <= length and start + width or length + 1
      local stop = middle + width <= length and middle + width or length + 1
      local left = start
      local right = middle
      for place = start, stop - 1 do
        if left < middle and (right >= stop or not comes_before(from[right], from[left])) then
          into[place] = from[left]
          left = left + 1
        else
          into[place] = from[right]
          right = right + 1
        end
      end
    end
    from, into = into, from
    width = width * 2
  end
  move(from, 1, length, 1, list)
end

------------------------------------------------------------------------------ What the checks in a script's source call

local join = native.setmetatable({}, {
  __concat = function(_, joined)
    return counted(joined)
  end,
})

local function count_values(...)
  local count = select("#", ...)
  if count > 16 then
    host.charge_values(count)
  end
end

return join, count_values
