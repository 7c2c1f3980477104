// Keeps each `data-live` part of a page up to date. A stream says when to look, and the server draws the page again.
import { sleep, timeoutSignal } from "../games/api.js";
import { follow } from "../games/stream.js";

const BETWEEN_LOOKS_MS = 1000;
// Some changes have no frame, such as a new tournament to enter.
const UNPROMPTED_MS = 60_000;
const PATIENCE_MS = 20_000;

const stale = document.getElementById("stale");
let [looking, wanted, drawnTitle] = [false, false];

const alike = (old, fresh) => old.nodeName === fresh.nodeName && idOf(old) === idOf(fresh);
const idOf = (node) => node.getAttribute?.("id");

// The server knows a second press by the form's token, so a redraw must not change it after the first.
const sentTokens = new WeakSet();
document.addEventListener("submit", ({ target }) => target.querySelectorAll("[name=csrfmiddlewaretoken]").forEach((token) => sentTokens.add(token)));

/** Changes only what differs, so focus, scrolling, typed text and opened details stay as the reader left them. */
function patch(old, fresh) {
  if (sentTokens.has(old) && old.name === fresh.name) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const spare = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const index = spare.findIndex((candidate) => alike(candidate, child));
    if (index < 0) return child;
    const [kept] = spare.splice(index, 1);
    patch(kept, child);
    return kept;
  });
  for (const child of spare) child.remove();
  arrange(old, children);
}

/** Elements are moved only if their order has changed, since a move resets their scrolling. */
function arrange(parent, children) {
  const elements = children.filter((child) => child.parentNode === parent && child.nodeType === Node.ELEMENT_NODE);
  const inOrder = elements.every((element, index) => element === parent.children[index]);
  const fixed = new Set(inOrder ? elements : []);
  let following = null;
  for (const child of [...children].reverse()) {
    if (!fixed.has(child) && (child.parentNode !== parent || child.nextSibling !== following)) parent.insertBefore(child, following);
    following = child;
  }
}

async function redraw() {
  const response = await fetch(location.href, { signal: timeoutSignal(PATIENCE_MS) });
  if (response.status === 404) return location.reload();
  if (!response.ok) throw new Error(response.statusText);
  // A busy server may give a drawing from before the change that it has told of.
  wanted ||= response.headers.has("Age");
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement;
  for (const part of document.querySelectorAll("[data-live]")) {
    const drawn = fresh.getElementById(part.id);
    if (!drawn) return location.reload(); // The reader has logged out in another tab.
    patch(part, drawn);
  }
  // Other scripts add to the title, so it is left alone until the server has a new one.
  if (drawnTitle && drawnTitle !== fresh.title) document.title = fresh.title;
  drawnTitle = fresh.title;
  if (document.activeElement !== focused) focused.focus({ preventScroll: true });
  document.dispatchEvent(new Event("redrawn"));
}

export async function look() {
  wanted = true;
  if (looking) return;
  looking = true;
  while (wanted) {
    wanted = false;
    const drawn = await redraw().then(() => true, () => false);
    if (stale) stale.hidden = drawn;
    wanted ||= !drawn;
    await sleep(BETWEEN_LOOKS_MS * (drawn ? 1 : 5));
  }
  looking = false;
}

function listen({ dataset }) {
  const lookIfShown = () => document.hidden || look();
  const handlers = { onFrame: lookIfShown, onState: (state) => state === "live" || lookIfShown() };
  try {
    follow(dataset.stream, handlers);
  } catch {
    // A frame that is denied storage cannot agree with other tabs on who keeps a connection.
    follow(dataset.stream, { ...handlers, counted: false });
  }
  document.addEventListener("visibilitychange", lookIfShown);
  setInterval(lookIfShown, UNPROMPTED_MS);
}

const source = document.querySelector("[data-stream]");
if (source?.hasAttribute("data-once-shown")) {
  const watcher = new ResizeObserver(() => {
    if (!source.offsetParent) return;
    watcher.disconnect();
    listen(source);
  });
  watcher.observe(source);
} else if (source) listen(source);

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
});
