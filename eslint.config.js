import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv", ".tools"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  {
    files: ["injected_js/**"],
    languageOptions: { globals: { PACKED: "readonly", VOCABULARY: "readonly" } },
    rules: {
      // The bundler drops only comments that have a line to themselves.
      "no-inline-comments": ["error", { ignorePattern: "@type" }],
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
];
