import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["bindings"] },
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["worker/**"], languageOptions: { globals: globals.serviceworker } },
  // These also hand functions to a page.
  { files: ["tests/**", "bench.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["pack.js"], languageOptions: { globals: globals.node } },
];
