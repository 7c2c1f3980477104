// Keeps each signed head of the log that this page is drawn at, and offers them and the proof to download.
import { fill, gettext, languageHeader, ngettext } from "../core/words.js";
import { sleep } from "../games/api.js";
import { allKept, keep, kept, lasts, saveFile } from "../games/evidence.js";

const MOST_HEADS = 50;
const BETWEEN_ASKS_MS = 3000;

const byId = (id) => document.getElementById(id);
const source = byId("tournament");
const id = byId("proof").dataset.tournament;
let [beforeProof, fetching] = [null, false];

const heads = () => kept(id)?.heads ?? [];
const isContradicted = (head, all) => all.some((other) => other.seq === head.seq && other.hash !== head.hash);
const receipts = () => allKept().filter((file) => file.tournament === id).flatMap((file) => file.receipts ?? []);

/** Over the limit, the head that is closest to the one before it goes. Those kept then still span the whole log. */
function thinned(all) {
  if (all.length <= MOST_HEADS) return all;
  const gap = (index) => (isContradicted(all[index], all) ? Infinity : Math.abs(all[index].seq - all[index - 1].seq));
  let closest = 1;
  for (let index = 2; index < all.length - 1; index++) if (gap(index) < gap(closest)) closest = index;
  return all.filter((_, index) => index !== closest);
}

function keepHead() {
  const head = JSON.parse(source.dataset.head || "null");
  if (head && !heads().some(({ hash }) => hash === head.hash)) keep(id, () => ({ heads: thinned([...heads(), head]) }));
  const [all, count] = [heads(), receipts().length];
  const told = fill(gettext("This browser keeps {heads} of the log, and {receipts} of your games."), {
    heads: fill(ngettext("{count} signed head", "{count} signed heads", all.length), { count: all.length }),
    receipts: fill(ngettext("{count} receipt", "{count} receipts", count), { count }),
  });
  const warning = gettext("It cannot store them, so they are lost when you leave this page.");
  byId("proof-kept").textContent = lasts(id) ? told : `${told} ${warning}`;
  byId("save-heads").hidden = false;
  byId("two-histories").hidden = !all.some((one) => isContradicted(one, all));
}

async function saveProof({ href, download }) {
  // A head that comes after the proof would seem to show that the proof was cut short.
  beforeProof = [...heads(), ...receipts()];
  for (;;) {
    const response = await fetch(href, { headers: { Accept: "application/json", ...languageHeader } });
    if (response.status === 200) return saveFile(download, await response.blob());
    const refusal = response.status === 202 ? null : await response.json();
    if (refusal && refusal.code !== "busy") return refusal.detail;
    byId("proof-news").textContent = refusal ? gettext("The server is busy. Keep this page open.") : gettext("The server is making the proof. Keep this page open.");
    await sleep(BETWEEN_ASKS_MS);
  }
}

for (const link of document.querySelectorAll("#proof a[download]")) {
  link.addEventListener("click", async (click) => {
    click.preventDefault();
    if (fetching) return;
    fetching = true;
    byId("proof-news").textContent = gettext("Fetching the proof…");
    byId("proof-news").textContent = (await saveProof(link).catch(() => gettext("The proof could not be fetched. Check your connection, and try again."))) ?? "";
    fetching = false;
  });
}
byId("save-heads").addEventListener("click", () => {
  // The heads that show two histories may have come after the proof, and must not be left out.
  const chosen = byId("two-histories").hidden && beforeProof ? beforeProof : [...heads(), ...receipts()];
  saveFile(`receipts-${id}.json`, chosen);
});
new MutationObserver(keepHead).observe(source, { attributeFilter: ["data-head"] });
keepHead();
