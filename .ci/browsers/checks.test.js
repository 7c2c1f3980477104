// Shows that the checks can fail.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";
import stylelint from "stylelint";
import scriptRules from "./eslint.config.js";
import styleRules from "./stylelint.config.js";

const eslint = new ESLint({ overrideConfigFile: true, overrideConfig: scriptRules });
const complaints = async (code) => (await eslint.lintText(code, { filePath: "page.js" }))[0].messages.map(({ ruleId }) => ruleId);

for (const [code, rule] of [
  ["/(?<!a)b/.test(text)", "es-x/no-regexp-lookbehind-assertions"],
  ["new RegExp(`(?<!\\\\w)(${words})`)", "no-restricted-syntax"],
  ["fetch(url, { signal: AbortSignal.timeout(5) })", "no-restricted-properties"],
  ["names.toSorted()", "es-x/no-array-prototype-tosorted"],
  ["names.at(-1)", "no-restricted-syntax"],
  ["dialog.showModal()", "no-restricted-syntax"],
  ["new BroadcastChannel(name)", "compat/compat"],
]) {
  test(`refuses ${code}`, async () => assert.ok((await complaints(code)).includes(rule)));
}

test("takes what every browser has", async () => assert.deepEqual(await complaints("list.replaceChildren(...items.map(draw), event?.at ?? '')"), []));

for (const code of ["a:has(b) { top: 0; }", "@container (width < 9em) { a { top: 0; } }", "a { rotate: 9deg; }"]) {
  test(`refuses ${code}`, async () => assert.ok((await stylelint.lint({ code, config: styleRules })).results[0].warnings.length));
}
