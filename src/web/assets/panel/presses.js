// Sends a press to the server, but only one that the visitor can have meant.
//
// A tap counts only if its button has been there, unchanged, for long enough to be seen. It also must not closely
// follow another tap. So neither a double tap nor someone else's move can press a button that nobody has read.

import { tell } from "./notices.js";
import { forgetChoice } from "./patch.js";

// In milliseconds. Systems take two taps within half a second for a double tap.
const TIME_TO_SEE = 500;
const PATIENCE = 10_000;

const stage = document.getElementById("screen");
const question = document.getElementById("question");

// The id by which the server knows this page.
let page;
// When each form became ready to be pressed, or will.
const readyAt = new WeakMap();
let lastTapAt = -Infinity;
// When the finger or the mouse button went down, if it is still down.
let pointerDownAt = null;
// The press that the server has not answered yet: its form, its ticket and its timer.
let pending = null;
// The question that was last asked: its form and its words.
let asked = null;

const forms = () => [...stage.querySelectorAll("form")];
const boxesOf = (form) => [...form.querySelectorAll("[name=value]")];
const tapBeganAt = () => pointerDownAt ?? performance.now();
const ticket = () => stage.firstElementChild?.dataset.ticket;

export function notePage(id) {
  page = id;
  // The game may have moved on while the page was not connected.
  question.close();
  stopWaiting();
}

export function noteRefusal() {
  stopWaiting();
}

// Returns what a form would do, as far as the visitor can tell, and where its button is.
function describe(form) {
  const button = form.querySelector("button");
  const values = boxesOf(form).filter((box) => box.type !== "hidden").map((box) => box.value);
  return { meaning: [button.textContent, ...values].join("\n"), place: button.getBoundingClientRect() };
}

export function beforeDrawing() {
  return stage.firstElementChild && new Map(forms().map((form) => [form, describe(form)]));
}

// `before` is null for the first drawing, at which no tap can be aimed yet.
export function afterDrawing(before) {
  const changed = forms().filter((form) => before && hasChanged(before.get(form), describe(form)));
  for (const form of changed) delay(form);
  if (asked && (!asked.form.isConnected || asked.form.dataset.question !== asked.words)) question.close();

  // The server answers a press that has worked with a new ticket. Its words and numbers are then used up.
  if (pending && pending.ticket !== ticket()) {
    emptyBoxes(pending.form);
    stopWaiting();
  }
}

// Unless the button says otherwise, choices stay as they are, since the next press is likely to be about the same thing.
function emptyBoxes(form) {
  const choices = [...form.querySelectorAll("select")].map((select) => [select, select.value]);
  form.reset();
  for (const [select, value] of choices) {
    if ("forgets" in form.dataset) forgetChoice(select);
    else select.value = value;
  }
}

function hasChanged(old, now) {
  if (old?.meaning !== now.meaning) return true;
  // After a small shift, a tap that was aimed at the button still hits it.
  return (
    Math.abs(now.place.x - old.place.x) > now.place.width / 3 ||
    Math.abs(now.place.y - old.place.y) > now.place.height / 3
  );
}

function delay(element) {
  const time = performance.now() + TIME_TO_SEE;
  readyAt.set(element, time);
  element.toggleAttribute("data-unready", true);
  setTimeout(() => {
    if (readyAt.get(element) === time) element.removeAttribute("data-unready");
  }, TIME_TO_SEE);
}

// Returns whether the tap that is ending now was meant for this element. If so, the next tap has to wait.
function acceptTap(element) {
  const beganAt = tapBeganAt();
  if (beganAt < (readyAt.get(element) ?? 0) || beganAt < lastTapAt + TIME_TO_SEE) return false;
  lastTapAt = performance.now();
  delay(stage);
  return true;
}

function stopWaiting() {
  clearTimeout(pending?.timer);
  pending = null;
  stage.classList.remove("waiting");
}

function giveUp() {
  stopWaiting();
  tell(document.getElementById("notices").dataset.noAnswer, "bad");
}

// A hidden box stands for a choice that is shown beside another button.
function valueOf(box) {
  if (!box.dataset.from) return box.value;
  const showing = forms().find((form) => form.dataset.command === box.dataset.from);
  return boxesOf(showing)[box.dataset.place].value;
}

async function send(form) {
  const body = new URLSearchParams({ form: stage.dataset.form, page, ticket: ticket(), command: form.dataset.command });
  for (const box of boxesOf(form)) body.append("value", valueOf(box));
  pending = { form, ticket: ticket(), timer: setTimeout(giveUp, PATIENCE) };
  stage.classList.add("waiting");
  const answer = await fetch("/press", { method: "POST", body }).catch(() => null);
  if ([401, 403].includes(answer?.status)) location.reload();
  else if (!answer?.ok && pending) giveUp();
}

function ask(form) {
  asked = { form, words: form.dataset.question };
  document.getElementById("question-words").textContent = asked.words;
  question.showModal();
}

stage.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (stage.matches(".waiting, .spinning") || !acceptTap(form)) return;
  if (form.dataset.question) ask(form);
  else send(form);
});

// The second tap of a double tap lands on the question, and must not answer it.
question.addEventListener("click", ({ target }) => {
  if (!target.matches("button") || !acceptTap(question)) return;
  const { form } = asked;
  question.close();
  if (target.id === "agree") send(form);
});

// Nor must it follow a link that now lies where the button was.
document.addEventListener("click", (event) => {
  if (event.target.closest("a") && tapBeganAt() < lastTapAt + TIME_TO_SEE) event.preventDefault();
});

document.addEventListener("pointerdown", (event) => (pointerDownAt = event.timeStamp), true);
document.addEventListener("keydown", (event) => {
  pointerDownAt = null;
  // A key that is held down is one press.
  if (event.repeat && event.key === "Enter") event.preventDefault();
}, true);
// A click from a screen reader has no pointer, so the last pointer's time must not outlive its own click.
document.addEventListener("click", () => setTimeout(() => (pointerDownAt = null)));
document.addEventListener("pointercancel", () => (pointerDownAt = null));
