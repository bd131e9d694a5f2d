---@meta
-- All that a test of a Devias script can call, for editors that have the Lua language server.

--# Tests
--# These exist in the files of `scripts/tests/`, which `devias script test` runs.

--- The options of `test`.
---@class TestOptions
---@field clock? string When the world starts, such as `"2027-01-04T20:59"`. Without it, that Monday at 11:10.
---@field seed? integer From 0 to 255. Each gives other random numbers.

--- Declares a test, which gets a new world with all of the home's data and scripts. It fails by `assert` or `error`, and
--- also if a script has an error.
--- ```lua
--- test("the clock can be set", { clock = "2027-01-05T19:30" }, function(kit)
---   assert(kit:join("Bob").online)
--- end)
--- ```
---@param name string
---@param options TestOptions
---@param play fun(kit: Kit)
---@overload fun(name: string, play: fun(kit: Kit))
function test(name, options, play) end

--- A world without a server. Time stands still unless the test waits.
---@class Kit
local Kit = {}

--- The options of `kit:join`.
---@class JoinOptions
---@field level? integer 50 if it is left out.
---@field class? string `"Dark Knight"` if it is left out.
---@field role? "player"|"gm"|"admin" `player` if it is left out.
---@field zen? integer The Zen that it carries.
---@field items? string|string[] What is in its bag, beside its class's starting items.
---@field language? string Such as `"pt"`.

--- Brings a new player into Lorencia. It is strong enough that monsters do not kill it by chance.
--- ```lua
--- local bob = kit:join("Bob", { level = 120, zen = 5000, items = { "Rena x2" } })
--- assert(bob.level == 120 and bob.zen == 5000)
--- ```
---@param name string
---@param options? JoinOptions
---@return Client
function Kit:join(name, options) end

--- Lets time pass.
--- ```lua
--- ann:die()
--- kit:wait("10s")
--- assert(ann.alive)
--- ```
---@param time Time
function Kit:wait(time) end

--- Kills the server and starts it again. What was not saved is gone. The players log in again.
--- ```lua
--- kit:crash()
--- assert(ann:count("Rena") == 3)
--- ```
function Kit:crash() end

--- Stops the server in the usual way, and starts it again. The players log in again.
--- ```lua
--- kit:restart()
--- assert(ann.online)
--- ```
function Kit:restart() end

--- Stops the database from saving, or lets it go on. With a crash, this shows what players keep.
--- ```lua
--- kit:pause_database(true)
--- ann:give("Jewel of Bless")
--- kit:crash()
--- assert(ann:count("Jewel of Bless") == 0)
--- ```
---@param is_paused boolean
function Kit:pause_database(is_paused) end

--- Puts players into a new guild, whatever their levels. The first is its master.
--- ```lua
--- local bob = kit:join("Bob")
--- kit:guild("Wolves", { "Ann", "Bob" })
--- bob:expect("Bob has joined the guild.")
--- ```
---@param name string
---@param members string[] The names of players who are in the world.
function Kit:guild(name, members) end

--- Opens a game now, whatever its timetable says, as `/event start` does.
--- ```lua
--- kit:open("Devil Square")
--- ann:expect("Devil Square")
--- ```
---@param game string
function Kit:open(game) end

--- Takes the errors that scripts have had, so that they do not fail the test.
--- ```lua
--- assert(#kit:errors() == 0)
--- ```
---@return string[]
function Kit:errors() end

--- A pretend player.
---@class Client
---@field name string Its name.
---@field online boolean Whether it is in the world.
---@field alive boolean Whether it is not dead.
---@field level integer Its level.
---@field zen integer The Zen that it carries.
---@field cookies integer Its account's Cookies.
---@field map string The name of its map.
---@field x integer Its tile's first number.
---@field y integer Its tile's second number.
---@field in_match boolean Whether it is a member of a match.
local Client = {}

--- Types a command or a line of chat, and returns the lines that come back. They also stay for `expect` and `received`.
--- ```lua
--- assert(ann:say("/help"):find("/move"))
--- ```
---@param line string
---@return string
function Client:say(line) end

--- Answers a question, and returns the lines that come back.
--- ```lua
--- ann:answer(1)
--- ann:expect("Nobody is asking you anything.")
--- ```
---@param answer string|integer
---@return string
function Client:answer(answer) end

--- Goes to an NPC and clicks on it. Returns the lines that come back.
--- ```lua
--- ann:talk("Elf Lala")
--- assert(ann.map == "Noria")
--- ```
---@param npc string
---@return string
function Client:talk(npc) end

--- Uses an item from the bag, and returns the lines that come back.
--- ```lua
--- ann:use("Rena")
--- assert(ann:count("Rena") == 3, "a Rena has no use")
--- ```
---@param item string
---@return string
function Client:use(item) end

