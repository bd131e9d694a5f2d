// Shows the drawings that the server sends, and sends back presses. The rules and the HTML are the server's.
"use strict";

const stage = document.getElementById("screen");
const offline = document.getElementById("offline");
let feed, page, deadline;

function connect() {
  feed?.close();
  // Browsers allow a site six connections, so a tab that nobody looks at holds none.
  if (document.hidden) return;
  feed = new EventSource(location.pathname.replace("/play/", "/live/"));
  feed.addEventListener("page", (event) => (page = event.data));
  feed.addEventListener("panel", (event) => draw(event.data));
  feed.addEventListener("news", (event) => tell(event.data));
  feed.onerror = () => {
    feed.close();
    offline.hidden = false;
    setTimeout(reconnect, 2000);
  };
}

// A stream cannot say why it ended, but the page redirects if the session has.
async function reconnect() {
  if (document.hidden) return;
  const answer = await fetch(location.pathname).catch(() => null);
  if (answer?.redirected) location.assign("/");
  else connect();
}

const boxes = () => [...stage.querySelectorAll("[name=value]")];
const nameOf = (box) => `${box.form.dataset.command} ${[...box.form.elements].indexOf(box)}`;
const spinOf = (panel) => panel?.querySelector("[data-spin]")?.dataset.spin;

function draw(html) {
  const old = stage.firstElementChild;
  const focused = document.activeElement.form?.dataset.command;
  const focusedAt = [...(document.activeElement.form?.elements ?? [])].indexOf(document.activeElement);
  const typed = new Map(boxes().filter((box) => box.dataset.typed).map((box) => [nameOf(box), box.value]));
  stage.innerHTML = html;
  const panel = stage.firstElementChild;
  offline.hidden = true;
  document.title = `${panel.querySelector("h1").textContent} · Devias`;
  const left = panel.querySelector("[data-left]")?.dataset.left;
  deadline = left && performance.now() + Number(left);
  tick();

  const path = `/play/${panel.dataset.panel}`;
  if (path !== location.pathname) {
    history.pushState(null, "", path);
    scrollTo(0, 0);
  }
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.pathname === path ? "page" : null;
  if (old?.dataset.panel !== panel.dataset.panel) return;

  // Someone else's move must not wipe what is being typed.
  for (const box of boxes().filter((box) => typed.has(nameOf(box)))) {
    box.value = typed.get(nameOf(box));
    box.dataset.typed = "yes";
  }
  [...panel.querySelectorAll("form")].find((form) => form.dataset.command === focused)?.elements[focusedAt]?.focus({ preventScroll: true });
  if (spinOf(old) && spinOf(panel) && spinOf(old) !== spinOf(panel)) spin(panel);
}

async function spin(panel) {
  panel.classList.add("spinning");
  await Promise.allSettled(panel.getAnimations({ subtree: true }).map((animation) => animation.finished));
  panel.classList.remove("spinning");
}

function tell(data) {
  const [, tone, words] = data.match(/^(\w+) (.*)/s);
  const line = Object.assign(document.createElement("p"), { className: tone, textContent: words });
  document.getElementById("news").append(line);
  setTimeout(() => line.remove(), 8000);
  stage.firstElementChild?.classList.remove("waiting");
}

function tick() {
  const clock = stage.querySelector("[data-left]");
  const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  if (clock) clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function noteInput({ target }) {
  const isTwin = (box) => box === target || (box.options && box.innerHTML === target.innerHTML);
  for (const box of boxes().filter(isTwin)) {
    if (box !== target) box.value = target.value;
    box.dataset.typed = "yes";
  }
}

stage.addEventListener("input", noteInput);
stage.addEventListener("change", noteInput);
stage.addEventListener("submit", async (event) => {
  event.preventDefault();
  const panel = stage.firstElementChild;
  if (panel.matches(".waiting, .spinning")) return;
  panel.classList.add("waiting");
  const body = new URLSearchParams(new FormData(event.target));
  const press = { form: stage.dataset.form, page, ticket: panel.dataset.ticket, command: event.target.dataset.command };
  for (const [name, value] of Object.entries(press)) body.set(name, value);
  for (const box of boxes()) delete box.dataset.typed;
  const answer = await fetch("/press", { method: "POST", body }).catch(() => null);
  if ([401, 403].includes(answer?.status)) location.reload();
  else if (!answer?.ok) tell("bad The server did not answer. Look at the panel before you try again.");
});

addEventListener("popstate", connect);
document.addEventListener("visibilitychange", connect);
setInterval(tick, 250);
connect();
