// The public API, as the logged-in reader.
import { gettext, languageHeader } from "../core/words.js";

const PATIENCE_MS = 15_000;
const BUSY_MS = 2000;
const MOST_TRIES_WHILE_BUSY = 10;

/** Its message is for the reader, unlike that of a fault in a script. */
export class ApiError extends Error {}

/** `AbortSignal.timeout`, which the oldest browsers lack. */
export function timeoutSignal(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

/** Resolves to the answer. Rejects with words for the reader and, if the server refused, its `code`, `status` and `field`. */
async function call(address, options) {
  let response, body;
  const signal = timeoutSignal(PATIENCE_MS);
  try {
    const headers = { Accept: "application/json", ...languageHeader, ...options.headers };
    response = await fetch(`/api/v1/${address}`, { ...options, headers, signal });
    body = response.status === 204 ? null : await response.json();
  } catch {
    throw new ApiError(gettext("The server could not be reached. Check your connection, and try again."));
  }
  if (!response.ok) throw Object.assign(new ApiError(body.detail), { code: body.code, field: body.field, status: response.status });
  return body;
}

// The cookie comes first, since logging in again in another tab leaves this page's form with an old token.
const csrfToken = () =>
  /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]")?.value ?? "";

/** Asks again for a while if the server is turning readers away. */
export async function get(route, query = {}) {
  for (let failures = 0; ; failures++) {
    try {
      return await call(`${route}?${new URLSearchParams(query)}`, {});
    } catch (error) {
      if (error.code !== "busy" || failures >= MOST_TRIES_WHILE_BUSY) throw error;
      await sleep(BUSY_MS + backoff(failures));
    }
  }
}

export const post = (route, body = {}, headers = {}, options = {}) =>
  call(route, {
    ...options,
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken(), ...headers },
  });

/** Whether the same request may succeed later. */
export const isPassing = ({ status }) => !status || status === 429 || status > 500;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** How long to wait after so many failures in a row. It varies, so that a hall of phones does not return at once. */
export const backoff = (failures) => Math.min(400 * 2 ** failures, 5000) * (0.5 + Math.random() / 2);

/** Letters and digits from the browser's own random source. */
export const randomText = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
