// Shows the drawings that the server sends. The rules and the HTML are the server's.

import { showHeld, tell } from "./panel/notices.js";
import { patch } from "./panel/patch.js";
import { afterDrawing, beforeDrawing, notePage, noteRefusal } from "./panel/presses.js";

const stage = document.getElementById("screen");
const offline = document.getElementById("offline");
// The browser's own variant of the page's language, such as en-GB, writes dates as its user expects.
const language = document.documentElement.lang;
const locale = navigator.languages.find((wanted) => wanted.split("-")[0] === language) ?? language;
let feed;
let deadline;

function connect() {
  feed?.close();
  // Browsers allow a site six connections, so a tab that nobody looks at holds none.
  if (document.hidden) return;
  feed = new EventSource(location.pathname.replace("/play/", "/live/"));
  feed.addEventListener("page", (event) => notePage(event.data));
  feed.addEventListener("panel", (event) => draw(event.data));
  feed.addEventListener("news", (event) => {
    const [tone, words] = splitFirstWord(event.data);
    if (tone === "bad") noteRefusal();
    tell(words, tone);
  });
  feed.addEventListener("alert", (event) => {
    const [panel, words] = splitFirstWord(event.data);
    tell(words, "plain", `/play/${panel}`);
  });
  feed.onerror = () => {
    feed.close();
    offline.hidden = false;
    setTimeout(reconnect, 2000);
  };
}

function splitFirstWord(line) {
  const space = line.indexOf(" ");
  return [line.slice(0, space), line.slice(space + 1)];
}

// A stream cannot say why it ended, but the page redirects to the sign-in if the session has.
async function reconnect() {
  if (document.hidden) return;
  const answer = await fetch(location.pathname).catch(() => null);
  if (answer?.redirected) location.assign(answer.url);
  else connect();
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const panel = document.adoptNode(template.content.firstElementChild);
  for (const time of panel.querySelectorAll("time[datetime]")) {
    const style = { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(locale, style);
  }
  return panel;
}

const spinOf = (panel) => panel?.querySelector("[data-spin]")?.dataset.spin;

function draw(html) {
  const fresh = parse(html);
  const old = stage.firstElementChild;
  const isSamePanel = old?.dataset.panel === fresh.dataset.panel;
  const hasSpun = isSamePanel && spinOf(old) && spinOf(fresh) && spinOf(old) !== spinOf(fresh);
  const hadFocus = stage.contains(document.activeElement);

  const buttonsBefore = beforeDrawing();
  if (isSamePanel) patch(old, fresh);
  else stage.replaceChildren(fresh);
  const panel = stage.firstElementChild;
  offline.hidden = true;
  document.title = `${panel.querySelector("h1").textContent} · Devias`;
  const left = panel.querySelector("[data-left]")?.dataset.left;
  deadline = left && performance.now() + Number(left);
  tick();
  followAddress(`/play/${panel.dataset.panel}`);
  afterDrawing(buttonsBefore);

  // If the focused button is gone, the Tab key goes on from nearby. No button gets the focus, since Enter would press it.
  if (hadFocus && !stage.contains(document.activeElement)) {
    panel.querySelector(isSamePanel ? ".controls" : "h1").focus({ preventScroll: true });
  }
  if (hasSpun) spin();
}

// A button can lead to another panel, which has its own address.
function followAddress(path) {
  if (path !== location.pathname) {
    history.pushState(null, "", path);
    scrollTo(0, 0);
  }
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.pathname === path ? "page" : null;
}

async function spin() {
  stage.classList.add("spinning");
  await Promise.allSettled(stage.getAnimations({ subtree: true }).map((animation) => animation.finished));
  stage.classList.remove("spinning");
  showHeld();
}

function tick() {
  const clock = stage.querySelector("[data-left]");
  if (!clock) return;
  const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const minutes = Math.floor(seconds / 60);
  const twoDigits = (number) => String(number % 60).padStart(2, "0");
  const start = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes)}`;
  clock.textContent = `${start}:${twoDigits(seconds)}`;
}

addEventListener("popstate", connect);
document.addEventListener("visibilitychange", connect);
setInterval(tick, 250);
connect();
