addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Puts what was typed back into a form that has just been refused.
function refill(refused) {
  const sent = new FormData();
  for (const field of refused.content.querySelectorAll("input")) sent.append(field.name, field.value);
  const isAsSent = (field) => !sent.has(field.name) || sent.getAll(field.name).includes(field.value);
  const form = [...document.forms].find(
    (form) =>
      form.getAttribute("action") === refused.dataset.action &&
      [...form.querySelectorAll("[type=hidden]")].every(isAsSent),
  );
  for (const field of form?.querySelectorAll("input:not([type=hidden], [type=password]), select, textarea") ?? []) {
    if (["checkbox", "radio"].includes(field.type)) field.checked = sent.getAll(field.name).includes(field.value);
    else if (sent.has(field.name)) field.value = sent.get(field.name);
  }
}

// Fetches a part of the page again and again, while the page can be seen.
function keepFresh(path, milliseconds, show) {
  async function refresh() {
    if (!document.hidden) {
      // A session that has ended is sent to the sign-in page, which is not the part that was asked for.
      const answer = await fetch(path, { redirect: "error" }).catch(() => null);
      const html = answer?.ok ? await answer.text().catch(() => null) : null;
      document.getElementById("stale").hidden = html !== null;
      if (html !== null) show(html);
    }
    setTimeout(refresh, milliseconds);
  }
  setTimeout(refresh, milliseconds);
}

function followOnline(online) {
  const identity = (control) => control.value ?? control.href;
  keepFresh("/online", 2000, (html) => {
    const fresh = document.createElement("div");
    fresh.innerHTML = html;
    // A press in progress, or a selection, would be lost with the old rows.
    const isInUse = online.matches(":active") || (!getSelection().isCollapsed && online.contains(getSelection().anchorNode));
    if (isInUse || fresh.textContent === online.textContent) return;
    const focused = online.contains(document.activeElement) && identity(document.activeElement);
    online.replaceChildren(...fresh.childNodes);
    [...online.querySelectorAll("a, button")].find((it) => identity(it) === focused)?.focus({ preventScroll: true });
  });
}

function followMap(map) {
  const SIDE = 256;
  const CLOSEST = 16;
  const marked = () => document.getElementById("marked");
  let zoom = marked() ? 4 : 1;
  // While this is null, the view follows the marked player.
  let chosen = null;
  let centre = { x: SIDE / 2, y: SIDE / 2 };

  function draw() {
    centre = chosen ?? (marked() ? { x: marked().cx.baseVal.value, y: marked().cy.baseVal.value } : centre);
    const side = SIDE / zoom;
    const corner = (middle) => Math.max(0, Math.min(SIDE - side, middle - side / 2));
    map.setAttribute("viewBox", `${corner(centre.x)} ${corner(centre.y)} ${side} ${side}`);
    map.style.setProperty("--zoom", zoom);
    map.classList.toggle("close", zoom >= 4);
    const gone = document.getElementById("gone");
    if (gone) gone.hidden = marked() !== null;
  }

  function zoomBy(factor) {
    zoom = Math.max(1, Math.min(CLOSEST, zoom * factor));
    if (zoom === 1) chosen = null;
    draw();
  }

  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => zoomBy(Number(button.dataset.zoom)));
  }
  map.addEventListener("click", (event) => {
    chosen = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
    zoomBy(2);
  });
  keepFresh(`/map/dots${location.search}`, 1000, (html) => {
    document.getElementById("dots").innerHTML = html;
    draw();
  });
  draw();
}

for (const [id, start] of [["refused", refill], ["online", followOnline], ["map", followMap]]) {
  const element = document.getElementById(id);
  if (element) start(element);
}
