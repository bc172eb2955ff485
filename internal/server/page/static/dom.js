// Small helpers for building and driving the page. Strings only ever become text nodes and attribute values.

/**
 * @template {Element} T
 * @param {string} id @param {new () => T} kind @returns {T}
 */
export function byId(id, kind) {
  const node = document.getElementById(id);
  if (!(node instanceof kind)) throw new Error(`#${id} is no ${kind.name}`);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Partial<HTMLElementTagNameMap[K]>} [properties] @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @param {ParentNode} root @param {string} selector @returns {HTMLElement[]} */
export function all(root, selector) {
  return [...root.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);
}

/** @param {Element} parent @param {(Node | string)[]} children more than can be spread into a call */
export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

/** @param {number} score in 0..1 @returns {HTMLElement} a bar of that length, and the number */
export function meter(score) {
  const node = el("span", { className: "meter" }, score.toFixed(2));
  node.style.setProperty("--score", String(score));
  return node;
}

/** @param {number} n @param {string} noun */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {string} s */
export function capitalise(s) {
  return s.charAt(0).toUpperCase() + s.slice(1);
}

/** @param {Blob} blob @param {string} name */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} message shown for a moment, and read out */
export function toast(message) {
  byId("toast", HTMLElement).replaceChildren(el("span", {}, message));
}

/**
 * Fills a group with radio buttons, the first one checked.
 * @param {HTMLElement} group @param {string[]} values @returns {() => string} gives the checked value
 */
export function radios(group, values) {
  const inputs = values.map((value, i) => el("input", { type: "radio", name: group.id, value, checked: i === 0 }));
  fill(
    group,
    inputs.map((input) => el("label", {}, input, capitalise(input.value))),
  );
  return () => inputs.find((input) => input.checked)?.value ?? "";
}

/**
 * Makes a group one stop for the Tab key, with arrows, Home and End to move inside it.
 * @param {HTMLElement} group @param {string} selector of the items
 * @returns {(draw: () => void) => void} redraws the group, and keeps the focus at its place
 */
export function roving(group, selector) {
  let current = 0;
  /** @param {number} index */
  const settle = (index) => {
    const items = all(group, selector);
    current = Math.max(0, Math.min(index, items.length - 1));
    items.forEach((item, i) => (item.tabIndex = i === current ? 0 : -1));
    return items.at(current);
  };
  group.addEventListener("focusin", () =>
    settle(all(group, selector).findIndex((item) => item === document.activeElement)),
  );
  group.addEventListener("keydown", (event) => {
    const right = group.dir === "rtl" ? -1 : 1;
    const steps = { ArrowLeft: -right, ArrowRight: right, ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };
    const step = new Map(Object.entries(steps)).get(event.key);
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    settle(current + step)?.focus();
  });
  return (draw) => {
    const focused = group.contains(document.activeElement);
    draw();
    const item = settle(current);
    if (focused) item?.focus({ preventScroll: true });
  };
}

/**
 * Scrolls a box so that a node in it can be seen. The window stays, or else what is under the pointer would change.
 * @param {HTMLElement} box @param {HTMLElement} node @returns {boolean} whether that was enough
 */
export function scrollWithin(box, node) {
  const frame = box.getBoundingClientRect();
  const top = Math.max(frame.top, 0);
  const bottom = Math.min(frame.bottom, innerHeight);
  const shows = () => node.getBoundingClientRect().top >= top && node.getBoundingClientRect().bottom <= bottom;
  if (!shows()) box.scrollTop += node.getBoundingClientRect().top - (top + bottom) / 2;
  return shows();
}

/** @param {string} id of a form @param {() => void} submitted */
export function onSubmit(id, submitted) {
  byId(id, HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    submitted();
  };
}
