---@meta
-- All that a Devias script can call, for editors that have the Lua language server. The server never runs this file.
-- docs/scripts-reference.md is made from it, and the tests run each of its examples.

--- Words for a player: a string, a number, a text of `devias.texts`, or a player or monster for its name.
---@alias Text string|number|Wording|Player|Account|Monster

--- A length of time: seconds, or a string such as `"90s"`, `"5m"` or `"2h"`.
---@alias Time number|string

--- One item or a list of items. Each is an `Item`, or a string in [the usual notation](items.md#writing-an-item).
---@alias Items string|Item|(string|Item)[]

--- A text that gets its words in each reader's language. Join it to others with `..`. `tostring` gives it in English.
---@class Wording
---@operator concat(Text): Wording

--- An item or a stack, as a plain table.
---@class Item
---@field name string The name of its kind, such as `"Kris"`.
---@field level integer The level, from 0 to 15.
---@field count integer The size of the stack, or 1.
---@field luck boolean Whether it has luck.
---@field skill boolean Whether it has a skill.
---@field option integer The level of its normal option.
---@field excellent boolean Whether it has any excellent option.
---@field ancient string? The name of its ancient set, such as `"Warrior"`.
---@field harmony boolean Whether it has a harmony option.
---@field guardian boolean Whether it has the level-380 option.
---@field sockets integer The number of its sockets.
---@field written string All of it in the usual notation, such as `"Kris +7 luck"`.

--# Declarations
--# A script calls these at its top level, and not inside a handler.

devias = {}

--- The options of `devias.command`.
---@class CommandOptions
---@field help? Text What `/help` says of the command.
---@field role? "player"|"gm"|"admin" Who has the command. Without this, everyone has it.
---@field args? string[] Each is a type, or a name and a type as in `"amount: 1-100"`. A `?` at the end makes it optional.

--- Adds a chat command. The handler gets the player, and then each argument with its type checked.
---
--- The types are `word`, `text` (the rest of the line), `number` (whole, and not negative), a range such as `1-100`, `time`
--- (given as seconds), `player`, `item`, `monster`, `map`, and choices such as `red|blue`.
--- ```lua
--- devias.command("roll", { help = "rolls dice", args = { "dice: 1-10", "red|blue?" } }, function(player, dice, colour)
---   player:tell(player.name .. " rolls " .. dice .. " " .. (colour or "white") .. " dice.")
--- end)
--- --> /roll 3 red
--- --< Ann rolls 3 red dice.
--- ```
---@param name string Without the slash. It may be several words, as in `"quiz start"`.
---@param options CommandOptions
---@param handler fun(player: Player, ...: any)
---@overload fun(name: string, handler: fun(player: Player))
function devias.command(name, options, handler) end

--- Where a script places an NPC.
---@class NpcPlace
---@field npc string The NPC of `monsters.csv` that it looks like.
---@field map string The map.
---@field at string The tile, such as `"130,120"`.
---@field facing? integer The direction, from 0 to 7.

--- Answers a click on an NPC, in place of its own window. Give a place for a new NPC, or only a name to speak for every NPC
--- of that kind.
--- ```lua
--- devias.npc({ npc = "Leo The Helper", map = "Lorencia", at = "135,128" }, function(player, npc)
---   npc:say(player, "Good day, " .. player.name .. ".")
--- end)
--- --> talk Leo The Helper
--- --< Good day, Ann.
--- ```
---@param who string|NpcPlace
---@param handler fun(player: Player, npc: Monster)
function devias.npc(who, handler) end

--- Runs a handler after something has happened.
---
--- | Event | Arguments | When |
--- |---|---|---|
--- | `start` | | The channel has started, or a reload has brought this version of the script |
--- | `message` | value, channel | This script has called `devias.send_to_channels`, on the channel of that number |
--- | `presence` | name, channel | A character has come online on any channel. `channel` is `nil` if it has gone offline |
--- | `enter`, `leave` | player | A character comes into the world, or leaves it |
--- | `arrive` | player | Its client has loaded a map |
--- | `offlevel` | player | Its client is gone, and it [hunts offline](helper.md). `leave` comes when the hunt ends |
--- | `level_up` | player | Once for each level |
--- | `master_level_up` | player | Once for each master level |
--- | `quest` | player, name | It has handed in a class quest, or one of the Elf Soldier's |
--- | `kill` | player, monster | It has killed a monster |
--- | `death` | player, killer, monster | It has died. `killer` is the player who did it, or `monster` the monster |
--- | `cast` | player, the number of a skill whose `kind` is `plugin`, the player at whom it was cast |
--- | `items_gained` | player | Something has come into its bag |
--- | `trade` | player, partner | Two players have completed a trade |
--- | `buy`, `sell` | player, item | In a shop |
--- | `store_sale` | buyer, keeper, item, price | In a personal store. The keeper may be offline |
--- | `mix` | player, recipe's number, success | At a machine |
--- | `tax` | player, Zen, source | It has paid a tax. The source is `script NAME` for that of `NAME.lua`, or a plugin's name |
--- | `talk` | player, npc | It has clicked on any NPC |
--- | `guild_found`, `guild_join` | player, guild | Only on the channel where the player is online |
--- | `guild_leave` | player, guild | Likewise. It has left or was expelled, or the guild is disbanded |
--- | `guild_rank` | player, guild, rank | Likewise |
--- | `guild_relations` | guild | Its alliance or its rival has changed. This comes on every channel |
--- | `guild_disband` | guild | It is gone. This comes on every channel |
--- | `chat` | player, words, audience | It has said something |
---
--- The audience is `nearby`, `party`, `guild`, `alliance`, `gens`, `whisper`, `post`, `letter` or `room`. It is `guild_notice`
--- for a guild's notice, and `store` for a store's title.
--- ```lua
--- devias.on("kill", function(player, monster)
---   player.saved.kills = (player.saved.kills or 0) + 1
---   player:tell("Kill number " .. player.saved.kills .. " was a " .. monster.name .. ".")
--- end)
--- --> kill Spider
--- --< Kill number 1 was a Spider.
--- ```
---@param event "start"
---@param handler fun()
---@overload fun(event: "message", handler: fun(value: any, channel: integer))
---@overload fun(event: "presence", handler: fun(name: string, channel: integer?))
---@overload fun(event: "enter"|"leave"|"arrive"|"offlevel", handler: fun(player: Player))
---@overload fun(event: "level_up"|"master_level_up"|"items_gained", handler: fun(player: Player))
---@overload fun(event: "quest", handler: fun(player: Player, name: string))
---@overload fun(event: "kill"|"talk", handler: fun(player: Player, monster: Monster))
---@overload fun(event: "death", handler: fun(player: Player, killer: Player?, monster: Monster?))
---@overload fun(event: "cast", handler: fun(player: Player, skill: integer, target: Player))
---@overload fun(event: "trade", handler: fun(player: Player, partner: Player))
---@overload fun(event: "buy"|"sell", handler: fun(player: Player, item: Item))
---@overload fun(event: "store_sale", handler: fun(buyer: Player, keeper: Player, item: Item, price: integer))
---@overload fun(event: "mix", handler: fun(player: Player, recipe: integer, succeeded: boolean))
---@overload fun(event: "tax", handler: fun(player: Player, zen: integer, source: string))
---@overload fun(event: "guild_found"|"guild_join"|"guild_leave", handler: fun(player: Player, guild: Guild))
---@overload fun(event: "guild_rank", handler: fun(player: Player, guild: Guild, rank: string))
---@overload fun(event: "guild_relations"|"guild_disband", handler: fun(guild: Guild))
---@overload fun(event: "chat", handler: fun(player: Player, words: string, audience: string))
function devias.on(event, handler) end

--- Asks a handler before something happens. If it returns a text, nothing happens and the player is told that text. The
--- handler can only look. If it fails, it refuses nothing.
---
--- | Attempt | Arguments |
--- |---|---|
--- | `enter` | account, role |
--- | `attack`, `trade` | player, the other player |
--- | `travel` | player, the map's name, its number |
--- | `gate` | player, the gate's number |
--- | `cast` | player, the number of a skill whose `kind` is `plugin`, the player at whom it is cast |
--- | `pick_up` | player, item, Zen. One of the last two is nil |
--- | `drop`, `buy`, `sell` | player, item |
--- | `open_store`, `helper`, `offlevel` | player |
--- | `store_sale` | buyer, keeper, item, price |
--- | `mix` | player, recipe's number |
--- | `guild_found` | player, the name that the guild would have |
--- | `guild_join`, `guild_leave`, `guild_disband` | player, guild |
--- | `guild_expel`, `guild_hand_over` | the master, guild, the member's name |
--- | `guild_treaty` | the master, the other guild, treaty |
--- | `chat` | player, words, audience |
---
--- The treaty is `ally`, `leave_alliance`, `begin_rivalry` or `end_rivalry`. For `leave_alliance`, the other guild is the
--- one that would leave, which may be the master's own.
--- ```lua
--- devias.veto("travel", function(player, map)
---   if map == "Noria" and player.level < 100 then
---     return "The elves admit nobody below level 100."
---   end
--- end)
--- --> /move Noria
--- --< The elves admit nobody below level 100.
--- ```
---@param attempt "enter"
---@param handler fun(account: Account, role: string): Text?
---@overload fun(attempt: "attack"|"trade", handler: fun(player: Player, other: Player): Text?)
---@overload fun(attempt: "travel", handler: fun(player: Player, map: string, number: integer): Text?)
---@overload fun(attempt: "gate", handler: fun(player: Player, gate: integer): Text?)
---@overload fun(attempt: "cast", handler: fun(player: Player, skill: integer, target: Player): Text?)
---@overload fun(attempt: "pick_up", handler: fun(player: Player, item: Item?, zen: integer?): Text?)
---@overload fun(attempt: "drop"|"buy"|"sell", handler: fun(player: Player, item: Item): Text?)
---@overload fun(attempt: "open_store"|"helper"|"offlevel", handler: fun(player: Player): Text?)
---@overload fun(attempt: "store_sale", handler: fun(buyer: Player, keeper: Player, item: Item, price: integer): Text?)
---@overload fun(attempt: "mix", handler: fun(player: Player, recipe: integer): Text?)
---@overload fun(attempt: "guild_found", handler: fun(player: Player, name: string): Text?)
---@overload fun(attempt: "guild_join"|"guild_leave"|"guild_disband", handler: fun(player: Player, guild: Guild): Text?)
---@overload fun(attempt: "guild_expel"|"guild_hand_over", handler: fun(player: Player, guild: Guild, name: string): Text?)
---@overload fun(attempt: "guild_treaty", handler: fun(player: Player, other: Guild, treaty: string): Text?)
---@overload fun(attempt: "chat", handler: fun(player: Player, words: string, audience: string): Text?)
function devias.veto(attempt, handler) end

--- Gives a use to an item that has none. One piece is used up if the handler works. A client asks to use only the items
--- that it knows as usable.
--- ```lua
--- devias.on_use("Rena", function(player)
---   player:give_zen(1000)
---   player:tell("The Rena turns into Zen.")
--- end)
--- --> use Rena
--- --< The Rena turns into Zen.
--- ```
---@param item string
---@param handler fun(player: Player)
function devias.on_use(item, handler) end

--- Runs a handler when a player throws this item on the ground. One piece is used up if the handler works, and nothing
--- falls. The handler also gets the item, and the tile at which it was thrown. With `hold`, the server keeps the whole
--- item instead, and the handler gets it as a [held item](#held-item).
--- ```lua
--- devias.on_throw("Rena", function(player, item, tile)
---   devias.spawn("Gate to Kalima 1", { map = player.map, at = tile, summoner = player.name })
---   player:tell("The " .. item.name .. " turns into a stone.")
--- end)
--- --> throw Rena
--- --< The Rena turns into a stone.
--- ```
---@param item string
---@param options { hold: Text? } `hold` is the note of the delivery in which the item may come back.
---@param handler fun(player: Player, item: Item, tile: string, held: HeldItem)
---@overload fun(item: string, handler: fun(player: Player, item: Item, tile: string))
function devias.on_throw(item, options, handler) end

--- Runs a handler again and again. The time counts from the start of the channel.
--- ```lua
--- devias.every("10s", function()
---   devias.announce("Remember to vote!")
--- end)
--- --> wait 10s
--- --< Remember to vote!
--- ```
---@param interval Time At least `"100ms"`.
---@param handler fun()
function devias.every(interval, handler) end

--- The times of `devias.at`, with the keys of [a game's timetable](seed-data.md#mini-games).
---@class Schedule
---@field starts string[] Times of day, such as `"20:00"`.
---@field every? string Repeats each start until midnight.
---@field weekdays? string[] Such as `"Saturday"`.
---@field from? string The first day of a season, such as `"12-01"`.
---@field until? string Its last day. In Lua, write this key as `["until"]`.

--- Runs a handler at times of day, in the server's time zone. A time at which the server was not running is left out.
--- ```lua
--- devias.at({ starts = { "11:11", "23:11" }, weekdays = { "Monday" } }, function()
---   devias.announce("Make a wish!")
--- end)
--- --> wait 1m
--- --< Make a wish!
--- ```
---@param when string|string[]|Schedule
---@param handler fun()
function devias.at(when, handler) end

--- Factors for a player's rates. One that is left out is 1.
---@class Rates
---@field experience? number The factor for experience.
---@field zen? number The factor for Zen.
---@field drops? number The factor for the chances of drops.

--- Multiplies a player's [rates](rates.md) by what the handler returns. `/rates` shows the reason. The handler can only
--- look. It runs several times at each kill, so keep it short.
--- ```lua
--- devias.rates("Beginner's luck", function(player)
---   if player.level < 100 then
---     return { experience = 2 }
---   end
--- end)
--- --> /rates
--- --< Beginner's luck
--- ```
---@param reason Text
---@param handler fun(player: Player): Rates?
function devias.rates(reason, handler) end

--- The keys of a game. All keys of [a `[[game]]`](seed-data.md#mini-games) work, such as `starts`, `entry` and `waves`.
--- These come in addition.
---@class GameKeys
---@field name? string What players call it. Without this, they see its id.
---@field host? NpcPlace An NPC that lets in whoever clicks on it.
---@field settings? table<string, any> [Your own keys](scripts.md#settings), which the match reads as `match.settings`.
---@field cookies? integer Cookies that each player pays to enter.
---@field map? string An ordinary map to play on, among other players. Without it or `arrival_gate`, players stay where they are.
---@field world_event? boolean Whether it [begins by itself](plugins.md#world-events), and nobody enters.
---@field contest? boolean Whether it is played between sides, which `game:open_contest` admits all at once.
---@field ranges? table<string, integer[]> The limits of [whole-number settings](scripts.md#settings), by their names.
---@field games? table[] Several games of this kind, each with an `id` and with the keys in which it differs.
---@field [string] any

--- Adds a kind of mini-game, and a game of that kind. The function is one match: it starts when the first player joins, and
--- the match ends when it returns. All who come share one match, unless `entry` says `shared = false`.
--- ```lua
--- local tea = devias.game("tea", { name = "Tea Party", entry = { fee = 100 } }, function(match)
---   match:wait_for_players("5s")
---   match:announce("Tea is served to " .. #match.players .. ".")
--- end)
--- devias.command("tea", function(player)
---   player:join(tea)
--- end)
--- --> /tea
--- --> wait 5s
--- --< Tea is served to 1.
--- ```
---@param id string
---@param keys GameKeys
---@param play fun(match: Match)
---@return Game
function devias.game(id, keys, play) end

--- The handlers of `devias.stages`. All but `advance` can only look.
---@class Stages
---@field outlook? fun(): any Returns a line on how the event stands, or nil. The site and the console show it beside its times.
---@field quiet? fun(): boolean Returns true if nobody will play at the next start, so that the timetable gives no reminders.
---@field next? fun(): any Returns the name of the stage that an admin can begin on this channel, or nil if there is none.
---@field advance? fun() Begins that stage, on `/event next` or an order from the console or the API.

--- Gives a game a life between its matches, such as a week of preparations.
--- ```lua
--- local fair = devias.game("fair", { name = "Fair" }, function(match) end)
--- local is_built = false
--- devias.stages(fair, {
---   outlook = function() return is_built and "The stalls stand" end,
---   next = function() return not is_built and "Building" end,
---   advance = function()
---     is_built = true
---     devias.announce("The stalls are going up.")
---   end,
--- })
--- --> /event next fair
--- --< The stalls are going up.
--- ```
---@param game Game
---@param handlers Stages
function devias.stages(game, handlers) end

--- The options of `devias.panel`.
---@class PanelOptions
---@field title? Text The heading.
---@field help? Text What `/help` says of its command.
---@field menu? boolean With `false`, the site's menu does not list it.
---@field live? boolean Whether a game client is also sent the changes that others cause. A browser always is.

--- Adds a panel, which players see with `/NAME` in the game and at `/play/NAME` on the site. The function draws it for one
--- account, and can only look. It is drawn again when something in `saved` changes.
--- ```lua
--- devias.panel("hello", { title = "Hello" }, function(page, account)
---   page:line("Good to see you, " .. account.name .. ".")
--- end)
--- --> /hello
--- --< Good to see you, Ann.
--- ```
---@param name string
---@param options PanelOptions
---@param draw fun(page: Page, account: Account)
---@return Panel
---@overload fun(name: string, draw: fun(page: Page, account: Account)): Panel
function devias.panel(name, options, draw) end

--- Adds a list of characters to the site's rankings.
--- ```lua
--- local hunters = devias.ranking("hunters", "Best hunters")
--- devias.on("kill", function(player)
---   hunters:add(player, 1)
---   player:tell("Points: " .. hunters:points(player))
--- end)
--- --> kill Spider
--- --< Points: 1
--- ```
---@param name string
---@param title Text
---@return Ranking
function devias.ranking(name, title) end

--- Makes a limit on how often an account can do something in a day. It holds on all channels and through restarts.
--- ```lua
--- local once = devias.daily_limit("apple")
--- devias.command("apple", function(player)
---   once:use(player)
---   player:give("Apple")
--- end)
--- --> /apple
--- --> /apple
--- --< You can do that again in
--- ```
---@param name string
---@param per_day? integer 1 if it is left out.
---@return Limit
function devias.daily_limit(name, per_day) end

--- Makes monsters drop something. The table has the keys of [a `[[drop]]`](seed-data.md#drops).
--- ```lua
--- devias.drop { chance = "2%", items = { "Rena" }, monsters = { "Goblin" }, maps = { "Noria" } }
--- ```
---@param group table<string, any>
function devias.drop(group) end

--- Declares the script's texts in each language, and returns them by their keys. A reader of another language gets `en`.
--- Call a text with a table to fill its placeholders. `{count|form|forms}` chooses [a plural](languages.md).
--- ```lua
--- local text = devias.texts {
---   en = { apples = "{name} has {count} {count|apple|apples}." },
---   pt = { apples = "{name} tem {count} {count|maçã|maçãs}." },
--- }
--- devias.command("apples", function(player)
---   player:tell(text.apples { name = player, count = 2 })
--- end)
--- --> /language pt
--- --> /apples
--- --< Ann tem 2 maçãs.
--- ```
---@param languages table<string, table<string, string>>
---@return table<string, any>
function devias.texts(languages) end

--# Functions for handlers

--- Waits, and then goes on. All that the handler has done so far takes effect first. A restart ends the wait without going on.
--- ```lua
--- player:tell("Wait for it...")
--- devias.wait("3s")
--- player:tell("Now!")
--- --> wait 3s
--- --< Now!
--- ```
---@param time Time At least a tenth of a second passes.
function devias.wait(time) end

--- Ends the handler, undoes all that it has done since its last wait, and tells the player who has asked why.
--- ```lua
--- if player.level < 100 then
---   devias.refuse("Come back at level 100.")
--- end
--- --< Come back at level 100.
--- ```
---@param reason Text
function devias.refuse(reason) end

--- Shows a golden notice to all players of this channel, and on its open pages.
--- ```lua
--- devias.announce(player.name .. " has found the treasure!")
--- --< Ann has found the treasure!
--- ```
---@param text Text
function devias.announce(text) end

--- Sends a text to the [webhooks](webhooks.md) of a topic, such as a Discord channel.
--- ```lua
--- devias.publish("The treasure hunt has begun.", "events")
--- ```
---@param text Text
---@param topic? "events"|"bosses"|"raids" `events` if it is left out.
function devias.publish(text, topic) end

--- Sends a value to this script's `message` handlers on every channel, this one included. The value can be anything that
--- can be saved, of up to 4,096 bytes as JSON. It is not saved, and a channel that is down never gets it. A script can send 50
--- messages a second on each channel. Past that, nothing is sent and the call returns `false`.
--- ```lua
--- devias.command("cheer", function(player)
---   devias.send_to_channels({ name = player.name })
--- end)
--- devias.on("message", function(value, channel)
---   devias.announce(value.name .. " cheers on channel " .. channel .. "!")
--- end)
--- --> /cheer
--- --< Ann cheers on channel 1!
--- ```
---@param value any
---@return boolean
function devias.send_to_channels(value) end

--- Returns the number of this channel.
--- ```lua
--- player:tell("This is channel " .. devias.channel_number() .. ".")
--- --< This is channel 1.
--- ```
---@return integer
function devias.channel_number() end

--- Returns the number of the channel on which the character of this name is online, or `nil` if it is offline. A hidden
--- game master counts as offline.
--- ```lua
--- player:tell("Ann is on channel " .. devias.channel_of("ann") .. ".")
--- --< Ann is on channel 1.
--- ```
---@param name string
---@return integer?
function devias.channel_of(name) end

--- Sends a [letter](friends.md#letters-from-plugins-and-scripts) to a character, whether it is online or not.
--- ```lua
--- devias.send_letter("Santa", player.name, "Well done", "Your prize waits in Devias.")
--- ```
---@param sender string The name that the mailbox shows, of up to ten ASCII characters.
---@param to string The character's name.
---@param title Text
---@param text Text
function devias.send_letter(sender, to, title, text) end

--- Returns the players of this channel, or those on one ordinary map. Hidden game masters are left out.
--- ```lua
--- player:tell("In Lorencia: " .. #devias.players("Lorencia"))
--- --< In Lorencia: 1
--- ```
---@param map? string
---@return Player[]
function devias.players(map) end

--- Finds a player of this channel by its name.
--- ```lua
--- local friend = devias.player("Bob")
--- player:tell(friend and "Bob is here." or "Bob is not here.")
--- --< Bob is not here.
--- ```
---@param name string
---@return Player?
function devias.player(name) end

--- Lists all guilds of the server, the oldest first.
--- ```lua
--- for _, guild in ipairs(devias.guilds()) do
---   player:tell(guild.name .. " is led by " .. guild.master)
--- end
--- --< Ravens is led by Ann
--- ```
---@return Guild[]
function devias.guilds() end

--- Finds a guild by its name, in any case of its letters.
--- ```lua
--- local guild = devias.guild("ravens")
--- player:tell(guild and "Members: " .. #guild.members or "There is no such guild.")
--- --< Members: 1
--- ```
---@param name string
---@return Guild?
function devias.guild(name) end

--- Returns the guild that owns the castle of Castle Siege, on any channel.
--- ```lua
--- local owner = devias.castle_owner()
--- player:tell(owner and "Hail " .. owner.name or "The throne is empty.")
--- --< The throne is empty.
--- ```
---@return Guild?
function devias.castle_owner() end

--- Returns the living monsters of an ordinary map, or those of one kind.
--- ```lua
--- player:tell("The first is a " .. devias.monsters("Lorencia", "Spider")[1].name)
--- --< The first is a Spider
--- ```
---@param map string
---@param name? string
---@return Monster[]
function devias.monsters(map, name) end

--- Returns the seconds until a dead monster among a map's own comes back. Returns `nil` if none of this kind is dead, or if
--- it stays dead for less than a minute.
--- ```lua
--- player:tell(devias.respawn_wait("Kalima 1", "Illusion of Kundun 1") and "He is dead." or "He waits.")
--- --< He waits.
--- ```
---@param map string
---@param name string
---@return integer?
function devias.respawn_wait(map, name) end

--- The options of `spawn`.
---@class SpawnOptions
---@field map? string The map. In a match it is the match's own.
---@field at? string A tile or an area, such as `"130,120-140,125"`. In a match it is the first of `bounds`.
---@field near? Player|Monster Someone beside whom it appears, in place of `map` and `at`. None comes if that one is gone.
---@field life? integer Its full life, in place of that in `monsters.csv`.
---@field life_left? integer The life that it starts with, if that is less.
---@field damage? integer Its damage.
---@field defense? integer Its defense.
---@field temper? "hostile"|"provoked"|"rooted"|"passive" Whether it attacks at sight, only when struck, without moving, or never.
---@field loot? boolean With `false`, it drops nothing by itself.
---@field boss? boolean Whether a match's live map shows its life.
---@field facing? integer The direction, from 0 to 7.
---@field extra_wear? integer A blow at it wears a weapon like this many more blows.
---@field summoner? string The name of a character as whose summon clients show it. Only its looks change.

--- Brings a monster or an NPC, which does not respawn. It leaves when the server restarts or this script is changed.
--- ```lua
--- local boss = devias.spawn("Golden Goblin", { map = "Noria", at = "160,60-170,70", life = 50000 })
--- player:tell(boss.name .. " is in " .. boss.map)
--- --< Golden Goblin is in Noria
--- ```
---@param name string
---@param options SpawnOptions
---@return Monster
function devias.spawn(name, options) end

--- Makes these areas of a map no safe zone, in place of those that the script has named before. Clients are told nothing.
--- This and the calls that follow set [conditions](scripts.md#what-ends-when), which a restart ends.
--- ```lua
--- devias.suspend_safe_zones("Crywolf Fortress", { "86,0-157,64" })
--- devias.suspend_safe_zones("Crywolf Fortress", {})
--- ```
---@param map string
---@param areas? string|string[] At most 16.
function devias.suspend_safe_zones(map, areas) end

--- Lets everyone walk in these areas of a map, in place of those that the script has named before. Clients are told nothing.
--- ```lua
--- devias.suspend_walls("Valley of Loren", { "175,198-176,209" })
--- devias.suspend_walls("Valley of Loren", {})
--- ```
---@param map string
---@param areas? string|string[] At most 16.
function devias.suspend_walls(map, areas) end

--- Takes a map's own monsters and NPCs of these kinds away. Those that are no longer named come back.
--- ```lua
--- devias.send_natives_away("Noria", { "Goblin", "Chaos Goblin" })
--- devias.wait(1)
--- player:tell(#devias.monsters("Noria", "Goblin") .. " goblins are left")
--- devias.send_natives_away("Noria", {})
--- --> wait 1s
--- --< 0 goblins are left
--- ```
---@param map string
---@param names? string|string[]
function devias.send_natives_away(map, names) end

--- Multiplies the full life of all ordinary maps' own monsters. A factor of 1 ends that.
--- ```lua
--- local before = devias.monsters("Noria", "Goblin")[1].max_life
--- devias.set_monster_life(2)
--- devias.wait(1)
--- player:tell("Times " .. devias.monsters("Noria", "Goblin")[1].max_life // before)
--- --> wait 1s
--- --< Times 2
--- ```
---@param factor number From 0.01 to 100.
function devias.set_monster_life(factor) end

--- Adds to the chance of these recipes, in place of the script's earlier bonus.
--- ```lua
--- devias.set_mix_bonus({ 2, 8 }, "5%")
--- ```
---@param recipes integer|integer[] Their numbers in `recipes.toml`.
---@param bonus string
function devias.set_mix_bonus(recipes, bonus) end

--- Returns what all scripts and plugins together add to a recipe's chance, from 0 to 1.
--- ```lua
--- devias.set_mix_bonus(2, "25%")
--- devias.wait(1)
--- player:tell("The bonus is " .. devias.mix_bonus(2))
--- --> wait 1s
--- --< The bonus is 0.25
--- ```
---@param recipe integer
---@return number
function devias.mix_bonus(recipe) end

--- Adds a percentage to the prices of merchants or to the fees of mixes, in place of the script's earlier one. Clients show
--- it, and each payment raises the event `tax`.
--- ```lua
--- devias.set_tax("shop", 2, devias.guild("ravens"))
--- ```
---@param on "shop"|"mix"
---@param percent integer From 0 to 100.
---@param exempt? Guild|Guild[] Their members pay none.
function devias.set_tax(on, percent, exempt) end

--- Ends all conditions and taxes that this script has set.
--- ```lua
--- devias.set_mix_bonus(2, "25%")
--- devias.set_tax("mix", 5)
--- devias.end_conditions()
--- devias.wait(1)
--- player:tell(devias.mix_bonus(2) + player:tax("mix") == 0 and "All is as before." or "Not yet.")
--- --> wait 1s
--- --< All is as before.
--- ```
function devias.end_conditions() end

--- Returns the time as whole seconds since 1970. Save it to measure a time across restarts.
--- ```lua
--- player.saved.visited = devias.now()
--- player:tell("Seconds since then: " .. devias.now() - player.saved.visited)
--- --< Seconds since then: 0
--- ```
---@return integer
function devias.now() end

--- The date and the time of day in the server's time zone.
---@class Date
---@field year integer Such as 2027.
---@field month integer From 1 to 12.
---@field day integer From 1 to 31.
---@field hour integer From 0 to 23.
---@field minute integer From 0 to 59.
---@field second integer From 0 to 59.
---@field weekday string Such as `"Monday"`.
---@field today string Such as `"2027-01-04"`.

--- Returns the date and the time of day.
--- ```lua
--- player:tell("Today is " .. devias.date().weekday)
--- --< Today is Monday
--- ```
---@return Date
function devias.date() end

--- Returns a length of time as a text for players.
--- ```lua
--- player:tell("Next round in " .. devias.span(3900))
--- --< Next round in 1 h 5 min
--- ```
---@param time Time
---@return Wording
function devias.span(time) end

--- Returns true with this chance. `math.random` works too.
--- ```lua
--- if devias.chance("100%") then
---   player:tell("You are lucky.")
--- end
--- --< You are lucky.
--- ```
---@param chance string Such as `"2.5%"`.
---@return boolean
function devias.chance(chance) end

--- Returns a random member of a list, or nil if it is empty.
--- ```lua
--- player:tell("The winner is " .. devias.pick(devias.players()).name)
--- --< The winner is Ann
--- ```
---@generic T
---@param list T[]
---@return T
function devias.pick(list) end

--- Values of this script that outlast a restart: numbers, strings, booleans, and tables of those.
---@alias Saved table<string|integer, any>

--- `devias.channel.saved` has the script's [saved values](scripts.md#saving) for this channel.
--- ```lua
--- devias.channel.saved.king = player.name
--- player:tell("The king is " .. devias.channel.saved.king)
--- --< The king is Ann
--- ```
---@type { saved: Saved }
devias.channel = nil

--- `devias.server.saved` has the script's [saved values](scripts.md#saving) for all channels together. Count with
--- `devias.server.add(key, amount)`, so that no addition is lost when two channels count at once.
--- ```lua
--- devias.server.add("visits", 1)
--- player:tell("Visits: " .. devias.server.saved.visits)
--- --< Visits: 1
--- ```
---@type { saved: Saved, add: fun(key: string|integer, amount: integer) }
devias.server = nil

--# Player

--- A character. There is one object for each, so `==` works and it can be the key of a table. After the character has left,
--- `name`, `id` and `account` stay, `online` is false, and its figures are nil.
---@class Player
---@field name string The character's name.
---@field id integer A number that no other character has, even after a change of name.
---@field account Account Its account.
---@field saved Saved The script's [saved values](scripts.md#saving) for this character.
---@field online boolean Whether it is in the world with a connection.
---@field uses_helper boolean Whether its [MU Helper](helper.md) runs, online or offline.
---@field hunts_offline boolean Whether it hunts without a connection, after `/offlevel`.
---@field alive boolean Whether it is in the world and not dead.
---@field outlaw boolean Whether it is an outlaw for killing players.
---@field in_safe_zone boolean Whether it stands in a town.
---@field level integer Its level.
---@field master_level integer Its master level, which is 0 until a third class has earned one.
---@field master_points integer Its master points that are not spent.
---@field resets integer How often it has been reset.
---@field bag_extensions integer How many [extensions](vault.md#extensions) its bag has, from 0 to 4.
---@field vault_pages integer How many pages its account's vault has, 1 or 2.
---@field class string Such as `"Dark Knight"`.
---@field role "player"|"gm"|"admin" The role of its account.
---@field life integer The life that it has left.
---@field max_life integer Its full life.
---@field zen integer The Zen that it carries.
---@field cookies integer The Cookies of its account.
---@field map string The name of its map.
---@field map_number integer The number of its map, which stays if an owner renames the map.
---@field x integer Its tile's first number.
---@field y integer Its tile's second number.
---@field object_id integer The number by which packets name it.
---@field can_move boolean Whether it is alive, and neither asleep, stunned nor held in place.
---@field can_fight boolean Whether it is alive, and neither asleep nor stunned.
---@field cloaked boolean Whether a buff hides it from its enemies.
---@field map_team integer? Its team on the map where it is.
---@field party Player[] The members of its party, the leader first. Without a party, only itself.
---@field lent_items Item[] What a match has lent it. `count`, `has`, `items` and `take` do not see these.
---@field friends string[] The names of its friends, online or not. The list is still empty while it enters the world.
---@field gens string? Its family of the Gens: `Duprian` or `Vanert`.
---@field guild Guild? The guild that it is a member of.
---@field guild_rank "master"|"assistant"|"battle_master"|"member"|nil Its rank in that guild.
---@field match Match? The match of this script that it is in.
local Player = {}

--- Writes in the player's blue log.
--- ```lua
--- player:tell("Hello, " .. player.name)
--- --< Hello, Ann
--- ```
---@param text Text
function Player:tell(text) end

--- Shows the player a golden notice.
--- ```lua
--- player:announce("You are chosen!")
--- --< You are chosen!
--- ```
---@param text Text
function Player:announce(text) end

--- Opens a panel in the player's game client.
--- ```lua
--- local rules = devias.panel("rules", { title = "Rules" }, function(page)
---   page:line("Be kind.")
--- end)
--- devias.on("enter", function(player)
---   player:show(rules)
--- end)
--- --< Be kind.
--- ```
---@param panel Panel
function Player:show(panel) end

--- Asks a question, waits for the answer, and returns the number of the choice. If none comes in three minutes, the handler
--- ends. Only the player who has started the handler can be asked.
--- ```lua
--- local drinks = { "Tea", "Ale" }
--- local choice = player:choose("What will it be?", drinks)
--- player:tell("Here is your " .. drinks[choice] .. ".")
--- --> /answer 2
--- --< Here is your Ale.
--- ```
---@param question Text
---@param choices Text[] Up to 20.
---@return integer
function Player:choose(question, choices) end

--- Works like `choose`, but returns whatever the player types after `/answer`.
--- ```lua
--- local word = player:ask("What is the password?")
--- player:tell(word:lower() == "open sesame" and "Come in." or "Go away.")
--- --> /answer Open Sesame
--- --< Come in.
--- ```
---@param question Text
---@return string
function Player:ask(question) end

--- Counts the pieces in the bag that have exactly this level and these options.
--- ```lua
--- player:tell("Rena: " .. player:count("Rena"))
--- --< Rena: 3
--- ```
---@param item Items
---@return integer
function Player:count(item) end

--- Returns whether `take` would work: the bag holds all of this, and the player is neither away nor busy with a window.
--- ```lua
--- player:tell(player:has("Rena", 5) and "Enough." or "Not enough.")
--- --< Not enough.
--- ```
---@param items Items
---@param times? integer
---@return boolean
function Player:has(items, times) end

--- Returns whether `take_zen` would work.
--- ```lua
--- player:tell(player:has_zen(50000) and "Rich." or "Poor.")
--- --< Poor.
--- ```
---@param amount integer
---@return boolean
function Player:has_zen(amount) end

--- Returns all that is in the bag.
--- ```lua
--- for _, item in ipairs(player:items()) do
---   player:tell("You carry " .. item.written)
--- end
--- --< You carry Rena
--- ```
---@return Item[]
function Player:items() end

--- Puts new items into the bag. [Ranges and chances](items.md#ranges-and-chances) are rolled. If there is no room, a player
--- who has just asked is refused, and any other gets a delivery.
--- ```lua
--- player:give("Jewel of Bless", 2)
--- player:give { "Kris +7-9 luck 50%", "Apple x3" }
--- player:tell("Jewels: " .. player:count("Jewel of Bless"))
--- --< Jewels: 2
--- ```
---@param items Items
---@param times? integer
function Player:give(items, times) end

--- Takes items with exactly this level and these options from the bag. It refuses if any is missing.
--- ```lua
--- player:take("Rena", 10)
--- player:give("Jewel of Soul")
--- --< You need Rena x10.
--- ```
---@param items Items
---@param times? integer
function Player:take(items, times) end

--- Gives exactly this much Zen, at no rate. If the purse cannot hold it, the same happens as with `give`.
--- ```lua
--- player:give_zen(500)
--- player:tell("Zen: " .. player.zen)
--- --< Zen: 10500
--- ```
---@param amount integer
function Player:give_zen(amount) end

--- Takes Zen. It refuses if the player has too little.
--- ```lua
--- player:take_zen(50000)
--- player:give("Jewel of Chaos")
--- --< You need 50,000 Zen.
--- ```
---@param amount integer
function Player:take_zen(amount) end

--- Gives the account [Cookies](saucer.md). Returns false if the account has left the channel.
--- ```lua
--- player:give_cookies(25, "A good deed")
--- player:tell("Cookies: " .. player.cookies)
--- --< Cookies: 25
--- ```
---@param amount integer
---@param reason? Text What the player's ledger shows.
---@return boolean
function Player:give_cookies(amount, reason) end

--- Takes Cookies. It refuses if the account has too few.
--- ```lua
--- player:take_cookies(100, "A hat")
--- player:give("Leather Helm")
--- --< That takes 100 Cookies, and you have 0.
--- ```
---@param amount integer
---@param reason? Text
function Player:take_cookies(amount, reason) end

--- What `deliver` sends.
---@class Delivery
---@field items? Items The items.
---@field zen? integer Exactly this much Zen.
---@field note? Text What the player is told when it arrives.
---@field key? string An account gets one delivery with each key, ever, however often this is called.

--- Sends goods that arrive when the character is in the world and has room, now or at a later login.
--- ```lua
--- player:deliver { items = "Jewel of Life", note = "a welcome gift", key = "welcome" }
--- --< Delivered: a welcome gift.
--- ```
---@param delivery Delivery
function Player:deliver(delivery) end

--- Gives experience, multiplied by the player's rate.
--- ```lua
--- player:give_experience(100000)
--- devias.wait(1)
--- player:tell("Level " .. player.level)
--- --> wait 1s
--- --< Level 51
--- ```
---@param amount integer
---@return boolean
function Player:give_experience(amount) end

--- Sets how many [extensions](vault.md#extensions) the player's bag has, from 0 to 4. One in which an item lies stays.
--- ```lua
--- player:set_bag_extensions(player.bag_extensions + 1)
--- --> wait 1s
--- --< Your bag now has 1 extension.
--- ```
---@param count integer
---@return boolean
function Player:set_bag_extensions(count) end

--- Sets how many pages the vault of the player's account has, 1 or 2. A page on which an item lies stays.
--- ```lua
--- player:set_vault_pages(2)
--- --< Your vault now has a second page.
--- ```
---@param pages integer
---@return boolean
function Player:set_vault_pages(pages) end

--- Restores all of the player's life.
--- ```lua
--- player:tell(player:heal() and "You feel well." or "Too late.")
--- --< You feel well.
--- ```
---@return boolean
function Player:heal() end

--- Stops the player's MU Helper, if it runs. This ends an offline hunt.
--- ```lua
--- player:stop_helper()
--- player:tell("No helpers here.")
--- --< No helpers here.
--- ```
---@return boolean
function Player:stop_helper() end

--- Kills the player, even in a town.
--- ```lua
--- player:kill()
--- devias.wait(1)
--- player:tell(player.alive and "Alive" or "Dead")
--- --> wait 1s
--- --< Dead
--- ```
---@return boolean
function Player:kill() end

--- Gives a buff of `buffs.csv`, for its usual time or for this one.
--- ```lua
--- player:buff("Elf Soldier", "10m")
--- devias.wait(1)
--- player:tell("Left: " .. player:buff_left("Elf Soldier"))
--- --> wait 1s
--- --< Left: 599
--- ```
---@param name string
---@param time? Time
---@return boolean
function Player:buff(name, time) end

--- Ends a buff, if the player has it.
--- ```lua
--- player:buff("Elf Soldier")
--- player:end_buff("Elf Soldier")
--- devias.wait(1)
--- player:tell(player:buff_left("Elf Soldier") and "Still there." or "Gone.")
--- --> wait 1s
--- --< Gone.
--- ```
---@param name string
function Player:end_buff(name) end

--- Ends the buffs that the player has from friends, potions and scripts. Ailments and stuns stay.
--- ```lua
--- player:buff("Elf Soldier")
--- player:dispel()
--- devias.wait(1)
--- player:tell(player:buff_left("Elf Soldier") and "Still there." or "Gone.")
--- --> wait 1s
--- --< Gone.
--- ```
---@return boolean
function Player:dispel() end

--- Puts the player into a team of the map where it is, [for a while](scripts.md#what-ends-when).
--- Players of different teams may fight, and a kill makes no outlaw. Players of one team cannot.
--- Without a number, it leaves its team.
--- ```lua
--- player:set_map_team(2)
--- devias.wait(1)
--- player:tell("Team " .. player.map_team)
--- --> wait 1s
--- --< Team 2
--- ```
---@param team? integer From 0 to 255.
function Player:set_map_team(team) end

--- Lets a dead player return in this area of the map where it lies, instead of in a town. It holds for this one death.
--- ```lua
--- devias.on("death", function(player)
---   player:respawn_in("130,120-135,125")
--- end)
--- ```
---@param area string
function Player:respawn_in(area) end

--- Lends skills [for a while](scripts.md#what-ends-when), in place of those that this script has lent before. The player gets
--- only those of its class. Without a name, it takes them back.
--- ```lua
--- player:lend_skills("Stun", "Cancel Stun")
--- ```
---@param ... string Up to 20 names from `skills.csv`.
function Player:lend_skills(...) end

--- Deals exactly this damage to a foe on the same map, such as a player of another team. Anyone else is spared.
--- ```lua
--- for _, other in ipairs(devias.players()) do
---   player:hurt_foe(other, 100)
--- end
--- ```
---@param victim Player
---@param damage integer
function Player:hurt_foe(victim, damage) end

--- Gives the player a share of its full life, mana and AG.
--- ```lua
--- player:restore_vitals(0.25)
--- ```
---@param share number From 0 to 1.
function Player:restore_vitals(share) end

--- Returns the seconds that a buff has left, or nil if the player does not have it.
--- ```lua
--- if not player:buff_left("Elf Soldier") then
---   player:tell("You are not blessed.")
--- end
--- --< You are not blessed.
--- ```
---@param name string
---@return number?
function Player:buff_left(name) end

--- Adds to stats of `stats.csv` until the player logs out, in place of what this script has added before. `{}` ends that.
--- ```lua
--- local before = player.max_life
--- player:boost { maximum_health = 500 }
--- devias.wait(1)
--- player:tell("More life: " .. player.max_life - before)
--- --> wait 1s
--- --< More life: 500
--- ```
---@param amounts table<string, number>
function Player:boost(amounts) end

--- Returns a stat of `stats.csv`, with the player's gear and buffs.
--- ```lua
--- player:tell(player:stat("total_strength") > 1000 and "Strong" or "Weak")
--- --< Strong
--- ```
---@param name string
---@return number
function Player:stat(name) end

--- Moves the player to a map, or to an entry of the move list such as `"Devias2"`. No level and no fee is asked for. It
--- cannot be done while the player is dead or trading, lacks the gear for the map, or is refused by a veto.
--- ```lua
--- player:take_zen(1000)
--- player:warp("Devias", 215, 45)
--- devias.wait(1)
--- player:tell("Welcome to " .. player.map)
--- --> wait 1s
--- --< Welcome to Devias
--- ```
---@param place string
---@param x? integer|string The tile's first number, or an area such as `"210,40-220,50"`.
---@param y? integer
---@return boolean
function Player:warp(place, x, y) end

--- Moves the player within its present map, such as a match's own.
--- ```lua
--- player:move(140, 125)
--- devias.wait(1)
--- player:tell("You are at " .. player.x .. "," .. player.y)
--- --> wait 1s
--- --< You are at 140,125
--- ```
---@param x integer|string The tile's first number, or an area.
---@param y? integer
---@return boolean
function Player:move(x, y) end

--- Throws the player onto a tile, as a blast does. A player who lands where nobody can walk dies.
--- ```lua
--- player:throw(140, 125)
--- devias.wait(1)
--- player:tell("You land at " .. player.x .. "," .. player.y)
--- --> wait 1s
--- --< You land at 140,125
--- ```
---@param x integer
---@param y integer
---@return boolean
function Player:throw(x, y) end

--- Makes the player look like a monster, or without one like itself again. It lasts [for a while](scripts.md#what-ends-when).
--- ```lua
--- player:disguise("Skeleton Warrior")
--- ```
---@param monster string|integer|nil A name or a number of `monsters.csv`.
function Player:disguise(monster) end

--- Shows or hides one of the client's effects on the player.
--- It is only a picture, and lasts [for a while](scripts.md#what-ends-when).
--- A player or a monster shows at most 16.
--- ```lua
--- player:set_effect(20) -- a crown
--- ```
---@param effect integer The client's number, as in the column `shown_as` of `buffs.csv`.
---@param on? boolean False hides it.
function Player:set_effect(effect, on) end

--- Takes a share of the shield (SD) that the player has left.
--- ```lua
--- player:drain_shield(0.5)
--- ```
---@param share number From 0 to 1.
function Player:drain_shield(share) end

--- Lets the player into a game, and takes what its `entry` asks for. A name can be that of any game of the server. Its
--- rules hold, such as that the player stands beside its NPC.
--- ```lua
--- player:join("Devil Square")
--- --< That is too far away.
--- ```
---@param game Game|string
---@return boolean
function Player:join(game) end

--- Shows fireworks over the player.
--- ```lua
--- player:fireworks()
--- ```
function Player:fireworks() end

--- Sends its client a packet that the server has no call for. Give the code, the subcode if there is one, and the fields. The
--- server puts `C1` and the length before them, or `C2` for a long one. A wrong packet can crash a client, so try it in both.
--- ```lua
--- player:send_packet { 0x0B, 1, 1 } -- Dragons fly over the map.
--- ```
---@param bytes integer[] Up to 1,000 numbers from 0 to 255.
function Player:send_packet(bytes) end

--- Sends a packet as `send_packet` does, to the player and to all who see it. It counts as an announcement.
--- ```lua
--- local id = player.object_id
--- player:show_packet { 0x18, id >> 8, id & 255, 0, 120, 0, 0 } -- It swings its weapon.
--- ```
---@param bytes integer[]
function Player:show_packet(bytes) end

--- Returns the percentage that all scripts and plugins together add to the player's prices or fees.
--- ```lua
--- devias.set_tax("shop", 3)
--- devias.wait(1)
--- player:tell("You pay " .. player:tax("shop") .. "% more.")
--- --> wait 1s
--- --< You pay 3% more.
--- ```
---@param on "shop"|"mix"
---@return integer
function Player:tax(on) end

--- Delivers now what lies on the ground of its map for this player alone, such as the items of a reward.
--- ```lua
--- match:reward(player, { ancient_items = 1 })
--- player:collect_reserved()
--- --> wait 1s
--- --< Delivered:
--- ```
function Player:collect_reserved() end

--# Account

--- An account, which its characters and its browser share. Panels and their buttons get one.
---@class Account
---@field name string What other players know it by. It is never the login name.
---@field id integer A number that no other account has.
---@field saved Saved The script's [saved values](scripts.md#saving) for this account.
---@field player Player? Its character that is in the world.
---@field cookies integer Its Cookies.
---@field vip string? The name of its [VIP tier](rates.md).
local Account = {}

--- Answers on the screen that has asked, or else writes to the account's game client and its open pages.
--- ```lua
--- account:tell("Thank you, " .. account.name)
--- --< Thank you, Ann
--- ```
---@param text Text
function Account:tell(text) end

--- Opens a panel on the screen that has asked, or else in the account's game client.
--- ```lua
--- local cellar = devias.panel("cellar", { menu = false }, function(page)
---   page:line("It is dark here.")
--- end)
--- devias.panel("house", function(page)
---   page:button("down", function(account)
---     account:show(cellar)
---   end)
--- end)
--- --> /house down
--- --< It is dark here.
--- ```
---@param panel Panel
function Account:show(panel) end

--- Works like `player:give_cookies`.
--- ```lua
--- account:give_cookies(10)
--- account:tell("Cookies: " .. account.cookies)
--- --< Cookies: 10
--- ```
---@param amount integer
---@param reason? Text
---@return boolean
function Account:give_cookies(amount, reason) end

--- Works like `player:take_cookies`.
--- ```lua
--- account:take_cookies(1)
--- --< That takes 1 Cookie, and you have 0.
--- ```
---@param amount integer
---@param reason? Text
function Account:take_cookies(amount, reason) end

--- Works like `player:deliver`. The account's next character to play gets the goods.
--- ```lua
--- account:deliver { zen = 5000, note = "your winnings" }
--- --< Delivered: your winnings.
--- ```
---@param delivery Delivery
function Account:deliver(delivery) end

--# Guild

--- A [guild](guilds.md). Once it is disbanded, its lists are empty and most of its other fields are nil.
---@class Guild
---@field id integer A number that no other guild has, even after a change of name.
---@field name string The guild's name. It can be nil in `guild_leave`, if the guild was disbanded.
---@field exists boolean Whether it has not been disbanded.
---@field score integer The points that it has won.
---@field notice string The line that its members are shown at login. It may be empty.
---@field master string The name of its master.
---@field members string[] The names of all members, the highest ranks first.
---@field players Player[] The members who are online on this channel.
---@field allies Guild[] The other guilds of its alliance.
---@field rival Guild? Its rival.
local Guild = {}

--- Writes in the blue log of each member who is online, on any channel. It counts as an announcement.
--- ```lua
--- player.guild:tell(player.name .. " calls for help!")
--- --< Ann calls for help!
--- ```
---@param text Text
function Guild:tell(text) end

--- Adds points, or takes some away. The score never falls below 0, and shows the change once that is saved.
--- ```lua
--- player.guild:add_score(5)
--- devias.wait("3s")
--- player:tell("Score: " .. player.guild.score)
--- --> wait 3s
--- --< Score: 5
--- ```
---@param points integer
function Guild:add_score(points) end

--- Returns the rank of the member of this name, who may be offline. It is nil if there is no such member.
--- ```lua
--- player:tell("Rank: " .. player.guild:rank_of("Ann"))
--- --< Rank: master
--- ```
---@param name string
---@return string?
function Guild:rank_of(name) end

--- Returns what another guild is to this one: `own`, `ally`, `foe` or `neutral`. Rivals and their allies are foes.
--- ```lua
--- for _, other in ipairs(devias.guilds()) do
---   player:tell(other.name .. ": " .. player.guild:relation(other))
--- end
--- --< Ravens: own
--- ```
---@param other Guild
---@return string
function Guild:relation(other) end

--# Monster

--- A monster or an NPC. After it is gone, `name` stays, `alive` is false, and its methods do nothing.
---@class Monster
---@field name string The name of its kind.
---@field alive boolean Whether it has any life left.
---@field level integer Its level.
---@field life integer The life that it has left.
---@field max_life integer Its full life.
---@field map string The name of its map.
---@field x integer Its tile's first number.
---@field y integer Its tile's second number.
---@field object_id integer? The number by which packets name it. A new monster has it after a wait.
---@field target Player? Whom it is after, or who has struck it last.
local Monster = {}

--- Shows one player a speech bubble over it. A bubble holds 89 bytes.
--- ```lua
--- monster:say(player, "Grrr!")
--- --< Grrr!
--- ```
---@param player Player
---@param text Text
function Monster:say(player, text) end

--- Takes it away without a death.
--- ```lua
--- monster:remove()
--- devias.wait(1)
--- player:tell(monster.alive and "Here" or "Gone")
--- --> wait 1s
--- --< Gone
--- ```
function Monster:remove() end

--- Kills it. With a killer it gives experience and loot, and without one it gives nothing.
--- ```lua
--- monster:kill(player)
--- devias.wait(1)
--- player:tell("Life: " .. monster.life)
--- --> wait 1s
--- --< Life: 0
--- ```
---@param killer? Player
function Monster:kill(killer) end

--- Gives it life, up to its full life.
--- ```lua
--- if monster.life < monster.max_life / 2 then
---   monster:heal(100)
--- end
--- ```
---@param amount? integer All of its life if this is left out.
function Monster:heal(amount) end

--- Shows one of the client's effects on it, or takes that off. It changes no figure.
--- ```lua
--- monster:set_effect(1, true)
--- ```
---@param effect integer The client's number, as `buffs.csv` has it.
---@param on? boolean True if this is left out.
function Monster:set_effect(effect, on) end

--- Makes every blow at it miss, or ends that.
--- ```lua
--- monster:set_immune(true)
--- monster:kill(player)
--- devias.wait(1)
--- player:tell(monster.alive and "It lives." or "It is dead.")
--- --> wait 1s
--- --< It lives.
--- ```
---@param is_immune boolean
function Monster:set_immune(is_immune) end

--- Makes the monster and the players of one team of its map spare each other. Without a number, it has no team.
--- ```lua
--- local guard = devias.spawn("Spider", { near = player })
--- guard:set_team(2)
--- ```
---@param team? integer
function Monster:set_team(team) end

--- Makes it go after a player.
--- ```lua
--- monster:attack(player)
--- ```
---@param player Player
function Monster:attack(player) end

--- Makes it walk to a tile. From 14 or more tiles away it is put there at once.
--- ```lua
--- monster:walk_to(200, 150)
--- devias.wait(1)
--- player:tell(monster.x > 190 and "It has gone east." or "It is still here.")
--- --> wait 1s
--- --< It has gone east.
--- ```
---@param x integer|string
---@param y? integer
function Monster:walk_to(x, y) end

--- Makes it deal one ordinary blow to each player that it can reach within so many tiles.
--- ```lua
--- monster:strike_around(3)
--- ```
---@param radius integer
function Monster:strike_around(radius) end

--- Returns the players within so many tiles that it could strike.
--- ```lua
--- player:tell("In reach: " .. #monster:players_near(5))
--- --< In reach: 1
--- ```
---@param radius integer
---@return Player[]
function Monster:players_near(radius) end

--- Returns the share of all damage to it, from 0 to 1, that this player and its party have dealt.
--- ```lua
--- devias.on("kill", function(player, monster)
---   player:tell(monster:damage_share(player) > 0.5 and "That was your work." or "You had help.")
--- end)
--- --> kill Spider
--- --< That was your work.
--- ```
---@param player Player
---@return number
function Monster:damage_share(player) end

--- Drops new items beside it. For a while, only the owner and its party may pick them up.
--- ```lua
--- monster:drop("Jewel of Bless x1-3", player)
--- ```
---@param items Items
---@param owner? Player
function Monster:drop(items, owner) end

--- Shows one of its skills to all who see it, and deals no damage.
--- ```lua
--- monster:show_skill(34, player)
--- ```
---@param animation integer The client's number for the skill.
---@param target? Player Whom it turns to.
function Monster:show_skill(animation, target) end

--- How a blow of `strike` or `strike_area` differs from the monster's ordinary one.
---@class Strike
---@field added_damage? integer It is added before the victim's defense is taken off.
---@field factor? number It multiplies the damage that has passed the defense.
---@field exact_damage? integer Exactly this damage. It never misses, and no defense counts.
---@field buff? string An ailment for a victim who is hurt, such as `"Poison"`. The victim may resist it.
---@field stun? Time How long a victim who is hurt is stunned.

--- Makes it strike a player on its map, however far away. No animation is shown.
--- ```lua
--- local life = player.life
--- monster:strike(player, { exact_damage = 5000 })
--- devias.wait(0.1)
--- player:tell(player.life < life and "That hurt." or "Missed.")
--- --> wait 1s
--- --< That hurt.
--- ```
---@param player Player
---@param strike? Strike
function Monster:strike(player, strike) end

--- Makes it strike each player around a tile of its map who is not behind a wall. No animation is shown.
--- ```lua
--- monster:strike_area(player.x, player.y, 6, { exact_damage = 10, buff = "Ice" })
--- devias.wait(0.1)
--- player:tell(player:buff_left("Ice") and "Brrr!" or "Warm.")
--- --> wait 1s
--- --< Brrr!
--- ```
---@param x integer
---@param y integer
---@param radius integer Up to 15 tiles.
---@param strike? Strike
function Monster:strike_area(x, y, radius, strike) end

--- Lists the players around a tile of its map who are alive, outside safe zones and not behind a wall.
--- ```lua
--- local near, far = monster:players_around(player.x, player.y, 2), monster:players_around(20, 20, 2)
--- player:tell(#near .. " here and " .. #far .. " there")
--- --< 1 here and 0 there
--- ```
---@param x integer
---@param y integer
---@param radius integer Up to 15 tiles.
---@return Player[]
function Monster:players_around(x, y, radius) end

--- Makes it stun a player without a blow, for a day at most. A stunned player can drink, but cannot walk, fight or travel.
--- ```lua
--- monster:stun(player, "5s")
--- --> /move Noria
--- --< You cannot do that right now.
--- ```
---@param player Player
---@param time Time
function Monster:stun(player, time) end

--- Moves it at once to a tile, or to a random walkable tile of an area. It stays if there is none.
--- ```lua
--- monster:jump("184,120-200,130", 4)
--- devias.wait(0.1)
--- player:tell(monster.x >= 184 and monster.x <= 185 and "It has jumped." or "It is elsewhere.")
--- --> wait 1s
--- --< It has jumped.
--- ```
---@param place string
---@param furthest? integer It jumps at most so many tiles.
function Monster:jump(place, furthest) end

--- Changes when it fights. A passive monster does only what the script makes it do.
--- ```lua
--- monster:set_temper("hostile")
--- devias.wait(3)
--- player:tell("It is after " .. monster.target)
--- --> wait 3s
--- --< It is after Ann
--- ```
---@param temper "hostile"|"provoked"|"rooted"|"passive"
function Monster:set_temper(temper) end

--- Changes its full life, its damage or its defense. It keeps the life that it has, up to the new full life.
--- ```lua
--- monster:set_figures { life = 9000, damage = 500 }
--- devias.wait(0.1)
--- player:tell("Full life: " .. monster.max_life)
--- --> wait 1s
--- --< Full life: 9000
--- ```
---@param figures { life: integer?, damage: integer?, defense: integer? }
function Monster:set_figures(figures) end

--# Game and match

--- What `devias.game` returns.
---@class Game
---@field is_open boolean Whether players can enter now.
---@field opens_in number? The seconds until it opens. It is 0 while it is open, and nil if it never opens.
---@field is_running boolean Whether it has a match, also one that an earlier version of the script still runs.
---@field matches Match[] Its running matches.
local Game = {}

--- Starts a match of a game that has `contest = true`. All sides pay the game's `entry` and are brought to its map, or
--- else nobody is. The first side is team 0, the next team 1, and so on. Ask the players first, for example by a command
--- with which the other side accepts. Returns false, or refuses the one who has asked, if someone may not enter.
--- ```lua
--- local joust = devias.game("joust", { contest = true, entry = { fee = 100 } }, function(match)
---   match:announce("Team " .. match:team_of(match.players[1]) .. " rides.")
--- end)
--- devias.command("joust", function(player)
---   joust:open_contest { player.party[1] and player.party or player }
--- end)
--- --> /joust
--- --< Team 0 rides.
--- ```
---@param sides (Player|Player[])[]
---@return boolean
function Game:open_contest(sides) end

--- Begins a world event now, as `/event start` does. Nothing happens if it runs already, or if an admin has closed it.
--- ```lua
--- local storm = devias.game("storm", { world_event = true, starts = { "03:33" }, open_for = "1m" }, function()
---   devias.announce("A storm is here.")
--- end)
--- devias.command("pray", function() storm:start() end)
--- --> /pray
--- --< A storm is here.
--- ```
function Game:start() end

--- One running game. If its last member leaves, it ends, and its function does not go on.
---@class Match
---@field id integer A number that no other match has.
---@field name string The name of its game.
---@field players Player[] Its members, in the order in which they came. One who dies on its map or leaves that is no member.
---@field settings table<string, any> The game's [own keys](scripts.md#settings). A length of time is in seconds.
---@field data table A table for whatever commands and panels must know of the match.
---@field time_left number The seconds until its present wait is over, or until a world event ends.
---@field running boolean Whether it has not ended.
---@field resumed boolean Whether it is a world event that goes on after a restart.
local Match = {}

--- Waits until the time is up, or until `is_done` returns true. That is asked after each event of the match, and each
--- second. Returns whether `is_done` has ended the wait. In a world event, `match:wait()` waits for its end.
--- ```lua
--- local boss = match:spawn("Golden Goblin")
--- local has_won = match:wait("5m", function()
---   return not boss.alive
--- end)
--- match:announce(has_won and "Victory!" or "Too slow.")
--- --> kill Golden Goblin
--- --< Victory!
--- ```
---@param time? Time
---@param is_done? fun(): boolean
---@return boolean
function Match:wait(time, is_done) end

--- Waits until the doors close, and then lets nobody else in.
--- ```lua
--- match:wait_for_players("10s")
--- match:announce("Let us begin.")
--- --> wait 10s
--- --< Let us begin.
--- ```
---@param otherwise? Time How long to wait in a game without `starts`. It is 30 seconds if it is left out.
function Match:wait_for_players(otherwise) end

--- Waits for the next of these events of the match, which `match:on` lists. Such a wait costs nothing while it lasts.
--- ```lua
--- match:spawn("Spider")
--- match:wait_for("kill", "leave")
--- match:announce("Something has happened.")
--- --> kill Spider
--- --< Something has happened.
--- ```
---@param ... string
function Match:wait_for(...) end

--- Runs a handler at an interval, for as long as the match lasts.
--- ```lua
--- match:every("1500ms", function()
---   match:announce("Boom!")
--- end)
--- match:wait("1m")
--- --> wait 2s
--- --< Boom!
--- ```
---@param interval Time At least 100 ms.
---@param handler fun()
function Match:every(interval, handler) end

--- Runs a handler for an event of this match, from now on.
---
--- | Event | Arguments | When |
--- |---|---|---|
--- | `join` | player | It has been let in. This also comes for the first player |
--- | `arrive` | player | Its client has loaded the match's map |
--- | `leave` | player, reason | The reason is `died`, `left`, `disconnected` or `sent_out` |
--- | `away`, `back` | player | It has [lost its connection](dungeons.md#a-lost-connection), and has returned in time |
--- | `death` | player, the player who killed it | It has died and stays a member, as after `set_respawn` or in a world event |
--- | `kill` | player, monster | It has dealt the most damage to one of the match's monsters, which has died |
--- | `talk` | player, npc | It has clicked on an NPC of the match's own map |
--- | `second` | | Each second |
--- | `start_again` | | A world event that still runs is started, by its timetable or by a game master |
--- | `called_off` | | An admin has stopped the match. It ends after this handler |
--- ```lua
--- match:on("join", function(player)
---   player:tell("Welcome to " .. match.name)
--- end)
--- match:wait("1m")
--- --< Welcome to
--- ```
---@param event "second"|"start_again"|"called_off"
---@param handler fun()
---@overload fun(self: Match, event: "join"|"arrive"|"away"|"back", handler: fun(player: Player))
---@overload fun(self: Match, event: "death", handler: fun(player: Player, killer: Player?))
---@overload fun(self: Match, event: "leave", handler: fun(player: Player, reason: string))
---@overload fun(self: Match, event: "kill"|"talk", handler: fun(player: Player, monster: Monster))
function Match:on(event, handler) end

--- Shows the members a golden notice.
--- ```lua
--- match:announce("Round one!")
--- --< Round one!
--- ```
---@param text Text
function Match:announce(text) end

--- Says what is happening, in a few words. From then on, anyone can [watch the match](gaion.md#watching) on the site.
--- ```lua
--- match:set_status("Round one")
--- match:wait("1m")
--- --> /watch Ann
--- --< Round one
--- ```
---@param text Text
function Match:set_status(text) end

--- Says that players cannot take part in a world event for this long. `/events` and the site count the time down, and
--- show its status again afterwards. Without a time, it is open at once.
--- ```lua
--- match:set_opens_in("5m")
--- match:announce("Come back in five minutes.")
--- --< Come back in five minutes.
--- ```
---@param time? Time
function Match:set_opens_in(time) end

--- Lets a world event with `starts` end after this much time, in place of its `open_for`. The new end outlasts a restart.
--- ```lua
--- devias.game("storm", { name = "Storm", world_event = true, starts = { "03:33" }, open_for = "1h" }, function(match)
---   match:move_end("5s")
---   match:wait()
---   devias.announce("The storm is over.")
--- end)
--- --> /event start Storm
--- --> wait 6s
--- --< The storm is over.
--- ```
---@param time Time
function Match:move_end(time) end

--- Lets nobody else in. In a game that is still open, the next player starts another match.
--- ```lua
--- match:wait("5s", function()
---   return #match.players >= 4
--- end)
--- match:close()
--- match:announce("The doors are shut.")
--- --> wait 5s
--- --< The doors are shut.
--- ```
function Match:close() end

--- Sets the game's `waves` going.
--- ```lua
--- match:start_waves()
--- match:wait(1)
--- match:announce("Goblins: " .. #match:monsters("Goblin"))
--- --> wait 1s
--- --< Goblins: 5
--- ```
function Match:start_waves() end

--- Stops the waves, and takes all of the match's monsters away.
--- ```lua
--- match:spawn("Spider")
--- match:clear()
--- match:wait(1)
--- match:announce("Left: " .. #match:monsters())
--- --> wait 1s
--- --< Left: 0
--- ```
function Match:clear() end

--- Works like `devias.spawn`, for a monster that belongs to the match and leaves with it.
--- ```lua
--- local boss = match:spawn("Golden Titan", { life = 90000, boss = true })
--- match:announce(boss.name .. " has " .. boss.life .. " life.")
--- --< Golden Titan has 90000 life.
--- ```
---@param name string
---@param options? SpawnOptions
---@return Monster
function Match:spawn(name, options) end

--- Returns the living monsters on the match's map, or those of one kind.
--- ```lua
--- match:spawn("Spider")
--- match:wait(1)
--- match:announce("Spiders: " .. #match:monsters("Spider"))
--- --> wait 1s
--- --< Spiders: 1
--- ```
---@param name? string
---@return Monster[]
function Match:monsters(name) end

--- Makes an area of the match's own map a wall, or opens it again.
--- ```lua
--- match:set_barrier("120,100-150,101", true)
--- match:wait("10s")
--- match:set_barrier("120,100-150,101", false)
--- match:announce("The way is open.")
--- --> wait 10s
--- --< The way is open.
--- ```
---@param area string
---@param is_closed boolean
function Match:set_barrier(area, is_closed) end

--- Says which members may strike each other. Such a kill makes no outlaw. Safe zones still hold.
--- ```lua
--- match:allow_fights("everyone")
--- ```
---@param who "everyone"|"teams"|"nobody"
function Match:allow_fights(who) end

--- Puts a member into a team.
--- ```lua
--- for place, player in ipairs(match.players) do
---   match:set_team(player, place % 2)
--- end
--- match:allow_fights("teams")
--- ```
---@param player Player
---@param team integer? From 0 to 255, or nil for none.
function Match:set_team(player, team) end

--- Makes a party of up to five members, which they cannot change. Each returns to its own party when it leaves the match.
--- ```lua
--- match:form_party(match.players)
--- ```
---@param players Player[] The first is the leader.
function Match:form_party(players) end

--- Puts an item into a member's bag for this match alone, or at its feet if the bag is full. The item is never saved, and
--- vanishes when its carrier leaves. It can only be carried, or thrown down for another member.
--- ```lua
--- match:lend(player, "Rena")
--- match:wait(1)
--- player:tell("You carry " .. #player.lent_items .. " flag, and own " .. player:count("Rena") .. " Rena")
--- --> wait 2s
--- --< You carry 1 flag, and own 2 Rena
--- ```
---@param player Player
---@param item string
function Match:lend(player, item) end

--- Lays an item on the match's map, which is lent to the member who picks it up.
--- ```lua
--- match:lay("Rena", 135, 95)
--- ```
---@param item string
---@param x integer
---@param y integer
function Match:lay(item, x, y) end

--- Takes back what the match has lent to one member. Without a member, it clears all bags and the ground.
--- ```lua
--- match:lend(player, "Rena")
--- match:take_back(player)
--- match:wait(1)
--- player:tell("You carry " .. #player.lent_items)
--- --> wait 2s
--- --< You carry 0
--- ```
---@param player? Player
function Match:take_back(player) end

--- Returns a member's team.
--- ```lua
--- match:set_team(player, 2)
--- match:wait(1)
--- player:tell("Your team: " .. match:team_of(player))
--- --> wait 1s
--- --< Your team: 2
--- ```
---@param player Player
---@return integer?
function Match:team_of(player) end

--- Puts a member out, at the exit gate. What it has paid to enter is spent.
--- ```lua
--- match:on("leave", function(player, reason)
---   player:tell("You have left: " .. reason)
--- end)
--- match:send_out(player)
--- match:wait("1m")
--- --< You have left: sent_out
--- ```
---@param player Player
function Match:send_out(player) end

--- Lets a member stay in the match when it dies. It then returns at this place of the match's map.
--- ```lua
--- match:set_respawn(player, "130,90-132,92")
--- match:on("death", function(fallen)
---   fallen:tell("Get up!")
--- end)
--- match:wait(1)
--- player:kill()
--- match:wait("1m")
--- --> wait 2s
--- --< Get up!
--- ```
---@param player Player
---@param place string
function Match:set_respawn(player, place) end

--- Brings a member back to its respawn place now, with full life and without buffs. It may be alive.
--- ```lua
--- match:set_respawn(player, "130,90")
--- match:respawn(player)
--- match:wait(1)
--- player:tell("You are at " .. player.x)
--- --> wait 1s
--- --< You are at 130
--- ```
---@param player Player
function Match:respawn(player) end

--- Lets a player watch a contest that has its own map. It is then an unseen member without a team, and can only walk.
--- ```lua
--- for _, onlooker in ipairs(devias.players("Noria")) do
---   match:add_spectator(onlooker)
--- end
--- ```
---@param player Player
function Match:add_spectator(player) end

--- What `match:reward` pays.
---@class Reward
---@field zen? integer It is multiplied by the player's rate.
---@field experience? integer It is multiplied by the player's rate.
---@field ancient_items? integer So many random pieces of ancient sets, up to 10.
---@field items? Items They drop for this player alone, and come as a delivery if they are not picked up.
---@field points? integer Points for `ranking`.
---@field ranking? Ranking The ranking that gets the points.

--- Pays a member, once in a match, and spends what it has paid to enter in the same save. Use it for the prize, so that
--- no crash leaves a player with both the prize and the ticket. Returns false for someone who is no member. A second
--- reward for the same member is an error. A world event can pay any player. It returns false for an account that it
--- has paid already, also before a restart.
--- ```lua
--- match:reward(player, { zen = 2000, items = "Jewel of Soul" })
--- --< Delivered:
--- ```
---@param player Player
---@param reward Reward
---@return boolean
function Match:reward(player, reward) end

--- Ends the match from a command or from one of its handlers, as the end of its function would.
--- ```lua
--- match:on("kill", function(player)
---   player:tell("First blood ends the match.")
---   match:finish()
--- end)
--- match:spawn("Spider")
--- match:wait("5m")
--- --> kill Spider
--- --< First blood ends the match.
--- ```
function Match:finish() end

--- Ends the match, and gives the members back what they have paid to enter. Return from the match's function after it.
--- ```lua
--- if #match.players < 2 then
---   match:announce("Too few have come.")
---   match:cancel()
---   return
--- end
--- --< Delivered:
--- ```
function Match:cancel() end

--# Held item

--- A thrown item that the server keeps, because `devias.on_throw` has `hold`. Its owner gets it back if that handler fails
--- before its first wait, if a reload changes the script, or if the server stops.
---@class HeldItem
---@field pending boolean Whether it has been neither spent nor given back.
local HeldItem = {}

--- Uses it up. Give what it pays for before the next wait, so that both are saved together. It is an error unless it is pending.
--- ```lua
--- devias.on_throw("Rena", { hold = "Your wish" }, function(player, _, _, held)
---   devias.wait(2)
---   held:spend()
---   player:give_zen(500)
---   player:tell("Your wish has come true.")
--- end)
--- --> throw Rena
--- --> wait 3s
--- --< Your wish has come true.
--- ```
function HeldItem:spend() end

--- Gives it back as a delivery, wherever its owner is. Nothing happens unless it is pending.
--- ```lua
--- devias.on_throw("Rena", { hold = "The well is dry" }, function(_, _, _, held)
---   held:give_back()
--- end)
--- --> throw Rena
--- --> wait 1s
--- --< The well is dry
--- ```
function HeldItem:give_back() end

--# Panel and page

--- What `devias.panel` returns.
---@class Panel
local Panel = {}

--- Draws the panel again for all who look at it. Call it after changing a variable that it shows.
--- ```lua
--- local bid = 0
--- local auction = devias.panel("auction", { live = true }, function(page)
---   page:figure("Highest bid", bid)
--- end)
--- devias.every("5s", function()
---   bid = bid + 100
---   auction:redraw()
--- end)
--- --> /auction
--- --> wait 5s
--- --< Highest bid 100
--- ```
function Panel:redraw() end

--- What a panel's function draws on. A game client shows six lines, so put what matters first.
---@class Page
local Page = {}

--- Adds a sentence.
--- ```lua
--- page:line("The market opens at noon.")
--- --< The market opens at noon.
--- ```
---@param text Text
function Page:line(text) end

--- Adds a sentence that stands out.
--- ```lua
--- page:headline("You have won!", "good")
--- --< You have won!
--- ```
---@param text Text
---@param tone? "plain"|"good"|"bad"
function Page:headline(text, tone) end

--- Adds a value with its label. Several in a row stand side by side.
--- ```lua
--- page:figure("Jackpot", 25000)
--- --< Jackpot 25,000
--- ```
---@param label Text
---@param value Text
function Page:figure(label, value) end

--- Adds a bar that is partly filled.
--- ```lua
--- page:bar("Rena brought", 30, 100)
--- --< Rena brought 30/100
--- ```
---@param label Text
---@param value integer
---@param full integer
function Page:bar(label, value, full) end

--- Adds a table.
--- ```lua
--- page:table("Prizes", { "Place", "Prize" }, { { 1, "Wings" }, { 2, "A hat" } })
--- --< 1 / Wings
--- ```
---@param caption Text
---@param head Text[]
---@param rows Text[][]
function Page:table(caption, head, rows) end

--- Shows a time that counts down.
--- ```lua
--- page:countdown("Next draw in", "90s")
--- --< Next draw in 90 s
--- ```
---@param label Text
---@param time Time
function Page:countdown(label, time) end

--- Shows a match on its live map, unless a member forbids watching.
--- ```lua
--- for _, match in ipairs(game.matches) do
---   page:map(match)
--- end
--- ```
---@param match Match
function Page:map(match) end

--- The options of `page:button`.
---@class ButtonOptions
---@field label? Text The words on the button. Without them it shows its name.
---@field main? boolean Whether it is the usual next step, and stands out.
---@field confirm? Text A question that a browser asks first.
---@field number? integer[] The least and the most of a number that is entered beside it.
---@field choices? string[] Single words, of which one is chosen beside it.

--- Adds a button. In the game, players press it in MuMain's command window or type `/PANEL NAME`. A press works only while
--- the panel would still draw this button, so the handler need not check that again.
--- ```lua
--- devias.panel("well", { title = "The wishing well" }, function(page, account)
---   page:figure("Your wishes", account.saved.wishes or 0)
---   page:button("wish", { label = "Make a wish", number = { 1, 3 } }, function(_, count)
---     account.saved.wishes = (account.saved.wishes or 0) + count
---   end)
--- end)
--- --> /well wish 2
--- --< Your wishes 2
--- ```
---@param name string One word in lower case.
---@param options ButtonOptions
---@param handler fun(account: Account, value: any)
---@overload fun(self: Page, name: string, handler: fun(account: Account))
function Page:button(name, options, handler) end

--# Ranking and limit

--- What `devias.ranking` returns. Points belong to a character, and never fall below 0.
---@class Ranking
local Ranking = {}

--- Adds points, or takes some away. Returns false if the player has left.
--- ```lua
--- ranking:add(player, 5)
--- ranking:add(player, -2)
--- player:tell("Points: " .. ranking:points(player))
--- --< Points: 3
--- ```
---@param player Player
---@param points integer
---@return boolean
function Ranking:add(player, points) end

--- Raises the player's points to this many if it has fewer, as for a personal best.
--- ```lua
--- ranking:raise(player, 7)
--- ranking:raise(player, 4)
--- player:tell("Best: " .. ranking:points(player))
--- --< Best: 7
--- ```
---@param player Player
---@param points integer
---@return boolean
function Ranking:raise(player, points) end

--- Returns the player's points.
--- ```lua
--- player:tell("Points: " .. ranking:points(player))
--- --< Points: 0
--- ```
---@param player Player
---@return integer
function Ranking:points(player) end

--- What `devias.daily_limit` returns.
---@class Limit
local Limit = {}

--- Counts one use. It refuses if the account has had all of today's.
--- ```lua
--- limit:use(player)
--- limit:use(player)
--- --< You can do that again in
--- ```
---@param who Player|Account
function Limit:use(who) end

--- Returns whether the account has had all of today's uses. It is also true of one that has left.
--- ```lua
--- player:tell(limit:is_reached(player) and "Come back tomorrow." or "Your gift is waiting.")
--- --< Your gift is waiting.
--- ```
---@param who Player|Account
---@return boolean
function Limit:is_reached(who) end
