// Counts down to a deadline from the server's time. The device's own date is never read.
import { fill, gettext } from "../core/words.js";

const HURRY_SECONDS = 10;
const TICK_MS = 250;

export function timeInWords(seconds) {
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 48) return fill(gettext("{days} d {hours} h"), { days: Math.floor(hours / 24), hours: hours % 24 });
  if (hours) return fill(gettext("{hours} h {minutes} min"), { hours, minutes: minutes % 60 });
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Returns a function that sets the clock. `onHurry` gets the seconds left, once for each deadline. */
export function countdown(element, onHurry, wording = (time) => time) {
  let deadline, endsAt, hurried;

  function tick() {
    element.hidden = !deadline;
    if (!deadline) return;
    const seconds = Math.max(0, Math.floor((endsAt - performance.now()) / 1000));
    const hurry = seconds <= HURRY_SECONDS;
    element.textContent = wording(timeInWords(seconds));
    element.classList.toggle("hurry", hurry);
    if (hurry && hurried !== deadline) {
      hurried = deadline;
      onHurry(seconds);
    }
  }

  setInterval(tick, TICK_MS);
  return (until, now) => {
    [deadline, endsAt] = [until, performance.now() + Date.parse(until) - Date.parse(now)];
    tick();
  };
}
