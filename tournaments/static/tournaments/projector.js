// Shows the projector's slides in turn, and runs the round's clock. Both go on while the connection is lost.
import { pgettext } from "../core/words.js";
import { look } from "./live.js";

const SLIDE_MS = 10_000;
const TICK_MS = 250;
const LAST_MINUTES_S = 300;

const [slides, screen] = ["slides", "screen"].map((id) => document.getElementById(id));
let [index, moment, timer] = [0, slides.dataset.moment];
let clock = null;

function draw() {
  if (index >= slides.children.length) index = 0;
  const slide = slides.children[index].cloneNode(true);
  screen.replaceChildren(slide);
  const list = slide.querySelector("ul");
  list?.style.setProperty("--lines", Math.ceil(list.children.length / list.dataset.columns));
  // A name that does not fit gets two smaller lines.
  const long = [...slide.querySelectorAll("bdi")].filter((name) => name.scrollWidth > name.clientWidth);
  for (const name of long) name.className = "long";
  tick();
}

function turn(step) {
  const count = slides.children.length;
  if (index + step === count && slides.dataset.nextPart) {
    history.replaceState(null, "", `?part=${slides.dataset.nextPart}`);
    look();
  }
  index = (index + step + count) % count;
  draw();
  clearTimeout(timer);
  timer = setTimeout(turn, SLIDE_MS, 1);
}

/** The server says what is left, so it does not matter what time this computer thinks it is. */
function setClock() {
  const told = document.getElementById("clock")?.dataset;
  if (told?.left !== clock?.told || told?.running !== clock?.running) {
    clock = told ? { told: told.left, running: told.running, at: performance.now() } : null;
  }
  tick();
}

function tick() {
  if (!clock) return;
  const gone = clock.running === undefined ? 0 : (performance.now() - clock.at) / 1000;
  const left = Math.ceil(clock.told - gone);
  for (const face of document.querySelectorAll("header .clock, #screen .clock")) {
    face.textContent = left > 0 ? inDigits(left) : pgettext("is up", "Time");
    face.classList.toggle("late", left <= LAST_MINUTES_S);
  }
}

function inDigits(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

function onNews() {
  if (moment === slides.dataset.moment) return draw();
  [moment, index] = [slides.dataset.moment, 0];
  return turn(0);
}

/** Not every browser can, and a hidden tab loses it. */
function stayAwake() {
  if ("wakeLock" in navigator && !document.hidden) navigator.wakeLock.request("screen").catch(() => {});
}

new MutationObserver(onNews).observe(slides, { subtree: true, childList: true, characterData: true, attributes: true });
document.addEventListener("redrawn", setClock);
document.addEventListener("visibilitychange", stayAwake);
addEventListener("resize", draw);
addEventListener("keydown", ({ key }) => ["ArrowLeft", "ArrowRight"].includes(key) && turn(key === "ArrowLeft" ? -1 : 1));
document.getElementById("back").addEventListener("click", () => turn(-1));
document.getElementById("next").addEventListener("click", () => turn(1));

setInterval(tick, TICK_MS);
setClock();
turn(0);
stayAwake();
