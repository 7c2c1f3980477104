// Checks a finished game's record against what this browser kept, as docs/record-format.md specifies.
import { fill, gettext, ngettext } from "../core/words.js";
import { last, sentences } from "./dom.js";

const RECORD = "tongist-record/1";
const RECEIPT = "tongist-receipt/1";
const RULES_VERSION = 1;
const HAND_SIZE = 7;
const PACK = [..."CDHS"].flatMap((suit) => "2 3 4 5 6 7 8 9 10 J Q K A".split(" ").map((rank) => rank + suit));
const ED25519 = { name: "Ed25519" };
const SOME_VALID_KEY = `58${"66".repeat(31)}`; // the curve's base point

const utf8 = (text) => new TextEncoder().encode(text);
const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const hexOf = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");
const isHex = (text, digits) => typeof text === "string" && text.length === digits && /^[0-9a-f]+$/.test(text);
const same = (one, other) => canonical(one) === canonical(other);
const dataOf = (record, type) => record.events.filter((event) => event.type === type).map((event) => event.data);

export const fingerprint = (key) => key.slice(0, 16).match(/..../g).join(" ");
const ofKey = (message, key) => fill(message, { key: fingerprint(key) });

/** Browsers give WebCrypto only to https and to localhost. */
export const canCheck = () => Boolean(crypto.subtle);

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

async function keyedHash(secret) {
  const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return (text) => crypto.subtle.sign("HMAC", key, utf8(text));
}

const publicKey = (hex) => crypto.subtle.importKey("raw", bytes(hex), ED25519, false, ["verify"]);

async function isSignedByAny(keys, message, signature) {
  const by = async (key) => crypto.subtle.verify(ED25519, await publicKey(key), bytes(signature), utf8(message));
  return isHex(signature, 128) && (await Promise.all(keys.map((key) => by(key).catch(() => false)))).includes(true);
}

function isRecordOf(game, record) {
  const isEvent = (event, index) => event?.seq === index + 1 && isHex(event.hash, 64) && Boolean(event.data);
  const isWhole = Array.isArray(record?.events) && record.events.every(isEvent) && isHex(record.secret, 64) && isHex(record.public_key, 64);
  const first = isWhole && record.events[0];
  return Boolean(first) && record.format === RECORD && record.game === game.id && first.type === "game_created" && first.data.game === game.id;
}

async function checkCommitment({ record, game, kept }, found) {
  const commitment = hexOf(await crypto.subtle.digest("SHA-256", bytes(record.secret)));
  if ([kept.commitment, game.commitment, record.events[0].data.commitment].some((said) => said !== commitment)) {
    found.faults.push(gettext("The secret that shuffled the cards is not the one that the server committed to."));
  } else if (kept.beforeDeal) found.checked.push(gettext("The secret is the one that the server committed to before the deal."));
  else found.unchecked.push(gettext("That the secret was fixed before the deal: this browser first saw the game later."));
}

async function checkChain({ record: { events, secret }, game, kept }, found) {
  const digest = await keyedHash(bytes(secret));
  const due = await Promise.all(events.map(({ hash, ...event }, index) => digest((events[index - 1]?.hash ?? "") + canonical(event))));
  const broken = events.find(({ hash }, index) => hash !== hexOf(due[index]));
  if (broken) found.faults.push(fill(gettext("Event {seq} does not match its hash: the record was altered."), broken));
  else found.checked.push(fill(ngettext("The chain of {count} event is unbroken.", "The chain of {count} events is unbroken.", events.length), { count: events.length }));
  if (events.length < game.seq || !events.some(({ type }) => type === "game_finished" || type === "game_aborted")) {
    found.faults.push(gettext("The record stops before the end that this page was shown."));
  }
  // A ruling only adds events, so a record that was checked before must still be the start of this one.
  if (kept.sealed && events[kept.sealed.seq - 1]?.hash !== kept.sealed.hash) found.faults.push(gettext("The record is not the one that this browser checked earlier."));
}

function checkPlaces({ record: { events }, game }, found) {
  if (events.length !== game.seq || game.status !== "finished" || game.void) return;
  const places = last(events, ({ data }) => data.places)?.data.places;
  if (!same(places, game.seats.map(({ place }) => place))) found.faults.push(gettext("The places that this page was shown are not those in the record."));
}

