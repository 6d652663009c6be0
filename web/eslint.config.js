import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["web/*.js"], languageOptions: { globals: globals.node } },
  // The page's scripts are joined into one, so they share their top-level names.
  { files: ["crates/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
