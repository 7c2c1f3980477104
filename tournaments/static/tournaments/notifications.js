// The browser's own notifications. It allows them only over HTTPS, or on the machine that runs the server.
/* eslint-disable compat/compat, no-restricted-syntax -- An iPhone has none of this, so `supported` guards it all. */

import { gettext } from "../core/words.js";

const WORDS = {
  default: gettext("This browser can tell you when a game waits, while you have a tab of this site open."),
  granted: gettext("This browser tells you when a game waits, while you have a tab of this site open."),
  denied: gettext("This browser blocks notifications from this site. Its settings can allow them."),
};
const WORKER = new URL("notification-worker.js", import.meta.url);

const supported = isSecureContext && "Notification" in window;
const allowed = () => supported && Notification.permission === "granted";
const shown = new Map();

/** Browsers ask their user only after a press, so the home page has a button. */
export function offerNotifications(section) {
  if (!section || !supported) return;
  const button = section.querySelector("button");
  const draw = () => {
    section.querySelector("p").textContent = WORDS[Notification.permission];
    button.style.display = Notification.permission === "default" ? "" : "none";
  };
  // Old Safari takes only a callback.
  button.addEventListener("click", () => Notification.requestPermission(draw));
  section.hidden = false;
  draw();
}

/** `options.data` is the address that a press opens. A later one with the same `options.tag` replaces it. */
export async function notify(title, options) {
  if (!allowed()) return;
  try {
    const notification = new Notification(title, { ...options, renotify: true });
    shown.set(options.tag, notification);
    notification.onclick = () => {
      focus();
      if (location.pathname !== options.data) location.assign(options.data);
    };
  } catch {
    // Phones show them only through a service worker.
    (await activeWorker()).showNotification(title, { ...options, renotify: true });
  }
}

export async function withdraw(isStale) {
  if (!allowed()) return;
  const worker = await navigator.serviceWorker?.getRegistration(WORKER);
  for (const notification of [...shown.values(), ...((await worker?.getNotifications()) ?? [])]) {
    if (!isStale(notification.tag)) continue;
    notification.close();
    shown.delete(notification.tag);
  }
}

async function activeWorker() {
  const registration = await navigator.serviceWorker.register(WORKER);
  while (!registration.active) {
    const starting = registration.installing ?? registration.waiting;
    await new Promise((resolve) => starting.addEventListener("statechange", resolve, { once: true }));
  }
  return registration;
}
