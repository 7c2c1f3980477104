// Tells the server the browser's time zone, in which it then draws the pages of an account that has none.

import { language } from "./words.js";

const COOKIE = "tongist_zone";
const YEAR_SECONDS = 365 * 24 * 3600;

/** The account's own, or undefined for the device's. */
export const ownZone = document.documentElement.dataset.zone || undefined;

function partsOf(date, timeZone, options, locale = "en-US") {
  const parts = new Intl.DateTimeFormat(locale, { timeZone, hourCycle: "h23", ...options }).formatToParts(date);
  return Object.fromEntries(parts.map(({ type, value }) => [type, value]));
}

/** As in "UTC+5:30". A zone's abbreviation may be another's too. */
export function offsetAt(date, zone) {
  const numbers = Object.fromEntries(["year", "month", "day", "hour", "minute", "second"].map((part) => [part, "numeric"]));
  const { year, month, day, hour, minute, second } = partsOf(date, zone, numbers);
  const ahead = Math.round((Date.UTC(year, month - 1, day, hour, minute, second) - date) / 60_000);
  const [hours, minutes] = [Math.floor(Math.abs(ahead) / 60), Math.abs(ahead) % 60];
  return ahead ? `UTC${ahead < 0 ? "-" : "+"}${hours}${minutes ? `:${minutes}` : ""}` : "UTC";
}

/** As the server words it. */
function inWords(date, zone) {
  const options = { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };
  const { weekday, day, month, year, hour, minute } = partsOf(date, zone, options, language);
  const place = zone.split("/").pop().replace(/_/g, " ");
  return `${weekday} ${day} ${month} ${year}, ${hour}:${minute} ${place} (${offsetAt(date, zone)})`;
}

// A browser that hides where it is says UTC, and the league's zone is then the better guess.
const said = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
const zone = /^(?!Etc\/)\w+\//.test(said) ? said : "";
const known = document.cookie.split("; ").find((pair) => pair.startsWith(`${COOKIE}=`))?.split("=")[1] ?? "";

if (zone !== known) {
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `${COOKIE}=${zone}; path=/; max-age=${zone ? YEAR_SECONDS : 0}; samesite=lax${secure}`;
  // This page was drawn before the server knew.
  if (zone && !ownZone) {
    for (const time of document.querySelectorAll("time[data-when]")) time.textContent = inWords(new Date(time.dateTime), zone);
  }
}
