// Changes the page until it equals a new drawing, and keeps every element that is in both. That is why the focus, a
// half-typed date, an open list of choices and a tap in progress all survive a redraw.

// The choices that the visitor has made. They stay for as long as their option does.
const chosen = new WeakMap();
document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) chosen.set(target, target.value);
});

export function forgetChoice(select) {
  chosen.delete(select);
}

// Elements with the same key are the same thing in two drawings. A button's class is only its look.
function keyOf(element) {
  const kind = element.matches("button") ? "" : element.classList[0];
  return `${element.tagName} ${element.dataset.key ?? element.dataset.command ?? kind}`;
}

export function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  // A browser does not let the `value` attribute overwrite what was typed, so boxes need no care here.
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "data-unready") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
  if (old instanceof HTMLSelectElement) {
    const options = [...old.options];
    const kept = options.find((option) => option.value === chosen.get(old));
    const option = kept ?? options.find((option) => option.defaultSelected) ?? options[0];
    old.selectedIndex = options.indexOf(option);
  }
}

function patchChildren(parent, fresh) {
  const unused = new Map();
  for (const child of parent.children) {
    const key = keyOf(child);
    if (!unused.has(key)) unused.set(key, []);
    unused.get(key).push(child);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const kept = node instanceof Element && unused.get(keyOf(node))?.shift();
    if (!kept) return node;
    patch(kept, node);
    return kept;
  });

  // Moving an element takes its focus away. With the others gone first, it moves only if the order has changed.
  const staying = new Set(wanted);
  for (const node of [...parent.childNodes]) {
    if (!staying.has(node)) node.remove();
  }
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}
