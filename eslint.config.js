import js from "@eslint/js";
import globals from "globals";

const REPLACEABLE = Object.keys({ ...globals.builtin, ...globals.browser }).filter(
  (name) => !["window", "document", "undefined"].includes(name),
);

export default [
  { ignores: [".venv", ".tools", "**/*.min.js"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  { files: ["scripts/**"], languageOptions: { globals: globals.node } },
  {
    files: ["injected_js/**"],
    languageOptions: { globals: { PACKED: "readonly", VOCABULARY: "readonly" } },
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "ArrayPattern", message: "It uses an iterator that the page can replace." },
        {
          selector: ":not(ObjectExpression) > SpreadElement",
          message: "It uses an iterator that the page can replace.",
        },
      ],
    },
  },
  {
    // This code starts after the page's own, which may have replaced any built-in.
    files: ["injected_js/shim/tools/**"],
    rules: {
      "no-restricted-globals": ["error", ...REPLACEABLE],
      "no-restricted-imports": ["error", { patterns: [{ regex: "^[.][.]/(?!shared[.]js$)" }] }],
    },
  },
];
