-- A quiz every evening. The first to type /guess with the right answer wins a jewel. A game master starts one with /quiz.
local text = devias.texts {
  en = {
    question = "Quiz {round} of {rounds}: {question} Type /guess and your answer.",
    right = "{name} is right: {answer}.",
    nobody = "Nobody knew: {answer}.",
    wrong = "That is not it.",
    no_question = "There is no question now.",
    running = "A quiz is running already.",
  },
}
local ranking = devias.ranking("quiz", "Quiz")

local ROUNDS = 3
local TIME_TO_ANSWER = "45s"
local prize = { item = "Jewel of Bless" }

---@class QuizQuestion
---@field question string
---@field answer string

---@type QuizQuestion[]
local questions = {
  { question = "In which town do elves begin?", answer = "Noria" },
  { question = "Which map lies under water?", answer = "Atlans" },
  { question = "Who lets you into Devil Square?", answer = "Charon" },
  { question = "Which town is covered in snow?", answer = "Devias" },
  { question = "Who guards the door to Doppelganger?", answer = "Lugard" },
}

local is_running = false
--- The question that nobody has answered yet.
---@type QuizQuestion?
local open_question = nil

local function hold_quiz()
  is_running = true
  local unasked = table.move(questions, 1, #questions, 1, {})
  for round = 1, ROUNDS do
    local question = table.remove(unasked, math.random(#unasked))
    open_question = question
    devias.announce(text.question { round = round, rounds = ROUNDS, question = question.question })
    devias.wait(TIME_TO_ANSWER)
    if open_question then
      devias.announce(text.nobody(question))
    end
  end
  open_question = nil
  is_running = false
end

devias.at("19:30", function()
  if not is_running then
    hold_quiz()
  end
end)

devias.command("quiz", { help = "starts a quiz", role = "gm" }, function()
  if is_running then
    devias.refuse(text.running)
  end
  hold_quiz()
end)

devias.command("guess", { help = "answers the quiz", args = { "answer: text" } }, function(player, guess)
  if not open_question then
    return devias.refuse(text.no_question)
  elseif guess:lower() ~= open_question.answer:lower() then
    return devias.refuse(text.wrong)
  end
  -- A delivery waits for room, so a full bag does not cost the winner the round.
  player:deliver { items = prize.item, note = "the quiz's prize" }
  ranking:add(player, 1)
  devias.announce(text.right { name = player, answer = open_question.answer })
  -- A refusal does not undo a change of a variable, so this comes last.
  open_question = nil
end)
