// Holds the scripts to the browsers in .browserslistrc.
import { createRequire } from "node:module";
import browserslist from "browserslist";
import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";
import globals from "globals";

const { api } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const browsers = browserslist();

/** Whether one of the browsers lacks an interface or a member, by MDN's data. */
function isLacking({ __compat: { support } }) {
  return browsers.some((browser) => {
    const [name, version] = browser.split(" ");
    const ranges = [support[name === "ios_saf" ? "safari_ios" : name]].flat().filter((one) => !one.flags && !one.prefix);
    return !ranges.some(({ version_added: since }) => since && parseFloat(since.replace("≤", "")) <= parseFloat(version));
  });
}

// `compat` knows globals, but not what `dialog` is in `dialog.showModal()`. So refuse the methods that no interface has in them all.
const members = Object.values(api).flatMap((face) => Object.entries(face).filter(([name, member]) => /^[a-z]+[A-Z][A-Za-z]*$/.test(name) && member.__compat));
const usable = new Set(members.filter(([, member]) => !isLacking(member)).map(([name]) => name));
// `URL.createObjectURL` is old, although a new interface has a method of that name.
for (const name of ["createObjectURL", "revokeObjectURL"]) if (!isLacking(api.URL[`${name}_static`])) usable.add(name);
const builtIn = (name) => [Object, Array.prototype, String.prototype].some((owner) => name in owner);
const tooNew = new Set(members.map(([name]) => name).filter((name) => !usable.has(name) && !builtIn(name)));

// Nor does it know static methods, such as `AbortSignal.timeout`.
const statics = Object.entries(api).flatMap(([object, face]) =>
  Object.entries(face)
    .filter(([name, member]) => name.endsWith("_static") && !isLacking(face) && isLacking(member))
    .map(([name]) => ({ object, property: name.replace("_static", ""), message: "It is too new for the oldest browsers." })),
);

const LOOKBEHIND = String.raw`/\(\?<[=!]/`;
const refused = {
  // es-x reads only the patterns that are constant.
  [`TemplateElement[value.raw=${LOOKBEHIND}], Literal[value=${LOOKBEHIND}]`]: "A regex lookbehind needs Safari 16.4.",
  [`CallExpression > MemberExpression.callee[property.name=/^(${["at", ...tooNew].join("|")})$/]`]: "This method is too new for the oldest browsers.",
  "MemberExpression[property.name='submitter'], ObjectPattern > Property[key.name='submitter']": "`submitter` needs Safari 15.4.",
  "MemberExpression[property.name='reason'][object.property.name='signal']": "A signal's `reason` needs Safari 15.4.",
};

// With `aggressive`, these would take every array's `map` or `filter` for an iterator's, and an event's `at` for a method.
const afterES2021 = es.configs["flat/restrict-to-es2021"].rules;
const guesses = Object.keys(afterES2021).filter((rule) => /no-iterator-prototype|prototype-at$/.test(rule));

export default [
  {
    files: ["**/*.js"],
    languageOptions: { globals: globals.browser },
    plugins: { compat, "es-x": es },
    settings: { browsers, lintAllEsApis: true, "es-x": { aggressive: true } },
    rules: {
      ...afterES2021,
      ...Object.fromEntries(guesses.map((rule) => [rule, ["error", { aggressive: false }]])),
      "compat/compat": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
      "no-restricted-properties": ["error", ...statics],
      "no-restricted-syntax": ["error", ...Object.entries(refused).map(([selector, message]) => ({ selector, message }))],
    },
  },
  // It has to run where nothing else does.
  { files: ["**/script-watch.js"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
];
