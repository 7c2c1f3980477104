// The things that several scripts count.
import { fill, ngettext } from "../core/words.js";

export const tokenCount = (count) => fill(ngettext("{count} token", "{count} tokens", count), { count });
export const pointCount = (count) => fill(ngettext("{count} point", "{count} points", count), { count });