--- Throws an item from the bag at the player's feet, and returns the lines that come back.
--- ```lua
--- ann:throw("Rena")
--- assert(ann:count("Rena") == 2)
--- ```
---@param item string
---@return string
function Client:throw(item) end

--- Puts the player on a map, whatever the rules of travel say.
--- ```lua
--- ann:go("Devias", 215, 45)
--- assert(ann.map == "Devias" and ann.x == 215)
--- ```
---@param map string
---@param x? integer
---@param y? integer
function Client:go(map, x, y) end

--- Kills monsters of its map, with all that follows from a kill. Returns how many it has found.
--- ```lua
--- assert(ann:kill(3, "Spider") == 3)
--- ```
---@param count? integer 1 if it is left out.
---@param name? string
---@return integer
function Client:kill(count, name) end

--- Goes to another player and strikes it until it dies. Returns false if the rules do not allow that.
--- ```lua
--- local bob = kit:join("Bob", { level = 1 })
--- assert(not ann:defeat(bob), "beginners are protected")
--- ```
---@param other Client
---@return boolean
function Client:defeat(other) end

--- Puts the player on a gate of any map, and walks through it. Returns the lines that come back.
--- ```lua
--- ann:enter_gate(23)
--- assert(ann.map == "Noria")
--- ```
---@param gate integer Its number in `maps/`.
---@return string
function Client:enter_gate(gate) end

--- Lists the living monsters of its map, or those of one kind. Each has `name`, `life`, `max_life`, `can_be_hurt`, `x` and `y`.
--- ```lua
--- assert(ann:monsters("Spider")[1].can_be_hurt)
--- ```
---@param name? string
---@return table[]
function Client:monsters(name) end

--- Brings a monster of its map down to this much life.
--- ```lua
--- ann:wound("Spider", 7)
--- assert(ann:monsters("Spider")[1].life == 7)
--- ```
---@param name string
---@param life integer
function Client:wound(name, life) end

--- Takes all packets that it has received since the last call, and returns those with this code. Each is a list of bytes
--- from its code on, as MuMain gets them.
--- ```lua
--- ann:go("Devias")
--- assert(#ann:packets(0x1C) > 0, "the change of map")
--- ```
---@param code integer
---@return integer[][]
function Client:packets(code) end

--- Lets the player die, without a killer.
--- ```lua
--- ann:die()
--- assert(not ann.alive)
--- ```
function Client:die() end

--- Puts items into its bag.
--- ```lua
--- ann:give("Kris +7 luck")
--- assert(ann:count("Kris +7 luck") == 1)
--- ```
---@param items string|string[]
function Client:give(items) end

--- Gives its account Cookies.
--- ```lua
--- ann:give_cookies(40)
--- assert(ann.cookies == 40)
--- ```
---@param amount integer
function Client:give_cookies(amount) end

--- Fills all free room of its bag with Jewels of Bless.
--- ```lua
--- ann:fill_bag()
--- assert(ann:count("Jewel of Bless") > 50)
--- ```
function Client:fill_bag() end

--- Counts the pieces in its bag that have exactly this level and these options.
--- ```lua
--- assert(ann:count("Rena") == 3)
--- ```
---@param item string
---@return integer
function Client:count(item) end

--- Returns its points in a ranking.
--- ```lua
--- assert(ann:points("example") == 0)
--- ```
---@param ranking string
---@return integer
function Client:points(ranking) end

--- Takes all lines that it has received and that the test has not taken or expected yet.
--- ```lua
--- ann:received()
--- assert(ann:received() == "")
--- ```
---@return string
function Client:received() end

--- Fails unless it has received a line with these words. That line and those before it are taken, and it is returned.
--- ```lua
--- ann:say("/nonsense")
--- ann:expect("/help")
--- ```
---@param words string
---@return string
function Client:expect(words) end

--- Opens a panel in a browser, and returns it as text.
--- ```lua
--- assert(ann:page("example"):find("A bell"))
--- ```
---@param panel string
---@return string
function Client:page(panel) end

--- Presses a panel's button in a browser, and returns what the page is told.
--- ```lua
--- assert(ann:press("example", "ring") == "Ding!")
--- ```
---@param panel string
---@param button string
---@param value? string|integer
---@return string
function Client:press(panel, button, value) end

--- Breaks its connection.
--- ```lua
--- ann:disconnect()
--- assert(not ann.online)
--- ```
function Client:disconnect() end

--- Logs in again.
--- ```lua
--- ann:disconnect()
--- ann:reconnect()
--- assert(ann.online)
--- ```
function Client:reconnect() end
