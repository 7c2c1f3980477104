// What this browser keeps of what the server has said, to hold it to later. None of it is secret.

const PREFIX = "tongist:evidence:";
const MOST_FILES = 100;
const MOST_CHARACTERS = 1_500_000;

// For when the browser refuses to store, as some private windows do.
const unstored = new Map();

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

/** The oldest go first, but watching games never costs a player their receipts or heads. */
function makeRoom(key, size) {
  const others = storedKeys().filter((other) => other !== key).map((other) => ({ key: other, size: localStorage.getItem(other).length }));
  let total = others.reduce((sum, other) => sum + other.size, size);
  if (others.length < MOST_FILES && total <= MOST_CHARACTERS) return;
  for (const other of others) {
    const file = stored(other.key);
    Object.assign(other, { at: file?.at ?? 0, signed: Boolean(file?.receipts?.length || file?.heads?.length) });
  }
  others.sort((one, other) => one.signed - other.signed || one.at - other.at);
  while (others.length && (others.length >= MOST_FILES || total > MOST_CHARACTERS)) {
    const oldest = others.shift();
    localStorage.removeItem(oldest.key);
    total -= oldest.size;
  }
}

/** What is kept of one game or tournament, or null. */
export const kept = (id) => unstored.get(PREFIX + id) ?? stored(PREFIX + id);

export const allKept = () => storedKeys().map(stored).filter(Boolean);

/** Whether it will still be there after a reload. */
export const lasts = (id) => !unstored.has(PREFIX + id);

/** `change` is given what is kept now, which another tab may have added to, and returns the fields to set. */
export function keep(id, change) {
  const [key, before] = [PREFIX + id, kept(id) ?? {}];
  const file = { ...before, ...change(before), at: Date.now() };
  try {
    const text = JSON.stringify(file);
    makeRoom(key, text.length);
    localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, file);
  }
}

export function saveFile(name, content) {
  const blob = content instanceof Blob ? content : new Blob([JSON.stringify(content)], { type: "application/json" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
