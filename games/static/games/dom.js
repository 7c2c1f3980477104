// Builds elements. Children that are strings become text, never markup.
import { language } from "../core/words.js";
import { offsetAt, ownZone } from "../core/zone.js";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** As `fill`, where a value may be an element or a list of them. Gives children. */
export const filledWith = (message, values) => message.split(/\{(\w+)\}/).flatMap((piece, i) => (i % 2 ? values[piece] : piece || []));

/** Joins those that there are. */
export const sentences = (...each) => each.filter(Boolean).join(" ");

/** The last item, or the last that passes `test`. */
export const last = (items, test = () => true) => [...items].reverse().find(test);

/** Calls back after each change of size, a frame later, so that the callback may change the size again. */
export const onResize = (element, callback) => new ResizeObserver(() => requestAnimationFrame(callback)).observe(element);

/** A time in the account's zone or else the device's, with its offset. English is written as in the device's own country. */
export const clockTime = (date, options) =>
  `${date.toLocaleString(language === "en" ? [] : language, { ...options, timeZone: ownZone })} ${offsetAt(date, ownZone)}`;
