import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  // A test runs in Node, and the functions that it passes to the page run in the browser.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, flotsam: "readonly" } } },
];