async function checkDeals({ record, kept }, found) {
  const { players, rules, rules_version: version } = record.events[0].data;
  if (version !== RULES_VERSION) return found.gaps.push(gettext("The deals: this page does not know this version of the rules."));
  const sent = new Map(dataOf(record, "seat_ready").map(({ seat, entropy }) => [seat, entropy]));
  const entropy = players.map((_, seat) => sent.get(seat) ?? "");
  const own = Object.entries(kept.entropy ?? {});
  if (own.some(([seat, text]) => entropy[seat] !== text)) found.faults.push(gettext("The shuffle left out the random text that this browser sent when you sat down."));
  else if (own.length) found.checked.push(gettext("The shuffle used this browser's own random text, so the server could not choose the cards."));

  const tag = await keyedHash(await (await keyedHash(bytes(record.secret)))(`deal:${entropy.join(",")}`));
  const unshuffled = [...Array(rules.decks).fill(PACK).flat(), ...Array(rules.jokers).fill("JOKER"), ...[...rules.power_cards].sort()];
  const [seats, dealt] = [players.length, players.length * HAND_SIZE];
  let [deals, scored] = [0, 0];
  for (const { type, data } of record.events) {
    if (type === "round_scored") scored++;
    if (type !== "round_dealt") continue;
    const [deal, dealer] = [++deals, scored % seats];
    const tagged = await Promise.all(unshuffled.map(async (card, index) => [hexOf(await tag(`${deal}:${index}`)), card]));
    const deck = tagged.sort(([one], [other]) => (one < other ? -1 : 1)).map(([, card]) => card);
    const hands = players.map((_, seat) => deck.slice(0, dealt).filter((card, index) => (dealer + 1 + index) % seats === seat));
    if (!same(data, { round: scored + 1, deal, dealer, hands, draw_pile: deck.slice(dealt) })) {
      return found.faults.push(fill(gettext("Deal {deal} is not the one that the shuffle gives."), { deal }));
    }
  }
  if (deals) found.checked.push(fill(ngettext("{count} deal, shuffled again, came out the same.", "{count} deals, shuffled again, came out the same.", deals), { count: deals }));
}

function checkReceipts({ record, kept: { receipts = [] } }, found) {
  const wrong = receipts.find(({ game, seq, hash }) => game !== record.game || record.events[seq - 1]?.hash !== hash);
  if (wrong) {
    const restored = dataOf(record, "game_aborted").some(({ reason }) => reason === "restored");
    const excuse = restored && gettext("The server says that it was restored from a backup, which loses the latest moves.");
    found.faults.push(sentences(fill(gettext("The record does not hold event {seq} as your receipt has it: a move was changed or lost."), wrong), excuse));
  } else if (receipts.length) {
    const count = receipts.length;
    found.checked.push(fill(ngettext("The record agrees with your {count} receipt.", "The record agrees with your {count} receipts.", count), { count }));
  } else found.unchecked.push(gettext("Receipts: this browser holds none for this game."));
}

async function checkSignatures({ record, kept, listedKeys }, found) {
  if (!(await publicKey(SOME_VALID_KEY).catch(() => null))) return found.gaps.push(gettext("The signatures: this browser has no Ed25519. A newer one has."));
  const [keptKeys, key, { seq, hash }] = [kept.keys ?? [], record.public_key, last(record.events)];
  const known = [...new Set([...keptKeys, ...listedKeys])];
  if (!(await isSignedByAny([key], `${RECORD}:${record.game}:${seq}:${hash}`, record.signature))) found.faults.push(gettext("The record's signature is not valid."));
  else if (!known.includes(key)) found.faults.push(ofKey(gettext("The record is signed by the key {key}, which is not this server's."), key));
  else {
    const rotated = keptKeys.length && keptKeys[0] !== key && ofKey(gettext("It has replaced {key}, which this browser saw first."), keptKeys[0]);
    found.checked.push(sentences(ofKey(gettext("The record is signed by the server's key, {key}."), key), rotated));
  }
  // A server that changes its key goes on listing the old one. One that does not may be another server.
  const forgetful = keptKeys.length > 0 && !listedKeys.includes(keptKeys[0]);
  if (forgetful) found.gaps.push(ofKey(gettext("That this is the same server: it no longer lists the key {key}, which this browser saw first."), keptKeys[0]));
  for (const receipt of kept.receipts ?? []) {
    if (await isSignedByAny(known, `${RECEIPT}:${receipt.game}:${receipt.seq}:${receipt.hash}`, receipt.signature)) continue;
    return found[forgetful ? "gaps" : "faults"].push(fill(gettext("Your receipt for event {seq} is not signed by any key that the server lists."), receipt));
  }
}

/**
 * `game` is as the page shows it, and `listedKeys` are the server's now. Resolves to sentences:
 *   faults     what an honest server cannot have done
 *   checked    what holds
 *   gaps       what a seal needs, and could not be checked
 *   unchecked  what a seal does not cover
 */
export async function checkRecord(record, game, kept, listedKeys) {
  const found = { faults: [], checked: [], gaps: [], unchecked: [gettext("That each move was legal, and each score right.")] };
  if (!isRecordOf(game, record)) return { ...found, faults: [gettext("What the server sent is not a whole record of this game.")] };
  for (const check of [checkSignatures, checkChain, checkCommitment, checkDeals, checkReceipts, checkPlaces]) {
    try {
      await check({ record, game, kept, listedKeys }, found);
    } catch (error) {
      if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
      found.faults.push(gettext("The record is malformed."));
    }
  }
  return found;
}
