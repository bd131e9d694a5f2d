// The bar at the foot of the page, which shows one notice at a time, and the list of the earlier ones.

// In milliseconds: how long a notice is shown before the next may replace it, and before it fades.
const LEAST_TIME = { bad: 4000, good: 2500, plain: 1500 };
const FRESH_FOR = 10_000;
// In a busy game the bar skips notices, so that it does not fall behind. The list still has them.
const MOST_WAITING = 3;
const MOST_KEPT = 50;

const bar = document.getElementById("notices");
const notice = document.getElementById("notice");
const earlier = document.getElementById("earlier");
const history = document.getElementById("history");
const historyButton = document.getElementById("show-history");
let waiting = [];
let turnTimer = null;
let fadeTimer = null;

// `path` is the address of a page that the notice is about.
export function tell(words, tone, path) {
  const line = Object.assign(document.createElement("p"), { className: tone, textContent: words });
  if (path) line.append(" ", Object.assign(document.createElement("a"), { href: path, textContent: bar.dataset.link }));
  earlier.prepend(line.cloneNode(true));
  earlier.children[MOST_KEPT]?.remove();

  if (tone === "bad") {
    // A refusal answers what the visitor has just done, so it does not wait.
    waiting.unshift(line);
    clearTimeout(turnTimer);
    turnTimer = null;
  } else {
    waiting = [...waiting, line].slice(-MOST_WAITING);
  }
  showHeld();
}

// Shows the next notice if it is time. While something spins, a notice would give the result away.
export function showHeld() {
  if (turnTimer || waiting.length === 0 || document.querySelector(".spinning")) return;
  const line = waiting.shift();
  notice.replaceChildren(line);
  notice.classList.remove("old");
  historyButton.hidden = false;
  clearTimeout(fadeTimer);
  fadeTimer = setTimeout(() => notice.classList.add("old"), FRESH_FOR);
  turnTimer = setTimeout(() => {
    turnTimer = null;
    showHeld();
  }, LEAST_TIME[line.className]);
}

historyButton.addEventListener("click", () => history.showModal());
history.querySelector("button").addEventListener("click", () => history.close());
