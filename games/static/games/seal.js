// Keeps a game's evidence while it is played. At its end, has the record checked, and shows a seal or a warning.
import { fill, gettext, ngettext } from "../core/words.js";
import { ApiError, backoff, get, isPassing, sleep } from "./api.js";
import { canCheck, checkRecord, fingerprint } from "./checking.js";
import { html, last, sentences } from "./dom.js";
import { keep, kept, lasts, saveFile } from "./evidence.js";
import { isOver } from "./reports.js";

const MOST_RECEIPTS = 1000;
const HEADLINES = {
  checking: gettext("Checking this game…"),
  sealed: gettext("Checked by your browser: it holds"),
  partial: gettext("Partly checked by your browser"),
  unchecked: gettext("This game has not been checked"),
  alarm: gettext("Warning: this game's record does not hold"),
};
const NO_WEBCRYPTO = gettext("This page came over plain http, where browsers give no WebCrypto, so it can check nothing. Download the files, and check them elsewhere.");

const byId = (id) => document.getElementById(id);
const list = (title, findings) => (findings.length ? [html("h3", {}, title), html("ul", {}, findings.map((text) => html("li", {}, text)))] : []);

/** Returns `onGame`, for each view of the game, and `onReceipt`, for each accepted move. */
export function watchEvidence(id, tournament) {
  let game, record;
  let attempt = 0;

  async function fetchKeys() {
    const keys = (await get("keys/")).results.map((row) => row.public_key);
    keep(id, (before) => ({ keys: [...new Set([...(before.keys ?? []), ...keys])] }));
    return keys;
  }

  async function keepKeys() {
    for (let failures = 0; !(await fetchKeys().catch((error) => !isPassing(error))); failures++) await sleep(backoff(failures));
    drawKept();
  }

  function drawKept() {
    const { receipts = [], keys = [], commitment } = kept(id) ?? {};
    const keeps = keys.length
      ? gettext("This browser keeps the shuffle's commitment ({commitment}…), the server's key ({key}) and {receipts}.")
      : gettext("This browser keeps the shuffle's commitment ({commitment}…) and {receipts}.");
    const counted = fill(ngettext("{count} receipt", "{count} receipts", receipts.length), { count: receipts.length });
    byId("proof-kept").textContent = sentences(
      fill(keeps, { commitment: commitment?.slice(0, 8), key: keys.length && fingerprint(keys[0]), receipts: counted }),
      !lasts(id) && gettext("It cannot store them, so they are lost when you leave this page."),
    );
    byId("save-receipts").hidden = !receipts.length;
  }

  function show(state, ...findings) {
    const [panel, seal] = [byId("proof"), byId("seal")];
    panel.dataset.state = seal.dataset.state = state;
    byId("proof-title").textContent = seal.textContent = HEADLINES[state];
    byId("proof-findings").replaceChildren(...findings.flat());
    seal.hidden = byId("save-record").hidden = byId("proof-further").hidden = false;
    if (state !== "alarm") return;
    byId("live").before(panel);
    byId("proof-title").focus();
  }

  function showFindings({ faults, checked, gaps, unchecked }) {
    const notChecked = list(gettext("Not checked"), [...gaps, ...unchecked]);
    if (!faults.length) return show(gaps.length ? "partial" : "sealed", list(gettext("Checked"), checked), notChecked);
    const advice = html("p", {}, gettext("Download the evidence now, and show it to the organiser or to someone you trust."));
    show("alarm", html("div", { role: "alert" }, list(gettext("What is wrong"), [...new Set(faults)])), advice, notChecked);
  }

  async function check() {
    if (!canCheck()) return show("unchecked", html("p", {}, NO_WEBCRYPTO));
    if (byId("seal").dataset.state === "alarm") return; // The evidence must not be replaced by a better record.
    const own = ++attempt;
    if (byId("seal").hidden) show("checking");
    for (let failures = 0; own === attempt; failures++) {
      // Read first, so that nothing is held against the record which came after it.
      const [shown, evidence] = [game, kept(id) ?? { commitment: game.commitment }];
      try {
        const fetched = await get(`games/${id}/record/`);
        const found = await checkRecord(fetched, shown, evidence, await fetchKeys());
        if (own !== attempt) return;
        record = fetched;
        if (!found.faults.length) keep(id, () => ({ sealed: { seq: fetched.events.length, hash: last(fetched.events).hash } }));
        return showFindings(found);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        const next = isPassing(error) ? gettext("This page will keep trying.") : gettext("Reload the page to try again.");
        if (own === attempt) show("unchecked", html("p", {}, sentences(gettext("The record could not be fetched."), error.message, next)));
        if (!isPassing(error)) return;
        await sleep(backoff(failures));
      }
    }
  }

  function onGame(next) {
    const before = game;
    game = next;
    if (!kept(id)?.commitment) keep(id, () => ({ commitment: game.commitment, beforeDeal: game.status === "waiting", tournament }));
    if (!before && !(isOver(game) && canCheck())) keepKeys();
    drawKept();
    if (isOver(game) && game.seq !== before?.seq) check().then(drawKept);
  }

  function onReceipt(receipt, move) {
    keep(id, ({ receipts = [], entropy = {} }) => ({
      receipts: [...receipts, receipt].slice(-MOST_RECEIPTS),
      entropy: move.type === "ready" && game.you ? { ...entropy, [game.you.seat]: move.entropy } : entropy,
    }));
    drawKept();
    // The stream can tell of the end before the last move's answer comes.
    if (isOver(game)) check();
  }

  byId("save-receipts").addEventListener("click", () => saveFile(`receipts-${id}.json`, kept(id).receipts));
  // The one that was checked: a server that lies may send another next time.
  byId("save-record").addEventListener("click", (click) => {
    if (!record) return;
    click.preventDefault();
    saveFile(`record-${id}.json`, record);
  });
  return { onGame, onReceipt };
}
