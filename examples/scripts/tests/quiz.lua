---@type table<string, string>
local answers = { elves = "noria", water = "ATLANS", Square = "Charon", snow = "Devias", door = "Lugard" }

---@param question string
---@return string
local function answer_to(question)
  for word, answer in pairs(answers) do
    if question:find(word) then
      return answer
    end
  end
  error("no answer to " .. question)
end

test("only the first right answer wins", { clock = "2027-01-04T19:29:50" }, function(kit)
  local ann = kit:join("Ann")
  local bob = kit:join("Bob")
  kit:wait("10s")
  local answer = answer_to(ann:expect("Quiz 1 of 3"))
  bob:say("/guess Lorencia")
  bob:expect("That is not it.")
  ann:say("/guess " .. answer)
  bob:say("/guess " .. answer)
  bob:expect("Ann is right")
  bob:expect("There is no question now.")

  kit:wait("135s")
  ann:expect("Quiz 3 of 3")
  ann:expect("Nobody knew")
  assert(ann:count("Jewel of Bless") == 1 and ann:points("quiz") == 1)
  assert(bob:count("Jewel of Bless") == 0)
end)

test("only a game master starts one, and only one at a time", function(kit)
  local ann = kit:join("Ann")
  local gil = kit:join("Gil", { role = "gm" })
  local gus = kit:join("Gus", { role = "gm" })
  assert(not ann:say("/quiz"):find("Quiz 1"))
  gil:say("/quiz")
  ann:expect("Quiz 1 of 3")
  gus:say("/quiz")
  gus:expect("A quiz is running already.")
end)
