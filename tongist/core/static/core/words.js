// Words in the page's language. A page that is not in English loads Django's catalogue before its scripts.

export const language = document.documentElement.lang.startsWith("en") ? "en" : document.documentElement.lang;

/** Without it, the API answers in English unless the account has a language. */
export const languageHeader = { "Tongist-Language": language };

export const gettext = (message) => window.django?.gettext?.(message) ?? message;
export const pgettext = (context, message) => window.django?.pgettext?.(context, message) ?? message;
export const ngettext = (singular, plural, count) =>
  window.django?.ngettext?.(singular, plural, count) ?? (count === 1 ? singular : plural);

/** Puts values in for `{name}`. */
export const fill = (message, values) => message.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

export const number = (value, places = 0) =>
  value.toLocaleString(language, { minimumFractionDigits: places, maximumFractionDigits: places });

export function ordinal(place) {
  const endings = {
    one: pgettext("ordinal", "{place}st"),
    two: pgettext("ordinal", "{place}nd"),
    few: pgettext("ordinal", "{place}rd"),
    other: pgettext("ordinal", "{place}th"),
  };
  return fill(endings[new Intl.PluralRules("en", { type: "ordinal" }).select(place)], { place });
}

/** As in "a, b and c". */
export const listed = (items) =>
  items.length < 2 ? items.join("") : fill(gettext("{others} and {last}"), { others: items.slice(0, -1).join(", "), last: items[items.length - 1] });
