// Holds the style sheets to the browsers in .browserslistrc.
import browserslist from "browserslist";
import unsupported from "stylelint-no-unsupported-browser-features";

// Without them a browser keeps its own focus ring and page margins, and a desktop has no touch.
const HARMLESS = ["css-focus-visible", "css-paged-media", "css-touch-action"];

export default {
  plugins: [unsupported],
  rules: {
    "plugin/no-unsupported-browser-features": [true, { browsers: browserslist(), ignorePartialSupport: true, ignore: HARMLESS }],
    // The plugin does not know that Chrome has these only from 104.
    "property-disallowed-list": [["translate", "rotate", "scale"], { message: "Use `transform`." }],
  },
};
